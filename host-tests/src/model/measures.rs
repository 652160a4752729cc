//! How large and how bright a model is.

use super::Model;
use super::pose::Face;
use super::skeleton::Clip;
use crate::scene_file::Color;

impl Model {
    /// The centre, relative to the origin, and the radius of a ball that holds the model at rest and
    /// during `clips`. It is in f64, where the squares of any f32 coordinates fit.
    pub(crate) fn bounding_ball<'a>(&self, clips: &[&'a Clip]) -> ([f64; 3], f64) {
        const TIMES_IN_A_CLIP: usize = 24;
        const MOST_WORK: usize = 1 << 23;
        let per_pose = self.triangle_count() + self.skeleton.nodes.len();
        let count = (MOST_WORK / (per_pose * clips.len()).max(1)).min(TIMES_IN_A_CLIP);
        let times = |clip: &'a Clip| {
            (1..=count).map(move |step| (Some(clip), clip.duration * step as f32 / count as f32))
        };
        let moments: Vec<_> = clips
            .iter()
            .copied()
            .flat_map(times)
            .chain([(None, 0.0)])
            .collect();

        let (mut low, mut high) = ([f64::MAX; 3], [f64::MIN; 3]);
        self.visit_corners(&moments, |corner| {
            low = [0, 1, 2].map(|axis| low[axis].min(corner[axis]));
            high = [0, 1, 2].map(|axis| high[axis].max(corner[axis]));
        });
        let (center, mut farthest) = ([0, 1, 2].map(|axis| low[axis].midpoint(high[axis])), 0.0f64);
        self.visit_corners(&moments, |corner| {
            farthest = farthest.max(
                (0..3)
                    .map(|axis| (corner[axis] - center[axis]).powi(2))
                    .sum(),
            );
        });
        (center, farthest.sqrt())
    }

    fn visit_corners(&self, moments: &[(Option<&Clip>, f32)], mut visit: impl FnMut([f64; 3])) {
        for &(clip, time) in moments {
            let pose = self.skeleton.pose(clip, time);
            for part in &self.parts {
                let shape = pose.shape(part, &pose.transform_of(part));
                for face in part
                    .triangles
                    .iter()
                    .map(|&indices| shape.face(indices))
                    .filter(Face::has_area)
                {
                    face.corners
                        .iter()
                        .for_each(|corner| visit(corner.map(f64::from)));
                }
            }
        }
    }

    /// Whether it would be hard to see against black: if it is mostly near black, or has more than
    /// a trace of metal, which mirrors the background.
    pub(crate) fn is_lost_on_black(&self) -> bool {
        const DARK: f32 = 0.04;
        const FACES_LOOKED_AT: usize = 4096;
        let pose = self.skeleton.pose(None, 0.0);
        let step = self.triangle_count().div_ceil(FACES_LOOKED_AT).max(1);
        let (mut dark, mut metal, mut all) = (0.0, 0.0, 0.0);
        for part in &self.parts {
            let shape = pose.shape(part, &pose.transform_of(part));
            let surface = self.surface_of(part);
            for &indices in part.triangles.iter().step_by(step) {
                let Color(color) = surface.color_at(&part.vertices.middle(indices));
                let is_dark = color
                    .iter()
                    .chain(&surface.material.emit.0)
                    .all(|&level| level < DARK);
                let area = shape.face(indices).area();
                dark += if is_dark { area } else { 0.0 };
                metal += if surface.material.metal { area } else { 0.0 };
                all += area;
            }
        }
        dark > all / 2.0 || metal > all / 50.0
    }
}

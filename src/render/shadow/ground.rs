//! Shadows on a vast sphere. It is far larger than they are, so it is taken a tile at a time.

use super::Receiver;
use super::curved::ball_between;
use crate::math::{Number, Plane, Scalar, Sphere, Vector};
use crate::raster::Window;
use crate::ray::rounding;

/// The columns and rows of the largest tiles. They lie on a fixed grid, whatever the window.
const TILE: [i32; 2] = [32, 8];

impl<N: Number> Receiver<'_, '_, '_, '_, N> {
    /// A tile that is too curved is cut in four, once.
    #[inline(never)]
    pub(super) fn find_on_ground(&mut self, ground: &Sphere<N>, window: &Window, halvings: u32) {
        let (page, size @ [width, height]) =
            (self.view.page, [TILE[0] >> halvings, TILE[1] >> halvings]);
        let mut top = window.top - ((window.top + page.origin[1]) & (height - 1));
        while top < window.bottom {
            let mut left = page.cell_start(window.left, width);
            while left < window.right {
                let part = Window {
                    left: left.max(window.left),
                    right: window.right.min(left + width),
                    top: top.max(window.top),
                    bottom: window.bottom.min(top + height),
                };
                if let Some(plane) = self.tangent_plane(ground, [left, top], size) {
                    self.project_blockers(&plane, &part);
                } else if halvings == 0 {
                    self.find_on_ground(ground, &part, 1);
                } else if let Some((center, radius)) = self.ball_on_sphere(&part) {
                    self.gather(center, radius, &part);
                }
                left += width;
            }
            top += height;
        }
    }

    /// The plane that stands for the sphere in a tile, if that moves no shadow by more than a tenth
    /// of a sample.
    #[inline(always)]
    fn tangent_plane(
        &self,
        sphere: &Sphere<N>,
        [left, top]: [i32; 2],
        [width, height]: [i32; 2],
    ) -> Option<Plane<N::Real>> {
        let (camera, radius) = (self.view.page.camera, sphere.radius.cast::<N::Real>());
        let middle = self.point_if(left + width / 2, top + height / 2, false)?;
        let mut reach = N::ZERO;
        for corner in 0..4 {
            let (x, y) = (corner % 2 * (width - 1), corner / 2 * (height - 1));
            reach = reach.max(N::normalize(self.point_if(left + x, top + y, false)? - middle).1);
        }
        let normal = (middle - sphere.center).cast::<N::Real>().normalized().0;
        let sag = reach.cast::<N::Real>() / radius * reach.halved(1).cast();
        // The lower the light, the further a shadow moves.
        let cosine = normal.dot(self.blockers.light.seen_from(middle).0.cast());
        let mut plane = Plane::through(&sphere.center.cast(), normal);
        plane.offset = plane.offset - radius + sag.halved(2);
        (sag.times(16) < cosine * camera.sample_size(middle).cast()).then_some(plane)
    }

    /// A ball around the samples that a sphere shows in a window.
    #[inline(always)]
    fn ball_on_sphere(&mut self, window: &Window) -> Option<(Vector<N>, N)> {
        let mut bounds = None;
        self.for_each_run(window, &mut |this, y, run| {
            let (center, radius) =
                ball_between(this.point(run.start, y), this.point(run.end - 1, y));
            let (least, most, widest) = bounds.get_or_insert((center, center, radius));
            *least = least.zip(center, Scalar::min);
            *most = most.zip(center, Scalar::max);
            *widest = radius.max(*widest);
        });
        let (least, most, widest) = bounds?;
        let (center, radius) = ball_between(least, most);
        Some((center, radius + widest + rounding(center).times(4)))
    }
}

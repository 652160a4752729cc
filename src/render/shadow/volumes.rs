//! The shadow of one object on a packet of patches.
//!
//! The space that a flat face shades is its *shadow volume*: Crow, "Shadow Algorithms for Computer
//! Graphics" (1977). It is convex, so a patch that lies wholly beyond one of its sides is clear.

use heapless::Vec;

use super::packets::{Grid, Job, Patch, Samples};
use crate::bvh::{Bounds, Steps};
use crate::frame::Placed;
use crate::math::{Homogeneous, Number, Ray, Scalar, Side, Unit, Vector};
use crate::raster::{Run, Sides};
use crate::ray::{HalfSpace, Overhead, Packet, Patches, Query, Wanted, each, rounding};
use crate::render::mask::Mask;
use crate::render::visibility::Face;
use crate::shape::{Instance, Kind, MeshFace};

/// Volumes are tried this many at a time, so that the work on a patch serves several.
const BATCH: usize = 8;

/// The sides of each, and the patches that reach into it.
type Volumes<N> = Vec<(Patches, Vec<HalfSpace<N>, 5>), BATCH>;

/// A packet on its way past the blockers.
pub struct Shading<'s, 'p, 'f, N: Number> {
    pub job: &'s Job<'s, 'p, 'f, N>,
    pub mask: &'s mut Mask,
    pub patches: &'s [Patch<N>],
    /// Those that are not known to be wholly blocked, and those that have a blocked sample.
    pub open: Patches,
    pub shaded: Patches,
}

/// The object whose faces are being tried.
struct Blocker<'f, N: Number> {
    instance: &'f Instance<N>,
    grid: Grid<N>,
    is_receiver: bool,
    sides: Sides,
    /// A surface that is this near to all of a patch touches it.
    margin: N,
    /// The same for a sample, but for the errors of each face.
    seam: N,
}

impl<'f, N: Number> Shading<'_, '_, 'f, N> {
    /// Adds the shadow of an object on some patches of a packet with this `radius` to the mask.
    #[inline(never)]
    pub fn add_shadow(
        &mut self,
        object: &'f Placed<'f, N>,
        among: Patches,
        packet: &Packet<N>,
        radius: N,
    ) {
        let (blockers, instance) = (&self.job.blockers, &object.instance);
        let (own, is_receiver) = (
            &blockers.receiver.instance,
            object.index == blockers.receiver.index,
        );
        // Rounding matters only near both, and the ground may reach far beyond the blocker.
        let error =
            |it: &Instance<N>| rounding(it.bounds.center) + it.bounds.radius.halved(N::PRECISION);
        // Another surface may show from this far inside a mesh: see `Hit::hides`.
        let drift = match is_receiver {
            true => own.seam.cast(),
            false => instance.bounds.radius.halved(13),
        };
        let blocker = Blocker {
            instance,
            grid: Grid::new(instance),
            is_receiver,
            sides: blockers.sides(object),
            margin: error(own).min(error(instance)) + own.slack + instance.slack + drift,
            seam: (instance.seam + own.seam).cast::<N>()
                + drift
                + if own.kind == Kind::Mesh {
                    N::ZERO
                } else {
                    own.slack
                },
        };
        let Grid { center, axes } = &blocker.grid;
        let overhead = Overhead::new(packet, *center, axes, blocker.margin + radius.halved(12));
        let (light, among) = (instance.own_eye(&blockers.light.place), among & self.open);
        let Some(mesh) = object.primitive.as_mesh() else {
            for number in each(self.under_slabs(&blocker, &overhead, &light, among)) {
                self.try_samples(number, &|&point| {
                    let (direction, distance) = blockers.light.seen_from(point);
                    let (ray, far) = (
                        Ray::new(point, direction),
                        blockers.light.shadow_length(distance),
                    );
                    let query = Query::from_surface(ray, own.slack, far, Wanted::Any);
                    object.hit(0, &query).is_some()
                });
            }
            return;
        };
        let mut volumes = Vec::new();
        mesh.faces_over(
            &overhead,
            (&light, blocker.sides),
            among,
            &mut |face, under| {
                self.add_volume(&blocker, face, under, &mut volumes);
                if volumes.is_full() {
                    self.try_volumes(&mut volumes);
                }
                among & self.open
            },
        );
        self.try_volumes(&mut volumes);
    }

    /// Those of some patches that the slabs of a blocker may hide from a light in its own space.
    #[inline(always)]
    fn under_slabs(
        &self,
        Blocker {
            instance, margin, ..
        }: &Blocker<'f, N>,
        overhead: &Overhead<'_, N>,
        light: &Homogeneous<N::Real>,
        mut patches: Patches,
    ) -> Patches {
        let (extent, mut axes) = (instance.half.cast::<N::Real>() * instance.per_unit, 2..3);
        if instance.kind != Kind::Plane {
            let (center, half) = (Steps::splat(0), extent.map(|c| c.to_q15().min(1 << 15) + 2));
            (axes.start, patches) = (0, patches & overhead.under(&Bounds { center, half }));
        }
        // What lies with the light beyond one of the slabs is clear.
        for axis in axes.filter(|&axis| light.xyz[axis].abs() > extent[axis] * light.w) {
            let inwards = Side::met_at(light.xyz[axis]).normal(instance.normals[axis]);
            let behind = HalfSpace::above(
                instance.bounds.center,
                inwards,
                *margin - instance.half[axis],
            );
            patches = self.reaching(&behind, patches, true);
        }
        patches
    }

    /// Those of some patches that reach into a half space, with their thickness or without.
    #[inline(never)]
    fn reaching(&self, &space: &HalfSpace<N>, mut patches: Patches, is_thick: bool) -> Patches {
        for number in each(patches) {
            let (patch, mut space) = (&self.patches[number], space);
            if is_thick {
                space.offset = space.offset - patch.thickness;
            }
            if !patch.points.iter().any(|&point| space.holds(point)) {
                patches ^= 1 << number;
            }
        }
        patches
    }

    /// Adds the shadow volume of a face, if any of the patches `under` it reach into that.
    #[inline(never)]
    fn add_volume(
        &self,
        blocker: &Blocker<'f, N>,
        face: &MeshFace<'_>,
        mut under: Patches,
        volumes: &mut Volumes<N>,
    ) {
        let (instance, light, mut points) = (blocker.instance, self.job.blockers.light, Vec::new());
        blocker.grid.place(face, &mut points);
        let [first, .., last] = &points[..] else {
            return;
        };
        let ((up, distance), outward) = (light.seen_from(*first), face.normal(instance));
        // Baked normals have fifteen bits.
        let Vector { x, y, z } = (*last - *first).map(Scalar::abs);
        let (cosine, seam) = (
            outward.dot(up),
            blocker.seam + rounding(*first) + (x + y + z).halved(14),
        );
        let dark_side = Side::met_at(cosine);
        let skipped = match dark_side {
            Side::Outside => Sides::Front,
            Side::Inside => Sides::Back,
        };
        // A lamp that lies on a face is not blocked by it.
        if (blocker.sides == skipped && !face.is_open()) || distance * cosine.abs() <= seam {
            return;
        }
        let mut cap = HalfSpace::above(*first, dark_side.normal(outward), blocker.margin);
        // A smooth face is not shaded by those that it curves away from.
        under = self.reaching(&cap, under, !blocker.is_receiver);
        if under == 0 || volumes.push((0, Vec::new())).is_err() {
            return;
        }

        let (count, mut from) = (volumes.len(), last);
        let (reached, sides) = &mut volumes[count - 1];
        let is_clockwise = (dark_side == Side::Outside) != instance.is_mirrored;
        for to in &points {
            // The two faces at an edge start from the same end, so no light leaks between them.
            let is_reversed = from.to_array() > to.to_array();
            let (&start, &end) = if is_reversed { (to, from) } else { (from, to) };
            if under == 0 || start == end {
                return volumes.truncate(count - 1);
            }
            let left = light.seen_from(start).0.cross(N::normalize(end - start).0);
            let side =
                HalfSpace::above(start, left, N::ZERO).flipped_if(is_reversed != is_clockwise);
            (from, under) = (to, self.reaching(&side, under, true));
            let _ = sides.push(side);
        }
        // What shows of a flat face in the crease below the blocker is on the eye's side of that.
        cap = HalfSpace::above(*first, cap.normal, seam);
        if matches!(self.patches[0].samples, Samples::Face { .. })
            && !self.job.page.camera.height_in(&cap).is_negative()
        {
            cap.offset = cap.offset - seam - seam.halved(2);
        }
        (*reached, _) = (under, sides.push(cap));
        volumes.truncate(count - usize::from(under == 0));
    }

    /// Tries patches against the volumes that they reach into, and empties the list.
    #[inline(never)]
    fn try_volumes(&mut self, volumes: &mut Volumes<N>) {
        for number in each(volumes.iter().fold(0, |all, (under, _)| all | under)) {
            let mut own = Vec::<&[HalfSpace<N>], BATCH>::new();
            for (under, sides) in volumes.iter() {
                if under >> number & 1 != 0 {
                    let _ = own.push(sides);
                }
            }
            let patch = &self.patches[number];
            if patch.thickness.is_zero()
                && let Some((face, _, plane)) = self.job.face_of(patch)
            {
                self.shaded |= u32::from(self.draw_volumes(face, &plane, &own)) << number;
            } else {
                self.try_samples(number, &|&point| {
                    (own.iter()).any(|sides| sides.iter().all(|side| side.holds(point)))
                });
            }
        }
        volumes.clear();
    }

    /// Adds the samples of a flat face that lie in any of some volumes to the mask. Each side of a
    /// volume cuts the face along a line of the picture. Returns whether there were any.
    #[inline(always)]
    fn draw_volumes(
        &mut self,
        face: &Face,
        plane: &HalfSpace<N>,
        volumes: &[&[HalfSpace<N>]],
    ) -> bool {
        let (page, visibility, mut is_shaded) = (self.job.page, self.job.visibility, false);
        // Beyond the sides of a tiny picture a line's numbers would wrap round.
        let image = &page.frame.setting.image;
        let columns = Run::new(0, (image.width * image.samples) as i32).moved(-page.origin[0]);
        let (mut spans, mut runs) = (visibility.spans_of(face), Vec::<_, 16>::new());
        loop {
            while !runs.is_full()
                && let Some(span) = spans.next()
            {
                let y = visibility.window.top + i32::from(span.row);
                let run = span.run().within(columns);
                if !run.is_empty() {
                    let _ = runs.push((y, run));
                }
            }
            for sides in volumes {
                let mut lines = Vec::<_, 5>::new();
                for side in *sides {
                    let _ = lines.push(page.camera.line_between(side, plane));
                }
                for &(y, run) in &runs {
                    if let Some(run) = lines.iter().try_fold(run, |run, line| inside(line, y, run))
                    {
                        self.mask.add(y, run);
                        is_shaded = true;
                    }
                }
            }
            if !runs.is_full() {
                return is_shaded;
            }
            runs.clear();
        }
    }

    /// Adds the samples of a patch that are blocked to the mask.
    #[inline(never)]
    fn try_samples(&mut self, number: usize, is_blocked: &dyn Fn(&Vector<N>) -> bool) {
        let (
            patch,
            Job {
                page,
                visibility,
                blockers,
                ..
            },
        ) = (&self.patches[number], self.job);
        let (face, top, mut is_open) = (self.job.face_of(patch), visibility.window.top, false);
        let mut settle = |x, y, point: &Vector<N>| {
            if is_blocked(point) {
                self.mask.add(y, Run::new(x, x + 1));
                self.shaded |= 1 << number;
            } else {
                is_open = true;
            }
        };
        if let Samples::Row(left, row) = patch.samples {
            for (x, point) in (left.into()..).zip(&patch.points) {
                settle(x, top + i32::from(row), point);
            }
        } else if let Some((face, own, HalfSpace { normal, offset })) = face {
            let bulge = own.bulge(&blockers.receiver.instance, &patch.points, face.side());
            let lift = bulge.map(|bulge| bulge.lift(normal));
            for span in visibility.spans_of(face) {
                let y = top + i32::from(span.row);
                for x in span.start..span.end {
                    let point = page.camera.point_on(x, y, normal, offset);
                    settle(x, y, &lift.as_ref().map_or(point, |lift| lift(point)));
                }
            }
        }
        if !is_open {
            self.open &= !(1 << number);
        }
    }
}

/// The columns of a run in row `y` at which `line`·(x, y, 1) is not negative, if there are any.
#[inline(always)]
fn inside(line: &Steps, y: i32, Run { start, end }: Run) -> Option<Run> {
    let row = line.z.wrapping_add(line.y.wrapping_mul(y));
    let at = |x: i32| row.wrapping_add(line.x.wrapping_mul(x));
    let (first, last) = (at(start), at(end - 1));
    let more = |room: i32| {
        (room as u32)
            .checked_div(line.x.unsigned_abs())
            .unwrap_or(0) as i32
    };
    match (first < 0, last < 0) {
        (true, true) => None,
        (false, false) => Some(Run::new(start, end)),
        (false, true) => Some(Run::new(start, start + more(first) + 1)),
        (true, false) => Some(Run::new(end - 1 - more(last), end)),
    }
}

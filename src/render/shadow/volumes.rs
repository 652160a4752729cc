//! The shadow of one object on a packet of patches.
//!
//! The space that a flat face shades is its *shadow volume*: Crow, "Shadow Algorithms for Computer
//! Graphics" (1977). It is convex, so a patch that lies wholly beyond one of its sides is clear.

use heapless::Vec;

use super::packets::{Job, Patch, Samples};
use crate::bvh::{Bounds, Steps};
use crate::frame::Placed;
use crate::math::{Homogeneous, Number, Ray, Scalar, Side, Unit, Vector};
use crate::raster::{ROWS, Run, Sides};
use crate::ray::{HalfSpace, Overhead, Packet, Patches, Query, Wanted, each, rounding};
use crate::render::mask::Mask;
use crate::render::visibility::Face;
use crate::shape::{Grid, Instance, Kind, MeshFace, Points};

/// Volumes are tried this many at a time, so that the work on a patch serves several.
const BATCH: usize = 4;

type Volumes<N> = Vec<Volume<N>, BATCH>;

struct Volume<N: Number> {
    /// Those of its face.
    corners: Points<N>,
    sides: Vec<HalfSpace<N>, 5>,
    /// The patches that reach into it.
    under: Patches,
}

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
                let count = volumes.len();
                let _ = volumes.push(Volume {
                    corners: Vec::new(),
                    sides: Vec::new(),
                    under,
                });
                if !self.erect(&mut volumes[count], &blocker, face) {
                    volumes.truncate(count);
                }
                if volumes.is_full() {
                    self.try_volumes(&mut volumes, blocker.seam);
                }
                among & self.open
            },
        );
        self.try_volumes(&mut volumes, blocker.seam);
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
            patches = self.reaching(&behind, patches, false);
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

    /// Makes a blank volume that of a face. Returns whether any of its patches reach into that.
    #[inline(never)]
    fn erect(&self, volume: &mut Volume<N>, blocker: &Blocker<'f, N>, face: &MeshFace<'_>) -> bool {
        let (instance, light) = (blocker.instance, self.job.blockers.light);
        let Volume {
            corners,
            sides,
            under,
        } = volume;
        blocker.grid.place(face, corners);
        let [first, .., last] = &corners[..] else {
            return false;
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
            return false;
        }
        let mut cap = HalfSpace::above(*first, dark_side.normal(outward), blocker.margin);
        // A smooth face is not shaded by what only its bulge reaches behind, such as its neighbours.
        *under = self.reaching(&cap, *under, false);

        let mut from = last;
        let is_clockwise = (dark_side == Side::Outside) != instance.is_mirrored;
        for to in corners.iter() {
            // The two faces at an edge start from the same end, so no light leaks between them.
            let is_reversed = from.to_array() > to.to_array();
            let (&start, &end) = if is_reversed { (to, from) } else { (from, to) };
            if *under == 0 || start == end {
                return false;
            }
            let left = light.seen_from(start).0.cross(N::normalize(end - start).0);
            let side =
                HalfSpace::above(start, left, N::ZERO).flipped_if(is_reversed != is_clockwise);
            (from, *under) = (to, self.reaching(&side, *under, true));
            let _ = sides.push(side);
        }
        // What shows of a flat face in the crease below the blocker is on the eye's side of that, and
        // outside a solid.
        cap = HalfSpace::above(*first, cap.normal, seam);
        let is_seen = !self.job.page.camera.height_in(&cap).is_negative();
        if matches!(self.patches[0].samples, Samples::Face { .. })
            && (is_seen || (blocker.sides == Sides::Back && !face.is_open()))
        {
            cap.offset = cap.offset - seam - seam.halved(2);
        }
        sides.push(cap).is_ok() && *under != 0
    }

    /// Tries patches against the volumes that they reach into, and empties the list.
    #[inline(never)]
    fn try_volumes(&mut self, volumes: &mut Volumes<N>, seam: N) {
        for number in each(volumes.iter().fold(0, |all, volume| all | volume.under)) {
            let (patch, mut own) = (&self.patches[number], Vec::<&[HalfSpace<N>], BATCH>::new());
            let flat = (patch.thickness.is_zero().then(|| self.job.face_of(patch))).flatten();
            for Volume {
                corners,
                sides,
                under,
            } in volumes.iter()
            {
                // A face that only comes up to a flat one casts no shadow on it.
                let rises = |(_, _, plane): &(_, _, HalfSpace<N>)| {
                    (corners.iter()).any(|&at| plane.height(at) > seam + rounding(at))
                };
                if under >> number & 1 != 0 && flat.as_ref().is_none_or(rises) {
                    let _ = own.push(sides);
                }
            }
            match &flat {
                _ if own.is_empty() => {}
                Some((face, _, plane)) => {
                    self.shaded |= u32::from(self.draw_volumes(face, plane, &own)) << number;
                }
                None => self.try_samples(number, &|&point| {
                    (own.iter()).any(|sides| sides.iter().all(|side| side.holds(point)))
                }),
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
        let (mut spans, mut runs) = (visibility.spans_of(face), Vec::<_, ROWS>::new());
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
        let mut settle = |mask: &mut Mask, x, y, point: &Vector<N>| {
            if is_blocked(point) {
                mask.add(y, Run::new(x, x + 1));
                self.shaded |= 1 << number;
            } else {
                is_open = true;
            }
        };
        if let Samples::Row(left, row) = patch.samples {
            for (x, point) in (left.into()..).zip(&patch.points) {
                settle(self.mask, x, top + i32::from(row), point);
            }
        } else if let Some((face, own, HalfSpace { normal, offset })) = face {
            let bulge = own.bulge(&blockers.receiver.instance, &patch.points, face.side());
            let lift = bulge.map(|bulge| bulge.lift(normal));
            for span in visibility.spans_of(face) {
                let y = top + i32::from(span.row);
                for x in span.start..span.end {
                    if !self.mask.has(x, y) {
                        let point = page.camera.point_on(x, y, normal, offset);
                        settle(
                            self.mask,
                            x,
                            y,
                            &lift.as_ref().map_or(point, |lift| lift(point)),
                        );
                    }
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

//! Shadows on the small faces of a mesh, and those of a mesh on a curved face.
//!
//! A search of the blockers for each such face would cost more than its few samples are worth. So
//! the faces are gathered as *patches*, a packet of which shares one search. A face that it finds
//! is tried against the corners of the patches below. Only where that leaves doubt are their
//! samples looked at.

use heapless::Vec;

use super::volume::HalfSpace;
use super::{Blockers, Receiver};
use crate::bvh::{Bounds, Steps};
use crate::frame::Placed;
use crate::math::{Number, Ray, Real, Scalar, Side, Unit, Vector};
use crate::raster::{Sides, Window};
use crate::ray::{
    Beam, LightView, Overhead, Packet, Patches, Query, Wanted, each, rounding, union,
};
use crate::render::mask::Mask;
use crate::render::pipeline::Page;
use crate::render::visibility::{Full, Visibility};
use crate::shape::{Instance, Kind, MeshFace};

const PATCHES: usize = Patches::BITS as usize;

/// Shadow volumes are tried this many at a time, so that a sample's point serves several.
const VOLUMES: usize = 10;

/// The sides of each, and the patches that reach into it.
type Volumes<N> = Vec<(Patches, Vec<HalfSpace<N>, 5>), VOLUMES>;

/// The code of this file. Only a mesh names it.
#[derive(Clone, Copy, Debug)]
pub struct Packets<N: Number> {
    pub(super) on_small_faces: OnSmallFaces<N>,
    pub(super) on_curved_face: fn(&mut Receiver<'_, '_, '_, '_, N>, &Window),
}

type OnSmallFaces<N> = for<'f> fn(
    &Page<'_, 'f, N>,
    Blockers<'_, 'f, N>,
    &mut Visibility<'_>,
    &mut Mask,
    usize,
) -> Result<(), Full>;

impl<N: Number> Packets<N> {
    pub const CODE: &'static Self = &Self {
        on_small_faces,
        on_curved_face,
    };
}

type Points<N> = Vec<Vector<N>, 4>;

/// Some samples, whose shadow rays start within `thickness` of the hull of some points.
struct Patch<N> {
    points: Points<N>,
    thickness: N,
    samples: Samples,
}

#[derive(Clone, Copy)]
enum Samples {
    /// Those of a mesh's face. The points are its corners.
    Face(u8),
    /// One for each point, from this column of this row of the window on.
    Row(i16, u8),
}

/// A shape's grid in working space.
struct Grid<N> {
    center: Vector<N>,
    axes: [Vector<N>; 3],
}

impl<N: Number> Grid<N> {
    #[inline(never)]
    fn new(instance: &Instance<N>) -> Self {
        let [x, y, z] = &instance.to_world.axes;
        Self {
            center: instance.bounds.center,
            axes: [x.cast(), y.cast(), z.cast()],
        }
    }

    /// Gives `points` the corners of a face.
    #[inline(never)]
    fn place(&self, face: &MeshFace<'_>, points: &mut Points<N>) {
        let [x, y, z] = self.axes;
        for corner in face.corners() {
            let share = corner.map(N::Unit::from_q15);
            let along = |x, y, z| N::along(Vector::new(x, y, z), share);
            let way = Vector::new(
                along(x.x, y.x, z.x),
                along(x.y, y.y, z.y),
                along(x.z, y.z, z.z),
            );
            let _ = points.push(self.center + way);
        }
    }
}

/// Marks the shadows on those faces of a mesh that are small or smooth. `first` is its first face.
fn on_small_faces<'f, N: Number>(
    page: &Page<'_, 'f, N>,
    blockers: Blockers<'_, 'f, N>,
    visibility: &mut Visibility<'_>,
    mask: &mut Mask,
    first: usize,
) -> Result<(), Full> {
    let (object, mut patches) = (blockers.receiver, Vec::<Patch<N>, PATCHES>::new());
    let instance = &object.instance;
    let (grid, Some(mesh)) = (Grid::new(instance), object.primitive.as_mesh()) else {
        return Ok(());
    };
    for id in first.. {
        let face = (visibility.faces.get(id))
            .filter(|face| face.object == object.index && usize::from(face.whole) == id);
        let is_last = face.is_none();
        if let Some(face) = face.filter(|face| face.shows())
            && let Some(own) = mesh.face_of(face.part)
            && (face.is_small || own.is_smooth())
        {
            let _ = patches.push(Patch {
                points: Vec::new(),
                thickness: N::ZERO,
                samples: Samples::Face(id as u8),
            });
            let count = patches.len();
            let Patch {
                points, thickness, ..
            } = &mut patches[count - 1];
            grid.place(&own, points);
            let up = (blockers.light)
                .seen_from(*points.first().unwrap_or(&grid.center))
                .0;
            let is_lit = match own.bulge(instance, points, face.side()) {
                Some(bulge) => {
                    *thickness = bulge.height();
                    // A lamp lies in another direction at each corner.
                    let ways = bulge
                        .corners
                        .iter()
                        .map(|&at| blockers.light.seen_from(at).0);
                    ways.take(if blockers.light.is_distant { 1 } else { 3 })
                        .any(|up| {
                            (bulge.normals.iter()).any(|normal| !normal.dot(up).is_negative())
                        })
                }
                None => !face
                    .side()
                    .normal(own.normal(instance))
                    .dot(up)
                    .is_negative(),
            };
            patches.truncate(count - usize::from(!is_lit));
        }
        if patches.is_full() || is_last {
            for number in each(shade(page, blockers, visibility, mask, &patches)) {
                if let Samples::Face(id) = patches[number].samples {
                    let face = visibility.faces[usize::from(id)];
                    visibility.mark(&face, mask, blockers.mark)?;
                }
            }
            patches.clear();
        }
        if is_last {
            break;
        }
    }
    mask.clear();
    Ok(())
}

/// Adds the shadows of meshes on a window of a curved face to its mask.
fn on_curved_face<N: Number>(receiver: &mut Receiver<'_, '_, '_, '_, N>, window: &Window) {
    let (page, blockers, visibility) = (receiver.view.page, receiver.blockers, receiver.visibility);
    let (mut patches, mut part) = (Vec::<Patch<N>, PATCHES>::new(), *window);
    // A cell at a time, so that a packet is not long and thin.
    while part.left < window.right {
        part.right = window.right.min(page.cell_start(part.left, 16) + 16);
        receiver.for_each_run(&part, &mut |receiver, y, mut run| {
            while !run.is_empty() {
                let end = run.end.min(page.cell_start(run.start, 4) + 4);
                if patches.is_full() {
                    shade(page, blockers, visibility, receiver.mask, &patches);
                    patches.clear();
                }
                let _ = patches.push(Patch {
                    points: (run.start..end).map(|x| receiver.point(x, y)).collect(),
                    thickness: N::ZERO,
                    samples: Samples::Row(run.start as i16, (y - visibility.window.top) as u8),
                });
                run.start = end;
            }
        });
        part.left = part.right;
    }
    shade(page, blockers, visibility, receiver.mask, &patches);
}

/// Adds the blocked samples of `patches` to `mask`, and gives those that have any.
#[inline(never)]
fn shade<'f, N: Number>(
    page: &Page<'_, 'f, N>,
    blockers: Blockers<'_, 'f, N>,
    visibility: &Visibility<'_>,
    mask: &mut Mask,
    all: &[Patch<N>],
) -> Patches {
    let (mut done, mut shaded, light) = (0, 0, blockers.light);
    while let Some(patches @ [first, ..]) = all.get(done..) {
        let (up, distance) = light.seen_from(first.points[0]);
        let halvings = light.place.w.octave().unsigned_abs().min(31);
        let lamp = (!light.is_distant).then(|| (distance.to_i32(), halvings));
        let mut packet = Packet::new(LightView::new(first.points[0], up, lamp));
        let (count, beam) = fill(&mut packet, patches, &blockers);
        let mut shading = Shading {
            page,
            blockers,
            visibility,
            mask,
            patches: &patches[..count],
            open: Patches::MAX >> (PATCHES - count),
            shaded: 0,
        };
        page.frame
            .objects_along(&beam, blockers.set, &mut |blocker| {
                if shading.open != 0 && blockers.has(blocker) {
                    shading.under_object(blocker, &packet, beam.radius);
                }
            });
        shaded |= shading.shaded << done;
        done += count;
    }
    shaded
}

/// Puts as many patches in a packet as its view can hold. Gives their number, and their beam.
#[inline(never)]
fn fill<N: Number>(
    packet: &mut Packet<N>,
    patches: &[Patch<N>],
    blockers: &Blockers<'_, '_, N>,
) -> (usize, Beam<N>) {
    let (view, mut extents) = (&mut packet.view, Vec::<_, PATCHES>::new());
    for patch in patches {
        let extent = view.extent(&patch.points, patch.thickness);
        if !view.is_low(extent[1].z) {
            break;
        }
        let _ = extents.push(extent);
    }
    let mut whole = union(extents.iter().copied());
    let (mut center, mut radius) = view.ball(whole);
    if extents.is_empty() {
        view.blind();
        whole = [Steps::splat(0); 2];
        let (_, bounds) = (extents.push(whole), &blockers.receiver.instance.bounds);
        (center, radius) = (bounds.center, bounds.radius);
    }
    packet.fill(&mut extents, whole);
    let margin = rounding(center) + blockers.receiver.instance.slack;
    (extents.len(), blockers.light.beam(center, radius + margin))
}

/// A packet on its way past the blockers.
struct Shading<'s, 'v, 'p, 'f, N: Number> {
    page: &'s Page<'p, 'f, N>,
    blockers: Blockers<'s, 'f, N>,
    visibility: &'s Visibility<'v>,
    mask: &'s mut Mask,
    patches: &'s [Patch<N>],
    /// Those that are not known to be wholly blocked, and those that have a blocked sample.
    open: Patches,
    shaded: Patches,
}

/// An object whose faces are being tried.
struct Blocker<'f, N: Number> {
    object: &'f Placed<'f, N>,
    grid: Grid<N>,
    sides: Sides,
    /// A surface that is this near to a patch touches it.
    margin: N,
}

impl<'f, N: Number> Shading<'_, '_, '_, 'f, N> {
    #[inline(never)]
    fn under_object(&mut self, object: &'f Placed<'f, N>, packet: &Packet<N>, radius: N) {
        let (instance, own) = (&object.instance, &self.blockers.receiver.instance);
        // Rounding matters only near both, and the ground may reach far beyond the blocker.
        let error =
            |it: &Instance<N>| rounding(it.bounds.center) + it.bounds.radius.halved(N::PRECISION);
        // Another surface may show from this far inside a mesh: see `Hit::hides`.
        let drift = match object.index == self.blockers.receiver.index {
            true => N::ZERO,
            false => instance.bounds.radius.halved(13),
        };
        let blocker = Blocker {
            object,
            grid: Grid::new(instance),
            sides: self.blockers.sides(object),
            margin: error(own).min(error(instance)) + own.slack + instance.slack + drift,
        };
        let Grid { center, axes } = &blocker.grid;
        let overhead = Overhead::new(packet, *center, axes, blocker.margin + radius.halved(12));
        let light = instance.own_eye(&self.blockers.light.place);
        if let Some(mesh) = object.primitive.as_mesh() {
            let (light, mut volumes) = ((&light, blocker.sides), Vec::new());
            mesh.faces_over(&overhead, light, self.open, &mut |face, under| {
                self.add_volume(&blocker, face, under, &mut volumes);
                if volumes.is_full() {
                    self.try_volumes(&mut volumes);
                }
                self.open
            });
            self.try_volumes(&mut volumes);
        } else if let Samples::Face(..) = self.patches[0].samples {
            let extent = instance.half.cast::<N::Real>() * instance.per_unit;
            let (mut under, first_axis) = match instance.kind {
                Kind::Plane => (self.open, 2),
                _ => {
                    let center = Steps::splat(0);
                    let half = extent.map(|c| c.to_q15().min(1 << 15) + 2);
                    (self.open & overhead.under(&Bounds { center, half }), 0)
                }
            };
            // What lies with the light beyond one of its slabs is clear of it.
            for axis in
                (first_axis..3).filter(|&axis| light.xyz[axis].abs() > extent[axis] * light.w)
            {
                let inwards = Side::met_at(light.xyz[axis]).normal(instance.normals[axis]);
                let behind =
                    HalfSpace::above(*center, inwards, blocker.margin - instance.half[axis]);
                under = self.reaching(&behind, under, true);
            }
            each(under).for_each(|number| self.cast_rays(number, object));
        }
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

    #[inline(never)]
    fn cast_rays(&mut self, number: usize, blocker: &Placed<'f, N>) {
        let (light, slack) = (self.blockers.light, self.blockers.receiver.instance.slack);
        self.try_samples(number, &|&point| {
            let (direction, distance) = light.seen_from(point);
            let (ray, far) = (Ray::new(point, direction), light.shadow_length(distance));
            (blocker.hit(0, &Query::from_surface(ray, slack, far, Wanted::Any))).is_some()
        });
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
        let (instance, light) = (&blocker.object.instance, self.blockers.light);
        let mut points = Vec::new();
        blocker.grid.place(face, &mut points);
        let [first, .., last] = &points[..] else {
            return;
        };
        let ((up, distance), outward) = (light.seen_from(*first), face.normal(instance));
        let (cosine, margin) = (outward.dot(up), blocker.margin);
        let dark_side = Side::met_at(cosine);
        let skipped = if dark_side == Side::Outside {
            Sides::Front
        } else {
            Sides::Back
        };
        // A lamp that lies on a face is not blocked by it.
        if (blocker.sides == skipped && !face.is_open()) || distance * cosine.abs() <= margin {
            return;
        }
        let mut cap = HalfSpace::above(*first, dark_side.normal(outward), margin);
        // A smooth face is not shaded by those that it curves away from.
        let is_own = blocker.object.index == self.blockers.receiver.index;
        under = self.reaching(&cap, under, !is_own);

        let (mut walls, mut from) = (Vec::new(), last);
        for to in &points {
            if under == 0 || from == to {
                return;
            }
            let wall = match (dark_side == Side::Outside) == instance.is_mirrored {
                true => HalfSpace::left_of(from, to, light),
                false => HalfSpace::left_of(to, from, light),
            };
            (from, under) = (to, self.reaching(&wall, under, true));
            let _ = walls.push(wall);
        }
        // What shows of a flat face in the crease below the blocker is on the eye's side of that.
        if matches!(self.patches[0].samples, Samples::Face(_))
            && self.page.sees_side(*first, cap.normal)
        {
            cap.offset = cap.offset - margin - margin;
        }
        let _ = walls.push(cap);
        if under != 0 {
            let _ = volumes.push((under, walls));
        }
    }

    /// Tries the samples of patches against the volumes that they reach into, and empties the list.
    #[inline(never)]
    fn try_volumes(&mut self, volumes: &mut Volumes<N>) {
        let under = volumes.iter().fold(0, |all, (under, _)| all | under);
        for number in each(under) {
            let mut own = Vec::<&[HalfSpace<N>], VOLUMES>::new();
            for (under, walls) in volumes.iter() {
                if under >> number & 1 != 0 {
                    let _ = own.push(walls);
                }
            }
            self.try_samples(number, &|&point| {
                (own.iter()).any(|walls| walls.iter().all(|wall| wall.holds(point)))
            });
        }
        volumes.clear();
    }

    /// Adds the samples of a patch that are blocked to the mask.
    #[inline(never)]
    fn try_samples(&mut self, number: usize, is_blocked: &dyn Fn(&Vector<N>) -> bool) {
        let (
            Patch {
                points, samples, ..
            },
            visibility,
        ) = (&self.patches[number], self.visibility);
        let (camera, top, mut is_open) = (self.page.camera, visibility.window.top, false);
        let mut settle = |x, y, point: &Vector<N>| {
            if is_blocked(point) {
                self.mask.add_sample(x, y);
                self.shaded |= 1 << number;
            } else {
                is_open = true;
            }
        };
        match *samples {
            Samples::Row(left, row) => {
                for (x, point) in (left.into()..).zip(points) {
                    settle(x, top + i32::from(row), point);
                }
            }
            Samples::Face(id) => {
                let (face, object) = (&visibility.faces[usize::from(id)], self.blockers.receiver);
                let Some(own) = (object.primitive.as_mesh()).and_then(|it| it.face_of(face.part))
                else {
                    return;
                };
                let normal = face.side().normal(own.normal(&object.instance));
                let offset = N::along(points[0], normal);
                let lift =
                    (own.bulge(&object.instance, points, face.side())).map(|it| it.lift(normal));
                for span in visibility.spans_of(face) {
                    let y = top + i32::from(span.row);
                    for x in span.start..span.end {
                        let point = camera.point_on(x, y, normal, offset);
                        settle(x, y, &lift.as_ref().map_or(point, |lift| lift(point)));
                    }
                }
            }
        }
        if !is_open {
            self.open &= !(1 << number);
        }
    }
}

impl<N: Number> Page<'_, '_, N> {
    /// Whether the eye is on the side of a plane through `point` that `normal` points to.
    #[inline(always)]
    fn sees_side(&self, point: Vector<N>, normal: Vector<N::Unit>) -> bool {
        match self.camera.is_parallel {
            true => self.camera.ray(0, 0).direction.dot(normal).is_negative(),
            false => N::along(point, normal).is_negative(),
        }
    }
}

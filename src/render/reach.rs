//! How far an object reaches in the picture, with its shadows and its mirror images.

use core::ops::Range;

use crate::frame::{Frame, Placed};
use crate::light::Emitter;
use crate::math::{Homogeneous, Number, Plane, Real, Scalar, Vector};
use crate::raster::Run;
use crate::shape::Kind;

/// A picture has at most this many rows of tiles.
pub const TILE_ROWS: usize = 40;

/// Places in the picture count this many steps to a tile, from its top left corner.
const TILE: i32 = 256;
/// They are good to this many steps, and kept within this many.
const ROUNDING: i32 = 3;
const FAR: i32 = 1 << 14;

/// The columns of tiles that something touches, in each row of tiles.
pub struct Silhouette(pub [Run; TILE_ROWS]);

impl Silhouette {
    pub const EVERYWHERE: Self = Self([Run::new(i32::MIN, i32::MAX); TILE_ROWS]);

    /// That of an object's box.
    pub fn of<N: Number>(object: &Placed<'_, N>, frame: &Frame<'_, N>) -> Self {
        Hull::around(object).map_or(Self::EVERYWHERE, |hull| hull.silhouette(frame))
    }

    /// Takes in the tiles along an edge, with `spare` steps to its left and above it, and half as
    /// many on the other sides.
    fn add_edge(&mut self, a: [i32; 2], b: [i32; 2], spare: [i32; 2]) {
        let ([left, top], [right, bottom]) = if a[1] < b[1] { (a, b) } else { (b, a) };
        let (before, after) = (spare, spare.map(|spare| spare / 2 + ROUNDING));
        // An end that was too far away has been moved, so only the edge's bounds are right.
        let is_true = a.iter().chain(&b).all(|at| at.abs() < FAR) && top < bottom;
        let slope = is_true.then(|| ((right - left) << 15) / (bottom - top));
        let floor = |steps: i32| steps.div_euclid(TILE);
        for row in
            floor(top - before[1]).max(0)..(floor(bottom + after[1]) + 1).min(TILE_ROWS as i32)
        {
            let [first, last] = slope.map_or([left, right], |slope| {
                let at = |y: i32| left + (((y.max(top).min(bottom) - top) * slope) >> 15);
                [at(row * TILE - after[1]), at((row + 1) * TILE + before[1])]
            });
            let (start, end) = (first.min(last) - before[0], first.max(last) + after[0]);
            self.0[row as usize].widen(Run::new(floor(start), floor(end) + 1));
        }
    }
}

/// All that a box passes through on its way from one place to another. Bits 0 to 2 of an index
/// choose a corner, and bit 3 a place.
#[derive(Clone, Copy)]
pub struct Hull<R>([Vector<R>; 16]);

impl<N: Number> Placed<'_, N> {
    /// The axes of its cube that its faces lie across, if it is a flat shape or a box that is seen
    /// from outside, and lets nothing through.
    pub(super) fn mirror_axes(&self) -> Option<Range<usize>> {
        let instance = &self.instance;
        // The first part of any other convex shape is curved.
        let is_box = || {
            let facet = self.primitive.facet(instance, 0, &Homogeneous::ZERO);
            facet.is_some_and(|facet| facet.bulge.is_zero())
        };
        match instance.kind {
            _ if !self.bsdf.transmit.is_zero() => None,
            Kind::Flat | Kind::Plane => Some(2..3),
            Kind::Convex if !self.surrounds_eye && is_box() => Some(0..3),
            _ => None,
        }
    }
}

impl<R: Real> Hull<R> {
    /// An object's box, unless it is endless.
    pub fn around<N: Number<Real = R>>(object: &Placed<'_, N>) -> Option<Self> {
        let instance = &object.instance;
        let extent =
            instance.half.map(|half| half + instance.slack).cast::<R>() * instance.per_unit;
        let corner = |index: usize| {
            instance.to_world.point(&Vector::new(0, 1, 2).map(|axis| {
                if index >> axis & 1 == 0 {
                    extent[axis]
                } else {
                    -extent[axis]
                }
            }))
        };
        let corners: [_; 8] = core::array::from_fn(corner);
        (instance.kind != Kind::Plane)
            .then(|| Self(core::array::from_fn(|index| corners[index % 8])))
    }

    /// The box, drawn out away from a light until it has passed all that it may shade, unless that
    /// never ends.
    pub fn with_shadow<N: Number<Real = R>>(
        mut self,
        frame: &Frame<'_, N>,
        object: &Placed<'_, N>,
        index: usize,
        light: &Emitter<N>,
    ) -> Option<Self> {
        let ways: [_; 8] = core::array::from_fn(|corner| -light.place.seen_from(&self.0[corner]));
        let mut length = R::ZERO;
        for receiver in frame.objects.iter().filter(|receiver| {
            receiver.index != object.index && receiver.blockers_of(index).has(object.index)
        }) {
            let instance = &receiver.instance;
            if instance.kind != Kind::Plane
                && !object
                    .instance
                    .may_meet(&light.beam(instance.bounds.center, instance.bounds.radius))
            {
                continue;
            }
            // It has passed the receiver once all its corners are beyond one of the slabs.
            let passes = |axis: usize| {
                let mut side =
                    Plane::through(&instance.to_world.origin, instance.normals[axis].cast());
                if side.normal.dot(ways[0]).is_negative() {
                    side = side.flipped();
                }
                let half = (instance.half[axis] + instance.slack).cast::<R>();
                self.0
                    .iter()
                    .zip(&ways)
                    .try_fold(R::ZERO, |length, (corner, way)| {
                        let rate = side.normal.dot(*way);
                        rate.is_positive()
                            .then(|| length.max((half - side.at(corner)) / rate))
                    })
            };
            let first_axis = if instance.kind == Kind::Plane { 2 } else { 0 };
            length = length.max((first_axis..3).filter_map(passes).reduce(Scalar::min)?);
        }
        for (end, way) in self.0[8..].iter_mut().zip(&ways) {
            *end = end.add_scaled(way, length);
        }
        Some(self)
    }

    /// Its image in the face of a mirror that the eye sees across `axis`, unless all of it is
    /// behind that.
    pub fn mirrored<N: Number<Real = R>>(
        &self,
        frame: &Frame<'_, N>,
        mirror: &Placed<'_, N>,
        axis: usize,
    ) -> Option<Self> {
        let (instance, eye) = (&mirror.instance, &frame.setting.camera.view.eye);
        let mut plane = instance.flat_facet(axis, R::ZERO).plane;
        if plane.at_homogeneous(eye).is_negative() {
            plane = plane.flipped();
        }
        plane.offset = plane.offset - instance.half[axis].cast();
        if plane.at_homogeneous(eye).is_negative() {
            return None;
        }
        let shows = self.0.iter().any(|point| plane.at(point).is_positive());
        shows.then(|| {
            Self(
                self.0
                    .map(|point| point.add_scaled(&plane.normal, -plane.at(&point).times(2))),
            )
        })
    }

    /// The tiles whose pixels can depend on it. A convex solid's outline is made of its edges.
    pub fn silhouette<N: Number<Real = R>>(&self, frame: &Frame<'_, N>) -> Silhouette {
        let (setting, middle, size) = (frame.setting, frame.middle(), frame.tile());
        let rows = &setting.camera.view.rows;
        let tile = [size.width, size.height].map(|pixels| (pixels * setting.image.samples) as i32);
        let (scale, shift) = (
            tile.map(|tile| R::whole(TILE) / R::whole(tile)),
            middle.map(R::whole),
        );
        let (mut places, mut behind) = ([[0; 2]; 16], 0);
        for (place, point) in places.iter_mut().zip(&self.0) {
            let w = rows[2].at(point);
            behind += usize::from(!w.is_positive());
            for (axis, place) in place.iter_mut().enumerate() {
                let steps = (rows[axis].at(point) / w + shift[axis]) * scale[axis];
                *place = steps.to_steps(0).clamp(-FAR, FAR);
            }
        }
        let mut silhouette = Silhouette([Run::NONE; TILE_ROWS]);
        match behind {
            0 => {}
            16 => return silhouette,
            _ => return Silhouette::EVERYWHERE,
        }
        // A tile depends on the first column and row of the next, and an outline on one more.
        let halves = 3 + 2 * i32::from(setting.outline.is_some());
        let spare = tile.map(|tile| halves * TILE / (2 * tile) + ROUNDING);
        for from in 0..16 {
            for bit in [1, 2, 4, 8].into_iter().filter(|bit| from & bit == 0) {
                silhouette.add_edge(places[from], places[from | bit], spare);
            }
        }
        silhouette
    }
}

//! How far an object reaches in the picture, with its shadows and its mirror images.

use core::ops::Range;

use crate::frame::{Frame, Placed};
use crate::light::Emitter;
use crate::math::{Affine, Homogeneous, Number, Plane, Real, Scalar, Vector};
use crate::raster::Run;
use crate::shape::{Instance, Kind};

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

    /// That of an object.
    pub fn of<N: Number>(object: &Placed<'_, N>, frame: &Frame<'_, N>) -> Self {
        Hull::hiding(object, frame, &frame.setting.camera.view.eye)
            .map_or(Self::EVERYWHERE, |hull| hull.silhouette(frame))
    }

    /// Takes in the tiles along an edge, with `spare` steps to its left and above it, and half as
    /// many on the other sides.
    fn add_edge(&mut self, a: [i32; 2], b: [i32; 2], spare: [i32; 2]) {
        let ([left, top], [right, bottom]) = if a[1] < b[1] { (a, b) } else { (b, a) };
        let (before, after) = (spare, spare.map(|spare| spare / 2 + ROUNDING));
        let floor = |steps: i32| steps.div_euclid(TILE);
        let (first_row, last_row) = (floor(top - before[1]), floor(bottom + after[1]));
        // An end that was too far away has been moved, so only the edge's bounds are right.
        let is_true = || [left, top, right, bottom].iter().all(|at| at.abs() < FAR);
        let slope = (first_row < last_row && top < bottom && is_true())
            .then(|| ((right - left) << 15) / (bottom - top));
        for row in first_row.max(0)..(last_row + 1).min(TILE_ROWS as i32) {
            let [first, last] = slope.map_or([left, right], |slope| {
                let at = |y: i32| left + (((y.max(top).min(bottom) - top) * slope) >> 15);
                [at(row * TILE - after[1]), at((row + 1) * TILE + before[1])]
            });
            let (start, end) = (first.min(last) - before[0], first.max(last) + after[0]);
            self.0[row as usize].widen(Run::new(floor(start), floor(end) + 1));
        }
    }
}

/// A square or a box, or all that one passes through on its way from one place to another. Each bit of
/// an index chooses a side, and so the ends of an edge differ in one bit.
pub struct Hull<R>(heapless::Vec<Vector<R>, 16>);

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

/// How much an object's hull is grown. An endless plane that it shades then needs no thickness.
fn slack<N: Number>(object: &Placed<'_, N>, frame: &Frame<'_, N>) -> N {
    object.instance.slack + frame.setting.seam.cast::<N>().confined()
}

/// How far along its way each corner of a hull starts to matter, and how far it stops.
struct Passage<R>([[R; 8]; 2]);

impl<R: Real> Passage<R> {
    fn up_to(length: R) -> Self {
        Self([[R::ZERO; 8], [length; 8]])
    }

    fn length(&self) -> R {
        self.0[1].iter().fold(R::ZERO, |most, end| most.max(*end))
    }

    /// That through one of an object's slabs, unless a corner never leaves it behind.
    fn through<N: Number<Real = R>>(
        instance: &Instance<N>,
        axis: usize,
        corners: &[Vector<R>],
        ways: &[Vector<R>],
    ) -> Option<Self> {
        let mut side = Plane::through(&instance.to_world.origin, instance.normals[axis].cast());
        if side.normal.dot(ways[0]).is_negative() {
            side = side.flipped();
        }
        let half = match instance.kind {
            Kind::Plane => R::ZERO,
            _ => (instance.half[axis] + instance.slack).cast(),
        };
        let (mut passage, mut is_ahead) = (Self::up_to(R::ZERO), true);
        for (at, (corner, way)) in corners.iter().zip(ways).enumerate() {
            let (height, rate) = (side.at(corner), side.normal.dot(*way));
            if !rate.is_positive() {
                return None;
            }
            (passage.0[0][at], passage.0[1][at]) =
                ((-half - height) / rate, (half - height) / rate);
            is_ahead &= passage.0[0][at].is_positive();
        }
        // Only cuts that miss the hull leave one with the same edges.
        Some(if is_ahead {
            passage
        } else {
            Self::up_to(passage.length())
        })
    }
}

impl<R: Real> Hull<R> {
    /// The corners that lie so far to either side of `middle` along each axis.
    fn spanned(middle: Vector<R>, axes: &[Vector<R>], extent: Vector<R>) -> Self {
        let mut corners = heapless::Vec::from_array([middle]);
        for (axis, extent) in axes.iter().zip(extent.to_array()) {
            for index in 0..corners.len() {
                let middle = corners[index];
                corners[index] = middle.add_scaled(axis, extent);
                let _ = corners.push(middle.add_scaled(axis, -extent));
            }
        }
        Self(corners)
    }

    /// An object's box, unless it is endless.
    pub fn around<N: Number<Real = R>>(
        object: &Placed<'_, N>,
        frame: &Frame<'_, N>,
    ) -> Option<Self> {
        let (instance, slack) = (&object.instance, slack(object, frame));
        let extent = instance.half.map(|half| half + slack).cast::<R>() * instance.per_unit;
        let Affine { axes, origin } = &instance.to_world;
        (instance.kind != Kind::Plane).then(|| Self::spanned(*origin, axes, extent))
    }

    /// Something that hides all of an object from `eye`: a square in front of a ball, or else its box.
    fn hiding<N: Number<Real = R>>(
        object: &Placed<'_, N>,
        frame: &Frame<'_, N>,
        eye: &Homogeneous<R>,
    ) -> Option<Self> {
        let (instance, center) = (&object.instance, &object.instance.to_world.origin);
        let radius = instance.bounds.radius.cast::<R>() + slack(object, frame).cast();
        if instance.kind == Kind::Sphere
            && let (ahead, distance) = eye.seen_from(center).normalized()
            && distance > (radius + radius) * eye.w
        {
            let across = ahead.perpendicular();
            let axes = [across, R::cross(&ahead, &across)];
            return Some(Self::spanned(
                center.add_scaled(&ahead, radius),
                &axes,
                Vector::splat(radius),
            ));
        }
        Self::around(object, frame)
    }

    /// What hides an object from a light, drawn out through all that it may shade, unless that
    /// never ends.
    pub fn of_shadow<N: Number<Real = R>>(
        object: &Placed<'_, N>,
        frame: &Frame<'_, N>,
        index: usize,
        light: &Emitter<N>,
    ) -> Option<Self> {
        let Self(corners) = Self::hiding(object, frame, &light.place)?;
        let mut ways = corners.clone();
        for way in &mut ways {
            *way = -light.place.seen_from(way);
        }
        let mut passage: Option<Passage<R>> = None;
        for receiver in frame.objects.iter().filter(|receiver| {
            receiver.index != object.index && receiver.blockers_of(index).has(object.index)
        }) {
            let instance = &receiver.instance;
            let beam = || light.beam(instance.bounds.center, instance.bounds.radius);
            if instance.kind != Kind::Plane && !object.instance.may_meet(&beam()) {
                continue;
            }
            // It has passed the receiver once all its corners are beyond one of the slabs.
            let first_axis = if instance.kind == Kind::Plane { 2 } else { 0 };
            let own = (first_axis..3)
                .filter_map(|axis| Passage::through(instance, axis, &corners, &ways))
                .reduce(|a, b| if a.length() < b.length() { a } else { b })?;
            passage = Some(match passage {
                Some(other) => Passage::up_to(own.length().max(other.length())),
                None => own,
            });
        }
        let mut hull = heapless::Vec::new();
        if let Some(Passage(ends)) = &passage {
            for lengths in &ends[..if ends[0] == ends[1] { 1 } else { 2 }] {
                for ((corner, way), length) in corners.iter().zip(&ways).zip(lengths) {
                    let _ = hull.push(corner.add_scaled(way, *length));
                }
            }
        }
        Some(Self(hull))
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
        let image = |point: &Vector<R>| point.add_scaled(&plane.normal, -plane.at(point).times(2));
        shows.then(|| Self(self.0.iter().map(image).collect()))
    }

    /// The tiles whose pixels can depend on it. A convex solid's outline is made of its edges.
    pub fn silhouette<N: Number<Real = R>>(&self, frame: &Frame<'_, N>) -> Silhouette {
        let (setting, middle, size) = (frame.setting, frame.middle(), frame.tile());
        let [x, y, w, _] = &setting.camera.view.rows;
        let tile = [size.width, size.height].map(|pixels| (pixels * setting.image.samples) as i32);
        let rows = [(x, 0), (y, 1)].map(|(row, axis)| {
            let from_corner = row.add_scaled(w, R::whole(middle[axis]));
            from_corner.scale(R::whole(TILE) / R::whole(tile[axis]))
        });
        let (mut places, mut behind) = ([[0; 2]; 16], 0);
        for (place, point) in places.iter_mut().zip(&self.0) {
            let w = w.at(point);
            behind += usize::from(!w.is_positive());
            for (place, row) in place.iter_mut().zip(&rows) {
                *place = (row.at(point) / w).to_steps(0).clamp(-FAR, FAR);
            }
        }
        let mut silhouette = Silhouette([Run::NONE; TILE_ROWS]);
        if behind == self.0.len() {
            return silhouette;
        } else if behind > 0 {
            return Silhouette::EVERYWHERE;
        }
        // A tile depends on the first column and row of the next, and an outline on one more.
        let halves = 3 + 2 * i32::from(setting.outline.is_some());
        let spare = tile.map(|tile| halves * TILE / (2 * tile) + ROUNDING);
        for (to, end) in places.iter().enumerate().take(self.0.len()) {
            for bit in [1, 2, 4, 8].into_iter().filter(|bit| to & bit != 0) {
                silhouette.add_edge(places[to & !bit], *end, spare);
            }
        }
        silhouette
    }
}

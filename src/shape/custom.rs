//! Shapes that are described by where a line through their cube crosses them.

use super::cuboid::draw_faces;
use super::{Fit, Instance, Kind, Look, Primitive, Shape};
use crate::error::Fault;
use crate::math::{Affine, FINE, Number, Real, Rgb, Scalar, Side, Transform, Unit, Vector};
use crate::raster::{Raster, Sides};
use crate::ray::{Crossing, Query};

/// A shape of your own, described inside the cube from -1 to 1.
///
/// Say where a line crosses the surface, and which way the surface faces there. The tracer takes
/// care of transforms, bounds, the nearest hit, shadows and glass. Every value is a [`Unit`], so
/// the same code runs with and without an FPU; keep each product within ±2.
///
/// ```
/// use embedded_raytracer::math::{Scalar, Unit, Vector};
/// use embedded_raytracer::{Chord, Crossings, CubeShape, Number, Object};
///
/// /// The lower half of a ball, open at the top.
/// struct Bowl;
///
/// impl CubeShape for Bowl {
///     fn crossings<N: Number>(&self, chord: &Chord<N>, found: &mut Crossings<N>) {
///         for along in chord.ball(Vector::ZERO, Unit::ONE) {
///             if chord.at(along).y.is_negative() {
///                 found.add(along, 0);
///             }
///         }
///     }
///
///     fn normal<N: Number>(&self, at: Vector<N::Unit>, _face: u32) -> Vector<N::Unit> {
///         at
///     }
/// }
///
/// const BOWL: Object = Object::solid(&Bowl);
/// ```
pub trait CubeShape: Sync {
    /// Whether no ray that leaves the outside can meet the shape again, which saves testing them.
    const CONVEX: bool = false;

    /// Whether the shape depends on nothing that can change while it is borrowed, such as an
    /// atomic. Only then can its pixels be kept from one frame to the next.
    const CONSTANT: bool = false;

    /// Where the cube lies in the scene, before the object's transform.
    ///
    /// # Errors
    ///
    /// What is wrong with the shape's own values.
    fn cube(&self) -> Result<Transform, Fault> {
        Ok(Transform::IDENTITY)
    }

    /// Adds every place where the chord crosses the surface, in any order.
    fn crossings<N: Number>(&self, chord: &Chord<N>, found: &mut Crossings<N>);

    /// The outward direction at a point of `face`, with components from -1 to 1 and any length.
    fn normal<N: Number>(&self, at: Vector<N::Unit>, face: u32) -> Vector<N::Unit>;
}

/// The part of a ray's line that lies in a shape's cube. Places on it run from -1, where it
/// enters, to 1, where it leaves.
#[derive(Clone, Copy, Debug)]
pub struct Chord<N: Number> {
    /// The point at place 0.
    pub middle: Vector<N::Unit>,
    /// The way from there to place 1.
    pub half: Vector<N::Unit>,
}

impl<N: Number> Chord<N> {
    /// The point at a place.
    pub fn at(&self, along: N::Unit) -> Vector<N::Unit> {
        self.middle + self.half * along
    }

    /// The place where the chord crosses the plane of points p with `normal`·p = `offset`.
    pub fn plane(&self, normal: Vector<N::Unit>, offset: N::Unit) -> Option<N::Unit> {
        let normal = drawn_out::<N>(normal);
        let gap = N::from_f32(FINE / 4.0) * offset - N::along(normal, self.middle);
        place(gap, N::along(normal, self.half))
    }

    /// The places where the chord crosses a sphere in the cube.
    pub fn ball(
        &self,
        center: Vector<N::Unit>,
        radius: N::Unit,
    ) -> impl Iterator<Item = N::Unit> + use<N> {
        self.quadric(center, Vector::splat(Unit::ONE), radius * radius)
    }

    /// The places where the chord crosses the surface a·x² + b·y² + c·z² = `level`, where a, b
    /// and c are `weights`, and x, y and z are measured from a `center` in the cube.
    ///
    /// Cylinders, cones and hyperboloids are such surfaces. All values run from -1 to 1.
    pub fn quadric(
        &self,
        center: Vector<N::Unit>,
        weights: Vector<N::Unit>,
        level: N::Unit,
    ) -> impl Iterator<Item = N::Unit> + use<N> {
        // Everything is halved to stay in range, and the terms are lengths, which have more bits.
        let middle = (self.middle - center).map(|c| c.halved(1));
        let half = self.half.map(|c| c.halved(1));
        let weigh = |v: Vector<N::Unit>| drawn_out::<N>(v).zip(weights, N::mul);
        let a = N::along(weigh(half), half);
        let b = N::along(weigh(half), middle);
        let c = N::along(weigh(middle), middle) - N::from_f32(FINE / 16.0) * level;

        // The roots of a·s² + 2b·s + c. There is no product of two lengths but the square, so
        // ac is a difference of squares. Taking the roots as q / a and c / q avoids subtracting
        // nearly equal values, and works when a is zero.
        let gain = b.squared() + (a - c).halved(1).squared();
        let loss = (a + c).halved(1).squared();
        let roots = (gain >= loss).then(|| {
            let root = N::side(gain - loss);
            let q = if b.is_negative() { root - b } else { -root - b };
            [place(q, a), place(c, q)]
        });
        roots.unwrap_or_default().into_iter().flatten()
    }
}

/// `top / bottom`, if that is a place on a chord. A surface that touches the cube, such as a
/// cylinder's cap, must not be lost to rounding, so the chord counts as a little longer.
fn place<N: Number>(top: N, bottom: N) -> Option<N::Unit> {
    let size = bottom.abs();
    let top = if bottom.is_negative() { -top } else { top };
    (top.abs() < size + size.halved(5)).then(|| top.share_of(size))
}

/// Collects the crossings of a [`CubeShape`], and keeps the one that the ray meets first.
#[derive(Debug)]
pub struct Crossings<N: Number> {
    /// The distances along the ray of the chord's middle and of half its length.
    middle: N,
    half: N,
    /// Only what is further than this counts.
    near: N,
    /// The face that the ray starts on.
    leaving: Option<u32>,
    /// The crossing of that face nearest to the ray's start, which is the start itself.
    start: Option<N>,
    nearest: Option<(N, u32)>,
}

impl<N: Number> Crossings<N> {
    /// Notes a crossing at a place on the chord. `face` is any number that tells the shape's
    /// smooth pieces apart; [`CubeShape::normal`] gets it back.
    pub fn add(&mut self, along: N::Unit, face: u32) {
        let mut distance = self.middle + self.half * within(along, Unit::from_q15(9 << 12));
        if self.leaving == Some(face) {
            match &mut self.start {
                None => return self.start = Some(distance),
                Some(start) if distance.abs() < start.abs() => {
                    core::mem::swap(start, &mut distance);
                }
                Some(_) => {}
            }
        }
        if distance > self.near && self.nearest.is_none_or(|(nearest, _)| distance < nearest) {
            self.nearest = Some((distance, face));
        }
    }
}

/// A unit vector as lengths, which have more bits.
#[inline(always)]
fn drawn_out<N: Number>(vector: Vector<N::Unit>) -> Vector<N> {
    vector.with_length(N::from_i32(FINE as i32 / 4))
}

#[inline(always)]
fn within<T: Scalar>(value: T, limit: T) -> T {
    value.max(-limit).min(limit)
}

/// An offset along the cube's axes, as a share of the cube.
fn shares<N: Number>(instance: &Instance<N>, offset: Vector<N>) -> Vector<N::Unit> {
    offset.zip(instance.half, |c, half| within(c, half).share_of(half))
}

impl<N: Number, S: CubeShape> Shape<N> for S {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        let cube = self.cube()?;
        Fault::number::<N::Real>(if cube.is_finite() { 0.0 } else { f32::NAN }, "the cube")?;
        Ok(Fit {
            is_constant: S::CONSTANT,
            // A chord is good to a few bits fewer than a point.
            error: Real::power_of_two(1 - N::PRECISION as i32),
            ..Fit::new(
                self,
                if S::CONVEX { Kind::Convex } else { Kind::Any },
                Vector::ZERO,
                Affine::from_transform(&cube),
            )
        })
    }
}

impl<N: Number, S: CubeShape> Primitive<N> for S {
    fn hit(&self, instance: &Instance<N>, _: u32, query: &Query<N>) -> Option<Crossing<N>> {
        let ray = instance.aligned(&query.ray);
        let [entry, exit] = instance.slabs(&ray, N::ZERO)?;
        if exit.distance <= query.near || entry.distance >= query.far {
            return None;
        }
        let half = exit.distance.halved(1) - entry.distance.halved(1);
        let middle = entry.distance + half;
        let chord = Chord {
            middle: shares(instance, ray.at(middle)),
            half: shares(instance, ray.direction.with_length(half)),
        };
        let mut found = Crossings {
            middle,
            half,
            near: query.near + query.margin + instance.slack,
            leaving: query.leaving.map(|(face, _)| face),
            start: None,
            nearest: None,
        };
        self.crossings::<N>(&chord, &mut found);
        let (distance, part) = found.nearest?;
        let mut look = Look::new(Rgb::BLACK);
        self.look(instance, part, query.ray.at(distance), &mut look);
        let cosine = look.normal.dot(query.ray.direction);
        query.admit(
            Crossing {
                distance,
                part,
                cosine: cosine.abs(),
                side: Side::met_at(cosine),
            },
            instance.slack,
        )
    }

    fn look(&self, instance: &Instance<N>, face: u32, point: Vector<N>, look: &mut Look<N>) {
        let mut own = self.normal::<N>(shares(instance, instance.aligned_point(point)), face);
        if own == Vector::ZERO {
            // A tip faces no way in particular.
            own.y = Unit::ONE;
        }
        look.normal = instance.normal(drawn_out(own.map(|c| within(c, Unit::ONE))));
    }

    /// Only the cube's outline is known, so the rays within that are cast.
    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        if raster.starts_inside || raster.sides != Sides::Front {
            return raster.trace_all();
        }
        draw_faces(instance, raster, |raster, _| {
            raster.bound_depths(&Vector::ZERO, &Vector::splat(Unit::ONE));
            raster.trace();
        });
    }
}

//! Planes, quads, discs and triangles: shapes that lie in the plane z = 0 of their cube.

use super::{FaceLook, Facet, Fit, Form, Geometry, Instance, Kind, Look, Primitive, Shape};
use crate::bvh::Steps;
use crate::error::Fault;
use crate::math::{
    Affine, Homogeneous, Number, Point3, Real, Scalar, Side, Unit, Vec3, Vector, rarely,
};
use crate::raster::{Project, Raster};
use crate::ray::{Crossing, Query};

/// A flat, filled circle.
///
/// ```
/// # use embedded_raytracer::{Disc, Object, Point3, Vec3};
/// const DIAL: Object = Object::solid(&Disc::new(Point3::ZERO, Vec3::Z, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    center: Point3,
    normal: Vec3,
    radius: f32,
}

impl Disc {
    /// The disc around `center` whose outward side faces along `normal`.
    pub const fn new(center: Point3, normal: Vec3, radius: f32) -> Self {
        Self {
            center,
            normal,
            radius,
        }
    }
}

/// One triangle. For many that share edges, use a [`Mesh`](crate::Mesh).
///
/// ```
/// # use embedded_raytracer::{Object, Point3, Triangle};
/// const SAIL: Object = Object::solid(&Triangle::new(Point3::ZERO, Point3::X, Point3::Y));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    corners: [Point3; 3],
}

impl Triangle {
    /// The triangle whose corners run counter-clockwise when it is seen from outside.
    pub const fn new(a: Point3, b: Point3, c: Point3) -> Self {
        Self { corners: [a, b, c] }
    }
}

impl<N: Number> Shape<N> for Disc {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        let center = Fault::finite(&self.center, "center")?;
        let cube = facing(&self.normal, Fault::positive(self.radius, "radius")?)?;
        Ok(Fit::new(&Flat(Circle), Kind::Flat, center, cube))
    }
}

impl<N: Number> Shape<N> for Triangle {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        let corner = |index: usize| Fault::finite::<N::Real>(&self.corners[index], "a corner");
        let (a, b, c) = (corner(0)?, corner(1)?, corner(2)?);
        Ok(Fit::new(
            &Flat(HalfSquare),
            Kind::Flat,
            a,
            spanned(&b.less(&a), &c.less(&a), "the triangle")?,
        ))
    }
}

impl<N: Number> Geometry<'_, N> {
    pub const fn plane(point: Point3, normal: Vec3) -> Self {
        Self::Inline([point, normal, Vec3::ZERO], |[point, normal, _]| {
            Ok(Fit::new(
                &Flat(Endless),
                Kind::Plane,
                Fault::finite(point, "point")?,
                facing(normal, Unit::ONE)?,
            ))
        })
    }

    pub const fn quad(corner: Point3, u: Vec3, v: Vec3) -> Self {
        Self::Inline([corner, u, v], |[corner, u, v]| {
            let corner = Fault::finite(corner, "corner")?;
            let cube = spanned(&Fault::finite(u, "u")?, &Fault::finite(v, "v")?, "the quad")?;
            Ok(Fit::new(&Flat(Square), Kind::Flat, corner, cube))
        })
    }
}

/// The cube that reaches `size` to each side, with its z along `normal`.
fn facing<R: Real>(normal: &Vec3, size: R) -> Result<Affine<R>, Fault> {
    let normal = Fault::direction(&normal.cast::<R>(), "normal")?;
    let right = normal.perpendicular().scale(size);
    Ok(Affine {
        axes: [right, R::cross(&normal, &right), normal.scale(size)],
        origin: Vector::ZERO,
    })
}

/// The cube whose square has the edges `u` and `v` from one corner.
fn spanned<R: Real>(u: &Vector<R>, v: &Vector<R>, what: &'static str) -> Result<Affine<R>, Fault> {
    let (normal, sine) = R::cross(&u.normalized().0, &v.normalized().0).normalized();
    if sine.octave() < -20 {
        return Err(Fault::Flattened(what));
    }
    let (u, v) = (u.scale(R::ONE.halved(1)), v.scale(R::ONE.halved(1)));
    Ok(Affine {
        axes: [u, v, normal.scale(u.max_abs())],
        origin: u.add_scaled(&v, R::ONE),
    })
}

/// Some of the plane z = 0.
trait Outline: Sync {
    const IS_ENDLESS: bool = false;

    /// Whether it has a point of the square, which is given as lengths with the square's half widths.
    fn has<N: Number>(_at: [N; 2], _half: [N; 2]) -> bool {
        true
    }

    fn draw<N: Number>(instance: &Instance<N>, raster: &mut Raster<'_, N>);
}

struct Endless;
struct Square;
struct Circle;
/// The corners are at (-1, -1), (1, -1) and (-1, 1).
struct HalfSquare;

const fn corner(x: i32, y: i32) -> Steps {
    Steps::new(x << 15, y << 15, 0)
}

impl Outline for Endless {
    const IS_ENDLESS: bool = true;

    fn draw<N: Number>(_: &Instance<N>, raster: &mut Raster<'_, N>) {
        raster.plane();
    }
}

impl Outline for Square {
    fn draw<N: Number>(instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        raster.lone_polygon(
            &instance.to_world,
            const { &[corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)] },
        );
    }
}

impl Outline for Circle {
    fn has<N: Number>(at: [N; 2], half: [N; 2]) -> bool {
        let (x, y) = (at[0].share_of(half[0]), at[1].share_of(half[1]));
        x * x + y * y <= Unit::ONE
    }

    fn draw<N: Number>(_: &Instance<N>, raster: &mut Raster<'_, N>) {
        raster.disc(&Vector::ZERO, &Vec3::X.cast(), &Vec3::Y.cast());
        raster.bound_depths(&Vector::ZERO, &Vec3::new(1.0, 1.0, 0.0).cast());
    }
}

impl Outline for HalfSquare {
    fn has<N: Number>(at: [N; 2], half: [N; 2]) -> bool {
        at[0].share_of(half[0]) + at[1].share_of(half[1]) <= Scalar::ZERO
    }

    fn draw<N: Number>(instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        raster.lone_polygon(
            &instance.to_world,
            const { &[corner(-1, -1), corner(1, -1), corner(-1, 1), corner(-1, 1)] },
        );
    }
}

/// The crossing of a flat shape's whole plane, if it counts.
///
/// A ray that starts on the plane does not meet it, unless it `goes_on` through it, which is asked
/// with the normal of the side that it heads for.
#[inline(always)]
pub fn hit_plane<N: Number>(
    instance: &Instance<N>,
    query: &Query<N>,
    goes_on: impl FnOnce(Vector<N::Unit>) -> bool,
) -> Option<Crossing<N>> {
    let (ray, normal) = (&query.ray, instance.normals[2]);
    let rate = normal.dot(ray.direction);
    let (side, cosine) = (Side::met_at(rate), rate.abs());
    let height = N::along(ray.origin - instance.bounds.center, normal);
    let mut height = if rate.is_negative() { height } else { -height };
    let margin = query.margin + instance.slack;
    let ahead = if query.near.is_zero() {
        height
    } else {
        height - query.near * cosine
    };
    if ahead <= margin {
        // Further behind, it may rather have come past the plane's edge.
        if ahead < -margin.halved(2) || !goes_on(-side.normal(normal)) {
            return None;
        }
        rarely();
        height = height.max(N::ZERO);
    }
    let crossing = Crossing {
        side,
        ..Crossing::new(height.over(cosine), cosine, 0)
    };
    // With an FPU, a ray along the plane has no distance before the end.
    let is_along = N::FIXED_POINT && cosine.is_zero();
    (!is_along && query.is_before_end(&crossing, instance.slack)).then_some(crossing)
}

struct Flat<O>(O);

impl<N: Number, O: Outline> Primitive<N> for Flat<O> {
    fn hit(&self, instance: &Instance<N>, _: u32, query: &Query<N>) -> Option<Crossing<N>> {
        hit_plane(instance, query, |_| false)
            .filter(|crossing| self.covers(instance, query.ray.at(crossing.distance)))
    }

    fn covers(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        let (offset, half) = (point - instance.bounds.center, instance.half);
        let x = N::along(offset, instance.normals[0]);
        let y = N::along(offset, instance.normals[1]);
        O::IS_ENDLESS
            || (x.abs() <= half.x && y.abs() <= half.y && O::has([x, y], [half.x, half.y]))
    }

    fn look(&self, instance: &Instance<N>, _: u32, _: Vector<N>, look: &mut Look<N>) {
        look.normal = instance.normals[2];
    }

    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        let (view, normal) = (&raster.view, instance.normals[2].cast::<N::Real>());
        let way = view.eye.seen_from(&instance.to_world.origin);
        let mut height = normal.dot(way);
        if N::FIXED_POINT && !instance.is_upright && height.abs() < way.max_abs().halved(12) {
            // That normal is too coarse to tell whether the eye is on the plane.
            height = instance.to_world.layers(2).0.dot(way);
        }
        // It is not seen from its own plane, and casts no shadow on that.
        let depth = &view.rows[3];
        let rise = depth.normal.x.abs() + depth.normal.y.abs();
        let is_flush = match O::IS_ENDLESS {
            true => {
                rise * instance.per_unit.x < N::Real::power_of_two(-18)
                    && depth.offset < raster.flush
            }
            false => depth.offset + rise < raster.flush,
        };
        if !is_flush && height.abs() > raster.margin * view.eye.w {
            O::draw(instance, raster);
            raster.coverage.side = if height.is_negative() {
                Side::Inside
            } else {
                Side::Outside
            };
            raster.emit(0);
        }
    }

    fn face(&self, instance: &Instance<N>, _: u32, _: Project<'_>, face: &mut FaceLook<'_, N>) {
        (face.look.normal, face.form) = (instance.normals[2], Form::Flat(instance.bounds.center));
    }

    fn facet(
        &self,
        instance: &Instance<N>,
        _: u32,
        _: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        Some(instance.flat_facet(2, Scalar::ZERO))
    }

    fn may_contain(&self, _: &Instance<N>, _: Vector<N>) -> bool {
        false
    }
}

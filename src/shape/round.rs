//! Cylinders and cones.

use super::quadric::{BASE, Quadric, SIDE, TOP};
use super::{FaceLook, Facet, Fit, Form, Instance, Kind, Look, Primitive, Shape};
use crate::bvh::Steps;
use crate::error::Fault;
use crate::math::{
    Affine, Homogeneous, Number, Plane, Point3, Ray, Real, Scalar, Side, Unit, Vector,
};
use crate::raster::{Coverage, Project, Raster};
use crate::ray::{Crossing, Query};

/// A cylinder, closed at both ends.
///
/// ```
/// # use embedded_raytracer::{Cylinder, Object, Point3};
/// const CAN: Object = Object::solid(&Cylinder::new(Point3::ZERO, Point3::Y, 0.3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    base: Point3,
    top: Point3,
    radius: f32,
}

impl Cylinder {
    /// The cylinder whose caps are centred on `base` and `top`.
    pub const fn new(base: Point3, top: Point3, radius: f32) -> Self {
        Self { base, top, radius }
    }
}

/// A cone, closed at its base.
///
/// ```
/// # use embedded_raytracer::{Cone, Object, Point3};
/// const HAT: Object = Object::solid(&Cone::new(Point3::ZERO, Point3::Y, 0.4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    base: Point3,
    apex: Point3,
    radius: f32,
}

impl Cone {
    /// The cone from a cap of `radius` around `base` to the point `apex`.
    pub const fn new(base: Point3, apex: Point3, radius: f32) -> Self {
        Self { base, apex, radius }
    }
}

impl<N: Number> Shape<N> for Cylinder {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        const { &Round(Quadric::Cylinder) }.fit(
            &self.base,
            Fault::finite(&self.top, "top")?,
            self.radius,
        )
    }
}

impl<N: Number> Shape<N> for Cone {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        const { &Round(Quadric::Cone) }.fit(
            &self.base,
            Fault::finite(&self.apex, "apex")?,
            self.radius,
        )
    }
}

/// A cylinder or a cone around the y axis of its cube, with its base at -1.
struct Round(Quadric);

impl Round {
    fn fit<N: Number>(
        &self,
        base: &Point3,
        end: Vector<N::Real>,
        radius: f32,
    ) -> Result<Fit<'_, N>, Fault> {
        let base = Fault::finite(base, "base")?;
        let half = end.less(&base).scale(N::Real::ONE.halved(1));
        let up = Fault::direction(&half, "the height")?;
        let right = up.perpendicular().scale(Fault::positive(radius, "radius")?);
        Ok(Fit::new(
            self,
            Kind::Convex,
            base,
            Affine {
                axes: [right, half, N::Real::cross(&right, &up)],
                origin: half,
            },
        ))
    }

    /// An eye sees the side in the directions u around the axis with u · (its x and z) above this.
    #[inline(always)]
    fn threshold<R: Real>(&self, eye: &Homogeneous<R>) -> R {
        if self.0 == Quadric::Cone {
            (eye.w - eye.xyz.y).halved(1)
        } else {
            eye.w
        }
    }
}

fn level<R: Real>(cap: u32) -> R {
    if cap == TOP { R::ONE } else { -R::ONE }
}

fn draw_cap<N: Number>(raster: &mut Raster<'_, N>, cap: u32) {
    let (zero, one) = (N::Real::ZERO, N::Real::ONE);
    raster.disc(
        &Vector::new(zero, level(cap), zero),
        &Vector::new(one, zero, zero),
        &Vector::new(zero, zero, one),
    );
}

fn cap_normal<N: Number>(instance: &Instance<N>, cap: u32) -> Vector<N::Unit> {
    if cap == TOP {
        instance.normals[1]
    } else {
        -instance.normals[1]
    }
}

impl<N: Number> Primitive<N> for Round {
    fn hit(&self, instance: &Instance<N>, _: u32, query: &Query<N>) -> Option<Crossing<N>> {
        self.0.hit(instance, query)
    }

    fn look(&self, instance: &Instance<N>, part: u32, point: Vector<N>, look: &mut Look<N>) {
        look.normal = if part == SIDE {
            self.0.normal(instance, point)
        } else {
            cap_normal(instance, part)
        };
    }

    /// The side's outline is that of the caps, and of the polygon between the two lines along
    /// which the rays touch it. The cap that shows is left out of it.
    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        if raster.starts_inside {
            return raster.trace_all();
        }
        let (zero, one) = (N::Real::ZERO, N::Real::ONE);
        let mut shown_cap = Coverage::EMPTY;
        let eye = instance.own_eye(&raster.view.eye);
        let caps: &[u32] = if self.0 == Quadric::Cone {
            &[BASE]
        } else {
            &[BASE, TOP]
        };
        for &cap in caps {
            if eye.xyz.y * level(cap) > eye.w {
                draw_cap(raster, cap);
                raster.bound_depths(
                    &Vector::new(zero, level(cap), zero),
                    &Vector::new(one, zero, one),
                );
                raster.coverage.side = Side::Outside;
                shown_cap = raster.coverage.clone();
                raster.emit(cap);
            }
        }

        let (Vector { x, z, .. }, threshold) = (eye.xyz, self.threshold(&eye));
        let square = x * x + z * z;
        let room = square - threshold * threshold;
        if room.is_positive() {
            let (foot, half) = (threshold / square, room.sqrt() / square);
            let touch = |half: N::Real| {
                Steps::new(
                    (x * foot - z * half).to_q15(),
                    -1 << 15,
                    (z * foot + x * half).to_q15(),
                )
            };
            let (a, b) = (touch(half), touch(-half));
            let above = |at: Steps| {
                if self.0 == Quadric::Cone {
                    Steps::new(0, 1 << 15, 0)
                } else {
                    Steps { y: 1 << 15, ..at }
                }
            };
            raster.lone_polygon(&instance.to_world, &[a, b, above(b), above(a)]);
        } else if !threshold.is_negative() {
            return;
        }
        for &cap in caps {
            draw_cap(raster, cap);
        }
        raster.bound_depths(&Vector::ZERO, &Vector::splat(one));
        raster.emit_around(SIDE, &shown_cap);
    }

    fn face(&self, instance: &Instance<N>, part: u32, _: Project<'_>, face: &mut FaceLook<'_, N>) {
        if part != SIDE {
            face.look.normal = cap_normal(instance, part);
            face.form =
                Form::Flat(instance.bounds.center + face.look.normal.with_length(instance.half.y));
        }
    }

    fn facet(
        &self,
        instance: &Instance<N>,
        part: u32,
        eye: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        if part != SIDE {
            return Some(instance.flat_facet(1, level(part)));
        }
        // What shows of the side lies in front of the polygon, or from above a cone, of its base.
        let (zero, one) = (N::Real::ZERO, N::Real::ONE);
        let eye = instance.own_eye(eye);
        let (Vector { x, z, .. }, threshold) = (eye.xyz, self.threshold(&eye));
        let (reach, half) = ((x * x + z * z).sqrt(), threshold.halved(1));
        let (normal, offset, most) = match self.0 {
            Quadric::Cone if reach <= -threshold => (Vector::new(zero, one, zero), one, one + one),
            Quadric::Cone => (Vector::new(x, half, z), -half, reach - threshold),
            _ => (Vector::new(x, zero, z), -threshold, reach - threshold),
        };
        Some(instance.curved_facet(&Plane { normal, offset }, most))
    }

    fn graze(&self, instance: &Instance<N>, _: u32, ray: &Ray<N>) -> Option<(N, N::Unit)> {
        Some(self.0.graze(instance, ray))
    }
}

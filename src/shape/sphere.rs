//! Spheres, and the ellipsoids that a transform makes of them.

use super::quadric::{Quadric, SIDE};
use super::{FaceLook, Facet, Fit, Form, Geometry, Instance, Kind, Look, Occluder, Primitive};
use crate::error::Fault;
use crate::math::{
    Affine, Homogeneous, Number, Plane, Point3, Ray, Real, Scalar, Sphere, Unit, Vec3, Vector,
};
use crate::raster::{Project, Raster};
use crate::ray::{Beam, Crossing, Query, Wanted};

/// The ball that fills its cube.
pub struct Ball;

/// The code for a ball in a stretched cube. Only the transform of a sphere names it.
#[derive(Debug)]
pub struct Ellipsoid<N: Number> {
    hit: fn(&Instance<N>, &Query<N>) -> Option<Crossing<N>>,
    graze: Graze<N>,
    normal: fn(&Instance<N>, Vector<N>) -> Vector<N::Unit>,
}

type Graze<N> = fn(&Instance<N>, &Ray<N>) -> (N, <N as Number>::Unit);

impl<N: Number> Ellipsoid<N> {
    pub const CODE: &'static Self = &Self {
        hit: |instance, query| Quadric::Ball.hit(instance, query),
        graze: |instance, ray| Quadric::Ball.graze(instance, ray),
        normal: |instance, point| Quadric::Ball.normal(instance, point),
    };
}

impl<N: Number> Geometry<'_, N> {
    pub const fn sphere(center: Point3, radius: f32) -> Self {
        Self::Sphere(
            [center, Vec3::splat(radius), Vec3::ZERO],
            |[center, radius, _]| {
                let center = Fault::finite(center, "center")?;
                let size = Vector::splat(Fault::positive(radius.x, "radius")?);
                Ok(Fit::new(
                    &Ball,
                    Kind::Ellipsoid,
                    center,
                    Affine::aligned(size, Vector::ZERO),
                ))
            },
        )
    }
}

/// The crossing of a sphere that `query` asks for.
#[inline(always)]
pub fn hit_sphere<N: Number>(
    sphere: &Sphere<N>,
    slack: N,
    query: &Query<N>,
) -> Option<Crossing<N>> {
    let (along, gap) = query.ray.closest_approach(sphere.center);
    if !sphere.holds(gap) {
        return None;
    }
    if query.wanted == Wanted::Any
        && along > sphere.radius + sphere.radius.halved(3)
        && along < query.far
    {
        // Most shadows need no square root: the ray passes right through.
        return Some(Crossing::new(along, Unit::ONE, SIDE));
    }
    let half = sphere.half_chord(gap)?;
    let at = |distance| Crossing::new(distance, sphere.share(half), SIDE);
    query.through(at(along - half), at(along + half), slack)
}

/// The distances at which a ray's line enters and leaves a sphere of any size, and the cosine there.
#[inline(always)]
fn sphere_crossings<N: Number>(sphere: &Sphere<N>, ray: &Ray<N>) -> (N, N, N::Unit) {
    let (entry, exit) = sphere.crossings_nearby(ray);
    // They are as far apart as the line is steep.
    (
        entry,
        exit,
        sphere.share((exit - entry).halved(1).min(sphere.radius)),
    )
}

/// Draws the ball around `center` of the shape's own space, whose eye is at `eye` in that space.
/// Its outline is the circle along which the rays touch it.
#[inline(never)]
pub fn draw_ball<N: Number>(
    raster: &mut Raster<'_, N>,
    eye: &Homogeneous<N::Real>,
    center: &Vector<N::Real>,
    radius: N::Real,
) -> bool {
    let (towards, distance) = eye.seen_from(center).normalized();
    let reach = radius * eye.w;
    // An eye on the surface sees none of it but the far side.
    let is_outside = distance - reach > distance.halved(20);
    if !is_outside {
        return false;
    }
    let across = towards
        .perpendicular()
        .scale(radius * ((distance - reach) * (distance + reach)).sqrt() / distance);
    raster.disc(
        &center.add_scaled(&towards, radius * reach / distance),
        &across,
        &N::Real::cross(&towards, &across),
    );
    raster.bound_depths(center, &Vector::splat(radius));
    true
}

impl<N: Number> Primitive<N> for Ball {
    fn hit(&self, instance: &Instance<N>, _: u32, query: &Query<N>) -> Option<Crossing<N>> {
        if let Some(ellipsoid) = instance.ellipsoid {
            return (ellipsoid.hit)(instance, query);
        } else if instance.kind == Kind::Sphere {
            return hit_sphere(&instance.bounds, instance.slack, query);
        }
        let (entry, exit, cosine) = sphere_crossings(&instance.bounds, &query.ray);
        let at = |distance| Crossing::new(distance, cosine, SIDE);
        (entry < exit).then(|| query.through(at(entry), at(exit), instance.slack))?
    }

    fn look(&self, instance: &Instance<N>, _: u32, point: Vector<N>, look: &mut Look<N>) {
        look.normal = match instance.ellipsoid {
            Some(ellipsoid) => (ellipsoid.normal)(instance, point),
            None => instance.bounds.normal_at(point),
        };
    }

    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        if !raster.starts_inside
            && draw_ball(
                raster,
                &instance.own_eye(&raster.view.eye),
                &Vector::ZERO,
                Unit::ONE,
            )
        {
            raster.emit(SIDE);
        } else {
            raster.trace_all();
        }
    }

    fn face(&self, instance: &Instance<N>, _: u32, _: Project<'_>, face: &mut FaceLook<'_, N>) {
        if instance.kind == Kind::Sphere {
            face.form = Form::Sphere(instance.bounds);
        } else if instance.is_similar {
            face.form = Form::Ground(instance.bounds);
        }
    }

    /// What the eye sees lies between the plane of the outline and the nearest point.
    fn facet(
        &self,
        instance: &Instance<N>,
        _: u32,
        eye: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        let eye = instance.own_eye(eye);
        Some(instance.curved_facet(
            &Plane {
                normal: eye.xyz,
                offset: -eye.w,
            },
            eye.xyz.dot(eye.xyz).sqrt() - eye.w,
        ))
    }

    fn graze(&self, instance: &Instance<N>, _: u32, ray: &Ray<N>) -> Option<(N, N::Unit)> {
        if let Some(ellipsoid) = instance.ellipsoid {
            return Some((ellipsoid.graze)(instance, ray));
        }
        let (entry, _, cosine) = sphere_crossings(&instance.bounds, ray);
        Some((entry, cosine))
    }

    fn occluders(&self, instance: &Instance<N>, _: &Beam<N>, found: &mut dyn FnMut(Occluder<N>)) {
        found(Occluder {
            bounds: instance.bounds,
            node: 0,
            is_sphere: instance.kind == Kind::Sphere,
        });
    }

    fn may_contain(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        let own = instance.own_point(point);
        own.dot(own)
            < N::Real::ONE
                + (instance.slack.cast::<N::Real>() * instance.per_unit.max_abs()).times(4)
    }
}

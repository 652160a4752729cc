//! What a ray finds where it hits.

use crate::frame::{Departure, Frame, Hit, Placed};
use crate::material::Bsdf;
use crate::math::{Level, Number, Ray, Rgb, Scalar, Side, Vector, rarely};
use crate::ray::rounding;
use crate::shape::{Kind, Look};

/// A point of a surface, as a ray sees it.
#[derive(Clone, Copy)]
pub struct Surface<'s, 'f, N: Number> {
    pub point: Vector<N>,
    /// The unit normal to shade with, on the ray's side.
    pub normal: Vector<N::Unit>,
    pub albedo: Rgb<N::Level>,
    pub bsdf: &'s Bsdf<N>,
    pub object: &'f Placed<'f, N>,
    pub part: u32,
    pub side: Side,
    /// Nearby points of a part share this only if the albedo is the same all the way between them.
    pub cell: u32,
    /// The true normal on the ray's side, where that differs.
    pub true_normal: Option<&'s Vector<N::Unit>>,
}

impl<'f, N: Number> Frame<'f, N> {
    /// [`surface`](Self::surface), as a call.
    #[inline(never)]
    pub(crate) fn surface_apart<'s>(
        &self,
        ray: &Ray<N>,
        hit: Hit<'f, N>,
        look: &'s mut Option<Look<N>>,
    ) -> Surface<'s, 'f, N>
    where
        'f: 's,
    {
        self.surface(ray, hit, look)
    }

    /// The surface at a hit of `ray`. `look` holds what only some shapes have.
    #[inline(always)]
    pub(crate) fn surface<'s>(
        &self,
        ray: &Ray<N>,
        Hit { object, crossing }: Hit<'f, N>,
        look: &'s mut Option<Look<N>>,
    ) -> Surface<'s, 'f, N>
    where
        'f: 's,
    {
        let (point, instance, side) = (ray.at(crossing.distance), &object.instance, crossing.side);
        let (mut albedo, mut bsdf) = (object.albedo, &object.bsdf);
        let (mut cell, mut true_normal, mut smooth) = (0, None, None);
        let outward = if instance.kind == Kind::Sphere {
            instance.bounds.normal_at(point)
        } else if object.is_flat() {
            instance.normals[2]
        } else {
            rarely();
            let look = look.insert(Look::new(albedo));
            object.primitive.look(instance, crossing.part, point, look);
            let outward = look.normal;
            look.normal = side.normal(outward);
            (albedo, bsdf) = (look.albedo, look.bsdf.as_ref().unwrap_or(bsdf));
            smooth = look.smooth_normal.as_ref();
            true_normal = smooth.and(Some(&look.normal));
            cell = albedo.g.to_q12() as u32;
            outward
        };
        if let Some(mapping) = self.mapping(object) {
            (albedo, cell) =
                mapping.paint(point, outward, rounding(point) + instance.slack, albedo);
        }
        let mut normal = outward;
        if let Some(smooth) = smooth {
            rarely();
            normal = *smooth;
        }
        if side == Side::Inside {
            rarely();
            normal = -normal;
        }
        Surface {
            point,
            normal,
            albedo,
            bsdf,
            object,
            part: crossing.part,
            side,
            true_normal,
            cell,
        }
    }
}

impl<'f, N: Number> Surface<'_, 'f, N> {
    /// What it shows whatever the lights.
    #[inline(always)]
    pub fn emitted(&self) -> Rgb<N::Level> {
        if !self.bsdf.shows_normals {
            return self.bsdf.emit;
        }
        rarely();
        self.bsdf.emit
            + Rgb::from(self.side.normal(self.normal).to_array())
                .map(|c| (N::level(c) + Level::ONE).halved(1))
    }

    /// The direction in which a mirror sends a ray.
    #[inline(always)]
    pub fn mirrored(&self, incoming: Vector<N::Unit>) -> Vector<N::Unit> {
        let lift = self.normal * self.normal.dot(incoming);
        incoming - lift - lift
    }

    #[inline(always)]
    pub fn departure(&self, side: Side) -> Departure<'f, N> {
        Departure {
            object: self.object,
            part: self.part,
            side,
        }
    }
}

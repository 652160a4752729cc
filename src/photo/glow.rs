//! The light that comes straight from glowing objects.
//!
//! A path can find such an object in two ways: by aiming at it, which suits a small one, or by a
//! bounce that happens to hit it, which suits a large or near one. It tries both, and each counts
//! for a share. The two shares of any direction sum to 1, so no light is counted twice (Veach and
//! Guibas, "Optimally Combining Sampling Techniques for Monte Carlo Rendering", SIGGRAPH 1995).

use core::f32::consts::TAU;
use core::ptr;

use super::scatter::{Scatter, matte_density, strength};
use super::sequence::Pair;
use super::warp::cap;
use crate::frame::{Frame, Hit, Placed};
use crate::integrator::Surface;
use crate::math::{Color, Number, Ray, Scalar, Unit, Vec3};
use crate::shape::Kind;

/// The most objects that are aimed at. Any others still give their light, to bounces alone.
const CAPACITY: usize = 16;

/// The objects that paths aim at: those that give the most light.
#[derive(Clone, Debug)]
pub(super) struct Glows<'f>(heapless::Vec<&'f Placed<'f, f32>, CAPACITY>);

impl<'f> Glows<'f> {
    #[cold]
    pub fn new(frame: &Frame<'f, f32>) -> Self {
        let power = |object: &Placed<'f, f32>| {
            strength(object.bsdf.emit) * object.instance.bounds.radius.squared()
        };
        let mut brightest = heapless::Vec::new();
        for object in frame.objects {
            if power(object) > 0.0
                && object.instance.kind != Kind::Plane
                && brightest.push(object).is_err()
                && let Some(dimmest) = brightest.iter_mut().min_by_key(|b| power(b).to_bits())
                && power(dimmest) < power(object)
            {
                *dimmest = object;
            }
        }
        Self(brightest)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Aims at one of the objects, and gives what they all make the surface show, on average.
    ///
    /// Light below `faint` is looked for only some of the time. If this is the `last` surface that
    /// may scatter, no matte bounce follows to take its share.
    #[inline(never)]
    pub fn light(
        &self,
        frame: &Frame<'f, f32>,
        scatter: &Scatter<'_, '_, 'f>,
        last: bool,
        faint: f32,
        pair: Pair,
    ) -> Option<Color> {
        let surface = scatter.surface;
        let origin = surface.point;
        let (object, chance, pair) = self.pick(surface, faint, pair)?;
        let target = Target::new(object, origin)?;
        let ray = Ray::new(origin, target.direction(pair));
        let cosine = Some(surface.normal.dot(ray.direction)).filter(|&cosine| cosine > 0.0)?;

        let hit = frame
            .next_hit(surface.departure(surface.side), ray, false, || None)
            .filter(|hit| ptr::eq(hit.object, object))?;
        let emitted = match object.instance.kind {
            Kind::Group => frame.surface_apart(&ray, hit, &mut None).bsdf.emit,
            _ => object.bsdf.emit,
        };

        // Each way of scattering shows its colour times the density of its bounces.
        let spacing = target.spacing(ray.direction, hit.crossing.distance);
        let shared = |ratio: f32| ratio * aimed_share(ratio);
        let matte = matte_density(cosine) * spacing;
        let mut share = scatter.matte * if last { matte } else { shared(matte) };
        if let Some(gloss) = &scatter.gloss {
            share += scatter.mirror * shared(gloss.density(ray.direction) * spacing);
        }
        Some(emitted * share * (1.0 / chance))
    }

    /// Picks an object by roughly how much light it sends to a surface. Also gives the chance of that
    /// pick, and numbers that are still unused.
    #[inline(always)]
    fn pick(
        &self,
        surface: &Surface<'_, 'f, f32>,
        faint: f32,
        (u, v): Pair,
    ) -> Option<(&'f Placed<'f, f32>, f32, Pair)> {
        let promise = |object: &Placed<'f, f32>| {
            let (to_center, radius) = (
                object.instance.bounds.center - surface.point,
                object.instance.bounds.radius,
            );
            if ptr::eq(object, surface.object) || surface.normal.dot(to_center) < -radius {
                return 0.0;
            }
            let size = radius.squared() / to_center.length_squared();
            strength(object.bsdf.emit) * Scalar::min(size, 1.0)
        };
        let whole = Scalar::max(self.0.iter().map(|object| promise(object)).sum(), faint);
        let mut pick = u * whole;
        for object in &self.0 {
            let promise = promise(object);
            if pick < promise {
                return Some((object, promise / whole, (pick / promise, v)));
            }
            pick -= promise;
        }
        None
    }

    /// The share that counts of the light which a bounce of this `density` finds at `hit`.
    #[inline(never)]
    pub fn bounced_share(&self, ray: &Ray, hit: Hit<'f, f32>, density: f32) -> f32 {
        let object = hit.object;
        let listed = self.0.iter().any(|glow| ptr::eq(*glow, object));
        match Target::new(object, ray.origin).filter(|_| listed) {
            Some(target) => {
                1.0 - aimed_share(density * target.spacing(ray.direction, hit.crossing.distance))
            }
            None => 1.0,
        }
    }
}

/// The share that an aimed ray counts for where bounces are `ratio` times as dense as such rays:
/// Veach's power heuristic.
#[inline(always)]
fn aimed_share(ratio: f32) -> f32 {
    1.0 / (1.0 + ratio * ratio)
}

/// The directions from a point in which an object may lie.
enum Target {
    /// Towards the square of a flat shape: the way to its middle, and from there to the middles of two edges.
    Quad { middle: Vec3, halves: [Vec3; 2] },
    /// Towards the ball around any other shape, which covers a [`cap`] of the sky.
    Ball { axis: Vec3, depth: f32 },
}

impl Target {
    /// There is none from within a ball.
    fn new(object: &Placed<'_, f32>, origin: Vec3) -> Option<Self> {
        let middle = object.instance.bounds.center - origin;
        if object.instance.kind == Kind::Flat {
            let [u, v, _] = object.instance.to_world.axes;
            return Some(Self::Quad {
                middle,
                halves: [u, v],
            });
        }
        let (axis, distance) = f32::normalize(middle);
        let sine_squared = (object.instance.bounds.radius / distance).squared();
        // This is 1 - cosine, in a form that keeps its digits for a small ball.
        let depth = sine_squared / (1.0 + Unit::sqrt(1.0 - sine_squared));
        (sine_squared < 1.0).then_some(Self::Ball { axis, depth })
    }

    fn direction(&self, (u, v): Pair) -> Vec3 {
        match *self {
            Self::Quad { middle, halves } => {
                f32::normalize(middle + halves[0] * (2.0 * u - 1.0) + halves[1] * (2.0 * v - 1.0)).0
            }
            Self::Ball { axis, depth } => cap(axis, depth, (u, v)),
        }
    }

    /// The solid angle that one ray stands for, if it meets the object at this `distance`. That is
    /// one over the density of such rays.
    fn spacing(&self, direction: Vec3, distance: f32) -> f32 {
        match *self {
            Self::Quad { halves, .. } => {
                4.0 * halves[0].cross(halves[1]).dot(direction).abs() / distance.squared()
            }
            Self::Ball { depth, .. } => TAU * depth,
        }
    }
}

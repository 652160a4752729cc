//! Mirrors and glass, after Whitted.
//!
//! A ray tracer usually calls itself for the rays that go on from a surface. This one loops, so
//! that its stack is bounded at any depth. Glass makes two rays: the weaker is followed first, and
//! the stronger waits. The weight at least halves with each that waits, so few ever do.

use heapless::{Vec, VecView};

use super::{Shadows, Surface, Trail};
use crate::frame::{Departure, Frame, Set};
use crate::math::{Level, Number, Ray, Rgb, Scalar, Unit, Vector};
use crate::ray::{Query, Wanted};

/// A ray is dropped once it counts for less than one of the 4,096 steps of a pixel.
const FAINT: i32 = 1;

/// Glass that gives back more than it gets would fork without end.
const MOST_FORKS: u32 = 4096;

/// A ray that is still to be followed.
#[derive(Clone, Copy)]
struct Path<'f, N: Number> {
    ray: Ray<N>,
    /// The share of what it sees that reaches the pixel.
    weight: Rgb<N::Level>,
    from: Departure<'f, N>,
    wanted: Wanted,
    /// How many more surfaces it may meet.
    bounces: u32,
}

impl<'f, N: Number> Frame<'f, N> {
    /// What a ray from the eye sees, unless that is the background.
    #[inline(never)]
    pub(crate) fn radiance(&self, mut query: Query<N>) -> Option<Rgb<N::Level>> {
        let hit = self.hit(&mut query, None, self.setting.everything)?;
        let (mut look, mut trail) = (None, Trail::START);
        let surface = self.surface_apart(&query.ray, hit, &mut look);
        let mut light = self.lit(
            &surface,
            surface.mirrored(query.ray.direction),
            Shadows::UNKNOWN,
            &mut trail,
        );
        if surface.bsdf.scatters {
            self.add_scattered(&surface, query.ray.direction, &mut light, &mut trail);
        }
        Some(light)
    }

    /// [`direct_light`](Self::direct_light), as a call.
    #[inline(never)]
    pub(crate) fn lit(
        &self,
        surface: &Surface<'_, 'f, N>,
        mirrored: Vector<N::Unit>,
        shadows: Shadows,
        trail: &mut Trail<N::Unit>,
    ) -> Rgb<N::Level> {
        self.direct_light::<false>(surface, mirrored, shadows, trail)
    }

    /// What a plain mirror that sends a ray this way adds, if no object can be in its way.
    #[inline(always)]
    pub(crate) fn mirrored_background(
        &self,
        surface: &Surface<'_, 'f, N>,
        mirrored: Vector<N::Unit>,
    ) -> Option<Rgb<N::Level>> {
        let (setting, object, bsdf) = (self.setting, surface.object, surface.bsdf);
        let is_clear = setting.image.bounces == 0
            || (object.ahead(mirrored) == Set::NONE && !object.may_return(surface.side));
        (is_clear && bsdf.transmit.is_zero() && !bsdf.is_metal)
            .then(|| setting.background.color(mirrored) * bsdf.reflect)
    }

    /// Adds what a surface that the eye sees along `incoming` reflects and transmits.
    #[inline(never)]
    pub(crate) fn add_scattered(
        &self,
        first: &Surface<'_, 'f, N>,
        incoming: Vector<N::Unit>,
        light: &mut Rgb<N::Level>,
        trail: &mut Trail<N::Unit>,
    ) {
        let (setting, mut forks, waiting) = (self.setting, 0, &mut Vec::<_, 12>::new());
        let mut path = Path {
            ray: Ray::new(first.point, incoming),
            weight: Rgb::splat(Level::ONE),
            from: first.departure(first.side),
            wanted: Wanted::Closest,
            bounces: setting.image.bounces + 1,
        };
        let mut goes_on = path.scatter(first, waiting, &mut forks);
        let mut wanted = Wanted::Closest;
        loop {
            if !goes_on {
                let Some(next) = waiting.pop() else { return };
                path = next;
            }
            // A ray that a mirror under a glass sends back is still within that glass.
            if path.wanted == Wanted::ClosestBeyond {
                wanted = path.wanted;
            }
            let slack = path.from.object.instance.slack;
            let mut query = Query::from_surface(path.ray, slack, N::ENDLESS, wanted);
            let hit = if path.bounces > 0 {
                self.hit(&mut query, Some(path.from), setting.everything)
            } else {
                None
            };
            let Some(hit) = hit else {
                *light += setting.background.color(path.ray.direction) * path.weight;
                goes_on = false;
                continue;
            };
            let mut look = None;
            let surface = self.surface(&path.ray, hit, &mut look);
            let face = (hit.object.index << 12).wrapping_add(hit.crossing.part << 18) | 1;
            trail.note(face.wrapping_add(surface.cell & trail.cells));
            let mirrored = if surface.bsdf.is_shiny {
                surface.mirrored(path.ray.direction)
            } else {
                Vector::ZERO
            };
            *light +=
                saturated::<N>(self.lit(&surface, mirrored, Shadows::UNKNOWN, trail)) * path.weight;
            goes_on = surface.bsdf.scatters && path.scatter(&surface, waiting, &mut forks);
        }
    }
}

/// Keeps light within what fixed point can multiply by a weight.
#[inline(always)]
fn saturated<N: Number>(light: Rgb<N::Level>) -> Rgb<N::Level> {
    let most = N::Level::from_q12(127 << 12);
    if N::FIXED_POINT {
        light.map(|c| c.min(most).max(-most))
    } else {
        light
    }
}

impl<'f, N: Number> Path<'f, N> {
    /// Becomes the ray that goes on from a surface that it has met, and returns whether there is
    /// one. A second is left `waiting`.
    #[inline(always)]
    fn scatter(
        &mut self,
        surface: &Surface<'_, 'f, N>,
        waiting: &mut VecView<Self>,
        forks: &mut u32,
    ) -> bool {
        let bsdf = surface.bsdf;
        self.ray.origin = if N::FIXED_POINT {
            surface.point.map(N::confined)
        } else {
            surface.point
        };
        (self.bounces, self.wanted) = (self.bounces - 1, Wanted::Closest);
        if bsdf.transmit.is_zero() && !bsdf.is_metal {
            self.turn(
                surface,
                surface.mirrored(self.ray.direction),
                Rgb::splat(bsdf.reflect),
            )
        } else {
            self.fork(surface, waiting, forks)
        }
    }

    /// The same for glass and metal.
    #[inline(never)]
    fn fork(
        &mut self,
        surface: &Surface<'_, 'f, N>,
        waiting: &mut VecView<Self>,
        forks: &mut u32,
    ) -> bool {
        let (bsdf, incoming) = (surface.bsdf, self.ray.direction);
        let (mut reflect, mut through) = (bsdf.reflect, None);
        if !bsdf.transmit.is_zero() {
            let mut transmit = Scalar::ZERO;
            if let Some((direction, mirrored)) =
                bsdf.refract(incoming, surface.normal, surface.side)
            {
                transmit = bsdf.transmit - bsdf.transmit * mirrored;
                let mut path = Self {
                    wanted: Wanted::ClosestBeyond,
                    ..*self
                };
                through = path
                    .turn(surface, direction, Rgb::splat(transmit))
                    .then_some((path, transmit));
            }
            reflect = reflect + (bsdf.transmit - transmit);
        }
        let share = if bsdf.is_metal {
            surface.albedo + Rgb::splat(reflect)
        } else {
            Rgb::splat(reflect)
        };
        let is_mirrored = self.turn(surface, surface.mirrored(incoming), share);
        let Some((mut other, transmit)) = through else {
            return is_mirrored;
        };
        if !is_mirrored || transmit.abs() < reflect.abs() {
            (*self, other) = (other, *self);
        }
        *forks += 1;
        if is_mirrored && (*forks > MOST_FORKS || waiting.push(other).is_err()) {
            *self = other;
        }
        true
    }

    /// Heads off in a new direction with a `share` of its weight. Returns whether it still matters.
    #[inline(always)]
    fn turn(
        &mut self,
        surface: &Surface<'_, 'f, N>,
        direction: Vector<N::Unit>,
        share: Rgb<N::Level>,
    ) -> bool {
        let side = if self.wanted == Wanted::ClosestBeyond {
            surface.side.opposite()
        } else {
            surface.side
        };

        self.ray.direction = if N::FIXED_POINT {
            Unit::tidy(direction)
        } else {
            direction
        };
        (self.weight, self.from) = (self.weight * share, surface.departure(side));
        !(self.weight.r.abs() + self.weight.g.abs() + self.weight.b.abs()
            - N::Level::from_q12(3 * FAINT))
        .is_negative()
    }
}

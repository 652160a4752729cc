//! Mirrors and glass, after Whitted.
//!
//! A ray tracer usually calls itself for the rays that go on from a surface. This one loops, so
//! that its stack is bounded at any depth. Glass makes two rays: the weaker is followed first, and
//! the stronger waits. The weight at least halves with each that waits, so few ever do.

use heapless::Vec;

use super::{Shadows, Surface, Trail};
use crate::frame::{Departure, Frame, Set};
use crate::linking::{Integrator, Renderer};
use crate::material::{Fresnel, Optics, fresnel};
use crate::math::{Level, Number, Ray, Rgb, Scalar, Side, Unit, Vector, rarely};
use crate::ray::Query;

/// A ray is dropped once it counts for less than one of the 4,096 steps of a pixel.
const FAINT: i32 = 1;

/// Glass that gives back more than it gets would fork without end.
const MOST_FORKS: u32 = 4096;

impl<N: Number> Integrator for N {
    type Follow = for<'f> fn(&Frame<'f, N>, &Surface<'_, 'f, N>, &mut Sample<N>);
}

impl<N: Number> Optics<N> {
    pub const MIRRORS: &'static Self = &Self {
        rank: 0,
        follow: follow_mirrors,
        fresnel: None,
        add_shortcuts: N::add_mirrors,
    };
    pub const GLASS: &'static Self = &Self {
        rank: 1,
        follow: follow_glass,
        fresnel: None,
        add_shortcuts: N::add_mirrors,
    };
    pub const FRESNEL: &'static Self = &Self {
        rank: 2,
        fresnel: Some(fresnel::<N>),
        ..*Self::GLASS
    };
}

impl<'f, N: Number> Frame<'f, N> {
    /// What a ray from the eye sees, unless that is the background.
    #[inline(never)]
    pub(crate) fn radiance(&self, mut query: Query<N>) -> Option<Rgb<N::Level>> {
        let hit = self.hit(&mut query, self.setting.everything)?;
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
    #[inline(always)]
    pub(crate) fn add_scattered(
        &self,
        first: &Surface<'_, 'f, N>,
        incoming: Vector<N::Unit>,
        light: &mut Rgb<N::Level>,
        trail: &mut Trail<N::Unit>,
    ) {
        if let Some(optics) = self.setting.optics {
            let mut sample = Sample {
                incoming,
                light: *light,
                trail: *trail,
            };
            (optics.follow)(self, first, &mut sample);
            (*light, *trail) = (sample.light, sample.trail);
        }
    }

    /// Casts the ray of a path, and adds what it sees to a sample. Returns whether the path goes on.
    #[inline(never)]
    fn advance(
        &self,
        path: &mut Path<'f, N>,
        sample: &mut Sample<N>,
        forks: Option<&mut Forks<'f, N>>,
    ) -> bool {
        let ray = Ray::new(path.origin, path.direction);
        let hit = match path.bounces {
            0 => None,
            _ => self.next_hit(path.from, ray, path.has_entered, || {
                (path.bounces == self.setting.image.bounces).then_some(sample.incoming)
            }),
        };
        let Some(hit) = hit else {
            sample.light += self.setting.background.color(ray.direction) * path.weight;
            return false;
        };
        let (mut look, trail) = (None, &mut sample.trail);
        let surface = self.surface(&ray, hit, &mut look);
        let face = (surface.object.index << 12).wrapping_add(surface.part << 18) | 1;
        trail.note(face.wrapping_add(surface.cell));
        let is_dark = surface.side == Side::Inside && surface.object.is_dark_inside;
        let light = if is_dark {
            self.shown(&surface, surface.emitted(), self.setting.ambient)
        } else {
            let mirrored = match surface.bsdf.is_shiny {
                true => surface.mirrored(ray.direction),
                false => Vector::ZERO,
            };
            self.direct_light::<false>(&surface, mirrored, Shadows::UNKNOWN, trail)
        };
        sample.light += saturated::<N>(light) * path.weight;
        surface.bsdf.scatters && path.scatter(&surface, forks)
    }
}

/// Follows the ray that goes on from a sample's `first` surface, in a scene with no glass.
fn follow_mirrors<'f, N: Number>(
    frame: &Frame<'f, N>,
    first: &Surface<'_, 'f, N>,
    sample: &mut Sample<N>,
) {
    let mut path = Path::arriving(frame, first, sample.incoming);
    if path.scatter(first, None) {
        while frame.advance(&mut path, sample, None) {}
    }
}

/// Follows the rays that go on from a sample's `first` surface, in any scene.
fn follow_glass<'f, N: Number>(
    frame: &Frame<'f, N>,
    first: &Surface<'_, 'f, N>,
    sample: &mut Sample<N>,
) {
    let mut path = Path::arriving(frame, first, sample.incoming);
    let mut forks = Forks {
        waiting: Vec::new(),
        count: 0,
        fork: Forks::fork,
        fresnel: frame.setting.optics.and_then(|optics| optics.fresnel),
    };
    let mut goes_on = path.scatter(first, Some(&mut forks));
    loop {
        while goes_on {
            goes_on = frame.advance(&mut path, sample, Some(&mut forks));
        }
        let Some(next) = forks.waiting.last() else {
            return;
        };
        (path, goes_on) = (*next, true);
        forks.waiting.pop();
    }
}

/// A ray from the eye, and what it has gathered.
pub(crate) struct Sample<N: Number> {
    incoming: Vector<N::Unit>,
    light: Rgb<N::Level>,
    trail: Trail<N::Unit>,
}

/// A ray that is still to be followed.
#[derive(Clone, Copy)]
struct Path<'f, N: Number> {
    origin: Vector<N>,
    direction: Vector<N::Unit>,
    /// The share of what it sees that reaches the pixel.
    weight: Rgb<N::Level>,
    from: Departure<'f, N>,
    /// Whether it has passed through glass. A ray that a mirror under the glass sends back is still
    /// within that.
    has_entered: bool,
    /// How many more surfaces it may meet.
    bounces: u32,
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

/// A way to go on from a surface.
#[derive(Clone, Copy)]
struct Turn<N: Number> {
    direction: Vector<N::Unit>,
    share: Rgb<N::Level>,
    is_through: bool,
}

impl<N: Number> Turn<N> {
    /// That of a mirror, which gives this `share` besides what a metal does.
    #[inline(always)]
    fn mirrored(surface: &Surface<'_, '_, N>, incoming: Vector<N::Unit>, share: N::Level) -> Self {
        let mut share = Rgb::splat(share);
        if surface.bsdf.is_metal {
            rarely();
            share += surface.albedo;
        }
        Self {
            direction: surface.mirrored(incoming),
            share,
            is_through: false,
        }
    }
}

impl<'f, N: Number> Path<'f, N> {
    /// The ray from the eye, as it comes to a surface.
    #[inline(always)]
    fn arriving(frame: &Frame<'f, N>, at: &Surface<'_, 'f, N>, direction: Vector<N::Unit>) -> Self {
        Self {
            origin: at.point,
            direction,
            weight: Rgb::splat(Level::ONE),
            from: at.departure(at.side),
            has_entered: false,
            bounces: frame.setting.image.bounces + 1,
        }
    }

    /// Becomes a ray that goes on from a surface that it has met, and returns whether there is one.
    #[inline(always)]
    fn scatter(&mut self, surface: &Surface<'_, 'f, N>, forks: Option<&mut Forks<'f, N>>) -> bool {
        let bsdf = surface.bsdf;
        match forks {
            Some(forks) if !bsdf.transmit.is_zero() => (forks.fork)(forks, self, surface),
            _ => self.turn(
                surface,
                Turn::mirrored(surface, self.direction, bsdf.reflect),
            ),
        }
    }

    /// Heads off from a surface. Returns whether it still matters.
    #[inline(always)]
    fn turn(&mut self, surface: &Surface<'_, 'f, N>, turn: Turn<N>) -> bool {
        (self.origin, self.direction) = match N::FIXED_POINT {
            true => (surface.point.map(N::confined), Unit::tidy(turn.direction)),
            false => (surface.point, turn.direction),
        };
        self.from = surface.departure(match turn.is_through {
            true => surface.side.opposite(),
            false => surface.side,
        });
        self.has_entered |= turn.is_through;
        (self.weight, self.bounces) = (self.weight * turn.share, self.bounces - 1);
        let Rgb { r, g, b } = self.weight.map(Scalar::abs);
        r + g + b >= N::Level::from_q12(3 * FAINT)
    }
}

/// The rays that glass has left waiting.
struct Forks<'f, N: Number> {
    waiting: Vec<Path<'f, N>, 12>,
    count: u32,
    /// The code for glass. Mirrors reach it only through here, and so do not link it.
    fork: fn(&mut Self, &mut Path<'f, N>, &Surface<'_, 'f, N>) -> bool,
    fresnel: Option<Fresnel<N>>,
}

impl<'f, N: Number> Forks<'f, N> {
    /// Makes a path the weaker of the two rays from glass, and has the stronger wait.
    #[inline(never)]
    fn fork(&mut self, path: &mut Path<'f, N>, surface: &Surface<'_, 'f, N>) -> bool {
        let (bsdf, incoming) = (surface.bsdf, path.direction);
        let (direction, transmit) =
            bsdf.refract(incoming, surface.normal, surface.side, self.fresnel);
        let reflect = bsdf.reflect + (bsdf.transmit - transmit);
        let mut weaker = Turn::mirrored(surface, incoming, reflect);
        let mut stronger = Turn {
            direction,
            share: Rgb::splat(transmit),
            is_through: true,
        };
        if transmit.abs() < reflect.abs() {
            (weaker, stronger) = (stronger, weaker);
        }
        self.count += 1;
        if self.count > MOST_FORKS || self.waiting.is_full() {
            weaker = stronger;
        } else {
            let mut other = *path;
            if other.turn(surface, stronger) {
                _ = self.waiting.push(other);
            }
        }
        path.turn(surface, weaker)
    }
}

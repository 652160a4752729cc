//! The light that a surface passes on straight from the lights.

use super::Surface;
use crate::frame::{Frame, Set};
use crate::math::{Number, Ray, Rgb, Scalar, Unit, Vector, rarely};
use crate::ray::Wanted;

/// What is known about the shadows at a point.
#[derive(Clone, Copy)]
pub struct Shadows {
    /// This many lights, from the first, need no shadow ray.
    pub known: usize,
    /// A bit for each of those that is blocked.
    pub blocked: u32,
}

impl Shadows {
    pub const UNKNOWN: Self = Self {
        known: 0,
        blocked: 0,
    };
}

/// What went into a sample's colour. The colours between two samples with the same trail can be
/// guessed from theirs.
#[derive(Clone, Copy)]
pub struct Trail<U> {
    /// A hash of the objects that were met, and of the lights and highlights that showed on them.
    pub key: u32,
    /// By how much the cosine of the nearest highlight falls short of showing.
    pub from_highlight: U,
}

impl<U: Unit> Trail<U> {
    pub const START: Self = Self {
        key: 0,
        from_highlight: U::ONE,
    };

    #[inline(always)]
    pub fn note(&mut self, event: u32) {
        self.key = self.key.rotate_left(5).wrapping_add(event);
    }
}

impl<'f, N: Number> Frame<'f, N> {
    /// All that a surface shows but what it reflects and transmits. `mirrored` is the direction in
    /// which a mirror would send the ray, if the surface is shiny.
    ///
    /// With `PLAIN`, all shadows are known, no light is shaped and the surface does not show its
    /// normals. The loop then makes no calls that would empty the registers.
    #[inline(always)]
    pub(crate) fn direct_light<const PLAIN: bool>(
        &self,
        surface: &Surface<'_, 'f, N>,
        mirrored: Vector<N::Unit>,
        mut shadows: Shadows,
        trail: &mut Trail<N::Unit>,
    ) -> Rgb<N::Level> {
        let (bsdf, mut irradiance) = (surface.bsdf, self.setting.ambient);
        let mut glints = Rgb::BLACK;
        let lights = match bsdf.is_diffuse || bsdf.is_shiny {
            true => self.lights,
            false => &[],
        };
        for (index, light) in lights.iter().enumerate() {
            let is_blocked = shadows.blocked & 1 != 0;
            shadows.blocked >>= 1;
            if is_blocked {
                continue;
            }
            let (direction, distance) = light.seen_from(surface.point);
            let cosine = surface.normal.dot(direction);
            if cosine.is_negative() {
                continue;
            }
            let (mut diffuse, mut glint) = (N::level(cosine), N::Level::ZERO);
            if bsdf.is_shiny {
                let toward = mirrored.dot(direction);
                let short = bsdf.highlight.cutoff - toward;
                trail.from_highlight = trail.from_highlight.min(short);
                // A lamp that lies in the surface gives it no highlight.
                if short.is_negative() && distance * cosine > surface.object.instance.slack.times(2)
                {
                    rarely();
                    glint = bsdf.highlight.at(toward);
                } else if !bsdf.is_diffuse {
                    continue;
                }
            }
            if !PLAIN && light.is_shaped {
                rarely();
                let strength = light.strength(direction, distance);
                if strength.is_zero() {
                    continue;
                }
                (diffuse, glint) = (diffuse * strength, glint * strength);
            }
            if !PLAIN && index >= shadows.known && light.casts_shadows {
                let length = light.shadow_length(distance);
                if self.is_blocked(
                    surface,
                    &{ direction },
                    length,
                    surface.object.blockers_of(index),
                ) {
                    continue;
                }
            }
            trail.note(2 * index as u32 + 1);
            irradiance += light.color * diffuse;
            if !glint.is_zero() {
                rarely();
                trail.key ^= u32::from(!PLAIN);
                add_scaled::<N>(&mut glints, &light.color, glint);
            }
        }
        let mut own = if PLAIN { bsdf.emit } else { surface.emitted() };
        if bsdf.is_shiny {
            own += self.dimmed(glints);
        }
        self.shown(surface, own, irradiance)
    }

    /// What a surface shows of the `irradiance` on it, besides its `own` light.
    #[inline(always)]
    pub(super) fn shown(
        &self,
        surface: &Surface<'_, 'f, N>,
        own: Rgb<N::Level>,
        irradiance: Rgb<N::Level>,
    ) -> Rgb<N::Level> {
        match surface.bsdf.is_diffuse {
            true => own + surface.albedo * self.dimmed(irradiance),
            false => own,
        }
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

    /// Casts a shadow ray.
    #[inline(never)]
    pub(crate) fn is_blocked(
        &self,
        surface: &Surface<'_, 'f, N>,
        direction: &Vector<N::Unit>,
        length: N,
        blockers: Set,
    ) -> bool {
        let (object, point) = (surface.object, &surface.point);
        let mut origin = point;
        let lifted;
        if surface.true_normal.is_some() {
            rarely();
            lifted =
                (object.primitive).lifted(&object.instance, surface.part, surface.side, *point);
            origin = lifted.as_ref().unwrap_or(point);
        }
        self.cast(
            surface.departure(surface.side),
            Ray::new(*origin, *direction),
            length,
            Wanted::Any,
            blockers,
            |_| false,
        )
        .is_some()
    }

    /// Takes the frame's [gain](crate::frame::Setting::gain) out of a light.
    #[inline(always)]
    fn dimmed(&self, light: Rgb<N::Level>) -> Rgb<N::Level> {
        if N::FIXED_POINT {
            light.map(|c| c.halved(self.setting.gain))
        } else {
            light
        }
    }
}

/// As a call, this keeps `sum` in memory, and out of the registers that the usual light needs.
#[inline(never)]
fn add_scaled<N: Number>(sum: &mut Rgb<N::Level>, color: &Rgb<N::Level>, share: N::Level) {
    *sum += *color * share;
}

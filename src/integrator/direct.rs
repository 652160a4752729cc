//! The light that a surface passes on straight from the lights.

use super::Surface;
use crate::frame::{Frame, Set};
use crate::math::{Number, Rgb, Scalar, Unit, Vector, rarely};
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
    /// The bits of a surface's cell that go into the key.
    pub cells: u32,
}

impl<U: Unit> Trail<U> {
    pub const START: Self = Self {
        key: 0,
        from_highlight: U::ONE,
        cells: u32::MAX,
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
        let bsdf = surface.bsdf;
        let (mut irradiance, mut shown) = (
            self.setting.ambient,
            if PLAIN { bsdf.emit } else { surface.emitted() },
        );
        let mut glints = Rgb::BLACK;
        for (index, light) in self.lights.iter().enumerate() {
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
            let mut glint = None;
            if bsdf.is_shiny {
                // A lamp that lies in the surface gives it no highlight.
                let is_above = || distance * cosine > surface.object.instance.slack.times(2);
                let cosine = mirrored.dot(direction);
                let short = bsdf.highlight.cutoff - cosine;
                trail.from_highlight = trail.from_highlight.min(short);
                glint = (short.is_negative() && is_above()).then_some(cosine);
            }
            if !bsdf.is_diffuse && glint.is_none() {
                continue;
            }
            let mut color = light.color;
            if !PLAIN && light.is_shaped {
                rarely();
                let strength = light.strength(direction, distance);
                if strength.is_zero() {
                    continue;
                }
                color = color * strength;
            }
            if !PLAIN && index >= shadows.known && light.casts_shadows {
                let blockers =
                    Set(surface.object.blockers_of(index).0 & surface.object.ahead(direction).0);
                let may_be_blocked =
                    blockers != Set::NONE || surface.object.may_return(surface.side);
                if may_be_blocked
                    && self.is_blocked(surface, direction, light.shadow_length(distance), blockers)
                {
                    continue;
                }
            }
            trail.note(2 * index as u32 + 1 + u32::from(!PLAIN && glint.is_some()));
            irradiance += color * N::level(cosine);
            if let Some(cosine) = glint {
                glints += color * bsdf.highlight.at(cosine);
            }
        }
        if bsdf.is_shiny {
            shown += self.dimmed(glints);
        }
        if bsdf.is_diffuse {
            shown += surface.albedo * self.dimmed(irradiance);
        }
        shown
    }

    /// Casts a shadow ray.
    #[inline(never)]
    fn is_blocked(
        &self,
        surface: &Surface<'_, 'f, N>,
        direction: Vector<N::Unit>,
        length: N,
        blockers: Set,
    ) -> bool {
        self.hit(
            &mut surface.query(direction, length, Wanted::Any),
            Some(surface.departure(surface.side)),
            blockers,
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

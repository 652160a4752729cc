//! The colour of one sample of a face.

use super::face::{ANY, FLAT, FaceView, SPHERE};
use super::sampler::{Sample, Shader};
use crate::integrator::{Shadows, Trail};
use crate::math::{Number, Rgb, Unit, Vector};
use crate::pixel::Linear;
use crate::ray::rounding;
use crate::texture::Mapping;

/// A piece of a face, under the lights that reach it.
pub struct Lighting<'p, 'f, N: Number> {
    pub shadows: Shadows,
    /// Whether it is known to mirror nothing but the background.
    pub mirrors_sky: bool,
    /// The bits of a chequer's cell that count in the trail of a mirrored ray.
    pub cells: u32,
    /// A chequer or pattern that has to be looked up at each sample.
    pub mapping: Option<&'f Mapping<'f, N>>,
    pub view: FaceView<'p, 'f, N>,
}

/// The lighting of a face that is one of `FORMS`. Unless it may be [`ANY`], it is also plain: it
/// needs no shadow ray, pattern or exposure, and casts no ray. Most faces are, and code that knows
/// it takes half the time.
pub struct Lit<'l, 'p, 'f, N: Number, const FORMS: u8>(pub &'l Lighting<'p, 'f, N>);

impl<N: Number, const FORMS: u8> Lit<'_, '_, '_, N, FORMS> {
    /// Unless the sample `is_covered`, it gets no colour if its ray passes by.
    #[inline(always)]
    fn shade(&self, x: i32, y: i32, is_covered: bool, sample: &mut Sample) {
        let Self(lighting) = self;
        let (frame, mut look, mut trail) = (lighting.view.page.frame, None, Trail::START);
        let seen = match FORMS {
            ANY => lighting.view.any_at(x, y, is_covered, &mut look),
            _ => lighting.view.at::<FORMS>(x, y, is_covered, &mut look),
        };
        let Some((mut surface, direction)) = seen else {
            return sample.key = Sample::MISSED;
        };
        if let Some(mapping) = lighting.mapping.filter(|_| FORMS == ANY) {
            let outward = surface
                .side
                .normal(*surface.true_normal.unwrap_or(&surface.normal));
            (surface.albedo, surface.cell) = mapping.paint(
                surface.point,
                outward,
                rounding(surface.point) + surface.object.instance.slack,
                surface.albedo,
            );
        }
        let (bsdf, mut mirrored) = (surface.bsdf, Vector::ZERO);
        if bsdf.is_shiny || bsdf.scatters {
            mirrored = surface.mirrored(direction);
        }
        let mut light = match FORMS {
            ANY => frame.lit(&surface, mirrored, lighting.shadows, &mut trail),
            _ => frame.direct_light::<true>(&surface, mirrored, lighting.shadows, &mut trail),
        };
        sample.from_highlight = (trail.from_highlight.to_q15() >> 2) as i16;
        // No colour is guessed across the edge of a chequer.
        trail.key ^= surface.cell;
        if !bsdf.scatters {
        } else if FORMS != ANY || lighting.mirrors_sky {
            let tint = if bsdf.is_metal {
                surface.albedo
            } else {
                Rgb::BLACK
            };
            light += frame.setting.background.color(mirrored) * (tint + Rgb::splat(bsdf.reflect));
        } else if let Some(seen) = frame.mirrored_background(&surface, mirrored) {
            light += seen;
        } else {
            trail.cells = lighting.cells;
            frame.add_scattered(&surface, direction, &mut light, &mut trail);
        }
        sample.color = match FORMS {
            ANY => frame.develop::<false>(light, &mut trail.key),
            _ => frame.develop::<true>(light, &mut trail.key),
        };
        sample.key = Sample::key_of(trail.key);
    }

    #[inline(never)]
    fn shade_apart(&self, x: i32, y: i32, is_covered: bool, sample: &mut Sample) {
        self.shade(x, y, is_covered, sample);
    }

    #[inline(always)]
    fn one_by_one(&self, x: i32, y: i32, colors: &mut [Linear]) {
        let mut sample = Sample::BLANK;
        for (x, color) in (x..).zip(colors) {
            self.shade_apart(x, y, true, &mut sample);
            *color = sample.color;
        }
    }
}

impl<N: Number, const FORMS: u8> Shader for Lit<'_, '_, '_, N, FORMS> {
    fn sample(&self, x: i32, y: i32, sample: &mut Sample) {
        self.shade_apart(x, y, false, sample);
    }

    fn row(&self, x: i32, y: i32, colors: &mut [Linear]) {
        self.one_by_one(x, y, colors);
    }
}

impl<N: Number> Lighting<'_, '_, N> {
    /// Calls `work` with the shader for faces that are one of `forms`.
    #[inline(always)]
    pub fn with_shader<R>(&self, forms: u8, work: impl FnOnce(&dyn Shader) -> R) -> R {
        let (flat, sphere, any) = (
            Lit::<N, FLAT>(self),
            Lit::<N, SPHERE>(self),
            Lit::<N, ANY>(self),
        );
        work(match forms {
            FLAT => &flat,
            SPHERE => &sphere,
            _ => &any,
        })
    }
}

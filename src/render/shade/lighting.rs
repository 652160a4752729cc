//! The colour of one sample of a face.

use super::shader::{Clue, Place, Sample, Shader};
use crate::integrator::{Shadows, Surface, Trail};
use crate::math::{Number, Rgb, Unit, Vector, rarely};
use crate::pixel::Linear;
use crate::ray::rounding;
use crate::render::face::FaceView;
use crate::shape::Form;
use crate::texture::Mapping;

/// A piece of a face, under the lights that reach it. As a [`Shader`] it can do anything.
pub struct Lighting<'p, 'f, N: Number> {
    pub shadows: Shadows,
    /// Whether it is known to mirror nothing but the background.
    pub mirrors_sky: bool,
    /// A chequer or pattern that has to be looked up at each sample.
    pub mapping: Option<&'f Mapping<'f, N>>,
    pub view: FaceView<'p, 'f, N>,
}

/// Lighting that is *plain*: it needs no shadow ray, pattern or exposure. Most is, and code that
/// knows that and the face's form takes half the time. This is for a flat face that casts no rays.
pub struct PlainFlat<'l, 'p, 'f, N: Number>(pub &'l Lighting<'p, 'f, N>);

/// The same for a sphere, which may.
pub struct PlainSphere<'l, 'p, 'f, N: Number>(pub &'l Lighting<'p, 'f, N>);

impl<'f, N: Number> Lighting<'_, 'f, N> {
    /// The colour of a surface that is seen along `direction`.
    #[inline(always)]
    fn shade<const PLAIN: bool, const CASTS_RAYS: bool>(
        &self,
        surface: &Surface<'_, 'f, N>,
        direction: Vector<N::Unit>,
    ) -> Sample {
        let (frame, bsdf, mut trail) = (self.view.page.frame, surface.bsdf, Trail::START);
        let mirrored = match bsdf.is_shiny || bsdf.scatters {
            true => surface.mirrored(direction),
            false => Vector::ZERO,
        };
        let mut light = match PLAIN {
            true => frame.direct_light::<true>(surface, mirrored, self.shadows, &mut trail),
            false => frame.lit(surface, mirrored, self.shadows, &mut trail),
        };
        let from_highlight = trail.from_highlight.to_q15() >> 2;
        // No colour is guessed across the edge of a chequer.
        trail.key ^= surface.cell;
        if !bsdf.scatters {
        } else if !CASTS_RAYS || self.mirrors_sky {
            let tint = if bsdf.is_metal {
                surface.albedo
            } else {
                Rgb::BLACK
            };
            light += frame.setting.background.color(mirrored) * (tint + Rgb::splat(bsdf.reflect));
        } else if let Some(seen) = frame.mirrored_background(surface, mirrored) {
            light += seen;
        } else {
            rarely();
            // These are copies, so that the rest can stay in registers.
            let mut own = (light, trail);
            frame.add_scattered(&{ *surface }, direction, &mut own.0, &mut own.1);
            (light, trail) = own;
        }
        Sample {
            color: frame.develop::<PLAIN>(light, &mut trail.key),
            clue: Clue::new(trail.key, from_highlight),
        }
    }
}

impl<N: Number> Shader for Lighting<'_, '_, N> {
    fn nears_horizon(&self, at: &Place, reach: [i32; 2]) -> bool {
        self.view.nears_horizon(at, reach)
    }

    #[inline(never)]
    fn sample(&self, at: &Place, sample: &mut Sample) {
        let (mut look, mut surface) = (None, self.view.uniform());
        let Some(direction) = self.view.on_any(at, &mut look, &mut surface) else {
            return sample.clue = Clue::MISSED;
        };
        if let Some(mapping) = self.mapping {
            let outward = surface
                .side
                .normal(*surface.true_normal.unwrap_or(&surface.normal));
            let margin = rounding(surface.point) + surface.object.instance.slack;
            (surface.albedo, surface.cell) =
                mapping.paint(surface.point, outward, margin, surface.albedo);
        }
        *sample = self.shade::<false, true>(&surface, direction);
    }
}

impl<N: Number> Shader for PlainSphere<'_, '_, '_, N> {
    #[inline(never)]
    fn sample(&self, at: &Place, sample: &mut Sample) {
        let (view, mut surface) = (&self.0.view, self.0.view.uniform());
        if let Form::Sphere(sphere) = &view.whole.form
            && let Some(direction) = view.on_sphere(sphere, at, &mut surface)
        {
            *sample = self.0.shade::<true, true>(&surface, direction);
        } else {
            sample.clue = Clue::MISSED;
        }
    }
}

impl<N: Number> Shader for PlainFlat<'_, '_, '_, N> {
    fn nears_horizon(&self, at: &Place, reach: [i32; 2]) -> bool {
        self.0.view.nears_horizon(at, reach)
    }

    fn sample(&self, at: &Place, sample: &mut Sample) {
        sample.clue = match self.0.view.is_beyond_horizon(at) {
            true => Clue::MISSED,
            false => self.row(at.x, at.y, core::slice::from_mut(&mut sample.color)),
        };
    }

    #[inline(never)]
    fn row(&self, x: i32, y: i32, colors: &mut [Linear]) -> Clue {
        let (Self(lighting), mut clue) = (self, Clue::MISSED);
        for (x, color) in (x..).zip(colors) {
            let mut surface = lighting.view.uniform();
            let direction = lighting.view.on_flat(x, y, &mut surface);
            Sample {
                color: *color,
                clue,
            } = lighting.shade::<true, false>(&surface, direction);
        }
        clue
    }
}

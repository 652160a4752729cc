//! Flat faces that look the same from anywhere: no highlight shows on them, and no lamp shines on
//! them. Their light depends only on the normal, which is the usual case for a model.

use super::lighting::Lighting;
use super::shader::{Clue, Place, Sample, Shader};
use crate::integrator::{Surface, Trail};
use crate::material::Bsdf;
use crate::math::{Number, Rgb, Vector};
use crate::pixel::Linear;

/// The plain lighting of such a face.
pub struct Matte<'l, 'p, 'f, N: Number>(pub &'l Lighting<'p, 'f, N>);

impl<N: Number> Matte<'_, '_, '_, N> {
    /// What the face scatters where it has this normal. `key` gets a note of the lights that reach it.
    #[inline(always)]
    fn scattered(&self, normal: Vector<N::Unit>, key: &mut u32) -> Rgb<N::Level> {
        let (Lighting { view, shadows, .. }, mut trail) = (self.0, Trail::START);
        let surface = Surface {
            normal,
            bsdf: &Bsdf {
                is_diffuse: true,
                ..Bsdf::BLACK
            },
            ..view.uniform()
        };
        let light =
            (view.page.frame).direct_light::<true>(&surface, Vector::ZERO, *shadows, &mut trail);
        *key = trail.key;
        light
    }

    #[inline(never)]
    fn scattered_evenly(&self) -> Rgb<N::Level> {
        self.scattered(self.0.view.whole.look.normal, &mut 0)
    }

    /// The colour of a face that has neither smooth normals nor paint.
    #[inline(always)]
    pub fn even_color(&self) -> Linear {
        let view = &self.0.view;
        (view.page.frame).develop::<true>(view.bsdf().emit + self.scattered_evenly(), &mut 0)
    }

    /// Like [`Shader::row`], for a face that is known to be `PAINTED`, or else to be smooth.
    #[inline(never)]
    fn shade<const PAINTED: bool>(&self, x: i32, y: i32, colors: &mut [Linear]) -> Clue {
        let (view, mut key) = (&self.0.view, 0);
        let (frame, whole, emit) = (view.page.frame, &view.whole, view.bsdf().emit);
        let mut normals = whole
            .normals
            .as_ref()
            .map(|normals| normals.along_row(x, y));
        let mut paint = (whole.paint.as_ref().filter(|_| PAINTED))
            .map(|(weights, paint)| (weights.along_row(x, y), paint));
        if paint.is_some() != PAINTED || !(PAINTED || normals.is_some()) {
            return Clue::MISSED;
        }
        let even = if normals.is_some() {
            Rgb::BLACK
        } else {
            self.scattered_evenly()
        };
        for color in colors {
            let tint = paint
                .as_mut()
                .map(|(weights, paint)| paint.at::<N>(weights()));
            let light = match &mut normals {
                Some(normals) => {
                    self.scattered(N::normalize(normals().map(N::from_i32)).0, &mut key)
                }
                None => even,
            };
            *color =
                frame.develop::<true>(emit + tint.map_or(light, |tint| light * tint), &mut key);
        }
        Clue::new(key, 0)
    }
}

impl<N: Number> Shader for Matte<'_, '_, '_, N> {
    fn sample(&self, at: &Place, sample: &mut Sample) {
        sample.clue = self.row(at.x, at.y, core::slice::from_mut(&mut sample.color));
    }

    fn row(&self, x: i32, y: i32, colors: &mut [Linear]) -> Clue {
        match self.0.view.whole.paint {
            Some(_) => self.shade::<true>(x, y, colors),
            None => self.shade::<false>(x, y, colors),
        }
    }
}

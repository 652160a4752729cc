//! Keeping the light of a scene within what fixed point can multiply.

use crate::error::{Fault, SceneError};
use crate::light::Light;
use crate::material::Material;
use crate::math::{Color, Level, Number, Real, Scalar, Unit};

const TOO_BRIGHT: Fault = Fault::BeyondFixed {
    limit: "the light on a surface, with all that its mirrors and glass can add, to stay below 127",
};

/// A bound on the light in a scene.
pub struct Brightness<N: Number> {
    /// The ambient light, and all lights that do not fall off.
    steady: N::Real,
    /// The number of those that do.
    falling: i32,
    /// The most that a surface passes on of a light.
    response: N::Real,
    /// The most that a surface or the background shows by itself.
    peak: N::Real,
    sky: N::Real,
}

impl<N: Number> Brightness<N> {
    /// Checks the colours of the lights and adds them up. `sky` is the most light of the background.
    #[inline(always)]
    pub fn new(ambient: &Color, sky: N::Real, lights: &[Light]) -> Result<Self, SceneError> {
        let steady =
            Fault::number(ambient.largest(), "ambient").map_err(SceneError::Surroundings)?;
        let mut sum = Self {
            steady,
            falling: 0,
            response: Unit::ONE,
            peak: sky,
            sky,
        };
        Self::require(steady.max(sky)).map_err(SceneError::Surroundings)?;
        for (index, light) in lights.iter().enumerate() {
            Fault::number::<N::Real>(light.color.largest(), "color")
                .and_then(|strength| {
                    match light.falls_off() {
                        true => sum.falling += 1,
                        false => sum.steady = sum.steady + strength,
                    }
                    Self::require(sum.steady)
                })
                .map_err(|fault| SceneError::Light(index, fault))?;
        }
        Ok(sum)
    }

    #[inline(always)]
    fn require(light: N::Real) -> Result<(), Fault> {
        if N::FIXED_POINT && light > N::Level::LIMIT.cast() {
            Err(TOO_BRIGHT)
        } else {
            Ok(())
        }
    }

    /// About the most light that falls on a surface.
    #[inline(always)]
    pub fn incident(&self) -> N::Real {
        self.steady + N::Real::whole(16 * self.falling.min(1))
    }

    /// Takes a material into account, which has been checked.
    #[inline(always)]
    pub fn admit(&mut self, material: &Material<'_, N>, bounces: u32) -> Result<(), Fault> {
        if !N::FIXED_POINT {
            return Ok(());
        }
        let size = |value: f32| value.cast::<N::Real>().abs();
        let color = size(material.color.largest()).max(size(
            material.paint.map_or(0.0, |paint| paint.color.largest()),
        ));
        self.response = self.response.max(color).max(size(material.specular));
        self.peak = self
            .peak
            .max(self.steady.max(Unit::ONE) * self.response)
            .max(size(material.emit.largest()));
        // Mirrors and glass that give back more than they get make more of it at each bounce.
        let gain = size(material.reflect)
            + size(material.transmit)
            + if material.metal { color } else { Scalar::ZERO };
        let gain = gain.max(Unit::ONE);
        // The last mirror still shows the background.
        let last = self.peak.max(self.sky * gain);
        Self::require((0..bounces.max(1)).fold(last, |light, _| light * gain))
    }

    /// How many octaves brighter the lights can be kept, and how bright one that falls off may grow.
    #[inline(always)]
    pub fn headroom(&self, lights: usize) -> (u32, N::Real) {
        if !N::FIXED_POINT {
            return (0, N::Real::power_of_two(60));
        }
        // A tenth is left for the rounding of the fall-off.
        let spare = (0.9 * N::Level::LIMIT).cast::<N::Real>() / self.response - self.steady;
        let gain = if lights > 8 && self.falling == 0 {
            (5 - (self.steady * self.response).octave()).clamp(0, 8)
        } else {
            0
        };
        (
            gain as u32,
            (spare / N::Real::whole(self.falling.max(1))).max(N::Real::ONE.halved(4)),
        )
    }
}

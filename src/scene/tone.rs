//! Exposure, and the roll-off of highlights.

use crate::math::{Level, Number, Rgb, Scalar};

/// The roll-off leaves light up to this level as it is.
const KNEE: f32 = 0.6;

/// What is done to light before it is clamped. Only the builders that ask for it name its code.
#[derive(Clone, Copy, Debug)]
pub struct Tone<N: Number> {
    pub exposure: f32,
    /// The level up to which light stays as it is.
    knee: f32,
    develop: fn(&Self, &mut Rgb<N::Level>),
}

impl<N: Number> Tone<N> {
    pub const fn new(exposure: f32, rolls_off: bool) -> Self {
        Self {
            exposure,
            knee: if rolls_off { KNEE } else { f32::INFINITY },
            develop,
        }
    }

    pub const fn rolls_off(&self) -> bool {
        self.knee.is_finite()
    }

    #[inline(always)]
    pub fn developed(&self, mut light: Rgb<N::Level>) -> Rgb<N::Level> {
        (self.develop)(self, &mut light);
        light
    }
}

impl<N: Number> PartialEq for Tone<N> {
    fn eq(&self, other: &Self) -> bool {
        let bits = |tone: &Self| [tone.exposure, tone.knee].map(f32::to_bits);
        bits(self) == bits(other)
    }
}

fn develop<N: Number>(tone: &Tone<N>, light: &mut Rgb<N::Level>) {
    let (exposure, knee) = (
        N::Real::from_f32(tone.exposure),
        N::Real::from_f32(tone.knee),
    );
    for channel in [&mut light.r, &mut light.g, &mut light.b] {
        let level = channel.cast::<N::Real>() * exposure;
        *channel = if level > knee {
            // A hyperbola that leaves the knee with a slope of 1 and never quite reaches white.
            let square = N::Real::from_f32((1.0 - KNEE) * (1.0 - KNEE));
            <N::Level as Level>::ONE
                - (square / (level + N::Real::from_f32(1.0 - 2.0 * KNEE))).cast()
        } else {
            level.cast()
        };
    }
}

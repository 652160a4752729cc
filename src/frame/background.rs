//! The background in the working number type.

use core::ptr;

use crate::error::Fault;
use crate::math::{Level, Number, Real, Rgb, Scalar, Vector};
use crate::scene::{Background, Sky};

/// What a ray sees when it meets no object.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop<'a, N: Number> {
    /// The colour at the horizon, and how much more there is straight up.
    middle: Rgb<N::Level>,
    rise: Rgb<N::Level>,
    pub custom: Option<&'a dyn Sky<N>>,
    pub is_plain: bool,
}

impl<'a, N: Number> Backdrop<'a, N> {
    pub const BLACK: Self = Self {
        middle: Rgb::BLACK,
        rise: Rgb::BLACK,
        custom: None,
        is_plain: false,
    };

    /// The most that fixed point takes from a sky of the user's.
    const CUSTOM_LIMIT: i32 = 16;

    /// Converts a background, and gives the most light that it has.
    #[inline(always)]
    pub fn prepare(&mut self, background: &Background<'a, N>) -> Result<N::Real, Fault> {
        *self = Self::BLACK;
        let (bottom, top) = match background {
            Background::Solid(color) => (color, color),
            Background::Gradient { bottom, top } => (bottom, top),
            Background::Custom(sky) => {
                self.custom = Some(*sky);
                return Ok(N::Real::whole(Self::CUSTOM_LIMIT));
            }
        };
        let peak = Fault::number::<N::Real>(bottom.largest(), "the background")?
            .max(Fault::number(top.largest(), "the background")?);
        let (bottom, top) = (bottom.convert::<N::Level>(), top.convert::<N::Level>());
        self.rise = top.zip(bottom, |top, bottom| top.halved(1) - bottom.halved(1));
        self.middle = top - self.rise;
        self.is_plain = self.rise.to_array().iter().all(|rise| rise.is_zero());
        Ok(peak)
    }

    /// The colour in a unit direction.
    #[inline(always)]
    pub fn color(&self, direction: Vector<N::Unit>) -> Rgb<N::Level> {
        let Some(sky) = self.custom else {
            return self.middle + self.rise * N::level(direction.y);
        };
        let limit = <N::Level as Level>::ONE.times(Self::CUSTOM_LIMIT);
        let color = sky.color(direction);
        if N::FIXED_POINT {
            color.map(|c| c.max(-limit).min(limit))
        } else {
            color
        }
    }

    /// Whether it is certain to give the same colours as `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self.custom, other.custom) {
            (Some(a), Some(b)) => ptr::eq(a, b) && a.is_constant(),
            (None, None) => (self.middle, self.rise) == (other.middle, other.rise),
            _ => false,
        }
    }
}

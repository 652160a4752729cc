//! Encoders turn linear light into the colours that one kind of display takes.
//!
//! | Display | Encoder | Ordered dithering |
//! | --- | --- | --- |
//! | Colour | [`RGB565`], [`RGB888`], and so on | With [`dithered`](Direct::dithered) |
//! | Grey | [`GRAY2`], [`GRAY4`] | Unless [`undithered`](Gray::undithered) |
//! | 8-bit grey | [`GRAY8`] | With [`dithered`](Gray::dithered) |
//! | One bit | [`Mono`] | Unless [`undithered`](Mono::undithered) |
//! | A few inks | [`Palette`] | Unless [`undithered`](Palette::undithered) |
//!
//! Dithering mixes neighbouring colours so that their mean is right in linear light. Any encoder
//! can use [error diffusion](crate::Picture::diffused) instead.

mod direct;
mod gamut;
mod gray;
mod mix;
mod palette;
mod wedge;

use embedded_graphics::pixelcolor::PixelColor;

pub use direct::{BGR555, BGR565, BGR666, BGR888, Direct, RGB555, RGB565, RGB666, RGB888};
pub use gray::{GRAY2, GRAY4, GRAY8, Gray, Mono};
pub use palette::Palette;

use super::Linear;
use crate::math::Rgb;
use crate::scene::Transfer;

/// Turns linear light into the colours of a display. See the [module](self) for the choice.
///
/// Only [`Color`](Self::Color) is for use outside this crate. For a display with colours of its
/// own, make a [`Mono`] or a [`Palette`].
pub trait Encoder {
    /// The colour type of the display's driver.
    type Color: PixelColor;

    /// Where an amount of light lies among the display's colours. Finding it is the costly half
    /// of encoding, and is done once for a run of like pixels.
    #[doc(hidden)]
    type Shade: Copy;

    /// Whether the display has six bits or fewer in a channel.
    #[doc(hidden)]
    const IS_COARSE: bool;

    /// The shade of `light`.
    #[doc(hidden)]
    fn shade(&self, light: Linear, transfer: Transfer) -> Self::Shade;

    /// The colour for a pixel of this shade. Over all thresholds the colours average to the shade.
    #[doc(hidden)]
    fn pick(&self, shade: Self::Shade, threshold: u8) -> Self::Color;

    /// The light that `color` gives off.
    #[doc(hidden)]
    fn look(&self, color: Self::Color, transfer: Transfer) -> Linear;
}

/// An encoder that can dither by [error diffusion](crate::Picture::diffused), which keeps `N`
/// numbers for each column: 1 for greys, 3 for RGB, and one for each ink of a palette.
pub trait Diffuse<const N: usize>: Encoder {
    /// A colour for `light` plus what the pixel is owed by its neighbours, which it owes them in
    /// turn. 4096 stands for a whole pixel.
    #[doc(hidden)]
    fn settle(&self, light: Linear, debts: &mut impl Debts, transfer: Transfer) -> Self::Color;

    /// The same, for an encoder that gains by keeping the `last` light with its shade.
    #[doc(hidden)]
    #[inline(always)]
    fn settle_after(
        &self,
        _last: &mut Option<(Linear, Self::Shade)>,
        light: Linear,
        debts: &mut impl Debts,
        transfer: Transfer,
    ) -> Self::Color {
        self.settle(light, debts, transfer)
    }
}

/// The account of one pixel under error diffusion, for each of an encoder's numbers.
#[doc(hidden)]
pub trait Debts {
    /// What the pixel is owed. Call this once for each number.
    fn collect(&mut self, number: usize) -> i32;

    /// Sets what the pixel owes, which is nothing after `collect`.
    fn owe(&mut self, number: usize, error: i32);
}

/// A colour to fill a new buffer with, since a driver's type may have no default.
#[inline(always)]
pub(crate) fn blank<E: Encoder>(encoder: &E) -> E::Color {
    encoder.pick(encoder.shade(Linear::TRANSPARENT, Transfer::Linear), 0)
}

/// [`Diffuse::settle`] in light, for an encoder whose colours are evenly spread.
#[inline(always)]
fn settle_evenly<E: Encoder>(
    encoder: &E,
    light: Linear,
    owed: Rgb<i32>,
    transfer: Transfer,
) -> (E::Color, Rgb<i32>) {
    let nearest = |light: Rgb<i32>| {
        let color = encoder.pick(encoder.shade(Linear::opaque(light), transfer), 128);
        (color, light - encoder.look(color, transfer).channels())
    };
    match nearest(light.channels()) {
        // Black, white and flat fills in a display's own colour stay free of stray dots.
        exact @ (_, Rgb { r: 0, g: 0, b: 0 }) => exact,
        _ => nearest(light.channels() + owed),
    }
}

impl Linear {
    /// An opaque pixel, from channels that may lie outside the display's range.
    #[inline]
    pub(crate) fn opaque(channels: Rgb<i32>) -> Self {
        let Rgb { r, g, b } = channels.map(|c| c.clamp(0, Self::MAX.into()) as u16);
        Self::from_array([r, g, b, Self::MAX])
    }

    #[inline(always)]
    pub(crate) const fn channels(self) -> Rgb<i32> {
        let Rgb { r, g, b } = self.rgb();
        Rgb::new(r as i32, g as i32, b as i32)
    }

    /// How bright the pixel looks, on the scale of a channel.
    #[inline(always)]
    const fn luminance(self) -> u32 {
        // The weights of ITU-R BT.709, in 256ths. They sum to 256, so a grey keeps its value.
        let Rgb { r, g, b } = self.rgb();
        (54 * r as u32 + 183 * g as u32 + 19 * b as u32) >> 8
    }
}

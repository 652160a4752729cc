//! Displays that show brightness only.

use core::marker::PhantomData;

use embedded_graphics::pixelcolor::{BinaryColor, Gray2, Gray4, Gray8, GrayColor, PixelColor};

use super::{Debts, Diffuse, Encoder, settle_evenly};
use crate::math::{Color, Rgb, srgb_to_linear};
use crate::pixel::{Linear, RawColor, channel::Channel};
use crate::scene::Transfer;

/// The encoder for a grey colour type `C`: [`GRAY2`], [`GRAY4`] or [`GRAY8`].
#[derive(Clone, Copy, Debug)]
pub struct Gray<C, const DITHER: bool = true>(PhantomData<C>);

macro_rules! gray_types {
    ($($name:ident: $color:ident, $dither:literal, $how:literal;)*) => {$(
        #[doc = concat!("The encoder for [`", stringify!($color), "`], ", $how, ".")]
        pub const $name: Gray<$color, $dither> = Gray(PhantomData);

        /// Reads the grey as sRGB. A flat fill of it is encoded as exactly this grey again.
        impl From<$color> for Color {
            fn from(color: $color) -> Self {
                let white = $color::WHITE.luma();
                Self::splat(srgb_to_linear(f32::from(color.luma()) / f32::from(white)))
            }
        }
    )*};
}

gray_types! {
    GRAY2: Gray2, true, "with ordered dithering";
    GRAY4: Gray4, true, "with ordered dithering";
    GRAY8: Gray8, false, "rounded to nearest";
}

impl<C> Gray<C> {
    /// Rounds to the nearest grey instead of dithering.
    pub const fn undithered(self) -> Gray<C, false> {
        Gray(PhantomData)
    }
}

impl<C> Gray<C, false> {
    /// Adds ordered dithering.
    pub const fn dithered(self) -> Gray<C> {
        Gray(PhantomData)
    }
}

impl<C: GrayColor + RawColor, const DITHER: bool> Encoder for Gray<C, DITHER> {
    type Color = C;
    type Shade = u32;

    const IS_COARSE: bool = Channel::new(((1 << C::BITS) - 1) as u8).is_coarse();

    #[inline(always)]
    fn shade(&self, light: Linear, transfer: Transfer) -> u32 {
        Channel::new(C::WHITE.luma()).shade::<DITHER>(light.luminance(), transfer)
    }

    #[inline(always)]
    fn pick(&self, shade: u32, threshold: u8) -> C {
        C::from_bits(Channel::pick::<DITHER>(shade, threshold))
    }

    fn look(&self, color: C, transfer: Transfer) -> Linear {
        gray(
            Channel::new(C::WHITE.luma())
                .light(color.luma(), transfer)
                .into(),
        )
    }
}

impl<C: GrayColor + RawColor, const DITHER: bool> Diffuse<1> for Gray<C, DITHER> {
    fn settle(&self, light: Linear, debts: &mut impl Debts, transfer: Transfer) -> C {
        settle_brightness(&Gray::<C>(PhantomData), light, debts, transfer)
    }
}

/// The encoder for a display of one bit, with ordered dithering.
///
/// Drivers disagree on which colour is the bright one, so the choice is explicit.
///
/// ```
/// # use embedded_graphics::{mock_display::MockDisplay, prelude::*};
/// # use embedded_raytracer::{Color, PixelFn, ToPicture, encoder::Mono};
/// let half_light = PixelFn::new(Size::new(4, 2), |_, _| Color::splat(0.5));
///
/// let mut oled = MockDisplay::new();
/// half_light.picture(Mono::ON_IS_WHITE).draw(&mut oled)?;
/// oled.assert_pattern(&[
///     ".#.#", //
///     "#.#.",
/// ]);
/// # Ok::<(), core::convert::Infallible>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Mono<C = BinaryColor, const DITHER: bool = true> {
    black_and_white: [C; 2],
}

impl Mono {
    /// For OLEDs and backlit LCDs, where [`BinaryColor::On`] lights a pixel.
    pub const ON_IS_WHITE: Self = Self::new(BinaryColor::Off, BinaryColor::On);

    /// For e-paper and reflective LCDs, where [`BinaryColor::On`] is ink.
    pub const ON_IS_BLACK: Self = Self::new(BinaryColor::On, BinaryColor::Off);
}

impl<C: PixelColor> Mono<C> {
    /// Creates the encoder from a driver's own values for black and white.
    pub const fn new(black: C, white: C) -> Self {
        Self {
            black_and_white: [black, white],
        }
    }

    /// Cuts at mid grey instead of dithering, which suits flat colours only.
    pub const fn undithered(self) -> Mono<C, false> {
        Mono {
            black_and_white: self.black_and_white,
        }
    }
}

impl<C: PixelColor, const DITHER: bool> Encoder for Mono<C, DITHER> {
    type Color = C;
    type Shade = u32;

    const IS_COARSE: bool = Channel::new(1).is_coarse();

    #[inline(always)]
    fn shade(&self, light: Linear, transfer: Transfer) -> u32 {
        Channel::new(1).shade::<DITHER>(light.luminance(), transfer)
    }

    #[inline(always)]
    fn pick(&self, shade: u32, threshold: u8) -> C {
        self.black_and_white[Channel::pick::<DITHER>(shade, threshold) as usize % 2]
    }

    fn look(&self, color: C, _: Transfer) -> Linear {
        let [black, _] = self.black_and_white;
        gray(if color == black {
            0
        } else {
            Linear::MAX.into()
        })
    }
}

impl<C: PixelColor, const DITHER: bool> Diffuse<1> for Mono<C, DITHER> {
    fn settle(&self, light: Linear, debts: &mut impl Debts, transfer: Transfer) -> C {
        let [black, white] = self.black_and_white;
        settle_brightness(&Mono::new(black, white), light, debts, transfer)
    }
}

/// Takes the dithering form of an encoder, since that one rounds in linear light.
fn settle_brightness<E: Encoder>(
    encoder: &E,
    light: Linear,
    debts: &mut impl Debts,
    transfer: Transfer,
) -> E::Color {
    let (color, error) = settle_evenly(
        encoder,
        gray(light.luminance()),
        Rgb::splat(debts.collect(0)),
        transfer,
    );
    debts.owe(0, error.g);
    color
}

fn gray(light: u32) -> Linear {
    Linear::opaque(Rgb::splat(light as i32))
}

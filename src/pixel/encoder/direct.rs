//! Displays that take red, green and blue.

use core::marker::PhantomData;

use embedded_graphics::pixelcolor::{
    Bgr555, Bgr565, Bgr666, Bgr888, Rgb555, Rgb565, Rgb666, Rgb888, RgbColor,
};

use super::{Debts, Diffuse, Encoder, settle_evenly};
use crate::math::{Color, Rgb, srgb_to_linear};
use crate::pixel::{Linear, RawColor, channel::Channel};
use crate::scene::Transfer;

/// The encoder for an RGB colour type `C`, such as [`RGB565`].
#[derive(Clone, Copy, Debug)]
pub struct Direct<C, const DITHER: bool = false>(PhantomData<C>);

macro_rules! rgb_types {
    ($($name:ident: $color:ident),*) => {$(
        #[doc = concat!("The encoder for [`", stringify!($color), "`].")]
        pub const $name: Direct<$color> = Direct::new();

        /// Reads the colour as sRGB. A flat fill of it is encoded as exactly this colour again.
        impl From<$color> for Color {
            fn from(color: $color) -> Self {
                let light = |code, max| srgb_to_linear(f32::from(code) / f32::from(max));
                codes(color).zip(maxima::<$color>(), light)
            }
        }
    )*};
}

rgb_types!(
    RGB555: Rgb555, BGR555: Bgr555, RGB565: Rgb565, BGR565: Bgr565,
    RGB666: Rgb666, BGR666: Bgr666, RGB888: Rgb888, BGR888: Bgr888
);

impl<C: RgbColor> Direct<C> {
    /// Creates the encoder that gives each channel a code with no dithering.
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    /// Adds ordered dithering, which hides the bands that five bits make of a sky.
    pub const fn dithered(self) -> Direct<C, true> {
        Direct(PhantomData)
    }
}

impl<C: RgbColor> Default for Direct<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: RgbColor + RawColor, const DITHER: bool> Encoder for Direct<C, DITHER> {
    type Color = C;
    type Shade = Rgb<u32>;

    const IS_COARSE: bool = Channel::new(C::MAX_G).is_coarse();

    #[inline(always)]
    fn shade(&self, light: Linear, transfer: Transfer) -> Rgb<u32> {
        let light = light.rgb();
        // Written out, since each channel's table must be chosen at compile time.
        Rgb::new(
            Channel::new(C::MAX_R).shade::<DITHER>(light.r.into(), transfer),
            Channel::new(C::MAX_G).shade::<DITHER>(light.g.into(), transfer),
            Channel::new(C::MAX_B).shade::<DITHER>(light.b.into(), transfer),
        )
    }

    #[inline(always)]
    fn pick(&self, shade: Rgb<u32>, threshold: u8) -> C {
        let place = |shade, primary: C| {
            Channel::pick::<DITHER>(shade, threshold) << primary.to_bits().trailing_zeros()
        };
        C::from_bits(place(shade.r, C::RED) | place(shade.g, C::GREEN) | place(shade.b, C::BLUE))
    }

    fn look(&self, color: C, transfer: Transfer) -> Linear {
        Linear::from_array([
            Channel::new(C::MAX_R).light(color.r(), transfer),
            Channel::new(C::MAX_G).light(color.g(), transfer),
            Channel::new(C::MAX_B).light(color.b(), transfer),
            Linear::MAX,
        ])
    }
}

impl<C: RgbColor + RawColor, const DITHER: bool> Diffuse<3> for Direct<C, DITHER> {
    fn settle(&self, light: Linear, debts: &mut impl Debts, transfer: Transfer) -> C {
        let owed = Rgb::new(debts.collect(0), debts.collect(1), debts.collect(2));
        let (color, error) = settle_evenly(self, light, owed, transfer);
        for (channel, error) in error.to_array().into_iter().enumerate() {
            debts.owe(channel, error);
        }
        color
    }
}

fn codes(color: impl RgbColor) -> Rgb<u8> {
    Rgb::new(color.r(), color.g(), color.b())
}

const fn maxima<C: RgbColor>() -> Rgb<u8> {
    Rgb::new(C::MAX_R, C::MAX_G, C::MAX_B)
}

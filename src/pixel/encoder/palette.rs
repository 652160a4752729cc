//! Displays with a few fixed inks.

use embedded_graphics::pixelcolor::{Gray4, PixelColor, Rgb888};

use super::{Debts, Diffuse, Encoder, RGB888, gamut::Gamut, mix::Mix};
use crate::math::{Color, Rgb};
use crate::pixel::{Linear, channel::Channel};
use crate::scene::Transfer;

/// The encoder for a display with `N` fixed colours, such as e-paper, with ordered dithering.
///
/// It knows how each of the driver's colour values really looks, and gives nothing but those
/// values. The looks are already light, so a picture's [`Transfer`] does not apply.
///
/// ```
/// # use embedded_raytracer::{Color, encoder::Palette};
/// # use embedded_graphics::pixelcolor::Gray2;
/// // A panel that takes two bits a pixel. `Gray2` serves as a plain number here.
/// const FOUR_INKS: Palette<Gray2, 4> = Palette::new([
///     (Gray2::new(0), Color::BLACK),
///     (Gray2::new(1), Color::WHITE),
///     (Gray2::new(2), Color::hex(0xf0d020)),
///     (Gray2::new(3), Color::hex(0xb02018)),
/// ]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Palette<C, const N: usize, const DITHER: bool = true> {
    /// From dark to light, as in the gamut.
    values: [C; N],
    gamut: Gamut<N>,
}

impl<C: PixelColor, const N: usize> Palette<C, N> {
    /// Creates a palette from pairs of a driver's colour value and how it looks on the panel.
    ///
    /// Give the looks as the eye takes them, with the blank paper as white; they are clamped to
    /// 0..1. A palette with no inks does not compile.
    pub const fn new(mut inks: [(C, Color); N]) -> Self {
        const { assert!(N > 0, "a palette needs at least one ink") };
        let (mut values, mut looks) = ([inks[0].0; N], [Rgb::splat(0); N]);
        // A selection sort, since the library's sorts are not `const`.
        let mut place = 0;
        while place < N {
            let mut other = place + 1;
            while other < N {
                if light(inks[other].1).luminance() < light(inks[place].1).luminance() {
                    inks.swap(place, other);
                }
                other += 1;
            }
            values[place] = inks[place].0;
            looks[place] = light(inks[place].1).channels();
            place += 1;
        }
        Self {
            values,
            gamut: Gamut::new(looks),
        }
    }

    /// Takes each colour's main ink instead of dithering, which suits flat colours only.
    pub const fn undithered(self) -> Palette<C, N, false> {
        Palette {
            values: self.values,
            gamut: self.gamut,
        }
    }
}

impl<C: PixelColor> Palette<C, 3> {
    /// Three-colour e-paper, from the driver's values for black, white and red.
    pub const fn black_white_red([black, white, red]: [C; 3]) -> Self {
        Self::new([
            (black, Color::BLACK),
            (white, Color::WHITE),
            (red, Color::hex(0xc81e1e)),
        ])
    }
}

impl<C: PixelColor> Palette<C, 7> {
    /// Seven-colour (ACeP) e-paper, from the driver's values in the panel's own order: black,
    /// white, green, blue, red, yellow and orange.
    pub const fn seven_color([black, white, green, blue, red, yellow, orange]: [C; 7]) -> Self {
        // The five colours are those that Pimoroni's `inky` library gives for its 7.3" panel
        // (inky/inky_ac073tc1a.py).
        Self::new([
            (black, Color::BLACK),
            (white, Color::WHITE),
            (green, Color::hex(0x037c4c)),
            (blue, Color::hex(0x1b2ec6)),
            (red, Color::hex(0xf55022)),
            (yellow, Color::hex(0xffff44)),
            (orange, Color::hex(0xef792c)),
        ])
    }
}

impl Palette<Gray4, 7> {
    /// [`seven_color`](Self::seven_color) with the four-bit codes that those panels take, to pack
    /// into bytes with no driver in between. `Gray4` serves as a plain number.
    pub const SEVEN_COLOR_CODES: Self = Self::seven_color([
        Gray4::new(0),
        Gray4::new(1),
        Gray4::new(2),
        Gray4::new(3),
        Gray4::new(4),
        Gray4::new(5),
        Gray4::new(6),
    ]);
}

impl<C: PixelColor, const N: usize, const DITHER: bool> Palette<C, N, DITHER> {
    /// The inks from dark to light, each with how it looks, to preview the panel on a desktop.
    pub fn inks(&self) -> [(C, Rgb888); N] {
        let seen = |look| RGB888.pick(RGB888.shade(Linear::opaque(look), Transfer::Srgb), 0);
        core::array::from_fn(|ink| (self.values[ink], seen(self.gamut.inks[ink])))
    }

    /// An ink's own look takes that ink alone, and black and white take the extremes.
    fn mix(&self, light: Linear, mix: &mut Mix<N>) {
        const WHITE: i32 = Linear::MAX as i32;
        let light = light.channels();
        let pure = match light.to_array() {
            [0, 0, 0] => Some(0),
            [WHITE, WHITE, WHITE] => Some(N - 1),
            _ => self.gamut.ink_of(light),
        };
        match pure {
            Some(ink) => *mix = Mix::pure(ink),
            None => self.gamut.fill(mix, light),
        }
    }
}

impl<C: PixelColor, const N: usize, const DITHER: bool> Encoder for Palette<C, N, DITHER> {
    type Color = C;
    type Shade = Mix<N>;

    const IS_COARSE: bool = Channel::new(1).is_coarse();

    fn shade(&self, light: Linear, _: Transfer) -> Mix<N> {
        let mut mix = Mix::EMPTY;
        self.mix(light, &mut mix);
        if DITHER {
            mix
        } else {
            Mix::pure(mix.main_ink())
        }
    }

    fn pick(&self, mix: Mix<N>, threshold: u8) -> C {
        self.values[mix.ink_at(threshold)]
    }

    fn look(&self, color: C, _: Transfer) -> Linear {
        let ink = self.values.iter().position(|&value| value == color);
        Linear::opaque(self.gamut.inks[ink.unwrap_or(N - 1)])
    }
}

impl<C: PixelColor, const N: usize, const DITHER: bool> Diffuse<N> for Palette<C, N, DITHER> {
    fn settle(&self, light: Linear, debts: &mut impl Debts, transfer: Transfer) -> C {
        self.settle_after(&mut None, light, debts, transfer)
    }

    #[inline(never)]
    fn settle_after(
        &self,
        last: &mut Option<(Linear, Mix<N>)>,
        light: Linear,
        debts: &mut impl Debts,
        _: Transfer,
    ) -> C {
        let mix = match last {
            Some((same, mix)) if *same == light => mix,
            _ => {
                let (_, mix) = last.insert((light, Mix::EMPTY));
                self.mix(light, mix);
                mix
            }
        };
        self.values[mix.settle(debts)]
    }
}

/// [`Linear::new`], for constants.
const fn light(color: Color) -> Linear {
    const fn channel(c: f32) -> u16 {
        (c * 4096.0).clamp(0.0, Linear::MAX as f32) as u16
    }
    Linear::from_array([
        channel(color.r),
        channel(color.g),
        channel(color.b),
        Linear::MAX,
    ])
}

//! The meeting point of whatever makes colours and whatever stores them.

use embedded_graphics::geometry::Size;

use crate::math::{Fixed, Level, Number, Rgb};
use crate::scene::Transfer;

/// A finished pixel in linear light, clamped to the display's range.
///
/// A channel value v stands for the light from v / 4096 up to (v + 1) / 4096. Twelve bits are the
/// fewest that tell all the dark codes of 8-bit sRGB apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Linear([u32; 2]);

impl Linear {
    /// The largest value of a channel, and the coverage of an opaque pixel.
    pub(crate) const MAX: u16 = 4095;

    /// A pixel that the picture leaves uncovered.
    pub const TRANSPARENT: Self = Self::from_array([0; 4]);

    pub(crate) const BLACK: Self = Self::from_array([0, 0, 0, Self::MAX]);

    /// An opaque pixel of this colour, clamped to 0..1.
    #[inline(always)]
    pub fn new<L: Level>(color: Rgb<L>) -> Self {
        let Rgb { r, g, b } = color.map(|c| c.to_q12().clamp(0, Self::MAX.into()) as u16);
        Self::from_array([r, g, b, Self::MAX])
    }

    /// Red, green, blue, and how much of the pixel the picture covers. The channels are already
    /// multiplied by that.
    #[inline(always)]
    pub(crate) const fn from_array([r, g, b, coverage]: [u16; 4]) -> Self {
        Self([
            r as u32 | (g as u32) << 16,
            b as u32 | (coverage as u32) << 16,
        ])
    }

    #[inline(always)]
    pub(crate) const fn to_array(self) -> [u16; 4] {
        let Self([low, high]) = self;
        [
            low as u16,
            (low >> 16) as u16,
            high as u16,
            (high >> 16) as u16,
        ]
    }

    #[inline(always)]
    pub(crate) const fn from_words(words: [u32; 2]) -> Self {
        Self(words)
    }

    /// Red and green, then blue and the coverage, with 16 bits for each.
    #[inline(always)]
    pub(crate) const fn words(self) -> [u32; 2] {
        self.0
    }

    #[inline(always)]
    pub(crate) const fn rgb(self) -> Rgb<u16> {
        let [r, g, b, _] = self.to_array();
        Rgb::new(r, g, b)
    }

    #[inline(always)]
    pub(crate) const fn coverage(self) -> u16 {
        self.to_array()[3]
    }

    /// The colour halfway to `other`.
    #[inline(always)]
    pub(crate) fn midway(self, other: Self) -> Self {
        let mix = |i: usize| (self.0[i] + other.0[i]) >> 1 & 0x0fff_0fff;
        Self([mix(0), mix(1)])
    }

    /// The colour so many `sixteenths` of the way to `other`. A channel has 12 bits of its 16, so
    /// two are blended at once.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, sixteenths: u32) -> Self {
        let mix = |from: u32, to: u32| {
            (from << 4).wrapping_add(to.wrapping_sub(from).wrapping_mul(sixteenths)) >> 4
                & 0x0fff_0fff
        };
        Self([mix(self.0[0], other.0[0]), mix(self.0[1], other.0[1])])
    }

    /// The mean of `count` samples, from the sums of their channels and their coverage.
    #[inline(always)]
    pub(crate) fn mean(sums: &[i32; 4], count: i32) -> Self {
        // Fixed point divides without a library routine, and gives the same on every chip.
        let divisor = Fixed::divisor(count);
        let mean = |sum: i32| {
            ((Fixed::divide(sum << 8, divisor, 0) + 128) >> 8).min(Self::MAX.into()) as u16
        };
        Self::from_array([mean(sums[0]), mean(sums[1]), mean(sums[2]), mean(sums[3])])
    }
}

/// Up to 16 colours that change evenly.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    /// The [words](Linear::words) of the next colour, times 16, and their change.
    at: [u32; 2],
    step: [u32; 2],
}

impl Ramp {
    /// Each colour is so many `sixteenths` further from `from` to `to`. The first is left out
    /// `skipped` times.
    #[inline(always)]
    pub(crate) fn new([from, to]: [Linear; 2], sixteenths: u32, skipped: u32) -> Self {
        let step = |i: usize| to.0[i].wrapping_sub(from.0[i]).wrapping_mul(sixteenths);
        let at = |i: usize| (from.0[i] << 4).wrapping_add(step(i).wrapping_mul(skipped));
        Self {
            at: [at(0), at(1)],
            step: [step(0), step(1)],
        }
    }

    /// The next colour.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Linear {
        let ([low, high], step) = (self.at, self.step);
        self.at = [low.wrapping_add(step[0]), high.wrapping_add(step[1])];
        Linear([low >> 4 & 0x0fff_0fff, high >> 4 & 0x0fff_0fff])
    }
}

/// A rectangle of pixels that lies within a picture: columns `left..right` of rows `top..bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Area {
    /// The first column.
    pub left: u32,
    /// The first row.
    pub top: u32,
    /// The column just past the last.
    pub right: u32,
    /// The row just past the last.
    pub bottom: u32,
}

/// Something with a colour for every pixel of a picture, such as a [`Frame`](crate::Frame).
///
/// A pixel's colour depends only on its coordinates, so any split of the picture into areas gives
/// the same pixels.
pub trait Source {
    /// The size of the picture.
    fn size(&self) -> Size;

    /// How linear light becomes the display's values.
    fn transfer(&self) -> Transfer;

    /// Gives `sink` every pixel of `area` once, in any order.
    ///
    /// The renderer works on up to 8 rows at a time, in cells of 32 columns. Wide areas whose sides
    /// are on that grid are the cheapest.
    fn paint(&self, area: Area, sink: &mut dyn Sink);
}

/// Takes the pixels that a [`Source`] paints.
pub trait Sink {
    /// Takes up to 16 pixels of row `y`, starting at column `x`.
    fn span(&mut self, x: u32, y: u32, pixels: &[Linear]);

    /// Takes `len` pixels of one colour.
    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        for start in (0..len).step_by(16) {
            self.span(x + start, y, &[color; 16][..(len - start).min(16) as usize]);
        }
    }

    /// Takes up to 16 pixels whose colours change evenly.
    #[doc(hidden)]
    fn ramp(&mut self, x: u32, y: u32, len: u32, mut ramp: Ramp) {
        let pixels: heapless::Vec<_, 16> = (0..len.min(16)).map(|_| ramp.advance()).collect();
        self.span(x, y, &pixels);
    }

    /// Whether the display has six bits or fewer in a channel. A gentle gradient may then come in
    /// wider bands.
    fn is_coarse(&self) -> bool {
        false
    }
}

//! Antialiasing: a finer picture, summed into pixels.
//!
//! Each row of pixels keeps the *differences* between neighbours' sums. A run of one colour then
//! costs the same however long it is, and so does a stretch of pixels that no edge crosses.

use core::any::Any;
use core::ops::Shl;

use super::outline::MARKER;
use super::pages::{Pages, fits_a_page};
use super::pipeline::{HIGHEST, WIDEST};
use crate::math::Number;
use crate::pixel::{Area, Linear, Sink};
use crate::scene::{Image, Scene};

type PaintSamples<'p> = &'p dyn Fn(Area, &mut dyn Sink);

/// Paints an area of pixels with so many samples a side, and outlines of this colour.
pub struct Antialiasing(pub fn(Area, u32, Linear, &mut dyn Sink, PaintSamples<'_>));

impl<N: Number, Objects, Lights> Scene<'_, N, Objects, Lights> {
    /// Sets the size and quality of the picture.
    pub const fn with_image(mut self, image: Image) -> Self {
        self.image = image;
        self.antialiasing = if image.samples > 1 {
            Some(&Antialiasing(paint) as &(dyn Any + Send + Sync))
        } else {
            None
        };
        self.pages = match fits_a_page(&image) {
            true => None,
            false => Some(Pages::<N>::CODE),
        };
        self
    }
}

fn paint(area: Area, n: u32, outline: Linear, sink: &mut dyn Sink, samples: PaintSamples<'_>) {
    // Sixteen samples of twelve bits fit in 16.
    if n <= 4 {
        paint_with(&mut [0u64; 520], area, n, outline, sink, samples);
    } else {
        paint_with(&mut [0u128; 52], area, n, outline, sink, samples);
    }
}

/// Red, green, blue and a count of samples, side by side in one number that wraps round.
trait Sum:
    Copy + PartialEq + From<u16> + Shl<u32, Output = Self> + core::ops::BitOr<Output = Self>
{
    const LANE: u32 = 2 * size_of::<Self>() as u32;

    fn plus(self, other: Self, times: i32) -> Self;

    fn lane(self, index: u32) -> i32;

    /// The count has the opaque samples in its low half, and those of outlines in its high half.
    #[inline(always)]
    fn of(sample: Linear) -> Self {
        let [r, g, b, coverage] = sample.to_array();
        let count = if sample == MARKER {
            Self::from(1) << (Self::LANE / 2)
        } else {
            Self::from(u16::from(coverage != 0))
        };
        Self::from(r)
            | Self::from(g) << Self::LANE
            | Self::from(b) << (2 * Self::LANE)
            | count << (3 * Self::LANE)
    }
}

macro_rules! sums {
    ($($sum:ty),*) => {$(
        impl Sum for $sum {
            #[inline(always)]
            fn plus(self, other: Self, times: i32) -> Self {
                self.wrapping_add(other.wrapping_mul(times as Self))
            }

            #[inline(always)]
            fn lane(self, index: u32) -> i32 {
                (self >> (index * Self::LANE) & ((1 << Self::LANE) - 1)) as i32
            }
        }
    )*};
}
sums!(u64, u128);

#[inline(never)]
fn paint_with<S: Sum>(
    differences: &mut [S],
    area: Area,
    n: u32,
    outline: Linear,
    sink: &mut dyn Sink,
    samples: PaintSamples<'_>,
) {
    // As many pixels as fill one window.
    let (width, height) = ((WIDEST as u32 / n) & !15, (HIGHEST as u32 / n).max(1));
    for top in (area.top..area.bottom).step_by(height as usize) {
        let mut left = area.left;
        while left < area.right {
            let tile = Area {
                left,
                top,
                right: area.right.min((left & !15) + width),
                bottom: area.bottom.min(top + height),
            };
            let mut sums = Sums {
                differences,
                tile,
                stride: width + 2,
                n,
                per_sample: (1u32 << 16).div_ceil(n),
                is_coarse: sink.is_coarse(),
            };
            samples(
                Area {
                    left: n * left,
                    top: n * top,
                    right: n * tile.right,
                    bottom: n * tile.bottom,
                },
                &mut sums,
            );
            sums.resolve(outline, sink);
            left = tile.right;
        }
    }
}

/// The sums of a tile of pixels.
struct Sums<'s, S> {
    differences: &'s mut [S],
    tile: Area,
    stride: u32,
    n: u32,
    /// 2¹⁶ / `n`.
    per_sample: u32,
    is_coarse: bool,
}

impl<S: Sum> Sums<'_, S> {
    /// Adds `change` to each sample of row `y` from column `x` on.
    #[inline(always)]
    fn step(&mut self, x: u32, y: u32, change: S) {
        let (x, y) = (x - self.n * self.tile.left, y - self.n * self.tile.top);
        let column = (x * self.per_sample) >> 16;
        let at = (((y * self.per_sample) >> 16) * self.stride + column) as usize;
        if let Some([own, next, ..]) = self.differences.get_mut(at..) {
            let before = x - column * self.n;
            *own = own.plus(change, (self.n - before) as i32);
            if before != 0 {
                *next = next.plus(change, before as i32);
            }
        }
    }

    /// Gives `sink` the means, and leaves the sums empty.
    fn resolve(&mut self, outline: Linear, sink: &mut dyn Sink) {
        let (
            zero,
            Area {
                left,
                right,
                top,
                bottom,
            },
        ) = (S::from(0), self.tile);
        for (y, row) in (top..bottom).zip(self.differences.chunks_mut(self.stride as usize)) {
            let (mut sum, mut start) = (zero, left);
            for (x, difference) in (left..right + 2).zip(row) {
                if *difference != zero || x == right {
                    if start < x && x <= right {
                        sink.fill(start, y, x - start, mean(sum, self.n as i32, outline));
                    }
                    (sum, start) = (sum.plus(core::mem::replace(difference, zero), 1), x);
                }
            }
        }
    }
}

#[inline(always)]
fn mean<S: Sum>(sum: S, n: i32, outline: Linear) -> Linear {
    let (opaque, lined) = (
        sum.lane(3) & ((1 << (S::LANE / 2)) - 1),
        sum.lane(3) >> (S::LANE / 2),
    );
    let rest = Linear::mean(
        &[
            sum.lane(0),
            sum.lane(1),
            sum.lane(2),
            opaque * i32::from(Linear::MAX),
        ],
        (n * n - lined).max(1),
    );
    if lined == 0 {
        return rest;
    }
    // An outline is one sample wide, and is to look one pixel wide.
    let (share, rest, outline) = (lined.min(n), rest.to_array(), outline.to_array());
    Linear::mean(
        &[0, 1, 2, 3].map(|i| i32::from(rest[i]) * (n - share) + i32::from(outline[i]) * share),
        n,
    )
}

impl<S: Sum> Sink for Sums<'_, S> {
    fn span(&mut self, x: u32, y: u32, pixels: &[Linear]) {
        let mut before = S::from(0);
        for (x, sum) in (x..).zip(
            pixels
                .iter()
                .map(|&sample| S::of(sample))
                .chain([S::from(0)]),
        ) {
            self.step(x, y, sum.plus(before, -1));
            before = sum;
        }
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        self.step(x, y, S::of(color));
        self.step(x + len, y, S::from(0).plus(S::of(color), -1));
    }

    fn is_coarse(&self) -> bool {
        self.is_coarse
    }
}

//! Antialiasing: a finer picture, summed into pixels.
//!
//! Each row of pixels keeps the *differences* between neighbours' sums. A run of one colour then
//! costs the same however long it is, and so does a stretch of pixels that no edge crosses.

use core::any::Any;

use super::outline::MARKER;
use super::pages::{Pages, fits_a_page};
use super::pipeline::{HIGHEST, WIDEST};
use crate::math::Number;
use crate::pixel::{Area, Linear, Ramp, Sink};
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

/// Red, green, blue and a count of samples, side by side in one number that wraps round. The count
/// has the opaque samples in its low half, and those of outlines in its high half.
trait Sum: Copy + PartialEq {
    const ZERO: Self;
    const LANE: u32 = 2 * size_of::<Self>() as u32;
    /// One sample of an outline.
    const OUTLINE: Self;

    /// One sample that is opaque or transparent.
    fn of(sample: Linear) -> Self;

    fn plus(self, other: Self, times: i32) -> Self;

    fn lane(self, index: u32) -> i32;

    /// The mean of so many samples, if it is cheap to find.
    fn quick_mean(self, _count: u32) -> Option<Linear> {
        None
    }
}

impl Sum for u64 {
    const ZERO: Self = 0;
    const OUTLINE: Self = 1 << 56;

    #[inline(always)]
    fn of(sample: Linear) -> Self {
        let [low, high] = sample.words();
        u64::from(low) | u64::from(high & 0x1_ffff) << 32
    }

    #[inline(always)]
    fn plus(self, other: Self, times: i32) -> Self {
        self.wrapping_add(other.wrapping_mul(times as Self))
    }

    #[inline(always)]
    fn lane(self, index: u32) -> i32 {
        (self >> (16 * index)) as u16 as i32
    }

    /// Four opaque samples are the usual case.
    #[inline(always)]
    fn quick_mean(self, count: u32) -> Option<Linear> {
        let quarter = |word: u32| (word + 0x2_0002) >> 2 & 0x0fff_0fff;
        (count == 4 && self.lane(3) == 4).then(|| {
            Linear::from_words([
                quarter(self as u32),
                quarter((self >> 32) as u32) | 0x0fff_0000,
            ])
        })
    }
}

impl Sum for u128 {
    const ZERO: Self = 0;
    const OUTLINE: Self = 1 << 112;

    fn of(sample: Linear) -> Self {
        let [r, g, b, coverage] = sample.to_array().map(Self::from);
        r | g << 32 | b << 64 | (coverage & 1) << 96
    }

    #[inline(never)]
    fn plus(self, other: Self, times: i32) -> Self {
        self.wrapping_add(other.wrapping_mul(times as Self))
    }

    #[inline(always)]
    fn lane(self, index: u32) -> i32 {
        (self >> (32 * index)) as i32
    }
}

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
    /// The differences from the pixel that has a sample on, and how many samples of that pixel's row
    /// come before it.
    #[inline(always)]
    fn from(&mut self, x: u32, y: u32) -> (&mut [S], u32) {
        let (x, y) = (x - self.n * self.tile.left, y - self.n * self.tile.top);
        let column = (x * self.per_sample) >> 16;
        let at = (((y * self.per_sample) >> 16) * self.stride + column) as usize;
        (
            self.differences.get_mut(at..).unwrap_or_default(),
            x - column * self.n,
        )
    }

    /// Adds `change` to each sample of row `y` from column `x` on.
    #[inline(never)]
    fn step(&mut self, x: u32, y: u32, change: S) {
        let n = self.n;
        if let ([own, next, ..], before) = self.from(x, y) {
            *own = own.plus(change, (n - before) as i32);
            *next = next.plus(change, before as i32);
        }
    }

    /// Adds `len` samples of row `y` from column `x` on.
    #[inline(always)]
    fn add(&mut self, x: u32, y: u32, mut len: u32, mut next: impl FnMut() -> Linear) {
        let (n, mut last) = (self.n, S::ZERO);
        let (differences, mut before) = self.from(x, y);
        for difference in differences {
            let (count, mut sum) = (len.min(n - before), S::ZERO);
            for _ in 0..count {
                sum = sum.plus(S::of(next()), 1);
            }
            *difference = difference.plus(sum, 1).plus(last, -1);
            if count == 0 {
                return;
            }
            (len, before, last) = (len - count, 0, sum);
        }
    }

    /// Gives `sink` the means, and leaves the sums empty.
    #[inline(never)]
    fn resolve(&mut self, outline: Linear, sink: &mut dyn Sink) {
        let Area {
            left,
            right,
            top,
            bottom,
        } = self.tile;
        // Pixels that differ from their neighbours are handed on together.
        let mut pixels = heapless::Vec::<Linear, 16>::new();
        for (y, row) in (top..bottom).zip(self.differences.chunks_mut(self.stride as usize)) {
            let Some((row, beyond)) = row.split_at_mut_checked((right - left) as usize) else {
                return;
            };
            let (mut sum, mut x, mut rest) = (S::ZERO, left, row);
            while let Some((first, others)) = rest.split_first_mut() {
                sum = sum.plus(core::mem::replace(first, S::ZERO), 1);
                let color = sum
                    .quick_mean(self.n * self.n)
                    .unwrap_or_else(|| mean(sum, self.n as i32, outline));
                let like = others.iter().take_while(|&&next| next == S::ZERO).count();
                let like = if like < 2 { 0 } else { like };
                if like == 0 {
                    let _ = pixels.push(color);
                    x += 1;
                }
                rest = &mut others[like..];
                if !pixels.is_empty() && (like > 0 || pixels.is_full() || rest.is_empty()) {
                    sink.span(x - pixels.len() as u32, y, &pixels);
                    pixels.clear();
                }
                if like > 0 {
                    sink.fill(x, y, like as u32 + 1, color);
                    x += like as u32 + 1;
                }
            }
            beyond
                .iter_mut()
                .take(2)
                .for_each(|difference| *difference = S::ZERO);
        }
    }
}

#[inline(never)]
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
        let mut each = pixels.iter().copied();
        self.add(x, y, pixels.len() as u32, || {
            each.next().unwrap_or_default()
        });
    }

    fn ramp(&mut self, x: u32, y: u32, len: u32, mut ramp: Ramp) {
        self.add(x, y, len, || ramp.advance());
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        let sample = if color == MARKER {
            S::OUTLINE
        } else {
            S::of(color)
        };
        self.step(x, y, sample);
        self.step(x + len, y, S::ZERO.plus(sample, -1));
    }

    fn is_coarse(&self) -> bool {
        self.is_coarse
    }
}

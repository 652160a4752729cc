//! Handing colours to the sink: one by one, as a fill, or as a patch between four.

use core::num::NonZeroU32;

use super::pipeline::{Page, Quality};
use crate::frame::Frame;
use crate::math::{Level, Number, Rgb};
use crate::pixel::{Linear, Sink};
use crate::raster::Run;
use crate::scene::Transfer;

impl<N: Number> Frame<'_, N> {
    /// A sample's light as the display is to show it. `key` gets a note of the channels that are clamped.
    #[inline(always)]
    pub(super) fn develop<const PLAIN: bool>(
        &self,
        mut light: Rgb<N::Level>,
        key: &mut u32,
    ) -> Linear {
        if let Some(tone) = self.setting.tone.as_ref().filter(|_| !PLAIN) {
            light = tone.developed(light);
        }
        let mut steps = light.map(Level::to_q12);
        if (steps.r | steps.g | steps.b) as u32 > Linear::MAX.into() {
            let clamped = steps.map(|c| c.clamp(0, Linear::MAX.into()));
            // White itself is one step beyond the last.
            let Rgb { r, g, b } = steps.zip(clamped, |c, clamped| {
                u32::from(c.wrapping_sub(clamped) as u32 > 1)
            });
            (*key, steps) = (*key ^ (r << 29 | g << 30 | b << 31), clamped);
        }
        Linear::from_words([
            steps.r as u32 | (steps.g as u32) << 16,
            steps.b as u32 | u32::from(Linear::MAX) << 16,
        ])
    }
}

/// The sink, in the coordinates of a page.
pub struct Painter<'s> {
    /// The columns that the sink has asked for.
    pub wanted: Run,
    pub origin: [i32; 2],
    transfer: Transfer,
    /// A patch may hold a colour while it changes by this many quarters of a step.
    hold: i32,
    sink: &'s mut dyn Sink,
}

impl<'s> Painter<'s> {
    #[inline(always)]
    pub fn new<N: Number>(page: &Page<'_, '_, N>, wanted: Run, sink: &'s mut dyn Sink) -> Self {
        let transfer = page.frame.setting.image.transfer;
        let hold = match page.quality {
            Quality::Draft => 16,
            // Linear light is cut to its top bits, which alone may cost nearly a whole code.
            Quality::Exact if sink.is_coarse() && transfer == Transfer::Srgb => 8,
            Quality::Exact => 3,
        };
        Self {
            wanted,
            origin: page.origin,
            transfer,
            hold,
            sink,
        }
    }

    /// About one step of an 8-bit display at this much light, on the scale of [`Linear`].
    #[inline(always)]
    fn step_at(&self, light: i32) -> i32 {
        if self.transfer == Transfer::Linear {
            16
        } else {
            (1 + (light >> 5)).min(5 + (light >> 7))
        }
    }

    /// The same for each channel of a colour, packed like its [words](Linear::words).
    #[inline(always)]
    pub fn steps_at(&self, color: Linear) -> [u32; 2] {
        let Rgb { r, g, b } = color.channels().map(|light| self.step_at(light) as u32);
        [r | g << 16, b]
    }

    /// Paints wanted pixels from column `x` on.
    #[inline(always)]
    pub fn span(&mut self, x: i32, y: i32, pixels: &[Linear]) {
        let [left, top] = self.origin;
        self.sink.span((x + left) as u32, (y + top) as u32, pixels);
    }

    /// Paints `len` wanted pixels in one colour.
    #[inline(always)]
    pub fn fill(&mut self, x: i32, y: i32, len: u32, color: Linear) {
        let [left, top] = self.origin;
        self.sink
            .fill((x + left) as u32, (y + top) as u32, len, color);
    }

    /// Paints those of `pixels` that have a bit in `chosen`.
    #[inline(always)]
    pub fn some(&mut self, x: i32, y: i32, chosen: u32, pixels: &[Linear]) {
        for_each_stretch(chosen, |start, len| {
            if let Some(pixels) = pixels.get(start as usize..(start + len) as usize) {
                self.span(x + start as i32, y, pixels);
            }
        });
    }

    /// Paints four rows of 8 or 16 pixels with a blend of the colours at their corners, in reading
    /// order. Each row has a bit for the pixels that are chosen.
    #[inline(always)]
    pub fn patch(
        &mut self,
        [x, top]: [i32; 2],
        width: u32,
        [a, b, c, d]: [Linear; 4],
        rows: impl Iterator<Item = u32>,
    ) {
        // Most are so gentle that the display would show one colour for many columns.
        let change = (b.channels() - a.channels())
            .zip(d.channels() - c.channels(), |upper, lower| {
                upper.abs().max(lower.abs())
            });
        let Rgb { r, g, b: blue } = a.channels();
        let allowed = self.hold * self.step_at(r.min(g).min(blue));
        let (mut band, mut excess) = (width, 4 * change.r.max(change.g).max(change.b));
        while excess > allowed && band >= 4 {
            (band, excess) = (band / 2, excess / 2);
        }
        // Sixteenths of the way for each column.
        let pace = if width == 8 { 2 } else { 1 };
        for (row, chosen) in (0..).zip(rows).filter(|&(_, chosen)| chosen != 0) {
            let (from, to, y) = (
                a.towards(c, 4 * row),
                b.towards(d, 4 * row),
                top + row as i32,
            );
            if band < 4 {
                self.ramp(x, y, chosen, [from, to], pace);
                continue;
            }
            let mut left = 0;
            while chosen >> left != 0 {
                let color = from.towards(to, (pace * (2 * left + band - 1)) / 2);
                for_each_stretch(chosen & ((1 << band) - 1) << left, |start, len| {
                    self.fill(x + start as i32, y, len, color);
                });
                left += band;
            }
        }
    }

    #[inline(never)]
    fn ramp(&mut self, x: i32, y: i32, chosen: u32, [from, to]: [Linear; 2], pace: u32) {
        let mut pixels = heapless::Vec::<_, 16>::new();
        for column in 0..if pace == 1 { 16 } else { 8 } {
            let _ = pixels.push(from.towards(to, pace * column));
        }
        self.some(x, y, chosen, &pixels);
    }
}

/// Visits the start and the length of each stretch of set bits, among the low sixteen.
#[inline(always)]
fn for_each_stretch(mut bits: u32, mut visit: impl FnMut(u32, u32)) {
    while let Some(some) = NonZeroU32::new(bits) {
        // Adding the lowest bit carries it past the stretch.
        let carried = bits + (bits & bits.wrapping_neg());
        let start = some.trailing_zeros();
        visit(start, carried.trailing_zeros() - start);
        bits &= carried;
    }
}

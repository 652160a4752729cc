//! Handing colours to the sink: one by one, as a fill, or as a patch between four.

use core::num::NonZeroU32;

use super::tolerance::Band;
use crate::frame::Frame;
use crate::math::{Level, Number, Rgb};
use crate::pixel::{Linear, Ramp, Sink};
use crate::raster::Run;
use crate::render::pipeline::{Page, Quality};
use crate::scene::Transfer;

impl<N: Number> Frame<'_, N> {
    /// A sample's light as the display is to show it. `key` gets a note of the channels that are clamped.
    #[inline(always)]
    pub(in crate::render) fn develop<const PLAIN: bool>(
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
    /// The last column and row that have a ray. Much further outside the picture, fixed point overflows.
    pub limits: [i32; 2],
    transfer: Transfer,
    /// A patch may hold a colour while it changes by this many quarters of a step.
    hold: u32,
    sink: &'s mut dyn Sink,
}

impl<'s> Painter<'s> {
    #[inline(always)]
    pub fn new<N: Number>(page: &Page<'_, '_, N>, wanted: Run, sink: &'s mut dyn Sink) -> Self {
        let image = &page.frame.setting.image;
        let limit = |pixels: u32, origin: i32| (pixels * image.samples * 9 / 8) as i32 - origin;
        let transfer = image.transfer;
        let hold = match page.quality {
            Quality::Draft => 16,
            // Linear light is cut to its top bits, which alone may cost nearly a whole code.
            Quality::Exact if sink.is_coarse() && transfer == Transfer::Srgb => 8,
            Quality::Exact => 3,
        };
        Self {
            wanted,
            origin: page.origin,
            limits: [
                limit(image.width, page.origin[0]),
                limit(image.height, page.origin[1]),
            ],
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
        for_each_stretch(chosen, pixels.len() as u32, |start, len| {
            if let Some(pixels) = pixels.get(start as usize..(start + len) as usize) {
                self.span(x + start as i32, y, pixels);
            }
        });
    }

    /// Paints four rows of 8 or 16 pixels with a blend of the colours at their corners, in reading
    /// order. Those pixels are painted that have a bit in `rows`, from bit `first` on.
    #[inline(never)]
    pub fn patch(
        &mut self,
        [x, top]: [i32; 2],
        [first, width]: [u32; 2],
        corners: &[Linear; 4],
        rows: &[u32],
    ) {
        let &[a, b, c, d] = corners;
        // Most are so gentle that the display would show one colour all the way across.
        let steps = self
            .steps_at(a)
            .map(|steps| (steps * self.hold) >> 2 & 0x0fff_0fff);
        let mut band = Band::new(steps, 1);
        band.admit_gap(a, b);
        band.admit_gap(c, d);
        let (x, top) = ((x + self.origin[0]) as u32, (top + self.origin[1]) as u32);
        if band.holds() {
            let mut colors = Ramp::new([a.midway(b), c.midway(d)], 4, 0);
            for (y, row) in (top..).zip(rows) {
                let color = colors.advance();
                for_each_stretch(row >> first, width, |start, len| {
                    self.sink.fill(x + start, y, len, color)
                });
            }
        } else {
            let (mut lefts, mut rights) = (Ramp::new([a, c], 4, 0), Ramp::new([b, d], 4, 0));
            for (y, row) in (top..).zip(rows) {
                let ends = [lefts.advance(), rights.advance()];
                for_each_stretch(row >> first, width, |start, len| {
                    self.sink
                        .ramp(x + start, y, len, Ramp::new(ends, 3 - width / 8, start));
                });
            }
        }
    }
}

/// Visits the start and the length of each stretch of set bits, among the lowest `count`.
#[inline(always)]
fn for_each_stretch(bits: u32, count: u32, mut visit: impl FnMut(u32, u32)) {
    let all = (1 << count) - 1;
    let mut bits = bits & all;
    while let Some(some) = NonZeroU32::new(bits) {
        // Adding the lowest bit carries it past the stretch.
        let carried = bits + (bits & bits.wrapping_neg());
        let (start, end) = match bits == all {
            true => (0, count),
            false => (some.trailing_zeros(), carried.trailing_zeros()),
        };
        visit(start, end - start);
        bits &= carried;
    }
}

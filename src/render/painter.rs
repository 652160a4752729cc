//! Handing the colours of a row to the sink: one by one, as a fill, or as a ramp between two.

use super::pipeline::Page;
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

/// Gathers the colours of the row in hand, and gives the sink those that it asked for.
pub struct Painter<'s> {
    /// The columns of `pixels` that are still to be handed on.
    pending: Run,
    /// The row, and the columns that are wanted.
    y: i32,
    pub wanted: Run,
    origin: [i32; 2],
    transfer: Transfer,
    /// A ramp may hold a colour while it changes by this many quarters of a step.
    hold: i32,
    sink: &'s mut dyn Sink,
    pixels: [Linear; 16],
}

/// 2¹² / n, for the lengths that ramps have.
static RECIPROCALS: [u16; 65] = {
    let (mut table, mut n) = ([0; 65], 1);
    while n < table.len() {
        table[n] = ((1 << 12) / n) as u16;
        n += 1;
    }
    table
};

impl<'s> Painter<'s> {
    #[inline(always)]
    pub fn new<N: Number>(page: &Page<'_, '_, N>, wanted: Run, sink: &'s mut dyn Sink) -> Self {
        let transfer = page.frame.setting.image.transfer;
        // Linear light is cut to its top bits, which alone may cost nearly a whole code.
        let is_coarse = sink.is_coarse() && transfer == Transfer::Srgb;
        let hold = if is_coarse { 8 } else { 3 };
        Self {
            pending: Run::new(0, 0),
            y: 0,
            wanted,
            origin: page.origin,
            transfer,
            hold,
            sink,
            pixels: [Linear::TRANSPARENT; 16],
        }
    }

    /// About one step of an 8-bit display at this much light, on the scale of [`Linear`].
    #[inline(always)]
    pub fn step_at(&self, light: i32) -> i32 {
        if self.transfer == Transfer::Linear {
            16
        } else {
            (1 + (light >> 5)).min(5 + (light >> 7))
        }
    }

    /// Goes on to row `y`. Whatever is pending must have been [flushed](Self::flush).
    #[inline(always)]
    pub fn start_row(&mut self, y: i32) {
        self.y = y;
    }

    /// Paints column `x`, which follows whatever is pending.
    #[inline(always)]
    pub fn push(&mut self, x: i32, color: Linear) {
        if self.pending.is_empty() {
            self.pending.start = x;
        }
        self.pixels[(x - self.pending.start) as usize % 16] = color;
        self.pending.end = x + 1;
        if self.pending.end - self.pending.start == 16 {
            self.flush();
        }
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        let (start, run) = (self.pending.start, self.pending.within(self.wanted));
        self.pending.start = self.pending.end;
        if !run.is_empty()
            && let Some(pixels) = self
                .pixels
                .get((run.start - start) as usize..(run.end - start) as usize)
        {
            self.sink.span(
                (run.start + self.origin[0]) as u32,
                (self.y + self.origin[1]) as u32,
                pixels,
            );
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, run: Run, color: Linear) {
        let run = run.within(self.wanted);
        if !run.is_empty() {
            self.sink.fill(
                (run.start + self.origin[0]) as u32,
                (self.y + self.origin[1]) as u32,
                (run.end - run.start) as u32,
                color,
            );
        }
    }

    /// Paints those columns of `run` that are `shown`, with colours that go evenly from `from` at
    /// its start to `to` at its end.
    #[inline(never)]
    pub fn ramp(&mut self, run: Run, shown: Run, from: Linear, to: Linear) {
        /// How many sixteenths of the way each column of a short ramp adds.
        const SIXTEENTHS: [u32; 5] = [0, 0, 8, 5, 4];
        let Some(&step) = SIXTEENTHS.get((run.end - run.start) as usize) else {
            return self.long_ramp(run, shown, from, to);
        };
        for x in run.start.max(shown.start)..run.end.min(shown.end) {
            self.push(x, from.towards(to, step * (x - run.start) as u32));
        }
    }

    #[inline(never)]
    fn long_ramp(&mut self, run: Run, shown: Run, from: Linear, to: Linear) {
        let (length, shown) = (run.end - run.start, run.within(shown));
        let (from, change) = (from.channels(), to.channels() - from.channels());
        let per_column = i32::from(RECIPROCALS[length as usize % RECIPROCALS.len()]);
        let (start, step) = (
            from.map(|light| light << 12),
            change.map(|change| change * per_column),
        );
        let color = |at: Rgb<i32>| Linear::within(at.map(|c| c >> 12));

        // Most ramps are so gentle that the display would show one colour for many columns.
        let steepest = change.r.abs().max(change.g.abs()).max(change.b.abs());
        let (mut width, mut excess, allowed) = (
            length,
            4 * steepest,
            self.hold * self.step_at(from.r.min(from.g).min(from.b)),
        );
        while excess > allowed && width >= 4 {
            (width, excess) = ((width + 1) >> 1, excess >> 1);
        }
        if width < 4 {
            let mut at = start + step.map(|step| step * (shown.start - run.start));
            for x in shown.start..shown.end {
                self.push(x, color(at));
                at += step;
            }
            return;
        }
        if !self.pending.is_empty() {
            self.flush();
        }
        let (mut x, mut at, step) = (
            run.start,
            start + step.map(|step| (step * (width - 1)) >> 1),
            step.map(|step| step * width),
        );
        while x < shown.end {
            self.fill(Run::new(x, x + width).within(shown), color(at));
            (x, at) = (x + width, at + step);
        }
    }
}

//! Finding the colours of a run from as few samples as will do.
//!
//! Two samples that lie close, had the same things happen to them and have like colours are blended.
//! Otherwise a third is taken between them. If the three colours lie on a line, those between are
//! taken to lie on it too, and if not, each half is treated the same way. This one rule serves
//! skies, floors, curved surfaces and mirrors, and draft quality is just a looser tolerance.

use super::painter::Painter;
use crate::bvh::Steps;
use crate::math::Rgb;
use crate::pixel::Linear;
use crate::raster::Run;

/// The colour at one column, and what tells whether others can be guessed from it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub x: i32,
    pub color: Linear,
    /// The [trail's](crate::integrator::Trail) hash.
    pub key: u32,
    /// On a shiny surface: where a mirror would send the ray, and how far that is from showing a
    /// highlight. Both are in steps of 2⁻¹⁴.
    pub mirrored: [i16; 3],
    pub from_highlight: i16,
}

impl Sample {
    pub const BLANK: Self = Self {
        x: 0,
        color: Linear::TRANSPARENT,
        key: 0,
        mirrored: [0; 3],
        from_highlight: 0,
    };
}

/// Fills in the sample at `sample.x` of the row in hand.
pub type Shader<'s> = &'s dyn Fn(&mut Sample);

/// How much may be guessed.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The most columns from one sample to the next, a power of two.
    pub stride: i32,
    /// How far the samples of odd rows are shifted, so that nothing small falls between rows.
    pub stagger: i32,
    /// Samples up to this many columns apart are blended, if they differ by no more than `likeness`
    /// steps of an 8-bit display.
    pub near: i32,
    pub likeness: i32,
    /// How far the middle one of three samples may be off their line, in such steps. The error
    /// that is left is a quarter of that.
    pub steps: i32,
    /// On a shiny surface, half the radius of a highlight, in steps of 2⁻¹⁴.
    pub highlight: i32,
}

/// How the colours between three samples can be guessed.
enum Fit {
    /// From the outer two alone.
    Line,
    /// From each with the middle one.
    Halves,
    None,
}

impl Tolerance {
    /// Whether the colours between two samples can be blended from theirs.
    #[inline(always)]
    fn blends(&self, a: &Sample, b: &Sample, painter: &Painter<'_>) -> bool {
        if b.x - a.x > self.near || a.key != b.key {
            return false;
        }
        let (from, to) = (a.color.channels(), b.color.channels());
        let Rgb { r, g, b: blue } = (to - from).map(i32::abs);
        r.max(g).max(blue) <= self.likeness * painter.step_at((from.r + from.g + from.b) >> 2)
            && (self.highlight == 0 || self.hides_no_highlight([a, a, b]))
    }

    #[inline(always)]
    fn judge(&self, [a, middle, b]: [&Sample; 3], painter: &Painter<'_>) -> Fit {
        let (first, length) = (middle.x - a.x, b.x - a.x);
        if a.key != middle.key || b.key != middle.key || length == 2 {
            return Fit::None;
        }
        let (start, seen) = (a.color.channels(), middle.color.channels());
        let off = ((seen - start).map(|c| c * length)
            - (b.color.channels() - start).map(|c| c * first))
        .map(i32::abs);
        let allowed = seen.map(|light| painter.step_at(light) * (self.steps * length));
        let is_within = |off: Rgb<i32>| {
            let room = allowed - off;
            (room.r | room.g | room.b) >= 0
        };
        if !is_within(off) || (self.highlight != 0 && !self.hides_no_highlight([a, middle, b])) {
            Fit::None
        } else if is_within(off.map(|off| 4 * off)) {
            Fit::Line
        } else {
            Fit::Halves
        }
    }

    /// A highlight cannot lie unseen between samples that are close beside its size, or far from it.
    #[inline(never)]
    fn hides_no_highlight(&self, [a, middle, b]: [&Sample; 3]) -> bool {
        let swing = |end: &Sample| {
            let Steps { x, y, z } = Steps::new(0, 1, 2).map(|axis| {
                (i32::from(end.mirrored[axis as usize]) - i32::from(middle.mirrored[axis as usize]))
                    .abs()
            });
            x + y + z
        };
        let swing = swing(a).max(swing(b));
        swing < self.highlight
            || 2 * i32::from(
                a.from_highlight
                    .min(middle.from_highlight)
                    .min(b.from_highlight),
            ) > swing
    }
}

/// Paints a run, a cell at a time. Only the columns in `shown` are wanted.
///
/// A cell's samples start with its first column and that of the next cell, as far as the run has
/// those. `cell_end` gives the latter.
#[inline(always)]
pub fn paint_run(
    shader: Shader<'_>,
    tolerance: &Tolerance,
    run: Run,
    shown: Run,
    (cell, mut cell_end): (i32, i32),
    is_odd_row: bool,
    painter: &mut Painter<'_>,
) {
    let (mut left, mut right) = (&mut { Sample::BLANK }, &mut { Sample::BLANK });
    let (last, between) = (
        run.end - 1,
        Between {
            shader,
            tolerance,
            shown,
        },
    );
    let phase = if is_odd_row { tolerance.stagger } else { 0 } - cell_end;
    left.x = run.start;
    shader(left);
    while left.x < last.min(shown.end) {
        right.x = (left.x + tolerance.stride - ((left.x + phase) & (tolerance.stride - 1)))
            .min(cell_end)
            .min(last);
        cell_end += if right.x == cell_end { cell } else { 0 };
        shader(right);
        between.paint(left, right, painter);
        core::mem::swap(&mut left, &mut right);
    }
    if left.x == last && last < shown.end {
        painter.push(last, left.color);
    }
}

struct Between<'b> {
    shader: Shader<'b>,
    tolerance: &'b Tolerance,
    shown: Run,
}

impl Between<'_> {
    /// Paints the columns from `left`'s up to `right`'s. Each call halves the way, so from a cell
    /// of 64 columns they are at most seven deep.
    #[inline(always)]
    fn paint(&self, left: &Sample, right: &Sample, painter: &mut Painter<'_>) {
        if right.x == left.x + 1 {
            if left.x >= self.shown.start && left.x < self.shown.end {
                painter.push(left.x, left.color);
            }
        } else {
            self.paint_wide(left, right, painter);
        }
    }

    #[inline(never)]
    fn paint_wide(&self, left: &Sample, right: &Sample, painter: &mut Painter<'_>) {
        let run = Run::new(left.x, right.x);
        if run.within(self.shown).is_empty() {
            return;
        } else if self.tolerance.blends(left, right, painter) {
            return painter.ramp(run, self.shown, left.color, right.color);
        }
        let mut middle = Sample {
            x: (left.x + right.x) >> 1,
            ..*left
        };
        (self.shader)(&mut middle);
        match self.tolerance.judge([left, &middle, right], painter) {
            Fit::Line => painter.ramp(
                Run::new(left.x, right.x),
                self.shown,
                left.color,
                right.color,
            ),
            Fit::Halves => {
                painter.ramp(
                    Run::new(left.x, middle.x),
                    self.shown,
                    left.color,
                    middle.color,
                );
                painter.ramp(
                    Run::new(middle.x, right.x),
                    self.shown,
                    middle.color,
                    right.color,
                );
            }
            Fit::None => {
                self.paint(left, &middle, painter);
                self.paint(&middle, right, painter);
            }
        }
    }
}

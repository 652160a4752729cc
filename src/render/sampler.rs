//! Finding the colours of a run from as few samples as will do.
//!
//! Between two samples, a third is taken. If all three had the same things happen to them and
//! their colours lie on a line, those between are taken to lie on it too. If not, each half is
//! treated the same way. This one rule serves skies, floors and curved surfaces, and draft quality
//! is just a looser tolerance.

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
    /// The most columns from one sample to the next.
    pub stride: i32,
    /// How far the middle one of three samples may be off their line, in steps of an 8-bit display.
    /// The error that is left is a quarter of that.
    pub steps: i32,
    /// On a shiny surface, half the radius of a highlight, in steps of 2⁻¹⁴.
    pub highlight: i32,
    /// If not zero, samples are taken at columns that are this much beyond a multiple of four.
    pub stagger: i32,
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
    #[inline(always)]
    fn judge(&self, [a, middle, b]: [&Sample; 3], painter: &Painter<'_>) -> Fit {
        let (first, length) = (middle.x - a.x, b.x - a.x);
        if a.key != middle.key || b.key != middle.key || first.max(length - first) > self.stride {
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
    painter: &mut Painter<'_>,
) {
    let (mut left, mut right) = (&mut { Sample::BLANK }, &mut { Sample::BLANK });
    let last = run.end - 1;
    left.x = run.start;
    shader(left);
    while left.x < last.min(shown.end) {
        right.x = cell_end.min(last);
        cell_end += cell;
        shader(right);
        Between {
            shader,
            tolerance,
            shown,
        }
        .paint(left, right, painter);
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
    #[inline(never)]
    fn paint(&self, left: &Sample, right: &Sample, painter: &mut Painter<'_>) {
        let length = right.x - left.x;
        if right.x <= self.shown.start || left.x >= self.shown.end {
            return;
        } else if length == 1 {
            return painter.push(left.x, left.color);
        }
        let mut middle = Sample {
            x: left.x + (length >> 1),
            ..*left
        };
        if self.tolerance.stagger != 0 && length > 4 {
            middle.x += 2 - ((middle.x + 2 - self.tolerance.stagger) & 3);
        }
        (self.shader)(&mut middle);
        match if length == 2 {
            Fit::None
        } else {
            self.tolerance.judge([left, &middle, right], painter)
        } {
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

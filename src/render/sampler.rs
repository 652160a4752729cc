//! Finding the colours of a run from as few samples as will do.
//!
//! Between two samples, a third is taken. If all three had the same things happen to them and
//! their colours lie on a line, those between are taken to lie on it too. If not, each half is
//! treated the same way. This one rule serves skies, floors and curved surfaces, and draft quality
//! is just a looser tolerance.

use super::painter::Painter;
use crate::bvh::Steps;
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

/// Something with a colour at each column of the row in hand.
pub trait Shader {
    /// Fills in the sample at `sample.x`.
    fn sample(&self, sample: &mut Sample);
}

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

impl Tolerance {
    /// Whether the colours between three samples can be guessed.
    #[inline(always)]
    fn allows(&self, [a, middle, b]: [&Sample; 3], painter: &Painter<'_>) -> bool {
        let (first, length) = (middle.x - a.x, b.x - a.x);
        if a.key != middle.key || b.key != middle.key || first.max(length - first) > self.stride {
            return false;
        }
        let (start, seen) = (a.color.channels(), middle.color.channels());
        let off = ((seen - start).map(|c| c * length)
            - (b.color.channels() - start).map(|c| c * first))
        .map(i32::abs);
        let room = seen.map(|light| painter.step_at(light) * self.steps * length) - off;
        (room.r | room.g | room.b) >= 0
            && (self.highlight == 0 || self.hides_no_highlight([a, middle, b]))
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
#[inline(never)]
pub fn paint_run(
    shader: &dyn Shader,
    tolerance: &Tolerance,
    run: Run,
    shown: Run,
    (cell, mut cell_end): (i32, i32),
    painter: &mut Painter<'_>,
) {
    // The samples that are still ahead, nearest last. Each halves the way to the one before it.
    let mut ahead = [Sample::BLANK; 8];
    let (mut left, last) = (
        Sample {
            x: run.start,
            ..Sample::BLANK
        },
        run.end - 1,
    );
    shader.sample(&mut left);
    while left.x < last.min(shown.end) {
        ahead[0].x = cell_end.min(last);
        cell_end += cell;
        shader.sample(&mut ahead[0]);
        let mut depth = 0;
        while let Some([.., right, middle]) = ahead.get_mut(..depth + 2) {
            let length = right.x - left.x;
            if right.x <= shown.start || left.x >= shown.end {
            } else if length == 1 {
                painter.push(left.x, left.color);
            } else {
                middle.x = left.x + length / 2;
                if tolerance.stagger != 0 && length > 4 {
                    middle.x += 2 - ((middle.x + 2 - tolerance.stagger) & 3);
                    middle.x += if middle.x <= left.x { 4 } else { 0 };
                }
                shader.sample(middle);
                if length == 2 || !tolerance.allows([&left, middle, right], painter) {
                    depth += 1;
                    continue;
                }
                painter.ramp(Run::new(left.x, middle.x), shown, left.color, middle.color);
                painter.ramp(
                    Run::new(middle.x, right.x),
                    shown,
                    middle.color,
                    right.color,
                );
            }
            left = *right;
            if depth == 0 {
                break;
            }
            depth -= 1;
        }
    }
    if left.x == last && last < shown.end {
        painter.push(last, left.color);
    }
    painter.flush();
}

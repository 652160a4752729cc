//! Straight lines across the picture, and the endless plane whose horizon is one.

use super::{Raster, Run};
use crate::math::{Number, Plane, Real, Scalar, Unit, Vector};

/// The function `x * column + y * row + z` of a sample, and the line on which that is zero.
#[derive(Clone, Copy, Debug)]
pub struct Line<R>(pub Vector<R>);

impl<R: Real> Line<R> {
    /// The function along row `y`: its value at column 0, and its change for each column.
    #[inline(always)]
    pub fn along_row(&self, y: R) -> [R; 2] {
        [self.0.y * y + self.0.z, self.0.x]
    }

    /// The columns of row `y` at which the function is positive.
    #[inline(always)]
    pub fn positive_in_row(&self, y: i32) -> Run {
        Self::positive(self.along_row(R::whole(y)))
    }

    /// The columns of a row at which `value + change * column` is positive.
    #[inline(never)]
    pub fn positive([value, change]: [R; 2]) -> Run {
        if change.is_positive() {
            Run::new((-value / change).column(), i32::MAX)
        } else if (-change).is_positive() {
            Run::new(i32::MIN, (-value / change).column())
        } else if value.is_positive() {
            Run::new(i32::MIN, i32::MAX)
        } else {
            Run::NONE
        }
    }
}

impl<N: Number> Raster<'_, N> {
    /// Draws the whole plane z = 0 of the shape's space.
    pub fn plane(&mut self) {
        // The plane's points (s, t, 1) go to the picture by a 3×3 matrix. The rows of its inverse
        // give s, t and 1 for a sample, all over the same factor, which is positive ahead.
        let [x, y, w, depth] = &self.view.rows;
        let column = |of: fn(&Plane<N::Real>) -> N::Real| {
            let column = Vector::new(of(x), of(y), of(w));
            let factor = N::Real::power_of_two(-column.max_abs().octave());
            (column.scale(factor), of(depth) * factor, factor)
        };
        let (s, t, one) = (
            column(|row| row.normal.x),
            column(|row| row.normal.y),
            column(|row| row.offset),
        );
        let weight = N::Real::cross(&s.0, &t.0);
        let volume = weight.dot(one.0);
        if volume == Scalar::ZERO {
            return;
        }
        let sign = if volume.is_negative() {
            -N::Real::ONE
        } else {
            Unit::ONE
        };
        let depth = (weight.scale(one.1))
            .add_scaled(&N::Real::cross(&t.0, &one.0), s.1)
            .add_scaled(&N::Real::cross(&one.0, &s.0), t.1)
            .scale(sign);
        let weight = weight.scale(sign * one.2);
        let [least, most] = self.view.depths;
        let limits = [
            weight,
            depth.add_scaled(&weight, -least),
            (-depth).add_scaled(&weight, most),
        ];

        self.coverage.fill(&self.window);
        let count = 2 + usize::from(self.view.ends());
        for (y, run) in (self.window.top..self.window.bottom).zip(&mut self.coverage.runs) {
            for &limit in &limits[..count] {
                *run = run.within(Line(limit).positive_in_row(y));
            }
        }
    }
}

//! The samples that a convex figure covers.

use core::ops::Range;

use crate::math::Side;

/// The most rows in a window: a strip of eight, and one more for outlines to look at.
pub const ROWS: usize = 9;

/// A rectangle of samples: columns `left..right` of rows `top..bottom`.
///
/// They count from the middle of the page, the fixed square of the picture that the window lies
/// in, which keeps the numbers small however large the picture is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

/// The columns `start..end` of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: i32,
    pub end: i32,
}

impl Run {
    /// No columns, in a form that any others replace when it is [widened](Self::widen).
    pub const NONE: Self = Self {
        start: i32::MAX,
        end: i32::MIN,
    };

    #[inline(always)]
    pub const fn new(start: i32, end: i32) -> Self {
        Self { start, end }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// The columns that it has in common with `other`.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self::new(self.start.max(other.start), self.end.min(other.end))
    }

    #[inline(always)]
    pub fn moved(self, columns: i32) -> Self {
        Self::new(self.start + columns, self.end + columns)
    }

    /// Takes in `other`, and whatever lies between.
    #[inline(always)]
    pub fn widen(&mut self, other: Self) {
        *self = Self::new(self.start.min(other.start), self.end.max(other.end));
    }
}

impl Window {
    #[inline(always)]
    pub fn columns(&self) -> Run {
        Run::new(self.left, self.right)
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        (self.right - self.left) as u32
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        ((self.bottom - self.top) as usize).min(ROWS)
    }
}

/// One run in each row of a window. Runs may reach beyond its sides.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// The rows that may have a run, counted from the window's top.
    pub rows: Range<usize>,
    /// The least and the greatest depth of what is covered, in working units.
    pub depths: [i32; 2],
    /// The samples in the box around the whole figure, if that is known.
    pub size: u32,
    /// The side of a flat figure that shows.
    pub side: Side,
    pub runs: [Run; ROWS],
}

impl Coverage {
    /// Depths that rule nothing out.
    pub const ANY_DEPTH: [i32; 2] = [-1 << 30, 1 << 30];

    pub const EMPTY: Self = Self {
        rows: Range {
            start: ROWS,
            end: 0,
        },
        depths: Self::ANY_DEPTH,
        size: u32::MAX,
        side: Side::Outside,
        runs: [Run::NONE; ROWS],
    };

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows.start >= self.rows.end
    }

    /// Each row that may have a run, with that run.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Run)> {
        (self.rows.start..).zip(self.runs.get(self.rows.clone()).unwrap_or_default())
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.rows, self.size) = (Self::EMPTY.rows, u32::MAX);
    }

    /// Takes in a run of a row. The rows that this adds in between are empty.
    #[inline(always)]
    pub fn widen(&mut self, row: usize, run: Run) {
        if self.is_empty() {
            self.rows = row..row;
        }
        let new = if row < self.rows.start {
            row..self.rows.start
        } else {
            self.rows.end..row + 1
        };
        self.runs.get_mut(new).unwrap_or_default().fill(Run::NONE);
        self.rows = self.rows.start.min(row)..self.rows.end.max(row + 1);
        self.runs[row].widen(run);
    }

    /// Covers the whole window, at any depth.
    pub fn fill(&mut self, window: &Window) {
        (self.rows, self.depths) = (0..window.height(), Self::ANY_DEPTH);
        self.runs[..window.height()].fill(window.columns());
    }
}

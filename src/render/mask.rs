//! A bit for each sample of a window.

use super::row::COLUMNS;
use crate::raster::{ROWS, Run, Window};

const WORDS: usize = COLUMNS / 32;

/// Some of the samples of a window.
pub struct Mask {
    /// A bit for each row that has any.
    pub rows: u32,
    left: i32,
    top: i32,
    words: [[u32; WORDS]; ROWS],
}

impl Mask {
    pub fn new(window: &Window) -> Self {
        Self {
            rows: 0,
            left: window.left,
            top: window.top,
            words: [[0; WORDS]; ROWS],
        }
    }

    #[inline(never)]
    pub fn clear(&mut self) {
        for words in &mut self.words {
            if self.rows & 1 != 0 {
                *words = [0; WORDS];
            }
            self.rows >>= 1;
            if self.rows == 0 {
                return;
            }
        }
    }

    /// Adds a run of row `y`, which must not be empty and must lie in the window.
    #[inline(never)]
    pub fn add(&mut self, y: i32, run: Run) {
        let (row, first, last) = (
            (y - self.top) as usize,
            (run.start - self.left) as usize,
            (run.end - 1 - self.left) as usize,
        );
        let Some([before @ .., end]) = self
            .words
            .get_mut(row)
            .and_then(|words| words.get_mut(first / 32..=last / 32))
        else {
            return;
        };
        let mut bits = u32::MAX << (first % 32);
        for word in before {
            *word |= core::mem::replace(&mut bits, u32::MAX);
        }
        *end |= bits & u32::MAX >> (31 - last % 32);
        self.rows |= 1 << row;
    }

    /// Whether it has a sample of the window.
    #[inline(always)]
    pub fn has(&self, x: i32, y: i32) -> bool {
        let (row, at) = ((y - self.top) as usize, (x - self.left) as usize);
        (self.words.get(row)).is_some_and(|words| words[at / 32 % WORDS] >> (at % 32) & 1 != 0)
    }

    /// Whether it has the first sample of a run in a row, and the column at which that changes or
    /// the run ends.
    #[inline(never)]
    pub fn stretch(&self, row: usize, run: Run) -> (bool, i32) {
        let word = |at: i32| {
            self.words
                .get(row)
                .and_then(|words| words.get(at as usize / 32))
                .map_or(0, |word| *word)
        };
        let mut at = run.start - self.left;
        let is_set = word(at) >> (at & 31) & 1 != 0;
        while at + self.left < run.end {
            let others = (if is_set { !word(at) } else { word(at) }) >> (at & 31);
            if others != 0 {
                at += others.trailing_zeros() as i32;
                break;
            }
            at = (at | 31) + 1;
        }
        (is_set, run.end.min(at + self.left))
    }
}

//! One row of the visibility buffer.
//!
//! A row has a bit for each column at which a span ends, and keeps the span's face at that column.
//! So finding, cutting or covering a span costs the same however long it is, and however many the
//! row has.

use core::num::NonZeroU32;

/// The most columns in a window.
pub const COLUMNS: usize = 256;

/// The face that a blank row shows.
pub const BACKGROUND: u8 = 0;

/// The spans of one row. Columns count from the window's left side.
#[derive(Clone, Copy)]
// A Cortex-M0 reaches only the first fields in one instruction.
#[repr(C)]
pub struct Row {
    /// The columns `tail..width` show the background, and need no search.
    tail: u16,
    width: u16,
    ends: [u32; COLUMNS / 32],
    faces: [u8; COLUMNS],
}

impl Row {
    pub const BLANK: Self = Self {
        ends: [0; COLUMNS / 32],
        tail: 0,
        width: 0,
        faces: [0; COLUMNS],
    };

    /// Shows the background in so many columns.
    #[inline(always)]
    pub fn clear(&mut self, width: u32) {
        if self.tail != 0 {
            (self.ends, self.tail) = ([0; COLUMNS / 32], 0);
        }
        self.width = width as u16;
    }

    /// The face that column `x` shows, and the column after its span.
    #[inline(always)]
    pub fn at(&self, mut x: u32) -> (u8, u32) {
        if x >= self.tail.into() {
            return (BACKGROUND, self.width.into());
        }
        let mut bits = self.ends[x as usize % COLUMNS / 32] >> (x % 32);
        loop {
            if let Some(bits) = NonZeroU32::new(bits) {
                x += bits.trailing_zeros();
                return (self.faces[x as usize % COLUMNS], x + 1);
            }
            x = (x | 31) + 1;
            bits = self.ends[x as usize % COLUMNS / 32];
        }
    }

    /// Shows the `new` face in the columns `start..end` of a span of the `old` one.
    #[inline(always)]
    pub fn show(&mut self, start: u32, end: u32, old: u8, new: u8) {
        if let Some(before) = start.checked_sub(1) {
            let before = before as usize % COLUMNS;
            let (ends, bit) = (&mut self.ends[before / 32], 1 << (before % 32));
            if *ends & bit == 0 {
                (*ends, self.faces[before]) = (*ends | bit, old);
            } else if self.faces[before] == new {
                *ends ^= bit;
            }
        }
        self.tail = end.max(self.tail.into()) as u16;
        let last = (end - 1) as usize % COLUMNS;
        self.ends[last / 32] |= 1 << (last % 32);
        self.faces[last] = new;
    }
}

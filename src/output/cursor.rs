//! A place in a strip's buffer.

use core::marker::PhantomData;

use super::layout::Layout;

/// The pixel of a buffer that colours are stored from, rightwards.
pub(crate) struct Cursor<'a, C, L: Layout<C>> {
    /// The buffer from this line on.
    lines: &'a mut [L::Unit],
    column: usize,
    /// The row within the line.
    row: usize,
    format: PhantomData<C>,
}

impl<'a, C, L: Layout<C>> Cursor<'a, C, L> {
    #[inline(always)]
    pub(super) fn new(data: &'a mut [L::Unit], stride: usize, column: usize, row: usize) -> Self {
        // Unless pixels share units, lines may as well start at the column, which saves a check.
        let (skipped, column) = match L::line_len(1) {
            units if L::line_len(8) == 8 * units => (column.wrapping_mul(units), 0),
            _ => (0, column),
        };
        let start = (row / L::ROWS).wrapping_mul(stride).wrapping_add(skipped);
        Self {
            lines: data.get_mut(start..).unwrap_or_default(),
            column,
            row: row % L::ROWS,
            format: PhantomData,
        }
    }

    /// Stores `colors`, which must all lie in the strip. The cursor stays.
    #[inline(always)]
    pub fn write(&mut self, colors: impl ExactSizeIterator<Item = C>) {
        L::write(self.lines, self.column, self.row, colors);
    }

    /// Like [`write`](Self::write), for `len` pixels whose colours follow from their number.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, color: impl Fn(usize) -> C) {
        L::fill(self.lines, self.column, self.row, len, color);
    }
}

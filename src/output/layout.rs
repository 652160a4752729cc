//! How pixels lie in a buffer: as typed colours, or as the bytes that a display's bus takes.
//!
//! | Layout | Buffer | For |
//! | --- | --- | --- |
//! | [`Typed`] | `[C]` | `fill_contiguous`, or a driver that takes colours |
//! | [`BigEndian`] | `[u8]` | MIPI panels (ST7789, ILI9341, GC9A01), e-paper, grey OLEDs, PPM |
//! | [`LittleEndian`] | `[u8]` | 16-bit buses, LCD controllers that scan out of RAM |
//! | [`Pages`] | `[u8]` | SSD1306, SH1106 and ST7565 |

use crate::pixel::RawColor;

/// An arrangement of colours `C` in a buffer.
///
/// A buffer is a sequence of *lines*, each of which holds [`ROWS`](Self::ROWS) rows of pixels.
/// Pixels that lie beyond the end of a line are ignored.
pub trait Layout<C>: Copy {
    /// What the buffer is a slice of.
    type Unit;

    /// Rows of pixels in one line.
    const ROWS: usize = 1;

    /// Units in a line of `width` pixels.
    fn line_len(width: usize) -> usize;

    /// Stores `colors` in `row` of a line, from `column` rightwards.
    fn write(
        line: &mut [Self::Unit],
        column: usize,
        row: usize,
        colors: impl ExactSizeIterator<Item = C>,
    );

    /// Like [`write`](Self::write), for `len` pixels of about one colour, which is how most of a
    /// picture is stored. Builds for size unroll no loops, so this is worth writing out.
    #[doc(hidden)]
    #[inline(always)]
    fn fill(
        line: &mut [Self::Unit],
        column: usize,
        row: usize,
        len: usize,
        color: impl Fn(usize) -> C,
    ) {
        Self::write(line, column, row, (0..len).map(color));
    }

    /// The colour stored at `column` in `row` of a line.
    fn read(line: &[Self::Unit], column: usize, row: usize) -> Option<C>;
}

/// One colour value per pixel, row by row.
#[derive(Clone, Copy, Debug)]
pub struct Typed;

impl<C: Copy> Layout<C> for Typed {
    type Unit = C;

    fn line_len(width: usize) -> usize {
        width
    }

    #[inline(always)]
    fn write(line: &mut [C], column: usize, _: usize, colors: impl ExactSizeIterator<Item = C>) {
        for (pixel, color) in from(line, column).iter_mut().zip(colors) {
            *pixel = color;
        }
    }

    #[inline(always)]
    fn fill(line: &mut [C], column: usize, _: usize, len: usize, color: impl Fn(usize) -> C) {
        fill_units(from(line, column), len, color);
    }

    fn read(line: &[C], column: usize, _: usize) -> Option<C> {
        line.get(column).copied()
    }
}

/// Rows of packed bytes, exactly as embedded-graphics' `Framebuffer` has them.
///
/// Pixels of 1, 2 or 4 bits fill a byte from its high end, and each row starts on a new byte.
/// Wider pixels have the byte order of [`BigEndian`] or [`LittleEndian`].
#[derive(Clone, Copy, Debug)]
pub struct Rows<const BIG_ENDIAN: bool>;

/// [`Rows`] with the high byte of each pixel first: `Rgb888` is red, green, blue.
#[expect(non_upper_case_globals, reason = "stands for a unit struct")]
pub const BigEndian: Rows<true> = Rows;

/// [`Rows`] with the low byte of each pixel first.
#[expect(non_upper_case_globals, reason = "stands for a unit struct")]
pub const LittleEndian: Rows<false> = Rows;

impl<const BIG_ENDIAN: bool> Rows<BIG_ENDIAN> {
    /// A colour of `N` bytes in this order.
    #[inline(always)]
    fn bytes<C: RawColor, const N: usize>(color: C) -> [u8; N] {
        let word = if BIG_ENDIAN {
            (color.to_bits() << (32 - 8 * N)).to_be_bytes()
        } else {
            color.to_bits().to_le_bytes()
        };
        word.first_chunk().copied().unwrap_or([0; N])
    }

    /// Stores pixels of `N` bytes.
    #[inline(always)]
    fn write_wide<C: RawColor, const N: usize>(
        line: &mut [u8],
        column: usize,
        colors: impl Iterator<Item = C>,
    ) {
        let (pixels, _) = from(line, N * column).as_chunks_mut::<N>();
        for (pixel, color) in pixels.iter_mut().zip(colors) {
            *pixel = Self::bytes(color);
        }
    }
}

impl<C: RawColor, const BIG_ENDIAN: bool> Layout<C> for Rows<BIG_ENDIAN> {
    type Unit = u8;

    fn line_len(width: usize) -> usize {
        width.saturating_mul(C::BITS).div_ceil(8)
    }

    #[inline(always)]
    fn write(line: &mut [u8], column: usize, _: usize, colors: impl ExactSizeIterator<Item = C>) {
        match C::BITS {
            ..8 => write_narrow(line, column, colors),
            8 => Self::write_wide::<C, 1>(line, column, colors),
            16 => Self::write_wide::<C, 2>(line, column, colors),
            24 => Self::write_wide::<C, 3>(line, column, colors),
            _ => Self::write_wide::<C, 4>(line, column, colors),
        }
    }

    #[inline(always)]
    fn fill(line: &mut [u8], column: usize, row: usize, len: usize, color: impl Fn(usize) -> C) {
        let units = from(line, column * C::BITS / 8);
        match C::BITS {
            8 => fill_units(units.as_chunks_mut::<1>().0, len, |i| Self::bytes(color(i))),
            16 => fill_units(units.as_chunks_mut::<2>().0, len, |i| Self::bytes(color(i))),
            24 => fill_units(units.as_chunks_mut::<3>().0, len, |i| Self::bytes(color(i))),
            _ => Self::write(line, column, row, (0..len).map(color)),
        }
    }

    fn read(line: &[u8], column: usize, _: usize) -> Option<C> {
        let start = column * C::BITS;
        let bytes = line.get(start / 8..(start + C::BITS).div_ceil(8))?;
        let place = |(index, &byte): (usize, &u8)| match C::BITS {
            ..8 => u32::from(byte) >> (8 - C::BITS - start % 8),
            _ if BIG_ENDIAN => u32::from(byte) << (C::BITS - 8 - 8 * index),
            _ => u32::from(byte) << (8 * index),
        };
        Some(C::from_bits(bytes.iter().enumerate().map(place).sum()))
    }
}

/// Stores pixels that share bytes, and keeps their neighbours at both ends.
#[inline(always)]
fn write_narrow<C: RawColor>(
    line: &mut [u8],
    column: usize,
    colors: impl ExactSizeIterator<Item = C>,
) {
    let (start, end) = (column * C::BITS, (column + colors.len()) * C::BITS);
    let Some(bytes @ &mut [first, ..]) = line.get_mut(start / 8..end.div_ceil(8)) else {
        return;
    };
    let mut bytes = bytes.iter_mut();
    // Pixels are shifted in behind a marker bit, which reaches bit 8 when a byte is complete.
    let mut pending = (0x100 | u32::from(first)) >> (8 - start % 8);
    for color in colors {
        pending = pending << C::BITS | color.to_bits();
        if pending >= 0x100 {
            let Some(byte) = bytes.next() else { return };
            *byte = pending as u8;
            pending = 1;
        }
    }
    if let Some(last) = bytes.next() {
        let kept = 8 - end % 8;
        *last = (pending << kept | u32::from(*last) & ((1 << kept) - 1)) as u8;
    }
}

/// One bit per pixel in pages of eight rows, as the SSD1306 has them.
///
/// A byte is a column of a page, with the top pixel in bit 0. Pages count from the top of the
/// rendered area, so start areas at a multiple of eight rows.
#[derive(Clone, Copy, Debug)]
pub struct Pages;

impl Pages {
    #[inline(always)]
    fn set(byte: &mut u8, row: usize, color: impl RawColor) {
        let bit = 1 << (row % 8);
        *byte = *byte & !bit | (color.to_bits() as u8 * bit);
    }
}

impl<C: RawColor> Layout<C> for Pages {
    type Unit = u8;

    const ROWS: usize = 8;

    fn line_len(width: usize) -> usize {
        const { assert!(C::BITS == 1, "`Pages` holds colours of one bit") };
        width
    }

    #[inline(always)]
    fn write(line: &mut [u8], column: usize, row: usize, colors: impl ExactSizeIterator<Item = C>) {
        for (byte, color) in from(line, column).iter_mut().zip(colors) {
            Self::set(byte, row, color);
        }
    }

    fn read(line: &[u8], column: usize, row: usize) -> Option<C> {
        let byte = line.get(column)?;
        Some(C::from_bits(u32::from(byte >> (row % 8))))
    }
}

/// Stores `len` units, eight at a time. The last eight overlap those before, which needs no loop.
#[inline(always)]
fn fill_units<T>(units: &mut [T], len: usize, unit: impl Fn(usize) -> T) {
    let Some(units) = units.get_mut(..len) else {
        return;
    };
    let eight = |first: usize| {
        [
            unit(first),
            unit(first + 1),
            unit(first + 2),
            unit(first + 3),
            unit(first + 4),
            unit(first + 5),
            unit(first + 6),
            unit(first + 7),
        ]
    };
    let Some(last) = units.last_chunk_mut() else {
        return units
            .iter_mut()
            .enumerate()
            .for_each(|(index, slot)| *slot = unit(index));
    };
    *last = eight(len - 8);
    for (index, chunk) in units.as_chunks_mut().0.iter_mut().enumerate() {
        *chunk = eight(8 * index);
    }
}

/// The units from `start` on, if there are any.
#[inline(always)]
fn from<T>(line: &mut [T], start: usize) -> &mut [T] {
    line.get_mut(start..).unwrap_or_default()
}

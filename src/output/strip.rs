//! A buffer that holds one rectangle of the screen.

use core::marker::PhantomData;

use embedded_graphics::{geometry::Size, primitives::Rectangle};

use super::OutputError;
use super::cursor::Cursor;
use super::layout::Layout;
use crate::pixel::Area;

/// A caller's buffer that holds one rectangle of the screen, as colours `C` in layout `L`.
///
/// A strip is a `DrawTarget` in screen coordinates that ignores whatever falls outside it. Draw
/// the same text on every strip before it is sent, and the text never flickers.
///
/// ```
/// # use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
/// # use embedded_raytracer::{Color, PixelFn, ToPicture, encoder::RGB565, layout::BigEndian};
/// # let frame = PixelFn::new(Size::new(240, 240), |_, _| Color::new(0.0, 0.0, 1.0));
/// let area = Rectangle::new(Point::new(100, 50), Size::new(2, 1));
/// let mut buffer = [0; 64];
///
/// let mut strip = frame.picture(RGB565).render_bytes(area, BigEndian, &mut buffer)?;
/// let Ok(()) = Pixel(Point::new(101, 50), Rgb565::RED).draw(&mut strip);
///
/// assert_eq!(strip.data(), [0x00, 0x1f, 0xf8, 0x00]);
/// # Ok::<(), embedded_raytracer::OutputError>(())
/// ```
pub struct Strip<'a, C, L: Layout<C>> {
    area: Rectangle,
    /// Exactly as long as the area needs.
    data: &'a mut [L::Unit],
    stride: usize,
    format: PhantomData<(C, L)>,
}

impl<'a, C, L: Layout<C>> Strip<'a, C, L> {
    /// Takes the start of `buffer` as `area`, with no gap between lines. The contents are kept.
    ///
    /// # Errors
    ///
    /// If the buffer is too short.
    #[inline]
    pub fn new(area: Rectangle, layout: L, buffer: &'a mut [L::Unit]) -> Result<Self, OutputError> {
        Self::with_stride(area, layout, buffer, L::line_len(area.size.width as usize))
    }

    /// Takes `buffer` as `area`, with each line `stride` elements after the one before, such as a
    /// window in a frame buffer. What lies between the lines is never touched.
    ///
    /// # Errors
    ///
    /// If the buffer is too short, or the stride is shorter than a line.
    #[inline]
    pub fn with_stride(
        area: Rectangle,
        _layout: L,
        buffer: &'a mut [L::Unit],
        stride: usize,
    ) -> Result<Self, OutputError> {
        let line = L::line_len(area.size.width as usize);
        if stride < line {
            return Err(OutputError::StrideTooShort {
                needed: line,
                stride,
            });
        }
        let needed = match (area.size.height as usize).div_ceil(L::ROWS) {
            lines if lines == 0 || line == 0 => 0,
            lines => (lines - 1).saturating_mul(stride).saturating_add(line),
        };
        let len = buffer.len();
        let data = buffer
            .get_mut(..needed)
            .ok_or(OutputError::BufferTooShort { needed, len })?;
        Ok(Self {
            area,
            data,
            stride,
            format: PhantomData,
        })
    }

    /// The rectangle of the screen that the strip holds.
    pub fn area(&self) -> Rectangle {
        self.area
    }

    /// The part of the buffer that is in use: what to send to the display.
    pub fn data(&self) -> &[L::Unit] {
        self.data
    }

    /// Like [`data`](Self::data), for as long as the buffer was borrowed, as a DMA transfer needs.
    pub fn into_data(self) -> &'a mut [L::Unit] {
        self.data
    }

    /// The strip's area, if all of it lies in a picture of this size.
    #[inline]
    pub(super) fn area_within(&self, picture: Size) -> Result<Area, OutputError> {
        let Rectangle { top_left, size } = self.area;
        let end = |start: i32, len: u32, limit: u32| {
            u32::try_from(start)
                .ok()?
                .checked_add(len)
                .filter(|&end| end <= limit)
        };
        let right = end(top_left.x, size.width, picture.width);
        let bottom = end(top_left.y, size.height, picture.height);
        let (right, bottom) = right.zip(bottom).ok_or(OutputError::OutsidePicture {
            area: self.area,
            picture,
        })?;
        Ok(Area {
            left: top_left.x as u32,
            top: top_left.y as u32,
            right,
            bottom,
        })
    }

    /// The same strip for a shorter time, to hold by value.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Strip<'_, C, L> {
        Strip {
            data: self.data,
            ..*self
        }
    }

    /// The place of a point of the screen that lies in the strip.
    #[inline(always)]
    pub(crate) fn cursor(&mut self, x: u32, y: u32) -> Cursor<'_, C, L> {
        let (column, row) = self.offset(x, y);
        Cursor::new(self.data, self.stride, column, row)
    }

    /// The colour at a point of the screen that lies in the strip.
    pub(crate) fn read(&self, x: u32, y: u32) -> Option<C> {
        let (column, row) = self.offset(x, y);
        let line = self.data.get((row / L::ROWS).wrapping_mul(self.stride)..)?;
        L::read(line, column, row % L::ROWS)
    }

    /// A point's column and row in the strip.
    #[inline(always)]
    fn offset(&self, x: u32, y: u32) -> (usize, usize) {
        let corner = self.area.top_left;
        (
            x.wrapping_sub(corner.x as u32) as usize,
            y.wrapping_sub(corner.y as u32) as usize,
        )
    }
}

impl<C, L: Layout<C>> core::fmt::Debug for Strip<'_, C, L> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Strip")
            .field("area", &self.area)
            .field("stride", &self.stride)
            .finish_non_exhaustive()
    }
}

//! Cutting a screen into strips.

use core::ops::Range;

use embedded_graphics::{
    geometry::{Point, Size},
    primitives::Rectangle,
};

use crate::pixel::Area;

/// As many rows as the renderer works on at a time.
pub(crate) const BAND_ROWS: usize = 8;

/// Cuts `area` at each multiple of [`BAND_ROWS`].
#[inline(always)]
pub(crate) fn bands(mut area: Area) -> impl Iterator<Item = Area> {
    core::iter::from_fn(move || {
        let bottom = area.bottom.min((area.top | (BAND_ROWS as u32 - 1)) + 1);
        let band = Area { bottom, ..area };
        area.top = bottom;
        (band.top < band.bottom).then_some(band)
    })
}

/// The strips of a screen, from top to bottom: the areas to render one after another.
///
/// Strips of 8 rows, or a multiple of 8, are the cheapest to trace.
///
/// ```
/// # use embedded_graphics::prelude::*;
/// # use embedded_raytracer::Strips;
/// let heights = Strips::new(Size::new(128, 20), 8).map(|area| area.size.height);
/// assert!(heights.eq([8, 8, 4]));
/// ```
#[derive(Clone, Debug)]
pub struct Strips {
    width: u16,
    height: u16,
    rows: u16,
    /// The numbers of the strips that are still to come.
    left: Range<u16>,
    round: bool,
}

impl Strips {
    /// Cuts a screen into strips of `rows` rows, and at least one. The last may be shorter.
    ///
    /// No picture is larger than 65,535 pixels each way, so a screen is cut off there.
    pub const fn new(screen: Size, rows: u32) -> Self {
        const fn narrow(pixels: u32) -> u16 {
            if pixels > u16::MAX as u32 {
                u16::MAX
            } else {
                pixels as u16
            }
        }
        let (width, height) = (narrow(screen.width), narrow(screen.height));
        let rows = if rows == 0 { 1 } else { narrow(rows) };
        let count = if width == 0 { 0 } else { height.div_ceil(rows) };
        Self {
            width,
            height,
            rows,
            left: 0..count,
            round: false,
        }
    }

    /// Narrows each strip to what a round panel shows of it, so the corners are neither traced
    /// nor sent.
    ///
    /// The panel is the circle whose diameter is the screen's longer side. Every pixel that it
    /// touches is kept.
    ///
    /// ```
    /// # use embedded_graphics::prelude::*;
    /// # use embedded_raytracer::Strips;
    /// let top = Strips::new(Size::new(240, 240), 8).round().next().unwrap();
    /// assert_eq!(top.columns(), 76..164);
    /// ```
    #[must_use]
    pub const fn round(self) -> Self {
        Self {
            round: true,
            ..self
        }
    }

    #[inline]
    fn strip(&self, number: u16) -> Rectangle {
        let top = number * self.rows;
        let rows = top..top.saturating_add(self.rows).min(self.height);
        let corner = if self.round {
            self.corner_width(&rows)
        } else {
            0
        };
        Rectangle::new(
            Point::new(corner as i32, top.into()),
            Size::new(u32::from(self.width) - 2 * corner, rows.len() as u32),
        )
    }

    /// The number of columns, on each side of these rows, that lie wholly outside the circle.
    fn corner_width(&self, rows: &Range<u16>) -> u32 {
        // In half pixels, so that the centre and the radius are whole numbers.
        let (width, height) = (u32::from(self.width), u32::from(self.height));
        let radius = width.max(height);
        let nearest_edge = height.clamp(2 * u32::from(rows.start), 2 * u32::from(rows.end));
        let squared = radius.pow(2) - nearest_edge.abs_diff(height).pow(2);
        let half_chord = squared.saturating_sub(1).isqrt() + 1;
        width.saturating_sub(half_chord) / 2
    }
}

impl Iterator for Strips {
    type Item = Rectangle;

    #[inline]
    fn next(&mut self) -> Option<Rectangle> {
        self.left.next().map(|number| self.strip(number))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl DoubleEndedIterator for Strips {
    #[inline]
    fn next_back(&mut self) -> Option<Rectangle> {
        self.left.next_back().map(|number| self.strip(number))
    }
}

impl ExactSizeIterator for Strips {}

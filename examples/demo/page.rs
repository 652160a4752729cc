//! One frame of a demo, and the parts of it that the panel does not show yet.

use embedded_graphics::{image::ImageRawBE, pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
use embedded_raytracer::{OutputError, SceneError, ToPicture, encoder::RGB565, layout::BigEndian};

use super::{Demo, SIDE, STRIP_BYTES, STRIP_ROWS, STRIPS, Strip, meter::Meter};

/// A prepared frame of the demo `D`.
pub struct Page<D> {
    demo: D,
    meter: Meter,
    areas: Areas,
}

impl<D: Demo> Page<D> {
    /// A page with no frame. The one after it is drawn whole.
    pub const BLANK: Self = Self {
        demo: D::NEW,
        meter: Meter::NEW,
        areas: Areas::NONE,
    };

    /// Becomes the page that follows `before`, at the time `micros` of a clock that never goes back.
    #[inline(never)]
    pub fn advance(&mut self, before: &Self, micros: u64) -> Result<(), SceneError> {
        self.demo.prepare(micros)?;
        self.meter.clone_from(&before.meter);
        self.meter.count_frame(micros);

        self.areas = Areas::NONE;
        match (self.demo.frame(), before.demo.frame()) {
            (Some(now), Some(then)) => self.areas.extend(now.changes_since(&then)),
            _ => self.areas.extend(STRIPS),
        }
        if self.meter.text != before.meter.text {
            self.areas.extend([Meter::bounds(D::LABEL.0)]);
        }
        Ok(())
    }

    /// Where this page differs from the one before.
    pub fn areas(&self) -> Areas {
        self.areas.clone()
    }

    /// Traces `area` into the start of `buffer`, with any flat graphics on top, and returns that as
    /// big-endian RGB565.
    pub fn render<'b>(
        &self,
        area: Rectangle,
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], OutputError> {
        let mut strip = Strip::new(area, BigEndian, buffer)?;
        match self.demo.frame() {
            Some(frame) if D::DRAFT => frame.draft().picture(RGB565).fill(&mut strip)?,
            Some(frame) => frame.picture(RGB565).fill(&mut strip)?,
            None => {}
        }
        self.demo.overlay(&mut strip);
        self.meter.draw(D::LABEL, &mut strip);
        Ok(strip.into_data())
    }

    /// Brings a `display` that shows the page before up to date, on one core.
    pub fn draw<T: DrawTarget<Color = Rgb565>>(&self, display: &mut T) -> Result<(), T::Error> {
        let mut buffer = [0; STRIP_BYTES];
        for area in self.areas() {
            let pixels = self.render(area, &mut buffer).expect("every strip fits");
            ImageRawBE::new(pixels, area.size.width).draw(&mut display.cropped(&area))?;
        }
        Ok(())
    }
}

/// Areas to draw, from top to bottom: at most one in each of the [`STRIPS`].
#[derive(Clone)]
pub struct Areas {
    /// For each strip, the first column to draw and the one after the last.
    columns: [(u16, u16); Self::STRIPS],
}

impl Areas {
    const STRIPS: usize = (SIDE as u32).div_ceil(STRIP_ROWS) as usize;

    /// Nothing to draw.
    pub const NONE: Self = Self {
        columns: [(0, 0); Self::STRIPS],
    };

    /// Leaves out the corners that a round panel does not show.
    #[must_use]
    pub fn round(mut self) -> Self {
        for ((left, right), glass) in self.columns.iter_mut().zip(STRIPS.round()) {
            let shown = glass.columns();
            (*left, *right) = (
                (*left).max(shown.start as u16),
                (*right).min(shown.end as u16),
            );
        }
        self
    }
}

impl Extend<Rectangle> for Areas {
    fn extend<I: IntoIterator<Item = Rectangle>>(&mut self, areas: I) {
        for area in areas {
            let Some(last) = area.bottom_right() else {
                continue;
            };
            let strip_of = |point: Point| point.y as usize / STRIP_ROWS as usize;
            let (start, end) = (area.top_left.x as u16, last.x as u16 + 1);
            for (left, right) in &mut self.columns[strip_of(area.top_left)..=strip_of(last)] {
                *left = if left < right {
                    start.min(*left)
                } else {
                    start
                };
                *right = end.max(*right);
            }
        }
    }
}

impl Iterator for Areas {
    type Item = Rectangle;

    fn next(&mut self) -> Option<Rectangle> {
        let number = self.columns.iter().position(|(left, right)| left < right)?;
        let (left, right) = core::mem::take(&mut self.columns[number]);
        let top = number as u32 * STRIP_ROWS;
        let size = Size::new((right - left).into(), STRIP_ROWS.min(u32::from(SIDE) - top));
        Some(Rectangle::new(Point::new(left.into(), top as i32), size))
    }
}

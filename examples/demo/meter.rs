//! The label that gives the frame rate.

use core::fmt::Write;

use embedded_graphics::{
    mono_font::{MonoTextStyle, ascii::FONT_6X10},
    pixelcolor::Rgb565,
    prelude::*,
    primitives::Rectangle,
    text::{Alignment, Text},
};

use super::{SIDE, Strip, touches};

/// How long frames are counted before the label changes.
const COUNT_MICROS: u64 = 1_000_000;
const LETTERS: usize = 10;

/// Measures the frame rate.
#[derive(Clone)]
pub struct Meter {
    /// When the count began.
    since: Option<u64>,
    frames: u64,
    pub text: heapless::String<LETTERS>,
}

impl Meter {
    pub const NEW: Self = Self {
        since: None,
        frames: 0,
        text: heapless::String::new(),
    };

    /// Where the label lies if it starts at row `top`: centred, so that a round panel shows it too.
    pub const fn bounds(top: i32) -> Rectangle {
        let width = LETTERS as u32 * FONT_6X10.character_size.width;
        let left = (SIDE as u32 - width) / 2;
        Rectangle::new(
            Point::new(left as i32, top),
            Size::new(width, FONT_6X10.character_size.height),
        )
    }

    pub fn count_frame(&mut self, micros: u64) {
        let elapsed = micros.saturating_sub(*self.since.get_or_insert(micros));
        if elapsed >= COUNT_MICROS {
            let tenths = (self.frames * 10_000_000 / elapsed).min(99_999) as u32;
            self.text.clear();
            write!(self.text, "{}.{} fps", tenths / 10, tenths % 10).expect("9999.9 fps fits");
            (self.since, self.frames) = (Some(micros), 0);
        }
        self.frames += 1;
    }

    pub fn draw(&self, (top, color): (i32, Rgb565), strip: &mut Strip<'_>) {
        if touches(strip, Self::bounds(top)) {
            let baseline = Point::new(i32::from(SIDE) / 2 - 1, top + FONT_6X10.baseline as i32);
            let style = MonoTextStyle::new(&FONT_6X10, color);
            let Ok(_) =
                Text::with_alignment(&self.text, baseline, style, Alignment::Center).draw(strip);
        }
    }
}

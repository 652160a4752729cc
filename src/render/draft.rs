//! Draft quality.

use embedded_graphics::geometry::Size;

use super::pipeline::Quality;
use crate::frame::Frame;
use crate::math::{Native, Number};
use crate::pixel::{Area, Sink, Source};
use crate::scene::Transfer;

/// A [`Frame`] that guesses more of its colours from fewer samples.
///
/// The edges of objects stay exact. Shading is less exact, and mirrors, glass and textures are
/// looked at in every second column and row, and between where those differ much.
///
/// ```
/// # use embedded_graphics::{mock_display::MockDisplay, prelude::*};
/// # use embedded_raytracer::{encoder::RGB565, *};
/// # let scene = Scene::new(Camera::DEFAULT, &[], &[]).with_image(Image::new(64, 64));
/// # let (mut storage, mut display) = (<Storage>::new(), MockDisplay::new());
/// let frame = storage.prepare(&scene)?;
/// frame.draft().picture(RGB565).draw(&mut display)?;
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Draft<'f, N: Number = Native>(Frame<'f, N>);

impl<'f, N: Number> Frame<'f, N> {
    /// This frame in draft quality.
    pub fn draft(&self) -> Draft<'f, N> {
        Draft(*self)
    }
}

impl<N: Number> Source for Draft<'_, N> {
    fn size(&self) -> Size {
        self.0.size()
    }

    fn transfer(&self) -> Transfer {
        self.0.transfer()
    }

    fn paint(&self, area: Area, sink: &mut dyn Sink) {
        self.0.paint_as(Quality::Draft, area, sink);
    }
}

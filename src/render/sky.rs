//! The colours of the samples that show the background.

use super::pipeline::Page;
use super::sampler::{Sample, Shader};
use crate::math::Number;
use crate::pixel::Linear;

/// The background, as a page's camera sees it.
pub struct Sky<'p, 'f, N: Number>(pub &'p Page<'p, 'f, N>);

impl<N: Number> Sky<'_, '_, N> {
    /// Its colour, if that is the same everywhere.
    #[inline(always)]
    pub fn even_color(&self) -> Option<Linear> {
        let (setting, mut color) = (self.0.frame.setting, [Linear::TRANSPARENT]);
        let background = &setting.background;
        if setting.image.transparent {
        } else if background.is_plain || (self.0.camera.is_parallel && background.custom.is_none())
        {
            self.row(0, 0, &mut color);
        } else {
            return None;
        }
        Some(color[0])
    }
}

impl<N: Number> Shader for Sky<'_, '_, N> {
    #[inline(never)]
    fn sample(&self, x: i32, y: i32, sample: &mut Sample) {
        let (Page { frame, camera, .. }, mut key) = (self.0, 0);
        let light = frame.setting.background.color(camera.ray(x, y).direction);
        sample.color = frame.develop::<false>(light, &mut key);
        sample.key = Sample::key_of(key);
    }

    #[inline(never)]
    fn row(&self, x: i32, y: i32, colors: &mut [Linear]) {
        let mut sample = Sample::BLANK;
        for (x, color) in (x..).zip(colors) {
            self.sample(x, y, &mut sample);
            *color = sample.color;
        }
    }
}

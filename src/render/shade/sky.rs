//! The colours of the samples that show the background.

use super::shader::{Clue, Place, Sample, Shader};
use crate::math::Number;
use crate::pixel::Linear;
use crate::render::pipeline::Page;

/// The background, as a page's camera sees it.
pub struct Sky<'p, 'f, N: Number>(pub &'p Page<'p, 'f, N>);

impl<N: Number> Sky<'_, '_, N> {
    /// Its colour, if that is the same everywhere.
    #[inline(always)]
    pub fn even_color(&self, anywhere: &Place) -> Option<Linear> {
        let (setting, mut sample) = (self.0.frame.setting, Sample::BLANK);
        let background = &setting.background;
        if setting.image.transparent {
        } else if background.is_plain || (self.0.camera.is_parallel && background.custom.is_none())
        {
            self.sample(anywhere, &mut sample);
        } else {
            return None;
        }
        Some(sample.color)
    }
}

impl<N: Number> Shader for Sky<'_, '_, N> {
    #[inline(never)]
    fn sample(&self, at: &Place, sample: &mut Sample) {
        let (Page { frame, camera, .. }, mut key) = (self.0, 0);
        let light = frame
            .setting
            .background
            .color(camera.ray(at.x, at.y).direction);
        sample.color = frame.develop::<false>(light, &mut key);
        sample.clue = Clue::new(key, 0);
    }
}

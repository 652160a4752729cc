//! Laying a picture with a transparent background over the caller's pixels.

use super::layout::Layout;
use super::writer::Writer;
use super::{OutputError, Picture, Strip};
use crate::pixel::{Linear, Sink, Source, encoder::Encoder};

impl<S: Source + ?Sized, E: Encoder> Picture<'_, S, E> {
    /// Renders over what a strip already holds. Where the scene's background is transparent the
    /// strip's pixels stay as they are, and antialiased edges blend with them in linear light.
    ///
    /// # Errors
    ///
    /// If the strip's area reaches beyond the picture.
    pub fn blend<L: Layout<E::Color>>(
        &self,
        strip: &mut Strip<'_, E::Color, L>,
    ) -> Result<(), OutputError> {
        let area = strip.area_within(self.source.size())?;
        self.source.paint(area, &mut Blender(self.writer(strip)));
        Ok(())
    }
}

struct Blender<'a, E: Encoder, L: Layout<E::Color>>(Writer<'a, E, L>);

impl<E: Encoder, L: Layout<E::Color>> Blender<'_, E, L> {
    /// Blends one pixel that is partly covered.
    fn edge(&mut self, x: u32, y: u32, light: Linear) {
        let Writer {
            strip,
            encoder,
            transfer,
        } = &self.0;
        let Some(behind) = strip.read(x, y) else {
            return;
        };
        let showing = i32::from(Linear::MAX - light.coverage()) + 1;
        let behind = encoder
            .look(behind, *transfer)
            .channels()
            .map(|c| (c * showing) >> 12);
        self.0
            .span(x, y, &[Linear::opaque(light.channels() + behind)]);
    }
}

impl<E: Encoder, L: Layout<E::Color>> Sink for Blender<'_, E, L> {
    fn span(&mut self, mut x: u32, y: u32, pixels: &[Linear]) {
        for run in pixels.chunk_by(|a, b| a.coverage() == b.coverage()) {
            match run[0].coverage() {
                0 => {}
                Linear::MAX.. => self.0.span(x, y, run),
                _ => (x..)
                    .zip(run)
                    .for_each(|(x, &light)| self.edge(x, y, light)),
            }
            x += run.len() as u32;
        }
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        match color.coverage() {
            0 => {}
            Linear::MAX.. => self.0.fill(x, y, len, color),
            _ => (x..x + len).for_each(|x| self.edge(x, y, color)),
        }
    }

    fn is_coarse(&self) -> bool {
        E::IS_COARSE
    }
}

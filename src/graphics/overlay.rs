//! Drawing only the objects of a picture, over what the display already shows.

use embedded_graphics::{draw_target::DrawTarget, geometry::OriginDimensions};

use super::clip::{run, visible};
use crate::output::{Picture, bands};
use crate::pixel::{Linear, Sink, Source, encoder::Encoder, threshold, thresholds};
use crate::scene::Transfer;

impl<S: Source + ?Sized, E: Encoder> Picture<'_, S, E> {
    /// Like [`draw`](Self::draw), but leaves the display alone where the scene's background is
    /// transparent.
    ///
    /// A display cannot be read back, so a pixel on an antialiased edge is drawn in full if at
    /// least half of it is covered. [`blend`](Self::blend) gives smooth edges.
    ///
    /// # Errors
    ///
    /// The display's first error ends the drawing and is passed on.
    pub fn draw_over<D: DrawTarget<Color = E::Color>>(
        &self,
        target: &mut D,
    ) -> Result<(), D::Error> {
        bands(visible(self.size(), target.bounding_box())).try_for_each(|band| {
            let mut overlay = Overlay {
                encoder: &self.encoder,
                transfer: self.source.transfer(),
                target,
                result: Ok(()),
            };
            self.source.paint(band, &mut overlay);
            overlay.result
        })
    }
}

struct Overlay<'a, E, D: DrawTarget> {
    encoder: &'a E,
    transfer: Transfer,
    target: &'a mut D,
    result: Result<(), D::Error>,
}

impl<E: Encoder, D: DrawTarget<Color = E::Color>> Sink for Overlay<'_, E, D> {
    fn span(&mut self, mut x: u32, y: u32, pixels: &[Linear]) {
        let (encoder, transfer) = (self.encoder, self.transfer);
        for alike in pixels.chunk_by(|a, b| is_drawn(a) == is_drawn(b)) {
            if is_drawn(&alike[0]) && self.result.is_ok() {
                let color = |(&light, &threshold)| {
                    encoder.pick(encoder.shade(whole(light), transfer), threshold)
                };
                let colors = alike.iter().zip(thresholds(x, y, alike.len())).map(color);
                self.result = self.target.fill_contiguous(&run(x, y, alike.len()), colors);
            }
            x += alike.len() as u32;
        }
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        if is_drawn(&color) && self.result.is_ok() {
            let (encoder, shade) = (
                self.encoder,
                self.encoder.shade(whole(color), self.transfer),
            );
            let colors = (x..x + len).map(|x| encoder.pick(shade, threshold(x, y)));
            self.result = self
                .target
                .fill_contiguous(&run(x, y, len as usize), colors);
        }
    }

    fn is_coarse(&self) -> bool {
        E::IS_COARSE
    }
}

fn is_drawn(light: &Linear) -> bool {
    light.coverage() >= Linear::MAX / 2
}

/// The colour of the covered part alone. Without this, edges would have a dark fringe.
fn whole(light: Linear) -> Linear {
    match light.coverage() {
        Linear::MAX.. | 0 => light,
        part => Linear::opaque(
            light
                .channels()
                .map(|c| c * i32::from(Linear::MAX) / i32::from(part)),
        ),
    }
}

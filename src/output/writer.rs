//! The loops that every pixel passes through: encode and store.

use super::Strip;
use super::layout::Layout;
use crate::pixel::{Linear, Ramp, Sink, encoder::Encoder, threshold, thresholds};
use crate::scene::Transfer;

/// The sink that encodes pixels into a strip.
pub(crate) struct Writer<'a, E: Encoder, L: Layout<E::Color>> {
    pub strip: Strip<'a, E::Color, L>,
    pub encoder: &'a E,
    pub transfer: Transfer,
}

/// Compiles `$body` once for each transfer, which keeps that choice out of its loops.
macro_rules! for_transfer {
    ($value:expr, |$transfer:ident| $body:expr) => {
        match $value {
            $transfer @ Transfer::Srgb => $body,
            $transfer @ Transfer::Linear => $body,
        }
    };
}

impl<E: Encoder, L: Layout<E::Color>> Sink for Writer<'_, E, L> {
    #[inline(never)]
    fn span(&mut self, x: u32, y: u32, pixels: &[Linear]) {
        let (encoder, mut cursor) = (self.encoder, self.strip.cursor(x, y));
        let pixels = pixels.iter().zip(thresholds(x, y, pixels.len()));
        for_transfer!(self.transfer, |transfer| cursor.write(pixels.map(
            #[inline(always)]
            |(&light, &threshold)| encoder.pick(encoder.shade(light, transfer), threshold),
        )))
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        let (encoder, shade, len) = (
            self.encoder,
            self.encoder.shade(color, self.transfer),
            len as usize,
        );
        let pick = |column: usize| encoder.pick(shade, threshold(x + column as u32, y));
        self.strip.cursor(x, y).fill(len, pick);
    }

    fn ramp(&mut self, x: u32, y: u32, len: u32, mut ramp: Ramp) {
        let (encoder, mut cursor) = (self.encoder, self.strip.cursor(x, y));
        let thresholds = thresholds(x, y, len as usize).iter();
        for_transfer!(self.transfer, |transfer| cursor.write(thresholds.map(
            #[inline(always)]
            |&threshold| encoder.pick(encoder.shade(ramp.advance(), transfer), threshold),
        )))
    }

    fn is_coarse(&self) -> bool {
        E::IS_COARSE
    }
}

//! Error diffusion: each pixel hands what it could not show to its neighbours.

use super::layout::Layout;
use super::{OutputError, Picture, Strip};
use crate::pixel::{
    Area, Linear, Sink, Source,
    encoder::{Debts, Diffuse, Encoder, blank},
};

/// Pixels that are traced at a time.
const RUN: usize = 128;

/// What error diffusion keeps of one column, in `2 * N` bytes. The encoder sets `N`: 1 for greys,
/// 3 for RGB, and the number of inks for a palette.
#[derive(Clone, Copy, Debug)]
pub struct Residue<const N: usize>([i16; N]);

impl<const N: usize> Residue<N> {
    /// Nothing owed: what to make a row of.
    pub const ZERO: Self = Self([0; N]);
}

/// A [`Picture`] that is dithered by error diffusion, which shows finer detail than ordered
/// dithering but shimmers when anything moves.
///
/// A pixel depends on those above it, so go through the picture from top to bottom. Strips that
/// follow each other then give the same pixels as the whole; any other strip starts afresh.
///
/// ```
/// # use embedded_graphics::{mock_display::MockDisplay, prelude::*};
/// # use embedded_raytracer::{Color, PixelFn, Residue, ToPicture, encoder::GRAY2};
/// # let frame = PixelFn::new(Size::new(64, 64), |x, _| Color::splat(x as f32 / 63.0));
/// # let mut display = MockDisplay::new();
/// let mut row = [Residue::ZERO; 64];
/// frame.picture(GRAY2).diffused(&mut row)?.draw(&mut display)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Diffused<'a, S: ?Sized, E, const N: usize> {
    pub(crate) picture: Picture<'a, S, E>,
    /// The errors of this row left of the pixel in hand, and of the row above from it on.
    row: &'a mut [Residue<N>],
    /// The row of the picture that `row` is for.
    next_y: Option<u32>,
}

impl<'a, S: Source + ?Sized, E: Encoder> Picture<'a, S, E> {
    /// Dithers by error diffusion instead, with `row` as its memory: one element for each column.
    ///
    /// # Errors
    ///
    /// If the row is shorter than the picture is wide.
    pub fn diffused<const N: usize>(
        self,
        row: &'a mut [Residue<N>],
    ) -> Result<Diffused<'a, S, E, N>, OutputError>
    where
        E: Diffuse<N>,
    {
        let (needed, len) = (self.source.size().width as usize, row.len());
        let row = row
            .get_mut(..needed)
            .ok_or(OutputError::DiffusionRowTooShort { needed, len })?;
        Ok(Diffused {
            picture: self,
            row,
            next_y: None,
        })
    }
}

impl<S: Source + ?Sized, E: Diffuse<N>, const N: usize> Diffused<'_, S, E, N> {
    /// Renders a strip's area into it.
    ///
    /// # Errors
    ///
    /// If the area reaches beyond the picture.
    pub fn fill<L: Layout<E::Color>>(
        &mut self,
        strip: &mut Strip<'_, E::Color, L>,
    ) -> Result<(), OutputError> {
        let area = strip.area_within(self.picture.source.size())?;
        self.diffuse(area, |x, y, colors| {
            strip.cursor(x, y).write(colors.iter().copied());
            Ok(())
        })
    }

    /// Gives `store` the colours of `area` in reading order, a short run at a time.
    pub(crate) fn diffuse<Error>(
        &mut self,
        area: Area,
        mut store: impl FnMut(u32, u32, &[E::Color]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.next_y.take() != Some(area.top) {
            self.row.fill(Residue::ZERO);
        }
        let Picture { source, encoder } = &self.picture;
        let transfer = source.transfer();
        let mut run = Run {
            left: 0,
            pixels: [Linear::TRANSPARENT; RUN],
        };
        let mut colors = [blank(encoder); RUN];
        for y in area.top..area.bottom {
            let mut spread = Spread([0; N]);
            for left in (area.left..area.right).step_by(RUN) {
                let right = area.right.min(left.saturating_add(RUN as u32));
                run.left = left;
                source.paint(
                    Area {
                        left,
                        top: y,
                        right,
                        bottom: y + 1,
                    },
                    &mut run,
                );
                let colors = &mut colors[..(right - left) as usize];
                for (i, (color, &light)) in colors.iter_mut().zip(&run.pixels).enumerate() {
                    *color = spread.pixel(self.row, left as usize + i, |account| {
                        encoder.settle(light, account, transfer)
                    });
                }
                store(left, y, colors)?;
            }
        }
        self.next_y = Some(area.bottom);
        Ok(())
    }
}

/// The error of the pixel above the last one, which has no place in the row any more.
struct Spread<const N: usize>([i16; N]);

impl<const N: usize> Spread<N> {
    /// Settles the pixel at `x`, which follows the last one in its row.
    #[inline(always)]
    fn pixel<C>(
        &mut self,
        row: &mut [Residue<N>],
        x: usize,
        settle: impl FnOnce(&mut Account<N>) -> C,
    ) -> C {
        let (before, rest) = row.split_at_mut(x);
        let (here, after) = rest.split_at_mut(1);
        if x == 0 {
            // The first column keeps the share that would fall off the picture.
            self.0 = here[0].0.map(|error| 3 * error);
        }
        settle(&mut Account {
            left: &before.last().unwrap_or(&Residue::ZERO).0,
            above_left: &mut self.0,
            here: &mut here[0].0,
            above_right: &after.first().unwrap_or(&Residue::ZERO).0,
        })
    }
}

/// The errors around the pixel in hand. It takes a part of each by the weights of Floyd and
/// Steinberg: 7/16 from the left, and 1/16, 5/16 and 3/16 from the three above.
///
/// Gathering, where the textbook scatters, costs little for inks that have no part in a pixel.
struct Account<'a, const N: usize> {
    left: &'a [i16; N],
    above_left: &'a mut [i16; N],
    /// The error of the pixel above, until this one's takes its place.
    here: &'a mut [i16; N],
    above_right: &'a [i16; N],
}

impl<const N: usize> Debts for Account<'_, N> {
    #[inline(always)]
    fn collect(&mut self, number: usize) -> i32 {
        let above = core::mem::take(&mut self.here[number]);
        let above_left = core::mem::replace(&mut self.above_left[number], above);
        let sixteenths = 7 * i32::from(self.left[number])
            + i32::from(above_left)
            + 5 * i32::from(above)
            + 3 * i32::from(self.above_right[number]);
        (sixteenths + 8) >> 4
    }

    #[inline(always)]
    fn owe(&mut self, number: usize, error: i32) {
        // No pixel can pay back more than itself.
        const MOST: i32 = Linear::MAX as i32;
        self.here[number] = error.clamp(-MOST - 1, MOST) as i16;
    }
}

/// Part of a row, put in order: a source may paint it in any.
struct Run {
    left: u32,
    pixels: [Linear; RUN],
}

impl Sink for Run {
    fn span(&mut self, x: u32, _: u32, pixels: &[Linear]) {
        let slots = self.pixels.get_mut(x.wrapping_sub(self.left) as usize..);
        for (slot, &light) in slots.unwrap_or_default().iter_mut().zip(pixels) {
            *slot = light;
        }
    }

    fn fill(&mut self, x: u32, _: u32, len: u32, color: Linear) {
        let slots = self.pixels.get_mut(x.wrapping_sub(self.left) as usize..);
        slots
            .unwrap_or_default()
            .iter_mut()
            .take(len as usize)
            .for_each(|slot| *slot = color);
    }
}

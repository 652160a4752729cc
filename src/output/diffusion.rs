//! Error diffusion: each pixel hands what it could not show to its neighbours.

use super::layout::Layout;
use super::strips::{BAND_ROWS, bands};
use super::{OutputError, Picture, Strip};
use crate::pixel::{
    Area, Linear, Sink, Source,
    encoder::{Debts, Diffuse, Encoder, blank},
};

/// Columns of light that are kept.
const KEPT: usize = 64;
/// Columns that are traced at a time. The others that are kept are for the rows that lag behind.
const STEP: u32 = KEPT as u32 - 16;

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
    /// The error of the last pixel that was settled in each column.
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

    /// Gives `store` the colours of `area`, a short run at a time.
    ///
    /// Tracing a row by itself costs several times as much, so light comes in blocks of rows. A pixel
    /// needs the one above and to the right of it, so each row stays a pixel behind the row above.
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
        let mut lights = Lights([[Linear::TRANSPARENT; KEPT]; BAND_ROWS]);
        let (mut colors, mut last) = ([blank(encoder); KEPT], None);
        for mut block in bands(area) {
            let mut fronts = [Front::at(area.left); BAND_ROWS];
            while block.left < area.right {
                block.right = area.right.min((block.left & !15).saturating_add(STEP));
                source.paint(block, &mut lights);
                for (y, front) in (block.top..block.bottom).zip(&mut fronts) {
                    let lag = if block.right < area.right {
                        y - block.top
                    } else {
                        0
                    };
                    let (left, lights) = (front.x, lights.row(y));
                    let colors = &mut colors[..(block.right - lag) as usize - left];
                    for color in colors.iter_mut() {
                        let light = lights[front.x % KEPT];
                        *color = front.advance(self.row, |account| {
                            encoder.settle_after(&mut last, light, account, transfer)
                        });
                    }
                    store(left as u32, y, colors)?;
                }
                block.left = block.right;
            }
        }
        self.next_y = Some(area.bottom);
        Ok(())
    }
}

/// How far one row has been settled.
#[derive(Clone, Copy)]
struct Front<const N: usize> {
    /// The column of its next pixel.
    x: usize,
    /// The error of the pixel above the last one, which has no place among the residues any more.
    above_left: [i16; N],
}

impl<const N: usize> Front<N> {
    fn at(x: u32) -> Self {
        Self {
            x: x as usize,
            above_left: [0; N],
        }
    }

    /// Settles the next pixel.
    #[inline(always)]
    fn advance<C>(
        &mut self,
        row: &mut [Residue<N>],
        settle: impl FnOnce(&mut Account<N>) -> C,
    ) -> C {
        let (before, rest) = row.split_at_mut(self.x);
        let (here, after) = rest.split_at_mut(1);
        if self.x == 0 {
            // The first column keeps the share that would fall off the picture.
            self.above_left = here[0].0.map(|error| 3 * error);
        }
        self.x += 1;
        settle(&mut Account {
            left: &before.last().unwrap_or(&Residue::ZERO).0,
            above_left: &mut self.above_left,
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

/// The latest columns of a band, put in order: a source may paint them in any. Columns wrap round.
struct Lights([[Linear; KEPT]; BAND_ROWS]);

impl Lights {
    #[inline(always)]
    fn row(&mut self, y: u32) -> &mut [Linear; KEPT] {
        &mut self.0[y as usize % BAND_ROWS]
    }
}

impl Sink for Lights {
    fn span(&mut self, x: u32, y: u32, pixels: &[Linear]) {
        let row = self.row(y);
        for (x, &light) in (x as usize..).zip(pixels) {
            row[x % KEPT] = light;
        }
    }

    fn fill(&mut self, x: u32, y: u32, len: u32, color: Linear) {
        let row = self.row(y);
        (x..x + len).for_each(|x| row[x as usize % KEPT] = color);
    }
}

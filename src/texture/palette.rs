//! Pictures of one byte a texel.

use embedded_graphics::image::GetPixel;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{OriginDimensions, Point, Size};

/// What a picture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its outermost texels.
    Clamp,
    /// Its mirror image.
    Mirror,
}

impl Wrap {
    /// Brings a coordinate into the picture, where 2¹⁶ is the whole way across.
    #[inline(always)]
    fn apply(self, at: i32) -> u32 {
        let at = match self {
            Self::Repeat => at,
            Self::Clamp => at.clamp(0, 0xffff),
            Self::Mirror => at ^ at << 15 >> 31,
        };
        at as u32 & 0xffff
    }
}

/// A picture of up to 256 colours, read in place from flash: for a [painted](crate::Mesh::painted)
/// mesh, or for a [`Texture`](crate::Texture).
///
/// ```
/// # use embedded_raytracer::{PaletteImage, Wrap};
/// const RED_AND_BLUE: &[u8] = &[255, 0, 0, 0, 0, 255];
/// const CHECK: PaletteImage =
///     PaletteImage::new(2, &[0, 1, 1, 0], RED_AND_BLUE).with_wrap(Wrap::Repeat, Wrap::Clamp);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PaletteImage<'a> {
    size: Size,
    indices: &'a [u8],
    palette: &'a [[u8; 3]],
    wrap: [Wrap; 2],
}

impl<'a> PaletteImage<'a> {
    /// `indices` has one byte for each texel, top row first. `palette` has red, green and blue in
    /// sRGB for each index; an index beyond it is black. The picture repeats.
    pub const fn new(width: u32, indices: &'a [u8], palette: &'a [u8]) -> Self {
        let height = match (indices.len() as u32).checked_div(width) {
            Some(height) => height,
            None => 0,
        };
        Self {
            size: Size::new(width, height),
            indices,
            palette: palette.as_chunks().0,
            wrap: [Wrap::Repeat; 2],
        }
    }

    /// Sets what a mesh shows where its texture coordinates leave the picture, across and down.
    pub const fn with_wrap(mut self, across: Wrap, down: Wrap) -> Self {
        self.wrap = [across, down];
        self
    }

    /// The sRGB codes of the nearest texel to a place, where 2¹⁶ is the whole way across or down.
    #[inline(always)]
    pub(crate) fn at(&self, [u, v]: [i32; 2]) -> &'a [u8; 3] {
        let column = self.wrap[0].apply(u).wrapping_mul(self.size.width) >> 16;
        self.codes(
            column,
            self.wrap[1].apply(v).wrapping_mul(self.size.height) >> 16,
        )
    }

    #[inline(always)]
    fn codes(&self, column: u32, row: u32) -> &'a [u8; 3] {
        let index = self
            .indices
            .get(row.wrapping_mul(self.size.width).wrapping_add(column) as usize);
        index
            .and_then(|&index| self.palette.get(usize::from(index)))
            .unwrap_or(&[0; 3])
    }
}

impl OriginDimensions for PaletteImage<'_> {
    fn size(&self) -> Size {
        self.size
    }
}

impl GetPixel for PaletteImage<'_> {
    type Color = Rgb888;

    fn pixel(&self, point: Point) -> Option<Rgb888> {
        let (column, row) = (point.x as u32, point.y as u32);
        let &[r, g, b] = self.codes(column, row);
        (column < self.size.width && row < self.size.height).then(|| Rgb888::new(r, g, b))
    }
}

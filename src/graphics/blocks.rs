//! Sending a picture to a `DrawTarget` through a small buffer.

use embedded_graphics::{draw_target::DrawTarget, geometry::Point, primitives::Rectangle};

use crate::output::{BAND_ROWS, Picture, bands};
use crate::pixel::{
    Area, Source,
    encoder::{Encoder, blank},
};

/// Width of a block. The renderer has work to do for each, so wider is faster.
const WIDTH: u32 = 128;

/// Draws `area` of a picture, with the pixel at `origin` going to the target's origin.
pub(super) fn draw<S: Source + ?Sized, E: Encoder, D: DrawTarget<Color = E::Color>>(
    picture: &Picture<'_, S, E>,
    area: Area,
    origin: Point,
    target: &mut D,
) -> Result<(), D::Error> {
    let mut buffer = [blank(&picture.encoder); WIDTH as usize * BAND_ROWS];
    for mut block in bands(area) {
        while block.left < area.right {
            block.right = area.right.min((block.left & !15) + WIDTH);
            let corner = Point::new(block.left as i32, block.top as i32);
            let size = (block.right - block.left, block.bottom - block.top).into();
            // A block always fits.
            if let Ok(strip) = picture.render(Rectangle::new(corner, size), &mut buffer) {
                let colors = strip.data().iter().copied();
                target.fill_contiguous(&Rectangle::new(corner - origin, size), colors)?;
            }
            block.left = block.right;
        }
    }
    Ok(())
}

//! Sending a picture to a `DrawTarget` through a small buffer.

use embedded_graphics::{
    draw_target::DrawTarget,
    geometry::{Point, Size},
    primitives::Rectangle,
};

use crate::output::{BAND_ROWS, Strip, Writer, bands};
use crate::pixel::{
    Area, Source,
    encoder::{Encoder, blank},
};

/// Width of a block. The renderer has work to do for each, so wider is faster.
const WIDTH: u32 = 128;

/// Draws `area` of a picture, with the pixel at `origin` going to the target's origin.
pub(super) fn draw<S: Source + ?Sized, E: Encoder, D: DrawTarget<Color = E::Color>>(
    source: &S,
    encoder: &E,
    area: Area,
    origin: Point,
    target: &mut D,
) -> Result<(), D::Error> {
    let mut buffer = [blank(encoder); WIDTH as usize * BAND_ROWS];
    let mut writer = Writer {
        strip: Strip::spare(&mut buffer),
        encoder,
        transfer: source.transfer(),
    };
    for mut block in bands(area) {
        while block.left < area.right {
            block.right = area.right.min((block.left & !15) + WIDTH);
            let corner = Point::new(block.left as i32, block.top as i32);
            let size = Size::new(block.right - block.left, block.bottom - block.top);
            writer.strip.move_to(Rectangle::new(corner, size));
            source.paint(block, &mut writer);
            let colors = &writer.strip.data()[..(size.width * size.height) as usize];
            target.fill_contiguous(
                &Rectangle::new(corner - origin, size),
                colors.iter().copied(),
            )?;
            block.left = block.right;
        }
    }
    Ok(())
}

//! Large pictures. They are cut into pages, each with its own origin, so that coordinates stay small.

use super::pipeline::Quality;
use crate::frame::Frame;
use crate::math::Number;
use crate::pixel::{Area, Sink};
use crate::scene::Image;

/// Pages are squares of this many samples.
const PAGE: u32 = 1024;

#[inline(always)]
pub const fn fits_a_page(image: &Image) -> bool {
    image.width.saturating_mul(image.samples) <= PAGE
        && image.height.saturating_mul(image.samples) <= PAGE
}

/// Paints an area of samples page by page.
pub struct Pages<N: Number>(pub fn(&Frame<'_, N>, Quality, Area, &mut dyn Sink));

impl<N: Number> Pages<N> {
    pub const CODE: &'static Self = &Self(paint);
}

fn paint<N: Number>(frame: &Frame<'_, N>, quality: Quality, area: Area, sink: &mut dyn Sink) {
    let middle = frame.middle();
    for row in area.top / PAGE..area.bottom.div_ceil(PAGE) {
        for column in area.left / PAGE..area.right.div_ceil(PAGE) {
            let (left, top) = (column * PAGE, row * PAGE);
            let origin = [left, top].map(|at| (at + PAGE / 2) as i32);
            let mut camera = frame.setting.camera;
            camera.recenter(origin[0] - middle[0], origin[1] - middle[1]);
            let part = Area {
                left: area.left.max(left),
                top: area.top.max(top),
                right: area.right.min(left + PAGE),
                bottom: area.bottom.min(top + PAGE),
            };
            frame.paint_page(&camera, origin, quality, part, sink);
        }
    }
}

//! A name badge on which a robot waves.
//!
//! The robot is a GLB file with a clip. The camera stands still, so only its head and arms are
//! drawn again.

#[rustfmt::skip]
#[path = "scenes/badge.rs"]
mod scene;

use embedded_graphics::{
    mono_font::{MonoTextStyle, ascii::FONT_9X18_BOLD},
    pixelcolor::Rgb565,
    prelude::*,
    primitives::{PrimitiveStyle, Rectangle, RoundedRectangle},
    text::{Alignment, Text},
};
use embedded_raytracer::{Frame, SceneError};

use super::{Demo, Strip, phase, touches};

const GREETING: &str = "Hi, I'm Ray";
/// Narrow enough for a round panel.
const PLATE: Rectangle = Rectangle::new(Point::new(62, 200), Size::new(116, 22));

/// The demo `badge`.
pub struct Badge(scene::SceneStorage);

impl Demo for Badge {
    const NAME: &str = "badge";
    const LOOP_MICROS: u64 = (scene::RIG.clips[0].duration * 1e6) as u64;
    const NEW: Self = Self(scene::SceneStorage::new());
    const STACK_BYTES: usize = 15 * 1024;
    const LABEL: (i32, Rgb565) = (225, Rgb565::CSS_LAVENDER);

    fn prepare(&mut self, micros: u64) -> Result<(), SceneError> {
        let clip = &scene::RIG.clips[0];
        let seconds = clip.duration * phase(micros, Self::LOOP_MICROS);
        let mut objects = scene::OBJECTS;
        scene::RIG
            .pose(clip, seconds, &mut objects)
            .expect("these are the rig's own objects");
        self.0
            .prepare(&scene::SCENE.with_objects(&objects))
            .map(drop)
    }

    fn frame(&self) -> Option<Frame<'_>> {
        self.0.frame()
    }

    fn overlay(&self, strip: &mut Strip<'_>) {
        if touches(strip, PLATE) {
            let plate = RoundedRectangle::with_equal_corners(PLATE, Size::new_equal(11));
            let Ok(()) = plate
                .into_styled(PrimitiveStyle::with_fill(Rgb565::WHITE))
                .draw(strip);
            let style = MonoTextStyle::new(&FONT_9X18_BOLD, Rgb565::CSS_MIDNIGHT_BLUE);
            let baseline = PLATE.center() + Point::new(0, 5);
            let Ok(_) =
                Text::with_alignment(GREETING, baseline, style, Alignment::Center).draw(strip);
        }
    }
}

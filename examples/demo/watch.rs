//! A watch face with a sweeping second hand, shadows and smooth edges.
//!
//! The scene file names the hands, and this turns them. Only what they cross is drawn again.

#[rustfmt::skip]
#[path = "scenes/watch.rs"]
mod scene;

use embedded_graphics::{pixelcolor::Rgb565, prelude::RgbColor};
use embedded_raytracer::{Frame, SceneError, Transform};

use super::{Demo, phase};

const SECOND: u64 = 1_000_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
/// The boards have no clock to set, so they wake at the time that all advertisements show.
const START: u64 = 10 * HOUR + 9 * MINUTE + 30 * SECOND;

/// Each hand, the time of its turn, and the time of its step. A hand costs nothing between steps.
const HANDS: [(usize, u64, u64); 3] = [
    (scene::OBJECT_SECOND_HAND, MINUTE, 1),
    (scene::OBJECT_MINUTE_HAND, HOUR, 10 * SECOND),
    (scene::OBJECT_HOUR_HAND, 12 * HOUR, MINUTE),
];

/// The demo `watch`.
pub struct Watch(scene::SceneStorage);

impl Demo for Watch {
    const NAME: &str = "watch";
    const LOOP_MICROS: u64 = MINUTE;
    const NEW: Self = Self(scene::SceneStorage::new());
    const STACK_BYTES: usize = 18 * 1024;
    const LABEL: (i32, Rgb565) = (228, Rgb565::WHITE);

    fn prepare(&mut self, micros: u64) -> Result<(), SceneError> {
        let time = START + micros;
        let mut objects = scene::OBJECTS;
        for (hand, turn, step) in HANDS {
            let clockwise = -360.0 * phase(time - time % step, turn);
            objects[hand] = objects[hand].transformed(Transform::IDENTITY.rotated_z(clockwise));
        }
        self.0
            .prepare(&scene::SCENE.with_objects(&objects))
            .map(drop)
    }

    fn frame(&self) -> Option<Frame<'_>> {
        self.0.frame()
    }
}

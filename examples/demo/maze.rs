//! A walk through a maze of boxes and round a spinning gem, with a map of the route on top.
//!
//! The walls stay in flash. Every pixel changes in every frame, so the light casts no shadows.

#[rustfmt::skip]
#[path = "scenes/maze.rs"]
mod scene;

use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
use embedded_raytracer::{self as rt, Camera, Frame, Point3, SceneError, Vec3};

use super::{Demo, Strip, phase, touches};

/// The walk starts at this cell, and takes a step north, east, south or west for each letter.
const START: Point = Point::new(1, 5);
const WALK: &[u8] = b"EENNEEEESEENNNWWWWWWWWSSSS";
const STEP_MICROS: u64 = 600_000;

/// The cells of the walk.
static ROUTE: [Point; WALK.len()] = {
    let (mut route, mut step) = ([START; WALK.len()], 1);
    while step < WALK.len() {
        let Point { x, y } = route[step - 1];
        route[step] = match WALK[step - 1] {
            b'N' => Point::new(x, y - 1),
            b'E' => Point::new(x + 1, y),
            b'S' => Point::new(x, y + 1),
            _ => Point::new(x - 1, y),
        };
        step += 1;
    }
    route
};

/// Where the gem floats.
const GEM: Vec3 = Vec3::new(5.5, 0.5, 5.5);

/// The map, where a round panel shows it too, and the side of one of its cells.
const MAP: Rectangle = Rectangle::new(Point::new(98, 200), Size::new(44, 28));
const MAP_CELL: i32 = 4;

/// The demo `maze`.
pub struct Maze {
    storage: scene::SceneStorage,
    /// How many cells of the route are behind.
    walked: usize,
}

impl Demo for Maze {
    const NAME: &str = "maze";
    const LOOP_MICROS: u64 = WALK.len() as u64 * STEP_MICROS;
    const NEW: Self = Self {
        storage: scene::SceneStorage::new(),
        walked: 0,
    };
    const STACK_BYTES: usize = 15 * 1024;
    const LABEL: (i32, Rgb565) = (16, Rgb565::WHITE);

    fn prepare(&mut self, micros: u64) -> Result<(), SceneError> {
        let steps = WALK.len() as f32 * phase(micros, Self::LOOP_MICROS);
        self.walked = steps as usize;
        let camera = Camera::look_at(walker(steps), walker(steps + 1.2)).with_fov(70.0);

        let mut objects = scene::OBJECTS;
        let spin = rt::Transform::IDENTITY.rotated_y(360.0 * phase(micros, 4 * STEP_MICROS));
        objects[scene::OBJECT_GEM] = objects[scene::OBJECT_GEM].transformed(spin.translated(GEM));
        let scene = scene::SCENE.with_camera(camera).with_objects(&objects);
        self.storage.prepare(&scene).map(drop)
    }

    fn frame(&self) -> Option<Frame<'_>> {
        self.storage.frame()
    }

    fn overlay(&self, strip: &mut Strip<'_>) {
        if !touches(strip, MAP) {
            return;
        }
        for (step, &cell) in ROUTE.iter().enumerate() {
            let color = if step <= self.walked {
                Rgb565::CSS_GOLD
            } else {
                Rgb565::CSS_SLATE_GRAY
            };
            let dot = Rectangle::new(MAP.top_left + cell * MAP_CELL, Size::new_equal(3));
            let Ok(()) = strip.fill_solid(&dot, color);
        }
    }
}

/// Where the eye is after this many `steps`. It rounds each corner on a quadratic B-spline.
fn walker(steps: f32) -> Point3 {
    let middle = |step: usize| {
        let Point { x, y } = ROUTE[step % ROUTE.len()];
        Point3::new(x as f32 + 0.5, 0.55, y as f32 + 0.5)
    };
    let (step, t) = (steps as usize, steps - steps as usize as f32);
    let (before, here, after) = (
        middle(step + WALK.len() - 1),
        middle(step),
        middle(step + 1),
    );
    here + (before - here) * (0.5 * (1.0 - t) * (1.0 - t)) + (after - here) * (0.5 * t * t)
}

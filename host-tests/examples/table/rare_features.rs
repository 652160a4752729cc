//! Firmware with the features that no benchmark has. It is built for its symbols, and not run.

#![no_std]
#![no_main]

mod board;

use core::hint::black_box;

use board::Host;
use embedded_raytracer::{Camera, Color, Image, Light, Native, Point3, Scene, Storage, Vec3};

static SCENE: Scene = Scene::new(
    Camera::viewport(Point3::Z, Point3::ZERO, Vec3::X, Vec3::Y),
    &[],
    &[Light::point(Point3::Y, Color::WHITE).with_falloff()],
)
.with_image(Image::new(2000, 1))
.with_roll_off();

fn run(_: Host) {
    let mut storage = Storage::<Native, 33, 1>::new();
    black_box(storage.prepare(black_box(&SCENE)).is_ok());
    black_box(&storage);
}

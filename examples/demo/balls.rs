//! The camera circles three balls, one of them a mirror, while the blue one bounces.
//!
//! The scene is written in Rust. Every pixel changes in every frame, so it is drawn in draft.

use embedded_graphics::{pixelcolor::Rgb565, prelude::RgbColor};
use embedded_raytracer::{
    Background, Camera, Color, Frame, Image, Light, Material, Native, Object, Point3, Scene,
    SceneError, Storage, Transform, Vec3,
};

use super::{Demo, SIDE, phase};

const RED: Material = Material::matte(Color::hex(0xe0402c)).with_specular(0.6, 40.0);
const BLUE: Material = Material::matte(Color::hex(0x2c70e0)).with_specular(0.4, 32.0);
const MIRROR: Material = Material::matte(Color::hex(0x202020))
    .with_specular(1.0, 120.0)
    .with_reflect(0.8);
const FLOOR: Material =
    Material::matte(Color::hex(0xe8e8e8)).with_checker(Color::hex(0x606870), 1.0);
const SKY: Background = Background::gradient(Color::hex(0xf4e8d8), Color::hex(0x3870c8));

/// The demo `balls`.
pub struct Balls(Storage<'static, Native, 4, 1>);

impl Demo for Balls {
    const NAME: &str = "balls";
    const LOOP_MICROS: u64 = 10_000_000;
    const NEW: Self = Self(Storage::new());
    const DRAFT: bool = true;
    const STACK_BYTES: usize = 10 * 1024;
    const LABEL: (i32, Rgb565) = (16, Rgb565::BLACK);

    fn prepare(&mut self, micros: u64) -> Result<(), SceneError> {
        let turn = Transform::IDENTITY.rotated_y(360.0 * phase(micros, Self::LOOP_MICROS));
        let eye = turn.point(Point3::new(0.3, 2.4, 6.0));
        let camera = Camera::look_at(eye, Point3::new(0.0, 0.6, 0.0)).with_fov(45.0);

        let flight = phase(micros, Self::LOOP_MICROS / 8);
        let lift = 4.0 * flight * (1.0 - flight);
        let objects = [
            Object::sphere(Point3::new(-1.5, 0.7, 0.4), 0.7).with_material(RED),
            Object::sphere(Point3::new(0.0, 1.0, -0.9), 1.0).with_material(MIRROR),
            Object::sphere(Point3::new(1.3, 0.55 + lift, 0.9), 0.55).with_material(BLUE),
            Object::quad(Point3::new(-4.0, 0.0, -4.0), Vec3::Z * 8.0, Vec3::X * 8.0)
                .with_material(FLOOR),
        ];
        let lights = [Light::point(Point3::new(-4.0, 7.0, 5.0), Color::WHITE)];
        let scene = Scene::new(camera, &objects, &lights)
            .with_ambient(Color::new(0.12, 0.13, 0.16))
            .with_background(SKY)
            .with_image(Image::new(SIDE.into(), SIDE.into()));
        self.0.prepare(&scene).map(drop)
    }

    fn frame(&self) -> Option<Frame<'_>> {
        self.0.frame()
    }
}

//! A scene in a window, as a 320×240 RGB565 panel would show it.
//!
//! ```text
//! cargo run --release --features window --example simulator
//! cargo run --release --features window --example simulator -- --demo watch
//! ```
//!
//! The arrow keys orbit the camera, `+` and `-` zoom, `D` switches draft quality and Escape quits.
//! A click names the object under the pointer. `--demo` runs what the boards' firmware runs:
//! `balls`, `badge`, `watch` or `maze`.

#[allow(
    dead_code,
    unused_imports,
    reason = "some of it is only for the boards"
)]
mod demo;

use std::{env, error::Error, time::Instant};

use demo::{Badge, Balls, Demo, Maze, Page, Watch};
use embedded_graphics::{
    mono_font::{MonoTextStyleBuilder, ascii::FONT_6X10},
    pixelcolor::Rgb565,
    prelude::*,
    text::{Baseline, Text},
};
use embedded_graphics_simulator::{
    OutputSettingsBuilder, SimulatorDisplay, SimulatorEvent, Window, sdl2::Keycode,
};
use embedded_raytracer::{
    Camera, Color, Image, Light, Material, Object, Point3, Scene, Storage, ToPicture, Transform,
    Vec3, encoder::RGB565,
};

const PANEL: Size = Size::new(320, 240);

const NAMES: [&str; 4] = ["the red ball", "the mirror", "the glass ball", "the floor"];

static OBJECTS: [Object; 4] = [
    Object::sphere(Point3::new(-1.6, 0.7, 0.5), 0.7)
        .with_material(Material::matte(Color::hex(0xe0402c)).with_specular(0.6, 40.0)),
    Object::sphere(Point3::new(0.0, 1.0, -0.8), 1.0)
        .with_material(Material::matte(Color::hex(0x202020)).with_reflect(0.8)),
    Object::sphere(Point3::new(1.4, 0.6, 1.0), 0.6).with_material(
        Material::matte(Color::BLACK)
            .with_specular(1.0, 120.0)
            .with_reflect(0.1)
            .with_transmit(0.9, 1.5),
    ),
    Object::plane(Point3::ZERO, Vec3::Y).with_material(
        Material::matte(Color::hex(0xe8e8e8)).with_checker(Color::hex(0x406080), 1.0),
    ),
];

static LIGHTS: [Light; 1] = [Light::point(Point3::new(-4.0, 7.0, 5.0), Color::WHITE)];

/// What the keys control.
struct View {
    /// Degrees around the scene.
    heading: f32,
    /// Degrees above the floor.
    elevation: f32,
    distance: f32,
    draft: bool,
}

impl View {
    fn press(&mut self, key: Keycode) {
        match key {
            Keycode::LEFT => self.heading -= 5.0,
            Keycode::RIGHT => self.heading += 5.0,
            Keycode::UP => self.elevation = (self.elevation + 5.0).min(90.0),
            Keycode::DOWN => self.elevation = (self.elevation - 5.0).max(0.0),
            Keycode::PLUS | Keycode::EQUALS | Keycode::KP_PLUS => {
                self.distance = (self.distance - 0.5).max(3.0)
            }
            Keycode::MINUS | Keycode::KP_MINUS => self.distance = (self.distance + 0.5).min(30.0),
            Keycode::D => self.draft = !self.draft,
            _ => {}
        }
    }

    fn camera(&self) -> Camera {
        let target = Point3::new(0.0, 0.6, 0.0);
        let orbit = Transform::IDENTITY
            .rotated_x(-self.elevation)
            .rotated_y(self.heading);
        Camera::look_at(target + orbit.vector(Vec3::Z * self.distance), target)
            .with_up(orbit.vector(Vec3::Y))
            .with_fov(40.0)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let settings = OutputSettingsBuilder::new().scale(2).build();
    let mut window = Window::new("embedded-raytracer", &settings);
    let arguments: Vec<_> = env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => explore(&mut window),
        ["--demo"] | ["--demo", Balls::NAME] => run_demo::<Balls>(&mut window),
        ["--demo", Badge::NAME] => run_demo::<Badge>(&mut window),
        ["--demo", Watch::NAME] => run_demo::<Watch>(&mut window),
        ["--demo", Maze::NAME] => run_demo::<Maze>(&mut window),
        _ => Err("the only option is --demo, with balls, badge, watch or maze".into()),
    }
}

fn explore(window: &mut Window) -> Result<(), Box<dyn Error>> {
    let mut display = SimulatorDisplay::<Rgb565>::new(PANEL);
    let mut storage: Storage = Storage::new();
    let mut view = View {
        heading: 0.0,
        elevation: 15.0,
        distance: 6.0,
        draft: false,
    };
    let mut clicked = "nothing yet";
    let style = MonoTextStyleBuilder::new()
        .font(&FONT_6X10)
        .text_color(Rgb565::WHITE)
        .background_color(Rgb565::BLACK)
        .build();

    loop {
        let scene = Scene::new(view.camera(), &OBJECTS, &LIGHTS)
            .with_ambient(Color::splat(0.12))
            .with_image(Image::new(PANEL.width, PANEL.height));
        let frame = storage.prepare(&scene)?;
        let quality = if view.draft {
            frame.draft().picture(RGB565).draw(&mut display)?;
            "draft"
        } else {
            frame.picture(RGB565).draw(&mut display)?;
            "exact"
        };

        let label = format!("arrows: orbit  +/-: zoom  D: {quality}\nclicked: {clicked}");
        Text::with_baseline(&label, Point::new(4, 4), style, Baseline::Top).draw(&mut display)?;
        window.update(&display);

        for event in window.events() {
            match event {
                _ if asks_to_quit(event) => return Ok(()),
                SimulatorEvent::KeyDown { keycode, .. } => view.press(keycode),
                SimulatorEvent::MouseButtonDown { point, .. } => {
                    clicked = frame
                        .pick(point)
                        .map_or("the sky", |pick| NAMES[pick.object]);
                }
                _ => {}
            }
        }
    }
}

fn run_demo<D: Demo>(window: &mut Window) -> Result<(), Box<dyn Error>> {
    let mut display = SimulatorDisplay::new(Size::new_equal(demo::SIDE.into()));
    let (mut page, mut before) = (&mut { Page::<D>::BLANK }, &mut { Page::<D>::BLANK });
    let start = Instant::now();
    loop {
        page.advance(before, start.elapsed().as_micros() as u64)?;
        page.draw(&mut display)?;
        (page, before) = (before, page);
        window.update(&display);
        if window.events().any(asks_to_quit) {
            return Ok(());
        }
    }
}

fn asks_to_quit(event: SimulatorEvent) -> bool {
    matches!(
        event,
        SimulatorEvent::Quit
            | SimulatorEvent::KeyDown {
                keycode: Keycode::ESCAPE,
                ..
            }
    )
}

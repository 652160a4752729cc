//! Seeded random scenes.
//!
//! Each is laid out on a stage a few units wide with y up, and the stage is then put into the
//! scene at some scale, some distance from the origin and with some other axis up.

mod builds;
mod features;
mod materials;
mod models;
mod objects;
mod ordeals;
mod pieces;

use std::f64::consts::TAU;
use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use embedded_raytracer_host::scene_file::{
    Background, Camera, Document, Image, Light, LightSource, SceneFile, Transfer, Triple,
};
use fastrand::Rng;
use glam::{DMat3, DQuat, DVec3};

use crate::reference::{Reference, vector};
pub use builds::Build;
pub use features::{Feature, materials};
pub use ordeals::Ordeal;

/// The seeds of the scenes to test: `SEEDS=17` or `SEEDS=1000..3000` replaces the usual ones.
pub fn seeds() -> Range<u64> {
    let Ok(text) = env::var("SEEDS") else {
        return 0..ROUND;
    };
    let number = |text: &str| text.parse().expect("SEEDS is a number or a range");
    match text.split_once("..") {
        Some((start, end)) => number(start)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

/// This many seeds give scenes of every theme, and the next as many do so again.
const ROUND: u64 = 720;

/// What a random scene is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Plain,
    Ordeal(Ordeal),
    Build(Build),
    Feature(Feature),
}

impl Theme {
    pub fn of(seed: u64) -> Self {
        match (seed % ROUND) as usize {
            0..240 => Self::Plain,
            turn @ 240..480 => Self::Ordeal(Ordeal::ALL[(turn - 240) / 20]),
            turn @ 480..660 => Self::Build(Build::ALL[(turn - 480) / 15]),
            turn => Self::Feature(Feature::ALL[(turn - 660) / 15]),
        }
    }
}

/// The name of the scene with this seed, which tells its theme.
pub fn name(seed: u64) -> String {
    match Theme::of(seed) {
        Theme::Plain => format!("{seed}"),
        Theme::Ordeal(ordeal) => format!("{seed}-{ordeal:?}"),
        Theme::Build(build) => format!("{seed}-{build:?}"),
        Theme::Feature(feature) => format!("{seed}-{feature:?}"),
    }
}

/// Makes the scene with this seed, as `scene.toml` and its models in `folder`.
pub fn scene(seed: u64, folder: &Path) -> Document {
    // Whatever an earlier run left there would be taken for a failure of this one.
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).expect("a folder for the scene");
    let path = folder.join("scene.toml");
    let (theme, mut dice) = (Theme::of(seed), Dice(Rng::with_seed(seed)));
    loop {
        let mut stage = Stage::new(&mut dice, folder);
        let mut scene = match theme {
            Theme::Build(build) => stage.build(build),
            _ => stage.scene(Cast::of(seed)),
        };
        match theme {
            Theme::Ordeal(ordeal) => stage.impose(ordeal, &mut scene),
            Theme::Feature(feature) => stage.add(feature, &mut scene),
            Theme::Plain | Theme::Build(_) => {}
        }
        let text = toml::to_string(&scene).expect("a scene is valid TOML");
        let document = Document::parse(&path, text.clone()).expect("a sound scene");
        let reference = Reference::new(&document);
        // Near the horizon of endless chequers, the last bit of an `f32` decides what a ray sees.
        // With several rays to a pixel, that can be more pixels than the standard leaves over.
        // So can the rays that round coordinates put exactly on an edge.
        let is_decidable = || match theme {
            Theme::Build(_) => reference.unsteady_share() < 0.001,
            _ => scene.image.samples == 1 || reference.unsteady_share() < 0.0025,
        };
        if reference.coverage() >= 1.0 / 3.0 && is_decidable() {
            fs::write(&path, text).expect("a writable folder");
            return document;
        }
    }
}

/// What stands on the stage. The seeds take turns, so a failure's seed hints at its cause.
#[derive(Clone, Copy, PartialEq)]
enum Cast {
    /// A few spheres and quads, with no transforms.
    Simple,
    /// A few of every shape, with transforms.
    Mixed,
    /// More small objects than are traced without a hierarchy.
    Crowd,
}

impl Cast {
    fn of(seed: u64) -> Self {
        match seed % 10 {
            0..4 => Self::Simple,
            4..9 => Self::Mixed,
            _ => Self::Crowd,
        }
    }
}

/// The source of chance.
struct Dice(Rng);

impl Dice {
    fn chance(&mut self, probability: f64) -> bool {
        self.0.f64() < probability
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// Each power of ten between the two is as likely as any other.
    fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(low, high)))
    }

    /// A unit vector whose y lies between `low` and `high`.
    fn direction(&mut self, low: f64, high: f64) -> DVec3 {
        let y = self.between(low, high);
        let (sin, cos) = self.between(0.0, TAU).sin_cos();
        let level = (1.0 - y * y).sqrt();
        DVec3::new(level * cos, y, level * sin)
    }
}

/// Takes stage coordinates to the scene's.
#[derive(Clone, Copy)]
struct Placement {
    turn: DMat3,
    scale: f64,
    offset: DVec3,
}

impl Placement {
    fn point(self, point: DVec3) -> Triple {
        triple(self.turn * point * self.scale + self.offset)
    }

    fn edge(self, edge: DVec3) -> Triple {
        triple(self.turn * edge * self.scale)
    }

    fn direction(self, direction: DVec3) -> Triple {
        triple(self.turn * direction)
    }

    fn length(self, length: f64) -> f32 {
        (length * self.scale) as f32
    }
}

fn triple(vector: DVec3) -> Triple {
    vector.as_vec3().into()
}

/// One scene in the making.
struct Stage<'a> {
    dice: &'a mut Dice,
    place: Placement,
    folder: &'a Path,
    /// The turn of the whole stage as `rotate` gives it, if objects are turned by that key.
    tilt: Option<Triple>,
    /// How many files have been written.
    files: usize,
}

impl<'a> Stage<'a> {
    fn new(dice: &'a mut Dice, folder: &'a Path) -> Self {
        let [x, y, z] = DVec3::AXES;
        let any_turn = DQuat::from_axis_angle(dice.direction(-1.0, 1.0), dice.between(0.0, TAU));
        let turn = dice.pick(&[
            DMat3::IDENTITY,
            DMat3::IDENTITY,
            DMat3::from_cols(y, z, x),
            DMat3::from_cols(z, x, y),
            DMat3::from_cols(x, -y, -z),
            DMat3::from_quat(any_turn),
        ]);
        let any_scale = dice.magnitude(0.001, 10_000.0);
        let scale = dice.pick(&[0.001, 1.0, 10_000.0, any_scale, any_scale, any_scale]);
        // At the far end of this, `f32` coordinates move in steps of a thousandth of a unit.
        let far = dice.direction(-1.0, 1.0) * dice.magnitude(10.0, 10_000.0) * scale;
        let offset = dice.pick(&[DVec3::ZERO, far]);
        Self {
            dice,
            place: Placement {
                turn,
                scale,
                offset,
            },
            folder,
            tilt: None,
            files: 0,
        }
    }

    fn scene(&mut self, cast: Cast) -> SceneFile {
        let lights = self.dice.pick(&[0, 1, 1, 1, 2, 2, 3, 4, 6]);
        SceneFile {
            ambient: self.dice.color(0.02, if lights == 0 { 1.0 } else { 0.25 }),
            image: self.image(),
            camera: self.camera(),
            background: self.background(),
            lights: (0..lights).map(|_| self.light(lights)).collect(),
            objects: self.objects(cast),
            ..SceneFile::default()
        }
    }

    fn image(&mut self) -> Image {
        let sizes = [(128, 64), (128, 128), (160, 128), (135, 97), (80, 160)];
        let (width, height) = self.dice.pick(&sizes);
        Image {
            width,
            height,
            samples: self.dice.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3]),
            bounces: self.dice.pick(&[0, 1, 2, 3, 3, 3, 3, 5]),
            transfer: self
                .dice
                .pick(&[Transfer::Srgb, Transfer::Srgb, Transfer::Linear]),
            ..Image::default()
        }
    }

    fn camera(&mut self) -> Camera {
        let dice = &mut *self.dice;
        let target = dice.vector(-0.5, 0.5) + DVec3::Y;
        let view_height = dice.between(3.0, 6.0);
        let fov = dice.between(20.0, 90.0);
        let distance = 2.0 + view_height / 2.0 / (fov.to_radians() / 2.0).tan();
        let orthographic = dice.chance(0.12).then(|| self.place.length(view_height));
        let roll = dice.vector(-0.3, 0.3) * dice.pick(&[0.0, 0.0, 1.0]);
        let up = self.place.direction(DVec3::Y + roll);
        Camera {
            position: self
                .place
                .point(target + dice.direction(0.05, 0.85) * distance),
            look_at: self.place.point(target),
            up: (up != [0.0, 1.0, 0.0]).then_some(up),
            fov: fov as f32,
            orthographic,
            ..Camera::default()
        }
    }

    fn background(&mut self) -> Background {
        let [color, bottom, top] = [(); 3].map(|()| self.dice.color(0.0, 1.0));
        self.dice.pick(&[
            Background::default(),
            Background::Solid { color },
            Background::Gradient { bottom, top },
        ])
    }

    /// One of `count` lights: distant, among the objects, near them or 100 times as far.
    fn light(&mut self, count: u32) -> Light {
        let toward = self.dice.direction(0.1, 1.0);
        let near = self.dice.between(5.0, 20.0);
        let source =
            match self
                .dice
                .pick(&[None, None, Some(2.5), Some(near), Some(near), Some(1000.0)])
            {
                None => LightSource::Direction(self.place.direction(-toward * near)),
                Some(distance) => LightSource::Position(self.place.point(toward * distance)),
            };
        let strength = self.dice.pick(&[1.0, 1.0, 1.0, 1.5, 4.0]) / f64::from(count).sqrt();
        Light::new(source, self.dice.color(0.5 * strength, strength))
    }
}

//! Draft quality stays close to the exact picture, and loses nothing small.

use std::f32::consts::TAU;

use embedded_raytracer_host::render::{NumberType, Quality, render};
use embedded_raytracer_host::scene_file::Document;
use embedded_raytracer_host::stage::Stage;
use fastrand::Rng;
use image::{Rgb, RgbImage};

use crate::cases::{EXPECTED, RANDOM, settings};
use crate::in_each_number_type;
use crate::standard::Standard;

in_each_number_type!(example_scenes_are_close_to_exact, |number| {
    Standard::Draft(number).hold(EXPECTED.iter())
});

in_each_number_type!(random_scenes_are_close_to_exact, |number| {
    Standard::Draft(number).hold(RANDOM.iter())
});

// Without this, the tests above would pass for a draft that is the exact picture.
in_each_number_type!(
    draft_takes_shortcuts_among_meshes_groups_and_solids,
    |number| {
        let names = ["knot", "field", "everyday/parts", "everyday/polished"];
        for case in EXPECTED.iter().filter(|case| names.contains(&&*case.name)) {
            let draft = render(&case.stage, &settings(number, Quality::Draft)).unwrap();
            assert!(draft != case.exact(number).unwrap(), "{}", case.name);
        }
    }
);

// In all of these scenes the eye looks down -z at a wall 32 units away, where a pixel is one unit
// wide. What must not vanish is the only thing in the picture with no green in it.

const VIEW: &str = "image = { width = 64, height = 64 }\nbackground = { color = [1, 1, 1] }\n";
const RED: &str = "{ color = [0, 0, 0], emit = [1, 0, 0] }";

fn wall(material: &str) -> String {
    format!("{{ shape = 'plane', point = [0, 0, -32], normal = [0, 0, 1], material = {material} }}")
}

fn ball(center: [f32; 3], radius: f32) -> String {
    format!("{{ shape = 'sphere', center = {center:?}, radius = {radius:?}, material = {RED} }}")
}

#[test]
fn a_ball_one_pixel_wide_never_vanishes_from_the_sky() {
    never_vanishes(|[x, y], _| format!("object = [{}]", ball([x, y, -32.0], 0.5)));
}

#[test]
fn a_ball_one_pixel_wide_never_vanishes_from_in_front_of_a_wall() {
    never_vanishes(|[x, y], _| {
        let (wall, ball) = (wall("{}"), ball([x / 2.0, y / 2.0, -16.0], 0.25));
        format!("ambient = [1, 1, 1]\nobject = [{wall}, {ball}]")
    });
}

#[test]
fn a_ball_one_pixel_wide_never_vanishes_from_a_crowd() {
    never_vanishes(|[x, y], _| {
        let behind_the_eye = (0..40).map(|index| ball([index as f32, 0.0, 5.0], 0.5));
        let balls: Vec<_> = behind_the_eye.chain([ball([x, y, -32.0], 0.5)]).collect();
        format!("object = [{}]", balls.join(", "))
    });
}

#[test]
fn the_shadow_of_a_ball_three_pixels_wide_never_vanishes() {
    never_vanishes(|[x, y], rng| {
        // The ball is behind the eye, so that only its shadow is seen.
        let (sin, cos) = (rng.f32() * TAU).sin_cos();
        let travel = [4.0 * cos, 4.0 * sin, -40.0];
        let (wall, ball) = (wall("{}"), ball([x - travel[0], y - travel[1], 8.0], 1.5));
        format!("light = [{{ direction = {travel:?} }}]\nobject = [{wall}, {ball}]")
    });
}

#[test]
fn the_shadow_that_a_point_light_throws_three_pixels_wide_never_vanishes() {
    never_vanishes(|[x, y], _| {
        // The ball is half way from the light to the wall, so its shadow is twice its size.
        let (wall, ball) = (wall("{}"), ball([x / 2.0, y / 2.0, 8.0], 0.75));
        format!("light = [{{ position = [0, 0, 48] }}]\nobject = [{wall}, {ball}]")
    });
}

#[test]
fn the_mirror_image_of_a_ball_three_pixels_wide_never_vanishes() {
    never_vanishes(|[x, y], _| {
        // The image lies 96 units away, where a pixel is three units wide.
        let mirror = wall("{ color = [0, 0, 0], reflect = 1 }");
        format!(
            "object = [{mirror}, {}]",
            ball([3.0 * x, 3.0 * y, 32.0], 4.5)
        )
    });
}

#[test]
fn the_image_of_a_ball_three_pixels_wide_never_vanishes_from_a_mirror_ball() {
    never_vanishes(|[x, y], _| {
        // The mirror's focal length is 16, so an object 48 units before it has an image a quarter
        // of its size and 12 units deep: 44 from the eye, where three pixels are 4.1 units.
        let mirror = "{ shape = 'sphere', center = [0, 0, -64], radius = 32, \
                      material = { color = [0, 0, 0], reflect = 1 } }";
        format!("object = [{mirror}, {}]", ball([x, y, 16.0], 8.5))
    });
}

/// Moves a small thing about the middle of the picture. Wherever the exact picture shows it, the
/// draft must too.
fn never_vanishes(scene: impl Fn([f32; 2], &mut Rng) -> String) {
    const PLACES: usize = 100;
    let shows = |picture: RgbImage| picture.pixels().any(|&Rgb([_, green, _])| green < 64);
    let mut rng = Rng::with_seed(1);
    let mut shown = 0;
    for _ in 0..PLACES {
        let place = [(); 2].map(|()| 32.0 * rng.f32() - 16.0);
        let text = VIEW.to_owned() + &scene(place, &mut rng);
        let stage = Stage::new(Document::parse("small.toml".as_ref(), text.clone()).unwrap());
        let stage = stage.unwrap();
        for number in [NumberType::F32, NumberType::Fixed] {
            let draw = |quality| render(&stage, &settings(number, quality)).unwrap();
            if shows(draw(Quality::Exact)) {
                shown += 1;
                assert!(
                    shows(draw(Quality::Draft)),
                    "it vanishes in {number:?}:\n{text}"
                );
            }
        }
    }
    // A disc one pixel wide covers a pixel's centre in π/4 of all places.
    assert!(
        shown > PLACES,
        "the exact picture shows it only {shown} times"
    );
}

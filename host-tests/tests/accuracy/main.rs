//! The renderer against pictures that it did not make: those in `expected/`, and what a plain
//! `f64` tracer draws of seeded random scenes.
//!
//! A scene that fails leaves its pictures, and a copy of itself cut down to what makes it fail,
//! in the folder that the message names. `SEEDS=17` or `SEEDS=1000..3000` tests other random
//! scenes than the usual ones, and `SCENES=faults/` only some of the example scenes.
//!
//! `known_misses.txt` lists the scenes that miss a standard today, and holds each to its present
//! figure. `STRICT=1` makes those fail too.

mod cases;
mod draft;
mod emulated;
mod flights;
mod outlines;
mod photo;
mod random;
mod reference;
mod splits;
mod stack;
mod standard;

use embedded_raytracer_host::display::DisplayKind;
use embedded_raytracer_host::render::{Settings, render};
use embedded_raytracer_host::scene_file::{LightSource, Shape};

use cases::{EXPECTED, RANDOM};
use standard::Standard;

#[test]
fn reference_tracer_draws_the_expected_pictures() {
    Standard::Reference.hold(EXPECTED.iter());
}

/// Makes a test for each number type.
macro_rules! in_each_number_type {
    ($name:ident, $check:expr) => {
        mod $name {
            use embedded_raytracer_host::render::NumberType;

            use super::*;

            #[test]
            fn in_f32() {
                $check(NumberType::F32);
            }

            #[test]
            fn in_fixed() {
                $check(NumberType::Fixed);
            }
        }
    };
}
pub(crate) use in_each_number_type;

in_each_number_type!(example_scenes_match_the_expected_pictures, |number| {
    Standard::Exact(number).hold(EXPECTED.iter())
});

in_each_number_type!(example_scenes_have_no_specks_cracks_or_leaks, |number| {
    let ordinary = EXPECTED.iter().filter(|it| !it.name.starts_with("hard/"));
    Standard::Clean(number).hold(ordinary)
});

in_each_number_type!(random_scenes_match_the_reference, |number| {
    Standard::Exact(number).hold(RANDOM.iter())
});

in_each_number_type!(
    random_scenes_lose_no_sliver_of_an_object_or_a_shadow,
    |number| { Standard::Complete(number).hold(RANDOM.iter()) }
);

in_each_number_type!(
    random_surfaces_that_touch_have_no_specks_cracks_or_leaks,
    |number| { Standard::Clean(number).hold(cases::builds()) }
);

#[test]
fn rgb565_is_within_one_of_its_steps_of_rgb888() {
    for (case, full) in cases::in_every_mode(&EXPECTED) {
        let display = Some(DisplayKind::Rgb565);
        let reduced = render(&case.stage, &Settings { display, ..full }).unwrap();
        let full = render(&case.stage, &full).unwrap();
        let steps = [31.0, 63.0, 31.0].into_iter().cycle();
        for ((reduced, full), steps) in reduced.iter().zip(full.iter()).zip(steps) {
            let apart = f64::from(reduced.abs_diff(*full));
            assert!(
                apart <= 255.0 / steps,
                "{}: {reduced} for {full}",
                case.name
            );
        }
    }
}

#[test]
fn random_scenes_have_every_shape_plain_and_transformed_and_every_kind_of_view() {
    if std::env::var_os("SEEDS").is_some() {
        return;
    }
    let scenes = || RANDOM.iter().map(|case| case.stage.scene());
    let kind = |shape: &Shape| std::mem::discriminant(shape);
    let objects = scenes().flat_map(|scene| &scene.objects);
    let kinds = objects.map(|object| (kind(&object.shape), object.rotate.is_some()));
    assert_eq!(kinds.collect::<std::collections::HashSet<_>>().len(), 2 * 9);

    assert!(RANDOM.len() >= 200);
    assert!(scenes().any(|scene| scene.objects.len() > 32));
    assert!(scenes().any(|scene| scene.camera.orthographic.is_some()));
    assert!(scenes().any(|scene| scene.camera.up == Some([0.0, 0.0, 1.0])));
    assert!(scenes().any(|scene| scene.lights.is_empty()));
    assert!(scenes().any(|scene| scene.lights.len() >= 300));
    let mut lights = scenes().flat_map(|scene| &scene.lights);
    assert!(lights.any(|light| matches!(light.source, LightSource::Direction(_))));
}

//! A scene that is accepted stays accepted, and right, wherever the camera goes.

use std::sync::LazyLock;

use embedded_raytracer_host::render::{Quality, with_each_source};
use embedded_raytracer_host::scene_file::{Camera, Document};
use glam::DVec3;
use rayon::prelude::*;

use crate::cases::{self, Case, EXPECTED, RANDOM, settings};
use crate::in_each_number_type;
use crate::random::materials;
use crate::reference::{Reference, vector};
use crate::standard::Standard;

/// One frame of a flight.
struct Stop {
    name: String,
    camera: Camera,
    /// Whether the picture is beyond doubt. That of an eye on a surface is not.
    is_decidable: bool,
}

/// Flies through the middle of a scene, lands on surfaces that it shows, and backs away.
fn flight(document: &Document) -> Vec<Stop> {
    let start = document.scene.camera;
    let (eye, target) = (vector(start.position), vector(start.look_at));
    let ahead = target - eye;
    let mut stops = Vec::new();
    let mut stop = |name: String, eye: DVec3, target: DVec3, is_decidable| {
        let camera = Camera {
            position: eye.as_vec3().into(),
            look_at: target.as_vec3().into(),
            ..start
        };
        stops.push(Stop {
            name,
            camera,
            is_decidable,
        });
    };
    for step in 1..12 {
        let eye = eye + ahead * f64::from(step) * 0.137;
        stop(format!("through-{step}"), eye, eye + ahead, true);
    }
    for times in [3, 10, 100, 1000, 10_000] {
        let eye = target - ahead * f64::from(times);
        // Parallel rays from that far start farther from their place than a pixel is wide.
        let is_decidable = start.orthographic.is_none() || times <= 100;
        stop(format!("back-{times}"), eye, target, is_decidable);
    }
    let (reference, image) = (Reference::new(document), document.scene.image);
    for (place, [x, y]) in [[4, 4], [3, 5], [5, 7]].into_iter().enumerate() {
        let seen = reference.surface_at(image.width * x / 8, image.height * y / 8);
        let Some((point, normal)) = seen else {
            continue;
        };
        // An `f32` of this size has this many steps in the height of the eye.
        let steps = |height: f64| height / (point.length() * f64::from(f32::EPSILON));
        for digits in [1, 2, 3, 4, 6, 30] {
            let height = ahead.length() / 10_f64.powi(digits);
            let eye = point + normal * height;
            let is_decidable = digits <= 3 && steps(height) > 1000.0;
            let skimming = ahead - normal * 0.8 * ahead.dot(normal);
            stop(
                format!("land-{place}-{digits}"),
                eye,
                eye + skimming,
                is_decidable,
            );
        }
    }
    stops
}

/// The example scenes outside `hard/`, and one in `every` of the random scenes.
fn scenes(every: usize) -> Vec<&'static Case> {
    let examples = EXPECTED.iter().filter(|it| !it.name.starts_with("hard/"));
    examples.chain(RANDOM.iter().step_by(every)).collect()
}

in_each_number_type!(every_frame_is_accepted, |number| {
    let refusals = scenes(3).into_par_iter().filter_map(|case| {
        let stops = flight(case.stage.document());
        let cameras = Vec::from_iter(stops.iter().map(|stop| stop.camera));
        let (settings, mut accepted) = (settings(number, Quality::Exact), 0);
        let flown = with_each_source(&case.stage, &cameras, &settings, &mut |_| {
            accepted += 1;
            Ok(())
        });
        let error = flown.err()?;
        Some(format!(
            "{}, {}: {error:#}",
            case.name, stops[accepted].name
        ))
    });
    let refusals: Vec<_> = refusals.collect();
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
});

/// Small pictures of some frames from the flights.
static FRAMES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let is_light = |case: &&Case| case.stage.scene().lights.len() < 10;
    let scenes = scenes(usize::MAX).into_iter();
    let scenes = scenes.chain(cases::builds().into_iter().step_by(5));
    let stops = scenes.filter(is_light).flat_map(|case| {
        let stops = flight(case.stage.document()).into_iter();
        stops
            .filter(|stop| stop.is_decidable)
            .map(move |stop| (case, stop))
    });
    let frame = |(case, stop): (&Case, Stop)| {
        let mut document = case.stage.document().clone();
        let scene = &mut document.scene;
        scene.camera = stop.camera;
        (scene.image.width, scene.image.height, scene.image.samples) = (48, 36, 1);
        // From afar or from a low eye, most chequers are far smaller than a pixel.
        materials(scene).for_each(|(_, material)| material.checker = None);
        (scene.materials.values_mut()).for_each(|material| material.checker = None);
        Case::traced(format!("{}/{}", case.name, stop.name), document)
    };
    let some = Vec::from_iter(stops.step_by(7));
    some.into_par_iter().map(frame).collect()
});

in_each_number_type!(frames_match_the_reference, |number| {
    Standard::Exact(number).hold(FRAMES.iter())
});

in_each_number_type!(drafts_of_frames_are_close_to_exact, |number| {
    Standard::Draft(number).hold(FRAMES.iter())
});

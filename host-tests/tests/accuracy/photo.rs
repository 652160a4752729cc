//! Photo mode follows the same rules for surfaces that touch.
//!
//! These scenes have no light that bounces off a matte surface, so the reference tracer knows what
//! their photos must show.

use embedded_raytracer_host::scene_file::{Color, Document, SceneFile};
use rayon::prelude::*;

use crate::cases::{self, Case};
use crate::random::materials;
use crate::standard::Standard;

/// Every third of the built scenes, after a change and in photo mode.
fn photos(kind: &str, change: impl Fn(&mut SceneFile) + Sync) -> Vec<Case> {
    let photo = |case: &Case| {
        let mut document: Document = case.stage.document().clone();
        (document.scene.image.paths, document.scene.image.samples) = (Some(1), 1);
        change(&mut document.scene);
        Case::traced(format!("{}/{kind}", case.name), document)
    };
    let some = cases::builds().into_par_iter().step_by(3);
    some.map(photo).collect()
}

#[test]
fn random_surfaces_that_touch_are_lit_as_in_real_time() {
    Standard::Photo.hold(&photos("direct", |scene| {
        scene.image.bounces = 0;
        // One path cannot both pass through glass and be mirrored by it.
        let glass = materials(scene).filter(|(_, material)| material.transmit != 0.0);
        glass.for_each(|(_, material)| material.reflect = 0.0);
    }));
}

#[test]
fn random_surfaces_that_touch_show_through_glass_as_in_real_time() {
    Standard::Photo.hold(&photos("glowing", |scene| {
        scene.lights.clear();
        scene.objects.retain(|object| object.material.is_some());
        for (_, material) in materials(scene) {
            // Each path then has one way to go, and takes all of its light along.
            material.emit = material.color;
            (material.color, material.checker, material.reflect) = (Color::BLACK, None, 0.0);
            material.transmit = material.transmit.ceil();
        }
    }));
}

//! A tick of a watch and a step of a marble redraw little, and leave the screen right.

use std::path::Path;

use embedded_graphics::{pixelcolor::Rgb888, prelude::*, primitives::Rectangle};
use embedded_raytracer::{Animation, Fixed, Number, Point3, Scene, Source, Transform, Vec3};
use embedded_raytracer_host::render::with_scene;
use embedded_raytracer_host::{scene_file::Document, stage::Stage};

use crate::{WHOLE, pixel_count, redraw};

/// Moves the object that shows at `point` by `step`, again and again.
fn animate<N: Number>(name: &str, point: Point3, step: Transform, steps: usize) {
    let file = format!("../examples/scenes/everyday/{name}.toml");
    let document = Document::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let run = |scene: &Scene<N>| {
        let (mut objects, mut moving) = (scene.objects.to_vec(), None);
        let mut animation = Box::new(Animation::<N, 80, 1>::new());
        let blank = vec![Rgb888::MAGENTA; WHOLE as usize];
        let mut screens = [blank.clone(), blank.clone()];
        for count in 0..=steps {
            let scene = scene.with_objects(&objects[..]);
            let (frame, changes) = animation.advance(&scene).unwrap();
            let share = f64::from(pixel_count(changes.clone())) / f64::from(WHOLE);
            let is_small = share > 0.0 && share <= 0.12;
            assert!(count == 0 || is_small, "{name}, step {count}: {share}");

            let sources: [&dyn Source; 2] = [&frame, &frame.draft()];
            for (screen, source) in screens.iter_mut().zip(sources) {
                changes.clone().for_each(|it| redraw(screen, source, it));
                // Whatever a step leaves behind stays until the object comes by again.
                if count % 10 == 0 {
                    let mut expected = blank.clone();
                    redraw(
                        &mut expected,
                        source,
                        Rectangle::new(Point::zero(), frame.size()),
                    );
                    assert!(*screen == expected, "{name}, step {count}");
                }
            }
            let pick = || frame.pick(frame.project(point).unwrap()).unwrap().object;
            let index = *moving.get_or_insert_with(pick);
            objects[index] = objects[index].transformed(step);
        }
    };
    with_scene(&Stage::new(document).unwrap(), run).unwrap();
}

#[test]
fn each_tick_of_the_watch_redraws_at_most_12_percent() {
    let on_the_hand = Transform::IDENTITY
        .rotated_z(-222.0)
        .point(Vec3::new(0.0, 0.5, 0.09));
    let tick = Transform::IDENTITY.rotated_z(-6.0);
    animate::<f32>("watch", on_the_hand, tick, 60);
    animate::<Fixed>("watch", on_the_hand, tick, 60);
}

#[test]
fn each_step_of_the_marble_redraws_at_most_12_percent() {
    let on_the_marble = Point3::new(3.5, 0.69, 1.7);
    let step = Transform::IDENTITY.translated(Vec3::new(-0.2, 0.0, 0.02));
    animate::<f32>("board", on_the_marble, step, 10);
    animate::<Fixed>("board", on_the_marble, step, 10);
}

//! Redrawing only the changed rectangles gives the same screen as redrawing everything.

mod cost;
mod everyday;

use std::sync::atomic::{AtomicBool, Ordering};

use embedded_graphics::{pixelcolor::Rgb888, prelude::*, primitives::Rectangle};
use embedded_raytracer::{
    Animation, Background, Camera, Color, Cone, Cuboid, Fixed, Frame, Image, Light, Material,
    Number, Object, Point3, Scene, Source, Storage, ToPicture, Transform, Vec3, encoder::RGB888,
};
use fastrand::Rng;

const CAMERA: Camera = Camera::look_at(Point3::new(0.3, 3.0, 7.0), Point3::ZERO).with_fov(45.0);
const LAMP: [Light; 1] = [Light::point(Point3::new(-4.0, 7.0, 5.0), Color::WHITE)];
static CUBE: Cuboid = Cuboid::new(Point3::ZERO, Point3::splat(1.0));
static CONE: Cone = Cone::new(Point3::ZERO, Point3::Y, 0.7);
/// The pixels of the default picture.
const WHOLE: u32 = 240 * 240;

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(rng, -reach, reach)))
}

fn material<N: Number>(rng: &mut Rng) -> Material<'static, N> {
    let matte = Material::matte(Color::new(rng.f32(), rng.f32(), rng.f32()));
    match rng.u8(..8) {
        0 | 6 => matte.with_reflect(0.7),
        1 => matte.with_transmit(0.8, 1.5).with_reflect(0.1),
        2 | 3 => matte.with_checker(Color::splat(0.1), 0.7),
        4 | 5 => matte.with_specular(0.5, 20.0),
        _ => matte,
    }
}

fn object<N: Number>(rng: &mut Rng) -> Object<'static, N> {
    let place = vector(rng, 2.5) + Vec3::Y;
    let transform = Transform::IDENTITY
        .scaled(Vec3::splat(0.6) + vector(rng, 0.4))
        .rotated_x(between(rng, 0.0, 360.0))
        .translated(place);
    let shape = match rng.u8(..8) {
        0 => Object::quad(place, vector(rng, 1.5), vector(rng, 1.5)),
        1 => Object::sphere(place, between(rng, 0.03, 0.15)),
        2 => Object::solid(&CUBE).with_transform(transform),
        3 => Object::solid(&CONE).with_transform(transform),
        4 => Object::sphere(Point3::ZERO, 1.0).with_transform(transform),
        _ => Object::sphere(place, between(rng, 0.2, 0.9)),
    };
    shape.with_material(material(rng))
}

fn ground<N: Number>(rng: &mut Rng) -> Object<'static, N> {
    let shape = match rng.u8(..3) {
        0 => Object::plane(Point3::ZERO, Vec3::Y),
        1 => Object::quad(Point3::new(-4.0, 0.0, -4.0), Vec3::Z * 8.0, Vec3::X * 8.0),
        _ => Object::sphere(Point3::new(0.0, -100.0, 0.0), 100.0),
    };
    shape.with_material(material(rng))
}

fn light(rng: &mut Rng) -> Light {
    let (place, color) = (vector(rng, 5.0) + Vec3::Y * 6.0, Color::splat(0.4));
    if rng.bool() {
        Light::point(place, color)
    } else {
        Light::distant(-place, color)
    }
}

/// Replaces, repaints, turns, adds or removes one object.
fn edit<N: Number>(rng: &mut Rng, objects: &mut Vec<Object<'static, N>>) {
    let index = rng.usize(..objects.len());
    match rng.u8(..6) {
        0 => objects[index] = objects[index].with_material(material(rng)),
        1 => objects.push(object(rng)),
        2 if objects.len() > 1 => drop(objects.remove(index)),
        3 => {
            let turn = Transform::IDENTITY.rotated_y(between(rng, 0.0, 90.0));
            objects[index] = objects[index].with_transform(turn);
        }
        _ => objects[index] = object(rng),
    }
}

fn redraw(screen: &mut [Rgb888], source: &dyn Source, area: Rectangle) {
    let width = source.size().width as i32;
    let mut pixels = vec![Rgb888::BLACK; (area.size.width * area.size.height) as usize];
    source.picture(RGB888).render(area, &mut pixels).unwrap();
    for (point, color) in area.points().zip(pixels) {
        screen[(point.y * width + point.x) as usize] = color;
    }
}

fn pixel_count(areas: impl Iterator<Item = Rectangle>) -> u32 {
    areas.map(|area| area.size.width * area.size.height).sum()
}

/// Edits random scenes, and keeps an exact and a draft screen up to date by their changes alone.
fn changes_keep_screens_right<N: Number>() {
    let (mut redrawn, mut total) = (0, 0);
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut objects = vec![ground::<N>(rng)];
        let count = if seed % 10 == 9 { 30..45 } else { 1..5 };
        objects.extend((0..rng.u8(count)).map(|_| object(rng)));
        let lights: Vec<_> = (0..rng.u8(..6)).map(|_| light(rng)).collect();
        let eye = vector(rng, 2.0) + Vec3::new(0.0, 3.0, 8.0);
        let camera = Camera::look_at(eye, Point3::Y).with_fov(between(rng, 30.0, 70.0));
        let camera = rng.choice([camera, camera, camera.orthographic(7.0)]);
        let size = Size::new(rng.u32(70..130), rng.u32(50..90));
        let image = Image::new(size.width, size.height).with_samples(1 + u32::from(seed % 8 == 0));

        let whole = Rectangle::new(Point::zero(), size);
        let blank = vec![Rgb888::MAGENTA; whole.points().count()];
        let mut screens = [blank.clone(), blank.clone()];
        let mut animation = Box::new(Animation::<N, 50, 5>::new());
        for step in 0..5 {
            let scene = Scene::new(camera.unwrap(), &objects, &lights)
                .with_ambient(Color::splat(0.1))
                .with_image(image);
            let scene = match seed % 7 {
                0 => scene.with_outline(Color::BLACK),
                _ => scene,
            };
            let (frame, changes) = animation.advance(&scene).unwrap();
            let sources: [&dyn Source; 2] = [&frame, &frame.draft()];
            for ((screen, source), quality) in
                screens.iter_mut().zip(sources).zip(["exact", "draft"])
            {
                changes.clone().for_each(|it| redraw(screen, source, it));
                let mut expected = blank.clone();
                redraw(&mut expected, source, whole);
                let wrong = whole.points().zip(screen.iter().zip(&expected));
                let wrong = wrong.filter(|(_, (shown, right))| shown != right);
                let wrong = Vec::from_iter(wrong.map(|(point, _)| point).take(5));
                assert_eq!(wrong, [], "seed {seed}, step {step}, {quality}");
            }
            redrawn += pixel_count(changes);
            total += size.width * size.height;
            edit(rng, &mut objects);
        }
    }
    assert!(4 * redrawn < 3 * total, "too little was kept to prove much");
}

#[test]
fn redrawing_the_changes_equals_a_full_redraw_in_f32() {
    changes_keep_screens_right::<f32>();
}

#[test]
fn redrawing_the_changes_equals_a_full_redraw_in_fixed_point() {
    changes_keep_screens_right::<Fixed>();
}

fn changes<N: Number>(before: &Scene<'_, N>, after: &Scene<'_, N>) -> Vec<Rectangle> {
    let (mut first, mut second): (Storage<N>, Storage<N>) = Default::default();
    let before: Frame<N> = first.prepare(before).unwrap();
    let changes = second.prepare(after).unwrap().changes_since(&before);
    changes.collect()
}

fn changed_pixels<N: Number>(before: &Scene<'_, N>, after: &Scene<'_, N>) -> u32 {
    pixel_count(changes(before, after).into_iter())
}

fn ball_over_floor<'a, N: Number>(x: f32) -> [Object<'a, N>; 2] {
    [
        Object::sphere(Point3::new(x, 0.8, 0.0), 0.3),
        Object::plane(Point3::ZERO, Vec3::Y),
    ]
}

#[test]
fn a_small_ball_over_a_matte_floor_changes_under_a_quarter_of_the_picture() {
    fn check<N: Number>() {
        for step in -10..10 {
            let [before, after] = [step, step + 1].map(|x| ball_over_floor::<N>(x as f32 / 5.0));
            let [before, after] = [&before, &after].map(|it| Scene::new(CAMERA, it, &LAMP));
            assert!((1..WHOLE / 4).contains(&changed_pixels(&before, &after)));
        }
    }
    check::<f32>();
    check::<Fixed>();
}

#[test]
fn an_unchanged_scene_has_no_changes_even_in_a_mirror() {
    let objects =
        ball_over_floor::<f32>(0.0).map(|it| it.with_material(Material::WHITE.with_reflect(0.5)));
    let scene = Scene::new(CAMERA, &objects, &LAMP);
    assert_eq!(changes(&scene, &scene), []);
}

#[test]
fn a_mirror_that_cannot_show_a_change_is_not_drawn_again() {
    let silver = Material::WHITE.with_reflect(0.8);
    let mirror = |x| Object::quad(Point3::new(x, 0.1, 2.0), Vec3::X * 1.5, Vec3::Y * 1.5);
    let slab = Object::cuboid(Point3::new(0.5, 0.1, 1.9), Point3::new(2.0, 1.6, 2.0));
    for mirrors in [&[mirror(0.5)][..], &[mirror(0.5), mirror(-2.5)], &[slab]] {
        // The ball moves behind the mirrors' plane, and has no shadow.
        let changed = |material: Material<'static, f32>| {
            let [before, after] = [-0.3, -0.2].map(|x| {
                let mirrors = mirrors.iter().map(|it| it.with_material(material));
                Vec::from_iter(mirrors.chain([Object::sphere(Point3::new(x, 2.0, -2.0), 0.3)]))
            });
            changes(
                &Scene::new(CAMERA, &before, &[]),
                &Scene::new(CAMERA, &after, &[]),
            )
        };
        assert_eq!(changed(silver), changed(Material::WHITE));
    }
}

#[test]
fn another_camera_light_background_or_image_changes_everything() {
    let objects = ball_over_floor::<f32>(0.0);
    let scene = Scene::new(CAMERA, &objects, &LAMP);
    for other in [
        scene.with_camera(CAMERA.with_fov(46.0)),
        Scene::new(CAMERA, &objects, &[]),
        scene.with_ambient(Color::splat(0.1)),
        scene.with_background(Background::Solid(Color::BLACK)),
        scene.with_image(Image::new(240, 240).with_bounces(1)),
    ] {
        assert_eq!(changed_pixels(&scene, &other), WHOLE);
    }
}

#[test]
fn changes_are_strips_of_eight_rows_that_stop_at_the_edge_of_the_picture() {
    let before = Scene::<f32>::new(CAMERA, &[], &[]);
    let after = before.with_image(Image::new(20, 10));
    let strip = |y, rows| Rectangle::new(Point::new(0, y), Size::new(20, rows));
    assert_eq!(changes(&before, &after), [strip(0, 8), strip(8, 2)]);
}

#[test]
fn a_pattern_that_may_change_by_itself_counts_as_changed() {
    let lit = AtomicBool::new(false);
    let blink = |_: Vec3| Color::splat(f32::from(lit.load(Ordering::Relaxed)));
    let mut objects = ball_over_floor::<f32>(0.0);
    objects[0] = objects[0].with_material(Material::WHITE.with_pattern(&blink));
    let scene = Scene::new(CAMERA, &objects, &LAMP);
    assert!((1..WHOLE / 4).contains(&changed_pixels(&scene, &scene)));
}

#[test]
fn an_animation_compares_with_its_last_good_frame_until_invalidated() {
    let objects = ball_over_floor::<f32>(0.0);
    let scene = Scene::new(CAMERA, &objects, &LAMP);
    let broken = scene.with_camera(CAMERA.with_fov(0.0));
    let mut animation = Animation::<f32>::new();

    assert_eq!(pixel_count(animation.advance(&scene).unwrap().1), WHOLE);
    assert!(animation.advance(&broken).is_err());
    assert_eq!(pixel_count(animation.advance(&scene).unwrap().1), 0);
    animation.invalidate();
    assert_eq!(pixel_count(animation.advance(&scene).unwrap().1), WHOLE);
}

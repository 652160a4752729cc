//! Every bad value is refused, with its name and the part of the scene that has it.

use embedded_raytracer::Fault::*;

use super::*;

const NAN: f32 = f32::NAN;
const AHEAD: Point3 = Point3::new(0.0, 0.0, -5.0);
const NOWHERE: Point3 = Point3::new(0.0, NAN, 0.0);
const BLINDING: Color = Color::new(0.0, 0.0, f32::NEG_INFINITY);

fn error<N: Number>(scene: &Scene<'_, N>) -> Option<SceneError> {
    let mut storage = Storage::<N, 3, 2>::new();
    let error = storage.prepare(scene).err();
    assert_eq!(storage.frame().is_none(), error.is_some());
    error
}

fn ball<'a, N: Number>() -> Object<'a, N> {
    Object::sphere(AHEAD, 1.0)
}

fn bad_geometry<N: Number>() {
    let flattened = Flattened("the quad");
    let moved = Transform::IDENTITY.rotated_x(30.0).translated(Vec3::X);
    for (object, expected) in [
        (Object::<N>::sphere(AHEAD, 0.0), NotPositive("radius")),
        (Object::sphere(AHEAD, -1.0), NotPositive("radius")),
        (Object::sphere(AHEAD, -NAN), NotFinite("radius")),
        (Object::sphere(NOWHERE, 1.0), NotFinite("center")),
        (
            Object::sphere(Point3::X * 3e38, 3e38),
            NotFinite("the object's size or distance"),
        ),
        (Object::plane(NOWHERE, Vec3::Y), NotFinite("point")),
        (Object::plane(AHEAD, -Vec3::ZERO), Zero("normal")),
        (Object::quad(NOWHERE, Vec3::X, Vec3::Y), NotFinite("corner")),
        (Object::quad(AHEAD, Vec3::ZERO, Vec3::Y), flattened),
        (Object::quad(AHEAD, Vec3::X, NOWHERE), NotFinite("v")),
        (Object::quad(AHEAD, Vec3::X, -Vec3::X), flattened),
        (
            Object::solid(const { &Cuboid::new(NOWHERE, AHEAD) }),
            NotFinite("min"),
        ),
    ] {
        assert_eq!(fault(object), Some(expected));
        assert_eq!(fault(object.with_transform(moved)), Some(expected));
        let stretched = moved.scaled(Vec3::new(1.0, 0.9, 1.0));
        assert_eq!(
            fault(object.with_transform(stretched)).map(kind),
            Some(kind(expected))
        );
    }
    let squashed = moved.scaled(Vec3::new(1.0, 0.0, 1.0));
    assert_eq!(
        fault(ball::<N>().with_transform(squashed)),
        Some(Flattened("the transform"))
    );
    let lost = ball::<N>().with_transform(moved.translated(NOWHERE));
    assert_eq!(fault(lost), Some(NotFinite("the transform")));
}

fn kind(fault: Fault) -> core::mem::Discriminant<Fault> {
    core::mem::discriminant(&fault)
}

fn bad_materials<N: Number>() {
    let white = Material::<N>::WHITE;
    for (material, expected) in [
        (Material::matte(BLINDING), NotFinite("color")),
        (white.with_emit(BLINDING), NotFinite("emit")),
        (white.with_specular(NAN, 1.0), NotFinite("specular")),
        (white.with_specular(1.0, -1.0), Negative("shininess")),
        (white.with_reflect(NAN), NotFinite("reflect")),
        (white.with_transmit(NAN, 1.5), NotFinite("transmit")),
        (white.with_transmit(1.0, 0.0), NotPositive("ior")),
        (white.with_roughness(-0.1), Negative("roughness")),
        (
            white.with_checker(BLINDING, 1.0),
            NotFinite("checker color"),
        ),
        (
            white.with_checker(Color::BLACK, 0.0),
            NotPositive("checker size"),
        ),
    ] {
        assert_eq!(fault(ball().with_material(material)), Some(expected));
    }
    let signed_zeros = white.with_specular(-0.0, -0.0).with_roughness(-0.0);
    assert_eq!(fault(ball().with_material(signed_zeros)), None);
}

fn bad_surroundings<N: Number>() {
    let scene = Scene::<N>::new(Camera::DEFAULT, &[], &[]);
    let camera = Camera::DEFAULT;
    for (camera, expected) in [
        (Camera::look_at(NOWHERE, AHEAD), NotFinite("position")),
        (Camera::look_at(AHEAD, AHEAD), Zero("the view direction")),
        (camera.with_up(Vec3::ZERO), Zero("up")),
        (camera.with_up(Vec3::Z), UpAlongView),
        (camera.with_fov(0.0), FieldOfView),
        (camera.with_fov(180.0), FieldOfView),
        (camera.with_fov(NAN), FieldOfView),
        (
            camera.orthographic(-1.0),
            NotPositive("orthographic height"),
        ),
        (
            Camera::viewport(Point3::ZERO, AHEAD, Vec3::X, Vec3::X),
            Flattened("the viewport"),
        ),
    ] {
        assert_eq!(
            error(&scene.with_camera(camera)),
            Some(SceneError::Camera(expected))
        );
    }
    let image = Image::DEFAULT;
    for (image, what, min, max) in [
        (Image::new(0, 1), "width", 1, 16_384),
        (Image::new(1, u32::MAX), "height", 1, 16_384),
        (image.with_samples(17), "samples", 1, 16),
        (image.with_bounces(u32::MAX), "bounces", 0, 64),
    ] {
        let expected = SceneError::Image(OutOfRange { what, min, max });
        assert_eq!(error(&scene.with_image(image)), Some(expected));
    }
    let lamp = Light::point(AHEAD, Color::WHITE);
    for (light, expected) in [
        (Light::point(NOWHERE, Color::WHITE), NotFinite("position")),
        (Light::point(AHEAD, BLINDING), NotFinite("color")),
        (Light::distant(Vec3::ZERO, Color::WHITE), Zero("direction")),
        (lamp.with_spot(Vec3::Y, 30.0, 20.0), SpotAngles),
        (lamp.with_radius(-1.0), Negative("radius")),
    ] {
        let error = error::<N>(&Scene::new(camera, &[ball()], &[lamp, light]));
        assert_eq!(error, Some(SceneError::Light(1, expected)));
    }
    for (scene, name) in [
        (scene.with_ambient(BLINDING), "ambient"),
        (
            scene.with_background(Background::Solid(BLINDING)),
            "the background",
        ),
    ] {
        assert_eq!(
            error(&scene),
            Some(SceneError::Surroundings(NotFinite(name)))
        );
    }
}

#[test]
fn bad_geometry_is_named_with_or_without_a_transform() {
    bad_geometry::<f32>();
    bad_geometry::<Fixed>();
}

#[test]
fn bad_materials_are_named() {
    bad_materials::<f32>();
    bad_materials::<Fixed>();
}

#[test]
fn bad_cameras_images_lights_and_backgrounds_are_named() {
    bad_surroundings::<f32>();
    bad_surroundings::<Fixed>();
}

#[test]
fn only_fixed_point_refuses_what_is_beyond_it() {
    fn beyond<'a, N: Number>() -> [(Object<'a, N>, &'static str); 2] {
        let white = Material::WHITE;
        [
            (ball().with_material(white.with_transmit(1.0, 11.0)), "ior"),
            (ball().with_material(white.with_reflect(6.0)), "127"),
        ]
    }
    for (object, words) in beyond::<Fixed>() {
        assert!(matches!(fault(object), Some(BeyondFixed { limit }) if limit.contains(words)));
    }
    assert_eq!(beyond::<f32>().map(|(object, _)| fault(object)), [None; 2]);

    let narrow = Camera::DEFAULT.with_fov(3.9);
    let refusal = error::<Fixed>(&Scene::new(narrow, &[], &[]));
    assert!(matches!(
        refusal,
        Some(SceneError::Camera(BeyondFixed { .. }))
    ));
    assert_eq!(
        error::<Fixed>(&Scene::new(narrow.with_fov(4.0), &[], &[])),
        None
    );
    assert_eq!(error::<f32>(&Scene::new(narrow, &[], &[])), None);
}

#[test]
fn too_little_storage_is_told_how_much_is_needed() {
    let (capacity, needed) = (3, 4);
    let crowded = error::<f32>(&Scene::new(Camera::DEFAULT, &[ball(); 4], &[]));
    assert_eq!(
        crowded,
        Some(SceneError::TooManyObjects { capacity, needed })
    );
    let (capacity, needed) = (2, 3);
    let lights = [Light::point(AHEAD, Color::WHITE); 3];
    let bright = error::<f32>(&Scene::new(Camera::DEFAULT, &[], &lights));
    assert_eq!(bright, Some(SceneError::TooManyLights { capacity, needed }));
}

#[test]
fn only_chequers_and_patterns_take_a_detail() {
    let chequered = ball::<f32>().with_material(Material::WHITE.with_checker(Color::BLACK, 1.0));
    let moved = ball().transformed(Transform::IDENTITY.scaled(at(1.0, 2.0, 3.0)));
    let objects = [chequered, moved, Object::plane(AHEAD, Vec3::Z), chequered];
    let scene = Scene::new(Camera::DEFAULT, &objects, &[]);
    assert!(Storage::<f32, 4, 0, 2>::new().prepare(&scene).is_ok());
    let (capacity, needed) = (1, 2);
    let error = Storage::<f32, 4, 0, 1>::new().prepare(&scene).err();
    assert_eq!(error, Some(SceneError::TooManyDetails { capacity, needed }));
}

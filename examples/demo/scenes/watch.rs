// Made by `raytrace bake` from "watch.toml".

use embedded_raytracer::{Animation, Background, Camera, Color, Disc, Image, Light, Material, Native, Object, Point3, Scene, Storage, Vec3};

/// The number type that the scene is traced in.
pub type N = Native;

/// Room to prepare a frame of [`SCENE`].
#[allow(dead_code)]
pub type SceneStorage = Storage<'static, N, 19, 1, 0>;

/// Room for two frames, to redraw only what changes from one to the next.
#[allow(dead_code)]
pub type SceneAnimation = Animation<'static, N, 19, 1, 0>;

/// The size and quality of the picture.
pub const IMAGE: Image = Image::new(240, 240).with_samples(2).with_bounces(0);

/// Where the picture is seen from.
pub const CAMERA: Camera = Camera::look_at(Point3::new(0.0, 0.0, 4.0), Point3::new(0.0, 0.0, 0.0))
    .orthographic(2.04);

/// The lights.
pub const LIGHTS: [Light; 1] = [
    Light::distant(Vec3::new(0.55, -0.7, -1.1), Color::new(0.9, 0.87, 0.8)),
];

/// The material "red".
pub const MATERIAL_RED: Material<N> = Material::matte(Color::hex(0xe82818));

/// The material "navy".
pub const MATERIAL_NAVY: Material<N> = Material::matte(Color::hex(0x1c2c58));

/// The material "dial".
pub const MATERIAL_DIAL: Material<N> = Material::matte(Color::hex(0xf4efe2));

/// The material "gold".
pub const MATERIAL_GOLD: Material<N> = Material::matte(Color::hex(0xd8a038));

/// The objects.
pub static OBJECTS: [Object<N>; 19] = [
    Object::quad(
        Point3::new(-0.008, 0.0, 0.05),
        Vec3::new(0.016, 0.0, 0.0),
        Vec3::new(0.0, 0.69, 0.0),
    )
        .with_material(MATERIAL_RED),
    Object::cuboid(Point3::new(-0.021, -0.1, 0.036), Point3::new(0.021, 0.66, 0.044))
        .with_material(MATERIAL_NAVY),
    Object::cuboid(Point3::new(-0.032, -0.1, 0.022), Point3::new(0.032, 0.44, 0.03))
        .with_material(MATERIAL_NAVY),
    Object::solid(&Disc::new(Point3::new(0.0, 0.0, 0.058), Vec3::new(0.0, 0.0, 1.0), 0.045))
        .with_material(MATERIAL_RED),
    Object::solid(&Disc::new(Point3::new(0.0, 0.0, 0.0), Vec3::new(0.0, 0.0, 1.0), 0.87))
        .with_material(MATERIAL_DIAL),
    Object::solid(
        &Disc::new(Point3::new(0.0, 0.0, -0.006), Vec3::new(0.0, 0.0, 1.0), 0.905),
    )
        .with_material(MATERIAL_GOLD),
    Object::cuboid(Point3::new(-0.06, 0.6, 0.0), Point3::new(-0.014, 0.81, 0.02))
        .with_material(MATERIAL_NAVY),
    Object::cuboid(Point3::new(0.014, 0.6, 0.0), Point3::new(0.06, 0.81, 0.02))
        .with_material(MATERIAL_NAVY),
    Object::quad(
        Point3::new(-0.369, 0.607, 0.003),
        Vec3::new(0.028, 0.016, 0.0),
        Vec3::new(-0.05, 0.087, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::quad(
        Point3::new(-0.623, 0.341, 0.003),
        Vec3::new(0.016, 0.028, 0.0),
        Vec3::new(-0.087, 0.05, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::cuboid(Point3::new(-0.81, -0.026, 0.0), Point3::new(-0.64, 0.026, 0.02))
        .with_material(MATERIAL_NAVY),
    Object::quad(
        Point3::new(-0.607, -0.369, 0.003),
        Vec3::new(-0.016, 0.028, 0.0),
        Vec3::new(-0.087, -0.05, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::quad(
        Point3::new(-0.341, -0.623, 0.003),
        Vec3::new(-0.028, 0.016, 0.0),
        Vec3::new(-0.05, -0.087, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::cuboid(Point3::new(-0.026, -0.81, 0.0), Point3::new(0.026, -0.64, 0.02))
        .with_material(MATERIAL_NAVY),
    Object::quad(
        Point3::new(0.369, -0.607, 0.003),
        Vec3::new(-0.028, -0.016, 0.0),
        Vec3::new(0.05, -0.087, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::quad(
        Point3::new(0.623, -0.341, 0.003),
        Vec3::new(-0.016, -0.028, 0.0),
        Vec3::new(0.087, -0.05, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::cuboid(Point3::new(0.64, -0.026, 0.0), Point3::new(0.81, 0.026, 0.02))
        .with_material(MATERIAL_NAVY),
    Object::quad(
        Point3::new(0.607, 0.369, 0.003),
        Vec3::new(0.016, -0.028, 0.0),
        Vec3::new(0.087, 0.05, 0.0),
    )
        .with_material(MATERIAL_GOLD),
    Object::quad(
        Point3::new(0.341, 0.623, 0.003),
        Vec3::new(0.028, -0.016, 0.0),
        Vec3::new(0.05, 0.087, 0.0),
    )
        .with_material(MATERIAL_GOLD),
];

/// The index of "second hand" in [OBJECTS].
#[allow(dead_code)]
pub const OBJECT_SECOND_HAND: usize = 0;

/// The index of "minute hand" in [OBJECTS].
#[allow(dead_code)]
pub const OBJECT_MINUTE_HAND: usize = 1;

/// The index of "hour hand" in [OBJECTS].
#[allow(dead_code)]
pub const OBJECT_HOUR_HAND: usize = 2;

/// The whole scene.
pub static SCENE: Scene<N> = Scene::new(CAMERA, &OBJECTS, &LIGHTS).with_ambient(Color::new(0.3, 0.3, 0.33))
    .with_background(Background::Solid(Color::hex(0x16244c)))
    .with_image(IMAGE);

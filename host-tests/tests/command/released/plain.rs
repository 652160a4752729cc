// Made by `raytrace bake` from "plain.toml".

use embedded_raytracer::{Background, Camera, Color, Cone, Cuboid, Cylinder, Image, Light, Material, Native, Object, Point3, Scene, Storage, Texels, Texture, Transform, Vec3};

/// The number type that the scene is traced in.
pub type N = Native;

/// Room to prepare a frame of [`SCENE`].
pub type SceneStorage = Storage<'static, N, 5, 1, 5>;

/// The size and quality of the picture.
pub const IMAGE: Image = Image::new(64, 48);

/// Where the picture is seen from.
pub const CAMERA: Camera = Camera::look_at(Point3::new(1.3, 3.1, 6.2), Point3::new(0.0, 0.6, 0.0)).with_fov(40.0);

/// The lights.
pub const LIGHTS: [Light; 1] = [
    Light::point(Point3::new(-4.0, 7.0, 5.0), Color::WHITE),
];

/// The pixels of "map.png", in 8-bit sRGB.
static TEXTURE_MAP: &[u8] = b"\
\xff\x00\x00\x00\xc8\x00\x00\x00\xff\xff\xff\x00\xff\x00\x00\x00\xc8\x00\x00\x00\xff\xff\xff\x00";

/// The objects.
pub static OBJECTS: [Object<N>; 5] = [
    Object::plane(Point3::new(0.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0))
        .with_material(Material::matte(Color::hex(0xc0c0b0))),
    Object::sphere(Point3::new(-1.4, 0.8, 0.0), 0.8)
        .with_material(
            Material::matte(Color::WHITE).with_specular(0.5, 32.0)
                .with_pattern(&Texture::globe(Texels::new(TEXTURE_MAP, 4))),
        ),
    Object::solid(&Cuboid::new(Point3::new(-0.5, 0.1, -0.5), Point3::new(0.5, 1.2, 0.5)))
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0x204080), 0.45))
        .with_transform(Transform::IDENTITY.rotated_y(30.0)),
    Object::solid(
        &Cylinder::new(Point3::new(1.4, 0.1, 0.0), Point3::new(1.4, 1.5, 0.0), 0.5),
    )
        .with_material(Material::matte(Color::splat(0.1)).with_reflect(0.7)),
    Object::solid(&Cone::new(Point3::new(0.5, 0.1, 1.6), Point3::new(0.5, 1.0, 1.6), 0.4))
        .with_material(Material::matte(Color::hex(0xe08020))),
];

/// The whole scene.
pub static SCENE: Scene<N> = Scene::new(CAMERA, &OBJECTS, &LIGHTS).with_ambient(Color::splat(0.15))
    .with_background(Background::gradient(Color::WHITE, Color::new(0.5, 0.7, 1.0)))
    .with_image(IMAGE);

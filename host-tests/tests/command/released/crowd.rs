// Made by `raytrace bake` from "crowd.toml".

use embedded_raytracer::{Background, Body, Camera, Color, Detail, Frame, Image, Lamp, Light, Material, Mesh, Native, Node, Object, Overview, Point3, Scene, SceneError, Transform, Vec3, nodes_for};

/// The number type that the scene is traced in.
pub type N = Native;

/// Room to prepare a frame of [`SCENE`].
pub struct SceneStorage {
    overview: Overview<'static, N>,
    bodies: [Body<N>; 34],
    details: [Detail<'static, N>; 34],
    lamps: [Lamp<N>; 1],
    nodes: [Node; nodes_for(34)],
}

impl SceneStorage {
    /// Creates storage that holds no frame yet.
    pub fn new() -> Self {
        Self {
            overview: Overview::EMPTY,
            bodies: [Body::EMPTY; 34],
            details: [Detail::EMPTY; 34],
            lamps: [Lamp::EMPTY; 1],
            nodes: [Node::default(); nodes_for(34)],
        }
    }

    /// Checks `scene` and converts it, in place of the frame held so far.
    pub fn prepare(&mut self, scene: &Scene<'static, N>) -> Result<Frame<'_, N>, SceneError> {
        let Self { overview, bodies, details, lamps, nodes } = self;
        Frame::prepare_many(scene, overview, bodies, details, lamps, nodes)
    }
}

/// The size and quality of the picture.
pub const IMAGE: Image = Image::new(64, 48);

/// Where the picture is seen from.
pub const CAMERA: Camera = Camera::look_at(Point3::new(1.3, 3.1, 6.2), Point3::new(0.0, 0.6, 0.0)).with_fov(40.0);

/// The lights.
pub const LIGHTS: [Light; 1] = [
    Light::point(Point3::new(-4.0, 7.0, 5.0), Color::WHITE),
];

/// The 8 triangles of "gem.obj".
static MESH_GEM_DATA: &[u8] = b"\
\x52\x54\x4d\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x05\x34\x03\x38\x00\xe0\x79\x3f\
\x00\xe0\x79\x3f\x00\xe0\x79\x3f\x01\x00\x00\x00\x6c\x00\x00\x00\x0c\x00\x00\x00\x00\x00\x00\x00\
\x00\x00\xe0\x7c\xe0\x7c\xe0\x7c\x01\x00\x00\x00\x06\x68\x00\x00\x00\x00\x20\x83\x53\xe0\x7c\x00\
\x00\x00\x00\x99\x00\x00\x20\x83\x00\x00\x0f\x20\x83\x00\x00\x00\x00\x66\x00\x00\x00\x00\xe0\x7c\
\xac\x00\x00\xe0\x7c\x00\x00\xf0\x20\x08\x03\x08\x64\x08\x81\x08\x01\x14\x83\x14\x60\x14\x24\x14\
\x55\x55\xab\xaa\xab\xaa\xab\xaa\x56\xd5\x56\xd5\xaa\x2a\x56\xd5\x55\x55\x55\x55\x56\xd5\xaa\x2a\
\xab\xaa\x55\x55\xaa\x2a\xaa\x2a\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00\x00\x00\x01\x00\x01\x00\
\x33\x73\xcd\x0c\xcd\x0c\xcd\x0c\x66\x26\x33\x73";

/// The 8 triangles of "gem.obj".
pub static MESH_GEM: Mesh = Mesh::new(MESH_GEM_DATA);

/// The objects.
pub static OBJECTS: [Object<N>; 34] = [
    Object::plane(Point3::new(0.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0))
        .with_material(Material::matte(Color::hex(0xc0c0b0))),
    Object::sphere(Point3::new(-2.3, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.65, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.0, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-0.35, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.3, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.95, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(1.6, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(2.25, 0.35, -0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-2.3, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.65, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.0, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-0.35, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.3, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.95, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(1.6, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(2.25, 0.35, 0.0), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-2.3, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.65, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.0, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-0.35, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.3, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.95, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(1.6, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(2.25, 0.35, 0.7), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-2.3, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.65, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-1.0, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(-0.35, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.3, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(0.95, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(1.6, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::sphere(Point3::new(2.25, 0.35, 1.4), 0.3)
        .with_material(Material::matte(Color::WHITE).with_checker(Color::hex(0xe04030), 5.0)),
    Object::solid(&MESH_GEM)
        .with_transform(
            Transform::IDENTITY.rotated_x(-20.0).rotated_y(20.0)
                .translated(Vec3::new(-1.2, 1.1, 0.0)),
        ),
];

/// The whole scene.
pub static SCENE: Scene<N> = Scene::new(CAMERA, &OBJECTS, &LIGHTS).with_ambient(Color::splat(0.15))
    .with_background(Background::gradient(Color::WHITE, Color::new(0.5, 0.7, 1.0)))
    .with_image(IMAGE);

//! The library's shapes, textures and errors against geometry, each in both number types.

/// Turns functions that are generic over the number type into a test for each.
macro_rules! in_both_types {
    ($(fn $name:ident<N>() $body:block)*) => {
        $(fn $name<N: embedded_raytracer::Number>() $body)*
        mod float {
            $(#[test] fn $name() { super::$name::<f32>() })*
        }
        mod fixed {
            $(#[test] fn $name() { super::$name::<embedded_raytracer::Fixed>() })*
        }
    };
}

mod blobs;
mod errors;
mod layers;
mod lone;
mod meshes;
mod motion;
mod pages;
mod shapes;
mod textures;

use embedded_graphics::prelude::{Point, PointsIter, RgbColor};
use embedded_graphics::{pixelcolor::Rgb888, primitives::Rectangle};
use embedded_raytracer::*;
use fastrand::Rng;

/// An object to cast single rays at.
struct Target<'a, N: Number>(Object<'a, N>);

impl<'a, N: Number> Target<'a, N> {
    fn new(shape: &'a dyn Shape<N>, transform: Transform) -> Self {
        Self(Object::solid(shape).with_transform(transform))
    }

    /// What the only pixel of a camera sees.
    fn cast(&self, origin: Point3, direction: Vec3) -> Option<Pick> {
        let (camera, objects) = (Camera::look_at(origin, origin + direction), [self.0]);
        let scene = Scene::new(camera, &objects, &[]).with_image(Image::new(1, 1));
        let mut storage = Storage::<N, 1, 0>::new();
        storage.prepare(&scene).unwrap().pick(Point::zero())
    }

    /// Checks a ray's hit, to a few times the precision of fixed point.
    #[track_caller]
    fn assert_hit(&self, origin: Point3, direction: Vec3, distance: f32, normal: Vec3) {
        let hit = self.cast(origin, direction).expect("the ray should hit");
        let point = origin + direction.unit() * distance;
        assert!((hit.point - point).length() < 3e-3, "{hit:?}");
        assert!((hit.normal - normal.unit()).length() < 3e-3, "{hit:?}");
    }
}

/// The fault of an object that stands between two sound ones.
fn fault<N: Number>(object: Object<'_, N>) -> Option<Fault> {
    let ball = Object::sphere(at(0.0, 0.0, -5.0), 1.0);
    let objects = [ball, object, ball];
    let mut storage = Storage::<N>::new();
    match storage
        .prepare(&Scene::new(Camera::DEFAULT, &objects, &[]))
        .err()?
    {
        SceneError::Object(1, fault) => Some(fault),
        other => panic!("{other}"),
    }
}

const fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

fn any_direction(rng: &mut Rng) -> Vec3 {
    loop {
        let v = at(rng.f32(), rng.f32(), rng.f32()) * 2.0 - Vec3::splat(1.0);
        if (0.1..1.0).contains(&v.length()) {
            return v.unit();
        }
    }
}

fn baked(faces: &[Face], palette: &[Color]) -> Vec<u8> {
    let mut buffer = vec![0; Mesh::room(faces.len())];
    Mesh::bake(faces, palette, &mut buffer).unwrap().to_vec()
}

/// A closed ball of radius 1: an octahedron whose faces are cut in four, `cuts` times.
fn ball_faces(cuts: u32) -> Vec<Face> {
    let mut triangles = Vec::new();
    for signs in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|bit| 1.0 - 2.0 * (signs >> bit & 1) as f32);
        let [a, b, c] = [Vec3::X * x, Vec3::Y * y, Vec3::Z * z];
        triangles.push(if x * y * z > 0.0 {
            [a, b, c]
        } else {
            [a, c, b]
        });
    }
    for _ in 0..cuts {
        let quarters = |[a, b, c]: [Vec3; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::unit);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(quarters).collect();
    }
    let faces = triangles.into_iter().map(|[a, b, c]| Face::new(a, b, c));
    faces.collect()
}

/// The red, green and blue of each pixel of a scene's picture, in linear light from 0 to 255.
fn pixels<N: Number>(scene: &Scene<'_, N>) -> Result<Vec<[u8; 3]>, SceneError> {
    let scene = scene.with_image(scene.image.with_transfer(Transfer::Linear));
    let mut storage = Storage::<N>::new();
    let frame = storage.prepare(&scene)?;
    let whole = Rectangle::new(Point::zero(), frame.size());
    let mut colors = vec![Rgb888::BLACK; whole.points().count()];
    frame
        .picture(encoder::RGB888)
        .render(whole, &mut colors)
        .unwrap();
    Ok(colors.iter().map(|it| [it.r(), it.g(), it.b()]).collect())
}

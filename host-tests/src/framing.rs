//! A camera and lights for a model that comes without a scene.

use std::path::Path;

use embedded_raytracer::Vec3;

use crate::model::Model;
use crate::scene_file::{
    Background, Camera, Color, Image, Light, LightSource, Material, MaterialChoice, Object, Scale,
    SceneFile, Shape,
};

const FOV: f32 = 30.0;
/// From the model to the camera: in front, and enough to the right and above to show three sides.
const TOWARDS_CAMERA: Vec3 = Vec3::new(0.5, 0.4, 1.0);
const MARGIN: f32 = 1.04;

/// A scene that shows the model in `file`, scaled to fill the ball of radius 1 about the origin.
/// That whole ball is in view, so the model stays in the picture however it is turned.
pub fn scene_around(model: &Model, file: &Path, image: Image) -> SceneFile {
    let (center, radius) = bounding_ball(model);
    let object = Object {
        material: Some(MaterialChoice::Inline(Material {
            specular: 0.2,
            ..Material::DEFAULT
        })),
        scale: Some(Scale::Even(radius.recip() as f32)),
        translate: Some(center.map(|coordinate| (-coordinate / radius) as f32)),
        ..Object::new(Shape::mesh(file))
    };

    let narrowing = (image.width as f32 / image.height as f32).min(1.0);
    let half_angle = (narrowing * (FOV / 2.0).to_radians().tan()).atan();
    let position = TOWARDS_CAMERA.unit() * (MARGIN / half_angle.sin());
    let light = |direction, level| Light::new(LightSource::Direction(direction), Color([level; 3]));
    SceneFile {
        ambient: Color([0.06; 3]),
        image,
        camera: Camera {
            position: [position.x, position.y, position.z],
            look_at: [0.0; 3],
            fov: FOV,
            ..Camera::default()
        },
        // Black leaves the pixels of a 1-bit display off.
        background: Background::Solid {
            color: Color::BLACK,
        },
        lights: vec![
            light([0.5, -1.0, -0.8], 0.75),
            light([-1.0, -0.1, -0.3], 0.2),
        ],
        objects: vec![object],
        ..SceneFile::default()
    }
}

/// In f64, where the squares of any f32 coordinates fit.
fn bounding_ball(model: &Model) -> ([f64; 3], f64) {
    let corners = model.corners().map(|corner| corner.map(f64::from));
    let center = [0, 1, 2].map(|axis| {
        let along = corners.clone().map(|corner| corner[axis]);
        (along.clone().fold(f64::MAX, f64::min) + along.fold(f64::MIN, f64::max)) / 2.0
    });
    let squared_distances = corners.map(|corner| {
        (0..3)
            .map(|axis| (corner[axis] - center[axis]).powi(2))
            .sum()
    });
    (center, squared_distances.fold(0.0, f64::max).sqrt())
}

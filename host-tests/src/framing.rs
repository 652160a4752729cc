//! A camera and lights for a model that comes without a scene.

use std::path::Path;

use embedded_raytracer::{Transform, Vec3};

use crate::assets::ModelOptions;
use crate::model::{Model, Up};
use crate::scene_file::{
    Background, Camera, Color, Image, Light, LightSource, Material, MaterialChoice, Object, Scale,
    SceneFile, Shape, Triple,
};

const FOV: f32 = 30.0;
/// From the model to the camera: in front, and enough to the right and above to show three sides.
const TOWARDS_CAMERA: Vec3 = Vec3::new(0.5, 0.4, 1.0);
const MARGIN: f32 = 1.04;
/// The most by which clips that nobody has asked for widen the view.
const FARTHEST_MOVE: f64 = 2.0;

/// A scene that shows the model in `file`, scaled to fill the ball of radius 1 about the origin.
/// That whole ball is in view, so the model stays in the picture however it is turned.
pub fn scene_around(model: &Model, file: &Path, image: Image, options: &ModelOptions) -> SceneFile {
    let (center, radius) = ball_to_show(model, &options.clips);
    let rotate = upright(options.up.unwrap_or(model.up));
    let [x, y, z] = rotate.unwrap_or_default();
    let turn = Transform::IDENTITY.rotated_x(x).rotated_y(y).rotated_z(z);
    let offset = Vec3::from(center.map(|coordinate| (-coordinate / radius) as f32));
    let object = Object {
        material: (!model.has_highlights).then_some(MaterialChoice::Inline(Material {
            specular: 0.2,
            ..Material::DEFAULT
        })),
        scale: Some(Scale::Even(radius.recip() as f32)),
        rotate,
        translate: Some(turn.vector(offset).into()),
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
        background: background(model),
        lights: vec![
            light([0.5, -1.0, -0.8], 0.75),
            // A fill light, whose faint shadows would double the cost.
            Light {
                shadows: false,
                ..light([-1.0, -0.1, -0.3], 0.2)
            },
        ],
        objects: vec![object],
        ..SceneFile::default()
    }
}

/// The degrees about x, y and z that bring this axis to y.
fn upright(up: Up) -> Option<Triple> {
    match up {
        Up::X => Some([0.0, 0.0, 90.0]),
        Up::Y => None,
        Up::Z => Some([-90.0, 0.0, 0.0]),
        Up::MinusX => Some([0.0, 0.0, -90.0]),
        Up::MinusY => Some([180.0, 0.0, 0.0]),
        Up::MinusZ => Some([90.0, 0.0, 0.0]),
    }
}

/// The ball that holds the model during the clips that were asked for, or else during all.
fn ball_to_show(model: &Model, names: &[String]) -> ([f64; 3], f64) {
    let clips = model.skeleton.chosen(names);
    let (at_rest, moving) = (|| model.bounding_ball(&[]), model.bounding_ball(&clips));
    if clips.is_empty() || !names.is_empty() {
        return moving;
    }
    // One clip that runs far off should not make the model a speck in all the others.
    Some(at_rest())
        .filter(|at_rest| moving.1 > FARTHEST_MOVE * at_rest.1)
        .unwrap_or(moving)
}

fn background(model: &Model) -> Background {
    if model.is_lost_on_black() {
        return Background::Gradient {
            bottom: Color([0.03; 3]),
            top: Color([0.6; 3]),
        };
    }
    // Black leaves the pixels of a 1-bit display off.
    Background::Solid {
        color: Color::BLACK,
    }
}

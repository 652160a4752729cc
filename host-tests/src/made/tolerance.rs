//! How finely a curve is divided, so that no facet shows in the picture.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat3, DVec3};

use super::solid::vector;
use crate::scene_file::SceneFile;

/// How far, in pixels, a chord may lie from its arc. A surface that is curved both ways strays
/// twice as far.
const PIXELS: f64 = 0.125;

/// Steps in a quarter turn: at least enough for a round highlight on a tiny shape, and at most
/// what a circle needs that fills the largest picture.
const QUARTER_STEPS: (f64, f64) = (3.0, 128.0);

/// How far a chord may lie from its curve, in the units of the shape.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance(pub f64);

/// A ball that holds a shape.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub center: DVec3,
    pub radius: f64,
}

impl Tolerance {
    /// What the camera of `scene` needs for a shape within `ball` that is moved by `transform`.
    pub fn in_picture(scene: &SceneFile, ball: Ball, transform: DAffine3) -> Self {
        let (camera, stretch) = (&scene.camera, largest_stretch(transform.matrix3));
        let view_height = camera.orthographic.map(f64::from).unwrap_or_else(|| {
            let radius = ball.radius * stretch;
            let to_center = transform.transform_point3(ball.center) - vector(camera.position);
            // An eye within the ball, as in the hole of a torus, is still some way from the surface.
            let distance = (to_center.length() - radius).max(radius / 8.0);
            2.0 * distance * (f64::from(camera.fov).to_radians() / 2.0).tan()
        });
        Self(PIXELS * view_height / f64::from(scene.image.height) / stretch)
    }

    /// The pixels that one unit of length covers.
    pub fn pixels_per_unit(self) -> f64 {
        PIXELS / self.0
    }

    /// The same for a shape that is yet to be moved by `transform`.
    pub fn before(self, transform: DAffine3) -> Self {
        Self(self.0 / largest_stretch(transform.matrix3))
    }

    /// The number of chords for a quarter of a circle.
    pub fn quarter_steps(self, radius: f64) -> usize {
        // A chord that spans the angle α lies r (1 - cos α/2) ≤ r α² / 8 from its arc.
        let angle = (8.0 * self.0 / radius).sqrt();
        let (fewest, most) = QUARTER_STEPS;
        // Not `clamp`, which would keep the NaN of a camera that the core is about to refuse.
        (FRAC_PI_2 / angle).ceil().max(fewest).min(most) as usize
    }
}

/// Exact for a scaling along the axes that is followed by a rotation, as an object's is.
fn largest_stretch(matrix: DMat3) -> f64 {
    let lengths = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::length);
    DVec3::from(lengths).max_element()
}

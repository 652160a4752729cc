//! The rectangle that a camera's rays pass through.

use super::{Aim, Camera, Lens};
use crate::error::Fault;
use crate::math::{Real, Vec3, Vector};

/// A checked camera, in the scene's units.
pub struct Film<R> {
    pub eye: Vector<R>,
    /// The point that parallel rays are aimed at. They start on the film, which lies around the eye.
    pub target: Option<Vector<R>>,
    /// The film's width to the right, its height downwards, and the way from the eye to its middle.
    /// For parallel rays the last is their direction.
    pub axes: [Vector<R>; 3],
}

impl<R: Real> Film<R> {
    /// `aspect` is the picture's width over its height.
    #[inline(never)]
    pub fn new(camera: &Camera, aspect: R) -> Result<Self, Fault> {
        let (eye, half) = (
            Fault::finite::<R>(&camera.position, "position")?,
            R::ONE.halved(1),
        );
        let (target, up, lens) = match &camera.aim {
            Aim::LookAt { target, up, lens } => (target.cast::<R>(), up, lens),
            Aim::Viewport {
                lower_left,
                horizontal,
                vertical,
            } => {
                let (across, up) = (horizontal.cast::<R>(), vertical.cast::<R>());
                let axes = [
                    across,
                    -up,
                    lower_left
                        .cast::<R>()
                        .less(&eye)
                        .add_scaled(&across, half)
                        .add_scaled(&up, half),
                ];
                let mut units = axes;
                for unit in &mut units {
                    *unit = Fault::direction(unit, "the viewport")?;
                }
                if R::cross(&units[0], &units[1]).dot(units[2]).octave() < -20 {
                    return Err(Fault::Flattened("the viewport"));
                }
                return Ok(Self {
                    eye,
                    target: None,
                    axes,
                });
            }
        };
        let forward = Fault::direction(&target.less(&eye), "the view direction")?;
        let mut right = R::cross(
            &forward,
            &Fault::direction(&up.unwrap_or(Vec3::Y).cast(), "up")?,
        );
        if right.max_abs().octave() < -20 {
            right = up.map_or(Ok(Vec3::X.cast()), |_| Err(Fault::UpAlongView))?;
        }
        let right = right.normalized().0;
        let (height, target) = match *lens {
            Lens::Orthographic { height } => (
                Fault::positive(height, "orthographic height")?,
                Some(target),
            ),
            Lens::Perspective { fov } if (1..180f32.to_bits()).contains(&fov.to_bits()) => {
                (tan(R::from_f32(fov) * half).times(2), None)
            }
            Lens::Perspective { .. } => return Err(Fault::FieldOfView),
        };
        let width = Fault::number::<R>((height * aspect).to_f32(), "the viewport")?;
        Ok(Self {
            eye,
            target,
            axes: [
                right.scale(width),
                R::cross(&forward, &right).scale(height),
                forward,
            ],
        })
    }
}

/// The tangent of an angle from 0 to 90°, by Lambert's continued fraction:
/// x / (1 - x² / (3 - x² / (5 - …))).
#[inline]
fn tan<R: Real>(degrees: R) -> R {
    let x = degrees * R::from_f32(core::f32::consts::PI / 180.0);
    let mut tail = R::whole(13);
    for step in (0..6).rev() {
        tail = R::whole(2 * step + 1) - x * x / tail;
    }
    // Just short of 90°, rounding may leave nothing.
    x / tail.max(R::from_f32(1e-7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tangents_are_those_of_angles_within_a_rounding_error() {
        for degrees in (1..900).map(|step| step as f32 * 0.1).chain([89.999_99]) {
            let angle = f64::from(tan(degrees)).atan().to_degrees();
            assert!((angle / f64::from(degrees) - 1.0).abs() < 3e-7, "{degrees}");
        }
    }
}

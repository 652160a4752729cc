//! The rectangle that a camera's rays pass through.

use super::{Aim, Camera, Lens, Parallel};
use crate::error::Fault;
use crate::math::{Number, Real, Scalar, Vec3, Vector};

/// A checked camera, in the scene's units.
pub struct Film<N: Number> {
    pub eye: Vector<N::Real>,
    /// The film's width to the right, its height downwards, and the way from the eye to its middle.
    /// For parallel rays the last is their direction.
    pub axes: [Vector<N::Real>; 3],
    /// The point that parallel rays are aimed at, and their code. They start on the film, which lies
    /// around the eye.
    pub parallel: Option<(Vector<N::Real>, Parallel<N>)>,
}

impl<N: Number> Film<N> {
    /// `aspect` is the picture's width over its height.
    #[inline(always)]
    pub fn new(camera: &Camera, aspect: N::Real) -> Result<Self, Fault> {
        let (eye, mut parallel) = (Fault::finite(&camera.position, "position")?, None);
        let axes = match &camera.aim {
            Aim::Viewport(sides, code) => code.or(window as Window<N::Real>)(sides, &eye)?,
            Aim::LookAt { target, up, lens } => {
                let target = target.cast::<N::Real>();
                let forward = Fault::direction(&target.less(&eye), "the view direction")?;
                let upward = Fault::direction(&up.unwrap_or(Vec3::Y).cast(), "up")?;
                let (mut right, sine) = N::Real::cross(&forward, &upward).normalized();
                if sine.octave() < -20 {
                    right = up.map_or(Ok(Vec3::X.cast()), |_| Err(Fault::UpAlongView))?;
                }
                let height = match *lens {
                    Lens::Orthographic(height, code) => {
                        parallel = Some((target, code.or(Parallel::CODE)));
                        Fault::positive(height, "orthographic height")?
                    }
                    Lens::Perspective(fov) if (1..180f32.to_bits()).contains(&fov.to_bits()) => {
                        tan(fov.cast::<N::Real>().halved(1)).times(2)
                    }
                    Lens::Perspective(_) => return Err(Fault::FieldOfView),
                };
                let width = Fault::number((height * aspect).to_f32(), "the viewport")?;
                let down = N::Real::cross(&forward, &right);
                [right.scale(width), down.scale(height), forward]
            }
        };
        // Fixed point's directions are too coarse for a narrow view.
        if N::FIXED_POINT
            && parallel.is_none()
            && axes[1].normalized().1 < axes[2].normalized().1 * 0.069.cast()
        {
            return Err(Fault::BeyondFixed {
                limit: "a field of view of 4 degrees or more",
            });
        }
        Ok(Self {
            eye,
            axes,
            parallel,
        })
    }

    /// At least the distance from its middle to a corner.
    #[inline(always)]
    pub fn reach(&self) -> N::Real {
        (self.axes[0].normalized().1 + self.axes[1].normalized().1).halved(1)
    }
}

pub type Window<R> = fn(&[Vec3; 3], &Vector<R>) -> Result<[Vector<R>; 3], Fault>;

/// The axes of a film that the user has given.
pub fn window<R: Real>(sides: &[Vec3; 3], eye: &Vector<R>) -> Result<[Vector<R>; 3], Fault> {
    let ([corner, across, up], half) = (sides.map(|side| side.cast::<R>()), R::ONE.halved(1));
    let middle = corner.less(eye).add_scaled(&across, half);
    let axes = [across, -up, middle.add_scaled(&up, half)];
    let mut units = axes;
    for unit in &mut units {
        *unit = Fault::direction(unit, "the viewport")?;
    }
    if R::cross(&units[0], &units[1]).dot(units[2]).octave() < -20 {
        return Err(Fault::Flattened("the viewport"));
    }
    Ok(axes)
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

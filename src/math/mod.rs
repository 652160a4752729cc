//! Numbers, vectors, rays and linear colour.
//!
//! Scenes are written with [`Vec3`], [`Point3`] and [`Color`], which hold `f32`. The tracer
//! works in a [`Number`] type, which is `f32` on chips with an FPU and [`Fixed`] elsewhere.

mod color;
mod conversions;
mod fixed;
mod float;
mod hint;
mod native;
mod number;
mod quaternion;
mod ray;
mod real;
mod sphere;
mod transform;
mod trig;
mod triple;
mod vector;

pub(crate) use color::srgb_to_linear;
pub use color::{Color, Rgb};
#[doc(hidden)]
pub use fixed::Soft;
pub use fixed::{Fixed, FixedLevel, FixedUnit};
pub(crate) use fixed::{dot_fixed, mul_q15, octave};
pub(crate) use hint::{apart, rarely};
pub(crate) use native::Code;
pub use native::Native;
pub(crate) use number::{FINE, REACH};
pub use number::{Level, Number, Scalar, Unit};
pub use quaternion::Quaternion;
pub use ray::Ray;
#[doc(hidden)]
pub use real::Real;
pub(crate) use real::{Affine, Homogeneous, Plane, Space};
pub use sphere::{Hit, Side, Sphere};
pub use transform::Transform;
pub(crate) use trig::sin_cos;
pub use vector::{Point3, Vec3, Vector};

//! Why a scene cannot be drawn.

use core::fmt;

use crate::math::{Real, Vec3, Vector};

/// Why a frame could not be prepared from a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SceneError {
    /// The storage is too small for the scene's objects.
    TooManyObjects {
        /// How many it holds.
        capacity: usize,
        /// How many is enough.
        needed: usize,
    },
    /// The storage is too small for the scene's chequers, textures and patterns.
    TooManyDetails {
        /// How many it holds.
        capacity: usize,
        /// How many is enough.
        needed: usize,
    },
    /// The storage is too small for the scene's lights.
    TooManyLights {
        /// How many it holds.
        capacity: usize,
        /// How many is enough.
        needed: usize,
    },
    /// The object at this index is at fault.
    Object(usize, Fault),
    /// The light at this index is at fault.
    Light(usize, Fault),
    /// The camera is at fault.
    Camera(Fault),
    /// The picture's size or quality is at fault.
    Image(Fault),
    /// The background or the ambient light is at fault.
    Surroundings(Fault),
}

/// What is wrong with one part of a scene. The text in a variant names the value at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// The value is infinite or NaN, or so large that working with it makes it so.
    NotFinite(&'static str),
    /// The value must be above zero.
    NotPositive(&'static str),
    /// The value must not be below zero.
    Negative(&'static str),
    /// The vector has no length, and so no direction.
    Zero(&'static str),
    /// The edges or axes are parallel or zero, and span nothing.
    Flattened(&'static str),
    /// The count is not from `min` to `max`.
    OutOfRange {
        /// Which count.
        what: &'static str,
        /// The least allowed.
        min: u32,
        /// The most allowed.
        max: u32,
    },
    /// The field of view is not between 0 and 180 degrees.
    FieldOfView,
    /// A spotlight's angles are not in the order 0 ≤ inner ≤ outer ≤ 180.
    SpotAngles,
    /// The up direction is along the view.
    UpAlongView,
    /// Baked data cannot be read, for this reason.
    Unreadable(&'static str),
    /// The value is beyond what [`Fixed`](crate::Fixed) can draw right; `f32` can.
    BeyondFixed {
        /// The limit, in words.
        limit: &'static str,
    },
}

// These compare bits, which spares a chip without an FPU the routines for comparing floats.
impl Fault {
    #[inline(always)]
    pub(crate) fn finite<R: Real>(vector: &Vec3, what: &'static str) -> Result<Vector<R>, Self> {
        Self::number::<R>(vector.largest(), what)?;
        Ok(vector.cast())
    }

    /// The unit vector along `vector`.
    #[inline(never)]
    pub(crate) fn direction<R: Real>(
        vector: &Vector<R>,
        what: &'static str,
    ) -> Result<Vector<R>, Self> {
        Self::number::<R>(vector.max_abs().to_f32(), what)?;
        let (unit, length) = vector.normalized();
        length.is_positive().then_some(unit).ok_or(Self::Zero(what))
    }

    #[inline(always)]
    pub(crate) fn number<R: Real>(value: f32, what: &'static str) -> Result<R, Self> {
        let value = R::from_f32(value);
        (value.octave() < 128)
            .then_some(value)
            .ok_or(Self::NotFinite(what))
    }

    #[inline(always)]
    pub(crate) fn positive<R: Real>(value: f32, what: &'static str) -> Result<R, Self> {
        let value = Self::number::<R>(value, what)?;
        value
            .is_positive()
            .then_some(value)
            .ok_or(Self::NotPositive(what))
    }

    #[inline(always)]
    pub(crate) fn not_negative<R: Real>(value: f32, what: &'static str) -> Result<R, Self> {
        let value = Self::number::<R>(value, what)?;
        (!(-value).is_positive())
            .then_some(value)
            .ok_or(Self::Negative(what))
    }

    #[inline]
    pub(crate) fn within(count: u32, what: &'static str, min: u32, max: u32) -> Result<(), Self> {
        (min..=max)
            .contains(&count)
            .then_some(())
            .ok_or(Self::OutOfRange { what, min, max })
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyObjects { capacity, needed } => {
                write!(
                    f,
                    "there is room for {capacity} objects, and {needed} are needed"
                )
            }
            Self::TooManyDetails { capacity, needed } => {
                write!(
                    f,
                    "there is room for {capacity} objects with a chequer or a pattern, and {needed} are needed"
                )
            }
            Self::TooManyLights { capacity, needed } => {
                write!(
                    f,
                    "there is room for {capacity} lights, and {needed} are needed"
                )
            }
            Self::Object(index, fault) => write!(f, "object {index}: {fault}"),
            Self::Light(index, fault) => write!(f, "light {index}: {fault}"),
            Self::Camera(fault) => write!(f, "camera: {fault}"),
            Self::Image(fault) => write!(f, "image: {fault}"),
            Self::Surroundings(fault) => fault.fmt(f),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite(what) => write!(f, "{what} is not finite"),
            Self::NotPositive(what) => write!(f, "{what} must be positive"),
            Self::Negative(what) => write!(f, "{what} must not be negative"),
            Self::Zero(what) => write!(f, "{what} is zero"),
            Self::Flattened(what) => {
                write!(f, "{what} is flattened: its edges are zero or parallel")
            }
            Self::OutOfRange { what, min, max } => write!(f, "{what} must be from {min} to {max}"),
            Self::Unreadable(reason) => f.write_str(reason),
            Self::FieldOfView => f.write_str("fov must be between 0 and 180 degrees"),
            Self::SpotAngles => {
                f.write_str("spot angles must be in the order 0, inner, outer, 180")
            }
            Self::UpAlongView => f.write_str("up is parallel to the view direction"),
            Self::BeyondFixed { limit } => {
                write!(f, "fixed point needs {limit}; f32 has no such limit")
            }
        }
    }
}

impl core::error::Error for SceneError {}

impl core::error::Error for Fault {}

//! Lights.

mod emitter;
mod shaping;

pub(crate) use emitter::Emitter;
use shaping::{Shape, Spot};

use crate::math::{Code, Color, Native, Point3, Vec3};

/// A point or a distant light. Its colour is also its strength, and may exceed 1.
///
/// ```
/// # use embedded_raytracer::{Color, Light, Vec3};
/// const SUN: Light = Light::distant(Vec3::new(-1.0, -2.0, -1.0), Color::WHITE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Light {
    pub(crate) whence: Whence,
    pub(crate) color: Color,
    pub(crate) radius: f32,
    pub(crate) casts_shadows: bool,
    falloff: bool,
    spot: Option<Spot>,
    /// What prepares those two.
    shape: Option<Code<Shape<Native>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) enum Whence {
    Point(Point3),
    /// The direction in which the light travels.
    Distant(Vec3),
}

impl Light {
    /// A light at `position` that is equally strong at any distance.
    pub const fn point(position: Point3, color: Color) -> Self {
        Self::new(Whence::Point(position), color)
    }

    /// A light like the sun, which travels along `direction` everywhere.
    pub const fn distant(direction: Vec3, color: Color) -> Self {
        Self::new(Whence::Distant(direction), color)
    }

    const fn new(whence: Whence, color: Color) -> Self {
        Self {
            whence,
            color,
            radius: 0.0,
            falloff: false,
            casts_shadows: true,
            spot: None,
            shape: None,
        }
    }

    /// In photo mode, gives the light a size, for soft shadows. For a distant light it is the
    /// radius at a distance of 1.
    pub const fn with_radius(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }

    /// Lets the light through everything, which is much faster. Faces that look away from it stay dark.
    pub const fn without_shadows(mut self) -> Self {
        self.casts_shadows = false;
        self
    }
}

//! Lights.

mod emitter;

pub(crate) use emitter::Emitter;

use crate::math::{Color, Point3, Vec3, sin_cos};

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
    pub(crate) falloff: bool,
    pub(crate) casts_shadows: bool,
    pub(crate) spot: Option<Spot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) enum Whence {
    Point(Point3),
    /// The direction in which the light travels.
    Distant(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Spot {
    direction: Vec3,
    /// The chords of the inner and the outer half angle on a unit circle, which keep their bits in a
    /// narrow cone where cosines would not. They are NaN if the angles are not in order.
    chords: [f32; 2],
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

    /// Makes a point light a spotlight that shines along `direction`. It is at full strength up to
    /// `inner` degrees from that, and fades out by `outer`, as in glTF.
    pub const fn with_spot(mut self, direction: Vec3, inner: f32, outer: f32) -> Self {
        let is_in_order = 0.0 <= inner && inner <= outer && outer <= 180.0;
        let chords = if is_in_order {
            [2.0 * sin_cos(inner / 2.0).0, 2.0 * sin_cos(outer / 2.0).0]
        } else {
            [f32::NAN; 2]
        };
        self.spot = Some(Spot { direction, chords });
        self
    }

    /// Divides a point light's colour by the square of the distance, or of its radius if that is more.
    pub const fn with_falloff(mut self) -> Self {
        self.falloff = true;
        self
    }
}

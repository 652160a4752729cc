//! Where the picture is seen from.

mod film;
mod model;
mod parallel;

pub(crate) use film::Film;
use film::{Window, window};
pub(crate) use model::CameraModel;
use parallel::Parallel;

use crate::math::{Code, Native, Number, Point3, Vec3};

/// A camera. Pixels are square, and row 0 is at the top.
///
/// ```
/// # use embedded_raytracer::{Camera, Point3};
/// const CAMERA: Camera = Camera::look_at(Point3::new(0.0, 2.0, 6.0), Point3::ZERO).with_fov(45.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Camera {
    position: Point3,
    aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Aim {
    LookAt {
        target: Point3,
        up: Option<Vec3>,
        lens: Lens,
    },
    /// The lower left corner, and the horizontal and the vertical edge.
    Viewport([Vec3; 3], Code<Window<<Native as Number>::Real>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Lens {
    /// The field of view.
    Perspective(f32),
    /// The height of the view.
    Orthographic(f32, Code<Parallel<Native>>),
}

impl Camera {
    /// At the origin, looking along -z.
    pub const DEFAULT: Self = Self::look_at(Point3::ZERO, Point3::new(0.0, 0.0, -1.0));

    /// A camera at `position` with `target` in the middle of the picture, y up, and a field of
    /// view of 90°. Looking straight down puts -z at the top, and straight up +z.
    pub const fn look_at(position: Point3, target: Point3) -> Self {
        let lens = Lens::Perspective(90.0);
        Self {
            position,
            aim: Aim::LookAt {
                target,
                up: None,
                lens,
            },
        }
    }

    /// A camera at `position` that looks through a window. The picture fills the window from its
    /// `lower_left` corner along its `horizontal` and `vertical` edges, whatever their proportions.
    ///
    /// The window says all there is to say, so the builders below leave such a camera as it is.
    pub const fn viewport(
        position: Point3,
        lower_left: Point3,
        horizontal: Vec3,
        vertical: Vec3,
    ) -> Self {
        Self {
            position,
            aim: Aim::Viewport([lower_left, horizontal, vertical], Code(window)),
        }
    }

    /// Sets the direction that is up in the picture. It must not be along the view.
    pub const fn with_up(mut self, direction: Vec3) -> Self {
        if let Aim::LookAt { up, .. } = &mut self.aim {
            *up = Some(direction);
        }
        self
    }

    /// Sets the vertical field of view, in degrees between 0 and 180.
    pub const fn with_fov(mut self, degrees: f32) -> Self {
        if let Aim::LookAt { lens, .. } = &mut self.aim {
            *lens = Lens::Perspective(degrees);
        }
        self
    }

    /// Makes all rays parallel, so that size does not change with distance. The picture shows
    /// `height` scene units from top to bottom, and nothing behind the camera's position.
    pub const fn orthographic(mut self, height: f32) -> Self {
        if let Aim::LookAt { lens, .. } = &mut self.aim {
            *lens = Lens::Orthographic(height, Code(Parallel::CODE));
        }
        self
    }
}

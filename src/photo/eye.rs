//! Where paths start: a thin lens.

use super::Shot;
use super::sequence::{Choice, Sampler};
use super::warp::disc;
use crate::error::Fault;
use crate::frame::Frame;
use crate::math::{Number, Ray, Vec3};
use crate::shape::{Instance, Kind};

/// The frame's camera, for rays through any point of a pixel and of the lens.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    /// The picture's top left corner. Unless rays are parallel, the picture lies 1 ahead.
    corner: Vec3,
    per_column: Vec3,
    per_row: Vec3,
    /// The unit vector at right angles to the picture and the lens.
    forward: Vec3,
    parallel: bool,
    /// Where parallel rays start, from the picture.
    near: f32,
    /// The radius of the lens, in working units.
    radius: f32,
    /// The radius over the distance that is in focus.
    blur: f32,
}

impl Eye {
    #[cold]
    pub fn new(frame: &Frame<'_, f32>, shot: &Shot) -> Result<Self, Fault> {
        let (camera, image) = (&frame.setting.camera, &frame.setting.image);
        let [across, down, middle] = camera.film;
        let before = |pixels: u32| (pixels * image.samples / 2) as f32 + 0.5;
        let corner = middle - across * before(image.width) - down * before(image.height);
        let forward = camera.view.rows[3].normal;
        let ahead = if camera.is_parallel {
            1.0
        } else {
            forward.dot(corner)
        };
        let per_pixel = frame.setting.image.samples as f32 / ahead;
        let radius = shot.aperture / 2.0 * frame.setting.space.scale;
        let blur = shot.aperture / 2.0 / shot.focus;
        Fault::number::<f32>(radius * radius, "aperture")?;
        Fault::number::<f32>(blur * blur, "aperture over focus")?;
        Ok(Self {
            corner: corner / ahead,
            per_column: across * per_pixel,
            per_row: down * per_pixel,
            forward,
            parallel: camera.is_parallel,
            near: camera.near,
            radius,
            blur,
        })
    }

    /// The origin and the heading of the ray through the middle of the lens and this point of the
    /// picture. One heading takes the ray 1 further ahead.
    #[inline(always)]
    fn through(&self, x: f32, y: f32) -> (Vec3, Vec3) {
        let point = self.corner + self.per_column * x + self.per_row * y;
        if self.parallel {
            (point, self.forward)
        } else {
            (Vec3::ZERO, point)
        }
    }

    /// The first ray of a path of the pixel whose top left corner is at `x`, `y`.
    #[inline(always)]
    pub fn ray(&self, x: f32, y: f32, sampler: &mut Sampler) -> Ray {
        let (u, v) = sampler.pair(Choice::Pixel);
        let (mut origin, mut heading) = self.through(x + u, y + v);
        if self.radius > 0.0 {
            // Rays from all over the lens meet again at the distance of focus.
            let offset = disc(self.forward, sampler.pair(Choice::Lens));
            origin += offset * (self.radius + self.blur * self.near);
            heading -= offset * self.blur;
        }
        Ray::new(origin, f32::normalize(heading).0)
    }

    /// A cone that holds all the first rays of that pixel.
    pub fn cone(&self, x: f32, y: f32) -> Cone {
        let (origin, heading) = self.through(x + 0.5, y + 0.5);
        let (direction, length) = f32::normalize(heading);
        let pixel = (f32::normalize(self.per_column).1 + f32::normalize(self.per_row).1) / 2.0;
        let (radius, sine) = if self.parallel {
            (self.radius + pixel, self.blur)
        } else {
            (self.radius, (self.blur + pixel) / length)
        };
        // Up to 30°, a tangent is less than 1.16 sines.
        let spread = if sine < 0.5 { 1.16 * sine } else { f32::MAX };
        Cone {
            axis: Ray::new(origin, direction),
            near: self.near,
            radius: radius * (1.0 + sine),
            spread,
        }
    }
}

/// A ray whose thickness grows by `spread` for each unit from `near`.
pub(super) struct Cone {
    axis: Ray,
    near: f32,
    radius: f32,
    spread: f32,
}

impl Cone {
    pub fn may_meet(&self, instance: &Instance<f32>) -> bool {
        let (along, gap) = self.axis.closest_approach(instance.bounds.center);
        let reach = self.radius
            + instance.bounds.radius
            + self.spread * ((along - self.near).abs() + instance.bounds.radius);
        instance.kind == Kind::Plane || gap.length_squared() < reach * reach
    }
}

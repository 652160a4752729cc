//! Between pixels and points of the scene: for touch screens and for labels.

use embedded_graphics::geometry::Point;

use crate::frame::Frame;
use crate::math::{Number, Point3, Real, Scalar, Unit, Vec3};

/// What lies under a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Pick {
    /// The object's index in the scene.
    pub object: usize,
    /// The point on its surface.
    pub point: Point3,
    /// The outward unit normal there.
    pub normal: Vec3,
}

impl<N: Number> Frame<'_, N> {
    /// The nearest object under a pixel of the picture, if there is one.
    ///
    /// ```
    /// use embedded_graphics::prelude::Point;
    /// use embedded_raytracer::{Camera, Object, Point3, Scene, Storage};
    ///
    /// let center = Point3::new(1.0, 0.0, -4.0);
    /// let ball = [Object::sphere(center, 1.0)];
    /// let mut storage: Storage = Storage::new();
    /// let frame = storage.prepare(&Scene::new(Camera::DEFAULT, &ball, &[]))?;
    ///
    /// let label = frame.project(center).expect("it is in front of the camera");
    /// assert_eq!(frame.pick(label).map(|pick| pick.object), Some(0));
    /// assert_eq!(frame.pick(Point::zero()), None);
    /// # Ok::<(), embedded_raytracer::SceneError>(())
    /// ```
    pub fn pick(&self, pixel: Point) -> Option<Pick> {
        let (setting, [middle_x, middle_y]) = (self.setting, self.middle());
        let (image, space) = (&setting.image, &setting.space);
        let within = |at: i32, size: u32| u32::try_from(at).is_ok_and(|at| at < size);
        if !(within(pixel.x, image.width) && within(pixel.y, image.height)) {
            return None;
        }
        let n = image.samples as i32;
        let mut query = setting.camera.query(
            pixel.x * n + n / 2 - middle_x,
            pixel.y * n + n / 2 - middle_y,
        );
        let (hit, mut look) = (self.hit(&mut query, setting.everything)?, None);
        let surface = self.surface_apart(&query.ray, hit, &mut look);
        Some(Pick {
            object: hit.object.index as usize,
            point: space
                .origin
                .add_scaled(&surface.point.cast(), N::Real::ONE / space.scale)
                .cast(),
            normal: surface
                .side
                .normal(surface.normal)
                .cast::<N::Real>()
                .normalized()
                .0
                .cast(),
        })
    }

    /// The pixel where a point of the scene appears, unless it is behind the camera. The pixel
    /// may lie outside the picture, and an object may hide the point.
    pub fn project(&self, point: Point3) -> Option<Point> {
        let (setting, middle) = (self.setting, self.middle());
        let (view, place) = (&setting.camera.view, setting.space.point(&point.cast()));
        let [x, y, w, depth] = view.rows.map(|row| row.at(&place));
        let pixel = |at: N::Real, middle: i32| {
            let pixel = (at / w + N::Real::whole(2 * middle + 1).halved(1))
                / N::Real::whole(setting.image.samples as i32);
            pixel.to_steps(0).saturating_sub(pixel.is_negative().into())
        };
        (point.is_finite() && depth > view.depths[0])
            .then(|| Point::new(pixel(x, middle[0]), pixel(y, middle[1])))
    }
}

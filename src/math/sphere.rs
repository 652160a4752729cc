//! Where a ray meets a sphere.

use super::{Number, Point3, Ray, Scalar, Unit, Vec3, Vector};

/// The side of a surface that a ray arrives on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// A whole word leaves no padding for the tracer to copy.
#[repr(u32)]
pub enum Side {
    /// The side that the outward normal points to.
    Outside,
    /// The other one.
    Inside,
}

impl Side {
    /// The side that a ray meets, given the cosine between it and the outward normal.
    #[inline(always)]
    pub(crate) fn met_at(cosine: impl Scalar) -> Self {
        if cosine.is_negative() {
            Self::Outside
        } else {
            Self::Inside
        }
    }

    /// The normal on this side.
    #[inline(always)]
    pub(crate) fn normal<U: Unit>(self, outward: Vector<U>) -> Vector<U> {
        if self == Self::Outside {
            outward
        } else {
            -outward
        }
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Outside => Self::Inside,
            Self::Inside => Self::Outside,
        }
    }
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Hit {
    /// The ray's parameter there, as [`Ray::at`] takes it.
    pub t: f32,
    /// The point.
    pub point: Point3,
    /// The outward unit normal.
    pub normal: Vec3,
    /// The side that the ray arrives on.
    pub side: Side,
}

/// A sphere as plain geometry. To put one in a scene, use
/// [`Object::sphere`](crate::Object::sphere).
///
/// ```
/// # use embedded_raytracer::{Point3, Ray, Sphere, Vec3};
/// let sphere = Sphere::new(Point3::new(0.0, 0.0, -5.0), 2.0);
/// let hit = sphere.hit(&Ray::new(Point3::ZERO, -Vec3::Z)).unwrap();
/// assert_eq!((hit.t, hit.normal), (3.0, Vec3::Z));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<N: Number = f32> {
    pub(crate) center: Vector<N>,
    pub(crate) radius: N,
    gauge: N::Gauge,
}

impl Sphere {
    /// Creates a sphere.
    pub fn new(center: Point3, radius: f32) -> Self {
        Self::around(center, radius)
    }

    /// The first point of the sphere ahead of the ray, whose direction may have any length.
    pub fn hit(&self, ray: &Ray) -> Option<Hit> {
        let (direction, speed) = ray.direction.normalized();
        let (distance, side) = self.first_crossing(&Ray::new(ray.origin, direction))?;
        let t = distance / speed;
        let point = ray.at(t);
        let normal = self.normal_at(point);
        t.is_finite().then_some(Hit {
            t,
            point,
            normal,
            side,
        })
    }
}

impl<N: Number> Sphere<N> {
    /// A sphere that nothing hits.
    pub(crate) const POINT: Self = Self {
        center: Vector::ZERO,
        radius: N::ZERO,
        gauge: N::NO_GAUGE,
    };

    #[inline(always)]
    pub(crate) fn around(center: Vector<N>, radius: N) -> Self {
        Self {
            center,
            radius,
            gauge: N::gauge(radius.to_f32()),
        }
    }

    /// The distance to the first crossing ahead of the ray.
    #[inline(always)]
    pub(crate) fn first_crossing(&self, ray: &Ray<N>) -> Option<(N, Side)> {
        let (along, half) = self.chord(ray);
        first_ahead(along - half?, along + half?)
    }

    /// How far along the ray its line passes the centre, and how far before and after that it
    /// crosses the surface, if it does.
    #[inline(always)]
    pub(crate) fn chord(&self, ray: &Ray<N>) -> (N, Option<N>) {
        // For a small, far sphere the terms of b² - 4ac nearly cancel, and rounding erases the
        // radius. Measuring from the ray's closest approach keeps both terms near r² at the
        // outline. Haines, Günther and Akenine-Möller, "Precision Improvements for Ray/Sphere
        // Intersection", Ray Tracing Gems (2019), chapter 7.
        let (along, gap) = ray.closest_approach(self.center);
        (along, self.half_chord(gap))
    }

    /// Half the chord of a line that passes the centre by `gap`.
    #[inline(always)]
    pub(crate) fn half_chord(&self, gap: Vector<N>) -> Option<N> {
        Some(N::half_chord(N::room(gap, &self.gauge)?, &self.gauge))
    }

    /// Whether a ray may meet it beyond `near`. It errs only towards yes.
    #[inline(always)]
    pub(crate) fn may_meet(&self, ray: &Ray<N>, near: N) -> bool {
        let to_center = self.center - ray.origin;
        N::may_pass_within(to_center, ray.direction, &self.gauge)
            && N::along(to_center, ray.direction) + self.radius >= near
    }

    /// Whether a point that lies `gap` from the centre is inside.
    #[inline(always)]
    pub(crate) fn holds(&self, gap: Vector<N>) -> bool {
        N::room(gap, &self.gauge).is_some()
    }

    /// The distances at which the ray's line enters and leaves a sphere far larger than the way to
    /// it, such as the ground. If it misses, both are where it comes closest.
    ///
    /// There the near root is a small difference of two huge numbers. The roots multiply to
    /// |centre - origin|² - r², so the near one follows from the far one by a division instead.
    #[inline(never)]
    pub(crate) fn crossings_nearby(&self, ray: &Ray<N>) -> (N, N) {
        let to_center = self.center - ray.origin;
        let along = N::along(to_center, ray.direction);
        let [x, y, z] = to_center.map(N::squared).to_array();
        let radius_squared = self.radius.squared();
        let product = y - radius_squared + x + z;
        // A mirror can send a ray from afar, where the rounding of `along` would outweigh r².
        if product > radius_squared {
            let half = self.chord(ray).1.unwrap_or(N::ZERO);
            return (along - half, along + half);
        }
        let along_squared = along.squared();
        if along_squared <= product {
            return (along, along);
        }
        let larger = along.abs() + N::side(along_squared - product);
        let smaller = N::other_side(product, larger);
        if along.is_negative() {
            (-larger, -smaller)
        } else {
            (smaller, larger)
        }
    }

    /// A length up to the radius, as a share of that.
    #[inline(always)]
    pub(crate) fn share(&self, length: N) -> N::Unit {
        length.measured(&self.gauge)
    }

    /// The outward normal at a point of the surface.
    #[inline(always)]
    pub(crate) fn normal_at(&self, point: Vector<N>) -> Vector<N::Unit> {
        let mut offset = point - self.center;
        if N::FIXED_POINT {
            // Rounding can put a point far outside a sphere that is tiny beside its distance.
            offset = offset.map(|c| c.max(-self.radius).min(self.radius));
        }
        Unit::tidy(offset.map(|c| self.share(c)))
    }
}

#[inline(always)]
fn first_ahead<N: Scalar>(entry: N, exit: N) -> Option<(N, Side)> {
    if entry > N::ZERO {
        Some((entry, Side::Outside))
    } else {
        (exit > N::ZERO).then_some((exit, Side::Inside))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ray_from_inside_hits_the_wall_ahead() {
        let hit = Sphere::new(Point3::ZERO, 2.0).hit(&Ray::new(Vec3::X, Vec3::X));
        assert_eq!(hit.map(|hit| (hit.t, hit.side)), Some((1.0, Side::Inside)));
    }

    #[test]
    fn both_forms_agree_on_a_three_four_five_triangle() {
        let sphere = Sphere::new(Point3::new(10.0, 3.0, 0.0), 5.0);
        for (start, want) in [
            (0.0, Some((6.0, Side::Outside))),
            (8.0, Some((6.0, Side::Inside))),
            (12.0, Some((2.0, Side::Inside))),
            (15.0, None),
        ] {
            let ray = Ray::new(Vec3::X * start, Vec3::X);
            assert_eq!(sphere.first_crossing(&ray), want);
            let (entry, exit) = sphere.crossings_nearby(&ray);
            assert_eq!(first_ahead(entry, exit), want);
        }
    }
}

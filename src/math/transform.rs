//! Moving, turning and scaling.

use super::{Point3, Quaternion, Vec3, sin_cos};

/// An affine map of space. Each step acts on the result of those before it, about the origin.
///
/// ```
/// # use embedded_raytracer::{Point3, Transform, Vec3};
/// const PLACE: Transform = Transform::IDENTITY
///     .scaled(Vec3::splat(2.0))
///     .rotated_z(90.0)
///     .translated(Vec3::new(0.0, 0.0, 5.0));
/// assert_eq!(PLACE.point(Point3::X), Point3::new(0.0, 2.0, 5.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Transform {
    /// Where the unit vectors along x, y and z go.
    pub(crate) axes: [Vec3; 3],
    /// Where the origin goes.
    pub(crate) origin: Point3,
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::from_axes([Vec3::X, Vec3::Y, Vec3::Z], Point3::ZERO);

    /// The map that takes the unit vectors along x, y and z to `axes`, and the origin to `origin`.
    pub const fn from_axes(axes: [Vec3; 3], origin: Point3) -> Self {
        Self { axes, origin }
    }

    /// The map that stretches by `scale`, then turns, and then moves: a node's, in glTF.
    pub const fn from_parts(scale: Vec3, rotation: Quaternion, translation: Vec3) -> Self {
        let [x, y, z] = rotation.axes();
        let axes = [x.times(scale.x), y.times(scale.y), z.times(scale.z)];
        Self::from_axes(axes, translation)
    }

    /// Then moves by `offset`.
    pub const fn translated(mut self, offset: Vec3) -> Self {
        self.origin = self.origin.plus(&offset, 1.0);
        self
    }

    /// Then stretches along x, y and z by `factors`. A negative factor mirrors.
    pub const fn scaled(self, factors: Vec3) -> Self {
        self.then_axes([
            Vec3::new(factors.x, 0.0, 0.0),
            Vec3::new(0.0, factors.y, 0.0),
            Vec3::new(0.0, 0.0, factors.z),
        ])
    }

    /// Then turns about the x axis, from y towards z.
    pub const fn rotated_x(self, degrees: f32) -> Self {
        let (sin, cos) = sin_cos(degrees);
        self.then_axes([Vec3::X, Vec3::new(0.0, cos, sin), Vec3::new(0.0, -sin, cos)])
    }

    /// Then turns about the y axis, from z towards x.
    pub const fn rotated_y(self, degrees: f32) -> Self {
        let (sin, cos) = sin_cos(degrees);
        self.then_axes([Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos)])
    }

    /// Then turns about the z axis, from x towards y.
    pub const fn rotated_z(self, degrees: f32) -> Self {
        let (sin, cos) = sin_cos(degrees);
        self.then_axes([Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z])
    }

    /// Then turns by a quaternion.
    pub const fn rotated(self, rotation: Quaternion) -> Self {
        self.then_axes(rotation.axes())
    }

    /// Then turns about `axis`, of any length but zero: counter-clockwise when it points at the
    /// viewer.
    pub const fn rotated_about(self, axis: Vec3, degrees: f32) -> Self {
        self.rotated(Quaternion::about(axis, degrees))
    }

    /// The map that undoes this one, unless this one flattens space.
    ///
    /// ```
    /// # use embedded_raytracer::{Point3, Transform, Vec3};
    /// let place = Transform::IDENTITY.scaled(Vec3::new(2.0, 4.0, -1.0)).rotated_x(90.0);
    /// let (place, point) = (place.translated(Vec3::Y), Point3::new(1.0, 2.0, 3.0));
    /// assert_eq!(place.inverse().unwrap().point(place.point(point)), point);
    /// assert_eq!(place.scaled(Vec3::new(1.0, 0.0, 1.0)).inverse(), None);
    /// ```
    pub fn inverse(&self) -> Option<Self> {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (normal, spacing) = super::Affine::<f32>::from_transform(self).layers(axis);
            normal / spacing.abs()
        });
        let axes = [0, 1, 2].map(|axis| Vec3::new(x[axis], y[axis], z[axis]));
        let inverse = Self::from_axes(axes, Point3::ZERO);
        Some(inverse.translated(-inverse.vector(self.origin))).filter(Self::is_finite)
    }

    /// This map followed by `next`.
    #[inline(never)]
    pub const fn then(&self, next: &Self) -> Self {
        let mut axes = self.axes;
        let mut i = 0;
        while i < 3 {
            axes[i] = next.vector(axes[i]);
            i += 1;
        }
        Self::from_axes(axes, next.point(self.origin))
    }

    const fn then_axes(self, axes: [Vec3; 3]) -> Self {
        self.then(&Self::from_axes(axes, Point3::ZERO))
    }

    /// Where a point goes.
    #[inline(never)]
    pub const fn point(&self, point: Point3) -> Point3 {
        self.origin.plus(&self.vector(point), 1.0)
    }

    /// Where a direction or an offset goes: it is turned and scaled, but not moved.
    #[inline(never)]
    pub const fn vector(&self, vector: Vec3) -> Vec3 {
        let [x, y, z] = &self.axes;
        x.times(vector.x).plus(y, vector.y).plus(z, vector.z)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.axes.iter().all(Vec3::is_finite) && self.origin.is_finite()
    }
}

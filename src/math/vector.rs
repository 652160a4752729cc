//! Vectors and points.

use super::triple::triple;
use super::{FINE, Number, Scalar, Unit};

/// Three coordinates in a right-handed space with y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Vector<T> {
    /// To the right.
    pub x: T,
    /// Up.
    pub y: T,
    /// Towards a viewer who has x to the right.
    pub z: T,
}

triple!(Vector { x, y, z });

/// A direction or an offset, in the scene's own units.
///
/// ```
/// # use embedded_raytracer::Vec3;
/// let v = Vec3::new(0.0, 3.0, 4.0);
/// assert_eq!(v.length(), 5.0);
/// assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
/// assert_eq!((v * 2.0 - Vec3::Y).to_string(), "0 5 8");
/// ```
pub type Vec3 = Vector<f32>;

/// A position, in the scene's own units.
pub type Point3 = Vec3;

impl<T: Scalar> Vector<T> {
    /// The zero vector, and the origin.
    pub const ZERO: Self = Self::splat(T::ZERO);
}

impl<U: Unit> Vector<U> {
    /// The dot product. For two unit vectors it is the cosine of the angle between them.
    #[inline(always)]
    pub fn dot(self, other: Self) -> U {
        U::dot(self, other)
    }

    /// The cross product, by the right-hand rule.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// This direction, drawn out to `length`.
    #[inline(always)]
    pub fn with_length<N: Number<Unit = U>>(self, length: N) -> Vector<N> {
        self.map(|c| length * c)
    }

    /// The same direction as lengths, with [`FINE`] standing for 1.
    #[inline(always)]
    pub(crate) fn fine<N: Number<Unit = U>>(self) -> Vector<N> {
        self.with_length(N::from_i32(FINE as i32))
    }
}

impl Vec3 {
    /// The unit vector to the right.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// The unit vector up.
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// The unit vector towards the viewer.
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// The square of the length, which needs no square root.
    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length, also where its square is not an `f32`.
    #[inline(always)]
    pub fn length(self) -> f32 {
        self.normalized().1
    }

    /// The vector of length 1 in the same direction. The zero vector stays as it is.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self.normalized().0
    }

    /// `self + other * factor`. Operators are not `const`.
    #[inline(never)]
    pub(crate) const fn plus(&self, other: &Self, factor: f32) -> Self {
        Self::new(
            self.x + other.x * factor,
            self.y + other.y * factor,
            self.z + other.z * factor,
        )
    }

    /// `self * factor`.
    pub(crate) const fn times(&self, factor: f32) -> Self {
        Self::splat(0.0).plus(self, factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn assigning_operators_and_indexing_work_on_components() {
        let mut v = Vec3::new(1.0, 2.0, 3.0);
        v += Vec3::X;
        v -= Vec3::Z;
        v *= 3.0;
        v /= 2.0;
        v *= Vec3::new(1.0, 2.0, 3.0);
        v[0] = -v[0];
        assert_eq!(v, Vec3::new(-3.0, 6.0, 9.0));
    }

    #[test]
    fn tiny_and_huge_vectors_have_a_length_and_a_direction() {
        for scale in [2f32.powi(-100), 2f32.powi(100)] {
            let v = Vec3::new(3.0, 0.0, 4.0) * scale;
            assert_eq!(v.length(), 5.0 * scale);
            assert_eq!(v.unit(), Vec3::new(0.6, 0.0, 0.8));
        }
    }
}

//! Rotations as quaternions.

use super::{Vec3, sin_cos};

/// A rotation, as motion sensors and model files give it. Any length but zero will do.
///
/// ```
/// # use embedded_raytracer::{Quaternion, Transform, Vec3};
/// let third_of_a_turn = Quaternion::new(0.5, 0.5, 0.5, 0.5);
/// assert_eq!(Transform::IDENTITY.rotated(third_of_a_turn).point(Vec3::X), Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Quaternion {
    /// The axis's x, times the sine of half the angle.
    pub x: f32,
    /// The axis's y, times the same.
    pub y: f32,
    /// The axis's z, times the same.
    pub z: f32,
    /// The cosine of half the angle.
    pub w: f32,
}

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// The quaternion xi + yj + zk + w. The real part comes last, as in glTF.
    pub const fn new(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self { x, y, z, w }
    }

    /// A turn about `axis`, of any length but zero: counter-clockwise when it points at the viewer.
    pub const fn about(axis: Vec3, degrees: f32) -> Self {
        let largest = axis.x.abs().max(axis.y.abs()).max(axis.z.abs());
        let (x, y, z) = (axis.x / largest, axis.y / largest, axis.z / largest);
        let (sin, cos) = sin_cos(degrees / 2.0);
        let factor = sin / small_root(x * x + y * y + z * z);
        Self::new(x * factor, y * factor, z * factor, cos)
    }

    /// The rotation that is `share` of the way to `other`, by the shorter way and at an even speed.
    /// Both must have length 1.
    pub fn slerp(mut self, mut other: Self, mut share: f32) -> Self {
        // Along an arc of 0.1 radians a straight blend is within 0.00002 radians of the even one.
        // So halve the arc, at most four times, and spare the chip its trigonometry.
        const COSINE_OF_SHORT_ARC: f32 = 0.995;
        let mut cosine = self.dot(&other);
        if cosine < 0.0 {
            (other, cosine) = (other.mix(-1.0, &other, 0.0), -cosine);
        }
        while cosine < COSINE_OF_SHORT_ARC {
            let length = small_root(2.0 + 2.0 * cosine);
            let middle = self.mix(1.0 / length, &other, 1.0 / length);
            (cosine, share) = (length / 2.0, 2.0 * share);
            if share < 1.0 {
                other = middle;
            } else {
                (self, share) = (middle, share - 1.0);
            }
        }
        self.mix(1.0 - share, &other, share)
    }

    /// Where the rotation takes the unit vectors along x, y and z.
    pub(super) const fn axes(&self) -> [Vec3; 3] {
        let Self { x, y, z, w } = *self;
        // Dividing by the squared length here takes the place of a square root.
        let factor = 2.0 / self.dot(self);
        let (fx, fy, fz) = (factor * x, factor * y, factor * z);
        let (xx, yy, zz) = (fx * x, fy * y, fz * z);
        let (xy, yz, zx) = (fx * y, fy * z, fz * x);
        let (wx, wy, wz) = (fx * w, fy * w, fz * w);
        [
            Vec3::new(1.0 - yy - zz, xy + wz, zx - wy),
            Vec3::new(xy - wz, 1.0 - xx - zz, yz + wx),
            Vec3::new(zx + wy, yz - wx, 1.0 - xx - yy),
        ]
    }

    #[inline(never)]
    const fn dot(&self, other: &Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z + self.w * other.w
    }

    #[inline(never)]
    fn mix(&self, weight: f32, other: &Self, other_weight: f32) -> Self {
        let mix = |own: f32, other: f32| own * weight + other * other_weight;
        Self::new(
            mix(self.x, other.x),
            mix(self.y, other.y),
            mix(self.z, other.z),
            mix(self.w, other.w),
        )
    }
}

/// The square root of a value from 1 to 4, by Heron's method, which can be `const`.
const fn small_root(value: f32) -> f32 {
    let (mut root, mut steps) = ((value + 2.0) / 3.0, 3);
    while steps > 0 {
        (root, steps) = ((root + value / root) / 2.0, steps - 1);
    }
    root
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Transform;

    fn assert_alike(found: Quaternion, expected: Transform) {
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            let turned = Transform::IDENTITY.rotated(found).point(axis);
            assert!((turned - expected.point(axis)).length() < 1e-4, "{found:?}");
        }
    }

    #[test]
    fn a_turn_about_a_coordinate_axis_is_the_turn_of_that_name() {
        let start = Transform::IDENTITY;
        assert_alike(
            Quaternion::about(Vec3::X * 1e-30, 25.0),
            start.rotated_x(25.0),
        );
        assert_alike(
            Quaternion::about(Vec3::Y * 7.0, 200.0),
            start.rotated_y(200.0),
        );
        assert_alike(Quaternion::about(-Vec3::Z, 70.0), start.rotated_z(-70.0));
    }

    #[test]
    fn a_third_of_a_turn_about_the_diagonal_swaps_the_axes_round() {
        let swapped = Transform::from_axes([Vec3::Y, Vec3::Z, Vec3::X], Vec3::ZERO);
        assert_alike(Quaternion::about(Vec3::splat(3.0), 120.0), swapped);
        assert_alike(Quaternion::new(4.0, 4.0, 4.0, 4.0), swapped);
    }

    #[test]
    fn slerp_turns_evenly_by_the_shorter_way() {
        for (degrees, shorter) in [(5.0, 5.0), (179.0, 179.0), (270.0, -90.0)] {
            let end = Quaternion::about(Vec3::Y, degrees);
            for share in (0..=20).map(|step| step as f32 / 20.0) {
                let expected = Transform::IDENTITY.rotated_y(shorter * share);
                assert_alike(Quaternion::IDENTITY.slerp(end, share), expected);
            }
        }
    }
}

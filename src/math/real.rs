//! Floating-point geometry, for the work that is done once for a frame, a face or a row.
//!
//! Such work needs range more than speed: a camera may be a millimetre above a plane that runs to
//! the horizon. So it is in floating point on every chip. Only the work for each pixel and each
//! ray is in the [`Number`] type.

use core::ops::Div;

use super::{Number, Scalar, Transform, Unit, Vector, octave};

/// A floating-point number with the bits of an `f32`: the FPU's own, or [`Soft`](super::Soft).
pub trait Real: Unit + Div<Output = Self> {
    /// The nearest value to a whole number.
    fn whole(value: i32) -> Self;

    /// The value in steps of 2^-`places`, cut off towards zero and kept within an `i32`.
    fn to_steps(self, places: i32) -> i32;

    /// `a + b * factor`.
    fn add_scaled(a: &Vector<Self>, b: &Vector<Self>, factor: Self) -> Vector<Self>;

    /// `a * factor`.
    fn scale(a: &Vector<Self>, factor: Self) -> Vector<Self>;

    /// The cross product.
    fn cross(a: &Vector<Self>, b: &Vector<Self>) -> Vector<Self>;

    /// 2^`exponent`, within the range of normal numbers.
    #[inline(always)]
    fn power_of_two(exponent: i32) -> Self {
        Self::from_f32(f32::from_bits(
            ((exponent.clamp(-126, 127) + 127) as u32) << 23,
        ))
    }

    /// The binary logarithm of the value's size, rounded down.
    #[inline(always)]
    fn octave(self) -> i32 {
        octave(self.to_f32())
    }

    /// Whether the value is above zero, by its bits.
    #[inline(always)]
    fn is_positive(self) -> bool {
        self.to_f32().to_bits() as i32 > 0
    }

    /// The first whole column at or after this place, to within 2⁻¹² of a column.
    #[inline(always)]
    fn column(self) -> i32 {
        ((self.to_steps(12) >> 1) + 0x7ff) >> 11
    }
}

impl<R: Real> Vector<R> {
    /// `self + other * factor`.
    #[inline(always)]
    pub(crate) fn add_scaled(&self, other: &Self, factor: R) -> Self {
        R::add_scaled(self, other, factor)
    }

    /// `self - other`.
    #[inline(always)]
    pub(crate) fn less(&self, other: &Self) -> Self {
        self.add_scaled(other, -R::ONE)
    }

    /// `self * factor`.
    #[inline(always)]
    pub(crate) fn scale(&self, factor: R) -> Self {
        R::scale(self, factor)
    }

    /// The largest absolute value of a component.
    #[inline(never)]
    pub(crate) fn max_abs(&self) -> R {
        // Without their signs, floats are in the same order as their bits.
        let bits = self.map(|c| c.to_f32().abs().to_bits());
        R::from_f32(f32::from_bits(bits.x.max(bits.y).max(bits.z)))
    }

    /// The greatest power of two, in octaves, that leaves all its components below 1.
    #[inline(always)]
    pub(crate) fn shrinking(&self) -> i32 {
        -1 - self.max_abs().octave()
    }

    /// The unit vector and the length, also where the square of that would overflow. The zero
    /// vector stays as it is.
    #[inline(never)]
    pub(crate) fn normalized(&self) -> (Self, R) {
        let exponent = self.max_abs().octave().clamp(-126, 126);
        let near_one = self.scale(R::power_of_two(-exponent));
        let length = near_one.dot(near_one).sqrt();
        if !length.is_positive() {
            return (Self::ZERO, R::ZERO);
        }
        (
            near_one.map(|c| c / length),
            length * R::power_of_two(exponent),
        )
    }

    /// Some unit vector at right angles to this one.
    #[inline(never)]
    pub(crate) fn perpendicular(&self) -> Self {
        let (zero, one) = (R::ZERO, R::ONE);
        let is_upright = self.y.abs().to_f32().to_bits() == self.max_abs().to_f32().to_bits();
        let other = if is_upright {
            Self::new(zero, zero, -one)
        } else {
            Self::new(zero, one, zero)
        };
        R::cross(&other, self).normalized().0
    }
}

/// A point in homogeneous coordinates: `xyz` itself if `w` is 1, and if `w` is 0 the point
/// infinitely far away in that direction. A sun and an orthographic camera stand at such points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homogeneous<R> {
    pub xyz: Vector<R>,
    pub w: R,
}

impl<R: Real> Homogeneous<R> {
    pub const ZERO: Self = Self {
        xyz: Vector::ZERO,
        w: R::ZERO,
    };

    /// A vector from `point` towards this one.
    #[inline(always)]
    pub fn seen_from(&self, point: &Vector<R>) -> Vector<R> {
        self.xyz.add_scaled(point, -self.w)
    }
}

/// The function `normal · p + offset` of a point p, and the plane on which that is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane<R> {
    pub normal: Vector<R>,
    pub offset: R,
}

impl<R: Real> Plane<R> {
    pub const ZERO: Self = Self {
        normal: Vector::ZERO,
        offset: R::ZERO,
    };

    /// The plane through `point`.
    #[inline(always)]
    pub fn through(point: &Vector<R>, normal: Vector<R>) -> Self {
        Self {
            normal,
            offset: -normal.dot(*point),
        }
    }

    #[inline(always)]
    pub fn at(&self, point: &Vector<R>) -> R {
        self.normal.dot(*point) + self.offset
    }

    #[inline(never)]
    pub fn at_homogeneous(&self, point: &Homogeneous<R>) -> R {
        self.normal.dot(point.xyz) + self.offset * point.w
    }

    /// `self + other * factor`.
    #[inline(never)]
    pub fn add_scaled(&self, other: &Self, factor: R) -> Self {
        Self {
            normal: self.normal.add_scaled(&other.normal, factor),
            offset: self.offset + other.offset * factor,
        }
    }

    #[inline(always)]
    pub fn scale(&self, factor: R) -> Self {
        Self::ZERO.add_scaled(self, factor)
    }

    #[inline(always)]
    pub fn flipped(&self) -> Self {
        Self {
            normal: -self.normal,
            offset: -self.offset,
        }
    }

    /// The same function, of the coordinates that `map` starts from.
    #[inline(never)]
    pub fn before(&self, map: &Affine<R>) -> Self {
        let [x, y, z] = &map.axes;
        Self {
            normal: Vector::new(
                self.normal.dot(*x),
                self.normal.dot(*y),
                self.normal.dot(*z),
            ),
            offset: self.at(&map.origin),
        }
    }
}

/// A [`Transform`] in a [`Real`] type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine<R> {
    /// Where the unit vectors along x, y and z go.
    pub axes: [Vector<R>; 3],
    /// Where the origin goes.
    pub origin: Vector<R>,
}

impl<R: Real> Affine<R> {
    pub const ZERO: Self = Self {
        axes: [Vector::ZERO; 3],
        origin: Vector::ZERO,
    };

    /// The map that stretches each axis by its `size`, and then moves to `origin`.
    #[inline(always)]
    pub fn aligned(size: Vector<R>, origin: Vector<R>) -> Self {
        let mut axes = [Vector::ZERO; 3];
        (axes[0].x, axes[1].y, axes[2].z) = (size.x, size.y, size.z);
        Self { axes, origin }
    }

    #[inline(always)]
    pub fn from_transform(transform: &Transform) -> Self {
        let [x, y, z] = &transform.axes;
        Self {
            axes: [x.cast(), y.cast(), z.cast()],
            origin: transform.origin.cast(),
        }
    }

    #[inline(never)]
    pub fn vector(&self, vector: &Vector<R>) -> Vector<R> {
        let [x, y, z] = &self.axes;
        x.scale(vector.x)
            .add_scaled(y, vector.y)
            .add_scaled(z, vector.z)
    }

    #[inline(never)]
    pub fn point(&self, point: &Vector<R>) -> Vector<R> {
        self.origin.add_scaled(&self.vector(point), R::ONE)
    }

    /// Makes this map go on to scale space by `factor`.
    #[inline(never)]
    pub fn enlarge(&mut self, factor: R) {
        for axis in &mut self.axes {
            *axis = axis.scale(factor);
        }
        self.origin = self.origin.scale(factor);
    }

    /// The unit normal of the planes on which coordinate `axis` is constant, towards where it
    /// grows, and the distance between two on which it differs by 1. That distance is negative if
    /// the map mirrors.
    ///
    /// This is one row of the inverse map, in a form that neither overflows nor underflows.
    #[inline(never)]
    pub fn layers(&self, axis: usize) -> (Vector<R>, R) {
        let [a, b, c] = &self.axes;
        let (own, next, last) = match axis {
            0 => (a, b, c),
            1 => (b, c, a),
            _ => (c, a, b),
        };
        let near_one = |v: &Vector<R>| v.scale(R::power_of_two(-v.max_abs().octave()));
        let normal = R::cross(&near_one(next), &near_one(last)).normalized().0;
        let spacing = normal.dot(*own);
        (
            if spacing.is_negative() {
                -normal
            } else {
                normal
            },
            spacing,
        )
    }

    /// Coordinate `axis` of the inverse map.
    #[inline(never)]
    pub fn coordinate(&self, axis: usize) -> Plane<R> {
        let (normal, spacing) = self.layers(axis);
        Plane::through(&self.origin, normal.scale(R::ONE / spacing.abs()))
    }

    /// The vector that this map takes to `vector`, by Cramer's rule. The axes must be in working
    /// units, so that their volume is in range.
    #[inline(never)]
    pub fn solve(&self, vector: &Vector<R>) -> Vector<R> {
        let [a, b, c] = &self.axes;
        let (bc, av) = (R::cross(b, c), R::cross(a, vector));
        Vector::new(bc.dot(*vector), av.dot(*c), -av.dot(*b)).scale(R::ONE / bc.dot(*a))
    }
}

impl<N: Number> Vector<N> {
    /// Each component, [scaled](Number::scaled) by its own factor.
    #[inline(always)]
    pub(crate) fn scaled(self, factors: &Vector<N::Real>, octaves: i32) -> Self {
        self.zip(*factors, |length, factor| length.scaled(factor, octaves))
    }
}

impl<T: Scalar> Vector<T> {
    /// The same vector in another of the tracer's types.
    #[inline(always)]
    pub(crate) fn cast<U: Scalar>(&self) -> Vector<U> {
        self.map(Scalar::cast)
    }
}

/// Working space: the scene, moved so that the view starts at the origin and scaled by a power of
/// two. The scene's own units and position then do not matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space<R> {
    /// The point of the scene that becomes the origin.
    pub origin: Vector<R>,
    /// Working units in one of the scene's.
    pub scale: R,
}

impl<R: Real> Space<R> {
    #[inline(never)]
    pub fn point(&self, point: &Vector<R>) -> Vector<R> {
        point.less(&self.origin).scale(self.scale)
    }
}

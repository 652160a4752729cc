//! Directions in four bytes.

use crate::bvh::field;
use crate::math::{Number, Vec3, Vector};

/// A direction, as a point of the octahedron |x| + |y| + |z| = 1 unfolded into a square. Cigolle
/// and others, "A Survey of Efficient Representations for Independent Unit Vectors" (2014).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Normal(pub [u8; 4]);

impl Normal {
    const ONE: i32 = i16::MAX as i32;

    pub fn new(direction: Vec3) -> Self {
        let Vec3 { x, y, z } = direction.unit();
        let scale = Self::ONE as f32 / (x.abs() + y.abs() + z.abs());
        let [x, y] = [x, y].map(|c| libm::roundf(c * scale) as i32);
        let [x, y] = if z < 0.0 { Self::fold(x, y) } else { [x, y] };
        let ([a, b], [c, d]) = ((x as i16).to_le_bytes(), (y as i16).to_le_bytes());
        Self([a, b, c, d])
    }

    #[inline(always)]
    fn fold(x: i32, y: i32) -> [i32; 2] {
        let signed = |size: i32, sign: i32| if sign < 0 { -size } else { size };
        [
            signed(Self::ONE - y.abs(), x),
            signed(Self::ONE - x.abs(), y),
        ]
    }

    /// The direction, with a length from about 2²⁶ to 2²⁷.
    #[inline(always)]
    pub fn direction<N: Number>(self) -> Vector<N> {
        self.steps().map(|c| N::from_i32(c << 12))
    }

    /// The direction, with components whose sizes add up to about 2¹⁵.
    #[inline(always)]
    pub fn steps(self) -> Vector<i32> {
        let [x, y] = [
            field(&self.0, 0) as i16 as i32,
            field(&self.0, 1) as i16 as i32,
        ];
        let z = Self::ONE - x.abs() - y.abs();
        let [x, y] = if z < 0 { Self::fold(x, y) } else { [x, y] };
        Vector::new(x, y, z)
    }
}

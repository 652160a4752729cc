//! One side of a plane.

use crate::math::{Number, Scalar, Vector};

/// The points p with `normal`·p at least `offset`.
#[derive(Clone, Copy)]
pub struct HalfSpace<N: Number> {
    pub normal: Vector<N::Unit>,
    pub offset: N,
}

impl<N: Number> HalfSpace<N> {
    /// What lies at least `height` above a point.
    #[inline(always)]
    pub fn above(point: Vector<N>, normal: Vector<N::Unit>, height: N) -> Self {
        let offset = N::along(point, normal) + height;
        Self { normal, offset }
    }

    /// How far inside a point lies.
    #[inline(always)]
    pub fn height(&self, point: Vector<N>) -> N {
        N::along(point, self.normal) - self.offset
    }

    #[inline(always)]
    pub fn holds(&self, point: Vector<N>) -> bool {
        !self.height(point).is_negative()
    }

    /// The other side, if this one `is_flipped`.
    #[inline(always)]
    pub fn flipped_if(self, is_flipped: bool) -> Self {
        match is_flipped {
            true => Self {
                normal: -self.normal,
                offset: -self.offset,
            },
            false => self,
        }
    }

    /// Whether it is that one of a plane's two sides from which both are worked out. Rounding then
    /// leaves no gap between them.
    #[inline(always)]
    pub fn is_leading(&self) -> bool {
        self.normal.to_array() > [Scalar::ZERO; 3]
    }
}

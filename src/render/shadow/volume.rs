//! The space that a flat face shades: its shadow volume, after Crow, "Shadow Algorithms for Computer
//! Graphics" (1977).

use crate::light::Emitter;
use crate::math::{Number, Vector};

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

    #[inline(always)]
    pub fn holds(&self, point: Vector<N>) -> bool {
        !(N::along(point, self.normal) - self.offset).is_negative()
    }

    /// What lies to the left of an edge, as a light sees it.
    ///
    /// The two faces at an edge work it out from the same end, so no light leaks between them.
    #[inline(never)]
    pub fn left_of(from: &Vector<N>, to: &Vector<N>, light: &Emitter<N>) -> Self {
        let is_reversed = (from.x, from.y, from.z) > (to.x, to.y, to.z);
        let (&from, &to) = if is_reversed { (to, from) } else { (from, to) };
        let normal = light.seen_from(from).0.cross(N::normalize(to - from).0);
        let normal = if is_reversed { -normal } else { normal };
        // Fixed point rounds both sides down.
        Self::above(from, normal, -N::from_i32(1))
    }
}

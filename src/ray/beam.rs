//! A bound on many shadow rays at once.

use crate::math::{Number, Ray, Vector};

/// A ray with a thickness. It holds every ray from a ball around its origin to a light at its end.
#[derive(Clone, Copy, Debug)]
pub struct Beam<N: Number> {
    pub axis: Ray<N>,
    pub radius: N,
    pub length: N,
}

impl<N: Number> Beam<N> {
    /// Whether a ray of the beam may meet this ball.
    #[inline(never)]
    pub fn touches(&self, center: Vector<N>, radius: N) -> bool {
        let (along, gap) = self.axis.closest_approach(center);
        let reach = self.radius + radius + along.abs().halved(N::PRECISION - 1);
        along > -reach
            && along - reach < self.length
            && gap.x.abs().max(gap.y.abs()).max(gap.z.abs()) < reach
            && N::normalize(gap).1 < reach
    }
}

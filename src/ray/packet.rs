//! Shadow rays that are traced together.

use heapless::Vec;

use crate::math::{Number, Scalar, Vector};

/// Some rays of a packet, as bits.
pub type Rays = u64;

/// Points that lie close together, whose shadow rays go to one light.
pub struct Packet<N: Number> {
    pub points: Vec<Vector<N>, { Rays::BITS as usize }>,
    /// The rays that nothing is known to block.
    pub open: Rays,
    /// How far the points may be off their surfaces.
    pub margin: N,
}

impl<N: Number> Packet<N> {
    /// The centre and the radius of a ball around the points.
    #[inline(always)]
    pub fn ball(&self) -> (Vector<N>, N) {
        let first = self.points.first().copied().unwrap_or(Vector::ZERO);
        let (least, most) = self
            .points
            .iter()
            .fold((first, first), |(least, most), &point| {
                (least.zip(point, Scalar::min), most.zip(point, Scalar::max))
            });
        let half = (most - least).map(|c| c.halved(1));
        (least + half, N::normalize(half).1 + self.margin)
    }
}

/// Calls `visit` with the number of each ray.
#[inline(always)]
pub fn for_each_ray(rays: Rays, mut visit: impl FnMut(usize)) {
    // In halves, and past empty nibbles at once, since the smallest cores cannot count zeros.
    for (mut bits, mut number) in [(rays as u32, 0), ((rays >> 32) as u32, 32)] {
        while bits != 0 {
            if bits << 28 == 0 {
                (bits, number) = (bits >> 4, number + 4);
                continue;
            }
            if bits & 1 != 0 {
                visit(number);
            }
            (bits, number) = (bits >> 1, number + 1);
        }
    }
}

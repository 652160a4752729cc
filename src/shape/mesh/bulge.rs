//! Where the shadow rays of a smooth face start.
//!
//! The flat faces of a smooth mesh would shade one another where the curved surface does not. So a
//! ray starts on that surface. Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems II (2021),
//! chapter 4.

use crate::math::{Number, Unit, Vector};

/// The curved surface that the normals at a triangle's corners describe.
pub struct Bulge<N: Number> {
    pub corners: [Vector<N>; 3],
    pub normals: [Vector<N::Unit>; 3],
}

impl<N: Number> Bulge<N> {
    /// How far a point lies under the tangent plane at a corner.
    #[inline(always)]
    fn depth(&self, corner: usize, point: Vector<N>) -> N {
        N::along(self.corners[corner] - point, self.normals[corner]).max(N::ZERO)
    }

    /// The most that any point is lifted.
    #[inline(never)]
    pub fn height(&self) -> N {
        let mut most = N::ZERO;
        for corner in 0..3 {
            for &point in &self.corners {
                most = most.max(self.depth(corner, point));
            }
        }
        // The weights w of three corners have Σ w (1 - w) ≤ ⅔.
        most - most.halved(2)
    }

    /// The function that lifts a point of the triangle, whose own normal is `up`.
    #[inline(always)]
    pub fn lift(self, up: Vector<N::Unit>) -> impl Fn(Vector<N>) -> Vector<N> {
        let [a, b, c] = self.corners;
        // A corner's weight grows with the distance from the edge across.
        let gauge = |own: Vector<N>, other: Vector<N>| {
            let across = up.cross(N::normalize(other - a).0);
            let height = N::along(own - a, across);
            let across = if height.is_negative() {
                -across
            } else {
                across
            };
            (across, height.abs() + N::from_i32(1))
        };
        let gauges = [gauge(b, c), gauge(c, b)];
        move |point| {
            let weight = |(across, height): (_, N)| {
                let way: N = N::along(point - a, across);
                way.max(N::ZERO).min(height).share_of(height)
            };
            let (second, third) = (weight(gauges[0]), weight(gauges[1]));
            let lift = |corner: usize, weight| {
                self.normals[corner].with_length(self.depth(corner, point) * weight)
            };
            point + lift(0, N::Unit::ONE - second - third) + lift(1, second) + lift(2, third)
        }
    }
}

//! Values that change evenly across a triangle in the picture.

use super::polygon::{GUARD, PLACES};
use super::{Projection, Vertex};
use crate::bvh::Steps;
use crate::math::{Number, Real, Vector, mul_q15};

/// A whole weight has this many bits.
const WEIGHT: i32 = 22;

/// Three numbers as functions of a sample.
#[derive(Clone, Copy, Debug)]
pub struct Gradient {
    /// A sample near the triangle. Far from that the numbers wrap round, which does no harm.
    anchor: [i32; 2],
    /// Their values there, and their changes for each column and each row.
    terms: [Steps; 3],
}

impl Gradient {
    /// The shares of a triangle's corners in the point that a sample shows, all times one factor.
    #[inline(never)]
    pub fn weights<N: Number>(projection: &Projection, corners: &[Steps; 3]) -> Self {
        let (mut clips, mut vertices) = ([[0; 4]; 3], [Vertex::default(); 3]);
        for ((clip, vertex), &corner) in clips.iter_mut().zip(&mut vertices).zip(corners) {
            *clip = projection.clip(corner);
            *vertex = projection.vertex_at::<N>(*clip);
        }
        let [a, b, c] = &vertices;
        if !(a.is_placed() && b.is_placed() && c.is_placed()) {
            return Self::of_clipped::<N::Real>(&clips);
        }
        // Nearer corners take up more of the picture.
        let w = [clips[0][2], clips[1][2], clips[2][2]];
        let (u, v) = ([b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
        // Fifteen bits of each edge keep their cross product in range.
        let longest = u[0].abs() | u[1].abs() | v[0].abs() | v[1].abs() | 1;
        let shift = (longest.ilog2() as i32 - 14).max(0);
        let (u, v) = (u.map(|c| c >> shift), v.map(|c| c >> shift));
        let area = u[0] * v[1] - u[1] * v[0];
        let per_area = N::divisor(area.abs().max(1));
        let slope = |edge: i32| {
            let scaled = if area < 0 { -edge } else { edge } << 15;
            N::divide(scaled, per_area, WEIGHT + PLACES - 15 - shift).clamp(-1 << 27, 1 << 27)
        };
        let rest = |second: i32, third: i32| Steps::new(-second - third, second, third);
        let slopes = [
            rest(slope(v[1]), slope(-u[1])),
            rest(slope(-v[0]), slope(u[0])),
        ];

        let nearest = w[0].min(w[1]).min(w[2]);
        let share = |w: i32| N::divide(nearest, N::divisor(w), 15).min(1 << 15);
        let shares = Steps::new(share(w[0]), share(w[1]), share(w[2]));
        let (across, down) = (
            slopes[0].zip(shares, mul_q15),
            slopes[1].zip(shares, mul_q15),
        );
        let way = across.zip(down, |across, down| {
            mul_q15(across, (a.x & 0xffff) >> 1) + mul_q15(down, (a.y & 0xffff) >> 1)
        });
        Self {
            anchor: [a.x >> PLACES, a.y >> PLACES],
            terms: [
                Steps::new(shares.x << (WEIGHT - 15), 0, 0) - way,
                across,
                down,
            ],
        }
    }

    /// The same for a large triangle that has a corner with no place in the picture, after Olano
    /// and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997).
    #[cold]
    #[inline(never)]
    fn of_clipped<R: Real>(clips: &[[i32; 4]; 3]) -> Self {
        let [a, b, c] = &clips.map(|[x, y, w, _]| Vector::new(x, y, w).map(R::whole));
        let lines = Vector::new(R::cross(b, c), R::cross(c, a), R::cross(a, b));
        let places = 25 - lines.map(|line| line.max_abs()).max_abs().octave();
        let sign = if lines.x.dot(*a).is_negative() { -1 } else { 1 };
        let term = |axis: usize, places: i32| lines.map(|line| sign * line[axis].to_steps(places));
        Self {
            anchor: [0; 2],
            terms: [
                term(2, places),
                term(0, places - GUARD),
                term(1, places - GUARD),
            ],
        }
    }

    /// The blend of three vectors in steps of 2⁻¹⁵, by these [`weights`](Self::weights).
    #[inline(never)]
    pub fn blend(mut self, [a, b, c]: &[Steps; 3]) -> Self {
        for term in &mut self.terms {
            let part = |weight: i32, of: &Steps| of.map(|c| mul_q15(weight, c));
            *term = part(term.x, a) + part(term.y, b) + part(term.z, c);
        }
        self
    }

    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> Steps {
        let [start, across, down] = self.terms;
        let step = |from: Steps, by: Steps, count: i32| {
            from.zip(by, |from, by| from.wrapping_add(by.wrapping_mul(count)))
        };
        step(
            step(start, down, y - self.anchor[1]),
            across,
            x - self.anchor[0],
        )
    }
}

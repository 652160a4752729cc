//! Values that change evenly across a triangle in the picture.

use super::Projection;
use super::polygon::{GUARD, PLACES};
use crate::bvh::Steps;
use crate::math::{Number, Real, Vector, mul_q15};

/// A whole weight has this many bits.
const WEIGHT: i32 = 25;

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
    ///
    /// Each is the volume that the sample's ray makes with the other two corners, as the eye sees
    /// them. After Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997).
    #[inline(never)]
    pub fn weights<N: Number>(projection: &Projection, corners: &[Steps; 3]) -> Self {
        let mut clips = [Steps::splat(0); 3];
        for (clip, &corner) in clips.iter_mut().zip(corners) {
            let [x, y, w, _] = projection.clip(corner);
            *clip = Steps::new(x, y, w);
        }
        let [a, b, c] = clips;
        let is_near_first = |corner: Steps| (corner.z - a.z).abs() < a.z >> 2;
        if !(a.x.abs().max(a.y.abs()) < a.z && is_near_first(b) && is_near_first(c)) {
            return Self::of_deep::<N::Real>(&clips);
        }
        // With the first corner's ray as the axis, fourteen bits of each number are enough.
        let per_depth = N::divisor(a.z);
        let [x, y] = [a.x, a.y].map(
            #[inline(always)]
            |at| N::divide(at, per_depth, GUARD + PLACES),
        );
        let beside = |corner: Steps| {
            let (way, shift) = (corner - a, GUARD + PLACES - 15);
            [
                way.x - mul_q15(way.z, x >> shift),
                way.y - mul_q15(way.z, y >> shift),
            ]
        };
        let (u, v) = (beside(b), beside(c));
        let deep = (a.z | 1 << 13).ilog2() as i32 - 13;
        let wide = ((u[0].abs() | u[1].abs() | v[0].abs() | v[1].abs() | 1 << 13).ilog2() as i32
            - 13)
            .max(deep - GUARD);
        let ([ux, uy], [vx, vy]) = ([u[0] >> wide, u[1] >> wide], [v[0] >> wide, v[1] >> wide]);
        let [wa, wb, wc] = [a.z >> deep, b.z >> deep, c.z >> deep];
        let area = ux * vy - uy * vx;
        // The triangle is about 2^(wide - deep + GUARD) samples across.
        let scaled = |volume: i32, shift: i32| {
            (if area < 0 { -volume } else { volume }) >> (29 - WEIGHT + shift).min(31)
        };
        let slopes = |volumes: Steps| volumes.map(|volume| scaled(volume, wide - deep + GUARD));
        let across = slopes(Steps::new(uy * wc - vy * wb, vy * wa, -uy * wa));
        let down = slopes(Steps::new(vx * wb - ux * wc, -vx * wa, ux * wa));
        let way = across.zip(down, |across, down| {
            mul_q15(across, (x & 0xffff) >> 1) + mul_q15(down, (y & 0xffff) >> 1)
        });
        Self {
            anchor: [x >> PLACES, y >> PLACES],
            terms: [Steps::new(scaled(area, 0), 0, 0) - way, across, down],
        }
    }

    /// The same for a triangle that reaches far in depth, or out of the picture.
    #[cold]
    #[inline(never)]
    fn of_deep<R: Real>(clips: &[Steps; 3]) -> Self {
        let [a, b, c] = &clips.map(|clip| clip.map(R::whole));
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

    pub fn negate(&mut self) {
        for term in &mut self.terms {
            *term = term.map(i32::wrapping_neg);
        }
    }

    /// Its values from a sample on, rightwards.
    #[inline(always)]
    pub fn along_row(&self, x: i32, y: i32) -> impl FnMut() -> Steps + use<> {
        let (mut next, across) = (self.at(x, y), self.terms[1]);
        move || {
            let after = next.zip(across, i32::wrapping_add);
            core::mem::replace(&mut next, after)
        }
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

//! A ray on a tree's grid.
//!
//! Space is sheared along the axis that the ray runs nearest to, so that the ray becomes a point
//! in the other two. Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). On the
//! grid that is exact, so no ray slips between two triangles.

use super::{Bounds, GRID_REACH, Steps};
use crate::math::{Real, Vector};

/// Sheared coordinates have this many bits below a step.
const PLACES: i32 = 14;

/// No sheared coordinate of the grid is larger.
const LIMIT: i32 = (2 * GRID_REACH) << PLACES;

/// A stretch of a ray, or of a beam, in whole numbers.
#[derive(Clone, Copy, Debug)]
pub struct GridRay<R> {
    /// The two axes across the ray, then its main one.
    pub axes: [usize; 3],
    /// How far it moves on each axis across for a step along the main one.
    slopes: [i32; 2],
    /// Where its line crosses the middle of the main axis.
    middle: [i32; 2],
    /// How far to each side of the line it reaches.
    thickness: i32,
    /// The lowest and the highest that it reaches on the main axis.
    range: [i32; 2],
    /// Its origin on the main axis, and how far it goes there for a unit of distance.
    start: R,
    pace: R,
}

impl<R: Real> GridRay<R> {
    /// The ray `origin + direction * t` of a shape's own space, from t = `near` to `far`, with a
    /// `radius` in that space.
    #[inline(never)]
    pub fn new(origin: &Vector<R>, direction: &Vector<R>, [near, far]: [R; 2], radius: R) -> Self {
        let size = direction.map(|c| c.abs().to_f32().to_bits());
        let axes = if size.x > size.y && size.x > size.z {
            [1, 2, 0]
        } else if size.y > size.z {
            [2, 0, 1]
        } else {
            [0, 1, 2]
        };
        let (start, pace) = (origin[axes[2]], direction[axes[2]]);
        // The slope is rounded, so the line is pinned where the ray comes to the grid.
        let pinned = start.max(-R::ONE).min(R::ONE);
        let line = |axis: usize| {
            let exact = direction[axis] / pace;
            let slope = ((exact.to_steps(PLACES + 1) >> 1) + (exact.to_steps(PLACES + 1) & 1))
                .clamp(-1 << PLACES, 1 << PLACES);
            let middle = origin[axis] + exact * (pinned - start) - R::from_q15(2 * slope) * pinned;
            (slope, middle.to_steps(15 + PLACES).clamp(-LIMIT, LIMIT))
        };
        let (first, second) = (line(axes[0]), line(axes[1]));
        let radius = radius.to_steps(15).clamp(0, 4 * GRID_REACH) + 4;
        let end = |t: R| {
            (start + pace * t)
                .to_steps(15)
                .clamp(-8 * GRID_REACH, 8 * GRID_REACH)
        };
        let (near, far) = (end(near), end(far));
        Self {
            axes,
            slopes: [first.0, second.0],
            middle: [first.1, second.1],
            // Shearing widens a ball by up to √2.
            thickness: radius + radius / 2,
            range: [near.min(far) - radius, near.max(far) + radius],
            start,
            pace,
        }
    }

    /// Where a point lies beside the ray, in fine steps, given its coordinates in the order of
    /// [`axes`](Self::axes).
    #[inline(always)]
    pub fn shear(&self, [x, y, z]: [i32; 3]) -> [i32; 2] {
        let beside = |c: i32, i: usize| {
            (c << PLACES)
                .wrapping_sub(self.slopes[i].wrapping_mul(z))
                .wrapping_sub(self.middle[i])
        };
        [beside(x, 0), beside(y, 1)]
    }

    /// Whether it may meet a box.
    #[inline(always)]
    pub fn touches(&self, bounds: &Bounds) -> bool {
        let ordered = |Steps { x, y, z }| match self.axes[2] {
            0 => [y, z, x],
            1 => [z, x, y],
            _ => [x, y, z],
        };
        let (center, half) = (ordered(bounds.center), ordered(bounds.half));
        if center[2] + half[2] < self.range[0] || center[2] - half[2] > self.range[1] {
            return false;
        }
        let beside = self.shear(center);
        let reaches = |i: usize| {
            let gap = (beside[i].unsigned_abs() >> PLACES) as i32
                - ((self.slopes[i].abs() * half[2]) >> PLACES);
            gap <= half[i] + self.thickness
        };
        reaches(0) && reaches(1)
    }

    /// Whether its line may meet the ball in a cube.
    #[inline(always)]
    pub fn passes_near(&self, cube: &Bounds) -> bool {
        // Shearing makes the ball's outline an ellipse, which is stretched along the slope.
        let [x, y] = self
            .shear(self.axes.map(|axis| cube.center[axis]))
            .map(|c| (c >> PLACES).clamp(-1 << 13, 1 << 13));
        let [p, q] = self.slopes;
        let (across, radius) = ((x * q - y * p) >> PLACES, cube.half.x + self.thickness);
        let (lean_x, lean_y) = (
            (radius.min(1 << 13) * p) >> PLACES,
            (radius.min(1 << 13) * q) >> PLACES,
        );
        radius >= 1 << 12
            || x * x + y * y + across * across
                <= radius * radius + lean_x * lean_x + lean_y * lean_y
    }

    /// Whether it runs down its main axis.
    #[inline(always)]
    pub fn is_falling(&self) -> bool {
        self.pace.is_negative()
    }

    /// The t at which it is so many `steps` along the main axis.
    #[inline(always)]
    pub fn distance_at(&self, steps: R) -> R {
        (steps.halved(15) - self.start) / self.pace
    }

    /// Ends it a little after t = `far`.
    pub fn shorten(&mut self, far: R) {
        let end = (self.start + self.pace * far)
            .to_steps(15)
            .clamp(-8 * GRID_REACH, 8 * GRID_REACH);
        if self.is_falling() {
            self.range[0] = self.range[0].max(end - 16);
        } else {
            self.range[1] = self.range[1].min(end + 16);
        }
    }
}

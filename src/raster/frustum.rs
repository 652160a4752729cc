//! The part of space that a window shows, for culling boxes.

use super::polygon::GUARD;
use super::{Projection, View, Window};
use crate::bvh::{Bounds, Steps};
use crate::math::{Real, mul_q15};

/// A plane in whole numbers, rounded so that nothing on its inner side is lost.
#[derive(Clone, Copy)]
pub struct Wall {
    normal: Steps,
    size: Steps,
    offset: i32,
}

/// The planes around what a window shows, on the grid of a BVH.
pub struct Frustum {
    walls: [Wall; 5],
    /// How many of those matter.
    len: usize,
}

impl Frustum {
    /// `view` is of the space in which the grid's 2¹⁵ steps are 2^`octaves`.
    #[inline(never)]
    pub fn new<R: Real>(view: &View<R>, window: &Window, octaves: i32) -> Self {
        Self::of(&Projection::scaled(view, window, R::ZERO, octaves), window)
    }

    #[inline(never)]
    pub fn of(projection: &Projection, window: &Window) -> Self {
        let [x, y, w, (normal, offset)] = &projection.rows;
        // Half a sample beyond the outermost ones.
        let beyond = |(normal, offset): &(Steps, i32), at: i32, sign: i32| {
            let at = (2 * at - 1) << (14 - GUARD);
            let less = |own: i32, w: i32| sign * (own - mul_q15(w, at));
            Wall::new(normal.zip(w.0, less), less(*offset, w.1))
        };
        // Windows are wide and low, so the first two reject the most.
        let walls = [
            beyond(y, window.top, 1),
            beyond(y, window.bottom, -1),
            beyond(x, window.left, 1),
            beyond(x, window.right, -1),
            Wall::new(*normal, offset - projection.depths[0]),
        ];
        Self { walls, len: 5 }
    }

    /// Drops the planes that cannot cull anything within a box.
    #[inline(never)]
    pub fn narrow_to(&mut self, bounds: &Bounds) {
        self.len = 0;
        for index in 0..self.walls.len() {
            if self.walls[index].cuts(bounds) {
                if let Ok([kept, wall]) = self.walls.get_disjoint_mut([self.len, index]) {
                    *kept = *wall;
                }
                self.len += 1;
            }
        }
    }

    #[inline(always)]
    pub fn walls(&self) -> &[Wall] {
        self.walls.get(..self.len).unwrap_or_default()
    }

    /// Whether some of a box may be inside.
    #[inline(always)]
    pub fn touches(&self, bounds: &Bounds) -> bool {
        (self.walls().iter()).all(|wall| wall.at(bounds.center) + wall.reach(bounds.half) >= 0)
    }
}

impl Wall {
    /// Negative only if the point is outside.
    #[inline(always)]
    pub fn at(&self, point: Steps) -> i32 {
        let Steps { x, y, z } = self.normal * point;
        x + y + z + self.offset
    }

    /// Whether some of a box may be outside.
    #[inline(always)]
    pub fn cuts(&self, bounds: &Bounds) -> bool {
        self.at(bounds.center) < self.reach(bounds.half)
    }

    #[inline(always)]
    fn reach(&self, half: Steps) -> i32 {
        let Steps { x, y, z } = self.size * half;
        x + y + z
    }

    /// From a row of a [`Projection`].
    #[inline(never)]
    fn new(normal: Steps, offset: i32) -> Self {
        // Twelve bits keep the sum of six products in range.
        let shift = (normal.x.abs() | normal.y.abs() | normal.z.abs() | 1 << 11).ilog2() - 11;
        let normal = normal.map(|c| c >> shift);
        // The row's own rounding errors are a few of its units.
        let offset = offset + 16;
        let offset = match shift.checked_sub(14) {
            Some(shift) => offset >> shift,
            None => offset.clamp(-3 << (14 + shift), 3 << (14 + shift)) << (14 - shift),
        };
        Self {
            normal,
            size: normal.map(i32::abs),
            offset: offset.clamp(-3 << 28, 3 << 28) + (4 << 15),
        }
    }
}

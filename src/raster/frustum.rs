//! The part of space that a window shows, for culling boxes.

use super::{View, Window};
use crate::bvh::{Bounds, Steps};
use crate::math::{Plane, Real};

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
        let [x, y, w, depth] = &view.rows;
        // Half a sample beyond the outermost ones.
        let beyond = |row: &Plane<R>, at: i32| row.add_scaled(w, R::from_q15((1 - 2 * at) << 14));
        let wall = |plane: &Plane<R>| Wall::new(plane, octaves);
        // Windows are wide and low, so the first two reject the most.
        let walls = [
            wall(&beyond(y, window.top)),
            wall(&beyond(y, window.bottom).flipped()),
            wall(&beyond(x, window.left)),
            wall(&beyond(x, window.right).flipped()),
            wall(&Plane {
                offset: depth.offset - view.depths[0],
                ..*depth
            }),
        ];
        Self { walls, len: 5 }
    }

    /// Drops the planes that cannot cull anything within a box.
    #[inline(never)]
    pub fn narrow_to(&mut self, bounds: &Bounds) {
        self.len = 0;
        for index in 0..self.walls.len() {
            if self.walls[index].cuts(bounds) {
                self.walls[self.len % 5] = self.walls[index];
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

    #[inline(never)]
    fn new<R: Real>(plane: &Plane<R>, octaves: i32) -> Self {
        // Twelve bits keep the sum of six products in range.
        let places = 11 - plane.normal.max_abs().octave().max(-100);
        let normal = plane
            .normal
            .map(|c| c.to_steps(places).clamp(-1 << 12, 1 << 12));
        Self {
            normal,
            size: normal.map(i32::abs),
            offset: plane
                .offset
                .to_steps(places + 15 - octaves)
                .clamp(-3 << 28, 3 << 28)
                + (4 << 15),
        }
    }
}

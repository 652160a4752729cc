//! The part of space that a window shows, for culling boxes.

use super::{View, Window};
use crate::bvh::{Bounds, Steps};
use crate::math::{Plane, Real};

/// A plane in whole numbers, rounded so that nothing on its inner side is lost.
#[derive(Clone, Copy)]
struct Wall {
    normal: Steps,
    size: Steps,
    offset: i32,
}

/// The planes around what a window shows, on the grid of a BVH.
pub struct Frustum([Wall; 5]);

impl Frustum {
    /// `view` is of the space in which the grid's 2¹⁵ steps are 2^`octaves`.
    #[inline(never)]
    pub fn new<R: Real>(view: &View<R>, window: &Window, octaves: i32) -> Self {
        let [x, y, w, depth] = &view.rows;
        // Half a sample beyond the outermost ones.
        let beyond = |row: &Plane<R>, at: i32| row.add_scaled(w, R::from_q15((1 - 2 * at) << 14));
        let wall = |plane: &Plane<R>| Wall::new(plane, octaves);
        // Windows are wide and low, so the first two reject the most.
        Self([
            wall(&beyond(y, window.top)),
            wall(&beyond(y, window.bottom).flipped()),
            wall(&Plane {
                offset: depth.offset - view.depths[0],
                ..*depth
            }),
            wall(&beyond(x, window.left)),
            wall(&beyond(x, window.right).flipped()),
        ])
    }

    /// Whether some of a box may be inside.
    #[inline(always)]
    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.0.iter().all(|wall| {
            let Steps { x, y, z } = wall.normal * bounds.center + wall.size * bounds.half;
            x + y + z + wall.offset >= 0
        })
    }
}

impl Wall {
    #[inline(never)]
    fn new<R: Real>(plane: &Plane<R>, octaves: i32) -> Self {
        // Twelve bits keep the sum of six products in range.
        let places = 11 - plane.normal.max_abs().octave().max(-100);
        let normal = plane.normal.map(|c| c.to_steps(places));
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

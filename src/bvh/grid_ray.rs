//! A ray on a tree's grid.
//!
//! Space is sheared along the axis that the ray runs nearest to, so that the ray becomes a point
//! in the other two. Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). On the
//! grid that is exact, so no ray slips between two triangles.

use super::{Bounds, GRID_REACH, Node, Walk, field};
use crate::math::{Number, Ray, Scalar, Vector, mul_q15};

/// Sheared coordinates have this many bits below a step.
const PLACES: i32 = 14;

/// The point at which a ray is pinned to the grid has this many.
const PIN_PLACES: i32 = 10;

/// A stretch of a ray, or of a beam, in whole numbers.
#[derive(Clone, Copy, Debug)]
pub struct GridRay<N: Number> {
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
    /// A distance along it, and the length that it has there on the main axis.
    pin: (N, N),
    /// How far it goes on the main axis for a unit of distance, and what a unit is on the grid.
    rate: N::Unit,
    per_unit: N::Real,
}

impl<N: Number> GridRay<N> {
    /// A ray from `near` to `far` with a `radius`, measured along the grid's axes from its centre.
    /// The grid ends where a length times `per_unit` is 1.
    #[inline(never)]
    pub fn new(ray: &Ray<N>, per_unit: &Vector<N::Real>, [near, far]: [N; 2], radius: N) -> Self {
        let shrinking = per_unit.shrinking();
        let direction = ray.direction.fine::<N>().scaled(per_unit, shrinking);
        let direction = direction.map(|length| within(length.to_i32(), 29));
        let size = direction.map(i32::abs);
        let axes = if size.x > size.y && size.x > size.z {
            [1, 2, 0]
        } else if size.y > size.z {
            [2, 0, 1]
        } else {
            [0, 1, 2]
        };
        let ([x, y, z], rates) = (ordered(ray.origin, axes), ordered(ray.direction, axes));
        let (direction, factors) = (ordered(direction, axes), ordered(*per_unit, axes));
        let fine = |length: N, axis: usize| steps(length, factors[axis], PIN_PLACES);

        // The slopes are rounded, so the line is pinned at a point of the grid. The way there from
        // afar is rounded too, and may take a second try.
        let (mut pinned, mut main) = (N::ZERO, z);
        let mut level = fine(main, 2);
        for _ in 0..2 {
            if level.abs() > 1 << (15 + PIN_PLACES) {
                let way = main.over(rates[2].abs());
                pinned = pinned + if rates[2].is_negative() { way } else { -way };
                main = z + pinned * rates[2];
                level = fine(main, 2);
            }
        }
        let divisor = N::divisor(direction[2].abs().max(1));
        let line = |start: N, axis: usize| {
            let rise = if direction[2] < 0 {
                -direction[axis]
            } else {
                direction[axis]
            };
            let slope = (N::divide(rise, divisor, PLACES + 1) + 1) >> 1;
            let middle = fine(start + pinned * rates[axis], axis) - mul_q15(level, 2 * slope);
            // Twice the grid's reach is far enough to miss it.
            (
                slope,
                within(middle, 16 + PIN_PLACES) << (PLACES - PIN_PLACES),
            )
        };
        let (first, second) = (line(x, 0), line(y, 1));
        let mut reach = 4;
        if !radius.is_zero() {
            reach += steps(radius, per_unit.max_abs(), 0).clamp(0, 4 * GRID_REACH);
        }
        let mut grid_ray = Self {
            axes,
            slopes: [first.0, second.0],
            middle: [first.1, second.1],
            // Shearing widens a ball by up to √2.
            thickness: reach + reach / 2,
            range: [0; 2],
            pin: (pinned, main),
            rate: rates[2],
            per_unit: factors[2],
        };
        let (near, far) = (grid_ray.level_at(near), grid_ray.level_at(far));
        grid_ray.range = [near.min(far) - reach, near.max(far) + reach];
        grid_ray
    }

    /// How many steps along the main axis it is at a distance.
    #[inline(always)]
    fn level_at(&self, distance: N) -> i32 {
        let (pinned, main) = self.pin;
        steps(main + (distance - pinned) * self.rate, self.per_unit, 0)
    }

    /// Where a point lies beside the ray, in fine steps, given its coordinates in the order of
    /// [`axes`](Self::axes).
    #[inline(always)]
    pub fn shear(&self, [x, y, z]: [i32; 3]) -> [i32; 2] {
        [self.beside(x, z, 0), self.beside(y, z, 1)]
    }

    #[inline(always)]
    fn beside(&self, across: i32, level: i32, axis: usize) -> i32 {
        (across << PLACES)
            .wrapping_sub(self.slopes[axis].wrapping_mul(level))
            .wrapping_sub(self.middle[axis])
    }

    /// The next leaf of a walk whose box it may meet, and the index of that.
    #[inline(never)]
    pub fn next<'a>(&self, walk: &mut Walk<'a>) -> Option<(u32, &'a Node)> {
        let axes = [
            self.axes[0].min(2),
            self.axes[1].min(2),
            self.axes[2].min(2),
        ];
        walk.next_node(|node| {
            let center = |i: usize| i32::from(field(node, axes[i]) as i16);
            let half = |i: usize| i32::from(field(node, 3 + axes[i]));
            let (level, depth) = (center(2), half(2));
            let reaches = |i: usize| {
                let beside = self.beside(center(i), level, i).wrapping_abs();
                (beside.wrapping_sub(self.slopes[i].abs() * depth) >> PLACES) - half(i)
                    <= self.thickness
            };
            reaches(0)
                && reaches(1)
                && level + depth >= self.range[0]
                && level - depth <= self.range[1]
        })
    }

    /// Whether its line may meet the ball in a cube.
    #[inline(always)]
    pub fn passes_near(&self, cube: &Bounds) -> bool {
        // Shearing makes the ball's outline an ellipse, which is stretched along the slope.
        let [x, y] = self.shear(ordered(cube.center, self.axes));
        let short = |c: i32| within(c >> PLACES, 13);
        let (x, y) = (short(x), short(y));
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
        self.rate.is_negative()
    }

    /// The distance at which it is so many `steps` along the main axis.
    #[inline(always)]
    pub fn distance_at(&self, steps: N::Real) -> N::Real {
        let (pinned, main) = self.pin;
        (steps.halved(15) / self.per_unit - main.cast()) / self.rate.cast() + pinned.cast()
    }

    /// Ends it a little after `far`.
    pub fn shorten(&mut self, far: N) {
        let end = self.level_at(far);
        if self.is_falling() {
            self.range[0] = self.range[0].max(end - 16);
        } else {
            self.range[1] = self.range[1].min(end + 16);
        }
    }
}

/// A vector's components in the order of a ray's axes.
#[inline(always)]
fn ordered<T: Copy>(Vector { x, y, z }: Vector<T>, axes: [usize; 3]) -> [T; 3] {
    match axes[2] {
        0 => [y, z, x],
        1 => [z, x, y],
        _ => [x, y, z],
    }
}

/// A length on the grid, with so many `places` below a step.
#[inline(always)]
fn steps<N: Number>(length: N, per_unit: N::Real, places: i32) -> i32 {
    within(length.scaled(per_unit, 15 + places).to_i32(), 29)
}

/// The nearest number that has only so many `bits` besides its sign.
#[inline(always)]
fn within(value: i32, bits: i32) -> i32 {
    value.clamp(-1 << bits, (1 << bits) - 1)
}

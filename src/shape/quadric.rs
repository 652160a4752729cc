//! Where a ray meets a ball, a cylinder or a cone.
//!
//! Each axis of the shape's cube is shrunk until the ball is round, the cylinder is a circle and the
//! cone has a right angle at its apex. Lengths stay in working units, where fixed point has its bits.

use super::Instance;
use crate::math::{FINE, Number, Ray, Scalar, Unit, Vector};
use crate::ray::{Crossing, Query, Wanted};

/// The parts. The caps are numbered like the faces of a box.
pub const SIDE: u32 = 0;
pub const TOP: u32 = 2;
pub const BASE: u32 = 3;

/// The part of a solid from y = -1 to 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quadric {
    /// x² + y² + z² ≤ 1.
    Ball,
    /// x² + z² ≤ 1.
    Cylinder,
    /// x² + z² ≤ (1 - y)² / 4.
    Cone,
}

/// A length over a speed, which is given in [fine](Number::over_fine) steps. The division waits
/// until the distance is wanted.
type Fraction<N> = (N, N);

/// Where a ray's line crosses the side of a quadric that has no caps.
struct Roots<N: Number> {
    /// The line in the cube's [axes](Instance::aligned), from the point nearest to the centre.
    line: Ray<N>,
    /// The distance to that point, and the one from which `ends` are measured.
    along: N,
    middle: N,
    /// Where it enters and leaves. If it misses, both are where it comes closest.
    ends: [Fraction<N>; 2],
    /// Whether it is steeper than a cone, and so crosses that once and its mirror image once.
    is_steep: bool,
    meets: bool,
    /// At most the cosine at which it crosses, and zero if it misses.
    cosine: N::Unit,
}

impl<N: Number> Roots<N> {
    #[inline(never)]
    fn distance(&self, is_exit: bool) -> N {
        let (length, speed) = self.ends[usize::from(is_exit)];
        (self.middle + length.over_fine(speed.max(N::from_i32(1)))).confined()
    }

    /// Whether it comes up through a cone, and never enters that.
    #[inline(always)]
    fn only_leaves(&self) -> bool {
        self.is_steep && !self.line.direction.y.is_negative()
    }
}

/// Half the chord in a ball with a radius of 2^`octaves`, for a line that passes its centre by `gap`.
#[inline(always)]
fn half_chord<N: Number>(gap: Vector<N>, octaves: i32) -> N {
    let Vector { x, y, z } = gap.map(N::squared);
    let radius_squared = N::from_i32(1).scaled(Unit::ONE, octaves).squared();
    match radius_squared > x + y + z {
        true => N::side(radius_squared - (x + y + z)),
        false => N::ZERO,
    }
}

/// Where a line enters and leaves the cone x² + z² = y², from its closest point to the apex. That
/// is `gap` from the apex, and the line climbs at `rate`. Also gives a length that grows with how
/// squarely it crosses, and whether it is steep.
#[inline(always)]
fn cross_cone<N: Number>(gap: Vector<N>, rate: N::Unit, speed: N) -> ([Fraction<N>; 2], N, bool) {
    // With the gap as the unit of length, the crossings are the roots of a·t² + 2b·t + c.
    let (Vector { y: up, .. }, size) = N::normalize(gap);
    let one = <N::Unit as Unit>::ONE;
    let (a, c) = (one - (rate * rate).times(2), one - (up * up).times(2));
    // A gap of a few units is not square to the line, and could take these beyond 1.
    let b = (up * rate).times(2).max(-one).min(one);
    let root = (one - a - c).min(one).sqrt();
    // The roots are q / a and c / q, which subtracts no nearly equal values.
    let q = if b.is_negative() { root - b } else { -root - b };
    let fraction = |top: N::Unit, bottom: N::Unit| {
        let top = if bottom.is_negative() { -top } else { top };
        (size * top, speed * bottom.abs())
    };
    let mut ends = [fraction(q, a); 2];
    if !root.is_zero() {
        ends[usize::from(!b.is_negative())] = fraction(c, q);
    }
    (ends, size * root, a.is_negative())
}

impl Quadric {
    /// The factors that shrink the axes, and the octaves that they need for that. The radius is
    /// then 2 to the power of those.
    #[inline(always)]
    fn shrinking<N: Number>(self, instance: &Instance<N>) -> (Vector<N::Real>, i32) {
        let mut factors = instance.per_unit;
        match self {
            Self::Ball => {}
            Self::Cylinder => factors.y = Scalar::ZERO,
            Self::Cone => factors.y = factors.y.halved(1),
        }
        (factors, factors.shrinking())
    }

    #[inline(never)]
    fn roots<N: Number>(self, instance: &Instance<N>, ray: &Ray<N>) -> Roots<N> {
        // Starting near the shape keeps a far origin from drowning the terms.
        let along = N::along(instance.bounds.center - ray.origin, ray.direction);
        let line = instance.aligned(&Ray::new(ray.at(along), ray.direction));
        let (mut start, (factors, octaves)) = (line.origin, self.shrinking(instance));
        if self == Self::Cone {
            start.y = start.y - instance.half.y;
        }
        let mut direction = line.direction.fine::<N>().scaled(&factors, octaves);
        // A ray along a cylinder's axis needs some direction across it.
        direction.x = direction.x + N::from_i32(1);
        let (direction, speed) = N::normalize(direction);
        let shrunk = Ray::new(start.scaled(&factors, octaves), direction);
        let (closest, gap) = shrunk.closest_approach(Vector::ZERO);

        let (middle, (ends, depth, is_steep)) = if self == Self::Cone {
            (
                along + closest.over_fine(speed),
                cross_cone(gap, direction.y, speed),
            )
        } else {
            let half = half_chord(gap, octaves);
            (
                along,
                (
                    [(closest - half, speed), (closest + half, speed)],
                    half,
                    false,
                ),
            )
        };
        // The deeper it goes for the radius, the more squarely it crosses.
        let depth = depth
            .scaled(Unit::ONE, 28 - octaves)
            .min(N::from_i32(FINE as i32));
        Roots {
            line,
            along,
            middle,
            ends,
            is_steep,
            meets: depth > N::ZERO,
            cosine: depth.coarse() * speed.coarse().min(Unit::ONE),
        }
    }

    /// The crossing that `query` asks for.
    #[inline(never)]
    pub fn hit<N: Number>(self, instance: &Instance<N>, query: &Query<N>) -> Option<Crossing<N>> {
        let roots = self.roots(instance, &query.ray);
        let (rate, is_steep) = (roots.line.direction.y, roots.is_steep);
        let side = |is_exit| Crossing::new(roots.distance(is_exit), roots.cosine, SIDE);
        if !roots.meets {
            return None;
        }
        let (mut entry, mut exit) = (side(false), side(true));
        if roots.only_leaves() {
            entry.distance = -N::ENDLESS;
        } else if is_steep {
            exit.distance = N::ENDLESS;
        }
        if self != Self::Ball {
            let (is_falling, half) = (rate.is_negative(), instance.half.y);
            let height = roots.line.origin.y - roots.along * rate;
            let height = if is_falling { -height } else { height };
            let cap = |level: N, part: u32| {
                let distance = (level - height).over(rate.abs());
                Crossing::new(distance, rate.abs(), part ^ u32::from(is_falling))
            };
            let (first, last) = (cap(-half, BASE), cap(half, TOP));
            if first.distance > entry.distance {
                entry = first;
            }
            if last.distance < exit.distance {
                exit = last;
            }
        }
        if entry.distance > exit.distance {
            return None;
        } else if query.wanted == Wanted::Any && query.admit(entry, instance.slack).is_some() {
            return Some(entry);
        }
        // Most shadows can do with the bound in `roots`, but surfaces that touch need the true cosines.
        let exact = |crossing: Crossing<N>| match crossing.part {
            SIDE => {
                let normal = self.normal(instance, query.ray.at(crossing.distance.confined()));
                Crossing::new(
                    crossing.distance,
                    normal.dot(query.ray.direction).abs(),
                    SIDE,
                )
            }
            _ => crossing,
        };
        query.through(exact(entry), exact(exit), instance.slack)
    }

    /// The distance to the side and the cosine there, along a ray that was drawn for it.
    #[inline(always)]
    pub fn graze<N: Number>(self, instance: &Instance<N>, ray: &Ray<N>) -> (N, N::Unit) {
        let roots = self.roots(instance, ray);
        (roots.distance(roots.only_leaves()), roots.cosine)
    }

    /// The outward normal at a point of the side.
    #[inline(never)]
    pub fn normal<N: Number>(self, instance: &Instance<N>, point: Vector<N>) -> Vector<N::Unit> {
        let (factors, _) = self.shrinking(instance);
        let mut own = instance.aligned_point(point).scaled(&factors, 26);
        if self == Self::Cone {
            // Near the apex the height says less than the way round.
            own = N::normalize(Vector::new(own.x, N::ZERO, own.z + N::from_i32(1)))
                .0
                .fine();
            own.y = N::from_i32(FINE as i32 / 2);
        }
        instance.normal(own)
    }
}

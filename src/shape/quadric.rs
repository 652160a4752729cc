//! Where a ray meets a ball, a cylinder or a cone, in the shape's own space.
//!
//! Each is the part of the solid x² + z² ≤ f(y) from y = -1 to 1, for a quadratic f.

use super::Instance;
use crate::math::{Number, Ray, Real, Scalar, Unit, Vector};
use crate::ray::{Crossing, Query};

/// The parts. The caps are numbered like the faces of a box.
pub const SIDE: u32 = 0;
pub const TOP: u32 = 2;
pub const BASE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quadric {
    /// f = 1 - y².
    Ball,
    /// f = 1.
    Cylinder,
    /// f = (1 - y)² / 4.
    Cone,
}

/// The stretch of a ray's line that lies within a quadric.
pub struct Roots<R> {
    pub ends: [R; 2],
    /// How steeply it crosses the surface. It is zero if the line misses, and then both ends are
    /// where it comes closest.
    pub steepness: R,
}

impl Quadric {
    /// Half the gradient of x² + z² - f(y), which points outwards. With `w` = 0 instead of 1, it
    /// is how that changes along a direction.
    #[inline(always)]
    fn gradient<R: Real>(self, at: &Vector<R>, w: R) -> Vector<R> {
        let y = match self {
            Self::Ball => at.y,
            Self::Cylinder => R::ZERO,
            Self::Cone => (w - at.y).halved(2),
        };
        Vector { y, ..*at }
    }

    /// Solves for the line `origin + direction * t`.
    #[inline(never)]
    pub fn roots<R: Real>(self, origin: &Vector<R>, direction: &Vector<R>) -> Roots<R> {
        // Starting from the point nearest to the centre keeps a far origin from drowning the terms.
        let shift = -origin.dot(*direction) / direction.dot(*direction);
        let start = origin.add_scaled(direction, shift);
        let outward = self.gradient(&start, R::ONE);
        let a = self.gradient(direction, R::ZERO).dot(*direction);
        let b = outward.dot(*direction);
        let c = outward.dot(start)
            - if self == Self::Cone {
                outward.y
            } else {
                R::ONE
            };

        // The roots of a·t² + 2b·t + c, as q / a and c / q, which subtracts no nearly equal values.
        let endless = R::power_of_two(30);
        let steepness = (b * b - a * c).sqrt();
        let q = if b.is_negative() {
            steepness - b
        } else {
            -steepness - b
        };
        if a == R::ZERO && q == R::ZERO {
            // It runs along a cylinder's wall.
            let is_inside = c.is_negative();
            return Roots {
                ends: [-endless, endless],
                steepness: if is_inside { R::ONE } else { R::ZERO },
            };
        }
        let first = q / a;
        let second = if steepness.is_positive() {
            c / q
        } else {
            first
        };
        let (low, high) = (first.min(second) + shift, first.max(second) + shift);
        let ends = match (a.is_negative(), direction.y.is_negative()) {
            (false, _) => [low, high],
            // It is steeper than a cone, and goes through that and its mirror image above the apex.
            (true, false) => [-endless, low],
            (true, true) => [high, endless],
        };
        Roots { ends, steepness }
    }

    /// The crossing that `query` asks for.
    #[inline(never)]
    pub fn hit<N: Number>(self, instance: &Instance<N>, query: &Query<N>) -> Option<Crossing<N>> {
        let [origin, direction] = instance.own_ray(&query.ray);
        let roots = self.roots(&origin, &direction);
        let [mut entry, mut exit] = roots.crossings(self.steepest(instance), SIDE)?;
        if self != Self::Ball {
            let (is_falling, cosine) = (
                direction.y.is_negative(),
                (direction.y / instance.per_unit.y).abs().cast(),
            );
            let one = if is_falling { -N::Real::ONE } else { Unit::ONE };
            let cap = |level: N::Real, part| {
                Crossing::new(distance((level - origin.y) / direction.y), cosine, part)
            };
            let (first, last) = (
                cap(-one, BASE ^ u32::from(is_falling)),
                cap(one, TOP ^ u32::from(is_falling)),
            );
            if first.distance > entry.distance {
                entry = first;
            }
            if last.distance < exit.distance {
                exit = last;
            }
        }
        (entry.distance <= exit.distance).then(|| query.through(entry, exit, instance.slack))?
    }

    /// The most that a coordinate which the side depends on grows for a working unit.
    #[inline(always)]
    fn steepest<N: Number>(self, instance: &Instance<N>) -> N::Real {
        self.gradient(&instance.per_unit, Scalar::ZERO).max_abs()
    }

    /// The distance to the side and the cosine there, along a ray that was drawn for it.
    #[inline(never)]
    pub fn graze<N: Number>(self, instance: &Instance<N>, ray: &Ray<N>) -> (N, N::Unit) {
        let [origin, direction] = instance.own_ray(ray);
        let Roots {
            ends: [entry, exit],
            steepness,
        } = self.roots(&origin, &direction);
        (
            distance(if entry.octave() < 30 { entry } else { exit }),
            (steepness / self.steepest(instance)).min(Unit::ONE).cast(),
        )
    }

    /// The outward normal at a point of the side.
    #[inline(never)]
    pub fn normal<N: Number>(self, instance: &Instance<N>, point: Vector<N>) -> Vector<N::Unit> {
        let mut own = self.gradient(&instance.own_point(point), Unit::ONE);
        if self == Self::Cone {
            // Near the apex the height says less than the way round.
            own.y = (own.x * own.x + own.z * own.z).sqrt().halved(1) + N::Real::power_of_two(-30);
        }
        instance.normal(
            own.scale(N::Real::power_of_two(25 - own.max_abs().octave()))
                .cast(),
        )
    }
}

impl<R: Real> Roots<R> {
    /// Where the line enters and leaves `part`, unless it misses.
    #[inline(always)]
    pub fn crossings<N: Number<Real = R>>(
        &self,
        steepest: R,
        part: u32,
    ) -> Option<[Crossing<N>; 2]> {
        self.steepness.is_positive().then(|| {
            let cosine = (self.steepness / steepest).min(R::ONE).cast();
            let at = |t| Crossing::new(distance(t), cosine, part);
            [at(self.ends[0]), at(self.ends[1])]
        })
    }
}

#[inline(always)]
fn distance<N: Number>(t: N::Real) -> N {
    t.cast::<N>().confined()
}

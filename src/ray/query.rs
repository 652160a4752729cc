//! One ray's search, and the rule for which crossings count.

use core::cmp::Ordering;

use crate::math::{Number, Ray, Scalar, Side, Vector};

/// Where a ray crosses a surface.
#[derive(Clone, Copy, Debug)]
pub struct Crossing<N: Number> {
    pub distance: N,
    /// The cosine between the ray and the surface's normal, without its sign.
    pub cosine: N::Unit,
    /// Which face, triangle or member, in the shape's own numbering.
    pub part: u32,
    /// The side that the ray arrives on.
    pub side: Side,
}

impl<N: Number> Crossing<N> {
    /// A crossing from outside.
    #[inline(always)]
    pub fn new(distance: N, cosine: N::Unit, part: u32) -> Self {
        Self {
            distance,
            cosine,
            part,
            side: Side::Outside,
        }
    }

    /// Whether it hides `other`. If the surfaces are within `slack` of each other there, they
    /// coincide, and the one with the greater `rank` shows.
    #[inline(always)]
    pub fn shows_before(&self, other: &Self, slack: N, rank: impl FnOnce() -> Ordering) -> bool {
        let lead = other.distance - self.distance;
        let slack = slack + self.distance.abs().halved(N::PRECISION - 1);
        let coincides = lead.abs() * self.cosine.max(other.cosine) < slack;
        let by_distance = || {
            if lead > N::ZERO {
                Ordering::Greater
            } else {
                Ordering::Less
            }
        };
        if coincides { rank() } else { Ordering::Equal }
            .then_with(by_distance)
            .is_gt()
    }
}

/// What a ray is cast for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The closest hit.
    Closest,
    /// The same, for a ray that has just passed through a surface, and so through all that
    /// coincide with it.
    ClosestBeyond,
    /// Any hit, as for a shadow.
    Any,
}

/// A ray and the stretch of it that is searched.
#[derive(Clone, Copy, Debug)]
pub struct Query<N: Number> {
    pub ray: Ray<N>,
    /// Where the search starts: at 0, but for the rays of an orthographic camera.
    pub near: N,
    pub far: N,
    /// How far the ray's start may be off the surface that it leaves.
    pub margin: N,
    pub wanted: Wanted,
    /// The part and the side that the ray leaves, if it leaves the shape that is being asked.
    pub leaving: Option<(u32, Side)>,
}

/// How far rounding may have moved a point that was found along a ray.
#[inline(always)]
pub fn rounding<N: Number>(point: Vector<N>) -> N {
    (point.x.abs() + point.y.abs() + point.z.abs()).halved(N::PRECISION)
}

impl<N: Number> Query<N> {
    /// The search for the closest hit of a ray that leaves no surface.
    #[inline(always)]
    pub fn closest(ray: Ray<N>, near: N) -> Self {
        Self {
            ray,
            near,
            far: N::ENDLESS,
            margin: N::ZERO,
            wanted: Wanted::Closest,
            leaving: None,
        }
    }

    /// The search along a ray from a surface whose place is known to within `slack`.
    #[inline(always)]
    pub fn from_surface(ray: Ray<N>, slack: N, far: N, wanted: Wanted) -> Self {
        Self {
            ray,
            near: N::ZERO,
            far,
            margin: rounding(ray.origin) + slack,
            wanted,
            leaving: None,
        }
    }

    /// How far the ray's start lies in front of the surface at a crossing. Unlike the distance
    /// along the ray, this stays small for a ray that starts on the surface and grazes it.
    #[inline(always)]
    fn height(&self, crossing: &Crossing<N>) -> N {
        (crossing.distance - self.near) * crossing.cosine
    }

    /// Whether a crossing comes before the end, and not just by the rounding of a light's place.
    #[inline(always)]
    pub fn is_before_end(&self, crossing: &Crossing<N>, slack: N) -> bool {
        crossing.distance < self.far
            && (self.wanted != Wanted::Any
                || (self.far - crossing.distance.max(N::ZERO)) * crossing.cosine
                    > self.margin + slack + self.far.halved(N::PRECISION))
    }

    /// The crossing of a surface whose own place is known to within `slack`, if it counts.
    #[inline(always)]
    pub fn admit(&self, crossing: Crossing<N>, slack: N) -> Option<Crossing<N>> {
        let counts =
            self.height(&crossing) > self.margin + slack && self.is_before_end(&crossing, slack);
        counts.then_some(crossing)
    }

    /// Which crossing of a convex solid counts, of those where the ray's line enters and leaves.
    #[inline(always)]
    pub fn through(
        &self,
        mut entry: Crossing<N>,
        mut exit: Crossing<N>,
        slack: N,
    ) -> Option<Crossing<N>> {
        exit.side = Side::Inside;
        let margin = self.margin + slack;
        let first = if self.leaving.is_some() {
            // A ray that leaves the inside must come to the wall, however near that is.
            Crossing {
                distance: exit.distance.max(self.near),
                ..exit
            }
        } else if self.height(&entry) > margin + margin {
            entry
        } else if self.height(&exit) <= margin + margin {
            return None;
        } else if self.height(&entry)
            > if self.wanted == Wanted::ClosestBeyond {
                margin
            } else {
                -margin
            }
        {
            // A ray that starts in the crease between this solid and another still enters it.
            entry.distance = entry.distance.max(self.near);
            entry
        } else {
            exit
        };
        self.is_before_end(&first, slack).then_some(first)
    }
}

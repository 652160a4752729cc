//! What a ray meets, among all the objects.

use super::{Frame, Placed, Set};
use crate::math::{Number, Side};
use crate::ray::{Crossing, Query, Wanted};
use crate::shape::{Kind, hit_sphere};

/// Where a ray meets an object.
#[derive(Clone, Copy)]
pub struct Hit<'f, N: Number> {
    pub object: &'f Placed<'f, N>,
    pub crossing: Crossing<N>,
}

/// The surface that a ray leaves.
#[derive(Clone, Copy)]
pub struct Departure<'f, N: Number> {
    pub object: &'f Placed<'f, N>,
    pub part: u32,
    pub side: Side,
}

impl<N: Number> Placed<'_, N> {
    /// The crossing that `query` asks for, in a subtree of the object.
    #[inline(never)]
    pub fn hit(&self, node: u32, query: &Query<N>) -> Option<Crossing<N>> {
        let instance = &self.instance;
        match instance.kind {
            Kind::Sphere => return hit_sphere(&instance.bounds, instance.slack, query),
            Kind::Flat | Kind::Plane => {}
            _ => {
                let (along, gap) = query.ray.closest_approach(instance.bounds.center);
                // The gap is as rough as the way there is long.
                let gap = gap.map(|c| (c.abs() - along.abs().halved(N::PRECISION)).max(N::ZERO));
                if along + instance.bounds.radius < query.near || !instance.bounds.holds(gap) {
                    return None;
                }
            }
        }
        self.primitive.hit(instance, node, query)
    }
}

impl<'f, N: Number> Hit<'f, N> {
    /// Takes the place of `best` if it hides that, and then ends the search a little beyond.
    #[inline(always)]
    pub(super) fn challenge(self, best: &mut Option<Self>, query: &mut Query<N>) {
        let slack = self.object.instance.slack;
        if best.is_none_or(|best| self.hides(&best)) {
            query.far =
                self.crossing.distance + self.crossing.distance.abs().halved(6) + slack.times(4);
            *best = Some(self);
        }
    }

    #[inline(never)]
    pub fn hides(&self, other: &Self) -> bool {
        let slack = self.object.instance.slack + other.object.instance.slack;
        self.crossing.shows_before(&other.crossing, slack, || {
            self.object.outranks(other.object)
        })
    }
}

impl<'f, N: Number> Frame<'f, N> {
    /// The hit that `query` asks for, among `candidates` and the object that the ray leaves.
    #[inline(always)]
    pub(crate) fn search(
        &self,
        query: &mut Query<N>,
        from: Option<Departure<'f, N>>,
        mut candidates: Set,
    ) -> Option<Hit<'f, N>> {
        let mut best = None;
        if let Some(Departure { object, part, side }) = from {
            candidates.0 &= !(1 << (object.index % 32));
            if object.may_return(side) {
                query.leaving = Some((part, side));
                if let Some(crossing) = object.hit(0, query) {
                    Hit { object, crossing }.challenge(&mut best, query);
                    if query.wanted == Wanted::Any {
                        return best;
                    }
                }
                query.leaving = None;
            }
        }
        if let Some(search) = self.setting.top_level.search {
            return search(self, query, from.map(|from| from.object), best);
        }
        let (mut left, mut objects) = (candidates.0, self.objects.iter());
        while left != 0 {
            let object = objects.next()?;
            if left & 1 != 0 {
                let crossing = match object.instance.kind {
                    Kind::Sphere => {
                        hit_sphere(&object.instance.bounds, object.instance.slack, query)
                    }
                    Kind::Flat | Kind::Plane => object.primitive.hit(&object.instance, 0, query),
                    _ => object.hit(0, query),
                };
                if let Some(crossing) = crossing {
                    if query.wanted == Wanted::Any {
                        return Some(Hit { object, crossing });
                    }
                    Hit { object, crossing }.challenge(&mut best, query);
                }
            }
            left >>= 1;
        }
        best
    }

    /// The same, where speed matters less than flash.
    #[inline(never)]
    pub(crate) fn hit(
        &self,
        query: &mut Query<N>,
        from: Option<Departure<'f, N>>,
        candidates: Set,
    ) -> Option<Hit<'f, N>> {
        self.search(query, from, candidates)
    }
}

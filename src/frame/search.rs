//! What a ray meets, among all the objects.

use super::{Frame, Placed, Set};
use crate::math::{Number, Ray, Side, Sphere};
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
        if instance.kind == Kind::Sphere {
            return hit_sphere(&instance.bounds, instance.slack, query);
        }
        let is_flat = matches!(instance.kind, Kind::Flat | Kind::Plane);
        (is_flat || may_meet(&instance.bounds, &query.ray, query.near))
            .then(|| self.primitive.hit(instance, node, query))?
    }
}

impl<'f, N: Number> Placed<'f, N> {
    /// Makes its hit the `best` if it has one that hides that, and then ends the search a little
    /// beyond. Returns whether the search is over.
    #[inline(never)]
    pub(super) fn challenge(&'f self, query: &mut Query<N>, best: &mut Option<Hit<'f, N>>) -> bool {
        let crossing = match self.instance.kind {
            Kind::Sphere => hit_sphere(&self.instance.bounds, self.instance.slack, query),
            Kind::Flat | Kind::Plane => self.primitive.hit(&self.instance, 0, query),
            _ => self.hit(0, query),
        };
        let Some(crossing) = crossing else {
            return false;
        };
        if best.as_ref().is_none_or(|best| {
            Hit {
                object: self,
                crossing,
            }
            .hides(best)
        }) {
            query.far = crossing.distance
                + crossing.distance.abs().halved(6)
                + self.instance.slack.times(4);
            *best = Some(Hit {
                object: self,
                crossing,
            });
        }
        query.wanted == Wanted::Any
    }
}

/// Whether a ray may meet what lies in a ball.
#[inline(always)]
fn may_meet<N: Number>(bounds: &Sphere<N>, ray: &Ray<N>, near: N) -> bool {
    let to_center = bounds.center - ray.origin;
    let along = N::along(to_center, ray.direction);
    !(along + bounds.radius - near).is_negative()
        && bounds.holds(to_center - ray.direction.with_length(along))
}

impl<'f, N: Number> Hit<'f, N> {
    #[inline(never)]
    pub fn hides(&self, other: &Self) -> bool {
        // On a mesh's grid a ray drifts from its line, the more the further it goes.
        let slack = |Hit { object, crossing }: &Self| match object.instance.kind {
            Kind::Mesh => {
                let way = crossing.distance.abs().min(object.instance.bounds.radius);
                object.instance.slack + way.halved(13)
            }
            _ => object.instance.slack,
        };
        let slack = slack(self) + slack(other);
        self.crossing.shows_before(&other.crossing, slack, || {
            self.object.outranks(other.object)
        })
    }
}

impl<'f, N: Number> Frame<'f, N> {
    /// The hit that `query` asks for, among `candidates` and the object that the ray leaves.
    #[inline(never)]
    pub(crate) fn hit(
        &self,
        query: &mut Query<N>,
        from: Option<Departure<'f, N>>,
        mut candidates: Set,
    ) -> Option<Hit<'f, N>> {
        let mut best = None;
        if let Some(Departure { object, part, side }) = from {
            candidates.0 &= object.ahead(query.ray.direction).0;
            if object.may_return(side) {
                query.leaving = Some((part, side));
                if object.challenge(query, &mut best) {
                    return best;
                }
                query.leaving = None;
            }
        }
        if let Some(search) = self.setting.top_level.search {
            return search(self, query, from.map(|from| from.object), best);
        }
        let (ray, near, mut left) = (query.ray, query.near, candidates.0);
        for object in self.objects {
            if left & 1 != 0 {
                let instance = &object.instance;
                if (instance.kind != Kind::Sphere || may_meet(&instance.bounds, &ray, near))
                    && object.challenge(query, &mut best)
                {
                    break;
                }
            }
            left >>= 1;
            if left == 0 {
                break;
            }
        }
        best
    }
}

//! What a ray meets, among all the objects.

use core::ptr;

use super::{Frame, Placed, Set};
use crate::math::{Number, Ray, Scalar, Side, Vector, rarely};
use crate::ray::{Crossing, Query, Wanted};
use crate::shape::{Kind, hit_plane, hit_sphere};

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

impl<'f, N: Number> Departure<'f, N> {
    /// What a [`Query`] tells `object` of it.
    #[inline(always)]
    fn leaving(&self, object: &Placed<'f, N>) -> Option<(u32, Side)> {
        ptr::eq(self.object, object).then_some((self.part, self.side))
    }
}

impl<'f, N: Number> Placed<'f, N> {
    /// The crossing that `query` asks for, in a subtree of the object.
    #[inline(never)]
    pub fn hit(&self, node: u32, query: &Query<N>) -> Option<Crossing<N>> {
        let (instance, ray) = (&self.instance, &query.ray);
        (self.is_flat() || instance.bounds.may_meet(ray, query.near))
            .then(|| self.primitive.hit(instance, node, query))?
    }

    /// Makes its hit the `best` if it has one that hides that. Returns whether the search is over.
    #[inline(always)]
    pub(super) fn challenge(
        &'f self,
        query: &mut Query<N>,
        from: Option<&Departure<'f, N>>,
        best: &mut Option<Hit<'f, N>>,
    ) -> bool {
        query.leaving = from.and_then(|from| from.leaving(self));
        if query
            .leaving
            .is_some_and(|(_, side)| !self.may_return(side))
        {
            return false;
        }
        let (wanted, margin) = (query.wanted, query.margin);
        // An opaque surface hides glass that it coincides with. So a ray from glass does not start on
        // it, but at most in the crease between the two.
        if wanted != Wanted::Any && from.is_some_and(|it| it.object.is_glass()) && !self.is_glass()
        {
            query.wanted = Wanted::Closest;
            if self.instance.kind == Kind::Mesh {
                query.margin = -self.instance.slack;
            }
        }
        let crossing = self.primitive.hit(&self.instance, 0, query);
        (query.wanted, query.margin) = (wanted, margin);
        crossing.is_some_and(|crossing| self.offer(crossing, query, best))
    }

    /// The same for a crossing that has been found. The search then ends a little beyond it, where
    /// no surface can coincide with it any more.
    #[inline(always)]
    fn offer(
        &'f self,
        crossing: Crossing<N>,
        query: &mut Query<N>,
        best: &mut Option<Hit<'f, N>>,
    ) -> bool {
        let (object, distance) = (self, crossing.distance);
        let hit = Hit { object, crossing };
        let far = distance + distance.abs().halved(6) + self.instance.slack.times(4);
        let is_close = |best: &Hit<'f, N>| far > best.crossing.distance;
        if best.filter(is_close).is_none_or(|best| {
            rarely();
            { hit }.hides(&best)
        }) {
            (*best, query.far) = (Some(hit), far);
        }
        query.wanted == Wanted::Any
    }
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
    /// The hit that `query` asks for among `candidates`, for a ray from the eye.
    #[inline(always)]
    pub(crate) fn hit(&self, query: &mut Query<N>, candidates: Set) -> Option<Hit<'f, N>> {
        let mut best = None;
        self.search(query, None, candidates, &mut best);
        best
    }

    /// Lets each of `candidates` challenge the `best` hit.
    #[inline(never)]
    fn search(
        &self,
        query: &mut Query<N>,
        from: Option<&Departure<'f, N>>,
        mut candidates: Set,
        best: &mut Option<Hit<'f, N>>,
    ) {
        if let Some(search) = self.setting.top_level.search {
            return search(self, query, from, best);
        }
        while let Some(object) = candidates.take_from(self.objects)
            && !object.challenge(query, from, best)
        {}
    }

    /// The hit that is `wanted` of a ray from a surface, as far as `far`.
    ///
    /// Most rays need no [`search`](Self::search): they pass by the balls around the objects, or
    /// meet only spheres and planes. Those are tested in place, so the ray stays in registers.
    /// See [`hit_plane`] for `goes_on`.
    #[inline(always)]
    pub(crate) fn cast(
        &self,
        from: Departure<'f, N>,
        ray: Ray<N>,
        far: N,
        wanted: Wanted,
        among: Set,
        goes_on: impl Fn(Vector<N::Unit>) -> bool,
    ) -> Option<Hit<'f, N>> {
        let mut query = Query::from_surface(ray, from.object.instance.slack, far, wanted);
        let mut rest = Set(among.0 & from.object.ahead(ray.direction).0);
        if from.object.may_return(from.side) {
            rest.add(from.object.index);
        }
        let mut balls = rest.take_all(self.setting.balls);
        let mut best = None;
        while let Some(object) = balls.take_from(self.objects) {
            let instance = &object.instance;
            if !instance.bounds.may_meet(&ray, query.near) {
                continue;
            } else if instance.kind != Kind::Sphere {
                rest.add(object.index);
                continue;
            }
            query.leaving = from.leaving(object);
            if let Some(crossing) = hit_sphere(&instance.bounds, instance.slack, &query)
                && object.offer(crossing, &mut query, &mut best)
            {
                return best;
            }
        }
        // Few flat shapes come between a surface and a light, so for shadows they are not worth it.
        if wanted != Wanted::Any {
            let mut flats = rest.take_all(self.setting.flats);
            while let Some(object) = flats.take_from(self.objects) {
                let instance = &object.instance;
                let goes_on =
                    |normal| (wanted == Wanted::Closest || !object.is_glass()) && goes_on(normal);
                if let Some(crossing) = hit_plane(instance, &query, goes_on)
                    && (instance.kind == Kind::Plane
                        || object.primitive.covers(instance, ray.at(crossing.distance)))
                {
                    object.offer(crossing, &mut query, &mut best);
                }
            }
        }
        if rest == Set::NONE {
            return best;
        }
        rarely();
        // The call gets copies.
        let mut found = best;
        self.search(
            &mut Query {
                leaving: None,
                ..query
            },
            Some(&{ from }),
            rest,
            &mut found,
        );
        found
    }

    /// What a ray from a surface meets first, which `has_entered` glass on its way or not.
    ///
    /// Where a mirror or glass stands on a floor, rounding cannot tell on which side of that the ray starts.
    /// If it comes straight from the eye's line of `sight`, it is on the eye's side.
    #[inline(always)]
    pub(crate) fn next_hit(
        &self,
        from: Departure<'f, N>,
        ray: Ray<N>,
        has_entered: bool,
        sight: impl Fn() -> Option<Vector<N::Unit>>,
    ) -> Option<Hit<'f, N>> {
        let wanted = if has_entered {
            Wanted::ClosestBeyond
        } else {
            Wanted::Closest
        };
        let goes_on =
            |normal: Vector<N::Unit>| sight().is_some_and(|sight| sight.dot(normal) > Scalar::ZERO);
        self.cast(
            from,
            ray,
            N::ENDLESS,
            wanted,
            self.setting.everything,
            goes_on,
        )
    }
}

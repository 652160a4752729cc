//! Where a single ray meets a mesh.

use core::ops::ControlFlow;

use super::Mesh;
use super::leaf::{LEAF_VERTICES, Leaf};
use crate::bvh::{GridRay, Link, Walk, field};
use crate::math::{Number, Ray, Real, Scalar, Side, Vec3, Vector};
use crate::ray::{Crossing, Query, Wanted, each};
use crate::shape::Instance;

/// A face that a ray's line passes through.
struct Passage<'a, R> {
    leaf: Leaf<'a>,
    part: u32,
    distance: R,
    side: Side,
}

impl<R> Passage<'_, R> {
    fn face(&self) -> u32 {
        self.part & 15
    }

    /// Whether it is just the ray leaving the surface that it starts on. A shadow ray from outside a
    /// solid is blocked where it enters again, so one that only dips under its neighbours is not.
    #[inline(always)]
    fn is_own_surface(&self, (part, side): (u32, Side), wanted: Wanted) -> bool {
        let is_dipping = side == Side::Outside && self.side == Side::Inside && !self.is_open();
        self.part == part || (wanted == Wanted::Any && is_dipping)
    }

    fn is_open(&self) -> bool {
        self.leaf.open_faces() >> self.face() & 1 != 0
    }
}

type Visit<'v, 'a, N> =
    &'v mut dyn FnMut(&Passage<'a, <N as Number>::Real>, &mut GridRay<N>) -> ControlFlow<()>;

impl<'a> Mesh<'a> {
    /// The crossing that `query` asks for.
    #[inline(always)]
    pub(super) fn closest<N: Number>(
        &self,
        instance: &Instance<N>,
        node: u32,
        query: &Query<N>,
    ) -> Option<Crossing<N>> {
        let mut best: Option<(Crossing<N>, u32)> = None;
        self.passages(
            instance,
            node,
            &query.ray,
            [query.near, query.far],
            &mut |passage, ray| {
                if query
                    .leaving
                    .is_some_and(|from| passage.is_own_surface(from, query.wanted))
                {
                    return ControlFlow::Continue(());
                }
                let normal = instance.normal(passage.leaf.normal(passage.face()).direction());
                let crossing = Crossing {
                    distance: passage.distance.cast::<N>().confined(),
                    cosine: normal.dot(query.ray.direction).abs(),
                    part: passage.part,
                    side: passage.side,
                };
                if query.admit(crossing, instance.slack).is_none() {
                    return ControlFlow::Continue(());
                }
                let rank = super::rank(&passage.leaf, passage.face(), passage.side);
                if best.is_none_or(|(other, other_rank)| {
                    crossing.shows_before(&other, instance.slack.times(2), || rank.cmp(&other_rank))
                }) {
                    best = Some((crossing, rank));
                    ray.shorten(crossing.distance);
                }
                if query.wanted == Wanted::Any {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        best.map(|(crossing, _)| crossing)
    }

    /// Whether a point is within a closed piece: a ray from there leaves more often than it enters.
    pub(super) fn encloses<N: Number>(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        // No model has its edges along this direction.
        let ray = Ray::new(point, Vec3::new(0.2673, 0.9135, 0.3067).convert());
        let mut winding = 0;
        self.passages(
            instance,
            0,
            &ray,
            [N::ZERO, N::ENDLESS],
            &mut |passage, _| {
                if passage.distance.is_positive() && !passage.is_open() {
                    winding += if passage.side == Side::Inside { 1 } else { -1 };
                }
                ControlFlow::Continue(())
            },
        );
        winding != 0
    }

    /// Visits the faces that a ray's line passes through, at least those within `range`.
    #[inline(never)]
    fn passages<N: Number>(
        &self,
        instance: &Instance<N>,
        node: u32,
        ray: &Ray<N>,
        range: [N; 2],
        visit: Visit<'_, 'a, N>,
    ) {
        let mut ray = GridRay::new(&instance.aligned(ray), &instance.per_unit, range, N::ZERO);
        let mut walk = Walk::new(self.blob.nodes, node);
        while let Some((index, node)) = ray.next(&mut walk) {
            if let Some(leaf) = Leaf::at(self.blob.leaves, Link::leaf(node))
                && through_leaf(leaf, index, &mut ray, visit).is_break()
            {
                return;
            }
        }
    }
}

#[inline(never)]
fn through_leaf<'a, N: Number>(
    leaf: Leaf<'a>,
    index: u32,
    ray: &mut GridRay<N>,
    visit: Visit<'_, 'a, N>,
) -> ControlFlow<()> {
    let axes = [ray.axes[0].min(2), ray.axes[1].min(2), ray.axes[2].min(2)];
    let ordered = |vertex: &[u8; 6]| {
        let at = |i: usize| i32::from(field(vertex, axes[i]) as i16);
        [at(0), at(1), at(2)]
    };
    // The ray is at the origin of the sheared plane. A face needs corners on all four sides of it.
    let mut sides = [0u8; LEAF_VERTICES];
    let own = *ray;
    for (sides, vertex) in sides.iter_mut().zip(leaf.vertices) {
        let [x, y] = own.shear(ordered(vertex));
        *sides = 1 << (x as u32 >> 31) | 4 << (y as u32 >> 31);
    }
    for face in each(leaf.faces_where(&sides, |a, b| a | b, 15)).map(|face| face as u32) {
        let ([a, b, c, d], at) = (leaf.corners(face), |index: usize| {
            leaf.vertices.get(index).map_or([0; 3], ordered)
        });
        let corners = [at(a), at(b), at(c), at(d)];
        if let Some((steps, is_counter_clockwise)) = through_face(&corners, ray) {
            let side = if is_counter_clockwise == ray.is_falling() {
                Side::Outside
            } else {
                Side::Inside
            };
            visit(
                &Passage {
                    leaf,
                    part: index << 4 | face,
                    distance: ray.distance_at(steps),
                    side,
                },
                ray,
            )?;
        }
    }
    ControlFlow::Continue(())
}

/// Where on its main axis a ray passes through a face, and which way round the face runs as seen
/// from the top of that axis. The edge functions are exact, so neighbours agree about an edge.
#[inline(never)]
fn through_face<N: Number<Real = R>, R: Real>(
    corners: &[[i32; 3]; 4],
    ray: &GridRay<N>,
) -> Option<(R, bool)> {
    #[inline(never)]
    fn edge(from: &[i32; 2], to: &[i32; 2]) -> i64 {
        (i64::from(from[0]) * i64::from(to[1])).wrapping_sub(i64::from(from[1]) * i64::from(to[0]))
    }
    let [a, b, c, d] = &corners.map(|corner| ray.shear(corner));
    let (ab, bc) = (edge(a, b), edge(b, c));
    let is_opposed = |x: i64, y: i64| (x < 0 && y > 0) || (x > 0 && y < 0);
    let (mut sum, is_quad) = (ab.saturating_add(bc), c != d);
    if is_opposed(ab, bc) {
        return None;
    }
    let da = edge(d, a);
    for next in [da, if is_quad { edge(c, d) } else { 0 }] {
        if is_opposed(sum, next) {
            return None;
        }
        sum = sum.saturating_add(next);
    }
    // The corners weigh as much as the triangles opposite them.
    let ca = if is_quad { edge(c, a) } else { da };
    let shift = 34u32.saturating_sub(
        (ab.unsigned_abs() | bc.unsigned_abs() | ca.unsigned_abs()).leading_zeros(),
    ) + 1;
    let [ab, bc, ca] = [ab, bc, ca].map(|area| (area >> shift) as i32);
    let [first, second, third, _] = corners.map(|corner| corner[2]);
    let total = ab + bc + ca;
    (total != 0).then(|| {
        (
            R::whole(first)
                + (R::whole(ca).times(second - first) + R::whole(ab).times(third - first))
                    / R::whole(total),
            sum > 0,
        )
    })
}

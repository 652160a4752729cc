//! The boxes around a frame's objects: a plain list for a few, and a BVH for many.

use super::{Departure, Frame, Hit, Placed, Set};
use crate::bvh::{Bounds, GridRay, Link, Node, Walk, build};
use crate::math::{Number, Ray, Real, Scalar, Vec3, Vector};
use crate::raster::{Frustum, View, Window};
use crate::ray::{Beam, Query};
use crate::shape::Kind;

type Search<N> =
    for<'f> fn(&Frame<'f, N>, &mut Query<N>, Option<&Departure<'f, N>>, &mut Option<Hit<'f, N>>);
type Gather<N> = for<'f> fn(&Frame<'f, N>, &Beam<N>, &mut dyn FnMut(&'f Placed<'f, N>));
type Cull<N> = for<'f> fn(
    &Frame<'f, N>,
    &View<<N as Number>::Real>,
    &Window,
    &mut dyn FnMut(&'f Placed<'f, N>),
);

/// How a frame's nodes are laid out.
#[derive(Clone, Copy, Debug)]
pub struct TopLevel<N: Number> {
    /// The searches of a BVH. Storage for a few objects never names them.
    pub(super) search: Option<Search<N>>,
    gather: Option<Gather<N>>,
    /// The walk through a frustum. Storage for one object never names it.
    cull: Option<Cull<N>>,
    /// The nodes start with a leaf for each endless plane, which no box holds.
    planes: usize,
    /// The number of nodes in all.
    pub(super) len: usize,
    /// The grid's 2¹⁵ steps are 2^`octaves` working units.
    octaves: i32,
}

impl<N: Number> TopLevel<N> {
    pub const EMPTY: Self = Self {
        search: None,
        gather: None,
        cull: None,
        planes: 0,
        len: 0,
        octaves: 0,
    };

    /// Lists the objects' boxes, which lie within 2^`reach` working units of the origin.
    #[inline(always)]
    pub(super) fn list(&mut self, objects: &[Placed<'_, N>], nodes: &mut [Node], reach: i32) {
        let planes = (objects.iter()).filter(|object| object.instance.kind == Kind::Plane);
        *self = Self {
            cull: Some(cull),
            planes: planes.count(),
            len: objects.len(),
            octaves: reach + 1,
            ..Self::EMPTY
        };
        let mut next = [self.planes, 0];
        for (index, object) in objects.iter().enumerate() {
            let steps =
                |length: N::Real| length.to_steps(15 - self.octaves).clamp(-1 << 14, 1 << 14);
            let instance = &object.instance;
            let reach = |axis: Vec3| match instance.kind {
                // A plane has no end but along its normal.
                Kind::Plane if instance.normals[2].map(Scalar::abs) != axis.convert() => {
                    u16::MAX.into()
                }
                Kind::Plane => 2,
                _ => steps(instance.reach_along(&axis.cast()) + instance.slack.cast()) + 2,
            };
            let bounds = Bounds {
                center: instance.to_world.origin.map(steps),
                half: Vector::new(Vec3::X, Vec3::Y, Vec3::Z).map(reach),
            };
            let at = &mut next[usize::from(instance.kind == Kind::Plane)];
            nodes[*at] = bounds.node(Link::Leaf(index as u32));
            *at += 1;
        }
    }

    /// Makes a tree of the list, if a [`Set`] cannot hold the objects.
    #[inline(never)]
    pub(super) fn build(&mut self, nodes: &mut [Node]) {
        if self.len > Set::CAPACITY {
            let (count, nodes) = (self.len - self.planes, &mut nodes[self.planes..]);
            let (leaves, spare) = nodes.split_at_mut(count);
            spare[..count].copy_from_slice(leaves);
            self.len = self.planes
                + build(&mut nodes[..2 * count], 1, &mut |items| {
                    items.first().map(Link::leaf)
                });
            self.search = Some(search::<N>);
            self.gather = Some(gather::<N>);
        }
    }

    #[inline(always)]
    fn on_grid(&self, ray: &Ray<N>, range: [N; 2], radius: N) -> GridRay<N> {
        let per_unit = Vector::splat(N::Real::power_of_two(-self.octaves));
        GridRay::new(ray, &per_unit, range, radius)
    }
}

impl<'f, N: Number> Frame<'f, N> {
    /// The planes, and a walk through the other objects.
    #[inline(always)]
    fn planes_and_rest(&self) -> (core::slice::Iter<'f, Node>, Walk<'f>) {
        let (planes, rest) = self
            .nodes
            .split_at(self.setting.top_level.planes.min(self.nodes.len()));
        (planes.iter(), Walk::all(rest))
    }

    #[inline(always)]
    fn object_of(&self, leaf: &Node) -> Option<&'f Placed<'f, N>> {
        self.objects.get(Link::leaf(leaf) as usize)
    }

    /// Visits those of `candidates` that may show in a window of a view, and perhaps others.
    #[inline(never)]
    pub(crate) fn objects_in(
        &self,
        view: &View<N::Real>,
        window: &Window,
        candidates: Set,
        visit: &mut dyn FnMut(&'f Placed<'f, N>),
    ) {
        // Each shape culls itself as well, so for one the frustum is not worth making.
        let more = candidates.0 & candidates.0.wrapping_sub(1);
        match self.setting.top_level.cull {
            Some(cull) if more != 0 => cull(self, view, window, visit),
            _ => (self.objects.iter())
                .filter(|object| candidates.has(object.index))
                .for_each(visit),
        }
    }

    /// Visits those of `candidates` that may meet a beam.
    #[inline(always)]
    pub(crate) fn objects_along(
        &self,
        beam: &Beam<N>,
        candidates: Set,
        visit: &mut dyn FnMut(&'f Placed<'f, N>),
    ) {
        if let Some(gather) = self.setting.top_level.gather {
            return gather(self, beam, visit);
        }
        for object in self
            .objects
            .iter()
            .filter(|object| candidates.has(object.index))
        {
            if object.instance.may_meet(beam) {
                visit(object);
            }
        }
    }
}

fn cull<'f, N: Number>(
    frame: &Frame<'f, N>,
    view: &View<N::Real>,
    window: &Window,
    visit: &mut dyn FnMut(&'f Placed<'f, N>),
) {
    let frustum = Frustum::new(view, window, frame.setting.top_level.octaves);
    let (mut planes, mut rest) = frame.planes_and_rest();
    while let Some(object) = planes
        .next()
        .or_else(|| Some(rest.next(|bounds| frustum.touches(bounds))?.1))
        .and_then(|leaf| frame.object_of(leaf))
    {
        visit(object);
    }
}

fn search<'f, N: Number>(
    frame: &Frame<'f, N>,
    query: &mut Query<N>,
    from: Option<&Departure<'f, N>>,
    best: &mut Option<Hit<'f, N>>,
) {
    let mut ray = frame
        .setting
        .top_level
        .on_grid(&query.ray, [query.near, query.far], N::ZERO);
    let (mut planes, mut rest) = frame.planes_and_rest();
    while let Some(object) = planes
        .next()
        .or_else(|| Some(ray.next(&mut rest)?.1))
        .and_then(|leaf| frame.object_of(leaf))
    {
        let far = query.far;
        if object.challenge(query, from, best) {
            break;
        } else if query.far < far {
            ray.shorten(query.far);
        }
    }
}

fn gather<'f, N: Number>(
    frame: &Frame<'f, N>,
    beam: &Beam<N>,
    visit: &mut dyn FnMut(&'f Placed<'f, N>),
) {
    let ray = frame
        .setting
        .top_level
        .on_grid(&beam.axis, [N::ZERO, beam.length], beam.radius);
    let (mut planes, mut rest) = frame.planes_and_rest();
    while let Some(object) = planes
        .next()
        .or_else(|| Some(ray.next(&mut rest)?.1))
        .and_then(|leaf| frame.object_of(leaf))
    {
        if object.instance.may_meet(beam) {
            visit(object);
        }
    }
}

//! A mesh for many rays at once: the faces in a window, and the leaves in a beam.

use super::Mesh;
use super::leaf::{self, LEAF_VERTICES, Leaf};
use crate::bvh::{Bounds, Link, Steps, Walk};
use crate::math::{Number, Real, Scalar, Unit, Vector};
use crate::raster::{Frustum, Projection, Raster, Sides, Vertex};
use crate::ray::Beam;
use crate::shape::blob::beam_on_grid;
use crate::shape::{Instance, Occluder};

/// A way and its radius, made ready for [`Leaf::faces_away`], such that the leaves which face away
/// from it have none of `sides`.
#[inline(always)]
fn way_for<R: Real>(sides: Sides, way: &Vector<R>, radius: R) -> (Steps, i32) {
    let places = 13 - way.max_abs().octave().max(radius.octave());
    let way = way.map(|c| c.to_steps(places));
    (
        if sides == Sides::Back { -way } else { way },
        radius.to_steps(places),
    )
}

impl Mesh<'_> {
    #[inline(always)]
    pub(super) fn draw<N: Number>(
        &self,
        instance: &Instance<N>,
        node: u32,
        raster: &mut Raster<'_, N>,
    ) {
        let projection = raster.projection();
        if let Some(Link::Leaf(offset)) = self.blob.nodes.get(node as usize).map(Link::of) {
            if let Some(leaf) = Leaf::at(self.blob.leaves, offset) {
                draw_leaf(&leaf, node, instance, &projection, raster);
            }
            return;
        }
        let frustum = Frustum::new(&raster.view, &raster.window, 0);
        let eye = instance.own_eye(&raster.view.eye);
        let (eye, w) = way_for(raster.sides, &eye.xyz, eye.w);
        let signed_w = if raster.sides == Sides::Back { -w } else { w };
        let mut walk = Walk::new(self.blob.nodes, node);
        while let Some((index, node)) = walk.next(|bounds| frustum.touches(bounds)) {
            let (bounds, Some(leaf)) = (
                Bounds::of(node),
                Leaf::at(self.blob.leaves, Link::leaf(node)),
            ) else {
                continue;
            };
            let way = eye - bounds.center.map(|c| (c * signed_w) >> 15);
            if raster.sides == Sides::Both
                || !leaf.faces_away(way, ((bounds.radius() * w) >> 15) + 4)
            {
                draw_leaf(&leaf, index, instance, &projection, raster);
            }
        }
    }

    #[inline(always)]
    pub(super) fn gather<N: Number>(
        &self,
        instance: &Instance<N>,
        beam: &Beam<N>,
        sides: Sides,
        found: &mut dyn FnMut(Occluder<N>),
    ) {
        let (ray, radius, direction) = beam_on_grid(instance, beam);
        let spread = if instance.is_similar && sides != Sides::Both {
            beam.spread().cast()
        } else {
            N::Real::ONE + Unit::ONE
        };
        let (way, spread) = way_for(sides, &direction, instance.per_unit.max_abs() * spread);
        let mut walk = Walk::new(self.blob.nodes, 0);
        // Looking into what is far thinner than the beam would rule out little.
        let is_small =
            |bounds: &Bounds| bounds.half.x.max(bounds.half.y).max(bounds.half.z) < radius / 2;
        while let Some((index, node)) = walk.next_subtree(|bounds| ray.touches(bounds), is_small) {
            let leaf = match Link::of(node) {
                Link::Leaf(offset) => Leaf::at(self.blob.leaves, offset),
                Link::Until(_) => None,
            };
            if !leaf.is_some_and(|leaf| leaf.faces_away(way, spread + 4)) {
                found(Occluder {
                    bounds: instance.bounds,
                    node: index,
                    is_sphere: false,
                });
            }
        }
    }
}

#[inline(never)]
fn draw_leaf<N: Number>(
    leaf: &Leaf<'_>,
    index: u32,
    instance: &Instance<N>,
    projection: &Projection,
    raster: &mut Raster<'_, N>,
) {
    let mut vertices = [Vertex::default(); LEAF_VERTICES];
    for (vertex, bytes) in vertices.iter_mut().zip(leaf.vertices) {
        *vertex = projection.vertex::<N>(leaf::point(bytes));
    }
    let open = leaf.open_faces();
    for (face, [a, b, c, d]) in leaf.faces() {
        let sides = if open >> face & 1 == 0 {
            raster.sides
        } else {
            Sides::Both
        };
        let corners = [&vertices[a], &vertices[b], &vertices[c], &vertices[d]];
        if raster.polygon(projection, &instance.to_world, corners, sides, || {
            [a, b, c, d].map(|index| leaf.point(index))
        }) {
            raster.emit(index << 4 | face);
        }
    }
}

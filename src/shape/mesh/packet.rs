//! The faces of a mesh that may cast a shadow on a packet.

use super::cover::Eye;
use super::leaf::{self, LEAF_VERTICES, Leaf, Section};
use super::normal::Normal;
use super::{Bulge, Mesh};
use crate::bvh::{Bounds, Link, Steps, Walk};
use crate::math::{Homogeneous, Number, Side, Vector};
use crate::raster::Sides;
use crate::ray::{Overhead, Patches, Sidings, each};
use crate::shape::Instance;

/// One face of a mesh, read in place.
#[derive(Clone, Copy)]
pub struct MeshFace<'m> {
    leaf: Leaf<'m>,
    number: u32,
}

impl MeshFace<'_> {
    /// Its three or four corners on the grid, counter-clockwise.
    #[inline(always)]
    pub fn corners(&self) -> impl Iterator<Item = Steps> {
        let corners @ [.., c, d] = self.leaf.corners(self.number);
        let vertices = self.leaf.vertices;
        let point = move |index: usize| vertices.get(corners[index]).map(leaf::point);
        (0..4 - usize::from(c == d)).map_while(point)
    }

    /// Its outward normal in working space.
    #[inline(never)]
    pub fn normal<N: Number>(&self, instance: &Instance<N>) -> Vector<N::Unit> {
        instance.normal(self.leaf.normal(self.number).direction())
    }

    /// Whether its back can be seen from outside.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.leaf.open_faces() >> self.number & 1 != 0
    }

    #[inline(always)]
    pub fn is_smooth(&self) -> bool {
        self.leaf.has(Section::VertexNormals)
    }

    /// The curved surface over it, if it is smooth, as seen from one side. These are its corners.
    #[inline(never)]
    pub fn bulge<N: Number>(
        &self,
        instance: &Instance<N>,
        corners: &[Vector<N>],
        side: Side,
    ) -> Option<Bulge<N>> {
        let normals = self.leaf.section(Section::VertexNormals);
        let [a, b, c] = self.leaf.triangle(self.number)?;
        let at = |vertex| side.normal(super::vertex_normal(instance, normals, vertex));
        // A flat quad may share a leaf with smooth faces.
        let corners = corners.try_into().ok().filter(|_| self.is_smooth())?;
        Some(Bulge {
            corners,
            normals: [at(a), at(b), at(c)],
        })
    }
}

impl Mesh<'_> {
    #[inline(always)]
    pub(crate) fn face_of(&self, part: u32) -> Option<MeshFace<'_>> {
        let node = self.blob.nodes.get(part as usize >> 4)?;
        let (leaf, number) = (Leaf::at(self.blob.leaves, Link::leaf(node))?, part & 15);
        Some(MeshFace { leaf, number })
    }

    /// Gives `found` the faces that may lie over `open` patches, and turn one of `sides` to a
    /// `light` in the mesh's own space. It answers with the patches that are still open.
    #[inline(never)]
    pub(crate) fn faces_over<N: Number>(
        &self,
        overhead: &Overhead<'_, N>,
        (light, sides): (&Homogeneous<N::Real>, Sides),
        mut open: Patches,
        found: &mut dyn FnMut(&MeshFace<'_>, Patches) -> Patches,
    ) {
        let (light, mut walk) = (Eye::new(light), Walk::new(self.blob.nodes, 0));
        let mut sidings = [Sidings::NONE; LEAF_VERTICES];
        while let Some((_, node)) = walk.next(|bounds| overhead.under(bounds) & open != 0) {
            let Some(leaf) = Leaf::at(self.blob.leaves, Link::leaf(node)) else {
                continue;
            };
            let (mut face, mut placed) = (MeshFace { leaf, number: 0 }, 0u32);
            for number in each(light.faces_seen(&leaf, &Bounds::of(node), sides)) {
                let [a, b, c, d] = leaf.corners(number as u32);
                let wanted = 1 << a | 1 << b | 1 << c | 1 << d;
                for corner in each(wanted & !placed) {
                    if let Some(vertex) = leaf.vertices.get(corner) {
                        overhead.place(leaf::point(vertex), &mut sidings[corner]);
                    }
                }
                placed |= wanted;
                let under =
                    Sidings::under([&sidings[a], &sidings[b], &sidings[c], &sidings[d]], open);
                if under != 0 {
                    face.number = number as u32;
                    open = found(&face, under);
                }
            }
        }
    }
}

impl Eye {
    /// A bit for each face of a leaf of which it may see one of `sides`.
    #[inline(never)]
    fn faces_seen(&self, leaf: &Leaf<'_>, bounds: &Bounds, sides: Sides) -> u32 {
        let Steps { x, y, z } = bounds.half;
        let doubt = ((((x.max(y).max(z) * self.w) >> 15) + 4) << 15).saturating_neg();
        let way = self.seen_from(bounds.center);
        let way = match sides {
            Sides::Front => way,
            Sides::Back => -way,
            Sides::Both => Steps::splat(0),
        };
        let mut seen = 0;
        for normal in leaf.normals().iter().rev() {
            let Steps { x, y, z } = Normal(*normal).steps() * way;
            seen = seen << 1 | u32::from(x + y + z > doubt);
        }
        seen | leaf.open_faces()
    }
}

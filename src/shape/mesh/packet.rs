//! The faces of a mesh that may cast a shadow on a packet.

use super::cover::Eye;
use super::leaf::{self, LEAF_VERTICES, Leaf};
use super::normal::Normal;
use super::{Mesh, MeshFace};
use crate::bvh::{Bounds, Link, Steps, Walk};
use crate::math::{Homogeneous, Number};
use crate::raster::Sides;
use crate::ray::{Overhead, Patches, Sidings, each};

impl Mesh<'_> {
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

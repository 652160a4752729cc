//! Drawing the faces of a mesh that lie in a window.

use super::Mesh;
use super::leaf::{self, LEAF_VERTICES, Leaf, each};
use crate::bvh::{Bounds, Link, Steps, Walk};
use crate::math::{Homogeneous, Number, Real, Side, Unit};
use crate::raster::{Frustum, Projection, Raster, Sides, Vertex};
use crate::shape::Instance;

impl Mesh<'_> {
    #[inline(always)]
    pub(super) fn draw<N: Number>(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        let root = self
            .blob
            .nodes
            .first()
            .map_or(Bounds::point(Steps::splat(0)), Bounds::of);
        if raster.is_flush(&(root.center.map(i32::abs) + root.half).map(Unit::from_q15)) {
            return;
        }
        let frustum = Frustum::new(&raster.view, &raster.window, 0);
        let (mut walk, mut drawing) = (Walk::new(self.blob.nodes, 0), None);
        let (mut eye, mut projection) = (None, None);
        while let Some((index, node)) = walk.next(|bounds| frustum.touches(bounds)) {
            let (bounds, Some(leaf)) = (
                Bounds::of(node),
                Leaf::at(self.blob.leaves, Link::leaf(node)),
            ) else {
                continue;
            };
            let eye = *eye.get_or_insert_with(|| Eye::new(&instance.own_eye(&raster.view.eye)));
            if eye.may_see(&leaf, &bounds, raster.sides) {
                let projection = projection.get_or_insert_with(|| raster.projection());
                let drawing = drawing.get_or_insert_with(|| Drawing {
                    frustum: &frustum,
                    eye,
                    vertices: [Vertex::default(); LEAF_VERTICES],
                });
                drawing.leaf(&leaf, (index, &bounds), instance, projection, raster);
                if raster.target.is_full() {
                    return;
                }
            }
        }
    }
}

/// An eye on the grid, in homogeneous coordinates of 14 bits.
#[derive(Clone, Copy)]
pub struct Eye {
    xyz: Steps,
    w: i32,
}

impl Eye {
    #[inline(always)]
    pub fn new<R: Real>(own: &Homogeneous<R>) -> Self {
        let places = 13 - own.xyz.max_abs().octave().max(own.w.octave());
        Self {
            xyz: own.xyz.map(|c| c.to_steps(places).clamp(-1 << 14, 1 << 14)),
            w: own.w.to_steps(places).clamp(0, 1 << 14),
        }
    }

    #[inline(always)]
    fn seen_from(&self, point: Steps) -> Steps {
        self.xyz - point.map(|c| (c * self.w) >> 15)
    }

    /// Whether it may see one of `sides` of a face of a leaf.
    #[inline(always)]
    pub fn may_see(&self, leaf: &Leaf<'_>, bounds: &Bounds, sides: Sides) -> bool {
        let way = self.seen_from(bounds.center);
        sides == Sides::Both
            || !leaf.faces_away(
                if sides == Sides::Back { -way } else { way },
                ((bounds.radius() * self.w) >> 15) + 4,
            )
    }

    /// The side that it sees of a face through `point`, unless that is within about two degrees
    /// of edge on, where only the corners' places in the picture can tell.
    #[inline(always)]
    fn side_of(&self, point: Steps, normal: Steps) -> Option<Side> {
        let way = self.seen_from(point);
        let Steps { x, y, z } = way * normal;
        let doubt = ((way.x.abs() | way.y.abs() | way.z.abs()) + 128) << 9;
        ((x + y + z).abs() > doubt).then_some(if x + y + z > 0 {
            Side::Outside
        } else {
            Side::Inside
        })
    }
}

/// What the leaves of one mesh share in one window.
struct Drawing<'d> {
    frustum: &'d Frustum,
    eye: Eye,
    vertices: [Vertex; LEAF_VERTICES],
}

impl Drawing<'_> {
    /// Most faces of a leaf miss the window or look the wrong way. Cheap tests find those, so that
    /// only the others' vertices are projected.
    #[inline(never)]
    fn leaf<N: Number>(
        &mut self,
        leaf: &Leaf<'_>,
        (index, bounds): (u32, &Bounds),
        instance: &Instance<N>,
        projection: &Projection,
        raster: &mut Raster<'_, N>,
    ) {
        let mut outcodes = [0; LEAF_VERTICES];
        if raster.is_shadow && !mark(leaf, &mut outcodes, |point| projection.is_flush(point)) {
            return;
        }
        for &wall in self.frustum.sides_through(bounds) {
            if !mark(leaf, &mut outcodes, move |point| wall.at(point) < 0) {
                return;
            }
        }
        let (open, mut projected) = (leaf.open_faces(), 0u32);
        for face in each(leaf.faces_where(&outcodes, |a, b| a & b, 0)) {
            let corners @ [a, b, c, d] = leaf.corners(face);
            let sides = if open >> face & 1 == 0 {
                raster.sides
            } else {
                Sides::Both
            };
            let side = self.eye.side_of(leaf.point(a), leaf.normal(face).steps());
            if matches!(
                (sides, side),
                (Sides::Front, Some(Side::Inside)) | (Sides::Back, Some(Side::Outside))
            ) {
                continue;
            }
            for corner in corners {
                if projected >> corner & 1 == 0 {
                    projected |= 1 << corner;
                    self.vertices[corner % LEAF_VERTICES] =
                        projection.vertex::<N>(leaf.point(corner));
                }
            }
            let at = |corner: usize| &self.vertices[corner % LEAF_VERTICES];

            if raster.polygon(
                projection,
                &instance.to_world,
                [at(a), at(b), at(c), at(d)],
                (sides, side),
                || corners.map(|corner| leaf.point(corner)),
            ) {
                raster.emit(index << 4 | face);
            }
        }
    }
}

/// Gives each vertex one more outcode, which is set if it `is_beyond` a plane. Returns whether any
/// is not.
#[inline(always)]
fn mark(
    leaf: &Leaf<'_>,
    outcodes: &mut [u8; LEAF_VERTICES],
    is_beyond: impl Fn(Steps) -> bool,
) -> bool {
    let mut all = 1;
    for (outcodes, vertex) in outcodes.iter_mut().zip(leaf.vertices) {
        *outcodes = *outcodes << 1 | u8::from(is_beyond(leaf::point(vertex)));
        all &= *outcodes;
    }
    all == 0
}

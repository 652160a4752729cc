//! One face of a mesh in working space, for its shadow and for those on it.

use super::Mesh;
use super::leaf::{self, Leaf, Section};
use crate::bvh::Link;
use crate::math::{Number, Side, Unit, Vector};
use crate::shape::Instance;

/// The corners of a face, counter-clockwise.
pub type Points<N> = heapless::Vec<Vector<N>, 4>;

impl<'a> Mesh<'a> {
    #[inline(always)]
    pub(crate) fn face_of(&self, part: u32) -> Option<MeshFace<'a>> {
        let node = self.blob.nodes.get(part as usize >> 4)?;
        let (leaf, number) = (Leaf::at(self.blob.leaves, Link::leaf(node))?, part & 15);
        Some(MeshFace { leaf, number })
    }
}

/// One face of a mesh, read in place.
#[derive(Clone, Copy)]
pub struct MeshFace<'m> {
    pub(super) leaf: Leaf<'m>,
    pub(super) number: u32,
}

impl MeshFace<'_> {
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

    /// The side of another face's plane that it lies on, unless it crosses that or lies in it.
    #[inline(never)]
    pub(super) fn side_of(&self, other: &Self) -> Option<Side> {
        let normal = other.leaf.normal(other.number).steps();
        let origin = other.leaf.point(other.leaf.corners(other.number)[0]);
        let (mut is_above, mut is_below) = (false, false);
        for corner in self.leaf.corners(self.number) {
            let way = (self.leaf.point(corner) - origin).map(|c| c >> 1);
            let height = normal.x * way.x + normal.y * way.y + normal.z * way.z;
            // The corners are rounded to the grid, and the normal to 15 bits.
            let doubt = (1 << 15) + 4 * (way.x.abs() + way.y.abs() + way.z.abs());
            is_above |= height > doubt;
            is_below |= height < -doubt;
        }
        (is_above != is_below).then_some(if is_above {
            Side::Outside
        } else {
            Side::Inside
        })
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

/// A shape's grid in working space.
pub struct Grid<N> {
    pub center: Vector<N>,
    pub axes: [Vector<N>; 3],
}

impl<N: Number> Grid<N> {
    #[inline(never)]
    pub fn new(instance: &Instance<N>) -> Self {
        let [x, y, z] = &instance.to_world.axes;
        Self {
            center: instance.bounds.center,
            axes: [x.cast(), y.cast(), z.cast()],
        }
    }

    /// Gives `points` the corners of a face.
    #[inline(never)]
    pub fn place(&self, MeshFace { leaf, number }: &MeshFace<'_>, points: &mut Points<N>) {
        let ([x, y, z], corners @ [.., c, d]) = (self.axes, leaf.corners(*number));
        for &corner in &corners[..4 - usize::from(c == d)] {
            if let Some(vertex) = leaf.vertices.get(corner) {
                let shares = leaf::point(vertex).map(N::Unit::from_q15);
                let _ = points.push(self.center + x * shares.x + y * shares.y + z * shares.z);
            }
        }
    }
}

/// The curved surface that the normals at a triangle's corners describe.
///
/// The flat faces of a smooth mesh would shade one another where that surface does not, so shadow
/// rays start on it. Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems II (2021), chapter 4.
pub struct Bulge<N: Number> {
    pub corners: [Vector<N>; 3],
    pub normals: [Vector<N::Unit>; 3],
}

impl<N: Number> Bulge<N> {
    /// How far a point lies under the tangent plane at a corner.
    #[inline(always)]
    fn depth(&self, corner: usize, point: Vector<N>) -> N {
        N::along(self.corners[corner] - point, self.normals[corner]).max(N::ZERO)
    }

    /// The most that any point is lifted.
    #[inline(never)]
    pub fn height(&self) -> N {
        let mut most = N::ZERO;
        for corner in 0..3 {
            for &point in &self.corners {
                most = most.max(self.depth(corner, point));
            }
        }
        // The weights w of three corners have Σ w (1 - w) ≤ ⅔.
        most - most.halved(2)
    }

    /// The function that lifts a point of the triangle, whose own normal is `up`.
    #[inline(never)]
    pub fn lift(self, up: Vector<N::Unit>) -> impl Fn(Vector<N>) -> Vector<N> {
        let [a, b, c] = self.corners;
        // A corner's weight grows with the distance from the edge across.
        let gauge = |own: Vector<N>, other: Vector<N>| {
            let across = up.cross(N::normalize(other - a).0);
            let height = N::along(own - a, across);
            let across = if height.is_negative() {
                -across
            } else {
                across
            };
            (across, height.abs() + N::from_i32(1))
        };
        let gauges = [gauge(b, c), gauge(c, b)];
        move |point| {
            let weight = |(across, height): (_, N)| {
                let way: N = N::along(point - a, across);
                way.max(N::ZERO).min(height).share_of(height)
            };
            let (second, third) = (weight(gauges[0]), weight(gauges[1]));
            let lift = |corner: usize, weight| {
                self.normals[corner].with_length(self.depth(corner, point) * weight)
            };
            point + lift(0, N::Unit::ONE - second - third) + lift(1, second) + lift(2, third)
        }
    }
}

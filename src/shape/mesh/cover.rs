//! Drawing the faces of a mesh that lie in a window.

use super::Mesh;
use super::leaf::{self, LEAF_FACES, LEAF_VERTICES, Leaf, Section};
use crate::bvh::{Bounds, Link, Node, Steps, Walk};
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
        if raster.is_shadow
            && raster.is_flush(&(root.center.map(i32::abs) + root.half).map(Unit::from_q15))
        {
            return;
        }
        let projection = raster.projection();
        let mut frustum = Frustum::of(&projection, &raster.window);
        frustum.narrow_to(&root);
        let (mut walk, mut eye, mut scratch) = (Walk::new(self.blob.nodes, 0), None, None);
        while let Some((index, node)) = next_leaf(&mut walk, &frustum) {
            if let Some(leaf) = Leaf::at(self.blob.leaves, Link::leaf(node)) {
                let drawing = &mut Drawing {
                    eye: eye.get_or_insert_with(|| Eye::new(&instance.own_eye(&raster.view.eye))),
                    projection: &projection,
                    scratch: scratch.get_or_insert_with(Scratch::new),
                };
                let bounds = Bounds::of(node);
                if drawing.eye.may_see(&leaf, &bounds, raster.sides)
                    && drawing.choose_faces(&leaf, &bounds, &frustum, raster)
                {
                    drawing.draw(&leaf, index, instance, raster);
                    if raster.target.is_full() {
                        return;
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn next_leaf<'a>(walk: &mut Walk<'a>, frustum: &Frustum) -> Option<(u32, &'a Node)> {
    walk.next(|bounds| frustum.touches(bounds))
}

/// An eye on the grid, in homogeneous coordinates of 14 bits.
#[derive(Clone, Copy)]
pub struct Eye {
    xyz: Steps,
    pub w: i32,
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
    pub fn seen_from(&self, point: Steps) -> Steps {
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
}

/// What the leaves of one mesh share in one window.
struct Drawing<'d> {
    eye: &'d Eye,
    projection: &'d Projection,
    scratch: &'d mut Scratch,
}

/// What is known of the leaf in hand.
struct Scratch {
    /// For each vertex, a bit for each plane that it lies beyond.
    outcodes: [u8; LEAF_VERTICES],
    /// The faces that are to be drawn, and a bit for each of their vertices.
    chosen: [Chosen; LEAF_FACES],
    count: usize,
    needed: u32,
    vertices: [Vertex; LEAF_VERTICES],
}

impl Scratch {
    #[inline(always)]
    fn new() -> Self {
        Self {
            outcodes: [0; LEAF_VERTICES],
            chosen: [Chosen {
                corners: [0; 4],
                face: 0,
                facing: 0,
            }; LEAF_FACES],
            count: 0,
            needed: 0,
            vertices: [Vertex::NONE; LEAF_VERTICES],
        }
    }
}

#[derive(Clone, Copy)]
struct Chosen {
    corners: [u8; 4],
    face: u8,
    /// 1 if its front shows, and -1 if its back does. Within about two degrees of edge on it is 0,
    /// since only the corners' places in the picture can tell.
    facing: i8,
}

impl Drawing<'_> {
    /// Most faces of a leaf miss the window or look the wrong way. Cheap tests find those, so that
    /// only the others' vertices are projected. Returns whether any are left.
    #[inline(never)]
    fn choose_faces<N: Number>(
        &mut self,
        leaf: &Leaf<'_>,
        bounds: &Bounds,
        frustum: &Frustum,
        raster: &Raster<'_, N>,
    ) -> bool {
        let (outcodes, mut planes) = (&mut self.scratch.outcodes, 0);
        if raster.is_shadow {
            planes = 1;
            if !mark(leaf, outcodes, |point| self.projection.is_flush(point)) {
                return false;
            }
        }
        for wall in frustum.walls().iter().filter(|wall| wall.cuts(bounds)) {
            planes = 2 * planes + 1;
            if !mark(leaf, outcodes, {
                let wall = *wall;
                move |point| wall.at(point) < 0
            }) {
                return false;
            }
        }
        self.scratch.list_faces(leaf, planes);
        self.cull_backs(leaf, bounds, raster.sides);
        self.scratch.count > 0
    }

    /// Drops the chosen faces of closed solids that do not show one of `sides`.
    #[inline(never)]
    fn cull_backs(&mut self, leaf: &Leaf<'_>, bounds: &Bounds, sides: Sides) {
        let (eye, scratch, open) = (*self.eye, &mut *self.scratch, leaf.open_faces());
        let way = eye.seen_from(bounds.center).map(i32::abs);
        let reach = ((bounds.half.x | bounds.half.y | bounds.half.z) * eye.w) >> 15;
        let doubt = ((way.x | way.y | way.z) + reach + 128) << 9;
        let unwanted = match sides {
            Sides::Front => -1,
            Sides::Back => 1,
            Sides::Both => 2,
        };
        let (mut count, mut needed) = (0, 0);
        for index in 0..scratch.count.min(LEAF_FACES) {
            let mut chosen = scratch.chosen[index];
            let normal = leaf.normal(chosen.face.into()).steps();
            let dot = |other: Steps| normal.x * other.x + normal.y * other.y + normal.z * other.z;
            let height = dot(eye.xyz) - (dot(leaf.point(chosen.corners[0].into())) >> 15) * eye.w;
            chosen.facing = i8::from(height > doubt) - i8::from(height < -doubt);
            if chosen.facing != unwanted || open >> chosen.face & 1 != 0 {
                let [a, b, c, d] = chosen.corners;
                needed |= 1 << a | 1 << b | 1 << c | 1 << d;
                scratch.chosen[count % LEAF_FACES] = chosen;
                count += 1;
            }
        }
        (scratch.count, scratch.needed) = (count, needed);
    }

    /// Draws the chosen faces of the leaf with this `index`.
    #[inline(never)]
    fn draw<N: Number>(
        &mut self,
        leaf: &Leaf<'_>,
        index: u32,
        instance: &Instance<N>,
        raster: &mut Raster<'_, N>,
    ) {
        let (
            Scratch {
                chosen,
                count,
                needed,
                vertices,
                ..
            },
            projection,
        ) = (&mut *self.scratch, self.projection);
        let mut needed = *needed;
        for (vertex, point) in vertices.iter_mut().zip(leaf.vertices) {
            if needed & 1 != 0 {
                projection.project::<N>(&leaf::point(point), vertex);
            }
            needed >>= 1;
        }
        for &Chosen {
            corners: [a, b, c, d],
            face,
            facing,
        } in chosen.iter().take(*count)
        {
            let at = |corner: u8| &vertices[usize::from(corner) % LEAF_VERTICES];
            let point = |corner: u8| leaf.point(corner.into());
            let sides = if leaf.open_faces() >> face & 1 == 0 {
                raster.sides
            } else {
                Sides::Both
            };
            let side = (facing != 0).then_some(if facing > 0 {
                Side::Outside
            } else {
                Side::Inside
            });
            if raster.polygon(
                projection,
                &instance.to_world,
                [at(a), at(b), at(c), at(d)],
                (sides, side),
                || [point(a), point(b), point(c), point(d)],
            ) {
                raster.emit(index << 4 | u32::from(face));
            }
        }
    }
}

impl Scratch {
    /// Chooses the faces that lie wholly beyond none of these `planes`.
    #[inline(never)]
    fn list_faces(&mut self, leaf: &Leaf<'_>, planes: u8) {
        let (fourths, mut count) = (leaf.section::<1>(Section::FourthCorners), 0);
        for (face, [a, b, c]) in leaf.triangles().enumerate() {
            let beyond = self.outcodes[a] & self.outcodes[b] & self.outcodes[c] & planes;
            let d = fourths.get(face).map_or(c, |[d]| usize::from(d & 31));
            if beyond & self.outcodes[d] == 0 {
                let chosen = &mut self.chosen[count % LEAF_FACES];
                (chosen.corners, chosen.face) = ([a as u8, b as u8, c as u8, d as u8], face as u8);
                count += 1;
            }
        }
        self.count = count;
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

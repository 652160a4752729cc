//! The shadow of a mesh on a packet of points.
//!
//! Points and vertices are put where the light sees them, so that a shadow ray becomes a point of
//! a plane. The points are sorted into bins, and a box or a face then finds all those that lie
//! under it with a few operations on bits. This is known as an irregular z-buffer.

use heapless::Vec;

use super::Mesh;
use super::cover::Eye;
use super::leaf::{self, LEAF_VERTICES, Leaf, Section, each};
use crate::bvh::{Bounds, Link, Steps, Walk};
use crate::math::{Homogeneous, Number, Real, Unit, Vector, mul_q15};
use crate::raster::Sides;
use crate::ray::{Packet, Rays, for_each_ray};
use crate::shape::Instance;

/// Places have this many bits below a step of the grid.
const PLACES: i32 = 4;

/// The grid as a light sees it. A point's x and y are where its ray crosses the middle of the main
/// axis, and its z grows towards the light. Planes stay planes.
#[derive(Clone, Copy)]
struct LightView {
    /// The axis that the light lies furthest along, and 1 or -1 for its side.
    main: usize,
    sign: i32,
    /// In steps of 2⁻¹⁵: the light's place on the other axes over that on the main one, and one
    /// over that. For a distant light the latter is 0.
    slopes: [i32; 2],
    nearness: i32,
}

impl LightView {
    /// There is none if the light is in the mesh's box, or just outside it.
    #[inline(always)]
    fn new<R: Real>(light: &Homogeneous<R>, root: &Bounds) -> Option<Self> {
        let size = light.xyz.map(|c| c.abs().to_f32().to_bits());
        let main = if size.x > size.y.max(size.z) {
            0
        } else {
            1 + usize::from(size.z >= size.y)
        };
        let [x, y, z] = Self::order(main, light.xyz).to_array();
        let share = |c: R| (c / z.abs()).to_q15();
        let view = Self {
            main,
            sign: if z.is_negative() { -1 } else { 1 },
            slopes: [share(x), share(y)],
            nearness: share(light.w) & !1,
        };
        let reach = root.center[main].abs() + root.half[main];
        (view.nearness < 1 << 17 && mul_q15(view.nearness, reach.min(1 << 15)) < 3 << 13)
            .then_some(view)
    }

    #[inline(always)]
    fn order<T: Copy>(main: usize, Vector { x, y, z }: Vector<T>) -> Vector<T> {
        match main {
            0 => Vector::new(y, z, x),
            1 => Vector::new(z, x, y),
            _ => Vector::new(x, y, z),
        }
    }

    /// Where a point in fine steps appears to a distant light.
    #[inline(always)]
    fn shear(&self, point: Steps) -> Steps {
        let Steps { x, y, z } = Self::order(self.main, point);
        let z = z * self.sign;
        Steps::new(
            x - mul_q15(z, self.slopes[0]),
            y - mul_q15(z, self.slopes[1]),
            z,
        )
    }

    /// How much larger things look at a height `z`, in steps of 2⁻¹².
    #[inline(always)]
    fn growth<N: Number>(&self, z: i32) -> i32 {
        N::divide(1 << 15, N::divisor(self.distance(z)), 12)
    }

    /// How far the light is from the height `z`, where 2¹⁵ is its distance from the middle.
    #[inline(always)]
    fn distance(&self, z: i32) -> i32 {
        ((1 << 15) - (mul_q15(z, self.nearness >> 1) >> (PLACES - 1))).max(1 << 12)
    }

    /// Where a point in fine steps appears.
    #[inline(always)]
    fn place<N: Number>(&self, point: Steps) -> Steps {
        let sheared = self.shear(point);
        if self.nearness == 0 {
            return sheared;
        }
        let distance = N::divisor(self.distance(sheared.z));
        sheared.map(|c| N::divide(c << 6, distance, 9))
    }

    /// The least x and y and the greatest x, y and z at which a box appears.
    #[inline(always)]
    fn bound<N: Number>(&self, bounds: &Bounds) -> [Steps; 2] {
        let (center, half) = (
            self.shear(bounds.center.map(|c| c << PLACES)),
            Self::order(self.main, bounds.half.map(|c| (c + 4) << PLACES)),
        );
        let half = Steps::new(
            half.x + mul_q15(half.z, self.slopes[0].abs()),
            half.y + mul_q15(half.z, self.slopes[1].abs()),
            half.z,
        );
        let (least, most) = (center - half, center + half);
        if self.nearness == 0 {
            return [least, most];
        }
        let (small, large) = (self.growth::<N>(least.z) - 2, self.growth::<N>(most.z) + 2);
        let grown = |c: i32, grows: bool| mul_q15(c << 3, if grows { large } else { small });
        [
            least.map(|c| grown(c, c < 0)),
            most.map(|c| grown(c, c > 0)),
        ]
    }
}

const BINS: usize = 16;

/// The points of a packet, sorted along one axis.
struct Bins {
    start: i32,
    shift: u32,
    /// Entry i has the points in the bins before i.
    before: [Rays; BINS + 1],
}

impl Bins {
    const EMPTY: Self = Self {
        start: 0,
        shift: 0,
        before: [0; BINS + 1],
    };

    #[inline(never)]
    fn fill(&mut self, coordinates: &[i32]) {
        let (least, most) = coordinates
            .iter()
            .fold((i32::MAX, i32::MIN), |(least, most), &at| {
                (least.min(at), most.max(at))
            });
        let shift = ((most.abs_diff(least) | 1).ilog2() + 1).saturating_sub(BINS.ilog2());
        let mut bit = 1;
        for &at in coordinates {
            self.before[((at - least) >> shift) as usize % BINS + 1] |= bit;
            bit <<= 1;
        }
        let mut sum = 0;
        for bin in &mut self.before {
            sum |= *bin;
            *bin = sum;
        }
        (self.start, self.shift) = (least, shift);
    }

    /// The points in the bins before that of `at`, and so many more.
    #[inline(always)]
    fn until(&self, at: i32, more: i32) -> Rays {
        self.before[(((at - self.start) >> self.shift) + more).clamp(0, BINS as i32) as usize]
    }
}

type Coordinates = Vec<i32, { Rays::BITS as usize }>;

/// A packet as the light sees it.
struct Seen<'s> {
    places: &'s Vector<Coordinates>,
    bins: [Bins; 3],
    open: Rays,
    /// A face must be this far above a point to shade it.
    margin: i32,
}

impl Seen<'_> {
    /// The open points that may lie under a box.
    #[inline(always)]
    fn under(&self, [least, most]: [Steps; 2]) -> Rays {
        let [x, y, z] = &self.bins;
        let columns = self.open & x.until(most.x, 1) & !x.until(least.x, 0);
        if columns == 0 {
            0
        } else {
            columns & y.until(most.y, 1) & !y.until(least.y, 0) & z.until(most.z - self.margin, 1)
        }
    }

    /// Closes those of `rays` that a face blocks. Its corners run counter-clockwise.
    #[inline(never)]
    fn block(&mut self, corners: [&Steps; 4], [least, most]: [Steps; 2], rays: Rays, margin: i32) {
        // Fourteen bits of each edge keep the products in range.
        let size = most - least;
        let shift = (((size.x | size.y | size.z | 1).ilog2() + 1).saturating_sub(14)) as i32;
        let own = |point: &Steps| (*point - least).map(|c| c >> shift);
        let [a, b, c, d] = [
            own(corners[0]),
            own(corners[1]),
            own(corners[2]),
            own(corners[3]),
        ];
        let (u, v) = (b - a, c - a);
        let normal = Steps::new(
            u.y * v.z - u.z * v.y,
            u.z * v.x - u.x * v.z,
            u.x * v.y - u.y * v.x,
        );
        let length = normal.x.abs() + normal.y.abs() + normal.z.abs();
        let drop = ((length | 1).ilog2() + 1).saturating_sub(14);
        let (normal, clearance) = (
            normal.map(|c| c >> drop),
            (length >> drop) * ((margin >> shift) + 2).min(1 << 15),
        );
        for_each_ray(rays, |ray| {
            let (Some(&x), Some(&y), Some(&z)) = (
                self.places.x.get(ray),
                self.places.y.get(ray),
                self.places.z.get(ray),
            ) else {
                return;
            };
            let place = &Steps::new(x, y, z);
            if place.x < least.x
                || place.x > most.x
                || place.y < least.y
                || place.y > most.y
                || place.z > most.z
            {
                return;
            }
            let at = own(place);
            // Edges take in what rounding may have put just outside, so no light leaks between faces.
            let is_within = |from: Steps, to: Steps| {
                let (x, y) = (to.x - from.x, to.y - from.y);
                x * (at.y - from.y) - y * (at.x - from.x) + x.abs() + y.abs() >= 0
            };
            if is_within(a, b) && is_within(b, c) && is_within(c, d) && is_within(d, a) {
                let Steps { x, y, z } = normal
                    * (a - Steps {
                        z: at.z.max(-1 << 15),
                        ..at
                    });
                if x + y + z > clearance || (at.z < -1 << 15 && normal.z > 0) {
                    self.open &= !(1 << ray);
                }
            }
        });
    }
}

impl Mesh<'_> {
    /// Closes the rays of a packet that the mesh blocks by one of `sides`. Gives `None` if the
    /// light is too near for that.
    #[inline(always)]
    pub(super) fn shade_packet<N: Number>(
        &self,
        instance: &Instance<N>,
        light: &Homogeneous<N::Real>,
        sides: Sides,
        packet: &mut Packet<N>,
    ) -> Option<()> {
        let light = instance.own_eye(light);
        let (eye, view) = (
            Eye::new(&light),
            LightView::new(&light, &Bounds::of(self.blob.nodes.first()?))?,
        );
        let units = instance
            .per_unit
            .map(|per_unit| N::divisor((N::Real::ONE / per_unit).to_steps(0).max(1)));
        let mut places: Vector<Coordinates> = Vector {
            x: Vec::new(),
            y: Vec::new(),
            z: Vec::new(),
        };
        for &point in &packet.points {
            let steps = instance.aligned_point(point).zip(units, |length, unit| {
                N::divide(length.to_i32(), unit, 15 + PLACES).clamp(-1 << 23, 1 << 23)
            });
            let Steps { x, y, z } = view.place::<N>(steps);
            let _ = (places.x.push(x), places.y.push(y), places.z.push(z));
        }
        let margin = ((packet.margin + instance.slack).cast::<N::Real>()
            * instance.per_unit.max_abs())
        .to_steps(15 + PLACES)
        .min(1 << 20);
        let mut seen = Seen {
            places: &places,
            bins: [Bins::EMPTY; 3],
            open: packet.open,
            margin,
        };
        for (axis, bins) in seen.bins.iter_mut().enumerate() {
            bins.fill(&places[axis]);
        }
        let mut walk = Walk::new(self.blob.nodes, 0);
        let mut vertices = Vec::new();
        while let Some((_, node)) = walk.next(|bounds| seen.under(view.bound::<N>(bounds)) != 0) {
            if let Some(leaf) = Leaf::at(self.blob.leaves, Link::leaf(node))
                && eye.may_see(&leaf, &Bounds::of(node), sides)
            {
                // See `Mesh::is_own_surface`.
                let open_margin = if sides == Sides::Back && leaf.has(Section::VertexNormals) {
                    margin + Bounds::of(node).radius()
                } else {
                    margin
                };
                shade_by_leaf::<N>(&leaf, &view, (sides, open_margin), &mut vertices, &mut seen);
            }
        }
        packet.open = seen.open;
        Some(())
    }
}

#[inline(never)]
fn shade_by_leaf<N: Number>(
    leaf: &Leaf<'_>,
    view: &LightView,
    (sides, open_margin): (Sides, i32),
    vertices: &mut Vec<Steps, LEAF_VERTICES>,
    seen: &mut Seen<'_>,
) {
    let (view, mut outcodes) = (*view, [0; LEAF_VERTICES]);
    let [x, y, z] = &seen.bins;
    let end = |bins: &Bins| bins.start + ((BINS as i32) << bins.shift);
    let (least, most) = (
        Steps::new(x.start, y.start, z.start + seen.margin),
        [end(x), end(y)],
    );
    vertices.clear();
    for (outcodes, vertex) in outcodes.iter_mut().zip(leaf.vertices) {
        let place = view.place::<N>(leaf::point(vertex).map(|c| c << PLACES));
        let beyond = |gap: i32| (gap as u32 >> 31) as u8;
        let below = (place - least).map(beyond);
        *outcodes = below.x
            | below.y << 1
            | below.z << 2
            | beyond(most[0] - place.x) << 3
            | beyond(most[1] - place.y) << 4;
        let _ = vertices.push(place);
    }
    let open = leaf.open_faces();
    for face in each(leaf.faces_where(&outcodes, |a, b| a & b, 0)) {
        let [a, b, c, d] = leaf.corners(face);
        let (Some(a), Some(b), Some(c), Some(d)) = (
            vertices.get(a),
            vertices.get(b),
            vertices.get(c),
            vertices.get(d),
        ) else {
            return;
        };
        let is_counter_clockwise = i64::from(b.x - a.x) * i64::from(c.y - a.y)
            > i64::from(b.y - a.y) * i64::from(c.x - a.x);
        let is_open = open >> face & 1 != 0;
        if is_open
            || sides == Sides::Both
            || (is_counter_clockwise == (view.sign > 0)) == (sides == Sides::Front)
        {
            let bounds = [
                a.zip(*b, i32::min).zip(c.zip(*d, i32::min), i32::min),
                a.zip(*b, i32::max).zip(c.zip(*d, i32::max), i32::max),
            ];
            let rays = seen.under(bounds);
            if rays != 0 {
                seen.block(
                    if is_counter_clockwise {
                        [a, b, c, d]
                    } else {
                        [c, b, a, d]
                    },
                    bounds,
                    rays,
                    if is_open { open_margin } else { seen.margin },
                );
            }
        }
    }
}

//! Which of many patches of surface lie under a box or a face, as a light sees them.
//!
//! The patches are sorted into bins along three axes, so that a few operations on bits answer for
//! all of them. This is known as an irregular z-buffer. Its answers may hold too much, never too
//! little.

use super::HalfSpace;
use crate::bvh::{Bounds, Steps};
use crate::math::{Number, Vector, mul_q15};

/// Some patches of a packet, as bits.
pub type Patches = u32;

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub fn each(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let number = core::num::NonZeroU32::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(number as usize)
    })
}

/// The least and the greatest coordinates of something.
pub type Extent = [Steps; 2];

/// Beyond all coordinates.
const FAR: i32 = 1 << 29;

const NOWHERE: Extent = [Steps::splat(FAR), Steps::splat(-FAR)];

/// Space as a light sees it from above a point, in working units: z grows towards the light.
pub struct LightView<N: Number> {
    origin: Vector<N>,
    axes: [Vector<N::Unit>; 3],
    /// The height of a lamp, and how often that has been halved.
    lamp: Option<(i32, u32)>,
}

impl<N: Number> LightView<N> {
    /// The view in which everything lies under everything.
    pub const BLIND: Self = Self {
        origin: Vector::ZERO,
        axes: [Vector::ZERO; 3],
        lamp: None,
    };

    /// The view from `origin`, where `up` leads to the light.
    #[inline(never)]
    pub fn new(origin: Vector<N>, up: Vector<N::Unit>, lamp: Option<(i32, u32)>) -> Self {
        let (zero, long) = (N::ZERO, up.with_length(N::from_i32(1 << 24)));
        let across = N::normalize(match long.x.abs() > long.y.abs() {
            true => Vector::new(long.z, zero, -long.x),
            false => Vector::new(zero, -long.z, long.y),
        });
        Self {
            origin,
            axes: [across.0, up.cross(across.0), up],
            lamp,
        }
    }

    #[inline(always)]
    fn turned(&self, way: Vector<N>) -> Steps {
        let [x, y, z] = self.axes;
        Vector::new(x, y, z).map(|axis| N::along(way, axis).to_i32())
    }

    /// The box around all that is within `thickness` of a polygon, once up to two `sides` have cut
    /// that.
    #[inline(never)]
    pub fn extent(&self, corners: &[Vector<N>], thickness: N, sides: &[HalfSpace<N>]) -> Extent {
        let mut placed = heapless::Vec::<_, 4>::new();
        for &corner in corners {
            let mut heights = [0; 2];
            for (height, side) in heights.iter_mut().zip(sides) {
                *height = side.height(corner).to_i32();
            }
            let _ = placed.push((self.turned(corner - self.origin), heights));
        }
        let Some(mut from) = placed.last() else {
            return NOWHERE;
        };
        let mut extent = NOWHERE;
        for to in &placed {
            let ((start, before), (end, after)) = (core::mem::replace(&mut from, to), to);
            if after[0] | after[1] >= 0 {
                extent = union(extent, [*end; 2]);
            }
            for side in 0..2 {
                let (a, b) = (before[side], after[side]);
                if a ^ b < 0 {
                    let share = N::divide(a.abs(), N::divisor(a.abs() + b.abs()), 15).min(1 << 15);
                    let cut = *start + (*end - *start).map(|c| mul_q15(c, share));
                    extent = union(extent, [cut; 2]);
                }
            }
        }
        let [least, most] = if extent[0].x == FAR {
            [from.0; 2]
        } else {
            extent
        };
        let thickness = Steps::splat(thickness.to_i32());
        [least - thickness, most + thickness]
    }

    /// The centre and the radius of a ball around a box.
    #[inline(always)]
    pub fn ball(&self, [least, most]: Extent) -> (Vector<N>, N) {
        let half = (most - least).map(|c| c / 2);
        let (center, mut point) = (least + half, self.origin);
        for (axis, along) in self.axes.iter().zip(center.to_array()) {
            point += axis.with_length(N::from_i32(along));
        }
        let radius = N::normalize(half.map(|c| N::from_i32(c + 2))).1;
        (point, radius + radius.halved(10))
    }

    /// Whether `z` is less than the height of the light, once that is halved so many `times`.
    #[inline(always)]
    pub fn is_below(&self, z: i32, times: u32) -> bool {
        (self.lamp).is_none_or(|(height, halvings)| z >> halvings < height >> times)
    }

    /// How large things at a height look from a lamp, where 2¹³ is their size at the origin. There
    /// is no answer above 2¹⁵.
    #[inline(always)]
    fn growth((height, halvings): (i32, u32), z: i32) -> Option<i32> {
        let rest = height - (z >> halvings);
        (rest > height >> 2).then(|| N::divide(height, N::divisor(rest), 13))
    }

    /// A box as it looks in perspective.
    #[inline(always)]
    fn project(&self, extent @ [least, most]: Extent) -> Extent {
        let Some(lamp) = self.lamp else {
            return extent;
        };
        let small = Self::growth(lamp, least.z).unwrap_or(1 << 15);
        let large = Self::growth(lamp, most.z);
        let outwards = |c: i32| match large {
            _ if c < 0 => mul_q15(c, small),
            Some(large) => mul_q15(c, large),
            None => FAR,
        };
        [
            Steps::new(-outwards(-least.x), -outwards(-least.y), least.z),
            Steps::new(outwards(most.x), outwards(most.y), most.z),
        ]
    }
}

/// The box around two others.
#[inline(always)]
pub fn union([a, b]: Extent, [c, d]: Extent) -> Extent {
    [a.zip(c, i32::min), b.zip(d, i32::max)]
}

const BINS: usize = 32;

/// The patches, sorted along one axis.
struct Bins {
    start: i32,
    shift: u32,
    /// Those that begin in or before each bin, and those that end in or after it.
    begun: [Patches; BINS],
    unended: [Patches; BINS],
}

impl Bins {
    const EMPTY: Self = Self {
        start: 0,
        shift: 0,
        begun: [0; BINS],
        unended: [0; BINS],
    };

    /// The first and the last bin stay empty, for all that lies outside.
    #[inline(never)]
    fn fill(&mut self, extents: &[Extent], [least, most]: &Extent, axis: usize) {
        *self = Self::EMPTY;
        let width = (most[axis] - least[axis]) / (BINS as i32 - 2);
        self.shift = (2 * width + 1).max(1).ilog2();
        self.start = least[axis] - (1 << self.shift);
        for (number, [least, most]) in extents.iter().enumerate() {
            self.begun[self.bin(least[axis])] |= 1 << number;
            self.unended[self.bin(most[axis])] |= 1 << number;
        }
        let mut sums = [0; 2];
        for (begun, unended) in self.begun.iter_mut().zip(self.unended.iter_mut().rev()) {
            sums = [sums[0] | *begun, sums[1] | *unended];
            [*begun, *unended] = sums;
        }
    }

    #[inline(always)]
    fn bin(&self, at: i32) -> usize {
        ((at - self.start) >> self.shift).clamp(0, BINS as i32 - 1) as usize
    }
}

/// Patches that lie close together, under one light.
pub struct Packet<N: Number> {
    pub view: LightView<N>,
    bins: [Bins; 3],
}

impl<N: Number> Packet<N> {
    pub const EMPTY: Self = Self {
        view: LightView::BLIND,
        bins: [Bins::EMPTY; 3],
    };

    /// Takes in the patches with these [extents](LightView::extent).
    #[inline(always)]
    pub fn fill(&mut self, extents: &mut [Extent]) {
        let mut whole = NOWHERE;
        for extent in extents.iter_mut() {
            *extent = self.view.project(*extent);
            whole = union(whole, *extent);
        }
        for (axis, bins) in self.bins.iter_mut().enumerate() {
            bins.fill(extents, &whole, axis);
        }
    }
}

/// The patches that are not wholly beyond something, in each of five directions.
#[derive(Clone, Copy)]
pub struct Sidings([Patches; 5]);

impl Sidings {
    pub const NONE: Self = Self([0; 5]);

    /// Those of `patches` that may lie under the polygon with these corners.
    #[inline(always)]
    pub fn under(corners: [&Self; 4], patches: Patches) -> Patches {
        let [a, b, c, d] = corners;
        let any = |side: usize| a.0[side] | b.0[side] | c.0[side] | d.0[side];
        match patches & any(0) & any(1) {
            0 => 0,
            patches => patches & any(2) & any(3) & any(4),
        }
    }
}

/// A shape's grid over a packet.
pub struct Overhead<'p, N: Number> {
    packet: &'p Packet<N>,
    /// The view of a point of the grid is `rows` times that, over 2^`shift`, plus `offset`.
    rows: Vector<Steps>,
    sizes: Vector<Steps>,
    shift: u32,
    offset: Steps,
    /// How far rounding may have moved anything.
    blur: i32,
}

impl<'p, N: Number> Overhead<'p, N> {
    /// The grid has this `center` and these `axes`. The patches may be off by `margin`.
    #[inline(never)]
    pub fn new(packet: &'p Packet<N>, center: Vector<N>, axes: &[Vector<N>; 3], margin: N) -> Self {
        let (view, mut columns, mut bits) = (&packet.view, [Steps::splat(0); 4], 0);
        let ways = [axes[0], axes[1], axes[2], center - view.origin];
        for (column, way) in columns.iter_mut().zip(ways) {
            *column = view.turned(way);
        }
        let [x, y, z, offset] = columns;
        for Steps { x, y, z } in [x, y, z] {
            bits |= x.abs() | y.abs() | z.abs();
        }
        // Thirteen bits keep the sum of three products in range.
        let drop = (bits | 1 << 12).ilog2().min(27) - 12;
        let rows = Steps::new(0, 1, 2).map(|row| {
            let row = row as usize;
            Steps::new(x[row], y[row], z[row]).map(|c| (c >> drop).clamp(-1 << 13, 1 << 13))
        });
        let distance = offset.x.abs() | offset.y.abs() | offset.z.abs();
        Self {
            packet,
            rows,
            sizes: rows.map(|row| row.map(i32::abs)),
            shift: 15 - drop,
            offset,
            blur: (5 << drop) + (distance >> 12) + margin.to_i32().min(1 << 28),
        }
    }

    #[inline(always)]
    fn times(&self, rows: &Vector<Steps>, steps: Steps) -> Steps {
        rows.map(|row| {
            let Steps { x, y, z } = row * steps;
            (x + y + z) >> self.shift
        })
    }

    #[inline(always)]
    fn sidings_of(&self, [least, most]: Extent) -> Sidings {
        let ([x, y, z], blur) = (&self.packet.bins, self.blur);
        Sidings([
            x.begun[x.bin(most.x + blur)],
            x.unended[x.bin(least.x - blur)],
            y.begun[y.bin(most.y + blur)],
            y.unended[y.bin(least.y - blur)],
            z.begun[z.bin(most.z + blur)],
        ])
    }

    /// Finds where the patches lie beside a point of the grid.
    #[inline(never)]
    pub fn place(&self, point: Steps, sidings: &mut Sidings) {
        let mut place = self.times(&self.rows, point) + self.offset;
        if let Some(lamp) = self.packet.view.lamp {
            let Some(growth) = LightView::<N>::growth(lamp, place.z) else {
                return *sidings = Sidings([Patches::MAX; 5]);
            };
            (place.x, place.y) = (mul_q15(place.x, growth), mul_q15(place.y, growth));
        }
        *sidings = self.sidings_of([place; 2]);
    }

    /// The patches that may lie under a box of the grid.
    #[inline(never)]
    pub fn under(&self, bounds: &Bounds) -> Patches {
        let center = self.times(&self.rows, bounds.center) + self.offset;
        let half = self.times(&self.sizes, bounds.half);
        let view = &self.packet.view;
        if !view.is_below(center.z - half.z - self.blur, 0) {
            return 0;
        }
        let extent = view.project([center - half, center + half]);
        let Sidings([a, b, c, d, e]) = self.sidings_of(extent);
        a & b & c & d & e
    }
}

//! An object in working space.

use core::cmp::Ordering;
use core::num::NonZero;
use core::ptr;

use crate::material::Bsdf;
use crate::math::{Number, Rgb, Scalar, Side, Vector};
use crate::shape::{Instance, Kind, Nothing, Primitive};

/// Some of a frame's objects, as the bits of a word. In a frame with too many for that, any bit
/// stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set(pub u32);

impl Set {
    pub const CAPACITY: usize = 32;
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn has(self, index: u32) -> bool {
        self.0 >> (index % 32) & 1 != 0
    }

    #[inline(always)]
    pub fn add(&mut self, index: u32) {
        self.0 |= 1 << (index % 32);
    }

    /// Takes out those that `other` has too.
    #[inline(always)]
    pub fn take_all(&mut self, other: Self) -> Self {
        let both = self.0 & other.0;
        self.0 ^= both;
        Self(both)
    }

    /// Takes out the first, and gives what `items` has at its index.
    #[inline(always)]
    pub fn take_from<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        let index = NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        items.get(index as usize)
    }
}

/// An object, ready for rays.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Placed<'a, N: Number> {
    /// Whether rays from the eye may start inside it.
    pub surrounds_eye: bool,
    /// Whether any part of it reflects or transmits.
    pub scatters: bool,
    pub is_constant: bool,
    /// Whether it is known to be a ball that no light gets into.
    pub is_dark_inside: bool,
    pub instance: Instance<N>,
    pub primitive: &'a dyn Primitive<N>,
    /// Its index in the scene.
    pub index: u32,
    /// One more than the index of its texture's mapping, or 0.
    pub mapping: u32,
    /// The other objects that may cast a shadow on it. Every fourth light shares a set.
    pub blockers: [Set; 4],
    /// For each axis, the other objects that a ray from it may meet on its way up and down that axis.
    pub beyond: [[Set; 2]; 3],
    pub albedo: Rgb<N::Level>,
    pub bsdf: Bsdf<N>,
    /// Where surfaces coincide, the greater shows: opaque before glass, then smaller before larger.
    pub rank: u32,
}

impl<N: Number> Placed<'_, N> {
    /// As a constant, all its zeros would take flash.
    #[inline(always)]
    pub fn empty() -> Self {
        Self {
            surrounds_eye: false,
            scatters: false,
            is_constant: false,
            is_dark_inside: false,
            instance: Instance::EMPTY,
            primitive: &Nothing,
            index: 0,
            mapping: 0,
            blockers: [Set::NONE; 4],
            beyond: [[Set::NONE; 2]; 3],
            albedo: Rgb::BLACK,
            bsdf: Bsdf::BLACK,
            rank: 0,
        }
    }

    #[inline(always)]
    pub fn is_glass(&self) -> bool {
        !self.bsdf.transmit.is_zero()
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        matches!(self.instance.kind, Kind::Flat | Kind::Plane)
    }

    #[inline(always)]
    pub fn blockers_of(&self, light: usize) -> Set {
        self.blockers[light % 4]
    }

    /// The other objects that a ray from it in this direction may meet.
    #[inline(always)]
    pub fn ahead(&self, direction: Vector<N::Unit>) -> Set {
        let Vector { x, y, z } = direction.map(|c| usize::from(c.is_negative()));
        Set(self.beyond[0][x].0 & self.beyond[1][y].0 & self.beyond[2][z].0)
    }

    /// Whether a ray that leaves on this side can meet the object again.
    #[inline(always)]
    pub fn may_return(&self, side: Side) -> bool {
        self.instance.kind >= Kind::Mesh || (side == Side::Inside && !self.is_flat())
    }

    /// Which shows where the two coincide. Of two alike, it is the later.
    #[inline(always)]
    pub fn outranks(&self, other: &Self) -> Ordering {
        // Sizes within a quarter of a percent are the same: a mesh's bounds are a little loose.
        match self.rank.abs_diff(other.rank) {
            ..=24 => self.index.cmp(&other.index),
            _ => self.rank.cmp(&other.rank),
        }
    }

    /// Whether it is certain to have the same shape, place and material as `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        self.is_constant
            && ptr::eq(self.primitive, other.primitive)
            && (&self.instance, self.albedo, &self.bsdf, self.rank)
                == (&other.instance, other.albedo, &other.bsdf, other.rank)
    }
}

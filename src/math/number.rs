//! What the tracer asks of a number type.
//!
//! A chip without an FPU multiplies quickly only while the product fits in 32 bits. So the tracer
//! tells three kinds of quantity apart, each with its own range, and asks for whole operations
//! such as "normalise" that each number type does in its own best way. For `f32` all three kinds
//! are `f32`.

use core::fmt::Debug;
use core::ops::{Add, Mul, Neg, Sub};

use super::{Real, Vector};

/// A frame is rescaled so that everything in it lies within this many working units of the eye.
pub(crate) const REACH: f32 = (1 << 28) as f32;

/// A direction that needs more precision than a [`Unit`] has is held as lengths, with this
/// length standing for 1.
pub(crate) const FINE: f32 = (1 << 28) as f32;

pub(super) mod sealed {
    /// Keeps the number traits free to grow.
    pub trait Sealed {}
}

/// What lengths, unit values and light levels have in common.
pub trait Scalar:
    sealed::Sealed
    + Copy
    + Debug
    + PartialOrd
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    /// Zero.
    const ZERO: Self;

    /// Converts from `f32`. Without an FPU this is slow unless `value` is a constant.
    fn from_f32(value: f32) -> Self;

    /// Converts to `f32`.
    fn to_f32(self) -> f32;

    /// The same value in another of the tracer's types.
    #[doc(hidden)]
    #[inline(always)]
    fn cast<T: Scalar>(self) -> T {
        T::from_f32(self.to_f32())
    }

    /// The absolute value.
    fn abs(self) -> Self;

    /// Multiplies by a whole number.
    fn times(self, count: i32) -> Self;

    /// Divides by two, `count` times.
    fn halved(self, count: u32) -> Self;

    /// Whether the sign is negative. For `f32` that includes -0.0.
    fn is_negative(self) -> bool;

    /// Whether this is zero. For `f32` that leaves out -0.0, and spares the FPU's comparison.
    fn is_zero(self) -> bool;

    /// The smaller of two values. Unlike `f32::min` it spends nothing on NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The larger of two values.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// A value from -1 to 1: a cosine, or a component of a direction.
///
/// Sums may leave that range, but a product must stay within ±2.
pub trait Unit: Scalar + Mul<Output = Self> {
    /// One.
    const ONE: Self;

    /// The square root, or zero for a negative value.
    fn sqrt(self) -> Self;

    /// The dot product of two vectors no longer than about 1.
    fn dot(a: Vector<Self>, b: Vector<Self>) -> Self;

    /// Takes the rounding errors out of a vector that should have length 1.
    fn tidy(nearly_unit: Vector<Self>) -> Vector<Self>;

    /// The value `steps` / 32768.
    fn from_q15(steps: i32) -> Self;

    /// The value in steps of 1/32768.
    fn to_q15(self) -> i32;
}

/// An amount of linear light, or the share of it that a surface passes on. White is 1.
pub trait Level: Scalar + Mul<Output = Self> {
    /// One.
    const ONE: Self;

    /// Products must stay within this, in either sign.
    const LIMIT: f32;

    /// The value `steps` / 4096.
    fn from_q12(steps: i32) -> Self;

    /// The value in whole steps of 1/4096.
    fn to_q12(self) -> i32;
}

/// A number type that the tracer can work in: `f32` or [`Fixed`](super::Fixed).
///
/// A value of the type itself is a length in working units. A frame puts the eye at the origin
/// and scales the scene by a power of two to fit within 2²⁸ of them, so the scene's own units
/// and position do not matter.
pub trait Number: Scalar + Mul<Self::Unit, Output = Self> {
    /// Cosines and the components of directions.
    type Unit: Unit;
    /// Amounts of light.
    type Level: Level;
    /// Floating point, for the work that a whole frame, face or row shares.
    #[doc(hidden)]
    type Real: Real;
    /// A positive whole number, made ready for [`divide`](Self::divide).
    #[doc(hidden)]
    type Divisor: Copy;
    /// The product of two lengths.
    type Area: Copy + PartialOrd + Add<Output = Self::Area> + Sub<Output = Self::Area>;
    /// A positive length, made ready for measuring others against.
    type Gauge: Copy + Debug + PartialEq + Send + Sync;
    /// The period of a pattern, made ready for [`turns`](Self::turns).
    type Rate: Copy + Debug + PartialEq + Send + Sync;

    /// Whether precision is absolute, so that a scene can be too wide or too fine for the type.
    const FIXED_POINT: bool;
    /// Points that are worked out in this type are good to this many bits.
    const PRECISION: u32;
    /// A distance beyond every hit.
    const ENDLESS: Self;
    /// The gauge of no length.
    const NO_GAUGE: Self::Gauge;

    /// The rate of a pattern that never changes.
    const NO_RATE: Self::Rate;

    /// A whole number of working units.
    fn from_i32(units: i32) -> Self;

    /// The whole working units in this length.
    fn to_i32(self) -> i32;

    /// `self + across * columns + down * rows`, where only the sum has to be in range.
    fn stepped(self, across: Self, columns: i32, down: Self, rows: i32) -> Self;

    /// Prepares to divide by a positive whole number.
    #[doc(hidden)]
    fn divisor(whole: i32) -> Self::Divisor;

    /// `whole / divisor`, in steps of 2^-`places`. Fixed point stops at 2²⁸ of them.
    #[doc(hidden)]
    fn divide(whole: i32, divisor: Self::Divisor, places: i32) -> i32;

    /// This length times `factor` × 2^`octaves`, without the cost of floating point. Fixed point
    /// stops somewhere from 2²⁸ to 2²⁹.
    #[doc(hidden)]
    fn scaled(self, factor: Self::Real, octaves: i32) -> Self;

    /// A cosine as a share of light.
    fn level(share: Self::Unit) -> Self::Level;

    /// A unit value times a factor below 16.
    fn amplified(value: Self::Unit, factor: Self::Level) -> Self::Unit;

    /// The component of `vector` along `direction`: their dot product.
    fn along(vector: Vector<Self>, direction: Vector<Self::Unit>) -> Self;

    /// The direction and length of `vector`. A zero vector has no meaningful direction.
    fn normalize(vector: Vector<Self>) -> (Vector<Self::Unit>, Self);

    /// This length over a positive `cosine`. Fixed point stops at 2²⁸.
    fn over(self, cosine: Self::Unit) -> Self;

    /// This length as a share of a positive `whole`, for shares within ±2.
    fn share_of(self, whole: Self) -> Self::Unit;

    /// Like [`over`](Self::over), for a cosine given as a length with 2²⁸ standing for 1.
    fn over_fine(self, cosine: Self) -> Self;

    /// A length with 2²⁸ standing for 1, as a unit value.
    fn coarse(self) -> Self::Unit;

    /// Keeps a coordinate where sums of a few of them cannot overflow.
    fn confined(self) -> Self;

    /// Prepares a positive length for the four functions below.
    fn gauge(length: f32) -> Self::Gauge;

    /// This length as a share of the gauge, for shares within ±2.
    fn measured(self, gauge: &Self::Gauge) -> Self::Unit;

    /// Whether the line from the origin in a unit `direction` may pass within `radius` of `point`.
    #[doc(hidden)]
    fn may_pass_within(
        point: Vector<Self>,
        direction: Vector<Self::Unit>,
        radius: &Self::Gauge,
    ) -> bool;

    /// radius² - |gap|², in a scale that only [`half_chord`](Self::half_chord) knows, if `gap`
    /// is shorter than `radius`.
    fn room(gap: Vector<Self>, radius: &Self::Gauge) -> Option<Self>;

    /// The square root of what [`room`](Self::room) gave.
    fn half_chord(room: Self, radius: &Self::Gauge) -> Self;

    /// The square of this length.
    fn squared(self) -> Self::Area;

    /// The side of a square with this area, which must not be negative.
    fn side(area: Self::Area) -> Self;

    /// The other side of a rectangle with this area and one positive `side`.
    fn other_side(area: Self::Area, side: Self) -> Self;

    /// Prepares a pattern that repeats `per_length` times in a working unit.
    fn rate(per_length: f32) -> Self::Rate;

    /// This coordinate in periods, where 2²⁹ is a whole one. The count wraps round.
    fn turns(self, rate: Self::Rate) -> u32;
}

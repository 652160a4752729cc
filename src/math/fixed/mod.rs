//! Fixed-point numbers, for chips without an FPU.
//!
//! A Cortex-M0 multiplies 32 by 32 bits in one instruction but keeps only the low half, and has
//! no divide. The formats here are chosen so that most products fit in that half. Everything is
//! integer arithmetic, so every chip and the host give the same bits.

mod length;
mod roots;
mod shares;
mod soft;

pub use length::Fixed;
pub(crate) use length::{dot_fixed, mul_q15};
pub use shares::{FixedLevel, FixedUnit};
pub use soft::Soft;

/// Gives a wrapper around an `i32`, in which `$one` stands for 1, its additive arithmetic.
macro_rules! scalar {
    ($name:ident, $one:expr, $round:expr) => {
        impl crate::math::number::sealed::Sealed for $name {}

        impl core::ops::Add for $name {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl core::ops::Sub for $name {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl core::ops::Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl crate::math::Scalar for $name {
            const ZERO: Self = Self(0);

            #[inline]
            fn from_f32(value: f32) -> Self {
                Self(super::to_steps(value, i32::ilog2($one) as i32, $round))
            }

            #[inline]
            fn to_f32(self) -> f32 {
                crate::math::Scalar::to_f32(super::soft::from_steps(
                    self.0,
                    i32::ilog2($one) as i32,
                ))
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }

            #[inline(always)]
            fn times(self, count: i32) -> Self {
                Self(self.0 * count)
            }

            #[inline(always)]
            fn halved(self, count: u32) -> Self {
                Self(self.0 >> count)
            }

            #[inline(always)]
            fn is_negative(self) -> bool {
                self.0 < 0
            }

            #[inline(always)]
            fn is_zero(self) -> bool {
                self.0 == 0
            }
        }
    };
}
use scalar;

/// `value` in steps of 2^-`places`, rounded or cut off, and kept within ±`i32::MAX`. A cast would
/// link four soft-float routines.
#[inline(never)]
fn to_steps(value: f32, places: i32, round: bool) -> i32 {
    let digits = value.to_bits() << 8 | 1 << 31;
    let size = match u32::try_from(30 - places - octave(value)) {
        Ok(shift) => ((digits.unbounded_shr(shift) + u32::from(round)) >> 1) as i32,
        Err(_) => i32::MAX,
    };
    if value.is_sign_negative() {
        -size
    } else {
        size
    }
}

/// The binary logarithm of a value's size, rounded down.
#[inline(always)]
pub(crate) fn octave(value: f32) -> i32 {
    (value.to_bits() << 1 >> 24) as i32 - 127
}

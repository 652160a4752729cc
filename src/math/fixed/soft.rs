//! Floating point without an FPU, at a third of the usual cost.
//!
//! The compiler's routines take over 100 instructions on a Cortex-M0, mostly for subnormal numbers,
//! NaN and exact rounding. Geometry needs none of those. Here what is too small becomes zero, what
//! is too large becomes infinite, and the last bit may be off by one.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::roots::{align, reciprocal, sqrt};
use super::to_steps;
use crate::math::number::sealed::Sealed;
use crate::math::{Real, Scalar, Unit, Vector};

/// The [`Real`] of [`Fixed`](super::Fixed): the bits of an `f32`, with arithmetic in integers.
#[derive(Clone, Copy, Debug)]
pub struct Soft(u32);

const SIGN: u32 = 1 << 31;

impl Soft {
    /// With the bias of 127.
    #[inline(always)]
    fn exponent(self) -> i32 {
        (self.0 << 1 >> 24) as i32
    }

    /// The significand, with its leading 1 in the top bit.
    #[inline(always)]
    pub(super) fn digits(self) -> u32 {
        self.0 << 8 | SIGN
    }

    /// Rounds `digits`, whose top bit is set. A carry out of them goes into the exponent.
    #[inline(always)]
    fn pack(sign: u32, exponent: i32, digits: u32) -> Self {
        let below = (exponent - 1) as u32;
        if below >= 254 {
            return Self(if exponent <= 0 { 0 } else { sign | 255 << 23 });
        }
        Self(sign + (below << 23) + (((digits >> 7) + 1) >> 1))
    }

    /// A whole number in the same order as the values.
    #[inline(always)]
    fn key(self) -> i32 {
        let sign = self.0 as i32 >> 31;
        ((self.0 << 1 >> 1) as i32 ^ sign) - sign
    }
}

impl Add for Soft {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self.0 << 1 < other.0 << 1 {
            (other, self)
        } else {
            (self, other)
        };
        let (exponent, gap) = (large.exponent(), large.exponent() - small.exponent());
        if gap > 25 || gap == exponent {
            return large;
        }
        let (a, b) = (large.digits() >> 1, small.digits() >> 1 >> gap);
        let mut digits = if (large.0 ^ small.0) < SIGN {
            a + b
        } else {
            a - b
        };
        let mut exponent = exponent + 1;
        if digits >> 26 == 0 {
            if digits == 0 {
                return Self(0);
            }
            let (aligned, shift) = align::<1>(digits);
            (digits, exponent) = (aligned, exponent - shift as i32);
        }
        while digits < SIGN {
            (digits, exponent) = (digits << 1, exponent - 1);
        }
        Self::pack(large.0 & SIGN, exponent, digits)
    }
}

impl Sub for Soft {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Neg for Soft {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ SIGN)
    }
}

impl Mul for Soft {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        if self.exponent() == 0 || other.exponent() == 0 {
            return Self(0);
        }
        let (a, b) = (self.digits(), other.digits());
        let (a_high, b_high) = (a >> 16, b >> 16);
        let middle = ((a_high * (b & 0xffff)) >> 16) + (((a & 0xffff) * b_high) >> 16);
        let (mut digits, mut exponent) = (
            a_high * b_high + middle,
            self.exponent() + other.exponent() - 126,
        );
        if digits < SIGN {
            (digits, exponent) = (digits << 1, exponent - 1);
        }
        Self::pack((self.0 ^ other.0) & SIGN, exponent, digits)
    }
}

impl Div for Soft {
    type Output = Self;

    /// Long division in two steps of twelve bits, each by a tabulated reciprocal.
    #[inline(never)]
    fn div(self, other: Self) -> Self {
        if self.exponent() == 0 {
            return Self(0);
        }
        let (mut a, b) = (self.digits() >> 8, other.digits() >> 8);
        let mut exponent = self.exponent() - other.exponent() + 127;
        if a < b {
            (a, exponent) = (a << 1, exponent - 1);
        }
        let inverse = reciprocal(other.digits());
        let first = ((a >> 9) * inverse + (1 << 17)) >> 18;
        let rest = (a << 12).wrapping_sub(first.wrapping_mul(b)) as i32;
        let second = ((rest >> 10) * (inverse >> 1) as i32) >> 9;
        let digits = (first << 19).wrapping_add_signed(second) | SIGN;
        Self::pack((self.0 ^ other.0) & SIGN, exponent, digits)
    }
}

impl PartialEq for Soft {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl PartialOrd for Soft {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.key().cmp(&other.key()))
    }

    #[inline(never)]
    fn lt(&self, other: &Self) -> bool {
        self.key() < other.key()
    }

    #[inline(always)]
    fn gt(&self, other: &Self) -> bool {
        other.lt(self)
    }
}

impl Sealed for Soft {}

impl Scalar for Soft {
    const ZERO: Self = Self(0);

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        Self(value.to_bits())
    }

    #[inline(always)]
    fn to_f32(self) -> f32 {
        f32::from_bits(self.0)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0 << 1 >> 1)
    }

    #[inline(always)]
    fn times(self, count: i32) -> Self {
        self * Self::whole(count)
    }

    #[inline(always)]
    fn halved(self, count: u32) -> Self {
        self * Self::power_of_two(-(count as i32))
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.0 >= SIGN
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == 0
    }
}

impl Unit for Soft {
    const ONE: Self = Self(127 << 23);

    /// Fifteen bits from the table, and the rest from a step of Newton's method.
    #[inline(never)]
    fn sqrt(self) -> Self {
        if self.is_negative() || self.exponent() == 0 {
            return Self(0);
        }
        let root = sqrt(self.digits() >> (self.exponent() & 1)).clamp(1 << 15, 0xffff);
        let guess = Self::pack(0, (self.exponent() + 127) >> 1, root << 16);
        Self((guess + self / guess).0 - (1 << 23))
    }

    #[inline(always)]
    fn dot(a: Vector<Self>, b: Vector<Self>) -> Self {
        #[inline(never)]
        fn shared(a: &Vector<Soft>, b: &Vector<Soft>) -> Soft {
            a.x * b.x + a.y * b.y + a.z * b.z
        }
        shared(&a, &b)
    }

    fn tidy(v: Vector<Self>) -> Vector<Self> {
        v.normalized().0
    }

    #[inline(always)]
    fn from_q15(steps: i32) -> Self {
        from_steps(steps, 15)
    }

    #[inline(always)]
    fn to_q15(self) -> i32 {
        self.to_steps(15)
    }
}

/// The value of so many `steps` of 2^-`places`.
#[inline(never)]
pub(super) fn from_steps(steps: i32, places: i32) -> Soft {
    if steps == 0 {
        return Soft(0);
    }
    let (digits, shift) = align::<1>(steps.unsigned_abs());
    Soft::pack(steps as u32 & SIGN, 158 - places - shift as i32, digits)
}

impl Real for Soft {
    #[inline(always)]
    fn whole(value: i32) -> Self {
        from_steps(value, 0)
    }

    #[inline(always)]
    fn to_steps(self, places: i32) -> i32 {
        to_steps(self.to_f32(), places, false)
    }

    #[inline(never)]
    fn add_scaled(a: &Vector<Self>, b: &Vector<Self>, factor: Self) -> Vector<Self> {
        *a + *b * factor
    }

    #[inline(never)]
    fn scale(a: &Vector<Self>, factor: Self) -> Vector<Self> {
        *a * factor
    }

    #[inline(never)]
    fn cross(a: &Vector<Self>, b: &Vector<Self>) -> Vector<Self> {
        a.cross(*b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_is_within_two_rounding_steps_of_double_precision() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut any = || (2.0 * rng.f32() - 1.0) * 2f32.powi(rng.i32(-20..20));
        for _ in 0..200_000 {
            let (a, b) = (any(), any());
            let (x, y, p, q) = (
                Soft::from_f32(a),
                Soft::from_f32(b),
                f64::from(a),
                f64::from(b),
            );
            let pairs = [
                (x + y, p + q),
                (x - y, p - q),
                (x * y, p * q),
                (x / y, p / q),
                (x.abs().sqrt(), p.abs().sqrt()),
            ];
            for (got, exact) in pairs {
                assert!(
                    (f64::from(got.to_f32()) - exact).abs() <= exact.abs() * 2.4e-7,
                    "{a} {b}"
                );
            }
            assert_eq!(x < y, a < b);
        }
    }

    #[test]
    fn quotients_of_small_whole_numbers_are_exact() {
        for (a, b) in (1..100).flat_map(|a| (1..100).map(move |b| (a, b))) {
            assert_eq!(Soft::whole(a * b) / Soft::whole(b), Soft::whole(a));
        }
    }
}

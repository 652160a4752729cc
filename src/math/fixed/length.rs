//! Fixed-point lengths, and [`Fixed`] as the tracer's number type.

use core::ops::Mul;

use super::roots::{align, inverse_root, reciprocal, root, sqrt};
use super::{FixedLevel, FixedUnit, Soft, octave, scalar, to_steps};
use crate::math::{Number, REACH, Real, Scalar, Unit, Vector};

/// The number type for chips without an FPU: a whole number of working units.
///
/// Scenes are still written in `f32`. Preparing a frame converts them, and refuses with a
/// [`SceneError`](crate::SceneError) what fixed point cannot draw right. [`Native`](crate::Native)
/// picks this type on targets that need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed(i32);

scalar!(Fixed, 1, true);

const FAR: i32 = REACH as i32;

/// Whether a 64-bit product takes a library call. Both ways of multiplying give the same bits.
const NARROW_MULTIPLY: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// The sum of three `length * share`, over 2^`PLACES` and rounded down. A loop would not be unrolled
/// in a build for size, and would put the terms on the stack.
#[inline(always)]
pub(crate) fn dot_fixed<const PLACES: u32>(lengths: Vector<i32>, shares: Vector<i32>) -> i32 {
    // The low parts must add up within 32 bits. That is checked on every target.
    let low = lengths.map(|c| c & ((1 << PLACES) - 1)) * shares;
    let low = low.x + low.y + low.z;
    if NARROW_MULTIPLY {
        let high = lengths.map(|c| c >> PLACES) * shares;
        high.x + high.y + high.z + (low >> PLACES)
    } else {
        let wide = lengths.map(i64::from) * shares.map(i64::from);
        let sum = (wide.x + wide.y + wide.z) >> PLACES;
        debug_assert!(i32::try_from(sum).is_ok(), "length out of range");
        sum as i32
    }
}

/// `length * share`, over 2¹⁵ and rounded down.
#[inline(always)]
pub(crate) fn mul_q15(length: i32, share: i32) -> i32 {
    dot_fixed::<15>(Vector::new(length, 0, 0), Vector::new(share, 0, 0))
}

/// `length * 2^exponent / divisor`, kept within ±[`FAR`].
#[inline(never)]
fn quotient(length: i32, divisor: i32, exponent: i32) -> i32 {
    Fixed::divide(length, Fixed::divisor(divisor), exponent)
}

impl Mul<FixedUnit> for Fixed {
    type Output = Self;

    #[inline(always)]
    fn mul(self, share: FixedUnit) -> Self {
        Self(mul_q15(self.0, share.0))
    }
}

/// A length with the shift that leaves it 15 bits, so that squares near it fit in 32.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedGauge {
    length: i32,
    shift: u32,
    /// The shifted length, squared.
    squared: u32,
    /// 2³⁰ over the shifted length.
    inverse: i32,
}

/// A shift and a factor that together turn a length into 2²⁹ per period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedRate {
    shift: u32,
    factor: u32,
}

impl Number for Fixed {
    type Unit = FixedUnit;
    type Level = FixedLevel;
    type Real = Soft;
    /// Its reciprocal in 16 bits, and the shift that goes with that.
    type Divisor = (u32, i32);
    type Area = i64;
    type Gauge = FixedGauge;
    type Rate = FixedRate;

    const FIXED_POINT: bool = true;
    const PRECISION: u32 = 13;
    const NO_RATE: FixedRate = FixedRate {
        shift: 0,
        factor: 0,
    };
    const ENDLESS: Self = Self(1 << 30);
    const NO_GAUGE: FixedGauge = FixedGauge {
        length: 0,
        shift: 0,
        squared: 0,
        inverse: 0,
    };

    #[inline(always)]
    fn from_i32(units: i32) -> Self {
        Self(units)
    }

    #[inline(always)]
    fn to_i32(self) -> i32 {
        self.0
    }

    #[inline(always)]
    fn stepped(self, across: Self, columns: i32, down: Self, rows: i32) -> Self {
        let start = self.0.wrapping_add(down.0.wrapping_mul(rows));
        Self(start.wrapping_add(across.0.wrapping_mul(columns)))
    }

    #[inline(never)]
    fn divisor(whole: i32) -> (u32, i32) {
        let (aligned, shift) = align::<1>(Ord::max(whole, 1) as u32);
        (reciprocal(aligned), shift as i32 - 31)
    }

    #[inline(never)]
    fn divide(whole: i32, (inverse, shift): (u32, i32), places: i32) -> i32 {
        let size = whole.unsigned_abs();
        let product = (size >> 16) * inverse + (((size & 0xffff) * inverse) >> 16);
        let left = places + shift;
        let size = if left <= 0 {
            product >> (-left).min(31)
        } else if left < 28 && product >> (28 - left) == 0 {
            product << left
        } else {
            FAR as u32
        };
        let size = size.min(FAR as u32) as i32;
        if whole < 0 { -size } else { size }
    }

    #[inline(never)]
    fn scaled(self, factor: Soft, octaves: i32) -> Self {
        if factor.is_zero() {
            return Self(0);
        }
        let (mut length, left) = (self.0, factor.octave() + octaves + 1);
        if left > 0 {
            let most = (2 * FAR) >> left.min(29);
            length = length.clamp(-most, most) << left.min(29);
        }
        // The significand is a share from a half to 1, in 15 bits and 9 more.
        let digits = factor.digits();
        let rest = ((length >> 15) * (digits << 15 >> 23) as i32) >> 9;
        let mut length = mul_q15(length, (digits >> 17) as i32) + rest;
        if left < 0 {
            length = ((length >> (!left).min(31)) + 1) >> 1;
        }
        Self(if factor.is_negative() {
            -length
        } else {
            length
        })
    }

    #[inline(always)]
    fn level(share: FixedUnit) -> FixedLevel {
        FixedLevel(share.0 >> 3)
    }

    #[inline(always)]
    fn amplified(value: FixedUnit, factor: FixedLevel) -> FixedUnit {
        FixedUnit((value.0 * factor.0) >> 12)
    }

    #[inline(always)]
    fn along(v: Vector<Self>, d: Vector<FixedUnit>) -> Self {
        Self(dot_fixed::<15>(v.map(|c| c.0), d.map(|c| c.0)))
    }

    fn normalize(vector: Vector<Self>) -> (Vector<FixedUnit>, Self) {
        // Bring the largest component to 15 bits; the squares then add up within 32.
        let bits = vector.map(|c| (c.0 ^ c.0 << 1) as u32);
        let (_, headroom) = align::<1>(bits.x | bits.y | bits.z | 2);
        let v = vector.map(|c| ((c.0 << headroom >> 15) + 1) >> 1);
        let squared = (v.x * v.x) as u32 + (v.y * v.y) as u32 + (v.z * v.z) as u32;
        let more = u32::from(squared >> 30 == 0);
        let (squared, shift) = (squared << more << more, headroom + more);
        let inverse = inverse_root(squared);
        let half = (inverse >> 1 << more) as i32;
        (
            v.map(|c| FixedUnit((c * half + (1 << 14)) >> 15)),
            Self((root(squared, inverse) >> shift << 1).min(i32::MAX as u32) as i32),
        )
    }

    #[inline(always)]
    fn over(self, cosine: FixedUnit) -> Self {
        Self(quotient(self.0, cosine.0, 15))
    }

    #[inline(always)]
    fn share_of(self, whole: Self) -> FixedUnit {
        // Small lengths are scaled up first, or the quotient would keep only their few bits.
        let (_, headroom) = align::<1>((whole.0.max(1) as u32) << 1);
        let up = headroom.saturating_sub(2);
        FixedUnit(quotient(self.0 << up, whole.0, 15 - up as i32))
    }

    #[inline(always)]
    fn over_fine(self, cosine: Self) -> Self {
        Self(quotient(self.0, cosine.0, 28))
    }

    #[inline(always)]
    fn coarse(self) -> FixedUnit {
        FixedUnit((self.0 + (1 << 12)) >> 13)
    }

    #[inline(always)]
    fn confined(self) -> Self {
        Self(self.0.clamp(-FAR, FAR))
    }

    fn gauge(length: f32) -> FixedGauge {
        let length = Self::from_f32(length).0.max(1);
        let shift = 17u32.saturating_sub(align::<1>(length as u32).1);
        let short = length >> shift;
        FixedGauge {
            length,
            shift,
            squared: (short * short) as u32,
            inverse: to_steps((Soft::ONE / Soft::whole(short)).to_f32(), 30, true),
        }
    }

    #[inline(always)]
    fn measured(self, gauge: &FixedGauge) -> FixedUnit {
        FixedUnit(((self.0 >> gauge.shift) * gauge.inverse) >> 15)
    }

    /// The distance is the length of the cross product, here in steps that leave the radius ten
    /// bits. The products may wrap round, but their difference does not if the line is near.
    #[inline(always)]
    fn may_pass_within(
        point: Vector<Self>,
        direction: Vector<FixedUnit>,
        radius: &FixedGauge,
    ) -> bool {
        let shift = radius.shift + 5;
        let (p, d) = (point.map(|c| c.0 >> shift), direction.map(|c| c.0));
        let most = ((radius.length >> shift) + 5).pow(2) as u32;
        let square = |a: i32, b: i32, c: i32, d: i32| {
            let cross = a.wrapping_mul(b).wrapping_sub(c.wrapping_mul(d)) >> 15;
            Some(cross.wrapping_mul(cross) as u32).filter(|&square| square <= most)
        };
        let sum = || {
            let y = square(p.z, d.x, p.x, d.z)?;
            Some(y + square(p.y, d.z, p.z, d.y)? + square(p.x, d.y, p.y, d.x)?)
        };
        sum().is_some_and(|sum| sum <= most)
    }

    #[inline(always)]
    fn room(gap: Vector<Self>, radius: &FixedGauge) -> Option<Self> {
        let square = |c: Self| {
            let within = c.0.wrapping_add(radius.length) as u32 <= 2 * radius.length as u32;
            within.then(|| (c.0 >> radius.shift).pow(2) as u32)
        };
        let gap_squared = square(gap.x)? + square(gap.y)? + square(gap.z)?;
        (gap_squared < radius.squared).then(|| Self((radius.squared - gap_squared) as i32))
    }

    #[inline(always)]
    fn half_chord(room: Self, radius: &FixedGauge) -> Self {
        Self((sqrt(room.0 as u32) << radius.shift) as i32)
    }

    #[inline(never)]
    fn squared(self) -> i64 {
        let size = self.0.unsigned_abs();
        let (high, low) = (size >> 16, size & 0xffff);
        (i64::from(high * high) << 32) + (i64::from(high * low) << 17) + i64::from(low * low)
    }

    fn side(area: i64) -> Self {
        let (short, shift) = shorten(area);
        Self((sqrt(short as u32) << (shift / 2)) as i32)
    }

    fn other_side(area: i64, side: Self) -> Self {
        let (short, shift) = shorten(area);
        // Half the answer stays within `FAR` for any two points of a frame.
        Self(quotient(short, side.0, shift as i32 - 2) << 2)
    }

    fn rate(per_length: f32) -> FixedRate {
        // Dropping low bits of the length leaves 13 for a period and gives the factor 17 or more.
        let shift = (16 - 29 - octave(per_length)).clamp(0, 31);
        FixedRate {
            shift: shift as u32,
            factor: to_steps(per_length, 29 + shift, true) as u32,
        }
    }

    /// Whole periods overflow out of the product, which leaves just the part that matters.
    #[inline(always)]
    fn turns(self, rate: FixedRate) -> u32 {
        ((self.0 >> rate.shift) as u32).wrapping_mul(rate.factor)
    }
}

/// An area as 31 bits and the even shift that brought it there.
#[inline(never)]
fn shorten(area: i64) -> (i32, u32) {
    let top = ((area ^ (area >> 63)) >> 30) as u32;
    if top == 0 {
        return (area as i32, 0);
    }
    let shift = 32 - align::<2>(top).1;
    ((area >> shift) as i32, shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lengths of every size, in both signs.
    fn lengths() -> impl Iterator<Item = i32> + Clone {
        (0..29).flat_map(|bits| [(0x1357_9bdf >> bits), -(0x1fed_cba9 >> bits)])
    }

    #[test]
    fn normalized_vectors_keep_their_direction_and_length() {
        for (x, y) in lengths().flat_map(|x| lengths().map(move |y| (x, y))) {
            let (unit, length) = Fixed::normalize(Vector::new(x, y, x / 3).map(Fixed));
            let exact = f64::from(x).hypot(y.into()).hypot((x / 3).into());
            assert!((f64::from(length.0) - exact).abs() <= exact / 8192.0 + 2.0);
            assert!((f64::from(unit.y.0) - 32768.0 * f64::from(y) / exact).abs() <= 3.0);
        }
    }

    #[test]
    fn quotients_are_near_or_stop_at_the_far_limit() {
        for (length, cosine) in lengths().flat_map(|x| lengths().map(move |y| (x, y.abs()))) {
            let exact = f64::from(length) * f64::from(FAR) / f64::from(cosine);
            let want = exact.clamp(-f64::from(FAR), FAR.into());
            let got = f64::from(Fixed(length).over_fine(Fixed(cosine)).0);
            let slack = 1.0 / 16384.0 + 2.0 / f64::from(length.abs());
            assert!(
                (got - want).abs() <= exact.abs() * slack + 1.0,
                "{got} {want}"
            );
        }
    }

    #[test]
    fn scaled_lengths_are_near_or_stop_beyond_the_far_limit() {
        let factors = [
            0.0, 1e-12, -3.3e-4, 0.5, 0.999_999, 1.0, -1.7, 12_345.678, 1e12,
        ];
        for (length, factor) in lengths().flat_map(|x| factors.map(|y: f32| (x, y))) {
            let exact = f64::from(length) * f64::from(factor);
            let got = f64::from(Fixed(length).scaled(Soft::from_f32(factor / 8.0), 3).0);
            let has_stopped = (f64::from(FAR)..=exact.abs()).contains(&(got * exact.signum()));
            assert!((got - exact).abs() <= 66.0 || has_stopped, "{got} {exact}");
        }
    }

    #[test]
    fn a_square_has_the_side_it_was_made_from() {
        for length in lengths().map(i32::abs) {
            let square = Fixed(length).squared();
            assert_eq!(square, i64::from(length).pow(2));
            let near = |got: Fixed| (got.0 - length).abs() <= length / 4096 + 4;
            assert!(near(Fixed::side(square)));
            assert!(near(Fixed::other_side(square, Fixed(length))));
        }
    }
}

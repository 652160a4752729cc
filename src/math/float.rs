//! `f32` as the tracer's number type.

use super::number::sealed::Sealed;
use super::{FINE, Level, Number, Real, Scalar, Unit, Vector};

/// `libm` 0.2.16 does not use the FPU on 32-bit Arm, where its square root takes 52 instructions.
/// Both round correctly, so they give the same bits.
#[cfg(all(feature = "fpu-sqrt", target_arch = "arm", target_abi = "eabihf"))]
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn sqrt(mut value: f32) -> f32 {
    // SAFETY: the hard-float ABI guarantees an FPU, and only the declared register is touched.
    // It is named because stable Rust refuses the `sreg` class on these targets.
    unsafe {
        core::arch::asm!(
            "vmov s0, {value}",
            "vsqrt.f32 s0, s0",
            "vmov {value}, s0",
            value = inout(reg) value,
            out("s0") _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    value
}

#[cfg(not(all(feature = "fpu-sqrt", target_arch = "arm", target_abi = "eabihf")))]
pub(super) use libm::sqrtf as sqrt;

impl Sealed for f32 {}

impl Scalar for f32 {
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn times(self, count: i32) -> Self {
        self * count as f32
    }

    #[inline(always)]
    fn halved(self, count: u32) -> Self {
        self * f32::from_bits((127 - count) << 23)
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.is_sign_negative()
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.to_bits() == 0
    }
}

impl Unit for f32 {
    const ONE: Self = 1.0;

    #[inline(always)]
    fn sqrt(self) -> Self {
        if self > 0.0 { sqrt(self) } else { 0.0 }
    }

    #[inline(always)]
    fn dot(a: Vector<Self>, b: Vector<Self>) -> Self {
        a.x * b.x + a.y * b.y + a.z * b.z
    }

    /// One Newton step towards 1 / length. A small, far sphere magnifies rounding errors by its
    /// distance over its radius, and a sharp highlight again by its exponent.
    #[inline(always)]
    fn tidy(v: Vector<Self>) -> Vector<Self> {
        v * (1.5 - 0.5 * Self::dot(v, v))
    }

    #[inline(always)]
    fn from_q15(steps: i32) -> Self {
        (steps as f32).halved(15)
    }

    #[inline(always)]
    fn to_q15(self) -> i32 {
        (self * 32768.0) as i32
    }
}

impl Real for f32 {
    #[inline(always)]
    fn whole(value: i32) -> Self {
        value as f32
    }

    #[inline(always)]
    fn to_steps(self, places: i32) -> i32 {
        (self * Self::power_of_two(places)) as i32
    }

    #[inline]
    fn add_scaled(a: &Vector<Self>, b: &Vector<Self>, factor: Self) -> Vector<Self> {
        *a + *b * factor
    }

    #[inline]
    fn scale(a: &Vector<Self>, factor: Self) -> Vector<Self> {
        *a * factor
    }

    #[inline]
    fn cross(a: &Vector<Self>, b: &Vector<Self>) -> Vector<Self> {
        a.cross(*b)
    }
}

impl Level for f32 {
    const ONE: Self = 1.0;
    const LIMIT: f32 = f32::INFINITY;

    #[inline(always)]
    fn from_q12(steps: i32) -> Self {
        (steps as f32).halved(12)
    }

    #[inline(always)]
    fn to_q12(self) -> i32 {
        (self * 4096.0) as i32
    }
}

/// The two forms of a length that spare a multiply and a divide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatGauge {
    squared: f32,
    inverse: f32,
}

impl Number for f32 {
    type Unit = f32;
    type Level = f32;
    type Real = f32;
    type Divisor = f32;
    type Area = f32;
    type Gauge = FloatGauge;
    type Rate = f32;

    const FIXED_POINT: bool = false;
    const PRECISION: u32 = 20;
    const NO_RATE: f32 = 0.0;
    const ENDLESS: Self = 1e18;
    const NO_GAUGE: FloatGauge = FloatGauge {
        squared: 0.0,
        inverse: 0.0,
    };

    #[inline(always)]
    fn from_i32(units: i32) -> f32 {
        units as f32
    }

    #[inline(always)]
    fn to_i32(self) -> i32 {
        self as i32
    }

    #[inline(always)]
    fn stepped(self, across: f32, columns: i32, down: f32, rows: i32) -> f32 {
        self + down * rows as f32 + across * columns as f32
    }

    #[inline(always)]
    fn divisor(whole: i32) -> f32 {
        1.0 / whole as f32
    }

    #[inline(always)]
    fn divide(whole: i32, divisor: f32, places: i32) -> i32 {
        (whole as f32 * divisor).to_steps(places)
    }

    #[inline(always)]
    fn scaled(self, factor: f32, octaves: i32) -> f32 {
        self * (factor * f32::from_bits(((octaves + 127) as u32) << 23))
    }

    #[inline(always)]
    fn level(share: f32) -> f32 {
        share
    }

    #[inline(always)]
    fn amplified(value: f32, factor: f32) -> f32 {
        value * factor
    }

    #[inline(always)]
    fn along(vector: Vector<f32>, direction: Vector<f32>) -> f32 {
        Unit::dot(vector, direction)
    }

    #[inline(always)]
    fn normalize(vector: Vector<f32>) -> (Vector<f32>, f32) {
        let length = sqrt(Unit::dot(vector, vector));
        (vector * (1.0 / length), length)
    }

    #[inline(always)]
    fn over(self, cosine: f32) -> f32 {
        self / cosine
    }

    #[inline(always)]
    fn share_of(self, whole: f32) -> f32 {
        self / whole
    }

    #[inline(always)]
    fn over_fine(self, cosine: f32) -> f32 {
        self * FINE / cosine
    }

    #[inline(always)]
    fn coarse(self) -> f32 {
        self * (1.0 / FINE)
    }

    #[inline(always)]
    fn confined(self) -> f32 {
        self
    }

    #[inline]
    fn gauge(length: f32) -> FloatGauge {
        FloatGauge {
            squared: length * length,
            inverse: 1.0 / length,
        }
    }

    #[inline(always)]
    fn measured(self, gauge: &FloatGauge) -> f32 {
        self * gauge.inverse
    }

    #[inline(always)]
    fn may_pass_within(point: Vector<f32>, direction: Vector<f32>, radius: &FloatGauge) -> bool {
        Self::room(point - direction * point.dot(direction), radius).is_some()
    }

    #[inline(always)]
    fn room(gap: Vector<f32>, radius: &FloatGauge) -> Option<f32> {
        let room = radius.squared - gap.x * gap.x - gap.y * gap.y - gap.z * gap.z;
        (room > 0.0).then_some(room)
    }

    #[inline(always)]
    fn half_chord(room: f32, _: &FloatGauge) -> f32 {
        sqrt(room)
    }

    #[inline(always)]
    fn squared(self) -> f32 {
        self * self
    }

    #[inline(always)]
    fn side(area: f32) -> f32 {
        sqrt(area)
    }

    #[inline(always)]
    fn other_side(area: f32, side: f32) -> f32 {
        area / side
    }

    #[inline]
    fn rate(per_length: f32) -> f32 {
        per_length * 65536.0
    }

    /// Converting to an integer is one instruction where `floorf` is twenty.
    #[inline(always)]
    fn turns(self, rate: f32) -> u32 {
        ((self * rate) as i32 as u32) << 13
    }
}

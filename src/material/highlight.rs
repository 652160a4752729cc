//! The Phong highlight.

use crate::math::{Number, Real, Scalar, Unit};

/// A Phong highlight: `strength` × cosine ^ shininess.
///
/// `powf` takes 200 instructions with an FPU and 10,000 without. Here the cosine is first put
/// under a square root `roots` times, and then raised to `whole` + `fraction` by squaring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight<N: Number> {
    pub strength: N::Level,
    /// At or below this cosine the highlight is too faint to change a pixel.
    pub cutoff: N::Unit,
    pub fraction: N::Unit,
    pub whole: u16,
    pub roots: u8,
}

impl<N: Number> Highlight<N> {
    pub const NONE: Self = Self {
        strength: Scalar::ZERO,
        cutoff: Scalar::ZERO,
        fraction: Scalar::ZERO,
        whole: 0,
        roots: 0,
    };

    /// `peak` is the most light that the highlight can add.
    #[inline]
    pub fn new(strength: N::Level, shininess: N::Real, peak: N::Real) -> Self {
        // It fades below 2⁻¹² at a cosine of exp(-ln(peak × 2¹²) / shininess). The float's
        // exponent gives the logarithm, and (1 - y/4)⁴ is just under exp(-y).
        let octaves = (peak.octave() + 1 + 12).max(1);
        let near = N::Real::ONE
            - N::Real::from_f32(core::f32::consts::LN_2 / 4.0).times(octaves) / shininess.abs();
        let cutoff = if near.is_positive() {
            (near * near) * (near * near)
        } else {
            -N::Real::power_of_two(1)
        };

        // In steps of 2⁻¹⁵. A fractional power is close to a straight line only from about 8 up.
        let mut exponent = shininess.abs().to_q15();
        let mut roots = 0;
        while exponent < 8 << 15 && exponent & 0x7fff != 0 {
            exponent *= 2;
            roots += 1;
        }
        Self {
            strength,
            cutoff: cutoff.cast(),
            fraction: Unit::from_q15(exponent & 0x7fff),
            whole: (exponent >> 15) as u16,
            roots,
        }
    }

    /// The share of a light that the highlight shows, `cosine` away from its middle.
    #[inline(never)]
    pub fn at(&self, cosine: N::Unit) -> N::Level {
        let one = <N::Unit as Unit>::ONE;
        let mut base = cosine.max(Scalar::ZERO).min(one);
        for _ in 0..self.roots {
            base = base.sqrt();
        }
        let mut power = one - self.fraction * (one - base);
        let mut whole = self.whole;
        loop {
            if whole & 1 != 0 {
                power = power * base;
            }
            whole >>= 1;
            if whole == 0 {
                return self.strength * N::level(power);
            }
            base = base * base;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn highlights_follow_the_power_law_and_are_cut_only_where_invisible() {
        for shininess in [0.0, 0.3, 1.0, 2.5, 7.9, 8.5, 40.0, 142.0, 1000.5] {
            let highlight = Highlight::<f32>::new(1.0, shininess, 1.0);
            for cosine in (0..=1000).map(|step| step as f32 / 1000.0) {
                let exact = cosine.powf(shininess);
                assert!(
                    (highlight.at(cosine) - exact).abs() < 0.002,
                    "{cosine}^{shininess}"
                );
                assert!(cosine > highlight.cutoff || exact < 1.0 / 4096.0);
            }
        }
    }
}

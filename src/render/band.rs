//! How far colours may differ.

use crate::pixel::Linear;

/// Tests differences of colours against a limit for each channel, two channels to a word.
pub struct Band {
    limits: [u32; 2],
    signs: u32,
}

impl Band {
    /// Added to each channel's limit, so that the bit stays set just while the limit holds.
    const GUARDS: u32 = 0x4000_4000;

    #[inline(always)]
    pub fn new([low, high]: [u32; 2], times: u32) -> Self {
        Self {
            limits: [low * times + Self::GUARDS, high * times + Self::GUARDS],
            signs: Self::GUARDS,
        }
    }

    /// Tests one colour less another.
    #[inline(always)]
    pub fn admit_gap(&mut self, a: Linear, b: Linear) {
        self.admit([a, Linear::TRANSPARENT], [b, Linear::TRANSPARENT]);
    }

    /// Tests the sum of two colours less that of two others.
    #[inline(always)]
    pub fn admit(&mut self, [a, b]: [Linear; 2], [c, d]: [Linear; 2]) {
        let test = |i: usize| {
            let gap = (a.words()[i] + b.words()[i]).wrapping_sub(c.words()[i] + d.words()[i]);
            self.limits[i].wrapping_add(gap) & self.limits[i].wrapping_sub(gap)
        };
        self.signs &= test(0) & test(1);
    }

    #[inline(always)]
    pub fn holds(&self) -> bool {
        self.signs == Self::GUARDS
    }
}

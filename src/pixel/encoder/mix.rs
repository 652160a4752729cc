//! The shares of a few inks, and which of them a pixel gets.

use super::Debts;

/// The sum of the shares. It is finer than the 256 thresholds, so that rounding does not add up.
pub const WHOLE: i32 = 1 << 12;

/// How much of each of `N` inks to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))] // Copied by words, not by bytes.
pub struct Mix<const N: usize> {
    pub(super) shares: [u16; N],
}

impl<const N: usize> Mix<N> {
    /// No ink yet.
    pub const EMPTY: Self = Self { shares: [0; N] };

    /// One ink alone.
    pub fn pure(ink: usize) -> Self {
        let mut mix = Self::EMPTY;
        mix.shares[ink] = WHOLE as u16;
        mix
    }

    /// The ink for a dither threshold. Each gets its share of the thresholds, in order.
    pub fn ink_at(&self, threshold: u8) -> usize {
        let mut left = (2 * i32::from(threshold) + 1) * (WHOLE / 512);
        let covers = |&share: &u16| {
            left -= i32::from(share);
            left < 0
        };
        self.shares.iter().position(covers).unwrap_or(0)
    }

    /// The ink that stands for the mix by itself. The darkest counts for less than its share,
    /// since a fifth of full light already looks half as bright.
    pub fn main_ink(&self) -> usize {
        largest::<N>(|ink| i32::from(self.shares[ink]) * if ink == 0 { 1 } else { 4 })
    }

    /// The ink that is most due, given the shares owed to each, which are brought up to date.
    ///
    /// Diffusing light, as is usual, fails here: a dull green is nearer to dark grey than black or
    /// white is, and would take it over. Shares keep every ink to its part of the mix.
    #[inline(always)]
    pub fn settle(&self, debts: &mut impl Debts) -> usize {
        let (mut ink, mut most, mut total) = (0, i32::MIN, 0);
        for other in 0..N {
            // What is owed to inks outside the mix is dropped.
            if self.shares[other] == 0 {
                debts.collect(other);
            } else {
                let due = debts.collect(other) + i32::from(self.shares[other]);
                debts.owe(other, due);
                total += due;
                if due >= most {
                    (ink, most) = (other, due);
                }
            }
        }
        // That is one whole pixel unless something was dropped, and leaves the rest in balance.
        debts.owe(ink, most - total);
        ink
    }
}

/// The last of `N` inks with the largest `score`. `max_by_key` costs several times as much in a
/// build for size.
#[inline(always)]
pub fn largest<const N: usize>(score: impl Fn(usize) -> i32) -> usize {
    let mut best = (0, i32::MIN);
    for ink in 0..N {
        if score(ink) >= best.1 {
            best = (ink, score(ink));
        }
    }
    best.0
}

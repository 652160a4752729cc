//! How far a guessed colour may be from the true one.

use super::sampler::CELL_WIDTH;
use crate::pixel::Linear;
use crate::render::pipeline::Quality;

/// How the colours of a face may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    Smooth,
    /// They may jump, but only where the trail does: in a mirror, or at the edge of a spotlight.
    WithTrail,
    Any,
}

impl Change {
    /// How much of such colours may be guessed, if any.
    #[inline(always)]
    pub fn tolerance(self, quality: Quality) -> Option<Tolerance> {
        let (widest, bend, likeness) = match (quality, self) {
            (Quality::Exact, Self::Smooth) => (CELL_WIDTH as usize, 4, 3),
            (Quality::Exact, Self::WithTrail) => (4, 4, 4),
            (Quality::Exact, _) => return None,
            (Quality::Draft, Self::Smooth) => (CELL_WIDTH as usize, 32, 32),
            (Quality::Draft, _) => (4, 48, 40),
        };
        Some(Tolerance {
            widest,
            bend,
            likeness,
            trusts_likeness: self == Self::Smooth,
            trusts_pairs: quality == Quality::Draft,
            minds_horizon: false,
            highlight: 0,
        })
    }
}

/// How much may be guessed.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The widest block. Its samples are half as far apart.
    pub widest: usize,
    /// The largest second difference of three samples, in steps of an 8-bit display. The error
    /// that is left is an eighth of that, across and again down.
    pub bend: u32,
    /// A square of 2×2 pixels is blended if its corners differ by no more than this many steps.
    pub likeness: u32,
    /// Whether that goes even for corners with different trails.
    pub trusts_likeness: bool,
    /// Whether the pixel between two like corners with one trail is blended, whatever the other two are.
    pub trusts_pairs: bool,
    /// Whether blocks stay small [near the horizon](super::shader::Shader::nears_horizon).
    pub minds_horizon: bool,
    /// On a shiny surface: the second difference of the highlight's cosine below which samples are
    /// too close for it to hide between them, in steps of 2⁻¹³.
    pub highlight: i32,
}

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

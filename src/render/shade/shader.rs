//! What gives a face's samples their colours.

use crate::pixel::Linear;
use crate::raster::Window;

/// What tells whether other colours can be guessed from a sample's.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct Clue {
    /// A hash of its [trail](crate::integrator::Trail).
    pub key: u16,
    /// By how much the cosine of the nearest highlight falls short of showing, in steps of 2⁻¹³.
    pub from_highlight: i16,
}

impl Clue {
    /// That of a sample whose ray passes by the face. It has no colour.
    pub const MISSED: Self = Self {
        key: 0,
        from_highlight: 0,
    };

    #[inline(always)]
    pub fn new(trail: u32, from_highlight: i32) -> Self {
        Self {
            key: (trail.wrapping_mul(0x9e37_79b1) >> 16) as u16 | 1,
            from_highlight: from_highlight as i16,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub color: Linear,
    pub clue: Clue,
}

impl Sample {
    pub const BLANK: Self = Self {
        color: Linear::TRANSPARENT,
        clue: Clue::MISSED,
    };
}

/// A column and a row.
pub struct Place {
    pub x: i32,
    pub y: i32,
    /// Whether the face is known to cover it, so that only rounding can make its ray pass by.
    pub is_covered: bool,
}

impl Place {
    #[inline(always)]
    pub fn corner_of(window: &Window) -> Self {
        Self::covered(window.left, window.top)
    }

    #[inline(always)]
    pub fn covered(x: i32, y: i32) -> Self {
        Self {
            x,
            y,
            is_covered: true,
        }
    }
}

/// Gives the samples of one face their colours.
pub trait Shader {
    fn sample(&self, at: &Place, sample: &mut Sample);

    /// Whether the face's horizon is within so many columns and rows of a place. Towards that,
    /// perspective squeezes any detail between the samples.
    fn nears_horizon(&self, _: &Place, _reach: [i32; 2]) -> bool {
        false
    }

    /// Fills in covered samples of row `y` from column `x` on, and gives the clue of the last.
    fn row(&self, x: i32, y: i32, colors: &mut [Linear]) -> Clue {
        let mut sample = Sample::BLANK;
        for (x, color) in (x..).zip(colors) {
            self.sample(&Place::covered(x, y), &mut sample);
            *color = sample.color;
        }
        sample.clue
    }
}

//! One channel of a display: which of its codes stands for an amount of light.
//!
//! The sRGB curve needs a power, which costs a small chip thousands of instructions, so it is
//! tabulated at compile time for each depth. Only the tables that a firmware reads are linked.

use super::Linear;
use crate::math::srgb_to_linear;
use crate::scene::Transfer;

/// Bits in a channel of [`Linear`].
const LIGHT_BITS: u32 = Linear::MAX.count_ones();

/// A channel with the codes from 0 to `max`.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    max: u8,
}

/// The table that `$build` makes for a channel's depth, with `$len(bits)` entries.
macro_rules! table {
    ($channel:expr, $entry:ty, $len:ident, $build:ident) => {
        table!($channel, $entry, $len, $build, 1 2 3 4 5 6 7 8)
    };
    ($channel:expr, $entry:ty, $len:ident, $build:ident, $($bits:literal)*) => {
        match $channel.max.count_ones() {
            $($bits => {
                static TABLE: [$entry; $len($bits)] = $build((1 << $bits) - 1);
                TABLE.as_slice()
            })*
            _ => &[0],
        }
    };
}

impl Channel {
    /// `max` is one less than a power of two. It should be a constant, so that the choice of
    /// table is made at compile time.
    #[inline(always)]
    pub const fn new(max: u8) -> Self {
        Self { max }
    }

    /// Whether it has six bits or fewer.
    pub const fn is_coarse(self) -> bool {
        self.max <= 63
    }

    /// The half of encoding that does not depend on the pixel's place.
    #[inline(always)]
    pub fn shade<const DITHER: bool>(self, light: u32, transfer: Transfer) -> u32 {
        if DITHER {
            self.position(light, transfer)
        } else {
            self.nearest(light, transfer)
        }
    }

    /// The code for a pixel of this [`shade`](Self::shade) and dither threshold.
    #[inline(always)]
    pub fn pick<const DITHER: bool>(shade: u32, threshold: u8) -> u32 {
        if DITHER {
            (shade + u32::from(threshold)) >> 8
        } else {
            shade
        }
    }

    /// The code for `light`: the nearest at eight bits, and never a whole step off at fewer.
    #[inline(always)]
    fn nearest(self, light: u32, transfer: Transfer) -> u32 {
        match (transfer, self.max) {
            // Five bits are the top of six, so that RGB565 needs one table.
            (Transfer::Srgb, 31) => Self::new(63).nearest_srgb(light) >> 1,
            (Transfer::Srgb, _) => self.nearest_srgb(light),
            (Transfer::Linear, 255) => {
                ((2 * light + 1) * 255 + (1 << LIGHT_BITS)) >> (LIGHT_BITS + 1)
            }
            // The top bits, which gives every code an equal share of the range.
            (Transfer::Linear, _) => light >> (LIGHT_BITS - self.max.count_ones()),
        }
    }

    #[inline(always)]
    fn nearest_srgb(self, light: u32) -> u32 {
        look_up(table!(self, u8, fine_len, nearest_codes), light).into()
    }

    /// Where `light` lies among the codes: 256 times the code below it, plus the number of pixels
    /// in 256 that must take the next code for their mean to be this light.
    #[inline(always)]
    fn position(self, light: u32, transfer: Transfer) -> u32 {
        if self.max == 1 {
            // The curve does not move black or white, which are all that one bit has.
            (light + 8) >> (LIGHT_BITS - 8)
        } else if transfer == Transfer::Linear {
            // Stretches 0..=4095 to 0..=4096, so that black and white are both whole codes.
            let light = light + (light >> (LIGHT_BITS - 1));
            (light * u32::from(self.max)) >> (LIGHT_BITS - 8)
        } else {
            look_up(table!(self, u16, dither_len, positions), light).into()
        }
    }

    /// The light that `code` gives off.
    #[inline(always)]
    pub fn light(self, code: u8, transfer: Transfer) -> u16 {
        match transfer {
            Transfer::Srgb => {
                let lights = table!(self, u16, code_count, lights);
                lights[usize::from(code) % lights.len()]
            }
            Transfer::Linear => {
                (u32::from(code) * u32::from(Linear::MAX) / u32::from(self.max)) as u16
            }
        }
    }
}

/// The entry for `light` in a table that spans black to white in a power of two of equal cells.
#[inline(always)]
fn look_up<T: Copy>(table: &[T], light: u32) -> T {
    table[(light >> (LIGHT_BITS - table.len().ilog2())) as usize % table.len()]
}

const fn code_count(bits: u32) -> usize {
    1 << bits
}

/// The curve is steepest at black, 12.92 to 1, so with 16 cells per code every code has a cell.
const fn fine_len(bits: u32) -> usize {
    16 << bits
}

/// Dithering shows the shades between the codes too, which takes 256 cells however few they are.
const fn dither_len(bits: u32) -> usize {
    if bits < 4 { 256 } else { fine_len(bits) }
}

/// The light of sRGB code `code` out of `max`, as a cell of `cells` from black to white.
const fn srgb_cell(code: usize, max: usize, cells: usize) -> usize {
    let cell = (srgb_to_linear(code as f32 / max as f32) * cells as f32) as usize;
    if cell < cells { cell } else { cells - 1 }
}

const fn nearest_codes<const CELLS: usize>(max: usize) -> [u8; CELLS] {
    let mut table = [max as u8; CELLS];
    let (mut code, mut cell) = (0, 0);
    while code < max {
        let halfway = srgb_to_linear((code as f32 + 0.5) / max as f32) * CELLS as f32;
        while cell as f32 + 0.5 < halfway {
            table[cell] = code as u8;
            cell += 1;
        }
        code += 1;
    }
    table
}

/// A code's own cell has no fraction, so a flat fill in a display's colour is never dithered.
const fn positions<const CELLS: usize>(max: usize) -> [u16; CELLS] {
    let mut table = [(max << 8) as u16; CELLS];
    let (mut code, mut cell) = (0, 0);
    while code < max {
        let (first, next) = (cell, srgb_cell(code + 1, max, CELLS));
        while cell < next {
            table[cell] = ((code << 8) + ((cell - first) << 8) / (next - first)) as u16;
            cell += 1;
        }
        code += 1;
    }
    table
}

const fn lights<const CODES: usize>(max: usize) -> [u16; CODES] {
    let mut table = [0; CODES];
    let mut code = 0;
    while code <= max {
        table[code] = srgb_cell(code, max, 1 << LIGHT_BITS) as u16;
        code += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    /// IEC 61966-2-1, from light to the encoded value.
    fn srgb(light: f64) -> f64 {
        if light <= 0.003_130_8 {
            12.92 * light
        } else {
            1.055 * light.powf(1.0 / 2.4) - 0.055
        }
    }

    #[test]
    fn eight_bit_codes_are_the_srgb_curve_rounded_to_nearest() {
        for light in 0..4096 {
            let exact = 255.0 * srgb((f64::from(light) + 0.5) / 4096.0);
            let code = Channel::new(255).nearest(light, Transfer::Srgb);
            assert!((f64::from(code) - exact).abs() <= 0.5001, "{light}");
        }
    }

    #[test]
    fn every_code_comes_back_from_its_own_light() {
        for max in [1, 3, 7, 15, 31, 63, 127, 255] {
            let channel = Channel::new(max);
            for code in 0..=max {
                for transfer in [Transfer::Srgb, Transfer::Linear] {
                    let light = channel.light(code, transfer).into();
                    assert_eq!(channel.nearest(light, transfer), code.into());
                }
                let light = channel.light(code, Transfer::Srgb).into();
                assert_eq!(
                    channel.position(light, Transfer::Srgb),
                    u32::from(code) << 8
                );
            }
        }
    }
}

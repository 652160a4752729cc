//! The pattern of ordered dithering.

/// The pattern repeats after this many pixels, across and down.
const PERIOD: usize = 16;

/// Bayer's matrix: each of 0 to 255 once, with near values as far apart as they can be.
///
/// An 8×8 one has only 65 shades, which is too few to keep a one-bit panel within 1% of the
/// right brightness and shows as bands in a sky. Rows go round twice, so that a run of pixels
/// never has to wrap.
static BAYER: [[u8; 2 * PERIOD]; PERIOD] = {
    let mut matrix = [[0; 2 * PERIOD]; PERIOD];
    let mut index = 0;
    while index < PERIOD * PERIOD {
        let (x, y) = (index % PERIOD, index / PERIOD);
        // The low bits of the position choose the high bits of the threshold.
        let mut bit = 0;
        while bit < PERIOD.ilog2() {
            let quadrant = ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
            matrix[y][x] = matrix[y][x] << 2 | quadrant as u8;
            bit += 1;
        }
        matrix[y][x + PERIOD] = matrix[y][x];
        index += 1;
    }
    matrix
};

/// The thresholds of `len` pixels, up to 16, rightwards from a pixel of a picture.
///
/// They depend only on coordinates, so the pattern stands still under animation and under any
/// split into areas.
#[inline(always)]
pub(crate) fn thresholds(x: u32, y: u32, len: usize) -> &'static [u8] {
    &BAYER[y as usize % PERIOD][x as usize % PERIOD..][..len.min(PERIOD)]
}

/// The threshold of one pixel.
#[inline(always)]
pub(crate) fn threshold(x: u32, y: u32) -> u8 {
    BAYER[y as usize % PERIOD][x as usize % PERIOD]
}

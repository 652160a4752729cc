//! Square roots and reciprocals from small tables, good to about 15 bits.

/// Entry i is 2¹⁶ / √((i + 64) / 64), less one so that the first fits.
static INVERSE_ROOTS: [u16; 193] = {
    let mut table = [0; 193];
    let mut i = 0;
    while i < table.len() {
        let doubled = ((1u64 << 40) / (i as u64 + 64)).isqrt();
        table[i] = (doubled.div_ceil(2) - 1) as u16;
        i += 1;
    }
    table
};

/// Entry i is 2¹⁶ / ((i + 128) / 128), less one so that the first fits.
static RECIPROCALS: [u16; 129] = {
    let mut table = [0; 129];
    let mut i = 0;
    while i < table.len() {
        table[i] = (((1u32 << 24) / (i as u32 + 128)).div_ceil(2) - 1) as u16;
        i += 1;
    }
    table
};

/// Blends two neighbouring entries by the 16-bit fraction in bits 8 to 23 of `value`.
#[inline(always)]
fn interpolate(table: &[u16], index: usize, value: u32) -> u32 {
    let (here, next) = (u32::from(table[index]), u32::from(table[index + 1]));
    here + 1 - (((here - next) * ((value << 8) >> 16) + (1 << 15)) >> 16)
}

/// Entry i is the number of leading zeros of the byte i.
static ZEROS: [u8; 256] = {
    let mut table = [0; 256];
    let mut i = 0;
    while i < table.len() {
        table[i] = (i as u8).leading_zeros() as u8;
        i += 1;
    }
    table
};

/// Shifts a value that is not zero left, by a multiple of `STEP`, as far as it will go.
/// Returns it with the shift.
#[inline(always)]
pub(super) fn align<const STEP: u32>(value: u32) -> (u32, u32) {
    // The smallest cores have no instruction that counts leading zeros.
    let zeros = |byte: u32| u32::from(ZEROS[byte as usize % 256]);
    let zeros = if value >> 24 != 0 {
        zeros(value >> 24)
    } else if value >> 16 != 0 {
        8 + zeros(value >> 16)
    } else if value >> 8 != 0 {
        16 + zeros(value >> 8)
    } else {
        24 + zeros(value)
    };
    let shift = zeros & (32 - STEP);
    (value << shift, shift)
}

/// 2³¹ / √`value`, for a value of at least 2³⁰.
#[inline(always)]
pub(super) fn inverse_root(value: u32) -> u32 {
    let index = ((value >> 24) as usize).saturating_sub(64);
    interpolate(&INVERSE_ROOTS, index, value)
}

/// 2⁴⁷ / `value`, for a value of at least 2³¹.
#[inline(always)]
pub(super) fn reciprocal(value: u32) -> u32 {
    interpolate(&RECIPROCALS, (value >> 24) as usize & 127, value)
}

/// √`value` × 2¹⁵, for a value of at least 2³⁰ and its [`inverse_root`].
#[inline(always)]
pub(super) fn root(value: u32, inverse_root: u32) -> u32 {
    (value >> 16) * inverse_root + (inverse_root >> 1)
}

/// √`value`, to 15 significant bits.
pub(super) fn sqrt(value: u32) -> u32 {
    if value == 0 {
        return 0;
    }
    let (aligned, shift) = align::<2>(value);
    root(aligned, inverse_root(aligned)) >> (15 + shift / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_good_to_fourteen_bits_everywhere() {
        for value in (1 << 30..=u32::MAX).step_by(65_521) {
            let exact = f64::from(value);
            let near = |got: u32, want: f64| (f64::from(got) / want - 1.0).abs() < 1.0 / 16384.0;
            assert!(near(inverse_root(value), 2f64.powi(31) / exact.sqrt()));
            assert!(near(sqrt(value), exact.sqrt()));
            assert!(value < 1 << 31 || near(reciprocal(value), 2f64.powi(47) / exact));
        }
    }
}

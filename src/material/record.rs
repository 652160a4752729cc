//! A baked material as whole numbers, which take no soft float to read.

use super::Bsdf;
use crate::bvh::field;
use crate::math::{Level, Number, Rgb, Scalar, Unit};
use crate::texture::{level, share};

/// Thirteen 16-bit fields, in the order of the constants below. The colour is kept apart, so that
/// members that differ in nothing else share one record.
pub type Record = [u8; 26];

const FLAGS: usize = 0;
const EMIT: usize = 1;
const REFLECT: usize = 4;
const TRANSMIT: usize = 5;
const ETA: usize = 6;
const ROUGHNESS: usize = 8;
const STRENGTH: usize = 9;
const CUTOFF: usize = 10;
const FRACTION: usize = 11;
const WHOLE: usize = 12;

/// The flags' low four bits are the highlight's count of roots.
const FRESNEL: u16 = 1 << 4;
const METAL: u16 = 1 << 5;
/// It has no colour for lights to show.
const BLACK: u16 = 1 << 6;

/// Emitted light and ratios of refraction have 12 bits below the point, so they stay below this.
pub const BRIGHTEST: f32 = 16.0;

impl Bsdf<f32> {
    pub fn pack(&self) -> Record {
        let wide = |value: f32| (value * 4096.0 + 0.5) as u16;
        let highlight = &self.highlight;
        let mut fields = [0; 13];
        fields[FLAGS] = u16::from(highlight.roots)
            | (FRESNEL * u16::from(self.has_fresnel))
            | (METAL * u16::from(self.is_metal))
            | (BLACK * u16::from(!self.is_diffuse));
        fields[EMIT..][..3].copy_from_slice(&self.emit.to_array().map(wide));
        fields[REFLECT] = share(self.reflect);
        fields[TRANSMIT] = share(self.transmit);
        fields[ETA..][..2].copy_from_slice(&self.eta.map(wide));
        fields[ROUGHNESS] = self.roughness;
        fields[STRENGTH] = share(highlight.strength);
        fields[CUTOFF] = libm::floorf(highlight.cutoff * 16384.0) as i16 as u16;
        fields[FRACTION] = share(highlight.fraction);
        fields[WHOLE] = highlight.whole;
        let mut record = [0; size_of::<Record>()];
        record.copy_from_slice(fields.map(u16::to_le_bytes).as_flattened());
        record
    }
}

impl<N: Number> Bsdf<N> {
    /// Whatever the bytes, every value stays in the range that shading relies on.
    #[inline(never)]
    pub fn unpack(&mut self, record: &Record) {
        let field = |index| field(record, index);
        let wide = |value: u16| N::Level::from_q12(value.into());
        let unit = |index| N::Unit::from_q15(field(index).min(1 << 15).into());
        self.is_diffuse = field(FLAGS) & BLACK == 0;
        self.emit = Rgb::new(0, 1, 2).map(|channel| wide(field(EMIT + channel)));
        self.is_shiny = field(STRENGTH) != 0;
        self.scatters = field(REFLECT) | field(TRANSMIT) | field(FLAGS) & METAL != 0;
        self.is_metal = field(FLAGS) & METAL != 0;
        self.reflect = level(field(REFLECT));
        self.transmit = level::<N::Level>(field(TRANSMIT)).min(N::Level::ONE - self.reflect);
        if self.scatters {
            self.eta = [
                wide(field(ETA).min(10 << 12)),
                wide(field(ETA + 1).min(10 << 12)),
            ];
            self.roughness = field(ROUGHNESS).min(1 << 15);
            self.has_fresnel = field(FLAGS) & FRESNEL != 0;
        }
        if self.is_shiny {
            let highlight = &mut self.highlight;
            highlight.strength = level(field(STRENGTH));
            highlight.cutoff = Unit::from_q15(2 * i32::from(field(CUTOFF) as i16));
            highlight.fraction = unit(FRACTION);
            highlight.whole = field(WHOLE);
            highlight.roots = field(FLAGS) as u8 & 15;
        }
    }
}

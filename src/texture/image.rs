//! Pictures wrapped onto objects.

use embedded_graphics::image::{GetPixel, ImageRaw};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{OriginDimensions, Point, RgbColor};

use super::Pattern;
use crate::math::{Level, Number, Rgb, Unit, Vector, srgb_to_linear};

/// A picture as plain sRGB bytes: red, green and blue for each texel, top row first.
pub type Texels<'a> = ImageRaw<'a, Rgb888>;

/// A [`Pattern`] that shows the nearest texel of a picture, read in place from flash.
///
/// The picture is [`Texels`], a [`PaletteImage`](super::PaletteImage), or any embedded-graphics image with `GetPixel`, such as `tinybmp`'s
/// `Bmp`. Its colours are taken to be sRGB, and not to change while it is borrowed.
///
/// ```
/// # use embedded_raytracer::{Material, Object, Point3, Texels, Texture};
/// static HALVES: Texture<Texels> = Texture::globe(Texels::new(&[255, 0, 0, 0, 0, 255], 2));
/// static BALL: Object =
///     Object::sphere(Point3::ZERO, 1.0).with_material(Material::WHITE.with_pattern(&HALVES));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Texture<I> {
    image: I,
    mapping: Mapping,
}

#[derive(Clone, Copy, Debug)]
enum Mapping {
    Flat,
    Globe,
    Wrapped,
}

impl<I> Texture<I> {
    /// Shows the picture upright and whole from the object's +z side: for a quad or a dial.
    pub const fn flat(image: I) -> Self {
        let mapping = Mapping::Flat;
        Self { image, mapping }
    }

    /// Takes the picture as a map in longitude and latitude, with north at +y and its middle at +z.
    pub const fn globe(image: I) -> Self {
        let mapping = Mapping::Globe;
        Self { image, mapping }
    }

    /// Wraps the picture once around the object's y axis, with its middle at +z: for a label.
    pub const fn wrapped(image: I) -> Self {
        let mapping = Mapping::Wrapped;
        Self { image, mapping }
    }
}

impl<N: Number, I> Pattern<N> for Texture<I>
where
    I: GetPixel<Color: Into<Rgb888>> + OriginDimensions + Sync,
{
    fn is_constant(&self) -> bool {
        true
    }

    fn color(&self, at: Vector<N::Unit>) -> Rgb<N::Level> {
        let Vector { x, y, z } = at.map(|c| c.to_q15().clamp(-1 << 15, 1 << 15));
        let place = match self.mapping {
            Mapping::Flat => [HALF_TURN + x, HALF_TURN - y],
            Mapping::Wrapped => [HALF_TURN + angle(x, z), HALF_TURN - y],
            Mapping::Globe => latitude_longitude::<N>(Vector::new(x, y, z)),
        };
        texel(&self.image, place)
    }
}

/// The place of a direction on a map whose middle is at +z. All are in steps of 2⁻¹⁵.
#[inline(always)]
pub fn latitude_longitude<N: Number>(Vector { x, y, z }: Vector<i32>) -> [i32; 2] {
    let level = Vector::new(x, 0, z).map(|c| N::from_i32(c << 12));
    let from_axis = N::normalize(level).1.times(2).coarse();
    [HALF_TURN + angle(x, z), 2 * angle(from_axis.to_q15(), y)]
}

/// The nearest texel to a place, which runs from 0 to 2¹⁶ across and down the picture.
#[inline(always)]
pub fn texel<L: Level>(
    image: &(impl GetPixel<Color: Into<Rgb888>> + OriginDimensions),
    [across, down]: [i32; 2],
) -> Rgb<L> {
    let size = image.size();
    let index =
        |share: i32, count: u32| ((share.clamp(0, 0xffff) as u32).wrapping_mul(count) >> 16) as i32;
    let point = Point::new(index(across, size.width), index(down, size.height));
    let color = image.pixel(point).map_or(Rgb888::BLACK, Into::into);
    Rgb::new(color.r(), color.g(), color.b()).map(|code| level(linear(code)))
}

/// The light of an sRGB code, as a [`share`].
#[inline(always)]
pub fn linear(code: u8) -> u16 {
    LINEAR[usize::from(code)]
}

/// A share from 0 to 1 in the 16 bits that tables and baked data hold it in.
pub const fn share(value: f32) -> u16 {
    (value.clamp(0.0, 1.0) * 32768.0 + 0.5) as u16
}

/// A [`share`] as an amount of light.
#[inline(always)]
pub fn level<L: Level>(share: u16) -> L {
    L::from_q12(share.min(1 << 15).into()).halved(3)
}

/// The linear light of each sRGB code.
static LINEAR: [u16; 256] = {
    let mut table = [0; 256];
    let mut code = 0;
    while code < table.len() {
        table[code] = share(srgb_to_linear(code as f32 / 255.0));
        code += 1;
    }
    table
};

const HALF_TURN: i32 = 1 << 15;

/// The angle whose sine and cosine are in the ratio of the two, from minus to plus a half turn.
///
/// Within an eighth of a turn it is a polynomial in the tangent, good to 10⁻⁵ of a radian:
/// Abramowitz and Stegun, "Handbook of Mathematical Functions", section 4.4.
#[inline(always)]
fn angle(sine: i32, cosine: i32) -> i32 {
    let (rise, run) = (sine.unsigned_abs(), cosine.unsigned_abs());
    let tangent = ((rise.min(run) << 15) / rise.max(run).max(1)) as i32;
    let square = (tangent * tangent) >> 15;
    // The terms are scaled so that 2¹⁷ is a half turn.
    let term = |factor: i32, rest: i32| factor + ((rest * square) >> 15);
    let series = term(41_716, term(-13_781, term(7516, term(-3552, 869))));
    let small = (series * tangent + (1 << 16)) >> 17;
    let acute = if rise > run {
        HALF_TURN / 2 - small
    } else {
        small
    };
    let size = if cosine < 0 { HALF_TURN - acute } else { acute };
    if sine < 0 { -size } else { size }
}

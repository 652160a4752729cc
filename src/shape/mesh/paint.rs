//! Colours that vary across a triangle: vertex colours and textures.

use super::leaf::{Leaf, Section};
use crate::bvh::{Steps, field};
use crate::math::{Number, Rgb, Unit};
use crate::texture::{PaletteImage, linear};

/// A mesh's pictures, with the code that reads them. Only [`Mesh::painted`](super::Mesh::painted)
/// names that code.
#[derive(Clone, Copy, Debug)]
pub struct Painter<'a> {
    images: &'a [PaletteImage<'a>],
    read: for<'p> fn(&'p [PaletteImage<'p>], &Leaf<'_>, u32) -> Option<CornerPaint<'p>>,
}

impl<'a> Painter<'a> {
    pub const fn new(images: &'a [PaletteImage<'a>]) -> Self {
        Self { images, read }
    }

    /// What a face has at its corners, if anything.
    #[inline(always)]
    pub fn corners(&self, leaf: &Leaf<'_>, face: u32) -> Option<CornerPaint<'a>> {
        (self.read)(self.images, leaf, face)
    }
}

/// The colours and the places in a picture that a triangle has at its corners.
#[derive(Clone, Copy)]
pub struct CornerPaint<'a> {
    uv: [Spread; 2],
    tints: Rgb<Spread>,
    image: Option<&'a PaletteImage<'a>>,
    /// The shares of light, in three lanes of 16 bits, where the second and the third corner have
    /// these weights.
    shares: fn(&CornerPaint<'_>, i32, i32) -> u64,
}

/// A value of 16 bits at the first corner, and how much more it is at the other two.
#[derive(Clone, Copy, Default)]
struct Spread([i32; 3]);

impl Spread {
    #[inline(always)]
    fn of<const BYTES: usize>(
        records: &[[u8; BYTES]],
        corners: [usize; 3],
        value: impl Fn(&[u8; BYTES]) -> i32,
    ) -> Self {
        let at = |corner: usize| records.get(corners[corner]).map_or(0, &value);
        Self([at(0) << 15, at(1) - at(0), at(2) - at(0)])
    }

    /// The value times 2¹⁵, for weights in steps of 2⁻¹⁵.
    #[inline(always)]
    fn at(&self, second: i32, third: i32) -> i32 {
        let [first, to_second, to_third] = self.0;
        first
            .wrapping_add(to_second.wrapping_mul(second))
            .wrapping_add(to_third.wrapping_mul(third))
    }
}

fn read<'p>(images: &'p [PaletteImage<'p>], leaf: &Leaf<'_>, face: u32) -> Option<CornerPaint<'p>> {
    let corners = leaf.triangle(face)?;
    let image = leaf
        .section::<1>(Section::Textures)
        .get(face as usize)
        .and_then(|index| images.get(usize::from(index[0])));
    let (uvs, tints) = (
        leaf.section::<4>(Section::Uvs),
        leaf.section::<6>(Section::Tints),
    );
    let uv = |axis| Spread::of(uvs, corners, |uv| (field(uv, axis) as i16).into());
    let tint = |channel| Spread::of(tints, corners, |tint| field(tint, channel).into());
    let is_tinted = leaf.has(Section::Tints);
    (image.is_some() || is_tinted).then(|| CornerPaint {
        uv: [uv(0), uv(1)],
        tints: if is_tinted {
            Rgb::new(0, 1, 2).map(tint)
        } else {
            Rgb::default()
        },
        image,
        shares: if is_tinted { tinted } else { texel },
    })
}

#[inline(always)]
fn pack(Rgb { r, g, b }: Rgb<u32>) -> u64 {
    u64::from(r | g << 16) | u64::from(b) << 32
}

#[inline(always)]
fn unpack(shares: u64) -> Rgb<u32> {
    Rgb::new(
        shares as u32 & 0xffff,
        shares as u32 >> 16,
        (shares >> 32) as u32,
    )
}

#[inline(never)]
fn texel(paint: &CornerPaint<'_>, second: i32, third: i32) -> u64 {
    let [u, v] = &paint.uv;
    pack(paint.image.map_or(Rgb::splat(1 << 15), |image| {
        let codes = image.at([u.at(second, third) >> 11, v.at(second, third) >> 11]);
        Rgb::from(*codes).map(|code| linear(code).into())
    }))
}

fn tinted(paint: &CornerPaint<'_>, second: i32, third: i32) -> u64 {
    pack(
        unpack(texel(paint, second, third)).zip(paint.tints, |texel, tint| {
            (texel * (tint.at(second, third) >> 15).clamp(0, 1 << 15) as u32) >> 15
        }),
    )
}

impl CornerPaint<'_> {
    /// The colour where the corners have these weights, which may add up to anything.
    #[inline(always)]
    pub fn at<N: Number>(&self, Steps { x, y, z }: Steps) -> Rgb<N::Level> {
        let total = N::divisor(x.wrapping_add(y).wrapping_add(z));
        let share = |weight| N::divide(weight, total, 15).clamp(0, (1 << 15) - 1);
        unpack((self.shares)(self, share(y), share(z)))
            .map(|share| N::level(N::Unit::from_q15(share as i32)))
    }
}

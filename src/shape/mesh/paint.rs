//! Colours that vary across a triangle: vertex colours and textures.

use super::leaf::{Leaf, Section};
use crate::bvh::{Steps, field};
use crate::math::{Number, Rgb, mul_q15};
use crate::texture::{PaletteImage, level, linear};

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
    /// Each value at the first corner, and how much more it is at the other two.
    uv: [[i32; 3]; 2],
    tints: Option<Rgb<[i32; 3]>>,
    image: Option<&'a PaletteImage<'a>>,
    shares: fn(&CornerPaint<'_>, i32, i32) -> Rgb<u16>,
}

fn read<'p>(images: &'p [PaletteImage<'p>], leaf: &Leaf<'_>, face: u32) -> Option<CornerPaint<'p>> {
    let [a, b, c] = leaf.triangle(face)?;
    let spread =
        |value: &dyn Fn(usize) -> i32| [value(a), value(b) - value(a), value(c) - value(a)];
    let image = leaf
        .section::<1>(Section::Textures)
        .get(face as usize)
        .and_then(|index| images.get(usize::from(index[0])));
    let (uvs, tints) = (
        leaf.section::<4>(Section::Uvs),
        leaf.section::<6>(Section::Tints),
    );
    let uv = |axis| {
        spread(&|vertex| {
            uvs.get(vertex)
                .map_or(0, |uv| i32::from(field(uv, axis) as i16) << 4)
        })
    };
    let tint = |channel| {
        spread(&|vertex| {
            tints
                .get(vertex)
                .map_or(0, |tint| field(tint, channel).into())
        })
    };
    let tints = leaf
        .has(Section::Tints)
        .then(|| Rgb::new(0, 1, 2).map(tint));
    (image.is_some() || tints.is_some()).then(|| CornerPaint {
        uv: [uv(0), uv(1)],
        tints,
        image,
        shares,
    })
}

/// The shares of light where the second and the third corner have these weights, in steps of 2⁻¹⁵.
fn shares(paint: &CornerPaint<'_>, second: i32, third: i32) -> Rgb<u16> {
    let blend = |[first, to_second, to_third]: [i32; 3]| {
        first + mul_q15(to_second, second) + mul_q15(to_third, third)
    };
    let texel = paint.image.map_or(Rgb::splat(1 << 15), |image| {
        Rgb::from(image.at([blend(paint.uv[0]), blend(paint.uv[1])])).map(linear)
    });
    match paint.tints {
        Some(tints) => texel.zip(tints, |texel, tint| {
            ((i32::from(texel) * blend(tint).clamp(0, 1 << 15)) >> 15) as u16
        }),
        None => texel,
    }
}

impl CornerPaint<'_> {
    /// The colour where the corners have these weights, which may add up to anything.
    #[inline(always)]
    pub fn at<N: Number>(&self, weights: Steps) -> Rgb<N::Level> {
        let total = N::divisor(
            weights
                .x
                .wrapping_add(weights.y)
                .wrapping_add(weights.z)
                .max(1),
        );
        let share = |weight| N::divide(weight, total, 15).clamp(0, 1 << 15);
        (self.shares)(self, share(weights.y), share(weights.z)).map(level)
    }
}

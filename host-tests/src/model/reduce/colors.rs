//! Face and vertex colours in place of a texture, where they give the same picture.
//!
//! Many low-polygon models use their texture only as a palette of flat colours and gradients.

use std::collections::HashMap;

use super::footprint::{Footprint, Inspector};
use crate::model::Model;
use crate::model::part::Part;
use crate::model::surface::{Surface, Texture, linear, product};
use crate::scene_file::Triple;

/// How far a blend of vertex colours may be from a texel, in steps of 8-bit sRGB: half a step of
/// red or blue on an RGB565 panel.
const TOLERANCE: u8 = 4;
/// The same for a model that is to be simplified. Its colours then blend where faces merge, while
/// its texture coordinates would stray into the palette's other colours.
const TOLERANCE_IF_SIMPLIFIED: u8 = 32;

/// What can stand in for the texture on one face.
#[derive(Clone, Copy)]
enum Fit {
    Flat(Triple),
    Blend([Triple; 3]),
    Nothing,
}

/// A face that shows one colour gets that. Blends are not exact, so they are used only where
/// that does away with a whole texture.
pub fn replace_textures(model: &mut Model, will_be_simplified: bool) {
    let tolerance = if will_be_simplified {
        TOLERANCE_IF_SIMPLIFIED
    } else {
        TOLERANCE
    };
    let texture_of = |part: &Part| {
        let texture = Surface::among(&model.surfaces, part.surface)
            .texture
            .as_ref();
        texture.filter(|_| !part.vertices.uvs.is_empty())
    };
    let (mut inspector, mut blends_will_do) = (Inspector::new(), HashMap::new());
    let mut fits = Vec::new();
    for part in &model.parts {
        fits.push(texture_of(part).map(|texture| {
            let may_blend = blends_will_do.entry(texture.identity()).or_insert(true);
            let keeps_texture = will_be_simplified && is_finely_divided(texture, part);
            let fit_of = |&triangle: &[u32; 3]| {
                let fit = match keeps_texture {
                    true => Fit::Nothing,
                    false => fit(
                        texture,
                        part,
                        triangle,
                        may_blend.then_some(tolerance),
                        &mut inspector,
                    ),
                };
                *may_blend &= !matches!(fit, Fit::Nothing);
                fit
            };
            (
                texture,
                part.triangles.iter().map(fit_of).collect::<Vec<_>>(),
            )
        }));
    }
    for (part, fits) in std::mem::take(&mut model.parts).into_iter().zip(fits) {
        match fits {
            Some((texture, fits)) => model.parts.extend(split(
                part,
                texture,
                &fits,
                blends_will_do[&texture.identity()],
            )),
            None => model.parts.push(part),
        }
    }
    model.parts.retain(|part| !part.triangles.is_empty());
}

/// Whether the faces cut a real picture into pieces of a few texels, as those of a scan do. Each
/// piece is then near a blend, but the picture would be lost with the vertices.
fn is_finely_divided(texture: &Texture, part: &Part) -> bool {
    const MANY_FACES: usize = 2000;
    const FEW_TEXELS: f32 = 16.0;
    let footprints = part
        .triangles
        .iter()
        .map(|&triangle| Footprint::new(texture, part.uvs(triangle), 1.0));
    let small =
        footprints.filter(|footprint| footprint.area() > 0.0 && footprint.span() < FEW_TEXELS);
    small.count() > MANY_FACES.max(part.triangles.len() / 2)
}

/// It tries a blend only if there is a `tolerance`.
fn fit(
    texture: &Texture,
    part: &Part,
    triangle: [u32; 3],
    tolerance: Option<u8>,
    inspector: &mut Inspector,
) -> Fit {
    let footprint = Footprint::new(texture, part.uvs(triangle), 1.0);
    let mut first = None;
    if inspector.all(texture, &footprint, |_, [rgb @ .., _]| {
        *first.get_or_insert(rgb) == rgb
    }) {
        return Fit::Flat(linear(first.unwrap_or_default()));
    }
    // The product of two blends is not a blend.
    let tints = triangle.map(|index| part.vertices.colors.get(index as usize));
    let Some(tolerance) = tolerance.filter(|_| tints[0] == tints[1] && tints[1] == tints[2]) else {
        return Fit::Nothing;
    };
    let corners = footprint.0.map(|corner| {
        let within = |axis: usize| {
            let cells = footprint.cells(axis);
            (corner[axis].floor() as i32).clamp(*cells.start(), *cells.end())
        };
        let [rgb @ .., _] = texture.texel([0, 1].map(within));
        linear(rgb)
    });
    let is_near = |at, [rgb @ .., _]: [u8; 4]| {
        let weights = footprint.weights_at(at);
        let low = linear(rgb.map(|code| code.saturating_sub(tolerance)));
        let high = linear(rgb.map(|code| code.saturating_add(tolerance)));
        (0..3).all(|channel| {
            let blend: f32 = (0..3)
                .map(|corner| corners[corner][channel] * weights[corner])
                .sum();
            (low[channel] - 1e-5..=high[channel] + 1e-5).contains(&blend)
        })
    };
    if inspector.all(texture, &footprint, is_near) {
        Fit::Blend(corners)
    } else {
        Fit::Nothing
    }
}

/// The faces that still need the texture, and those that have colours instead.
fn split(part: Part, texture: &Texture, fits: &[Fit], uses_blends: bool) -> Vec<Part> {
    // Both kinds of face in one mesh cost a few bytes for each, which the spared texels must repay.
    const BYTES_PER_MIXED_FACE: f32 = 2.0;
    let faces = part.triangles.iter().zip(fits);
    let flat = faces.filter(|(_, fit)| matches!(fit, Fit::Flat(_)));
    let spared: f32 = flat
        .map(|(&triangle, _)| Footprint::new(texture, part.uvs(triangle), 1.0).area())
        .sum();
    if !uses_blends && spared < BYTES_PER_MIXED_FACE * fits.len() as f32 {
        return vec![part];
    }
    let (mut textured, mut colored, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    for (&triangle, &fit) in part.triangles.iter().zip(fits) {
        match fit {
            Fit::Flat(color) => colors.extend([color; 3]),
            Fit::Blend(corners) if uses_blends => colors.extend(corners),
            _ => {
                textured.push(triangle);
                continue;
            }
        }
        colored.push(triangle);
    }
    if colored.is_empty() {
        return vec![part];
    }
    let mut colored = part.with_loose_triangles(&colored);
    for (color, &tint) in colors.iter_mut().zip(&colored.vertices.colors) {
        *color = product(*color, tint);
    }
    (colored.vertices.colors, colored.vertices.uvs) = (colors, Vec::new());
    vec![part.with_triangles(textured), colored]
}

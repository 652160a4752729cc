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

/// What can stand in for the texture on one face.
#[derive(Clone, Copy)]
enum Fit {
    Flat(Triple),
    Blend([Triple; 3]),
    Nothing,
}

/// A face that shows one colour always gets that. Blends are not exact, so they are used only where
/// that does away with a whole texture.
pub fn replace_textures(model: &mut Model) {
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
            let fit_of = |&triangle: &[u32; 3]| {
                let fit = fit(texture, part, triangle, *may_blend, &mut inspector);
                *may_blend &= !matches!(fit, Fit::Nothing);
                fit
            };
            (
                texture.identity(),
                part.triangles.iter().map(fit_of).collect::<Vec<_>>(),
            )
        }));
    }
    for (part, fits) in std::mem::take(&mut model.parts).into_iter().zip(fits) {
        match fits {
            Some((texture, fits)) => {
                model
                    .parts
                    .extend(split(part, &fits, blends_will_do[&texture]))
            }
            None => model.parts.push(part),
        }
    }
    model.parts.retain(|part| !part.triangles.is_empty());
}

fn fit(
    texture: &Texture,
    part: &Part,
    triangle: [u32; 3],
    may_blend: bool,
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
    if !may_blend || tints[0] != tints[1] || tints[1] != tints[2] {
        return Fit::Nothing;
    }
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
        let low = linear(rgb.map(|code| code.saturating_sub(TOLERANCE)));
        let high = linear(rgb.map(|code| code.saturating_add(TOLERANCE)));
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
fn split(part: Part, fits: &[Fit], uses_blends: bool) -> Vec<Part> {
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

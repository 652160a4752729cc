//! Faces over which a texture repeats more often than the core's coordinates reach.

use anyhow::Result;

use crate::model::part::{Part, Uv};
use crate::model::surface::{Surface, Texture, product};
use crate::model::{Model, check_triangle_count};

/// The core takes coordinates within ±8. A face this wide is within that after [`near_zero`].
const WIDEST: f32 = 6.0;
/// A face this wide has several repeats in each pixel, and gets their mean colour.
const TOO_WIDE_TO_SEE: f32 = 1024.0;

/// Coordinates that show the same texels as `uvs`, and are as near to 0 as can be.
pub fn near_zero(texture: &Texture, uvs: [Uv; 3]) -> [Uv; 3] {
    let shifts = [0, 1].map(|axis| {
        let [a, b, c] = uvs.map(|uv| uv[axis]);
        texture.wrap[axis].shift(a.min(b).min(c), a.max(b).max(c))
    });
    uvs.map(|uv| [uv[0] - shifts[0], uv[1] - shifts[1]])
}

/// Halves every edge that is too wide. Whether it is depends on the edge alone, so the faces on its
/// two sides still meet.
pub fn split_wide_faces(model: &mut Model) -> Result<()> {
    let (mut count, mut blurred) = (model.triangle_count(), Vec::new());
    for part in model
        .parts
        .iter_mut()
        .filter(|part| !part.vertices.uvs.is_empty())
    {
        let (mut waiting, mut too_wide) = (std::mem::take(&mut part.triangles), Vec::new());
        while let Some(mut triangle) = waiting.pop() {
            let (edge, width) = widest_edge(part.uvs(triangle));
            if width <= WIDEST {
                part.triangles.push(triangle);
            } else if width > TOO_WIDE_TO_SEE {
                too_wide.push(triangle);
            } else {
                triangle.rotate_left(edge);
                let [a, b, c] = triangle;
                let middle = part.vertices.push_blend(&[(a, 0.5), (b, 0.5)]);
                waiting.extend([[a, middle, c], [middle, b, c]]);
                count += 1;
                check_triangle_count(count)?;
            }
        }
        part.triangles.reverse();
        if let Some(texture) = &Surface::among(&model.surfaces, part.surface).texture
            && !too_wide.is_empty()
        {
            blurred.push(in_mean_color(part.with_triangles(too_wide), texture));
        }
    }
    model.parts.extend(blurred);
    model.parts.retain(|part| !part.triangles.is_empty());
    Ok(())
}

/// The corner at which it starts, and its width along u or v.
fn widest_edge(uvs: [Uv; 3]) -> (usize, f32) {
    let width = |corner: usize| {
        let (from, to) = (uvs[corner], uvs[(corner + 1) % 3]);
        (corner, (to[0] - from[0]).abs().max((to[1] - from[1]).abs()))
    };
    [1, 2]
        .map(width)
        .into_iter()
        .fold(width(0), |a, b| if b.1 > a.1 { b } else { a })
}

fn in_mean_color(mut part: Part, texture: &Texture) -> Part {
    const SIDE: usize = 16;
    let places = (0..SIDE * SIDE)
        .map(|index| [index % SIDE, index / SIDE].map(|step| (step as f32 + 0.5) / SIDE as f32));
    let mean = [0, 1, 2].map(|channel| {
        places
            .clone()
            .map(|uv| texture.color_at(uv)[channel])
            .sum::<f32>()
            / (SIDE * SIDE) as f32
    });
    let vertices = &mut part.vertices;
    vertices.uvs.clear();
    vertices.colors.resize(vertices.len(), [1.0; 3]);
    for color in &mut vertices.colors {
        *color = product(*color, mean);
    }
    part
}

//! Cutting the holes of alpha masks into the geometry, so that the core needs to know of none.
//!
//! A face that is partly clear is cut to the rectangles of texels that are not. Where texels are
//! smaller than pixels, squares of several stand in for them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::View;
use super::footprint::{Footprint, Inspector};
use crate::model::part::Part;
use crate::model::surface::{Mask, Surface};
use crate::model::{Model, check_triangle_count};

/// The triangles that masks may add to a model. Past this, their outlines get coarser.
const MOST_ADDED: usize = 200_000;
/// The most cells across one face.
const FINEST: f32 = 256.0;

/// A face that is partly clear.
struct Ragged {
    part: usize,
    triangle: [u32; 3],
    /// The side of the squares that it is cut along, in texels.
    cell: f32,
}

/// The cells from `low` up to but not including `high`.
#[derive(Clone, Copy)]
struct Rectangle {
    low: [i32; 2],
    high: [i32; 2],
}

/// A corner of a piece of a face: its place among the cells, and the weights of the face's corners.
type Corner = ([f32; 2], [f32; 3]);

pub fn cut(model: &mut Model, view: View, most_triangles: usize) -> Result<()> {
    let ragged = take_ragged_faces(model, view);
    if ragged.is_empty() {
        return Ok(());
    }
    // A rectangle mostly becomes two triangles.
    let allowed = (MOST_ADDED.min(most_triangles) / 2).max(4 * ragged.len());
    let mut coarseness = 1.0;
    let pieces = loop {
        let (mut left, mut looks_left) = (allowed, 1usize << 26);
        let pieces = ragged.iter().map(|face| {
            let part = &model.parts[face.part];
            let mask = model.surface_of(part).mask.as_ref()?;
            let cell = face.cell * coarseness;
            let footprint = Footprint::new(&mask.texture, part.uvs(face.triangle), cell);
            looks_left = looks_left.checked_sub(footprint.span().powi(2) as usize)?;
            let rectangles = opaque_rectangles(mask, &footprint, cell);
            left = left.checked_sub(rectangles.len())?;
            Some((footprint, rectangles))
        });
        match pieces.collect::<Option<Vec<_>>>() {
            Some(pieces) => break pieces,
            None => coarseness *= 2.0,
        }
    };
    for (face, (footprint, rectangles)) in ragged.iter().zip(pieces) {
        for rectangle in rectangles {
            add_piece(
                &mut model.parts[face.part],
                face.triangle,
                clip(&footprint, rectangle),
            );
        }
    }
    ensure!(
        model.triangle_count() > 0,
        "its textures make all of it transparent"
    );
    check_triangle_count(model.triangle_count())
}

/// Removes every face that is not wholly opaque from its part.
fn take_ragged_faces(model: &mut Model, view: View) -> Vec<Ragged> {
    let (pose, mut inspector, mut ragged) =
        (model.skeleton.pose(None, 0.0), Inspector::new(), Vec::new());
    for (index, part) in model.parts.iter_mut().enumerate() {
        let mask = Surface::among(&model.surfaces, part.surface).mask.as_ref();
        let Some(Mask { texture, cutoff }) = mask.filter(|_| !part.vertices.uvs.is_empty()) else {
            continue;
        };
        let (shape, mut whole) = (pose.shape(part, &pose.transform_of(part)), Vec::new());
        for &triangle in &part.triangles {
            let footprint = Footprint::new(texture, part.uvs(triangle), 1.0);
            if inspector.all(texture, &footprint, |_, texel| texel[3] >= *cutoff) {
                whole.push(triangle);
                continue;
            }
            let texels_per_unit = (footprint.area() / shape.face(triangle).area() as f32).sqrt();
            let per_pixel = (texels_per_unit / view.pixels_per_unit).min(footprint.span() / 8.0);
            // Powers of two, so that neighbours are mostly cut along the same lines.
            let cell = per_pixel
                .log2()
                .floor()
                .max((footprint.span() / FINEST).log2().ceil())
                .max(0.0)
                .exp2();
            ragged.push(Ragged {
                part: index,
                triangle,
                cell,
            });
        }
        drop(shape);
        part.triangles = whole;
    }
    ragged
}

/// Runs of opaque cells along rows, each joined with the like runs below it.
fn opaque_rectangles(mask: &Mask, footprint: &Footprint, cell: f32) -> Vec<Rectangle> {
    let (mut done, mut open) = (Vec::<Rectangle>::new(), BTreeMap::<_, usize>::new());
    for row in footprint.cells(1) {
        let is_opaque = |column: i32| {
            let texel = [column, row].map(|index| ((index as f32 + 0.5) * cell).floor() as i32);
            mask.texture.texel(texel)[3] >= mask.cutoff
        };
        let columns = footprint.columns_in(row);
        let cells: Vec<_> = columns
            .clone()
            .map(|column| (column, is_opaque(column)))
            .collect();
        let mut continued = BTreeMap::new();
        for run in cells.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            // A run that reaches the face's edge may as well go on, and is then like more others.
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let left = if first == *columns.start() {
                i32::MIN
            } else {
                first
            };
            let right = if last == *columns.end() {
                i32::MAX
            } else {
                last + 1
            };
            let index = open.get(&(left, right)).copied().unwrap_or_else(|| {
                let top = if row == *footprint.cells(1).start() {
                    i32::MIN
                } else {
                    row
                };
                done.push(Rectangle {
                    low: [left, top],
                    high: [right, row],
                });
                done.len() - 1
            });
            done[index].high[1] = if row == *footprint.cells(1).end() {
                i32::MAX
            } else {
                row + 1
            };
            continued.insert((left, right), index);
        }
        open = continued;
    }
    done
}

/// The convex piece of a face that lies in `rectangle` (Sutherland and Hodgman, 1974).
fn clip(footprint: &Footprint, rectangle: Rectangle) -> Vec<Corner> {
    let weights = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mut outline: Vec<Corner> = footprint.0.into_iter().zip(weights).collect();
    for axis in 0..2 {
        for (limit, inwards) in [(rectangle.low[axis], 1.0), (rectangle.high[axis], -1.0)] {
            let depth = |corner: &Corner| (corner.0[axis] - limit as f32) * inwards;
            let mut kept = Vec::new();
            for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                kept.extend(Some(*from).filter(|from| depth(from) >= 0.0));
                if depth(from) * depth(to) < 0.0 {
                    let share = depth(from) / (depth(from) - depth(to));
                    kept.push((between(from.0, to.0, share), between(from.1, to.1, share)));
                }
            }
            outline = kept;
        }
    }
    outline
}

fn between<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
}

fn add_piece(part: &mut Part, triangle: [u32; 3], outline: Vec<Corner>) {
    let vertex = |(_, weights): Corner| {
        part.vertices
            .push_blend(&[0, 1, 2].map(|corner| (triangle[corner], weights[corner])))
    };
    let indices: Vec<_> = outline.into_iter().map(vertex).collect();
    part.triangles.extend(
        (2..indices.len()).map(|corner| [indices[0], indices[corner - 1], indices[corner]]),
    );
}

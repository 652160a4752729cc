//! A mesh of version 1. Its table is a palette, and each leaf has up to eight triangles:
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 1, 1 | The number of vertices; that of triangles, with the flags |
//! | 7 for each vertex | Three `i16` steps, and a byte that only speeds up tracing |
//! | 2 for each triangle | Three indices of five bits |
//! | 4 for each vertex if smooth, or else for each triangle | A normal |
//! | 2 for each triangle, if coloured | An index into the palette |

use anyhow::{Context, Result};
use embedded_raytracer::{Face, Mesh, Vec3};

use super::container::{Container, Grid, Reader};

const TRIANGLE_COUNT: u8 = 15;
const SMOOTH: u8 = 1 << 4;
const COLORED: u8 = 1 << 5;
/// In place of an index, for a face in the object's own colour.
const NO_COLOR: u16 = u16::MAX;

pub fn bake_again(mut old: Container) -> Result<(Vec<u8>, String)> {
    let (mut faces, mut palette) = (Vec::new(), Vec::new());
    while !old.leaves.is_empty() {
        faces.extend(leaf(&mut old.leaves, old.grid)?);
    }
    while !old.table.is_empty() {
        palette.push(old.table.color()?);
    }
    let mut room = vec![0; Mesh::room(faces.len())];
    let bytes = Mesh::bake(&faces, &palette, &mut room)?.to_vec();
    Ok((bytes, format!("a mesh of {} triangles", faces.len())))
}

fn leaf(reader: &mut Reader, grid: Grid) -> Result<Vec<Face>> {
    let [vertices, flags] = reader.array(u8::from_le_bytes)?;
    let (triangles, is_smooth) = (flags & TRIANGLE_COUNT, flags & SMOOTH != 0);
    let points = list(vertices, || {
        let steps = reader.array(i16::from_le_bytes)?;
        reader.take(1)?;
        Ok(grid.point(steps.map(f32::from)))
    })?;
    let corners = list(triangles, || {
        let [packed] = reader.array(u16::from_le_bytes)?;
        let indices = [0, 5, 10].map(|shift| usize::from(packed >> shift & 31));
        let is_sound = indices.iter().all(|&index| index < points.len());
        (is_sound.then_some(indices)).context("a triangle names a vertex that is not there")
    })?;
    let normals = list(if is_smooth { vertices } else { triangles }, || {
        reader.array(i16::from_le_bytes).map(normal)
    })?;
    let colors = list(triangles, || match flags & COLORED {
        0 => Ok([NO_COLOR]),
        _ => reader.array(u16::from_le_bytes),
    })?;
    let face = |(indices, [color]): ([usize; 3], [u16; 1])| Face {
        corners: indices.map(|index| points[index]),
        normals: is_smooth.then(|| indices.map(|index| normals[index])),
        color: (color != NO_COLOR).then_some(color),
    };
    Ok(corners.into_iter().zip(colors).map(face).collect())
}

fn list<T>(count: u8, mut read: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
    (0..count).map(|_| read()).collect()
}

/// A direction from its place on the octahedron |x| + |y| + |z| = 1, whose lower half is folded
/// out into the corners of a square.
fn normal(place: [i16; 2]) -> Vec3 {
    let [x, y] = place.map(|steps| f32::from(steps) / f32::from(i16::MAX));
    let z = 1.0 - x.abs() - y.abs();
    if z < 0.0 {
        Vec3::new((1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y), z)
    } else {
        Vec3::new(x, y, z)
    }
}

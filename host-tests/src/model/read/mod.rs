//! A reader for each format of model file.

mod files;
mod gltf;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod stl;
mod threemf;
mod wavefront;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Model;
use crate::input;
use crate::scene_file::Triple;
use files::Files;

type Reader = fn(Vec<u8>, &mut Files) -> Result<Model>;

/// The reader that the name of a file calls for.
pub fn reader_for(path: &Path) -> Option<Reader> {
    match input::extension(path).as_str() {
        "glb" | "gltf" => Some(gltf::parse),
        "obj" => Some(obj::parse),
        "stl" => Some(stl::parse),
        "ply" => Some(ply::parse),
        "3mf" => Some(threemf::parse),
        _ => None,
    }
}

/// Reads `bytes`, which came from `path`, and adds the other files that it looks for to `inputs`.
pub fn parse(path: &Path, bytes: Vec<u8>, inputs: &mut Vec<PathBuf>) -> Result<Model> {
    let reader =
        reader_for(path).with_context(|| format!("only {} files are models", Model::FORMATS))?;
    let mut files = Files::beside(path, inputs);
    let model = reader(bytes, &mut files)?;
    Ok(Model {
        omissions: files.omissions,
        ..model
    })
}

/// An origin near `positions` if they are far out, as in a map, and the positions relative to it.
fn localize(positions: Vec<[f64; 3]>) -> (Triple, Vec<Triple>) {
    // Up to this many times its size from zero, f32 keeps a model finer than a mesh's grid does.
    const FAR: f64 = 128.0;
    let spans = [0, 1, 2].map(|axis| {
        let along = positions.iter().map(|position| position[axis]);
        along.fold((f64::MAX, f64::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        })
    });
    let size = spans
        .iter()
        .map(|(low, high)| high - low)
        .fold(0.0, f64::max);
    let middle = spans.map(|(low, high)| low.midpoint(high) as f32);
    let is_far = middle.iter().any(|&at| f64::from(at.abs()) > FAR * size);
    let origin = if is_far && middle.iter().all(|at| at.is_finite()) {
        middle
    } else {
        [0.0; 3]
    };
    let relative = |position: &[f64; 3]| {
        [0, 1, 2].map(|axis| (position[axis] - f64::from(origin[axis])) as f32)
    };
    (origin, positions.iter().map(relative).collect())
}

/// A texture coordinate whose v runs up from the bottom, as in every format but glTF.
fn from_bottom([u, v]: [f32; 2]) -> [f32; 2] {
    [u, 1.0 - v].map(finite_or_zero)
}

fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

//! glTF 2.0 files, as JSON or as GLB: the default scene, with its materials, skins and clips.

mod accessor;
mod clips;
mod materials;
mod nodes;
mod primitives;
mod source;

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::files::Files;
use crate::limits;
use crate::model::part::Part;
use crate::model::pose::{Shape, cofactors};
use crate::model::skeleton::{Skeleton, Skin};
use crate::model::{Model, check_triangle_count};
use materials::Materials;
use nodes::Tree;
use source::Source;

/// Counts the numbers that are copied out of the buffers. Any number of things can share one
/// accessor, so a small file could otherwise ask for any amount of memory.
#[derive(Default)]
struct Tally(u64);

impl Tally {
    fn add(&mut self, numbers: usize) -> Result<()> {
        self.0 = self.0.saturating_add(numbers as u64);
        limits::check(
            self.0,
            "numbers or more in its vertices and keyframes",
            limits::MODEL_NUMBERS,
        )
    }
}

pub fn parse(bytes: Vec<u8>, files: &mut Files) -> Result<Model> {
    let source = Source::new(&bytes, files)?;
    let mut tally = Tally::default();
    let tree = Tree::new(&source)?;
    let shown = tree.shown_primitives(&source, files)?;
    let counts = shown
        .iter()
        .map(|shown| primitives::triangle_count(&source, shown.primitive));
    check_triangle_count(counts.sum::<Result<usize>>()?)?;

    let nodes = tree.nodes(&source, &mut tally)?;
    let skins = tree.skins(&source, &mut tally)?;
    let clips = clips::read(&source, &tree, &nodes, &mut tally)?;
    let (mut materials, mut parts) = (Materials::default(), Vec::new());
    for shown in shown {
        let look = shown
            .primitive
            .material
            .map(|index| materials.look(&source, index, files));
        let look = look.transpose()?;
        let skin = shown.skin.map(|skin| &skins[skin]);
        let part = primitives::read(&source, shown.primitive, look, skin, &mut tally, files)
            .with_context(|| format!("mesh {}", shown.mesh))?;
        let part = Part {
            node: Some(shown.node),
            skin: shown.skin.filter(|_| !part.vertices.influences.is_empty()),
            ..part
        };
        match part.skin.and_then(|skin| rigid_pieces(&part, &skins[skin])) {
            Some(pieces) => parts.extend(pieces),
            None => parts.push(part),
        }
    }
    // One side is glTF's default, so it is a choice only in a file that has both kinds.
    let is_double_sided = |material: &gltf::json::Material| material.double_sided;
    let all = &source.root.materials;
    if all.iter().any(is_double_sided) && !all.iter().all(is_double_sided) {
        files.omit("the hiding of one-sided faces from behind");
    }
    parts.retain(|part| !part.triangles.is_empty());
    Ok(Model {
        parts,
        surfaces: materials.surfaces,
        skeleton: Skeleton {
            nodes,
            skins,
            clips,
        },
        has_highlights: true,
        ..Model::default()
    })
}

/// A skinned part as one part for each joint, if no triangle of it bends. Many robots and blocky
/// figures are made so, and they then need no frames baked ahead.
fn rigid_pieces(part: &Part, skin: &Skin) -> Option<Vec<Part>> {
    let sole_joint = |index: u32| {
        let (joint, weight) = part.vertices.influences[index as usize][0];
        (weight > 0.999 && part.vertices.morphs.is_empty()).then_some(joint)
    };
    let mut by_joint = BTreeMap::<_, Vec<_>>::new();
    for &triangle in &part.triangles {
        let [a, b, c] = triangle.map(sole_joint);
        by_joint
            .entry(a.filter(|_| a == b && b == c)?)
            .or_default()
            .push(triangle);
    }
    let pieces = by_joint.into_iter().map(|(joint, triangles)| {
        let (node, bind) = skin[usize::from(joint)];
        let mut piece = part.with_triangles(triangles);
        let vertices = &mut piece.vertices;
        let mut shape = Shape {
            positions: std::mem::take(&mut vertices.positions).into(),
            normals: std::mem::take(&mut vertices.normals).into(),
            is_mirrored: cofactors(&bind).1 < 0.0,
        };
        shape.map(|_| bind);
        for triangle in &mut piece.triangles {
            *triangle = shape.face(*triangle).indices;
        }
        (vertices.positions, vertices.normals) = (shape.positions.into(), shape.normals.into());
        vertices.influences.clear();
        (piece.node, piece.skin) = (Some(node), None);
        piece
    });
    Some(pieces.collect())
}

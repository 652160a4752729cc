//! Sorting the parts of a model into the pieces that become objects.

use std::collections::HashMap;

use anyhow::Result;
use embedded_raytracer::Transform;

use super::Finish;
use super::joints::Joints;
use super::mesh::Faces;
use crate::limits;
use crate::model::Model;
use crate::model::part::Part;
use crate::model::pose::{Face, Pose, Shape};
use crate::model::reduce::Atlases;
use crate::scene_file::{Color, Material};

/// The textures that one mesh can number.
const TEXTURES_PER_MESH: usize = 255;

/// The parts that go into one mesh.
pub struct Plan<'a> {
    pub model: &'a Model,
    atlases: &'a Atlases,
    /// The index of each part, and the map from its space to the piece's.
    parts: Vec<(usize, Transform)>,
    /// The moving node that it hangs on.
    pub anchor: Option<usize>,
    pub bends: bool,
    pub finish: Finish,
    /// Indices into the atlases.
    pub textures: Vec<usize>,
}

/// A part that has no area in `pose`, or is flattened by a node that never moves, is left out.
pub fn plan<'a>(
    model: &'a Model,
    atlases: &'a Atlases,
    joints: &Joints,
    pose: &Pose,
) -> Result<Vec<Plan<'a>>> {
    let (mut plans, mut index_of) = (Vec::new(), HashMap::new());
    for (index, part) in model.parts.iter().enumerate() {
        let ((anchor, transform), bends) = (joints.anchor_of(part), joints.bends(part));
        let shape = pose.shape(part, &transform);
        let is_flattened = anchor.is_some_and(|node| pose.transform_at(node).inverse().is_none());
        if is_flattened
            || !part
                .triangles
                .iter()
                .any(|&triangle| shape.face(triangle).has_area())
        {
            continue;
        }
        let material = model.surface_of(part).material.clone();
        let finish = match part.surface {
            Some(_) if model.has_own_materials => Finish::Own(material),
            _ => Finish::Default(Material {
                color: Color::WHITE,
                ..material
            }),
        };
        let texture = atlases.of_part.get(&index).copied();
        let key = (
            anchor,
            bends,
            format!("{finish:?}"),
            texture.unwrap_or(0) / TEXTURES_PER_MESH,
        );
        let place = *index_of.entry(key).or_insert(plans.len());
        if place == plans.len() {
            plans.push(Plan {
                model,
                atlases,
                parts: Vec::new(),
                anchor,
                bends,
                finish,
                textures: Vec::new(),
            });
        }
        let plan = &mut plans[place];
        plan.parts.push((index, transform));
        plan.textures
            .extend(texture.filter(|texture| !plan.textures.contains(texture)));
    }
    limits::check(plans.len() as u64, "objects in it", limits::OBJECTS)?;
    Ok(plans)
}

impl<'a> Plan<'a> {
    pub fn parts(&self) -> impl Iterator<Item = &'a Part> {
        self.parts
            .iter()
            .map(|&(index, _)| &self.model.parts[index])
    }

    pub fn triangle_count(&self) -> usize {
        self.parts().map(|part| part.triangles.len()).sum()
    }

    /// The vertices of each part in a pose, in the piece's space.
    pub fn shapes(&self, pose: &Pose) -> impl Iterator<Item = std::sync::Arc<Shape<'a>>> {
        self.parts()
            .zip(&self.parts)
            .map(|(part, (_, transform))| pose.shape(part, transform))
    }

    pub fn faces(&self, pose: &Pose) -> Result<Faces> {
        let has_colors = matches!(self.finish, Finish::Default(_));
        let mut faces = Faces::with_capacity(self.triangle_count() + 2);
        for ((part, shape), (index, _)) in self.parts().zip(self.shapes(pose)).zip(&self.parts) {
            let color = if has_colors {
                self.model.surface_of(part).material.color
            } else {
                Color::WHITE
            };
            let atlas = self.atlases.of_part.get(index).and_then(|atlas| {
                let number = self.textures.iter().position(|texture| texture == atlas)?;
                Some((number as u8, &self.atlases.all[*atlas]))
            });
            let tints = &part.vertices.colors;
            let all = part.triangles.iter().map(|&triangle| shape.face(triangle));
            for face in all.filter(|face| self.bends || face.has_area()) {
                let tints =
                    (!tints.is_empty()).then(|| face.indices.map(|index| tints[index as usize]));
                let texture =
                    atlas.map(|(number, atlas)| (number, atlas.place(part.uvs(face.indices))));
                faces.push(&face, color.0, tints, texture)?;
            }
        }
        // A texture lies over the box around a mesh's corners, which a face with no area can widen.
        for corner in self.model.texture_box.into_iter().flatten() {
            let point = Face {
                indices: [0; 3],
                corners: [corner; 3],
                normals: None,
            };
            faces.push(&point, Color::WHITE.0, None, None)?;
        }
        Ok(faces)
    }
}

//! Turning a model into meshes for the core.
//!
//! A mesh has many colours but one finish, and moves as a whole. So a model becomes one piece for
//! each finish on each joint.

mod flipbooks;
mod joints;
mod mesh;
mod pieces;

use anyhow::{Result, ensure};
use embedded_raytracer::{Joint, Transform};

pub use super::reduce::{Detail, PalettePicture, View};
use super::reduce::{reduce, shrink_keyframes};
use super::skeleton::{Channel, Clip};
use super::{Model, Wrap};
use crate::scene_file::{Material, Triple};
use joints::Joints;
pub use mesh::BakedMesh;

/// What is wanted of a model.
#[derive(Clone, Debug)]
pub struct Order {
    /// Without them every face has the object's material.
    pub keeps_colors: bool,
    /// The name of a clip and a time in it, to show in place of the model at rest.
    pub pose: Option<(String, f32)>,
    /// The names of the clips that firmware can play.
    pub clips: Vec<String>,
    /// Whether to leave the clips out after all, though the model is split as if they were played.
    pub is_still: bool,
    pub view: View,
}

#[derive(Clone, Debug)]
pub struct BakedModel {
    pub pieces: Vec<Piece>,
    pub textures: Vec<(PalettePicture, [Wrap; 2])>,
    pub joints: Vec<Joint>,
    pub clips: Vec<BakedClip>,
    /// A move that follows the pieces' transforms.
    pub origin: Triple,
}

/// One object of the core.
#[derive(Clone, Debug)]
pub struct Piece {
    pub mesh: BakedMesh,
    /// The model's textures that the mesh numbers from 0.
    pub textures: Vec<usize>,
    pub finish: Finish,
    pub joint: Option<usize>,
    /// Where the pose has it.
    pub transform: Transform,
}

/// The part of a material that is not stored in a mesh.
#[derive(Clone, Debug)]
pub enum Finish {
    /// The keys that the object's material leaves at their defaults come from this one.
    Default(Material),
    /// This takes the place of the object's material.
    Own(Material),
}

#[derive(Clone, Debug)]
pub struct BakedClip {
    pub name: String,
    pub duration: f32,
    /// Their nodes are indices into the joints.
    pub channels: Vec<Channel>,
    pub flipbooks: Vec<Frames>,
}

/// The meshes of one piece during one clip.
#[derive(Clone, Debug)]
pub struct Frames {
    pub piece: usize,
    pub times: Vec<f32>,
    pub meshes: Vec<BakedMesh>,
}

impl BakedModel {
    pub fn triangles(&self) -> usize {
        self.pieces.iter().map(|piece| piece.mesh.triangles).sum()
    }
}

impl Finish {
    /// The material of a piece whose object has `own`.
    pub fn under(&self, own: &Material) -> Material {
        let model = match self {
            Self::Own(material) => return material.clone(),
            Self::Default(material) => material,
        };
        let (mut material, default) = (own.clone(), &Material::DEFAULT);
        macro_rules! inherit {
            ($($key:ident),+) => {$(
                if own.$key == default.$key {
                    material.$key = model.$key;
                }
            )+};
        }
        inherit!(
            emit, specular, shininess, reflect, roughness, fresnel, metal
        );
        if own.transmit == default.transmit {
            inherit!(transmit, ior);
        }
        material
    }
}

impl Model {
    /// Whether it has anything for [`Order::keeps_colors`] to keep.
    pub(crate) fn has_colors(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.surface.is_some() || !part.vertices.colors.is_empty())
    }

    /// Whether [`Order::view`] makes a difference to it.
    pub(crate) fn depends_on_view(&self) -> bool {
        !self.skeleton.clips.is_empty()
            || self.parts.iter().any(|part| !part.vertices.uvs.is_empty())
    }

    /// The triangles in all the frames that are baked ahead at full detail, at most.
    pub(crate) fn triangles_in_frames(&self, order: &Order) -> f64 {
        let played = || {
            self.skeleton
                .clips
                .iter()
                .filter(|clip| order.clips.contains(&clip.name))
        };
        let joints = Joints::new(&self.skeleton, played());
        let bending = self
            .parts
            .iter()
            .filter(|part| joints.bends(part))
            .map(|part| part.triangles.len());
        bending.sum::<usize>() as f64
            * played()
                .map(|clip| flipbooks::count(clip, 1.0) as f64)
                .sum::<f64>()
    }

    /// It takes the model so that a large one can be dropped before its hierarchy is built.
    pub(crate) fn bake(mut self, order: &Order, detail: Detail) -> Result<BakedModel> {
        let keeps_colors = order.keeps_colors || self.has_own_materials;
        let atlases = reduce(&mut self, keeps_colors, order.view, detail)?;
        joints::keep_scales_above_zero(&mut self.skeleton);
        for clip in &mut self.skeleton.clips {
            clip.channels.iter_mut().for_each(shrink_keyframes);
        }

        let clips = &self.skeleton.clips;
        let is_played = |clip: &&Clip| order.clips.contains(&clip.name);
        let posed = order
            .pose
            .as_ref()
            .and_then(|(name, _)| clips.iter().find(|clip| clip.name == *name));
        let pose = self
            .skeleton
            .pose(posed, order.pose.as_ref().map_or(0.0, |pose| pose.1));
        let mut joints = Joints::new(&self.skeleton, clips.iter().filter(is_played).chain(posed));
        let plans = pieces::plan(&self, &atlases, &joints, &pose)?;
        ensure!(
            !plans.is_empty(),
            "it has no face with an area in this pose"
        );
        joints.keep_only_those_above(plans.iter().filter_map(|plan| plan.anchor));

        let played: Vec<_> = clips
            .iter()
            .filter(is_played)
            .filter(|_| !order.is_still)
            .collect();
        let clips = flipbooks::bake_clips(&played, &plans, &joints, order.view, detail.frames)?;
        let (mut faces, mut unbaked) = (Vec::new(), Vec::new());
        for plan in plans {
            faces.push(plan.faces(&pose)?);
            let transform = plan
                .anchor
                .map_or(Transform::IDENTITY, |node| pose.transform_at(node));
            unbaked.push((
                plan.textures,
                plan.finish,
                plan.anchor.and_then(|node| joints.index_of(node)),
                transform,
            ));
        }
        let (joints, origin) = (joints.to_core(), self.origin);
        drop(self);

        let meshes = mesh::bake_each(faces)?.into_iter().zip(unbaked);
        let pieces = meshes.map(|(mesh, (textures, finish, joint, transform))| Piece {
            mesh,
            textures,
            finish,
            joint,
            transform,
        });
        Ok(BakedModel {
            pieces: pieces.collect(),
            textures: atlases
                .all
                .into_iter()
                .map(|atlas| (atlas.picture, atlas.wrap))
                .collect(),
            joints,
            clips,
            origin,
        })
    }
}

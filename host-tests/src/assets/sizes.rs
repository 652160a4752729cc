//! Where the bytes of flash go.

use std::collections::HashSet;
use std::fmt::Write;

use embedded_raytracer::{Clip, Flipbook, Joint, Light, Object, Rig, Scene, Track};

use super::Assets;
use crate::model::bake::BakedModel;
use crate::scene_file::SceneFile;

/// The bytes that a model takes. Structures are counted at their size on the host, which is at
/// least that on a chip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sizes {
    pub meshes: usize,
    pub textures: usize,
    /// The meshes that are baked ahead for clips.
    pub frames: usize,
    /// The objects that show those.
    pub flipbooks: usize,
    /// The rig, with its joints and tracks.
    pub keyframes: usize,
    /// The scene's objects that show it.
    pub objects: usize,
}

impl Sizes {
    /// The sizes of models with so many users each. Bytes that are the same count only the first
    /// time, as they are stored only once.
    pub fn of_each<'a>(models: impl Iterator<Item = (&'a BakedModel, usize)>) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut once = |bytes: &'a Vec<u8>| if seen.insert(bytes) { bytes.len() } else { 0 };
        let sizes = models.map(|(model, users)| {
            let mut sizes = Self {
                meshes: model
                    .pieces
                    .iter()
                    .map(|piece| once(&piece.mesh.bytes))
                    .sum(),
                textures: model
                    .textures
                    .iter()
                    .map(|(picture, _)| once(&picture.indices) + once(&picture.palette))
                    .sum(),
                objects: users * model.pieces.len() * size_of::<Object<f32>>(),
                ..Self::default()
            };
            for clip in &model.clips {
                sizes.keyframes += users * (size_of::<Clip<f32>>() + clip.name.len());
                for channel in &clip.channels {
                    let values = channel
                        .packed()
                        .map_or(size_of_val(&*channel.values), |(steps, _)| {
                            size_of_val(&*steps)
                        });
                    sizes.keyframes += size_of::<Track>() + size_of_val(&*channel.times) + values;
                }
                for frames in &clip.flipbooks {
                    sizes.frames += frames
                        .meshes
                        .iter()
                        .map(|mesh| once(&mesh.bytes))
                        .sum::<usize>();
                    sizes.flipbooks += users
                        * (size_of::<Flipbook<f32>>()
                            + frames.times.len() * (size_of::<Object<f32>>() + size_of::<f32>()));
                }
            }
            if !model.clips.is_empty() {
                sizes.keyframes +=
                    users * size_of::<Rig<f32>>() + model.joints.len() * size_of::<Joint>();
            }
            sizes
        });
        sizes.collect()
    }

    pub fn total(&self) -> usize {
        self.meshes + self.textures + self.frames + self.flipbooks + self.keyframes + self.objects
    }
}

impl std::iter::Sum for Sizes {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            meshes: a.meshes + b.meshes,
            textures: a.textures + b.textures,
            frames: a.frames + b.frames,
            flipbooks: a.flipbooks + b.flipbooks,
            keyframes: a.keyframes + b.keyframes,
            objects: a.objects + b.objects,
        })
    }
}

/// The most that a scene takes without its models and its pictures.
pub fn of_description(scene: &SceneFile) -> usize {
    size_of::<Scene<f32>>()
        + scene.objects.len() * size_of::<Object<f32>>()
        + scene.lights.len() * size_of::<Light>()
}

impl Assets {
    /// The most that a scene takes without its models.
    pub(super) fn flash_beside_models(&self, scene: &SceneFile) -> usize {
        let textures = self.textures.iter().map(|texture| texture.content.bytes());
        of_description(scene) + textures.sum::<usize>()
    }

    fn sizes(&self) -> Vec<Sizes> {
        let mut users = vec![0; self.models.len()];
        self.model_of.values().for_each(|&model| users[model] += 1);
        Sizes::of_each(self.models.iter().map(|model| &model.content).zip(users))
    }

    /// The flash that the clips take, without the bytes of their meshes.
    pub fn rig_bytes(&self) -> usize {
        self.sizes()
            .iter()
            .map(|sizes| sizes.keyframes + sizes.flipbooks)
            .sum()
    }

    /// A few lines for each model and texture. Each starts with a line break.
    pub fn flash_report(&self) -> String {
        let mut report = String::new();
        let mut line = |bytes: usize, what: String| {
            if bytes > 0 {
                let _ = write!(report, "\n{bytes:>9} bytes  {what}");
            }
        };
        for (model, sizes) in self.models.iter().zip(self.sizes()) {
            let (name, model) = (model.file_name().display(), &model.content);
            let meshes = counted(model.pieces.len(), "mesh", "meshes");
            line(
                sizes.meshes,
                format!(
                    "{name}: {} in {meshes}",
                    counted(model.triangles(), "triangle", "triangles")
                ),
            );
            let sides = model
                .textures
                .iter()
                .map(|(picture, _)| format!("{}×{}", picture.width, picture.height()));
            line(
                sizes.textures,
                format!("{name}: textures of {}", Vec::from_iter(sides).join(", ")),
            );
            let clips = model.clips.iter().map(|clip| format!("{:?}", clip.name));
            line(
                sizes.keyframes,
                format!("{name}: keyframes of {}", Vec::from_iter(clips).join(", ")),
            );
            let frames = model
                .clips
                .iter()
                .flat_map(|clip| &clip.flipbooks)
                .map(|frames| frames.meshes.len());
            line(
                sizes.frames + sizes.flipbooks,
                format!(
                    "{name}: {} baked ahead; --clip and --flash make it less",
                    counted(frames.sum(), "frame", "frames")
                ),
            );
        }
        for texture in &self.textures {
            let (width, height) = texture.content.size();
            line(
                texture.content.bytes(),
                format!(
                    "{}: a texture of {width}×{height}",
                    texture.file_name().display()
                ),
            );
        }
        report
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

//! The pictures that a scene file names: those of `texture` keys, and a panorama.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, RgbImage, imageops};

use super::{Asset, Assets, identity};
use crate::model::Model;
use crate::model::bake::PalettePicture;
use crate::scene_file::{Background, Document, Mapping, Shape, Step};
use crate::{input, limits, picture};

/// A picture as it is stored: in a palette if that loses nothing, or if a budget calls for it.
#[derive(Clone, Debug)]
pub enum Picture {
    Rgb(RgbImage),
    Palette(PalettePicture),
}

/// A quad whose texture has holes, which makes it a model: that file, the model and the object.
pub type CutOut = (PathBuf, Model, usize);

impl Picture {
    fn new(picture: RgbImage) -> Self {
        match PalettePicture::exactly(&picture) {
            Some(exact) if exact.bytes() < picture.len() => Self::Palette(exact),
            _ => Self::Rgb(picture),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Rgb(picture) => picture.len(),
            Self::Palette(picture) => picture.bytes(),
        }
    }

    pub fn size(&self) -> (u32, u32) {
        match self {
            Self::Rgb(picture) => picture.dimensions(),
            Self::Palette(picture) => (picture.width, picture.height()),
        }
    }

    /// Makes it take at most about `bytes`, of which a fifth at most goes to its palette.
    fn shrink(&mut self, bytes: usize) {
        let colors = (bytes / 15).clamp(4, 256);
        let (width, height) = self.size();
        let scale = (bytes.saturating_sub(3 * colors) as f32 / (width * height) as f32).sqrt();
        let [width, height] =
            [width, height].map(|side| ((side as f32 * scale) as u32).clamp(1, side));
        let small = match self {
            Self::Rgb(picture) => imageops::thumbnail(picture, width, height),
            Self::Palette(picture) => imageops::thumbnail(&picture.to_rgb(), width, height),
        };
        let texels: Vec<_> = small.pixels().map(|texel| Some(texel.0)).collect();
        *self = Self::Palette(PalettePicture::new(width, &texels, colors));
    }
}

impl Assets {
    /// Reads the panorama and the textures of the objects' own materials.
    pub(super) fn load_textures(
        &mut self,
        document: &Document,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Vec<CutOut>> {
        let scene = &document.scene;
        if let Background::Panorama { image } = &scene.background {
            let place = [Step::Key("background"), Step::Key("image")];
            self.add_texture(document, image, inputs)
                .map_err(|error| document.error_at(&place, error))?;
        }
        let (mut uses, mut index_of) = (Vec::new(), HashMap::new());
        for (user, object) in scene.objects.iter().enumerate() {
            if let Some(name) = scene
                .material_of(object)
                .and_then(|material| material.texture.as_ref())
            {
                let index = *index_of.entry(name).or_insert_with(|| {
                    uses.push((name, Vec::new()));
                    uses.len() - 1
                });
                uses[index].1.push(user);
            }
        }
        let mut cut_outs = Vec::new();
        for (name, users) in uses {
            let made = self.add_for(document, name, &users, inputs);
            cut_outs
                .extend(made.map_err(|error| document.material_error(users[0], "texture", error))?);
        }
        Ok(cut_outs)
    }

    /// Reads the picture that the scene file calls `name`, unless that is known already.
    pub(super) fn add_texture(
        &mut self,
        document: &Document,
        name: &Path,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<()> {
        self.add_for(document, name, &[], inputs).map(drop)
    }

    /// The same, but if it has holes, those of `users` that are quads become models instead.
    fn add_for(
        &mut self,
        document: &Document,
        name: &Path,
        users: &[usize],
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Vec<CutOut>> {
        if users.is_empty() && self.texture_of.contains_key(name) {
            return Ok(Vec::new());
        }
        let file = document.resolve(name);
        inputs.push(file.clone());
        let bytes = input::read(&file, limits::MODEL_FILE_BYTES)?;
        let picture =
            picture::decode(&bytes).with_context(|| format!("cannot read {}", file.display()))?;
        drop(bytes);
        let (picture, known) = (
            Arc::new(picture),
            self.texture_by_file.get(&identity(&file)).copied(),
        );
        self.texels += if known.is_none() {
            picture.pixels().len() as u64
        } else {
            0
        };
        let (count, limit) = (self.texels, limits::PIXELS);
        ensure!(
            count <= limit,
            "the textures have {count} pixels with this one, and the limit is {limit}"
        );

        let mut cut_outs = Vec::new();
        if picture
            .pixels()
            .any(|texel| texel[3] < Model::LEAST_OPAQUE_ALPHA)
        {
            cut_outs.extend(users.iter().filter_map(|&user| {
                let object = &document.scene.objects[user];
                let material = document.scene.material_of(object)?;
                let (&Shape::Quad { corner, u, v }, None | Some(Mapping::Flat)) =
                    (&object.shape, material.mapping)
                else {
                    return None;
                };
                Some((
                    file.clone(),
                    Model::cut_out(corner, u, v, material, picture.clone()).ok()?,
                    user,
                ))
            }));
            if !users.is_empty() && cut_outs.len() == users.len() {
                return Ok(cut_outs);
            }
            let file = file.display();
            self.warnings.push(format!(
                "{file}: not shown: transparency, except on quads and in model files"
            ));
        }
        let index = known.unwrap_or_else(|| {
            self.texture_by_file
                .insert(identity(&file), self.textures.len());
            let content =
                Picture::new(DynamicImage::from(Arc::unwrap_or_clone(picture)).into_rgb8());
            self.textures.push(Asset { file, content });
            self.textures.len() - 1
        });
        self.texture_of.insert(name.into(), index);
        Ok(cut_outs)
    }

    /// Shrinks the pictures alike, if they take more than `room`.
    pub(super) fn fit_textures(&mut self, room: usize) {
        let all: usize = self
            .textures
            .iter()
            .map(|texture| texture.content.bytes())
            .sum();
        for Asset { content, .. } in self.textures.iter_mut().filter(|_| all > room) {
            content.shrink((content.bytes() as f64 * room as f64 / all as f64) as usize);
        }
    }
}

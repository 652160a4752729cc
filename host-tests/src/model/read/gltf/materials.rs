//! glTF's physically based materials, as the nearest that the core has.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::{self, Index};
use image::RgbaImage;

use super::source::{Source, fetch, known};
use crate::model::part::Uv;
use crate::model::read::files::Files;
use crate::model::surface::{Mask, Surface, Texture, Wrap};
use crate::scene_file::{Color, Material};

/// The highlight for each range of roughness: the range's end, `specular` and `shininess`. There
/// are few, because each that a model uses makes one more object.
const HIGHLIGHTS: [(f32, f32, f32); 2] = [(0.35, 0.5, 96.0), (0.7, 0.2, 24.0)];

/// glTF's default is fully metallic and fully rough, so only a polished metal is taken at its word.
const POLISHED: f32 = 0.25;
const METALLIC: f32 = 0.9;

/// The materials that have been read so far. Those that no face uses never are.
#[derive(Default)]
pub struct Materials {
    pub surfaces: Vec<Surface>,
    looks: HashMap<usize, Look>,
    pictures: HashMap<usize, Arc<RgbaImage>>,
}

/// What a primitive needs to know of its material.
#[derive(Clone, Copy)]
pub struct Look {
    pub surface: u32,
    pub mapping: Option<Mapping>,
    pub is_invisible: bool,
    pub uses_alpha: bool,
}

/// Which texture coordinates a texture uses, and `KHR_texture_transform`.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub set: u32,
    scale: Uv,
    sin_cos: (f32, f32),
    offset: Uv,
}

impl Mapping {
    fn of(info: &Info) -> Self {
        let transform = info
            .extensions
            .as_ref()
            .and_then(|all| all.texture_transform.clone())
            .unwrap_or_default();
        Self {
            set: transform.tex_coord.unwrap_or(info.tex_coord),
            scale: transform.scale.0,
            sin_cos: transform.rotation.0.sin_cos(),
            offset: transform.offset.0,
        }
    }

    /// Scales, turns counter-clockwise as the picture is seen, with v down, and moves.
    pub fn place(&self, [u, v]: Uv) -> Uv {
        let ((sin, cos), u, v) = (self.sin_cos, u * self.scale[0], v * self.scale[1]);
        [
            cos * u + sin * v + self.offset[0],
            cos * v - sin * u + self.offset[1],
        ]
    }
}

impl Materials {
    pub fn look(
        &mut self,
        source: &Source,
        index: Index<json::Material>,
        files: &mut Files,
    ) -> Result<Look> {
        if let Some(&look) = self.looks.get(&index.value()) {
            return Ok(look);
        }
        let look = self
            .read(source, source.get(index)?, files)
            .with_context(|| format!("material {index}"))?;
        self.looks.insert(index.value(), look);
        Ok(look)
    }

    fn read(&mut self, source: &Source, json: &json::Material, files: &mut Files) -> Result<Look> {
        let (pbr, extensions) = (
            &json.pbr_metallic_roughness,
            json.extensions.clone().unwrap_or_default(),
        );
        let (factor, mut info, roughness) = match &extensions.pbr_specular_glossiness {
            Some(old) => (
                old.diffuse_factor.0,
                old.diffuse_texture.as_ref(),
                1.0 - old.glossiness_factor.0,
            ),
            None => (
                pbr.base_color_factor.0,
                pbr.base_color_texture.as_ref(),
                pbr.roughness_factor.0,
            ),
        };
        let [mut color @ .., alpha] = factor.map(|level| level.clamp(0.0, 1.0));
        let strength = extensions
            .emissive_strength
            .as_ref()
            .map_or(1.0, |all| all.emissive_strength.0);
        // A display shows no more than white, and fixed point has no room for much more.
        let mut emit = json
            .emissive_factor
            .0
            .map(|level| (level * strength).clamp(0.0, 4.0));
        if let Some(glow) = json.emissive_texture.as_ref().filter(|_| emit != [0.0; 3]) {
            // A black surface that glows in a picture is how some tools write an unlit texture.
            if color == [0.0; 3] {
                (color, info) = (emit.map(|level| level.min(1.0)), Some(glow));
            }
            emit = [0.0; 3];
            files.omit("emission maps");
        }
        let maps = [
            (json.normal_texture.is_some(), "normal maps"),
            (json.occlusion_texture.is_some(), "occlusion maps"),
            (
                pbr.metallic_roughness_texture.is_some(),
                "metal and roughness maps",
            ),
        ];
        maps.iter()
            .filter(|map| map.0)
            .for_each(|map| files.omit(map.1));

        let is_uniform = pbr.metallic_roughness_texture.is_none()
            && extensions.pbr_specular_glossiness.is_none();
        // A map scales the roughness down, by about a half on most models.
        let roughness = if pbr.metallic_roughness_texture.is_some() {
            roughness * 0.6
        } else {
            roughness
        };
        let highlight = HIGHLIGHTS.iter().find(|highlight| roughness < highlight.0);
        let mut surface = Surface::from(Material {
            color: Color(color),
            emit: Color(emit),
            specular: highlight.map_or(0.0, |highlight| highlight.1),
            shininess: highlight.map_or(Material::DEFAULT.shininess, |highlight| highlight.2),
            metal: is_uniform && pbr.metallic_factor.0 >= METALLIC && roughness <= POLISHED,
            ..Material::DEFAULT
        });
        surface.texture = info
            .map(|info| self.texture(source, info, files))
            .transpose()?;

        let alpha_mode = known(&json.alpha_mode, "alphaMode")?;
        let mut opacity = match alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => mask(
                &mut surface,
                alpha,
                json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0),
            ),
            AlphaMode::Blend => alpha * blend(&mut surface, files),
        };
        let transmission = extensions
            .transmission
            .as_ref()
            .map_or(0.0, |all| all.transmission_factor.0);
        if transmission > 0.0 {
            // The core's glass has no tint, so some of the colour stays on the surface.
            opacity *= 1.0 - 0.8 * transmission.min(1.0);
            surface.material.metal = false;
        }
        surface.fade(opacity);
        if transmission > 0.0
            && extensions
                .volume
                .is_some_and(|volume| volume.thickness_factor.0 > 0.0)
        {
            surface.material.ior = extensions.ior.map_or(1.5, |all| all.ior.0).clamp(1.0, 4.0);
        }
        self.surfaces.push(surface);
        Ok(Look {
            surface: self.surfaces.len() as u32 - 1,
            mapping: info.map(Mapping::of),
            is_invisible: opacity <= 0.0,
            uses_alpha: alpha_mode != AlphaMode::Opaque,
        })
    }

    fn texture(&mut self, source: &Source, info: &Info, files: &mut Files) -> Result<Texture> {
        let texture = source.get(info.index)?;
        let mut wrap = [Wrap::Repeat; 2];
        if let Some(sampler) = texture.sampler.map(|index| source.get(index)).transpose()? {
            for (wrap, mode) in wrap.iter_mut().zip([&sampler.wrap_s, &sampler.wrap_t]) {
                *wrap = match known(mode, "wrapS` or `wrapT")? {
                    WrappingMode::ClampToEdge => Wrap::Clamp,
                    WrappingMode::MirroredRepeat => Wrap::Mirror,
                    WrappingMode::Repeat => Wrap::Repeat,
                };
            }
        }
        let index = texture.source;
        let picture = match self.pictures.entry(index.value()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let picture = picture(source, source.get(index)?, files);
                new.insert(picture.with_context(|| format!("image {index}"))?)
                    .clone()
            }
        };
        Ok(Texture { picture, wrap })
    }
}

fn picture(source: &Source, image: &json::Image, files: &mut Files) -> Result<Arc<RgbaImage>> {
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => files.decode(source.view(view)?.0),
        (None, Some(uri)) => {
            let bytes = fetch(uri, files)?;
            files
                .decode(&bytes)
                .with_context(|| format!("cannot read {uri:.80}"))
        }
        (None, None) => bail!("it has no data"),
    }
}

/// Cuts holes where `alpha` times the texture's is below `cutoff`, and returns the opacity of the
/// rest: 1, or 0 if nothing is left.
fn mask(surface: &mut Surface, alpha: f32, cutoff: f32) -> f32 {
    let least = (cutoff / alpha * 255.0).ceil() as u8;
    surface.mask = surface.texture.clone().map(|texture| Mask {
        texture,
        cutoff: least,
    });
    if alpha < cutoff { 0.0 } else { 1.0 }
}

/// Cuts holes where the texture is clear, and returns the one opacity that stands for the rest.
fn blend(surface: &mut Surface, files: &mut Files) -> f32 {
    const CLEAR: u8 = 16;
    const TEXELS_LOOKED_AT: usize = 1 << 16;
    let Some(picture) = surface
        .texture
        .as_ref()
        .map(|texture| texture.picture.clone())
    else {
        return 1.0;
    };
    // An odd step does not stay in one column of a picture whose width is a power of two.
    let step = (picture.pixels().len() / TEXELS_LOOKED_AT) | 1;
    let alphas = picture.pixels().step_by(step).map(|texel| texel[3]);
    let mut seen: Vec<_> = alphas.filter(|&alpha| alpha >= CLEAR).collect();
    seen.sort_unstable();
    let quartile = |which: usize| {
        seen.get(seen.len() * which / 4)
            .map_or(1.0, |&alpha| f32::from(alpha) / 255.0)
    };
    if quartile(3) - quartile(1) > 0.25 {
        files.omit("transparency that varies over a surface");
    }
    mask(surface, 1.0, quartile(2) / 2.0);
    quartile(2)
}

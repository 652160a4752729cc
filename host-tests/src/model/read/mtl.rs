//! The material files of an OBJ model.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use image::{Pixel, RgbaImage};

use super::files::Files;
use super::wavefront::{self, numbers, split_keyword, statements};
use crate::model::Model;
use crate::model::part::Uv;
use crate::model::surface::{Mask, Surface, Texture, Wrap};
use crate::scene_file::{Color, Triple};
use crate::{input, limits};

/// What a `newmtl` block says.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    folder: PathBuf,
    diffuse: Option<Triple>,
    emission: Triple,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    color_map: Option<Map>,
    alpha_map: Option<Map>,
    has_emission_map: bool,
    has_bump_map: bool,
}

/// A `map_` statement.
#[derive(Clone, Debug)]
struct Map {
    file: String,
    scale: Uv,
    offset: Uv,
    wrap: Wrap,
}

/// The materials of the files that an `mtllib` statement names: one whose name has spaces, or
/// several. It returns whether all were there.
pub fn read(
    names: &str,
    files: &mut Files,
    into: &mut HashMap<String, Definition>,
) -> Result<bool> {
    let (folder, whole) = (files.folder.clone(), names.replace("\\ ", " "));
    let is_one = files.search(&folder, &whole).is_some()
        || whole.to_lowercase().matches(".mtl").count() == 1;
    let names = if is_one {
        vec![&*whole]
    } else {
        names.split_whitespace().collect()
    };
    let mut is_complete = true;
    for name in names {
        match files.find(&folder, name) {
            Some(path) => read_file(&path, into)?,
            None => {
                files.omit(format!("colours ({name} is missing)"));
                is_complete = false;
            }
        }
    }
    Ok(is_complete)
}

fn read_file(path: &Path, into: &mut HashMap<String, Definition>) -> Result<()> {
    let bytes = input::read(path, limits::MODEL_FILE_BYTES)?;
    let mut current = &mut Definition::default();
    for (line, statement) in statements(&wavefront::text(&bytes)) {
        let (keyword, rest) = split_keyword(&statement);
        let first_number = || {
            numbers::<f32, 1>(rest)
                .filter(|found| found.1 == 1)
                .map(|found| found.0[0])
        };
        match &*keyword.to_ascii_lowercase() {
            "newmtl" => {
                limits::check(into.len() as u64 + 1, "materials", limits::MATERIALS)?;
                current = into.entry(rest.into()).or_default();
                current.folder = path.parent().unwrap_or(path).into();
            }
            "kd" if !rest.starts_with("spectral") && !rest.starts_with("xyz") => {
                current.diffuse = Some(color(rest).with_context(|| {
                    format!(
                        "{}:{line}: `{statement}` is not a colour of one finite number or three",
                        path.display()
                    )
                })?);
            }
            "ke" => current.emission = color(rest).unwrap_or_default(),
            "d" => current.dissolve = first_number(),
            "tr" => current.transparency = first_number(),
            "map_kd" => current.color_map = Map::parse(rest),
            "map_d" => current.alpha_map = Map::parse(rest),
            "map_ke" => current.has_emission_map = true,
            "map_bump" | "bump" | "norm" | "disp" => current.has_bump_map = true,
            _ => {}
        }
    }
    Ok(())
}

fn color(words: &str) -> Option<Triple> {
    let color = match numbers::<f32, 3>(words)? {
        ([grey, ..], 1) => [grey; 3],
        (color, 3) => color,
        _ => return None,
    };
    color
        .iter()
        .all(|level| level.is_finite())
        .then(|| color.map(|level| level.max(0.0)))
}

impl Definition {
    /// The surface of faces with texture coordinates, or of faces without.
    pub fn surface(&self, has_uvs: bool, files: &mut Files) -> Result<Surface> {
        let mut texture = |map: &Option<Map>| match map {
            Some(map) if has_uvs => {
                let picture = files.optional_picture(&self.folder, &map.file)?;
                let wrap = [map.wrap; 2];
                anyhow::Ok(picture.map(|picture| Texture { picture, wrap }))
            }
            Some(_) => {
                files.omit("textures on faces with no texture coordinates");
                Ok(None)
            }
            None => Ok(None),
        };
        let (colors, alphas) = (texture(&self.color_map)?, texture(&self.alpha_map)?);
        let diffuse = self.diffuse.filter(|_| colors.is_none());
        let mut surface = Surface::matte(diffuse.unwrap_or([1.0; 3]));
        if let Some(mut texture) = alphas {
            let is_opaque = texture.picture.pixels().all(|texel| texel[3] == u8::MAX);
            let shows_colors = colors
                .as_ref()
                .is_some_and(|colors| Arc::ptr_eq(&colors.picture, &texture.picture));
            if is_opaque && !shows_colors {
                files.count_texels(texture.picture.pixels().len() as u64)?;
                texture.picture = Arc::new(grey_as_alpha(&texture.picture));
            }
            surface.mask = Some(Mask {
                texture,
                cutoff: Model::LEAST_OPAQUE_ALPHA,
            });
        }
        surface.texture = colors;
        if self.has_emission_map {
            files.omit("emission maps");
        } else {
            surface.material.emit = Color(self.emission);
        }
        if self.has_bump_map {
            files.omit("bump maps");
        }
        // Tools disagree on which end of `d` and `Tr` is clear, and none means a face to be unseen.
        let opacity = self.dissolve.or(self.transparency.map(|share| 1.0 - share));
        surface.fade(opacity.filter(|&opacity| opacity > 0.0).unwrap_or(1.0));
        Ok(surface)
    }

    pub fn has_map(&self) -> bool {
        self.color_map.is_some() || self.alpha_map.is_some()
    }

    /// A texture coordinate after the options `-s` and `-o`.
    pub fn place(&self, uv: Uv) -> Uv {
        let map = self.color_map.as_ref().or(self.alpha_map.as_ref());
        map.map_or(uv, |map| {
            [0, 1].map(|axis| uv[axis] * map.scale[axis] + map.offset[axis])
        })
    }
}

fn grey_as_alpha(picture: &RgbaImage) -> RgbaImage {
    let mut picture = picture.clone();
    for texel in picture.pixels_mut() {
        texel[3] = texel.to_luma()[0];
    }
    picture
}

impl Map {
    /// Reads options, such as `-s 2 2 1`, and then a file name, which may have spaces.
    fn parse(mut rest: &str) -> Option<Self> {
        let (mut scale, mut offset, mut wrap) = ([1.0; 2], [0.0; 2], Wrap::Repeat);
        loop {
            let (option, after) = split_keyword(rest);
            match option {
                "-s" | "-o" | "-t" | "-mm" | "-bm" | "-boost" | "-texres" => {
                    let mut values = Vec::new();
                    rest = after;
                    while let Ok(value) = split_keyword(rest).0.parse::<f32>() {
                        values.push(value);
                        rest = split_keyword(rest).1;
                    }
                    let target = match option {
                        "-s" => &mut scale,
                        "-o" => &mut offset,
                        _ => continue,
                    };
                    target
                        .iter_mut()
                        .zip(values)
                        .for_each(|(slot, value)| *slot = value);
                }
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    let value;
                    (value, rest) = split_keyword(after);
                    if (option, value) == ("-clamp", "on") {
                        wrap = Wrap::Clamp;
                    }
                }
                "" => return None,
                _ => {
                    let file = rest.replace("\\ ", " ");
                    return Some(Self {
                        file,
                        scale,
                        offset,
                        wrap,
                    });
                }
            }
        }
    }
}

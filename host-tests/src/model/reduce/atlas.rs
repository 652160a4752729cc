//! What is kept of each texture: the regions that faces use, at the size that the picture shows.

use std::collections::HashMap;
use std::sync::Arc;

use image::imageops::{self, FilterType};

use super::View;
use super::footprint::Footprint;
use super::packing::{Packing, area};
use super::palette::PalettePicture;
use super::tiling::near_zero;
use crate::model::Model;
use crate::model::part::{Part, Uv};
use crate::model::surface::{Texture, Wrap};

/// A model whose textures have no more texels in use than this keeps them exactly as drawn.
const FEW_TEXELS: u64 = 256 * 128;
/// Other textures are shrunk to this many texels across a pixel.
const TEXELS_PER_PIXEL: f32 = 1.0;
/// The longest side that is kept. The core's coordinates cannot tell more texels apart.
const LONGEST_SIDE: f32 = 4096.0;

/// The textures of a model, as they are baked.
#[derive(Debug, Default)]
pub struct Atlases {
    pub all: Vec<Atlas>,
    /// An index into `all`, by the index of a part.
    pub of_part: HashMap<usize, usize>,
}

#[derive(Debug)]
pub struct Atlas {
    pub picture: PalettePicture,
    pub wrap: [Wrap; 2],
    /// The texture at its new size.
    source: Texture,
    /// Without it the texture is kept whole.
    packing: Option<Packing>,
}

/// A texture, and the parts that show it.
struct Use<'a> {
    texture: &'a Texture,
    parts: Vec<&'a Part>,
    has_holes: bool,
}

impl Atlases {
    /// `share` of the texels that the view calls for are kept.
    pub fn new(model: &Model, view: View, share: f32) -> Self {
        let (mut uses, mut index_of, mut of_part) = (Vec::new(), HashMap::new(), HashMap::new());
        for (index, part) in model.parts.iter().enumerate() {
            let surface = model.surface_of(part);
            if let Some(texture) = surface
                .texture
                .as_ref()
                .filter(|_| !part.vertices.uvs.is_empty())
            {
                let place = *index_of.entry(texture.identity()).or_insert(uses.len());
                uses.extend((place == uses.len()).then(|| Use {
                    texture,
                    parts: Vec::new(),
                    has_holes: false,
                }));
                uses[place].parts.push(part);
                uses[place].has_holes |= surface.mask.is_some();
                of_part.insert(index, place);
            }
        }
        let kept = |used: &Use| {
            used.pack(used.texture)
                .map_or(used.texture.picture.pixels().len() as u64, |packing| {
                    area(packing.size)
                })
        };
        let are_small = uses.iter().map(kept).sum::<u64>() <= FEW_TEXELS;
        let atlas = |used: &Use| {
            let needed = TEXELS_PER_PIXEL * view.pixels_per_unit / used.texels_per_unit(model);
            let scale = if are_small { 1.0 } else { needed.min(1.0) };
            Atlas::new(used, scale * share.sqrt(), share)
        };
        Self {
            all: uses.iter().map(atlas).collect(),
            of_part,
        }
    }
}

impl Use<'_> {
    /// The regions of `texture` that the faces use, unless they take more room than all of it.
    fn pack(&self, texture: &Texture) -> Option<Packing> {
        let uvs = self
            .parts
            .iter()
            .flat_map(|part| part.triangles.iter().map(|&triangle| part.uvs(triangle)));
        let packing = Packing::new(uvs.map(|uvs| footprint(texture, uvs)));
        let is_smaller = area(packing.size) < texture.picture.pixels().len() as u64;
        (is_smaller
            && packing
                .size
                .iter()
                .all(|&side| (side as f32) < LONGEST_SIDE))
        .then_some(packing)
    }

    /// The density of texels that three quarters of the area have, or exceed.
    fn texels_per_unit(&self, model: &Model) -> f32 {
        const FACES_LOOKED_AT: usize = 4096;
        let pose = model.skeleton.pose(None, 0.0);
        let step = self
            .parts
            .iter()
            .map(|part| part.triangles.len())
            .sum::<usize>()
            .div_ceil(FACES_LOOKED_AT);
        let mut faces = Vec::new();
        for part in &self.parts {
            let shape = pose.shape(part, &pose.transform_of(part));
            faces.extend(part.triangles.iter().step_by(step).map(|&triangle| {
                let area = shape.face(triangle).area();
                (
                    f64::from(footprint(self.texture, part.uvs(triangle)).area()) / area,
                    area,
                )
            }));
        }
        faces.retain(|face| face.1 > 0.0);
        faces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = faces.iter().map(|face| face.1).sum::<f64>() / 4.0;
        let quartile = faces.iter().find(|face| {
            left -= face.1;
            left <= 0.0
        });
        quartile.map_or(0.0, |face| face.0.sqrt() as f32)
    }
}

fn footprint(texture: &Texture, uvs: [Uv; 3]) -> Footprint {
    Footprint::new(texture, near_zero(texture, uvs), 1.0)
}

impl Atlas {
    fn new(used: &Use, scale: f32, share: f32) -> Self {
        let source = resized(used, scale);
        let packing = used.pack(&source);
        let rgb = |at| source.texel(at).first_chunk().copied();
        let size = packing
            .as_ref()
            .map_or(source.size().map(|side| side as i32), |packing| {
                packing.size
            });
        let mut texels = vec![None; area(size) as usize];
        let rectangle = |[width, height]: [i32; 2]| {
            (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
        };
        match &packing {
            None => texels
                .iter_mut()
                .zip(rectangle(size))
                .for_each(|(texel, at)| *texel = rgb(at)),
            Some(packing) => {
                for chart in &packing.charts {
                    for [x, y] in rectangle(chart.size) {
                        let at = [chart.source[0] + x, chart.source[1] + y];
                        if packing.chart_at(at).is_some() {
                            texels
                                [((chart.place[1] + y) * size[0] + chart.place[0] + x) as usize] =
                                rgb(at);
                        }
                    }
                }
            }
        }
        // Under a tight budget the palette must not outweigh the picture.
        let most_colors = if share < 1.0 {
            (texels.len() / 8).clamp(16, 256)
        } else {
            256
        };
        Self {
            picture: PalettePicture::new(size[0] as u32, &texels, most_colors),
            wrap: if packing.is_some() {
                [Wrap::Clamp; 2]
            } else {
                source.wrap
            },
            source,
            packing,
        }
    }

    /// The coordinates in the atlas of a face that had `uvs` in the texture.
    pub fn place(&self, uvs: [Uv; 3]) -> [Uv; 3] {
        let footprint = footprint(&self.source, uvs);
        let first = [0, 1].map(|axis| *footprint.cells(axis).start());
        let packed = self
            .packing
            .as_ref()
            .and_then(|packing| Some((packing.size, packing.chart_at(first)?)));
        let Some((size, chart)) = packed else {
            return near_zero(&self.source, uvs);
        };
        footprint.0.map(|corner| {
            [0, 1].map(|axis| {
                let within = match chart.size[axis] {
                    1 => 0.5,
                    _ => corner[axis] - chart.source[axis] as f32,
                };
                (chart.place[axis] as f32 + within) / size[axis] as f32
            })
        })
    }
}

fn resized(used: &Use, scale: f32) -> Texture {
    let Texture { picture, wrap } = used.texture.clone();
    let [width, height] = used
        .texture
        .size()
        .map(|side| (side as f32 * scale).round().clamp(1.0, LONGEST_SIDE) as u32);
    let picture = if (width, height) == picture.dimensions() {
        picture
    } else if used.has_holes {
        // A mean would take in the colour of the holes, which is often black.
        Arc::new(imageops::resize(
            &*picture,
            width,
            height,
            FilterType::Nearest,
        ))
    } else {
        Arc::new(imageops::thumbnail(&*picture, width, height))
    };
    Texture { picture, wrap }
}

//! One XML model of a 3MF package, and the colours of its triangles.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};
use image::{Pixel, Rgba, RgbaImage};

use super::Reading;
use super::xml::{self, Group, Resource};
use crate::model::part::{Part, Uv, Vertex};
use crate::model::read::from_bottom;
use crate::model::surface::{Surface, Texture, Wrap, linear};

/// The resources of one XML model, by their ids.
#[derive(Default)]
pub struct Sheet {
    pub build: Vec<xml::Instance>,
    pub objects: HashMap<u32, Box<xml::Object>>,
    colors: HashMap<u32, Vec<Rgba<u8>>>,
    textures: HashMap<u32, Box<xml::Texture>>,
    uvs: HashMap<u32, Box<Group<xml::Uv>>>,
    layers: HashMap<u32, Box<Group<xml::Layers>>>,
    /// The surface that has been made for each decal.
    surfaces: RefCell<HashMap<Decal, u32>>,
}

/// The id of a texture, and the colour that shows through its transparent parts, if it lies on one.
type Decal = (u32, Option<[u8; 4]>);

/// What one corner of a triangle shows.
#[derive(Clone, Copy, Default)]
struct Paint {
    color: Option<Rgba<u8>>,
    texture: Option<(u32, Uv)>,
}

impl Sheet {
    pub fn new(model: xml::Model) -> Result<Self> {
        let mut sheet = Self {
            build: model.build.items,
            ..Self::default()
        };
        for resource in model.resources.items {
            match resource {
                Resource::Object(object) => drop(sheet.objects.insert(object.id, object)),
                Resource::BaseMaterials(group) | Resource::ColorGroup(group) => {
                    let colors = group.items.iter().map(|item| color(&item.hex));
                    sheet
                        .colors
                        .insert(group.id, colors.collect::<Result<_>>()?);
                }
                Resource::Texture2d(texture) => drop(sheet.textures.insert(texture.id, texture)),
                Resource::Texture2dGroup(group) => drop(sheet.uvs.insert(group.id, group)),
                Resource::MultiProperties(group) => drop(sheet.layers.insert(group.id, group)),
                Resource::Other => {}
            }
        }
        Ok(sheet)
    }

    /// The triangles of an object: a part for each texture, and one for none.
    pub fn parts(
        &self,
        object: &xml::Object,
        mesh: &xml::Mesh,
        reading: &mut Reading,
    ) -> Result<Vec<Part>> {
        if mesh.beams.is_some() {
            reading.files.omit("beam lattices");
        }
        if mesh
            .triangles
            .items
            .iter()
            .any(|face| face.filaments.is_some())
        {
            reading.files.omit("colours painted in a slicer");
        }
        let mut parts = BTreeMap::new();
        for face in &mesh.triangles.items {
            let first = face.p1.unwrap_or(object.index);
            let mut paints = [Paint::default(); 3];
            if let Some(group) = face.group.filter(|_| face.p1.is_some()).or(object.group) {
                for (paint, index) in paints.iter_mut().zip([face.p1, face.p2, face.p3]) {
                    *paint = self.paint(group, index.unwrap_or(first), reading)?;
                }
            }
            let mut corners = [Vertex::default(); 3];
            for ((corner, index), paint) in corners
                .iter_mut()
                .zip([face.v1, face.v2, face.v3])
                .zip(paints)
            {
                let at = mesh
                    .vertices
                    .items
                    .get(index as usize)
                    .context("a face has a vertex index out of range")?;
                corner.position = [at.x, at.y, at.z];
                corner.uv = paint.texture.map(|texture| texture.1);
                corner.color = paint
                    .color
                    .filter(|_| corner.uv.is_none())
                    .map(|color| linear(color.to_rgb().0));
            }
            let decal = paints[0]
                .texture
                .map(|(id, _)| (id, paints[0].color.map(|color| color.0)));
            let surface = decal
                .map(|decal| self.surface(decal, reading))
                .transpose()?;
            parts
                .entry(surface)
                .or_insert_with(|| Part::of(surface))
                .add_triangle(corners);
        }
        Ok(parts.into_values().collect())
    }

    /// Layers are laid over one another. Of those above a texture only a further texture is seen.
    fn paint(&self, group: u32, index: u32, reading: &mut Reading) -> Result<Paint> {
        let Some(stack) = self.layers.get(&group) else {
            return self.layer(group, index, reading);
        };
        let indices = item(&stack.items, index)?
            .indices
            .iter()
            .chain(std::iter::repeat(&0));
        let mut paint = Paint::default();
        for (&group, &index) in stack.layers.iter().zip(indices) {
            let layer = self.layer(group, index, reading)?;
            if paint.texture.is_some() {
                reading.files.omit("layers over a texture");
            }
            paint.texture = layer.texture.or(paint.texture);
            match (&mut paint.color, layer.color) {
                (Some(below), Some(above)) => below.blend(&above),
                (None, Some(Rgba([red, green, blue, _]))) => {
                    paint.color = Some(Rgba([red, green, blue, 255]))
                }
                (_, None) => {}
            }
        }
        Ok(paint)
    }

    fn layer(&self, group: u32, index: u32, reading: &mut Reading) -> Result<Paint> {
        let mut paint = Paint::default();
        if let Some(colors) = self.colors.get(&group) {
            paint.color = Some(*item(colors, index)?);
        } else if let Some(uvs) = self.uvs.get(&group) {
            let &xml::Uv { u, v } = item(&uvs.items, index)?;
            paint.texture = Some((uvs.texture, from_bottom([u, v])));
        } else {
            reading
                .files
                .omit("materials other than colours and textures");
        }
        Ok(paint)
    }

    fn surface(&self, decal @ (id, base): Decal, reading: &mut Reading) -> Result<u32> {
        if let Some(&known) = self.surfaces.borrow().get(&decal) {
            return Ok(known);
        }
        let source = self
            .textures
            .get(&id)
            .with_context(|| format!("there is no texture {id}"))?;
        let picture = match base {
            None => {
                let bytes = reading.package.read(&source.path)?;
                reading
                    .files
                    .decode(&bytes)
                    .with_context(|| format!("cannot read {:?}", source.path))?
            }
            Some(base) => {
                let bare = self.surface((id, None), reading)?;
                let bare = reading.model.surfaces[bare as usize].texture.clone();
                laid_on(
                    Rgba(base),
                    bare.context("a texture has no picture")?.picture,
                    reading,
                )?
            }
        };
        let wrap = [&source.tile_u, &source.tile_v].map(|style| match &**style {
            "mirror" => Wrap::Mirror,
            "clamp" | "none" => Wrap::Clamp,
            _ => Wrap::Repeat,
        });
        let surfaces = &mut reading.model.surfaces;
        self.surfaces
            .borrow_mut()
            .insert(decal, surfaces.len() as u32);
        surfaces.push(Surface {
            texture: Some(Texture { picture, wrap }),
            ..Surface::default()
        });
        Ok(surfaces.len() as u32 - 1)
    }
}

fn laid_on(
    base: Rgba<u8>,
    picture: Arc<RgbaImage>,
    reading: &mut Reading,
) -> Result<Arc<RgbaImage>> {
    reading.files.count_texels(picture.pixels().len() as u64)?;
    let mut both = RgbaImage::from_pixel(picture.width(), picture.height(), base);
    image::imageops::overlay(&mut both, &*picture, 0, 0);
    Ok(Arc::new(both))
}

fn item<T>(items: &[T], index: u32) -> Result<&T> {
    items
        .get(index as usize)
        .context("a face has a property index out of range")
}

fn color(hex: &str) -> Result<Rgba<u8>> {
    let digits = hex.trim().trim_start_matches('#');
    let packed = u32::from_str_radix(digits, 16)
        .ok()
        .and_then(|packed| match digits.len() {
            6 => Some(packed << 8 | 0xff),
            8 => Some(packed),
            _ => None,
        });
    Ok(Rgba(
        packed
            .with_context(|| format!("{hex:.40} is not a colour"))?
            .to_be_bytes(),
    ))
}

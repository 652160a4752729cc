//! PLY files, text and binary, with colours on vertices or faces, and MeshLab's textures.

use anyhow::{Context, Result, anyhow, ensure};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult,
};

use super::files::Files;
use super::polygon::{check_corner_count, triangulate};
use super::wavefront::{self, split_keyword};
use super::{from_bottom, localize};
use crate::limits;
use crate::model::part::{Part, Uv, Vertex, Vertices};
use crate::model::surface::{Surface, Texture, Wrap, linear_from};
use crate::model::{Model, check_triangle_count};
use crate::scene_file::Triple;

/// The properties of one vertex or face that we use.
#[derive(Default)]
struct Element {
    position: [f64; 3],
    normal: Option<Triple>,
    uv: Option<Uv>,
    /// In sRGB, from 0 to 1.
    color: Option<Triple>,
    is_see_through: bool,
    indices: Vec<f64>,
    /// A u and a v for each corner.
    corner_uvs: Vec<f64>,
    texture: usize,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn list<T: Into<f64>>(values: Vec<T>) -> Vec<f64> {
            values.into_iter().map(Into::into).collect()
        }
        let (value, full, values) = match property {
            Property::Char(value) => (value.into(), 127.0, vec![]),
            Property::UChar(value) => (value.into(), 255.0, vec![]),
            Property::Short(value) => (value.into(), 255.0, vec![]),
            Property::UShort(value) => (value.into(), 65_535.0, vec![]),
            Property::Int(value) => (value.into(), 255.0, vec![]),
            Property::UInt(value) => (value.into(), 255.0, vec![]),
            Property::Float(value) => (value.into(), 1.0, vec![]),
            Property::Double(value) => (value, 1.0, vec![]),
            Property::ListChar(values) => (0.0, 1.0, list(values)),
            Property::ListUChar(values) => (0.0, 1.0, list(values)),
            Property::ListShort(values) => (0.0, 1.0, list(values)),
            Property::ListUShort(values) => (0.0, 1.0, list(values)),
            Property::ListInt(values) => (0.0, 1.0, list(values)),
            Property::ListUInt(values) => (0.0, 1.0, list(values)),
            Property::ListFloat(values) => (0.0, 1.0, list(values)),
            Property::ListDouble(values) => (0.0, 1.0, values),
        };
        let level = (value / full) as f32;
        match name {
            "x" => self.position[0] = value,
            "y" => self.position[1] = value,
            "z" => self.position[2] = value,
            "nx" => self.normal.get_or_insert_default()[0] = value as f32,
            "ny" => self.normal.get_or_insert_default()[1] = value as f32,
            "nz" => self.normal.get_or_insert_default()[2] = value as f32,
            "s" | "u" | "texture_u" => self.uv.get_or_insert_default()[0] = value as f32,
            "t" | "v" | "texture_v" => self.uv.get_or_insert_default()[1] = value as f32,
            "red" | "r" | "diffuse_red" => self.color.get_or_insert_default()[0] = level,
            "green" | "g" | "diffuse_green" => self.color.get_or_insert_default()[1] = level,
            "blue" | "b" | "diffuse_blue" => self.color.get_or_insert_default()[2] = level,
            // Some tools leave it at 0 throughout.
            "alpha" => self.is_see_through = level > 0.0 && level < 1.0,
            "vertex_indices" | "vertex_index" => self.indices = values,
            "texcoord" => self.corner_uvs = values,
            "texnumber" => self.texture = value as usize,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub fn parse(bytes: Vec<u8>, files: &mut Files) -> Result<Model> {
    let mut body = &bytes[..];
    let (header, texture_names) = read_header(&mut body)?;
    let count_of = |name: &str| header.elements.get(name).map_or(0, |list| list.count);
    ensure!(
        count_of("face") > 0 || count_of("tristrips") > 0,
        "it has no faces, and points cannot be shown"
    );
    check_triangle_count(count_of("face"))?;
    limits::check(count_of("vertex") as u64, "vertices", limits::VERTICES)?;

    let mut builder = Builder::default();
    for name in &texture_names {
        let picture = files.optional_picture(&files.folder.clone(), name)?;
        let wrap = [Wrap::Repeat; 2];
        let texture = picture.map(|picture| Texture { picture, wrap });
        builder
            .model
            .parts
            .push(Part::of(Some(builder.model.surfaces.len() as u32)));
        builder.model.surfaces.push(Surface {
            texture,
            ..Surface::default()
        });
    }
    builder.model.parts.push(Part::default());

    for list in header
        .elements
        .values()
        .filter(|list| !list.properties.is_empty())
    {
        let mut positions = Vec::new();
        for index in 0..list.count {
            let mut read = || {
                let element = read_element(&mut body, list, header.encoding)?;
                if element.is_see_through {
                    files.omit("the alpha of colours");
                }
                match &*list.name {
                    "vertex" => positions.push(builder.add_vertex(element)),
                    "face" => builder.add_face(&element)?,
                    "tristrips" => builder.add_strips(&element.indices)?,
                    "edge" => files.omit("points and lines"),
                    _ => {}
                }
                anyhow::Ok(())
            };
            read().with_context(|| format!("{} {} of {}", list.name, index + 1, list.count))?;
        }
        if list.name == "vertex" {
            (builder.model.origin, builder.vertices.positions) = localize(positions);
        }
    }
    Ok(builder.finish())
}

/// Takes the header from the front of `bytes`, and returns it with the textures that it names.
///
/// The parser refuses a comment that is not UTF-8, and lines that it does not know, so it is shown
/// only those that lay out the data.
fn read_header(bytes: &mut &[u8]) -> Result<(Header, Vec<String>)> {
    const MOST_LINES: usize = 10_000;
    let (mut tidy, mut textures) = (String::from("ply\n"), Vec::new());
    let mut lines = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .take(MOST_LINES);
    let first = lines.next().unwrap_or_default();
    ensure!(
        wavefront::text(first).trim().eq_ignore_ascii_case("ply"),
        "it does not start with `ply`"
    );
    let mut length = first.len();
    while !tidy.ends_with("end_header\n") {
        let line = lines
            .next()
            .context("it is truncated: the header has no `end_header`")?;
        length += line.len();
        let line = wavefront::text(line);
        match split_keyword(line.trim()) {
            ("format" | "element" | "property" | "end_header", _) => {
                tidy.extend([line.trim(), "\n"])
            }
            ("comment", rest) if split_keyword(rest).0.eq_ignore_ascii_case("TextureFile") => {
                textures.push(split_keyword(rest).1.into());
            }
            _ => {}
        }
    }
    *bytes = &bytes[length..];
    let header = Parser::<Element>::new().read_ply_header(&mut tidy.as_bytes());
    Ok((
        header.map_err(|error| anyhow!("its header is malformed: {}", in_one_line(error)))?,
        textures,
    ))
}

fn read_element(body: &mut &[u8], list: &ElementDef, encoding: Encoding) -> Result<Element> {
    let parser = Parser::<Element>::new();
    let element = match encoding {
        Encoding::BinaryLittleEndian => parser.read_little_endian_element(body, list),
        Encoding::BinaryBigEndian => parser.read_big_endian_element(body, list),
        Encoding::Ascii => {
            let rest = body.trim_ascii_start();
            let line;
            (line, *body) = rest.split_at(
                rest.iter()
                    .position(|&byte| byte == b'\n')
                    .unwrap_or(rest.len()),
            );
            let line = String::from_utf8_lossy(line.trim_ascii_end());
            let plainly = |_| parser.read_ascii_element(&in_plain_digits(&line), list);
            parser.read_ascii_element(&line, list).or_else(plainly)
        }
    };
    element.map_err(|error| match body.is_empty() {
        true => anyhow!("it is truncated"),
        false => anyhow!("it is truncated or malformed: {}", in_one_line(error)),
    })
}

/// The parser knows neither `1.` nor `.5`, nor the `nan` in the normal of a stray vertex.
fn in_plain_digits(line: &str) -> String {
    let plain = |word: &str| match wavefront::numbers::<f64, 1>(word) {
        Some(([number], _)) if number.is_nan() => "0".into(),
        Some(([number], _)) => number.to_string(),
        None => word.to_owned(),
    };
    Vec::from_iter(line.split_ascii_whitespace().map(plain)).join(" ")
}

fn in_one_line(error: impl ToString) -> String {
    format!(
        "{:.160}",
        Vec::from_iter(error.to_string().split_whitespace()).join(" ")
    )
}

#[derive(Default)]
struct Builder {
    /// It has a part for each texture, and last one for none.
    model: Model,
    vertices: Vertices,
    /// The faces that add nothing to their vertices, and so can share them.
    plain: Vec<[u32; 3]>,
    triangles: usize,
}

impl Builder {
    /// It leaves the position to the caller, who keeps it in full precision.
    fn add_vertex(&mut self, element: Element) -> [f64; 3] {
        self.vertices.push(Vertex {
            position: [0.0; 3],
            normal: element.normal,
            uv: element.uv.map(from_bottom),
            color: element.color.map(color),
        });
        element.position
    }

    fn add_face(&mut self, face: &Element) -> Result<()> {
        let (indices, vertices) = (&face.indices, &self.vertices);
        check_corner_count(indices.len())?;
        self.triangles += indices.len().saturating_sub(2);
        check_triangle_count(self.triangles)?;
        let range = 0.0..vertices.len() as f64;
        ensure!(
            indices.iter().all(|index| range.contains(index)),
            "it has a vertex index out of range"
        );

        let parts = &mut self.model.parts;
        let has_uvs = face.corner_uvs.len() == 2 * indices.len() && face.texture < parts.len() - 1;
        let part = if has_uvs {
            face.texture
        } else {
            parts.len() - 1
        };
        let position = |corner: usize| vertices.positions[indices[corner] as usize];
        triangulate(indices.len(), position, |corners| {
            if !has_uvs && face.color.is_none() {
                return self
                    .plain
                    .push(corners.map(|corner| indices[corner] as u32));
            }
            parts[part].add_triangle(corners.map(|corner| {
                let index = indices[corner] as usize;
                Vertex {
                    position: position(corner),
                    normal: vertices.normals.get(index).copied(),
                    uv: has_uvs.then(|| {
                        from_bottom([0, 1].map(|axis| face.corner_uvs[2 * corner + axis] as f32))
                    }),
                    color: vertices
                        .colors
                        .get(index)
                        .copied()
                        .or(face.color.map(color)),
                }
            }));
        });
        Ok(())
    }

    /// Strips of triangles, with -1 between them.
    fn add_strips(&mut self, indices: &[f64]) -> Result<()> {
        for strip in indices.split(|&index| index < 0.0) {
            for (step, corners) in strip.windows(3).enumerate() {
                let mut indices = corners.to_vec();
                indices.swap(0, step % 2);
                self.add_face(&Element {
                    indices,
                    ..Element::default()
                })?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Model {
        let is_textured = !self.vertices.uvs.is_empty() && !self.model.surfaces.is_empty();
        self.model.parts.push(Part {
            vertices: self.vertices,
            triangles: self.plain,
            ..Part::of(is_textured.then_some(0))
        });
        self.model.parts.retain(|part| !part.triangles.is_empty());
        self.model
    }
}

/// Colours that are stored as floats run from 0 to 1, or in a few files to 255.
fn color(srgb: Triple) -> Triple {
    linear_from(
        srgb,
        if srgb.iter().any(|&level| level > 1.5) {
            255.0
        } else {
            1.0
        },
    )
}

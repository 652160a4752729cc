//! Wavefront OBJ files.
//!
//! This reads the five statements that matter itself: first the lists of numbers, and then the
//! faces. Of the crates, `tobj` 4 drops smoothing groups and refuses a file over a `-nan(ind)` or a
//! name that is not UTF-8; `obj-rs` 0.7 refuses vertex colours and rounds map coordinates to `f32`.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use embedded_raytracer::Vec3;

use super::files::Files;
use super::mtl::{self, Definition};
use super::polygon::{check_corner_count, triangulate};
use super::wavefront::{self, numbers, split_keyword, statements};
use super::{from_bottom, localize};
use crate::limits;
use crate::model::part::{Part, Uv, Vertex};
use crate::model::surface::linear_from;
use crate::model::{Model, check_triangle_count};
use crate::scene_file::Triple;

/// Everything in a file but its faces.
#[derive(Default)]
struct Lists {
    origin: Triple,
    positions: Vec<Triple>,
    /// Linear. Vertices after the last that has a colour are not listed.
    colors: Vec<Option<Triple>>,
    uvs: Vec<Uv>,
    normals: Vec<Triple>,
    materials: HashMap<String, Definition>,
    lacks_material_file: bool,
}

/// The indices of one corner of a face, from 0.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Normal,
}

#[derive(Clone, Copy, PartialEq)]
enum Normal {
    Flat,
    Listed(u32),
    /// The mean of the faces of this smoothing group that meet at the position.
    Smoothed(u32),
}

pub fn parse(bytes: Vec<u8>, files: &mut Files) -> Result<Model> {
    let text = wavefront::text(&bytes);
    let lists = Lists::read(&text, files)?;
    let mut builder = Builder::new(&lists);
    let (mut material, mut group, mut corners) = (None, 0, Vec::new());
    // A negative index counts back from the last position, coordinate or normal so far.
    let mut so_far = [0; 3];
    for (line, statement) in statements(&text) {
        match split_keyword(&statement) {
            ("v", _) => so_far[0] += 1,
            ("vt", _) => so_far[1] += 1,
            ("vn", _) => so_far[2] += 1,
            ("s", name) => group = name.parse().unwrap_or(u32::from(name == "on")),
            ("usemtl", name) => material = lists.material(name, files),
            ("f", words) => {
                corners.clear();
                for word in words.split_ascii_whitespace() {
                    let corner = lists.corner(word, so_far, group, material);
                    corners.push(corner.with_context(|| format!("line {line}"))?);
                }
                builder.add_face(&corners, material, files)?;
            }
            ("l" | "p", _) => files.omit("points and lines"),
            ("surf", _) => files.omit("curved patches"),
            _ => {}
        }
    }
    Ok(builder.finish())
}

impl Lists {
    /// It also counts the triangles, before any memory is spent on them.
    fn read(text: &str, files: &mut Files) -> Result<Self> {
        let (mut lists, mut positions, mut triangles) = (Self::default(), Vec::new(), 0);
        let mut libraries = HashSet::new();
        for (line, statement) in statements(text) {
            let malformed = || format!("line {line}: `{statement:.80}` is truncated or malformed");
            match split_keyword(&statement) {
                ("v", words) => {
                    let found = numbers::<f64, 6>(words).or_else(|| {
                        let ([x, y, z], count) = numbers(words)?;
                        Some(([x, y, z, 0.0, 0.0, 0.0], count))
                    });
                    let ([x, y, z, color @ ..], count) =
                        found.filter(|found| found.1 >= 3).with_context(malformed)?;
                    if count == 6 {
                        lists.colors.resize(positions.len(), None);
                        lists.colors.push(Some(color.map(|level| level as f32)));
                    }
                    positions.push([x, y, z]);
                }
                ("vt", words) => lists.uvs.push(numbers(words).unwrap_or_default().0),
                ("vn", words) => {
                    let found = numbers(words).filter(|found| found.1 == 3);
                    lists.normals.push(found.with_context(malformed)?.0);
                }
                ("f", words) => {
                    let count = words.split_ascii_whitespace().count();
                    ensure!(
                        count >= 3,
                        "line {line}: the face `{statement}` is truncated"
                    );
                    check_corner_count(count).with_context(|| format!("line {line}"))?;
                    triangles += count - 2;
                }
                ("mtllib", names) if libraries.insert(names.to_owned()) => {
                    lists.lacks_material_file |= !mtl::read(names, files, &mut lists.materials)?;
                }
                _ => {}
            }
            let longest = positions
                .len()
                .max(lists.uvs.len())
                .max(lists.normals.len());
            limits::check(longest as u64, "vertices or more", limits::VERTICES)?;
        }
        check_triangle_count(triangles)?;
        (lists.origin, lists.positions) = localize(positions);
        // Some scanners write colours from 0 to 255.
        let is_in_bytes = lists
            .colors
            .iter()
            .flatten()
            .flatten()
            .any(|&level| level > 1.5);
        for color in lists.colors.iter_mut().flatten() {
            *color = linear_from(*color, if is_in_bytes { 255.0 } else { 1.0 });
        }
        Ok(lists)
    }

    fn material(&self, name: &str, files: &mut Files) -> Option<&Definition> {
        let before_comment = || self.materials.get(name.rsplit_once('#')?.0.trim_end());
        let found = self.materials.get(name).or_else(before_comment);
        // Blender writes the last two for a face that has no material.
        if found.is_none() && !self.lacks_material_file && !["", "(null)", "None"].contains(&name) {
            files.omit(format!(
                "the material {name:?} (no material file defines it)"
            ));
        }
        found
    }

    /// Reads `1`, `1/2`, `1//3` or `1/2/3`.
    fn corner(
        &self,
        word: &str,
        so_far: [i64; 3],
        group: u32,
        material: Option<&Definition>,
    ) -> Result<Corner> {
        let mut fields = word.split('/');
        let mut index = |list: usize, length: usize, what: &str| {
            // Some tools write indices into lists that they leave out.
            let Some(digits) = fields
                .next()
                .filter(|digits| !digits.is_empty() && (list == 0 || length > 0))
            else {
                return Ok(None);
            };
            let Ok(number) = digits.parse::<i64>() else {
                bail!("the corner `{word:.80}` is malformed");
            };
            let index = if number < 0 {
                so_far[list] + number
            } else {
                number - 1
            };
            ensure!(
                (0..length as i64).contains(&index),
                "a face has a {what} index out of range"
            );
            Ok(Some(index as u32))
        };
        let position = index(0, self.positions.len(), "vertex")?;
        let uv = match index(1, self.uvs.len(), "texture") {
            Err(_) if !material.is_some_and(Definition::has_map) => None,
            uv => uv?,
        };
        let normal = match index(2, self.normals.len(), "normal")? {
            Some(index) => Normal::Listed(index),
            None if group != 0 => Normal::Smoothed(group),
            None => Normal::Flat,
        };
        let position = position.with_context(|| format!("the corner `{word:.80}` is malformed"))?;
        Ok(Corner {
            position,
            uv,
            normal,
        })
    }
}

/// Sorts faces into parts.
struct Builder<'a> {
    lists: &'a Lists,
    model: Model,
    /// The part for a material, by whether the faces have texture coordinates.
    part_of: HashMap<(Option<*const Definition>, bool), usize>,
    /// For each position, the corner that last used it, with its part and its vertex there. The
    /// next corner at that position is mostly the same.
    last_use: Vec<Option<(Corner, u32, u32)>>,
    /// The sum of the faces' normals, by position and smoothing group.
    sums: HashMap<(u32, u32), Vec3>,
    /// The part and the vertex that each of those sums is for.
    smoothed: Vec<((u32, u32), u32, u32)>,
}

impl<'a> Builder<'a> {
    fn new(lists: &'a Lists) -> Self {
        Self {
            lists,
            model: Model::default(),
            part_of: HashMap::new(),
            last_use: vec![None; lists.positions.len()],
            sums: HashMap::new(),
            smoothed: Vec::new(),
        }
    }

    fn add_face(
        &mut self,
        corners: &[Corner],
        material: Option<&Definition>,
        files: &mut Files,
    ) -> Result<()> {
        let has_uvs = corners.iter().all(|corner| corner.uv.is_some());
        let part = self.part(material, has_uvs, files)?;
        let surface = self.model.surface_of(&self.model.parts[part]);
        let mapping = material.filter(|_| surface.texture.is_some() || surface.mask.is_some());
        let lists = self.lists;
        let position = |corner: usize| lists.positions[corners[corner].position as usize];
        triangulate(corners.len(), position, |triangle| {
            let triangle = triangle.map(|corner| corners[corner]);
            self.add_to_sums(triangle);
            let indices = triangle.map(|corner| self.vertex(corner, part as u32, mapping));
            self.model.parts[part].triangles.push(indices);
        });
        Ok(())
    }

    fn part(
        &mut self,
        material: Option<&Definition>,
        has_uvs: bool,
        files: &mut Files,
    ) -> Result<usize> {
        let key = (
            material.map(std::ptr::from_ref),
            has_uvs && material.is_some(),
        );
        if let Some(&part) = self.part_of.get(&key) {
            return Ok(part);
        }
        let Model {
            parts, surfaces, ..
        } = &mut self.model;
        parts.push(Part::of(material.map(|_| surfaces.len() as u32)));
        surfaces.extend(
            material
                .map(|material| material.surface(has_uvs, files))
                .transpose()?,
        );
        self.part_of.insert(key, parts.len() - 1);
        Ok(parts.len() - 1)
    }

    fn vertex(&mut self, mut corner: Corner, part: u32, mapping: Option<&Definition>) -> u32 {
        corner.uv = corner.uv.filter(|_| mapping.is_some());
        let (lists, position) = (self.lists, corner.position as usize);
        if let Some((last, last_part, index)) = self.last_use[position]
            && (last, last_part) == (corner, part)
        {
            return index;
        }
        let index = self.model.parts[part as usize].vertices.push(Vertex {
            position: lists.positions[position],
            normal: match corner.normal {
                Normal::Flat => None,
                Normal::Listed(index) => Some(lists.normals[index as usize]),
                Normal::Smoothed(_) => Some([0.0; 3]),
            },
            uv: mapping
                .zip(corner.uv)
                .map(|(mapping, uv)| from_bottom(mapping.place(lists.uvs[uv as usize]))),
            color: lists.colors.get(position).copied().flatten(),
        });
        if let Normal::Smoothed(group) = corner.normal {
            self.smoothed.push(((corner.position, group), part, index));
        }
        self.last_use[position] = Some((corner, part, index));
        index
    }

    /// Each face counts by its angle at the corner, so that it does not matter how a polygon is cut
    /// (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998).
    fn add_to_sums(&mut self, triangle: [Corner; 3]) {
        for (at, corner) in triangle.iter().enumerate() {
            if let Normal::Smoothed(group) = corner.normal {
                let point = |step: usize| {
                    Vec3::from(self.lists.positions[triangle[(at + step) % 3].position as usize])
                };
                let [next, last] = [1, 2].map(|step| (point(step) - point(0)).unit());
                let share = next.cross(last).unit() * next.dot(last).clamp(-1.0, 1.0).acos();
                *self.sums.entry((corner.position, group)).or_default() += share;
            }
        }
    }

    fn finish(mut self) -> Model {
        for (key, part, vertex) in self.smoothed {
            self.model.parts[part as usize].vertices.normals[vertex as usize] =
                self.sums[&key].into();
        }
        Model {
            origin: self.lists.origin,
            ..self.model
        }
    }
}

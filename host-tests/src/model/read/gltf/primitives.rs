//! The triangles and vertices of a glTF primitive.

use anyhow::{Result, ensure};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::Tally;
use super::accessor::Accessor;
use super::materials::Look;
use super::source::{Source, known};
use crate::model::part::{Morph, Part, Vertices, renumber, strongest};
use crate::model::read::files::Files;
use crate::model::read::finite_or_zero;
use crate::model::skeleton::Skin;

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// It reads no data, so that a model past the limit is refused at once.
pub fn triangle_count(source: &Source, primitive: &Primitive) -> Result<usize> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else {
        return Ok(0);
    };
    let corners = source
        .get(primitive.indices.unwrap_or(positions))?
        .count
        .0
        .min(u32::MAX.into()) as usize;
    Ok(match known(&primitive.mode, "mode")? {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    })
}

pub fn read(
    source: &Source,
    primitive: &Primitive,
    look: Option<Look>,
    skin: Option<&Skin>,
    tally: &mut Tally,
    files: &mut Files,
) -> Result<Part> {
    let mut part = Part::of(look.map(|look| look.surface));
    let mode = known(&primitive.mode, "mode")?;
    if !matches!(
        mode,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan
    ) {
        files.omit("points and lines");
    }
    let count = triangle_count(source, primitive)?;
    let Some(positions) = attribute(primitive, Semantic::Positions)
        .filter(|_| count > 0 && !look.is_some_and(|look| look.is_invisible))
    else {
        return Ok(part);
    };
    let indices = primitive
        .indices
        .map(|index| Accessor::new(source, index))
        .transpose()?;
    let triangles = (0..count).map(|face| {
        let corners = match mode {
            Mode::TriangleStrip => [face, face + 1 + face % 2, face + 2 - face % 2],
            Mode::TriangleFan => [face + 1, face + 2, 0],
            _ => [3 * face, 3 * face + 1, 3 * face + 2],
        };
        corners.map(|corner| {
            indices
                .as_ref()
                .map_or(corner as u32, |indices| indices.index(corner))
        })
    });
    part.triangles = triangles.collect();
    let listed = Accessor::new(source, positions)?.count;
    if let Some(index) = part
        .triangles
        .as_flattened()
        .iter()
        .find(|&&index| index as usize >= listed)
    {
        anyhow::bail!("the vertex index {index} is out of range: there are {listed} vertices");
    }
    let used = renumber(&mut part.triangles, listed);
    let mut columns = Columns {
        source,
        listed,
        used,
        tally,
    };
    part.vertices = columns.vertices(primitive, look, skin)?;
    if look.is_some_and(|look| look.uses_alpha) && columns.has_alpha(primitive)? {
        files.omit("the alpha of vertex colours");
    }
    Ok(part)
}

/// Reads the attributes of just those vertices that a primitive uses.
struct Columns<'a> {
    source: &'a Source<'a>,
    listed: usize,
    used: Vec<u32>,
    tally: &'a mut Tally,
}

impl Columns<'_> {
    fn read<const N: usize>(
        &mut self,
        index: Option<Index<json::Accessor>>,
    ) -> Result<Vec<[f32; N]>> {
        let Some(index) = index else {
            return Ok(Vec::new());
        };
        let accessor = Accessor::with_size(self.source, index, self.listed, N)?;
        self.tally.add(N * self.used.len())?;
        Ok(self
            .used
            .iter()
            .map(|&vertex| accessor.get(vertex as usize))
            .collect())
    }

    fn has_alpha(&mut self, primitive: &Primitive) -> Result<bool> {
        let colors = attribute(primitive, Semantic::Colors(0));
        let has_four =
            |&index: &_| Accessor::new(self.source, index).is_ok_and(|all| all.width == 4);
        let colors = self.read::<4>(colors.filter(has_four))?;
        Ok(colors.iter().any(|color| color[3] < 1.0))
    }

    fn vertices(
        &mut self,
        primitive: &Primitive,
        look: Option<Look>,
        skin: Option<&Skin>,
    ) -> Result<Vertices> {
        let mut vertices = Vertices {
            positions: self.read(attribute(primitive, Semantic::Positions))?,
            normals: self.read(attribute(primitive, Semantic::Normals))?,
            colors: self.read(attribute(primitive, Semantic::Colors(0)))?,
            ..Vertices::default()
        };
        for level in vertices.colors.as_flattened_mut() {
            *level = finite_or_zero(*level).clamp(0.0, 1.0);
        }
        if let Some(mapping) = look.and_then(|look| look.mapping) {
            vertices.uvs = self.read(attribute(primitive, Semantic::TexCoords(mapping.set)))?;
            for uv in &mut vertices.uvs {
                *uv = mapping.place(*uv).map(finite_or_zero);
            }
        }
        for target in primitive.targets.iter().flatten() {
            self.tally.add(size_of::<Morph>())?;
            vertices.morphs.push(Morph {
                positions: self.read(target.positions)?,
                normals: self.read(target.normals)?,
            });
        }
        if let Some(skin) = skin {
            let mut sets = Vec::new();
            while let Some(joints) = attribute(primitive, Semantic::Joints(sets.len() as u32))
                && let Some(weights) = attribute(primitive, Semantic::Weights(sets.len() as u32))
            {
                sets.push((
                    self.read::<4>(Some(joints))?,
                    self.read::<4>(Some(weights))?,
                ));
            }
            for vertex in (0..self.used.len()).filter(|_| !sets.is_empty()) {
                let all = sets.iter().flat_map(|(joints, weights)| {
                    joints[vertex]
                        .map(|joint| joint as u16)
                        .into_iter()
                        .zip(weights[vertex])
                });
                let influences = strongest(all);
                ensure!(
                    influences
                        .iter()
                        .all(|&(joint, _)| usize::from(joint) < skin.len()),
                    "a joint index is out of range"
                );
                vertices.influences.push(influences);
            }
        }
        Ok(vertices)
    }
}

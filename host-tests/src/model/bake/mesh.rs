//! The faces of one piece, and their bytes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, anyhow};
use embedded_raytracer::{Color, Face, Mesh, PaintedFace, Vec3};

use crate::model::part::Uv;
use crate::model::pose;
use crate::model::surface::product;
use crate::scene_file::Triple;

const NO_MEMORY: &str = "there is not enough memory for so many triangles; try --triangles";
const WHITE: Triple = [1.0; 3];

/// A mesh in the form that the core traces.
#[derive(Clone, Debug)]
pub struct BakedMesh {
    pub bytes: Vec<u8>,
    pub triangles: usize,
    /// Whether it has textures or vertex colours.
    pub is_painted: bool,
}

/// Faces that wait to be baked. They are kept plain, at half the size, until one is painted.
#[derive(Default)]
pub struct Faces {
    plain: Vec<Face>,
    painted: Vec<PaintedFace>,
    capacity: usize,
    palette: Vec<Color>,
    index_of: HashMap<[u32; 3], u16>,
}

impl Faces {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            capacity,
            ..Self::default()
        }
    }

    /// Adds a face whose `color` is multiplied by `tints` at its corners, and by a texture.
    pub fn push(
        &mut self,
        face: &pose::Face,
        color: Triple,
        tints: Option<[Triple; 3]>,
        texture: Option<(u8, [Uv; 3])>,
    ) -> Result<()> {
        let corners = tints.map_or([color; 3], |tints| tints.map(|tint| product(color, tint)));
        let is_even = corners[0] == corners[1] && corners[1] == corners[2];
        let color = (is_even && corners[0] != WHITE)
            .then(|| self.index_of(corners[0]))
            .flatten();
        let colors = (color.is_none() && corners != [WHITE; 3]).then(|| corners.map(Color::from));
        let face = Face {
            corners: face.corners.map(Vec3::from),
            normals: face.normals.map(|normals| normals.map(Vec3::from)),
            color,
        };
        if self.painted.is_empty() {
            if colors.is_none() && texture.is_none() {
                reserve(&mut self.plain, self.capacity)?;
                self.plain.push(face);
                return Ok(());
            }
            reserve(&mut self.painted, self.capacity)?;
            self.painted.extend(
                std::mem::take(&mut self.plain)
                    .into_iter()
                    .map(PaintedFace::from),
            );
        }
        self.painted.push(PaintedFace {
            face,
            colors,
            texture,
        });
        Ok(())
    }

    /// The place of a colour in the palette, unless that is full.
    fn index_of(&mut self, color: Triple) -> Option<u16> {
        let key = color.map(f32::to_bits);
        if !self.index_of.contains_key(&key) && self.palette.len() < u16::MAX.into() {
            self.index_of.insert(key, self.palette.len() as u16);
            self.palette.push(color.into());
        }
        self.index_of.get(&key).copied()
    }

    fn len(&self) -> usize {
        self.plain.len() + self.painted.len()
    }

    /// A hash that depends neither on the order of the faces, nor on the corner that each starts at.
    fn digest(&self) -> u64 {
        let plain = self.plain.iter().copied().map(PaintedFace::from);
        let digests = plain.chain(self.painted.iter().copied()).map(|painted| {
            let PaintedFace {
                face,
                colors,
                texture,
            } = painted;
            // Adding 0 turns -0 into 0, which has other bits.
            let bits = |triple: Triple| triple.map(|value| (value + 0.0).to_bits());
            let mut corners = [0, 1, 2].map(|at| {
                [
                    Some(face.corners[at].to_array()),
                    face.normals.map(|normals| normals[at].to_array()),
                    face.color
                        .map(|index| self.palette[usize::from(index)].to_array()),
                    colors.map(|colors| colors[at].to_array()),
                    texture.map(|(number, uvs)| [number.into(), uvs[at][0], uvs[at][1]]),
                ]
                .map(|triple| triple.map(bits))
            });
            let first = (0..3).min_by_key(|&at| corners[at]);
            corners.rotate_left(first.unwrap_or(0));
            let mut hasher = DefaultHasher::new();
            corners.hash(&mut hasher);
            hasher.finish()
        });
        digests.fold(0, u64::wrapping_add)
    }

    pub fn bake(self) -> Result<BakedMesh> {
        let (triangles, is_painted) = (self.len(), !self.painted.is_empty());
        let room = if is_painted {
            Mesh::room_painted(triangles)
        } else {
            Mesh::room(triangles)
        };
        let mut bytes = bytemuck::try_zeroed_vec(room).map_err(|()| anyhow!(NO_MEMORY))?;
        let length = match is_painted {
            true => Mesh::bake_painted(&self.painted, &self.palette, &mut bytes)?.len(),
            false => Mesh::bake(&self.plain, &self.palette, &mut bytes)?.len(),
        };
        bytes.truncate(length);
        bytes.shrink_to_fit();
        Ok(BakedMesh {
            bytes,
            triangles,
            is_painted,
        })
    }
}

/// Pieces with the same faces in another order, such as a left and a right leg, get the same bytes,
/// which are stored once.
pub fn bake_each(pieces: Vec<Faces>) -> Result<Vec<BakedMesh>> {
    let mut with_count = HashMap::new();
    for faces in &pieces {
        *with_count.entry(faces.len()).or_insert(0) += 1;
    }
    let (mut meshes, mut index_of) = (Vec::<BakedMesh>::new(), HashMap::<_, usize>::new());
    for faces in pieces {
        let digest = (with_count[&faces.len()] > 1).then(|| faces.digest());
        meshes.push(match index_of.entry((faces.len(), digest)) {
            Entry::Occupied(twin) => meshes[*twin.get()].clone(),
            Entry::Vacant(new) => {
                new.insert(meshes.len());
                faces.bake()?
            }
        });
    }
    Ok(meshes)
}

/// The lists of a large model are the most that the command ever allocates.
fn reserve<T>(list: &mut Vec<T>, capacity: usize) -> Result<()> {
    list.try_reserve_exact(capacity.saturating_sub(list.len()))
        .map_err(|_| anyhow!(NO_MEMORY))
}

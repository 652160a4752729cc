//! The faces of one piece, and their bytes.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use embedded_raytracer::{Color, Face, Mesh, Vec3};

use crate::model::part::Uv;
use crate::model::pose;
use crate::model::surface::product;
use crate::scene_file::Triple;

const NO_MEMORY: &str = "there is not enough memory for so many triangles";

/// A mesh in the form that the core traces.
#[derive(Clone, Debug)]
pub struct BakedMesh {
    pub bytes: Vec<u8>,
    pub triangles: usize,
    /// Whether it has textures or vertex colours.
    #[expect(dead_code)]
    pub is_painted: bool,
}

#[derive(Default)]
pub struct Faces {
    faces: Vec<Face>,
    palette: Vec<Color>,
    index_of: HashMap<[u32; 3], u16>,
}

impl Faces {
    pub fn with_capacity(count: usize) -> Result<Self> {
        let mut faces = Self::default();
        faces
            .faces
            .try_reserve_exact(count)
            .map_err(|_| anyhow!(NO_MEMORY))?;
        Ok(faces)
    }

    pub fn push(
        &mut self,
        face: &pose::Face,
        color: Triple,
        tints: Option<[Triple; 3]>,
        _texture: Option<(u8, [Uv; 3])>,
    ) -> Result<()> {
        let color = tints.map_or(color, |tints| product(color, tints[0]));
        let color = (color != [1.0; 3]).then(|| self.index_of(color)).flatten();
        self.faces.push(Face {
            corners: face.corners.map(Vec3::from),
            normals: face.normals.map(|normals| normals.map(Vec3::from)),
            color,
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

    pub fn bake(self) -> Result<BakedMesh> {
        let triangles = self.faces.len();
        let mut bytes =
            bytemuck::try_zeroed_vec(Mesh::room(triangles)).map_err(|()| anyhow!(NO_MEMORY))?;
        let length = Mesh::bake(&self.faces, &self.palette, &mut bytes)?.len();
        bytes.truncate(length);
        bytes.shrink_to_fit();
        Ok(BakedMesh {
            bytes,
            triangles,
            is_painted: false,
        })
    }
}

//! Baking many boxes that stand still into one mesh, which lives in flash.

use std::collections::HashMap;

use anyhow::Result;
use embedded_raytracer::{Color, Face, Mesh, Point3, Transform, Vec3};

use super::groups::Candidate;

/// One box, where it stands in the scene.
#[derive(Clone, Copy)]
pub struct Block {
    /// Its index among the scene's objects.
    pub index: usize,
    pub corners: [Point3; 2],
    pub transform: Transform,
    pub color: Color,
}

impl Block {
    /// Bit i of `index` is the corner's side of axis i.
    fn corner(&self, index: usize) -> Point3 {
        self.transform.point(Point3::from(
            [0, 1, 2].map(|axis| self.corners[index >> axis & 1][axis]),
        ))
    }

    fn edges(&self) -> [Vec3; 3] {
        [1, 2, 4].map(|index| self.corner(index) - self.corner(0))
    }

    /// Its volume, which is negative if its transform mirrors.
    fn volume(&self) -> f64 {
        let [x, y, z] = self.edges();
        f64::from(x.unit().cross(y.unit()).dot(z.unit()))
            * [x, y, z]
                .map(|edge| f64::from(edge.length()))
                .iter()
                .product::<f64>()
    }

    /// Whether the core would take it, and a mesh can hold its colour.
    pub fn is_sound(&self) -> bool {
        let has_size = (self.corners[1] - self.corners[0])
            .to_array()
            .iter()
            .all(|&size| size > 0.0);
        has_size
            && self.volume().is_normal()
            && self
                .color
                .to_array()
                .iter()
                .all(|channel| (0.0..=1.0).contains(channel))
    }

    /// Its place and its least thickness, for choosing its companions.
    pub fn candidate(&self) -> Candidate {
        Candidate {
            index: self.index,
            center: ((self.corner(0) + self.corner(7)) / 2.0).to_array(),
            radius: self
                .edges()
                .map(Vec3::length)
                .into_iter()
                .fold(f32::MAX, f32::min)
                / 2.0,
        }
    }

    /// The corners of each face, counter-clockwise from outside.
    fn faces(&self) -> [[Point3; 4]; 6] {
        const FACES: [[usize; 4]; 6] = [
            [1, 3, 7, 5],
            [0, 4, 6, 2],
            [2, 6, 7, 3],
            [0, 1, 5, 4],
            [4, 5, 7, 6],
            [0, 2, 3, 1],
        ];
        let mirrors = self.volume() < 0.0;
        FACES.map(|[a, b, c, d]| {
            if mirrors { [d, c, b, a] } else { [a, b, c, d] }.map(|index| self.corner(index))
        })
    }
}

/// The bytes of a mesh of at most 65,535 blocks.
pub fn bake(mut blocks: Vec<Block>) -> Result<Vec<u8>> {
    // Where faces coincide the later colour shows, and that must be the smaller or the later box.
    let size = |block: &Block| {
        block
            .edges()
            .map(Vec3::length_squared)
            .iter()
            .sum::<f32>()
            .to_bits()
            >> 8
    };
    blocks.sort_by_key(|block| (u32::MAX - size(block), block.index));
    let quads: Vec<_> = (0..)
        .zip(&blocks)
        .flat_map(|(color, block)| block.faces().map(|quad| (quad, color)))
        .collect();

    // Two faces that are pressed against each other never show.
    let key = |quad: [Point3; 4]| {
        let mut bits = quad.map(|corner| corner.map(|c| (c + 0.0).to_bits()).to_array());
        let first = (0..4).min_by_key(|&index| bits[index]).unwrap_or(0);
        bits.rotate_left(first);
        bits
    };
    let (mut unpaired, mut is_hidden) = (HashMap::<_, Vec<usize>>::new(), vec![false; quads.len()]);
    for (index, &(quad @ [a, b, c, d], _)) in quads.iter().enumerate() {
        match unpaired.get_mut(&key([d, c, b, a])).and_then(Vec::pop) {
            Some(twin) => (is_hidden[index], is_hidden[twin]) = (true, true),
            None => unpaired.entry(key(quad)).or_default().push(index),
        }
    }

    let shown = quads
        .iter()
        .zip(is_hidden)
        .filter(|(_, is_hidden)| !is_hidden);
    let halves = shown.flat_map(|(&([a, b, c, d], color), _)| {
        [Face::new(a, b, c), Face::new(a, c, d)].map(|face| Face {
            color: Some(color),
            ..face
        })
    });
    let mut faces: Vec<_> = halves.collect();
    // Boxes that are wholly hidden need no colour.
    let mut palette = Vec::new();
    for run in faces.chunk_by_mut(|a, b| a.color == b.color) {
        palette.extend(
            run[0]
                .color
                .map(|block: u16| blocks[usize::from(block)].color),
        );
        run.iter_mut()
            .for_each(|face| face.color = Some(palette.len() as u16 - 1));
    }
    Ok(Mesh::bake(&faces, &palette, &mut vec![0; Mesh::room(faces.len())])?.to_vec())
}

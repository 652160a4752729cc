//! Indexed triangles with one surface: a primitive, in glTF.

use std::collections::HashMap;

use crate::scene_file::Triple;

/// A place in a texture, from 0, 0 at its top left to 1, 1.
pub type Uv = [f32; 2];

/// The joints that move a vertex, as indices into its skin, with weights that add up to 1.
pub type Influences = [(u16, f32); 4];

/// Triangles that share a surface and a node.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub vertices: Vertices,
    /// Counter-clockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// An index into the model's surfaces.
    pub surface: Option<u32>,
    /// The node that places the part and has the weights of its morphs.
    pub node: Option<usize>,
    /// The skin that places the vertices instead.
    pub skin: Option<usize>,
}

/// Each list is either empty or as long as `positions`, so that a bare model stays small.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    pub positions: Vec<Triple>,
    /// Zero where a face is flat.
    pub normals: Vec<Triple>,
    pub uvs: Vec<Uv>,
    /// In linear light.
    pub colors: Vec<Triple>,
    pub influences: Vec<Influences>,
    pub morphs: Vec<Morph>,
}

/// What a morph target adds to each vertex at full weight. Either list may be empty.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    pub positions: Vec<Triple>,
    pub normals: Vec<Triple>,
}

/// One of [`Vertices`], without what moves it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    pub position: Triple,
    pub normal: Option<Triple>,
    pub uv: Option<Uv>,
    pub color: Option<Triple>,
}

impl Vertex {
    pub fn at(position: Triple) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }
}

impl Part {
    /// A part with no triangles yet.
    pub fn of(surface: Option<u32>) -> Self {
        Self {
            surface,
            ..Self::default()
        }
    }

    pub fn add_triangle(&mut self, corners: [Vertex; 3]) {
        let indices = corners.map(|corner| self.vertices.push(corner));
        self.triangles.push(indices);
    }

    /// A part like this one that has these triangles, and only the vertices that they use.
    pub fn with_triangles(&self, mut triangles: Vec<[u32; 3]>) -> Self {
        let used = renumber(&mut triangles, self.vertices.len());
        self.with_geometry(self.vertices.select(&used), triangles)
    }

    /// Like [`with_triangles`](Self::with_triangles), but no two corners share a vertex.
    pub fn with_loose_triangles(&self, triangles: &[[u32; 3]]) -> Self {
        let loose =
            (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
        self.with_geometry(
            self.vertices.select(triangles.as_flattened()),
            loose.collect(),
        )
    }

    fn with_geometry(&self, vertices: Vertices, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            vertices,
            triangles,
            ..*self
        }
    }

    /// The texture coordinates of a triangle, in a part that has them.
    pub fn uvs(&self, triangle: [u32; 3]) -> [Uv; 3] {
        triangle.map(|index| self.vertices.uvs[index as usize])
    }
}

/// Numbers the vertices that `triangles` use from 0, and returns the old index of each. All are
/// below `count`.
pub fn renumber(triangles: &mut [[u32; 3]], count: usize) -> Vec<u32> {
    const UNUSED: u32 = u32::MAX;
    // A table is faster, but many small parts of one large list must not each pay for all of it.
    let is_dense = count <= 8 * triangles.len();
    let (mut table, mut map) = (
        vec![UNUSED; if is_dense { count } else { 0 }],
        HashMap::new(),
    );
    let mut used = Vec::new();
    for index in triangles.as_flattened_mut() {
        let new = match table.get_mut(*index as usize) {
            Some(new) => new,
            None => map.entry(*index).or_insert(UNUSED),
        };
        if *new == UNUSED {
            *new = used.len() as u32;
            used.push(*index);
        }
        *index = *new;
    }
    used
}

impl Vertices {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Adds a vertex to a list that has no skin or morph, and returns its index.
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        fn push<T: Copy>(list: &mut Vec<T>, index: usize, value: Option<T>, neutral: T) {
            if value.is_some() || !list.is_empty() {
                list.resize(index, neutral);
                list.push(value.unwrap_or(neutral));
            }
        }
        let index = self.len();
        self.positions.push(vertex.position);
        push(&mut self.normals, index, vertex.normal, [0.0; 3]);
        push(&mut self.uvs, index, vertex.uv, [0.0; 2]);
        push(&mut self.colors, index, vertex.color, [1.0; 3]);
        index as u32
    }

    /// Adds the vertex that is a weighted mean of others, and returns its index.
    pub fn push_blend(&mut self, shares: &[(u32, f32)]) -> u32 {
        let morphs = self.morphs.iter_mut();
        let offsets = morphs.flat_map(|morph| [&mut morph.positions, &mut morph.normals]);
        for list in offsets.chain([&mut self.positions, &mut self.normals, &mut self.colors]) {
            list.extend(blend(list, shares));
        }
        self.uvs.extend(blend(&self.uvs, shares));
        if !self.influences.is_empty() {
            let influences = shares.iter().flat_map(|&(index, share)| {
                self.influences[index as usize].map(|(joint, weight)| (joint, weight * share))
            });
            self.influences.push(strongest(influences));
        }
        self.len() as u32 - 1
    }

    /// The vertex in the middle of a triangle.
    pub fn middle(&self, triangle: [u32; 3]) -> Vertex {
        let shares = triangle.map(|index| (index, 1.0 / 3.0));
        Vertex {
            position: blend(&self.positions, &shares).unwrap_or_default(),
            normal: blend(&self.normals, &shares),
            uv: blend(&self.uvs, &shares),
            color: blend(&self.colors, &shares),
        }
    }

    /// The vertices with these indices.
    pub fn select(&self, indices: &[u32]) -> Self {
        fn select<T: Copy>(list: &[T], indices: &[u32]) -> Vec<T> {
            let indices = if list.is_empty() { &[] } else { indices };
            indices.iter().map(|&index| list[index as usize]).collect()
        }
        let morph = |morph: &Morph| Morph {
            positions: select(&morph.positions, indices),
            normals: select(&morph.normals, indices),
        };
        Self {
            positions: select(&self.positions, indices),
            normals: select(&self.normals, indices),
            uvs: select(&self.uvs, indices),
            colors: select(&self.colors, indices),
            influences: select(&self.influences, indices),
            morphs: self.morphs.iter().map(morph).collect(),
        }
    }
}

fn blend<const N: usize>(list: &[[f32; N]], shares: &[(u32, f32)]) -> Option<[f32; N]> {
    let mean = |axis: usize| {
        shares
            .iter()
            .map(|&(index, share)| list[index as usize][axis] * share)
            .sum()
    };
    (!list.is_empty()).then(|| std::array::from_fn(mean))
}

/// The four joints with the most weight, the heaviest first, with weights that add up to 1.
pub fn strongest(influences: impl Iterator<Item = (u16, f32)>) -> Influences {
    let mut joints: Vec<(u16, f32)> = Vec::new();
    for (joint, weight) in influences.filter(|influence| influence.1 > 0.0) {
        match joints.iter_mut().find(|known| known.0 == joint) {
            Some(known) => known.1 += weight,
            None => joints.push((joint, weight)),
        }
    }
    joints.sort_by(|a, b| b.1.total_cmp(&a.1));
    joints.truncate(4);
    let sum: f32 = joints.iter().map(|joint| joint.1).sum();
    let mut strongest = [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
    for (slot, (joint, weight)) in strongest.iter_mut().zip(joints) {
        *slot = (joint, weight / sum);
    }
    strongest
}

//! Fewer triangles, by the edge collapses of meshoptimizer.
//!
//! The whole model is simplified at once and at rest, so that its parts stay joined and each gives
//! up what shows least. The vertices that remain are old ones, with their skins and morphs.

use anyhow::{Result, ensure};
use embedded_raytracer::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_LOCK,
    SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_sloppy, simplify_with_attributes,
};
use rayon::prelude::*;

use crate::model::Model;
use crate::model::part::{Vertices, renumber};
use crate::model::pose::Pose;
use crate::model::surface::product;
use crate::scene_file::Triple;

/// What a change of normal, texture coordinate or colour by 1 weighs against a move across the
/// whole model.
const WEIGHTS: [f32; 8] = [0.1, 0.1, 0.1, 1.0, 1.0, 0.5, 0.5, 0.5];

/// The vertices of all parts in one list, each only once.
struct Welded {
    positions: Vec<Triple>,
    /// Empty, if there are positions only.
    attributes: Vec<[f32; WEIGHTS.len()]>,
    /// The part of each vertex, and its index there.
    owners: Vec<(u32, u32)>,
    /// Flags for the vertices where parts or regions of a texture meet.
    seams: Vec<u8>,
    triangles: Vec<[u32; 3]>,
}

pub fn simplify(model: &mut Model, most: usize) -> Result<()> {
    if model.triangle_count() <= most {
        return Ok(());
    }
    let pose = model.skeleton.pose(None, 0.0);
    let mut welded = Welded::new(model, &pose);
    welded.thin_out(most)?;
    let triangles = welded.collapsed(most);
    ensure!(
        !triangles.is_empty(),
        "nothing is left of it with only {most} triangles"
    );

    model
        .parts
        .iter_mut()
        .for_each(|part| part.triangles.clear());
    for triangle in triangles {
        welded.give_back(triangle, model, &pose);
    }
    model.parts.retain(|part| !part.triangles.is_empty());
    for part in &mut model.parts {
        let triangles = std::mem::take(&mut part.triangles);
        *part = part.with_triangles(triangles);
    }
    Ok(())
}

impl Welded {
    fn new(model: &Model, pose: &Pose) -> Self {
        let shapes: Vec<_> = model
            .parts
            .iter()
            .map(|part| pose.shape(part, &pose.transform_of(part)))
            .collect();
        let is_bare = |vertices: &Vertices| {
            vertices.normals.is_empty() && vertices.uvs.is_empty() && vertices.colors.is_empty()
        };
        let has_attributes =
            model.parts.len() > 1 || !model.parts.iter().all(|part| is_bare(&part.vertices));
        let position = |(part, index): (u32, u32)| shapes[part as usize].positions[index as usize];
        let attributes = |(part, index): (u32, u32)| {
            let (shape, part, index) = (
                &shapes[part as usize],
                &model.parts[part as usize],
                index as usize,
            );
            let normal = shape
                .normals
                .get(index)
                .map(|&normal| Vec3::from(normal).unit());
            let Vec3 { x, y, z } = normal.filter(Vec3::is_finite).unwrap_or_default();
            let [u, v] = part.vertices.uvs.get(index).copied().unwrap_or_default();
            let tint = part.vertices.colors.get(index).copied().unwrap_or([1.0; 3]);
            let [red, green, blue] = product(tint, model.surface_of(part).material.color.0);
            [x, y, z, u, v, red, green, blue]
        };

        // Sorting brings equal vertices together, and takes less memory than hashing them.
        let (mut all, mut starts) = (Vec::new(), Vec::new());
        for (index, part) in model.parts.iter().enumerate() {
            starts.push(all.len() as u32);
            all.extend((0..part.vertices.len() as u32).map(|vertex| (index as u32, vertex)));
        }
        let place = |vertex| position(vertex).map(|along| (along + 0.0).to_bits());
        let look = |vertex: (u32, u32)| {
            (
                vertex.0,
                has_attributes.then(|| attributes(vertex).map(f32::to_bits)),
            )
        };
        all.par_sort_unstable_by(|&a, &b| {
            place(a)
                .cmp(&place(b))
                .then_with(|| look(a).cmp(&look(b)))
                .then(a.cmp(&b))
        });

        let (mut owners, mut seams, mut welded_index) =
            (Vec::new(), Vec::new(), vec![0; all.len()]);
        for together in all.chunk_by(|&a, &b| place(a) == place(b)) {
            let region = |(part, index): (u32, u32)| {
                (
                    part,
                    model.parts[part as usize].vertices.uvs.get(index as usize),
                )
            };
            let is_seam = together
                .iter()
                .any(|&vertex| region(vertex) != region(together[0]));
            for equal in together.chunk_by(|&a, &b| look(a) == look(b)) {
                for &(part, index) in equal {
                    welded_index[(starts[part as usize] + index) as usize] = owners.len() as u32;
                }
                owners.push(equal[0]);
                seams.push(if is_seam { SIMPLIFY_VERTEX_PROTECT } else { 0 });
            }
        }
        drop(all);
        let mut triangles = Vec::with_capacity(model.triangle_count());
        for ((part, shape), start) in model.parts.iter().zip(&shapes).zip(starts) {
            let faces = part
                .triangles
                .iter()
                .map(|&triangle| shape.face(triangle).indices);
            triangles.extend(
                faces.map(|indices| indices.map(|index| welded_index[(start + index) as usize])),
            );
        }
        let used = renumber(&mut triangles, owners.len());
        let owners: Vec<_> = used.iter().map(|&index| owners[index as usize]).collect();
        Self {
            positions: owners.iter().map(|&vertex| position(vertex)).collect(),
            attributes: owners
                .iter()
                .filter(|_| has_attributes)
                .map(|&vertex| attributes(vertex))
                .collect(),
            seams: used.iter().map(|&index| seams[index as usize]).collect(),
            owners,
            triangles,
        }
    }

    fn vertex_data(&self) -> VertexData<'_> {
        VertexData {
            positions: self.positions.as_flattened(),
            count: self.positions.len(),
            stride: size_of::<Triple>(),
        }
    }

    /// Merges the near vertices of a very large model, which takes a fraction of the time and the
    /// memory that collapsing its edges does.
    fn thin_out(&mut self, most: usize) -> Result<()> {
        const PLENTY: usize = 400_000;
        const BYTES_PER_COLLAPSED_TRIANGLE: usize = 256;
        let wanted = PLENTY.max(8 * most);
        if self.triangles.len() > 2 * wanted {
            let locks: Vec<_> = self
                .seams
                .iter()
                .map(|&seam| if seam == 0 { 0 } else { SIMPLIFY_VERTEX_LOCK })
                .collect();
            let mut kept = vec![[0; 3]; self.triangles.len()];
            let (indices, vertices) = (self.triangles.as_flattened(), self.vertex_data());
            let (count, _) = simplify_sloppy(
                kept.as_flattened_mut(),
                indices,
                &vertices,
                Some(&locks),
                3 * wanted,
                f32::MAX,
            );
            if count / 3 > most {
                self.triangles = kept[..count / 3].to_vec();
            }
        }
        // The library aborts if it gets no memory, so ask first.
        let is_room = Vec::<u8>::new()
            .try_reserve_exact(BYTES_PER_COLLAPSED_TRIANGLE * self.triangles.len())
            .is_ok();
        ensure!(
            is_room,
            "there is not enough memory to simplify it to as many as {most} triangles"
        );
        Ok(())
    }

    /// At most `most` triangles, by the gentlest of three ways that gets there.
    fn collapsed(&self, most: usize) -> Vec<[u32; 3]> {
        let vertices = self.vertex_data();
        let weights = if self.attributes.is_empty() {
            &[][..]
        } else {
            &WEIGHTS
        };
        let attributes = Attributes {
            data: self.attributes.as_flattened(),
            stride: size_of_val(weights),
            weights,
            count: weights.len(),
        };
        let (indices, mut kept) = (
            self.triangles.as_flattened(),
            vec![[0; 3]; self.triangles.len()],
        );
        // Seams hold only while that costs no more than this share of the model's size.
        const ERROR_WITH_SEAMS: f32 = 0.05;
        let ways = [(Some(&self.seams[..]), ERROR_WITH_SEAMS), (None, f32::MAX)];
        let count = ways.into_iter().find_map(|(seams, target_error)| {
            let target = SimplifyTarget {
                target_index_count: 3 * most,
                target_error,
                options: SIMPLIFY_PERMISSIVE | SIMPLIFY_PRUNE | SIMPLIFY_SPARSE,
            };
            let (count, _) = simplify_with_attributes(
                kept.as_flattened_mut(),
                indices,
                &vertices,
                &attributes,
                seams,
                &target,
            );
            (3 * most / 2..=3 * most).contains(&count).then_some(count)
        });
        let count = count.unwrap_or_else(|| {
            simplify_sloppy(
                kept.as_flattened_mut(),
                indices,
                &vertices,
                None,
                3 * most,
                f32::MAX,
            )
            .0
        });
        kept.truncate(count / 3);
        kept
    }

    /// Adds a triangle to the part that most of its corners are from.
    fn give_back(&self, mut triangle: [u32; 3], model: &mut Model, pose: &Pose) {
        let owner = |corner: u32| self.owners[corner as usize];
        if owner(triangle[1]).0 == owner(triangle[2]).0
            && owner(triangle[0]).0 != owner(triangle[1]).0
        {
            triangle.rotate_left(1);
        }
        let (home, own) = owner(triangle[0]);
        let transform = pose.transform_of(&model.parts[home as usize]);
        let mut indices = triangle.map(|corner| {
            let (part, index) = owner(corner);
            if part == home {
                return index;
            }
            // A corner from another part becomes a copy of the first one, moved to where it is.
            let [there, here] =
                [corner, triangle[0]].map(|corner| Vec3::from(self.positions[corner as usize]));
            let offset = transform
                .inverse()
                .map_or(Vec3::ZERO, |inverse| inverse.vector(there - here));
            let vertices = &mut model.parts[home as usize].vertices;
            let copy = vertices.push_blend(&[(own, 1.0)]);
            vertices.positions[copy as usize] =
                (Vec3::from(vertices.positions[own as usize]) + offset).into();
            copy
        });
        if crate::model::pose::cofactors(&transform).1 < 0.0 {
            indices.swap(1, 2);
        }
        model.parts[home as usize].triangles.push(indices);
    }
}

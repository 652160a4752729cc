//! Cutting solids out of a solid.
//!
//! `manifold-rust` does the geometry. Normals, materials and paint ride along as properties of
//! the vertices, which it interpolates wherever it splits a facet.

use std::collections::HashMap;

use anyhow::{Result, bail};
use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error, MeshGL64, OpType};

use super::solid::{Facet, Solid, Vertex};
use crate::model::Paint;

/// What a vertex has besides its position: a normal, a tag, a place in a texture and a colour. The
/// tag is four times the material's number from 1, plus [`HAS_UV`] and [`HAS_COLOR`].
type Properties = [f32; 9];
const HAS_UV: u32 = 1;
const HAS_COLOR: u32 = 2;

/// A solid that is known to be closed.
#[derive(Clone)]
pub struct Closed {
    manifold: Manifold,
    /// Whether it touches or crosses itself, which needs the slow engine. `BooleanEngine::Auto`
    /// would find that out anew for every result.
    is_tangled: bool,
}

impl Closed {
    pub fn new(solid: Solid) -> Result<Self> {
        let manifold = checked(Manifold::from_mesh_gl64_robust(&indexed(solid)))?;
        let is_tangled = manifold.as_impl().is_soup || manifold.has_self_intersections();
        Ok(Self {
            manifold,
            is_tangled,
        })
    }

    /// A solid to cut with. The surface that it leaves behind faces into it.
    pub fn cutter(mut solid: Solid) -> Result<Self> {
        for vertex in solid
            .facets
            .iter_mut()
            .flat_map(|facet| &mut facet.vertices)
        {
            vertex.normal = -vertex.normal;
        }
        Self::new(solid)
    }

    /// Joins them in pairs, and so on up: one by one, the work would grow with their number squared.
    pub fn union(solids: &[Self]) -> Result<Self> {
        match solids {
            [] => Self::new(Solid::default()),
            [only] => Ok(only.clone()),
            _ => {
                let (first, second) = solids.split_at(solids.len() / 2);
                Self::union(first)?.combined(&Self::union(second)?, OpType::Add)
            }
        }
    }

    pub fn minus(&self, cutter: &Self) -> Result<Solid> {
        let mesh = self
            .combined(cutter, OpType::Subtract)?
            .manifold
            .get_mesh_gl64(-1);
        let width = mesh.num_prop as usize;
        let corner = |index: u64| corner(&mesh.vert_properties[index as usize * width..][..width]);
        let facets = mesh.tri_verts.as_chunks::<3>().0.iter().map(|indices| {
            let corners = indices.map(corner);
            Facet {
                vertices: corners.map(|corner| corner.0),
                material: corners[0].1,
                paints: corners.map(|corner| corner.2),
            }
        });
        Ok(Solid {
            facets: facets.collect(),
        })
    }

    fn combined(&self, other: &Self, operation: OpType) -> Result<Self> {
        let is_tangled = self.is_tangled || other.is_tangled;
        let engine = if is_tangled {
            BooleanEngine::Robust
        } else {
            BooleanEngine::Exact
        };
        let manifold = checked(self.manifold.boolean_with_engine(
            &other.manifold,
            operation,
            engine,
        ))?;
        Ok(Self {
            manifold,
            is_tangled,
        })
    }
}

fn checked(manifold: Manifold) -> Result<Manifold> {
    match manifold.status() {
        Error::NoError => Ok(manifold),
        Error::NotClosed | Error::NotManifold => bail!(
            "a subtraction needs closed meshes, and this one is open: it has a hole, or faces that are turned inside out"
        ),
        other => bail!("the subtraction failed: {other:?}"),
    }
}

fn properties(vertex: Vertex, material: Option<u32>, paint: Paint) -> Properties {
    let tag = material.map_or(0, |index| 4 * (index + 1))
        + paint.uv.map_or(0, |_| HAS_UV)
        + paint.color.map_or(0, |_| HAS_COLOR);
    let [x, y, z] = vertex.normal.as_vec3().into();
    let [u, v] = paint.uv.unwrap_or_default();
    let [red, green, blue] = paint.color.unwrap_or_default();
    [x, y, z, tag as f32, u, v, red, green, blue]
}

/// From a position and as many [`Properties`] as its tag calls for.
fn corner(numbers: &[f64]) -> (Vertex, Option<u32>, Paint) {
    let tag = numbers[6].round() as u32;
    let vertex = Vertex {
        position: DVec3::from_slice(numbers),
        normal: DVec3::from_slice(&numbers[3..]).normalize_or_zero(),
    };
    let paint = Paint {
        uv: (tag & HAS_UV != 0).then(|| [7, 8].map(|at| numbers[at] as f32)),
        color: (tag & HAS_COLOR != 0).then(|| [9, 10, 11].map(|at| numbers[at] as f32)),
    };
    (vertex, (tag / 4).checked_sub(1), paint)
}

/// Vertices that share a position but not their other properties are listed as one to be merged.
fn indexed(solid: Solid) -> MeshGL64 {
    // Each property of a large mesh takes tens of megabytes, so those that none has are left off.
    let needed = |paint: Paint| match (paint.uv, paint.color) {
        (_, Some(_)) => 9,
        (Some(_), None) => 6,
        (None, None) => 4,
    };
    let paints = solid.facets.iter().flat_map(|facet| facet.paints);
    let count = paints.map(needed).max().unwrap_or(4);
    let mut mesh = MeshGL64 {
        num_prop: 3 + count as u64,
        ..MeshGL64::default()
    };
    let (mut by_properties, mut by_position) = (HashMap::new(), HashMap::new());
    for facet in &solid.facets {
        for (vertex, paint) in facet.vertices.into_iter().zip(facet.paints) {
            // Adding 0 turns -0 into 0, which has other bits.
            let position = (vertex.position + 0.0).to_array();
            let properties = properties(vertex, facet.material, paint).map(|value| value + 0.0);
            let new = by_properties.len() as u32;
            let first = *by_position.entry(position.map(f64::to_bits)).or_insert(new);
            let index = *by_properties
                .entry((first, properties.map(f32::to_bits)))
                .or_insert(new);
            mesh.tri_verts.push(index.into());
            if index == new {
                mesh.vert_properties.extend(position);
                mesh.vert_properties
                    .extend(&properties.map(f64::from)[..count]);
                if first != new {
                    mesh.merge_from_vert.push(new.into());
                    mesh.merge_to_vert.push(first.into());
                }
            }
        }
    }
    mesh
}

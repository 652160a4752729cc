//! Cutting solids out of a solid.
//!
//! `manifold-rust` does the geometry. Normals and materials ride along as properties of the
//! vertices, which it interpolates wherever it splits a facet.

use std::collections::HashMap;

use anyhow::{Result, bail};
use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error, MeshGL64, OpType};

use super::solid::{Facet, Solid, Vertex};

/// A position, a normal and a material.
const PROPERTIES: usize = 7;
const NO_MATERIAL: f64 = -1.0;

/// A solid that is known to be closed.
#[derive(Clone)]
pub struct Closed {
    manifold: Manifold,
    /// Whether it touches or crosses itself, which needs the slow engine. `BooleanEngine::Auto`
    /// would find that out anew for every result.
    is_tangled: bool,
}

impl Closed {
    pub fn new(solid: &Solid) -> Result<Self> {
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
        Self::new(&solid)
    }

    /// Joins them in pairs, and so on up: one by one, the work would grow with their number squared.
    pub fn union(solids: &[Self]) -> Result<Self> {
        match solids {
            [] => Self::new(&Solid::default()),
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
        let properties =
            |index: u64| &mesh.vert_properties[index as usize * PROPERTIES..][..PROPERTIES];
        let facets = mesh.tri_verts.chunks_exact(3).map(|indices| {
            let corners = [0, 1, 2].map(|corner| properties(indices[corner]));
            let material = corners[0][6].round();
            Facet {
                vertices: corners.map(|values| Vertex {
                    position: DVec3::from_slice(values),
                    normal: DVec3::from_slice(&values[3..]).normalize_or_zero(),
                }),
                material: (material != NO_MATERIAL).then_some(material as u32),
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

/// Vertices that share a position but not their other properties are listed as one to be merged.
fn indexed(solid: &Solid) -> MeshGL64 {
    // Adding 0 turns -0 into 0, which has other bits.
    let bits = |value: f64| (value + 0.0).to_bits();
    let mut mesh = MeshGL64 {
        num_prop: PROPERTIES as u64,
        ..MeshGL64::default()
    };
    let (mut by_properties, mut by_position) = (HashMap::new(), HashMap::new());
    for facet in &solid.facets {
        let material = facet.material.map_or(NO_MATERIAL, f64::from);
        for Vertex {
            position: p,
            normal: n,
        } in facet.vertices
        {
            let properties = [p.x, p.y, p.z, n.x, n.y, n.z, material];
            let new = by_properties.len() as u64;
            let index = *by_properties.entry(properties.map(bits)).or_insert(new);
            mesh.tri_verts.push(index);
            if index == new {
                mesh.vert_properties.extend(properties);
                let first = *by_position.entry(p.to_array().map(bits)).or_insert(new);
                if first != new {
                    mesh.merge_from_vert.push(new);
                    mesh.merge_to_vert.push(first);
                }
            }
        }
    }
    mesh
}

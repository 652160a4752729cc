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

/// A position, a normal, a material, a place in its texture and a colour; and whether the vertex
/// has each of the last three.
type Properties = [f64; 15];
const PROPERTIES: usize = size_of::<Properties>() / size_of::<f64>();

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
        let properties: &[Properties] = mesh.vert_properties.as_chunks().0;
        let facets = mesh.tri_verts.as_chunks::<3>().0.iter().map(|indices| {
            let corners = indices.map(|index| from_properties(properties[index as usize]));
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

fn to_properties(vertex: Vertex, material: Option<u32>, paint: Paint) -> Properties {
    let ([x, y, z], [nx, ny, nz]) = (vertex.position.into(), vertex.normal.into());
    let [u, v] = paint.uv.unwrap_or_default().map(f64::from);
    let [red, green, blue] = paint.color.unwrap_or_default().map(f64::from);
    let [has_material, has_uv, has_color] = [
        material.is_some(),
        paint.uv.is_some(),
        paint.color.is_some(),
    ]
    .map(f64::from);
    let material = material.unwrap_or(0).into();
    [
        x,
        y,
        z,
        nx,
        ny,
        nz,
        material,
        u,
        v,
        red,
        green,
        blue,
        has_material,
        has_uv,
        has_color,
    ]
}

fn from_properties(properties: Properties) -> (Vertex, Option<u32>, Paint) {
    let [
        x,
        y,
        z,
        nx,
        ny,
        nz,
        material,
        u,
        v,
        red,
        green,
        blue,
        flags @ ..,
    ] = properties;
    let [has_material, has_uv, has_color] = flags.map(|flag| flag > 0.5);
    let vertex = Vertex {
        position: DVec3::new(x, y, z),
        normal: DVec3::new(nx, ny, nz).normalize_or_zero(),
    };
    let paint = Paint {
        uv: has_uv.then_some([u as f32, v as f32]),
        color: has_color.then_some([red as f32, green as f32, blue as f32]),
    };
    (
        vertex,
        has_material.then_some(material.round() as u32),
        paint,
    )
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
        for (vertex, paint) in facet.vertices.into_iter().zip(facet.paints) {
            let properties = to_properties(vertex, facet.material, paint);
            let new = by_properties.len() as u64;
            let index = *by_properties.entry(properties.map(bits)).or_insert(new);
            mesh.tri_verts.push(index);
            if index == new {
                mesh.vert_properties.extend(properties);
                let position = vertex.position.to_array().map(bits);
                let first = *by_position.entry(position).or_insert(new);
                if first != new {
                    mesh.merge_from_vert.push(new);
                    mesh.merge_to_vert.push(first);
                }
            }
        }
    }
    mesh
}

//! Where a model's vertices are at one moment.

use std::borrow::Cow;
use std::sync::Arc;

use embedded_raytracer::{Transform, Vec3};

use super::part::{Morph, Part};
use super::skeleton::{Node, Skin};
use crate::scene_file::Triple;

/// The nodes of a model at one moment.
#[derive(Clone, Debug)]
pub struct Pose {
    nodes: Vec<Node>,
    /// From each node's space to the model's.
    transforms: Vec<Transform>,
    /// From a part's space to the model's, for each joint of each skin.
    skins: Vec<Vec<Transform>>,
}

/// The vertices of a part in a pose.
#[derive(Debug)]
pub struct Shape<'a> {
    pub positions: Cow<'a, [Triple]>,
    pub normals: Cow<'a, [Triple]>,
    pub is_mirrored: bool,
}

/// One triangle of a [`Shape`].
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Counter-clockwise, also after a mirroring.
    pub indices: [u32; 3],
    pub corners: [Triple; 3],
    pub normals: Option<[Triple; 3]>,
}

impl Pose {
    pub fn new(nodes: Vec<Node>, skins: &[Skin]) -> Self {
        let mut transforms: Vec<Transform> = Vec::with_capacity(nodes.len());
        for Node { joint, .. } in &nodes {
            let own = joint.transform();
            transforms.push(
                joint
                    .parent
                    .map_or(own, |parent| own.then(&transforms[parent])),
            );
        }
        let place = |(node, bind): &(usize, Transform)| bind.then(&transforms[*node]);
        let skins = skins
            .iter()
            .map(|skin| skin.iter().map(place).collect())
            .collect();
        Self {
            nodes,
            transforms,
            skins,
        }
    }

    /// From a part's space to the model's. A skin leads there by itself.
    pub fn transform_of(&self, part: &Part) -> Transform {
        let node = part.node.filter(|_| part.skin.is_none());
        node.map_or(Transform::IDENTITY, |node| self.transforms[node])
    }

    /// From a node's space to the model's.
    pub fn transform_at(&self, node: usize) -> Transform {
        self.transforms[node]
    }

    /// The vertices of `part` after its morphs, its skin, and then `transform`.
    pub fn shape<'a>(&self, part: &'a Part, transform: &Transform) -> Arc<Shape<'a>> {
        let vertices = &part.vertices;
        let mut shape = Shape {
            positions: Cow::from(&vertices.positions),
            normals: Cow::from(&vertices.normals),
            is_mirrored: false,
        };
        let weights = part.node.iter().flat_map(|&node| &self.nodes[node].weights);
        for (morph, &weight) in vertices.morphs.iter().zip(weights) {
            shape.morph(morph, weight);
        }
        if let Some(joints) = part.skin.map(|skin| &self.skins[skin]) {
            shape.map(|index| {
                let influences = vertices.influences[index].into_iter();
                mean(influences.map(|(joint, weight)| (joints[usize::from(joint)], weight)))
            });
        }
        if *transform != Transform::IDENTITY {
            shape.map(|_| *transform);
            shape.is_mirrored = cofactors(transform).1 < 0.0;
        }
        Arc::new(shape)
    }
}

impl Shape<'_> {
    fn morph(&mut self, morph: &Morph, weight: f32) {
        let lists = [
            (&mut self.positions, &morph.positions),
            (&mut self.normals, &morph.normals),
        ];
        for (list, offsets) in lists.into_iter().filter(|_| weight != 0.0) {
            for (value, &offset) in list.to_mut().iter_mut().zip(offsets) {
                *value = (Vec3::from(*value) + Vec3::from(offset) * weight).into();
            }
        }
    }

    /// Puts each vertex through the transform that goes with its index.
    pub fn map(&mut self, transform_of: impl Fn(usize) -> Transform) {
        let normals = self.normals.to_mut();
        let mut turn = (Transform::IDENTITY, cofactors(&Transform::IDENTITY));
        for (index, position) in self.positions.to_mut().iter_mut().enumerate() {
            let transform = transform_of(index);
            *position = transform.point((*position).into()).into();
            if let Some(normal) = normals.get_mut(index) {
                if transform != turn.0 {
                    turn = (transform, cofactors(&transform));
                }
                let (cofactors, determinant) = &turn.1;
                *normal = (cofactors.vector((*normal).into()) * determinant.signum()).into();
            }
        }
    }

    pub fn face(&self, [a, b, c]: [u32; 3]) -> Face {
        let indices = if self.is_mirrored {
            [a, c, b]
        } else {
            [a, b, c]
        };
        let pick = |list: &[Triple]| indices.map(|index| list[index as usize]);
        let is_direction = |normal: &Triple| Vec3::from(*normal).is_finite() && *normal != [0.0; 3];
        let normals = (!self.normals.is_empty()).then(|| pick(&self.normals));
        Face {
            indices,
            corners: pick(&self.positions),
            normals: normals.filter(|normals| normals.iter().all(is_direction)),
        }
    }
}

impl Face {
    /// In f64, so that products of very small or very large coordinates survive.
    fn doubled_area_vector(&self) -> [f64; 3] {
        let [a, b, c] = self.corners.map(|corner| corner.map(f64::from));
        [(0, 1), (1, 2), (2, 0)]
            .map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]))
    }

    pub fn area(&self) -> f64 {
        let squares = self.doubled_area_vector().map(|part| part * part);
        squares.iter().sum::<f64>().sqrt() / 2.0
    }

    pub fn has_area(&self) -> bool {
        self.doubled_area_vector() != [0.0; 3]
    }
}

/// The map that normals go through, and the determinant, both up to a positive factor.
pub fn cofactors(transform: &Transform) -> (Transform, f32) {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| transform.vector(axis));
    let longest = axes.iter().map(|axis| axis.length()).fold(0.0, f32::max);
    let [x, y, z] = axes.map(|axis| axis / longest);
    let normals = Transform::from_axes([y.cross(z), z.cross(x), x.cross(y)], Vec3::ZERO);
    (normals, x.dot(y.cross(z)))
}

fn mean(transforms: impl Iterator<Item = (Transform, f32)>) -> Transform {
    let mut sum = [[0.0; 3]; 4];
    for (transform, weight) in transforms.filter(|pair| pair.1 != 0.0) {
        let columns = <[[f32; 3]; 4]>::from(transform);
        for (total, entry) in sum
            .as_flattened_mut()
            .iter_mut()
            .zip(columns.as_flattened())
        {
            *total += entry * weight;
        }
    }
    sum.into()
}

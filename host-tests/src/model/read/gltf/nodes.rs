//! The tree of nodes, and the skins that refer to them.

use anyhow::{Context, Result, bail, ensure};
use embedded_raytracer::{Joint, Quaternion, Transform, Vec3};
use gltf::json::{self, Index};

use super::Tally;
use super::accessor::Accessor;
use super::source::Source;
use crate::limits;
use crate::model::read::files::Files;
use crate::model::skeleton::{Node, Skin};

/// The file's nodes in a new order, in which each comes after its parent.
pub struct Tree {
    /// For each node in the new order, its index in the file and its parent's new index.
    order: Vec<(usize, Option<usize>)>,
    /// For each node in the file, its new index.
    places: Vec<usize>,
}

/// A primitive that a node of the scene shows.
pub struct Shown<'a> {
    pub primitive: &'a json::mesh::Primitive,
    pub mesh: usize,
    pub node: usize,
    pub skin: Option<usize>,
}

impl Tree {
    pub fn new(source: &Source) -> Result<Self> {
        let nodes = &source.root.nodes;
        limits::check(nodes.len() as u64, "nodes", limits::NODES)?;
        let children = |node: usize| nodes[node].children.iter().flatten();
        let mut has_parent = vec![false; nodes.len()];
        for &child in (0..nodes.len()).flat_map(children) {
            source.get(child)?;
            let had_parent = std::mem::replace(&mut has_parent[child.value()], true);
            ensure!(
                !had_parent,
                "node {child} has two parents, or is in a cycle"
            );
        }
        let roots = (0..nodes.len()).filter(|&node| !has_parent[node]);
        let mut order: Vec<_> = roots.map(|node| (node, None)).collect();
        let (mut places, mut next) = (vec![usize::MAX; nodes.len()], 0);
        while let Some(&(node, _)) = order.get(next) {
            places[node] = next;
            order.extend(children(node).map(|child| (child.value(), Some(next))));
            next += 1;
        }
        if let Some(node) = places.iter().position(|&place| place == usize::MAX) {
            bail!("node {node} is in a cycle: it is its own ancestor, or hangs on one that is");
        }
        Ok(Self { order, places })
    }

    /// The new index of a node.
    pub fn place(&self, source: &Source, node: Index<json::Node>) -> Result<usize> {
        source.get(node).map(|_| self.places[node.value()])
    }

    /// What the default scene shows; in a file with no scene, what all the nodes do.
    pub fn shown_primitives<'a>(
        &self,
        source: &'a Source,
        files: &mut Files,
    ) -> Result<Vec<Shown<'a>>> {
        let root = &source.root;
        let scene = root
            .scene
            .map(|index| source.get(index))
            .transpose()?
            .or(root.scenes.first());
        if root.scenes.len() > 1 {
            files.omit("scenes other than the default one");
        }
        let mut is_shown = vec![scene.is_none(); self.order.len()];
        for &node in scene.iter().flat_map(|scene| &scene.nodes) {
            is_shown[self.place(source, node)?] = true;
        }
        let mut shown = Vec::new();
        for (place, &(node, parent)) in self.order.iter().enumerate() {
            is_shown[place] |= parent.is_some_and(|parent| is_shown[parent]);
            let node = &root.nodes[node];
            if is_shown[place] && node.camera.is_some() {
                files.omit("cameras");
            }
            let Some(mesh) = node.mesh.filter(|_| is_shown[place]) else {
                continue;
            };
            let skin = node
                .skin
                .map(|skin| source.get(skin).map(|_| skin.value()))
                .transpose()?;
            shown.extend(source.get(mesh)?.primitives.iter().map(|primitive| Shown {
                primitive,
                mesh: mesh.value(),
                node: place,
                skin,
            }));
            limits::check(shown.len() as u64, "primitives or more", limits::NODES)?;
        }
        Ok(shown)
    }

    pub fn nodes(&self, source: &Source, tally: &mut Tally) -> Result<Vec<Node>> {
        let node = |&(index, parent): &(usize, Option<usize>)| {
            let node = &source.root.nodes[index];
            let joint = Joint {
                translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation: node
                    .rotation
                    .map_or(Quaternion::IDENTITY, |turn| unit(turn.0).into()),
                scale: node.scale.map_or(Vec3::splat(1.0), Vec3::from),
                link: node
                    .matrix
                    .map(matrix)
                    .filter(|link| *link != Transform::IDENTITY),
                parent,
            };
            let mut weights = Vec::new();
            if let Some(mesh) = node.mesh.map(|mesh| source.get(mesh)).transpose()? {
                let morphs = mesh
                    .primitives
                    .first()
                    .and_then(|first| first.targets.as_ref())
                    .map_or(0, Vec::len);
                tally.add(morphs)?;
                let given = node.weights.as_ref().or(mesh.weights.as_ref());
                weights.extend(given.into_iter().flatten().take(morphs));
                weights.resize(morphs, 0.0);
            }
            Ok(Node { joint, weights })
        };
        self.order.iter().map(node).collect()
    }

    pub fn skins(&self, source: &Source, tally: &mut Tally) -> Result<Vec<Skin>> {
        let mut read = |skin: &json::Skin| {
            ensure!(!skin.joints.is_empty(), "it has no joints");
            tally.add(32 * skin.joints.len())?;
            let binds = skin
                .inverse_bind_matrices
                .map(|index| Accessor::with_size(source, index, skin.joints.len(), 16));
            let binds = binds.transpose()?;
            let bind = |index| {
                binds
                    .as_ref()
                    .map_or(Transform::IDENTITY, |binds| matrix(binds.get(index)))
            };
            let joints = skin.joints.iter().enumerate();
            joints
                .map(|(index, &node)| Ok((self.place(source, node)?, bind(index))))
                .collect::<Result<Skin>>()
        };
        let skins = source.root.skins.iter().enumerate();
        skins
            .map(|(index, skin)| read(skin).with_context(|| format!("skin {index}")))
            .collect()
    }
}

fn matrix(numbers: [f32; 16]) -> Transform {
    let columns: [[f32; 4]; 4] = std::array::from_fn(|column| numbers.as_chunks().0[column]);
    columns.into()
}

/// A quaternion with length 1; no rotation, if it has no length.
pub fn unit(quaternion: [f32; 4]) -> [f32; 4] {
    let length = quaternion
        .iter()
        .map(|part| part * part)
        .sum::<f32>()
        .sqrt();
    if length.is_normal() {
        quaternion.map(|part| part / length)
    } else {
        Quaternion::IDENTITY.into()
    }
}

//! Just enough of glTF 2.0 to write nodes with coloured meshes, and one animation.

use embedded_raytracer::Color;
use glam::Vec3;
use serde_json::{Value, json};

use crate::shapes::Solid;

const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct Glb {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    colors: Vec<u32>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
    pub triangles: usize,
}

impl Glb {
    /// Adds a node `at` a place in its `parent`, with `solids` in sRGB colours. The first is the root.
    pub fn node(
        &mut self,
        name: &str,
        parent: Option<usize>,
        at: Vec3,
        solids: &[(u32, Solid)],
    ) -> usize {
        let primitives: Vec<_> = solids
            .iter()
            .map(|(color, solid)| self.primitive(*color, solid))
            .collect();
        let index = self.nodes.len();
        self.meshes.push(json!({ "primitives": primitives }));
        self.nodes
            .push(json!({ "name": name, "mesh": index, "translation": at.to_array() }));
        if let Some(parent) = parent {
            match &mut self.nodes[parent]["children"] {
                Value::Array(children) => children.push(index.into()),
                none => *none = json!([index]),
            }
        }
        index
    }

    /// Animates a node's `path`, such as its rotation, with `value` sampled at each of `times`.
    pub fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        times: &[f32],
        value: impl Fn(f32) -> [f32; N],
    ) {
        let input = self.accessor(times.as_chunks::<1>().0);
        let output = self.accessor(&Vec::from_iter(times.iter().map(|&time| value(time))));
        let target = json!({ "node": node, "path": path });
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers
            .push(json!({ "input": input, "output": output }));
    }

    /// The file, whose animation has the name `clip`.
    pub fn finish(self, clip: &str) -> Vec<u8> {
        let material = |&hex: &u32| {
            let Color { r, g, b } = Color::hex(hex);
            json!({ "pbrMetallicRoughness": { "baseColorFactor": [r, g, b, 1], "metallicFactor": 0 } })
        };
        let document = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": Vec::from_iter(self.colors.iter().map(material)),
            "animations": [{ "name": clip, "channels": self.channels, "samplers": self.samplers }],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "byteLength": self.buffer.len() }],
        });
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 12 + 8 + text.len() + 8 + self.buffer.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"].concat();
        let between = [word(self.buffer.len()), *b"BIN\0"].concat();
        [header, text, between, self.buffer].concat()
    }

    fn primitive(&mut self, color: u32, solid: &Solid) -> Value {
        if !self.colors.contains(&color) {
            self.colors.push(color);
        }
        self.triangles += solid.len();
        let corners = self.accessor(&Vec::from_iter(solid.iter().flatten().map(Vec3::to_array)));
        let material = self.colors.iter().position(|&other| other == color);
        json!({ "attributes": { "POSITION": corners }, "material": material })
    }

    fn accessor<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let extreme = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|at| elements.iter().map(|element| element[at]).reduce(pick)))
        };
        self.accessors.push(json!({
            "bufferView": self.views.len(),
            "componentType": FLOAT,
            "type": if N == 1 { "SCALAR".into() } else { format!("VEC{N}") },
            "count": elements.len(),
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        }));
        let (offset, length) = (self.buffer.len(), size_of_val(elements));
        self.views
            .push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": length }));
        self.buffer.extend(
            elements
                .as_flattened()
                .iter()
                .flat_map(|number| number.to_le_bytes()),
        );
        self.accessors.len() - 1
    }
}

//! Writing glTF and 3MF files for the tests.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

/// The square from -1 to 1, facing +z.
pub const CORNERS: [[f32; 3]; 4] = [
    [-1.0, -1.0, 0.0],
    [1.0, -1.0, 0.0],
    [1.0, 1.0, 0.0],
    [-1.0, 1.0, 0.0],
];
/// An upright texture on those corners.
pub const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node that shows [`CORNERS`] in material 0, which is white and rough.
    pub fn square() -> Self {
        Self::mesh(&CORNERS, &[0, 1, 2, 0, 2, 3])
    }

    pub fn mesh(positions: &[[f32; 3]], indices: &[u32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "materials": [{}], "accessors": [], "bufferViews": [], "animations": [],
        });
        let mut file = Self {
            json,
            buffer: Vec::new(),
        };
        let positions = file.floats(positions);
        let bytes: Vec<_> = indices
            .iter()
            .flat_map(|index| index.to_le_bytes())
            .collect();
        let indices = file.accessor(&bytes, 5125, "SCALAR", indices.len());
        file.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": positions }, "indices": indices, "material": 0 }] }]);
        file
    }

    /// The square with a picture on it.
    pub fn textured(picture: &[u8], uvs: [[f32; 2]; 4]) -> Self {
        Self::square().with_texture(picture, &uvs)
    }

    pub fn with_texture(mut self, picture: &[u8], uvs: &[[f32; 2]]) -> Self {
        self.attribute("TEXCOORD_0", uvs);
        self.json["images"] = json!([{ "bufferView": self.view(picture) }]);
        self.json["samplers"] = json!([{}]);
        self.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        self.pbr()["baseColorTexture"] = json!({ "index": 0 });
        self
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    pub fn pbr(&mut self) -> &mut Value {
        &mut self.material()["pbrMetallicRoughness"]
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, values: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(values).into();
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let kind = *["SCALAR", "VEC2", "VEC3", "VEC4"]
            .get(N - 1)
            .unwrap_or(&"MAT4");
        self.accessor(&float_bytes(values), 5126, kind, values.len())
    }

    /// Adds a clip with one channel, whose keyframes are at 0 and 2 seconds.
    pub fn clip<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        interpolation: &str,
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.floats(&[[0.0], [2.0]]), self.floats(values));
        self.push(
            "animations",
            json!({
                "name": name,
                "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
                "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
            }),
        );
    }

    /// Binds each vertex to nodes 1 and 2 with these weights. Node 2 is at x = 1, and the clip
    /// "pull" takes it to x = 2.
    pub fn skin(&mut self, weights: &[[f32; 4]]) {
        let joints = self.accessor(
            &[0, 1, 0, 0].repeat(weights.len()),
            5121,
            "VEC4",
            weights.len(),
        );
        self.primitive()["attributes"]["JOINTS_0"] = joints.into();
        self.attribute("WEIGHTS_0", weights);
        let bind = |x| {
            [
                1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.,
            ]
        };
        self.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": self.floats(&[bind(0.0), bind(-1.0)]) }]);
        // glTF says that the transform of a skinned node is not used.
        self.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [0, 50, 0] }, { "children": [2] }, { "translation": [1, 0, 0] }]);
        self.json["scenes"][0]["nodes"] = json!([0, 1]);
        self.clip(
            "pull",
            2,
            "translation",
            "LINEAR",
            &[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]],
        );
    }

    /// The JSON, with its buffer at `uri`.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let text = self.text(None);
        let text = text.clone() + &" ".repeat(text.len().next_multiple_of(4) - text.len());
        let word = |value: usize| (value as u32).to_le_bytes();
        let length = 28 + text.len() + self.buffer.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
        [
            header.as_flattened(),
            text.as_bytes(),
            &word(self.buffer.len()),
            b"BIN\0",
            &self.buffer,
        ]
        .concat()
    }
}

pub fn float_bytes<const N: usize>(values: &[[f32; N]]) -> Vec<u8> {
    values
        .as_flattened()
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

/// A ball of radius 1 with 2 × `steps`² triangles: its positions, coordinates and indices.
pub fn ball(steps: u32) -> (Vec<[f32; 3]>, Vec<[f32; 2]>, Vec<u32>) {
    let grid =
        |last: u32| (0..=last).flat_map(move |row| (0..=last).map(move |column| [column, row]));
    let uvs: Vec<_> = grid(steps)
        .map(|at| at.map(|step| step as f32 / steps as f32))
        .collect();
    let position = |&[u, v]: &[f32; 2]| {
        let (around, down) = (u.fract() * std::f32::consts::TAU, v * std::f32::consts::PI);
        [
            -around.sin() * down.sin(),
            down.cos(),
            -around.cos() * down.sin(),
        ]
    };
    let cell = |[column, row]: [u32; 2]| {
        [0, steps + 1, 1, 1, steps + 1, steps + 2].map(|step| row * (steps + 1) + column + step)
    };
    (
        uvs.iter().map(position).collect(),
        uvs.clone(),
        grid(steps - 1).flat_map(cell).collect(),
    )
}

/// The XML of a 3MF model.
pub fn sheet(resources: &str, build: &str) -> String {
    format!(
        "<?xml version='1.0'?><model unit='millimeter' xmlns='core' xmlns:m='material' xmlns:p='production'>
        <metadata name='Title'>A &amp; B</metadata><resources>{resources}</resources><build>{build}</build></model>"
    )
}

/// [`CORNERS`] as a 3MF mesh whose two triangles have these further attributes.
pub fn square_mesh([first, second]: [&str; 2]) -> String {
    let vertices = CORNERS
        .map(|[x, y, z]| format!("<vertex x='{x}' y='{y}' z='{z}'/>"))
        .concat();
    format!(
        "<mesh><vertices>{vertices}</vertices><triangles>
        <triangle v1='0' v2='1' v3='2' {first}/><triangle v1='0' v2='2' v3='3' {second}/></triangles></mesh>"
    )
}

/// A 3MF package of a model and further files.
pub fn package(model: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    let links = "<Relationships><Relationship Target='/3D/main.model' Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("_rels/.rels", links.as_bytes()),
        ("3D/main.model", model.as_bytes()),
    ]
    .iter()
    .chain(others)
    {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

//! What we read of the XML in a 3MF package: the core specification, and the extensions for
//! materials and for production. Prefixes, as in `m:colorgroup`, are dropped by the parser.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Relationships {
    #[serde(default, rename = "Relationship")]
    pub all: Vec<Relationship>,
}

#[derive(Deserialize)]
pub struct Relationship {
    #[serde(rename = "@Target")]
    pub target: String,
    #[serde(rename = "@Type")]
    pub kind: String,
}

#[derive(Deserialize)]
pub struct Model {
    #[serde(default)]
    pub resources: List<Resource>,
    #[serde(default)]
    pub build: List<Instance>,
}

/// An element whose children are all of one kind, whatever their name.
#[derive(Deserialize)]
pub struct List<T> {
    #[serde(default = "Vec::new", rename = "$value")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resource {
    Object(Box<Object>),
    BaseMaterials(Box<Group<Color>>),
    ColorGroup(Box<Group<Color>>),
    Texture2d(Box<Texture>),
    Texture2dGroup(Box<Group<Uv>>),
    MultiProperties(Box<Group<Layers>>),
    #[serde(other)]
    Other,
}

/// A list of properties that triangles refer to by index.
#[derive(Deserialize)]
pub struct Group<T> {
    #[serde(rename = "@id")]
    pub id: u32,
    /// The texture that texture coordinates are in.
    #[serde(default, rename = "@texid")]
    pub texture: u32,
    /// The group of each layer, from the bottom up.
    #[serde(default, rename = "@pids")]
    pub layers: Vec<u32>,
    #[serde(default = "Vec::new", rename = "$value")]
    pub items: Vec<T>,
}

#[derive(Deserialize)]
pub struct Color {
    /// `#RRGGBB` or `#RRGGBBAA`.
    #[serde(rename = "@color", alias = "@displaycolor")]
    pub hex: String,
}

#[derive(Deserialize)]
pub struct Uv {
    #[serde(rename = "@u")]
    pub u: f32,
    #[serde(rename = "@v")]
    pub v: f32,
}

#[derive(Deserialize)]
pub struct Layers {
    /// An index into each layer's group; 0 where the list is short.
    #[serde(rename = "@pindices")]
    pub indices: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Texture {
    #[serde(rename = "@id")]
    pub id: u32,
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(default, rename = "@tilestyleu")]
    pub tile_u: String,
    #[serde(default, rename = "@tilestylev")]
    pub tile_v: String,
}

#[derive(Deserialize)]
pub struct Object {
    #[serde(rename = "@id")]
    pub id: u32,
    /// The property of triangles that name none: its group, and its index there.
    #[serde(rename = "@pid")]
    pub group: Option<u32>,
    #[serde(default, rename = "@pindex")]
    pub index: u32,
    pub mesh: Option<Mesh>,
    #[serde(default)]
    pub components: List<Instance>,
}

/// An item of the build, or a component of an object.
#[derive(Deserialize)]
pub struct Instance {
    #[serde(rename = "@objectid")]
    pub object: u32,
    /// Where the three axes go, and then the origin.
    #[serde(rename = "@transform")]
    pub transform: Option<String>,
    /// The model in the package that has the object, if not this one.
    #[serde(rename = "@path", alias = "@p:path")]
    pub path: Option<String>,
}

#[derive(Deserialize)]
pub struct Mesh {
    #[serde(default)]
    pub vertices: List<Vertex>,
    #[serde(default)]
    pub triangles: List<Triangle>,
    #[serde(rename = "beamlattice")]
    pub beams: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Vertex {
    #[serde(rename = "@x")]
    pub x: f32,
    #[serde(rename = "@y")]
    pub y: f32,
    #[serde(rename = "@z")]
    pub z: f32,
}

#[derive(Deserialize)]
pub struct Triangle {
    #[serde(rename = "@v1")]
    pub v1: u32,
    #[serde(rename = "@v2")]
    pub v2: u32,
    #[serde(rename = "@v3")]
    pub v3: u32,
    #[serde(rename = "@pid")]
    pub group: Option<u32>,
    #[serde(rename = "@p1")]
    pub p1: Option<u32>,
    #[serde(rename = "@p2")]
    pub p2: Option<u32>,
    #[serde(rename = "@p3")]
    pub p3: Option<u32>,
    /// The filaments that a slicer has painted on it.
    #[serde(rename = "@paint_color", alias = "@mmu_segmentation")]
    pub filaments: Option<serde::de::IgnoredAny>,
}

//! Objects: a shape, a material and a transform.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Made, MaterialChoice, Triple, list_of_tables};

/// An `[[object]]` table. It is scaled, rotated and then translated, all about the origin.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "ObjectKeys")]
pub struct Object {
    /// What the baked scene calls it, so that firmware can move it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The `shape` key and the geometry that goes with it.
    #[serde(flatten)]
    pub shape: Shape,
    /// The surface; see [`SceneFile::material_of`](super::SceneFile::material_of).
    pub material: Option<MaterialChoice>,
    /// A stretch along the axes.
    pub scale: Option<Scale>,
    /// Degrees about x, then y, then z, counter-clockwise when the axis points at the viewer.
    pub rotate: Option<Triple>,
    /// A move.
    pub translate: Option<Triple>,
    /// Objects that are cut out of the shape, before it is transformed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtract: Vec<Object>,
}

impl Object {
    /// An object with the default material and no transform.
    pub const fn new(shape: Shape) -> Self {
        Self {
            name: None,
            shape,
            material: None,
            scale: None,
            rotate: None,
            translate: None,
            subtract: Vec::new(),
        }
    }

    /// Whether it has to be made into a mesh on the host.
    pub fn is_made(&self) -> bool {
        matches!(self.shape, Shape::Made(_)) || !self.subtract.is_empty()
    }
}

/// The value of `scale`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected one number, or three as [x, y, z]")]
pub enum Scale {
    /// One factor for every axis.
    Even(f32),
    /// A factor for each axis.
    PerAxis(Triple),
}

impl Scale {
    /// The factors for x, y and z.
    pub const fn factors(self) -> Triple {
        match self {
            Self::Even(factor) => [factor; 3],
            Self::PerAxis(factors) => factors,
        }
    }
}

/// An object's geometry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Shape {
    /// The points at `radius` from `center`.
    Sphere { center: Triple, radius: f32 },
    /// An endless plane through `point`, facing along `normal`.
    Plane { point: Triple, normal: Triple },
    /// A parallelogram with edges `u` and `v` from `corner`, facing along u × v.
    Quad {
        corner: Triple,
        u: Triple,
        v: Triple,
    },
    /// A box along the axes, from corner `min` to corner `max`.
    Box { min: Triple, max: Triple },
    /// A cylinder with caps centred on `base` and `top`.
    Cylinder {
        base: Triple,
        top: Triple,
        radius: f32,
    },
    /// A cone from a cap of `radius` around `base` to the point `apex`.
    Cone {
        base: Triple,
        apex: Triple,
        radius: f32,
    },
    /// A flat circle around `center`, facing along `normal`.
    Disc {
        center: Triple,
        normal: Triple,
        radius: f32,
    },
    /// A triangle whose corners run counter-clockwise when seen from outside.
    Triangle { a: Triple, b: Triple, c: Triple },
    /// The triangles of a model `file`, relative to the scene file. An animated model is posed
    /// as it is `time` seconds into `clip`; with neither key it is at rest.
    Mesh {
        file: PathBuf,
        clip: Option<Clip>,
        time: Option<f32>,
    },
    /// A shape that the core does not have.
    #[serde(untagged)]
    Made(Made),
}

impl Shape {
    /// The model in `file`, at rest.
    pub fn mesh(file: impl Into<PathBuf>) -> Self {
        Self::Mesh {
            file: file.into(),
            clip: None,
            time: None,
        }
    }
}

/// The value of `clip`: one of a model's animations.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "expected the name of a clip, or its index from 0"
)]
pub enum Clip {
    /// By its place in the model's file, counting from 0.
    Index(usize),
    /// By its name.
    Name(String),
}

/// The keys that an object of this shape may have, or `None` if there is no such shape.
pub(super) fn allowed_keys(shape: &str) -> Option<Vec<&'static str>> {
    let geometry: &[&str] = match shape {
        "sphere" => &["center", "radius"],
        "plane" => &["point", "normal"],
        "quad" => &["corner", "u", "v"],
        "box" => &["min", "max", "round"],
        "cylinder" => &["base", "top", "radius"],
        "cone" => &["base", "apex", "radius"],
        "disc" => &["center", "normal", "radius"],
        "triangle" => &["a", "b", "c"],
        "mesh" => &["file", "clip", "time"],
        "torus" => &["center", "axis", "major", "minor"],
        "extrusion" => &["file", "width", "depth", "bevel"],
        "text" => &["text", "font", "height", "depth", "bevel"],
        _ => return None,
    };
    let shared = [
        "name",
        "material",
        "scale",
        "rotate",
        "translate",
        "subtract",
    ];
    Some([&["shape"], geometry, &shared].concat())
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", expecting = "the name of a shape")]
enum ShapeName {
    Sphere,
    Plane,
    Quad,
    Box,
    Cylinder,
    Cone,
    Disc,
    Triangle,
    Mesh,
    Torus,
    Extrusion,
    Text,
}

/// Every key of every shape. Serde reads a tagged or flattened enum through a buffer that forgets
/// where each value stood in the file, so errors would lose their line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of object keys")]
struct ObjectKeys {
    name: Option<String>,
    shape: ShapeName,
    center: Option<Triple>,
    radius: Option<f32>,
    point: Option<Triple>,
    normal: Option<Triple>,
    corner: Option<Triple>,
    u: Option<Triple>,
    v: Option<Triple>,
    min: Option<Triple>,
    max: Option<Triple>,
    base: Option<Triple>,
    top: Option<Triple>,
    apex: Option<Triple>,
    a: Option<Triple>,
    b: Option<Triple>,
    c: Option<Triple>,
    file: Option<PathBuf>,
    clip: Option<Clip>,
    time: Option<f32>,
    round: Option<f32>,
    axis: Option<Triple>,
    major: Option<f32>,
    minor: Option<f32>,
    width: Option<f32>,
    height: Option<f32>,
    depth: Option<f32>,
    #[serde(default)]
    bevel: f32,
    text: Option<String>,
    font: Option<PathBuf>,
    #[serde(default, deserialize_with = "list_of_tables")]
    subtract: Vec<Object>,
    material: Option<MaterialChoice>,
    scale: Option<Scale>,
    rotate: Option<Triple>,
    translate: Option<Triple>,
}

impl TryFrom<ObjectKeys> for Object {
    type Error = &'static str;

    fn try_from(mut keys: ObjectKeys) -> Result<Self, Self::Error> {
        macro_rules! shape {
            ($kind:ident::$variant:ident: $($key:ident),+ $(; $($optional:ident),+)?) => {
                $kind::$variant {
                    $($key: keys.$key.ok_or(concat!("missing key `", stringify!($key), "`"))?,)+
                    $($($optional: keys.$optional,)+)?
                }
            };
        }
        let shape = match keys.shape {
            ShapeName::Sphere => shape!(Shape::Sphere: center, radius),
            ShapeName::Plane => shape!(Shape::Plane: point, normal),
            ShapeName::Quad => shape!(Shape::Quad: corner, u, v),
            ShapeName::Box if keys.round.is_some_and(|round| round != 0.0) => {
                Shape::Made(shape!(Made::RoundedBox: min, max, round))
            }
            ShapeName::Box => shape!(Shape::Box: min, max),
            ShapeName::Cylinder => shape!(Shape::Cylinder: base, top, radius),
            ShapeName::Cone => shape!(Shape::Cone: base, apex, radius),
            ShapeName::Disc => shape!(Shape::Disc: center, normal, radius),
            ShapeName::Triangle => shape!(Shape::Triangle: a, b, c),
            ShapeName::Mesh => shape!(Shape::Mesh: file; clip, time),
            ShapeName::Torus => {
                keys.axis.get_or_insert([0.0, 1.0, 0.0]);
                Shape::Made(shape!(Made::Torus: center, axis, major, minor))
            }
            ShapeName::Extrusion => Shape::Made(shape!(Made::Extrusion: file, width, depth; bevel)),
            ShapeName::Text => Shape::Made(shape!(Made::Text: text, font, height, depth; bevel)),
        };
        Ok(Self {
            shape,
            material: keys.material,
            scale: keys.scale,
            rotate: keys.rotate,
            translate: keys.translate,
            subtract: keys.subtract,
            name: keys.name,
        })
    }
}

//! Materials, written in an object or named under `[material]`.

use std::fmt;
use std::path::PathBuf;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Color;

/// How a surface answers light.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of material keys")]
pub struct Material {
    /// The diffuse colour.
    pub color: Color,
    /// A second colour, in alternate cubes of space.
    pub checker: Option<Checker>,
    /// A picture that gives the diffuse colour, relative to the scene file.
    pub texture: Option<PathBuf>,
    /// How the texture is laid on; if left out, in the way that suits the shape.
    pub mapping: Option<Mapping>,
    /// Light that the surface gives off.
    pub emit: Color,
    /// Whether the surface shows its normal as a colour.
    pub normals: bool,
    /// The strength of the Phong highlight.
    pub specular: f32,
    /// The exponent of the Phong highlight.
    pub shininess: f32,
    /// The weight of the mirrored ray.
    pub reflect: f32,
    /// The weight of the refracted ray.
    pub transmit: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Photo mode: how blurred the reflection is.
    pub roughness: f32,
    /// Whether glass reflects more at grazing angles.
    pub fresnel: bool,
    /// Whether the surface mirrors in its colour instead of scattering it.
    pub metal: bool,
}

impl Material {
    /// White and matte.
    pub const DEFAULT: Self = Self {
        color: Color::WHITE,
        checker: None,
        texture: None,
        mapping: None,
        emit: Color::BLACK,
        normals: false,
        specular: 0.0,
        shininess: 32.0,
        reflect: 0.0,
        transmit: 0.0,
        ior: 1.5,
        roughness: 0.0,
        fresnel: false,
        metal: false,
    };

    /// Whether it has no colour of its own to take the place of a model's.
    pub fn leaves_color_open(&self) -> bool {
        self.color == Color::WHITE
            && self.checker.is_none()
            && self.texture.is_none()
            && !self.normals
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How a texture is laid on an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mapping {
    /// Projected along the object's z axis, like a slide.
    Flat,
    /// By longitude and latitude, like a world map.
    Globe,
    /// Around the object's y axis, like a label on a tin.
    Wrapped,
}

/// A chequer pattern.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table with `color` and `size`")]
pub struct Checker {
    /// The colour of the odd cubes.
    pub color: Color,
    /// The edge of one cube.
    pub size: f32,
}

/// The value of an object's `material` key.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum MaterialChoice {
    /// The name of a material under `[material]`.
    Named(String),
    /// A table of material keys.
    Inline(Material),
}

// A derived untagged enum would answer every mistake with "did not match any variant".
impl<'de> Deserialize<'de> for MaterialChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ChoiceVisitor)
    }
}

struct ChoiceVisitor;

impl<'de> Visitor<'de> for ChoiceVisitor {
    type Value = MaterialChoice;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of material keys, or the name of one under [material]")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(MaterialChoice::Named(name.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
        Material::deserialize(MapAccessDeserializer::new(keys)).map(MaterialChoice::Inline)
    }
}

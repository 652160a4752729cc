//! A scene file as plain data. `docs/scenes.md` describes the format.
//!
//! Nothing here uses the core crate, so the reference tracer can share these types.
//!
//! ```
//! use embedded_raytracer_host::scene_file::{Document, Shape};
//!
//! let text = "object = [{ shape = 'sphere', center = [0, 0, -2], radius = 1 }]";
//! let scene = Document::parse("ball.toml".as_ref(), text.into())?.scene;
//! assert_eq!(scene.objects[0].shape, Shape::Sphere { center: [0.0, 0.0, -2.0], radius: 1.0 });
//! # anyhow::Ok(())
//! ```

mod background;
mod census;
mod color;
mod document;
mod light;
mod made;
mod material;
mod mistake;
mod object;
mod warnings;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize};

pub use background::Background;
pub use color::Color;
pub use document::{Document, Step};
pub use light::{Light, LightSource, Spot};
pub use made::Made;
pub use material::{Checker, Mapping, Material, MaterialChoice};
pub use object::{Clip, Object, Scale, Shape};

/// A point or a direction: x, y and z.
pub type Triple = [f32; 3];

/// Everything that a scene file says, with the defaults filled in.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneFile {
    /// Light that reaches every surface.
    pub ambient: Color,
    /// The picture's size and quality.
    pub image: Image,
    /// Where the picture is taken from.
    pub camera: Camera,
    /// What a ray sees when it hits nothing.
    pub background: Background,
    /// The `[[light]]` tables.
    #[serde(rename = "light", deserialize_with = "list_of_tables")]
    pub lights: Vec<Light>,
    /// The `[[object]]` tables.
    #[serde(rename = "object", deserialize_with = "list_of_tables")]
    pub objects: Vec<Object>,
    /// Materials that objects refer to by name.
    #[serde(rename = "material")]
    pub materials: BTreeMap<String, Material>,
}

impl SceneFile {
    /// The material that `object` ends up with, or `None` if it names one that does not exist.
    pub fn material_of<'a>(&'a self, object: &'a Object) -> Option<&'a Material> {
        static DEFAULT: Material = Material::DEFAULT;
        match &object.material {
            None => Some(&DEFAULT),
            Some(MaterialChoice::Inline(material)) => Some(material),
            Some(MaterialChoice::Named(name)) => self.materials.get(name),
        }
    }

    /// The same, if that material exists and has one way at most of varying its colour.
    pub fn checked_material_of<'a>(&'a self, object: &'a Object) -> Result<&'a Material> {
        if let Some(MaterialChoice::Named(name)) = &object.material
            && !self.materials.contains_key(name)
        {
            let known: Vec<_> = self.materials.keys().collect();
            bail!("unknown material {name:?}; those under [material] are {known:?}");
        }
        let material = self.material_of(object).unwrap_or(&Material::DEFAULT);
        ensure!(
            material.texture.is_none() || (material.checker.is_none() && !material.normals),
            "a material with a `texture` cannot have `checker` or `normals`"
        );
        Ok(material)
    }
}

/// Reads a list so that an error in a `try_from` conversion points at its table and not at the
/// start of the list: `toml` notes the position whenever an error leaves a newtype.
fn list_of_tables<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    struct Entry<T>(T);

    let entries = Vec::<Entry<T>>::deserialize(deserializer)?;
    Ok(entries.into_iter().map(|entry| entry.0).collect())
}

/// Reads `240` and `240.0` alike.
fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number < 0.0 || number.fract() != 0.0 {
        let cause = format!("expected a whole number that is not negative, found {number}");
        return Err(serde::de::Error::custom(cause));
    }
    // A count that saturates is past every limit, and is refused with that limit named.
    Ok(number as u32)
}

fn optional_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    count(deserializer).map(Some)
}

/// The `[image]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of image keys")]
pub struct Image {
    /// Columns of pixels.
    #[serde(deserialize_with = "count")]
    pub width: u32,
    /// Rows of pixels.
    #[serde(deserialize_with = "count")]
    pub height: u32,
    /// Each pixel is the mean of `samples` × `samples` rays.
    #[serde(deserialize_with = "count")]
    pub samples: u32,
    /// Reflections and refractions followed.
    #[serde(deserialize_with = "count")]
    pub bounces: u32,
    /// How linear light becomes pixel values.
    pub transfer: Transfer,
    /// Paths per pixel. Giving it turns photo mode on.
    #[serde(deserialize_with = "optional_count")]
    pub paths: Option<u32>,
    /// The brightness of the whole picture.
    pub exposure: Option<f32>,
    /// Whether highlights fade towards white instead of clipping.
    pub roll_off: bool,
    /// The colour of a line, one pixel wide, along outlines and creases.
    pub outline: Option<Color>,
}

impl Image {
    /// Width times height.
    pub fn pixel_count(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

impl Default for Image {
    fn default() -> Self {
        Self {
            width: 240,
            height: 240,
            samples: 1,
            bounces: 3,
            transfer: Transfer::Srgb,
            paths: None,
            exposure: None,
            roll_off: false,
            outline: None,
        }
    }
}

/// How linear light becomes pixel values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transfer {
    /// The sRGB curve.
    Srgb,
    /// Pixel values proportional to light.
    Linear,
}

/// The `[camera]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of camera keys")]
pub struct Camera {
    /// The eye.
    pub position: Triple,
    /// The point in the middle of the picture.
    pub look_at: Triple,
    /// The direction that points up in the picture; y if left out.
    pub up: Option<Triple>,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Makes rays parallel, with a view this high in scene units.
    pub orthographic: Option<f32>,
    /// Photo mode: the diameter of the lens, in scene units.
    pub aperture: f32,
    /// Photo mode: the distance that is sharp; that of `look_at` if left out.
    pub focus: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            look_at: [0.0, 0.0, -1.0],
            up: None,
            fov: 90.0,
            orthographic: None,
            aperture: 0.0,
            focus: None,
        }
    }
}

//! Reading a scene file, and pointing at the place in it that an error is about.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::mistake::Mistake;
use super::object::allowed_keys;
use super::{MaterialChoice, SceneFile, census};
use crate::model::Model;
use crate::{input, limits};

/// A scene, with the file that it came from.
#[derive(Clone, Debug)]
pub struct Document {
    /// What the file says.
    pub scene: SceneFile,
    path: PathBuf,
    text: String,
}

/// One step on the way from the top of a file to a value in it.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// Into a table.
    Key(&'a str),
    /// Into an array, counting from 0.
    Index(usize),
}

impl Document {
    /// Reads the scene file at `path`. An error gives the file, the line and the cause.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = input::read(path, limits::SCENE_FILE_BYTES)?;
        let text = input::text(&bytes).into_owned();
        drop(bytes);
        let document = if text.contains('\0') {
            Err(anyhow!("{} is not a text file", path.display()))
        } else {
            Self::parse(path, text)
        };
        if input::extension(path) == "toml" {
            return document;
        }
        let formats = Model::FORMATS;
        document.context(format!(
            "only {formats} files are models, so this was read as a scene file"
        ))
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let scene = deserialize(&text).map_err(|fault| fault.describe(path, &text))?;
        Ok(Self {
            text,
            ..Self::new(path, scene)
        })
    }

    /// Wraps a scene made in memory. Its models and textures are looked for beside `path`.
    pub fn new(path: &Path, scene: SceneFile) -> Self {
        Self {
            scene,
            path: path.into(),
            text: String::new(),
        }
    }

    /// The file that the scene came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where to find a file that the scene names.
    pub fn resolve(&self, file: &Path) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file)
    }

    /// An error about the value at `place`, or about the nearest table around it that the file has.
    pub fn error_at(&self, place: &[Step], cause: impl Display) -> Error {
        Mistake {
            offset: offsets_along(&self.text, place).pop(),
            cause: format!("{cause:#}"),
        }
        .describe(&self.path, &self.text)
    }

    /// An error about `key` in the object at `index`, or else about the object as a whole.
    pub fn object_error(&self, index: usize, key: &str, cause: impl Display) -> Error {
        let in_material = self.material_key(index, key);
        if offsets_along(&self.text, &in_material).len() == in_material.len() {
            return self.error_at(&in_material, cause);
        }
        self.error_at(
            &[Step::Key("object"), Step::Index(index), Step::Key(key)],
            cause,
        )
    }

    /// An error about `key` in the material of the object at `index`, wherever that is written.
    pub fn material_error(&self, index: usize, key: &str, cause: impl Display) -> Error {
        self.error_at(&self.material_key(index, key), cause)
    }

    fn material_key<'a>(&'a self, index: usize, key: &'a str) -> Vec<Step<'a>> {
        let (material, key) = (Step::Key("material"), Step::Key(key));
        match &self.scene.objects[index].material {
            Some(MaterialChoice::Named(name)) if self.scene.materials.contains_key(name) => {
                vec![material, Step::Key(name), key]
            }
            _ => vec![Step::Key("object"), Step::Index(index), material, key],
        }
    }

    /// Checks that every object's material exists, and has one way at most of varying its colour.
    pub fn check_materials(&self) -> Result<()> {
        for (index, object) in self.scene.objects.iter().enumerate() {
            self.scene
                .checked_material_of(object)
                .map_err(|cause| self.material_error(index, "texture", cause))?;
        }
        Ok(())
    }
}

fn parse_tree(text: &str) -> Result<Spanned<DeValue<'_>>, toml::de::Error> {
    let root = DeTable::parse(text)?;
    Ok(Spanned::new(root.span(), DeValue::Table(root.into_inner())))
}

fn deserialize(text: &str) -> Result<SceneFile, Mistake> {
    census::check(text).map_err(|error| Mistake {
        offset: None,
        cause: error.to_string(),
    })?;
    let root = parse_tree(text)?;
    check_single_tables(&root)?;
    check_numbers(&root)?;
    check_objects(root.get_ref().get("object"))?;
    Ok(SceneFile::deserialize(ValueDeserializer::from(root))?)
}

/// Refuses a list in place of a table, whose items serde would take for the keys in their order.
fn check_single_tables(root: &Spanned<DeValue>) -> Result<(), Mistake> {
    for key in ["image", "camera", "background", "material"] {
        if let Some(list) = root
            .get_ref()
            .get(key)
            .filter(|value| value.get_ref().is_array())
        {
            let cause = format!("`{key}` is one table, as made by [single brackets]");
            return Err(Mistake::at(list, cause));
        }
    }
    Ok(())
}

/// Refuses what serde would let through: `nan`, `inf`, and a fourth number in a triple.
fn check_numbers(value: &Spanned<DeValue>) -> Result<(), Mistake> {
    let is_number =
        |item: &Spanned<DeValue>| item.get_ref().is_float() || item.get_ref().is_integer();
    match value.get_ref() {
        DeValue::Float(number) if !number.as_str().parse().is_ok_and(f32::is_finite) => Err(
            Mistake::at(value, format!("`{number}` is not a finite 32-bit number")),
        ),
        DeValue::Array(items) if items.len() > 3 && items.iter().any(is_number) => Err(
            Mistake::at(value, format!("expected 3 numbers, found {}", items.len())),
        ),
        DeValue::Array(items) => items.iter().try_for_each(check_numbers),
        DeValue::Table(table) => table.values().try_for_each(check_numbers),
        _ => Ok(()),
    }
}

fn check_objects(list: Option<&Spanned<DeValue>>) -> Result<(), Mistake> {
    let objects = list.and_then(|list| list.get_ref().as_array());
    objects
        .into_iter()
        .flatten()
        .try_for_each(check_object_keys)
}

/// Refuses keys that do not belong to the object's shape. Serde reports every other mistake.
fn check_object_keys(object: &Spanned<DeValue>) -> Result<(), Mistake> {
    if let Some(table) = object.get_ref().as_table()
        && let Some(shape) = table.get("shape").and_then(|name| name.get_ref().as_str())
        && let Some(allowed) = allowed_keys(shape)
        && let Some(key) = table
            .keys()
            .find(|key| !allowed.contains(&&**key.get_ref()))
    {
        let allowed = allowed.join("`, `");
        let cause = format!("unknown key `{key}` for a {shape}, expected one of `{allowed}`");
        return Err(Mistake::at(key, cause));
    }
    check_objects(object.get_ref().get("subtract"))
}

/// Where each step towards `place` leads, for as many of them as the text has.
///
/// It parses the text again, which spares every value of a sound file from carrying its position.
fn offsets_along(text: &str, place: &[Step]) -> Vec<usize> {
    let Ok(root) = parse_tree(text) else {
        return Vec::new();
    };
    let offsets = place.iter().scan(&root, |value, step| {
        *value = match *step {
            Step::Key(key) => value.get_ref().get(key)?,
            Step::Index(index) => value.get_ref().get(index)?,
        };
        Some(value.span().start)
    });
    offsets.collect()
}

//! The models and textures that a scene names, each read and stored once.

mod budget;
mod options;
mod orders;
mod sizes;
mod textures;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::model::Model;
use crate::model::bake::{BakedModel, Finish};
use crate::scene_file::{Document, Shape, Step};
use crate::{limits, made};
pub use options::ModelOptions;
use orders::Wanted;
use sizes::Sizes;
pub use textures::Picture;

/// The contents of a file that the scene names.
#[derive(Clone, Debug)]
pub struct Asset<T> {
    file: PathBuf,
    pub content: T,
}

impl<T> Asset<T> {
    pub fn file_name(&self) -> &OsStr {
        self.file.file_name().unwrap_or_default()
    }

    pub fn stem(&self) -> impl Display {
        self.file.file_stem().unwrap_or_default().display()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// A model is here once for each pose in which it is shown, with its colours or without.
    pub models: Vec<Asset<BakedModel>>,
    pub textures: Vec<Asset<Picture>>,
    /// An index into `models`, by the index of an object that is made of triangles.
    pub model_of: HashMap<usize, usize>,
    /// An index into `textures`, by the name that the scene file gives.
    pub texture_of: HashMap<PathBuf, usize>,
    /// An index into `textures`, by the one true path of a file.
    texture_by_file: HashMap<PathBuf, usize>,
    /// The pixels of all the pictures that have been read for those.
    texels: u64,
    /// What the files hold that is left out.
    pub warnings: Vec<String>,
}

/// The models that have been read, and wait to be baked.
#[derive(Default)]
struct Shelf {
    wanted: Vec<Wanted>,
    triangles: usize,
    warnings: Vec<String>,
}

impl Shelf {
    fn add(&mut self, file: PathBuf, model: Model, users: Vec<usize>) -> Result<()> {
        self.triangles += model.triangle_count();
        let (count, limit) = (self.triangles, limits::TRIANGLES);
        ensure!(
            count <= limit,
            "the scene has {count} triangles with this model, and the limit is {limit}"
        );
        self.warnings.extend(model.warning(&file));
        self.wanted.push(Wanted { file, model, users });
        Ok(())
    }
}

impl Assets {
    /// Reads what `document` names, and adds each file to `inputs` before it tries.
    pub fn load(
        document: &Document,
        options: &ModelOptions,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let mut shelf = Shelf::default();
        for (path, users) in mesh_users(document) {
            inputs.push(path.clone());
            let first = users[0];
            Model::load_noting(&path, inputs)
                .and_then(|model| shelf.add(path, model, users))
                .map_err(|error| {
                    document.error_at(
                        &[Step::Key("object"), Step::Index(first), Step::Key("file")],
                        error,
                    )
                })?;
        }
        for made in made::models(document, inputs)? {
            let first = made.users[0];
            shelf
                .add(made.name, made.model, made.users)
                .map_err(|error| document.object_error(first, "shape", error))?;
            shelf.warnings.extend(made.warnings);
        }
        Self::from_shelf(document, shelf, options, inputs)
    }

    /// For a scene whose one object is `model`.
    pub fn of_lone(document: &Document, model: Model, options: &ModelOptions) -> Result<Self> {
        let mut shelf = Shelf::default();
        shelf.add(document.path().into(), model, vec![0])?;
        Self::from_shelf(document, shelf, options, &mut Vec::new())
    }

    fn from_shelf(
        document: &Document,
        mut shelf: Shelf,
        options: &ModelOptions,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let mut assets = Self {
            warnings: std::mem::take(&mut shelf.warnings),
            ..Self::default()
        };
        let scene = &document.scene;
        for (file, model, user) in assets.load_textures(document, inputs)? {
            shelf.add(file, model, vec![user])?;
        }
        if let Some(flash) = options.flash {
            let room = flash.saturating_sub(sizes::of_description(scene));
            assets.fit_textures(if shelf.wanted.is_empty() {
                room
            } else {
                room / 2
            });
        }
        let jobs = orders::jobs(document, shelf.wanted, options)?;
        for (model, users) in
            budget::bake(document, jobs, options, assets.flash_beside_models(scene))?
        {
            for piece in &model.content.pieces {
                if let Finish::Own(material) = &piece.finish
                    && let Some(name) = &material.texture
                {
                    assets
                        .add_texture(document, name, inputs)
                        .map_err(|error| document.object_error(users[0], "subtract", error))?;
                }
            }
            assets
                .model_of
                .extend(users.iter().map(|&user| (user, assets.models.len())));
            assets.models.push(model);
        }
        let pieces = assets
            .model_of
            .values()
            .map(|&model| assets.models[model].content.pieces.len() as u64);
        limits::check(
            pieces.sum(),
            "objects in the scene's models",
            limits::OBJECTS,
        )?;
        Ok(assets)
    }
}

/// The same for every spelling of a path.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Each model file that objects show as it is, with the indices of those objects.
fn mesh_users(document: &Document) -> Vec<(PathBuf, Vec<usize>)> {
    let (mut files, mut positions) = (Vec::new(), HashMap::new());
    for (user, object) in document.scene.objects.iter().enumerate() {
        if let Shape::Mesh { file, .. } = &object.shape
            && !object.is_made()
        {
            let path = document.resolve(file);
            let position = *positions.entry(identity(&path)).or_insert_with(|| {
                files.push((path, Vec::new()));
                files.len() - 1
            });
            files[position].1.push(user);
        }
    }
    files
}

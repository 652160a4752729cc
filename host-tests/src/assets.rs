//! The models and textures that a scene names, each read and stored once.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use embedded_raytracer::{Color, Face, Mesh, Vec3};
use image::RgbImage;

use crate::model::Model;
use crate::scene_file::{self as file, Document, Shape, Step};
use crate::{limits, made, picture};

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

/// A model, baked into the form that the core traces.
#[derive(Clone, Debug)]
pub struct BakedMesh {
    pub bytes: Vec<u8>,
    pub triangles: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub meshes: Vec<Asset<BakedMesh>>,
    pub textures: Vec<Asset<RgbImage>>,
    /// An index into `meshes`, by the index of an object that is a mesh.
    pub mesh_of: HashMap<usize, usize>,
    /// An index into `textures`, by the index of an object that has one.
    pub texture_of: HashMap<usize, usize>,
    /// What the files hold that is left out.
    pub warnings: Vec<String>,
}

impl Assets {
    /// Reads what `document` names, and adds each file to `inputs` before it tries.
    pub fn load(document: &Document, inputs: &mut Vec<PathBuf>) -> Result<Self> {
        let mut assets = Self::default();
        for (path, users) in users_by_file(document, mesh_file) {
            inputs.push(path.clone());
            let place = [
                Step::Key("object"),
                Step::Index(users[0]),
                Step::Key("file"),
            ];
            Model::load(&path)
                .and_then(|model| assets.add_model(document, &path, model, &users, inputs))
                .map_err(|error| document.error_at(&place, error))?;
        }
        for made in made::models(document, inputs)? {
            assets
                .add_model(document, &made.name, made.model, &made.users, inputs)
                .map_err(|error| document.object_error(made.users[0], "shape", error))?;
            assets.warnings.extend(made.warnings);
        }
        for (path, users) in users_by_file(document, texture_file) {
            inputs.push(path.clone());
            assets
                .add_texture(&path, &users)
                .map_err(|error| document.material_error(users[0], "texture", error))?;
        }
        Ok(assets)
    }

    /// Bakes `model` for the objects with the indices in `users`. It is named after `file`.
    pub fn add_model(
        &mut self,
        document: &Document,
        file: &Path,
        model: Model,
        users: &[usize],
        inputs: &mut Vec<PathBuf>,
    ) -> Result<()> {
        inputs.extend_from_slice(&model.material_files);
        let scene = &document.scene;
        let has_colors = model.triangles().any(|face| face.material.is_some());
        let (colored, plain): (Vec<usize>, _) = users.iter().partition(|&&user| {
            has_colors
                && scene
                    .material_of(&scene.objects[user])
                    .is_some_and(file::Material::leaves_color_open)
        });
        let colors: Vec<_> = model
            .materials
            .iter()
            .map(|material| material.color)
            .collect();
        for (users, palette) in [(colored, &colors[..]), (plain, &[])] {
            if users.is_empty() {
                continue;
            }
            let before: usize = self.meshes.iter().map(|mesh| mesh.content.triangles).sum();
            let (count, limit) = (before + model.triangles().count(), limits::TRIANGLES);
            ensure!(
                count <= limit,
                "the scene has {count} triangles with this model, and the limit is {limit}"
            );
            let content =
                bake(&model, palette).with_context(|| format!("cannot use {}", file.display()))?;
            self.mesh_of
                .extend(users.iter().map(|&user| (user, self.meshes.len())));
            self.meshes.push(Asset {
                file: file.into(),
                content,
            });
        }
        Ok(())
    }

    fn add_texture(&mut self, path: &Path, users: &[usize]) -> Result<()> {
        let content = picture::load(path)?;
        let pictures = self
            .textures
            .iter()
            .map(|texture| &texture.content)
            .chain([&content]);
        let count: u64 = pictures.map(|picture| picture.pixels().len() as u64).sum();
        let limit = limits::PIXELS;
        ensure!(
            count <= limit,
            "the textures have {count} pixels with this one, and the limit is {limit}"
        );
        self.texture_of
            .extend(users.iter().map(|&user| (user, self.textures.len())));
        self.textures.push(Asset {
            file: path.into(),
            content,
        });
        Ok(())
    }
}

type FileOf = for<'a> fn(&'a file::SceneFile, &'a file::Object) -> Option<&'a Path>;

fn mesh_file<'a>(_: &file::SceneFile, object: &'a file::Object) -> Option<&'a Path> {
    match &object.shape {
        Shape::Mesh { file, .. } if !object.is_made() => Some(file),
        _ => None,
    }
}

fn texture_file<'a>(scene: &'a file::SceneFile, object: &'a file::Object) -> Option<&'a Path> {
    scene.material_of(object)?.texture.as_deref()
}

/// Each file that objects name, however they spell its path, with the indices of those objects.
fn users_by_file(document: &Document, file_of: FileOf) -> Vec<(PathBuf, Vec<usize>)> {
    let (mut files, mut positions) = (Vec::new(), HashMap::new());
    for (user, object) in document.scene.objects.iter().enumerate() {
        let Some(path) = file_of(&document.scene, object).map(|file| document.resolve(file)) else {
            continue;
        };
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let position = *positions.entry(identity).or_insert_with(|| {
            files.push((path, Vec::new()));
            files.len() - 1
        });
        files[position].1.push(user);
    }
    files
}

/// With an empty `palette`, every face takes the colour of the object's material.
fn bake(model: &Model, palette: &[file::Color]) -> Result<BakedMesh> {
    let most = u16::MAX;
    ensure!(
        palette.len() <= most.into(),
        "it has more than {most} colours"
    );
    let faces = model.triangles().map(|triangle| Face {
        corners: triangle.corners.map(Vec3::from),
        normals: triangle.normals.map(|normals| normals.map(Vec3::from)),
        color: triangle
            .material
            .filter(|_| !palette.is_empty())
            .map(|index| index as u16),
    });
    let faces: Vec<_> = faces.collect();
    let palette: Vec<_> = palette.iter().map(|color| Color::from(color.0)).collect();
    let mut room = vec![0; Mesh::room(faces.len())];
    Ok(BakedMesh {
        bytes: Mesh::bake(&faces, &palette, &mut room)?.to_vec(),
        triangles: faces.len(),
    })
}

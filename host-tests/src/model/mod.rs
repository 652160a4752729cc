//! Triangle models, read from OBJ and STL files.

mod mtl;
mod obj;
mod stl;
mod wavefront;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::scene_file::{Material, Triple};
use crate::{input, limits};

/// The triangles of a model file, in the file's own units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// At least one triangle. Each has finite corners and an area.
    triangles: Vec<Triangle>,
    /// The materials that [`Triangle::material`] refers to.
    pub(crate) materials: Vec<Material>,
    /// The material files that the model names, whether or not they exist.
    pub material_files: Vec<PathBuf>,
}

/// One face of a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Counter-clockwise, seen from outside.
    pub corners: [Triple; 3],
    /// A direction of any length but zero at each corner, if the face is smooth.
    pub normals: Option<[Triple; 3]>,
    /// An index into the model's materials; without one the face has the object's.
    pub material: Option<u32>,
}

impl Model {
    /// The kinds of file that [`load`](Self::load) reads, for messages.
    pub const FORMATS: &str = ".obj and .stl";

    /// Whether `path` is named like a model file.
    pub fn is_model_file(path: &Path) -> bool {
        matches!(input::extension(path).as_str(), "obj" | "stl")
    }

    /// Reads an OBJ or STL file. An error names the file and the cause.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = input::read(path, limits::MODEL_FILE_BYTES)?;
        Self::parse(path, bytes).with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let model = match input::extension(path).as_str() {
            "obj" => obj::parse(bytes, path.parent().unwrap_or(path))?,
            "stl" => stl::parse(bytes)?,
            _ => bail!("a model's name must end in .obj or .stl"),
        };
        Ok(Self {
            material_files: model.material_files,
            ..Self::from_triangles(model.triangles, model.materials)?
        })
    }

    /// Makes a model of those `triangles` that have an area. It is an error if none has, or if a
    /// corner is not finite.
    pub fn from_triangles(triangles: Vec<Triangle>, materials: Vec<Material>) -> Result<Self> {
        check_triangle_count(triangles.len())?;
        let mut model = Self {
            triangles,
            materials,
            material_files: Vec::new(),
        };
        if let Some(corner) = model.corners().find(|corner| !is_finite(corner)) {
            bail!("the vertex {corner:?} is not finite");
        }
        model.triangles.retain(Triangle::has_area);
        ensure!(!model.triangles.is_empty(), "it has no face with an area");
        Ok(model)
    }

    /// Makes the model's materials win over that of the object that shows it.
    pub fn with_own_materials(self) -> Self {
        self
    }

    /// Every triangle, with the model at rest.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + Clone {
        self.triangles.iter().copied()
    }

    /// The material that [`Triangle::material`] refers to.
    pub fn material(&self, index: u32) -> &Material {
        &self.materials[index as usize]
    }

    /// Every corner of every triangle.
    pub fn corners(&self) -> impl Iterator<Item = Triple> + Clone {
        self.triangles.iter().flat_map(|triangle| triangle.corners)
    }
}

impl Triangle {
    fn has_area(&self) -> bool {
        // In f64, so that products of very small or very large coordinates survive.
        let [a, b, c] = self.corners.map(|corner| corner.map(f64::from));
        [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .any(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) != (b[j] - a[j]) * (c[i] - a[i]))
    }
}

fn is_finite(triple: &Triple) -> bool {
    triple.iter().all(|value| value.is_finite())
}

fn check_triangle_count(count: usize) -> Result<()> {
    let limit = limits::TRIANGLES;
    ensure!(
        count <= limit,
        "it has {count} triangles, and the limit is {limit}"
    );
    Ok(())
}

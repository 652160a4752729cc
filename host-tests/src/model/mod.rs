//! Triangle models, from a file to the meshes that the core traces.
//!
//! `read` makes a [`Model`] of any format. `reduce` cuts its masks and leaves out what the picture
//! cannot show, and `bake` turns the rest into bytes.

pub(crate) mod bake;
mod measures;
mod part;
mod pose;
mod read;
mod reduce;
pub(crate) mod skeleton;
mod surface;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use embedded_raytracer::{Transform, Vec3};
use image::RgbaImage;

use crate::limits;
use crate::scene_file::{self as file, Material, Triple};
use part::{Part, Uv, Vertex};
use skeleton::Skeleton;
use surface::{Mask, Texture};
pub(crate) use surface::{Surface, Wrap};

/// What a model file holds, in the file's own units. It has at least one face with an area.
#[derive(Clone, Debug, Default)]
pub struct Model {
    parts: Vec<Part>,
    pub(crate) surfaces: Vec<Surface>,
    pub(crate) skeleton: Skeleton,
    /// Where the parts' own origin lies. It is not zero only for a model so far out that `f32`
    /// could not tell its corners apart.
    pub(crate) origin: Triple,
    /// The axis that is up in the tools that write this format.
    pub(crate) up: Up,
    /// Whether the format says how shiny each surface is.
    pub(crate) has_highlights: bool,
    has_own_materials: bool,
    /// Two corners of the box that an object's `texture` lies over, if not that around the faces.
    pub(crate) texture_box: Option<[Triple; 2]>,
    /// What the file has and the picture will not.
    omissions: BTreeSet<String>,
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
    /// What multiplies the material's colour at each corner.
    pub paints: [Paint; 3],
}

/// What a corner of a [`Triangle`] adds to its material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paint {
    /// Its place in the material's texture, from 0, 0 at the top left to 1, 1.
    pub uv: Option<Uv>,
    /// Its vertex colour, in linear light.
    pub color: Option<Triple>,
}

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[expect(missing_docs, reason = "each variant is named after its axis")]
pub enum Up {
    X,
    #[default]
    Y,
    Z,
    #[value(name = "-x")]
    MinusX,
    #[value(name = "-y")]
    MinusY,
    #[value(name = "-z")]
    MinusZ,
}

impl Model {
    /// The kinds of file that [`load`](Self::load) reads, for messages.
    pub const FORMATS: &str = ".glb, .gltf, .obj, .stl, .ply and .3mf";

    /// Where a picture's alpha is below this, it has a hole, unless a file sets another limit.
    pub(crate) const LEAST_OPAQUE_ALPHA: u8 = 128;

    /// Whether `path` is named like a model file.
    pub fn is_model_file(path: &Path) -> bool {
        read::reader_for(path).is_some()
    }

    /// Reads a model file. An error names the file and the cause.
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_noting(path, &mut Vec::new())
    }

    /// Does [`load`](Self::load), and adds each further file that it looks for to `inputs`.
    pub fn load_noting(path: &Path, inputs: &mut Vec<PathBuf>) -> Result<Self> {
        let bytes = crate::input::read(path, limits::MODEL_FILE_BYTES)?;
        read::parse(path, bytes, inputs)
            .and_then(Self::checked)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// Makes a model of `triangles`. It is an error if none has an area, or if a corner is not
    /// finite.
    pub(crate) fn from_triangles(
        triangles: impl ExactSizeIterator<Item = Triangle>,
        surfaces: Vec<Surface>,
    ) -> Result<Self> {
        check_triangle_count(triangles.len())?;
        let mut parts = BTreeMap::new();
        for face in triangles {
            let part = parts
                .entry((face.material, face.paints[0].uv.is_some()))
                .or_insert_with(|| Part::of(face.material));
            part.add_triangle([0, 1, 2].map(|corner| Vertex {
                position: face.corners[corner],
                normal: face.normals.map(|normals| normals[corner]),
                uv: face.paints[corner].uv,
                color: face.paints[corner].color,
            }));
        }
        let model = Self {
            parts: parts.into_values().collect(),
            surfaces,
            ..Self::default()
        };
        model.checked()
    }

    /// The quad with edges `u` and `v` from `corner`, with an upright picture that has holes.
    pub(crate) fn cut_out(
        corner: Triple,
        u: Triple,
        v: Triple,
        material: &Material,
        picture: Arc<RgbaImage>,
    ) -> Result<Self> {
        let mut part = Part::of(Some(0));
        for [along, up] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            let position = Vec3::from(corner) + Vec3::from(u) * along + Vec3::from(v) * up;
            part.vertices.push(Vertex {
                uv: Some([along, 1.0 - up]),
                ..Vertex::at(position.into())
            });
        }
        part.triangles = vec![[0, 1, 2], [0, 2, 3]];
        let texture = Texture {
            picture,
            wrap: [Wrap::Clamp; 2],
        };
        let surface = Surface {
            material: Material {
                texture: None,
                ..material.clone()
            },
            texture: Some(texture.clone()),
            mask: Some(Mask {
                texture,
                cutoff: Self::LEAST_OPAQUE_ALPHA,
            }),
        };
        let model = Self {
            parts: vec![part],
            surfaces: vec![surface],
            ..Self::default()
        };
        model.with_own_materials().checked()
    }

    fn checked(self) -> Result<Self> {
        let is_finite = |corner: &Triple| Vec3::from(*corner).is_finite();
        if let Some(corner) = self
            .triangles_moved_by([0.0; 3])
            .flat_map(|face| face.corners)
            .find(|corner| !is_finite(corner))
        {
            bail!("the vertex {corner:?} is not finite");
        }
        ensure!(
            self.triangles_moved_by([0.0; 3]).next().is_some(),
            "it has no face with an area"
        );
        Ok(self)
    }

    /// Makes the model's materials win over that of the object that shows it.
    pub fn with_own_materials(mut self) -> Self {
        self.has_own_materials = true;
        self
    }

    /// Every triangle that has an area, with the model at rest.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + Clone {
        self.triangles_moved_by(self.origin)
    }

    fn triangles_moved_by(&self, offset: Triple) -> impl Iterator<Item = Triangle> + Clone {
        let pose = self.skeleton.pose(None, 0.0);
        let shift = Transform::IDENTITY.translated(offset.into());
        self.parts.iter().flat_map(move |part| {
            let shape = pose.shape(part, &pose.transform_of(part).then(&shift));
            let faces = part
                .triangles
                .iter()
                .map(move |&indices| shape.face(indices));
            faces.filter(pose::Face::has_area).map(|face| Triangle {
                corners: face.corners,
                normals: face.normals,
                material: part.surface,
                paints: face.indices.map(|index| Paint {
                    uv: part.vertices.uvs.get(index as usize).copied(),
                    color: part.vertices.colors.get(index as usize).copied(),
                }),
            })
        })
    }

    /// The material that [`Triangle::material`] refers to.
    pub fn material(&self, index: u32) -> &Material {
        &self.surfaces[index as usize].material
    }

    /// Every corner of every triangle.
    pub fn corners(&self) -> impl Iterator<Item = Triple> + Clone {
        self.triangles().flat_map(|triangle| triangle.corners)
    }

    /// What the model's `file` has and the picture will not, unless there is no such thing.
    pub fn warning(&self, file: &Path) -> Option<String> {
        let list: Vec<_> = self.omissions.iter().map(String::as_str).collect();
        (!list.is_empty()).then(|| format!("{}: not shown: {}", file.display(), list.join(", ")))
    }

    /// The model with one time of a clip as its rest.
    pub fn posed(mut self, clip: &file::Clip, time: f32) -> Result<Self> {
        for channel in self.skeleton.clip(clip)?.channels.clone() {
            channel.apply(time, &mut self.skeleton.nodes[channel.node]);
        }
        Ok(self)
    }

    /// Gives the vertices the file's own coordinates again, as nearly as `f32` can. Only models
    /// with no nodes have an origin.
    pub(crate) fn move_origin_to_zero(&mut self) {
        let origin = Vec3::from(std::mem::take(&mut self.origin));
        for position in self
            .parts
            .iter_mut()
            .flat_map(|part| &mut part.vertices.positions)
        {
            *position = (Vec3::from(*position) + origin).into();
        }
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    fn surface_of(&self, part: &Part) -> &Surface {
        Surface::among(&self.surfaces, part.surface)
    }
}

fn check_triangle_count(count: usize) -> Result<()> {
    let limit = limits::TRIANGLES;
    ensure!(
        count <= limit,
        "it has {count} triangles, and the limit is {limit}"
    );
    Ok(())
}

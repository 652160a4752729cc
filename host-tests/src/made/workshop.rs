//! Making one object: checking what the file says, reading what it names, and cutting.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use glam::{DAffine3, DMat3, DVec3};

use super::MadeModel;
use super::blueprint::Blueprint;
use super::check::check;
use super::solid::{Facet, Solid, bounds, vector};
use super::subtract::Closed;
use super::svg::Svg;
use super::text::Font;
use super::tolerance::Tolerance;
use crate::limits;
use crate::model::bake::Finish;
use crate::model::{Model, Surface};
use crate::scene_file::{Document, Made, Material, Object, Shape, Step};

pub struct Workshop<'a> {
    document: &'a Document,
    inputs: &'a mut Vec<PathBuf>,
    fonts: HashMap<PathBuf, Font>,
    /// Where the object or cutter under way stands in the file.
    place: Vec<Step<'static>>,
    /// What the facets of the object under way refer to: first its own, then its cutters'.
    materials: Vec<Surface>,
    /// How many facets its cutters have had so far.
    cutting_facets: usize,
    warnings: Vec<String>,
    /// Only the first cutter that misses gets a warning, since finding its line parses the file.
    has_missed: bool,
}

impl<'a> Workshop<'a> {
    pub fn new(document: &'a Document, inputs: &'a mut Vec<PathBuf>) -> Self {
        Self {
            document,
            inputs,
            fonts: HashMap::new(),
            place: Vec::new(),
            materials: Vec::new(),
            cutting_facets: 0,
            warnings: Vec::new(),
            has_missed: false,
        }
    }

    /// Makes the shape of the objects with these indices, finely enough for each of them.
    pub fn make(&mut self, users: Vec<usize>) -> Result<MadeModel> {
        let scene = &self.document.scene;
        let object = &scene.objects[users[0]];
        self.place = vec![Step::Key("object"), Step::Index(users[0])];
        self.cutting_facets = 0;

        let (blueprint, materials) = self.blueprint(&object.shape)?;
        let own_count = materials.len();
        self.materials = materials;
        let ball = blueprint.ball();
        let needs = users
            .iter()
            .map(|&user| Tolerance::in_picture(scene, ball, transform(&scene.objects[user])).0);
        let tolerance = Tolerance(needs.fold(f64::INFINITY, f64::min));
        let parts = self.parts(blueprint, tolerance)?;
        let uncut = bounds(&parts).map(|corner| corner.as_vec3().to_array());
        let mut solid = self.solid(object, parts, tolerance)?;
        if solid.facets.is_empty() {
            return Err(self.error("subtract", "the subtraction leaves nothing"));
        }

        let mut materials = std::mem::take(&mut self.materials);
        let has_cutter_materials = materials.len() > own_count;
        if has_cutter_materials && let Some(material) = scene.material_of(object) {
            dress(&mut solid, &mut materials[..own_count], material);
        }
        let triangles = solid.facets.into_iter().map(Facet::to_triangle);
        let mut model = Model::from_triangles(triangles, materials)
            .map_err(|cause| self.error("shape", cause))?;
        let has_texture = scene
            .material_of(object)
            .is_some_and(|own| own.texture.is_some());
        model.texture_box = (has_texture && !object.subtract.is_empty()).then_some(uncut);
        Ok(MadeModel {
            name: name(&object.shape),
            users,
            model: if has_cutter_materials {
                model.with_own_materials()
            } else {
                model
            },
            warnings: std::mem::take(&mut self.warnings),
        })
    }

    fn parts(&self, blueprint: Blueprint, tolerance: Tolerance) -> Result<Vec<Solid>> {
        let parts = blueprint.tessellate(tolerance);
        parts.map_err(|cause| self.error_at_first_word(cause))
    }

    /// The `parts` of `object` less its cutters, before its transform.
    fn solid(
        &mut self,
        object: &Object,
        mut parts: Vec<Solid>,
        tolerance: Tolerance,
    ) -> Result<Solid> {
        if !object.subtract.is_empty() {
            let (mut cutters, within) = (Vec::new(), bounds(&parts));
            for (index, cutter) in object.subtract.iter().enumerate() {
                self.place
                    .extend([Step::Key("subtract"), Step::Index(index)]);
                cutters.push(self.cutter(cutter, within, tolerance)?);
                self.place.truncate(self.place.len() - 2);
            }
            let cutter = Closed::union(&cutters).map_err(|cause| self.error("subtract", cause))?;
            for part in &mut parts {
                *part = cut(std::mem::take(part), &cutter)
                    .map_err(|cause| self.error("file", cause))?;
            }
        }
        Ok(Solid {
            facets: parts.into_iter().flat_map(|part| part.facets).collect(),
        })
    }

    /// A cutter for a shape that lies between `min` and `max`.
    fn cutter(
        &mut self,
        cutter: &Object,
        [min, max]: [DVec3; 2],
        tolerance: Tolerance,
    ) -> Result<Closed> {
        let transform = transform(cutter);
        if cutter
            .scale
            .is_some_and(|scale| scale.factors().contains(&0.0))
        {
            return Err(self.error("scale", "scale must not be 0"));
        }
        let (mut blueprint, _) = self.blueprint(&cutter.shape)?;
        match &mut blueprint {
            Blueprint::Extrusion { drawing, .. } => drawing.forget_materials(),
            Blueprint::Mesh(solid) => solid.facets.iter_mut().for_each(Facet::strip),
            _ => {}
        }
        let tolerance = tolerance.before(transform);
        let parts = self.parts(blueprint, tolerance)?;
        let mut solid = self.solid(cutter, parts, tolerance)?.transformed(transform);
        let [low, high] = bounds(std::slice::from_ref(&solid));
        if !self.has_missed && (low.cmpge(max).any() || high.cmple(min).any()) {
            self.has_missed = true;
            let cause = "this cutter misses its object; cutters are placed before the object's own `scale`, `rotate` and `translate`";
            self.warnings.push(self.error("shape", cause).to_string());
        }
        if let Some(index) = self.material_of(cutter)? {
            solid
                .facets
                .iter_mut()
                .for_each(|facet| facet.material = facet.material.or(Some(index)));
        }
        self.cutting_facets += solid.facets.len();
        limits::check(
            self.cutting_facets as u64,
            "or more triangles to subtract",
            limits::CUTTING_TRIANGLES,
        )
        .map_err(|cause| self.error("shape", cause))?;
        Closed::cutter(solid).map_err(|cause| self.error("file", cause))
    }

    /// The index of the material that a cutter names, if it does.
    fn material_of(&mut self, cutter: &Object) -> Result<Option<u32>> {
        if cutter.material.is_none() {
            return Ok(None);
        }
        let material = self
            .document
            .scene
            .checked_material_of(cutter)
            .map_err(|cause| self.error("material", cause))?;
        if material.texture.is_some() {
            return Err(self.error("material", "a cutter's material cannot have a `texture`"));
        }
        self.materials.push(material.clone().into());
        Ok(Some(self.materials.len() as u32 - 1))
    }

    /// With the materials that the blueprint's file gives it.
    fn blueprint(&mut self, shape: &Shape) -> Result<(Blueprint, Vec<Surface>)> {
        check(shape).map_err(|cause| self.error_at_first_word(cause))?;
        let mut materials = Vec::new();
        let blueprint = match *shape {
            Shape::Sphere { center, radius } => Blueprint::RoundedBox {
                center: vector(center),
                half_size: DVec3::splat(radius.into()),
                round: radius.into(),
            },
            Shape::Box { min, max } => rounded_box(vector(min), vector(max), 0.0),
            Shape::Made(Made::RoundedBox { min, max, round }) => {
                rounded_box(vector(min), vector(max), round.into())
            }
            Shape::Cylinder { base, top, radius } => Blueprint::Cylinder {
                base: vector(base),
                top: vector(top),
                radius: radius.into(),
            },
            Shape::Cone { base, apex, radius } => Blueprint::Cone {
                base: vector(base),
                apex: vector(apex),
                radius: radius.into(),
            },
            Shape::Made(Made::Torus {
                center,
                axis,
                major,
                minor,
            }) => Blueprint::Torus {
                center: vector(center),
                axis: vector(axis),
                major: major.into(),
                minor: minor.into(),
            },
            Shape::Made(Made::Extrusion {
                ref file,
                width,
                depth,
                bevel,
            }) => {
                let svg = self.svg(file).map_err(|cause| self.error("file", cause))?;
                materials.extend(svg.fills.into_iter().map(|color| Surface::matte(color.0)));
                let scale = f64::from(width) / svg.drawing.bounds().width();
                Blueprint::Extrusion {
                    drawing: svg.drawing.centered(scale),
                    depth: depth.into(),
                    bevel: bevel.into(),
                }
            }
            Shape::Made(Made::Text {
                ref text,
                ref font,
                height,
                depth,
                bevel,
            }) => {
                let set = self.font(font).map(|font| font.set(text));
                let drawing = set
                    .map_err(|cause| self.error("font", cause))?
                    .map_err(|cause| self.error("text", cause))?;
                let scale = f64::from(height) / drawing.bounds().height();
                Blueprint::Extrusion {
                    drawing: drawing.centered(scale),
                    depth: depth.into(),
                    bevel: bevel.into(),
                }
            }
            Shape::Mesh {
                ref file,
                ref clip,
                time,
            } => {
                let mut model = self
                    .model(file)
                    .map_err(|cause| self.error("file", cause))?;
                if let Some(clip) = clip {
                    let posed = model.posed(clip, time.unwrap_or(0.0));
                    model = posed.map_err(|cause| self.error("clip", cause))?;
                }
                let facets = model.triangles().map(Facet::from_triangle).collect();
                materials = model.surfaces;
                Blueprint::Mesh(Solid { facets }.facing_outwards())
            }
            Shape::Plane { .. }
            | Shape::Quad { .. }
            | Shape::Disc { .. }
            | Shape::Triangle { .. } => {
                return Err(self.error("shape", "a subtraction needs closed shapes, and this one is flat; use a box or a cylinder"));
            }
        };
        Ok((blueprint, materials))
    }

    fn input(&mut self, file: &Path) -> PathBuf {
        let path = self.document.resolve(file);
        self.inputs.push(path.clone());
        path
    }

    fn svg(&mut self, file: &Path) -> Result<Svg> {
        let path = self.input(file);
        let svg = Svg::load(&path)?;
        if !svg.left_out.is_empty() {
            let (path, things) = (path.display(), svg.left_out.join(", "));
            self.warnings.push(format!(
                "{path}: only filled paths are extruded, not {things}"
            ));
        }
        Ok(svg)
    }

    fn font(&mut self, file: &Path) -> Result<&Font> {
        let path = self.input(file);
        Ok(match self.fonts.entry(path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Font::load(&path)?),
        })
    }

    fn model(&mut self, file: &Path) -> Result<Model> {
        let path = self.input(file);
        let model = Model::load_noting(&path, self.inputs)?;
        self.warnings.extend(model.warning(&path));
        limits::check(
            model.triangles().count() as u64,
            "triangles in a mesh of a subtraction",
            limits::CUTTING_TRIANGLES,
        )?;
        Ok(model)
    }

    /// As with the core's messages, the first word may be the key at fault.
    fn error_at_first_word(&self, cause: Error) -> Error {
        let cause = cause.to_string();
        self.error(cause.split(' ').next().unwrap_or_default(), &cause)
    }

    fn error(&self, key: &str, cause: impl Display) -> Error {
        self.document
            .error_at(&[&self.place[..], &[Step::Key(key)]].concat(), cause)
    }
}

/// A cut face whose cutter names no material has that of the part, if the part has just one.
fn cut(part: Solid, cutter: &Closed) -> Result<Solid> {
    let material = part.facets.first().and_then(|facet| facet.material);
    let is_uniform = part.facets.iter().all(|facet| facet.material == material);
    let left = Closed::new(part)?.minus(cutter)?;
    let facets = left.facets.into_iter().map(|facet| Facet {
        material: facet.material.or(material.filter(|_| is_uniform)),
        ..facet
    });
    Ok(Solid {
        facets: facets.collect(),
    })
}

/// Works the object's material into those from its file, for a model whose materials are final.
fn dress(solid: &mut Solid, own: &mut [Surface], object: &Material) {
    if object.leaves_color_open() {
        for Surface { material, .. } in own {
            *material = Material {
                color: material.color,
                ..Finish::Default(material.clone()).under(object)
            };
        }
    } else {
        let is_own = |facet: &&mut Facet| facet.material.is_none_or(|at| (at as usize) < own.len());
        solid
            .facets
            .iter_mut()
            .filter(is_own)
            .for_each(Facet::strip);
    }
}

fn rounded_box(min: DVec3, max: DVec3, round: f64) -> Blueprint {
    let half_size = (max - min) / 2.0;
    Blueprint::RoundedBox {
        center: min.midpoint(max),
        half_size,
        round: round.min(half_size.min_element()),
    }
}

pub(super) fn transform(object: &Object) -> DAffine3 {
    let [x, y, z] = object
        .rotate
        .unwrap_or_default()
        .map(|degrees| f64::from(degrees).to_radians());
    let rotation =
        DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
    let scale = object
        .scale
        .map_or(DVec3::ONE, |scale| vector(scale.factors()));
    let translation = vector(object.translate.unwrap_or_default());
    DAffine3::from_mat3_translation(rotation * DMat3::from_diagonal(scale), translation)
}

fn name(shape: &Shape) -> PathBuf {
    match shape {
        Shape::Mesh { file, .. } | Shape::Made(Made::Extrusion { file, .. }) => file.clone(),
        Shape::Made(Made::Text { text, .. }) => {
            let letters = text.chars().filter(char::is_ascii_alphanumeric).take(16);
            format!("text {}", String::from_iter(letters))
                .trim_end()
                .into()
        }
        Shape::Made(Made::Torus { .. }) => "torus".into(),
        Shape::Sphere { .. } => "sphere".into(),
        Shape::Cylinder { .. } => "cylinder".into(),
        Shape::Cone { .. } => "cone".into(),
        _ => "box".into(),
    }
}

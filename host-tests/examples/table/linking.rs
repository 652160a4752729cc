//! A firmware links only the code that its scene uses, as its symbols show.

use std::path::Path;

use anyhow::Result;
use embedded_raytracer_host::bench::Firmware;
use embedded_raytracer_host::scene_file::{SceneFile, Shape};
use object::{Object, ObjectSymbol, SymbolKind};

/// A part of the library that a firmware can do without.
struct Feature {
    /// What the paths of its functions have in them.
    path: &'static str,
    is_used: fn(&SceneFile) -> bool,
}

const FEATURES: &[Feature] = &[
    Feature {
        path: "shape::sphere::Ball as",
        is_used: |scene| has_shape(scene, |it| matches!(it, Shape::Sphere { .. })),
    },
    Feature {
        path: "shape::cuboid::Cube as",
        is_used: |scene| has_shape(scene, |it| matches!(it, Shape::Box { .. })),
    },
    Feature {
        path: "shape::round::",
        is_used: |scene| {
            has_shape(scene, |it| {
                matches!(it, Shape::Cylinder { .. } | Shape::Cone { .. })
            })
        },
    },
    Feature {
        path: "shape::flat::",
        is_used: |scene| {
            has_shape(scene, |it| {
                use Shape::{Disc, Plane, Quad, Triangle};
                matches!(
                    it,
                    Plane { .. } | Quad { .. } | Disc { .. } | Triangle { .. }
                )
            })
        },
    },
    Feature {
        path: "shape::mesh::Mesh",
        is_used: |scene| {
            has_shape(scene, |it| matches!(it, Shape::Mesh { .. }))
                || (is_large(scene) && has_shape(scene, |it| matches!(it, Shape::Box { .. })))
        },
    },
    Feature {
        path: "shape::group::Group",
        is_used: is_large,
    },
    Feature {
        path: "shape::mesh::paint::read",
        is_used: |scene| {
            let is_textured = |file: &Path| file.to_string_lossy().contains("textured");
            (scene.objects.iter())
                .any(|it| matches!(&it.shape, Shape::Mesh { file, .. } if is_textured(file)))
        },
    },
    Feature {
        path: "texture::checker::map",
        is_used: |scene| {
            let mut materials = scene.objects.iter().filter_map(|it| scene.material_of(it));
            materials.any(|material| material.checker.is_some())
        },
    },
    Feature {
        path: "render::antialias::",
        is_used: |scene| scene.image.samples > 1,
    },
    Feature {
        path: "render::outline::draw",
        is_used: |scene| scene.image.outline.is_some(),
    },
    Feature {
        path: "photo::",
        is_used: |scene| scene.image.paths.is_some(),
    },
];

fn has_shape(scene: &SceneFile, test: fn(&Shape) -> bool) -> bool {
    scene.objects.iter().any(|object| test(&object.shape))
}

/// Whether `bake` gathers its boxes into a mesh and its spheres into groups.
fn is_large(scene: &SceneFile) -> bool {
    scene.objects.len() > 32
}

/// Which features a firmware has functions of.
pub struct Linked {
    /// The paths of those that its scene uses.
    used: Vec<&'static str>,
    /// A function of each that its scene does not use.
    pub needless: Vec<String>,
}

impl Linked {
    pub fn read(firmware: &Firmware, scene: &SceneFile) -> Result<Self> {
        let file = object::File::parse(&*firmware.elf)?;
        let functions = file.symbols().filter(|it| it.kind() == SymbolKind::Text);
        let names = functions.filter_map(|symbol| symbol.name().ok());
        let names = Vec::from_iter(names.map(|it| format!("{:#}", rustc_demangle::demangle(it))));
        let (mut used, mut needless) = (Vec::new(), Vec::new());
        for feature in FEATURES {
            match names.iter().find(|name| name.contains(feature.path)) {
                Some(_) if (feature.is_used)(scene) => used.push(feature.path),
                found => needless.extend(found.cloned()),
            }
        }
        Ok(Self { used, needless })
    }
}

/// The paths that none of these firmwares has. The check could not fail for them.
pub fn never_seen<'a>(all: impl Iterator<Item = &'a Linked> + Clone) -> Vec<&'static str> {
    let paths = FEATURES.iter().map(|feature| feature.path);
    let is_unseen = |path: &&str| all.clone().all(|linked| !linked.used.contains(path));
    paths.filter(is_unseen).collect()
}

//! A firmware links only the code that its scene uses, as its symbols show.

use std::path::Path;

use anyhow::Result;
use embedded_raytracer_host::bake::bake;
use embedded_raytracer_host::bench::{Core, Firmware, Program, Workshop};
use embedded_raytracer_host::scene_file::{SceneFile, Shape};
use embedded_raytracer_host::stage::Stage;
use object::{Object, ObjectSymbol, SymbolKind};

/// A part of the library that a firmware can do without.
struct Feature {
    /// What the paths of its functions have in them.
    path: &'static str,
    /// Tells from a scene and its baked Rust.
    is_used: fn(&SceneFile, &str) -> bool,
}

const FEATURES: &[Feature] = &[
    Feature {
        path: "shape::sphere::Ball as",
        is_used: |scene, _| has_shape(scene, |it| matches!(it, Shape::Sphere { .. })),
    },
    Feature {
        path: "shape::cuboid::Cube as",
        is_used: |scene, _| has_shape(scene, |it| matches!(it, Shape::Box { .. })),
    },
    Feature {
        path: "shape::round::",
        is_used: |scene, _| {
            has_shape(scene, |it| {
                matches!(it, Shape::Cylinder { .. } | Shape::Cone { .. })
            })
        },
    },
    Feature {
        path: "shape::flat::",
        is_used: |scene, _| has_shape(scene, |it| is_flat(it) || matches!(it, Shape::Plane { .. })),
    },
    Feature {
        path: "shape::mesh::Mesh",
        is_used: |scene, _| has_mesh(scene),
    },
    Feature {
        path: "render::shadow::",
        is_used: |scene, _| has_pairs(scene),
    },
    Feature {
        path: "render::depth::DepthTest",
        is_used: |scene, _| has_pairs(scene),
    },
    Feature {
        path: "::PlainSphere",
        is_used: |scene, _| has_shape(scene, |it| matches!(it, Shape::Sphere { .. })),
    },
    Feature {
        path: "::PlainFlat",
        is_used: |scene, _| has_shape(scene, |it| !matches!(it, Shape::Sphere { .. })),
    },
    Feature {
        path: "::facets::",
        is_used: |scene, _| has_mesh(scene),
    },
    Feature {
        path: "render::shadow::volumes::",
        is_used: |scene, _| has_mesh(scene),
    },
    Feature {
        path: "render::shadow::packets::",
        is_used: |scene, _| has_mesh(scene),
    },
    Feature {
        path: "shape::group::Group",
        is_used: |scene, _| is_large(scene),
    },
    Feature {
        path: "shape::mesh::paint::read",
        is_used: |scene, _| {
            let is_textured = |file: &Path| file.to_string_lossy().contains("textured");
            (scene.objects.iter())
                .any(|it| matches!(&it.shape, Shape::Mesh { file, .. } if is_textured(file)))
        },
    },
    Feature {
        path: "texture::checker::map",
        is_used: |scene, _| {
            let mut materials = scene.objects.iter().filter_map(|it| scene.material_of(it));
            materials.any(|material| material.checker.is_some())
        },
    },
    Feature {
        path: "whitted::follow_",
        is_used: |_, rust| has_mirrors(rust),
    },
    Feature {
        path: "cuts::cut_mirror",
        is_used: |_, rust| has_mirrors(rust),
    },
    Feature {
        path: "cuts::cut_checker",
        is_used: |_, rust| rust.contains(".with_checker("),
    },
    Feature {
        path: "whitted::Forks",
        is_used: |_, rust| has_glass(rust),
    },
    Feature {
        path: "bsdf::fresnel",
        is_used: |scene, rust| {
            has_any(rust, &[".with_fresnel(", "Group::new("]) || scene.image.paths.is_some()
        },
    },
    Feature {
        path: "shape::quadric::",
        is_used: |scene, rust| {
            has_any(rust, &["Cylinder::new(", "Cone::new(", "Group::new("])
                || (rust.contains(".with_transform(")
                    && has_shape(scene, |it| matches!(it, Shape::Sphere { .. })))
        },
    },
    Feature {
        path: "render::antialias::",
        is_used: |scene, _| scene.image.samples > 1,
    },
    Feature {
        path: "render::outline::draw",
        is_used: |scene, _| scene.image.outline.is_some(),
    },
    Feature {
        path: "photo::",
        is_used: |scene, _| scene.image.paths.is_some(),
    },
    Feature {
        path: "shape::instance::nearest_square",
        is_used: |scene, _| has_shape(scene, |it| matches!(it, Shape::Plane { .. })),
    },
    Feature {
        path: "shape::instance::overlap",
        is_used: |scene, _| has_shape(scene, is_flat),
    },
    Feature {
        path: "scene::object::carry",
        is_used: |_, rust| rust.contains(".with_transform("),
    },
    Feature {
        path: "camera::parallel::",
        is_used: |scene, _| scene.camera.orthographic.is_some(),
    },
    Feature {
        path: "camera::film::window",
        is_used: |_, rust| rust.contains("Camera::viewport("),
    },
    Feature {
        path: "light::shaping::",
        is_used: |scene, _| {
            scene
                .lights
                .iter()
                .any(|it| it.falloff || it.spot.is_some())
        },
    },
    Feature {
        path: "scene::tone::develop",
        is_used: |scene, _| {
            let image = &scene.image;
            image.exposure.is_some() || image.roll_off || image.paths.is_some()
        },
    },
    Feature {
        path: "render::pages::paint",
        is_used: |scene, _| scene.image.width.max(scene.image.height) * scene.image.samples > 1024,
    },
    Feature {
        path: "frame::top_level::cull",
        is_used: |_, rust| capacity(rust) > 1,
    },
    Feature {
        path: "frame::blockers::",
        is_used: |_, rust| capacity(rust) > 1,
    },
    Feature {
        path: "frame::top_level::search",
        is_used: |_, rust| capacity(rust) > 32,
    },
];

fn is_flat(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Quad { .. } | Shape::Disc { .. } | Shape::Triangle { .. }
    )
}

/// How many objects a baked scene's storage holds.
fn capacity(rust: &str) -> usize {
    let (_, rest) = rust
        .split_once("= Storage<'static, N, ")
        .expect("bake names the storage");
    let count = rest.split(',').next().and_then(|count| count.parse().ok());
    count.expect("the count of objects comes first")
}

fn has_mesh(scene: &SceneFile) -> bool {
    has_shape(scene, |it| matches!(it, Shape::Mesh { .. }))
        || (is_large(scene) && has_shape(scene, |it| matches!(it, Shape::Box { .. })))
}

/// Whether one face can hide or shade another.
fn has_pairs(scene: &SceneFile) -> bool {
    scene.objects.len() > 1 || has_mesh(scene)
}

fn has_mirrors(rust: &str) -> bool {
    has_any(rust, &[".with_reflect(", ".with_metal("]) || has_glass(rust)
}

fn has_any(rust: &str, calls: &[&str]) -> bool {
    calls.iter().any(|call| rust.contains(call))
}

/// A group's materials are in its bytes, so it may have any.
fn has_glass(rust: &str) -> bool {
    has_any(rust, &[".with_transmit(", ".with_fresnel(", "Group::new("])
}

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
    pub fn read(firmware: &Firmware, stage: &Stage) -> Result<Self> {
        let (mut used, mut needless) = (Vec::new(), Vec::new());
        let (names, rust) = (functions(firmware)?, bake(stage, None)?.rust);
        for feature in FEATURES {
            match names.iter().find(|name| name.contains(feature.path)) {
                Some(_) if (feature.is_used)(stage.scene(), &rust) => used.push(feature.path),
                found => needless.extend(found.cloned()),
            }
        }
        Ok(Self { used, needless })
    }
}

fn functions(firmware: &Firmware) -> Result<Vec<String>> {
    let file = object::File::parse(&*firmware.elf)?;
    let functions = file.symbols().filter(|it| it.kind() == SymbolKind::Text);
    let names = functions.filter_map(|symbol| symbol.name().ok());
    Ok(Vec::from_iter(
        names.map(|it| format!("{:#}", rustc_demangle::demangle(it))),
    ))
}

/// The paths that none of these firmwares has, nor one with the features that they lack. The check
/// could not fail for them.
pub fn never_seen<'a>(
    all: impl Iterator<Item = &'a Linked> + Clone,
    workshop: &Workshop,
) -> Result<Vec<&'static str>> {
    let program = Program {
        files: vec![("main.rs", include_str!("rare_features.rs").into())],
        features: vec![],
    };
    let rare = functions(&workshop.build(&program, Core::M0)?)?;
    let is_unseen = |path: &&str| {
        all.clone().all(|linked| !linked.used.contains(path))
            && !rare.iter().any(|name| name.contains(path))
    };
    Ok(FEATURES
        .iter()
        .map(|it| it.path)
        .filter(is_unseen)
        .collect())
}

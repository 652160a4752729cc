//! The scenes under test, each with its right picture.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{env, fs};

use embedded_raytracer_host::picture;
use embedded_raytracer_host::render::{NumberType, Quality, Settings, render};
use embedded_raytracer_host::scene_file::Document;
use embedded_raytracer_host::stage::Stage;
use image::RgbImage;
use rayon::prelude::*;

use crate::random::{self, Theme};
use crate::reference::Reference;

pub struct Case {
    pub name: String,
    pub stage: Stage,
    pub right: RgbImage,
    /// The exact picture in each number type, which several tests judge.
    exact: [OnceLock<Result<RgbImage, String>>; 2],
}

impl Case {
    pub fn new(name: String, document: Document, right: RgbImage) -> Self {
        Self {
            stage: Stage::new(document).unwrap_or_else(|error| panic!("{name}: {error:#}")),
            name,
            right,
            exact: Default::default(),
        }
    }

    /// A case whose right picture is the reference tracer's.
    pub fn traced(name: String, document: Document) -> Self {
        let right = Reference::new(&document).picture();
        Self::new(name, document, right)
    }

    /// Whether the scene may be past the range of a number type.
    pub fn may_be_refused_in(&self, number: NumberType) -> bool {
        number == NumberType::Fixed && self.name == "hard/far-and-small"
    }

    /// What the renderer draws in exact quality, or why it refuses to.
    pub fn exact(&self, number: NumberType) -> Result<RgbImage, String> {
        let known = &self.exact[number as usize];
        // `get_or_init` would deadlock if rayon ran another test's turn within the render.
        if known.get().is_none() {
            let drawn = render(&self.stage, &settings(number, Quality::Exact));
            let _ = known.set(drawn.map_err(|error| first_line(&format!("{error:#}"))));
        }
        known.wait().clone()
    }
}

/// The example scenes that have a picture in `expected/`. `SCENES=faults/` keeps those whose
/// names have that text.
pub static EXPECTED: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let names_in = |folder: &'static str| {
        let files = here.join("expected").join(folder).read_dir().unwrap();
        files.filter_map(move |file| {
            let file = file.unwrap().file_name();
            Some(folder.to_owned() + file.to_str()?.strip_suffix(".png")?)
        })
    };
    let folders = ["", "plain/", "everyday/", "lights/", "faults/", "hard/"];
    let mut names = BTreeSet::from_iter(folders.into_iter().flat_map(names_in));
    assert_eq!(names.len(), 43);
    names.retain(|name| name.contains(&env::var("SCENES").unwrap_or_default()));
    let load = |name: String| {
        let right = picture::load(&here.join(format!("expected/{name}.png"))).unwrap();
        Case::new(name.clone(), example(&name), right)
    };
    names.into_iter().map(load).collect()
});

/// A scene of `examples/scenes`.
pub fn example(name: &str) -> Document {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    Document::load(&here.join(format!("../examples/scenes/{name}.toml"))).unwrap()
}

/// The random scenes, as the reference tracer draws them.
///
/// Drawing them takes longer than testing them, so they are kept until their makers change.
pub static RANDOM: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let file_name = format!("reference-{:016x}.ppm", hash_of(&["random", "reference"]));
    let make = |seed| {
        let name = format!("random/{}", random::name(seed));
        let folder = folder(&name);
        let path = folder.join(&file_name);
        let kept = Document::load(&folder.join("scene.toml")).ok();
        if let Some((document, right)) = kept.zip(picture::load(&path).ok()) {
            return Case::new(name, document, right);
        }
        let case = Case::traced(name, random::scene(seed, &folder));
        picture::save(&case.right, &path, &[case.stage.document().path()]).unwrap();
        case
    };
    random::seeds().into_par_iter().map(make).collect()
});

/// The random scenes that are built as people build them.
pub fn builds() -> Vec<&'static Case> {
    let is_build = |(seed, _): &(u64, _)| matches!(Theme::of(*seed), Theme::Build(_));
    let cases = random::seeds().zip(RANDOM.iter()).filter(is_build);
    cases.map(|(_, case)| case).collect()
}

/// A hash of the source of these modules.
fn hash_of(modules: &[&str]) -> u64 {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/accuracy");
    let files = modules
        .iter()
        .flat_map(|name| here.join(name).read_dir().unwrap());
    let sources = BTreeSet::from_iter(files.map(|file| fs::read(file.unwrap().path()).unwrap()));
    BuildHasherDefault::<DefaultHasher>::new().hash_one(sources)
}

/// Where the files of the case with this name go.
pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("accuracy")
        .join(name)
}

pub fn settings(number: NumberType, quality: Quality) -> Settings {
    Settings {
        number,
        quality,
        ..Settings::default()
    }
}

/// Each case in both number types and both qualities, but for the one that `Fixed` may refuse.
pub fn in_every_mode(cases: &[Case]) -> Vec<(&Case, Settings)> {
    let modes = [NumberType::F32, NumberType::Fixed]
        .map(|number| [Quality::Exact, Quality::Draft].map(|quality| settings(number, quality)));
    let accepted = |(case, settings): &(&Case, Settings)| {
        !case.may_be_refused_in(settings.number) || case.exact(settings.number).is_ok()
    };
    let pairs = cases
        .iter()
        .flat_map(|case| modes.as_flattened().iter().map(move |mode| (case, *mode)));
    pairs.filter(accepted).collect()
}

/// An error without its excerpt from the scene file.
fn first_line(message: &str) -> String {
    message.lines().next().unwrap_or_default().into()
}

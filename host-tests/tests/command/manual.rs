//! The snippets of the README and of every page under `docs/` work as printed, and their links
//! lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use embedded_raytracer_host::scene_file::{Document, Shape};

use crate::sandbox::{SQUARE_OBJ, Sandbox, TRIANGLE_STL, repository, succeeded};

struct Page {
    path: PathBuf,
    name: String,
    text: String,
}

impl Page {
    /// The language and the text of each fenced block.
    fn snippets(&self) -> impl Iterator<Item = (&str, &str)> {
        let blocks = self.text.split("```").skip(1).step_by(2);
        blocks.map(|block| block.split_once('\n').unwrap())
    }
}

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    docs.map(|entry| entry.unwrap().path())
        .chain([repository().join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| Page {
            name: path.file_name().unwrap().to_string_lossy().into(),
            text: fs::read_to_string(&path).unwrap().replace('\r', ""),
            path,
        })
        .collect()
}

/// Each page becomes the documentation of a module in a new crate, whose doctests are then run.
/// In a snippet, `mod name;` stands for what `raytrace bake` writes.
#[test]
fn every_rust_snippet_compiles_and_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("square.glb", crate::models::walking_glb());
    let ball = "{ name = 'ball', shape = 'sphere', center = [0, 0, -3], radius = 0.5 }";
    let scene = format!("object = [{{ shape = 'mesh', file = 'square.glb' }}, {ball}]");
    sandbox.write("both.toml", scene);
    sandbox.run("bake both.toml -o baked.rs");
    let baked = format!("\n#[path = {:?}] mod ", sandbox.path("baked.rs"));

    let (mut library, mut all_rust) = (String::new(), String::new());
    for (index, page) in pages().iter().enumerate() {
        let name = &page.name;
        for (language, text) in page.snippets() {
            assert!(!language.contains("ignore"), "{name} hides a snippet");
            all_rust.extend(language.starts_with("rust").then_some(text));
        }
        let text = page.text.replace("\nmod ", &baked);
        sandbox.write(&format!("src/{name}"), text);
        library += &format!("#[doc = include_str!({name:?})] mod page_{index} {{}}\n");
    }
    sandbox.write("src/lib.rs", library);

    let mut cargo = sandbox.cargo("test --doc", crates_named_in(&all_rust));
    let output = cargo.output().unwrap();
    println!("{}", String::from_utf8_lossy(&output.stdout));
    let report = String::from_utf8(succeeded(output)).unwrap();
    assert!(report.contains("README.md"), "no snippet was found");
}

/// Those of the workspace's dependencies that `rust` uses, so that no others are built again.
pub fn crates_named_in(rust: &str) -> toml::Table {
    let mut crates = toml::Table::new();
    for manifest in ["Cargo.toml", "host-tests/Cargo.toml"] {
        let text = fs::read_to_string(repository().join(manifest)).unwrap();
        let manifest: toml::Table = text.parse().unwrap();
        for list in ["dependencies", "dev-dependencies"] {
            crates.extend(manifest[list].as_table().unwrap().clone());
        }
    }
    crates.retain(|name, _| rust.contains(&format!("{}::", name.replace('-', "_"))));
    crates
}

/// A TOML snippet is a scene, unless it is part of a Cargo manifest.
#[test]
fn every_scene_snippet_renders() {
    let sandbox = Sandbox::new();
    sandbox.run("render ball.toml -o texture.png");
    let mut scenes = 0;
    for page in pages() {
        for (_, text) in page.snippets().filter(|snippet| snippet.0 == "toml") {
            let table: toml::Table = text.parse().expect(&page.name);
            if table.contains_key("dependencies") || table.contains_key("profile") {
                continue;
            }
            let name = format!("{}.toml", page.name);
            sandbox.write(&name, text);
            supply_named_files(&sandbox, &name);
            sandbox.run(&format!("render {name} --size 16x16 -o out.png"));
            scenes += 1;
        }
    }
    assert!(scenes > 0, "no snippet was found");
}

/// Writes a stand-in for each model and texture that the scene names.
fn supply_named_files(sandbox: &Sandbox, scene: &str) {
    let scene = Document::load(&sandbox.path(scene)).unwrap().scene;
    let name = |file: &Path| file.to_str().unwrap().to_owned();
    for object in &scene.objects {
        if let Shape::Mesh { file, .. } = &object.shape {
            let contents = match file.extension().and_then(|extension| extension.to_str()) {
                Some("glb") => crate::models::walking_glb(),
                Some("stl") => TRIANGLE_STL.into(),
                _ => SQUARE_OBJ.into(),
            };
            sandbox.write(&name(file), contents);
        }
        if let Some(file) = &scene.material_of(object).unwrap().texture {
            sandbox.write(&name(file), sandbox.read("texture.png"));
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let mut broken = Vec::new();
    for page in pages() {
        let prose: String = page.text.split("```").step_by(2).collect();
        let links = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = page
                .path
                .with_file_name(if file.is_empty() { &page.name } else { file });
            if !file.exists() || !(anchor.is_empty() || has_heading(&file, anchor)) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "")
    };
    let text = fs::read_to_string(page).unwrap();
    text.lines()
        .any(|line| line.starts_with('#') && letters(line) == letters(anchor))
}

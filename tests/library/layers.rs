//! The library's modules are stages, and each uses only those before it.

use std::fs;
use std::path::{Path, PathBuf};

const STAGES: &str = "math linking error bvh ray raster texture material shape light camera scene frame \
                      integrator pixel render photo motion output graphics";

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => (entries.flat_map(|it| files_under(&it.unwrap().path()))).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The first name of each path that starts at the crate's root, outside comments and unit tests.
fn roots(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod ").next().unwrap().lines();
    let code = String::from_iter(code.map(|line| line.split("//").next().unwrap()));
    let first_name = |path: &str| {
        let letters = path.chars();
        String::from_iter(letters.take_while(|&it| it.is_alphanumeric() || it == '_'))
    };
    code.split("crate::").skip(1).map(first_name).collect()
}

#[test]
fn each_stage_imports_only_from_those_before_it() {
    let stages = Vec::from_iter(STAGES.split_whitespace());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut faults, mut imports) = (Vec::new(), 0);
    for file in files_under(&source) {
        let name = file.strip_prefix(&source).unwrap();
        let stage = Path::new(name.iter().next().unwrap()).file_stem().unwrap();
        if stage == "lib" {
            continue;
        }
        let place = stages.iter().position(|known| stage == *known);
        let allowed = &stages[..=place.unwrap_or_else(|| panic!("{stage:?} is not a stage"))];
        // A name that the root exports, or a list of paths, would hide its stage.
        for root in roots(&fs::read_to_string(&file).unwrap().replace('\r', "")) {
            imports += 1;
            if !allowed.contains(&&*root) {
                faults.push(format!("{} uses crate::{root}", name.display()));
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
    assert!(faults.is_empty(), "{faults:#?}");
}

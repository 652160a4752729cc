//! Converting what version 1 of the baked formats holds, without the files that it was baked from.
//!
//! The core reads only its own version. Here the old bytes are read back into faces and spheres,
//! which the core then bakes anew.

mod container;
mod group;
mod mesh;
mod rust;

use anyhow::{Context, Result, bail};

use container::Container;

/// A converted file.
#[derive(Clone, Debug)]
pub struct Upgraded {
    /// Its contents: Rust for Rust, and bare bytes for bare bytes.
    pub contents: Vec<u8>,
    /// What was changed, in words. It is empty if the file was up to date.
    pub changes: Vec<String>,
}

/// Converts a Rust file that `raytrace bake` wrote, or the bare bytes of a mesh or a group.
pub fn upgrade(file: &[u8]) -> Result<Upgraded> {
    if let Some((contents, change)) = bake_again(file)? {
        let changes = vec![change];
        return Ok(Upgraded { contents, changes });
    }
    if let [b'R', b'T', b'M' | b'G', ..] = file {
        let (contents, changes) = (file.into(), Vec::new());
        return Ok(Upgraded { contents, changes });
    }
    let text = crate::input::text(file);
    if !text.contains("embedded_raytracer") {
        bail!("it is neither Rust from `raytrace bake` nor the bytes of a mesh or a group");
    }
    rust::upgrade(&text)
}

/// The new bytes and a line about them, if `bytes` are a mesh or a group of version 1.
fn bake_again(bytes: &[u8]) -> Result<Option<(Vec<u8>, String)>> {
    let convert = match bytes {
        [b'R', b'T', b'M', 1, ..] => mesh::bake_again,
        [b'R', b'T', b'G', 1, ..] => group::bake_again,
        _ => return Ok(None),
    };
    let converted = Container::read(bytes).and_then(convert);
    converted.map(Some).context("the baked data is damaged")
}

//! Baked Rust. Only the parts that are out of date are replaced, so a user's own edits stay.

use std::ops::Range;

use anyhow::{Context, Result};

use super::{Upgraded, bake_again};
use crate::bake::write_byte_string;

/// What the `SceneStorage` of more than 32 objects was made of, and the core no longer has.
const SLOT_NAMES: [&str; 6] = ["Body", "Detail", "Lamp", "Node", "Overview", "nodes_for"];

pub fn upgrade(old: &str) -> Result<Upgraded> {
    let mut text = old.replace("\r\n", "\n");
    let mut changes = Vec::new();
    if let Some(start) = text.find("pub struct SceneStorage {") {
        replace_storage(&mut text, start).context("`SceneStorage` is not as `bake` wrote it")?;
        changes.push("the type `SceneStorage`".into());
    }
    let mut text = replace_byte_strings(&text, &mut changes)?;
    if old.contains("\r\n") {
        text = text.replace('\n', "\r\n");
    }
    Ok(Upgraded {
        contents: text.into(),
        changes,
    })
}

/// Where the text between `before` and the next `after` lies, from `start` on.
fn between(text: &str, start: usize, before: &str, after: &str) -> Option<Range<usize>> {
    let start = start + text[start..].find(before)? + before.len();
    Some(start..start + text[start..].find(after)?)
}

/// Puts an alias of `Storage` in place of the struct at `start` and its methods.
fn replace_storage(text: &mut String, start: usize) -> Option<()> {
    const LAST_LINE: &str = "\n}\n";
    let count = |field| {
        text[between(text, start, field, "]")?]
            .parse::<usize>()
            .ok()
    };
    let (objects, lights) = (count("[Body<N>; ")?, count("[Lamp<N>; ")?);
    let end = between(text, start, "impl SceneStorage {", LAST_LINE)?.end + LAST_LINE.len();
    let alias = format!("pub type SceneStorage = Storage<'static, N, {objects}, {lights}>;\n");
    text.replace_range(start..end, &alias);

    let imports = between(text, 0, "use embedded_raytracer::{", "}")?;
    // The methods used these too, and so may code that the user has added.
    let is_unused =
        |name| ["Frame", "SceneError"].contains(&name) && !has_word(&text[imports.end..], name);
    let names = text[imports.clone()].split(',').map(str::trim);
    let mut names = Vec::from_iter(names.chain(["Storage"]));
    names.retain(|&name| !name.is_empty() && !SLOT_NAMES.contains(&name) && !is_unused(name));
    names.sort_unstable();
    names.dedup();
    let names = names.join(", ");
    text.replace_range(imports, &names);
    Some(())
}

/// Whether `word` is in the code, and not only in comments.
fn has_word(rust: &str, word: &str) -> bool {
    let code = rust.lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .any(|other| other == word)
}

/// Bakes each mesh and group again, and copies the rest.
fn replace_byte_strings(text: &str, changes: &mut Vec<String>) -> Result<String> {
    const OPENING: &str = "b\"\\\n";
    let (mut new, mut copied, mut searched) = (String::new(), 0, 0);
    while let Some(found) = text[searched..].find(OPENING) {
        let start = searched + found;
        let line = || format!("line {}", text[..start].lines().count());
        let inside = between(text, start, OPENING, "\"").context("the file is cut short")?;
        searched = inside.end + 1;
        let bytes = decode(&text[inside]).unwrap_or_default();
        if let Some((bytes, change)) = bake_again(&bytes).with_context(line)? {
            new += &text[copied..start];
            write_byte_string(&mut new, &bytes);
            copied = searched;
            changes.push(change);
        }
    }
    Ok(new + &text[copied..])
}

/// Reads lines of `\xNN` that end in a backslash, which is all that `bake` writes.
fn decode(escaped: &str) -> Option<Vec<u8>> {
    let pieces = escaped.split('\\').map(str::trim_start);
    let byte = |piece: &str| u8::from_str_radix(piece.strip_prefix('x')?, 16).ok();
    pieces.filter(|piece| !piece.is_empty()).map(byte).collect()
}

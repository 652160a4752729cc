//! Constants for the objects that have a `name`, by which firmware finds them in `OBJECTS`.

use anyhow::Result;

use super::code::Code;
use super::listing::{CONST, Listing};
use crate::scene_file::Document;

/// Lists a constant for each named object of `document`, and returns their identifiers. `origins`
/// has, for each entry of `OBJECTS`, its index in the file.
pub fn list(document: &Document, origins: &[usize], listing: &mut Listing) -> Result<Vec<String>> {
    let (mut identifiers, mut start) = (Vec::new(), 0);
    for parts in origins.chunk_by(|a, b| a == b) {
        let (index, end) = (parts[0], start + parts.len());
        if let Some(name) = &document.scene.objects[index].name {
            let wanted = format!("object {name}");
            if !name.contains(|letter: char| letter.is_ascii_alphanumeric()) {
                let problem = "a name needs an ASCII letter or digit, to make a constant from";
                return Err(document.object_error(index, "name", problem));
            }
            if listing.has(&wanted) {
                let problem = format!("another object's name makes the same constant as {name:?}");
                return Err(document.object_error(index, "name", problem));
            }
            let (type_name, rust, doc) = match parts.len() {
                1 => ("usize", start.to_string(), "index"),
                _ => (
                    "core::ops::Range<usize>",
                    format!("{start}..{end}"),
                    "parts",
                ),
            };
            let doc = format!("The {doc} of {name:?} in [OBJECTS].");
            identifiers.push(
                listing
                    .value(CONST, &wanted, type_name, doc, Code::new((), rust))
                    .rust,
            );
        }
        start = end;
    }
    Ok(identifiers)
}

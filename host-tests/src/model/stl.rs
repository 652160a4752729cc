//! STL files, binary and text. Their facet normals are often zero or wrong, and are not used.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};

use super::{Model, Triangle, check_triangle_count};
use crate::input;

const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = COMMENT_BYTES + size_of::<u32>();
const FACET_BYTES: usize = 50;

pub fn parse(bytes: Vec<u8>) -> Result<Model> {
    let mut reader = Cursor::new(if is_text(&bytes) {
        tidy_text(&input::text(&bytes))?.into_bytes()
    } else {
        tidy_binary(bytes)?
    });
    let facets = stl_io::create_stl_reader(&mut reader)?;
    let triangles = facets.enumerate().map(|(index, facet)| {
        let facet = facet.with_context(|| format!("facet {}", index + 1))?;
        Ok(Triangle {
            corners: facet.vertices.map(Into::into),
            normals: None,
            material: None,
        })
    });
    Ok(Model {
        triangles: triangles.collect::<Result<_>>()?,
        ..Model::default()
    })
}

/// Many binary files start with "solid" too, but their facet count holds a zero byte.
fn is_text(bytes: &[u8]) -> bool {
    let start = input::text(&bytes[..bytes.len().min(2 * HEADER_BYTES)]);
    begins_with(start.trim_start(), "solid") && !start.contains('\0')
}

fn begins_with(line: &str, keyword: &str) -> bool {
    let start = line.get(..keyword.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

/// Checks the length, and blanks the comment, which `stl_io` might take for the start of text.
fn tidy_binary(mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let count = bytes.get(COMMENT_BYTES..).and_then(<[u8]>::first_chunk);
    let count = u32::from_le_bytes(*count.context("it is truncated within its header")?) as usize;
    let present = (bytes.len() - HEADER_BYTES) / FACET_BYTES;
    ensure!(
        count <= present,
        "it is truncated or not STL: the header promises {count} triangles, and {present} follow"
    );
    check_triangle_count(count)?;
    bytes[..COMMENT_BYTES].fill(b'\n');
    Ok(bytes)
}

/// Rewrites the text as the one named, lower-case solid with finite normals that `stl_io` reads.
fn tidy_text(text: &str) -> Result<String> {
    let lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    ensure!(
        lines
            .clone()
            .next_back()
            .is_some_and(|last| begins_with(last, "endsolid")),
        "it is truncated: the last line is not `endsolid`"
    );
    check_triangle_count(
        lines
            .clone()
            .filter(|line| begins_with(line, "facet"))
            .count(),
    )?;

    let mut tidy = String::from("solid model\n");
    for line in lines.filter(|line| !begins_with(line, "solid") && !begins_with(line, "endsolid")) {
        tidy += if begins_with(line, "facet") {
            "facet normal 0 0 0"
        } else {
            line
        };
        tidy += "\n";
    }
    tidy.make_ascii_lowercase();
    Ok(tidy + "endsolid\n")
}

//! STL files, binary and text. Their facet normals are often zero or wrong, and are not used.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};

use super::files::Files;
use crate::input;
use crate::model::part::{Part, Vertex};
use crate::model::{Model, Up, check_triangle_count};

const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = COMMENT_BYTES + size_of::<u32>();
const FACET_BYTES: usize = 50;

pub fn parse(mut bytes: Vec<u8>, files: &mut Files) -> Result<Model> {
    let mut part = Part::default();
    if is_text(&bytes) {
        read_text(&input::text(&bytes), &mut part)?;
    } else {
        let facets = tidy_binary(&mut bytes)?;
        // Tools disagree on what the spare bytes of a facet mean, and most fill them with one value.
        let mut spares = bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>().0[..facets]
            .iter()
            .map(|facet| facet.last_chunk::<2>());
        if spares
            .next()
            .is_some_and(|first| spares.any(|spare| spare != first))
        {
            files.omit("colours of facets");
        }
        reserve(facets, &mut part)?;
        add_facets(&bytes, &mut part)?;
    }
    Ok(Model {
        parts: vec![part],
        up: Up::Z,
        ..Model::default()
    })
}

fn reserve(facets: usize, part: &mut Part) -> Result<()> {
    check_triangle_count(facets)?;
    part.triangles.reserve_exact(facets);
    part.vertices.positions.reserve_exact(3 * facets);
    Ok(())
}

fn add_facets(tidy: &[u8], part: &mut Part) -> Result<()> {
    for facet in stl_io::create_stl_reader(&mut Cursor::new(tidy))? {
        let facet = facet.with_context(|| format!("facet {}", part.triangles.len() + 1))?;
        part.add_triangle(facet.vertices.map(|corner| Vertex::at(corner.into())));
    }
    Ok(())
}

/// Many binary files start with "solid" too, but their facet count holds a zero byte.
fn is_text(bytes: &[u8]) -> bool {
    let start = input::text(&bytes[..bytes.len().min(2 * HEADER_BYTES)]);
    let before_zero = start.split('\0').next().unwrap_or_default();
    begins_with(start.trim_start(), "solid")
        && (before_zero == start || before_zero.contains("endfacet"))
}

fn begins_with(line: &str, keyword: &str) -> bool {
    let start = line.get(..keyword.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

/// Checks the length, and blanks the comment, which `stl_io` might take for the start of text.
/// It returns the number of facets.
fn tidy_binary(bytes: &mut [u8]) -> Result<usize> {
    let count = bytes.get(COMMENT_BYTES..).and_then(<[u8]>::first_chunk);
    let count = u32::from_le_bytes(*count.context("it is truncated within its header")?) as usize;
    let present = (bytes.len() - HEADER_BYTES) / FACET_BYTES;
    ensure!(
        count <= present,
        "it is truncated or not STL: the header promises {count} triangles, and {present} follow"
    );
    // A tool that writes to a pipe cannot go back to fill in the count.
    let count = if count == 0 { present } else { count };
    bytes[..COMMENT_BYTES].fill(b'\n');
    bytes[COMMENT_BYTES..HEADER_BYTES].copy_from_slice(&(count as u32).to_le_bytes());
    Ok(count)
}

/// Rewrites the text as the named, lower-case solids with finite normals that `stl_io` reads, a
/// piece at a time, so that it is never in memory twice.
fn read_text(text: &str, part: &mut Part) -> Result<()> {
    const PIECE_BYTES: usize = 1 << 20;
    const START: &str = "solid model\n";
    // DOS ended a text file with Ctrl-Z, and some tools pad it with zeros.
    let lines = text
        .trim_end_matches(|last| last <= ' ')
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let ends_solid = |line: &str| begins_with(line, "endsolid") || begins_with(line, "end solid");
    ensure!(
        lines.clone().next_back().is_some_and(ends_solid),
        "it is truncated: the last line is not `endsolid`"
    );
    reserve(
        lines
            .clone()
            .filter(|line| begins_with(line, "facet"))
            .count(),
        part,
    )?;

    let mut piece = String::from(START);
    let mut flush = |piece: &mut String| {
        piece.make_ascii_lowercase();
        *piece += "endsolid\n";
        add_facets(piece.as_bytes(), part).map(|()| piece.truncate(START.len()))
    };
    for line in lines.filter(|line| !begins_with(line, "solid") && !ends_solid(line)) {
        let starts_facet = begins_with(line, "facet");
        if starts_facet && piece.len() > PIECE_BYTES {
            flush(&mut piece)?;
        }
        piece.extend([
            if starts_facet {
                "facet normal 0 0 0"
            } else {
                line
            },
            "\n",
        ]);
    }
    flush(&mut piece)
}

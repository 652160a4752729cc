//! The largest jobs that `raytrace` accepts. `docs/limits.md` lists them for users.

use anyhow::{Result, ensure};

/// Bytes in a scene file.
pub const SCENE_FILE_BYTES: u64 = 16 << 20;

/// Bytes of memory that reading a scene file may take, by an estimate that errs on the high side.
pub const SCENE_MEMORY_BYTES: u64 = 900 << 20;

/// Bytes in a model or material file.
pub const MODEL_FILE_BYTES: u64 = 512 << 20;

/// Triangles in all the models of a scene, counting each file once.
pub const TRIANGLES: usize = 4_000_000;

/// Vertices in one list of a model file.
pub const VERTICES: u64 = 3 * TRIANGLES as u64;

/// Materials of an OBJ model.
pub const MATERIALS: u64 = 65_535;

/// Nodes of a glTF model, the primitives that they show, and the components of a 3MF model.
pub const NODES: u64 = 100_000;

/// Values in the JSON of a glTF model.
pub const JSON_VALUES: u64 = 3_000_000;

/// Objects in that JSON.
pub const JSON_OBJECTS: u64 = 400_000;

/// Numbers in the vertices and keyframes of a glTF model, counted each time that they are used.
pub const MODEL_NUMBERS: u64 = 1 << 26;

/// Bytes that are unpacked from a 3MF file.
pub const UNPACKED_BYTES: u64 = 256 << 20;

/// Tags in the XML of a 3MF file.
pub const XML_TAGS: u64 = 4_000_000;

/// Corners of one polygon in a model.
pub const POLYGON_CORNERS: usize = 65_536;

/// Bytes in an SVG file.
pub const SVG_FILE_BYTES: u64 = 16 << 20;

/// Elements, comments and pieces of text in an SVG file.
pub const SVG_NODES: u32 = 200_000;

/// Filled paths in an SVG file.
pub const PATHS: u64 = 4096;

/// Lines and curves in one extrusion or text.
pub const PATH_SEGMENTS: u64 = 100_000;

/// Corners of the polygons that those are divided into, with those of their bevels.
pub const OUTLINE_CORNERS: u64 = 400_000;

/// Bytes in a font file.
pub const FONT_FILE_BYTES: u64 = 128 << 20;

/// Characters in one text.
pub const CHARACTERS: u64 = 2000;

/// Triangles in a mesh that is cut, and in all the cutters of one object.
pub const CUTTING_TRIANGLES: u64 = 500_000;

/// Pixels in a picture.
pub const PIXELS: u64 = 8192 * 8192;

/// Bytes in a picture that is read, once it is unpacked.
pub const PICTURE_BYTES: u64 = 6 * PIXELS;

/// Bytes of flash in a baked scene. As Rust they take four times as many.
pub const BAKED_BYTES: u64 = 128 << 20;

/// Objects in a scene file.
pub const OBJECTS: u64 = 100_000;

/// Tables in a scene file: enough for a material and a chequer in every object.
pub const TABLES: u64 = 4 * OBJECTS;

/// Frames of a turntable.
pub const FRAMES: i64 = 3600;

/// Pixels in all the frames of a turntable together.
pub const TURNTABLE_PIXELS: u64 = 1 << 29;

/// Threads that `--threads` may ask for.
pub const THREADS: i64 = 1024;

/// Lights in a scene file.
pub const LIGHTS: u64 = 1000;

/// Refuses a `count` of `things` that is above `limit`.
pub fn check(count: u64, things: &str, limit: u64) -> Result<()> {
    ensure!(
        count <= limit,
        "there are {count} {things}, and the limit is {limit}"
    );
    Ok(())
}

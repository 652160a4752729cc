//! Writing a scene as Rust for firmware.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use bumpalo::Bump;
use embedded_raytracer::{Fixed, Light, Number, Object};

use crate::limits;
use crate::lower::{Content, Item, lower};
use crate::render::{self, NumberType};
use crate::stage::Stage;

/// A scene as Rust.
#[derive(Clone, Debug)]
pub struct Baked {
    /// A module that needs no other file. It has `N`, the number type; `SCENE`; and `SceneStorage`
    /// and `SceneAnimation`, which have room to prepare it. It also works with `include!`.
    pub rust: String,
    /// The flash that the scene's data takes, without the renderer's code.
    pub flash_bytes: usize,
    /// The names of its rigs.
    pub rigs: Vec<String>,
}

/// Bakes a scene for one number type, or with `None` for the one that suits each target.
///
/// A scene that cannot be drawn is refused here, and not first on the chip.
pub fn bake(stage: &Stage, number: Option<NumberType>) -> Result<Baked> {
    render::check(stage, number.unwrap_or_default())?;
    match number {
        None if stage.scene().image.paths.is_none() => bake_as::<f32>(stage, "Native"),
        None | Some(NumberType::F32) => bake_as::<f32>(stage, "f32"),
        Some(NumberType::Fixed) => bake_as::<Fixed>(stage, "Fixed"),
    }
}

fn bake_as<N: Number>(stage: &Stage, number: &str) -> Result<Baked> {
    let arena = Bump::new();
    let lowered = lower::<N>(stage, &arena)?;
    let (objects, lights) = (lowered.scene.objects.len(), lowered.scene.lights.len());
    let details = lowered
        .scene
        .objects
        .iter()
        .filter(|object| object.is_textured())
        .count();

    let mut types = BTreeSet::from_iter(types_in(number).chain(["Animation", "Storage"]));
    let mut flash_bytes = size_of_val(&lowered.scene)
        + objects * size_of::<Object<N>>()
        + lights * size_of::<Light>()
        + stage.assets().rig_bytes();
    let rigs = lowered.rig_names().map(String::from).collect();
    let items = lowered.into_items();
    for item in &items {
        match &item.content {
            Content::Value {
                type_name, rust, ..
            } => types.extend(types_in(type_name).chain(types_in(rust))),
            Content::Bytes(bytes) => flash_bytes += bytes.len(),
        }
    }

    limits::check(flash_bytes as u64, "bytes to bake", limits::BAKED_BYTES)?;

    let source = stage.document().path().file_name().unwrap_or_default();
    let imports = Vec::from_iter(types).join(", ");
    let mut rust = format!(
        "// Made by `raytrace bake` from {source:?}.\n\n\
         use embedded_raytracer::{{{imports}}};\n\n\
         /// The number type that the scene is traced in.\n\
         pub type N = {number};\n\n\
         /// Room to prepare a frame of [`SCENE`].\n\
         #[allow(dead_code)]\n\
         pub type SceneStorage = Storage<'static, N, {objects}, {lights}, {details}>;\n\n\
         /// Room for two frames, to redraw only what changes from one to the next.\n\
         #[allow(dead_code)]\n\
         pub type SceneAnimation = Animation<'static, N, {objects}, {lights}, {details}>;\n"
    );
    for item in &items {
        write_item(&mut rust, item)?;
    }
    Ok(Baked {
        rust,
        flash_bytes,
        rigs,
    })
}

/// The names in `rust` that need importing: those in camel case that start a path.
fn types_in(rust: &str) -> impl Iterator<Item = &str> {
    let outside_strings = rust.split('"').step_by(2);
    let is_in_path = |letter: char| letter.is_ascii_alphanumeric() || "_:".contains(letter);
    let paths = outside_strings.flat_map(move |code| code.split(move |letter| !is_in_path(letter)));
    let names = paths.filter_map(|path| path.split(':').next());
    names.filter(|name| {
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !matches!(*name, "Some" | "None")
    })
}

fn write_item(out: &mut String, Item { doc, name, content }: &Item) -> std::fmt::Result {
    // Back quotes would let a name from the user's file start a code block or a link.
    writeln!(out, "\n/// {}", doc.replace('`', "'"))?;
    match content {
        Content::Value {
            kind,
            type_name,
            rust,
        } => {
            if ["Quaternion::", "Curve::", "from_axes"]
                .iter()
                .any(|source| rust.contains(source))
            {
                // A quarter turn has numbers that clippy takes for a careless 1/√2.
                writeln!(out, "#[allow(clippy::approx_constant)]")?;
            }
            if type_name.contains("usize") {
                // Firmware need not move every object that has a name.
                writeln!(out, "#[allow(dead_code)]")?;
            }
            writeln!(out, "pub {kind} {name}: {type_name} = {rust};")
        }
        Content::Bytes(bytes) => {
            write!(out, "static {name}: &[u8] = ")?;
            write_byte_string(out, bytes);
            writeln!(out, ";")
        }
    }
}

/// The compiler reads a string far faster than an array of as many numbers.
pub(crate) fn write_byte_string(out: &mut String, bytes: &[u8]) {
    const BYTES_PER_LINE: usize = 24;
    // Several times as fast as `write!`, which matters for a large model.
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    // Growing by doubling would take twice the memory.
    out.reserve_exact(4 * bytes.len() + 2 * bytes.len() / BYTES_PER_LINE + (1 << 16));
    out.push_str("b\"");
    for line in bytes.chunks(BYTES_PER_LINE) {
        out.push_str("\\\n");
        for byte in line {
            out.extend(['\\', 'x', digit(byte >> 4), digit(byte & 15)]);
        }
    }
    out.push('"');
}

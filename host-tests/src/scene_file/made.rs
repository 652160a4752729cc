//! The shapes that the core does not have, and that `raytrace` makes into meshes.

use std::path::PathBuf;

use serde::Serialize;

use super::Triple;

/// A shape that becomes a mesh on the host.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Made {
    /// The points at `minor` from a circle of radius `major` about `axis` through `center`.
    Torus {
        center: Triple,
        axis: Triple,
        major: f32,
        minor: f32,
    },
    /// A box within `min` and `max`, whose edges have the radius `round`.
    #[serde(rename = "box")]
    RoundedBox {
        min: Triple,
        max: Triple,
        round: f32,
    },
    /// The filled paths of an SVG `file`, scaled to `width` and drawn out along z to `depth`. Their
    /// edges are cut back by `bevel` at 45°.
    Extrusion {
        file: PathBuf,
        width: f32,
        depth: f32,
        bevel: f32,
    },
    /// The letters of `text` in the file `font`, scaled to `height` and drawn out in the same way.
    Text {
        text: String,
        font: PathBuf,
        height: f32,
        depth: f32,
        bevel: f32,
    },
}

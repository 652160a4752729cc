//! From a frame to pixels, a window of a few rows at a time.
//!
//! The stages pass *spans*: the columns of a row that show one face. Later stages cut faces into
//! *pieces*, each of which lies under one set of lights.
//!
//! | Stage | File | What it finds |
//! | --- | --- | --- |
//! | Cover | `cover.rs`, `depth.rs` | The face that each sample shows |
//! | Outline | `outline.rs` | The samples at which faces meet, if the scene has outlines |
//! | Cut | `cuts.rs` | The cells of chequers, and the objects in flat mirrors |
//! | Shadow | `shadow/` | The lights that are blocked there |
//! | Shade | `shade/` | The colour of a few samples, and so of those between |
//!
//! A pixel depends only on its coordinates. Windows only decide what is culled, never what is
//! computed for a sample, so any split of the picture gives the same bytes.

mod animation;
mod antialias;
mod changes;
mod cover;
mod cuts;
mod depth;
mod draft;
mod face;
mod mask;
mod outline;
mod pages;
mod pick;
mod pipeline;
mod reach;
mod row;
mod shade;
mod shadow;
mod shortcuts;
mod visibility;

pub use animation::Animation;
pub use changes::Changes;
pub use draft::Draft;
pub use pick::Pick;

//! Playing the clips of an animated model, with no heap.
//!
//! A model that moves is several objects, its parts. A [`Rig`] hangs each part on a [`Joint`], and
//! the [`Track`]s of a [`Clip`] move the joints. A part that bends has a [`Flipbook`] of meshes.
//! `raytrace bake` writes all of these from a glTF file.

mod clip;
mod curve;
mod joint;
mod rig;

pub use clip::{Clip, Flipbook};
pub use curve::{Curve, Interpolation};
pub use joint::{Joint, Track};
pub use rig::{MotionError, Rig};

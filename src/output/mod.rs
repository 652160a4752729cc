//! Pictures into the caller's buffers.

mod blend;
mod cursor;
mod diffusion;
mod error;
pub mod layout;
mod picture;
mod strip;
mod strips;
mod writer;

pub use diffusion::{Diffused, Residue};
pub use error::OutputError;
pub use picture::{Picture, ToPicture};
pub use strip::Strip;
pub use strips::Strips;
pub(crate) use strips::{BAND_ROWS, bands};

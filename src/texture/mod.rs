//! Colours that vary over a surface: chequers, pictures and patterns of the user's own.

mod checker;
mod image;
mod mapping;
mod palette;
mod pattern;

pub(crate) use checker::CheckerLines;
pub use image::{Texels, Texture};
pub(crate) use image::{latitude_longitude, level, linear, share, texel};
pub(crate) use mapping::{Mapping, Paint, Spaces};
pub use palette::{PaletteImage, Wrap};
pub use pattern::Pattern;

//! From linear light to the pixels of a display.

mod channel;
pub mod encoder;
mod function;
mod raw;
mod source;
mod thresholds;

pub use function::PixelFn;
pub(crate) use raw::RawColor;
pub(crate) use source::Ramp;
pub use source::{Area, Linear, Sink, Source};
pub(crate) use thresholds::{threshold, thresholds};

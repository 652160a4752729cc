//! The plain ray tracer: one ray, its closest hit, the lights there, and the rays that go on.
//!
//! This defines the picture. [`render`](crate::render) finds the same for the rays of the camera a
//! row at a time, and leaves mirrors and glass to this. To learn the tracer, read [`surface`],
//! [`direct`] and [`whitted`], and `frame/search.rs`.

mod direct;
mod surface;
mod whitted;

pub(crate) use direct::{Shadows, Trail};
pub(crate) use surface::Surface;

//! What is asked of a ray, and the answer.
//!
//! Rays are not nudged off the surface that they leave, since any such step is wrong at some
//! scale. Instead a ray does not meet a surface that it starts on, and a shadow ray does not meet
//! one that the light lies on. "On" means within the rounding errors of both.

mod beam;
mod half_space;
mod packet;
mod query;

pub(crate) use beam::Beam;
pub(crate) use half_space::HalfSpace;
pub(crate) use packet::{LightView, Overhead, Packet, Patches, Sidings, each, union};
pub(crate) use query::{Crossing, Query, Wanted, rounding};

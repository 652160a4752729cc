//! What a scene costs on a microcontroller, measured in an emulator.
//!
//! A [`Job`] bakes the scene into the firmware in `firmware/`, a [`Workshop`] builds that for a
//! [`Core`], and QEMU runs it with a clock that counts instructions. A second, traced run gives a
//! [`Profile`], and from that an [`Estimate`] of the cycles.

mod cores;
mod emulator;
mod estimate;
mod job;
mod profile;
mod timing;
mod trace;
mod workshop;

pub use cores::Core;
pub use emulator::{Run, Step};
pub use estimate::Estimate;
pub use job::{Interface, Job, Measurement, Report};
pub use profile::{Cost, Function, Profile};
pub use workshop::{Firmware, Program, Workshop};

//! The demos that every board shows. Their source is in `examples/demo`, where the simulator
//! example finds it too.

#![no_std]

#[path = "../../../demo/mod.rs"]
mod shared;

pub use shared::*;

/// The demo that a firmware shows, which a feature of this crate chooses.
#[cfg(any(
    feature = "balls",
    not(any(feature = "badge", feature = "watch", feature = "maze"))
))]
pub type Chosen = Balls;
#[cfg(feature = "badge")]
pub type Chosen = Badge;
#[cfg(feature = "watch")]
pub type Chosen = Watch;
#[cfg(feature = "maze")]
pub type Chosen = Maze;

//! The desktop side of embedded-raytracer: the library behind the `raytrace` command.

mod assets;
pub mod bake;
pub mod bench;
pub mod command;
pub mod difference;
pub mod display;
mod framing;
mod input;
pub mod limits;
mod lower;
pub mod made;
pub mod model;
pub mod output;
pub mod picture;
pub mod render;
pub mod scene_file;
pub mod stage;
mod turntable;
pub mod upgrade;
mod watch;

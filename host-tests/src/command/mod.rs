//! The command line: one file for each subcommand.

mod bake;
mod bench;
mod compare;
mod render;
mod scene_arguments;
mod upgrade;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Renders, compares, bakes and measures embedded-raytracer scenes.
#[derive(Debug, Parser)]
#[command(name = "raytrace", version)]
pub enum Command {
    /// Renders a scene or a model to a picture
    Render(render::Render),
    /// Writes a scene as Rust, for firmware
    Bake(bake::Bake),
    /// Counts what a scene costs on an emulated microcontroller
    Bench(bench::Bench),
    /// Measures how far two pictures differ, and exits with 1 if it is too far
    Compare(compare::Compare),
    /// Converts a file that an earlier version baked, without its sources
    Upgrade(upgrade::Upgrade),
}

impl Command {
    /// Does what the command line asks.
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Render(render) => render.run().map(|()| ExitCode::SUCCESS),
            Self::Bake(bake) => bake.run().map(|()| ExitCode::SUCCESS),
            Self::Bench(bench) => bench.run(),
            Self::Compare(compare) => compare.run(),
            Self::Upgrade(upgrade) => upgrade.run().map(|()| ExitCode::SUCCESS),
        }
    }
}

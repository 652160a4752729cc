//! `raytrace upgrade`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::output::{Output, note};
use crate::upgrade::upgrade;
use crate::{input, limits};

#[derive(Debug, clap::Args)]
pub struct Upgrade {
    /// Rust from an earlier `raytrace bake`, or the bare bytes of a mesh or a group
    #[arg(value_name = "OLD")]
    input: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "NEW")]
    output: PathBuf,
}

impl Upgrade {
    pub fn run(self) -> Result<()> {
        let old = input::read(&self.input, limits::MODEL_FILE_BYTES)?;
        let output = Output::new(&self.output, &[&self.input])?;
        let name = self.input.display();
        let upgraded = upgrade(&old).with_context(|| format!("cannot upgrade {name}"))?;
        output.write(&upgraded.contents)?;
        match upgraded.changes.as_slice() {
            [] => note(format_args!("{name} is up to date, so this is a copy.")),
            changes => note(format_args!("Converted {}.", changes.join(", "))),
        }
        Ok(())
    }
}

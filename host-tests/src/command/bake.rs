//! `raytrace bake`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::scene_arguments::SceneArguments;
use crate::bake::bake;
use crate::input;
use crate::model::Model;
use crate::output::{Output, note};
use crate::picture::Format;
use crate::render::{self, NumberType};

#[derive(Debug, clap::Args)]
pub struct Bake {
    #[command(flatten)]
    scene: SceneArguments,
    /// The Rust file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The number type [default: the one that suits the chip that it is compiled for]
    #[arg(long)]
    number: Option<NumberType>,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        ensure!(
            Format::by_extension(&self.output).is_none(),
            "cannot write {}: bake writes Rust, and render writes pictures",
            self.output.display()
        );
        let mut inputs = Vec::new();
        let stage = self.scene.load(&mut inputs)?;
        let baked = bake(&stage, self.number)?;
        let output = Output::new(&self.output, &inputs)?;
        ensure!(
            may_hold_rust(&self.output),
            "cannot write {}: bake writes Rust, so the name should end in .rs",
            self.output.display()
        );
        output.write(&baked.rust)?;
        note(format_args!(
            "The scene takes about {} bytes of flash.{}",
            baked.flash_bytes,
            stage.flash_report()
        ));
        if self.number.is_none()
            && stage.scene().image.paths.is_none()
            && let Err(error) = render::check(&stage, NumberType::Fixed)
        {
            note(format_args!(
                "For a chip without an FPU, bake it with --number f32: {error:#}"
            ));
        }
        Ok(())
    }
}

/// A name other than `.rs` will do if it is not that of a scene or a model, and nothing is lost.
fn may_hold_rust(path: &Path) -> bool {
    const FIRST_WORDS: &[u8] = b"// Made by `raytrace bake`";
    let is_empty_or_baked = || {
        let mut start = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(FIRST_WORDS.len() as u64).read_to_end(&mut start));
        read.is_ok() && FIRST_WORDS.starts_with(&start)
    };
    match input::extension(path).as_str() {
        "rs" => true,
        "toml" => false,
        _ => !Model::is_model_file(path) && (!path.is_file() || is_empty_or_baked()),
    }
}

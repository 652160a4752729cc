//! The arguments that say which scene a subcommand works on.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use embedded_raytracer::{Image, Shot};

use crate::limits;
use crate::output::note;
use crate::stage::{ModelOptions, Overrides, Stage};

#[derive(Debug, clap::Args)]
pub struct SceneArguments {
    /// A scene file, or a glTF, GLB, OBJ, STL, PLY or 3MF model to frame and light
    pub scene: PathBuf,
    /// The size of the picture, in place of the scene's own
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
    /// Smooths edges with N×N rays in each pixel
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Image::MAX_SAMPLES)))]
    samples: Option<u32>,
    /// Photo mode with this many paths per pixel; 0 turns it off
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(Shot::MAX_PATHS)))]
    paths: Option<u32>,
    #[command(flatten)]
    pub models: ModelOptions,
}

impl SceneArguments {
    /// Does [`Stage::load_with`], and prints any warnings.
    pub fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<Stage> {
        let overrides = Overrides {
            size: self.size,
            samples: self.samples,
            paths: self.paths,
        };
        let stage = Stage::load_with(&self.scene, overrides, &self.models, inputs)?;
        for warning in stage.warnings() {
            note(format_args!("warning: {warning}"));
        }
        Ok(stage)
    }
}

fn size(text: &str) -> Result<(u32, u32)> {
    const FORM: &str = "expected a width and a height, such as 320x240";
    let side = |digits: &str| {
        let side: u64 = digits.trim().parse().context(FORM)?;
        let limit = Image::MAX_SIDE.into();
        ensure!(
            (1..=limit).contains(&side),
            "each side must be from 1 to {limit}"
        );
        Ok(side)
    };
    let (width, height) = text.split_once(['x', 'X', '×']).context(FORM)?;
    let (width, height) = (side(width)?, side(height)?);
    limits::check(width * height, "pixels", limits::PIXELS)?;
    Ok((width as u32, height as u32))
}

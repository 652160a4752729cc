//! `raytrace render`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::scene_arguments::SceneArguments;
use crate::output::{Output, note};
use crate::picture::Format;
use crate::render::{Settings, with_source};
use crate::turntable::Film;
use crate::{limits, watch};

#[derive(Debug, clap::Args)]
pub struct Render {
    #[command(flatten)]
    scene: SceneArguments,
    /// The .png, .ppm or .gif file to write, or - for PPM on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Writes PPM as text (P3)
    #[arg(long)]
    plain: bool,
    /// Threads to render on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::THREADS))]
    threads: Option<u32>,
    /// Writes a GIF of this many frames, in which the camera circles the scene
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..=limits::FRAMES))]
    turntable: Option<u32>,
    /// Renders again whenever the scene, or a file that it names, is saved
    #[arg(long)]
    watch: bool,
}

impl Render {
    pub fn run(mut self) -> Result<()> {
        let format = self.format()?;
        let models = &mut self.scene.models;
        ensure!(models.clips.len() <= 1, "render shows one --clip at a time");
        models.is_still = models.clips.is_empty() || models.time.is_some() || format != Format::Gif;
        if models.is_still && !models.clips.is_empty() {
            models.time.get_or_insert(0.0);
        }
        let pool = rayon::ThreadPoolBuilder::new();
        pool.num_threads(self.threads.unwrap_or(0) as usize)
            .build_global()
            .context("cannot start the threads; ask for fewer with --threads")?;
        if !self.watch {
            return self.render(format, &mut Vec::new());
        }
        watch::repeat(&self.scene.scene, |inputs| {
            self.render(format, inputs)?;
            note(format_args!("wrote {}", self.output.display()));
            Ok(())
        })
    }

    fn format(&self) -> Result<Format> {
        let mut format = Format::of(&self.output)?;
        if self.plain {
            ensure!(
                format == Format::Ppm,
                "--plain needs a .ppm file or - as the output"
            );
            format = Format::PlainPpm;
        }
        ensure!(
            self.turntable.is_none() || format == Format::Gif,
            "--turntable needs a .gif file as the output"
        );
        Ok(format)
    }

    fn render(&self, format: Format, inputs: &mut Vec<PathBuf>) -> Result<()> {
        let stage = self.scene.load(inputs)?;
        let output = Output::new(&self.output, inputs)?;
        let scene = stage.scene();
        let film = Film {
            turntable: self.turntable,
            plays: !self.scene.models.is_still,
        };
        let frames = film.frames(&stage)?;
        let rows = u64::from(scene.image.height) * u64::from(frames.unwrap_or(1));
        let progress = ProgressBar::new(rows)
            .with_style(ProgressStyle::with_template(
                "{wide_bar} {percent:>3}%, {eta} left",
            )?)
            .with_finish(ProgressFinish::AndClear);
        if let Some(frames) = frames {
            return output.write(film.gif(&stage, &self.settings, frames, &progress)?);
        }
        let picture = with_source(&stage, &scene.camera, &self.settings, &|source| {
            self.settings.preview(source, &progress)
        })?;
        drop(progress);
        output.write_with(|writer| format.encode(&picture, writer))
    }
}

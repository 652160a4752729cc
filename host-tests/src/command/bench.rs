//! `raytrace bench`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::scene_arguments::SceneArguments;
use crate::bench::{Estimate, Function, Job, Report, Workshop};
use crate::output::{Output, note};
use crate::picture::Format;

/// The basic blocks from which cycles are estimated, unless a profile needs them all. This is
/// about 50 million instructions, and takes some seconds.
const SAMPLE_BLOCKS: u64 = 8_000_000;

#[derive(Debug, clap::Args)]
pub struct Bench {
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    job: Job,
    /// Saves the picture that the emulated chip made, as .png, .ppm or .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The core's clock, to estimate frames a second
    #[arg(long, value_parser = megahertz)]
    mhz: Option<f64>,
    /// Lists the busiest functions
    #[arg(long)]
    profile: bool,
    /// Saves each instruction that ran, with its address, its count and its cycles
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Leaves out the estimate of cycles, which takes a second, slower run
    #[arg(long, conflicts_with_all = ["mhz", "profile", "listing"])]
    no_cycles: bool,
    /// Prints the figures as JSON
    #[arg(long)]
    json: bool,
    /// Saves the firmware, with debugging information, for a profiler or a disassembler
    #[arg(long, value_name = "FILE")]
    elf: Option<PathBuf>,
    #[command(flatten)]
    workshop: Workshop,
}

/// What the command prints.
#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    estimate: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    functions: Option<&'a [Function]>,
}

fn megahertz(text: &str) -> Result<f64, &'static str> {
    let clock = text
        .parse()
        .ok()
        .filter(|clock| (0.001..=10_000.0).contains(clock));
    clock.ok_or("give the clock in MHz, from 0.001 to 10000, such as 133")
}

impl Bench {
    pub fn run(self) -> Result<ExitCode> {
        let mut inputs = Vec::new();
        let stage = self.scene.load(&mut inputs)?;
        let output = |path: &PathBuf| {
            ensure!(
                path.as_os_str() != "-",
                "standard output takes the figures; name a file"
            );
            Output::new(path, &inputs)
        };
        let picture = self
            .output
            .as_ref()
            .map(|path| anyhow::Ok((Format::of(path)?, output(path)?)));
        let picture = picture.transpose()?;
        let elf = self.elf.as_ref().map(output).transpose()?;
        let listing = self.listing.as_ref().map(output).transpose()?;

        let measured = self.job.measure(&stage, &self.workshop)?;
        if let Some((format, file)) = picture {
            file.write_with(|writer| format.encode(&measured.picture, writer))?;
        }
        if let Some(file) = elf {
            file.write(&measured.firmware.elf)?;
        }

        let whole = self.profile || listing.is_some();
        let traced = (!self.no_cycles).then(|| {
            let blocks = if whole { u64::MAX } else { SAMPLE_BLOCKS };
            let traced = measured.firmware.trace(blocks);
            traced.context("cannot estimate cycles; --no-cycles does without")
        });
        let profile = traced.transpose()?;
        if let (Some(file), Some(profile)) = (listing, &profile) {
            file.write(profile.listing())?;
        }
        let report = measured.report;
        let estimate = profile
            .as_ref()
            .map(|profile| Estimate::new(&report, profile, self.mhz));
        let shown = profile.as_ref().filter(|_| self.profile);
        let text = if self.json {
            let functions = shown.map(|profile| &profile.functions[..]);
            serde_json::to_string(&Figures {
                report,
                estimate,
                functions,
            })? + "\n"
        } else {
            let pixels = stage.scene().image.pixel_count();
            let estimate = estimate.map(|estimate| format!("{estimate}\n"));
            let table = shown.map(|profile| format!("\n{}", profile.table(pixels)));
            format!(
                "{report}\n{}{}",
                estimate.unwrap_or_default(),
                table.unwrap_or_default()
            )
        };
        Output::standard_output().write(text)?;
        if measured.report.matches_host {
            return Ok(ExitCode::SUCCESS);
        }
        note("The emulated chip's picture differs from the host's, which is a bug in the library.");
        Ok(ExitCode::FAILURE)
    }
}

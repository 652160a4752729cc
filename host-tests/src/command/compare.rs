//! `raytrace compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::difference::{self, Difference};
use crate::output::{self, Output};
use crate::picture;

#[derive(Debug, clap::Args)]
pub struct Compare {
    /// A PNG, JPEG, BMP, GIF or PPM picture
    a: PathBuf,
    /// The picture to compare it with
    b: PathBuf,
    /// A pixel passes if no channel is off by more than this, out of 255
    #[arg(short, long, value_name = "STEPS", default_value_t = 0)]
    tolerance: u8,
    /// The share of pixels that may fail
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = percentage)]
    allow: f64,
    /// Writes a picture of the differences, magnified 16 times
    #[arg(short, long, visible_alias = "diff", value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Compare {
    pub fn run(self) -> Result<ExitCode> {
        // One after the other, since unpacking takes up to three times a picture's memory.
        let (a, b) = (picture::load(&self.a)?, picture::load(&self.b)?);
        let difference = Difference::between(&a, &b).with_context(|| {
            format!(
                "cannot compare {} with {}",
                self.a.display(),
                self.b.display()
            )
        })?;
        if let Some(path) = &self.output {
            let differences = difference::picture(&a, &b);
            drop((a, b));
            picture::save(&differences, path, &[&self.a, &self.b])?;
        }

        let failing = 100.0 * difference.share_beyond(self.tolerance);
        let report = format!(
            "largest difference: {}/255\n\
             differing pixels: {:.4}%\n\
             pixels beyond the tolerance of {}: {failing:.4}%\n\
             PSNR: {:.2} dB",
            difference.largest(),
            100.0 * difference.share_beyond(0),
            self.tolerance,
            difference.psnr(),
        );
        if self.output.is_some_and(|path| path.as_os_str() == "-") {
            output::note(report);
        } else {
            Output::standard_output().write(report + "\n")?;
        }
        Ok(ExitCode::from(u8::from(failing > self.allow)))
    }
}

fn percentage(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').parse()?;
    ensure!((0.0..=100.0).contains(&percent), "it must be from 0 to 100");
    Ok(percent)
}

//! What the command line says about models.

use anyhow::{Context, Result, ensure};

use crate::model::Up;

/// How the models of a scene are posed and reduced. The default keeps all that the picture shows.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Models")]
pub struct ModelOptions {
    /// The axis of a lone model that points up [default: z for STL and 3MF, else y]
    #[arg(
        long,
        value_name = "AXIS",
        allow_hyphen_values = true,
        ignore_case = true
    )]
    pub up: Option<Up>,
    /// The clip to play in a GIF, by name or index. For bake and bench, one to keep [default: all]
    #[arg(long = "clip", value_name = "NAME")]
    pub clips: Vec<String>,
    /// Poses the model at this time of the clip
    #[arg(long, value_name = "SECONDS", requires = "clips", value_parser = seconds)]
    pub time: Option<f32>,
    /// Simplifies the models to at most this many triangles in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub triangles: Option<u32>,
    /// Simplifies the models until the scene's data fits, as in 48K or 1M
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub flash: Option<usize>,
    /// Whether no clip will be played, which spares baking their frames.
    #[arg(skip)]
    pub is_still: bool,
}

fn seconds(text: &str) -> Result<f32> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..f32::INFINITY).contains(seconds));
    seconds.context("expected a time in seconds that is not negative")
}

/// Flash is sold by powers of two, so 1 K is 1,024 bytes however it is spelt.
fn size(text: &str) -> Result<usize> {
    const FORM: &str = "expected a number of bytes, or a size such as 48K or 1.5M";
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match &*text[digits.len()..].to_lowercase() {
        "" | "b" => 1.0,
        "k" | "kb" | "kib" => 1024.0,
        "m" | "mb" | "mib" => 1024.0 * 1024.0,
        _ => anyhow::bail!(FORM),
    };
    let bytes = digits.trim().parse::<f64>().context(FORM)? * unit;
    ensure!(bytes >= 1.0, FORM);
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_two() {
        let sizes = ["500", "48k", "48 KiB", "1.5MB"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [500, 49_152, 49_152, 1_572_864]);
        assert!(
            ["", "K", "-1K", "0", "3G", "nan"]
                .iter()
                .all(|text| size(text).is_err())
        );
    }
}

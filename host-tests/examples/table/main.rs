//! Measures the benchmark scenes on every emulated core, and prints the figures as Markdown beside
//! the project's targets and the figures of other renderers.
//!
//! ```text
//! cargo run --example table                          # what CI measures
//! cargo run --example table -- --all                 # every variation on every core
//! cargo run --example table -- --core m0 trio toy    # the runs on one core that have either word
//! cargo run --example table -- --save                # makes these figures the baseline
//! ```
//!
//! A figure that misses its target is marked. The command fails if a chip's picture differs from
//! the host's, if a firmware links code that its scene does not use, or if instructions, flash or
//! RAM have grown since `baseline.toml`: by more than 3%, or past a target that they met.

mod linking;
mod plan;
mod print;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use embedded_raytracer_host::bake::bake;
use embedded_raytracer_host::bench::{Core, Report, Workshop};
use embedded_raytracer_host::scene_file::Document;
use embedded_raytracer_host::stage::Stage;
use indicatif::ProgressBar;

use linking::Linked;
use plan::Run;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const ALLOWED_GROWTH: f64 = 1.03;
/// What another scene of a benchmark's kind may cost, in targets of that benchmark.
const SIBLING_ALLOWANCE: f64 = 1.3;

/// Instructions per pixel, bytes of flash and bytes of RAM.
type Figures = [f64; 3];

#[derive(Parser)]
struct Arguments {
    /// Measures only the runs whose names have one of these words
    words: Vec<String>,
    /// Measures only on this core
    #[arg(long)]
    core: Vec<Core>,
    /// Measures only the plain exact frame of each scene
    #[arg(long, conflicts_with = "all")]
    exact: bool,
    /// Also measures the runs that CI leaves out
    #[arg(long)]
    all: bool,
    /// Measures the scenes of the same names in this folder, against targets that are 30% higher
    #[arg(long, value_name = "DIR", conflicts_with = "save")]
    siblings: Option<PathBuf>,
    /// Writes the figures to the baseline
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    workshop: Workshop,
}

/// A run, and what came of it.
struct Row<'a> {
    run: &'a Run,
    report: Report,
    linked: Linked,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let runs = arguments.runs();
    ensure!(!runs.is_empty(), "no run has such a name");
    let rows = arguments.measure(&runs)?;
    print::runs(&rows);
    print::comparisons(&rows);
    let bytes = print::beside(bytes_per_triangle()?, Some(16.0));
    println!("\nBytes of a baked flat triangle, with its share of the hierarchy: {bytes}");

    let baseline = arguments.baseline(&rows)?;
    let mut faults = Vec::new();
    for row in &rows {
        let (name, mut own) = (row.run.name(), row.faults());
        if arguments.siblings.is_none() {
            own.extend(row.growth(baseline.get(&name)));
        }
        faults.extend(own.iter().map(|fault| format!("{name}: {fault}")));
    }
    if arguments.words.is_empty() && arguments.core.is_empty() && !arguments.exact {
        let unseen = linking::never_seen(rows.iter().map(|row| &row.linked), &arguments.workshop)?;
        faults.extend((unseen.iter()).map(|path| format!("linking.rs: no firmware has `{path}`")));
    }
    faults.iter().for_each(|fault| eprintln!("FAILED {fault}"));
    Ok(ExitCode::from(u8::from(!faults.is_empty())))
}

impl Arguments {
    fn runs(&self) -> Vec<Run> {
        let mut runs = plan::runs();
        runs.retain(|run| {
            (self.words.is_empty() || self.words.iter().any(|word| run.label.contains(word)))
                && (self.core.is_empty() || self.core.contains(&run.job.core))
                && match self.exact {
                    true => run.label == run.scene,
                    false => self.all || !self.words.is_empty() || !run.is_extra(),
                }
        });
        if self.siblings.is_some() {
            for run in &mut runs {
                run.target = run.target.map(|target| target * SIBLING_ALLOWANCE);
                (run.peers, run.flash_limit) = ([None; 2], None);
            }
        }
        runs
    }

    /// Builds for different cores do not wait for each other, so each core gets a thread.
    fn measure<'a>(&self, runs: &'a [Run]) -> Result<Vec<Row<'a>>> {
        let progress = &ProgressBar::new(runs.len() as u64);
        let folder = self.siblings.clone().unwrap_or_else(examples);
        let measure = |run: &'a Run| {
            let mut document = Document::load(&folder.join(format!("{}.toml", run.scene)))?;
            (run.adjust)(&mut document.scene.image);
            let stage = Stage::new(document)?;
            let measured = run.job.measure(&stage, &self.workshop);
            let measured = measured.with_context(|| run.name())?;
            progress.inc(1);
            anyhow::Ok(Row {
                run,
                report: measured.report,
                linked: Linked::read(&measured.firmware, &stage)?,
            })
        };
        let rows = thread::scope(|scope| {
            let cores = runs.chunk_by(|a, b| a.job.core == b.job.core);
            let threads: Vec<_> = cores
                .map(|runs| scope.spawn(move || Vec::from_iter(runs.iter().map(measure))))
                .collect();
            let finished = threads.into_iter().map(|it| it.join().expect("no panic"));
            finished.flatten().collect()
        });
        progress.finish_and_clear();
        rows
    }

    /// The figures that must not be exceeded, which are those of `rows` if they are to be saved.
    fn baseline(&self, rows: &[Row]) -> Result<BTreeMap<String, Figures>> {
        let path = Path::new(HERE).join("examples/table/baseline.toml");
        let mut baseline: BTreeMap<String, Figures> = toml::from_str(&fs::read_to_string(&path)?)?;
        if self.save {
            baseline.extend(rows.iter().map(|row| (row.run.name(), row.figures())));
            let known: Vec<_> = plan::runs().iter().map(Run::name).collect();
            baseline.retain(|name, _| known.contains(name));
            let header = "# Instructions per pixel, bytes of flash and bytes of RAM.\n\
                 # Written by `cargo run --example table -- --save`.";
            fs::write(&path, format!("{header}\n{}", toml::to_string(&baseline)?))?;
        }
        Ok(baseline)
    }
}

fn examples() -> PathBuf {
    Path::new(HERE).join("../examples/scenes")
}

/// The flash that the knot's mesh adds to its scene, over its triangles.
fn bytes_per_triangle() -> Result<f64> {
    const TRIANGLES: f64 = 3840.0;
    let flash = |document| anyhow::Ok(bake(&Stage::new(document)?, None)?.flash_bytes);
    let knot = Document::load(&examples().join("knot.toml"))?;
    let mut empty = knot.clone();
    empty.scene.objects.clear();
    Ok((flash(knot)? - flash(empty)?) as f64 / TRIANGLES)
}

impl Row<'_> {
    fn figures(&self) -> Figures {
        [
            self.report.instructions_per_pixel,
            self.report.flash_bytes.into(),
            self.report.ram_bytes.into(),
        ]
    }

    fn faults(&self) -> Vec<String> {
        let needless = self.linked.needless.iter();
        let needless = needless.map(|function| format!("it links {function}, which it never uses"));
        let differs = "the picture differs from the host's";
        (needless.chain((!self.report.matches_host).then(|| differs.into()))).collect()
    }

    /// How the figures have grown too much since the baseline.
    fn growth(&self, baseline: Option<&Figures>) -> Vec<String> {
        let Some(baseline) = baseline else {
            let advice = "it is not in the baseline; add it with --save";
            return Vec::from_iter((!self.run.is_extra()).then(|| advice.into()));
        };
        let targets = [
            ("instructions per pixel", self.run.target),
            ("bytes of flash", self.run.flash_limit),
            ("bytes of RAM", self.run.ram_limit),
        ];
        let figures = targets.into_iter().zip(self.figures()).zip(baseline);
        let grown = figures.filter_map(|(((unit, target), now), before)| {
            let met = target.filter(|target| before <= target);
            let most = (before * ALLOWED_GROWTH).min(met.unwrap_or(f64::INFINITY));
            (now > most).then(|| format!("{now} {unit}, up from {before}; {most:.1} would pass"))
        });
        grown.collect()
    }
}

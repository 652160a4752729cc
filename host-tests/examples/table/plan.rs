//! What is measured, and what it is held to.

use clap::ValueEnum;
use embedded_raytracer_host::bench::{Core, Interface, Job, Report};
use embedded_raytracer_host::display::{DisplayKind, Dither};
use embedded_raytracer_host::render::Quality;
use embedded_raytracer_host::scene_file::{Color, Image};
use serde::Deserialize;

const KIB: f64 = 1024.0;

/// A figure on the Cortex-M4F and on the Cortex-M0.
type Pair = [f64; 2];

/// A line of `targets.toml`, which explains the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Benchmark {
    name: String,
    exact: Pair,
    draft: Option<Pair>,
    draft_percent: Option<f64>,
    flash_kib: Option<Pair>,
    ram_kib: Option<[f64; 2]>,
    #[serde(default)]
    antialiased: bool,
    peer: Option<Pair>,
    strip_peer: Option<Pair>,
}

/// One firmware to build and run.
#[derive(Clone)]
pub struct Run {
    pub scene: String,
    /// The scene, and whatever is not the default.
    pub label: String,
    pub job: Job,
    /// Changes the scene's own settings.
    pub adjust: fn(&mut Image),
    pub target: Option<f64>,
    pub peers: [Option<f64>; 2],
    pub flash_limit: Option<f64>,
    pub ram_limit: Option<f64>,
    pub comparison: Option<Comparison>,
}

/// A figure that comes from a run and another on the same core.
#[derive(Clone)]
pub struct Comparison {
    /// The label of the other run.
    pub other: String,
    pub unit: &'static str,
    pub figure: fn(&Report, &Report) -> f64,
    pub target: f64,
}

impl Run {
    fn new(scene: &str, core: Core) -> Self {
        Self {
            scene: scene.into(),
            label: scene.into(),
            job: Job::new(core),
            adjust: |_| {},
            target: None,
            peers: [None; 2],
            flash_limit: None,
            ram_limit: None,
            comparison: None,
        }
    }

    fn with(mut self, what: &str, change: impl FnOnce(&mut Self)) -> Self {
        self.label = format!("{}, {what}", self.label);
        change(&mut self);
        self
    }

    /// Holds the run to a share of what the plain run of its scene costs.
    fn within_percent(mut self, target: f64) -> Self {
        self.comparison = Some(Comparison {
            other: self.scene.clone(),
            unit: "% of the plain frame",
            figure: |run, plain| 100.0 * run.instructions as f64 / plain.instructions as f64,
            target,
        });
        self
    }

    /// Whether it is measured only on request, since each run takes a build. The rest are every
    /// scene on the Cortex-M4F, and enough more to have each feature and each core.
    pub fn is_extra(&self) -> bool {
        let routine: &[&str] = match self.job.core {
            Core::M4f => &[
                &self.scene,
                "trio, draft",
                "trio, 2x2 samples",
                "trio, photo, 8 paths",
                "everyday/toy, outlines",
            ],
            Core::M0 => &["trio", "knot", "everyday/watch", "everyday/maze"],
            Core::Rv32imc => &["everyday/toy"],
        };
        !routine.contains(&self.label.as_str())
    }

    pub fn name(&self) -> String {
        format!("{} {}", name_of(self.job.core), self.label)
    }
}

/// The word for a value on the command line.
pub fn name_of(value: impl ValueEnum) -> String {
    let word = value.to_possible_value().expect("no value is hidden");
    word.get_name().into()
}

/// Every run, core by core.
pub fn runs() -> Vec<Run> {
    #[derive(Deserialize)]
    struct Targets {
        scene: Vec<Benchmark>,
    }
    let targets: Targets = toml::from_str(include_str!("targets.toml")).expect("sound targets");
    let on = |&core| {
        let benchmarks = targets.scene.iter().flat_map(|scene| scene.runs(core));
        Vec::from_iter(benchmarks.chain(variations(core)))
    };
    Core::value_variants().iter().flat_map(on).collect()
}

fn for_core(core: Core, [m4f, m0]: Pair) -> f64 {
    if core == Core::M4f { m4f } else { m0 }
}

impl Benchmark {
    fn runs(&self, core: Core) -> Vec<Run> {
        let pick = |pair: Option<Pair>| pair.map(|pair| for_core(core, pair));
        // RISC-V runs the same fixed-point code as the Cortex-M0, and no peer was counted on it.
        let is_arm = core != Core::Rv32imc;
        let [exact_ram, draft_ram] = self.ram_kib.unwrap_or([16.0; 2]).map(|kib| Some(kib * KIB));
        let plain = Run::new(&self.name, core);
        let exact = Run {
            target: pick(Some(self.exact)),
            peers: [self.peer, self.strip_peer].map(|peer| pick(peer).filter(|_| is_arm)),
            flash_limit: pick(self.flash_kib).map(|kib| kib * KIB),
            ram_limit: exact_ram,
            ..plain.clone()
        };
        let draft = plain.clone().with("draft", |run| {
            run.job.quality = Quality::Draft;
            (run.target, run.ram_limit) = (pick(self.draft), draft_ram);
        });
        let mut runs = vec![
            exact,
            draft.within_percent(self.draft_percent.unwrap_or(100.0)),
        ];
        if self.antialiased {
            let smooth = plain.with("2x2 samples", |run| {
                run.adjust = |image| image.samples = 2;
            });
            runs.push(smooth.within_percent(200.0));
        }
        runs
    }
}

/// Other interfaces, panels and modes.
fn variations(core: Core) -> Vec<Run> {
    let vary =
        |scene, what: &str, change: &dyn Fn(&mut Run)| Run::new(scene, core).with(what, change);
    let panel_name = |display, dither| format!("{}, dither {}", name_of(display), name_of(dither));
    let panel = |display, dither| {
        vary("trio", &panel_name(display, dither), &|run| {
            (run.job.display, run.job.dither) = (display, Some(dither));
        })
    };
    let dithered = |display| Run {
        comparison: Some(Comparison {
            other: format!("trio, {}", panel_name(display, Dither::None)),
            unit: "instructions per pixel for dithering",
            figure: |with, without| with.instructions_per_pixel - without.instructions_per_pixel,
            target: for_core(core, [15.0, 25.0]),
        }),
        ..panel(display, Dither::Ordered)
    };
    let through = |what, interface| vary("trio", what, &|run| run.job.interface = Some(interface));
    let mut runs = vec![
        through("bytes", Interface::Bytes),
        through("DrawTarget", Interface::DrawTarget).within_percent(115.0),
        vary("trio", "128x64", &|run| {
            run.adjust = |image| (image.width, image.height) = (128, 64);
            run.comparison = Some(Comparison {
                other: run.label.clone(),
                unit: "% for set-up",
                figure: |run, _| 100.0 * run.setup_instructions as f64 / run.instructions as f64,
                target: 5.0,
            });
        }),
        vary("trio", "2x2 samples", &|run| {
            run.adjust = |image| image.samples = 2;
        }),
        panel(DisplayKind::Rgb888, Dither::None),
        panel(DisplayKind::Rgb565, Dither::Ordered),
        panel(DisplayKind::Mono, Dither::None),
        dithered(DisplayKind::Mono),
        panel(DisplayKind::Gray4, Dither::None),
        dithered(DisplayKind::Gray4),
        panel(DisplayKind::Epaper7, Dither::Diffusion),
    ];
    runs.extend(["everyday/toy", "everyday/parts"].map(|scene| {
        let outlined = vary(scene, "outlines", &|run| {
            run.adjust = |image| image.outline = Some(Color::BLACK);
        });
        outlined.within_percent(150.0)
    }));
    if core == Core::M4f {
        runs.push(vary("trio", "photo, 8 paths", &|run| {
            run.adjust = |image| image.paths = Some(8);
            run.ram_limit = Some(6.0 * KIB);
        }));
    }
    runs
}

//! One frame of a scene on one core: what to time, and what came of it.

use std::fmt;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use embedded_graphics::geometry::Size;
use image::RgbImage;
use serde::Serialize;

use super::{Core, Firmware, Program, Workshop};
use crate::bake::bake;
use crate::display::{DisplayKind, Dither, Panel};
use crate::render::{NumberType, Quality, Settings, render};
use crate::stage::Stage;

/// The flash in `firmware/link.x`, less ample room for the code.
const SCENE_FLASH_BYTES: usize = (4 << 20) - (256 << 10);

/// How the firmware asks the library for pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Interface {
    /// Into a slice of colours
    Slice,
    /// Into bytes, packed for the panel's bus
    Bytes,
    /// To a `DrawTarget` that only stores the colours; its work is counted too
    DrawTarget,
}

/// What to measure.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Job {
    /// The core to emulate
    #[arg(long, default_value = "m4f")]
    pub core: Core,
    /// The number type [default: f32 on m4f, and fixed on the others]
    #[arg(long)]
    pub number: Option<NumberType>,
    /// How carefully the picture is traced
    #[arg(long, default_value = "exact")]
    pub quality: Quality,
    /// The kind of panel to render for
    #[arg(long, default_value = "rgb565")]
    pub display: DisplayKind,
    /// How to dither [default: ordered at 4 bits or fewer, and none above that]
    #[arg(long)]
    pub dither: Option<Dither>,
    /// Where the pixels go [default: slice for rgb565, and bytes for the other displays]
    #[arg(long)]
    pub interface: Option<Interface>,
    /// Builds the library without its `fpu-sqrt` feature
    #[arg(long)]
    pub no_fpu_sqrt: bool,
}

/// The figures of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The instructions of the whole frame, its set-up included, over its pixels.
    pub instructions_per_pixel: f64,
    /// The instructions of the whole frame.
    pub instructions: u64,
    /// Those of them that prepare the frame.
    pub setup_instructions: u64,
    /// The whole firmware: start-up, renderer and scene.
    pub flash_bytes: u32,
    /// The peak of the stack, which holds the renderer's state, without the caller's pixels.
    pub ram_bytes: u32,
    /// Whether every pixel is the same as in the host's render.
    pub matches_host: bool,
}

/// Everything that a job gives.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// The figures.
    pub report: Report,
    /// What the panel would show of the emulated chip's output.
    pub picture: RgbImage,
    /// The firmware that ran.
    pub firmware: Firmware,
}

impl Job {
    /// The job with every default: exact RGB565 in the core's own number type.
    pub const fn new(core: Core) -> Self {
        Self {
            core,
            number: None,
            quality: Quality::Exact,
            display: DisplayKind::Rgb565,
            dither: None,
            interface: None,
            no_fpu_sqrt: false,
        }
    }

    /// Builds the firmware for `stage`, runs it and compares its picture with the host's.
    pub fn measure(&self, stage: &Stage, workshop: &Workshop) -> Result<Measurement> {
        // First, so that a scene that cannot be drawn gets its error and not a failed firmware.
        let expected = render(stage, &self.settings(stage))?;
        let firmware = workshop.build(&self.program(stage)?, self.core)?;
        let run = firmware.run()?;

        let (setup, strips) = run
            .steps
            .split_first()
            .context("the firmware did nothing")?;
        let wire = strips.iter().flat_map(|strip| &strip.output).copied();
        let size = Size::from(expected.dimensions());
        let picture = self.panel().show(wire.collect(), size)?;
        let instructions: u64 = run.steps.iter().map(|step| step.instructions).sum();
        let per_pixel = instructions as f64 / stage.scene().image.pixel_count() as f64;
        let report = Report {
            instructions_per_pixel: (per_pixel * 100.0).round() / 100.0,
            instructions,
            setup_instructions: setup.instructions,
            flash_bytes: firmware.flash_bytes,
            ram_bytes: run.stack_bytes + firmware.variable_bytes,
            matches_host: picture == expected,
        };
        Ok(Measurement {
            report,
            picture,
            firmware,
        })
    }

    fn panel(&self) -> Panel {
        Panel::new(self.display, self.dither)
    }

    fn number(&self, stage: &Stage) -> NumberType {
        // Photo mode has only `f32`.
        let floating = self.core == Core::M4f || stage.scene().image.paths.is_some();
        let best = if floating {
            NumberType::F32
        } else {
            NumberType::Fixed
        };
        self.number.unwrap_or(best)
    }

    fn settings(&self, stage: &Stage) -> Settings {
        Settings {
            number: self.number(stage),
            quality: self.quality,
            display: Some(self.display),
            dither: self.dither,
        }
    }

    fn program(&self, stage: &Stage) -> Result<Program> {
        let (image, code) = (stage.scene().image, self.panel().code());
        let baked = bake(stage, Some(self.number(stage)))?;
        ensure!(
            baked.flash_bytes <= SCENE_FLASH_BYTES,
            "the scene takes {} bytes of flash, and the emulated board has room for {SCENE_FLASH_BYTES}; give --flash, --triangles or --clip",
            baked.flash_bytes
        );
        let rigs = baked
            .rigs
            .iter()
            .map(|name| format!("&crate::scene::{name},"));
        let settings = format!(
            include_str!("firmware/settings.rs.in"),
            width = image.width,
            encoder = code.encoder,
            layout = code.layout,
            rigs = String::from_iter(rigs),
        );
        let files = [
            ("main.rs", include_str!("firmware/main.rs").into()),
            ("interface.rs", include_str!("firmware/interface.rs").into()),
            ("scene.rs", baked.rust),
            ("settings.rs", settings),
        ];
        let interface = match (self.interface, self.display) {
            (Some(Interface::Slice), _) | (None, DisplayKind::Rgb565) => "slice",
            (Some(Interface::Bytes) | None, _) => "bytes",
            (Some(Interface::DrawTarget), _) => "draw-target",
        };
        let features = [
            Some(interface),
            (!baked.rigs.is_empty()).then_some("clips"),
            code.diffused.then_some("diffusion"),
            (self.quality == Quality::Draft).then_some("draft"),
            image.paths.and(Some("photo")),
            (!self.no_fpu_sqrt).then_some("fpu-sqrt"),
        ];
        Ok(Program {
            files: files.into(),
            features: features.into_iter().flatten().collect(),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let setup_share = 100.0 * self.setup_instructions as f64 / self.instructions as f64;
        writeln!(
            f,
            "instructions_per_pixel: {:.2}",
            self.instructions_per_pixel
        )?;
        writeln!(f, "instructions: {}", self.instructions)?;
        writeln!(
            f,
            "setup_instructions: {} ({setup_share:.1}% of the frame)",
            self.setup_instructions
        )?;
        writeln!(f, "flash_bytes: {}", self.flash_bytes)?;
        writeln!(f, "ram_bytes: {}", self.ram_bytes)?;
        write!(f, "matches_host: {}", self.matches_host)
    }
}

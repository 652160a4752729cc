//! Rendering a scene on the desktop, with the code that runs on the chip.

use anyhow::{Result, bail};
use bumpalo::Bump;
use embedded_raytracer::{Fixed, Frame, Number, Photo, Scene, Source};
use image::RgbImage;
use indicatif::ProgressBar;

use crate::display::{DisplayKind, Dither, Panel};
use crate::lower::{Lowered, lower};
use crate::scene_file::Camera;
use crate::stage::Stage;

/// A prepared frame or photo, whatever its number type and quality.
pub type Pixels<'a> = &'a (dyn Source + Sync);

/// How a scene is rendered. The default is exact, in `f32` and in full colour.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Settings {
    /// The numbers that the tracer works in
    #[arg(long, value_enum, default_value_t)]
    pub number: NumberType,
    /// How carefully the picture is traced
    #[arg(long, value_enum, default_value_t)]
    pub quality: Quality,
    /// Shows exactly what this kind of panel would get [default: rgb888]
    #[arg(long, value_name = "KIND")]
    pub display: Option<DisplayKind>,
    /// How shades between the panel's colours are made [default: ordered at 4 bits or fewer]
    #[arg(long)]
    pub dither: Option<Dither>,
}

impl Settings {
    /// The panel that the picture is for.
    pub fn panel(&self) -> Panel {
        Panel::new(self.display.unwrap_or(DisplayKind::Rgb888), self.dither)
    }

    /// What the panel shows of `source`. Each row advances `progress` by one.
    pub fn preview(&self, source: Pixels, progress: &ProgressBar) -> Result<RgbImage> {
        self.panel()
            .preview(source, &|rows| progress.inc(rows.into()))
    }
}

/// What changes from one frame of an animation to the next.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// How long each model's first clip has been playing, if it is.
    pub seconds: Option<f32>,
}

impl From<Camera> for Moment {
    fn from(camera: Camera) -> Self {
        let seconds = None;
        Self { camera, seconds }
    }
}

/// The numbers that the tracer works in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum NumberType {
    /// For chips with an FPU
    #[default]
    F32,
    /// For chips without one
    Fixed,
}

/// How carefully the picture is traced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// The best picture
    #[default]
    Exact,
    /// Shades fewer pixels and blends the rest; edges stay exact
    Draft,
}

impl Quality {
    fn lend<N: Number, T>(self, frame: &Frame<N>, work: impl FnOnce(Pixels) -> T) -> T {
        match self {
            Self::Exact => work(frame),
            Self::Draft => work(&frame.draft()),
        }
    }
}

/// Renders a scene on rayon's threads.
///
/// ```
/// use embedded_raytracer_host::render::{Settings, render};
/// use embedded_raytracer_host::{scene_file::Document, stage::Stage};
///
/// let text = "background = { color = '#ff8000' }";
/// let stage = Stage::new(Document::parse("orange.toml".as_ref(), text.into())?)?;
/// assert_eq!(render(&stage, &Settings::default())?[(0, 0)].0, [0xff, 0x80, 0x00]);
/// # anyhow::Ok(())
/// ```
pub fn render(stage: &Stage, settings: &Settings) -> Result<RgbImage> {
    with_source(stage, &stage.scene().camera, settings, &|source| {
        settings.preview(source, &ProgressBar::hidden())
    })
}

/// Whether the core accepts a scene with this number type.
pub fn check(stage: &Stage, number: NumberType) -> Result<()> {
    let settings = Settings {
        number,
        ..Settings::default()
    };
    with_source(stage, &stage.scene().camera, &settings, &|_| Ok(()))
}

/// Lends `work` the scene as firmware gets it from `bake`.
pub fn with_scene<N: Number, T>(stage: &Stage, work: impl FnOnce(&Scene<N>) -> T) -> Result<T> {
    Ok(work(&lower::<N>(stage, &Bump::new())?.scene))
}

/// Prepares a frame as `settings` ask, and lends its pixels to `work`.
pub fn with_source<T>(
    stage: &Stage,
    camera: &Camera,
    settings: &Settings,
    work: &dyn Fn(Pixels) -> Result<T>,
) -> Result<T> {
    Ok(with_each_source(stage, &[*camera], settings, &mut |source| work(source))?.remove(0))
}

/// Prepares a photo of a scene that has `paths`, and lends it to `work`.
pub fn with_photo<T>(
    stage: &Stage,
    camera: &Camera,
    mut work: impl FnMut(&Photo) -> Result<T>,
) -> Result<T> {
    Ok(with_each_frame(stage, &[*camera], |lowered, frame| {
        work(&lowered.photo(frame)?)
    })?
    .remove(0))
}

/// Does [`with_source`] for each of `moments` in turn. What does not depend on the camera, such as
/// the baking of groups, is done once.
pub fn with_each_source<T>(
    stage: &Stage,
    moments: &[impl Into<Moment> + Copy],
    settings: &Settings,
    work: &mut dyn FnMut(Pixels) -> Result<T>,
) -> Result<Vec<T>> {
    let is_photo = stage.scene().image.paths.is_some();
    match (is_photo, settings.number, settings.quality) {
        (true, NumberType::F32, Quality::Exact) => {
            with_each_frame(stage, moments, |lowered, frame| {
                work(&lowered.photo(frame)?)
            })
        }
        (true, ..) => {
            bail!("photo mode needs --number f32 and --quality exact; --paths 0 turns it off")
        }
        (false, NumberType::F32, quality) => {
            with_each_frame::<f32, T>(stage, moments, |_, frame| quality.lend(frame, &mut *work))
        }
        (false, NumberType::Fixed, quality) => {
            with_each_frame::<Fixed, T>(stage, moments, |_, frame| quality.lend(frame, &mut *work))
        }
    }
}

fn with_each_frame<N: Number, T>(
    stage: &Stage,
    moments: &[impl Into<Moment> + Copy],
    mut work: impl FnMut(&Lowered<N>, &Frame<N>) -> Result<T>,
) -> Result<Vec<T>> {
    let arena = Bump::new();
    let lowered = lower::<N>(stage, &arena)?;
    let view = |&moment| {
        work(
            &lowered,
            &lowered.prepare(&Into::into(moment), &Bump::new())?,
        )
    };
    moments.iter().map(view).collect()
}

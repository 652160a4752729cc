//! A scene that is ready to be rendered or baked: checked, with its models and textures read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::assets::Assets;
pub use crate::assets::ModelOptions;
use crate::model::Model;
use crate::scene_file::{Document, Image, SceneFile, Step};
use crate::{framing, limits};

/// Settings that take the place of those in the scene file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// Width and height.
    pub size: Option<(u32, u32)>,
    /// Rays along each side of a pixel.
    pub samples: Option<u32>,
    /// Paths per pixel; 0 turns photo mode off.
    pub paths: Option<u32>,
}

impl Overrides {
    fn apply(&self, image: &mut Image) {
        (image.width, image.height) = self.size.unwrap_or((image.width, image.height));
        image.samples = self.samples.unwrap_or(image.samples);
        if let Some(paths) = self.paths {
            image.paths = (paths > 0).then_some(paths);
        }
    }
}

/// A scene with everything that it needs from other files.
#[derive(Clone, Debug)]
pub struct Stage {
    document: Document,
    assets: Assets,
}

impl Stage {
    /// Reads a scene file, or makes a scene around a model file.
    ///
    /// Every file that it tries to read is added to `inputs`, also if it then fails.
    pub fn load(path: &Path, overrides: Overrides, inputs: &mut Vec<PathBuf>) -> Result<Self> {
        Self::load_with(path, overrides, &ModelOptions::default(), inputs)
    }

    /// Does [`load`](Self::load), and poses and reduces the models as `options` say.
    pub fn load_with(
        path: &Path,
        overrides: Overrides,
        options: &ModelOptions,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        inputs.push(path.into());
        if Model::is_model_file(path) {
            return Self::around_model(path, overrides, options, inputs);
        }
        ensure!(
            options.up.is_none(),
            "--up is for a lone model; in a scene file, give the object `rotate`"
        );
        let mut document = Document::load(path)?;
        overrides.apply(&mut document.scene.image);
        Self::gather(document, options, inputs)
    }

    /// Checks a scene against the limits, and reads the files that it names.
    pub fn new(document: Document) -> Result<Self> {
        Self::gather(document, &ModelOptions::default(), &mut Vec::new())
    }

    fn gather(
        document: Document,
        options: &ModelOptions,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        check_limits(&document)?;
        document.check_materials()?;
        let assets = Assets::load(&document, options, inputs)?;
        Ok(Self { document, assets })
    }

    fn around_model(
        path: &Path,
        overrides: Overrides,
        options: &ModelOptions,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let mut image = Image::default();
        overrides.apply(&mut image);
        let mut model = Model::load_noting(path, inputs)?;
        // The scene is made around the model, wherever that is.
        model.origin = [0.0; 3];
        let name = path.file_name().unwrap_or_default().as_ref();
        let document = Document::new(path, framing::scene_around(&model, name, image, options));
        check_limits(&document)?;
        let assets = Assets::of_lone(&document, model, options)?;
        Ok(Self { document, assets })
    }

    /// Why the picture will hardly be what the user expects, as far as there are plain reasons.
    pub fn warnings(&self) -> Vec<String> {
        let of_scene = self.scene().warnings().into_iter();
        let path = self.document.path().display();
        let mut warnings: Vec<_> = of_scene
            .map(|warning| format!("{path}: {warning}"))
            .collect();
        for warning in &self.assets.warnings {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }

    /// Where the flash goes: a line for each model's meshes, textures and clips.
    pub fn flash_report(&self) -> String {
        self.assets.flash_report()
    }

    /// How long the first clip of the models takes, in seconds: the longest, if they differ.
    pub fn clip_duration(&self) -> f32 {
        let clips = self
            .assets
            .models
            .iter()
            .filter_map(|model| model.content.clips.first());
        clips.map(|clip| clip.duration).fold(0.0, f32::max)
    }

    pub(crate) fn assets(&self) -> &Assets {
        &self.assets
    }

    /// What the scene file says.
    pub fn scene(&self) -> &SceneFile {
        &self.document.scene
    }

    /// The scene with the file that it came from.
    pub fn document(&self) -> &Document {
        &self.document
    }
}

/// The limits of the command. The core checks its own when it prepares a frame.
fn check_limits(document: &Document) -> Result<()> {
    let SceneFile {
        image,
        objects,
        lights,
        ..
    } = &document.scene;
    let counts = [
        ("image", "pixels", image.pixel_count(), limits::PIXELS),
        ("object", "objects", objects.len() as u64, limits::OBJECTS),
        ("light", "lights", lights.len() as u64, limits::LIGHTS),
    ];
    for (key, what, count, limit) in counts {
        limits::check(count, what, limit)
            .map_err(|cause| document.error_at(&[Step::Key(key)], cause))?;
    }
    Ok(())
}

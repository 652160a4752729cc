//! The settings of a photo.

use crate::error::{Fault, SceneError};

/// How a [`Photo`](super::Photo) is taken: the number of paths, the lens and the exposure.
///
/// ```
/// # use embedded_raytracer::Shot;
/// const PORTRAIT: Shot = Shot::new(64).with_lens(0.2, 5.0).with_exposure(1.5).with_roll_off();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Shot {
    pub(super) paths: u32,
    pub(super) aperture: f32,
    pub(super) focus: f32,
    pub(super) exposure: f32,
    pub(super) roll_off: bool,
}

impl Shot {
    /// The greatest number of paths for a pixel.
    pub const MAX_PATHS: u32 = 65_536;

    /// A shot of `paths` paths for each pixel, sharp at every distance. Powers of two give the
    /// least noise for their cost.
    pub const fn new(paths: u32) -> Self {
        Self {
            paths,
            aperture: 0.0,
            focus: 1.0,
            exposure: 1.0,
            roll_off: false,
        }
    }

    /// Gives depth of field. The lens is `aperture` across, and what lies `focus` ahead of the
    /// camera is sharp. Both are in scene units.
    pub const fn with_lens(mut self, aperture: f32, focus: f32) -> Self {
        self.aperture = aperture;
        self.focus = focus;
        self
    }

    /// Multiplies all light by `factor`.
    pub const fn with_exposure(mut self, factor: f32) -> Self {
        self.exposure = factor;
        self
    }

    /// Fades highlights towards white instead of clipping them. Levels up to 0.6 stay as they are.
    pub const fn with_roll_off(mut self) -> Self {
        self.roll_off = true;
        self
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        Fault::within(self.paths, "paths", 1, Self::MAX_PATHS).map_err(SceneError::Image)?;
        Fault::positive::<f32>(self.exposure, "exposure").map_err(SceneError::Image)?;
        Fault::not_negative::<f32>(self.aperture, "aperture").map_err(SceneError::Camera)?;
        Fault::positive::<f32>(self.focus, "focus").map_err(SceneError::Camera)?;
        Ok(())
    }
}

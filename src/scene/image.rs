//! The size and quality of the picture.

use crate::error::Fault;

/// How linear light becomes the values that a display takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Transfer {
    /// The sRGB curve, which is right for nearly every display and image file.
    #[default]
    Srgb,
    /// No curve.
    Linear,
}

/// The size and quality of the picture.
///
/// ```
/// # use embedded_raytracer::Image;
/// const STILL: Image = Image::new(320, 240).with_samples(3).with_bounces(5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Image {
    /// Pixels from left to right.
    pub width: u32,
    /// Pixels from top to bottom.
    pub height: u32,
    /// Each pixel is the mean of a grid of this many rays squared.
    pub samples: u32,
    /// Reflections and refractions followed. One more takes the background in its direction.
    pub bounces: u32,
    /// How linear light becomes the display's values.
    pub transfer: Transfer,
    /// Whether the background is left out where the eye sees it directly.
    pub transparent: bool,
}

impl Image {
    /// 240×240 pixels.
    pub const DEFAULT: Self = Self::new(240, 240);
    /// The greatest width or height.
    pub const MAX_SIDE: u32 = 16_384;
    /// The greatest number of `samples`.
    pub const MAX_SAMPLES: u32 = 16;
    /// The greatest number of `bounces`.
    pub const MAX_BOUNCES: u32 = 64;

    /// An opaque sRGB picture with one ray per pixel and three bounces.
    pub const fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            samples: 1,
            bounces: 3,
            transfer: Transfer::Srgb,
            transparent: false,
        }
    }

    /// Smooths edges with a grid of `n`×`n` rays in each pixel.
    pub const fn with_samples(mut self, n: u32) -> Self {
        self.samples = n;
        self
    }

    /// Sets how many reflections and refractions are followed.
    pub const fn with_bounces(mut self, bounces: u32) -> Self {
        self.bounces = bounces;
        self
    }

    /// Sets how linear light becomes the display's values.
    pub const fn with_transfer(mut self, transfer: Transfer) -> Self {
        self.transfer = transfer;
        self
    }

    /// Leaves out the background where the eye sees it directly, so that the objects are drawn
    /// over what is on the screen. Mirrors and glass still show it.
    pub const fn with_transparent_background(mut self) -> Self {
        self.transparent = true;
        self
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Fault> {
        Fault::within(self.width, "width", 1, Self::MAX_SIDE)?;
        Fault::within(self.height, "height", 1, Self::MAX_SIDE)?;
        Fault::within(self.samples, "samples", 1, Self::MAX_SAMPLES)?;
        Fault::within(self.bounces, "bounces", 0, Self::MAX_BOUNCES)
    }
}

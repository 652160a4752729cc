//! A picture as the background.

use embedded_graphics::image::GetPixel;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::OriginDimensions;

use super::Sky;
use crate::math::{Number, Rgb, Unit, Vector};
use crate::texture::{latitude_longitude, texel};

/// A [`Sky`] that shows a picture in longitude and latitude, so that metal has something to mirror.
///
/// North is at +y, and a camera that looks along -z sees the middle. The picture is of any kind
/// that a [`Texture`](crate::Texture) takes.
///
/// ```
/// # use embedded_raytracer::{Background, Panorama, Texels};
/// static DUSK: Panorama<Texels> = Panorama::new(Texels::new(&[40, 60, 160, 240, 140, 60], 1));
/// static BACKGROUND: Background = Background::Custom(&DUSK);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Panorama<I>(I);

impl<I> Panorama<I> {
    /// Wraps a picture all round the scene.
    pub const fn new(image: I) -> Self {
        Self(image)
    }
}

impl<N: Number, I: GetPixel<Color: Into<Rgb888>> + OriginDimensions + Sync> Sky<N> for Panorama<I> {
    fn color(&self, direction: Vector<N::Unit>) -> Rgb<N::Level> {
        let Vector { x, y, z } = direction.map(|c| c.to_q15().clamp(-1 << 15, 1 << 15));
        texel(&self.0, latitude_longitude::<N>(Vector::new(x, y, -z)))
    }

    fn is_constant(&self) -> bool {
        true
    }
}

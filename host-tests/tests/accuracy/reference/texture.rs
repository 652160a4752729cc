//! Pictures, and the ways in which they are laid on things.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use embedded_raytracer_host::scene_file::Mapping;
use glam::{DVec2, DVec3};
use image::RgbImage;

pub struct Texture(RgbImage);

impl Texture {
    pub fn load(path: &Path) -> Self {
        Self(image::open(path).expect("a picture").into_rgb8())
    }

    /// The texel at a place, in shares of the picture from its top left corner, and `slip` texels
    /// beside it. The picture repeats.
    pub fn at(&self, place: DVec2, slip: f64) -> DVec3 {
        let size = DVec2::new(self.0.width().into(), self.0.height().into());
        let texel = (place * size + slip).floor().rem_euclid(size).as_uvec2();
        let codes = self.0[(texel.x, texel.y)].0.map(f64::from);
        from_srgb(DVec3::from(codes) / 255.0)
    }
}

/// The curve of IEC 61966-2-1.
pub fn from_srgb(color: DVec3) -> DVec3 {
    color.map(|encoded| match encoded {
        ..=0.04045 => encoded / 12.92,
        _ => ((encoded + 0.055) / 1.055).powf(2.4),
    })
}

/// The place in a picture for a point of an object's cube, which runs from -1 to 1.
pub fn mapped(mapping: Mapping, at: DVec3) -> DVec2 {
    let longitude = 0.5 + at.x.atan2(at.z) / TAU;
    let place = match mapping {
        Mapping::Flat => DVec2::new(1.0 + at.x, 1.0 - at.y) / 2.0,
        Mapping::Wrapped => DVec2::new(longitude, (1.0 - at.y) / 2.0),
        Mapping::Globe => DVec2::new(longitude, at.x.hypot(at.z).atan2(at.y) / PI),
    };
    // The faces of the cube show the edge of the picture, and not its repeat.
    place.clamp(DVec2::splat(1e-3), DVec2::splat(1.0 - 1e-3))
}

/// The place in a panorama for a direction: a globe seen from within, with its middle at -z.
pub fn panorama(direction: DVec3) -> DVec2 {
    mapped(Mapping::Globe, direction.with_z(-direction.z))
}

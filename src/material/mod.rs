//! How surfaces look.

mod bsdf;
mod highlight;
mod optics;
mod record;

pub(crate) use bsdf::{Bsdf, fresnel};
pub(crate) use optics::{Fresnel, Optics};
pub(crate) use record::{BRIGHTEST, Record};

use crate::math::{Color, Native, Number};
use crate::texture::{Paint, Pattern};

/// How a surface looks, on both of its sides.
///
/// With N the normal on the ray's side, R the mirrored ray and L the direction to a light, the
/// surface shows
///
/// ```text
/// emit + color × ambient
///   + Σ light × (color × N·L + specular × max(0, R·L)^shininess)
///   + reflect × (what R sees) + transmit × (what the refracted ray sees)
/// ```
///
/// where the sum is over lights with N·L > 0 and nothing in between.
///
/// ```
/// # use embedded_raytracer::{Color, Material};
/// const PLASTIC: Material = Material::matte(Color::hex(0xe0402c)).with_specular(0.6, 40.0);
/// const GLASS: Material = Material::BLACK.with_reflect(0.1).with_transmit(0.9, 1.5);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Material<'a, N: Number = Native> {
    pub(crate) color: Color,
    pub(crate) paint: Option<Paint<'a, N>>,
    pub(crate) shows_normals: bool,
    pub(crate) emit: Color,
    pub(crate) specular: f32,
    pub(crate) shininess: f32,
    pub(crate) reflect: f32,
    pub(crate) transmit: f32,
    pub(crate) ior: f32,
    pub(crate) roughness: f32,
    pub(crate) fresnel: bool,
    pub(crate) metal: bool,
    pub(crate) optics: Option<&'static Optics<N>>,
}

impl<'a, N: Number> Material<'a, N> {
    /// Matte white, which objects have until they are given another.
    pub const WHITE: Self = Self::matte(Color::WHITE);

    /// Matte black: the start for mirrors and glass.
    pub const BLACK: Self = Self::matte(Color::BLACK);

    /// Shows (outward normal + 1) / 2 as a colour, whatever the lights.
    pub const NORMALS: Self = Self {
        shows_normals: true,
        ..Self::BLACK
    };

    /// A surface that scatters light evenly, like paper.
    pub const fn matte(color: Color) -> Self {
        Self {
            color,
            paint: None,
            shows_normals: false,
            emit: Color::BLACK,
            specular: 0.0,
            shininess: 32.0,
            reflect: 0.0,
            transmit: 0.0,
            ior: 1.5,
            roughness: 0.0,
            fresnel: false,
            metal: false,
            optics: None,
        }
    }

    /// A surface of one colour, whatever the lights.
    pub const fn flat(color: Color) -> Self {
        Self::BLACK.with_emit(color)
    }

    /// Adds a colour that shows whatever the lights. In photo mode it makes the object a lamp.
    pub const fn with_emit(mut self, color: Color) -> Self {
        self.emit = color;
        self
    }

    /// Adds a Phong highlight of this `strength`. A higher `shininess` makes it smaller.
    pub const fn with_specular(mut self, strength: f32, shininess: f32) -> Self {
        self.specular = strength;
        self.shininess = shininess;
        self
    }

    /// Adds this share of what a mirror would show.
    pub const fn with_reflect(mut self, share: f32) -> Self {
        self.reflect = share;
        self.needing(Optics::MIRRORS)
    }

    /// Adds this share of what shows through a body whose index of refraction is `ior`. Under
    /// total internal reflection the share is mirrored instead.
    pub const fn with_transmit(mut self, share: f32, ior: f32) -> Self {
        self.transmit = share;
        self.ior = ior;
        self.needing(Optics::GLASS)
    }

    /// Replaces the colour with `other` in every second cube of edge `size`: those where
    /// floor(x / size) + floor(y / size) + floor(z / size) is odd, just beneath the surface.
    /// The cubes move with the object's transform.
    pub const fn with_checker(mut self, other: Color, size: f32) -> Self {
        self.paint = Some(Paint::checker(other, size));
        self.shows_normals = false;
        self
    }

    /// Multiplies the colour by a texture, or by a pattern that the user writes.
    pub const fn with_pattern(mut self, pattern: &'a dyn Pattern<N>) -> Self {
        self.paint = Some(Paint::pattern(pattern));
        self.shows_normals = false;
        self
    }

    /// In photo mode, blurs reflections: 0 is polished and 1 is nearly matte.
    pub const fn with_roughness(mut self, roughness: f32) -> Self {
        self.roughness = roughness;
        self
    }

    /// Mirrors in the surface's colour instead of scattering it, like gold or copper.
    pub const fn with_metal(mut self) -> Self {
        self.metal = true;
        self.needing(Optics::MIRRORS)
    }

    /// Mirrors more of the transmitted share at grazing angles, as real glass does.
    pub const fn with_fresnel(mut self) -> Self {
        self.fresnel = true;
        self.needing(Optics::FRESNEL)
    }

    const fn needing(mut self, optics: &'static Optics<N>) -> Self {
        self.optics = Optics::either(self.optics, Some(optics));
        self
    }
}

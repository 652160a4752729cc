//! A material in the working number type: how a surface scatters light.

use super::highlight::Highlight;
use super::{Fresnel, Material};
use crate::error::Fault;
use crate::math::{Level, Number, Real, Rgb, Scalar, Side, Unit, Vector, rarely};

/// A material, ready for shading, without its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
// A Cortex-M0 reaches only the first 32 bytes with a byte load, so the flags come first.
#[repr(C)]
pub struct Bsdf<N: Number> {
    /// Whether the surface has a colour for lights to show.
    pub is_diffuse: bool,
    /// Whether it has a highlight.
    pub is_shiny: bool,
    /// Whether it reflects or transmits.
    pub scatters: bool,
    pub is_metal: bool,
    pub has_fresnel: bool,
    pub shows_normals: bool,
    /// In steps of 2⁻¹⁵, up to 1.
    pub roughness: u16,
    pub emit: Rgb<N::Level>,
    pub highlight: Highlight<N>,
    pub reflect: N::Level,
    pub transmit: N::Level,
    /// The ratio of the indices of refraction for a ray that enters, and for one that leaves.
    pub eta: [N::Level; 2],
}

impl<N: Number> Bsdf<N> {
    pub const BLACK: Self = Self {
        is_diffuse: false,
        is_shiny: false,
        scatters: false,
        is_metal: false,
        has_fresnel: false,
        shows_normals: false,
        roughness: 0,
        emit: Rgb::BLACK,
        highlight: Highlight::NONE,
        reflect: Scalar::ZERO,
        transmit: Scalar::ZERO,
        eta: [Scalar::ZERO; 2],
    };

    /// Checks and converts a material. `brightness` is the sum of the lights that may fall on it.
    #[inline(never)]
    pub fn prepare<M: Number>(
        &mut self,
        material: &Material<'_, M>,
        brightness: N::Real,
    ) -> Result<(), Fault> {
        let color = Fault::number::<N::Real>(material.color.largest(), "color")?;
        Fault::number::<N::Real>(material.emit.largest(), "emit")?;
        let specular = Fault::number::<N::Real>(material.specular, "specular")?;
        let shininess = Fault::not_negative(material.shininess, "shininess")?;
        self.reflect = Fault::number::<N::Real>(material.reflect, "reflect")?.cast();
        self.transmit = Fault::number::<N::Real>(material.transmit, "transmit")?.cast();
        let ior = Fault::positive::<N::Real>(material.ior, "ior")?;
        let roughness = Fault::not_negative::<N::Real>(material.roughness, "roughness")?;
        if N::FIXED_POINT && !(0.1f32.to_bits()..=10f32.to_bits()).contains(&material.ior.to_bits())
        {
            return Err(Fault::BeyondFixed {
                limit: "an ior from 0.1 to 10",
            });
        }
        self.emit = material.emit.convert();
        self.eta = [(N::Real::ONE / ior).cast(), ior.cast()];
        self.roughness = roughness.to_q15().min(1 << 15) as u16;
        self.highlight = Highlight::new(specular.cast(), shininess, specular * brightness);
        (self.has_fresnel, self.is_metal, self.shows_normals) =
            (material.fresnel, material.metal, material.shows_normals);
        self.is_diffuse = !self.is_metal && (color.is_positive() || material.paint.is_some());
        self.is_shiny = self.highlight.strength != Scalar::ZERO;
        self.scatters =
            self.is_metal || self.reflect != Scalar::ZERO || self.transmit != Scalar::ZERO;
        Ok(())
    }

    /// The direction in which a ray goes on through the surface, and the share of its light that
    /// does so, which is zero if it is totally reflected. `normal` is on the ray's `side`.
    #[inline(always)]
    pub fn refract(
        &self,
        incoming: Vector<N::Unit>,
        normal: Vector<N::Unit>,
        side: Side,
        fresnel: Option<Fresnel<N>>,
    ) -> (Vector<N::Unit>, N::Level) {
        // Snell's law: the part of the direction that lies along the surface grows by eta.
        let (eta, one) = (self.eta[side as usize], <N::Unit as Unit>::ONE);
        let before = -normal.dot(incoming);
        let along = (incoming + normal * before).map(|c| N::amplified(c, eta));
        if N::FIXED_POINT && along.x.abs().max(along.y.abs()).max(along.z.abs()) >= one {
            return (incoming, Scalar::ZERO);
        }
        // Halved, the squares add up within the range of fixed point.
        let half = along.map(|c| c.halved(N::FIXED_POINT.into()));
        let room = one - half.dot(half).times(if N::FIXED_POINT { 4 } else { 1 });
        if room <= Scalar::ZERO {
            return (incoming, Scalar::ZERO);
        }
        let after = room.sqrt();
        let (direction, mut share) = (along - normal * after, self.transmit);
        if let Some(fresnel) = fresnel.filter(|_| self.has_fresnel) {
            rarely();
            share = share - share * fresnel(eta, before.abs(), after);
        }
        (direction, share)
    }
}

/// Fresnel's equations, averaged over the two polarisations, for these cosines on the two sides.
pub fn fresnel<N: Number>(eta: N::Level, before: N::Unit, after: N::Unit) -> N::Level {
    let amplitude = |scaled: N::Unit, other: N::Unit| {
        let (a, b): (N::Real, N::Real) = (N::amplified(scaled, eta).cast(), other.cast());
        (a - b) / (a + b)
    };
    let (across, along) = (amplitude(before, after), amplitude(after, before));
    (across * across + along * along)
        .halved(1)
        .cast::<N::Level>()
        .min(Level::ONE)
}

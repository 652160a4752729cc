//! A light in working space.

use super::shaping::{Shaping, shape};
use super::{Light, Whence};
use crate::error::Fault;
use crate::math::{Homogeneous, Number, Ray, Real, Rgb, Scalar, Space, Unit, Vector};
use crate::ray::Beam;

/// A light, ready for shading.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Emitter<N: Number> {
    pub is_distant: bool,
    pub casts_shadows: bool,
    /// Whether it is a spotlight or falls off.
    pub is_shaped: bool,
    /// How often the distances to a lamp far outside the scene are halved, to stay in range.
    halvings: u8,
    pub color: Rgb<N::Level>,
    position: Vector<N>,
    /// Towards a distant light, or against a spotlight's beam.
    pub(super) axis: Vector<N::Unit>,
    pub(super) shaping: Shaping<N>,
    pub place: Homogeneous<N::Real>,
    /// For photo mode: in working units, or for a distant light at a distance of 1.
    pub radius: N::Real,
}

impl<N: Number> Emitter<N> {
    pub const EMPTY: Self = Self {
        is_distant: false,
        casts_shadows: false,
        is_shaped: false,
        halvings: 0,
        color: Rgb::BLACK,
        position: Vector::ZERO,
        axis: Vector::ZERO,
        shaping: Shaping::NONE,
        place: Homogeneous::ZERO,
        radius: Scalar::ZERO,
    };

    /// Checks and converts a light, with its colour times `gain`. If it falls off, it grows no
    /// brighter than `most`.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        light: &Light,
        space: &Space<N::Real>,
        mut gain: N::Real,
        most: N::Real,
    ) -> Result<(), Fault> {
        *self = Self::EMPTY;
        self.casts_shadows = light.casts_shadows;
        self.radius = Fault::not_negative(light.radius, "radius")?;
        match &light.whence {
            Whence::Distant(travel) => {
                self.place.xyz = -Fault::direction(&travel.cast(), "direction")?;
                (self.is_distant, self.axis) = (true, self.place.xyz.cast());
            }
            Whence::Point(position) => {
                let position = space.point(&Fault::finite(position, "position")?);
                let halvings = (position.max_abs().octave() - 27).clamp(0, 100);
                self.place.w = N::Real::power_of_two(-halvings);
                self.place.xyz = position.scale(self.place.w);
                (self.position, self.halvings) = (self.place.xyz.cast(), halvings.min(31) as u8);
                self.radius = self.radius * space.scale;
                if let Some(code) = &light.shape {
                    code.or(shape as super::Shape<N>)(self, light, space.scale, &mut gain, most)?;
                }
            }
        }
        self.color = light
            .color
            .map(|channel| (channel.cast::<N::Real>() * gain).cast());
        Ok(())
    }

    /// The direction to the light, and the distance. That of a far lamp is only good for
    /// [`strength`](Self::strength) and [`shadow_length`](Self::shadow_length).
    #[inline(always)]
    pub fn seen_from(&self, mut point: Vector<N>) -> (Vector<N::Unit>, N) {
        if self.is_distant {
            return (self.axis, N::ENDLESS);
        }
        if self.halvings != 0 {
            point = point.map(|c| c.halved(self.halvings.into()));
        }
        N::normalize(self.position - point)
    }

    /// How far a shadow ray has to go.
    #[inline(always)]
    pub fn shadow_length(&self, distance: N) -> N {
        if self.halvings == 0 {
            distance
        } else {
            N::ENDLESS
        }
    }

    /// The beam that holds the shadow rays of all points in a ball.
    #[inline(never)]
    pub fn beam(&self, center: Vector<N>, radius: N) -> Beam<N> {
        let (mut direction, distance) = self.seen_from(center);
        if distance <= radius.halved(8) {
            // The light is at the centre, so any axis will do.
            direction = Vector::new(Unit::ONE, Scalar::ZERO, Scalar::ZERO);
        }
        Beam {
            axis: Ray::new(center, direction),
            radius,
            length: self.shadow_length(distance),
        }
    }

    /// Where it is, unless that is outside the scene.
    #[inline(always)]
    pub fn position(&self) -> Option<Vector<N>> {
        (!self.is_distant && self.halvings == 0).then_some(self.position)
    }
}

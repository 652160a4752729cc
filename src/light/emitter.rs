//! A light in working space.

use super::{Light, Whence};
use crate::error::Fault;
use crate::math::{Homogeneous, Level, Number, Ray, Real, Rgb, Scalar, Space, Unit, Vector};
use crate::ray::Beam;

/// The radius of the circle on which the chords of a cone are measured.
const CHORD_UNITS: i32 = 1 << 24;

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
    axis: Vector<N::Unit>,
    /// The chords of a spotlight's inner and outer angle.
    cone: Option<[N; 2]>,
    /// An eighth of the distance at which a light that falls off has its `color`, and the least
    /// distance that counts.
    falloff: Option<[N; 2]>,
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
        cone: None,
        falloff: None,
        place: Homogeneous::ZERO,
        radius: Scalar::ZERO,
    };

    /// Converts a light that has been [checked](Light::check), with its colour times `gain`. If it
    /// falls off, it grows no brighter than `most`.
    #[inline(never)]
    pub fn prepare(
        &mut self,
        light: &Light,
        space: &Space<N::Real>,
        mut gain: N::Real,
        most: N::Real,
    ) {
        *self = Self::EMPTY;
        (self.casts_shadows, self.radius) = (light.casts_shadows, light.radius.cast());
        match &light.whence {
            Whence::Distant(travel) => {
                self.place.xyz = -travel.cast::<N::Real>().normalized().0;
                (self.is_distant, self.axis) = (true, self.place.xyz.cast());
            }
            Whence::Point(position) => {
                let position = space.point(&position.cast());
                let halvings = (position.max_abs().octave() - 27).clamp(0, 100);
                let shrink = N::Real::power_of_two(-halvings);
                self.place = Homogeneous {
                    xyz: position.scale(shrink),
                    w: shrink,
                };
                (self.position, self.halvings) = (self.place.xyz.cast(), halvings.min(31) as u8);
                self.radius = self.radius * space.scale;
                let strength = light.color.largest().cast::<N::Real>();
                if light.falloff && strength.is_positive() {
                    let reach = strength.sqrt() * space.scale * shrink;
                    let nearest = (self.radius * shrink).max(reach / most.sqrt()) + N::Real::ONE;
                    // If all of the scene is nearer than that, only the ratio of the two matters.
                    let fit = N::Real::power_of_two((27 - nearest.octave()).min(0));
                    self.falloff = Some(
                        [reach.halved(3), nearest]
                            .map(|length| (length * fit).cast::<N>().confined()),
                    );
                    gain = gain / strength;
                }
                if let Some(spot) = &light.spot {
                    let length = |chord: f32| chord.cast::<N::Real>().times(CHORD_UNITS).cast();
                    let [inner, outer]: [N; 2] = spot.chords.map(length);
                    self.axis = (-spot.direction.cast::<N::Real>().normalized().0).cast();
                    self.cone = Some([inner, outer.max(inner + N::from_i32(4))]);
                }
            }
        }
        self.is_shaped = self.cone.is_some() || self.falloff.is_some();
        self.color = light
            .color
            .map(|channel| (channel.cast::<N::Real>() * gain).cast());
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

    /// The share of its colour that a [shaped](Self::is_shaped) light sends to a point.
    #[inline(never)]
    pub fn strength(&self, direction: Vector<N::Unit>, distance: N) -> N::Level {
        let mut amplitude = <N::Level as Level>::ONE;
        if let Some([reach, nearest]) = self.falloff {
            amplitude = N::level(reach.share_of(distance.max(nearest)).times(8));
        }
        if let Some([inner, outer]) = self.cone {
            // A cosine is 1 - chord² / 2, so this is (outer² - chord²) / (outer² - inner²).
            let radius = N::from_i32(CHORD_UNITS);
            let gap = self.axis.with_length(radius) - direction.with_length(radius);
            let chord = N::normalize(gap).1.max(inner).min(outer);
            let half = (outer - chord).share_of(outer - inner)
                * (outer + chord).share_of((outer + inner).times(2));
            amplitude = amplitude * N::level(half.times(2));
        }
        amplitude * amplitude
    }

    /// Whether it has a cone, whose edge may be sharp.
    #[inline(always)]
    pub fn is_spot(&self) -> bool {
        self.cone.is_some()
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

impl Light {
    /// Checks it, and gives the largest channel of its colour, or `None` if that falls off.
    #[inline(never)]
    pub(crate) fn check<R: Real>(&self) -> Result<Option<R>, Fault> {
        let strength = Fault::number(self.color.largest(), "color")?;
        Fault::not_negative::<R>(self.radius, "radius")?;
        match &self.whence {
            Whence::Distant(direction) => {
                return Fault::direction(&direction.cast::<R>(), "direction")
                    .map(|_| Some(strength));
            }
            Whence::Point(position) => Fault::finite::<R>(position, "position")?,
        };
        if let Some(spot) = &self.spot {
            Fault::direction(&spot.direction.cast::<R>(), "spot direction")?;
            Fault::number::<R>(spot.chords[0], "").or(Err(Fault::SpotAngles))?;
        }
        Ok((!self.falloff).then_some(strength))
    }
}

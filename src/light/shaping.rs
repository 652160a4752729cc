//! Spotlights, and lights that fall off with distance.

use super::{Emitter, Light, Whence};
use crate::error::Fault;
use crate::math::{Code, Level, Number, Real, Scalar, Unit, Vec3, Vector, sin_cos};

/// The radius of the circle on which the chords of a cone are measured.
const CHORD_UNITS: i32 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Spot {
    direction: Vec3,
    /// The chords of the inner and the outer half angle on a unit circle, which keep their bits in a
    /// narrow cone where cosines would not. They are NaN if the angles are not in order.
    chords: [f32; 2],
}

impl Light {
    /// Makes a point light a spotlight that shines along `direction`. It is at full strength up to
    /// `inner` degrees from that, and fades out by `outer`, as in glTF.
    pub const fn with_spot(mut self, direction: Vec3, inner: f32, outer: f32) -> Self {
        let is_in_order = 0.0 <= inner && inner <= outer && outer <= 180.0;
        let chords = if is_in_order {
            [2.0 * sin_cos(inner / 2.0).0, 2.0 * sin_cos(outer / 2.0).0]
        } else {
            [f32::NAN; 2]
        };
        self.spot = Some(Spot { direction, chords });
        self.shape = Some(Code(shape));
        self
    }

    /// Divides a point light's colour by the square of the distance, or of its radius if that is more.
    pub const fn with_falloff(mut self) -> Self {
        self.falloff = true;
        self.shape = Some(Code(shape));
        self
    }

    #[inline(always)]
    pub(crate) fn falls_off(&self) -> bool {
        self.falloff && matches!(self.whence, Whence::Point(_))
    }
}

/// How a lamp's light varies from place to place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shaping<N: Number> {
    /// The chords of a spotlight's inner and outer angle.
    cone: Option<[N; 2]>,
    /// An eighth of the distance at which a light that falls off has its `color`, and the least
    /// distance that counts.
    falloff: Option<[N; 2]>,
    strength: Option<Code<Strength<N>>>,
}

type Strength<N> = fn(&Emitter<N>, Vector<<N as Number>::Unit>, N) -> <N as Number>::Level;

impl<N: Number> Shaping<N> {
    pub const NONE: Self = Self {
        cone: None,
        falloff: None,
        strength: None,
    };
}

pub type Shape<N, R = <N as Number>::Real> =
    fn(&mut Emitter<N>, &Light, R, &mut R, R) -> Result<(), Fault>;

/// Gives a lamp that is in its place its cone and its fall-off. The scene's unit is `scale`.
pub fn shape<N: Number>(
    lamp: &mut Emitter<N>,
    light: &Light,
    scale: N::Real,
    gain: &mut N::Real,
    most: N::Real,
) -> Result<(), Fault> {
    let (shaping, shrink) = (&mut lamp.shaping, lamp.place.w);
    let peak = light.color.largest().cast::<N::Real>();
    if light.falloff && peak.is_positive() {
        let reach = peak.sqrt() * scale * shrink;
        let nearest = (lamp.radius * shrink).max(reach / most.sqrt()) + N::Real::ONE;
        // If all of the scene is nearer than that, only the ratio of the two matters.
        let fit = N::Real::power_of_two((27 - nearest.octave()).min(0));
        let lengths = [reach.halved(3), nearest];
        shaping.falloff = Some(lengths.map(|length| (length * fit).cast::<N>().confined()));
        *gain = *gain / peak;
    }
    if let Some(spot) = &light.spot {
        let direction = Fault::direction::<N::Real>(&spot.direction.cast(), "spot direction")?;
        Fault::number::<N::Real>(spot.chords[0], "").or(Err(Fault::SpotAngles))?;
        let length = |chord: f32| chord.cast::<N::Real>().times(CHORD_UNITS).cast();
        let [inner, outer]: [N; 2] = spot.chords.map(length);
        lamp.axis = (-direction).cast();
        shaping.cone = Some([inner, outer.max(inner + N::from_i32(4))]);
    }
    lamp.is_shaped = true;
    shaping.strength = Some(Code(strength));
    Ok(())
}

impl<N: Number> Emitter<N> {
    /// The share of its colour that it sends to a point.
    #[inline(always)]
    pub fn strength(&self, direction: Vector<N::Unit>, distance: N) -> N::Level {
        let code = self.shaping.strength;
        code.map_or(Level::ONE, |Code(code)| code(self, direction, distance))
    }

    /// Whether it has a cone, whose edge may be sharp.
    #[inline(always)]
    pub fn is_spot(&self) -> bool {
        self.shaping.cone.is_some()
    }
}

fn strength<N: Number>(lamp: &Emitter<N>, direction: Vector<N::Unit>, distance: N) -> N::Level {
    let mut amplitude = <N::Level as Level>::ONE;
    if let Some([reach, nearest]) = lamp.shaping.falloff {
        amplitude = N::level(reach.share_of(distance.max(nearest)).times(8));
    }
    if let Some([inner, outer]) = lamp.shaping.cone {
        // A cosine is 1 - chord² / 2, so this is (outer² - chord²) / (outer² - inner²).
        let radius = N::from_i32(CHORD_UNITS);
        let gap = lamp.axis.with_length(radius) - direction.with_length(radius);
        let chord = N::normalize(gap).1.max(inner).min(outer);
        let half = (outer - chord).share_of(outer - inner)
            * (outer + chord).share_of((outer + inner).times(2));
        amplitude = amplitude * N::level(half.times(2));
    }
    amplitude * amplitude
}

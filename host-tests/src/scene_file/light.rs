//! Point, spot and distant lights.

use serde::{Deserialize, Serialize};

use super::{Color, Triple};

/// A `[[light]]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "LightKeys")]
pub struct Light {
    /// Where the light comes from.
    #[serde(flatten)]
    pub source: LightSource,
    /// Its colour and strength.
    pub color: Color,
    /// Photo mode: its size, which softens shadows.
    pub radius: f32,
    /// Whether it weakens with the square of the distance.
    pub falloff: bool,
    /// Whether objects block it.
    pub shadows: bool,
    /// The cone that a point light is narrowed to.
    pub spot: Option<Spot>,
}

impl Light {
    /// A light of no size and no fall-off, which shines all round and casts shadows.
    pub const fn new(source: LightSource, color: Color) -> Self {
        Self {
            source,
            color,
            radius: 0.0,
            falloff: false,
            shadows: true,
            spot: None,
        }
    }
}

/// Where a light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LightSource {
    /// A point light here.
    Position(Triple),
    /// A distant light whose rays travel this way.
    Direction(Triple),
}

/// The cone of a spotlight.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table with `direction`, `inner` and `outer`"
)]
pub struct Spot {
    /// The cone's axis, away from the light.
    pub direction: Triple,
    /// Degrees off the axis within which the light has its full strength.
    pub inner: f32,
    /// Degrees off the axis beyond which there is no light.
    pub outer: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of light keys")]
struct LightKeys {
    position: Option<Triple>,
    direction: Option<Triple>,
    color: Option<Color>,
    #[serde(default)]
    radius: f32,
    #[serde(default)]
    falloff: bool,
    shadows: Option<bool>,
    spot: Option<Spot>,
}

impl TryFrom<LightKeys> for Light {
    type Error = &'static str;

    fn try_from(keys: LightKeys) -> Result<Self, Self::Error> {
        let source = match (keys.position, keys.direction) {
            (Some(position), None) => LightSource::Position(position),
            (None, Some(direction)) => LightSource::Direction(direction),
            _ => return Err("a light needs exactly one of `position` and `direction`"),
        };
        if keys.spot.is_some() && keys.position.is_none() {
            return Err("a light with `spot` needs a `position`");
        }
        Ok(Self {
            source,
            color: keys.color.unwrap_or(Color::WHITE),
            radius: keys.radius,
            falloff: keys.falloff,
            shadows: keys.shadows.unwrap_or(true),
            spot: keys.spot,
        })
    }
}

//! What a ray sees when it hits nothing.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Color;

/// The `[background]` table.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, try_from = "BackgroundKeys")]
pub enum Background {
    /// The same colour in every direction.
    Solid {
        /// That colour.
        color: Color,
    },
    /// A blend by (y + 1) / 2 of the ray's unit direction.
    Gradient {
        /// The colour straight down.
        bottom: Color,
        /// The colour straight up.
        top: Color,
    },
    /// A picture of all directions, in longitude and latitude, with north at +y.
    Panorama {
        /// That picture, relative to the scene file.
        image: PathBuf,
    },
}

const SKY_BOTTOM: Color = Color::WHITE;
const SKY_TOP: Color = Color([0.5, 0.7, 1.0]);

impl Default for Background {
    fn default() -> Self {
        Self::Gradient {
            bottom: SKY_BOTTOM,
            top: SKY_TOP,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of background keys")]
struct BackgroundKeys {
    color: Option<Color>,
    bottom: Option<Color>,
    top: Option<Color>,
    image: Option<PathBuf>,
}

impl TryFrom<BackgroundKeys> for Background {
    type Error = &'static str;

    fn try_from(keys: BackgroundKeys) -> Result<Self, Self::Error> {
        match (keys.color, keys.image, keys.bottom, keys.top) {
            (Some(color), None, None, None) => Ok(Self::Solid { color }),
            (None, Some(image), None, None) => Ok(Self::Panorama { image }),
            (None, None, bottom, top) => Ok(Self::Gradient {
                bottom: bottom.unwrap_or(SKY_BOTTOM),
                top: top.unwrap_or(SKY_TOP),
            }),
            _ => Err("a background has either `color`, or `bottom` and `top`, or `image`"),
        }
    }
}

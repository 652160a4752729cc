//! What a surface does with the light that falls on it.

use core::f32::consts::FRAC_1_PI;
use core::mem;

use super::gloss::Gloss;
use super::sequence::Pair;
use super::warp::cosine_weighted;
use crate::integrator::Surface;
use crate::material::fresnel;
use crate::math::{Color, Scalar, Side, Unit, Vec3};

/// After a matte bounce, rough surfaces count as at least this rough. A sharp highlight would
/// reach the pixel by so few paths that it showed as stray bright dots.
const INDIRECT_ROUGHNESS: f32 = 0.5;

/// A surface, with the shares of light that it sends back along a ray in three ways.
pub(super) struct Scatter<'a, 's, 'f> {
    pub surface: &'a Surface<'s, 'f, f32>,
    pub incoming: Vec3,
    pub matte: Color,
    pub mirror: Color,
    glass: f32,
    /// How mirror and glass are blurred, unless they are polished.
    pub gloss: Option<Gloss>,
}

/// How a path goes on from a surface.
pub(super) struct Bounce {
    pub direction: Vec3,
    /// The side of the surface that it leaves on.
    pub side: Side,
    /// The path's weight from here on.
    pub weight: Color,
    pub matte: bool,
    /// How densely such bounces head this way, if aiming at a light could have found the way too.
    pub density: Option<f32>,
}

impl<'a, 's, 'f> Scatter<'a, 's, 'f> {
    /// Looks at a surface, which is seen `indirectly` if the path has made a matte bounce.
    #[inline(always)]
    pub fn new(surface: &'a Surface<'s, 'f, f32>, incoming: Vec3, indirectly: bool) -> Self {
        let bsdf = surface.bsdf;
        let mut scatter = Self {
            surface,
            incoming,
            matte: if bsdf.shows_normals {
                Color::BLACK
            } else {
                surface.albedo
            },
            mirror: Color::BLACK,
            glass: 0.0,
            gloss: None,
        };
        if bsdf.scatters {
            let mut reflect = bsdf.reflect;
            if bsdf.transmit != 0.0 {
                scatter.glass = bsdf
                    .refract(incoming, surface.normal, surface.side, Some(fresnel::<f32>))
                    .1;
                reflect += bsdf.transmit - scatter.glass;
            }
            scatter.mirror = Color::splat(reflect);
            if bsdf.is_metal {
                scatter.mirror += mem::replace(&mut scatter.matte, Color::BLACK);
            }
            let roughness = f32::from_q15(bsdf.roughness.into());
            if roughness >= Gloss::LEAST_ROUGHNESS {
                let least = if indirectly { INDIRECT_ROUGHNESS } else { 0.0 };
                let roughness = Scalar::max(roughness, least);
                scatter.gloss = Some(Gloss::new(surface.normal, incoming, roughness));
            }
        }
        scatter
    }

    /// Picks one way for a path of this `weight` to go on, each as often as it matters.
    ///
    /// A path whose channels would sum to less than `weak` may end instead. Those that survive
    /// make up for the rest, so the mean stays right. This is known as Russian roulette.
    #[inline(always)]
    pub fn bounce(&self, weight: Color, weak: f32, (u, v): Pair) -> Option<Bounce> {
        let ways = [
            weight * self.matte,
            weight * self.mirror,
            weight * self.glass,
        ];
        let [matte, mirror, glass] = [strength(ways[0]), strength(ways[1]), strength(ways[2])];
        let whole = Scalar::max(matte + mirror + glass, weak);
        // Where the pick falls within its way's stretch is as good as a fresh number, and keeps
        // the paths evenly spread.
        let pick = u * whole;
        let within = |start: f32, way: Color, strength: f32| {
            let inverse = 1.0 / strength;
            (way * (whole * inverse), ((pick - start) * inverse, v))
        };
        let bounce = if pick < matte {
            let (weight, pair) = within(0.0, ways[0], matte);
            self.scattered(weight, pair)
        } else if pick < matte + mirror {
            let (weight, pair) = within(matte, ways[1], mirror);
            self.deflected(weight, pair, false)
        } else if pick < matte + mirror + glass {
            let (weight, pair) = within(matte + mirror, ways[2], glass);
            self.deflected(weight, pair, true)
        } else {
            return None;
        };
        Some(self.kept_on_its_side(bounce))
    }

    #[inline(always)]
    fn scattered(&self, weight: Color, pair: Pair) -> Bounce {
        let direction = cosine_weighted(self.surface.normal, pair);
        Bounce {
            direction,
            side: self.surface.side,
            weight,
            matte: true,
            density: Some(matte_density(self.surface.normal.dot(direction))),
        }
    }

    /// A bounce off a mirror, or `through` glass.
    #[inline(always)]
    fn deflected(&self, weight: Color, pair: Pair, through: bool) -> Bounce {
        let mut facet = *self.surface;
        if let Some(gloss) = &self.gloss {
            facet.normal = gloss.facet(pair);
        }
        let (direction, side) = match through
            .then(|| {
                facet
                    .bsdf
                    .refract(self.incoming, facet.normal, facet.side, None)
            })
            .filter(|&(_, share)| share != 0.0)
        {
            Some((direction, _)) => (direction, facet.side.opposite()),
            None => (facet.mirrored(self.incoming), facet.side),
        };
        let gloss = self.gloss.as_ref().filter(|_| !through);
        Bounce {
            direction: Unit::tidy(direction),
            side,
            weight,
            matte: false,
            density: gloss.map(|gloss| gloss.density(direction)),
        }
    }

    /// A facet, or the smoothed normal of a mesh, can send a ray to the wrong side of the true
    /// surface. Mirroring it back loses no light.
    #[inline(always)]
    fn kept_on_its_side(&self, mut bounce: Bounce) -> Bounce {
        let normal = match self.surface.true_normal {
            Some(&normal) => normal,
            None if self.gloss.is_some() => self.surface.normal,
            None => return bounce,
        };
        let climb = normal.dot(bounce.direction);
        if (climb < 0.0) == (bounce.side == self.surface.side) {
            bounce.direction -= normal * (2.0 * climb);
            bounce.density = None;
        }
        bounce
    }
}

/// How densely matte bounces head in a direction at this `cosine` to the normal.
#[inline(always)]
pub(super) fn matte_density(cosine: f32) -> f32 {
    cosine * FRAC_1_PI
}

/// One number for how much a colour matters.
#[inline(always)]
pub(super) fn strength(color: Color) -> f32 {
    color.r.abs() + color.g.abs() + color.b.abs()
}

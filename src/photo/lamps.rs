//! The light that comes straight from the scene's lights.
//!
//! No ray can hit one of these, so every surface along a path asks each of them.

use core::f32::consts::PI;

use super::scatter::Scatter;
use super::sequence::{Choice, Sampler};
use super::warp::disc;
use crate::frame::Frame;
use crate::math::{Color, Number, Vec3};

/// What the lamps make the surface at this `depth` of a path show.
#[inline(never)]
pub(super) fn lamplight<'f>(
    frame: &Frame<'f, f32>,
    scatter: &Scatter<'_, '_, 'f>,
    depth: u32,
    sampler: &mut Sampler,
) -> Color {
    let surface = scatter.surface;
    let mut shown = Color::BLACK;
    for (index, light) in frame.lights.iter().enumerate() {
        let (mut direction, mut distance) = light.seen_from(surface.point);
        let color = light.color
            * if light.is_shaped {
                light.strength(direction, distance)
            } else {
                1.0
            };
        let mut blockers = surface.object.blockers_of(index);
        if light.radius > 0.0 {
            // From any side a ball looks like a disc.
            let size = if light.is_distant {
                light.radius
            } else {
                light.radius * light.place.w / distance
            };
            let offset = disc(direction, sampler.pair(Choice::Lamp(depth, index))) * size;
            let stretch;
            (direction, stretch) = f32::normalize(direction + offset);
            distance *= stretch;
            // An object's own list holds only what can hide the middle of the light.
            blockers = frame.setting.everything;
        }
        let share = color * response(scatter, direction);
        let far = light.shadow_length(distance);
        if share != Color::BLACK
            && !(light.casts_shadows && frame.is_blocked(surface, &direction, far, blockers))
        {
            shown += share;
        }
    }
    shown
}

/// The share of a lamp in this direction that the surface shows.
#[inline(always)]
fn response(scatter: &Scatter<'_, '_, '_>, direction: Vec3) -> Color {
    let surface = scatter.surface;
    let cosine = surface.normal.dot(direction);
    let mut share = Color::BLACK;
    if cosine > 0.0 {
        share = scatter.matte * cosine;
        if let Some(gloss) = &scatter.gloss {
            // A lamp of colour 1 makes white paper white, and paper's density is the cosine over π.
            share += scatter.mirror * (PI * gloss.density(direction));
        }
        if surface.bsdf.is_shiny {
            let glint = surface.mirrored(scatter.incoming).dot(direction);
            if glint > surface.bsdf.highlight.cutoff {
                share += Color::splat(surface.bsdf.highlight.at(glint));
            }
        }
    }
    share
}

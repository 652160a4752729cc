//! One path, from the first surface that it meets until it ends.

use core::ptr;

use super::Photo;
use super::lamps::lamplight;
use super::scatter::{Scatter, strength};
use super::sequence::{Choice, Sampler};
use crate::frame::Hit;
use crate::math::{Color, Ray};

/// A path whose three weights sum to less than this may end early.
const WEAK: f32 = 0.15;

/// A glowing object that adds less than this to the sum of a pixel's channels is not worth a ray
/// from every path.
const FAINT: f32 = 0.05;

impl<'f> Photo<'f> {
    /// The light that comes back along a ray from its hit, by one path.
    ///
    /// A path makes up to `bounces` matte bounces. Before and between them it passes up to
    /// `bounces` mirrors and glass surfaces, so these show as much as in the other renderers.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        mut ray: Ray,
        mut hit: Hit<'f, f32>,
        sampler: &mut Sampler,
    ) -> Color {
        let (frame, setting) = (self.frame, &self.frame.setting);
        let bounces = setting.image.bounces;
        let aims = !self.glows.is_empty();

        let (mut light, mut weight) = (Color::BLACK, Color::WHITE);
        let (mut depth, mut mattes, mut mirrors) = (0, 0, 0);
        // The density of the last bounce, if an aimed ray could have found the same surface.
        let mut density = None;
        let mut has_entered = false;
        loop {
            let mut look = None;
            let surface = frame.surface(&ray, hit, &mut look);
            let mut shown = surface.emitted();
            if aims
                && shown != Color::BLACK
                && let Some(density) = density
            {
                shown *= self.glows.bounced_share(&ray, hit, density);
            }

            let mut scatter = Scatter::new(&surface, ray.direction, mattes > 0);
            let last = mattes == bounces;
            if !frame.lights.is_empty() {
                shown += lamplight(frame, &scatter, depth, sampler);
            }
            if aims && (scatter.matte != Color::BLACK || scatter.gloss.is_some()) {
                let faint = 3.0 * FAINT / (strength(weight) * self.tone.exposure);
                let pair = sampler.pair(Choice::Glow(depth));
                let found = self.glows.light(frame, &scatter, last, faint, pair);
                shown += found.unwrap_or(Color::BLACK);
            }
            if last {
                // Ambient light stands in for the bounces that are not followed.
                shown += scatter.matte * setting.ambient;
                scatter.matte = Color::BLACK;
            }
            light += weight * shown;

            let pair = sampler.pair(Choice::Bounce(depth));
            let Some(bounce) = scatter.bounce(weight, WEAK, pair) else {
                return light;
            };
            weight = bounce.weight;
            depth += 1;
            (mattes, mirrors) = if bounce.matte {
                (mattes + 1, 0)
            } else {
                (mattes, mirrors + 1)
            };
            // A ray that a table under a glass sends back is still within that glass.
            has_entered |= bounce.side != surface.side;
            ray = Ray::new(surface.point, bounce.direction);
            let next = (mirrors <= bounces)
                .then(|| frame.next_hit(surface.departure(bounce.side), ray, has_entered, || None));
            let Some(next) = next.flatten() else {
                let mut sky = setting.background.color(ray.direction);
                if mattes > 0 {
                    sky += setting.ambient;
                }
                return light + weight * sky;
            };
            // An object does not aim at itself.
            density = bounce.density.filter(|_| !ptr::eq(next.object, hit.object));
            hit = next;
        }
    }
}

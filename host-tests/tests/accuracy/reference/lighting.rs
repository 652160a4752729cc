//! The light that comes to a surface straight from the lamps.

use embedded_raytracer_host::scene_file::{Light, LightSource};
use glam::DVec3;

use super::body::{Hit, Look};
use super::{Ray, Reference, light, vector};

impl Reference<'_> {
    /// What a surface gives off, and what it passes on straight from the lights.
    pub(super) fn lit(&self, hit: &Hit, look: &Look, normal: DVec3, mirrored: Ray) -> DVec3 {
        let material = hit.body.material;
        let diffuse = if material.metal {
            DVec3::ZERO
        } else {
            look.color
        };
        let mut sum = light(material.emit) + diffuse * light(self.scene.ambient);
        if material.normals {
            sum += (look.outward + 1.0) / 2.0;
        }
        let origin = mirrored.origin;
        for lamp in &self.scene.lights {
            let (direction, distance) = match lamp.source {
                LightSource::Position(place) => (vector(place) - origin).normalize_and_length(),
                LightSource::Direction(travel) => (-vector(travel).normalize(), f64::INFINITY),
            };
            let facing = normal.dot(direction);
            // A lamp that lies in the surface is at a right angle to the normal, up to rounding.
            if facing <= f32::EPSILON.into() || facing * distance <= hit.rounding {
                continue;
            }
            let origin = origin + hit.bulge(normal);
            if lamp.shadows && self.is_blocked(Ray { origin, direction }, distance, hit) {
                continue;
            }
            let alignment = mirrored.direction.dot(direction).max(0.0);
            let highlight =
                f64::from(material.specular) * alignment.powf(material.shininess.into());
            sum += arriving(lamp, direction, distance) * (diffuse * facing + highlight);
        }
        sum
    }

    /// Whether a surface lies between `start` and a lamp, other than one that the lamp is on.
    fn is_blocked(&self, ray: Ray, distance: f64, start: &Hit) -> bool {
        let mut hits = (self.bodies.iter()).filter_map(|body| body.hit(ray, Some(start)));
        hits.any(|hit| {
            (distance - hit.distance) * hit.outward.dot(ray.direction).abs() > hit.rounding
        })
    }
}

/// The light of a lamp that lies in `direction`, `distance` away.
fn arriving(lamp: &Light, direction: DVec3, distance: f64) -> DVec3 {
    let mut strength = 1.0;
    if lamp.falloff && distance.is_finite() {
        strength /= distance.max(lamp.radius.into()).powi(2);
    }
    if let Some(spot) = lamp.spot {
        let [inner, outer] = [spot.inner, spot.outer].map(|it| f64::from(it).to_radians().cos());
        let cosine = -direction.dot(vector(spot.direction).normalize());
        strength *= ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
    }
    light(lamp.color) * strength
}

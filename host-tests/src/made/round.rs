//! Tessellating the shapes that are made of arcs, with the true normal at every vertex.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::solid::{Solid, Vertex};
use super::tolerance::Tolerance;

/// A point of a surface of revolution, as its distance from the axis and its height along it.
#[derive(Clone, Copy)]
struct ProfilePoint {
    position: DVec2,
    normal: DVec2,
}

pub fn torus(center: DVec3, axis: DVec3, major: f64, minor: f64, tolerance: Tolerance) -> Solid {
    let tube = circle(tolerance.quarter_steps(minor));
    let profile = tube.iter().chain(&tube[..1]).map(|&normal| ProfilePoint {
        position: DVec2::X * major + normal * minor,
        normal,
    });
    let steps = tolerance.quarter_steps(major + minor);
    revolve(profile, steps).transformed(standing_on(center, axis))
}

pub fn cylinder(base: DVec3, top: DVec3, radius: f64, tolerance: Tolerance) -> Solid {
    let height = base.distance(top);
    let rim = DVec2::new(radius, height);
    let side = [radius * DVec2::X, rim].map(|position| ProfilePoint {
        position,
        normal: DVec2::X,
    });
    let cap = [rim, height * DVec2::Y].map(|position| ProfilePoint {
        position,
        normal: DVec2::Y,
    });
    let profile = base_cap(radius).into_iter().chain(side).chain(cap);
    revolve(profile, tolerance.quarter_steps(radius)).transformed(standing_on(base, top - base))
}

pub fn cone(base: DVec3, apex: DVec3, radius: f64, tolerance: Tolerance) -> Solid {
    let height = base.distance(apex);
    // The apex has no normal of its own, so the triangles that meet there are kept small.
    let side = [1.0, 1.0 / 4.0, 1.0 / 16.0, 1.0 / 64.0, 0.0].map(|share| ProfilePoint {
        position: DVec2::new(radius * share, height * (1.0 - share)),
        normal: DVec2::new(height, radius).normalize(),
    });
    let profile = base_cap(radius).into_iter().chain(side);
    revolve(profile, tolerance.quarter_steps(radius)).transformed(standing_on(base, apex - base))
}

/// The eight octants of a ball of radius `round`, moved apart into the corners of a box. With no
/// radius that is a plain box, and with the largest it is a sphere.
pub fn rounded_box(center: DVec3, half_size: DVec3, round: f64, tolerance: Tolerance) -> Solid {
    // A flat side that only the rounding of the file's numbers has left would be a row of slivers.
    let flat = (half_size - round).map(|half| if half > 1e-6 * round { half } else { 0.0 });
    let steps = if round > 0.0 {
        tolerance.quarter_steps(round)
    } else {
        1
    };
    let ring = |hemisphere: f64, latitude: DVec2| -> Vec<Vertex> {
        let quadrants = (0..4).flat_map(|quadrant| {
            let corner = turned(DVec2::ONE, quadrant).extend(hemisphere) * flat;
            quarter_circle(steps).map(move |longitude| {
                let normal = (turned(longitude, quadrant) * latitude.x).extend(latitude.y);
                Vertex {
                    position: center + corner + normal * round,
                    normal,
                }
            })
        });
        quadrants.collect()
    };
    let south = quarter_circle(steps).map(|latitude| ring(-1.0, -latitude.perp()));
    let north = quarter_circle(steps).map(|latitude| ring(1.0, latitude));
    let rings: Vec<_> = south.chain(north).collect();

    let mut solid = Solid::default();
    for pair in rings.windows(2) {
        solid.add_band(&pair[0], &pair[1]);
    }
    let poles =
        |ring: &[Vertex], order: [usize; 4]| order.map(|quadrant| ring[quadrant * (steps + 1)]);
    solid.add_quad(poles(&rings[0], [3, 2, 1, 0]));
    solid.add_quad(poles(&rings[rings.len() - 1], [0, 1, 2, 3]));
    solid
}

fn base_cap(radius: f64) -> [ProfilePoint; 2] {
    [DVec2::ZERO, radius * DVec2::X].map(|position| ProfilePoint {
        position,
        normal: DVec2::NEG_Y,
    })
}

/// Sweeps a counter-clockwise profile about the z axis. A sharp edge is a point given twice.
fn revolve(profile: impl Iterator<Item = ProfilePoint>, quarter_steps: usize) -> Solid {
    let directions = circle(quarter_steps);
    let ring = |point: ProfilePoint| -> Vec<Vertex> {
        let vertices = directions.iter().map(|&outwards| Vertex {
            position: (outwards * point.position.x).extend(point.position.y),
            normal: (outwards * point.normal.x).extend(point.normal.y),
        });
        vertices.collect()
    };
    let rings: Vec<_> = profile.map(ring).collect();
    let mut solid = Solid::default();
    for pair in rings.windows(2) {
        solid.add_band(&pair[0], &pair[1]);
    }
    solid
}

/// Moves the origin to `base`, and turns the z axis along `axis`.
fn standing_on(base: DVec3, axis: DVec3) -> DAffine3 {
    DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Z, axis.normalize()), base)
}

/// Unit vectors from x to y, with both ends exact: the cosine of 90° would not be 0.
fn quarter_circle(steps: usize) -> impl Iterator<Item = DVec2> {
    let sine = move |step: usize| (FRAC_PI_2 * step as f64 / steps as f64).sin();
    (0..=steps).map(move |step| DVec2::new(sine(steps - step), sine(step)))
}

fn circle(quarter_steps: usize) -> Vec<DVec2> {
    let quarter = |quadrant| {
        let open = quarter_circle(quarter_steps).take(quarter_steps);
        open.map(move |direction| turned(direction, quadrant))
    };
    (0..4).flat_map(quarter).collect()
}

fn turned(vector: DVec2, quarter_turns: usize) -> DVec2 {
    (0..quarter_turns).fold(vector, |vector, _| vector.perp())
}

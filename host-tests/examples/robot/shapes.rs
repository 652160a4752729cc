//! Low-poly solids, each a stack of rings.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

/// Triangles whose corners run counter-clockwise when seen from outside.
pub type Solid = Vec<[Vec3; 3]>;

/// A box with its edges cut off by `bevel`.
pub fn block(center: [f32; 3], half: [f32; 3], bevel: f32) -> Solid {
    let [x, y, z] = half;
    let ring = |height: f32, inset: f32| {
        let (x, z, cut) = (x - inset, z - inset, bevel - 0.6 * inset);
        let corners = [(x, z - cut), (x, cut - z), (x - cut, -z), (cut - x, -z)];
        let all = corners.into_iter().chain(corners.map(|(x, z)| (-x, -z)));
        all.map(|(x, z)| Vec3::from(center) + vec3(x, height, z))
            .collect()
    };
    skin(&[
        ring(-y, bevel),
        ring(bevel - y, 0.0),
        ring(y - bevel, 0.0),
        ring(y, bevel),
    ])
}

/// A `profile` of radii and heights, turned about `axis` with this many `sides`.
pub fn lathe(base: [f32; 3], axis: Vec3, sides: u8, profile: &[(f32, f32)]) -> Solid {
    let upright = Quat::from_rotation_arc(Vec3::Y, axis);
    let ring = |&(radius, height): &(f32, f32)| {
        let corner = |side| {
            let turn = Quat::from_rotation_y(TAU * (f32::from(side) + 0.5) / f32::from(sides));
            Vec3::from(base) + upright * turn * vec3(radius, height, 0.0)
        };
        (0..sides).map(corner).collect()
    };
    skin(&Vec::from_iter(profile.iter().map(ring)))
}

/// Joins convex rings, from the bottom up, and closes both ends.
fn skin(rings: &[Vec<Vec3>]) -> Solid {
    let mut solid = Solid::new();
    let sides = rings[0].len();
    for pair in rings.windows(2) {
        let (low, high) = (&pair[0], &pair[1]);
        for (at, next) in (0..sides).map(|at| (at, (at + 1) % sides)) {
            solid.extend([
                [low[at], low[next], high[next]],
                [low[at], high[next], high[at]],
            ]);
        }
    }
    let (bottom, top) = (&rings[0], &rings[rings.len() - 1]);
    for at in 1..sides - 1 {
        solid.extend([
            [bottom[0], bottom[at + 1], bottom[at]],
            [top[0], top[at], top[at + 1]],
        ]);
    }
    solid
}

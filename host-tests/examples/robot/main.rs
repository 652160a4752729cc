//! Makes the waving robot of the demo `badge`.
//!
//! ```text
//! cargo run --example robot -- examples/demo/scenes/robot.glb
//! ```

mod glb;
mod shapes;

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use glam::{EulerRot, Quat, Vec3, vec3};

use glb::Glb;
use shapes::{Solid, block, lathe};

const ORANGE: u32 = 0xff7a1a;
const CREAM: u32 = 0xfff4e0;
const STEEL: u32 = 0x6a7690;
const NAVY: u32 = 0x141c38;
const CYAN: u32 = 0x50f8ff;
const TEAL: u32 = 0x18c8b0;
const RED: u32 = 0xff3050;

/// The length of the clip.
const SECONDS: f32 = 5.0;
/// The height of the hips.
const HIPS: f32 = 0.46;

fn main() -> Result<()> {
    let path = std::env::args_os()
        .nth(1)
        .context("name the GLB file to write")?;
    let mut glb = Glb::default();
    // What stands still is not drawn again, so only the head and the arms move.
    let stage = glb.node("stage", None, Vec3::ZERO, &stage());
    let body = glb.node("body", Some(stage), Vec3::Y * HIPS, &body());
    let head = glb.node("head", Some(body), Vec3::Y * 0.66, &head());
    let [left_arm, right_arm] = [1.0, -1.0].map(|side| {
        glb.node("leg", Some(body), Vec3::X * 0.2 * side, &leg());
        glb.node("arm", Some(body), vec3(0.46 * side, 0.48, 0.0), &arm())
    });

    let times = Vec::from_iter((0..=80).map(|key| SECONDS * key as f32 / 80.0));
    // A sine that makes this many turns in the clip.
    let wave = |time: f32, turns: f32| (TAU * turns * time / SECONDS).sin();
    let turn = |yaw: f32, pitch: f32, roll: f32| {
        Quat::from_euler(
            EulerRot::YXZ,
            yaw.to_radians(),
            pitch.to_radians(),
            roll.to_radians(),
        )
        .to_array()
    };
    glb.animate(head, "rotation", &times, |t| {
        turn(
            34.0 * wave(t, 1.0),
            6.0 * wave(t, 3.0) - 4.0,
            7.0 * wave(t, 5.0),
        )
    });
    glb.animate(right_arm, "rotation", &times, |t| {
        turn(0.0, -25.0, -112.0 + 22.0 * wave(t, 10.0))
    });
    glb.animate(left_arm, "rotation", &times, |t| {
        turn(0.0, 35.0 * wave(t, 5.0), 22.0)
    });

    println!("{} triangles", glb.triangles);
    std::fs::write(&path, glb.finish("wave")).with_context(|| format!("cannot write {path:?}"))
}

fn stage() -> Vec<(u32, Solid)> {
    vec![(
        TEAL,
        lathe([0.0; 3], Vec3::Y, 8, &[(1.05, -0.16), (1.05, 0.0)]),
    )]
}

fn body() -> Vec<(u32, Solid)> {
    vec![
        (ORANGE, block([0.0, 0.32, 0.0], [0.38, 0.34, 0.27], 0.09)),
        (
            CREAM,
            lathe([0.0, 0.31, 0.26], Vec3::Z, 6, &[(0.2, 0.0), (0.17, 0.04)]),
        ),
        (
            RED,
            lathe([0.0, 0.31, 0.29], Vec3::Z, 4, &[(0.1, 0.0), (0.06, 0.04)]),
        ),
    ]
}

fn head() -> Vec<(u32, Solid)> {
    let mut solids = vec![
        (CREAM, block([0.0, 0.39, 0.0], [0.52, 0.37, 0.38], 0.12)),
        (NAVY, block([0.0, 0.4, 0.34], [0.41, 0.25, 0.08], 0.06)),
        (
            CYAN,
            lathe(
                [-0.1, 0.27, 0.41],
                Vec3::X,
                4,
                &[(0.035, 0.0), (0.035, 0.2)],
            ),
        ),
        (
            STEEL,
            lathe([0.0, 0.75, 0.0], Vec3::Y, 3, &[(0.05, 0.0), (0.03, 0.2)]),
        ),
        (
            RED,
            lathe(
                [0.0, 0.92, 0.0],
                Vec3::Y,
                4,
                &[(0.04, 0.0), (0.11, 0.08), (0.04, 0.16)],
            ),
        ),
    ];
    for side in [1.0, -1.0] {
        solids.extend([
            (
                CYAN,
                lathe(
                    [0.19 * side, 0.45, 0.41],
                    Vec3::Z,
                    6,
                    &[(0.11, 0.0), (0.1, 0.025)],
                ),
            ),
            (
                ORANGE,
                lathe(
                    [0.5 * side, 0.4, 0.0],
                    Vec3::X * side,
                    6,
                    &[(0.18, 0.0), (0.13, 0.12)],
                ),
            ),
        ]);
    }
    solids
}

/// It hangs from the shoulder.
fn arm() -> Vec<(u32, Solid)> {
    vec![
        (
            STEEL,
            lathe([0.0, -0.36, 0.0], Vec3::Y, 4, &[(0.07, 0.0), (0.11, 0.42)]),
        ),
        (
            CREAM,
            lathe(
                [0.0, -0.56, 0.0],
                Vec3::Y,
                5,
                &[(0.09, 0.0), (0.15, 0.11), (0.09, 0.23)],
            ),
        ),
    ]
}

/// It hangs from the hip.
fn leg() -> Vec<(u32, Solid)> {
    vec![
        (
            STEEL,
            lathe([0.0, -0.32, 0.0], Vec3::Y, 4, &[(0.09, 0.0), (0.1, 0.36)]),
        ),
        (
            ORANGE,
            lathe(
                [0.0, -HIPS, 0.04],
                Vec3::Y,
                6,
                &[(0.19, 0.0), (0.18, 0.1), (0.1, 0.18)],
            ),
        ),
    ]
}

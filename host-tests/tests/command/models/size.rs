//! What is kept of a model, and budgets.

use image::ImageFormat;

use super::writer::{Gltf, UVS, ball};
use super::{BEHIND, BLUE, GREEN, RED, Seen, WHITE, difference, opaque_quarters, picture};
use crate::sandbox::Sandbox;

/// The number before `words` in a report.
#[track_caller]
fn number_before(words: &str, report: &str) -> usize {
    let before = report.split_once(words).expect(report).0;
    before
        .split_whitespace()
        .next_back()
        .unwrap()
        .parse()
        .unwrap()
}

fn noise(x: u32, y: u32) -> [u8; 4] {
    let mut random = fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y));
    [random.u8(..), random.u8(..), random.u8(..), 255]
}

fn globe() -> Gltf {
    let (positions, uvs, indices) = ball(64);
    Gltf::mesh(&positions, &indices).with_texture(&opaque_quarters(), &uvs)
}

#[test]
fn only_the_texels_that_faces_use_are_kept_and_they_stay_exact() {
    let sandbox = Sandbox::new();
    let uvs = UVS.map(|uv| uv.map(|along| (200.0 + 8.0 * along) / 512.0));
    sandbox.write(
        "a.glb",
        Gltf::textured(&picture(512, ImageFormat::Png, noise), uvs).glb(),
    );
    let seen = sandbox.look_at("a.glb", "");
    for (x, y) in (0..64).map(|index| (index % 8, index / 8)) {
        let [color @ .., _] = noise(200 + x, 200 + y);
        seen.has(
            [(x as f32 + 0.5) / 4.0 - 1.0, 1.0 - (y as f32 + 0.5) / 4.0],
            color,
        );
    }
    assert!(number_before("bytes of flash", &sandbox.notes("bake look.toml -o a.rs")) < 1500);
}

#[test]
fn faces_on_one_column_of_a_texture_keep_only_that() {
    let sandbox = Sandbox::new();
    let uvs = UVS.map(|[_, v]| [200.0 / 512.0, (300.0 + 8.0 * v) / 512.0]);
    sandbox.write(
        "a.glb",
        Gltf::textured(&picture(512, ImageFormat::Png, noise), uvs).glb(),
    );
    let seen = sandbox.look_at("a.glb", "");
    for y in 0..8 {
        let [color @ .., _] = noise(200, 300 + y);
        seen.has([0.9, 1.0 - (y as f32 + 0.5) / 4.0], color);
    }
    assert_eq!(
        number_before("×", &sandbox.notes("bake look.toml -o a.rs")),
        1
    );
}

#[test]
fn parts_with_the_same_faces_in_another_order_are_stored_once() {
    let sandbox = Sandbox::new();
    let meshes = |second: &str| {
        let materials = "newmtl a\nKd 1\nnewmtl b\nKd 1\nKe 1 0 0";
        let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1";
        sandbox.write("a.mtl", materials);
        sandbox.write(
            "a.obj",
            format!("mtllib a.mtl\n{corners}\nusemtl a\nf 1 2 3\nf 1 3 4\nusemtl b\n{second}"),
        );
        sandbox.run("bake a.obj -o a.rs");
        let rust = String::from_utf8(sandbox.read("a.rs")).unwrap();
        rust.matches("Mesh::new").count()
    };
    assert_eq!(meshes("f 3 4 1\nf 2 3 1"), 1);
    assert_eq!(meshes("f 4 3 1\nf 2 3 1"), 2);
}

#[test]
fn a_texture_is_no_finer_than_the_picture_can_show() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.glb",
        Gltf::textured(&picture(512, ImageFormat::Png, noise), UVS).glb(),
    );
    // The square covers 32×32 pixels.
    sandbox.look_at("a.glb", "");
    let side = number_before("×", &sandbox.notes("bake look.toml -o a.rs"));
    assert!((32..=64).contains(&side), "{side}");
}

#[test]
fn flat_colours_and_even_gradients_need_no_texture() {
    let sandbox = Sandbox::new();
    let in_srgb = |level: f32| (255.0 * (1.055 * level.powf(1.0 / 2.4) - 0.055)).round() as u8;
    let ramp = picture(256, ImageFormat::Png, |x, _| {
        [in_srgb(0.2 + 0.6 * (x as f32 + 0.5) / 256.0), 0, 0, 255]
    });
    let in_green = UVS.map(|[u, v]| [0.5 + u / 2.0, v / 2.0]);
    for (file, middle) in [
        (Gltf::textured(&opaque_quarters(), in_green), GREEN),
        (Gltf::textured(&ramp, UVS), [189, 0, 0]),
    ] {
        sandbox.write("a.glb", file.glb());
        sandbox.look_at("a.glb", "").has([0.0, 0.5], middle);
        assert!(!sandbox.notes("bake look.toml -o a.rs").contains("texture"));
    }
}

#[test]
fn a_simplified_ball_keeps_its_outline_and_its_colours() {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", globe().glb());
    let seen = sandbox.look(
        "object = [{ shape = 'mesh', file = 'a.glb', scale = 1.5 }]",
        "--triangles 300",
    );
    seen.has_quarters([RED, GREEN, BLUE, WHITE]);
    let Seen([picture, _]) = seen;
    for (x, y, pixel) in picture.enumerate_pixels() {
        let radius = (x as f32 - 31.5).hypot(y as f32 - 31.5) / 24.0;
        assert!(
            (0.92..1.0).contains(&radius) || (difference(pixel.0, BEHIND) == 0) == (radius >= 1.0),
            "{x}, {y}"
        );
    }
    let count = number_before(
        "triangles",
        &sandbox.notes("bake a.glb --triangles 300 -o a.rs"),
    );
    assert!((250..=300).contains(&count), "{count}");
}

#[test]
fn a_model_with_a_face_for_each_texel_keeps_its_texture_when_simplified() {
    let (sandbox, (positions, uvs, indices)) = (Sandbox::new(), ball(64));
    let stripes = picture(64, ImageFormat::Png, |_, y| {
        [255 * (y % 2) as u8, 0, 0, 255]
    });
    sandbox.write(
        "a.glb",
        Gltf::mesh(&positions, &indices)
            .with_texture(&stripes, &uvs)
            .glb(),
    );
    assert!(!sandbox.notes("bake a.glb -o a.rs").contains("texture"));
    assert!(
        sandbox
            .notes("bake a.glb --triangles 200 -o a.rs")
            .contains("textures of 64×64")
    );
}

#[test]
fn a_budget_of_flash_is_met_and_not_wasted() {
    let (sandbox, (positions, uvs, indices)) = (Sandbox::new(), ball(32));
    let mut file =
        Gltf::mesh(&positions, &indices).with_texture(&picture(256, ImageFormat::Png, noise), &uvs);
    sandbox.write("still.glb", file.glb());
    file.skin(&Vec::from_iter(
        uvs.iter().map(|&[_, v]| [v, 1.0 - v, 0.0, 0.0]),
    ));
    sandbox.write("bending.glb", file.glb());
    for (name, kibibytes) in [("still", 8), ("still", 40), ("bending", 60)] {
        let report = sandbox.notes(&format!("bake {name}.glb --flash {kibibytes}K -o a.rs"));
        let reported = number_before("bytes of flash", &report);
        assert!(
            (kibibytes * 700..=kibibytes * 1024).contains(&reported),
            "{report}"
        );
        let stored = String::from_utf8(sandbox.read("a.rs"))
            .unwrap()
            .matches("\\x")
            .count();
        assert!(
            (reported / 2..reported).contains(&stored),
            "{stored} of {report}"
        );
    }
    sandbox.refuses(
        "bake still.glb --flash 100 -o a.rs",
        &["does not fit in 100 bytes"],
    );
}

#[test]
fn a_texture_key_is_exact_unless_a_budget_shrinks_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "object = [{ shape = 'sphere', center = [0, 0, -2], radius = 1, material.texture = 't.png' }]");
    let bytes = |options: &str| {
        number_before(
            "bytes of flash",
            &sandbox.notes(&format!("bake a.toml -o a.rs{options}")),
        )
    };
    sandbox.write("t.png", opaque_quarters());
    assert_eq!(bytes("") / 1024, 64 * 64 / 1024);
    sandbox.write("t.png", picture(64, ImageFormat::Png, noise));
    assert_eq!(bytes("") / 1024, 3 * 64 * 64 / 1024);
    assert!((1500..=3000).contains(&bytes(" --flash 3000")));
}

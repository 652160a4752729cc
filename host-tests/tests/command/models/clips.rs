//! Poses, GIFs, and baked clips with the real compiler as their judge.

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use serde_json::json;

use super::writer::{CORNERS, Gltf, UVS};
use super::{BEHIND, BLUE, GREEN, RED, Seen, UNLIT, WHITE, opaque_quarters};
use crate::sandbox::{Sandbox, succeeded};

const TO_FIRST: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
const TO_SECOND: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

#[track_caller]
fn posed(file: &Gltf, keys: &str) -> Seen {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", file.glb());
    sandbox.look_at("a.glb", keys)
}

/// Asserts where the white square ends on the right.
#[track_caller]
fn assert_right_edge(file: &Gltf, keys: &str, x: f32) {
    posed(file, keys)
        .has([x - 0.04, 0.1], WHITE)
        .has([x + 0.04, 0.1], BEHIND);
}

fn sliding() -> Gltf {
    let (mut file, [start, end]) = (Gltf::square(), [[0.0; 3], [1.0, 0.0, 0.0]]);
    file.clip("step", 0, "translation", "STEP", &[start, end]);
    file.clip("linear", 0, "translation", "LINEAR", &[start, end]);
    // It leaves at 1 a second and arrives at rest: 1/2 + 2 × 1/8 at half time.
    file.clip(
        "spline",
        0,
        "translation",
        "CUBICSPLINE",
        &[start, start, end, start, end, start],
    );
    file
}

/// The right edge of the square follows the second joint.
fn skinned() -> Gltf {
    let mut file = Gltf::square();
    file.skin(&[TO_FIRST, TO_SECOND, TO_SECOND, TO_FIRST]);
    file
}

#[test]
fn each_interpolation_has_the_node_where_gltf_says() {
    for (keys, x) in [
        ("", 1.0),
        ("clip = 'step', time = 1", 1.0),
        ("clip = 1, time = 1", 1.5),
        ("clip = 'spline', time = 1", 1.75),
    ] {
        assert_right_edge(&sliding(), keys, x);
    }
    posed(&sliding(), "clip = 'linear', time = 99")
        .has([-0.1, 0.0], BEHIND)
        .has([0.1, 0.0], WHITE);
}

#[test]
fn a_child_turns_with_its_parent_through_a_node_that_never_moves() {
    let mut file = Gltf::textured(&opaque_quarters(), UVS);
    file.json["nodes"] =
        json!([{ "children": [1] }, { "translation": [1, 0, 0], "children": [2] }, { "mesh": 0 }]);
    file.clip(
        "turn",
        0,
        "rotation",
        "LINEAR",
        &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]],
    );
    posed(&file, "clip = 'turn', time = 1, translate = [0, -1, 0]")
        .has_quarters([GREEN, WHITE, RED, BLUE]);
}

#[test]
fn nearly_half_a_turn_goes_the_shorter_way() {
    let mut file = Gltf::textured(&opaque_quarters(), UVS);
    let just_past_half = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, -1e-10]];
    file.clip("turn", 0, "rotation", "LINEAR", &just_past_half);
    posed(&file, "clip = 'turn', time = 1").has_quarters([BLUE, RED, WHITE, GREEN]);
}

#[test]
fn a_skin_and_a_morph_stretch_the_square() {
    assert_right_edge(&skinned(), "", 1.0);
    assert_right_edge(&skinned(), "clip = 'pull', time = 1", 1.5);
    posed(&skinned(), "clip = 'pull', time = 1").has([-0.9, 0.0], WHITE);

    let mut morphed = Gltf::square();
    let offsets =
        [0.0, 1.0].map(|factor| morphed.floats(&CORNERS.map(|[x, ..]| [factor * x, 0.0, 0.0])));
    morphed.primitive()["targets"] =
        json!([{ "POSITION": offsets[0] }, { "POSITION": offsets[1] }]);
    morphed.json["meshes"][0]["weights"] = json!([1, -0.5]);
    morphed.clip(
        "swell",
        0,
        "weights",
        "LINEAR",
        &[[0.0], [0.0], [0.0], [1.0]],
    );
    assert_right_edge(&morphed, "", 0.5);
    assert_right_edge(&morphed, "clip = 'swell', time = 0.5", 1.25);
}

#[test]
fn a_skin_that_bends_nothing_needs_no_frames() {
    let (sandbox, mut rigid) = (Sandbox::new(), Gltf::square());
    rigid.skin(&[TO_SECOND; 4]);
    assert_right_edge(&rigid, "clip = 'pull', time = 1", 1.5);
    sandbox.write("rigid.glb", rigid.glb());
    sandbox.write("soft.glb", skinned().glb());
    assert!(
        !sandbox
            .notes("bake rigid.glb -o a.rs")
            .contains("baked ahead")
    );
    assert!(
        sandbox
            .notes("bake soft.glb -o a.rs")
            .contains("24 frames baked ahead")
    );
}

#[test]
fn a_part_that_is_scaled_to_nothing_is_not_seen() {
    let mut file = Gltf::square();
    file.clip("vanish", 0, "scale", "LINEAR", &[[1.0; 3], [0.0; 3]]);
    let Seen(pictures) = posed(&file, "clip = 0, time = 2");
    assert!(
        pictures
            .iter()
            .all(|picture| picture.pixels().all(|pixel| pixel.0 == BEHIND))
    );
}

#[test]
fn a_gif_plays_the_clip_once_at_twenty_frames_a_second() {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", sliding().glb());
    sandbox.write(
        "a.toml",
        format!("{UNLIT}object = [{{ shape = 'mesh', file = 'a.glb' }}]"),
    );
    sandbox.run("render a.toml --clip linear -o a.gif");
    let frames = GifDecoder::new(std::io::Cursor::new(sandbox.read("a.gif")))
        .unwrap()
        .into_frames();
    let left_edge = |frame: image::Frame| {
        (0..64)
            .position(|x| frame.buffer()[(x, 30)][0] > 200)
            .unwrap()
    };
    let edges: Vec<_> = frames.map(|frame| left_edge(frame.unwrap())).collect();
    assert_eq!(
        (edges.len(), edges[0], edges[10], edges[20], edges[30]),
        (40, 16, 20, 24, 28)
    );
}

#[test]
fn an_unknown_clip_gets_the_list_of_those_that_there_are() {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", sliding().glb());
    sandbox.write(
        "a.toml",
        "[[object]]\nshape = 'mesh'\nfile = 'a.glb'\nclip = 3\n",
    );
    let list = r#"["step", "linear", "spline"]"#;
    sandbox.refuses("render a.toml -o a.png", &["a.toml:4", "no clip 3", list]);
    sandbox.refuses(
        "render a.glb --clip run -o a.gif",
        &["no clip \"run\"", list],
    );
}

const MAIN: &str = r#"
#![deny(warnings)]
use embedded_raytracer::{Source, Strips, ToPicture, encoder::RGB888, layout::BigEndian};
mod scene;

fn main() {
    let mut objects = scene::OBJECTS;
    scene::RIG.play("Say \"Hi\" \\ Now", 3.0, &mut objects).unwrap();
    scene::RIG_2.play("pull", 1.0, &mut objects).unwrap();
    let mut storage = Box::new(scene::SceneStorage::new());
    let frame = storage.prepare(&scene::SCENE.with_objects(&objects)).unwrap();
    let (mut bytes, mut buffer) = (Vec::new(), [0; 8 * 64 * 3]);
    for area in Strips::new(frame.size(), 8) {
        bytes.extend(frame.picture(RGB888).render_bytes(area, BigEndian, &mut buffer).unwrap().data());
    }
    std::fs::write("played.rgb", bytes).unwrap();
}
"#;

#[test]
fn baked_clips_compile_and_play_the_poses_that_render_shows() {
    let (sandbox, mut turning) = (Sandbox::new(), Gltf::textured(&opaque_quarters(), UVS));
    turning.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "translation": [1, 1, 1], "children": [2] }, { "mesh": 0 }]);
    turning.clip(
        "Say \"Hi\" \\ Now",
        0,
        "rotation",
        "LINEAR",
        &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]],
    );
    turning.clip("other", 2, "scale", "STEP", &[[1.0; 3], [2.0; 3]]);
    sandbox.write("turning.glb", turning.glb());
    sandbox.write("soft.glb", skinned().glb());
    let objects = |pose: &str| {
        format!(
            "object = [
              {{ shape = 'sphere', center = [-1, -1, 0], radius = 0.5 }},
              {{ shape = 'mesh', file = 'turning.glb', scale = 0.5, translate = [-0.5, 0.5, 0], {pose} }},
              {{ shape = 'mesh', file = 'soft.glb', scale = 0.5, translate = [1, -1, 0], material.color = [1, 0, 0], {pose} }},
            ]"
        )
    };
    sandbox.write("rest.toml", format!("{UNLIT}{}", objects("")));
    sandbox.write("src/main.rs", MAIN);
    sandbox.run("bake rest.toml --number f32 -o src/scene.rs");
    succeeded(sandbox.cargo("run", toml::Table::new()).output().unwrap());
    let Seen([rendered, _]) = sandbox.look(&objects("clip = 0, time = 1"), "");
    assert!(sandbox.read("played.rgb") == *rendered.as_raw());
}

//! Models that are cut off, damaged or past a limit.

use embedded_raytracer_host::render::{Settings, render};
use embedded_raytracer_host::stage::{Overrides, Stage};
use image::ImageFormat;
use serde_json::{Value, json};

use super::ply_and_3mf::{binary_ply, ply_header};
use super::writer::{Gltf, UVS, package, sheet, square_mesh};
use super::{MAPPED_OBJ, opaque_quarters, picture, quarters};
use crate::sandbox::{Sandbox, assert_refused};

/// Asserts that a file is refused for `cause`, where there is a shell within a gibibyte.
#[track_caller]
fn assert_refusal(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    let arguments = format!("bake {name} -o a.rs");
    #[cfg(unix)]
    let output = sandbox.run_limited("ulimit -v 1048576", &arguments);
    #[cfg(not(unix))]
    let output = sandbox.command(&arguments).output().unwrap();
    assert_refused(output, &[name, cause]);
}

fn with_everything() -> Gltf {
    let mut file = Gltf::textured(&quarters(ImageFormat::Png, [255, 0, 255, 255]), UVS);
    file.material()["alphaMode"] = "MASK".into();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    file.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    file.skin(&[[0.5, 0.5, 0.0, 0.0]; 4]);
    file.clip("swell", 0, "weights", "STEP", &[[0.0], [1.0]]);
    file
}

fn square_3mf(first_triangle: &str) -> Vec<u8> {
    let colors = "<m:colorgroup id='2'><m:color color='#00FF00'/></m:colorgroup>";
    let object = format!(
        "{colors}<object id='1'>{}</object>",
        square_mesh([first_triangle, ""])
    );
    package(&sheet(&object, "<item objectid='1'/>"), &[])
}

#[test]
fn each_fault_of_a_gltf_file_is_named() {
    let cases = [
        ("/nodes/2", json!({ "children": [1] }), "cycle"),
        ("/nodes/0", json!({ "children": [2] }), "two parents"),
        ("/nodes/0/mesh", json!(7), "mesh index 7 is out of range"),
        (
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(99),
            "accessor index 99 is out of range",
        ),
        (
            "/accessors/0/count",
            json!(3),
            "vertex index 3 is out of range",
        ),
        ("/accessors/0/count", json!(5), "runs past the end"),
        (
            "/accessors/1/count",
            json!(4_000_000_000u32),
            "the limit is 4000000",
        ),
        ("/skins/0/joints", json!([1]), "joint index is out of range"),
        (
            "/images/0",
            json!({ "uri": "gone.png" }),
            "\"gone.png\" is missing",
        ),
        (
            "/images/0",
            json!({ "uri": "https://example.invalid/a.png" }),
            "not fetched from the network",
        ),
        ("/images/0", json!({ "bufferView": 0 }), "not a PNG, JPEG"),
        ("/asset/version", json!("1.0"), "export it as glTF 2.0"),
    ];
    for (place, value, cause) in cases {
        let mut file = with_everything();
        *file.json.pointer_mut(place).unwrap() = value;
        assert_refusal("a.glb", file.glb(), cause);
    }
}

#[test]
fn compression_gets_advice_and_an_unknown_file_the_list_of_formats() {
    for (extension, name) in [
        ("KHR_draco_mesh_compression", "Draco"),
        ("EXT_meshopt_compression", "meshopt"),
        ("KHR_texture_basisu", "KTX2"),
    ] {
        let mut file = Gltf::square();
        file.json["extensionsRequired"] = json!([extension]);
        assert_refusal("a.glb", file.glb(), name);
        assert_refusal("a.glb", file.glb(), "Export it without");
    }
    assert_refusal(
        "a.fbx",
        b"Kaydara FBX Binary  \0\x1a\0",
        ".glb, .gltf, .obj, .stl, .ply and .3mf",
    );
}

#[test]
fn each_fault_of_a_ply_or_3mf_file_is_named() {
    let header = ply_header("ascii", "", "");
    assert_refusal(
        "a.ply",
        format!("{header}{}3 0 1 4\n", "0 0 0\n".repeat(4)),
        "index out of range",
    );
    assert_refusal(
        "a.ply",
        header.replace("face 1", "face 0"),
        "points cannot be shown",
    );
    assert_refusal(
        "a.ply",
        header.replace("vertex 4", "vertex 4000000000"),
        "the limit is",
    );
    assert_refusal("a.3mf", square_3mf("pid='2' p1='1'"), "index out of range");
    let with_components = |id: u32, other: u32| {
        format!(
            "<object id='{id}'><components>{}</components></object>",
            format!("<component objectid='{other}'/>").repeat(2)
        )
    };
    assert_refusal(
        "a.3mf",
        package(&sheet(&with_components(1, 1), "<item objectid='1'/>"), &[]),
        "contains itself",
    );
    let doubling =
        String::from_iter((1..40).map(|id| with_components(id, id + 1))) + "<object id='40'/>";
    assert_refusal(
        "a.3mf",
        package(&sheet(&doubling, "<item objectid='1'/>"), &[]),
        "the limit is",
    );
}

#[test]
fn what_would_unpack_past_a_limit_is_refused_before_it_does() {
    // The size of the last file, in the archive's directory (APPNOTE.TXT 4.3.12).
    let mut archive = square_3mf("");
    let entry = archive
        .windows(4)
        .rposition(|word| word == b"PK\x01\x02")
        .unwrap();
    archive[entry + 24..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
    assert_refusal("a.3mf", &archive, "unpacks to more than the limit");
    archive[entry + 24..][..4].copy_from_slice(&100u32.to_le_bytes());
    assert_refusal("a.3mf", &archive, "damaged");

    // The width and the height of a BMP file.
    let mut huge = picture(1, ImageFormat::Bmp, |_, _| [0; 4]);
    huge[18..26].copy_from_slice([20_000u32.to_le_bytes(); 2].as_flattened());
    assert_refusal("a.glb", Gltf::textured(&huge, UVS).glb(), "the limit is");

    let mut endless = with_everything();
    endless.json["animations"][0]["samplers"][0]["input"] = endless.floats(&[[0.0], [1e30]]).into();
    assert_refusal("a.glb", endless.glb(), "the limit is");
}

/// Whether a file gives a picture. It must not panic.
fn is_shown(sandbox: &Sandbox, name: &str, bytes: impl AsRef<[u8]>) -> bool {
    sandbox.write(name, bytes);
    let overrides = Overrides {
        size: Some((8, 8)),
        ..Overrides::default()
    };
    let stage = Stage::load(&sandbox.path(name), overrides, &mut Vec::new());
    stage
        .and_then(|stage| render(&stage, &Settings::default()))
        .is_ok()
}

#[test]
fn a_file_that_is_cut_off_is_refused_and_a_changed_byte_causes_no_panic() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(13));
    sandbox.write("t.png", opaque_quarters());
    sandbox.write("a.mtl", "newmtl m\nmap_Kd -s 2 2 t.png\nmap_d t.png\n");
    let files = [
        ("a.glb", with_everything().glb()),
        (
            "a.ply",
            binary_ply("binary_little_endian", u32::to_le_bytes),
        ),
        ("a.3mf", square_3mf("pid='2' p1='0'")),
        ("a.obj", MAPPED_OBJ.into()),
    ];
    for (name, bytes) in files {
        assert!(is_shown(&sandbox, name, &bytes), "{name}");
        for _ in 0..200 {
            let (at, mut changed) = (random.usize(..bytes.len()), bytes.clone());
            // Nothing in an OBJ file says how long it is.
            assert!(
                !is_shown(&sandbox, name, &bytes[..at]) || name == "a.obj",
                "{name} cut at {at}"
            );
            changed[at] = random.u8(..);
            is_shown(&sandbox, name, changed);
        }
    }
}

#[test]
fn no_value_in_the_place_of_another_in_a_gltf_file_causes_a_panic() {
    fn places(value: &Value, place: String) -> Vec<String> {
        let children: Vec<_> = match value {
            Value::Array(items) => items
                .iter()
                .enumerate()
                .map(|(index, item)| (index.to_string(), item))
                .collect(),
            Value::Object(items) => items
                .iter()
                .map(|(key, item)| (key.clone(), item))
                .collect(),
            _ => Vec::new(),
        };
        let below = children
            .into_iter()
            .flat_map(|(step, child)| places(child, format!("{place}/{step}")));
        below
            .chain((!place.is_empty()).then(|| place.clone()))
            .collect()
    }
    let (sandbox, whole) = (Sandbox::new(), with_everything());
    let mut outcomes = [0, 0];
    for place in places(&whole.json, String::new()) {
        for value in [
            json!(0),
            json!(3),
            json!(u64::MAX),
            json!(-1e38),
            json!([]),
            json!({}),
            json!("VEC2"),
            Value::Null,
        ] {
            let mut file = whole.clone();
            *file.json.pointer_mut(&place).unwrap() = value;
            outcomes[usize::from(is_shown(&sandbox, "a.glb", file.glb()))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

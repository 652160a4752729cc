//! glTF's containers, accessors, nodes and materials.

use base64::Engine;
use embedded_raytracer_host::model::Model;
use image::ImageFormat;
use serde_json::json;

use super::writer::{CORNERS, Gltf, UVS, float_bytes};
use super::{BEHIND, BLUE, GREEN, RED, Seen, WHITE, opaque_quarters, quarters};
use crate::sandbox::Sandbox;

#[track_caller]
fn look_at(file: &Gltf) -> Seen {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", file.glb());
    sandbox.look_at("a.glb", "")
}

fn load(file: &Gltf) -> Model {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", file.glb());
    Model::load(&sandbox.path("a.glb")).unwrap()
}

fn corners(file: &Gltf) -> Vec<[[f32; 3]; 3]> {
    load(file).triangles().map(|face| face.corners).collect()
}

#[test]
fn data_may_be_embedded_or_in_files_beside_the_model() {
    let (sandbox, mut file) = (Sandbox::new(), Gltf::textured(&opaque_quarters(), UVS));
    sandbox.write("a.glb", file.glb());
    let digits = base64::engine::general_purpose::STANDARD.encode(&file.buffer);
    sandbox.write(
        "b.gltf",
        file.text(Some(&format!(
            "data:application/octet-stream;base64,{digits}"
        ))),
    );
    file.json["images"][0] = json!({ "uri": "maps/My%20Map.png" });
    sandbox.write(
        "c.gltf",
        format!("\u{feff}{}", file.text(Some("the%20data.bin"))),
    );
    sandbox.write("the data.bin", &file.buffer);
    sandbox.write("Maps/my map.png", opaque_quarters());
    for name in ["a.glb", "b.gltf", "c.gltf"] {
        sandbox
            .look_at(name, "")
            .has_quarters([RED, GREEN, BLUE, WHITE]);
    }
}

#[test]
fn interleaved_sparse_and_quantized_accessors_give_the_same_square() {
    let mut interleaved = Gltf::square();
    let view = interleaved.view(&float_bytes(&CORNERS.map(|[x, y, z]| [7.0, x, y, z, 7.0])));
    interleaved.json["bufferViews"][view]["byteStride"] = 20.into();
    interleaved.json["accessors"][0]["bufferView"] = view.into();
    interleaved.json["accessors"][0]["byteOffset"] = 4.into();

    let mut sparse = Gltf::mesh(
        &[CORNERS[0], [9.0; 3], CORNERS[2], [9.0; 3]],
        &[0, 1, 2, 0, 2, 3],
    );
    sparse.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": { "bufferView": sparse.view(&[1, 3]), "componentType": 5121 },
        "values": { "bufferView": sparse.view(&float_bytes(&[CORNERS[1], CORNERS[3]])) },
    });

    let mut quantized = Gltf::square();
    let bytes = CORNERS.map(|corner| corner.map(|along| (along * 127.0) as i8 as u8));
    let positions = quantized.accessor(bytes.as_flattened(), 5120, "VEC3", 4);
    quantized.json["accessors"][positions]["normalized"] = true.into();
    quantized.primitive()["attributes"]["POSITION"] = positions.into();

    for file in [interleaved, sparse, quantized] {
        assert_eq!(
            corners(&file),
            [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|index| CORNERS[index]))
        );
    }
}

#[test]
fn strips_fans_and_mirrored_nodes_still_face_the_front() {
    let (mut strip, mut fan, mut mirrored) = (
        Gltf::mesh(&CORNERS, &[0, 1, 3, 2]),
        Gltf::mesh(&CORNERS, &[0, 1, 2, 3]),
        Gltf::square(),
    );
    strip.primitive()["mode"] = 5.into();
    fan.primitive()["mode"] = 6.into();
    mirrored.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    for file in [strip, fan, mirrored] {
        let area = |[a, b, c]: [[f32; 3]; 3]| {
            ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
        };
        assert_eq!(
            Vec::from_iter(corners(&file).into_iter().map(area)),
            [2.0, 2.0]
        );
    }
}

#[test]
fn a_node_is_scaled_turned_and_moved_and_then_follows_its_parent() {
    let mut file = Gltf::textured(&opaque_quarters(), UVS);
    let quarter_turn = [0.0, 0.0, 0.5f32.sqrt(), 0.5f32.sqrt()];
    file.json["nodes"] = json!([
        { "mesh": 0, "scale": [1, 0.5, 1], "rotation": quarter_turn, "translation": [1, 0, 0] },
        { "children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] },
        { "mesh": 0, "name": "in no scene" },
    ]);
    file.json["scenes"] = json!([{}, { "nodes": [1] }]);
    file.json["scene"] = 1.into();
    look_at(&file)
        .has([0.75, 0.5], RED)
        .has([0.75, 1.5], GREEN)
        .has([1.25, 0.5], BLUE)
        .has([0.25, 0.5], BEHIND);
}

#[test]
fn the_colour_is_the_product_of_factor_texture_and_vertex_colour() {
    let mut file = Gltf::textured(&opaque_quarters(), UVS);
    file.pbr()["baseColorFactor"] = json!([0.5, 1, 1, 1]);
    file.attribute("COLOR_0", &[[0.5, 0.5, 1.0]; 4]);
    // A quarter is 137 in sRGB, and a half 188.
    look_at(&file).has_quarters([[137, 0, 0], [0, 188, 0], BLUE, [137, 188, 255]]);
}

#[test]
fn each_wrap_mode_shows_its_texels_beyond_the_edge() {
    // From 1 to 2 along u, and a hundred widths further, where a mirrored texture is the same.
    for start in [1.0, 101.0] {
        for (mode, colors) in [
            (10497, [RED, GREEN, BLUE, WHITE]),
            (33071, [GREEN, GREEN, WHITE, WHITE]),
            (33648, [GREEN, RED, WHITE, BLUE]),
        ] {
            let mut file = Gltf::textured(&opaque_quarters(), UVS.map(|[u, v]| [u + start, v]));
            file.json["samplers"][0]["wrapS"] = mode.into();
            look_at(&file).has_quarters(colors);
        }
    }
}

#[test]
fn a_texture_may_repeat_many_times_on_one_face() {
    // Sixteen repeats on 32 pixels: each pixel is one half of the picture.
    let seen = look_at(&Gltf::textured(
        &opaque_quarters(),
        UVS.map(|[u, v]| [16.0 * u + 20.0, v]),
    ));
    for column in 0..32 {
        seen.has(
            [(column as f32 + 0.5) / 16.0 - 1.0, 0.5],
            [RED, GREEN][column % 2],
        );
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let mut file = Gltf::textured(&opaque_quarters(), [[0.0; 2]; 4]);
    file.attribute("TEXCOORD_1", &UVS.map(|[u, v]| [2.0 * u, v]));
    // The coordinates turn counter-clockwise, so the picture turns clockwise.
    let transform = json!({ "texCoord": 1, "scale": [0.5, 1], "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 1] });
    file.pbr()["baseColorTexture"]["extensions"] = json!({ "KHR_texture_transform": transform });
    look_at(&file).has_quarters([BLUE, RED, WHITE, GREEN]);
}

#[test]
fn alpha_counts_only_as_its_mode_says() {
    let picture = quarters(ImageFormat::Png, [255, 0, 100, 255]);
    let (opaque, mut masked, mut lenient) = [0; 3].map(|_| Gltf::textured(&picture, UVS)).into();
    look_at(&opaque).has_quarters([RED, GREEN, BLUE, WHITE]);
    masked.material()["alphaMode"] = "MASK".into();
    look_at(&masked).has_quarters([RED, BEHIND, BEHIND, WHITE]);
    lenient.material()["alphaMode"] = "MASK".into();
    lenient.material()["alphaCutoff"] = 0.3.into();
    look_at(&lenient).has_quarters([RED, BEHIND, BLUE, WHITE]);

    // Half of red, and half of the background's 0.051, 0.117 and 0.216.
    let mut blended = Gltf::square();
    blended.material()["alphaMode"] = "BLEND".into();
    blended.pbr()["baseColorFactor"] = json!([1, 0, 0, 0.5]);
    look_at(&blended).has([0.3, 0.1], [192, 68, 92]);
}

#[test]
fn only_a_polished_metal_is_a_mirror() {
    let material = |pbr| {
        let mut file = Gltf::square();
        *file.pbr() = pbr;
        load(&file).material(0).clone()
    };
    let (default, plastic, chrome) = [
        json!({}),
        json!({ "metallicFactor": 0, "roughnessFactor": 0.1 }),
        json!({ "roughnessFactor": 0.1 }),
    ]
    .map(material)
    .into();
    assert_eq!(
        [default.metal, plastic.metal, chrome.metal],
        [false, false, true]
    );
    assert!(default.specular == 0.0 && plastic.specular > 0.0);
}

#[test]
fn all_that_is_not_shown_is_in_one_warning() {
    let (sandbox, mut file) = (Sandbox::new(), Gltf::textured(&opaque_quarters(), UVS));
    sandbox.write("plain.glb", file.glb());
    assert_eq!(sandbox.notes("render plain.glb -o a.png"), "");

    file.material()["normalTexture"] = json!({ "index": 0 });
    file.json["extensionsUsed"] = json!(["KHR_materials_sheen", "KHR_texture_transform"]);
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    file.json["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(lines);
    sandbox.write("a.glb", file.glb());
    assert_eq!(
        sandbox.notes("render a.glb -o a.png"),
        "warning: a.glb: not shown: KHR_materials_sheen, normal maps, points and lines\n"
    );
}

#[test]
fn the_alpha_of_vertex_colours_gets_a_warning_if_the_material_blends() {
    let mut file = Gltf::textured(&opaque_quarters(), UVS);
    file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[1.0, 1.0, 1.0, 0.5]; 4]).into();
    assert_eq!(load(&file).warning("a.glb".as_ref()), None);
    file.material()["alphaMode"] = "BLEND".into();
    let warning = load(&file).warning("a.glb".as_ref()).unwrap();
    assert!(warning.contains("alpha of vertex colours"), "{warning}");
}

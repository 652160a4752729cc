//! PLY and 3MF files with their colours.

use image::ImageFormat;

use super::writer::{CORNERS, package, sheet, square_mesh};
use super::{BEHIND, BLUE, GREEN, RED, WHITE, opaque_quarters, quarters};
use crate::sandbox::Sandbox;

/// The square, with these further lines in the header for its vertices and for its face.
pub fn ply_header(format: &str, of_vertices: &str, of_face: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment TextureFile t.png\nCreated by a tool\nelement vertex 4
property float x\nproperty float y\nproperty float z\n{of_vertices}element face 1
property list uchar int vertex_indices\n{of_face}end_header\n"
    )
}

pub fn binary_ply(format: &str, word: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let mut bytes = ply_header(format, colors, "").into_bytes();
    for corner in CORNERS {
        bytes.extend(
            corner
                .into_iter()
                .flat_map(|along| word(along.to_bits()))
                .chain([255, 128, 0]),
        );
    }
    bytes.extend([4].into_iter().chain((0..4).flat_map(word)));
    bytes
}

fn text_ply(of_vertices: &str, values: [&str; 4], of_face: &str, face: &str) -> String {
    let vertices = CORNERS
        .iter()
        .zip(values)
        .map(|([x, y, z], more)| format!("{x} {y} {z} {more}\n"));
    format!(
        "{}{}\n4 0 1 2 3 {face}",
        ply_header("ascii", of_vertices, of_face),
        String::from_iter(vertices)
    )
}

#[test]
fn every_encoding_of_ply_gives_the_same_orange_square() {
    let floats = "property float red\nproperty float green\nproperty float blue\n";
    let files = [
        binary_ply("binary_little_endian", u32::to_le_bytes),
        binary_ply("binary_big_endian", u32::to_be_bytes),
        text_ply(floats, ["1. .502 0"; 4], "", "")
            .replace('\n', "\r\n")
            .into(),
        text_ply("", [""; 4], &floats.replace("float", "uchar"), "255 128 0").into(),
    ];
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.write("a.ply", file);
        sandbox
            .look_at("a.ply", "")
            .has_quarters([[255, 128, 0]; 4]);
    }
}

#[test]
fn a_ply_has_texture_coordinates_on_its_vertices_or_its_faces() {
    let sandbox = Sandbox::new();
    sandbox.write("t.png", opaque_quarters());
    for file in [
        text_ply(
            "property float s\nproperty float t\n",
            ["0 0", "1 0", "1 1", "0 1"],
            "",
            "",
        ),
        text_ply(
            "",
            [""; 4],
            "property list uchar float texcoord\n",
            "8 0 0 1 0 1 1 0 1",
        ),
    ] {
        sandbox.write("a.ply", file);
        sandbox
            .look_at("a.ply", "")
            .has_quarters([RED, GREEN, BLUE, WHITE]);
    }
}

const COLORS: &str = "<basematerials id='1'><base name='a' displaycolor='#FF0000'/></basematerials>
    <m:colorgroup id='2'><m:color color='#00FF00FF'/><m:color color='#0000ff'/></m:colorgroup>";

#[test]
fn a_3mf_triangle_has_its_own_colour_or_its_objects() {
    let sandbox = Sandbox::new();
    let object = format!(
        "<object id='3' pid='1' pindex='0'>{}</object>",
        square_mesh(["pid='2' p1='1'", ""])
    );
    sandbox.write(
        "a.3mf",
        package(
            &sheet(&format!("{COLORS}{object}"), "<item objectid='3'/>"),
            &[],
        ),
    );
    sandbox
        .look_at("a.3mf", "")
        .has([0.5, -0.5], BLUE)
        .has([-0.5, 0.5], RED);
}

#[test]
fn colours_painted_in_a_slicer_get_a_warning() {
    let sandbox = Sandbox::new();
    for attribute in ["paint_color='8'", "slic3rpe:mmu_segmentation='8'"] {
        let object = format!("<object id='1'>{}</object>", square_mesh([attribute, ""]));
        sandbox.write(
            "a.3mf",
            package(&sheet(&object, "<item objectid='1'/>"), &[]),
        );
        assert!(
            sandbox
                .notes("render a.3mf -o a.png")
                .contains("painted in a slicer"),
            "{attribute}"
        );
    }
}

#[test]
fn components_from_other_parts_of_the_package_are_placed_by_both_transforms() {
    let sandbox = Sandbox::new();
    let part = sheet(
        &format!(
            "{COLORS}<object id='7' pid='2' pindex='0'>{}</object>",
            square_mesh(["", ""])
        ),
        "",
    );
    let component = |x| {
        format!(
            "<component objectid='7' p:path='/3D/part.model' transform='0.5 0 0 0 0.5 0 0 0 1 {x} 0 0'/>"
        )
    };
    let whole = format!(
        "<object id='1'><components>{}{}</components></object>",
        component(-1),
        component(1)
    );
    let model = sheet(
        &whole,
        "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 0 1 0'/>",
    );
    sandbox.write(
        "a.3mf",
        package(&model, &[("3D/part.model", part.as_bytes())]),
    );
    sandbox
        .look_at("a.3mf", "")
        .has([-1.0, 1.0], GREEN)
        .has([1.0, 1.0], GREEN)
        .has([0.0, 1.0], BEHIND)
        .has([1.0, 0.0], BEHIND);
}

#[test]
fn a_3mf_texture_lies_over_the_colour_beneath_it() {
    let resources = format!(
        "{COLORS}<m:texture2d id='3' path='/3D/t.png' contenttype='image/png'/>
        <m:texture2dgroup id='4' texid='3'><m:tex2coord u='0' v='0'/><m:tex2coord u='1' v='0'/>
          <m:tex2coord u='1' v='1'/><m:tex2coord u='0' v='1'/></m:texture2dgroup>
        <m:multiproperties id='5' pids='2 4'><m:multi pindices='1'/><m:multi pindices='1 1'/>
          <m:multi pindices='1 2'/><m:multi pindices='1 3'/></m:multiproperties>"
    );
    let (sandbox, picture) = (
        Sandbox::new(),
        quarters(ImageFormat::Png, [255, 0, 255, 255]),
    );
    for (group, second) in [(4, GREEN), (5, BLUE)] {
        let mesh = square_mesh([
            &format!("pid='{group}' p1='0' p2='1' p3='2'"),
            &format!("pid='{group}' p1='0' p2='2' p3='3'"),
        ]);
        let model = sheet(
            &format!("{resources}<object id='6'>{mesh}</object>"),
            "<item objectid='6'/>",
        );
        sandbox.write("a.3mf", package(&model, &[("3D/t.png", &picture)]));
        sandbox
            .look_at("a.3mf", "")
            .has_quarters([RED, second, BLUE, WHITE]);
    }
}

#[test]
fn names_in_a_3mf_package_have_no_case() {
    let object = format!("<object id='7'>{}</object>", square_mesh(["", ""]));
    let model = sheet("", "<item objectid='7' p:path='/3d/PART.model'/>");
    let (sandbox, part) = (Sandbox::new(), sheet(&object, ""));
    sandbox.write(
        "a.3mf",
        package(&model, &[("3D/part.model", part.as_bytes())]),
    );
    sandbox.look_at("a.3mf", "").has_quarters([WHITE; 4]);
}

#[test]
fn only_an_alpha_that_would_show_gets_a_warning() {
    let sandbox = Sandbox::new();
    for (alpha, is_warned) in [("0", false), ("128", true), ("255", false)] {
        sandbox.write(
            "a.ply",
            text_ply("property uchar alpha\n", [alpha; 4], "", ""),
        );
        assert_eq!(
            sandbox.notes("render a.ply -o a.png").contains("alpha"),
            is_warned
        );
    }
}

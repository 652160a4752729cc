//! The colours of OBJ files, holes, and how a lone model is shown.

use embedded_raytracer_host::model::Model;
use image::ImageFormat;

use super::writer::{package, sheet, square_mesh};
use super::{BEHIND, BLUE, GREEN, MAPPED_OBJ, RED, WHITE, opaque_quarters, picture, quarters};
use crate::sandbox::{SQUARE_OBJ, Sandbox};

fn sandbox_with(statements: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", MAPPED_OBJ);
    sandbox.write("a.mtl", format!("newmtl m\n{statements}\n"));
    sandbox
}

#[test]
fn a_texture_takes_the_place_of_kd_however_it_is_named() {
    let cases = [
        ("t.png", "t.png", ImageFormat::Png),
        (
            "-bm 1 -clamp on my map.jpg",
            "my map.jpg",
            ImageFormat::Jpeg,
        ),
        ("C:\\Users\\me\\T.BMP", "textures/t.bmp", ImageFormat::Bmp),
        (".\\maps\\t.png # a comment", "maps/t.png", ImageFormat::Png),
    ];
    for (statement, file, format) in cases {
        let sandbox = sandbox_with(&format!("Kd 0 0 0\nmap_Kd {statement}"));
        sandbox.write(file, quarters(format, [255; 4]));
        sandbox
            .look_at("a.obj", "")
            .has_quarters([RED, GREEN, BLUE, WHITE]);
    }
}

#[test]
fn an_object_with_a_colour_of_its_own_hides_the_models() {
    let sandbox = sandbox_with("map_Kd t.png");
    sandbox.write("t.png", opaque_quarters());
    sandbox
        .look_at("a.obj", "material.color = [0, 1, 0]")
        .has_quarters([GREEN; 4]);
}

#[test]
fn a_missing_texture_or_material_is_named_and_the_rest_is_shown() {
    let sandbox = sandbox_with("map_Kd C:\\tex\\\nKd 1 0 0");
    sandbox.look_at("a.obj", "").has_quarters([RED; 4]);
    assert!(
        sandbox
            .notes("render a.obj -o a.png")
            .contains("C:\\tex\\ is missing")
    );
    sandbox.write("b.obj", MAPPED_OBJ.replace("usemtl m", "usemtl steel"));
    assert!(sandbox.notes("render b.obj -o a.png").contains("\"steel\""));
}

#[test]
fn a_texture_index_out_of_range_matters_only_under_a_texture() {
    let sandbox = sandbox_with("Kd 1 0 0");
    sandbox.write("a.obj", MAPPED_OBJ.replace("4/4", "4/5"));
    sandbox.look_at("a.obj", "").has_quarters([RED; 4]);
    sandbox.write("a.mtl", "newmtl m\nmap_Kd t.png\n");
    sandbox.refuses(
        "render a.obj -o a.png",
        &["line 11", "texture index out of range"],
    );
}

#[test]
fn names_survive_comments_escapes_and_code_pages() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my box.mtl",
        b"newmtl \xe7\xe5\nKd 0 1 0\nnewmtl \xea\xf0\nKd 1 0 0\n",
    );
    let statements = b"mtllib my\\ box.mtl\nusemtl \xe7\xe5 # a comment\n";
    sandbox.write("a.obj", [&statements[..], SQUARE_OBJ.as_bytes()].concat());
    sandbox.look_at("a.obj", "").has_quarters([GREEN; 4]);
}

#[test]
fn vertex_colours_are_srgb_and_blend_in_linear_light() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.obj",
        "v -2 -2 0 1 0 0.5\nv 2 -2 0 0 1 0.5\nv 2 2 0 0 1 0.5\nv -2 2 0 1 0 0.5\nf 1 2 3 4\n",
    );
    // That pixel's middle is 32.5/64 of the way across.
    sandbox
        .look_at("a.obj", "")
        .has([0.0, 1.0], [186, 189, 128]);
}

#[test]
fn emission_adds_to_the_colour_unless_the_object_has_its_own() {
    let sandbox = sandbox_with("Kd 1 0 0\nKe 0 0 1");
    sandbox
        .look_at("a.obj", "")
        .has_quarters([[255, 0, 255]; 4]);
    sandbox
        .look_at("a.obj", "material.emit = [0, 1, 0]")
        .has_quarters([[255, 255, 0]; 4]);
}

#[test]
fn light_falls_through_the_holes_of_a_mask() {
    let sandbox = sandbox_with("Kd 1 0 0\nmap_d holes.png");
    sandbox.write(
        "holes.png",
        picture(8, ImageFormat::Png, |_, y| {
            if y < 4 { [255; 4] } else { [0, 0, 0, 255] }
        }),
    );
    // The light comes from the left at 45°, so the shadow lies 2 to the right of the square.
    let scene = "image = { width = 64, height = 64 }
        camera = { position = [0, 0, 9], look_at = [0, 0, 0], orthographic = 4 }
        light = [{ direction = [1, 0, -1], color = [2, 2, 2] }]
        object = [
          { shape = 'mesh', file = 'a.obj', translate = [-1, 0, 2] },
          { shape = 'plane', point = [0, 0, 0], normal = [0, 0, 1] },
        ]";
    let picture = sandbox.render(scene);
    let colors = [(16, 24), (48, 24), (16, 40), (48, 40)].map(|at| picture[at].0);
    assert_eq!(colors, [RED, [0; 3], WHITE, WHITE]);
}

#[test]
fn a_slanted_face_is_cut_along_the_texels_of_its_mask() {
    let sandbox = sandbox_with("map_Kd t.png\nmap_d t.png");
    let is_in_disc = |x: u32, y: u32| (x as f32 - 7.5).hypot(y as f32 - 7.5) < 6.0;
    sandbox.write(
        "t.png",
        picture(16, ImageFormat::Png, |x, y| {
            [255, 0, 0, 255 * u8::from(is_in_disc(x, y))]
        }),
    );
    let seen = sandbox.look_at("a.obj", "");
    for (x, y) in (0..32 * 32).map(|index| (index % 32, index / 32)) {
        let at = [(x as f32 + 0.5) / 16.0 - 1.0, 1.0 - (y as f32 + 0.5) / 16.0];
        seen.has(
            at,
            if is_in_disc(x / 2, y / 2) {
                RED
            } else {
                BEHIND
            },
        );
    }
}

#[test]
fn a_transparent_texture_cuts_holes_in_a_quad_and_gets_a_warning_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.write("t.png", quarters(ImageFormat::Png, [255, 0, 255, 255]));
    let quad = "object = [{ shape = 'quad', corner = [-1, -1, 0], u = [2, 0, 0], v = [0, 2, 0], material.texture = 't.png' }]";
    sandbox
        .look(quad, "")
        .has_quarters([RED, BEHIND, BLUE, WHITE]);
    let cube = "object = [{ shape = 'box', min = [-1, -1, -1], max = [1, 1, 1], material.texture = 't.png' }]";
    sandbox
        .look(cube, "")
        .has_quarters([RED, GREEN, BLUE, WHITE]);
    assert!(
        sandbox
            .notes("render look.toml -o a.png")
            .contains("t.png: not shown: transparency")
    );
}

#[test]
fn a_smoothing_group_gives_the_mean_normal_of_its_faces() {
    let roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
    let ridge_normal = |faces: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("a.obj", format!("{roof}{faces}"));
        let first = Model::load(&sandbox.path("a.obj"))
            .unwrap()
            .triangles()
            .next()
            .unwrap();
        first.normals.map(|[[x, y, _], ..]| (x / y * 100.0).round())
    };
    assert_eq!(ridge_normal("s 1\nf 1 2 3\nf 1 4 2\n"), Some(0.0));
    assert_eq!(ridge_normal("s 1\nf 1 2 3\ns 2\nf 1 4 2\n"), Some(100.0));
    assert_eq!(ridge_normal("s off\nf 1 2 3\nf 1 4 2\n"), None);
}

#[test]
fn a_model_in_map_coordinates_keeps_its_shape_and_its_place() {
    let sandbox = Sandbox::new();
    let triangle = |x: f64, y: f64| {
        format!(
            "v {} {} 0\nv {} {} 0\nv {x} {} 0\nf 1 2 3\n",
            x - 0.7,
            y - 0.2,
            x + 0.7,
            y - 0.2,
            y + 0.2
        )
    };
    sandbox.write("near.obj", triangle(0.0, 0.0));
    sandbox.write("far.obj", triangle(512_345.0, 5_412_347.0));
    assert!(sandbox.run("render near.obj -o -") == sandbox.run("render far.obj -o -"));
    let seen = sandbox.look_at("far.obj", "translate = [-512345, -5412346, 0]");
    seen.has([0.0, 1.1], WHITE)
        .has([0.0, 1.3], BEHIND)
        .has([0.0, 0.7], BEHIND);
}

#[test]
fn a_chequer_on_a_far_model_lies_in_the_files_coordinates() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.obj",
        "v 1000 -1 0.5\nv 1002 -1 0.5\nv 1002 1 0.5\nv 1000 1 0.5\nf 1 2 3 4\n",
    );
    let keys = "translate = [-1001, 0, 0], material.checker = { color = [1, 0, 0], size = 1 }";
    sandbox
        .look_at("a.obj", keys)
        .has_quarters([WHITE, RED, RED, WHITE]);
}

#[test]
fn stl_and_3mf_stand_with_z_up_unless_told_otherwise() {
    let sandbox = Sandbox::new();
    let stl = |tip: &str| {
        format!(
            "solid\nfacet\nouter loop\nvertex -1 0 0\nvertex 1 0 0\nvertex {tip}\nendloop\nendfacet\nendsolid"
        )
    };
    sandbox.write("z.stl", stl("0 0 2"));
    sandbox.write("y.stl", stl("0 2 0"));
    sandbox.write("down.stl", stl("0 -2 0"));
    sandbox.write("y.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    sandbox.write(
        "square.3mf",
        package(
            &sheet(
                &format!("<object id='1'>{}</object>", square_mesh(["", ""])),
                "<item objectid='1'/>",
            ),
            &[],
        ),
    );
    sandbox.write("square.obj", SQUARE_OBJ);
    let lit = |arguments: &str| {
        sandbox.run(&format!("render {arguments} --size 32x32 -o a.png"));
        Vec::from_iter(
            sandbox
                .picture("a.png")
                .pixels()
                .map(|pixel| pixel.0 != [0; 3]),
        )
    };
    for arguments in ["z.stl", "y.stl --up y", "down.stl --up -y"] {
        assert!(lit(arguments) == lit("y.obj"), "{arguments}");
    }
    assert!(
        lit("square.3mf") == lit("square.obj --up z") && lit("square.3mf") != lit("square.obj")
    );
    sandbox.refuses("render ball.toml --up z -o a.png", &["--up", "`rotate`"]);
}

#[test]
fn a_black_model_stands_out_from_its_background() {
    let sandbox = sandbox_with("Kd 0 0 0");
    sandbox.run("render a.obj --size 32x32 -o a.png");
    let picture = sandbox.picture("a.png");
    assert!(picture[(16, 16)][1] < 40 && picture[(0, 16)][1] > 100);
}

/// A cube from -1 to 1 whose front, seen from +z, has a whole texture on it. `color` follows each
/// corner, given its x.
fn cube_obj(color: impl Fn(i32) -> &'static str) -> String {
    let corners = [1, -1].map(|z| {
        let lines = [(-1, -1), (1, -1), (1, 1), (-1, 1)];
        lines.map(|(x, y)| format!("v {x} {y} {z} {}\n", color(x)))
    });
    corners.as_flattened().concat()
        + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4
f 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n"
}

const DENT: &str = "shape = 'box', min = [-0.25, -0.25, 0.5], max = [0.25, 0.25, 2]";

#[test]
fn a_model_that_is_cut_keeps_its_texture() {
    let sandbox = Sandbox::new();
    sandbox.write("t.png", opaque_quarters());
    sandbox.write("a.mtl", "newmtl m\nmap_Kd t.png");
    sandbox.write(
        "a.obj",
        format!("mtllib a.mtl\nusemtl m\n{}", cube_obj(|_| "")),
    );
    for (material, cut) in [("", WHITE), (", material.color = [1, 1, 0]", [255, 255, 0])] {
        sandbox
            .look_at("a.obj", &format!("subtract = [{{ {DENT} {material} }}]"))
            .has_quarters([RED, GREEN, BLUE, WHITE])
            .has([-0.1, 0.1], cut);
    }
}

#[test]
fn a_model_that_is_cut_keeps_its_vertex_colours_unless_its_object_has_a_colour() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", cube_obj(|x| if x < 0 { "1 0 0" } else { "0 1 0" }));
    let cut = format!("subtract = [{{ {DENT}, material.color = [0, 0, 1] }}]");
    // The pixel's middle is 17/64 of the way across, and 47/64 and 17/64 are 222 and 141 in sRGB.
    sandbox
        .look_at("a.obj", &cut)
        .has([-0.5, 0.0], [222, 141, 0])
        .has([0.0, 0.0], BLUE);
    sandbox
        .look_at("a.obj", &format!("{cut}, material.color = [1, 1, 0]"))
        .has([-0.5, 0.0], [255, 255, 0])
        .has([0.0, 0.0], BLUE);
}

#[test]
fn a_cut_does_not_move_the_texture_of_an_objects_material() {
    let sandbox = Sandbox::new();
    sandbox.write("t.png", opaque_quarters());
    let cube = "object = [{ shape = 'box', min = [-1, -1, -1], max = [1, 1, 1], material.texture = 't.png', \
        subtract = [{ shape = 'box', min = [0.25, -2, -2], max = [2, 2, 2] }] }]";
    sandbox
        .look(cube, "")
        .has([-0.1, 0.5], RED)
        .has([0.1, 0.5], GREEN)
        .has([0.5, 0.5], BEHIND);
}

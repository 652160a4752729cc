//! The options of `raytrace render`, and the keys that reach the core through it.

use std::collections::HashSet;
use std::io::Cursor;

use embedded_raytracer_host::difference::Difference;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};

use crate::sandbox::{SQUARE_OBJ, Sandbox, repository};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// Looks down the z axis at 8×8 units, a pixel each. Every object shows its own colour.
const BOARD: &str = "
ambient = [1, 1, 1]
image = { width = 8, height = 8 }
camera = { position = [0, 0, 10], look_at = [0, 0, 0], orthographic = 8 }
background = { color = [0, 0, 0] }
";

/// The colour of [`BOARD`] at the point (x, y).
fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture[((4.0 + x) as u32, (4.0 - y) as u32)].0
}

#[test]
fn an_object_is_scaled_then_rotated_then_translated() {
    // The bar grows to x from 0 to 3, turns to point up, and moves right by 2.
    let bar = "object = [{ shape = 'box', min = [0, 0, 0], max = [1, 1, 1], \
        scale = [3, 1, 1], rotate = [0, 0, 90], translate = [2, 0, 0] }]";
    let picture = Sandbox::new().render(format!("{BOARD}{bar}"));

    assert_eq!([0.5, 1.5, 2.5].map(|y| at(&picture, 1.5, y)), [WHITE; 3]);
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == WHITE).count(), 3);
}

#[test]
fn a_model_has_the_colours_of_its_material_file_unless_the_scene_gives_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", format!("mtllib a.mtl\nusemtl paint\n{SQUARE_OBJ}"));
    sandbox.write("a.mtl", "newmtl paint\nKd 1 0 0\n");
    let objects = "object = [
        { shape = 'mesh', file = 'a.obj', translate = [-2, 0, 0] },
        { shape = 'mesh', file = 'a.obj', translate = [2, 0, 0], material.color = [0, 0, 1] }]";
    let picture = sandbox.render(format!("{BOARD}{objects}"));

    assert_eq!(
        [at(&picture, -1.5, 0.5), at(&picture, 2.5, 0.5)],
        [RED, BLUE]
    );
}

#[test]
fn a_texture_lies_upright_on_a_quad_and_is_a_hole_where_it_is_clear() {
    let sandbox = Sandbox::new();
    let texels = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255, 255, 255, 0],
    ];
    let texture = image::RgbaImage::from_raw(2, 2, texels.concat()).unwrap();
    texture.save(sandbox.path("a.png")).unwrap();
    let quad = "object = [{ shape = 'quad', corner = [-4, -4, 0], u = [8, 0, 0], v = [0, 8, 0], material.texture = 'a.png' }]";
    let picture = sandbox.render(format!("{BOARD}{quad}"));

    let corners = [(-2.5, 2.5), (2.5, 2.5), (-2.5, -2.5), (2.5, -2.5)];
    assert_eq!(
        corners.map(|(x, y)| at(&picture, x, y)),
        [RED, GREEN, BLUE, BLACK]
    );
}

#[test]
fn a_lone_model_is_lit_and_wholly_in_view_whatever_its_units_and_the_picture() {
    let sandbox = Sandbox::new();
    for (unit, offset, options) in [
        (1.0, 0.0, "--size 64x64"),
        (1e-9, 0.0, "--size 128x64 --number fixed"),
        (1e9, 5e10, "--size 64x128"),
    ] {
        let corners = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]];
        let vertices = corners.map(|corner| {
            let [x, y, z] = corner.map(|value| f64::from(value) * unit + offset);
            format!("v {x} {y} {z}\n")
        });
        sandbox.write(
            "a.obj",
            vertices.concat() + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n",
        );
        sandbox.run(&format!("render a.obj {options} -o a.png"));

        let picture = sandbox.picture("a.png");
        let (right, bottom) = (picture.width() - 1, picture.height() - 1);
        let mut border = picture
            .enumerate_pixels()
            .filter(|&(x, y, _)| x % right == 0 || y % bottom == 0);
        assert!(border.all(|(.., pixel)| pixel.0 == BLACK), "{options}");
        let lit = picture.pixels().filter(|pixel| pixel[0] > 100).count();
        assert!(lit > 64 * 64 / 8, "{options}: {lit}");
    }
}

#[test]
fn the_number_of_threads_does_not_change_the_picture() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "trio.toml",
        include_str!("../../../examples/scenes/trio.toml"),
    );
    for options in [
        "--number fixed",
        "--quality draft",
        "--display mono --dither diffusion",
    ] {
        let [one, three] = [1, 3].map(|threads| {
            sandbox.run(&format!(
                "render trio.toml --size 61x45 {options} --threads {threads} -o -"
            ))
        });
        assert!(one == three, "{options}");
    }
}

#[test]
fn a_display_preview_has_only_the_colours_of_that_display() {
    let sandbox = Sandbox::new();
    sandbox.run("render ball.toml --display mono -o a.png");
    let colors: HashSet<_> = sandbox
        .picture("a.png")
        .pixels()
        .map(|pixel| pixel.0)
        .collect();
    assert_eq!(colors, [BLACK, WHITE].into());
}

#[test]
fn a_turntable_goes_once_around_the_point_that_the_camera_looks_at() {
    let sandbox = Sandbox::new();
    let ball = "object = [{ shape = 'sphere', center = [3, 0, 0], radius = 1 }]";
    sandbox.write("a.toml", format!("{BOARD}{ball}"));
    sandbox.run("render a.toml --turntable 4 -o a.gif");

    let frames = GifDecoder::new(Cursor::new(sandbox.read("a.gif")))
        .unwrap()
        .into_frames();
    let left_edges = frames.map(|frame| {
        let pixels = frame.unwrap().into_buffer();
        (0..8).find(|&x| pixels[(x, 4)][0] == 255)
    });
    assert_eq!(left_edges.collect::<Vec<_>>(), [6, 3, 0, 3].map(Some));
}

#[test]
fn a_panorama_has_north_at_the_top_and_minus_z_in_the_middle() {
    let sandbox = Sandbox::new();
    let texel = |column: u32, row: u32| image::Rgb([column as u8 * 50, row as u8 * 100, 7]);
    RgbImage::from_fn(5, 3, texel)
        .save(sandbox.path("sky.png"))
        .unwrap();
    for (towards, column, row) in [
        ("0, 0, -1", 2, 1),
        ("1, 0, 0", 3, 1),
        ("-1, 0, 0", 1, 1),
        ("0, 3, -1", 2, 0),
        ("-1, -4, 2", 0, 2),
    ] {
        let picture = sandbox.render(format!("image = {{ width = 1, height = 1 }}\ncamera.look_at = [{towards}]\nbackground.image = 'sky.png'"));
        assert_eq!(picture[(0, 0)], texel(column, row), "towards {towards}");
    }
    sandbox.refuses("render scene.toml -o sky.png", &["overwrite the input"]);
}

#[test]
fn a_box_in_a_large_scene_keeps_what_is_cut_out_of_it() {
    let frame = "{ shape = 'box', min = [-2, -2, 0], max = [2, 2, 1], subtract = [{ shape = 'box', min = [-1, -1, -1], max = [1, 1, 2] }] },";
    let picture = Sandbox::new().render(format!("{BOARD}object = [{}]", frame.repeat(40)));
    assert_eq!([0.5, 1.5].map(|x| at(&picture, x, 0.5)), [BLACK, WHITE]);
}

#[test]
fn the_designs_of_the_gallery_render_without_warnings_and_alike_in_both_number_types() {
    let sandbox = Sandbox::new();
    for name in ["watch-face", "die", "logo", "outlined"] {
        let [float, fixed] = ["f32", "fixed"].map(|number| {
            let mut command =
                sandbox.command(&format!("render --samples 1 --number {number} -o a.png"));
            let output = command
                .arg(repository().join(format!("examples/scenes/{name}.toml")))
                .output()
                .unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            sandbox.picture("a.png")
        });
        let differing = Difference::between(&float, &fixed).unwrap().share_beyond(8);
        assert!(differing < 0.02, "{name}: {differing}");
    }
}

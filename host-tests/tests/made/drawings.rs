//! Extruded SVG files.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use embedded_raytracer_host::model::Model;
use glam::DVec3;

use crate::support::*;

fn extrude(body: &str, keys: &str) -> Model {
    make(
        &format!("shape = 'extrusion', file = 'a.svg', {keys}"),
        &[("a.svg", &svg(body))],
    )
}

/// The area of the front that has this colour.
fn front_area(model: &Model, color: [f32; 3]) -> f64 {
    let colored = model
        .triangles()
        .filter(|triangle| model.material(triangle.material.unwrap()).color.0 == color);
    colored.map(|triangle| area(&triangle).z.max(0.0)).sum()
}

#[test]
fn a_drawing_stands_upright_with_its_paths_centred_on_the_origin() {
    // A right angle at the bottom left, as the file is viewed.
    let wedge = extrude("<path d='M10 20 V40 H50 Z'/>", "width = 2, depth = 0.5");

    let half = DVec3::new(1.0, 0.5, 0.25);
    assert_eq!(bounds(&wedge), (-half, half));
    assert!(wedge.corners().any(|corner| corner == [-1.0, -0.5, 0.25]));
    assert_eq!(wedge.triangles().count(), 8);
    assert_near(volume(&wedge), 0.5, 1e-6);
}

#[test]
fn a_bevelled_square_is_a_slab_between_two_frustums() {
    let tile = extrude(
        "<rect width='30' height='30'/>",
        "width = 2, depth = 1, bevel = 0.25",
    );

    let frustum = 0.25 / 3.0 * (4.0 + 2.0 * 1.5 + 2.25);
    assert_near(volume(&tile), 4.0 * 0.5 + 2.0 * frustum, 1e-6);
    assert!(tile.triangles().all(|triangle| triangle.normals.is_none()));
}

#[test]
fn a_bevelled_ring_is_round_and_has_sharp_edges() {
    let circles =
        "M0 50 a50 50 0 1 0 100 0 a50 50 0 1 0 -100 0 M25 50 a25 25 0 1 0 50 0 a25 25 0 1 0 -50 0";
    let ring = extrude(
        &format!("<path fill-rule='evenodd' d='{circles}'/>"),
        "width = 4, depth = 1, bevel = 0.2",
    );

    assert_follows(&ring, 1.5, |point| {
        let (side, front) = (
            (point.truncate().length() - 1.5).abs() - 0.5,
            point.z.abs() - 0.5,
        );
        side.max(front).max((side + front + 0.2) * FRAC_1_SQRT_2)
    });
    // Pappus: a square less its four corners, taken round a circle.
    assert_near(volume(&ring), (1.0 - 2.0 * 0.04) * 2.0 * PI * 1.5, 0.005);
}

#[test]
fn a_polygon_with_long_sides_keeps_its_blunt_corners() {
    let points = (0..16).map(|step| {
        let (y, x) = (f64::from(step) * PI / 8.0).sin_cos();
        format!("{},{} ", 50.0 * x, 50.0 * y)
    });
    let nut = extrude(
        &format!("<polygon points='{}'/>", points.collect::<String>()),
        "width = 4, depth = 1",
    );
    assert!(nut.triangles().all(|triangle| triangle.normals.is_none()));
}

#[test]
fn the_fill_rule_decides_whether_an_inner_path_is_a_hole() {
    for (rule, expected) in [("nonzero", 16.0), ("evenodd", 12.0)] {
        let body = format!("<path fill-rule='{rule}' d='M0 0 H4 V4 H0 Z M1 1 H3 V3 H1 Z'/>");
        assert_near(
            volume(&extrude(&body, "width = 4, depth = 1")),
            expected,
            1e-6,
        );
    }
}

#[test]
fn a_later_fill_takes_the_place_of_an_earlier_one() {
    let body = "<style>.b { fill: #00f }</style>
        <rect width='4' height='2' fill='red'/>
        <g transform='translate(1 0) scale(2)'><rect class='b' width='1' height='1'/></g>
        <rect x='2' width='1' height='1' fill='red'/>";
    let flag = extrude(body, "width = 4, depth = 1");

    assert_near(front_area(&flag, [1.0, 0.0, 0.0]), 5.0, 1e-6);
    assert_near(front_area(&flag, [0.0, 0.0, 1.0]), 3.0, 1e-6);
}

#[test]
fn what_does_not_show_takes_no_room() {
    let body = "<clipPath id='c'><rect width='2' height='1'/></clipPath>
        <g transform='translate(5 5)' clip-path='url(#c)'><rect x='-9' y='-9' width='50' height='50'/></g>
        <path d='M0 0 H99 V99 H0 Z' fill='none'/>
        <rect width='70' height='70' opacity='0'/>
        <rect width='80' height='80' display='none'/>
        <line x2='90' y2='60'/>";
    let brick = extrude(body, "width = 2, depth = 1");

    let half = DVec3::new(1.0, 0.5, 0.5);
    assert_eq!(bounds(&brick), (-half, half));
    assert_near(volume(&brick), 2.0, 1e-6);
}

#[test]
fn strokes_and_text_are_named_in_a_warning() {
    let file = svg("<rect width='4' height='2' stroke='red'/><text>A</text>");
    let scene = "object = [{ shape = 'extrusion', file = 'a.svg', width = 1, depth = 1 }]";
    let warning = &try_scene(scene, &[("a.svg", &file)]).unwrap()[0].warnings[0];
    assert!(
        ["a.svg", "strokes", "text"]
            .iter()
            .all(|word| warning.contains(word)),
        "{warning}"
    );
}

#[test]
fn any_scribble_gives_a_closed_solid_that_a_bevel_only_shrinks() {
    // A sliver that has no area in `f32` is dropped, so edges need not pair up in the model. It is the
    // subtraction that refuses a solid that is open.
    let extrude = |body: &str, keys: &str| {
        let scene = format!("{VIEW}\nobject = [{{ shape = 'extrusion', file = 'a.svg', {keys} }}]");
        try_scene(&scene, &[("a.svg", &svg(body))])
            .expect(body)
            .remove(0)
            .model
    };
    let mut rng = fastrand::Rng::with_seed(14);
    for _ in 0..100 {
        // On a coarse grid, paths often touch and run along one another.
        let mut point = || format!(" {} {}", rng.u8(..9), rng.u8(..9));
        let mut body = String::from("<rect x='3' y='3' width='3' height='3'/>");
        for rule in ["evenodd", "nonzero"] {
            let [a, b, c, d, e, f, g, h] = [(); 8].map(|()| point());
            body += &format!("<path fill-rule='{rule}' d='M{a} L{b} L{c} C{d}{e}{f} L{g} L{h}'/>");
        }
        let [plain, bevelled] = ["", ", bevel = 0.1"]
            .map(|bevel| volume(&extrude(&body, &format!("width = 4, depth = 1{bevel}"))));
        assert!(
            (0.8 * plain..plain).contains(&bevelled),
            "{bevelled} of {plain}: {body}"
        );

        let halved = "width = 4, depth = 1, bevel = 0.1, subtract = [{ shape = 'box', min = [-99, -99, 0], max = [99, 99, 9] }]";
        assert_near(volume(&extrude(&body, halved)), bevelled / 2.0, 1e-5);
    }
}

#[test]
fn a_stroke_too_thin_for_the_bevel_gets_a_lower_one() {
    let spoon = extrude(
        "<path d='M0 0 H10 V3.9 H40 V6.1 H10 V10 H0 Z'/>",
        "width = 4, depth = 1, bevel = 0.2",
    );

    // The handle is 0.22 wide, so a bevel of 45° rises 0.11 from the wall, which ends at 0.3.
    let on_handle = spoon.corners().filter(|corner| corner[0] > 1.0);
    let top = on_handle.map(|corner| corner[2]).fold(0.0, f32::max);
    assert!((0.39..=0.41).contains(&top), "{top}");
}

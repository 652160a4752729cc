//! Cutting shapes out of shapes.

use std::f64::consts::PI;

use glam::DVec3;

use crate::support::*;

const CUBE: &str = "shape = 'box', min = [-1, -1, -1], max = [1, 1, 1]";
const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

#[test]
fn a_ball_leaves_a_smooth_hollow_that_faces_its_centre() {
    let dented = make(
        &format!("{CUBE}, subtract = [{{ shape = 'sphere', center = [0, 0, 1], radius = 0.7 }}]"),
        &[],
    );

    assert_follows(&dented, 1.0, |point| {
        box_distance(point, DVec3::ONE).max(0.7 - point.distance(DVec3::Z))
    });
    assert_near(8.0 - volume(&dented), 2.0 / 3.0 * PI * 0.343, 0.02);
}

#[test]
fn a_drilled_ball_has_the_volume_of_a_napkin_ring() {
    let drill = "{ shape = 'cylinder', base = [-3, -3, 0], top = [3, 3, 0], radius = 1.2 }";
    let bead = make(
        &format!("shape = 'sphere', center = [0, 0, 0], radius = 2, subtract = [{drill}]"),
        &[],
    );

    assert_follows(&bead, 1.0, |point| {
        (point.length() - 2.0).max(1.2 - point.reject_from(DVec3::new(1.0, 1.0, 0.0)).length())
    });
    assert_near(volume(&bead), PI * 3.2_f64.powi(3) / 6.0, 0.005);
}

#[test]
fn every_closed_shape_cuts_out_its_own_volume() {
    let outwards = format!("{TETRAHEDRON}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4");
    let inwards = format!("{TETRAHEDRON}f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3");
    let square = svg("<rect width='1' height='1'/><rect x='1' width='1' height='1' fill='red'/>");
    let files = [
        ("out.obj", &*outwards),
        ("in.obj", &inwards),
        ("a.svg", &square),
    ];
    for (cutter, expected) in [
        (
            "shape = 'cone', base = [0, 0, 0], apex = [0, -1, 0], radius = 0.9",
            PI * 0.81 / 3.0,
        ),
        (
            "shape = 'torus', center = [0, 0, 0], major = 0.5, minor = 0.4",
            PI * PI * 0.16,
        ),
        ("shape = 'box', min = [0, 0, 0], max = [1, 1, 1]", 1.0),
        (
            "shape = 'extrusion', file = 'a.svg', width = 1, depth = 5",
            1.0,
        ),
        ("shape = 'mesh', file = 'out.obj'", 1.0 / 6.0),
        ("shape = 'mesh', file = 'in.obj'", 1.0 / 6.0),
        (
            "shape = 'mesh', file = 'out.obj', scale = [-0.5, 1, 1]",
            1.0 / 12.0,
        ),
    ] {
        let left = make(&format!("{CUBE}, subtract = [{{ {cutter} }}]"), &files);
        assert_near(8.0 - volume(&left), expected, 0.02);
    }
}

#[test]
fn a_cutter_is_scaled_then_turned_then_moved() {
    let slab = format!("{CUBE}, scale = [0.5, 9, 9], rotate = [90, 0, 90], translate = [0, 1, 0]");
    let left = make(&format!("{CUBE}, subtract = [{{ {slab} }}]"), &[]);
    let (min, max) = bounds(&left);
    assert!(
        min == DVec3::NEG_ONE && max.abs_diff_eq(DVec3::new(1.0, 0.5, 1.0), 1e-6),
        "{max}"
    );
}

#[test]
fn overlapping_cutters_take_what_they_share_once() {
    let bars = format!(
        "{{ {CUBE}, scale = [2, 0.5, 0.5] }}, {{ {CUBE}, scale = [0.5, 2, 0.5] }}, {{ {CUBE}, scale = [0.5, 0.5, 2] }}"
    );
    assert_near(
        volume(&make(&format!("{CUBE}, subtract = [{bars}]"), &[])),
        8.0 - 6.0 + 2.0,
        1e-6,
    );
}

#[test]
fn subtracting_a_hollow_cutter_leaves_what_is_in_the_hollow() {
    let mould = format!(
        "{CUBE}, scale = 2, subtract = [{{ shape = 'sphere', center = [0, 0, 0], radius = 0.65 }}]"
    );
    let left = make(&format!("{CUBE}, subtract = [{{ {mould} }}]"), &[]);
    assert_follows(&left, 1.0, |point| {
        box_distance(point, DVec3::ONE).max(point.length() - 1.3)
    });
}

#[test]
fn a_cut_face_has_the_material_that_its_cutter_names() {
    let left = make(
        &format!("{CUBE}, material.color = [0, 1, 0], subtract = [
            {{ {CUBE}, translate = [1.5, 0, 0], scale = [1, 2, 2], material = {{ color = [1, 0, 0], reflect = 0.5 }} }},
            {{ {CUBE}, translate = [-1.5, 0, 0], scale = [1, 2, 2] }}]"),
        &[],
    );
    for triangle in left.triangles() {
        let found = triangle.material.map(|index| left.material(index));
        let expected = (middle(&triangle).x == 0.5).then_some(([1.0, 0.0, 0.0], 0.5));
        assert_eq!(
            found.map(|material| (material.color.0, material.reflect)),
            expected
        );
    }
}

#[test]
fn a_drawing_that_is_cut_keeps_its_fills_and_the_finish_of_its_object() {
    let keys = format!(
        "shape = 'extrusion', file = 'a.svg', width = 4, depth = 1, material.specular = 0.5, subtract = [{{ {CUBE}, material.color = [0, 0, 1] }}]"
    );
    let frame = make(
        &keys,
        &[("a.svg", &svg("<rect width='1' height='1' fill='red'/>"))],
    );
    for triangle in frame.triangles() {
        let material = frame.material(triangle.material.unwrap());
        let is_cut = middle(&triangle).abs().max_element() <= 1.0 && area(&triangle).z == 0.0;
        let expected = if is_cut {
            ([0.0, 0.0, 1.0], 0.0)
        } else {
            ([1.0, 0.0, 0.0], 0.5)
        };
        assert_eq!((material.color.0, material.specular), expected);
    }
}

#[test]
fn a_cutter_that_misses_gets_a_warning_with_its_line() {
    let scene = format!(
        "object = [{{ {CUBE}, translate = [5, 0, 0], subtract = [
            {{ shape = 'sphere', center = [1, 0, 0], radius = 0.5 }},
            {{ shape = 'sphere', center = [5, 0, 0], radius = 0.5 }}] }}]"
    );
    let [warning] = &try_scene(&scene, &[]).unwrap()[0].warnings[..] else {
        panic!("there should be one warning");
    };
    assert!(
        warning.contains("scene.toml:3:") && warning.contains("misses"),
        "{warning}"
    );
}

//! Tori and rounded boxes, and how fine a mesh is made.

use std::f64::consts::PI;

use glam::DVec3;

use crate::support::*;

const RING: &str = "shape = 'torus', center = [0, 0, 0], major = 1, minor = 0.3";

#[test]
fn a_torus_lies_at_its_minor_radius_from_a_circle_about_any_axis() {
    for (key, axis) in [
        ("", DVec3::Y),
        (", axis = [0, 0, -5]", DVec3::NEG_Z),
        (", axis = [1, 2, 2]", DVec3::new(1.0, 2.0, 2.0) / 3.0),
    ] {
        let torus = make(
            &format!("shape = 'torus', center = [1, 2, 3], major = 1.5, minor = 0.5{key}"),
            &[],
        );

        assert_follows(&torus, 0.5, |point| {
            let point = point - DVec3::new(1.0, 2.0, 3.0);
            (point.reject_from(axis).length() - 1.5).hypot(point.dot(axis)) - 0.5
        });
        assert_near(volume(&torus), 2.0 * PI * PI * 1.5 * 0.25, 0.01);
    }
}

#[test]
fn a_rounded_box_lies_at_its_radius_from_a_smaller_box() {
    for round in [0.05, 0.3, 0.5] {
        let rounded = make(
            &format!("shape = 'box', min = [0, 0, 0], max = [1, 2, 3], round = {round}"),
            &[],
        );

        let half = DVec3::new(0.5, 1.0, 1.5);
        assert_follows(&rounded, 2.0, |point| {
            box_distance(point - half, half - round) - round
        });
        let (min, max) = bounds(&rounded);
        assert!(min.abs_diff_eq(DVec3::ZERO, 1e-7) && max.abs_diff_eq(2.0 * half, 1e-7));
        // Steiner's formula: the core, its faces, its edges and its corners.
        let [a, b, c] = (2.0 * (half - round)).to_array();
        let expected = a * b * c
            + 2.0 * round * (a * b + b * c + c * a)
            + PI * round * round * (a + b + c)
            + 4.0 / 3.0 * PI * round.powi(3);
        assert_near(volume(&rounded), expected, 0.01);
    }
}

#[test]
fn the_flat_sides_of_a_rounded_box_are_two_flat_triangles_each() {
    let rounded = make(
        "shape = 'box', min = [0, 0, 0], max = [1, 2, 3], round = 0.2",
        &[],
    );
    assert_eq!(
        rounded
            .triangles()
            .filter(|triangle| triangle.normals.is_none())
            .count(),
        12
    );
}

fn triangles_in(view: &str, placing: &str) -> f64 {
    let made = try_scene(&format!("{view}\nobject = [{{ {RING}, {placing} }}]"), &[]).unwrap();
    made[0].model.triangles().count() as f64
}

#[test]
fn the_triangles_of_a_surface_grow_in_number_with_its_width_in_pixels() {
    let small = triangles_in(VIEW, "scale = 1");
    assert_near(triangles_in(VIEW, "scale = [1, -4, 1]") / small, 4.0, 0.15);
    assert_near(
        triangles_in(&format!("{VIEW}\nimage.height = 960"), "scale = 1") / small,
        4.0,
        0.15,
    );
    // The nearest point of the ring is 4 and 16 away.
    let [near, far] = [5.3, 17.3].map(|distance| {
        triangles_in(
            "camera.fov = 20",
            &format!("translate = [0, 0, -{distance}]"),
        )
    });
    assert_near(near / far, 4.0, 0.2);
}

#[test]
fn objects_of_one_shape_share_the_mesh_that_the_largest_needs() {
    let scene =
        format!("{VIEW}\nobject = [{{ {RING} }}, {{ {RING}, scale = 3, material.reflect = 1 }}]");
    let made = try_scene(&scene, &[]).unwrap();

    assert_eq!((made.len(), &made[0].users[..]), (1, &[0, 1][..]));
    assert_eq!(
        made[0].model.triangles().count() as f64,
        triangles_in(VIEW, "scale = 3")
    );
}

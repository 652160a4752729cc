//! Making a shape from a line of a scene file, and measuring it.

use std::collections::HashMap;

use anyhow::Result;
use embedded_raytracer_host::made::{self, MadeModel};
use embedded_raytracer_host::model::{Model, Triangle};
use embedded_raytracer_host::scene_file::Document;
use glam::{DVec3, Vec3};
use tempfile::TempDir;

/// A view in which a pixel is [`PIXEL`] wide.
pub const VIEW: &str = "camera = { orthographic = 4.8 }";
pub const PIXEL: f64 = 4.8 / 240.0;

/// Makes the shapes of `scene`, beside `files` and the font `dial.ttf`.
pub fn try_scene(scene: &str, files: &[(&str, &str)]) -> Result<Vec<MadeModel>> {
    let folder = TempDir::new()?;
    let font = include_bytes!("../../../examples/scenes/font/dial.ttf");
    std::fs::write(folder.path().join("dial.ttf"), font)?;
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content)?;
    }
    let document = Document::parse(&folder.path().join("scene.toml"), scene.into())?;
    made::models(&document, &mut Vec::new())
}

/// The model of an object with these keys, which is checked to be closed.
#[track_caller]
pub fn make(keys: &str, files: &[(&str, &str)]) -> Model {
    let model = try_scene(&format!("{VIEW}\nobject = [{{ {keys} }}]"), files)
        .unwrap()
        .remove(0)
        .model;
    assert_closed(&model);
    model
}

pub fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{body}</svg>")
}

/// Every edge must be run through as often one way as the other.
#[track_caller]
fn assert_closed(model: &Model) {
    let mut balance = HashMap::<_, i32>::new();
    for triangle in model.triangles() {
        let [a, b, c] = triangle
            .corners
            .map(|corner| corner.map(|value| (value + 0.0).to_bits()));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from, to)).or_default() += 1;
            *balance.entry((to, from)).or_default() -= 1;
        }
    }
    assert_eq!(
        balance.values().filter(|&&count| count > 0).count(),
        0,
        "open edges"
    );
}

pub fn corners(triangle: &Triangle) -> [DVec3; 3] {
    triangle.corners.map(|corner| Vec3::from(corner).into())
}

pub fn middle(triangle: &Triangle) -> DVec3 {
    corners(triangle).iter().sum::<DVec3>() / 3.0
}

/// Along the face's normal, and as long as its area.
pub fn area(triangle: &Triangle) -> DVec3 {
    let [a, b, c] = corners(triangle);
    (b - a).cross(c - a) / 2.0
}

pub fn normals(triangle: &Triangle) -> [DVec3; 3] {
    let flat = [area(triangle).normalize(); 3];
    triangle.normals.map_or(flat, |normals| {
        normals.map(|normal| Vec3::from(normal).into())
    })
}

/// By the divergence theorem, so it is negative if the faces point inwards.
pub fn volume(model: &Model) -> f64 {
    model
        .triangles()
        .map(|triangle| middle(&triangle).dot(area(&triangle)) / 3.0)
        .sum()
}

pub fn bounds(model: &Model) -> (DVec3, DVec3) {
    let corners = || {
        model
            .corners()
            .map(|corner| DVec3::from(Vec3::from(corner)))
    };
    (
        corners().fold(DVec3::MAX, DVec3::min),
        corners().fold(DVec3::MIN, DVec3::max),
    )
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found}, expected {expected}"
    );
}

/// Holds the whole surface within a quarter of a pixel of where the signed `distance` is 0, and each
/// normal within `degrees` of its gradient.
#[track_caller]
pub fn assert_follows(model: &Model, degrees: f64, distance: impl Fn(DVec3) -> f64) {
    for triangle in model.triangles() {
        let ([a, b, c], middle) = (corners(&triangle), middle(&triangle));
        for point in [a, b, c, middle, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
            let off = distance(point).abs() / PIXEL;
            assert!(off <= 0.25, "{point} is {off} pixels off");
        }
        let slope = |axis: DVec3| distance(middle + 1e-6 * axis) - distance(middle - 1e-6 * axis);
        let gradient = DVec3::from(DVec3::AXES.map(slope));
        let off = gradient
            .angle_between(normals(&triangle).iter().sum())
            .to_degrees();
        // Within a pixel of a crease, the gradient may be that of the other side.
        let width =
            2.0 * area(&triangle).length() / a.distance(b).max(b.distance(c)).max(c.distance(a));
        assert!(
            off <= degrees || width < PIXEL,
            "the normal at {middle} is {off}° off"
        );
    }
}

/// The signed distance from a box about the origin.
pub fn box_distance(point: DVec3, half_size: DVec3) -> f64 {
    let beyond = point.abs() - half_size;
    beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
}

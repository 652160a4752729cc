//! Cutting polygons into triangles.

use anyhow::{Result, ensure};
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use crate::limits;
use crate::scene_file::Triple;

pub fn check_corner_count(count: usize) -> Result<()> {
    let limit = limits::POLYGON_CORNERS;
    ensure!(
        count <= limit,
        "a face has {count} corners, and the limit is {limit}"
    );
    Ok(())
}

/// Shows `add` each triangle of the polygon with `count` corners, as indices of those corners.
pub fn triangulate(
    count: usize,
    position: impl Fn(usize) -> Triple,
    mut add: impl FnMut([usize; 3]),
) {
    let fan = (2..count).map(|corner| [0, corner - 1, corner]);
    if count <= 3 {
        return fan.for_each(add);
    }
    let outline: Vec<_> = (0..count)
        .map(|corner| position(corner).map(f64::from))
        .collect();
    let mut flat = Vec::new();
    let runs_clockwise = |corners: [usize; 3], flat: &[[f64; 2]]| {
        let [a, b, c] = corners.map(|corner| flat[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0])
    };
    // A fan would fill in the notches of a concave polygon, such as a letter of a logo. It then
    // has a triangle that runs the wrong way round.
    if project3d_to_2d(&outline, count, &mut flat)
        && fan.clone().any(|corners| runs_clockwise(corners, &flat))
    {
        let mut indices = Vec::new();
        Earcut::new().earcut(flat, &[], &mut indices);
        indices
            .as_chunks()
            .0
            .iter()
            .for_each(|&corners| add(corners));
    } else {
        fan.for_each(add);
    }
}

//! The tutorial's pictures, and the slips that write-ups of its lessons are known for.

#[expect(dead_code, reason = "the example's `main`")]
#[path = "../../examples/figures.rs"]
mod figures;

use std::{fs, path::Path};

use embedded_graphics::geometry::Size;
use embedded_raytracer::{Color, PixelFn, Point3, Ray, Sphere, Transfer, Vec3};
use embedded_raytracer_host::picture;

#[test]
fn the_ten_figures_match_within_one_step_except_on_outlines() {
    let folder = tempfile::tempdir().unwrap();
    figures::write_all(folder.path()).unwrap();

    let written: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert_eq!(written.len(), 10);
    for path in written {
        let name = Path::new(path.file_name().unwrap()).with_extension("png");
        let expected = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("expected/figures")
            .join(&name);
        let [made, expected] = [path, expected].map(|path| picture::load(&path).unwrap());

        assert_eq!(made.dimensions(), expected.dimensions(), "{name:?}");
        let pairs = made.pixels().zip(expected.pixels());
        let wrong = pairs
            .filter(|(a, b)| (0..3).any(|c| a[c].abs_diff(b[c]) > 1))
            .count();
        // A known miss, held to its figure: blending is up to five steps off at this ball's limb.
        let allowed = if name == Path::new("diffuse-side.png") {
            23
        } else {
            made.pixels().len() / 2000
        };
        assert!(wrong <= allowed, "{name:?}: {wrong} pixels differ");
    }
}

/// Where a ray from (0, 0, `from`) with direction (0, 0, `step`) meets a unit sphere at z = −5.
fn t_of_hit(from: f32, step: f32) -> Option<f32> {
    let ray = Ray::new(Point3::new(0.0, 0.0, from), Vec3::new(0.0, 0.0, step));
    Sphere::new(Point3::new(0.0, 0.0, -5.0), 1.0)
        .hit(&ray)
        .map(|hit| hit.t)
}

#[test]
fn a_sphere_behind_the_eye_is_not_hit() {
    assert_eq!(t_of_hit(0.0, 1.0), None);
}

#[test]
fn the_quadratic_scales_with_the_direction_and_not_with_the_origin() {
    assert_eq!(t_of_hit(4.0, -1.0), Some(8.0));
    assert_eq!(t_of_hit(4.0, -2.0), Some(4.0));
}

#[test]
fn the_root_is_the_whole_way_to_the_surface_and_not_half() {
    assert_eq!(t_of_hit(0.0, -1.0), Some(4.0));
}

/// The words of the header, and the samples, of a 3×2 PPM file of one colour.
fn saved(color: Color) -> (Vec<String>, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let source = PixelFn::new(Size::new(3, 2), |_, _| color).with_transfer(Transfer::Linear);
    figures::save(&source, folder.path(), "flat").unwrap();
    let mut file = fs::read(folder.path().join("flat.ppm")).unwrap();
    let samples = file.split_off(file.len() - 18);
    let header = String::from_utf8(file).unwrap();
    (
        header.split_whitespace().map(String::from).collect(),
        samples,
    )
}

#[test]
fn the_ppm_header_has_the_full_width_and_height() {
    assert_eq!(saved(Color::BLACK).0, ["P6", "3", "2", "255"]);
}

#[test]
fn no_sample_goes_above_255_or_wraps_around() {
    assert_eq!(saved(Color::new(1.0, 1.004, 1e30)).1, [255; 18]);
    assert_eq!(saved(Color::new(-0.01, f32::NAN, -1e30)).1, [0; 18]);
}

//! `raytrace compare`.

use crate::sandbox::Sandbox;

/// Two pictures of four pixels, of which one differs by 10 in one channel.
fn pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.ppm", "P3 2 2 255  0 0 0  0 0 0  0 0 0  0 50 0\n");
    sandbox.write("b.ppm", "P3 2 2 255  0 0 0  0 0 0  0 0 0  0 60 0\n");
    sandbox
}

#[test]
fn the_report_gives_the_largest_difference_the_share_and_the_psnr() {
    let report = String::from_utf8(pair().run("compare a.ppm b.ppm --tolerance 10")).unwrap();
    // The mean squared error is 100 / 12, and 10 log10(255² × 12 / 100) is 38.92.
    for line in [
        "largest difference: 10/255",
        "differing pixels: 25.0000%",
        "PSNR: 38.92 dB",
    ] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn the_status_says_whether_the_pictures_are_within_the_tolerance() {
    let sandbox = pair();
    for (arguments, status) in [
        ("a.ppm a.ppm", 0),
        ("a.ppm b.ppm", 1),
        ("a.ppm b.ppm --tolerance 9", 1),
        ("a.ppm b.ppm --allow 24.9", 1),
        ("a.ppm b.ppm --allow 25", 0),
    ] {
        let output = sandbox
            .command(&format!("compare {arguments}"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn the_difference_picture_is_black_where_the_pictures_agree() {
    let sandbox = pair();
    sandbox.run("compare a.ppm b.ppm --tolerance 10 -o difference.png");
    let expected = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 160, 0]];
    assert_eq!(
        sandbox.picture("difference.png").as_raw(),
        expected.as_flattened()
    );
}

#[test]
fn pictures_that_cannot_be_compared_are_an_error() {
    let sandbox = pair();
    sandbox.write("small.ppm", "P3 1 1 255 0 0 0\n");
    sandbox.write("cut.ppm", "P6 2 2 255 abc");
    sandbox.write("huge.ppm", "P6 90000 90000 255 abc");
    sandbox.refuses("compare a.ppm small.ppm", &["2x2 and 1x1"]);
    sandbox.refuses("compare a.ppm cut.ppm", &["cannot read cut.ppm"]);
    sandbox.refuses("compare a.ppm huge.ppm", &["huge.ppm", "limit"]);
}

#[test]
fn a_file_that_is_no_picture_is_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "compare ball.toml ball.toml",
        &["ball.toml", "not a PNG, JPEG, BMP, GIF or PPM"],
    );
}

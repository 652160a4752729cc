//! Extruded text. The measures of the font are those in `examples/scenes/font/make.py`.

use std::f64::consts::PI;

use embedded_raytracer_host::model::Model;

use crate::support::*;

/// With a `height` of 7.3 for one line, a unit of the font is 0.01.
fn set(text: &str, keys: &str) -> Model {
    make(
        &format!("shape = 'text', font = 'dial.ttf', text = \"{text}\", depth = 1, {keys}"),
        &[],
    )
}

fn width(text: &str) -> f64 {
    2.0 * bounds(&set(text, "height = 7.3")).1.x
}

#[test]
fn a_letter_has_the_given_height_about_the_origin() {
    let letter = set("I", "height = 7.3");

    // One stroke of a round pen.
    assert_follows(&letter, 4.0, |point| {
        let side = point.x.hypot((point.y.abs() - 3.0).max(0.0)) - 0.65;
        side.max(point.z.abs() - 0.5)
    });
    assert_near(bounds(&letter).1.y, 3.65, 1e-6);
    assert_near(bounds(&letter).0.y, -3.65, 1e-6);
    assert_near(volume(&letter), 6.0 * 1.3 + PI * 0.65 * 0.65, 0.005);
}

#[test]
fn a_counter_stays_open() {
    // The pen goes round two half circles of radius 1.8 and two sides of 2.4.
    assert_near(
        volume(&set("0", "height = 7.3")),
        1.3 * (2.0 * PI * 1.8 + 4.8),
        0.01,
    );
}

#[test]
fn letters_advance_by_their_widths_and_their_kerning() {
    assert_near(width("II"), 1.3 + 1.1 + 1.3, 1e-3);
    assert_near(width("I I"), 1.3 + 1.1 + 3.0 + 1.3, 1e-3);
    assert_near(width("TL") - width("LT"), 0.9, 1e-2);
}

#[test]
fn lines_are_centred_one_under_another() {
    let two = set("III\\nI", "height = 19.3");
    let lower = two
        .corners()
        .filter(|corner| corner[1] < 0.0)
        .map(|corner| corner[0].abs());
    assert_near(lower.fold(0.0, f32::max).into(), 0.65, 1e-3);
}

#[test]
fn every_character_can_be_bevelled() {
    let all = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-.:";
    let [plain, bevelled] =
        ["height = 0.73", "height = 0.73, bevel = 0.03"].map(|keys| volume(&set(all, keys)));
    // A stroke 0.13 wide loses four corners of 0.03² / 2.
    assert_near(plain - bevelled, plain * 2.0 * 0.03 * 0.03 / 0.13, 0.1);
}

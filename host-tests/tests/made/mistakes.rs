//! What cannot be made is refused, with the place in the file and the cause.

use crate::support::*;

const BALL: &str = "shape = 'sphere', center = [0, 0, 0], radius = 1";

/// `keys` has a `^` just before the value that the error must point at.
#[track_caller]
fn assert_refused(keys: &str, cause: &str) {
    let files = [
        (
            "open.obj",
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 1 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 5",
        ),
        ("bar.svg", &svg("<rect width='10' height='1'/>")),
        (
            "strokes.svg",
            &svg("<circle r='5' fill='none' stroke='red'/><line x2='5' y2='3' stroke='red'/>"),
        ),
        ("broken.svg", "<svg><g></svg>"),
        (
            "many.svg",
            &svg(&"<rect width='1' height='1'/>".repeat(4097)),
        ),
    ];
    let line = format!("object = [{{ {keys} }}]");
    let place = format!("scene.toml:1:{}:", line.find('^').unwrap() + 1);
    let message = format!(
        "{:#}",
        try_scene(&line.replace('^', ""), &files).unwrap_err()
    );
    assert!(
        message.contains(&place) && message.contains(cause),
        "{message}"
    );
}

#[test]
fn numbers_that_describe_no_solid_are_refused() {
    let torus = "shape = 'torus', center = [0, 0, 0], major = 1";
    assert_refused(&format!("{torus}, minor = ^0"), "minor must be above 0");
    assert_refused(&format!("{torus}, minor = ^2"), "no more than major");
    assert_refused(&format!("{torus}, minor = 1, axis = ^[0, 0, 0]"), "axis");
    assert_refused(
        "shape = 'box', min = [0, 0, 0], max = [1, 2, 3], round = ^0.6",
        "from 0 to 0.5",
    );
    assert_refused(
        "shape = 'box', min = [0, 0, 0], max = ^[1, -2, 3], round = 0.1",
        "above min",
    );
    let bar = "shape = 'extrusion', file = 'bar.svg'";
    assert_refused(
        &format!("{bar}, width = ^-1, depth = 1"),
        "width must be above 0",
    );
    assert_refused(
        &format!("{bar}, width = 1, depth = 1, bevel = ^0.6"),
        "half of depth",
    );
    assert_refused(
        &format!("{bar}, width = 1, depth = 1, bevel = ^0.06"),
        "nothing of the front",
    );
}

#[test]
fn a_file_that_gives_no_drawing_is_refused() {
    for (file, cause) in [
        ("strokes.svg", "no filled path"),
        ("broken.svg", "cannot be read as SVG"),
        ("dial.ttf", "cannot be read as SVG"),
        ("none.svg", "cannot read"),
        ("many.svg", "the limit is 4096"),
    ] {
        assert_refused(
            &format!("shape = 'extrusion', width = 1, depth = 1, file = ^'{file}'"),
            cause,
        );
    }
}

#[test]
fn text_that_cannot_be_set_is_refused() {
    let text = "shape = 'text', height = 1, depth = 1";
    assert_refused(
        &format!("{text}, font = 'dial.ttf', text = ^'20°C'"),
        "no character '°' (U+00B0)",
    );
    assert_refused(
        &format!("{text}, font = 'dial.ttf', text = ^' '"),
        "no letter with an outline",
    );
    assert_refused(
        &format!("{text}, text = '1', font = ^'bar.svg'"),
        "not a TTF or OTF font",
    );
    let long = "1".repeat(2001);
    assert_refused(
        &format!("{text}, font = 'dial.ttf', text = ^'{long}'"),
        "the limit is 2000",
    );
}

#[test]
fn a_subtraction_needs_closed_shapes_and_must_leave_something() {
    let open = "shape = 'mesh', file = ^'open.obj'";
    assert_refused(
        &format!("{open}, subtract = [{{ {BALL} }}]"),
        "this one is open",
    );
    assert_refused(
        &format!("{BALL}, subtract = [{{ {BALL} }}, {{ {open} }}]"),
        "this one is open",
    );
    let plane = "shape = ^'plane', point = [0, 0, 0], normal = [0, 1, 0]";
    assert_refused(
        &format!("{BALL}, subtract = [{{ {plane} }}]"),
        "this one is flat",
    );
    assert_refused(
        &format!("{BALL}, subtract = ^[{{ {BALL}, scale = 2 }}]"),
        "leaves nothing",
    );
}

#[test]
fn a_cutter_is_checked_like_any_object() {
    for (key, cause) in [
        ("material = ^'ink'", "unknown material \"ink\""),
        ("scale = ^0", "must not be 0"),
        ("^major = 1", "unknown key `major`"),
    ] {
        assert_refused(&format!("{BALL}, subtract = [{{ {BALL}, {key} }}]"), cause);
    }
}

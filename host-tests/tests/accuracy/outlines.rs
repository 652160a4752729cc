//! Outlines are one pixel wide, lie where surfaces end or fold, and survive any split.

use embedded_raytracer_host::render::{NumberType, Quality, render};
use embedded_raytracer_host::scene_file::{Color, Document};
use embedded_raytracer_host::stage::Stage;
use image::{Rgb, RgbImage};

use crate::cases::{self, Case, EXPECTED, RANDOM, settings};
use crate::in_each_number_type;
use crate::splits::assert_splits_agree;

/// The middle row of some white objects on white, with `#` for a line. A pixel is one unit wide.
fn middle_row(objects: &str, number: NumberType) -> String {
    let text = format!(
        "ambient = [1, 1, 1]
         background = {{ color = [1, 1, 1] }}
         image = {{ width = 24, height = 24, outline = [0, 0, 0] }}
         camera = {{ position = [0, 0, 50], look_at = [0, 0, 0], orthographic = 24 }}
         object = [{objects}]"
    );
    let stage = Stage::new(Document::parse("lines.toml".as_ref(), text).unwrap()).unwrap();
    let picture = render(&stage, &settings(number, Quality::Exact)).unwrap();
    let letter = |x| {
        if picture[(x, 12)] == Rgb([0; 3]) {
            '#'
        } else {
            '.'
        }
    };
    (0..24).map(letter).collect()
}

// A line takes the pixel to the left of the edge that it marks.
in_each_number_type!(a_line_marks_each_edge_and_crease, |number| {
    let row = |objects: &str| middle_row(objects, number);
    let ball = "{ shape = 'sphere', center = [0, 0, 0], radius = 8 }";
    assert_eq!(row(ball), "...#...............#....");
    let diamond = "{ shape = 'box', min = [-5, -5, -5], max = [5, 5, 5], rotate = [0, 45, 0] }";
    assert_eq!(row(diamond), "....#......#......#.....");
    let can = "{ shape = 'cylinder', base = [0, -9, 0], top = [0, 9, 0], radius = 4 }";
    assert_eq!(
        row(&format!("{can}, {}", ball.replace("0]", "-20]"))),
        "...#...#.......#...#...."
    );
});

#[test]
fn any_split_gives_the_same_lines() {
    let outlined = |case: &Case| {
        let mut document = case.stage.document().clone();
        document.scene.image.outline = Some(Color([1.0, 0.0, 1.0]));
        Case::new(case.name.clone(), document, RgbImage::default())
    };
    let examples = EXPECTED.iter().filter(|it| it.name.starts_with("everyday"));
    let cases = Vec::from_iter(examples.chain(RANDOM.iter().step_by(23)).map(outlined));
    assert_splits_agree(&cases::in_every_mode(&cases));
}

//! A pixel depends only on its coordinates.

use embedded_graphics::{prelude::*, primitives::Rectangle};
use embedded_raytracer::encoder::RGB888;
use embedded_raytracer::layout::BigEndian;
use embedded_raytracer::{Source, Strip, ToPicture};
use embedded_raytracer_host::render::{Settings, with_source};
use fastrand::Rng;
use rayon::prelude::*;

use crate::cases::{self, Case, EXPECTED, RANDOM};

#[test]
fn any_split_into_rectangles_gives_the_bytes_of_the_whole_frame() {
    // Seven shares no factor with the turns that the kinds of random scene take.
    let mut pairs = cases::in_every_mode(&EXPECTED);
    pairs.extend(cases::in_every_mode(&RANDOM).into_iter().step_by(7));
    assert_splits_agree(&pairs);
}

/// Panics with the first pixel of each case that depends on how the picture is cut.
pub fn assert_splits_agree(pairs: &[(&Case, Settings)]) {
    let faults = pairs
        .par_iter()
        .enumerate()
        .filter_map(|(seed, (case, settings))| {
            let compare = |source: &(dyn Source + Sync)| {
                let whole = Rectangle::new(Point::zero(), source.size());
                let pieces = cut(whole, &mut Rng::with_seed(seed as u64));
                let (expected, pieced) = (paint(source, &[whole]), paint(source, &pieces));
                let first = expected.iter().zip(&pieced).position(|(a, b)| a != b);
                let width = whole.size.width as usize;
                Ok(first.map(|byte| (byte / 3 % width, byte / 3 / width)))
            };
            let differing =
                with_source(&case.stage, &case.stage.scene().camera, settings, &compare);
            let Settings {
                number, quality, ..
            } = settings;
            Some(format!(
                "{}, {number:?}, {quality:?}: {:?}",
                case.name,
                differing.unwrap()?
            ))
        });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Cuts a rectangle at random places, into pieces from single pixels to much of the whole.
fn cut(area: Rectangle, rng: &mut Rng) -> Vec<Rectangle> {
    let Size { width, height } = area.size;
    if width * height == 1 || (width * height < 4000 && rng.u8(..3) == 0) {
        return vec![area];
    }
    let (first, step) = if height == 1 || (width > 1 && rng.bool()) {
        let columns = rng.u32(1..width);
        (Size::new(columns, height), Size::new(columns, 0))
    } else {
        let rows = rng.u32(1..height);
        (Size::new(width, rows), Size::new(0, rows))
    };
    let rest = Rectangle::new(area.top_left + step, area.size - step);
    [
        cut(rest, rng),
        cut(Rectangle::new(area.top_left, first), rng),
    ]
    .concat()
}

/// Renders each piece into its place in one frame buffer.
fn paint(source: &dyn Source, pieces: &[Rectangle]) -> Vec<u8> {
    let stride = 3 * source.size().width as usize;
    let mut bytes = vec![0; stride * source.size().height as usize];
    for &piece in pieces {
        let start = stride * piece.top_left.y as usize + 3 * piece.top_left.x as usize;
        let mut strip = Strip::with_stride(piece, BigEndian, &mut bytes[start..], stride).unwrap();
        source.picture(RGB888).fill(&mut strip).unwrap();
    }
    bytes
}

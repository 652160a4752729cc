//! The boards' demos, on the desktop. `.ci/firmware` runs them on an emulated chip.

#[allow(
    dead_code,
    unused_imports,
    reason = "some of it is only for the boards"
)]
#[path = "../../examples/demo/mod.rs"]
mod demo;

use std::{fs, path::Path};

use demo::{Badge, Balls, Demo, Maze, Page, SIDE, Watch};
use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
use embedded_graphics::geometry::Dimensions;
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::pixelcolor::raw::{BigEndian, RawU16};
use embedded_raytracer_host::{bake::bake, scene_file::Document, stage::Stage};

const PIXELS: usize = SIDE as usize;
type Panel = Framebuffer<
    Rgb565,
    RawU16,
    BigEndian,
    PIXELS,
    PIXELS,
    { buffer_size::<Rgb565>(PIXELS, PIXELS) },
>;

#[test]
fn the_baked_scenes_are_those_of_the_scene_files() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/demo/scenes");
    for name in ["badge", "watch", "maze"] {
        let path = folder.join(name);
        let stage = Stage::new(Document::load(&path.with_extension("toml")).unwrap()).unwrap();
        let kept = fs::read_to_string(path.with_extension("rs")).unwrap();
        let is_fresh = bake(&stage, None).unwrap().rust == kept.replace('\r', "");
        assert!(
            is_fresh,
            "{name}.rs is stale: run examples/demo/scenes/bake.sh"
        );
    }
}

/// Draws the changes of frames all through the loop, and compares the panel with whole frames.
fn moves_and_leaves_nothing_stale<D: Demo>() {
    let (mut page, mut before) = (Page::<D>::BLANK, Page::BLANK);
    let mut panel = Panel::new();
    for step in 0..24 {
        let micros = step / 2 * D::LOOP_MICROS / 13 + step % 2 * 40_000;
        let shown = panel.data().to_vec();
        page.advance(&before, micros).unwrap();
        let Ok(()) = page.draw(&mut panel);

        let mut whole = vec![0; shown.len()];
        page.render(panel.bounding_box(), &mut whole).unwrap();
        let stale = whole.iter().zip(panel.data()).position(|(a, b)| a != b);
        let stale = stale.map(|byte| (byte / 2 % PIXELS, byte / 2 / PIXELS));
        assert_eq!(stale, None, "{} at {micros} µs", D::NAME);
        assert!(whole != shown, "{} stands still at {micros} µs", D::NAME);
        std::mem::swap(&mut page, &mut before);
    }
}

#[test]
fn balls() {
    moves_and_leaves_nothing_stale::<Balls>();
}

#[test]
fn badge() {
    moves_and_leaves_nothing_stale::<Badge>();
}

#[test]
fn watch() {
    moves_and_leaves_nothing_stale::<Watch>();
}

#[test]
fn maze() {
    moves_and_leaves_nothing_stale::<Maze>();
}

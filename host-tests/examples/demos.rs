//! Records the four demos side by side, as their panels show them.
//!
//! ```text
//! cargo run --release --example demos -- docs/images/demos.gif
//! ```

#[allow(
    dead_code,
    unused_imports,
    reason = "some of it is only for the boards"
)]
#[path = "../../examples/demo/mod.rs"]
mod demo;

use std::{env, fs::File};

use anyhow::{Context, Result};
use demo::{Badge, Balls, Demo, Maze, Page, SIDE, STRIP_BYTES, STRIPS, Watch};
use embedded_graphics::pixelcolor::{Rgb565, Rgb888, raw::RawU16};
use embedded_graphics::prelude::*;

/// The time of one frame, in hundredths of a second.
const DELAY: u16 = 8;
const FRAMES: u64 = 125;
/// The index that leaves a pixel as it was.
const UNCHANGED: u8 = 255;

fn main() -> Result<()> {
    let path = env::args_os()
        .nth(1)
        .context("name the GIF file to write")?;
    let mut gif = gif::Encoder::new(File::create(path)?, 4 * SIDE, SIDE, &[])?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    let mut clips = [
        record::<Balls>()?,
        record::<Badge>()?,
        record::<Watch>()?,
        record::<Maze>()?,
    ];
    // Each demo has a palette of its own, so it is a frame of its own. Browsers hold a frame for at
    // least two hundredths of a second, so the four take turns.
    for number in 0..FRAMES as usize {
        for (place, clip) in (0..).zip(&mut clips) {
            (clip[number].left, clip[number].delay) = (place * SIDE, DELAY / 4);
            gif.write_frame(&clip[number])?;
        }
    }
    Ok(())
}

/// The frames of a demo, in one palette, each with only the pixels that changed.
fn record<D: Demo>() -> Result<Vec<gif::Frame<'static>>> {
    let mut pixels = Vec::new();
    for number in 0..FRAMES {
        // After a blank page, the label has no frame rate to give.
        let mut page = Page::<D>::BLANK;
        page.advance(&Page::BLANK, number * u64::from(DELAY) * 10_000)?;
        for area in STRIPS {
            for &bytes in page.render(area, &mut [0; STRIP_BYTES])?.as_chunks().0 {
                let color = Rgb888::from(Rgb565::from(RawU16::new(u16::from_be_bytes(bytes))));
                pixels.extend([color.r(), color.g(), color.b(), u8::MAX]);
            }
        }
    }
    let colors = color_quant::NeuQuant::new(10, UNCHANGED.into(), &pixels);
    let indices = Vec::from_iter(pixels.chunks(4).map(|pixel| colors.index_of(pixel) as u8));
    let mut shown = vec![UNCHANGED; usize::from(SIDE).pow(2)];
    let frames = indices.chunks(shown.len()).map(|next| {
        let change = |(shown, &next): (&mut u8, &u8)| match std::mem::replace(shown, next) == next {
            true => UNCHANGED,
            false => next,
        };
        let changes = Vec::from_iter(shown.iter_mut().zip(next).map(change));
        let palette = [colors.color_map_rgb(), vec![0; 3]].concat();
        let mut frame =
            gif::Frame::from_palette_pixels(SIDE, SIDE, changes, palette, Some(UNCHANGED));
        frame.dispose = gif::DisposalMethod::Keep;
        frame
    });
    Ok(frames.collect())
}

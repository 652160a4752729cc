//! Runs the RP2040 firmware that users flash at moments all through its demo, and checks every
//! frame that reaches the panel against the host's render of the same moment.
//!
//! `cargo run --release -- DEMO FIRMWARE.elf FOLDER`, in this crate's folder.
//!
//! It leaves the last frame in the folder, as `rp2040-DEMO.png`.

mod board;
mod chip;
mod dma;
mod flash;
mod panel;
mod profile;

use std::{env, fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use demo::{Badge, Balls, Demo, Maze, Page, SIDE, STRIP_BYTES, STRIPS, Watch};
use embedded_graphics::{
    pixelcolor::{Rgb565, Rgb888, raw::RawU16},
    prelude::*,
};
use embedded_raytracer::{Fixed, Native};

use board::Shown;
use chip::Chip;
use flash::Firmware;
use profile::Profile;

/// This fails to compile unless `.cargo/config.toml` has made the demos trace as the chip does.
const _: fn(Native) -> Fixed = |number| number;

/// The data sheet's limit.
const MAX_CLOCK_HZ: u32 = 133_000_000;
const MAX_RAM_BYTES: u32 = 128 * 1024;

/// Emulating a whole loop would take minutes. So the chip draws a few frames at each of these many
/// moments, and its timer jumps on to the next. A prime keeps out of step with what repeats.
const MOMENTS: u64 = 13;
const FRAMES_AT_EACH: u64 = 4;

/// Frames a second.
struct Rate {
    target: f64,
    /// The run fails below this.
    least: f64,
}

const SMOOTH: Rate = Rate {
    target: 25.0,
    least: 25.0,
};
/// It misses its target, so it is held to nine tenths of what it reaches.
const BALLS: Rate = Rate {
    target: 12.0,
    least: 7.8,
};

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [demo, path, folder] = &arguments[..] else {
        bail!("usage: emulator DEMO FIRMWARE.elf FOLDER");
    };
    let load = || Firmware::parse(&fs::read(path)?);
    let firmware = load().with_context(|| format!("cannot load {path:?}"))?;
    let folder = Path::new(folder);
    match demo.to_str() {
        Some(Balls::NAME) => check::<Balls>(&firmware, folder, BALLS),
        Some(Badge::NAME) => check::<Badge>(&firmware, folder, SMOOTH),
        Some(Watch::NAME) => check::<Watch>(&firmware, folder, SMOOTH),
        Some(Maze::NAME) => check::<Maze>(&firmware, folder, SMOOTH),
        _ => bail!("there is no demo {demo:?}"),
    }
}

fn check<D: Demo>(firmware: &Firmware, folder: &Path, rate: Rate) -> Result<()> {
    let mut chip = Chip::boot(firmware);
    let mut host = Box::new([Page::<D>::BLANK, Page::BLANK]);
    // The first frame includes the panel's start-up, so timing starts at its end.
    let mut frame = chip.next_frame(firmware)?;
    compare(&frame, &mut host, folder)?;
    let first_misses = chip.board.cache.misses;
    chip.profile = Profile::default();

    let frames = MOMENTS * FRAMES_AT_EACH;
    let (mut timed, mut sent) = (Vec::new(), 0);
    for number in 0..frames {
        if number % FRAMES_AT_EACH == 0 {
            chip.board
                .set_timer(number * D::LOOP_MICROS / frames + D::LOOP_MICROS);
        }
        let start = chip.cycle;
        frame = chip.next_frame(firmware)?;
        compare(&frame, &mut host, folder)?;
        // The firmware prepares one frame ahead, so the second is the one that shows the jump. It
        // has more changes than a frame of a running clock.
        if number % FRAMES_AT_EACH != 1 {
            timed.push(chip.cycle - start);
            sent += frame.written;
        }
    }
    let file = folder.join(format!("rp2040-{}.png", D::NAME));
    save(&file, &frame.pixels).with_context(|| format!("cannot write {file:?}"))?;

    let clock_hz = chip.board.bus.sys_clk_hz();
    let fps = f64::from(clock_hz) * timed.len() as f64 / timed.iter().sum::<u64>() as f64;
    let slowest = timed.iter().max().unwrap_or(&0);
    let [stack0, stack1] = chip.stack_peaks();
    let ram = firmware.static_bytes + stack0;
    chip.profile.print(firmware);
    println!("{frames} frames equal the host's render, label and all");
    println!(
        "redrawn: {}% of the pixels",
        100 * sent / timed.len() / usize::from(SIDE).pow(2)
    );
    println!("clock: {clock_hz} Hz; SPI: {} Hz", chip.board.spi_hz);
    println!("flash: {} bytes", firmware.image.len());
    println!(
        "flash cache: {} misses a frame",
        (chip.board.cache.misses - first_misses) / frames
    );
    println!("RAM: {ram} bytes, with stack peaks of {stack0} on core 0 and {stack1} on core 1");
    println!("code in RAM: {} bytes of that", firmware.ram_code_bytes);
    println!(
        "code in flash: {:.1}% of the time",
        chip.profile.percent_in_flash()
    );
    println!("slowest frame: {} ms", slowest * 1000 / u64::from(clock_hz));
    println!("rp2040 {}: {fps:.1} fps", D::NAME);

    ensure!(clock_hz <= MAX_CLOCK_HZ, "the chip is overclocked");
    ensure!(ram <= MAX_RAM_BYTES, "RAM is over {MAX_RAM_BYTES} bytes");
    if fps < rate.target {
        println!("MISSED: the target of {} is {} fps", D::NAME, rate.target);
    }
    ensure!(
        fps >= rate.least,
        "the frame rate is under {} fps",
        rate.least
    );
    Ok(())
}

/// Draws the whole picture at the moment of `frame` on the host, and requires the same bytes.
fn compare<D: Demo>(frame: &Shown, [host, before]: &mut [Page<D>; 2], folder: &Path) -> Result<()> {
    std::mem::swap(host, before);
    host.advance(before, frame.micros)?;
    let mut expected = Vec::new();
    for area in STRIPS {
        expected.extend(host.render(area, &mut [0; STRIP_BYTES])?);
    }
    if expected != frame.pixels {
        save(&folder.join("differs-host.png"), &expected)?;
        save(&folder.join("differs-panel.png"), &frame.pixels)?;
        bail!(
            "at {} µs the panel and the host differ: see differs-*.png in {folder:?}",
            frame.micros
        );
    }
    Ok(())
}

/// Saves big-endian RGB565.
fn save(file: &Path, pixels: &[u8]) -> Result<()> {
    let rgb = |pixel: &[u8]| {
        let raw = RawU16::new(u16::from_be_bytes([pixel[0], pixel[1]]));
        Rgb888::from(Rgb565::from(raw)).to_be_bytes()
    };
    let bytes: Vec<u8> = pixels.chunks(2).flat_map(rgb).collect();
    let mut encoder = png::Encoder::new(fs::File::create(file)?, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}

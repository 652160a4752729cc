//! Times one frame of a baked scene: first its set-up, then each strip of eight rows.

#![no_std]
#![no_main]

mod board;
mod interface;
// `raytrace bench` writes these two.
mod scene;
mod settings;

use core::hint::black_box;

use board::{Host, Stopwatch, sure};
use embedded_graphics::geometry::OriginDimensions;
use embedded_raytracer::{Strips, ToPicture};

const STRIP_ROWS: usize = 8;

/// Does what a frame of each model's first clip would. The picture stays that of the scene.
#[cfg(feature = "clips")]
#[inline(never)]
fn play() {
    let mut objects = scene::OBJECTS;
    for rig in black_box(settings::RIGS) {
        if let [clip, ..] = rig.clips {
            sure(rig.play(black_box(clip.name), 0.4 * clip.duration, &mut objects));
        }
    }
    black_box(&objects);
}

#[inline(never)]
fn run(host: Host) {
    // SAFETY: this is the only call, and zeros are valid bytes and valid colours.
    let buffers = unsafe { board::pixel_memory::<interface::Buffers<_>>() };

    let stopwatch = Stopwatch::start();
    #[cfg(feature = "clips")]
    play();
    let mut storage = scene::SceneStorage::new();
    // `black_box` keeps the compiler from specialising the renderer for this scene.
    let source = sure(storage.prepare(black_box(&scene::SCENE)));
    #[cfg(feature = "draft")]
    let source = source.draft();
    #[cfg(feature = "photo")]
    let source = sure(source.photo(black_box(scene::SHOT)));
    let (encoder, layout) = settings::panel!();
    let picture = source.picture(encoder);
    let strips = Strips::new(picture.size(), STRIP_ROWS as u32);
    #[cfg(feature = "diffusion")]
    let mut owed = [embedded_raytracer::Residue::ZERO; settings::WIDTH];
    #[cfg(feature = "diffusion")]
    let mut picture = sure(picture.diffused(&mut owed));
    host.report(stopwatch.ticks(), &[]);

    let mut stopwatch = Stopwatch::start();
    for area in strips {
        #[cfg(feature = "bytes")]
        sure(picture.fill(&mut buffers.wire(area, layout)));
        #[cfg(feature = "slice")]
        sure(picture.fill(&mut buffers.colors(area)));
        #[cfg(feature = "draw-target")]
        sure(picture.draw(&mut buffers.screen(area)));
        host.report(stopwatch.ticks(), buffers.finish(area, layout));
        stopwatch = Stopwatch::start();
    }
}

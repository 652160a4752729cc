//! Turns any string of bytes into a use of the core, with any floats, sizes and rectangles.
//!
//! The property test feeds it seeded bytes, and the target in `host-tests/fuzz` the fuzzer's.

mod dice;
mod output;
mod scene;

use bumpalo::Bump;
use embedded_raytracer::{Arena, Fixed, Frame, Number, Scene, Source, Storage};

use dice::Dice;

/// Runs the case that `bytes` stand for in `f32` and in `Fixed`, and returns whether each accepted
/// its scene. If it `narrates`, it prints each step before taking it.
pub fn run(bytes: &[u8], narrates: bool) -> [bool; 2] {
    let in_f32 = exercise::<f32>(Dice::new(bytes, narrates), |frame, dice| {
        if let Ok(photo) = frame.photo(dice.shot()) {
            output::render(&photo, dice);
        }
    });
    let in_fixed = exercise::<Fixed>(Dice::new(bytes, narrates), |_, _| {});
    [in_f32, in_fixed]
}

fn exercise<N: Number>(mut dice: Dice, more: fn(&Frame<N>, &mut Dice)) -> bool {
    let (arena, dice) = (&Bump::new(), &mut dice);
    dice.tell(std::any::type_name::<N>());
    let scene = dice.scene::<N>(arena);
    let Some(frame) = prepare(&scene, arena, dice) else {
        return false;
    };

    dice.tell("exact");
    output::render(&frame, dice);
    dice.tell("draft");
    output::render(&frame.draft(), dice);

    let (pixel, point) = (dice.pixel(frame.size()), dice.point());
    dice.tell(("pick and project", pixel, point));
    if let Some(pick) = frame.pick(pixel) {
        assert!(pick.object < scene.objects.len());
        frame.project(pick.point);
    }
    frame.project(point);

    // Finding the changes looks at the whole picture.
    if scene.image.width * scene.image.height <= 64 * 240 {
        let mut later = scene;
        let objects = arena.alloc_slice_copy(scene.objects);
        if let Some(first) = objects.first_mut() {
            dice.tell("changes, with this as object 0");
            *first = dice.object(arena);
        }
        later.objects = &objects[..objects.len().saturating_sub(dice.pick(&[0, 0, 1]))];
        if let Some(later) = prepare(&later, arena, dice) {
            later.changes_since(&frame).for_each(drop);
        }
    }
    more(&frame, dice);
    true
}

struct Memory<'a>(&'a Bump);

impl Arena for Memory<'_> {
    fn slice<T: Copy>(&self, len: usize, value: T) -> &mut [T] {
        self.0.alloc_slice_fill_copy(len, value)
    }
}

/// Prepares a frame in as much memory as it needs, or in storage that may be too small.
fn prepare<'a, N: Number>(
    scene: &Scene<'a, N>,
    arena: &'a Bump,
    dice: &mut Dice,
) -> Option<Frame<'a, N>> {
    let prepared = match dice.one_in(4) {
        true => arena.alloc(Storage::<N, 6, 4, 3>::new()).prepare(scene),
        false => Frame::prepare_in(scene, arena.alloc(Memory(arena))),
    };
    prepared.map_err(|error| dice.tell(error.to_string())).ok()
}

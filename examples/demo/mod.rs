//! The demos that the firmwares and the simulator share. They need no `std` and know no board.
//!
//! A [`Demo`] says what the scene is at each moment. A [`Page`] holds one such moment, ready for
//! a panel. A firmware keeps two pages and uses them in turn: it calls [`Page::advance`] on one,
//! and then [`Page::render`] for each of its [`areas`](Page::areas), in any order and on any core.

mod badge;
mod balls;
mod maze;
mod meter;
mod page;
mod watch;

use embedded_graphics::{pixelcolor::Rgb565, prelude::*, primitives::Rectangle};
use embedded_raytracer::{Frame, SceneError, Strips, layout::Rows};

pub use badge::Badge;
pub use balls::Balls;
pub use maze::Maze;
pub use page::{Areas, Page};
pub use watch::Watch;

/// The width and the height of the picture.
pub const SIDE: u16 = 240;
/// The areas that make up a whole frame.
pub const STRIPS: Strips = Strips::new(Size::new_equal(SIDE as u32), STRIP_ROWS);
/// The size of a buffer that holds any of them.
pub const STRIP_BYTES: usize = 2 * SIDE as usize * STRIP_ROWS as usize;

const STRIP_ROWS: u32 = 8;

/// A scene that moves, with the storage for one frame of it.
pub trait Demo: Send + Sync {
    /// What the command line calls it.
    const NAME: &str;
    /// The time in which it shows all that it does.
    const LOOP_MICROS: u64;
    /// The demo with no frame yet.
    const NEW: Self;
    /// Whether to render in draft quality.
    const DRAFT: bool = false;
    /// Enough stack for a core to render it. The emulator checks this.
    const STACK_BYTES: usize;
    /// The row and the colour of the label that gives the frame rate.
    const LABEL: (i32, Rgb565);

    /// Prepares the frame for the time `micros`.
    fn prepare(&mut self, micros: u64) -> Result<(), SceneError>;

    /// The frame that was prepared last.
    fn frame(&self) -> Option<Frame<'_>>;

    /// Draws flat graphics over a traced `strip`. They may change only with the pixels under them.
    fn overlay(&self, _strip: &mut Strip<'_>) {}
}

/// Some rows of big-endian RGB565, which can be drawn on in the screen's coordinates.
pub type Strip<'a> = embedded_raytracer::Strip<'a, Rgb565, Rows<true>>;

/// How far `micros` is into a loop of `period`, from 0 to 1.
fn phase(micros: u64, period: u64) -> f32 {
    (micros % period) as f32 / period as f32
}

/// Whether anything within `bounds` shows on `strip`. Drawing takes time even where nothing does.
fn touches(strip: &Strip<'_>, bounds: Rectangle) -> bool {
    !strip.bounding_box().intersection(&bounds).is_zero_sized()
}

//! Storage for a frame and the one before it.

use super::Changes;
use crate::error::SceneError;
use crate::frame::{Frame, Storage};
use crate::light::Light;
use crate::math::{Native, Number};
use crate::scene::{Object, Scene};

/// Like [`Storage`], but it keeps the frame before as well, to tell what needs drawing again.
///
/// ```
/// # use embedded_graphics::{pixelcolor::Rgb565, prelude::*};
/// use embedded_raytracer::{Animation, Camera, Object, Point3, Scene, ToPicture, encoder::RGB565};
/// # let show = |_, _: &[Rgb565]| ();
///
/// let mut animation: Animation = Animation::new();
/// let mut pixels = [Rgb565::BLACK; 240 * 8];
/// for step in 0..10 {
///     let ball = [Object::sphere(Point3::new(0.1 * step as f32, 0.0, -5.0), 0.5)];
///     let (frame, changes) = animation.advance(&Scene::new(Camera::DEFAULT, &ball, &[]))?;
///     for area in changes {
///         show(area, frame.picture(RGB565).render(area, &mut pixels)?.data());
///     }
/// }
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation<
    'a,
    N: Number = Native,
    const OBJECTS: usize = 8,
    const LIGHTS: usize = 4,
    const DETAILS: usize = OBJECTS,
> {
    storage: [Storage<'a, N, OBJECTS, LIGHTS, DETAILS>; 2],
    /// Which of the two holds the frame on the screen.
    shown: Option<usize>,
}

impl<'a, N: Number, const OBJECTS: usize, const LIGHTS: usize, const DETAILS: usize>
    Animation<'a, N, OBJECTS, LIGHTS, DETAILS>
{
    /// Creates an animation whose first frame will be drawn whole.
    pub const fn new() -> Self {
        Self {
            storage: [const { Storage::new() }; 2],
            shown: None,
        }
    }

    /// Prepares `scene` as the next frame, and gives the [changes](Frame::changes_since) from the
    /// last one. Draw them all before the next call.
    ///
    /// # Errors
    ///
    /// Those of [`Storage::prepare`]. The last good frame then stays the one to compare with.
    pub fn advance(
        &mut self,
        scene: &Scene<'a, N, impl AsRef<[Object<'a, N>]>, impl AsRef<[Light]>>,
    ) -> Result<(Frame<'_, N>, Changes<'_, N>), SceneError> {
        let [first, second] = &mut self.storage;
        let (next, last, index) = match self.shown {
            Some(0) => (second, first, 1),
            _ => (first, second, 0),
        };
        let frame = next.prepare(scene)?;
        let before = self.shown.replace(index).and(last.frame());
        Ok((frame, Changes::new(frame, before)))
    }

    /// Forgets the last frame, so that the next is drawn whole. Call it when something else has
    /// drawn over the picture, or when drawing failed part of the way.
    pub fn invalidate(&mut self) {
        self.shown = None;
    }
}

impl<N: Number, const OBJECTS: usize, const LIGHTS: usize, const DETAILS: usize> Default
    for Animation<'_, N, OBJECTS, LIGHTS, DETAILS>
{
    fn default() -> Self {
        Self::new()
    }
}

//! One named movement of a model.

use super::Track;
use super::curve::key_at;
use crate::math::{Native, Number};
use crate::scene::Object;

/// A movement, such as a walk: an animation, in glTF.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a, N: Number = Native> {
    /// The name that [`Rig::play`](super::Rig::play) finds it by.
    pub name: &'a str,
    /// How long it takes, in seconds.
    pub duration: f32,
    pub(super) tracks: &'a [Track<'a>],
    pub(super) flipbooks: &'a [Flipbook<'a, N>],
}

impl<'a, N: Number> Clip<'a, N> {
    /// A clip of `duration` seconds. Joints that have none of the `tracks` are at rest in it.
    pub const fn new(name: &'a str, duration: f32, tracks: &'a [Track<'a>]) -> Self {
        Self {
            name,
            duration,
            tracks,
            flipbooks: &[],
        }
    }

    /// Adds the frames of the parts that bend.
    pub const fn with_flipbooks(mut self, flipbooks: &'a [Flipbook<'a, N>]) -> Self {
        self.flipbooks = flipbooks;
        self
    }

    /// The time within the clip, if it has been playing over and over for `seconds`.
    pub fn looped(&self, seconds: f32) -> f32 {
        if self.duration > 0.0 {
            seconds - libm::floorf(seconds / self.duration) * self.duration
        } else {
            0.0
        }
    }
}

/// The shapes that one part takes during a clip, baked ahead: how skins and morphs are played.
#[derive(Clone, Copy, Debug)]
pub struct Flipbook<'a, N: Number = Native> {
    pub(super) part: usize,
    times: &'a [f32],
    frames: &'a [Object<'a, N>],
}

impl<'a, N: Number> Flipbook<'a, N> {
    /// Each of `frames` takes the place of the rig's `part` from its time on. `times` are in
    /// seconds, in rising order.
    pub const fn new(part: usize, times: &'a [f32], frames: &'a [Object<'a, N>]) -> Self {
        Self {
            part,
            times,
            frames,
        }
    }

    pub(super) fn frame_at(&self, seconds: f32) -> Option<&Object<'a, N>> {
        self.frames.get(key_at(self.times, seconds))
    }
}

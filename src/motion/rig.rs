//! Putting a model's parts where a clip has them.

use core::fmt;

use super::{Clip, Joint};
use crate::math::{Native, Number, Transform};
use crate::scene::Object;

/// The joints and clips of one model in a scene.
///
/// ```
/// use embedded_raytracer::*;
///
/// const JOINTS: [Joint; 1] = [Joint::new(Vec3::ZERO, Quaternion::IDENTITY, Vec3::splat(1.0))];
/// const UP: Curve = Curve::new(Interpolation::Linear, &[0.0, 2.0], &[0., 0., 0., 0., 4., 0.]);
/// static CLIPS: [Clip; 1] = [Clip::new("rise", 2.0, &[Track::Translation(0, UP)])];
/// static RIG: Rig = Rig::new(&JOINTS, &[Some(0)], &CLIPS);
///
/// let mut objects = [Object::sphere(Point3::ZERO, 1.0)];
/// RIG.play("rise", 0.5, &mut objects)?;
/// # assert_eq!(RIG.transform_of(0, &CLIPS[0], 0.5).point(Point3::ZERO), Point3::Y);
/// # Ok::<(), MotionError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rig<'a, N: Number = Native> {
    joints: &'a [Joint],
    parts: &'a [Option<usize>],
    /// What the model can do.
    pub clips: &'a [Clip<'a, N>],
    first_object: usize,
    placement: Transform,
}

impl<'a, N: Number> Rig<'a, N> {
    /// `parts` has, for each of the model's objects, the index of the joint that it hangs on.
    pub const fn new(
        joints: &'a [Joint],
        parts: &'a [Option<usize>],
        clips: &'a [Clip<'a, N>],
    ) -> Self {
        Self {
            joints,
            parts,
            clips,
            first_object: 0,
            placement: Transform::IDENTITY,
        }
    }

    /// Says where the model's parts start among the scene's objects, if not at 0.
    pub const fn with_first_object(mut self, index: usize) -> Self {
        self.first_object = index;
        self
    }

    /// Moves, turns and scales the whole model, after the transform that it has.
    pub const fn transformed(mut self, next: Transform) -> Self {
        self.placement = self.placement.then(&next);
        self
    }

    /// The clip with this name.
    pub fn clip(&self, name: &str) -> Result<&'a Clip<'a, N>, MotionError> {
        let found = self.clips.iter().find(|clip| clip.name == name);
        found.ok_or(MotionError::UnknownClip)
    }

    /// Poses the model's parts among the scene's `objects`, after the clip with this `name` has
    /// been looping for `seconds`.
    pub fn play(
        &self,
        name: &str,
        seconds: f32,
        objects: &mut [Object<'a, N>],
    ) -> Result<(), MotionError> {
        let clip = self.clip(name)?;
        self.pose(clip, clip.looped(seconds), objects)
    }

    /// Like [`play`](Self::play), but the clip runs once and then holds its last pose.
    ///
    /// Each part's transform is replaced, and a part that bends is replaced as a whole.
    pub fn pose(
        &self,
        clip: &Clip<'a, N>,
        seconds: f32,
        objects: &mut [Object<'a, N>],
    ) -> Result<(), MotionError> {
        let needed = self.first_object.saturating_add(self.parts.len());
        let parts = objects.get_mut(self.first_object..needed);
        let parts = parts.ok_or(MotionError::TooFewObjects { needed })?;
        for flipbook in clip.flipbooks {
            if let Some((part, frame)) =
                parts.get_mut(flipbook.part).zip(flipbook.frame_at(seconds))
            {
                *part = *frame;
            }
        }
        for (index, part) in parts.iter_mut().enumerate() {
            *part = part.with_transform(self.transform_of(index, clip, seconds));
        }
        Ok(())
    }

    /// The transform that [`pose`](Self::pose) gives a part: for an object that is to follow it,
    /// such as a hat.
    pub fn transform_of(&self, part: usize, clip: &Clip<'a, N>, seconds: f32) -> Transform {
        let mut next = self.parts.get(part).copied().flatten();
        let mut so_far = Transform::IDENTITY;
        while let Some(index) = next
            && let Some(&(mut joint)) = self.joints.get(index)
        {
            for track in clip.tracks.iter().filter(|track| track.joint() == index) {
                track.apply(seconds, &mut joint);
            }
            so_far = so_far.then(&joint.transform());
            // A parent that does not come first could close a loop.
            next = joint.parent.filter(|&parent| parent < index);
        }
        so_far.then(&self.placement)
    }
}

/// Why a model could not be posed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum MotionError {
    /// None of [`Rig::clips`] has that name.
    UnknownClip,
    /// The slice does not reach to the model's last part. Pass all of the scene's objects.
    TooFewObjects {
        /// The length that is enough.
        needed: usize,
    },
}

impl fmt::Display for MotionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownClip => f.write_str("the model has no clip of that name"),
            Self::TooFewObjects { needed } => write!(f, "the model needs {needed} objects"),
        }
    }
}

impl core::error::Error for MotionError {}

//! The joints of a rig, and the tracks that move them.

use super::Curve;
use crate::math::{Quaternion, Transform, Vec3};

/// A place in a [`Rig`](super::Rig) that clips can move: a node, in glTF. What hangs on it is
/// scaled, rotated and translated, then goes through the link, and then moves with the parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// The move, where no track gives another.
    pub translation: Vec3,
    /// The turn, where no track gives another.
    pub rotation: Quaternion,
    /// The stretch, where no track gives another.
    pub scale: Vec3,
    /// What lies between this joint and its parent, and never moves.
    pub link: Option<Transform>,
    /// The index of the joint that this one hangs on, which must come before it.
    pub parent: Option<usize>,
}

impl Joint {
    /// A joint with no parent, as it is at rest.
    pub const fn new(translation: Vec3, rotation: Quaternion, scale: Vec3) -> Self {
        Self {
            translation,
            rotation,
            scale,
            link: None,
            parent: None,
        }
    }

    /// Sets [`link`](Self::link).
    pub const fn with_link(mut self, link: Transform) -> Self {
        self.link = Some(link);
        self
    }

    /// Sets [`parent`](Self::parent).
    pub const fn with_parent(mut self, parent: usize) -> Self {
        self.parent = Some(parent);
        self
    }

    /// The map from this joint's space to its parent's.
    pub fn transform(&self) -> Transform {
        let own = Transform::from_parts(self.scale, self.rotation, self.translation);
        self.link.as_ref().map_or(own, |link| own.then(link))
    }
}

/// One property of the joint with this index, over time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Track<'a> {
    /// The curve gives x, y and z of [`Joint::translation`].
    Translation(usize, Curve<'a>),
    /// The curve gives x, y, z and w of [`Joint::rotation`], with length 1.
    Rotation(usize, Curve<'a>),
    /// The curve gives x, y and z of [`Joint::scale`].
    Scale(usize, Curve<'a>),
}

impl Track<'_> {
    /// The index of the joint that it moves.
    pub const fn joint(&self) -> usize {
        let (Self::Translation(joint, _) | Self::Rotation(joint, _) | Self::Scale(joint, _)) = self;
        *joint
    }

    /// Gives `joint` the value that the track has at this time.
    pub fn apply(&self, seconds: f32, joint: &mut Joint) {
        match self {
            Self::Translation(_, curve) => joint.translation = curve.at(seconds).into(),
            Self::Rotation(_, curve) => joint.rotation = curve.rotation_at(seconds),
            Self::Scale(_, curve) => joint.scale = curve.at(seconds).into(),
        }
    }
}

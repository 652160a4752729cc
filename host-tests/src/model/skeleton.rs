//! The nodes of a model, and the clips that move them.

use anyhow::{Result, bail};
use embedded_raytracer::{Curve, Interpolation, Joint, Quaternion, Track, Transform, Vec3};

use super::pose::Pose;
use crate::scene_file as file;

/// Everything about a model that says where its vertices are at some time.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub joint: Joint,
    /// The weights of its morphs, at rest.
    pub weights: Vec<f32>,
}

/// For each joint of a skin, its node and the map from the part's space to that node's.
pub type Skin = Vec<(usize, Transform)>;

#[derive(Clone, Debug)]
pub struct Clip {
    /// No other clip of the model has it. A clip that its file does not name has its index.
    pub name: String,
    /// In seconds.
    pub duration: f32,
    pub channels: Vec<Channel>,
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weight of the morph with this index.
    Weight(usize),
}

impl Channel {
    pub fn curve(&self) -> Curve<'_> {
        Curve::new(self.interpolation, &self.times, &self.values)
    }

    /// The smallest power of two of which no value is more than `i16::MAX` times.
    pub fn unit(&self) -> f32 {
        let largest = self
            .values
            .iter()
            .fold(0.0, |most, value| value.abs().max(most));
        let least = (largest / f32::from(i16::MAX)).max(f32::MIN_POSITIVE);
        least.log2().ceil().exp2()
    }

    /// The values as multiples of a unit, if they all are, and that unit.
    pub fn packed(&self) -> Option<(Vec<i16>, f32)> {
        let unit = self.unit();
        let steps = self.values.iter().map(|&value| {
            Some((value / unit) as i16).filter(|&steps| f32::from(steps) * unit == value)
        });
        Some((steps.collect::<Option<_>>()?, unit))
    }

    /// The core's form of it, unless it is a morph's weight.
    pub fn track(&self) -> Option<Track<'_>> {
        match self.property {
            Property::Translation => Some(Track::Translation(self.node, self.curve())),
            Property::Rotation => Some(Track::Rotation(self.node, self.curve())),
            Property::Scale => Some(Track::Scale(self.node, self.curve())),
            Property::Weight(_) => None,
        }
    }

    /// The numbers of its property at `time`.
    pub fn value_at(&self, time: f32) -> Vec<f32> {
        let Some(track) = self.track() else {
            return self.curve().at::<1>(time).into();
        };
        let mut node = Node::on(None);
        track.apply(time, &mut node.joint);
        node.value(self.property)
    }

    /// Gives `node` the value that this channel has at `time`.
    pub fn apply(&self, time: f32, node: &mut Node) {
        if let Some(track) = self.track() {
            track.apply(time, &mut node.joint);
        } else if let Property::Weight(morph) = self.property {
            [node.weights[morph]] = self.curve().at(time);
        }
    }
}

impl Node {
    /// A node that is where its parent is.
    pub fn on(parent: Option<usize>) -> Self {
        let joint = Joint::new(Vec3::ZERO, Quaternion::IDENTITY, Vec3::splat(1.0));
        Self {
            joint: Joint { parent, ..joint },
            weights: Vec::new(),
        }
    }

    /// The numbers of one property.
    pub fn value(&self, property: Property) -> Vec<f32> {
        match property {
            Property::Translation => self.joint.translation.to_array().into(),
            Property::Rotation => <[f32; 4]>::from(self.joint.rotation).into(),
            Property::Scale => self.joint.scale.to_array().into(),
            Property::Weight(morph) => vec![self.weights[morph]],
        }
    }
}

impl Skeleton {
    /// Where everything is at one time of a clip, or at rest.
    pub(super) fn pose(&self, clip: Option<&Clip>, time: f32) -> Pose {
        let mut nodes = self.nodes.clone();
        for channel in clip.iter().flat_map(|clip| &clip.channels) {
            channel.apply(time, &mut nodes[channel.node]);
        }
        Pose::new(nodes, &self.skins)
    }

    /// Those of the clips with these `names` that the model has; all, if there are no names.
    pub fn chosen(&self, names: &[String]) -> Vec<&Clip> {
        if names.is_empty() {
            return self.clips.iter().collect();
        }
        names
            .iter()
            .filter_map(|name| self.clip(&file::Clip::Name(name.clone())).ok())
            .collect()
    }

    /// The clip that a scene file or the command line means. A name may also be an index in digits.
    pub fn clip(&self, choice: &file::Clip) -> Result<&Clip> {
        let (found, wanted) = match choice {
            file::Clip::Index(index) => (self.clips.get(*index), index.to_string()),
            file::Clip::Name(name) => {
                let named = self.clips.iter().find(|clip| clip.name == *name);
                let found = named.or_else(|| self.clips.get(name.parse::<usize>().ok()?));
                (found, format!("{name:?}"))
            }
        };
        let names: Vec<_> = self.clips.iter().map(|clip| &clip.name).collect();
        match found {
            Some(clip) => Ok(clip),
            None if names.is_empty() => bail!("there is no clip {wanted}: the model does not move"),
            None => bail!("there is no clip {wanted}; the model has {names:?}"),
        }
    }
}

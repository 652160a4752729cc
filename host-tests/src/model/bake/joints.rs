//! The nodes that move. They become the rig's joints, and all others are folded into them.

use embedded_raytracer::{Interpolation, Joint, Transform};

use crate::model::part::Part;
use crate::model::skeleton::{Channel, Clip, Property, Skeleton};

pub struct Joints<'a> {
    skeleton: &'a Skeleton,
    /// For each node, the nearest one at or above it that moves, and the map to that one's space.
    anchors: Vec<(Option<usize>, Transform)>,
    /// For each node, whether the weights of its morphs change.
    is_morphing: Vec<bool>,
    /// The nodes that become joints, in order.
    kept: Vec<usize>,
}

impl<'a> Joints<'a> {
    pub fn new(skeleton: &'a Skeleton, clips: impl Iterator<Item = &'a Clip>) -> Self {
        let count = skeleton.nodes.len();
        let (mut is_moving, mut is_morphing) = (vec![false; count], vec![false; count]);
        for channel in clips.flat_map(|clip| &clip.channels) {
            let flags = if channel.track().is_some() {
                &mut is_moving
            } else {
                &mut is_morphing
            };
            flags[channel.node] = true;
        }
        let mut joints = Self {
            skeleton,
            anchors: Vec::new(),
            is_morphing,
            kept: Vec::new(),
        };
        for (index, node) in skeleton.nodes.iter().enumerate() {
            let (anchor, rest) = joints.anchor_of_node(node.joint.parent);
            let folded = (anchor, node.joint.transform().then(&rest));
            joints.anchors.push(if is_moving[index] {
                (Some(index), Transform::IDENTITY)
            } else {
                folded
            });
        }
        joints
    }

    fn anchor_of_node(&self, node: Option<usize>) -> (Option<usize>, Transform) {
        node.map_or((None, Transform::IDENTITY), |node| self.anchors[node])
    }

    /// The moving node that a part hangs on, and the map from the part's space to that node's.
    pub fn anchor_of(&self, part: &Part) -> (Option<usize>, Transform) {
        self.anchor_of_node(part.node.filter(|_| part.skin.is_none()))
    }

    /// Whether a clip changes the part's shape.
    pub fn bends(&self, part: &Part) -> bool {
        let skin = part
            .skin
            .iter()
            .flat_map(|&skin| &self.skeleton.skins[skin]);
        let is_morphing = part.node.is_some_and(|node| self.is_morphing[node])
            && !part.vertices.morphs.is_empty();
        is_morphing
            || skin
                .into_iter()
                .any(|joint| self.anchors[joint.0].0.is_some())
    }

    /// Makes joints of `nodes`, which move, and of the moving nodes above them.
    pub fn keep_only_those_above(&mut self, nodes: impl Iterator<Item = usize>) {
        let mut is_kept = vec![false; self.anchors.len()];
        nodes.for_each(|node| is_kept[node] = true);
        for node in (0..is_kept.len()).rev() {
            if let (true, Some(above)) = (is_kept[node], self.above(node).0) {
                is_kept[above] = true;
            }
        }
        self.kept = (0..is_kept.len()).filter(|&node| is_kept[node]).collect();
    }

    fn above(&self, node: usize) -> (Option<usize>, Transform) {
        self.anchor_of_node(self.skeleton.nodes[node].joint.parent)
    }

    /// The index of a node among the joints.
    pub fn index_of(&self, node: usize) -> Option<usize> {
        self.kept.binary_search(&node).ok()
    }

    /// The channels of `clip` that move a joint, with its index in place of the node's.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let moving = clip
            .channels
            .iter()
            .filter(|channel| channel.track().is_some());
        moving
            .filter_map(|channel| {
                Some(Channel {
                    node: self.index_of(channel.node)?,
                    ..channel.clone()
                })
            })
            .collect()
    }

    pub fn to_core(&self) -> Vec<Joint> {
        let joint = |&node: &usize| {
            let (joint, (parent, between)) = (self.skeleton.nodes[node].joint, self.above(node));
            let link = joint.link.map_or(between, |link| link.then(&between));
            Joint {
                link: (link != Transform::IDENTITY).then_some(link),
                parent: parent.and_then(|parent| self.index_of(parent)),
                ..joint
            }
        };
        self.kept.iter().map(joint).collect()
    }
}

/// Clips hide a part by scaling it to nothing, but the core refuses an object with no size. So such
/// a part is made too small or too thin to see instead.
pub fn keep_scales_above_zero(skeleton: &mut Skeleton) {
    const SMALLEST: f32 = 1.0 / 1000.0;
    const THINNEST: f32 = 1.0 / 100.0;
    let largest = |values: &[f32]| {
        values
            .iter()
            .fold(0.0, |most: f32, value| most.max(value.abs()))
    };
    let raise = |scale: &mut [f32], full: f32| {
        let least = (SMALLEST * full).max(THINNEST * largest(scale));
        // A scale that is merely uneven is the model's own.
        for factor in scale
            .iter_mut()
            .filter(|factor| factor.abs() < SMALLEST * full)
        {
            *factor = least.copysign(*factor);
        }
    };
    let channels = skeleton
        .clips
        .iter_mut()
        .flat_map(|clip| &mut clip.channels);
    for channel in channels.filter(|channel| channel.property == Property::Scale) {
        let rest = &mut skeleton.nodes[channel.node].joint.scale;
        let mut at_rest = rest.to_array();
        let full = Some(largest(&channel.values).max(largest(&at_rest)))
            .filter(|&full| full > 0.0)
            .unwrap_or(1.0);
        let (skipped, step) = if channel.interpolation == Interpolation::CubicSpline {
            (1, 3)
        } else {
            (0, 1)
        };
        for scale in channel
            .values
            .chunks_mut(3)
            .skip(skipped)
            .step_by(step)
            .chain([&mut at_rest[..]])
        {
            raise(scale, full);
        }
        *rest = at_rest.into();
    }
}

//! glTF's animations.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use embedded_raytracer::Interpolation;
use gltf::json::{self, animation};

use super::Tally;
use super::accessor::Accessor;
use super::nodes::{Tree, unit};
use super::source::{Source, known};
use crate::model::skeleton::{Channel, Clip, Node, Property};

pub fn read(source: &Source, tree: &Tree, nodes: &[Node], tally: &mut Tally) -> Result<Vec<Clip>> {
    let (mut clips, mut names) = (Vec::new(), HashSet::new());
    for (index, animation) in source.root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let mut read = || {
                let node = tree.place(source, channel.target.node)?;
                read_channel(source, animation, channel, (node, &nodes[node]), tally)
            };
            channels.extend(read().with_context(|| format!("animation {index}"))?);
        }
        let ends = channels.iter().filter_map(|channel| channel.times.last());
        let duration = ends.copied().fold(0.0, f32::max);
        channels.retain_mut(|channel| changes_anything(channel, &nodes[channel.node]));

        let mut name = animation
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or(index.to_string());
        while !names.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        clips.push(Clip {
            name,
            duration,
            channels,
        });
    }
    Ok(clips)
}

/// One channel, or one for each morph.
fn read_channel(
    source: &Source,
    animation: &json::Animation,
    channel: &animation::Channel,
    (node, rest): (usize, &Node),
    tally: &mut Tally,
) -> Result<Vec<Channel>> {
    let sampler = animation
        .samplers
        .get(channel.sampler.value())
        .context("a sampler index is out of range")?;
    let (interpolation, entries_per_key) = match known(&sampler.interpolation, "interpolation")? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let input = Accessor::with_size(source, sampler.input, 1, 1)?;
    let (entries, morphs) = (input.count * entries_per_key, rest.weights.len());
    let path = known(&channel.target.path, "path")?;
    let width = match path {
        animation::Property::Rotation => 4,
        animation::Property::MorphTargetWeights => 1,
        _ => 3,
    };
    let channels = if width == 1 { morphs } else { 1 };
    tally.add(input.count + channels * (input.count + entries * width + size_of::<Channel>()))?;
    let output = Accessor::with_size(source, sampler.output, entries * channels, width)?;
    let times: Vec<_> = (0..input.count).map(|key| input.get::<1>(key)[0]).collect();
    ensure!(
        times.iter().all(|time| time.is_finite()) && times.is_sorted(),
        "its times are not finite and in order"
    );

    let channel = |property, values: Vec<f32>| {
        ensure!(
            values.iter().all(|value| value.is_finite()),
            "a keyframe is not finite"
        );
        Ok(Channel {
            node,
            property,
            interpolation,
            times: times.clone(),
            values,
        })
    };
    let triples = || {
        (0..entries)
            .flat_map(|entry| output.get::<3>(entry))
            .collect()
    };
    match path {
        animation::Property::Translation => Ok(vec![channel(Property::Translation, triples())?]),
        animation::Property::Scale => Ok(vec![channel(Property::Scale, triples())?]),
        animation::Property::Rotation => {
            let entry = |entry| {
                if entries_per_key == 1 {
                    unit(output.get(entry))
                } else {
                    output.get(entry)
                }
            };
            Ok(vec![channel(
                Property::Rotation,
                (0..entries).flat_map(entry).collect(),
            )?])
        }
        animation::Property::MorphTargetWeights => {
            let weights = |morph| {
                (0..entries)
                    .flat_map(|entry| output.get::<1>(entry * morphs + morph))
                    .collect()
            };
            (0..morphs)
                .map(|morph| channel(Property::Weight(morph), weights(morph)))
                .collect()
        }
    }
}

/// Whether a channel ever takes its node from rest. Exporters write keyframes for everything, so
/// this also cuts one that holds a single value down to one keyframe.
fn changes_anything(channel: &mut Channel, rest: &Node) -> bool {
    let rest = rest.value(channel.property);
    let is_same = |a: &[f32], b: &[f32]| {
        a.iter()
            .zip(b)
            .all(|(a, b)| (a - b).abs() <= 1e-6 * a.abs().max(1.0))
    };
    let first = &channel.values[..rest.len()];
    if channel.interpolation == Interpolation::CubicSpline
        || !channel
            .values
            .chunks(rest.len())
            .all(|value| is_same(value, first))
    {
        return true;
    }
    channel.times = vec![0.0];
    channel.values.truncate(rest.len());
    // A quaternion and its negative are the same rotation.
    let is_negated = || {
        is_same(
            &channel.values,
            &Vec::from_iter(rest.iter().map(|part| -part)),
        )
    };
    !(is_same(&channel.values, &rest) || channel.property == Property::Rotation && is_negated())
}

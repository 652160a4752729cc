//! Leaving out keyframes that their neighbours imply, since exporters write one for every frame,
//! and rounding the rest to 16 bits.

use embedded_raytracer::{Interpolation, Quaternion};
use glam::Quat;

use crate::model::skeleton::{Channel, Property};

/// How far a number of a quaternion may be off, which is an eighth of a degree; or another
/// number, as a share of the range that its channel covers.
const TOLERANCE: f32 = 1.0 / 1000.0;
/// The most keyframes in a row that are left out. It keeps the time linear.
const LONGEST_GAP: usize = 15;

/// Splines stay as they are, and so do the weights of morphs, which are never stored.
pub fn shrink_keyframes(channel: &mut Channel) {
    if channel.track().is_none() || channel.interpolation == Interpolation::CubicSpline {
        return;
    }
    if channel.interpolation == Interpolation::Linear {
        *channel = thinned(channel);
    }
    let unit = channel.unit();
    let can_be_rounded = match channel.property {
        // The last bits of half a turn decide which way it goes.
        Property::Rotation => {
            let turns = channel.values.chunks(4).map(Quat::from_slice);
            let mut steps = turns.clone().zip(turns.skip(1));
            steps.all(|(from, to)| from.dot(to).abs() > TOLERANCE)
        }
        // A small move far from the origin needs more bits.
        _ => unit <= TOLERANCE * range(channel),
    };
    if can_be_rounded {
        for value in &mut channel.values {
            *value = (*value / unit).round() * unit;
        }
    }
}

/// The farthest that a number gets from its first value.
fn range(channel: &Channel) -> f32 {
    let width = channel.values.len() / channel.times.len();
    let keys = channel.values.chunks(width);
    keys.map(|key| distance(key, &channel.values))
        .fold(0.0, f32::max)
}

fn thinned(channel: &Channel) -> Channel {
    let (times, width) = (&channel.times, channel.values.len() / channel.times.len());
    let value = |key: usize| &channel.values[key * width..][..width];
    let is_rotation = channel.property == Property::Rotation;
    let range = range(channel);
    let is_implied = |key: usize, first: usize, last: usize| {
        let share = (times[key] - times[first]) / (times[last] - times[first]);
        let [from, to] = [first, last]
            .map(|key| [0, 1, 2, 3].map(|index| *value(key).get(index).unwrap_or(&0.0)));
        let error = if is_rotation {
            let between: [f32; 4] = Quaternion::from(from).slerp(to.into(), share).into();
            distance(value(key), &between).min(distance(value(key), &between.map(|part| -part)))
        } else {
            distance(
                value(key),
                &[0, 1, 2].map(|index| from[index] + (to[index] - from[index]) * share),
            ) / range
        };
        share.is_finite() && error <= TOLERANCE
    };
    let (mut kept, mut first) = (vec![0], 0);
    for key in 1..times.len() {
        let next = key + 1;
        if next == times.len()
            || key - first > LONGEST_GAP
            || !(first + 1..next).all(|key| is_implied(key, first, next))
        {
            kept.push(key);
            first = key;
        }
    }
    Channel {
        times: kept.iter().map(|&key| times[key]).collect(),
        values: kept.iter().flat_map(|&key| value(key)).copied().collect(),
        ..*channel
    }
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use embedded_raytracer::Vec3;

    use super::*;

    fn times_kept(property: Property, values: Vec<f32>) -> Vec<f32> {
        let times = (0..5).map(|key| key as f32).collect();
        thinned(&Channel {
            node: 0,
            property,
            interpolation: Interpolation::Linear,
            times,
            values,
        })
        .times
    }

    #[test]
    fn only_the_ends_and_the_turning_point_of_a_bounce_are_kept() {
        let heights = [0.0, 1.0, 2.0, 1.0, 0.0].map(|y| [7.0, y, 0.0]);
        assert_eq!(
            times_kept(Property::Translation, heights.concat()),
            [0.0, 2.0, 4.0]
        );
    }

    #[test]
    fn a_move_is_packed_unless_it_is_small_and_far_out() {
        let packed = |from: f32, to: f32| {
            let mut channel = Channel {
                node: 0,
                property: Property::Translation,
                interpolation: Interpolation::Step,
                times: vec![0.0, 1.0],
                values: vec![from, 0.0, 0.0, to, 0.0, 0.0],
            };
            shrink_keyframes(&mut channel);
            channel
                .packed()
                .map(|(steps, unit)| (steps[0], steps[3], unit))
        };
        assert_eq!(packed(0.1, -3.0), Some((819, -24_576, 1.0 / 8192.0)));
        assert_eq!(packed(1000.1, 1000.2), None);
    }

    #[test]
    fn a_steady_turn_keeps_enough_keyframes_not_to_take_the_short_way_back() {
        let turns = |step: f32| {
            [0.0, 1.0, 2.0, 3.0, 4.0]
                .map(|key| <[f32; 4]>::from(Quaternion::about(Vec3::Y, key * step)))
                .concat()
        };
        assert_eq!(times_kept(Property::Rotation, turns(20.0)), [0.0, 4.0]);
        assert_eq!(times_kept(Property::Rotation, turns(80.0)), [0.0, 2.0, 4.0]);
    }
}

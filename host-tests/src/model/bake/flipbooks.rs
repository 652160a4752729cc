//! Clips for the core: keyframes for the joints, and frames baked ahead for the pieces that bend.

use anyhow::{Result, ensure};
use embedded_raytracer::{Interpolation, Vec3};
use rayon::prelude::*;

use super::joints::Joints;
use super::pieces::Plan;
use super::{BakedClip, Frames, View};
use crate::limits;
use crate::model::reduce::shrink_keyframes;
use crate::model::skeleton::{Channel, Clip};
use crate::scene_file::Triple;

/// Frames a second, at full detail: that of drawn animation.
const RATE: f32 = 12.0;
/// A frame in which no vertex has moved this many pixels is left out.
const LEAST_MOVE: f32 = 1.0;

/// The frames of a clip, of which `share` are kept, before those that change nothing are left out.
pub fn count(clip: &Clip, share: f32) -> usize {
    const FEWEST: f32 = 4.0;
    let full = (clip.duration * RATE).round().max(1.0);
    (full * share).round().max(FEWEST.min(full)) as usize
}

pub fn bake_clips(
    clips: &[&Clip],
    plans: &[Plan],
    joints: &Joints,
    view: View,
    share: f32,
) -> Result<Vec<BakedClip>> {
    let bending = || plans.iter().enumerate().filter(|(_, plan)| plan.bends);
    // A frame costs some time however few triangles it has.
    let each: usize = bending()
        .map(|(_, plan)| plan.triangle_count().max(64))
        .sum();
    let frames = clips
        .iter()
        .map(|clip| count(clip, share))
        .fold(0, usize::saturating_add);
    ensure!(
        frames.saturating_mul(each) <= limits::TRIANGLES,
        "its clips bend it in {frames} frames of {each} triangles, and the limit is {} in all; \
         choose some with --clip, or give --triangles or --flash",
        limits::TRIANGLES
    );
    let has_skin = bending().any(|(_, plan)| plan.parts().any(|part| part.skin.is_some()));
    let bake_clip = |clip: &&Clip| {
        let count = if each > 0 { count(clip, share) } else { 0 };
        let times: Vec<_> = (0..count)
            .map(|frame| clip.duration * frame as f32 / count as f32)
            .collect();
        let mut channels = joints.channels(clip);
        if has_skin {
            channels
                .iter_mut()
                .for_each(|channel| hold_between(&times, channel));
        }
        let flipbooks = bending().map(|(piece, plan)| flipbook(piece, plan, clip, &times, view));
        Ok(BakedClip {
            name: clip.name.clone(),
            duration: clip.duration,
            channels,
            flipbooks: flipbooks.collect::<Result<_>>()?,
        })
    };
    clips.iter().map(bake_clip).collect()
}

fn flipbook(piece: usize, plan: &Plan, clip: &Clip, times: &[f32], view: View) -> Result<Frames> {
    let pose_at = |time| plan.model.skeleton.pose(Some(clip), time);
    let (mut kept, mut shown) = (Vec::new(), Vec::<Triple>::new());
    for &time in times {
        let pose = pose_at(time);
        let mut positions = Vec::new();
        plan.shapes(&pose)
            .for_each(|shape| positions.extend_from_slice(&shape.positions));
        let has_moved = |(&now, &before): (&Triple, &Triple)| {
            let step = Vec3::from(now) - Vec3::from(before);
            let step = plan
                .anchor
                .map_or(step, |node| pose.transform_at(node).vector(step));
            step.length() * view.pixels_per_unit > LEAST_MOVE
        };
        if kept.is_empty() || positions.iter().zip(&shown).any(has_moved) {
            kept.push(time);
            shown = positions;
        }
    }
    let meshes = kept
        .par_iter()
        .map(|&time| plan.faces(&pose_at(time))?.bake());
    Ok(Frames {
        piece,
        meshes: meshes.collect::<Result<_>>()?,
        times: kept,
    })
}

/// Makes a joint move in the same steps as the skin, so that a sword stays in the hand.
fn hold_between(times: &[f32], channel: &mut Channel) {
    if channel.times.len() > 1 {
        channel.values = times
            .iter()
            .flat_map(|&time| channel.value_at(time))
            .collect();
        (channel.times, channel.interpolation) = (times.into(), Interpolation::Step);
        shrink_keyframes(channel);
    }
}

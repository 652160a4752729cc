//! Animations in which the camera circles the scene, or models play a clip.

use anyhow::Result;
use embedded_raytracer::Vec3;
use gif::{Encoder, Frame, Repeat};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::render::{Moment, Settings, with_each_source};
use crate::scene_file::Camera;
use crate::stage::Stage;
use crate::{limits, picture};

const FRAME_CENTISECONDS: u16 = 5;
const FRAME_SECONDS: f32 = FRAME_CENTISECONDS as f32 / 100.0;

/// Choosing a frame's 256 colours takes longer than tracing it. So frames wait, up to this many
/// pixels in all, and are then packed on every thread.
const WAITING_PIXELS: u64 = 1 << 24;

/// What moves in a GIF.
#[derive(Clone, Copy, Debug)]
pub struct Film {
    /// The frames in which the camera circles the scene once.
    pub turntable: Option<u32>,
    /// Whether the models play their clip.
    pub plays: bool,
}

impl Film {
    /// The number of frames, unless nothing moves.
    pub fn frames(self, stage: &Stage) -> Result<Option<u32>> {
        if self.turntable.is_some() || !self.plays {
            return Ok(self.turntable);
        }
        let frames = (stage.clip_duration() / FRAME_SECONDS).round().max(1.0) as u32;
        limits::check(frames.into(), "frames in the clip", limits::FRAMES as u64)?;
        Ok(Some(frames))
    }

    /// A clip runs a whole number of times, at about its own speed, so that the GIF has no jump.
    fn moment(self, stage: &Stage, frame: u32, frames: u32) -> Moment {
        let (share, duration) = (frame as f32 / frames as f32, stage.clip_duration());
        let runs = (frames as f32 * FRAME_SECONDS / duration)
            .round()
            .clamp(1.0, frames as f32);
        let turns = if self.turntable.is_some() { share } else { 0.0 };
        Moment {
            camera: orbit(stage.scene().camera, turns),
            seconds: self.plays.then_some(share * runs * duration),
        }
    }

    /// A looping GIF, which starts at the scene's own camera.
    pub fn gif(
        self,
        stage: &Stage,
        settings: &Settings,
        frames: u32,
        progress: &ProgressBar,
    ) -> Result<Vec<u8>> {
        let scene = stage.scene();
        let pixels = scene.image.pixel_count();
        let all_pixels = pixels.saturating_mul(frames.into());
        limits::check(
            all_pixels,
            "pixels in all the frames",
            limits::TURNTABLE_PIXELS,
        )?;

        let moments: Vec<_> = (0..frames)
            .map(|frame| self.moment(stage, frame, frames))
            .collect();
        let (width, height) = (scene.image.width as u16, scene.image.height as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;

        let (mut waiting, mut left) = (Vec::new(), frames);
        with_each_source(stage, &moments, settings, &mut |source| {
            waiting.push(settings.preview(source, progress)?);
            left -= 1;
            let threads_are_busy = waiting.len() == 4 * rayon::current_num_threads();
            if left == 0 || threads_are_busy || waiting.len() as u64 * pixels >= WAITING_PIXELS {
                let packed: Vec<_> = waiting
                    .par_drain(..)
                    .map(|still| picture::gif_frame(&still))
                    .collect();
                for frame in packed {
                    encoder.write_lzw_pre_encoded_frame(&Frame {
                        delay: FRAME_CENTISECONDS,
                        ..frame?
                    })?;
                }
            }
            Ok(())
        })?;
        Ok(encoder.into_inner()?)
    }
}

/// The camera after `turns` of a circle around its `look_at` point and `up` axis.
fn orbit(camera: Camera, turns: f32) -> Camera {
    let axis = camera.up.map_or(Vec3::Y, Vec3::from).unit();
    let start = Vec3::from(camera.position);
    let offset = start - Vec3::from(camera.look_at);
    let outwards = offset - axis * axis.dot(offset);
    let (sin, cos) = (turns * std::f32::consts::TAU).sin_cos();
    let Vec3 { x, y, z } = start + outwards * (cos - 1.0) + axis.cross(outwards) * sin;
    Camera {
        position: [x, y, z],
        ..camera
    }
}

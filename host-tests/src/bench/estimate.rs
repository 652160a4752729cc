//! From a frame's instructions to its cycles and its rate.

use std::fmt;

use serde::Serialize;

use super::{Profile, Report};

/// How long a frame takes on one core whose memory has no wait states.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The cycles of the whole frame.
    pub estimated_cycles: u64,
    /// Those cycles over the frame's instructions.
    pub cycles_per_instruction: f64,
    /// Frames a second, if the clock is known. Sending them to the panel is not counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_fps: Option<f64>,
}

impl Estimate {
    /// The profile may cover only the start of the frame: its cycles per instruction stand for all.
    pub fn new(report: &Report, profile: &Profile, megahertz: Option<f64>) -> Self {
        let traced = profile.total();
        let per_instruction = traced.cycles as f64 / traced.instructions.max(1) as f64;
        let cycles = per_instruction * report.instructions as f64;
        Self {
            estimated_cycles: cycles as u64,
            cycles_per_instruction: (per_instruction * 100.0).round() / 100.0,
            estimated_fps: megahertz.map(|clock| clock * 1e6 / cycles),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "estimated_cycles: {} ({:.2} an instruction)",
            self.estimated_cycles, self.cycles_per_instruction
        )?;
        match self.estimated_fps {
            Some(rate) if rate < 1.0 => write!(
                f,
                "\nestimated_fps: {rate:.4} ({:.1} s a frame)",
                rate.recip()
            ),
            Some(rate) => write!(f, "\nestimated_fps: {rate:.1}"),
            None => Ok(()),
        }
    }
}

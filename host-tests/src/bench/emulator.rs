//! Running firmware in QEMU, and reading what it reports.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Core, Firmware};

/// What a firmware reported.
#[derive(Clone, Debug)]
pub struct Run {
    /// The timed steps of its job, in order.
    pub steps: Vec<Step>,
    /// The most stack that it used.
    pub stack_bytes: u32,
}

/// One timed step.
#[derive(Clone, Debug)]
pub struct Step {
    /// Instructions executed, to within one tick of the board's clock (100 at most).
    pub instructions: u64,
    /// The bytes that it made.
    pub output: Vec<u8>,
}

/// Fails with the way to install QEMU if it is missing, so that nobody waits for a build first.
pub(super) fn require(core: Core) -> Result<()> {
    let board = core.board();
    let found = Command::new(board.emulator).arg("--version").output();
    found.map(drop).with_context(|| {
        format!(
            "cannot run {}; install it with `apt install {}` (Debian, Ubuntu), \
             `brew install qemu` (macOS) or from https://www.qemu.org/download/",
            board.emulator, board.package
        )
    })
}

impl Firmware {
    /// Runs the firmware to its end.
    pub fn run(&self) -> Result<Run> {
        let board = self.core.board();
        let (mut command, folder) = self.emulator()?;
        let outcome = command
            // Each instruction moves the board's clock on by 1 ns, whatever the host is doing.
            .args(["-icount", "shift=0"])
            .output()
            .with_context(|| format!("cannot run {}", board.emulator))?;
        ensure!(
            outcome.status.success(),
            "the firmware stopped on a fault or an error in {} ({})\n{}",
            board.emulator,
            outcome.status,
            String::from_utf8_lossy(&outcome.stderr)
        );
        let stream = fs::read(folder.path().join("stream"))?;
        parse(&stream).context("the firmware's report is cut short")
    }

    /// The command that runs the firmware, and the folder that it works in.
    pub(super) fn emulator(&self) -> Result<(Command, TempDir)> {
        let board = self.core.board();
        let folder = tempfile::tempdir().context("cannot make a folder for the emulator")?;
        fs::write(folder.path().join("firmware.elf"), &self.elf)?;
        let mut command = Command::new(board.emulator);
        command
            .args(board.machine)
            .args(["-display", "none", "-serial", "none", "-monitor", "none"])
            .args(["-semihosting", "-kernel", "firmware.elf"])
            .current_dir(&folder)
            .stdin(Stdio::null());
        Ok((command, folder))
    }
}

/// Reads the stream that `firmware/board/mod.rs` describes.
fn parse(mut stream: &[u8]) -> Option<Run> {
    let known_instructions = f64::from(word(&mut stream)?);
    let per_tick = (known_instructions / f64::from(word(&mut stream)?)).round() as u64;
    let mut steps = Vec::new();
    while stream.len() > size_of::<u32>() {
        let instructions = u64::from(word(&mut stream)?) * per_tick;
        let length = word(&mut stream)? as usize;
        steps.push(Step {
            instructions,
            output: stream.split_off(..length)?.to_vec(),
        });
    }
    let stack_bytes = word(&mut stream)?;
    Some(Run { steps, stack_bytes })
}

fn word(stream: &mut &[u8]) -> Option<u32> {
    let bytes = stream.split_off(..size_of::<u32>())?;
    bytes.try_into().ok().map(u32::from_le_bytes)
}

//! Counting how often each instruction runs, from QEMU's log of basic blocks.
//!
//! QEMU lists a block when it first translates it, and writes a line each time that it runs it.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};

use super::timing::Instruction;
use super::{Core, Cost, Firmware, Profile};

impl Firmware {
    /// Runs the firmware and counts the instructions of its timed steps. That is about a hundred
    /// times slower than [`run`](Self::run), so it stops after `max_blocks` basic blocks.
    pub fn trace(&self, max_blocks: u64) -> Result<Profile> {
        let elf = object::File::parse(&*self.elf).context("cannot read the built firmware")?;
        let clock_reads = elf
            .section_by_name(".clock_reads")
            .context("the firmware has no clock")?;
        let clock_reads = clock_reads.data()?.as_chunks().0.iter();
        let mut counter = Counter::new(
            self.core,
            clock_reads.map(|&at| u32::from_le_bytes(at)).collect(),
        );

        let (mut command, _folder) = self.emulator()?;
        let mut emulator = command
            .args(["-d", "in_asm,exec,nochain"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run QEMU")?;
        let log = emulator.stderr.take().context("QEMU has no log")?;
        let counted = counter.read(BufReader::with_capacity(1 << 16, log), max_blocks);
        emulator.kill()?;
        emulator.wait()?;
        counted?;
        Ok(Profile::new(&elf, counter.costs()))
    }
}

/// Instructions that run from first to last.
struct Block {
    instructions: Vec<Instruction>,
    /// Whether it starts or stops the firmware's stopwatch.
    reads_clock: bool,
    /// Of the timed steps that have ended.
    total: Runs,
    /// Of the step in hand, which counts only if the stopwatch is read again.
    pending: Runs,
}

#[derive(Clone, Copy, Default)]
struct Runs {
    count: u64,
    /// What the jumps at the block's end cost.
    refill_cycles: u64,
}

struct Counter {
    core: Core,
    /// The addresses of the instructions that read the clock.
    clock_reads: Vec<u32>,
    blocks: Vec<Block>,
    /// The block that starts at each address.
    starts: HashMap<u32, usize>,
    /// How often the clock was read. The first two reads calibrate it; then every other one
    /// starts a step.
    readings: u64,
    /// The block that ran last, if it was timed.
    last: Option<usize>,
}

impl Counter {
    fn new(core: Core, clock_reads: Vec<u32>) -> Self {
        Self {
            core,
            clock_reads,
            blocks: Vec::new(),
            starts: HashMap::new(),
            readings: 0,
            last: None,
        }
    }

    fn read(&mut self, mut log: impl BufRead, mut blocks_left: u64) -> Result<()> {
        let (mut line, mut listing) = (String::new(), Vec::new());
        while log.read_line(&mut line)? > 0 {
            if let Some(address) = entered(&line) {
                if !listing.is_empty() {
                    self.define(address, std::mem::take(&mut listing));
                }
                let block = self.starts.get(&address);
                self.enter(*block.context("this QEMU has no disassembler (Capstone)")?);
                blocks_left = blocks_left.saturating_sub(1);
                if blocks_left == 0 {
                    self.end_step();
                    break;
                }
            } else if line.starts_with("IN:") {
                listing.clear();
            } else {
                listing.extend(Instruction::parse(&line));
            }
            line.clear();
        }
        ensure!(self.readings > 2, "QEMU's log ends before the frame starts");
        Ok(())
    }

    fn define(&mut self, address: u32, instructions: Vec<Instruction>) {
        let reads = instructions
            .iter()
            .filter(|at| self.clock_reads.contains(&at.address));
        self.starts.insert(address, self.blocks.len());
        self.blocks.push(Block {
            reads_clock: reads.count() % 2 == 1,
            instructions,
            total: Runs::default(),
            pending: Runs::default(),
        });
    }

    fn enter(&mut self, block: usize) {
        if let Some(last) = self.last.take() {
            let target = &self.blocks[block].instructions[0];
            if self.blocks[last].instructions.last().map(Instruction::end) != Some(target.address) {
                let refill = self.core.refill_cycles(target);
                self.blocks[last].pending.refill_cycles += u64::from(refill);
            }
        }
        let reads_clock = self.blocks[block].reads_clock;
        self.readings += u64::from(reads_clock);
        if self.readings > 2 && self.readings % 2 == 1 {
            self.blocks[block].pending.count += 1;
            self.last = Some(block);
        } else if reads_clock {
            self.end_step();
        }
    }

    fn end_step(&mut self) {
        for block in &mut self.blocks {
            let pending = std::mem::take(&mut block.pending);
            block.total.count += pending.count;
            block.total.refill_cycles += pending.refill_cycles;
        }
    }

    /// The instructions that ran, by address. Blocks overlap where a jump leads into another.
    fn costs(&self) -> Vec<(Instruction, Cost)> {
        let mut costs = BTreeMap::new();
        for block in self.blocks.iter().filter(|block| block.total.count > 0) {
            let Runs {
                count,
                refill_cycles,
            } = block.total;
            for (at, instruction) in block.instructions.iter().enumerate() {
                let cycles = self
                    .core
                    .cycles(instruction, block.instructions[..at].last());
                let is_last = at + 1 == block.instructions.len();
                let entry = costs.entry(instruction.address);
                entry.or_insert((instruction.clone(), Cost::default())).1 += Cost {
                    instructions: count,
                    cycles: count * u64::from(cycles) + if is_last { refill_cycles } else { 0 },
                };
            }
        }
        costs.into_values().collect()
    }
}

/// The address in a line such as `Trace 0: 0x7f00 [00000000/000001a4/00000110/ff000200] main`.
fn entered(line: &str) -> Option<u32> {
    let address = line.strip_prefix("Trace")?.split('/').nth(1)?;
    u32::from_str_radix(address, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_timed_steps_count_and_a_taken_branch_costs_a_refill() {
        let run = |address: u32| format!("Trace 0: 0x7f00 [0/{address:08x}/0/0] f\n");
        let log = [
            "IN: f\n0x00000010:  6848       ldr      r0, [r1, #4]\n",
            &run(0x10).repeat(3),
            "IN: f\n0x00000020:  3801       subs     r0, #1\n",
            "0x00000022:  d1fd       bne      #0x20\n",
            &run(0x20).repeat(5),
            "IN: f\n0x00000024:  6848       ldr      r0, [r1, #4]\n",
            &run(0x24),
            // Neither the time between steps counts, nor a step that never ends.
            &run(0x20),
            &run(0x10),
            &run(0x20),
        ];
        let mut counter = Counter::new(Core::M0, vec![0x10, 0x24]);
        counter.read(log.concat().as_bytes(), u64::MAX).unwrap();

        let costs = counter.costs().into_iter();
        let costs: Vec<_> = costs
            .map(|(at, cost)| (at.address, cost.instructions, cost.cycles))
            .collect();
        // The branch is taken four times of five.
        assert_eq!(costs, [(0x10, 1, 3), (0x20, 5, 5), (0x22, 5, 9)]);
    }
}

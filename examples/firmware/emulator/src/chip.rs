//! Runs the two cores side by side, each on its own count of cycles.

use anyhow::{Result, ensure};
use rp2040_emu::{Config, CortexM0Plus, Emulator};

use crate::{
    board::{Board, Shown},
    flash::Firmware,
    profile::Profile,
};

/// The emulator has no boot ROM, so the run starts where the second-stage boot loader would end.
const VECTOR_TABLE_OFFSET: u32 = 0x100;
/// A firmware that shows nothing for this many cycles has panicked or hung.
const PATIENCE: u64 = 500_000_000;
/// The cycles between looks at a sleeping core.
const NAP: u64 = 16;

struct Core {
    processor: CortexM0Plus,
    /// The cycle at which it runs its next instruction.
    cycle: u64,
    stack_top: u32,
    lowest_stack_pointer: u32,
}

impl Core {
    fn new(processor: CortexM0Plus) -> Self {
        Self {
            cycle: 0,
            stack_top: processor.regs.msp,
            lowest_stack_pointer: u32::MAX,
            processor,
        }
    }
}

/// An RP2040 on its board.
pub struct Chip {
    cores: [Core; 2],
    pub board: Board,
    pub profile: Profile,
    /// The cycle up to which the timer has counted.
    pub cycle: u64,
}

impl Chip {
    pub fn boot(firmware: &Firmware) -> Self {
        let mut emulator = Emulator::new(Config::default());
        emulator.load_flash(&firmware.image);
        emulator.direct_boot_from_flash(VECTOR_TABLE_OFFSET);
        Self {
            cores: emulator.cores.map(Core::new),
            board: Board::new(emulator.bus),
            profile: Profile::default(),
            cycle: 0,
        }
    }

    /// The most stack, in bytes, that each core has used.
    pub fn stack_peaks(&self) -> [u32; 2] {
        let peak = |core: &Core| core.stack_top.saturating_sub(core.lowest_stack_pointer);
        self.cores.each_ref().map(peak)
    }

    /// Runs until the panel has had every pixel once more.
    pub fn next_frame(&mut self, firmware: &Firmware) -> Result<Shown> {
        let shown = self.run();
        // Core 1's stack is a static variable. An overflow is the cause of whatever else went wrong.
        let (top, peak) = (self.cores[1].stack_top, self.stack_peaks()[1]);
        let contained = peak == 0 || firmware.symbol_at(top - peak) == firmware.symbol_at(top - 1);
        ensure!(contained, "core 1 overflowed its stack, with {peak} bytes");
        shown
    }

    fn run(&mut self) -> Result<Shown> {
        let deadline = self.cycle + PATIENCE;
        loop {
            self.step();
            if let Some(event) = self.board.event.take() {
                return event;
            }
            ensure!(
                self.cycle < deadline,
                "no frame came; the cores are at {:#x} and {:#x}",
                self.cores[0].processor.regs.pc(),
                self.cores[1].processor.regs.pc()
            );
        }
    }

    /// Runs one instruction on the core that is behind.
    fn step(&mut self) {
        let index = usize::from(self.cores[1].cycle < self.cores[0].cycle);
        let (core, board) = (&mut self.cores[index], &mut self.board);
        board.bus.advance_lazy_scheduled(core.cycle - self.cycle);
        self.cycle = core.cycle;
        board.now = core.cycle;
        board.run_dma();

        if board.bus.wfe_waiting[index] && board.bus.event_flag[index] {
            board.bus.wfe_waiting[index] = false;
            board.bus.event_flag[index] = false;
        }
        if board.bus.wfe_waiting[index] || core.processor.is_halted() {
            core.cycle += NAP;
            self.profile.note(None, NAP, 0);
            if index == 1 {
                self.launch_core1_if_asked();
            }
            return;
        }

        board.bus.set_active_core(index);
        let address = core.processor.regs.pc();
        board.now = board.cache.read(address, core.cycle);
        let cycles = u64::from(core.processor.step(board));
        let stalled = board.now - core.cycle;
        self.profile.note(Some(address), stalled + cycles, stalled);
        core.cycle += stalled + cycles;
        core.lowest_stack_pointer = core.lowest_stack_pointer.min(core.processor.reg(13));
        // The emulator notes every write to RAM in case it changes code. Ours never changes.
        board.bus.pending_cache_invalidations.clear();
    }

    /// Does the boot ROM's part in starting core 1.
    fn launch_core1_if_asked(&mut self) {
        let (core, bus) = (&mut self.cores[1], &mut self.board.bus);
        let Some(launch) = bus.sio.take_pending_launch() else {
            return;
        };
        bus.ppb[1].vtor = launch.vtor;
        bus.sio.set_handshake_armed(false);
        core.stack_top = launch.sp;
        core.processor.regs.msp = launch.sp;
        core.processor.set_reg(13, launch.sp);
        core.processor.regs.set_pc(launch.entry & !1);
        core.processor.reset_control_for_launch();
        core.processor.wake();
    }
}

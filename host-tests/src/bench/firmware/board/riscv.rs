//! RV32 in machine mode on QEMU's `virt` board.

use core::arch::{asm, global_asm};

/// The low word of the CLINT's `mtime`, which runs from reset.
const TIMER: usize = 0x0200_BFF8;

global_asm!(
    ".section .entry, \"ax\"",
    ".global reset",
    "reset:",
    "    la sp, stack_top",
    "    la t0, 2f",
    "    csrw mtvec, t0",
    "    la t0, stack_limit",
    "    li t1, {paint}",
    "1:  sw t1, 0(t0)",
    "    addi t0, t0, 4",
    "    bne t0, sp, 1b",
    "    tail {start}",
    // A trap vector must lie on a word boundary.
    ".balign 4",
    "2:  tail {fail}",
    fail = sym super::fail,
    start = sym super::start,
    paint = const super::STACK_PAINT,
);

/// A clock that counts up. The compiler moves no memory access across it.
#[inline(always)]
pub fn ticks() -> u32 {
    let ticks;
    // SAFETY: reads the timer, which has no side effect.
    unsafe {
        asm!("2: lw {}, 0({})", note_clock_read!(), lateout(reg) ticks, in(reg) TIMER, options(nostack))
    };
    ticks
}

/// Executes two instructions for each turn.
#[inline(always)]
pub fn spin(turns: u32) {
    // SAFETY: changes only its own register.
    unsafe {
        asm!("2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) turns => _, options(nostack))
    };
}

/// Asks the emulator to carry out a semihosting operation.
#[inline(never)]
pub fn semihost(operation: usize, argument: usize) -> usize {
    let result;
    // SAFETY: the operations used here only read the firmware's memory.
    unsafe {
        // The emulator knows the call by these three instructions, which must
        // be uncompressed and lie in one page.
        asm!(
            ".balign 16",
            ".option push",
            ".option norvc",
            "slli zero, zero, 0x1F",
            "ebreak",
            "srai zero, zero, 7",
            ".option pop",
            inout("a0") operation => result,
            in("a1") argument,
            options(nostack),
        );
    }
    result
}

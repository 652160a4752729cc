//! Cortex-M on Arm's MPS2 boards, in instructions that a Cortex-M0 has.

use core::arch::{asm, global_asm};

/// The first CMSDK timer: control, value and reload registers, in that order.
const TIMER: usize = 0x4000_0000;

global_asm!(
    ".section .entry, \"ax\"",
    // The vector table: stack, reset, NMI and HardFault. No interrupt is
    // enabled, and the other faults escalate to HardFault.
    ".word stack_top, reset, {fail}, {fail}",
    ".global reset",
    ".thumb_func",
    "reset:",
    ".if {has_fpu}",
    // CPACR: full access to coprocessors 10 and 11, which are the FPU.
    "    ldr r0, =0xE000ED88",
    "    ldr r1, =0x00F00000",
    "    str r1, [r0]",
    "    isb",
    ".endif",
    // The timer counts down from 2^32 - 1, and starts again from there.
    "    ldr r0, ={timer}",
    "    movs r1, #1",
    "    rsbs r2, r1, #0",
    "    str r2, [r0, #8]",
    "    str r2, [r0, #4]",
    "    str r1, [r0]",
    "    ldr r0, =stack_limit",
    "    ldr r1, ={paint}",
    "1:  stmia r0!, {{r1}}",
    "    cmp r0, sp",
    "    bne 1b",
    "    bl {start}",
    ".ltorg",
    fail = sym super::fail,
    start = sym super::start,
    has_fpu = const cfg!(target_abi = "eabihf") as u32,
    paint = const super::STACK_PAINT,
    timer = const TIMER,
);

/// A clock that counts up. The compiler moves no memory access across it.
#[inline(always)]
pub fn ticks() -> u32 {
    let remaining: u32;
    // SAFETY: reads the timer's value register, which has no side effect.
    unsafe {
        asm!("2: ldr {}, [{}, #4]", note_clock_read!(), lateout(reg) remaining, in(reg) TIMER, options(nostack))
    };
    !remaining
}

/// Executes two instructions for each turn.
#[inline(always)]
pub fn spin(turns: u32) {
    // SAFETY: changes only its own register and the flags.
    unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) turns => _, options(nostack)) };
}

/// Asks the emulator to carry out a semihosting operation.
#[inline(always)]
pub fn semihost(operation: usize, argument: usize) -> usize {
    let result;
    // SAFETY: the operations used here only read the firmware's memory.
    unsafe {
        asm!("bkpt 0xAB", inout("r0") operation => result, in("r1") argument, options(nostack));
    }
    result
}

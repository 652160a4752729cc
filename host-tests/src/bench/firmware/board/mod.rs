//! The emulated board: start-up, a clock, and a line to the host.
//!
//! Everything goes to the host as a stream of little-endian words and raw
//! bytes, and the host does the arithmetic, so that the board adds only a few
//! hundred bytes to the flash that is being measured. The stream holds:
//!
//! 1. the length of the calibration loop in instructions, then its time in ticks;
//! 2. one record for each call to [`Host::report`]: ticks, a length, and that many bytes;
//! 3. the peak use of the stack in bytes.

/// Adds the address of the label `2` to a list that takes no flash. From that list, the host's
/// profiler knows when the stopwatch runs.
macro_rules! note_clock_read {
    () => {
        ".pushsection .clock_reads, \"\"\n.4byte 2b\n.popsection"
    };
}

#[cfg_attr(target_arch = "arm", path = "arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod cpu;

// Operations and exit reasons from "Semihosting for AArch32 and AArch64" (Arm),
// which RISC-V semihosting adopts unchanged.
const SYS_OPEN: usize = 0x01;
const SYS_WRITE: usize = 0x05;
const SYS_EXIT: usize = 0x18;
const MODE_WRITE_BINARY: usize = 5;
const APPLICATION_EXIT: usize = 0x2_0026;
const RUN_TIME_ERROR: usize = 0x2_0023;

/// Turns of the two-instruction loop that calibrates the clock.
const CALIBRATION_TURNS: u32 = 50_000;

/// What start-up fills the stack with, to tell later how much of it was used.
const STACK_PAINT: u32 = 0xA5C3_E197;

// Placed by the linker script.
unsafe extern "C" {
    static stack_limit: u32;
    static stack_top: u32;
    static mut pixels_start: u32;
}

/// The host's end of the stream.
#[derive(Clone, Copy)]
pub struct Host {
    handle: usize,
}

impl Host {
    /// Opens the file `stream` in the emulator's working folder.
    fn connect() -> Self {
        let name = c"stream";
        let arguments = [
            name.as_ptr() as usize,
            MODE_WRITE_BINARY,
            name.count_bytes(),
        ];
        Self {
            handle: cpu::semihost(SYS_OPEN, arguments.as_ptr() as usize),
        }
    }

    #[inline(always)]
    fn send<T: ?Sized>(self, data: &T) {
        self.write((&raw const *data).cast(), size_of_val(data));
    }

    #[inline(never)]
    fn write(self, start: *const u8, bytes: usize) {
        let arguments = [self.handle, start as usize, bytes];
        cpu::semihost(SYS_WRITE, arguments.as_ptr() as usize);
    }

    /// Sends the time that one step of the job took, and what it made.
    #[inline(always)]
    pub fn report(self, ticks: u32, output: &[u8]) {
        self.send(&[ticks, output.len() as u32]);
        self.send(output);
    }
}

/// Measures the time since it was started.
pub struct Stopwatch(u32);

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        Self(cpu::ticks())
    }

    /// Ticks of the board's clock since the start.
    pub fn ticks(self) -> u32 {
        cpu::ticks().wrapping_sub(self.0)
    }
}

/// Memory for the caller's pixels, which no measurement counts.
///
/// # Safety
///
/// Call this once, for a type of at most 16 MiB that may be all zeros.
pub unsafe fn pixel_memory<T>() -> &'static mut T {
    // SAFETY: nothing else is placed there, and the emulator starts it as zeros.
    unsafe { &mut *(&raw mut pixels_start).cast() }
}

/// Like `unwrap`, but links no code for formatting.
#[inline(always)]
pub fn sure<T, E>(result: Result<T, E>) -> T {
    result.unwrap_or_else(|_| fail())
}

/// Ends the run as failed. Faults and panics come here too.
pub extern "C" fn fail() -> ! {
    exit(RUN_TIME_ERROR)
}

fn exit(reason: usize) -> ! {
    loop {
        cpu::semihost(SYS_EXIT, reason);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail()
}

/// Where start-up arrives once there is a painted stack and a running clock.
extern "C" fn start() -> ! {
    let host = Host::connect();

    let stopwatch = Stopwatch::start();
    cpu::spin(CALIBRATION_TURNS);
    host.send(&[2 * CALIBRATION_TURNS, stopwatch.ticks()]);

    crate::run(host);

    host.send(&peak_stack());
    exit(APPLICATION_EXIT)
}

/// Bytes between the top of the stack and the deepest word that lost its paint.
fn peak_stack() -> u32 {
    let mut word = &raw const stack_limit;
    // SAFETY: this function's callers have overwritten paint, so the search
    // ends inside the stack.
    while unsafe { word.read_volatile() } == STACK_PAINT {
        word = word.wrapping_add(1);
    }
    (&raw const stack_top as usize - word as usize) as u32
}

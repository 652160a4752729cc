//! A demo on a Raspberry Pi Pico with a 240×240 ST7789 panel, in fixed point, on both cores.
//!
//! Three buffers go round: each core traces a strip into one, while DMA sends the third.
//!
//! | Panel     | Pico       | Pin |
//! | --------- | ---------- | --- |
//! | GND       | GND        | 38  |
//! | VCC       | 3V3 (OUT)  | 36  |
//! | SCL, CLK  | GP18       | 24  |
//! | SDA, DIN  | GP19       | 25  |
//! | RES, RST  | GP20       | 26  |
//! | DC        | GP16       | 21  |
//! | CS if any | GP17       | 22  |
//! | BLK, BL   | GP21       | 27  |
//!
//! Plug the Pico in with BOOTSEL held, then `cargo run --release` in this folder.
//! That shows `balls`; add `--features demo/badge`, `demo/watch` or `demo/maze` for the others.

#![no_std]
#![no_main]

mod clocks;
mod panel;

use demo::{Areas, Chosen, Demo, Page, STRIP_BYTES};
use embedded_hal::digital::PinState;
use panic_halt as _;
use rp2040_hal::{
    Clock, Sio, Spi, Timer,
    dma::DMAExt,
    gpio::{OutputDriveStrength, OutputSlewRate, Pins},
    multicore::{Multicore, Stack},
    pac,
};
use spin::{RwLock, mutex::SpinMutex};

use panel::{Buffer, Panel};

/// The second-stage boot loader for the Pico's flash chip.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

/// Both cores read one of these while core 0 prepares the other.
static PAGES: [RwLock<Page<Chosen>>; 2] = [const { RwLock::new(Page::BLANK) }; 2];
/// The areas of this frame that neither core has started.
static WAITING: SpinMutex<Areas> = SpinMutex::new(Areas::NONE);
/// In words.
static CORE1_STACK: Stack<{ Chosen::STACK_BYTES / 4 }> = Stack::new();

#[rp2040_hal::entry]
fn main() -> ! {
    // `entry` turns this into a reference that nothing else can have.
    static mut BUFFERS: [[u8; STRIP_BYTES]; 3] = [[0; STRIP_BYTES]; 3];
    let [mut buffer0, mut buffer1, spare] = BUFFERS.each_mut();

    let mut chip = pac::Peripherals::take().unwrap();
    let mut sio = Sio::new(chip.SIO);
    let clocks = clocks::start(
        chip.CLOCKS,
        chip.XOSC,
        (chip.PLL_SYS, chip.PLL_USB),
        chip.WATCHDOG,
        &mut chip.RESETS,
    );
    let mut timer = Timer::new(chip.TIMER, &mut chip.RESETS, &clocks);

    let pins = Pins::new(
        chip.IO_BANK0,
        chip.PADS_BANK0,
        sio.gpio_bank0,
        &mut chip.RESETS,
    );
    let mut clock = pins.gpio18.into_function();
    let mut data = pins.gpio19.into_function();
    clock.set_slew_rate(OutputSlewRate::Fast);
    data.set_slew_rate(OutputSlewRate::Fast);
    clock.set_drive_strength(OutputDriveStrength::EightMilliAmps);
    data.set_drive_strength(OutputDriveStrength::EightMilliAmps);
    let spi = Spi::new(chip.SPI0, (data, clock)).init(
        &mut chip.RESETS,
        clocks.peripheral_clock.freq(),
        panel::SPI_RATE,
        panel::SPI_MODE,
    );
    // The panel has the bus to itself, so it stays selected.
    pins.gpio17.into_push_pull_output_in_state(PinState::Low);
    let command = pins.gpio16.into_push_pull_output();
    let reset = pins.gpio20.into_push_pull_output();
    let dma = chip.DMA.split(&mut chip.RESETS).ch0;
    let panel = Panel::new(spi, dma, spare, command, reset, &mut timer);
    let panel = &*cortex_m::singleton!(: SpinMutex<Panel> = SpinMutex::new(panel)).unwrap();
    pins.gpio21.into_push_pull_output_in_state(PinState::High);

    let mut multicore = Multicore::new(&mut chip.PSM, &mut chip.PPB, &mut sio.fifo);
    multicore.cores()[1]
        .spawn(CORE1_STACK.take().unwrap(), move || {
            // SAFETY: each core has an end of the FIFO to itself, and nothing else is touched.
            let mut fifo = Sio::new(unsafe { pac::SIO::steal() }).fifo;
            loop {
                let shown = fifo.read_blocking() as usize;
                buffer1 = draw_areas(&PAGES[shown].read(), panel, buffer1);
                fifo.write_blocking(0);
            }
        })
        .unwrap();

    let prepare = |next: usize, page: &Page<Chosen>| {
        let now = timer.get_counter().ticks();
        PAGES[next].write().advance(page, now).unwrap();
    };
    let (mut shown, mut next) = (0, 1);
    prepare(shown, &PAGES[next].read());
    loop {
        let page = PAGES[shown].read();
        *WAITING.lock() = page.areas();
        sio.fifo.write_blocking(shown as u32); // Start core 1.
        prepare(next, &page);
        buffer0 = draw_areas(&page, panel, buffer0);
        sio.fifo.read_blocking(); // Wait for core 1's last strip.
        panel.lock().end_frame();
        (shown, next) = (next, shown);
    }
}

/// Traces and sends areas until the frame has none left. Gives back a buffer that is free.
#[inline(never)]
fn draw_areas(page: &Page<Chosen>, panel: &SpinMutex<Panel>, mut buffer: Buffer) -> Buffer {
    let next = || WAITING.lock().next();
    while let Some(area) = next() {
        page.render(area, buffer).unwrap();
        buffer = panel.lock().show(area, buffer);
    }
    buffer
}

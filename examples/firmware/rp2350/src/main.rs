//! A demo on a Raspberry Pi Pico 2 with a round GC9A01 panel, in `f32`, under embassy.
//!
//! Both cores trace strips into a small pool of buffers, while DMA sends the finished ones.
//!
//! | Panel     | Pico 2     | Pin |
//! | --------- | ---------- | --- |
//! | GND       | GND        | 38  |
//! | VCC       | 3V3 (OUT)  | 36  |
//! | SCL, CLK  | GP18       | 24  |
//! | SDA, DIN  | GP19       | 25  |
//! | RES, RST  | GP20       | 26  |
//! | DC        | GP16       | 21  |
//! | CS        | GP17       | 22  |
//! | BL if any | GP21       | 27  |
//!
//! Plug the Pico 2 in with BOOTSEL held, then `cargo run --release` in this folder.
//! That shows `balls`; add `--features demo/badge`, `demo/watch` or `demo/maze` for the others.

#![no_std]
#![no_main]

use core::cell::RefCell;

use demo::{Areas, Chosen, Page, SIDE, STRIP_BYTES};
use embassy_rp::{
    bind_interrupts, dma,
    executor::{Executor, InterruptExecutor},
    gpio::{Level, Output},
    interrupt,
    interrupt::{InterruptExt, Priority},
    multicore::{Stack, spawn_core1},
    peripherals::{DMA_CH0, SPI0},
    spi::{self, Async, Spi},
};
use embassy_sync::{
    blocking_mutex::{CriticalSectionMutex, raw::CriticalSectionRawMutex as AnyCore},
    channel::Channel,
    rwlock::RwLock,
    signal::Signal,
};
use embassy_time::{Delay, Instant};
use embedded_graphics::primitives::Rectangle;
use embedded_hal_bus::spi::ExclusiveDevice;
use lcd_async::{
    Builder,
    interface::SpiInterface,
    models::GC9A01,
    options::{ColorInversion, ColorOrder},
};
use panic_halt as _;
use static_cell::{ConstStaticCell, StaticCell};

/// In hertz: a quarter of the 150 MHz system clock.
const SPI_RATE: u32 = 37_500_000;
/// Two for each core: one to trace into while the other is sent.
const BUFFERS: usize = 4;

type Buffer = &'static mut [u8; STRIP_BYTES];
type Bus = SpiInterface<
    ExclusiveDevice<Spi<'static, SPI0, Async>, Output<'static>, Delay>,
    Output<'static>,
>;

/// Both cores read one of these while core 0 prepares the other.
static PAGES: [RwLock<AnyCore, Page<Chosen>>; 2] = [const { RwLock::new(Page::BLANK) }; 2];
/// The areas of this frame that neither core has started.
static WAITING: CriticalSectionMutex<RefCell<Areas>> =
    CriticalSectionMutex::new(RefCell::new(Areas::NONE));
/// Tells core 1 which page to trace, and core 0 that core 1 has finished with it.
static STARTED: Signal<AnyCore, usize> = Signal::new();
static FINISHED: Signal<AnyCore, ()> = Signal::new();
/// Buffers go round: from `EMPTY` to a core, to `TRACED`, to the panel, and back to `EMPTY`.
static EMPTY: Channel<AnyCore, Buffer, BUFFERS> = Channel::new();
static TRACED: Channel<AnyCore, (Rectangle, Buffer), BUFFERS> = Channel::new();

/// Sending runs in an interrupt, so that the bus does not wait for core 0 to finish a strip.
static SENDER: InterruptExecutor = InterruptExecutor::new();

#[interrupt]
unsafe fn SWI_IRQ_0() {
    // SAFETY: this is the interrupt that `SENDER` was started with, and only that enables it.
    unsafe { SENDER.on_interrupt() }
}

bind_interrupts!(struct Irqs {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>;
});

#[cortex_m_rt::entry]
fn main() -> ! {
    static CORE1_STACK: ConstStaticCell<Stack<32_768>> = ConstStaticCell::new(Stack::new());
    static EXECUTORS: [StaticCell<Executor>; 2] = [const { StaticCell::new() }; 2];

    let chip = embassy_rp::init(Default::default());

    // Mode 0, the default, is the one that the panel's makers use.
    let mut config = spi::Config::default();
    config.frequency = SPI_RATE;
    let (clock, data) = (chip.PIN_18, chip.PIN_19);
    let spi = Spi::new_txonly(chip.SPI0, clock, data, chip.DMA_CH0, Irqs, config);
    let select = Output::new(chip.PIN_17, Level::High);
    let command = Output::new(chip.PIN_16, Level::Low);
    let reset = Output::new(chip.PIN_20, Level::High);
    let _backlight = Output::new(chip.PIN_21, Level::High);
    let Ok(device) = ExclusiveDevice::new(spi, select, Delay);

    spawn_core1(chip.CORE1, CORE1_STACK.take(), || {
        let executor = EXECUTORS[1].init(Executor::new());
        executor.run(|spawner| spawner.spawn(help().unwrap()))
    });

    interrupt::SWI_IRQ_0.set_priority(Priority::P3);
    let sender = SENDER.start(interrupt::SWI_IRQ_0);
    sender.spawn(send(SpiInterface::new(device, command), reset).unwrap());

    let executor = EXECUTORS[0].init(Executor::new());
    executor.run(|spawner| spawner.spawn(animate().unwrap()))
}

/// Core 0: prepares the next page, and then helps to trace this one.
#[embassy_executor::task]
async fn animate() {
    for (shown, next) in [(0, 1), (1, 0)].into_iter().cycle() {
        let page = PAGES[shown].read().await;
        WAITING.lock(|areas| areas.replace(page.areas().round()));
        STARTED.signal(shown);
        let now = Instant::now().as_micros();
        PAGES[next].write().await.advance(&page, now).unwrap();
        trace_areas(&page).await;
        FINISHED.wait().await;
    }
}

/// Core 1: traces each page.
#[embassy_executor::task]
async fn help() {
    loop {
        let shown = STARTED.wait().await;
        trace_areas(&*PAGES[shown].read().await).await;
        FINISHED.signal(());
    }
}

/// Traces areas until the frame has none left.
async fn trace_areas(page: &Page<Chosen>) {
    while let Some(area) = WAITING.lock(|areas| areas.borrow_mut().next()) {
        let buffer = EMPTY.receive().await;
        page.render(area, buffer).unwrap();
        TRACED.send((area, buffer)).await;
    }
}

/// Turns the panel on, then sends it each traced strip by DMA.
#[embassy_executor::task]
async fn send(bus: Bus, reset: Output<'static>) {
    static POOL: ConstStaticCell<[[u8; STRIP_BYTES]; BUFFERS]> =
        ConstStaticCell::new([[0; STRIP_BYTES]; BUFFERS]);

    // The round modules wire blue first, and show a negative unless the controller inverts.
    let mut panel = Builder::new(GC9A01, bus)
        .display_size(SIDE, SIDE)
        .color_order(ColorOrder::Bgr)
        .invert_colors(ColorInversion::Inverted)
        .reset_pin(reset)
        .init(&mut Delay)
        .await
        .unwrap();
    for buffer in POOL.take() {
        EMPTY.send(buffer).await;
    }
    loop {
        let (area, buffer) = TRACED.receive().await;
        let (x, y) = (area.top_left.x as u16, area.top_left.y as u16);
        let (width, height) = (area.size.width as u16, area.size.height as u16);
        let pixels = &buffer[..2 * usize::from(width * height)];
        let sent = panel.show_raw_data(x, y, width, height, pixels).await;
        sent.unwrap();
        EMPTY.send(buffer).await;
    }
}

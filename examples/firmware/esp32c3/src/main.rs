//! A demo on an ESP32-C3 with a 240×240 ST7789 panel, in fixed point.
//!
//! This is the plainest of the three firmwares: one core, one buffer, and a blocking bus.
//!
//! | Panel     | ESP32-C3 |
//! | --------- | -------- |
//! | GND       | GND      |
//! | VCC       | 3V3      |
//! | SCL, CLK  | GPIO6    |
//! | SDA, DIN  | GPIO7    |
//! | RES, RST  | GPIO3    |
//! | DC        | GPIO4    |
//! | CS if any | GPIO10   |
//! | BLK, BL   | GPIO5    |
//!
//! Plug the board in, then `cargo run --release` in this folder.
//! That shows `balls`; add `--features demo/badge`, `demo/watch` or `demo/maze` for the others.

#![no_std]
#![no_main]

use demo::{Chosen, Page, SIDE};
use embedded_hal_bus::spi::ExclusiveDevice;
use esp_hal::{
    clock::CpuClock,
    delay::Delay,
    gpio::{Level, Output, OutputConfig},
    spi::{
        Mode,
        master::{Config, Spi},
    },
    time::{Instant, Rate},
};
use mipidsi::{Builder, interface::SpiInterface, models::ST7789, options::ColorInversion};
use panic_halt as _;
use static_cell::ConstStaticCell;

// The boot loader refuses an image without this description.
esp_bootloader_esp_idf::esp_app_desc!();

/// The bus divides 80 MHz by a whole number, and the ST7789 takes at most 62.5 MHz.
const SPI_RATE: Rate = Rate::from_mhz(40);

static PAGES: ConstStaticCell<[Page<Chosen>; 2]> = ConstStaticCell::new([Page::BLANK; 2]);

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));

    // Modules without a chip-select pin need the clock to idle high, which is mode 3.
    let config = Config::default().with_frequency(SPI_RATE);
    let mut spi = Spi::new(chip.SPI2, config.with_mode(Mode::_3))
        .unwrap()
        .with_sck(chip.GPIO6)
        .with_mosi(chip.GPIO7);
    let select = Output::new(chip.GPIO10, Level::High, OutputConfig::default());
    let command = Output::new(chip.GPIO4, Level::Low, OutputConfig::default());
    let reset = Output::new(chip.GPIO3, Level::High, OutputConfig::default());
    let _backlight = Output::new(chip.GPIO5, Level::High, OutputConfig::default());
    // esp-hal hands the mode to the hardware only with a transfer. Until one is made the clock idles
    // low, and a panel that is always selected would take its first rise for a bit. So make one
    // now, before the panel is reset. The byte is the panel's command to do nothing.
    spi.write(&[0]).unwrap();
    let Ok(device) = ExclusiveDevice::new(spi, select, Delay::new());

    // The glass shows the first 240 of the controller's 320 rows, and like most IPS panels it shows
    // a negative unless the controller inverts.
    let mut bus_buffer = [0; 512];
    let mut panel = Builder::new(ST7789, SpiInterface::new(device, command, &mut bus_buffer))
        .display_size(SIDE, SIDE)
        .invert_colors(ColorInversion::Inverted)
        .reset_pin(reset)
        .init(&mut Delay::new())
        .unwrap();

    let [mut page, mut before] = PAGES.take().each_mut();
    loop {
        let now = Instant::now().duration_since_epoch();
        page.advance(before, now.as_micros()).unwrap();
        page.draw(&mut panel).unwrap();
        (page, before) = (before, page);
    }
}

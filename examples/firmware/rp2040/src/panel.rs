//! The ST7789 panel: mipidsi, over a bus that sends pixels by DMA.

use core::convert::Infallible;

use demo::{SIDE, STRIP_BYTES};
use embedded_graphics::{prelude::*, primitives::Rectangle};
use embedded_hal::{
    delay::DelayNs,
    digital::OutputPin,
    spi::{MODE_3, Mode, SpiBus},
};
use embedded_hal_nb::{nb::block, spi::FullDuplex};
use mipidsi::{
    Builder, Display,
    interface::{Interface, InterfaceKind},
    models::ST7789,
    options::ColorInversion,
};
use rp2040_hal::{
    dma::{CH0, Channel, ReadTarget, single_buffer},
    fugit::HertzU32,
    gpio::{FunctionSioOutput, FunctionSpi, Pin, PullDown, bank0},
    pac::SPI0,
    spi::Enabled,
};

/// The ST7789's shortest write cycle is 16 ns. Halve this if long wires garble the picture.
pub const SPI_RATE: HertzU32 = HertzU32::kHz(62_500);
/// The panel samples on the rising edge, so modes 0 and 3 both suit it, but modules without a
/// chip-select pin need the clock to idle high.
pub const SPI_MODE: Mode = MODE_3;

/// The panel's command to do nothing, which ends a write to its memory.
const NOP: u8 = 0x00;

/// Room for one strip of big-endian RGB565.
pub type Buffer = &'static mut [u8; STRIP_BYTES];

/// The start of a buffer, for DMA to send.
struct Pixels {
    buffer: Buffer,
    bytes: usize,
}

// SAFETY: the address and the count lie within a buffer that is static and that this owns.
unsafe impl ReadTarget for Pixels {
    type ReceivedWord = u8;

    fn rx_treq() -> Option<u8> {
        None
    }

    fn rx_address_count(&self) -> (u32, u32) {
        let used = &self.buffer[..self.bytes];
        (used.as_ptr() as u32, used.len() as u32)
    }

    fn rx_increment(&self) -> bool {
        true
    }
}

type Output<Id> = Pin<Id, FunctionSioOutput, PullDown>;
type SpiPin<Id> = Pin<Id, FunctionSpi, PullDown>;
type Spi = rp2040_hal::Spi<Enabled, SPI0, (SpiPin<bank0::Gpio19>, SpiPin<bank0::Gpio18>)>;

pub struct Panel(Display<Bus, ST7789, Output<bank0::Gpio20>>);

impl Panel {
    /// Resets the panel and turns it on. It keeps the `spare` buffer until the first strip comes.
    pub fn new(
        spi: Spi,
        dma: Channel<CH0>,
        spare: Buffer,
        command: Output<bank0::Gpio16>,
        reset: Output<bank0::Gpio20>,
        delay: &mut impl DelayNs,
    ) -> Self {
        let bus = Bus {
            idle: Some((dma, spare, spi)),
            sending: None,
            command,
        };
        // The glass shows the first 240 of the controller's 320 rows, and like most IPS panels it
        // shows a negative unless the controller inverts.
        let display = Builder::new(ST7789, bus)
            .display_size(SIDE, SIDE)
            .invert_colors(ColorInversion::Inverted)
            .reset_pin(reset)
            .init(delay);
        Self(display.unwrap())
    }

    /// Starts to fill `area` from `buffer`, and gives back the buffer that was sent before.
    pub fn show(&mut self, area: Rectangle, buffer: Buffer) -> Buffer {
        // Filling with no colours opens the window.
        let Ok(()) = self.0.fill_contiguous(&area, []);
        // SAFETY: pixel data changes no setting that mipidsi keeps track of.
        let bus = unsafe { self.0.dcs() };
        let (dma, sent, spi) = bus.wait();
        let bytes = 2 * (area.size.width * area.size.height) as usize;
        let pixels = Pixels { buffer, bytes };
        bus.sending = Some(single_buffer::Config::new(dma, pixels, spi).start());
        sent
    }

    /// Ends the last write of a frame. The panel does not need this, but it marks the frames for a
    /// logic analyser, and for the emulator.
    pub fn end_frame(&mut self) {
        // SAFETY: the command changes no setting.
        let Ok(()) = unsafe { self.0.dcs() }.send_command(NOP, &[]);
    }
}

/// Takes the place of mipidsi's `SpiInterface`, which would hold a core for every byte.
///
/// A transfer owns its channel, its buffer and the port, so either `idle` or `sending` has them.
struct Bus {
    idle: Option<(Channel<CH0>, Buffer, Spi)>,
    sending: Option<single_buffer::Transfer<Channel<CH0>, Pixels, Spi>>,
    /// Low for a command, high for its data.
    command: Output<bank0::Gpio16>,
}

impl Bus {
    /// Takes the parts, once any transfer has finished with them.
    fn wait(&mut self) -> (Channel<CH0>, Buffer, Spi) {
        let finished = self.sending.take().map(|transfer| transfer.wait());
        let finished = finished.map(|(dma, pixels, spi)| (dma, pixels.buffer, spi));
        finished.or(self.idle.take()).unwrap()
    }

    /// Sends a few `bytes` without DMA, and waits until the last bit has left. What comes back
    /// overflows the receive FIFO, which does no harm.
    fn send(&mut self, bytes: &[u8]) {
        let (dma, buffer, mut spi) = self.wait();
        for &byte in bytes {
            let Ok(()) = block!(FullDuplex::write(&mut spi, byte));
        }
        let Ok(()) = spi.flush();
        self.idle = Some((dma, buffer, spi));
    }
}

impl Interface for Bus {
    type Word = u8;
    type Error = Infallible;
    const KIND: InterfaceKind = InterfaceKind::Serial4Line;

    fn send_command(&mut self, command: u8, args: &[u8]) -> Result<(), Infallible> {
        // The panel reads the pin with a byte's last bit, so the bus must be quiet when it changes.
        self.send(&[]);
        self.command.set_low()?;
        self.send(&[command]);
        self.command.set_high()?;
        self.send(args);
        Ok(())
    }

    fn send_pixels<const N: usize>(
        &mut self,
        pixels: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|pixel| self.send(&pixel));
        Ok(())
    }

    fn send_repeated_pixel<const N: usize>(
        &mut self,
        pixel: [u8; N],
        count: u32,
    ) -> Result<(), Infallible> {
        self.send_pixels((0..count).map(|_| pixel))
    }
}

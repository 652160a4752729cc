//! What the cores see on their bus: the emulated chip, and around it the parts that the emulator
//! lacks, which are a timed SPI port with the panel wired to it, the DMA channel that feeds it, and
//! the flash cache.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};
use rp2040_emu::{
    bus::ppb::Ppb,
    core::{CoreBus, Nvic},
};

use crate::{
    dma::{self, Channel},
    flash::FlashCache,
    panel::Panel,
};

// Registers and pin functions, from the RP2040 data sheet.
const SSPCR0: u32 = 0x4003_c000;
const SSPCR1: u32 = 0x4003_c004;
pub const SSPDR: u32 = 0x4003_c008;
const SSPSR: u32 = 0x4003_c00c;
const SSPCPSR: u32 = 0x4003_c010;
const SSPDMACR: u32 = 0x4003_c024;
const TIMERAWL: u32 = 0x4005_4028;
const SIO_START: u32 = 0xd000_0000;
const FUNCTION_SPI: u32 = 1;
const FUNCTION_SIO: u32 = 5;
const FIFO_DEPTH: usize = 8;
/// What an access to the SPI port costs beyond one to RAM, for crossing to the peripheral bus.
const BRIDGE_CYCLES: u64 = 3;

// The wiring table.
const COMMAND_PIN: usize = 16;
const SELECT_PIN: usize = 17;
const CLOCK_PIN: usize = 18;
const DATA_PIN: usize = 19;
const RESET_PIN: usize = 20;
const BACKLIGHT_PIN: usize = 21;

/// The ST7789's shortest write cycle is 16 ns.
const PANEL_MAX_HZ: u64 = 62_500_000;

/// A whole picture that has reached the panel.
pub struct Shown {
    /// Big-endian RGB565.
    pub pixels: Vec<u8>,
    /// The time that the firmware read from its timer for this picture.
    pub micros: u64,
    /// How many pixels were sent for it.
    pub written: usize,
}

pub struct Board {
    pub bus: rp2040_emu::Bus,
    pub cache: FlashCache,
    /// The cycle that the running core has reached. A slow access moves it on.
    pub now: u64,
    /// The SPI clock, once a byte has been sent.
    pub spi_hz: u64,
    /// A finished frame, or what went wrong, for the caller to take.
    pub event: Option<Result<Shown>>,
    panel: Panel,
    /// For each byte still to be sent, the cycle at which its last bit leaves.
    sending: VecDeque<u64>,
    /// The level of D/C when those bytes were queued.
    sending_data: bool,
    dma: Channel,
    /// The firmware's readings of the timer, one for each frame that is not yet shown.
    times: VecDeque<u32>,
    /// What the timer has jumped over, in microseconds.
    skipped: u32,
}

impl Board {
    pub fn new(bus: rp2040_emu::Bus) -> Self {
        Self {
            bus,
            cache: FlashCache::new(),
            now: 0,
            spi_hz: 0,
            event: None,
            panel: Panel::default(),
            sending: VecDeque::new(),
            sending_data: false,
            dma: Channel::default(),
            times: VecDeque::new(),
            skipped: 0,
        }
    }

    /// Makes the timer jump on to `micros`, unless it is past that.
    pub fn set_timer(&mut self, micros: u64) {
        let counted = self.bus.read32(TIMERAWL);
        self.skipped = self.skipped.max((micros as u32).saturating_sub(counted));
    }

    /// The level that the firmware drives on `pin`, if it does.
    fn level(&self, pin: usize) -> Option<bool> {
        let sio = &self.bus.sio;
        let driven = self.bus.io_bank0.funcsel(pin) == FUNCTION_SIO && sio.gpio_oe >> pin & 1 == 1;
        driven.then_some(sio.gpio_out >> pin & 1 == 1)
    }

    /// How many bytes are in the transmit FIFO and the shift register.
    fn unsent(&mut self) -> usize {
        while self.sending.front().is_some_and(|&end| end <= self.now) {
            self.sending.pop_front();
        }
        self.sending.len()
    }

    /// SSPSR. Nothing is wired to the receive pin, and the firmware does not read it.
    fn status(&mut self) -> u32 {
        let unsent = self.unsent();
        let (empty, has_room, busy) = (unsent <= 1, unsent <= FIFO_DEPTH, unsent > 0);
        u32::from(empty) | u32::from(has_room) << 1 | u32::from(busy) << 4
    }

    /// Checks everything that a byte needs to reach the panel, and returns its time in cycles.
    fn check_link(&mut self) -> Result<u64> {
        let control = self.bus.read32(SSPCR0);
        ensure!(control & 0xff == 0xc7, "SPI is not in mode 3 with 8 bits");
        ensure!(self.bus.read32(SSPCR1) == 0b10, "SPI is not on as master");
        for pin in [CLOCK_PIN, DATA_PIN] {
            let function = self.bus.io_bank0.funcsel(pin);
            ensure!(function == FUNCTION_SPI, "GP{pin} is not an SPI pin");
        }
        ensure!(self.level(SELECT_PIN) == Some(false), "CS is not low");
        ensure!(self.level(RESET_PIN) == Some(true), "RES is not high");
        ensure!(self.level(COMMAND_PIN).is_some(), "DC is not driven");

        let divider = u64::from(self.bus.read32(SSPCPSR) * (1 + (control >> 8)));
        ensure!(divider >= 2, "the SPI clock is not set");
        self.spi_hz = self.bus.clock_tree.peri_hz() / divider;
        ensure!(self.spi_hz <= PANEL_MAX_HZ, "SPI at {} Hz", self.spi_hz);
        Ok((8 * u64::from(self.bus.sys_clk_hz())).div_ceil(self.spi_hz))
    }

    fn send(&mut self, byte: u8) -> Result<Option<Shown>> {
        let cycles = self.check_link()?;
        ensure!(self.unsent() <= FIFO_DEPTH, "the transmit FIFO overflowed");
        let start = self.sending.back().copied().unwrap_or(self.now);
        self.sending.push_back(start + cycles);
        self.sending_data = self.level(COMMAND_PIN) == Some(true);
        if self.sending_data {
            return self.panel.data(byte).map(|()| None);
        }
        let Some((pixels, written)) = self.panel.command(byte)? else {
            return Ok(None);
        };
        ensure!(self.level(BACKLIGHT_PIN) == Some(true), "BLK is not high");
        let time = self.times.pop_front();
        let micros = time
            .context("a frame came without a look at the timer")?
            .into();
        Ok(Some(Shown {
            pixels,
            micros,
            written,
        }))
    }

    /// Lets DMA fill the transmit FIFO. It reads each byte only now, so a buffer that is reused too
    /// early shows in the picture.
    #[inline]
    pub fn run_dma(&mut self) {
        while self.dma.is_busy() && self.unsent() <= FIFO_DEPTH {
            let byte = self.bus.read8(self.dma.next_address());
            let outcome = self.send(byte);
            self.report(outcome);
        }
    }

    /// Keeps the first event until the caller takes it.
    fn report(&mut self, outcome: Result<Option<Shown>>) {
        self.event = self.event.take().or(outcome.transpose());
    }

    /// Follows the panel's pins after a write that may have changed them.
    fn watch_pins(&mut self) -> Result<()> {
        if self.level(RESET_PIN) == Some(false) {
            self.panel = Panel::default();
        }
        let steady = self.level(COMMAND_PIN) == Some(self.sending_data)
            && self.level(SELECT_PIN) == Some(false);
        ensure!(steady || self.unsent() == 0, "DC or CS changed mid-byte");
        Ok(())
    }

    fn through_cache(&mut self, address: u32) -> &mut rp2040_emu::Bus {
        self.now = self.cache.read(address, self.now);
        &mut self.bus
    }
}

/// Implements methods of [`CoreBus`] by handing them to the emulator's own bus.
macro_rules! forward {
    (& $($name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($arg: $type),*) -> $result {
            CoreBus::$name(&self.bus, $($arg),*)
        }
    )*};
    (mut $($name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self, $($arg: $type),*) $(-> $result)? {
            CoreBus::$name(&mut self.bus, $($arg),*)
        }
    )*};
}

impl CoreBus for Board {
    fn read8(&mut self, address: u32) -> u8 {
        self.through_cache(address).read8(address)
    }

    fn read16(&mut self, address: u32) -> u16 {
        self.through_cache(address).read16(address)
    }

    fn read32(&mut self, address: u32) -> u32 {
        match address {
            SSPSR => {
                self.now += BRIDGE_CYCLES;
                self.status()
            }
            TIMERAWL => {
                let time = self.bus.read32(address) + self.skipped;
                // Before that, the readings are the delays of the panel's start-up.
                if self.level(BACKLIGHT_PIN) == Some(true) {
                    self.times.push_back(time);
                }
                time
            }
            dma::CTRL_TRIG => self.dma.status(),
            _ => self.through_cache(address).read32(address),
        }
    }

    fn write32(&mut self, address: u32, value: u32) {
        let outcome = if address == SSPDR {
            self.now += BRIDGE_CYCLES;
            self.send(value as u8)
        } else if dma::REGISTERS.contains(&address) {
            let paced = self.bus.read32(SSPDMACR) & 0b10 != 0;
            self.dma.write(address, value, paced).map(|()| None)
        } else {
            self.bus.write32(address, value);
            if address < SIO_START {
                return;
            }
            self.watch_pins().map(|()| None)
        };
        self.report(outcome);
    }

    forward! { &
        bus_fault() -> bool;
        bus_fault_addr() -> u32;
        ppb(core: usize) -> &Ppb;
        nvic(core: usize) -> &Nvic;
        active_core() -> usize;
        event_flag(core: usize) -> bool;
    }

    forward! { mut
        write8(address: u32, value: u8);
        write16(address: u32, value: u16);
        set_active_pc(pc: u32);
        clear_bus_fault();
        ppb_mut(core: usize) -> &mut Ppb;
        nvic_mut(core: usize) -> &mut Nvic;
        consume_event_flag(core: usize) -> bool;
        set_wfe_waiting(core: usize, waiting: bool);
        signal_sev();
    }
}

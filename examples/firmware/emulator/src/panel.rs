//! An ST7789 controller behind 240×240 glass, as its data sheet describes the commands.

use anyhow::{Result, bail, ensure};

use demo::SIDE;

const NOP: u8 = 0x00;
const SLEEP_OUT: u8 = 0x11;
const NORMAL_MODE: u8 = 0x13;
const INVERSION_OFF: u8 = 0x20;
const INVERSION_ON: u8 = 0x21;
const DISPLAY_ON: u8 = 0x29;
const COLUMNS: u8 = 0x2a;
const ROWS: u8 = 0x2b;
const WRITE_MEMORY: u8 = 0x2c;
const MEMORY_ORDER: u8 = 0x36;
const PIXEL_FORMAT: u8 = 0x3a;

const PIXELS: usize = SIDE as usize * SIDE as usize;

/// The controller's state. The default is that after a reset.
#[derive(Default)]
pub struct Panel {
    command: u8,
    data: Vec<u8>,
    awake: bool,
    on: bool,
    inverted: bool,
    rgb565: bool,
    /// The first and last column and row of the window.
    window: [[usize; 2]; 2],
    /// How many pixels the current command has written.
    cursor: usize,
    /// What the glass shows. After a reset that is noise.
    pixels: Vec<Option<[u8; 2]>>,
    /// How many pixels this frame has written.
    written: usize,
}

impl Panel {
    /// Takes a byte sent with D/C low. At the `NOP` with which the firmware ends a frame, returns the
    /// picture as big-endian RGB565, and the number of pixels that the frame wrote.
    pub fn command(&mut self, command: u8) -> Result<Option<(Vec<u8>, usize)>> {
        ensure!(self.data.is_empty(), "{:#04x} lacks data", self.command);
        match command {
            SLEEP_OUT => self.awake = true,
            DISPLAY_ON => self.on = true,
            INVERSION_OFF | INVERSION_ON => self.inverted = command == INVERSION_ON,
            WRITE_MEMORY => {
                ensure!(self.awake && self.on, "pixels for a panel that is off");
                ensure!(self.rgb565, "pixels before the format is RGB565");
                ensure!(self.inverted, "IPS glass shows a negative without INVON");
                self.pixels.resize(PIXELS, None);
                self.cursor = 0;
            }
            NOP | NORMAL_MODE | COLUMNS | ROWS | MEMORY_ORDER | PIXEL_FORMAT => {}
            _ => bail!("the panel model does not know the command {command:#04x}"),
        }
        self.command = command;
        if command != NOP {
            return Ok(None);
        }
        let pixels: Vec<u8> = self.pixels.iter().flatten().flatten().copied().collect();
        ensure!(pixels.len() == 2 * PIXELS, "some pixels were never written");
        Ok(Some((pixels, std::mem::take(&mut self.written))))
    }

    /// Takes a byte sent with D/C high.
    pub fn data(&mut self, byte: u8) -> Result<()> {
        self.data.push(byte);
        match (self.command, &self.data[..]) {
            (COLUMNS | ROWS, &[a, b, c, d]) => {
                let [first, last] = [[a, b], [c, d]].map(u16::from_be_bytes);
                ensure!(
                    first <= last && last < SIDE,
                    "{first}..={last} is off the glass"
                );
                self.window[usize::from(self.command == ROWS)] = [first.into(), last.into()];
            }
            (WRITE_MEMORY, &[high, low]) => self.write([high, low])?,
            (COLUMNS | ROWS | WRITE_MEMORY, _) => return Ok(()),
            (MEMORY_ORDER, _) => ensure!(byte == 0, "the picture is turned, mirrored or BGR"),
            (PIXEL_FORMAT, _) => self.rgb565 = byte & 0b111 == 0b101,
            (command, _) => bail!("{command:#04x} takes no data"),
        }
        self.data.clear();
        Ok(())
    }

    fn write(&mut self, color: [u8; 2]) -> Result<()> {
        let [[left, right], [top, bottom]] = self.window;
        let width = right + 1 - left;
        let (x, y) = (left + self.cursor % width, top + self.cursor / width);
        ensure!(y <= bottom, "more pixels than the window holds");
        self.pixels[y * usize::from(SIDE) + x] = Some(color);
        self.cursor += 1;
        self.written += 1;
        Ok(())
    }
}

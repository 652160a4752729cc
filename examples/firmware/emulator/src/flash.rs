//! The firmware's image, and the cache through which the cores read it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use elf::{ElfBytes, abi, endian::LittleEndian};

pub const FLASH_START: u32 = 0x1000_0000;
const FLASH_END: u32 = FLASH_START + (2 << 20);

/// What a flasher takes from an ELF file, and what the file says of its static RAM.
pub struct Firmware {
    /// The contents of flash, from its first byte.
    pub image: Vec<u8>,
    /// The size of all static variables, among them the stack of core 1.
    pub static_bytes: u32,
    /// How much of that is code.
    pub ram_code_bytes: u32,
    /// The paths of functions and variables, by the address at which they start.
    symbols: BTreeMap<u32, String>,
}

impl Firmware {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let elf = ElfBytes::<LittleEndian>::minimal_parse(file)?;
        let mut image = Vec::new();
        let mut static_bytes = 0;
        let segments = elf.segments().context("it has no segments")?;
        for segment in segments.iter().filter(|it| it.p_type == abi::PT_LOAD) {
            if !is_flash(segment.p_vaddr as u32) {
                static_bytes += segment.p_memsz as u32;
            }
            let data = elf.segment_data(&segment)?;
            if data.is_empty() {
                continue;
            }
            let address = segment.p_paddr as u32;
            ensure!(
                is_flash(address),
                "{address:#x} is not in an RP2040's flash"
            );
            let start = (address - FLASH_START) as usize;
            image.resize(image.len().max(start + data.len()), 0xff);
            image[start..][..data.len()].copy_from_slice(data);
        }
        let mut symbols = BTreeMap::new();
        let (table, names) = elf.symbol_table()?.context("it has no symbols")?;
        for symbol in table.iter().filter(|it| it.st_size > 0) {
            let name = rustc_demangle::demangle(names.get(symbol.st_name as usize)?);
            // The lowest bit only says that code is Thumb.
            let start = symbol.st_value as u32 & !1;
            symbols.insert(start, format!("{name:#}"));
        }
        let ram_code = elf.section_header_by_name(".code_in_ram")?;
        Ok(Self {
            image,
            static_bytes,
            ram_code_bytes: ram_code.map_or(0, |section| section.sh_size as u32),
            symbols,
        })
    }

    /// The path of the function or variable that holds an address.
    pub fn symbol_at(&self, address: u32) -> &str {
        let before = self.symbols.range(..=address).next_back();
        before.map_or("(unnamed)", |(_, path)| path)
    }
}

pub fn is_flash(address: u32) -> bool {
    (FLASH_START..FLASH_END).contains(&address)
}

/// The cache that both cores share: 16 KiB, two-way, with 8-byte lines (RP2040 data sheet, "XIP
/// Cache"). This model evicts the line used less recently.
pub struct FlashCache {
    /// Line numbers, the more recent first.
    sets: Vec<[u32; 2]>,
    /// The cycle at which the flash chip has delivered every line asked for.
    idle_at: u64,
    pub misses: u64,
}

impl FlashCache {
    const SETS: usize = 1024;
    /// A quad read takes 8 flash clocks for address and mode, 4 to wait and 16 for the line, and
    /// the boot loader clocks the flash at half the rate of the cores.
    const MISS_CYCLES: u64 = 2 * (8 + 4 + 16);

    pub fn new() -> Self {
        Self {
            sets: vec![[0; 2]; Self::SETS],
            idle_at: 0,
            misses: 0,
        }
    }

    /// The cycle at which a read of `address` that starts at `now` can go on.
    pub fn read(&mut self, address: u32, now: u64) -> u64 {
        let line = address / 8;
        let set = &mut self.sets[line as usize % Self::SETS];
        if set[0] == line || !is_flash(address) {
            return now;
        }
        let hit = set[1] == line;
        *set = [line, set[0]];
        if hit {
            return now;
        }
        self.misses += 1;
        self.idle_at = self.idle_at.max(now) + Self::MISS_CYCLES;
        self.idle_at
    }
}

//! `pico-flash rp2040|rp2350 FIRMWARE.elf`: Cargo's runner for both Pico boards.
//!
//! It writes a UF2 file beside the firmware, and copies that to the drive that the board shows in
//! BOOTSEL mode. That needs no access to USB devices, and it fails if there is no such drive.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use elf2flash_core::{NoProgress, boards::BoardIter, elf2uf2};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [chip, elf] = &arguments[..] else {
        bail!("usage: pico-flash rp2040|rp2350 FIRMWARE.elf");
    };
    let (chip, elf) = (chip.to_string_lossy(), Path::new(elf));
    // What each boot ROM writes in its drive's INFO_UF2.TXT.
    let board_id = match &*chip {
        "rp2040" => "RPI-RP2",
        "rp2350" => "RP2350",
        _ => bail!("the chip is rp2040 or rp2350, not {chip}"),
    };
    let board = BoardIter::find_by_name(&chip).context("elf2flash-core lacks this chip")?;

    let firmware = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
    let mut uf2 = Vec::new();
    elf2uf2(firmware, &mut uf2, &*board, NoProgress)
        .with_context(|| format!("{} is no firmware for an {chip}", elf.display()))?;
    let mut saved = elf.to_owned();
    saved.as_mut_os_string().push(".uf2");
    fs::write(&saved, &uf2).with_context(|| format!("cannot write {}", saved.display()))?;

    let disks = sysinfo::Disks::new_with_refreshed_list();
    let drive =
        drive_of(board_id, disks.iter().map(|disk| disk.mount_point())).with_context(|| {
            format!(
                "nothing was flashed; the firmware is in {}",
                saved.display()
            )
        })?;
    copy(&uf2, &drive).with_context(|| format!("cannot write to {}", drive.display()))?;
    println!("Flashed the {chip} at {}", drive.display());
    Ok(())
}

/// The one of `drives` that belongs to a board with this ID.
fn drive_of<'a>(board_id: &str, drives: impl Iterator<Item = &'a Path>) -> Result<PathBuf> {
    let is_board = |drive: &&Path| {
        let info = fs::read_to_string(drive.join("INFO_UF2.TXT")).unwrap_or_default();
        info.lines()
            .any(|line| line.strip_prefix("Board-ID:").map(str::trim) == Some(board_id))
    };
    match drives.filter(is_board).collect::<Vec<_>>()[..] {
        [drive] => Ok(drive.to_owned()),
        [] => {
            bail!("no drive {board_id}: plug the board in with BOOTSEL held, and mount its drive")
        }
        ref several => bail!("there are several boards, at {several:?}: unplug all but one"),
    }
}

fn copy(uf2: &[u8], drive: &Path) -> std::io::Result<()> {
    let mut file = File::create(drive.join("firmware.uf2"))?;
    file.write_all(uf2)?;
    // The board restarts at the last block and takes its drive away, so this may fail.
    let _ = file.sync_all();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_single_drive_of_the_right_board_is_taken() {
        let drives = ["RPI-RP2", "RP2350", "RP2350"].map(|id| {
            let drive = tempfile::tempdir().unwrap();
            let info = format!("UF2 Bootloader v3.0\nBoard-ID: {id}\n");
            fs::write(drive.path().join("INFO_UF2.TXT"), info).unwrap();
            drive
        });
        let paths = || drives.iter().map(|drive| drive.path());

        assert_eq!(drive_of("RPI-RP2", paths()).unwrap(), drives[0].path());
        let error = |found: Result<_>| found.unwrap_err().to_string();
        assert!(error(drive_of("RPI-RP2", paths().skip(1))).contains("BOOTSEL"));
        assert!(error(drive_of("RP2350", paths())).contains("several"));
    }
}

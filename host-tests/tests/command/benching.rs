//! `raytrace bench`. Its figures are checked among the accuracy tests.

use object::{Object, ObjectSection};

use crate::models::walking_glb;
use crate::sandbox::{Sandbox, succeeded};

#[test]
#[ignore = "needs QEMU"]
fn the_firmware_of_an_animated_model_holds_its_clips() {
    let sandbox = Sandbox::new();
    sandbox.write("a.glb", walking_glb());
    let mut bench = sandbox.command("bench a.glb --size 16x16 --no-cycles --elf a.elf --build-dir");
    succeeded(bench.arg(env!("CARGO_TARGET_TMPDIR")).output().unwrap());
    let elf = sandbox.read("a.elf");
    let file = object::File::parse(&*elf).unwrap();
    let constants = file.section_by_name(".rodata").unwrap().data().unwrap();
    assert!(constants.windows(4).any(|bytes| bytes == b"walk"));
}

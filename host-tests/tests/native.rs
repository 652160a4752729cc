//! Which targets get `f32` as their `Native` number type. The answers are from the targets'
//! features in `rustc --print target-spec-json`, and from Espressif's data sheets.

#[allow(dead_code, reason = "its `main` is Cargo's to call")]
#[path = "../../build.rs"]
mod build_script;

use build_script::has_fpu;

#[test]
fn targets_with_an_fpu_get_floats() {
    for target in [
        "aarch64-apple-darwin",
        "aarch64-unknown-none",
        "armv7-linux-androideabi",
        "riscv32imafc-esp-espidf",
        "riscv32imafc-unknown-none-elf",
        "riscv64a23-unknown-linux-gnu",
        "riscv64gc-unknown-none-elf",
        "thumbv7em-none-eabihf",
        "thumbv8m.main-nuttx-eabihf",
        "wasm32-unknown-unknown",
        "x86_64-pc-windows-msvc",
        "xtensa-esp32-none-elf",
        "xtensa-esp32s3-espidf",
        "xtensa-esp32s3-none-elf",
    ] {
        assert!(has_fpu(target), "{target}");
    }
}

#[test]
fn targets_without_one_get_fixed_point() {
    for target in [
        "aarch64-unknown-none-softfloat",
        "mipsel-unknown-none",
        "riscv32emc-unknown-none-elf",
        "riscv32imc-esp-espidf",
        "riscv32imc-unknown-none-elf",
        "riscv64imac-unknown-none-elf",
        "thumbv6m-none-eabi",
        "thumbv6m-nuttx-eabi",
        "thumbv7em-none-eabi",
        "x86_64-unknown-none",
        "xtensa-esp32s2-espidf",
        "xtensa-esp32s2-none-elf",
    ] {
        assert!(!has_fpu(target), "{target}");
    }
}

//! Finds out whether the target has an FPU. On stable Rust no `cfg` tells that for RISC-V or
//! Xtensa, but the target's name does.

use std::env;

/// The environment variable that chooses `Native` in place of the target.
const OVERRIDE: &str = "EMBEDDED_RAYTRACER_NATIVE";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(soft_float)");
    println!("cargo::rerun-if-env-changed={OVERRIDE}");
    let floats = match env::var(OVERRIDE).as_deref() {
        Ok("f32") => true,
        Ok("fixed") => false,
        Ok("") | Err(_) => has_fpu(&env::var("TARGET").expect("Cargo names the target")),
        Ok(other) => return println!("cargo::error={OVERRIDE} is `f32` or `fixed`, not {other:?}"),
    };
    if !floats {
        println!("cargo::rustc-cfg=soft_float");
    }
}

/// Whether the compiler uses floating-point instructions for `target`.
pub(crate) fn has_fpu(target: &str) -> bool {
    let (arch, rest) = target.split_once('-').unwrap_or((target, ""));
    let riscv = arch
        .strip_prefix("riscv32")
        .or(arch.strip_prefix("riscv64"));
    if let Some(extensions) = riscv {
        // No letters, or an application profile such as `a23`, mean at least `g`, which has `f`.
        let letters = extensions.split(['_', 'z']).next().unwrap_or_default();
        !letters.starts_with(['i', 'e']) || letters.contains('f')
    } else if arch == "xtensa" {
        !rest.starts_with("esp32s2") && !rest.starts_with("esp8266")
    } else if arch.starts_with("arm") || arch.starts_with("thumb") {
        // Android passes floats in integer registers, but has an FPU from Armv7 on.
        !rest.ends_with("eabi") || rest.ends_with("androideabi") && arch.contains("v7")
    } else if rest.ends_with("softfloat") {
        false
    } else {
        // The bare-metal targets of these leave the FPU, if there is one, alone.
        let bare = ["x86_64-unknown-none", "mips", "m68k"]
            .iter()
            .any(|name| target.starts_with(name));
        !(bare && rest.contains("none"))
    }
}

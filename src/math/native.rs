//! The number type that suits the compilation target.

#[cfg(target_pointer_width = "16")]
compile_error!(
    "embedded-raytracer needs a 32-bit or 64-bit target: it counts pixels and the bytes of meshes \
     in `usize`, which has only 16 bits on AVR and MSP430"
);

/// The best number type for the compilation target: `f32` with an FPU, [`Fixed`](super::Fixed)
/// without.
///
/// | Target | `f32` | `Fixed` |
/// | --- | --- | --- |
/// | Arm | `…eabihf` | `…eabi` |
/// | RISC-V | `riscv32imafc`, `riscv64gc` | `riscv32imc`, `riscv32imac`, `riscv64imac` |
/// | Xtensa | ESP32, ESP32-S3 | ESP32-S2 |
///
/// The operating system makes no difference. To choose for yourself, name the type, as in
/// `Storage<f32, 8, 2>`, or build with `EMBEDDED_RAYTRACER_NATIVE` set to `f32` or `fixed`.
pub type Native = <Target<{ cfg!(soft_float) }> as Choice>::Number;

/// The build script sets `soft_float`.
#[doc(hidden)]
pub struct Target<const SOFT_FLOAT: bool>;

#[doc(hidden)]
pub trait Choice {
    type Number;
}

impl Choice for Target<false> {
    type Number = f32;
}

impl Choice for Target<true> {
    type Number = super::Fixed;
}

//! The number type that suits the compilation target.

use core::any::Any;
use core::fmt;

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

/// A feature's code for the [`Native`] type, as its constructor names it.
///
/// A camera or a light has no number type, so it cannot name code for the one that it will be
/// prepared in. A firmware in the other type links the feature whether it uses it or not.
#[derive(Clone, Copy)]
pub struct Code<T>(pub T);

impl<T: Any> Code<T> {
    /// This code if it is of the type that is wanted, or else `other`. The compiler can tell which.
    #[inline(always)]
    pub fn or<Wanted: Any + Copy>(&self, other: Wanted) -> Wanted {
        let named: &dyn Any = &self.0;
        named.downcast_ref().copied().unwrap_or(other)
    }
}

/// The data beside it says all that there is to compare or to print.
impl<T> PartialEq for Code<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Code<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(feature = "defmt")]
impl<T> defmt::Format for Code<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "..");
    }
}

//! The code for mirrors and glass, which a firmware links only if a material names it.

use crate::linking::{AddShortcuts, Integrator};
use crate::math::Number;

/// The share of light that glass mirrors, for a ratio of indices and the cosines on its two sides.
pub type Fresnel<N> =
    fn(<N as Number>::Level, <N as Number>::Unit, <N as Number>::Unit) -> <N as Number>::Level;

/// What a material needs beyond direct light. The integrator defines one for each kind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Optics<N: Number> {
    /// Each can do all that those of a lower rank can.
    pub rank: u8,
    pub follow: <N as Integrator>::Follow,
    pub fresnel: Option<Fresnel<N>>,
    pub add_shortcuts: AddShortcuts<N>,
}

impl<N: Number> Optics<N> {
    /// The one that serves for both.
    #[inline(always)]
    pub const fn either(
        a: Option<&'static Self>,
        b: Option<&'static Self>,
    ) -> Option<&'static Self> {
        match (a, b) {
            (Some(first), Some(second)) if first.rank >= second.rank => a,
            (_, Some(_)) => b,
            (_, None) => a,
        }
    }
}

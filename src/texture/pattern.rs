//! Patterns: colours as functions of a point in an object's cube.

use core::fmt;

use super::{Mapping, Paint, Spaces};
use crate::error::Fault;
use crate::math::{Level, Number, Plane, Real, Rgb, Scalar, Unit, Vector};

/// A colour that varies over a surface. Closures and functions of the point are patterns already.
///
/// ```
/// use embedded_raytracer::{Color, Material, Vec3};
///
/// let two_tone = |at: Vec3| if at.y > 0.0 { Color::WHITE } else { Color::hex(0xc02020) };
/// let material = Material::<f32>::WHITE.with_pattern(&two_tone);
/// ```
pub trait Pattern<N: Number>: Sync {
    /// The colour, from 0 to 1, at a point of the object's own cube, which runs from -1 to 1 on
    /// each axis and moves with the object.
    ///
    /// A sphere or a [`Shape`](crate::Shape) just fits in the cube. A quad is its square z = 0,
    /// with x along `u` and y along `v`. On a plane that square repeats every two scene units.
    fn color(&self, at: Vector<N::Unit>) -> Rgb<N::Level>;

    /// Whether the colours depend on nothing that can change, such as an atomic or a clock.
    /// If not, whatever shows them counts as changed in every frame.
    fn is_constant(&self) -> bool {
        false
    }
}

impl<N: Number, F: Fn(Vector<N::Unit>) -> Rgb<N::Level> + Sync> Pattern<N> for F {
    fn color(&self, at: Vector<N::Unit>) -> Rgb<N::Level> {
        self(at)
    }
}

impl<N: Number> fmt::Debug for dyn Pattern<N> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pattern")
    }
}

impl<'a, N: Number> Paint<'a, N> {
    pub const fn pattern(pattern: &'a dyn Pattern<N>) -> Self {
        Self {
            color: Rgb::BLACK,
            size: 0.0,
            pattern: Some(pattern),
            map: map::<N>,
        }
    }
}

/// A period is twice the cube, so that rounding never wraps round. On a plane it is the cube.
fn map<'a, N: Number>(
    paint: &Paint<'a, N>,
    spaces: &Spaces<N::Real>,
    mapping: &mut Mapping<'a, N>,
) -> Result<(), Fault> {
    let octaves = if spaces.repeats { 1 } else { 2 };
    for axis in 0..3 {
        let extent = spaces.extent[axis];
        mapping.coordinates[axis] = match extent.is_positive() {
            true => spaces
                .cube
                .coordinate(axis)
                .scale(N::Real::ONE.halved(octaves) / extent),
            false => Plane::ZERO,
        };
    }
    let multiply = match spaces.repeats {
        true => multiply::<N, 16>,
        false => multiply::<N, 15>,
    };
    mapping.pattern = paint.pattern.map(|pattern| (pattern, multiply));
    mapping.beneath = None;
    mapping.convert();
    Ok(())
}

fn multiply<N: Number, const SHIFT: u32>(
    pattern: &dyn Pattern<N>,
    turns: Vector<u32>,
    base: &mut Rgb<N::Level>,
) -> u32 {
    let at = turns.map(|turns| ((turns << 3) as i32 >> SHIFT).clamp(-1 << 15, 1 << 15));
    let color = pattern.color(at.map(Unit::from_q15));
    // Fixed point has no room for a pattern that breaks its promise.
    let one = <N::Level as Level>::ONE;
    *base *= if N::FIXED_POINT {
        color.map(|c| c.max(-one).min(one))
    } else {
        color
    };
    (at.x ^ at.y << 8 ^ at.z << 16) as u32
}

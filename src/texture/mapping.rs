//! From a point of a surface to its place in a texture.

use core::ptr;

use super::Pattern;
use super::checker::cell_at;
use crate::error::Fault;
use crate::linking::AddShortcuts;
use crate::math::{
    Affine, Color, Number, Plane, Real, Rgb, Scalar, Space, Transform, Unit, Vector, apart, rarely,
};

/// A chequer or a pattern, as a material describes it.
#[derive(Clone, Copy, Debug)]
pub struct Paint<'a, N: Number> {
    /// The colour and the size of a chequer's odd cells.
    pub color: Color,
    pub size: f32,
    pub pattern: Option<&'a dyn Pattern<N>>,
    /// Fills in what is particular to this kind of paint.
    pub(super) map: MapFn<N>,
}

type MapFn<N> = for<'a> fn(
    &Paint<'a, N>,
    &Spaces<<N as Number>::Real>,
    &mut Mapping<'a, N>,
) -> Result<(), Fault>;
type PatternFn<N> = fn(&dyn Pattern<N>, Vector<u32>, &mut Rgb<<N as Number>::Level>) -> u32;

/// The spaces of an object that a texture can lie in, as maps to working space.
pub struct Spaces<'s, R> {
    /// Its transform and the scene's, which make [that of its geometry](Self::object).
    pub transform: &'s Transform,
    pub scene: &'s Space<R>,
    /// Its cube, and how much of each axis of that it takes up.
    pub cube: &'s Affine<R>,
    pub extent: &'s Vector<R>,
    /// Whether it is endless, so that the cube repeats.
    pub repeats: bool,
}

impl<R: Real> Spaces<'_, R> {
    /// The space of its geometry, before its transform.
    pub fn object(&self) -> Affine<R> {
        let mut object = Affine::from_transform(self.transform);
        object.origin = object.origin.less(&self.scene.origin);
        object.enlarge(self.scene.scale);
        object
    }
}

/// An object's texture, laid out in working space.
#[derive(Clone, Copy, Debug)]
pub struct Mapping<'a, N: Number> {
    /// The three coordinates of a point, in periods of the texture.
    pub coordinates: [Plane<N::Real>; 3],
    /// The same in the working number type: the direction in which each grows, unless that is its
    /// own axis, how fast, and its value at the origin.
    axes: Option<[Vector<N::Unit>; 3]>,
    rates: Vector<N::Rate>,
    phases: Vector<u32>,
    /// The least depth beneath the surface at which a chequer can be looked up.
    pub beneath: Option<N>,
    pub odd_color: Rgb<N::Level>,
    /// A pattern, and the function that multiplies a colour by it at some [turns](Self::turns).
    pub(super) pattern: Option<(&'a dyn Pattern<N>, PatternFn<N>)>,
    /// For a chequer: the code that cuts flat faces along its edges.
    pub(crate) cutter: Option<AddShortcuts<N>>,
}

impl<'a, N: Number> Mapping<'a, N> {
    pub const EMPTY: Self = Self {
        coordinates: [Plane::ZERO; 3],
        axes: None,
        rates: Vector::splat(N::NO_RATE),
        phases: Vector::splat(0),
        beneath: None,
        odd_color: Rgb::BLACK,
        pattern: None,
        cutter: None,
    };

    /// Lays out `paint` on an object.
    #[inline(always)]
    pub fn prepare(&mut self, paint: &Paint<'a, N>, spaces: &Spaces<N::Real>) -> Result<(), Fault> {
        (self.pattern, self.cutter, self.odd_color) = (None, None, paint.color.convert());
        (paint.map)(paint, spaces, self)
    }

    /// Works out the rest from the coordinates.
    #[inline(never)]
    pub(super) fn convert(&mut self) {
        let (mut axes, mut is_aligned) = ([Vector::ZERO; 3], true);
        for (axis, coordinate) in self.coordinates.iter_mut().enumerate() {
            // Whole periods change nothing, and would cost bits.
            if coordinate.offset.octave() < 30 {
                coordinate.offset =
                    coordinate.offset - N::Real::whole(coordinate.offset.to_steps(0));
            }
            let (direction, rate) = coordinate.normal.normalized();
            axes[axis] = direction.cast::<N::Unit>();
            is_aligned &= direction[axis] == N::Real::ONE
                && axes[axis].map(Scalar::abs).dot(Vector::splat(Unit::ONE)) == Unit::ONE;
            self.rates[axis] = N::rate(rate.to_f32());
            self.phases[axis] = coordinate.offset.to_steps(29) as u32;
        }
        self.axes = (!is_aligned).then_some(axes);
    }

    /// The coordinates of a point, where 2²⁹ is a period. They wrap round.
    #[inline(always)]
    fn turns(&self, mut point: Vector<N>) -> Vector<u32> {
        if let Some(axes) = &self.axes {
            rarely();
            let turned = point;
            point =
                apart(move || Vector::from(axes.each_ref()).map(|axis| N::along(turned, *axis)));
        }
        point
            .zip(self.rates, N::turns)
            .zip(self.phases, u32::wrapping_add)
    }

    /// Turns the material's colour into that at a point of the surface, which may be off by `margin`.
    /// Also gives a number that nearby points share only if the colour is the same between them.
    #[inline(always)]
    pub fn paint(
        &self,
        mut point: Vector<N>,
        outward: Vector<N::Unit>,
        margin: N,
        albedo: Rgb<N::Level>,
    ) -> (Rgb<N::Level>, u32) {
        if let Some(depth) = self.beneath {
            point -= outward.with_length(depth + margin);
        }
        let turns = self.turns(point);
        if let Some((pattern, multiply)) = self.pattern {
            rarely();
            let mut color = albedo;
            let cell = multiply(pattern, turns, &mut color);
            return (color, cell);
        }
        let (is_odd, cell) = cell_at(turns);
        (if is_odd { self.odd_color } else { albedo }, cell)
    }

    /// Whether it is certain to give the same colours as `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        let patterns = match (self.pattern, other.pattern) {
            (Some((a, _)), Some((b, _))) => ptr::eq(a, b) && a.is_constant(),
            (a, b) => a.is_none() && b.is_none(),
        };
        patterns && (self.coordinates, self.odd_color) == (other.coordinates, other.odd_color)
    }
}

//! A direct way to the shares of a palette's inks, by barycentric coordinates.
//!
//! The darkest ink, the lightest, and two inks that are neighbours on the colour wheel span a
//! tetrahedron. These wedges lie around the grey axis like the segments of an orange, and hold
//! most or all of the colours that the inks can mix.

use super::{gamut::dot, mix::WHOLE};
use crate::math::Rgb;

/// The fraction bits of a gradient.
const BITS: u32 = 10;

/// A wedge in which a share changes faster than this is too thin to solve in 32 bits.
const STEEPEST: i64 = 64 << BITS;

/// How far from zero rounding can take a share.
const ROUNDING: i32 = 6;

/// The colours between one ink and the next by hue.
#[derive(Clone, Copy, Debug)]
pub struct Wedge {
    /// Its two coloured inks.
    pub inks: [usize; 2],
    /// How their shares and the lightest ink's grow with a colour.
    gradients: [Rgb<i32>; 3],
    /// Its outer faces: the one with the darkest ink, and the one with the lightest.
    faces: [Face; 2],
}

#[derive(Clone, Copy, Debug)]
struct Face {
    /// How the two coloured shares change along the face's normal, for each unit of the share of
    /// the ink that the face leaves out.
    slide: [i32; 2],
    /// Whether no ink lies beyond it, and `slide` is exact.
    on_hull: bool,
}

/// Where a colour lies, seen from the wedge of its hue.
pub struct Place {
    /// The shares of the two coloured inks, and that of the lightest. The darkest has the rest.
    /// For a colour outside the wedge they give the nearest point in the plane of a face, so
    /// some may be negative.
    pub shares: [i32; 3],
    /// Whether that face, if any, is the one with the lightest ink.
    pub is_light: bool,
    /// Whether no mix of any inks comes nearer, if no share is negative.
    pub is_nearest: bool,
}

impl Wedge {
    /// The wedge from `first` to the next hue among `inks`, which are sorted from dark to light.
    /// There is none if that hue is half a turn away or more, or almost the same.
    pub const fn after<const N: usize>(first: usize, inks: &[Rgb<i32>; N]) -> Option<Self> {
        let (axis, a) = (from_darkest(inks, N - 1), from_darkest(inks, first));
        let (mut second, mut other) = (None, 0);
        while other < N {
            let ink = from_darkest(inks, other);
            let is_sooner = match second {
                Some(second) => wide_dot(cross(axis, ink), from_darkest(inks, second)) > 0,
                None => true,
            };
            if wide_dot(cross(axis, a), ink) > 0 && is_sooner {
                second = Some(other);
            }
            other += 1;
        }
        let Some(second) = second else { return None };

        // Cramer's rule.
        let b = from_darkest(inks, second);
        let volume = wide_dot(cross(axis, a), b);
        let (Some(to_a), Some(to_b), Some(to_light)) = (
            gradient(cross(b, axis), volume),
            gradient(cross(axis, a), volume),
            gradient(cross(a, b), volume),
        ) else {
            return None;
        };
        let to_dark = Rgb::new(
            -(to_a.r + to_b.r + to_light.r),
            -(to_a.g + to_b.g + to_light.g),
            -(to_a.b + to_b.b + to_light.b),
        );
        Some(Self {
            inks: [first, second],
            gradients: [to_a, to_b, to_light],
            faces: [
                Face::new([to_a, to_b], to_light, 0, inks),
                Face::new([to_a, to_b], to_dark, WHOLE, inks),
            ],
        })
    }

    /// The place of `color`, measured from the darkest ink, if its hue lies in this wedge.
    #[inline(always)]
    pub fn place(&self, color: Rgb<i32>) -> Option<Place> {
        let share = |ink: usize| dot(self.gradients[ink], color) >> BITS;
        // Rounding must not put coloured dots into a grey.
        let colored =
            |share: i32| (share >= -ROUNDING).then_some(if share > ROUNDING { share } else { 0 });
        let a = colored(share(0))?;
        let b = colored(share(1))?;
        let light = share(2);
        let dark = WHOLE - a - b - light;
        let (is_light, beyond) = (dark < light, dark.min(light));
        if beyond >= 0 {
            return Some(Place {
                shares: [a, b, light],
                is_light,
                is_nearest: true,
            });
        }
        let Face { slide, on_hull } = &self.faces[usize::from(is_light)];
        // Further out, the products would overflow.
        let is_near = beyond > -4 * WHOLE;
        let beyond = beyond.max(-4 * WHOLE);
        let (a, b) = (
            a - ((slide[0] * beyond) >> BITS),
            b - ((slide[1] * beyond) >> BITS),
        );
        Some(Place {
            shares: [a, b, if is_light { WHOLE - a - b } else { 0 }],
            is_light,
            is_nearest: *on_hull && is_near,
        })
    }
}

impl Face {
    /// The face on which a share is zero that is `at_darkest` there, and grows by `gradient`.
    const fn new<const N: usize>(
        colored: [Rgb<i32>; 2],
        gradient: Rgb<i32>,
        at_darkest: i32,
        inks: &[Rgb<i32>; N],
    ) -> Self {
        // Distances are weighted 2 : 4 : 1, so a normal takes the inverse weights.
        let normal = Rgb::new(2 * gradient.r, gradient.g, 4 * gradient.b);
        let unit = (wide_dot(gradient, normal) >> BITS) + 1;
        let (mut on_hull, mut ink) = (true, 0);
        while ink < N {
            let share = wide_dot(gradient, from_darkest(inks, ink)) >> BITS;
            on_hull &= share + at_darkest as i64 >= -2 * ROUNDING as i64;
            ink += 1;
        }
        let [a, b] = [
            wide_dot(colored[0], normal) / unit,
            wide_dot(colored[1], normal) / unit,
        ];
        Self {
            slide: [bounded(a), bounded(b)],
            on_hull: on_hull && a.abs() < STEEPEST && b.abs() < STEEPEST,
        }
    }
}

const fn from_darkest<const N: usize>(inks: &[Rgb<i32>; N], ink: usize) -> Rgb<i32> {
    let (ink, darkest) = (inks[ink], inks[0]);
    Rgb::new(ink.r - darkest.r, ink.g - darkest.g, ink.b - darkest.b)
}

/// `normal / volume` in shares for each step of light, unless that is too steep.
const fn gradient(normal: Rgb<i32>, volume: i64) -> Option<Rgb<i32>> {
    const fn scaled(part: i32, volume: i64) -> i32 {
        bounded(((part as i64 * WHOLE as i64) << BITS) / volume)
    }
    let Rgb { r, g, b } = normal;
    let (r, g, b) = (scaled(r, volume), scaled(g, volume), scaled(b, volume));
    if ((r.abs() + g.abs() + b.abs()) as i64) < STEEPEST {
        Some(Rgb::new(r, g, b))
    } else {
        None
    }
}

const fn bounded(slope: i64) -> i32 {
    if slope.abs() < STEEPEST {
        slope as i32
    } else {
        (slope.signum() * STEEPEST) as i32
    }
}

const fn cross(a: Rgb<i32>, b: Rgb<i32>) -> Rgb<i32> {
    Rgb::new(
        a.g * b.b - a.b * b.g,
        a.b * b.r - a.r * b.b,
        a.r * b.g - a.g * b.r,
    )
}

const fn wide_dot(a: Rgb<i32>, b: Rgb<i32>) -> i64 {
    a.r as i64 * b.r as i64 + a.g as i64 * b.g as i64 + a.b as i64 * b.b as i64
}

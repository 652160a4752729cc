//! Values that change with time, given at keyframes. The rules are those of glTF 2.0, appendix C.

use crate::math::Quaternion;

/// How a [`Curve`] gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Interpolation {
    /// It holds each value until the next keyframe.
    Step,
    /// At an even speed.
    Linear,
    /// Along a Hermite spline. Each keyframe has three entries: the slope per second on the way
    /// in, the value, and the slope on the way out.
    CubicSpline,
}

/// Up to four numbers that change with time. Before its first keyframe and after its last it holds
/// their values.
///
/// ```
/// # use embedded_raytracer::{Curve, Interpolation};
/// const RISE: Curve = Curve::new(Interpolation::Linear, &[1.0, 3.0], &[10.0, 20.0]);
/// assert_eq!([0.0, 1.5, 9.0].map(|seconds| RISE.at(seconds)), [[10.0], [12.5], [20.0]]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve<'a> {
    interpolation: Interpolation,
    times: &'a [f32],
    values: Values<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Values<'a> {
    Plain(&'a [f32]),
    /// Multiples of a unit.
    Packed(&'a [i16], f32),
}

impl<'a> Curve<'a> {
    /// A curve with keyframes at `times`, in seconds and in rising order. `values` has the numbers
    /// of one keyframe after another; any that it lacks count as 0.
    pub const fn new(interpolation: Interpolation, times: &'a [f32], values: &'a [f32]) -> Self {
        Self {
            interpolation,
            times,
            values: Values::Plain(values),
        }
    }

    /// The same in half the flash: each of `values` stands for that many times `unit`.
    pub const fn packed(
        interpolation: Interpolation,
        times: &'a [f32],
        values: &'a [i16],
        unit: f32,
    ) -> Self {
        Self {
            values: Values::Packed(values, unit),
            ..Self::new(interpolation, times, &[])
        }
    }

    /// The value of a curve that has `WIDTH` numbers in each entry.
    pub fn at<const WIDTH: usize>(&self, seconds: f32) -> [f32; WIDTH] {
        let (key, share) = self.locate(seconds);
        core::array::from_fn(|index| self.number(key, share, index, WIDTH))
    }

    /// The value of a curve of unit quaternions.
    pub(super) fn rotation_at(&self, seconds: f32) -> Quaternion {
        let (key, share) = self.locate(seconds);
        let at = |key, share| {
            Quaternion::from(core::array::from_fn(|index| {
                self.number(key, share, index, 4)
            }))
        };
        if self.interpolation == Interpolation::Linear && share > 0.0 {
            return at(key, 0.0).slerp(at(key + 1, 0.0), share);
        }
        at(key, share)
    }

    /// The keyframe that is in force, and the share of the way from it to the next.
    #[inline(never)]
    fn locate(&self, seconds: f32) -> (usize, f32) {
        let key = key_at(self.times, seconds);
        match self.times.get(key..) {
            Some(&[start, end, ..]) if seconds > start => (key, (seconds - start) / (end - start)),
            _ => (key, 0.0),
        }
    }

    #[inline(never)]
    fn number(&self, key: usize, share: f32, index: usize, width: usize) -> f32 {
        let entry = |entry: usize| self.values.get(entry * width + index);
        match (self.interpolation, self.times.get(key..)) {
            (Interpolation::Linear, _) if share > 0.0 => {
                entry(key) + (entry(key + 1) - entry(key)) * share
            }
            (Interpolation::CubicSpline, Some(&[start, end, ..])) if share > 0.0 => {
                let (from, to, rest) = (entry(3 * key + 1), entry(3 * key + 4), 1.0 - share);
                let slopes = entry(3 * key + 2) * rest - entry(3 * key + 3) * share;
                from + (to - from) * share * share * (3.0 - 2.0 * share)
                    + slopes * (end - start) * share * rest
            }
            (Interpolation::CubicSpline, _) => entry(3 * key + 1),
            _ => entry(key),
        }
    }
}

impl Values<'_> {
    #[inline(never)]
    fn get(&self, index: usize) -> f32 {
        match *self {
            Self::Plain(values) => *values.get(index).unwrap_or(&0.0),
            Self::Packed(values, unit) => f32::from(*values.get(index).unwrap_or(&0)) * unit,
        }
    }
}

/// The index of the last of `times` that has come, or 0 if none has.
#[inline(never)]
pub(super) fn key_at(times: &[f32], seconds: f32) -> usize {
    times
        .partition_point(|&time| time <= seconds)
        .saturating_sub(1)
}

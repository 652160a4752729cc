//! The chequer: at a point, and along a row of a flat face.

use super::{Mapping, Paint, Spaces};
use crate::error::Fault;
use crate::linking::Renderer;
use crate::math::{Color, Homogeneous, Number, Real, Scalar, Unit, Vector};
use crate::raster::{Line, Run};

impl<N: Number> Paint<'_, N> {
    pub const fn checker(color: Color, size: f32) -> Self {
        Self {
            color,
            size,
            pattern: None,
            map: map::<N>,
        }
    }
}

/// A period is two cells.
fn map<N: Number>(
    paint: &Paint<'_, N>,
    spaces: &Spaces<N::Real>,
    mapping: &mut Mapping<'_, N>,
) -> Result<(), Fault> {
    Fault::number::<N::Real>(paint.color.largest(), "checker color")?;
    let size = Fault::positive::<N::Real>(paint.size, "checker size")?;
    let mut fastest = N::Real::ZERO;
    for (axis, coordinate) in mapping.coordinates.iter_mut().enumerate() {
        *coordinate = spaces
            .object()
            .coordinate(axis)
            .scale(N::Real::ONE.halved(1) / size);
        fastest = fastest.max(coordinate.normal.max_abs());
    }
    // A few of the steps in which `Number::turns` counts, but small beside any scene.
    let depth = N::Real::power_of_two(if N::FIXED_POINT { -11 } else { -14 }) / fastest;
    mapping.beneath = Some(depth.min(N::Real::power_of_two(20)).cast());
    mapping.cutter = Some(N::add_checkers);
    mapping.convert();
    Ok(())
}

/// Whether the cell at these turns of a mapping is odd, and its number among those near it.
#[inline(always)]
pub(super) fn cell_at(Vector { x, y, z }: Vector<u32>) -> (bool, u32) {
    (
        (x ^ y ^ z) & 1 << 28 != 0,
        x >> 28 | y >> 28 << 4 | z >> 28 << 8,
    )
}

/// A chequer on a flat face, as the picture shows it. Each coordinate of a sample, in cells, is
/// one of three functions over a fourth.
pub struct CheckerLines<R> {
    coordinates: [Line<R>; 3],
    weight: Line<R>,
}

impl<R: Real> CheckerLines<R> {
    /// The sample (x, y) shows the point `points[0] * x + points[1] * y + points[2]`, and the
    /// chequer is looked up `offset` from there.
    #[inline(never)]
    pub fn new<N: Number<Real = R>>(
        mapping: &Mapping<'_, N>,
        [across, down, middle]: &[Homogeneous<R>; 3],
        offset: &Vector<R>,
    ) -> Self {
        let weight = Line(Vector::new(across.w, down.w, middle.w));
        let mut coordinates = [weight; 3];
        for (line, plane) in coordinates.iter_mut().zip(&mapping.coordinates) {
            let mut plane = plane.scale(R::power_of_two(1));
            // Only a face that lies along the layers needs that. On others it would shift the edges.
            let lift = plane.normal.dot(*offset);
            if R::cross(&plane.normal, offset).max_abs() < lift.abs().halved(6) {
                plane.offset = plane.offset + lift;
            }
            line.0 = Vector::new(across, down, middle).map(|point| plane.at_homogeneous(point));
        }
        Self {
            coordinates,
            weight,
        }
    }

    /// Gives `found` the pieces of a run of row `y` that lie in odd cells.
    pub fn odd_runs(&self, y: i32, mut run: Run, found: &mut dyn FnMut(Run)) {
        let y = R::whole(y);
        let weight = self.weight.along_row(y);
        let mut axes = [Axis::<R>::UNKNOWN; 3];
        for (axis, line) in axes.iter_mut().zip(&self.coordinates) {
            axis.coordinate = line.along_row(y);
        }
        while !run.is_empty() {
            let (mut end, mut sum) = (run.end, 0);
            for axis in &mut axes {
                if axis.end <= run.start {
                    axis.find(run.start, weight);
                }
                (end, sum) = (end.min(axis.end), sum ^ axis.cell);
            }
            if sum & 1 != 0 {
                found(Run::new(run.start, end));
            }
            run.start = end;
        }
    }
}

/// One coordinate along a row.
#[derive(Clone, Copy)]
struct Axis<R> {
    coordinate: [R; 2],
    cell: i32,
    /// The column at which it leaves that cell, and what it adds to the cell there.
    end: i32,
    step: i32,
}

impl<R: Real> Axis<R> {
    const UNKNOWN: Self = Self {
        coordinate: [R::ZERO; 2],
        cell: 0,
        end: i32::MIN,
        step: 0,
    };

    /// The columns at which the coordinate is beyond the boundary `cell`. Cells are what lies
    /// between these, so they do not depend on the column that a run starts at.
    #[inline(never)]
    fn beyond(&self, cell: i32, weight: [R; 2]) -> Run {
        let cell = R::whole(cell);
        Line::positive([
            self.coordinate[0] - cell * weight[0],
            self.coordinate[1] - cell * weight[1],
        ])
    }

    /// Moves on to the cell of column `x`.
    #[inline(always)]
    fn find(&mut self, x: i32, weight: [R; 2]) {
        let has = |run: Run| run.start <= x && x < run.end;
        if self.step != 0 {
            // Most often it is the next one.
            self.cell += self.step;
            let next = self.beyond(self.cell + self.step.max(0), weight);
            self.end = if self.step > 0 { next.start } else { next.end };
            if has(next) == (self.step < 0) {
                self.end = if self.end > x { self.end } else { i32::MAX };
                return;
            }
        }
        let at = R::whole(x);
        let estimate =
            (self.coordinate[0] + self.coordinate[1] * at) / (weight[0] + weight[1] * at);
        self.cell =
            estimate.to_steps(0).clamp(-1 << 22, 1 << 22) - i32::from(estimate.is_negative());
        let (mut lower, mut upper) = (
            self.beyond(self.cell, weight),
            self.beyond(self.cell + 1, weight),
        );
        if !has(lower) {
            self.cell -= 1;
            (lower, upper) = (self.beyond(self.cell, weight), lower);
        } else if has(upper) {
            self.cell += 1;
            (lower, upper) = (upper, self.beyond(self.cell + 1, weight));
        }
        let rises_at = if upper.start > x {
            upper.start
        } else {
            i32::MAX
        };
        (self.end, self.step) = if rises_at < lower.end {
            (rises_at, 1)
        } else {
            (lower.end, -1)
        };
        // Near the horizon cells are narrower than a sample, and the next one is a poor guess.
        if !has(lower) || has(upper) || self.end <= x + 1 {
            (self.end, self.step) = (x + 1, 0);
        }
    }
}

//! Which samples a shape covers, found a row at a time and not ray by ray.
//!
//! The rays of a camera all pass through one point, so which of them meet a shape follows from the
//! shape's outline as seen from there. The shadow rays of a flat face all pass through the light,
//! so the same holds for them. Both are a [`View`]: a map from space onto the picture. A shape
//! draws polygons and discs into a [`Raster`] without knowing which of the two it serves.

mod coverage;
mod disc;
mod frustum;
mod gradient;
mod line;
mod polygon;
mod view;

pub(crate) use coverage::{Coverage, ROWS, Run, Window};
pub(crate) use frustum::Frustum;
pub(crate) use gradient::Gradient;
pub(crate) use line::Line;
pub(crate) use polygon::{Project, Projection, Vertex};
pub(crate) use view::{Sides, View};

use crate::math::{Number, Scalar, Vector};

/// A shape's way onto a window of the picture.
pub struct Raster<'r, N: Number> {
    /// What has been drawn since the last [`emit`](Self::emit).
    pub coverage: Coverage,
    pub window: Window,
    /// The view, as functions of the shape's own coordinates. Only its eye is in working space.
    pub view: View<N::Real>,
    /// Which faces of a closed shape matter.
    pub sides: Sides,
    /// Whether the view is a light's.
    pub is_shadow: bool,
    /// Whether rays may start inside the shape, where its outline tells nothing.
    pub starts_inside: bool,
    /// A face that passes this near to the eye, in working units, is not seen from it.
    pub margin: N::Real,
    /// A face that is nowhere deeper than this is not seen: it is flush with a shadow's receiver.
    pub flush: N::Real,
    pub target: &'r mut dyn Target,
}

/// Takes what shapes cover.
pub trait Target {
    /// Takes the samples at which one convex part of a shape lies.
    fn take(&mut self, part: u32, coverage: &Coverage);

    /// Takes samples at which the shape may lie, and casts their rays to find out.
    fn trace(&mut self, coverage: &Coverage);

    /// Whether it can take no more, so that the rest need not be drawn.
    fn is_full(&self) -> bool {
        false
    }
}

impl<N: Number> Raster<'_, N> {
    /// Hands on what has been drawn as `part`, and starts afresh.
    #[inline(always)]
    pub fn emit(&mut self, part: u32) {
        if !self.coverage.is_empty() {
            self.target.take(part, &self.coverage);
        }
        self.coverage.clear();
    }

    /// The same, without the samples of a `hole` that has been emitted as another part.
    #[inline(always)]
    pub fn emit_around(&mut self, part: u32, hole: &Coverage) {
        self.coverage.size = u32::MAX;
        let mut right = Coverage {
            rows: Coverage::EMPTY.rows,
            ..self.coverage.clone()
        };
        for (row, hole) in hole.iter() {
            if !hole.is_empty() && self.coverage.rows.contains(&row) {
                let run = &mut self.coverage.runs[row];
                right.widen(row, Run::new(run.start.max(hole.end), run.end));
                run.end = run.end.min(hole.start);
            }
        }
        self.emit(part);
        self.coverage = right;
        self.emit(part);
    }

    /// Whether all of the box that reaches `size` from the shape's centre is flush, or nearer.
    #[inline(never)]
    pub fn is_flush(&self, size: &Vector<N::Real>) -> bool {
        let depth = &self.view.rows[3];
        depth.offset + depth.normal.map(Scalar::abs).dot(*size) < self.flush
    }

    /// Has a ray cast for every sample of the window.
    #[inline(never)]
    pub fn trace_all(&mut self) {
        self.coverage.fill(&self.window);
        self.trace();
    }

    /// Has a ray cast for every sample that has been drawn, and starts afresh.
    #[inline(always)]
    pub fn trace(&mut self) {
        self.target.trace(&self.coverage);
        self.coverage.clear();
    }
}

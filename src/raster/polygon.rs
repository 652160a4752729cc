//! Convex polygons, by stepping along their edges.
//!
//! This is in whole numbers on every chip. An edge's columns depend only on its two ends, so two
//! polygons that share it leave no gap and do not overlap, in whatever window they are drawn.

use heapless::Vec;

use super::{Coverage, ROWS, Raster, Sides, View, Window};
use crate::bvh::Steps;
use crate::math::{Affine, Number, Plane, Real, Scalar, Side, Unit, Vector, dot_fixed, mul_q15};

/// Polygons are clipped this many octaves of samples from the middle of the page: the guard band.
pub(super) const GUARD: i32 = 11;

/// Places in the picture have this many bits below a sample.
pub(super) const PLACES: i32 = 16;

/// The outcodes of a vertex: a bit for each boundary that it lies beyond. The low six are the
/// planes that polygons are clipped to, in the order of [`distance`].
const CLIPPED: u16 = 0x3f;
/// It is no higher than the margin above a shadow's receiver.
const FLUSH: u16 = 1 << 6;
const ABOVE: u16 = 1 << 7;
const BELOW: u16 = 1 << 8;
const LEFT: u16 = 1 << 9;
const RIGHT: u16 = 1 << 10;

/// X, Y, W and depth, with X and Y scaled so that the guard band is where they equal W.
type Clip = [i32; 4];

/// A view in whole numbers, for points on a shape's grid.
pub struct Projection {
    pub(super) rows: [(Steps, i32); 4],
    pub(super) depths: [i32; 2],
    /// Depths up to this are flush with the near plane.
    flush: i32,
    /// A place is beyond the window's side if it is at most the first of these or above the second.
    columns: [i32; 2],
    /// The window's first row, and its number of rows.
    top: i32,
    height: i32,
}

/// Gives a projection to the few faces that need one.
pub type Project<'p> = &'p dyn Fn() -> Option<&'p Projection>;

/// A corner of a polygon, in the picture.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub x: i32,
    pub y: i32,
    pub depth: i32,
    /// The first of the window's rows at or below it, or their number.
    row: u16,
    outcodes: u16,
}

impl Vertex {
    pub const NONE: Self = Self {
        x: 0,
        y: 0,
        depth: 0,
        row: 0,
        outcodes: 0,
    };

    /// Whether it has a place in the picture: it is ahead of the eye, and not too far aside.
    #[inline(always)]
    pub fn is_placed(&self) -> bool {
        self.outcodes & CLIPPED == 0
    }
}

/// How far a point is inside one of the six clipping planes.
#[inline(always)]
fn distance([x, y, w, depth]: &Clip, plane: u32, [least, most]: [i32; 2]) -> i32 {
    match plane {
        0 => depth - least,
        1 => most.saturating_sub(*depth),
        2 => w + x - 1,
        3 => w - x,
        4 => w + y,
        _ => w - y,
    }
}

/// The first row or column at or after a place.
#[inline(always)]
fn ceiling(place: i32) -> i32 {
    -(-place >> PLACES)
}

impl Projection {
    /// `view` is of the shape's own space. Polygons that are nowhere deeper than `flush` are left out.
    #[inline(always)]
    pub fn new<R: Real>(view: &View<R>, window: &Window, flush: R) -> Self {
        Self::scaled(view, window, flush, 0)
    }

    /// The same for a view of the space in which the grid's 2¹⁵ steps are 2^`octaves`.
    #[inline(never)]
    pub(super) fn scaled<R: Real>(view: &View<R>, window: &Window, flush: R, octaves: i32) -> Self {
        let octave =
            |row: &Plane<R>| (row.normal.max_abs().octave() + octaves).max(row.offset.octave());
        let [x, y, w, depth] = &view.rows;
        // Each number gets at most 27 bits, so that sums and differences of rows stay in range.
        let places = 26 - (octave(x).max(octave(y)) - GUARD).max(octave(w)).max(-90);
        #[inline(never)]
        fn whole<R: Real>(row: &Plane<R>, places: i32, octaves: i32) -> (Steps, i32) {
            let steps = |c: R, places| c.to_steps(places).clamp(-1 << 28, 1 << 28);
            // Halved, so that a corner of the cube stays in range.
            (
                row.normal.map(|c| steps(c, places + octaves) >> 1),
                steps(row.offset, places),
            )
        }
        let depths = view
            .depths
            .map(|at| at.to_steps(0).clamp(-1 << 29, 1 << 30));
        Self {
            rows: [
                whole(x, places - GUARD, octaves),
                whole(y, places - GUARD, octaves),
                whole(w, places, octaves),
                whole(depth, 0, octaves),
            ],
            depths,
            // Rounding moves a vertex by a few units.
            flush: flush.to_steps(0).clamp(depths[0].min(1 << 29), 1 << 29) + 4,
            columns: [(window.left - 1) << PLACES, window.right << PLACES],
            top: window.top,
            height: window.height() as i32,
        }
    }

    #[inline(always)]
    pub(super) fn clip(&self, point: Steps) -> Clip {
        let row = |i: usize| dot_fixed::<14>(self.rows[i].0, point) + self.rows[i].1;
        [row(0), row(1), row(2), row(3)]
    }

    /// Whether a point of the grid is flush with the near plane, or in front of it.
    #[inline(always)]
    pub fn is_flush(&self, point: Steps) -> bool {
        dot_fixed::<14>(self.rows[3].0, point) + self.rows[3].1 <= self.flush
    }

    /// Where a point of the grid appears.
    #[inline(always)]
    pub fn vertex<N: Number>(&self, point: Steps) -> Vertex {
        let mut vertex = Vertex::default();
        self.project::<N>(&point, &mut vertex);
        vertex
    }

    #[inline(never)]
    pub fn project<N: Number>(&self, point: &Steps, vertex: &mut Vertex) {
        *vertex = self.vertex_at::<N>(self.clip(*point));
    }

    #[inline(always)]
    pub(super) fn vertex_at<N: Number>(&self, clip @ [x, y, w, depth]: Clip) -> Vertex {
        let mut vertex = Vertex {
            depth,
            ..Vertex::default()
        };
        if depth <= self.flush || depth > self.depths[1] || x.abs().max(y.abs()) >= w {
            vertex.outcodes = self.clipping_outcodes(&{ clip });
            if !vertex.is_placed() {
                return vertex;
            }
        }
        self.place::<N>(&clip, &mut vertex);
        vertex
    }

    #[inline(never)]
    fn clipping_outcodes(&self, clip: &Clip) -> u16 {
        let beyond = |plane| u16::from(distance(clip, plane, self.depths) < 0) << plane;
        let depths = (FLUSH * u16::from(clip[3] <= self.flush)) | beyond(0) | beyond(1);
        if clip[0].abs().max(clip[1].abs()) < clip[2] {
            depths
        } else {
            depths | beyond(2) | beyond(3) | beyond(4) | beyond(5)
        }
    }

    #[inline(always)]
    fn place<N: Number>(&self, &[x, y, w, _]: &Clip, vertex: &mut Vertex) {
        let w = N::divisor(w);
        (vertex.x, vertex.y) = (
            N::divide(x, w, GUARD + PLACES),
            N::divide(y, w, GUARD + PLACES),
        );
        let row = ceiling(vertex.y) - self.top;
        if row <= 0 {
            vertex.outcodes |= ABOVE;
        } else if row >= self.height {
            vertex.row = self.height as u16;
            vertex.outcodes |= BELOW;
        } else {
            vertex.row = row as u16;
        }
        if vertex.x <= self.columns[0] {
            vertex.outcodes |= LEFT;
        } else if vertex.x > self.columns[1] {
            vertex.outcodes |= RIGHT;
        }
    }
}

impl<N: Number> Raster<'_, N> {
    /// The projection of the shape's grid.
    #[inline(always)]
    pub fn projection(&self) -> Projection {
        Projection::new(&self.view, &self.window, self.flush)
    }

    /// Draws a convex polygon of four corners, of which the last two may be the same, if its side
    /// is one of `sides`. Its `side` may be known. `points` gives the corners again, in case they
    /// have to be clipped. Returns whether there is anything to emit.
    #[inline(always)]
    pub fn polygon(
        &mut self,
        projection: &Projection,
        to_world: &Affine<N::Real>,
        corners @ [a, b, c, d]: [&Vertex; 4],
        (sides, side): (Sides, Option<Side>),
        points: impl FnOnce() -> [Steps; 4],
    ) -> bool {
        if a.outcodes & b.outcodes & c.outcodes & d.outcodes != 0 {
            return false;
        }
        if (a.outcodes | b.outcodes | c.outcodes | d.outcodes) & CLIPPED != 0 {
            self.clipped_polygon(projection, to_world, &points(), sides);
        } else if self.shows(
            sides,
            side.unwrap_or_else(|| self.side_of(twice_area(a, b, c, d))),
        ) {
            let reach = |a: i32, b: i32| (a - b).abs() >> PLACES;
            let (width, height) = (
                reach(a.x, c.x).max(reach(b.x, d.x)),
                reach(a.y, c.y).max(reach(b.y, d.y)),
            );
            self.coverage.size = ((width + 1) * (height + 1)) as u32;
            self.fill(&corners[..4 - usize::from(core::ptr::eq(c, d))]);
        }
        !self.coverage.is_empty()
    }

    /// Draws a polygon by itself.
    #[inline(never)]
    pub fn lone_polygon(&mut self, to_world: &Affine<N::Real>, points: &[Steps; 4]) {
        let projection = self.projection();
        let mut corners = [Vertex::default(); 4];
        for (corner, &point) in corners.iter_mut().zip(points) {
            *corner = projection.vertex::<N>(point);
        }
        self.polygon(
            &projection,
            to_world,
            corners.each_ref(),
            (Sides::Both, None),
            || *points,
        );
    }

    /// The side that a polygon with this signed area shows. Rows count downwards, so a front's
    /// area is negative.
    #[inline(always)]
    fn side_of(&self, area: i64) -> Side {
        if (area < 0) != self.view.is_mirrored {
            Side::Outside
        } else {
            Side::Inside
        }
    }

    /// Notes which side a polygon shows, and returns whether that is one of `sides`.
    #[inline(always)]
    fn shows(&mut self, sides: Sides, side: Side) -> bool {
        self.coverage.side = side;
        sides == Sides::Both || (side == Side::Outside) == (sides == Sides::Front)
    }

    /// Draws the polygon with these corners, all of which are placed, in place of what was drawn.
    #[inline(never)]
    fn fill(&mut self, corners: &[&Vertex]) {
        let Some(&(mut from)) = corners.last() else {
            return;
        };
        let (mut least, mut most) = (from.depth, from.depth);
        (self.coverage.rows.start, self.coverage.rows.end) = (ROWS, 0);
        let falls_on_the_left = (self.coverage.side == Side::Outside) != self.view.is_mirrored;
        for &to in corners {
            (least, most) = (least.min(to.depth), most.max(to.depth));
            if from.row != to.row {
                let falls = from.row < to.row;
                let (upper, lower) = if falls { (from, to) } else { (to, from) };
                self.edge(upper, lower, falls == falls_on_the_left);
            }
            from = to;
        }
        self.coverage.depths = [least, most];
    }

    /// Makes an edge the start or the end of the runs of the rows that it crosses.
    #[inline(always)]
    fn edge(&mut self, upper: &Vertex, lower: &Vertex, is_left: bool) {
        let (Coverage { rows, runs, .. }, first, end) = (
            &mut self.coverage,
            usize::from(upper.row),
            usize::from(lower.row),
        );
        let slope = N::divide(lower.x - upper.x, N::divisor(lower.y - upper.y), PLACES);
        // From its own first row, whatever the window.
        let own = ceiling(upper.y);
        let start =
            upper.x + mul_q15(slope, ((own << PLACES) - upper.y) >> 1) + ((1 << PLACES) - 1);
        let mut x = start.wrapping_add(slope.wrapping_mul(self.window.top + first as i32 - own));
        let mut next = || {
            let column = x >> PLACES;
            x = x.wrapping_add(slope);
            column
        };
        let runs = runs.get_mut(first..end).unwrap_or_default();
        if is_left {
            *rows = rows.start.min(first)..rows.end.max(end);
            runs.iter_mut().for_each(|run| run.start = next());
        } else {
            runs.iter_mut().for_each(|run| run.end = next());
        }
    }

    /// Clips a polygon to one plane after another, after Sutherland and Hodgman, and draws the rest.
    #[inline(never)]
    fn clipped_polygon(
        &mut self,
        projection: &Projection,
        to_world: &Affine<N::Real>,
        points: &[Steps; 4],
        sides: Sides,
    ) {
        const MOST: usize = 10;
        self.coverage.size = u32::MAX;
        let (mut polygon, mut spare) =
            (&mut Vec::<Clip, MOST>::new(), &mut Vec::<Clip, MOST>::new());
        let mut outcodes = 0;
        for &point in &points[..4 - usize::from(points[2] == points[3])] {
            let corner = projection.clip(point);
            outcodes |= projection.clipping_outcodes(&corner);
            let _ = polygon.push(corner);
        }
        // One that reaches round the eye leaves the guard band.
        if outcodes & CLIPPED > 1 && self.passes_through_eye(to_world, points) {
            return;
        }
        for plane in (0..6).filter(|plane| outcodes >> plane & 1 != 0) {
            let Some(mut from) = polygon.last() else {
                return;
            };
            spare.clear();
            let mut a = distance(from, plane, projection.depths);
            for to in polygon.iter() {
                let b = distance(to, plane, projection.depths);
                if (a < 0) != (b < 0) {
                    // Always from the inside, so that a neighbour finds the very same point.
                    let _ = spare.push(if a < 0 {
                        cut::<N::Real>(to, from, b, a)
                    } else {
                        cut::<N::Real>(from, to, a, b)
                    });
                }
                if b >= 0 {
                    let _ = spare.push(*to);
                }
                (from, a) = (to, b);
            }
            core::mem::swap(&mut polygon, &mut spare);
        }
        let (mut vertices, mut outcodes) = (Vec::<Vertex, MOST>::new(), u16::MAX);
        for &[x, y, w, depth] in polygon.iter() {
            let (w, mut vertex) = (
                w.max(1),
                Vertex {
                    depth,
                    ..Vertex::default()
                },
            );
            projection.place::<N>(&[x.clamp(-w, w), y.clamp(-w, w), w, depth], &mut vertex);
            outcodes &= vertex.outcodes;
            let _ = vertices.push(vertex);
        }
        if outcodes != 0 {
            return;
        }
        let (mut corners, mut area) = (Vec::<&Vertex, MOST>::new(), 0);
        for vertex in &vertices {
            if let [first, .., last] = corners[..] {
                area += twice_area(first, last, vertex, vertex);
            }
            let _ = corners.push(vertex);
        }
        if self.shows(sides, self.side_of(area)) {
            self.fill(&corners);
        }
    }

    /// Whether the eye lies in a polygon's plane. Rounding would decide whether such a polygon
    /// hides half of the view, as a ceiling would from a lamp on it.
    fn passes_through_eye(&self, to_world: &Affine<N::Real>, &[a, b, c, _]: &[Steps; 4]) -> bool {
        if !self.view.eye.w.is_positive() {
            return false;
        }
        let own = |steps: Steps| steps.map(<N::Real as Unit>::from_q15);
        let edge = |to: Steps| to_world.vector(&own(to - a));
        let normal: Vector<N::Real> = N::Real::cross(&edge(b), &edge(c)).normalized().0;
        let height = normal.dot(self.view.eye.seen_from(&to_world.point(&own(a))));
        // A height that is not a number is not clear either.
        let is_clear = height.abs() > self.margin * self.view.eye.w;
        !is_clear
    }
}

/// The point between two corners at which a distance that is `from_inside` and `from_outside` at
/// them is zero.
#[inline(never)]
fn cut<R: Real>(inside: &Clip, outside: &Clip, from_inside: i32, from_outside: i32) -> Clip {
    let share = R::whole(from_inside) / (R::whole(from_inside) - R::whole(from_outside));
    let mut point = *inside;
    for (own, other) in point.iter_mut().zip(outside) {
        *own += (R::whole(other.saturating_sub(*own)) * share).to_steps(0);
    }
    point
}

/// The cross product of the diagonals.
#[inline(always)]
fn twice_area(a: &Vertex, b: &Vertex, c: &Vertex, d: &Vertex) -> i64 {
    i64::from(c.x - a.x) * i64::from(d.y - b.y) - i64::from(c.y - a.y) * i64::from(d.x - b.x)
}

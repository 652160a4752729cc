//! Which of two faces is nearer, where their ranges of depth do not tell.
//!
//! Two planes change places along a line of the picture. A curved face lies between two planes, and
//! where those do not tell either, the sample's ray does.

use core::cmp::Ordering;

use super::pipeline::Page;
use super::visibility::Face;
use crate::frame::{Hit, Placed};
use crate::math::{Number, Plane, Real, Scalar, Vector};
use crate::raster::{Line, Run, Window};
use crate::ray::{Crossing, Query};
use crate::shape::{Facet, Kind};

/// How a new face and an old one compare across the picture.
#[derive(Clone, Copy)]
enum Order<R> {
    Behind,
    InFront,
    /// The new one is nearer just where this is positive.
    Split(Line<R>),
    /// It is certainly nearer where the first is positive, and further where the second is.
    Bounded([Line<R>; 2]),
    Unknown,
}

/// A face's facet, turned towards the eye, if it has one.
type Known<R> = Option<Facet<R>>;

/// Compares one new face at a time with those in the buffer.
pub struct DepthTest<'p, 'f, N: Number> {
    page: &'p Page<'p, 'f, N>,
    /// A bit for each of `orders` that holds one for this face, and `NEW` once `new` does.
    valid: u32,
    /// The old faces that it met last, by the low bits of their indices.
    orders: [(u8, Order<N::Real>); 4],
    new: Known<N::Real>,
    old: (u8, Known<N::Real>),
}

/// [`DepthTest::nearer`].
pub type Nearer<N> =
    fn(&mut DepthTest<'_, '_, N>, &mut Face, &mut Face, &Window, usize, Run) -> (Run, i32);

const NEW: u32 = 1 << 4;

impl<'p, 'f, N: Number> DepthTest<'p, 'f, N> {
    #[inline(always)]
    pub fn new(page: &'p Page<'p, 'f, N>) -> Self {
        Self {
            page,
            valid: 0,
            orders: [(0, Order::Unknown); 4],
            new: None,
            old: (0, None),
        }
    }

    /// Goes on to another new face.
    #[inline(always)]
    pub fn start(&mut self) {
        self.valid = 0;
    }

    /// The first columns of a run at which the new face shows, and the column from which to go on.
    #[inline(always)]
    pub fn nearer(
        &mut self,
        new: &mut Face,
        old: &mut Face,
        window: &Window,
        row: usize,
        run: Run,
    ) -> (Run, i32) {
        let index = old.whole;
        let (slot, y) = (usize::from(index) % 4, window.top + row as i32);
        if self.valid >> slot & 1 == 0 || self.orders[slot].0 != index {
            self.orders[slot] = (index, self.order(new, old, window));
            self.valid |= 1 << slot;
        }
        let mut unknown = run;
        match &self.orders[slot].1 {
            Order::Behind => return (Run::NONE, run.end),
            Order::InFront => return (run, run.end),
            Order::Split(line) => return (run.within(line.positive_in_row(y)), run.end),
            Order::Bounded(lines) => {
                for (line, is_nearer) in lines.iter().zip([true, false]) {
                    let certain = run.within(line.positive_in_row(y));
                    if certain.is_empty() {
                    } else if certain.start == run.start {
                        return (if is_nearer { certain } else { Run::NONE }, certain.end);
                    } else {
                        unknown.end = unknown.end.min(certain.start);
                    }
                }
            }
            Order::Unknown => {}
        }
        self.by_rays(new, old, window, y, unknown)
    }

    #[inline(never)]
    fn by_rays(
        &mut self,
        new: &mut Face,
        old: &mut Face,
        window: &Window,
        y: i32,
        run: Run,
    ) -> (Run, i32) {
        self.load(new, old, window);
        let mut won = Run::NONE;
        for x in run.start..run.end {
            let query = self.page.camera.query(x, y);
            let (own, other) = (
                self.hit(new, &self.new, &query),
                self.hit(old, &self.old.1, &query),
            );
            if own.is_some_and(|own| other.is_none_or(|other| own.hides(&other))) {
                won.widen(Run::new(x, x + 1));
            } else if !won.is_empty() {
                return (won, x + 1);
            }
        }
        (won, run.end)
    }

    /// Where a sample's ray meets a face.
    #[inline(never)]
    fn hit(&self, face: &Face, facet: &Known<N::Real>, query: &Query<N>) -> Option<Hit<'f, N>> {
        let (object, ray) = (self.object(face)?, &query.ray);
        let crossing = match facet {
            None => object.hit(0, query)?,
            Some(facet) if facet.bulge.is_zero() => {
                let normal = facet.plane.normal.cast::<N::Unit>();
                let cosine = normal.dot(ray.direction).abs();
                Crossing::new(
                    (N::along(ray.origin, normal) + facet.plane.offset.cast::<N>().confined())
                        .over(cosine),
                    cosine,
                    face.part,
                )
            }
            Some(_) => {
                let (distance, cosine) =
                    object.primitive.graze(&object.instance, face.part, ray)?;
                Crossing::new(distance, cosine, face.part)
            }
        };
        Some(Hit { object, crossing })
    }

    #[inline(always)]
    fn object(&self, face: &Face) -> Option<&'f Placed<'f, N>> {
        self.page.frame.objects.get(face.object as usize)
    }

    /// Gets the facets of both faces.
    #[inline(always)]
    fn load(&mut self, new: &mut Face, old: &mut Face, window: &Window) {
        if self.old.0 != old.whole {
            self.old = (old.whole, self.facet(old, window));
        }
        if self.valid & NEW == 0 {
            self.new = self.facet(new, window);
            self.valid |= NEW;
        }
    }

    /// A face's facet. Its depths are narrowed to the window on the way, which saves asking again.
    #[inline(never)]
    fn facet(&self, face: &mut Face, window: &Window) -> Known<N::Real> {
        let (object, camera) = (
            self.object(face).filter(|_| !face.is_traced())?,
            self.page.camera,
        );
        let mut facet = object
            .primitive
            .facet(&object.instance, face.part, &camera.view.eye)?;
        if facet.bulge.is_zero() && facet.plane.at_homogeneous(&camera.view.eye).is_negative() {
            facet.plane = facet.plane.flipped();
        }
        if face.marks & Face::NARROWED == 0 && object.instance.kind != Kind::Mesh {
            let spare = self.page.frame.setting.seam.times(4);
            let [near, far] = camera.depths_of(&facet.plane, [facet.bulge + spare, -spare], window);
            face.depths = [face.depths[0].max(near), face.depths[1].min(far)];
            face.marks |= Face::NARROWED;
        }
        Some(facet)
    }

    #[inline(never)]
    fn order(
        &mut self,
        new_face: &mut Face,
        old_face: &mut Face,
        window: &Window,
    ) -> Order<N::Real> {
        let (Some(own), Some(other)) = (self.object(new_face), self.object(old_face)) else {
            return Order::Unknown;
        };
        if own.index == other.index
            && own.instance.kind == Kind::Convex
            && !own.surrounds_eye
            && !new_face.is_traced()
        {
            return Order::Behind;
        }
        if own.index == other.index
            && let Some(is_nearer) = own.primitive.is_nearer(
                (new_face.part, new_face.side()),
                (old_face.part, old_face.side()),
            )
        {
            return if is_nearer {
                Order::InFront
            } else {
                Order::Behind
            };
        }
        self.load(new_face, old_face, window);
        let (Some(new), Some(old)) = (&self.new, &self.old.1) else {
            return Order::Unknown;
        };
        let seam = own.instance.seam + other.instance.seam;
        if !(new.bulge.is_zero() && old.bulge.is_zero()) {
            let spare = (own.instance.slack + other.instance.slack).cast();
            return Order::Bounded([
                self.line(&new.plane, &old.plane, old.bulge + spare),
                self.line(&old.plane, &new.plane, new.bulge + spare),
            ]);
        }
        // One of the two is lifted by a hair, so that rounding never decides. If they are parallel
        // it is the one that should show. If not, it is the one that the other lies behind, as the
        // side of a box lies under the top of its neighbour.
        let is_parallel = new.plane.normal.less(&old.plane.normal).max_abs().octave() < -6;
        let precedence = match is_parallel {
            true => own.outranks(other).then(new.rank.cmp(&old.rank)),
            false => old
                .plane
                .at(&new.center)
                .partial_cmp(&new.plane.at(&old.center))
                .unwrap_or(Ordering::Equal),
        };
        let lift = if is_parallel { seam } else { seam.halved(1) };
        Order::Split(self.line(
            &new.plane,
            &old.plane,
            if precedence.is_gt() { -lift } else { lift },
        ))
    }

    /// The function that is positive where `near` is in front of `far`, once that is lifted
    /// towards the eye. It is the plane through the eye and the line on which the two meet.
    #[inline(never)]
    fn line(&self, near: &Plane<N::Real>, far: &Plane<N::Real>, lift: N::Real) -> Line<N::Real> {
        let (camera, far) = (
            self.page.camera,
            Plane {
                offset: far.offset - lift,
                ..*far
            },
        );
        let (near_height, far_height) = (
            near.at_homogeneous(&camera.view.eye),
            far.at_homogeneous(&camera.view.eye),
        );
        if far_height.is_negative() {
            return Line(Vector::ZERO);
        }
        camera.on_film_of(&far.scale(near_height).add_scaled(near, -far_height))
    }
}

//! Shadows on a curved face.
//!
//! A stretch of a row is halved for as long as the beam around it meets an occluder. Once it is
//! nearly straight, the shadow of a convex occluder on it is one run, so only the ends of that are
//! looked for.

use super::Receiver;
use crate::frame::Placed;
use crate::math::{Number, Ray, Side, Vector};
use crate::raster::{Run, Window};
use crate::ray::{Query, Wanted, rounding};
use crate::render::shade::Place;
use crate::shape::{Form, Kind, Occluder, hit_sphere};

/// Occluders, each with its object. Words have a bit for each of them.
type Batch<'f, N> = [(&'f Placed<'f, N>, Occluder<N>)];

/// Rows are taken in cells of this many columns, so that no sample depends on one far from it.
const CELL: i32 = 16;

/// A sample, and the occluders that are known to block it.
#[derive(Clone, Copy)]
struct Probe<N> {
    x: i32,
    point: Vector<N>,
    blocked: u32,
}

/// The centre and the radius of the ball that has two points as its poles. It holds any arc between
/// them of up to half a circle.
#[inline(always)]
pub fn ball_between<N: Number>(a: Vector<N>, b: Vector<N>) -> (Vector<N>, N) {
    let half = (b - a).map(|c| c.halved(1));
    (a + half, length(half) + rounding(a).times(2))
}

#[inline(always)]
fn length<N: Number>(way: Vector<N>) -> N {
    N::normalize(way).1
}

impl<'f, N: Number> Receiver<'_, '_, '_, 'f, N> {
    /// The point that a sample shows, unless its ray passes by and that is not just rounding.
    #[inline(never)]
    pub(super) fn point_if(&self, x: i32, y: i32, is_covered: bool) -> Option<Vector<N>> {
        let (mut look, mut surface) = (None, self.view.uniform());
        (self.view).on_any(&Place { x, y, is_covered }, &mut look, &mut surface)?;
        Some(surface.point)
    }

    #[inline(always)]
    pub(super) fn point(&self, x: i32, y: i32) -> Vector<N> {
        self.point_if(x, y, true).unwrap_or(Vector::ZERO)
    }

    /// Finds what may shade a ball, and tries that on a window of the face, which lies in the ball.
    #[inline(never)]
    pub(super) fn gather(&mut self, center: Vector<N>, radius: N, window: &Window) {
        if self.sweep_occluders(center, radius, window)
            && let Some(packets) = self.view.page.frame.setting.shortcuts.packets
        {
            (packets.on_curved_face)(self, window);
        }
    }

    /// The same for all but meshes. Returns whether there are any of those.
    #[inline(never)]
    fn sweep_occluders(&mut self, center: Vector<N>, radius: N, window: &Window) -> bool {
        let (page, beam) = (self.view.page, self.blockers.light.beam(center, radius));
        let (mut batch, mut has_meshes) = (heapless::Vec::<_, 6>::new(), false);
        page.frame
            .objects_along(&beam, self.blockers.set, &mut |blocker| {
                if !self.blockers.has(blocker) {
                    return;
                } else if blocker.instance.kind == Kind::Mesh {
                    has_meshes = true;
                    return;
                }
                blocker
                    .primitive
                    .occluders(&blocker.instance, &beam, &mut |occluder| {
                        // A member of a group does not shade itself.
                        if let Form::Sphere(own) = &self.view.whole.form
                            && blocker.index == self.face.object
                            && own.center == occluder.bounds.center
                        {
                            return;
                        }
                        if blocker.instance.kind == Kind::Group
                            && !beam.touches(occluder.bounds.center, occluder.bounds.radius)
                        {
                            return;
                        }
                        if batch.is_full() {
                            self.sweep(&batch, window);
                            batch.clear();
                        }
                        let _ = batch.push((blocker, occluder));
                    });
            });
        if !batch.is_empty() {
            self.sweep(&batch, window);
        }
        has_meshes
    }

    /// Adds the samples of a window that a batch blocks to the mask.
    #[inline(never)]
    pub(super) fn sweep(&mut self, batch: &Batch<'f, N>, window: &Window) {
        self.for_each_run(window, &mut |this, y, run| this.sweep_run(batch, y, run));
    }

    #[inline(always)]
    fn sweep_run(&mut self, batch: &Batch<'f, N>, y: i32, mut run: Run) {
        let mut sweep = Sweep {
            receiver: self,
            batch,
            y,
        };
        while !run.is_empty() {
            let end = run
                .end
                .min(sweep.receiver.view.page.cell_start(run.start, CELL) + CELL);
            let mut ends = [sweep.probe(run.start), sweep.probe(end - 1)];
            let mut doubt = (1 << batch.len()) - 1;
            // A row of a cylinder or a cone can be far deeper than it is wide.
            if !matches!(sweep.receiver.view.whole.form, Form::Curved) {
                doubt = sweep.near(&ends[0], &ends[1], doubt);
            }
            if doubt != 0 {
                ends.iter_mut().for_each(|end| sweep.cast(end, doubt));
                sweep.between(&ends[0], &ends[1], doubt, false);
            }
            run.start = end;
        }
    }
}

/// One row under one batch.
struct Sweep<'s, 'r, 'v, 'p, 'f, N: Number> {
    receiver: &'s mut Receiver<'r, 'v, 'p, 'f, N>,
    batch: &'s Batch<'f, N>,
    y: i32,
}

impl<'f, N: Number> Sweep<'_, '_, '_, '_, 'f, N> {
    #[inline(always)]
    fn probe(&self, x: i32) -> Probe<N> {
        let point = self.receiver.point(x, self.y);
        Probe {
            x,
            point,
            blocked: 0,
        }
    }

    /// Those of the occluders in `doubt` for which a test holds.
    #[inline(always)]
    fn select(
        &self,
        doubt: u32,
        mut test: impl FnMut(&Placed<'f, N>, &Occluder<N>) -> bool,
    ) -> u32 {
        let (mut chosen, mut bit) = (0, 1);
        for (blocker, occluder) in self.batch {
            if doubt & bit != 0 && test(blocker, occluder) {
                chosen |= bit;
            }
            bit <<= 1;
        }
        chosen
    }

    /// Those in `doubt` that may block a sample between two.
    #[inline(never)]
    fn near(&self, a: &Probe<N>, b: &Probe<N>, doubt: u32) -> u32 {
        let (center, radius) = ball_between(a.point, b.point);
        let beam = self.receiver.blockers.light.beam(center, radius);
        self.select(doubt, |blocker, Occluder { bounds, .. }| {
            match blocker.instance.kind {
                Kind::Sphere | Kind::Group => beam.touches(bounds.center, bounds.radius),
                _ => blocker.instance.may_meet(&beam),
            }
        })
    }

    /// Casts a sample's shadow ray at the occluders in `doubt`.
    #[inline(never)]
    fn cast(&mut self, probe: &mut Probe<N>, doubt: u32) {
        let (view, light) = (&self.receiver.view, self.receiver.blockers.light);
        let (direction, distance) = light.seen_from(probe.point);
        let (ray, far) = (
            Ray::new(probe.point, direction),
            light.shadow_length(distance),
        );
        let mut query = Query::from_surface(ray, view.object.instance.slack, far, Wanted::Any);
        probe.blocked = self.select(doubt, |blocker, occluder| {
            query.leaving = None;
            if blocker.index == view.object.index {
                let mut look = None;
                let surface = view.surface(probe.x, self.y, &mut look);
                if !blocker.may_return(surface.side) {
                    return false;
                }
                // Another member of a group is not what the ray leaves.
                let is_other = occluder.is_sphere && blocker.instance.kind == Kind::Group;
                if surface.side == Side::Inside || !is_other {
                    query.leaving = Some((surface.part, surface.side));
                }
            }
            match occluder.is_sphere && query.leaving.is_none() {
                true => hit_sphere(&occluder.bounds, blocker.instance.slack, &query).is_some(),
                false => blocker.hit(occluder.node, &query).is_some(),
            }
        });
        if probe.blocked != 0 {
            self.receiver
                .mask
                .add(self.y, Run::new(probe.x, probe.x + 1));
        }
    }

    /// Settles the samples between two whose rays have been cast. It recurses at most four deep.
    #[inline(never)]
    fn between(&mut self, a: &Probe<N>, b: &Probe<N>, doubt: u32, mut is_straight: bool) {
        let width = b.x - a.x;
        if width < 2 {
            return;
        }
        let mut middle = self.probe(a.x + width / 2);
        self.cast(&mut middle, doubt);
        if !is_straight {
            // The middle of a straight stretch is less than half a sample off the line.
            let (along, chord) = N::normalize(b.point - a.point);
            let sag = length(Ray::new(a.point, along).closest_approach(middle.point).1);
            is_straight = width <= 4 || sag < chord.halved(width.ilog2() + 1);
        }
        let own = self.receiver.view.object.index;
        let convex = self.select(doubt * u32::from(is_straight), |blocker, occluder| {
            let kind = blocker.instance.kind;
            width <= 4 || occluder.is_sphere || (kind < Kind::Mesh && blocker.index != own)
        });
        for (from, to, other) in [(a, &middle, b), (&middle, b, a)] {
            if to.x - from.x < 2 {
            } else if from.blocked & to.blocked & convex != 0 {
                self.receiver.mask.add(self.y, Run::new(from.x, to.x));
            } else {
                let mut left = doubt & (from.blocked | to.blocked);
                let unseen = doubt & !left & !(other.blocked & convex);
                if unseen != 0 {
                    left |= self.near(from, to, unseen);
                }
                if left != 0 {
                    self.between(from, to, left, is_straight);
                }
            }
        }
    }
}

//! The shadow stage: for each face and light, which samples something blocks.
//!
//! There are three ways, by what the shadow falls on:
//!
//! - On a large, flat face it is the blocker's outline as the light sees it. So the blocker is
//!   drawn once more, in another [`View`].
//! - On a curved face, a few samples' shadow rays are tried against the occluders that a beam around
//!   them all has met, and those between are tried where that leaves doubt.
//! - Small faces, and curved ones under a mesh, have their samples traced in packets: see `packets.rs`.

use super::cover::Pass;
use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::{Page, Quality};
use super::visibility::{Face, Full, Visibility, Wants};
use crate::frame::{Placed, Set};
use crate::light::Emitter;
use crate::math::{Number, Real, Scalar, Side, Vector};
use crate::raster::{Coverage, Run, Sides, Target, View, Window};
use crate::ray::{Beam, Wanted, rounding};
use crate::shape::{Form, Kind, Occluder, hit_sphere};

/// Spans have a bit for this many lights. Any further ones cast a shadow ray from each sample.
pub const LIGHTS: usize = 8;

/// Occluders are tried in batches of this many.
type Batch<'f, N> = heapless::Vec<(&'f Placed<'f, N>, Occluder<N>), 8>;

/// Marks the shadows in a buffer whose spans are sorted.
#[inline(never)]
pub fn find_shadows<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let mut mask = None;
    for (index, light) in page
        .frame
        .lights
        .iter()
        .enumerate()
        .take(LIGHTS)
        .filter(|(_, light)| light.casts_shadows)
    {
        let mut needs_packets = false;
        for number in 2..visibility.faces.len() {
            let face = visibility.faces[number];
            if let Some(object) = page
                .frame
                .objects
                .get(face.object as usize)
                .filter(|_| face.shows() && usize::from(face.whole) == number)
                && let blockers = Blockers::of(object, index, light)
                && blockers.set != Set::NONE
            {
                let is_packed =
                    face.is_small && object.instance.kind == Kind::Mesh && !object.surrounds_eye;
                let mask = mask.get_or_insert_with(|| Mask::new(&visibility.window));
                let wants = if is_packed {
                    Wants::All
                } else {
                    Receiver {
                        view: FaceView::new(page, object),
                        face,
                        light,
                        blockers,
                        wants: Wants::None,
                        visibility,
                        mask,
                    }
                    .shade(1 << index)?
                };
                visibility.faces[number].wants = wants;
                needs_packets |= wants != Wants::None;
            }
        }
        if let Some(mask) = mask.as_mut().filter(|_| needs_packets) {
            super::packets::trace(page, (index, light), visibility, mask)?;
        }
    }
    Ok(())
}

/// The objects that may shade one, which may be among them.
#[derive(Clone, Copy)]
pub struct Blockers<'b, 'f, N: Number> {
    pub set: Set,
    receiver: &'f Placed<'f, N>,
    light: &'b Emitter<N>,
}

impl<'b, 'f, N: Number> Blockers<'b, 'f, N> {
    #[inline(always)]
    pub fn of(receiver: &'f Placed<'f, N>, index: usize, light: &'b Emitter<N>) -> Self {
        let mut blockers = Self {
            set: receiver.blockers_of(index),
            receiver,
            light,
        };
        blockers.set.0 |= u32::from(blockers.has_receiver()) << (receiver.index % 32);
        blockers
    }

    #[inline(always)]
    fn has_receiver(&self) -> bool {
        self.receiver.surrounds_eye || self.receiver.may_return(Side::Outside)
    }

    #[inline(always)]
    pub fn has(&self, object: &Placed<'f, N>) -> bool {
        self.set.has(object.index) && (object.index != self.receiver.index || self.has_receiver())
    }

    /// Which faces of a closed blocker are enough to find its shadow.
    #[inline(never)]
    pub fn sides(&self, blocker: &Placed<'f, N>) -> Sides {
        if blocker.index == self.receiver.index {
            // A ray from the outside must enter the solid again, through a face that looks away
            // from the light. That leaves out the lit face's own neighbours.
            if blocker.surrounds_eye {
                Sides::Both
            } else {
                Sides::Back
            }
        } else if self
            .light
            .position()
            .is_some_and(|position| blocker.instance.may_contain(position))
        {
            Sides::Both
        } else {
            Sides::Front
        }
    }
}

/// One face under one light.
struct Receiver<'r, 'v, 'p, 'f, N: Number> {
    face: Face,
    light: &'r Emitter<N>,
    blockers: Blockers<'r, 'f, N>,
    /// What is left for packets to do.
    wants: Wants,
    visibility: &'r mut Visibility<'v>,
    /// The samples that have been found blocked.
    mask: &'r mut Mask,
    view: FaceView<'p, 'f, N>,
}

impl<'f, N: Number> Receiver<'_, '_, '_, 'f, N> {
    /// Gives the face's blocked samples this `bit`.
    #[inline(never)]
    fn shade(&mut self, bit: u16) -> Result<Wants, Full> {
        let (object, face, page) = (self.view.object, self.face, self.view.page);
        let (instance, columns) = (&object.instance, self.visibility.window.columns());
        self.view.whole.needs_points = !self.light.is_distant;
        self.view.turn_to(&face, None);
        let bsdf = self.view.bsdf();
        if !(bsdf.is_diffuse || bsdf.is_shiny || face.is_traced) || self.view.traces_own_shadows() {
            return Ok(Wants::None);
        }
        match self.view.whole.form {
            Form::Flat(_)
                if face.is_inside
                    && object.surrounds_eye
                    && !self
                        .light
                        .position()
                        .is_some_and(|at| instance.may_contain(at)) =>
            {
                // No light gets into a closed solid.
                for span in self.visibility.spans_of(&face) {
                    self.mask
                        .add(self.visibility.window.top + i32::from(span.row), span.run());
                }
            }
            Form::Flat(point) => {
                if !self
                    .view
                    .whole
                    .look
                    .normal
                    .dot(self.light.seen_from(point).0)
                    .is_negative()
                {
                    self.project_blockers();
                } else if self.view.whole.is_smooth {
                    // Its smooth normals may yet catch the light.
                    self.wants = Wants::All;
                }
            }
            Form::Ground(_) => {
                // It is far larger than its shadows, so it is taken a few columns at a time.
                let window = self.visibility.window_of(&face);
                let mut left = window.left;
                while left < window.right {
                    let columns = Run::new(left, page.cell_start(left, 32) + 32);
                    if let Some(beam) = self.beam_of_columns(columns) {
                        self.gather(&beam, columns);
                    }
                    left = columns.end;
                }
            }
            _ => self.gather_around_face(columns),
        }
        self.visibility.mark(&face, self.mask, bit)?;
        self.mask.clear();
        Ok(self.wants)
    }

    #[inline(never)]
    fn find_points(&mut self) {
        if !core::mem::replace(&mut self.view.whole.needs_points, true) {
            self.view.turn_to(&self.face, None);
        }
    }

    #[inline(never)]
    fn gather_around_face(&mut self, columns: Run) {
        let (object, bounds) = (self.view.object, &self.view.object.instance.bounds);
        let (center, radius) = if self.face.is_traced {
            (bounds.center, bounds.radius)
        } else {
            object.primitive.cluster(&object.instance, self.face.part)
        };
        self.gather(&self.light.beam(center, radius), columns);
    }

    /// Finds what may block a beam, and tries that on some `columns` of the face.
    #[inline(never)]
    fn gather(&mut self, beam: &Beam<N>, columns: Run) {
        let (frame, mut batch) = (self.view.page.frame, Batch::new());
        frame.objects_along(beam, self.blockers.set, &mut |blocker| {
            if !self.blockers.has(blocker) {
                return;
            }
            if blocker.instance.kind == Kind::Mesh {
                self.wants = Wants::Meshes;
                return;
            }
            blocker
                .primitive
                .occluders(&blocker.instance, beam, &mut |occluder| {
                    // A member of a group does not shade itself.
                    if let Form::Sphere(own) = &self.view.whole.form
                        && blocker.index == self.face.object
                        && own.center == occluder.bounds.center
                    {
                        return;
                    }
                    if batch.is_full() {
                        self.cast_rays(&batch, columns);
                        batch.clear();
                    }
                    let _ = batch.push((blocker, occluder));
                });
        });
        if !batch.is_empty() {
            self.cast_rays(&batch, columns);
        }
    }

    /// Draws the blockers in the view in which they appear where they shade a flat face.
    #[inline(never)]
    fn project_blockers(&mut self) {
        let (object, page, light) = (self.view.object, self.view.page, &self.light.place);
        let Some(plane) = self.view.plane() else {
            return;
        };
        let is_light_above = plane.at_homogeneous(light)
            > (object.instance.seam * light.w).max(N::Real::power_of_two(-14));
        if !is_light_above {
            return;
        }
        let (view, window) = (
            page.camera.view.of_shadows(&plane, light),
            self.visibility.window_of(&self.face),
        );
        page.frame
            .objects_in(&view, &window, self.blockers.set, &mut |blocker| {
                if self.blockers.has(blocker)
                    && !(blocker.index == object.index && object.instance.kind == Kind::Convex)
                {
                    self.project(blocker, &view, &window);
                }
            });
    }

    #[inline(always)]
    fn project(&mut self, blocker: &'f Placed<'f, N>, view: &View<N::Real>, window: &Window) {
        let (sides, margin) = (
            self.blockers.sides(blocker),
            blocker.instance.seam + self.view.object.instance.seam,
        );
        // The lit faces of a solid shade its foot as well, so they can stop short of the receiver,
        // and their shadow never shows in the crease on the lit side. Its other faces reach a hair
        // beyond the receiver, so that no light shows in the crease on the dark side.
        let lift = match sides {
            Sides::Front
                if !blocker.surrounds_eye
                    && !matches!(blocker.instance.kind, Kind::Flat | Kind::Plane) =>
            {
                margin.halved(1)
            }
            Sides::Back => -margin,
            _ => Scalar::ZERO,
        };
        let holds_light = || {
            self.light
                .position()
                .is_some_and(|at| blocker.primitive.may_contain(&blocker.instance, at))
        };
        let starts_inside = blocker.instance.kind != Kind::Mesh
            && (blocker.surrounds_eye || (sides == Sides::Both && holds_light()));
        let pass = Pass {
            view,
            window,
            sides,
            starts_inside,
            is_shadow: true,
            margin,
            lift,
        };
        blocker.draw(
            &pass,
            &mut Projected {
                receiver: self,
                blocker,
                window,
            },
        );
    }

    /// A beam around the samples of a sphere in some columns.
    #[inline(never)]
    fn beam_of_columns(&self, columns: Run) -> Option<Beam<N>> {
        let mut bounds = None;
        for span in self.visibility.spans_of(&self.face) {
            let run = span.run().within(columns);
            if !run.is_empty() {
                let (center, radius) =
                    self.ball_of_run(run, self.visibility.window.top + i32::from(span.row));
                let (least, most, widest) = bounds.get_or_insert((center, center, radius));
                (*least, *most, *widest) = (
                    least.zip(center, Scalar::min),
                    most.zip(center, Scalar::max),
                    radius.max(*widest),
                );
            }
        }
        let (least, most, widest) = bounds?;
        let half = (most - least).map(|c| c.halved(1));
        Some(self.light.beam(least + half, N::normalize(half).1 + widest))
    }

    /// A ball around the samples of a run on a sphere. They lie on less than half a circle.
    #[inline(never)]
    fn ball_of_run(&self, run: Run, y: i32) -> (Vector<N>, N) {
        let point = |x| self.view.surface(x, y, &mut None).point;
        let (first, last) = (point(run.start), point(run.end - 1));
        let half = (last - first).map(|c| c.halved(1));
        (
            first + half,
            N::normalize(half).1 + rounding(first).times(8),
        )
    }

    /// Tries the shadow rays of the face's samples in some columns.
    ///
    /// Every fourth is cast first. Between two of those, an occluder that blocks both is taken to
    /// block all, and one that is far from both blocks none. The rest are tried. A draft leaves out
    /// those that are near but block neither.
    #[inline(never)]
    fn cast_rays(&mut self, batch: &[(&'f Placed<'f, N>, Occluder<N>)], columns: Run) {
        let (page, all) = (self.view.page, (1 << batch.len()) - 1);
        let is_rough = page.quality == Quality::Draft;
        for span in self.visibility.spans_of(&self.face) {
            let (run, y) = (
                span.run().within(columns),
                self.visibility.window.top + i32::from(span.row),
            );
            let (mut x, mut last, mut before) = (run.start, run.start, None);
            while x < run.end {
                let probe = self.probe(
                    x,
                    y,
                    batch,
                    all,
                    before.as_ref().filter(|_| x > last + 1 && !is_rough),
                );
                if let Some(Probe { blocked, .. }) = before {
                    let doubtful = (blocked ^ probe.blocked) | probe.near;
                    for between in last + 1..x {
                        if blocked & probe.blocked != 0
                            || (doubtful != 0
                                && self.probe(between, y, batch, doubtful, None).blocked != 0)
                        {
                            self.mask.add(y, Run::new(between, between + 1));
                        }
                    }
                }
                if probe.blocked != 0 {
                    self.mask.add(y, Run::new(x, x + 1));
                }
                (last, before) = (x, Some(probe));
                // Each cell has both of its ends tried, so that none depends on another.
                let cell_end = page.cell_start(x, 16) + 16;
                x = page
                    .next_draft_column(x, y)
                    .min(run.end.min(cell_end) - 1)
                    .max(x + 1);
            }
        }
    }

    /// Casts a sample's shadow ray at some `candidates` of a batch.
    #[inline(never)]
    fn probe(
        &self,
        x: i32,
        y: i32,
        batch: &[(&'f Placed<'f, N>, Occluder<N>)],
        candidates: u32,
        before: Option<&Probe<N>>,
    ) -> Probe<N> {
        let mut look = None;
        let surface = self.view.surface(x, y, &mut look);
        let (direction, distance) = self.light.seen_from(surface.point);
        let mut probe = Probe {
            point: surface.point,
            blocked: 0,
            near: 0,
        };
        let is_lit = self.view.is_flat() || !surface.normal.dot(direction).is_negative();
        let mut query = surface.query(direction, self.light.shadow_length(distance), Wanted::Any);
        let stride = before.map_or(N::ZERO, |before| {
            let way = (before.point - surface.point).map(Scalar::abs);
            way.x + way.y + way.z
        });
        for (bit, (blocker, occluder)) in batch.iter().enumerate() {
            let is_own = blocker.index == surface.object.index;
            if candidates >> bit & 1 == 0 {
                continue;
            }
            if blocker.instance.kind != Kind::Plane {
                let (along, gap) = query.ray.closest_approach(occluder.bounds.center);
                let reach = occluder.bounds.radius + stride + query.margin;
                if ((reach + along).is_negative()
                    | (reach - gap.x.abs()).is_negative()
                    | (reach - gap.y.abs()).is_negative()
                    | (reach - gap.z.abs()).is_negative())
                    || N::normalize(gap).1 > reach
                {
                    continue;
                }
            }
            probe.near |= u32::from(before.is_some()) << bit;
            if is_lit && (!is_own || blocker.may_return(surface.side)) {
                // Another member of a group is not what the ray leaves.
                let is_left = is_own
                    && (surface.side == Side::Inside
                        || !(occluder.is_sphere && blocker.instance.kind == Kind::Group));
                query.leaving = is_left.then_some((surface.part, surface.side));
                let crossing = match occluder.is_sphere && !is_left {
                    true => hit_sphere(&occluder.bounds, blocker.instance.slack, &query),
                    false => blocker.hit(occluder.node, &query),
                };
                probe.blocked |= u32::from(crossing.is_some()) << bit;
            }
        }
        probe
    }
}

/// What one sample's shadow ray has found, as bits for the occluders of a batch.
struct Probe<N> {
    point: Vector<N>,
    blocked: u32,
    /// Those that may block a sample between this one and the one before.
    near: u32,
}

/// Takes a blocker's outline on a flat face.
struct Projected<'s, 'r, 'v, 'p, 'f, N: Number> {
    receiver: &'s mut Receiver<'r, 'v, 'p, 'f, N>,
    blocker: &'f Placed<'f, N>,
    window: &'s Window,
}

impl<N: Number> Target for Projected<'_, '_, '_, '_, '_, N> {
    fn take(&mut self, _: u32, coverage: &Coverage) {
        for (row, run) in coverage.iter() {
            let run = run.within(self.window.columns());
            if !run.is_empty() {
                self.receiver.mask.add(self.window.top + row as i32, run);
            }
        }
    }

    fn trace(&mut self, coverage: &Coverage) {
        self.receiver.find_points();
        let whole = [(
            self.blocker,
            Occluder {
                bounds: self.blocker.instance.bounds,
                node: 0,
                is_sphere: false,
            },
        )];
        for (row, run) in coverage.iter() {
            let (run, y) = (
                run.within(self.window.columns()),
                self.window.top + row as i32,
            );
            for x in run.start..run.end {
                if self.receiver.probe(x, y, &whole, 1, None).blocked != 0 {
                    self.receiver.mask.add(y, Run::new(x, x + 1));
                }
            }
        }
    }
}

//! The shadow stage: for each face and light, which samples something blocks.
//!
//! On a flat face, a shadow is the blocker's outline as the light sees it, so the blocker is drawn
//! once more, in another [`View`]. On a curved face, each sample's shadow ray is tried against the
//! few occluders that a beam around them all has met.

use super::cover::Pass;
use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::{Page, Quality};
use super::visibility::{END, Face, Full, Visibility};
use crate::frame::{Placed, Set};
use crate::light::Emitter;
use crate::math::{Number, Real, Scalar, Side, Unit, Vector};
use crate::raster::{Coverage, Run, Sides, Target, View, Window};
use crate::ray::{Beam, Wanted};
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
        let mut first = 2;
        while let Some(face) = visibility.faces[..visibility.face_count].get(first) {
            let Some(object) = page.frame.objects.get(face.object as usize) else {
                break;
            };
            // The faces of one leaf of a mesh come in a row, and share one search.
            let is_near = |other: &&Face| {
                object.instance.kind == Kind::Mesh
                    && (other.object, other.part >> 4) == (face.object, face.part >> 4)
            };
            let faces = first
                ..first
                    + 1
                    + visibility.faces[first + 1..visibility.face_count]
                        .iter()
                        .take_while(is_near)
                        .count();
            first = faces.end;
            let shades_itself = object.surrounds_eye || object.may_return(Side::Outside);
            if (object.blockers_of(index) != Set::NONE || shades_itself)
                && visibility.faces[faces.clone()]
                    .iter()
                    .any(|face| face.first != END)
            {
                let mask = mask.get_or_insert_with(|| Mask::new(&visibility.window));
                let mut receiver = Receiver {
                    view: FaceView::new(page, object),
                    light,
                    index,
                    visibility,
                    mask,
                    result: Ok(()),
                };
                receiver.shade(faces);
                receiver.result?;
            }
        }
    }
    Ok(())
}

/// Some faces of one object, under one light.
struct Receiver<'r, 'v, 'p, 'f, N: Number> {
    view: FaceView<'p, 'f, N>,
    light: &'r Emitter<N>,
    /// The light's index.
    index: usize,
    visibility: &'r mut Visibility<'v>,
    /// The samples of the face in hand that have been found blocked.
    mask: &'r mut Mask,
    result: Result<(), Full>,
}

impl<'f, N: Number> Receiver<'_, '_, '_, 'f, N> {
    #[inline(never)]
    fn shade(&mut self, faces: core::ops::Range<usize>) {
        let (object, face, page) = (
            self.view.object,
            self.visibility.faces[faces.start],
            self.view.page,
        );
        let (instance, whole) = (&object.instance, self.visibility.window.columns());
        if instance.kind != Kind::Mesh {
            self.view.turn_to(&face, None);
            let bsdf = self.view.bsdf();
            if !(bsdf.is_diffuse || bsdf.is_shiny || face.is_traced) {
                return;
            }
        }
        if self.view.is_flat() && !face.is_inside
            || matches!(instance.kind, Kind::Flat | Kind::Plane)
            || (self.view.is_flat() && self.is_lit_from_within())
        {
            // A face of a simple shape may be very large, so what shades it is culled by its view.
            if let Some((view, window)) = self.shadow_view(&face) {
                let blockers = object.blockers_of(self.index);
                page.frame.objects_in(&view, &window, &mut |blocker| {
                    if blockers.has(blocker.index) && blocker.index != object.index {
                        self.project(blocker, 0, &view, &window);
                    }
                });
            }
        } else if instance.kind == Kind::Convex && self.view.is_flat() {
            // The inside of a convex solid is dark if the light is outside.
            for span in self.visibility.spans_of(&face) {
                self.mask
                    .add(self.visibility.window.top + i32::from(span.row), span.run());
            }
        } else if instance.kind == Kind::Ellipsoid && instance.is_similar && !face.is_traced {
            // So is a sphere that serves as the ground, which is taken a few columns at a time.
            let window = self.visibility.window_of(&face);
            let mut left = window.left;
            while left < window.right {
                let columns = Run::new(left, page.cell_start(left, 32) + 32);
                if let Some(beam) = self.beam_of_columns(&face, columns) {
                    self.gather(&beam, faces.clone(), columns);
                }
                left = columns.end;
            }
        } else {
            let (center, radius) = match face.is_traced {
                true => (instance.bounds.center, instance.bounds.radius),
                false => object.primitive.cluster(instance, face.part),
            };
            self.gather(&self.light.beam(center, radius), faces, whole);
        }
        self.mark(&face);
    }

    fn is_lit_from_within(&self) -> bool {
        let object = self.view.object;
        self.light
            .position()
            .is_some_and(|position| object.primitive.may_contain(&object.instance, position))
    }

    /// Which faces of a closed blocker are enough to find its shadow.
    #[inline(never)]
    fn sides(&self, blocker: &Placed<'f, N>) -> Sides {
        if blocker.index == self.view.object.index {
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

    /// Finds what may block a beam, and tries that on some `columns` of `faces`.
    #[inline(never)]
    fn gather(&mut self, beam: &Beam<N>, faces: core::ops::Range<usize>, columns: Run) {
        let (object, frame) = (self.view.object, self.view.page.frame);
        let shades_itself = object.surrounds_eye || object.may_return(Side::Outside);
        let candidates =
            Set(object.blockers_of(self.index).0 | u32::from(shades_itself) << (object.index % 32));
        let mut batch = Batch::new();
        frame.objects_along(beam, candidates, &mut |blocker| {
            let sides = self.sides(blocker);
            // Flat faces cull by their own views, which is better than a wide beam.
            let is_wide = object.instance.kind == Kind::Mesh
                && blocker.instance.kind == Kind::Group
                && beam.radius > blocker.instance.bounds.radius.halved(3);
            let is_skipped = blocker.index == object.index && !shades_itself;
            let mut found = |occluder| {
                if batch.is_full() {
                    self.try_batch(&batch, faces.clone(), columns);
                    batch.clear();
                }
                let _ = batch.push((blocker, occluder));
            };
            if is_wide {
                found(Occluder {
                    bounds: blocker.instance.bounds,
                    node: 0,
                    is_sphere: false,
                });
            } else if !is_skipped {
                blocker
                    .primitive
                    .occluders(&blocker.instance, beam, sides, &mut found);
            }
        });
        if !batch.is_empty() {
            self.try_batch(&batch, faces, columns);
        }
    }

    #[inline(never)]
    fn try_batch(
        &mut self,
        batch: &[(&'f Placed<'f, N>, Occluder<N>)],
        faces: core::ops::Range<usize>,
        columns: Run,
    ) {
        if self.view.object.instance.kind != Kind::Mesh {
            return self.cast_rays(&{ self.visibility.faces[faces.start] }, batch, columns);
        }
        for index in faces {
            let face = self.visibility.faces[index];
            if face.first == END {
                continue;
            }
            self.view.turn_to(&face, None);
            let Form::Flat(point) = self.view.whole.form else {
                continue;
            };
            let is_lit = self
                .view
                .whole
                .look
                .normal
                .dot(self.light.seen_from(point).0)
                > N::Unit::ONE.halved(10);
            if is_lit && !face.is_tiny {
                if let Some((view, window)) = self.shadow_view(&face) {
                    for (blocker, occluder) in batch {
                        self.project(blocker, occluder.node, &view, &window);
                    }
                }
            } else if is_lit || self.view.whole.is_smooth && self.is_smoothly_lit(&face, point) {
                self.cast_rays(&face, batch, columns);
            }
            self.mark(&face);
        }
    }

    /// Whether the smooth normals of a face that looks away from the light may yet catch it.
    #[inline(always)]
    fn is_smoothly_lit(&self, face: &Face, point: Vector<N>) -> bool {
        let object = self.view.object;
        let towards = self.light.seen_from(point).0;
        object
            .primitive
            .leans_towards(&object.instance, face.part, face.side().normal(towards))
    }

    /// The view in which blockers appear where they shade a flat face, unless the light is behind
    /// that, and the window that the face lies in.
    #[inline(never)]
    fn shadow_view(&self, face: &Face) -> Option<(View<N::Real>, Window)> {
        let (object, view, light) = (
            self.view.object,
            &self.view.page.camera.view,
            &self.light.place,
        );
        let mut plane = object
            .primitive
            .facet(&object.instance, face.part, &view.eye)?
            .plane;
        if plane.at_homogeneous(&view.eye).is_negative() {
            plane = plane.flipped();
        }
        let is_lit = plane.at_homogeneous(light)
            > (object.instance.seam * light.w).max(N::Real::power_of_two(-14));
        is_lit.then(|| {
            (
                view.of_shadows(&plane, light),
                self.visibility.window_of(face),
            )
        })
    }

    /// Draws the shadow of a subtree of a blocker.
    #[inline(never)]
    fn project(
        &mut self,
        blocker: &'f Placed<'f, N>,
        node: u32,
        view: &View<N::Real>,
        window: &Window,
    ) {
        let (sides, margin) = (
            self.sides(blocker),
            blocker.instance.seam + self.view.object.instance.seam,
        );
        // The lit faces of a solid shade its foot as well, so they can stop short of the receiver.
        // Then their shadow never shows in the crease on the lit side.
        let stops_short = sides == Sides::Front
            && !blocker.surrounds_eye
            && !matches!(blocker.instance.kind, Kind::Flat | Kind::Plane);
        let lift = if stops_short {
            margin.halved(1)
        } else {
            Scalar::ZERO
        };
        let starts_inside = blocker.surrounds_eye
            || (blocker.instance.kind != Kind::Mesh
                && sides == Sides::Both
                && self
                    .light
                    .position()
                    .is_some_and(|at| blocker.primitive.may_contain(&blocker.instance, at)));
        let pass = Pass {
            view,
            window,
            sides,
            starts_inside,
            margin,
            lift,
        };
        blocker.draw(
            node,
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
    fn beam_of_columns(&self, face: &Face, columns: Run) -> Option<Beam<N>> {
        let mut bounds = None;
        for span in self.visibility.spans_of(face) {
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
            N::normalize(half).1 + crate::ray::rounding(first).times(8),
        )
    }

    /// Tries the shadow ray of each sample of a face in some columns.
    #[inline(never)]
    fn cast_rays(&mut self, face: &Face, batch: &[(&'f Placed<'f, N>, Occluder<N>)], columns: Run) {
        let (page, instance) = (self.view.page, &self.view.object.instance);
        let is_sphere = !face.is_traced
            && instance.is_similar
            && matches!(instance.kind, Kind::Sphere | Kind::Ellipsoid | Kind::Group);
        let mut index = face.first;
        while let Some(&span) = self.visibility.spans.get(usize::from(index)) {
            let (mut rest, y) = (
                span.run().within(columns),
                self.visibility.window.top + i32::from(span.row),
            );
            index = span.next;
            while !rest.is_empty() {
                let run = Run::new(
                    rest.start,
                    rest.end.min(page.cell_start(rest.start, 16) + 16),
                );
                rest.start = run.end;
                let mut near = (1 << batch.len()) - 1;
                if is_sphere && run.end - run.start > 4 {
                    let (center, radius) = self.ball_of_run(run, y);
                    let beam = self.light.beam(center, radius);
                    for (bit, (blocker, Occluder { bounds, .. })) in batch.iter().enumerate() {
                        if blocker.instance.kind != Kind::Plane
                            && !beam.touches(bounds.center, bounds.radius)
                        {
                            near ^= 1 << bit;
                        }
                    }
                }
                if near != 0 {
                    self.cast_run(run, y, batch, near);
                }
            }
        }
    }

    /// Tries the shadow rays of a run. A draft tries every fourth, and those between only against
    /// the occluders that block just one of the two.
    #[inline(always)]
    fn cast_run(
        &mut self,
        run: Run,
        y: i32,
        batch: &[(&'f Placed<'f, N>, Occluder<N>)],
        near: u32,
    ) {
        let page = self.view.page;
        let (mut x, mut before) = (run.start, (run.start - 1, 0));
        while x < run.end {
            let blocked = self.blockers_at(x, y, batch, near);
            for between in before.0 + 1..x {
                if before.1 & blocked != 0
                    || (before.1 != blocked
                        && self.blockers_at(between, y, batch, before.1 ^ blocked) != 0)
                {
                    self.mask.add(y, Run::new(between, between + 1));
                }
            }
            if blocked != 0 {
                self.mask.add(y, Run::new(x, x + 1));
            }
            before = (x, blocked);
            x = if page.quality == Quality::Draft {
                page.next_draft_column(x, y).min(run.end - 1).max(x + 1)
            } else {
                x + 1
            };
        }
    }

    /// The bits of those `candidates` of a batch that block a sample.
    #[inline(never)]
    fn blockers_at(
        &self,
        x: i32,
        y: i32,
        batch: &[(&'f Placed<'f, N>, Occluder<N>)],
        candidates: u32,
    ) -> u32 {
        let mut look = None;
        let surface = self.view.surface(x, y, &mut look);
        let (direction, distance) = self.light.seen_from(surface.point);
        if !self.view.is_flat() && surface.normal.dot(direction).is_negative() {
            return 0;
        }
        let (mut query, mut blocked) = (
            surface.query(direction, self.light.shadow_length(distance), Wanted::Any),
            0,
        );
        for (bit, (blocker, occluder)) in batch.iter().enumerate() {
            let is_own = blocker.index == surface.object.index;
            if candidates >> bit & 1 == 0 || (is_own && !blocker.may_return(surface.side)) {
                continue;
            }
            query.leaving = (is_own && !occluder.is_sphere).then_some((surface.part, surface.side));
            let crossing = match occluder.is_sphere {
                true => hit_sphere(&occluder.bounds, blocker.instance.slack, &query),
                false => blocker.hit(occluder.node, &query),
            };
            blocked |= u32::from(crossing.is_some()) << bit;
        }
        blocked
    }

    /// Moves the mask into a face's spans, which are cut where it changes.
    #[inline(never)]
    fn mark(&mut self, face: &Face) {
        let (mut index, bit) = (face.first, 1 << self.index);
        while self.mask.rows != 0
            && let Some(&span) = self.visibility.spans.get(usize::from(index))
        {
            if self.mask.rows >> span.row & 1 != 0 && span.shadows & bit == 0 {
                let (is_blocked, end) = self.mask.stretch(span.row.into(), span.run());
                if end < span.end.into() && self.visibility.split(index, end).is_err() {
                    self.result = Err(Full);
                    break;
                }
                self.visibility.spans[usize::from(index)].shadows |=
                    if is_blocked { bit } else { 0 };
            }
            index = self.visibility.spans[usize::from(index)].next;
        }
        self.mask.clear();
    }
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
                if self.receiver.blockers_at(x, y, &whole, 1) != 0 {
                    self.receiver.mask.add(y, Run::new(x, x + 1));
                }
            }
        }
    }
}

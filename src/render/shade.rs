//! The shade stage: the colours of each face's spans.

use super::face::{ANY, FLAT, FaceView, SPHERE};
use super::painter::Painter;
use super::pipeline::{Page, Quality};
use super::sampler::{Sample, Shader, Tolerance, paint_run};
use super::shadow::LIGHTS;
use super::visibility::{BACKGROUND, END, Face, OUTLINE, Visibility};
use crate::integrator::{Shadows, Trail};
use crate::math::{Number, Scalar, Unit, Vector};
use crate::pixel::Linear;
use crate::raster::Run;
use crate::ray::rounding;
use crate::shape::Form;
use crate::texture::{CheckerLines, Mapping};

/// The sky is the same wherever it shows, so its samples lie on a grid of their own, this far apart.
const SKY_CELL: i32 = 64;

/// Paints all the spans of a buffer.
#[inline(never)]
pub fn shade<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &Visibility<'_>,
    painter: &mut Painter<'_>,
) {
    let (frame, faces) = (page.frame, &visibility.faces[..]);
    let mut fill = |face: u16, color: Linear| {
        for span in visibility.spans_of(&faces[usize::from(face)]) {
            painter.start_row(visibility.window.top + i32::from(span.row));
            painter.fill(span.run(), color);
        }
    };
    if faces[usize::from(OUTLINE)].first != END {
        fill(OUTLINE, frame.outline_sample());
    }
    let (setting, sky) = (frame.setting, Sky { page, y: 0 });
    if setting.image.transparent {
        fill(BACKGROUND, Linear::TRANSPARENT);
    } else if setting.background.is_plain
        || (page.camera.is_parallel && setting.background.custom.is_none())
    {
        let mut sample = Sample::BLANK;
        sky.sample(&mut sample);
        fill(BACKGROUND, sample.color);
    } else {
        sky.paint(visibility, &faces[usize::from(BACKGROUND)], painter);
    }
    for faces in faces[2..].chunk_by(|a, b| a.object == b.object) {
        if faces.iter().any(|face| face.first != END) {
            shade_object(page, visibility, faces, painter);
        }
    }
}

/// How the colours along a span may change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Smooth,
    /// They may jump, but only where the trail does: in a mirror, or at the edge of a spotlight.
    WithTrail,
    Any,
}

impl<N: Number> Page<'_, '_, N> {
    /// How much of colours that change in this way may be guessed, if any.
    #[inline(always)]
    fn tolerance(&self, change: Change) -> Option<Tolerance> {
        let (stride, stagger, near, likeness, steps) = match (self.quality, change) {
            (Quality::Exact, Change::Smooth) => (SKY_CELL, 0, 4, 3, 2),
            (Quality::Exact, Change::WithTrail) => (2, 0, 2, 4, 2),
            (Quality::Exact, Change::Any) => return None,
            (Quality::Draft, Change::Smooth) => (SKY_CELL, 0, 16, 32, 16),
            (Quality::Draft, _) => (4, 2, 4, 48, 16),
        };
        Some(Tolerance {
            stride,
            stagger,
            near,
            likeness,
            steps,
            highlight: 0,
        })
    }

    /// Paints the wanted part of a run, of which the cells of `width` are sampled apart.
    #[inline(never)]
    fn paint_run(
        &self,
        shader: Shader<'_>,
        tolerance: Option<&Tolerance>,
        (run, shown): (Run, Run),
        (y, width): (i32, i32),
        painter: &mut Painter<'_>,
    ) {
        let shown = shown.within(painter.wanted);
        if shown.is_empty() {
            return;
        }
        painter.start_row(y);
        if let Some(tolerance) = tolerance {
            let start = self.cell_start(shown.start, width);
            paint_run(
                shader,
                tolerance,
                Run::new(run.start.max(start), run.end),
                shown,
                (width, start + width),
                (y + self.origin[1]) & 1 != 0,
                painter,
            );
        } else {
            let mut sample = Sample::BLANK;
            for x in shown.start..shown.end {
                sample.x = x;
                shader(&mut sample);
                painter.push(x, sample.color);
            }
        }
        painter.flush();
    }
}

struct Sky<'p, 'f, N: Number> {
    page: &'p Page<'p, 'f, N>,
    y: i32,
}

impl<N: Number> Sky<'_, '_, N> {
    #[inline(never)]
    fn paint(mut self, visibility: &Visibility<'_>, face: &Face, painter: &mut Painter<'_>) {
        let page = self.page;
        let tolerance = page.tolerance(if page.frame.setting.background.custom.is_none() {
            Change::Smooth
        } else {
            Change::Any
        });
        for span in visibility.spans_of(face) {
            self.y = visibility.window.top + i32::from(span.row);
            page.paint_run(
                &|sample| self.sample(sample),
                tolerance.as_ref(),
                (page.columns, span.run()),
                (self.y, SKY_CELL),
                painter,
            );
        }
    }

    #[inline(always)]
    fn sample(&self, sample: &mut Sample) {
        let (frame, mut key) = (self.page.frame, 0);
        sample.color = frame.develop::<false>(
            frame
                .setting
                .background
                .color(self.page.camera.ray(sample.x, self.y).direction),
            &mut key,
        );
        sample.key = key;
    }
}

/// The faces of one object, one span at a time.
struct Lighting<'p, 'f, N: Number> {
    y: i32,
    shadows: Shadows,
    /// A chequer or pattern that has to be looked up at each sample.
    mapping: Option<&'f Mapping<'f, N>>,
    view: FaceView<'p, 'f, N>,
}

/// Fills in a sample of the span in hand.
type Sampler<N> = fn(&Lighting<'_, '_, N>, &mut Sample);

/// Takes a sample of a face that is one of `FORMS`. Unless it may be [`ANY`], it is also
/// plain: it needs no shadow ray, pattern or exposure. Most faces are, and a copy of this function
/// that knows it takes half the time.
#[inline(never)]
fn sample<N: Number, const FORMS: u8>(lighting: &Lighting<'_, '_, N>, sample: &mut Sample) {
    let (frame, mut look, mut trail) = (lighting.view.page.frame, None, Trail::START);

    let (mut surface, direction) = match FORMS {
        ANY => lighting.view.any_at(sample.x, lighting.y, &mut look),
        _ => lighting.view.at::<FORMS>(sample.x, lighting.y, &mut look),
    };
    if let Some(mapping) = lighting.mapping.filter(|_| FORMS == ANY) {
        let outward = surface
            .side
            .normal(*surface.true_normal.unwrap_or(&surface.normal));
        (surface.albedo, trail.key) = mapping.paint(
            surface.point,
            outward,
            rounding(surface.point) + surface.object.instance.slack,
            surface.albedo,
        );
    }
    let (bsdf, mut mirrored) = (surface.bsdf, Vector::ZERO);
    if bsdf.is_shiny || bsdf.scatters {
        mirrored = surface.mirrored(direction);
    }
    if bsdf.is_shiny {
        sample.mirrored = mirrored.map(short).to_array();
    }
    let mut light = match FORMS {
        ANY => frame.lit(&surface, mirrored, lighting.shadows, &mut trail),
        _ => frame.direct_light::<true>(&surface, mirrored, lighting.shadows, &mut trail),
    };
    if bsdf.is_shiny {
        sample.from_highlight = short(trail.from_highlight).max(0);
    }
    // No colour is guessed across the edge of a chequer.
    trail.key ^= surface.cell;
    if !bsdf.scatters {
    } else if let Some(seen) = frame.mirrored_background(&surface, mirrored) {
        light += seen;
    } else {
        // These are copies, so that the rest can stay in registers.
        let mut own = (surface, light, trail);
        if lighting.view.page.quality == Quality::Draft {
            own.2.cells = Mapping::<N>::COARSE_CELLS;
        }
        frame.add_scattered(&own.0, direction, &mut own.1, &mut own.2);
        (light, trail) = (own.1, own.2);
    }
    sample.color = if FORMS == ANY {
        frame.develop::<false>(light, &mut trail.key)
    } else {
        frame.develop::<true>(light, &mut trail.key)
    };
    sample.key = trail.key;
}

#[inline(always)]
fn short(unit: impl Unit) -> i16 {
    (unit.to_q15() >> 1) as i16
}

/// What the lights of a frame ask of every face.
struct Demands {
    /// Some light comes from a point, and so from another direction at each sample.
    has_lamps: bool,
    has_spots: bool,
    /// Some light has no bit in a span.
    has_shadow_rays: bool,
    /// There is none of those, nor any light that falls off, nor an exposure.
    is_plain: bool,
}

/// How the faces of one kind are painted.
struct Plan<'f, N: Number> {
    /// What they have in common: see [`FaceView::kind`].
    kind: u8,
    /// Whether each has one colour for a cell of a chequer and a set of shadows.
    is_even: bool,
    sampler: Sampler<N>,
    tolerance: Option<Tolerance>,
    /// A chequer that cuts their spans further.
    checker: Option<&'f Mapping<'f, N>>,
}

#[inline(never)]
fn shade_object<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &Visibility<'_>,
    faces: &[Face],
    painter: &mut Painter<'_>,
) {
    let (frame, camera) = (page.frame, page.camera);
    let Some(object) = faces
        .first()
        .and_then(|face| frame.objects.get(face.object as usize))
    else {
        return;
    };
    let mut demands = Demands {
        has_lamps: false,
        has_spots: false,
        has_shadow_rays: false,
        is_plain: frame.setting.tone.is_none(),
    };
    for (index, light) in frame.lights.iter().enumerate() {
        demands.has_lamps |= !light.is_distant;
        demands.has_spots |= light.is_spot();
        demands.has_shadow_rays |= index >= LIGHTS && light.casts_shadows;
        demands.is_plain &= !(light.is_shaped || demands.has_shadow_rays);
    }
    let projection =
        object
            .primitive
            .projection(&object.instance, &camera.view, &visibility.window);
    let mut lighting = Lighting {
        y: 0,
        shadows: Shadows {
            known: LIGHTS,
            blocked: 0,
        },
        mapping: None,
        view: FaceView::new(page, object),
    };
    let casts_rays = object.scatters && frame.setting.image.bounces > 0;
    lighting.view.whole.needs_points =
        demands.has_lamps || demands.has_shadow_rays || casts_rays || object.mapping != 0;
    let mut plan = Plan {
        kind: 0,
        is_even: false,
        sampler: sample::<N, ANY>,
        tolerance: None,
        checker: None,
    };
    for face in faces.iter().filter(|face| face.first != END) {
        lighting.view.turn_to(face, projection.as_ref());
        let kind = lighting.view.kind();
        if kind != plan.kind || kind == 0 {
            plan = lighting.plan(&demands);
        }
        if plan.is_even && plan.checker.is_none() {
            lighting.fill(visibility, face, plan.sampler, painter);
        } else {
            lighting.paint(visibility, face, &plan, painter);
        }
    }
}

impl<'f, N: Number> Lighting<'_, 'f, N> {
    #[inline(never)]
    fn plan(&mut self, demands: &Demands) -> Plan<'f, N> {
        let (page, bsdf, whole) = (self.view.page, self.view.bsdf(), &self.view.whole);
        let (setting, mapping) = (page.frame.setting, page.frame.mapping(self.view.object));
        let checker = mapping.filter(|mapping| {
            mapping.cells.is_some() && self.view.is_flat() && whole.paint.is_none()
        });
        let is_mapped = mapping.is_some() && checker.is_none();
        let change = if is_mapped
            || whole.paint.is_some()
            || demands.has_shadow_rays
            || self.view.is_traced
            || (bsdf.scatters && setting.background.custom.is_some())
        {
            Change::Any
        } else if demands.has_spots || (bsdf.scatters && setting.image.bounces > 0) {
            Change::WithTrail
        } else {
            Change::Smooth
        };
        let needs_directions = bsdf.is_shiny || bsdf.scatters;
        let is_even = change == Change::Smooth
            && self.view.is_flat()
            && whole.normals.is_none()
            && !demands.has_lamps
            && (!needs_directions || page.camera.is_parallel);

        let mut tolerance = page.tolerance(change);
        if let Some(tolerance) = tolerance
            .as_mut()
            .filter(|_| bsdf.is_shiny && change == Change::Smooth && !is_even)
        {
            // The chord at which the cosine falls to the cutoff is √(2 - 2 × cutoff).
            let half = (N::Unit::ONE - bsdf.highlight.cutoff.max(Scalar::ZERO))
                .halved(1)
                .sqrt();
            tolerance.highlight =
                (half.to_q15() >> u32::from(page.quality == Quality::Exact)).max(1);
        }
        let traces_shadows = self.view.traces_own_shadows();
        self.shadows.known = if traces_shadows { 0 } else { LIGHTS };
        let sampler: Sampler<N> = match whole.form {
            _ if is_mapped || traces_shadows || bsdf.shows_normals || !demands.is_plain => {
                sample::<N, ANY>
            }
            Form::Flat(_) => sample::<N, FLAT>,
            Form::Sphere(_) => sample::<N, SPHERE>,
            _ => sample::<N, ANY>,
        };
        self.mapping = mapping.filter(|_| checker.is_none() && !matches!(whole.form, Form::Curved));
        self.view.needs_directions = needs_directions;
        Plan {
            kind: self.view.kind(),
            is_even,
            sampler,
            tolerance,
            checker,
        }
    }

    /// The colour of an even face, which is `known` if it was last asked for with these shadows.
    #[inline(always)]
    fn even_color(
        &mut self,
        known: &mut (u32, Linear),
        sampler: Sampler<N>,
        (x, y): (i32, i32),
        shadows: u8,
    ) -> Linear {
        if known.0 != shadows.into() {
            let mut sample = Sample { x, ..Sample::BLANK };
            (self.y, self.shadows.blocked) = (y, shadows.into());
            sampler(self, &mut sample);
            *known = (shadows.into(), sample.color);
        }
        known.1
    }

    /// Paints an even face of one colour.
    #[inline(always)]
    fn fill(
        &mut self,
        visibility: &Visibility<'_>,
        face: &Face,
        sampler: Sampler<N>,
        painter: &mut Painter<'_>,
    ) {
        let mut known = [(u32::MAX, Linear::TRANSPARENT); 2];
        for span in visibility.spans_of(face) {
            let y = visibility.window.top + i32::from(span.row);
            let color = self.even_color(
                &mut known[usize::from(span.shadows & 1)],
                sampler,
                (span.start.into(), y),
                span.shadows,
            );
            painter.start_row(y);
            painter.fill(span.run(), color);
        }
    }

    #[inline(never)]
    fn paint(
        &mut self,
        visibility: &Visibility<'_>,
        face: &Face,
        plan: &Plan<'f, N>,
        painter: &mut Painter<'_>,
    ) {
        let page = self.view.page;
        let lines = plan.checker.and_then(|mapping| self.checker_lines(mapping));
        let albedo = self.view.whole.look.albedo;
        let mut known = [(u32::MAX, Linear::TRANSPARENT); 2];
        let mut spans = visibility.spans_of(face).peekable();
        while let Some(span) = spans.next() {
            // Shadows that were found in two steps may have cut a span where nothing changes.
            let mut run = span.run();
            while let Some(next) = spans.next_if(|next| {
                (next.row, i32::from(next.start), next.shadows) == (span.row, run.end, span.shadows)
            }) {
                run.end = next.end.into();
            }
            let y = visibility.window.top + i32::from(span.row);
            (self.y, self.shadows.blocked) = (y, span.shadows.into());
            let (
                Some(lines),
                Some(Mapping {
                    cells: Some(cells),
                    odd_color,
                    ..
                }),
            ) = (&lines, plan.checker)
            else {
                page.paint_run(
                    &|sample| (plan.sampler)(self, sample),
                    plan.tolerance.as_ref(),
                    (run, run),
                    (y, page.cell),
                    painter,
                );
                continue;
            };
            cells(lines, y, run, &mut |run, is_odd| {
                self.view.whole.look.albedo = if is_odd { *odd_color } else { albedo };
                if plan.is_even {
                    let color = self.even_color(
                        &mut known[usize::from(is_odd)],
                        plan.sampler,
                        (run.start, y),
                        span.shadows,
                    );
                    painter.start_row(y);
                    painter.fill(run, color);
                } else {
                    page.paint_run(
                        &|sample| (plan.sampler)(self, sample),
                        plan.tolerance.as_ref(),
                        (run, run),
                        (y, page.cell),
                        painter,
                    );
                }
            });
        }
    }

    #[inline(never)]
    fn checker_lines(&self, mapping: &Mapping<'_, N>) -> Option<CheckerLines<N::Real>> {
        let (plane, seam) = (self.view.plane()?, self.view.object.instance.seam);
        let depth = mapping
            .beneath?
            .cast::<N::Real>()
            .halved(if N::FIXED_POINT { 3 } else { 0 })
            + seam.times(2);
        Some(CheckerLines::new(
            mapping,
            &self.view.page.camera.points_on(&plane),
            &self.view.side.normal(plane.normal).scale(-depth),
        ))
    }
}

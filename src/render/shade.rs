//! The shade stage: the colours of each face's spans.

use super::face::FaceView;
use super::painter::Painter;
use super::pipeline::{Page, Quality};
use super::sampler::{Sample, Shader, Tolerance, paint_run};
use super::shadow::LIGHTS;
use super::visibility::{BACKGROUND, END, Face, OUTLINE, Visibility};
use crate::integrator::{Shadows, Trail};
use crate::math::{Number, Rgb, Scalar, Unit, Vector};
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
    let (frame, faces) = (page.frame, &visibility.faces[..visibility.face_count]);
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

impl<N: Number> Page<'_, '_, N> {
    /// The tolerance for colours that change smoothly, or else may do anything from one sample to
    /// the next. In exact quality, the latter have none.
    #[inline(always)]
    fn tolerance(&self, is_smooth: bool) -> Option<Tolerance> {
        let (stride, steps) = match (self.quality, is_smooth) {
            (Quality::Exact, false) => return None,
            (Quality::Exact, true) => (SKY_CELL, 2),
            (Quality::Draft, true) => (SKY_CELL, 16),
            (Quality::Draft, false) => (4, 16),
        };
        Some(Tolerance {
            stride,
            steps,
            highlight: 0,
            stagger: 0,
        })
    }

    /// Paints the wanted part of a run, of which the cells of `width` are sampled apart.
    #[inline(never)]
    fn paint_run(
        &self,
        shader: &dyn Shader,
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
        let Some(&(mut tolerance)) = tolerance else {
            let mut sample = Sample::BLANK;
            for x in shown.start..shown.end {
                sample.x = x;
                shader.sample(&mut sample);
                painter.push(x, sample.color);
            }
            return painter.flush();
        };
        if tolerance.stride == 4 {
            tolerance.stagger = 4 + (self.next_draft_column(0, y) & 3);
        }
        let start = self.cell_start(shown.start, width);
        paint_run(
            shader,
            &tolerance,
            Run::new(run.start.max(start), run.end),
            shown,
            (width, start + width),
            painter,
        );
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
        let tolerance = page.tolerance(page.frame.setting.background.custom.is_none());
        for span in visibility.spans_of(face) {
            self.y = visibility.window.top + i32::from(span.row);
            page.paint_run(
                &self,
                tolerance.as_ref(),
                (page.columns, span.run()),
                (self.y, SKY_CELL),
                painter,
            );
        }
    }
}

impl<N: Number> Shader for Sky<'_, '_, N> {
    fn sample(&self, sample: &mut Sample) {
        let frame = self.page.frame;
        sample.key = 0;
        sample.color = frame.develop(
            frame
                .setting
                .background
                .color(self.page.camera.ray(sample.x, self.y).direction),
            &mut sample.key,
        );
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

impl<N: Number> Shader for Lighting<'_, '_, N> {
    fn sample(&self, sample: &mut Sample) {
        let (frame, mut look, mut trail) = (self.view.page.frame, None, Trail::START);
        let (mut surface, direction) = self.view.at(sample.x, self.y, &mut look);
        if let Some(mapping) = self.mapping {
            let outward = surface
                .side
                .normal(*surface.true_normal.unwrap_or(&surface.normal));
            surface.albedo = mapping.paint(
                surface.point,
                outward,
                rounding(surface.point) + surface.object.instance.slack,
                surface.albedo,
            );
        }
        let mut mirrored = Vector::ZERO;
        if surface.bsdf.is_shiny {
            mirrored = surface.mirrored(direction);
        }
        let mut light = frame.direct_light(&surface, mirrored, self.shadows, &mut trail);
        if surface.bsdf.is_shiny {
            let short = |c: N::Unit| (c.to_q15() >> 1) as i16;
            (sample.mirrored, sample.from_highlight) = (
                mirrored.map(short).to_array(),
                short(trail.from_highlight.max(Scalar::ZERO)),
            );
        }
        if surface.bsdf.scatters {
            let (surface, mut own_light, mut own_trail) = ({ surface }, light, trail);
            frame.add_scattered(&surface, direction, &mut own_light, &mut own_trail);
            (light, trail) = (own_light, own_trail);
        }
        sample.color = frame.develop(light, &mut trail.key);
        sample.key = trail.key;
    }
}

/// What the lights of a frame ask of every face.
struct Demands {
    /// Some light comes from a point, and so from another direction at each sample.
    has_lamps: bool,
    has_spots: bool,
    /// Some light has no bit in a span.
    has_shadow_rays: bool,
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
    };
    for (index, light) in frame.lights.iter().enumerate() {
        demands.has_lamps |= !light.is_distant;
        demands.has_spots |= light.is_spot();
        demands.has_shadow_rays |= index >= LIGHTS && light.casts_shadows;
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
    for face in faces.iter().filter(|face| face.first != END) {
        lighting.view.turn_to(face, projection.as_ref());
        lighting.paint(visibility, face, &demands, painter);
    }
}

impl<N: Number> Lighting<'_, '_, N> {
    #[inline(always)]
    fn paint(
        &mut self,
        visibility: &Visibility<'_>,
        face: &Face,
        demands: &Demands,
        painter: &mut Painter<'_>,
    ) {
        let (page, object, bsdf, whole) = (
            self.view.page,
            self.view.object,
            self.view.bsdf(),
            &self.view.whole,
        );
        let (setting, mapping) = (page.frame.setting, page.frame.mapping(object));
        // On a flat face a chequer only cuts the spans further.
        let cells = mapping
            .and_then(|mapping| mapping.cells)
            .filter(|_| self.view.is_flat());
        let is_textured = (mapping.is_some() && cells.is_none()) || whole.paint.is_some();
        let sees_others =
            bsdf.scatters && (setting.image.bounces > 0 || setting.background.custom.is_some());
        let is_smooth = !(is_textured || sees_others || demands.has_shadow_rays || face.is_traced);
        let needs_directions = bsdf.is_shiny || bsdf.scatters;
        let is_even = is_smooth
            && self.view.is_flat()
            && whole.normals.is_none()
            && !demands.has_lamps
            && (!needs_directions || page.camera.is_parallel);

        let mut tolerance = page.tolerance(is_smooth);
        if let Some(tolerance) = tolerance.as_mut().filter(|_| !is_even) {
            if demands.has_spots {
                tolerance.stride =
                    tolerance
                        .stride
                        .min(if page.quality == Quality::Draft { 4 } else { 2 });
            }
            if bsdf.is_shiny {
                // The chord at which the cosine falls to the cutoff is √(2 - 2 × cutoff).
                let half = (N::Unit::ONE - bsdf.highlight.cutoff.max(Scalar::ZERO))
                    .halved(1)
                    .sqrt();
                tolerance.highlight =
                    (half.to_q15() >> u32::from(page.quality == Quality::Exact)).max(1);
            }
        }
        self.mapping = mapping.filter(|_| cells.is_none() && !matches!(whole.form, Form::Curved));
        self.view.needs_directions = needs_directions;
        let lines = cells
            .and(mapping)
            .and_then(|mapping| self.checker_lines(mapping, face));
        let albedos = [
            self.view.whole.look.albedo,
            mapping.map_or(Rgb::BLACK, |mapping| mapping.odd_color),
        ];

        // An even face has one colour for each cell of a chequer and each set of shadows.
        let mut known = [(u32::MAX, Linear::TRANSPARENT); 4];
        let mut spans = visibility.spans_of(face).peekable();
        while let Some(span) = spans.next() {
            let mut run = span.run();
            while let Some(next) = spans.next_if(|next| {
                (next.row, i32::from(next.start), next.shadows) == (span.row, run.end, span.shadows)
            }) {
                run.end = next.end.into();
            }
            (self.y, self.shadows.blocked) = (
                visibility.window.top + i32::from(span.row),
                span.shadows.into(),
            );
            let y = self.y;
            let mut piece = |run: Run, is_odd: bool| {
                if lines.is_some() {
                    self.view.whole.look.albedo = albedos[usize::from(is_odd)];
                }
                if !is_even {
                    return page.paint_run(
                        self,
                        tolerance.as_ref(),
                        (run, run),
                        (y, page.cell),
                        painter,
                    );
                }
                let (shadows, color) =
                    &mut known[2 * usize::from(span.shadows & 1) + usize::from(is_odd)];
                if *shadows != self.shadows.blocked {
                    let mut sample = Sample {
                        x: run.start,
                        ..Sample::BLANK
                    };
                    self.sample(&mut sample);
                    (*shadows, *color) = (self.shadows.blocked, sample.color);
                }
                painter.start_row(y);
                painter.fill(run, *color);
            };
            match (cells, &lines) {
                (Some(cells), Some(lines)) => {
                    cells(lines, y, run, &mut |run, is_odd| piece(run, is_odd))
                }
                _ => piece(run, false),
            }
        }
    }

    #[inline(never)]
    fn checker_lines(
        &self,
        mapping: &Mapping<'_, N>,
        face: &Face,
    ) -> Option<CheckerLines<N::Real>> {
        let (object, camera) = (self.view.object, self.view.page.camera);
        let mut plane = object
            .primitive
            .facet(&object.instance, face.part, &camera.view.eye)?
            .plane;
        if plane.at_homogeneous(&camera.view.eye).is_negative() {
            plane = plane.flipped();
        }
        let depth = mapping
            .beneath?
            .cast::<N::Real>()
            .halved(if N::FIXED_POINT { 3 } else { 0 })
            + object.instance.seam.times(2);
        Some(CheckerLines::new(
            mapping,
            &camera.points_on(&plane),
            &face.side().normal(plane.normal).scale(-depth),
        ))
    }
}

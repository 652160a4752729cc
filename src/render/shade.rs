//! The shade stage: the cheapest way to the colours of each face.

use super::face::FaceView;
use super::lighting::Lighting;
use super::matte::Matte;
use super::painter::Painter;
use super::pipeline::{Page, Quality};
use super::sampler::{CELL_WIDTH, Lattice, Place, Sample, Sampler, Shader, Tolerance};
use super::shadow::LIGHTS;
use super::sky::Sky;
use super::visibility::{BACKGROUND, Face, Visibility};
use crate::integrator::Shadows;
use crate::math::{Number, Rgb, Scalar, Unit};
use crate::raster::Run;
use crate::shape::Form;

/// How the colours of a face may change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Smooth,
    /// They may jump, but only where the trail does: in a mirror, or at the edge of a spotlight.
    WithTrail,
    Any,
}

impl Change {
    /// How much of such colours may be guessed, if any.
    #[inline(always)]
    fn tolerance(self, quality: Quality) -> Option<Tolerance> {
        let (widest, bend, likeness) = match (quality, self) {
            (Quality::Exact, Self::Smooth) => (CELL_WIDTH as usize, 4, 3),
            (Quality::Exact, Self::WithTrail) => (4, 4, 4),
            (Quality::Exact, _) => return None,
            (Quality::Draft, Self::Smooth) => (CELL_WIDTH as usize, 32, 32),
            (Quality::Draft, _) => (4, 48, 40),
        };
        Some(Tolerance {
            widest,
            bend,
            likeness,
            trusts_likeness: self == Self::Smooth,
            minds_horizon: false,
            highlight: 0,
        })
    }
}

/// Paints a window.
#[inline(never)]
pub fn shade<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &mut Visibility<'_>,
    painter: &mut Painter<'_>,
) {
    let mut canvas = Canvas {
        visibility,
        painter,
        lattice: &mut None,
    };
    let faces = &mut canvas.visibility.faces[..];
    if !faces[usize::from(BACKGROUND)].shows() {
    } else if let Some(color) = Sky(page).even_color() {
        faces[usize::from(BACKGROUND)].set_color(color);
    } else {
        let change = match page.frame.setting.background.custom {
            None => Change::Smooth,
            Some(_) => Change::Any,
        };
        canvas.paint(
            BACKGROUND,
            &Sky(page),
            change.tolerance(page.quality).as_ref(),
        );
    }
    let mut id = 2;
    while let Some(face) = canvas
        .visibility
        .faces
        .get(id)
        .filter(|face| usize::from(face.whole) == id)
    {
        id = match page.frame.objects.get(face.object as usize) {
            Some(object) if face.shows() => {
                shade_object(FaceView::new(page, object), id, &mut canvas)
            }
            _ => id + 1,
        };
    }
    canvas.fill_even_faces();
}

/// A window, and what paints it.
struct Canvas<'c, 'v, 'p> {
    visibility: &'c mut Visibility<'v>,
    painter: &'c mut Painter<'p>,
    lattice: &'c mut Option<Lattice>,
}

impl Canvas<'_, '_, '_> {
    /// Paints a face from as few samples as `tolerance` allows.
    #[inline(never)]
    fn paint(&mut self, id: u8, shader: &dyn Shader, tolerance: Option<&Tolerance>) {
        self.visibility.bound_faces();
        let (visibility, painter) = (&*self.visibility, &mut *self.painter);
        let Some(face) = visibility
            .faces
            .get(usize::from(id))
            .filter(|face| face.shows())
        else {
            return;
        };
        let lattice = self.lattice.get_or_insert_with(|| Lattice::EMPTY);
        if let Some(tolerance) = tolerance {
            return Sampler {
                lattice,
                shader,
                tolerance,
                painter,
            }
            .paint(visibility, id);
        }
        for span in visibility.spans_where(face, |other| other == id) {
            let (mut run, y) = (
                span.run().within(painter.wanted),
                visibility.window.top + i32::from(span.row),
            );
            while !run.is_empty() {
                let pixels = &mut lattice.pixels.as_flattened_mut()
                    [..((run.end - run.start) as usize).min(16)];
                shader.row(run.start, y, pixels);
                painter.span(run.start, y, pixels);
                run.start += 16;
            }
        }
    }

    /// Paints all the faces that have been given one colour.
    #[inline(never)]
    fn fill_even_faces(&mut self) {
        let (
            Visibility {
                rows,
                faces,
                window,
                ..
            },
            painter,
        ) = (&*self.visibility, &mut *self.painter);
        let (faces, Run { start, end }) = (&faces[..], painter.wanted);
        let (first, width) = ((start - window.left) as u32, (end - window.left) as u32);
        for (y, row) in (window.top..).zip(rows.iter()) {
            let mut x = first;
            while x < width {
                let (id, end) = row.at(x);
                if let Some(color) = faces.get(usize::from(id)).and_then(Face::color) {
                    painter.fill(window.left + x as i32, y, end.min(width) - x, color);
                }
                x = end;
            }
        }
    }
}

/// Shades the faces of one object, from the one with this `id`. Returns the id after its last.
#[inline(never)]
fn shade_object<N: Number>(
    view: FaceView<'_, '_, N>,
    mut id: usize,
    canvas: &mut Canvas<'_, '_, '_>,
) -> usize {
    let (page, object) = (view.page, view.object);
    let (frame, demands) = (page.frame, Demands::of(page));
    let projection = (object.primitive).projection(
        &object.instance,
        &page.camera.view,
        &canvas.visibility.window,
    );
    let mut lighting = Lighting {
        shadows: Shadows::UNKNOWN,
        mirrors_sky: false,
        mapping: None,
        view,
    };
    let casts_rays = object.scatters && frame.setting.image.bounces > 0;
    lighting.view.whole.needs_points =
        demands.lamps != 0 || demands.has_shadow_rays || casts_rays || object.mapping != 0;
    let mut plan = Plan::NONE;

    while let Some(face) = (canvas.visibility.faces.get(id))
        .filter(|face| face.object == object.index && usize::from(face.whole) == id)
    {
        if face.shows() {
            lighting.view.turn_to(face, projection.as_ref());
            lighting.shade_pieces(id as u8, &mut plan, &demands, canvas);
        }
        id += 1;
    }
    id
}

/// What the lights of a frame ask of every face.
struct Demands {
    /// A bit for each light, and for each that comes from a point, and so from another direction at
    /// each sample. The last bit stands for all further ones.
    lights: u32,
    lamps: u32,
    has_spots: bool,
    /// Some light has no bit among a face's marks.
    has_shadow_rays: bool,
    /// There is none of those, nor any light that falls off, nor an exposure.
    is_plain: bool,
}

impl Demands {
    #[inline(always)]
    fn of<N: Number>(page: &Page<'_, '_, N>) -> Self {
        let mut demands = Self {
            lights: 0,
            lamps: 0,
            has_spots: false,
            has_shadow_rays: false,
            is_plain: page.frame.setting.tone.is_none(),
        };
        for (index, light) in page.frame.lights.iter().enumerate() {
            let bit = 1 << index.min(LIGHTS);
            demands.lights |= bit;
            demands.lamps |= if light.is_distant { 0 } else { bit };
            demands.has_spots |= light.is_spot();
            demands.has_shadow_rays |= index >= LIGHTS && light.casts_shadows;
            demands.is_plain &= !(light.is_shaped || demands.has_shadow_rays);
        }
        demands
    }
}

/// How the pieces of one kind are painted.
struct Plan {
    /// A number that the flat pieces of an object share if they are painted in the same way, or 0.
    kind: u32,
    change: Change,
    is_plain: bool,
    /// Whether it is [`Matte`] under those lights that leave it so.
    may_be_matte: bool,
    tolerance: Option<Tolerance>,
}

impl Plan {
    const NONE: Self = Self {
        kind: 0,
        change: Change::Any,
        is_plain: false,
        may_be_matte: false,
        tolerance: None,
    };
}

impl<N: Number> Lighting<'_, '_, N> {
    /// Shades the face in view, whose first piece has this `id`.
    #[inline(always)]
    fn shade_pieces(
        &mut self,
        mut id: u8,
        plan: &mut Plan,
        demands: &Demands,
        canvas: &mut Canvas<'_, '_, '_>,
    ) {
        let (albedo, kind) = (self.view.whole.look.albedo, self.view.kind());
        // The lights that make a face's colour depend on the point.
        let restless = if self.view.bsdf().is_shiny {
            demands.lights
        } else {
            demands.lamps
        };
        let behind = if restless == 0 {
            0
        } else {
            self.lights_behind()
        };
        while id != 0
            && let Some(piece) = canvas.visibility.faces.get_mut(usize::from(id))
        {
            let (marks, next) = (piece.marks, piece.next);
            let mirrors = marks & (Face::MIRRORS_SKY | Face::MIRRORS_OBJECTS);
            let kind = kind * (1 + 8 * u32::from(piece.is_small) + u32::from(mirrors));
            if kind != plan.kind || kind == 0 {
                self.mirrors_sky = mirrors == Face::MIRRORS_SKY;
                *plan = self.plan(kind, piece.is_small, demands);
            }
            self.shadows.blocked = u32::from(marks) & ((1 << LIGHTS) - 1) | behind;
            if self.view.object.mapping != 0 {
                self.choose_albedo(albedo, marks);
            }
            let is_matte = plan.may_be_matte && restless & !self.shadows.blocked == 0;
            if is_matte && !self.view.has_gradients() {
                piece.set_color(Matte(self).even_color());
            } else if let Some(one_color) = self.view.page.frame.setting.shortcuts.one_color
                && plan.may_be_matte
                && piece.is_small
                && !self.view.has_gradients()
                && let Some(color) = one_color(self, canvas.painter)
            {
                piece.set_color(color);
            } else {
                self.paint(id, plan, is_matte, canvas);
            }
            id = next;
        }
    }

    /// A bit for each light that a flat face looks away from.
    #[inline(never)]
    fn lights_behind(&self) -> u32 {
        let (whole, mut behind) = (&self.view.whole, 0);
        if let (Form::Flat(point), false) = (&whole.form, whole.is_smooth) {
            for (index, light) in self.view.page.frame.lights.iter().enumerate().take(LIGHTS) {
                behind |= u32::from(
                    whole
                        .look
                        .normal
                        .dot(light.seen_from(*point).0)
                        .is_negative(),
                ) << index;
            }
        }
        behind
    }

    /// Gives a piece of a chequer the colour of its cells. The `even` ones have the face's own.
    #[inline(never)]
    fn choose_albedo(&mut self, even: Rgb<N::Level>, marks: u16) {
        let odd = (self.view.page.frame.mapping(self.view.object))
            .map_or(even, |mapping| mapping.odd_color);
        self.view.whole.look.albedo =
            even.zip(
                odd,
                |even, odd| if marks & Face::ODD == 0 { even } else { odd },
            );
    }

    /// Paints a piece with the leanest shader that will do.
    #[inline(never)]
    fn paint(&self, id: u8, plan: &Plan, is_matte: bool, canvas: &mut Canvas<'_, '_, '_>) {
        let mut paint = |shader: &dyn Shader| {
            let Some(piece) = canvas.visibility.faces.get_mut(usize::from(id)) else {
                return;
            };
            if plan.change == Change::None {
                let mut sample = Sample::BLANK;
                shader.sample(&Place::covered(0, 0), &mut sample);
                return piece.set_color(sample.color);
            }
            // A modest face has fewer samples than its blocks would.
            let tolerance = plan
                .tolerance
                .as_ref()
                .filter(|_| piece.marks & Face::MODEST == 0);
            canvas.paint(id, shader, tolerance);
        };
        let shortcuts = &self.view.page.frame.setting.shortcuts;
        let lend = match self.view.whole.form {
            _ if is_matte => shortcuts.matte,
            Form::Flat(_) if plan.is_plain => shortcuts.flat,
            Form::Sphere(_) if plan.is_plain => shortcuts.sphere,
            _ => None,
        };
        lend.unwrap_or(|lighting, paint| paint(lighting))(self, &mut paint);
    }

    #[inline(never)]
    fn plan(&mut self, kind: u32, is_small: bool, demands: &Demands) -> Plan {
        let (page, bsdf, whole) = (self.view.page, self.view.bsdf(), &self.view.whole);
        let (setting, is_flat) = (page.frame.setting, self.view.is_flat());
        // A chequer on a large, flat face has been cut into pieces.
        let mapping = (page.frame.mapping(self.view.object))
            .filter(|mapping| mapping.cutter.is_none() || !is_flat || is_small);
        let mirrors_sky =
            self.mirrors_sky || (setting.image.bounces == 0 && bsdf.transmit.is_zero());
        let (casts_rays, needs_directions) = (
            bsdf.scatters && !mirrors_sky,
            bsdf.is_shiny || bsdf.scatters,
        );
        let change = if mapping.is_some()
            || whole.paint.is_some()
            || demands.has_shadow_rays
            || self.view.is_traced
            || (bsdf.scatters && setting.background.custom.is_some())
        {
            Change::Any
        } else if demands.has_spots || casts_rays {
            Change::WithTrail
        } else if !is_flat
            || whole.normals.is_some()
            || demands.lamps != 0
            || (needs_directions && !page.camera.is_parallel)
        {
            Change::Smooth
        } else {
            Change::None
        };

        let mut tolerance = change.tolerance(page.quality);
        if let Some(tolerance) = &mut tolerance {
            tolerance.minds_horizon = is_flat
                && demands.lamps != 0
                && !page.camera.is_parallel
                && page.quality == Quality::Exact;
            if tolerance.minds_horizon {
                tolerance.likeness = 0;
            }
        }
        if let Some(tolerance) = tolerance
            .as_mut()
            .filter(|_| bsdf.is_shiny && change == Change::Smooth)
        {
            // Between samples that are δ apart the second difference is δ², and the highlight's
            // radius is √(2 - 2 × cutoff).
            let size = (N::Unit::ONE - bsdf.highlight.cutoff.max(Scalar::ZERO)).to_q15() >> 2;
            tolerance.highlight = (size >> u32::from(page.quality == Quality::Exact)).max(1);
        }
        // With no shadow stage there is one convex object, which can shade only its own inside.
        let traces_shadows = self.view.traces_own_shadows()
            || (setting.shortcuts.find_shadows.is_none() && self.view.object.surrounds_eye);
        let is_plain = demands.is_plain
            && !(mapping.is_some()
                || traces_shadows
                || (casts_rays && is_flat)
                || bsdf.shows_normals);
        let may_be_matte = is_plain && is_flat && !bsdf.scatters;
        self.mapping = mapping.filter(|_| !matches!(whole.form, Form::Curved));
        self.shadows.known = if traces_shadows { 0 } else { LIGHTS };
        (self.mirrors_sky, self.view.needs_directions) = (mirrors_sky, needs_directions);
        Plan {
            kind,
            change,
            is_plain,
            may_be_matte,
            tolerance,
        }
    }
}

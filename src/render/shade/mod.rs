//! The shade stage: the cheapest way to the colours of each face.
//!
//! A face has one colour, or a [`Shader`] gives it one for each sample. `lighting.rs` has the
//! shaders that light a surface, and `sampler.rs` spares them most of the samples.

mod canvas;
mod facets;
mod lighting;
mod matte;
mod painter;
mod plan;
mod sampler;
mod shader;
mod sky;
mod tolerance;

use core::cell::OnceCell;

use canvas::Canvas;
pub use facets::{OneColor, one_color};
pub use lighting::{Lighting, PlainFlat, PlainSphere};
pub use matte::Matte;
pub use painter::Painter;
use plan::{Demands, Plan};
use shader::Sample;
pub use shader::{Place, Shader};
use sky::Sky;
use tolerance::Change;

use super::face::FaceView;
use super::pipeline::Page;
use super::row::BACKGROUND;
use super::shadow::LIGHTS;
use super::visibility::{Face, Visibility};
use crate::integrator::Shadows;
use crate::math::{Number, Rgb, Scalar};
use crate::shape::Form;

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
    let corner = Place::corner_of(&canvas.visibility.window);
    let faces = &mut canvas.visibility.faces[..];
    if !faces[usize::from(BACKGROUND)].shows() {
    } else if let Some(color) = Sky(page).even_color(&corner) {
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

/// Shades the faces of one object, from the one with this `id`. Returns the id after its last.
#[inline(never)]
fn shade_object<N: Number>(
    view: FaceView<'_, '_, N>,
    mut id: usize,
    canvas: &mut Canvas<'_, '_, '_>,
) -> usize {
    let (page, object) = (view.page, view.object);
    let (frame, demands) = (page.frame, Demands::of(page));
    let (window, projection) = (canvas.visibility.window, OnceCell::new());
    let project = || {
        let find = || (object.primitive).projection(&object.instance, &page.camera.view, &window);
        projection.get_or_init(find).as_ref()
    };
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
            lighting.view.turn_to(face, &project);
            lighting.shade_pieces(id as u8, &mut plan, &demands, canvas);
        }
        id += 1;
    }
    id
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
            let kind = kind * (1 + 8 * u32::from(piece.is_small()) + u32::from(mirrors));
            if kind != plan.kind || kind == 0 {
                self.mirrors_sky = mirrors == Face::MIRRORS_SKY;
                *plan = self.plan(kind, piece.is_small(), demands);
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
                && piece.is_small()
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
                let cosine = whole.look.normal.dot(light.seen_from(*point).0);
                behind |= u32::from(cosine.is_negative()) << index;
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
        let corner = Place::corner_of(&canvas.visibility.window);
        let mut paint = |shader: &dyn Shader| {
            let Some(piece) = canvas.visibility.faces.get_mut(usize::from(id)) else {
                return;
            };
            if plan.change == Change::None {
                let mut sample = Sample::BLANK;
                shader.sample(&corner, &mut sample);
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
}

//! The shadow stage: for each face and light, which samples something blocks.
//!
//! | What the shadow falls on | File | How it is found |
//! | --- | --- | --- |
//! | A large, flat face | `flat.rs` | The blockers are drawn as the light sees them |
//! | A curved face | `curved.rs` | Shadow rays close in on its edges |
//! | A vast sphere | `ground.rs` | In tiles, most of which are as good as flat |
//! | A mesh from itself, a small or smooth face of one, or a curved face under one | `packets.rs`, `volumes.rs` | Many share one search for what is above them |

mod curved;
mod flat;
mod ground;
mod packets;
mod volumes;

use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::Page;
use super::visibility::{Face, Full, Visibility};
use crate::frame::{Placed, Set};
use crate::light::Emitter;
use crate::math::{Number, Scalar, Side, Sphere};
use crate::raster::{Run, Sides, Window};
use crate::shape::{Form, Kind};
pub use packets::Packets;

/// Faces have a mark for this many lights. Any further ones cast a shadow ray from each sample.
pub const LIGHTS: usize = 8;

/// Cuts the shadows out of faces that have been bounded.
#[inline(never)]
pub fn find_shadows<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let mut mask = None;
    for (index, light) in page.frame.lights.iter().enumerate().take(LIGHTS) {
        if !light.casts_shadows {
            continue;
        }
        visibility.bound_faces();
        let mut last_mesh = None;
        for id in 2..visibility.faces.len() {
            let face = &visibility.faces[id];
            if let Some(object) = page.frame.objects.get(face.object as usize)
                && face.shows()
                && usize::from(face.whole) == id
                && let blockers = Blockers::of(object, index, light)
                && blockers.set != Set::NONE
            {
                let is_mesh = object.instance.kind == Kind::Mesh;
                let mask = mask.get_or_insert_with(|| Mask::new(&visibility.window));
                let is_packed = is_mesh && (face.is_small() || blockers.others == Set::NONE);
                if !is_packed || blockers.shut_in(face) {
                    Receiver::shade(page, blockers, visibility, mask, id)?;
                }
                if is_mesh
                    && last_mesh.replace(object.index) != Some(object.index)
                    && let Some(packets) = page.frame.setting.shortcuts.packets
                {
                    (packets.on_mesh)(page, blockers, visibility, mask, id)?;
                }
            }
        }
    }
    Ok(())
}

/// The objects that may shade one from a light. It may be among them.
#[derive(Clone, Copy)]
struct Blockers<'b, 'f, N: Number> {
    set: Set,
    /// The same without it.
    others: Set,
    receiver: &'f Placed<'f, N>,
    light: &'b Emitter<N>,
    /// What a face that they shade is marked with.
    mark: u16,
    has_receiver: bool,
}

impl<'b, 'f, N: Number> Blockers<'b, 'f, N> {
    #[inline(always)]
    fn of(receiver: &'f Placed<'f, N>, index: usize, light: &'b Emitter<N>) -> Self {
        let has_receiver = receiver.surrounds_eye || receiver.may_return(Side::Outside);
        let others = receiver.blockers_of(index);
        Self {
            set: Set(others.0 | u32::from(has_receiver) << (receiver.index % 32)),
            others,
            receiver,
            light,
            mark: 1 << index,
            has_receiver,
        }
    }

    #[inline(always)]
    fn has(&self, object: &Placed<'f, N>) -> bool {
        self.set.has(object.index) && (object.index != self.receiver.index || self.has_receiver)
    }

    /// Whether the light may be within an object's slabs.
    #[inline(never)]
    fn is_light_in(&self, object: &Placed<'f, N>) -> bool {
        (self.light.position()).is_some_and(|at| object.instance.may_contain(at))
    }

    /// Whether a face is on the inside of a closed solid that the light is outside of.
    #[inline(always)]
    fn shut_in(&self, face: &Face) -> bool {
        face.side() == Side::Inside
            && self.receiver.surrounds_eye
            && !self.is_light_in(self.receiver)
    }

    /// Which faces of a closed blocker are enough to find its shadow.
    #[inline(always)]
    fn sides(&self, blocker: &Placed<'f, N>) -> Sides {
        match blocker.index == self.receiver.index {
            // A ray from the outside must enter the solid again, through a face that looks away
            // from the light. That leaves out the lit face's own neighbours.
            true if !blocker.surrounds_eye => Sides::Back,
            false if !self.is_light_in(blocker) => Sides::Front,
            _ => Sides::Both,
        }
    }
}

/// One face under one light.
struct Receiver<'r, 'v, 'p, 'f, N: Number> {
    face: Face,
    blockers: Blockers<'r, 'f, N>,
    visibility: &'r Visibility<'v>,
    /// The samples that have been found blocked.
    mask: &'r mut Mask,
    view: FaceView<'p, 'f, N>,
}

impl<'f, N: Number> Receiver<'_, '_, '_, 'f, N> {
    /// Cuts the shadows out of a face.
    #[inline(never)]
    fn shade(
        page: &Page<'_, 'f, N>,
        blockers: Blockers<'_, 'f, N>,
        visibility: &mut Visibility<'_>,
        mask: &mut Mask,
        id: usize,
    ) -> Result<(), Full> {
        let face = visibility.faces[id];
        let mut receiver = Receiver {
            face,
            blockers,
            visibility,
            mask,
            view: FaceView::new(page, blockers.receiver),
        };
        receiver.find();
        if mask.rows != 0 {
            visibility.mark(&face, mask, blockers.mark)?;
            mask.clear();
        }
        Ok(())
    }

    #[inline(always)]
    fn find(&mut self) {
        let (object, face, light) = (self.view.object, self.face, self.blockers.light);
        let (instance, window) = (&object.instance, self.visibility.window_of(&face));
        self.view.whole.needs_points = !light.is_distant;
        self.view.turn_to(&face, &|| None);
        let (bsdf, whole) = (self.view.bsdf(), &self.view.whole);
        if !(bsdf.is_diffuse || bsdf.is_shiny || face.is_traced()) || self.view.traces_own_shadows()
        {
            return;
        }
        match whole.form {
            Form::Flat(_) if self.blockers.shut_in(&face) => {
                (window.top..window.bottom).for_each(|y| self.mask.add(y, window.columns()));
            }
            Form::Flat(point) => {
                let cosine = whole.look.normal.dot(light.seen_from(point).0);
                if !(cosine.is_negative() || whole.is_smooth)
                    && let Some(plane) = self.view.plane()
                {
                    self.project_blockers(&plane, &window);
                }
            }
            Form::Ground(sphere) => self.find_on_ground(&sphere, &window, 0),
            Form::Sphere(Sphere { center, radius, .. }) => self.gather(center, radius, &window),
            Form::Curved => {
                let (center, radius) = match face.is_traced() {
                    true => (instance.bounds.center, instance.bounds.radius),
                    false => object.primitive.cluster(instance, face.part),
                };
                self.gather(center, radius, &window);
            }
        }
    }

    /// The face's runs in a window, each with its row.
    #[inline(never)]
    fn for_each_run(&mut self, window: &Window, visit: &mut dyn FnMut(&mut Self, i32, Run)) {
        let visibility = self.visibility;
        for span in visibility.spans_of(&visibility.narrowed(&self.face, window)) {
            let y = visibility.window.top + i32::from(span.row);
            visit(self, y, span.run().within(window.columns()));
        }
    }
}

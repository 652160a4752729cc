//! Shadows on a large, flat face. Each is a blocker's outline as the light sees it, so the blocker
//! is drawn once more, in another [`View`].

use super::Receiver;
use crate::frame::Placed;
use crate::math::{Number, Plane, Real, Scalar};
use crate::raster::{Coverage, Sides, Target, View, Window};
use crate::render::cover::Pass;
use crate::shape::{Kind, Occluder};

impl<'f, N: Number> Receiver<'_, '_, '_, 'f, N> {
    /// Draws the blockers where they shade a plane in a window.
    #[inline(never)]
    pub(super) fn project_blockers(&mut self, plane: &Plane<N::Real>, window: &Window) {
        let (object, page, light) = (self.view.object, self.view.page, &self.blockers.light.place);
        let is_light_above = plane.at_homogeneous(light)
            > (object.instance.seam * light.w).max(N::Real::power_of_two(-14));
        if !is_light_above {
            return;
        }
        let view = page.camera.view.of_shadows(plane, light);
        let others = self.blockers.others;
        page.frame
            .objects_in(&view, window, others, &mut |blocker| {
                if others.has(blocker.index) && blocker.index != object.index {
                    self.project(blocker, &view, window);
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
        // and their shadow never shows in the crease on the lit side.
        let is_solid = !matches!(blocker.instance.kind, Kind::Flat | Kind::Plane);
        let lift = match sides == Sides::Front && is_solid && !blocker.surrounds_eye {
            true => margin.halved(1),
            false => Scalar::ZERO,
        };
        let holds_light = || {
            self.blockers
                .light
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
        let receiver = &mut *self.receiver;
        if !core::mem::replace(&mut receiver.view.whole.needs_points, true) {
            receiver.view.turn_to(&receiver.face, &|| None);
        }
        let whole = Occluder {
            bounds: self.blocker.instance.bounds,
            node: 0,
            is_sphere: false,
        };
        for (row, run) in coverage.iter() {
            let run = run.within(self.window.columns());
            let (left, right, top) = (run.start, run.end, self.window.top + row as i32);
            if left < right {
                let row = Window {
                    left,
                    right,
                    top,
                    bottom: top + 1,
                };
                receiver.sweep(&[(self.blocker, whole)], &row);
            }
        }
    }
}

//! Cutting flat faces along the lines at which their colours jump, other than shadows: the edges of
//! a chequer's cells, and the outlines of what a mirror shows.

use super::cover::Pass;
use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::Page;
use super::visibility::{Face, Full, Visibility};
use crate::frame::Set;
use crate::math::{Homogeneous, Number, Plane, Scalar};
use crate::raster::{Coverage, Sides, Target, View, Window};
use crate::shape::Kind;
use crate::texture::{CheckerLines, Mapping};

/// Cuts the face in view, which has this plane and this id.
pub type Cut<N> = fn(
    &FaceView<'_, '_, N>,
    &Plane<<N as Number>::Real>,
    usize,
    &mut Visibility<'_>,
) -> Result<(), Full>;

/// Cuts the large, flat faces that have a chequer or a mirror.
pub fn cut_faces<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let (frame, shortcuts) = (page.frame, &page.frame.setting.shortcuts);
    visibility.bound_faces();
    for id in 2..visibility.faces.len() {
        if let Some(face) = visibility.faces.get(id)
            && let Some(object) = frame.objects.get(face.object as usize)
            && (object.scatters || object.mapping != 0)
            && object.instance.kind > Kind::Ellipsoid
            && face.shows()
            && !face.is_small()
        {
            let mut view = FaceView::new(page, object);
            view.whole.needs_points = false;
            view.turn_to(face, &|| None);
            if let Some(plane) = view.is_flat().then(|| view.plane()).flatten() {
                for cut in [shortcuts.cut_mirror, shortcuts.cut_checker]
                    .iter()
                    .flatten()
                {
                    cut(&view, &plane, id, visibility)?;
                }
            }
        }
    }
    Ok(())
}

/// Marks where a mirror shows objects, and where only the background.
pub fn cut_mirror<N: Number>(
    view: &FaceView<'_, '_, N>,
    plane: &Plane<N::Real>,
    id: usize,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let (bsdf, face) = (view.bsdf(), &mut visibility.faces[id]);
    if !bsdf.scatters
        || !bsdf.transmit.is_zero()
        || view.page.frame.setting.image.bounces == 0
        || view.object.may_return(face.side())
    {
        return Ok(());
    }
    face.marks |= Face::MIRRORS_SKY;
    let face = *face;
    let mut image = Image {
        mask: Mask::new(&visibility.window),
        window: visibility.window_of(&face),
    };
    image.draw(view, plane);
    visibility.mark(&face, &image.mask, Face::MIRRORS_OBJECTS)
}

/// Marks the odd cells of a chequer.
pub fn cut_checker<N: Number>(
    view: &FaceView<'_, '_, N>,
    plane: &Plane<N::Real>,
    id: usize,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let Some(
        mapping @ Mapping {
            beneath: Some(beneath),
            ..
        },
    ) = view.page.frame.mapping(view.object)
    else {
        return Ok(());
    };
    let depth = beneath
        .cast::<N::Real>()
        .halved(if N::FIXED_POINT { 3 } else { 0 })
        + view.object.instance.seam.times(2);
    let lines = CheckerLines::new(
        mapping,
        &view.page.camera.points_on(plane),
        &view.side.normal(plane.normal).scale(-depth),
    );
    let (face, top) = (visibility.faces[id], visibility.window.top);
    visibility.cut(&face, u16::MAX, Face::ODD, &|row, run, found| {
        lines.odd_runs(top + row as i32, run, found)
    })
}

/// The samples of a flat mirror that show an object.
struct Image {
    mask: Mask,
    window: Window,
}

impl Image {
    /// The mirror's rays all come from the eye's own mirror image. So objects appear in it where
    /// they would cast a shadow from there.
    #[inline(never)]
    fn draw<N: Number>(&mut self, mirror: &FaceView<'_, '_, N>, plane: &Plane<N::Real>) {
        let (Page { frame, camera, .. }, own) = (mirror.page, mirror.object);
        let height = plane.at_homogeneous(&camera.view.eye);
        let eye = Homogeneous {
            xyz: camera
                .view
                .eye
                .xyz
                .add_scaled(&plane.normal, -height - height),
            ..camera.view.eye
        };
        let (mut view, window) = (camera.view.of_shadows(plane, &eye), self.window);
        (view.depths[1], view.is_mirrored) = (View::endless(), !view.is_mirrored);
        frame.objects_in(&view, &window, Set::ALL, &mut |object| {
            if object.index != own.index {
                let pass = Pass {
                    view: &view,
                    window: &window,
                    sides: if object.surrounds_eye {
                        Sides::Both
                    } else {
                        Sides::Front
                    },
                    starts_inside: object.surrounds_eye,
                    is_shadow: true,
                    margin: object.instance.seam + own.instance.seam,
                    lift: Scalar::ZERO,
                };
                object.draw(&pass, self);
            }
        });
    }
}

impl Target for Image {
    fn take(&mut self, _: u32, coverage: &Coverage) {
        self.trace(coverage);
    }

    /// Each of these samples will have its ray followed anyway.
    fn trace(&mut self, coverage: &Coverage) {
        for (row, run) in coverage.iter() {
            let run = run.within(self.window.columns());
            if !run.is_empty() {
                self.mask.add(self.window.top + row as i32, run);
            }
        }
    }
}

//! The code of the stages that only some scenes need.

use super::cuts::{self, Cut};
use super::depth::{DepthTest, Nearer};
use super::pipeline::Page;
use super::shade::{Lighting, Matte, OneColor, PlainFlat, PlainSphere, Shader, one_color};
use super::shadow::{self, Packets};
use super::visibility::{Full, Visibility};
use crate::linking::Renderer;
use crate::math::Number;

type Stage<N> = fn(&Page<'_, '_, N>, &mut Visibility<'_>) -> Result<(), Full>;

/// Hands on a lean shader for some lighting.
pub type Lend<N> = fn(&Lighting<'_, '_, N>, &mut dyn FnMut(&dyn Shader));

/// See [`Renderer`].
#[derive(Clone, Copy, Debug)]
pub struct Shortcuts<N: Number> {
    /// A lone, convex shape needs neither of these.
    pub(super) nearer: Option<Nearer<N>>,
    pub(super) find_shadows: Option<Stage<N>>,
    pub(super) packets: Option<&'static Packets<N>>,
    pub(super) cut_faces: Option<Stage<N>>,
    pub(super) cut_checker: Option<Cut<N>>,
    pub(super) cut_mirror: Option<Cut<N>>,
    pub(super) sphere: Option<Lend<N>>,
    pub(super) flat: Option<Lend<N>>,
    pub(super) matte: Option<Lend<N>>,
    pub(super) one_color: Option<OneColor<N>>,
}

impl<N: Number> Renderer for N {
    type Shortcuts = Shortcuts<N>;

    const NO_SHORTCUTS: Shortcuts<N> = Shortcuts {
        nearer: None,
        find_shadows: None,
        packets: None,
        cut_faces: None,
        cut_checker: None,
        cut_mirror: None,
        sphere: None,
        flat: None,
        matte: None,
        one_color: None,
    };

    fn add_pairs(table: &mut Shortcuts<N>) {
        table.nearer = Some(|test, new, old, window, row, run| {
            DepthTest::nearer(test, new, old, window, row, run)
        });
        table.find_shadows = Some(shadow::find_shadows);
    }

    fn add_spheres(table: &mut Shortcuts<N>) {
        table.sphere = Some(|lighting, paint| paint(&PlainSphere(lighting)));
    }

    fn add_flat_faces(table: &mut Shortcuts<N>) {
        table.flat = Some(|lighting, paint| paint(&PlainFlat(lighting)));
    }

    fn add_meshes(table: &mut Shortcuts<N>) {
        Self::add_pairs(table);
        Self::add_flat_faces(table);
        table.packets = Some(Packets::CODE);
        table.one_color = Some(one_color);
        table.matte = Some(|lighting, paint| paint(&Matte(lighting)));
    }

    fn add_checkers(table: &mut Shortcuts<N>) {
        table.cut_faces = Some(cuts::cut_faces);
        table.cut_checker = Some(cuts::cut_checker);
    }

    fn add_mirrors(table: &mut Shortcuts<N>) {
        table.cut_faces = Some(cuts::cut_faces);
        table.cut_mirror = Some(cuts::cut_mirror);
    }
}

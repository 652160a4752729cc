//! What a face's lights and material ask for, and so how it is painted.

use super::lighting::Lighting;
use super::tolerance::{Change, Tolerance};
use crate::math::{Number, Scalar, Unit};
use crate::render::pipeline::{Page, Quality};
use crate::render::shadow::LIGHTS;
use crate::shape::Form;

/// What the lights of a frame ask of every face.
pub struct Demands {
    /// A bit for each light, and for each that comes from a point, and so from another direction at
    /// each sample. The last bit stands for all further ones.
    pub lights: u32,
    pub lamps: u32,
    has_spots: bool,
    /// Some light has no bit among a face's marks.
    pub has_shadow_rays: bool,
    /// There is none of those, nor any light that falls off, nor an exposure.
    pub is_plain: bool,
}

impl Demands {
    #[inline(always)]
    pub fn of<N: Number>(page: &Page<'_, '_, N>) -> Self {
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
pub struct Plan {
    /// A number that the flat pieces of an object share if they are painted in the same way, or 0.
    pub kind: u32,
    pub change: Change,
    pub is_plain: bool,
    /// Whether it is [`Matte`](super::matte::Matte) under those lights that leave it so.
    pub may_be_matte: bool,
    pub tolerance: Option<Tolerance>,
}

impl Plan {
    pub const NONE: Self = Self {
        kind: 0,
        change: Change::Any,
        is_plain: false,
        may_be_matte: false,
        tolerance: None,
    };
}

impl<N: Number> Lighting<'_, '_, N> {
    /// Makes itself ready for pieces of this `kind` of the face in view.
    #[inline(never)]
    pub(super) fn plan(&mut self, kind: u32, is_small: bool, demands: &Demands) -> Plan {
        let (page, bsdf, whole) = (self.view.page, self.view.bsdf(), &self.view.whole);
        let (setting, is_flat) = (page.frame.setting, self.view.is_flat());
        // A chequer on a large, flat face has been cut into pieces.
        let is_cut = is_flat && !is_small && whole.paint.is_none();
        let mapping = (page.frame.mapping(self.view.object))
            .filter(|mapping| !(is_cut && mapping.cutter.is_some()));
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

        let (mut tolerance, is_exact) = (
            // A mesh's texels are as quick to look up as to guess.
            (change.tolerance(page.quality)).filter(|_| whole.paint.is_none()),
            page.quality == Quality::Exact,
        );
        if let Some(tolerance) = &mut tolerance {
            if is_exact && is_flat && demands.lamps != 0 && !page.camera.is_parallel {
                (tolerance.minds_horizon, tolerance.likeness) = (true, 0);
            }
            if bsdf.is_shiny && change == Change::Smooth {
                // Between samples that are δ apart the second difference is δ², and the highlight's
                // radius is √(2 - 2 × cutoff).
                let size = (N::Unit::ONE - bsdf.highlight.cutoff.max(Scalar::ZERO)).to_q15() >> 2;
                tolerance.highlight = (size >> u32::from(is_exact)).max(1);
            }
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

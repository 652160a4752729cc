//! Facets: flat faces so small beside their distance from the lamps that one colour does for each.

use super::lighting::Lighting;
use super::painter::Painter;
use super::tolerance::Band;
use crate::integrator::{Surface, Trail};
use crate::math::{Level, Number, Rgb, Scalar};
use crate::pixel::Linear;
use crate::render::pipeline::Quality;

/// [`one_color`].
pub type OneColor<N> = fn(&Lighting<'_, '_, N>, &Painter<'_>) -> Option<Linear>;

/// The colour in the middle of a plain face that has no gradients and mirrors nothing, if that is
/// certain to be within the tolerance all over it.
pub fn one_color<N: Number>(
    lighting: &Lighting<'_, '_, N>,
    painter: &Painter<'_>,
) -> Option<Linear> {
    let (view, object) = (&lighting.view, lighting.view.object);
    let (frame, camera) = (view.page.frame, view.page.camera);
    let (point, radius) = object.primitive.cluster(&object.instance, view.part);
    // The angle through which the way to something at this distance turns, and so any cosine with it.
    let swing = |distance: N| (radius < distance.halved(3)).then(|| radius.share_of(distance));

    let (mut change, mut widest) = (Rgb::BLACK, N::Unit::ZERO);
    for (index, light) in (0..).zip(frame.lights) {
        if !light.is_distant && lighting.shadows.blocked.unbounded_shr(index) & 1 == 0 {
            let swing = swing(light.seen_from(point).1)?;
            change += light.color.map(Scalar::abs) * N::level(swing);
            widest = widest.max(swing);
        }
    }
    let mut direction = camera.forward;
    if !camera.is_parallel && view.bsdf().is_shiny {
        let distance;
        (direction, distance) = N::normalize(point);
        widest = widest + swing(distance)?;
    }

    let (surface, mut trail) = (
        Surface {
            point,
            ..view.uniform()
        },
        Trail::START,
    );
    let light = frame.lit(
        &surface,
        surface.mirrored(direction),
        lighting.shadows,
        &mut trail,
    );
    let color = frame.develop::<true>(light, &mut 0);
    let steps = if view.page.quality == Quality::Exact {
        2
    } else {
        16
    };
    let mut band = Band::new(painter.steps_at(color), steps);
    let change = surface.albedo.zip(change, |albedo, change| {
        albedo.abs() * change.min(Level::ONE)
    });
    band.admit_gap(frame.develop::<true>(change, &mut 0), Linear::BLACK);
    (band.holds() && trail.from_highlight > widest).then_some(color)
}

//! What an orthographic camera does differently.

use super::{CameraModel, Film};
use crate::math::{Affine, Number, Plane, REACH, Real, Scalar, Space, Unit};
use crate::shape::{Instance, Kind};

/// The code for parallel rays.
#[derive(Clone, Copy)]
pub struct Parallel<N: Number> {
    pub(super) aim: Aim<N>,
    pub cuts: Cuts<N>,
}

type Aim<N> = fn(&mut CameraModel<N>, &Film<N>, &Space<<N as Number>::Real>, [i32; 2]);
type Cuts<N> = fn(&Film<N>, &Space<<N as Number>::Real>, &Instance<N>) -> bool;

impl<N: Number> Parallel<N> {
    pub(super) const CODE: Self = Self { aim, cuts };
}

/// Works out the rays in a blank model.
fn aim<N: Number>(
    model: &mut CameraModel<N>,
    film: &Film<N>,
    space: &Space<N::Real>,
    samples: [i32; 2],
) {
    let ahead = film.axes[2];
    let bits = (27 - (film.reach() * space.scale).octave()).clamp(0, 30);
    model.lay_out(film, samples, space.scale, bits);
    let [across, down, origin] = model.film;
    let axes = [across, down, ahead];
    model.look_along(&Affine { axes, origin });

    let view = &mut model.view;
    view.rows[2] = Plane {
        offset: Unit::ONE,
        ..Plane::ZERO
    };
    view.eye.xyz = -ahead;
    view.depths[0] = (space.point(&film.eye).dot(ahead)).max(-REACH.cast::<N::Real>());
    (model.is_parallel, model.forward, model.near) = (true, ahead.cast(), view.depths[0].cast());
}

/// Whether the film may cut through an object.
fn cuts<N: Number>(film: &Film<N>, space: &Space<N::Real>, instance: &Instance<N>) -> bool {
    let (eye, center) = (space.point(&film.eye), &instance.to_world.origin);
    let size = (film.axes[0].max_abs() + film.axes[1].max_abs()) * space.scale;
    !matches!(instance.kind, Kind::Flat | Kind::Plane)
        && Plane::through(&eye, film.axes[2]).at(center).abs() < instance.reach_along(&film.axes[2])
        && center.less(&eye).normalized().1 < size + instance.bounds.radius.cast()
}

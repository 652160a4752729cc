//! Boxes.

use super::{FaceLook, Facet, Fit, Form, Geometry, Instance, Kind, Look, Primitive, Shape};
use crate::bvh::Steps;
use crate::error::Fault;
use crate::math::{Affine, Homogeneous, Number, Point3, Scalar, Unit, Vec3, Vector};
use crate::raster::{Project, Raster, Vertex};
use crate::ray::{Crossing, Query};

/// A box along the axes. Turn it with [`Object::with_transform`](crate::Object::with_transform).
///
/// ```
/// # use embedded_raytracer::{Cuboid, Object, Point3};
/// const CRATE: Object = Object::solid(&Cuboid::new(Point3::ZERO, Point3::new(2.0, 1.0, 1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid {
    min: Point3,
    max: Point3,
}

impl Cuboid {
    /// The box between two opposite corners. `max` must be beyond `min` on every axis.
    pub const fn new(min: Point3, max: Point3) -> Self {
        Self { min, max }
    }
}

impl<N: Number> Shape<N> for Cuboid {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        fit(&[self.min, self.max, Vec3::ZERO])
    }
}

impl<N: Number> Geometry<'_, N> {
    pub const fn cuboid(min: Point3, max: Point3) -> Self {
        Self::Inline([min, max, Vec3::ZERO], fit)
    }
}

fn fit<N: Number>([min, max, _]: &[Vec3; 3]) -> Result<Fit<'static, N>, Fault> {
    let min = Fault::finite(min, "min")?;
    let half = Fault::finite::<N::Real>(max, "max")?
        .less(&min)
        .scale(N::Real::ONE.halved(1));
    for size in half.to_array() {
        Fault::positive::<N::Real>(size.to_f32(), "max - min")?;
    }
    Ok(Fit::new(
        &Cube,
        Kind::Convex,
        min,
        Affine::aligned(half, half),
    ))
}

/// The whole cube. Its parts are its faces: twice the axis, plus 1 for the face at -1.
struct Cube;

/// The corners of each face, counter-clockwise from outside. Bit i of a corner is its side of axis i.
const FACES: [[u8; 4]; 6] = [
    [1, 3, 7, 5],
    [0, 4, 6, 2],
    [2, 6, 7, 3],
    [0, 1, 5, 4],
    [4, 5, 7, 6],
    [0, 2, 3, 1],
];

#[inline(always)]
fn corner(index: u8) -> Steps {
    Steps::new(0, 1, 2).map(|axis| (i32::from(index >> axis & 1) << 16) - (1 << 15))
}

/// Draws the cube's faces, and calls `drawn` after each.
#[inline(always)]
pub fn draw_faces<N: Number>(
    instance: &Instance<N>,
    raster: &mut Raster<'_, N>,
    drawn: impl Fn(&mut Raster<'_, N>, u32),
) {
    if raster.is_flush(&Vector::splat(Unit::ONE)) {
        return;
    }
    let projection = raster.projection();
    let mut vertices = [Vertex::default(); 8];
    for (index, vertex) in (0..).zip(&mut vertices) {
        *vertex = projection.vertex::<N>(corner(index));
    }
    for (face, &[a, b, c, d]) in (0..).zip(&FACES) {
        let at = |index: u8| &vertices[usize::from(index) % 8];
        if raster.polygon(
            &projection,
            &instance.to_world,
            [at(a), at(b), at(c), at(d)],
            (raster.sides, None),
            || [corner(a), corner(b), corner(c), corner(d)],
        ) {
            drawn(raster, face);
        }
    }
}

#[inline(always)]
fn normal<N: Number>(instance: &Instance<N>, face: u32) -> Vector<N::Unit> {
    let normal = instance.normals[(face as usize / 2).min(2)];
    if face & 1 == 0 { normal } else { -normal }
}

impl<N: Number> Primitive<N> for Cube {
    fn hit(&self, instance: &Instance<N>, _: u32, query: &Query<N>) -> Option<Crossing<N>> {
        let [entry, exit] = instance.slabs(&instance.aligned(&query.ray), N::ZERO)?;
        query.through(entry, exit, instance.slack)
    }

    fn look(&self, instance: &Instance<N>, face: u32, _: Vector<N>, look: &mut Look<N>) {
        look.normal = normal(instance, face);
    }

    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        draw_faces(instance, raster, |raster, face| raster.emit(face));
    }

    fn face(&self, instance: &Instance<N>, part: u32, _: Project<'_>, face: &mut FaceLook<'_, N>) {
        face.look.normal = normal(instance, part);
        face.form = Form::Flat(
            instance.bounds.center
                + face
                    .look
                    .normal
                    .with_length(instance.half[(part as usize / 2).min(2)]),
        );
    }

    fn facet(
        &self,
        instance: &Instance<N>,
        face: u32,
        _: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        Some(instance.flat_facet(
            face as usize / 2,
            if face & 1 == 0 {
                Unit::ONE
            } else {
                -N::Real::ONE
            },
        ))
    }
}

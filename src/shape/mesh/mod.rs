//! Triangle meshes, drawn in place from their baked bytes.

mod bake;
mod closed;
mod cover;
mod face;
mod hit;
mod leaf;
mod normal;
mod packet;
mod paint;

pub use bake::{Face, PaintedFace};
pub use face::{Grid, MeshFace, Points};
use leaf::{Leaf, Section};
use normal::Normal;
pub use paint::CornerPaint;
use paint::Painter;

use super::blob::Blob;
use super::{FaceLook, Facet, Fit, Form, Instance, Kind, Look, Primitive, Shape};
use crate::bvh::{Bounds, Steps, field};
use crate::error::Fault;
use crate::math::{Homogeneous, Number, Plane, Real, Rgb, Scalar, Side, Unit, Vector};
use crate::raster::{Gradient, Project, Projection, Raster, View, Window};
use crate::ray::{Crossing, Query};
use crate::texture::{PaletteImage, level};

/// A triangle mesh with its hierarchy, read in place from flash. It takes no RAM, and any number
/// of objects can share it, each with its own transform.
///
/// `raytrace bake` makes the bytes from a model file. A program can
/// also make them itself:
///
/// ```
/// use embedded_raytracer::{Face, Mesh, Object, Point3};
///
/// let [o, x, y, z] = [Point3::ZERO, Point3::X, Point3::Y, Point3::Z];
/// let faces = [Face::new(x, y, z), Face::new(o, y, x), Face::new(o, z, y), Face::new(o, x, z)];
/// let mut buffer = vec![0; Mesh::room(faces.len())];
/// let pyramid = Mesh::new(Mesh::bake(&faces, &[], &mut buffer)?);
/// let object: Object = Object::solid(&pyramid);
/// # Ok::<(), embedded_raytracer::BakeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    blob: Blob<'a>,
    painter: Option<Painter<'a>>,
}

/// Of two faces that coincide, the one with the later colour shows, and then a front.
#[inline(always)]
fn rank(leaf: &Leaf<'_>, face: u32, side: Side) -> u32 {
    2 * u32::from(leaf.color(face)) + u32::from(side == Side::Outside)
}

impl<'a> Mesh<'a> {
    /// Wraps baked bytes. If they are not a whole mesh of this version, preparing a frame says so.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self {
            blob: Blob::new(bytes, bake::SIGNATURE),
            painter: None,
        }
    }

    /// Shows the vertex colours and the textures of [`PaintedFace`]s, whose indices refer to
    /// `images`. Without this a mesh shows only the colours of its faces.
    pub const fn painted(mut self, images: &'a [PaletteImage<'a>]) -> Self {
        self.painter = Some(Painter::new(images));
        self
    }

    /// The leaf of a part, the face's number in it, and the face's first three vertices. A part is
    /// 16 times the index of its leaf's node, plus that number.
    #[inline(always)]
    fn locate(&self, part: u32) -> Option<(Leaf<'a>, u32, [usize; 3])> {
        let MeshFace { leaf, number } = self.face_of(part)?;
        Some((leaf, number, leaf.triangle(number)?))
    }

    /// Fills in what is the same all over a face.
    #[inline(always)]
    fn plain_look<N: Number>(
        &self,
        instance: &Instance<N>,
        leaf: &Leaf<'_>,
        face: u32,
        look: &mut Look<N>,
    ) {
        look.normal = instance.normal(leaf.normal(face).direction());
        if let Some(color) = self
            .blob
            .table
            .get(6 * usize::from(leaf.color(face))..)
            .and_then(<[u8]>::first_chunk::<6>)
        {
            look.albedo = Rgb::new(0, 1, 2).map(|channel| level(field(color, channel)));
        }
    }

    /// Fills in what varies across a face.
    #[inline(never)]
    fn gradients<N: Number>(
        &self,
        instance: &Instance<N>,
        part: u32,
        projection: &Projection,
        whole: &mut FaceLook<'a, N>,
    ) {
        let Some((leaf, face, [a, b, c])) = self.locate(part) else {
            return;
        };
        let paint = self.corner_paint(&leaf, face);
        if whole.is_smooth || paint.is_some() {
            let weights =
                Gradient::weights::<N>(projection, &[leaf.point(a), leaf.point(b), leaf.point(c)]);
            if let Some(paint) = paint {
                whole.paint = Some((weights, paint));
            }
            if whole.is_smooth {
                let normals = leaf.section(Section::VertexNormals);
                let at = |vertex: usize| vertex_normal(instance, normals, vertex).map(Unit::to_q15);
                whole.normals = Some(weights.blend(&[at(a), at(b), at(c)]));
            }
        }
    }

    #[inline(always)]
    fn corner_paint(&self, leaf: &Leaf<'_>, face: u32) -> Option<CornerPaint<'a>> {
        self.painter.as_ref()?.corners(leaf, face)
    }
}

/// The unit normal at a vertex of a smooth leaf.
#[inline(never)]
fn vertex_normal<N: Number>(
    instance: &Instance<N>,
    normals: &[[u8; 4]],
    vertex: usize,
) -> Vector<N::Unit> {
    instance.normal(Normal(normals.get(vertex).copied().unwrap_or_default()).direction())
}

#[inline(never)]
fn own_point<R: Real>(point: Steps) -> Vector<R> {
    point.map(Unit::from_q15)
}

impl<N: Number> Shape<N> for Mesh<'_> {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        // Corners were rounded to the grid.
        Ok(Fit {
            error: N::Real::power_of_two(-15),
            ..self.blob.fit(self, Kind::Mesh)?
        })
    }
}

impl<N: Number> Primitive<N> for Mesh<'_> {
    fn hit(&self, instance: &Instance<N>, node: u32, query: &Query<N>) -> Option<Crossing<N>> {
        self.closest(instance, node, query)
    }

    fn look(&self, instance: &Instance<N>, part: u32, point: Vector<N>, look: &mut Look<N>) {
        let Some((leaf, face, [a, b, c])) = self.locate(part) else {
            return;
        };
        self.plain_look(instance, &leaf, face, look);
        let (normals, paint) = (
            leaf.section(Section::VertexNormals),
            self.corner_paint(&leaf, face),
        );
        if normals.is_empty() && paint.is_none() {
            return;
        }
        // Each corner weighs as much as the triangle that the point makes with the other two.
        let first = leaf.point(a);
        let (u, v) = (
            own_point::<N::Real>(leaf.point(b) - first),
            own_point(leaf.point(c) - first),
        );
        let (way, area) = (
            instance.own_point(point).less(&own_point(first)),
            N::Real::cross(&u, &v),
        );
        let share =
            |part: Vector<N::Real>| (part.dot(area) / area.dot(area)).to_q15().clamp(0, 1 << 15);
        let second = share(N::Real::cross(&way, &v));
        let third = share(N::Real::cross(&u, &way)).min((1 << 15) - second);
        let weights = Steps::new((1 << 15) - second - third, second, third);
        if !normals.is_empty() {
            let part = |vertex, weight: i32| {
                vertex_normal(instance, normals, vertex).with_length(N::from_i32(weight << 10))
            };
            let blend = part(a, weights.x) + part(b, weights.y) + part(c, weights.z);
            look.smooth_normal = (blend != Vector::ZERO).then(|| N::normalize(blend).0);
        }
        if let Some(paint) = paint {
            look.albedo *= paint.at::<N>(weights.map(|weight| weight << 7));
        }
    }

    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        self.draw(instance, raster);
    }

    /// After Newell, Newell and Sancha (1972): one face lies wholly to one side of the other's plane.
    fn is_nearer(&self, own: (u32, Side), other: (u32, Side)) -> Option<bool> {
        let (face, rival) = (self.face_of(own.0)?, self.face_of(other.0)?);
        let is_before_rival = face.side_of(&rival).map(|side| side == other.1);
        is_before_rival.or_else(|| rival.side_of(&face).map(|side| side != own.1))
    }

    fn projection(
        &self,
        instance: &Instance<N>,
        view: &View<N::Real>,
        window: &Window,
    ) -> Option<Projection> {
        let mut view = *view;
        view.enter(&instance.to_world);
        Some(Projection::new(&view, window, view.depths[0]))
    }

    fn face<'f>(
        &'f self,
        instance: &Instance<N>,
        part: u32,
        project: Project<'_>,
        whole: &mut FaceLook<'f, N>,
    ) {
        let Some((leaf, face, corners)) = self.locate(part) else {
            return;
        };
        whole.is_smooth = leaf.has(Section::VertexNormals);
        if (whole.is_smooth || self.painter.is_some())
            && let Some(projection) = project()
        {
            self.gradients(instance, part, projection, whole);
        }
        self.plain_look(instance, &leaf, face, &mut whole.look);
        whole.form = Form::Flat(match whole.needs_points {
            true => instance
                .to_world
                .point(&own_point(leaf.point(corners[0])))
                .cast(),
            false => Vector::ZERO,
        });
    }

    fn facet(
        &self,
        instance: &Instance<N>,
        part: u32,
        eye: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        let (leaf, face, [a, b, c]) = self.locate(part)?;
        let (a, b, c) = (leaf.point(a), leaf.point(b), leaf.point(c));
        let to_world = &instance.to_world;
        let normal = N::Real::cross(
            &to_world.vector(&own_point(b - a)),
            &to_world.vector(&own_point(c - a)),
        )
        .normalized()
        .0;
        let center = to_world.point(&own_point(a + a + b + c).scale(N::Real::ONE.halved(2)));
        let plane = Plane::through(&center, normal);
        let side = if plane.at_homogeneous(eye).is_negative() == instance.is_mirrored {
            Side::Outside
        } else {
            Side::Inside
        };
        Some(Facet {
            plane,
            bulge: Scalar::ZERO,
            center,
            rank: rank(&leaf, face, side),
        })
    }

    fn cluster(&self, instance: &Instance<N>, part: u32) -> (Vector<N>, N) {
        let Some((leaf, face, _)) = self.locate(part) else {
            return (instance.bounds.center, instance.bounds.radius);
        };
        let bounds = Bounds::around(
            leaf.corners(face)
                .iter()
                .map(|&corner| Bounds::point(leaf.point(corner))),
        );
        let (center, radius) =
            instance.ball_around(&own_point(bounds.center), Unit::from_q15(bounds.radius()));
        (center.cast(), radius.cast::<N>().confined())
    }

    fn share_a_corner(&self, part: u32, other: u32) -> bool {
        let (Some((leaf, _, own)), Some((next, _, others))) =
            (self.locate(part), self.locate(other))
        else {
            return false;
        };
        own.iter().any(|&a| {
            others
                .iter()
                .any(|&b| leaf.vertices.get(a) == next.vertices.get(b))
        })
    }

    fn lifted(
        &self,
        instance: &Instance<N>,
        part: u32,
        side: Side,
        point: Vector<N>,
    ) -> Option<Vector<N>> {
        let (face, mut corners) = (self.face_of(part)?, Points::new());
        Grid::new(instance).place(&face, &mut corners);
        Some(face
            .bulge(instance, &corners, side)?
            .lift(face.normal(instance))(point))
    }

    fn as_mesh(&self) -> Option<&Mesh<'_>> {
        Some(self)
    }

    fn may_contain(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        instance.may_contain(point) && self.encloses(instance, point)
    }
}

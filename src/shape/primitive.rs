//! What the renderer asks of a shape.

use core::fmt;

use super::instance::Settle;
use super::{CornerPaint, Ellipsoid, Instance, Mesh};
use crate::error::Fault;
use crate::linking::{AddShortcuts, Renderer};
use crate::material::{Bsdf, Optics};
use crate::math::{
    Affine, Homogeneous, Number, Plane, Ray, Rgb, Scalar, Side, Sphere, Unit, Vec3, Vector,
};
use crate::raster::{Gradient, Project, Projection, Raster, View, Window};
use crate::ray::{Beam, Crossing, Query};

/// What [`Object::solid`](crate::Object::solid) takes: a shape that lives in the cube from -1 to
/// 1 of its own space.
///
/// To add a shape of your own, implement [`CubeShape`](crate::CubeShape), which gives it this
/// trait in every number type.
pub trait Shape<N: Number>: Sync {
    /// Where the cube lies in the scene, before the object's transform, or what is wrong with the
    /// shape's own values.
    #[doc(hidden)]
    fn fit(&self) -> Result<Fit<'_, N>, Fault>;
}

impl<N: Number> fmt::Debug for dyn Shape<N> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shape")
    }
}

/// An object's shape. Only its constructor names its code, so a firmware links just the shapes
/// that it uses.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a, N: Number> {
    /// A shape of a few numbers, held in place, and the function that reads them.
    Inline([Vec3; 3], FitNumbers<N>),
    /// The same for a sphere.
    Sphere([Vec3; 3], FitNumbers<N>),
    Borrowed(&'a dyn Shape<N>),
}

type FitNumbers<N> = fn(&[Vec3; 3]) -> Result<Fit<'static, N>, Fault>;

impl<'a, N: Number> Geometry<'a, N> {
    #[inline(always)]
    pub fn fit(&self) -> Result<Fit<'a, N>, Fault> {
        match *self {
            Self::Inline(ref numbers, fit) | Self::Sphere(ref numbers, fit) => fit(numbers),
            Self::Borrowed(shape) => shape.fit(),
        }
    }
}

/// What the renderer may take for granted about a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It is the ball that fills its cube, and the cube is not stretched.
    Sphere,
    /// It is that ball, in any cube.
    Ellipsoid,
    /// No ray that leaves its outside meets it again.
    Convex,
    /// It lies in the square z = 0.
    Flat,
    /// It is the whole plane z = 0.
    Plane,
    /// It is many flat faces, in a BVH.
    Mesh,
    /// It is many balls, in a BVH.
    Group,
    /// Nothing.
    Any,
}

/// A shape, checked and put in its cube.
pub struct Fit<'a, N: Number> {
    pub primitive: &'a dyn Primitive<N>,
    pub kind: Kind,
    /// A point of the scene that the user gave, and the cube as seen from there. Kept apart, they
    /// lose no bits in a scene that lies far from the origin.
    pub anchor: Vector<N::Real>,
    pub cube: Affine<N::Real>,
    /// How much of each axis of the cube it takes up.
    pub extent: Vector<N::Real>,
    /// How far its surface may be from where it was meant to be, as a share of the cube.
    pub error: N::Real,
    /// Whether it depends on nothing that can change while it is borrowed, such as an atomic.
    pub is_constant: bool,
    /// What its parts need, if one has a material of its own that reflects or transmits.
    pub(crate) optics: Option<&'static Optics<N>>,
    /// What a sphere needs if a transform stretches it.
    pub(crate) ellipsoid: Option<&'static Ellipsoid<N>>,
    pub(crate) add_shortcuts: AddShortcuts<N>,
    /// What its kind needs done to the cube in working space.
    pub settle: Option<Settle<N::Real>>,
}

impl<'a, N: Number> Fit<'a, N> {
    #[inline(always)]
    pub fn new(
        primitive: &'a dyn Primitive<N>,
        kind: Kind,
        anchor: Vector<N::Real>,
        cube: Affine<N::Real>,
    ) -> Self {
        let mut extent = Vector::splat(Unit::ONE);
        if matches!(kind, Kind::Flat | Kind::Plane) {
            extent.z = Scalar::ZERO;
        }
        Self {
            primitive,
            kind,
            anchor,
            cube,
            extent,
            error: Scalar::ZERO,
            is_constant: true,
            optics: None,
            ellipsoid: None,
            // The kind is a constant wherever this is inlined, so only one of these is named.
            add_shortcuts: match kind {
                Kind::Sphere | Kind::Ellipsoid => N::add_spheres,
                Kind::Convex | Kind::Flat | Kind::Plane => N::add_flat_faces,
                Kind::Mesh => N::add_meshes,
                Kind::Group => |table| {
                    N::add_spheres(table);
                    N::add_pairs(table);
                },
                Kind::Any => N::add_pairs,
            },
            settle: Instance::<N>::settle_for(kind),
        }
    }
}

/// A shape in its cube.
///
/// The first three methods make a plain ray tracer, and define the picture. The rest find the same
/// for many rays at once. `node` is a subtree of the shape's BVH, where 0 is the whole shape.
pub trait Primitive<N: Number>: Sync {
    /// The crossing that `query` asks for.
    fn hit(&self, instance: &Instance<N>, node: u32, query: &Query<N>) -> Option<Crossing<N>>;

    /// Fills in what the surface is like at a point of a part.
    fn look(&self, instance: &Instance<N>, part: u32, point: Vector<N>, look: &mut Look<N>);

    /// Whether a flat shape has this point of its plane.
    fn covers(&self, _: &Instance<N>, _point: Vector<N>) -> bool {
        true
    }

    /// Where the shadow rays of a point on one side of a smooth part start.
    fn lifted(&self, _: &Instance<N>, _part: u32, _: Side, _: Vector<N>) -> Option<Vector<N>> {
        None
    }

    /// Draws its parts.
    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>);

    /// Whether one part is in front of another wherever both show these sides, if that is quick to tell.
    fn is_nearer(&self, _own: (u32, Side), _other: (u32, Side)) -> Option<bool> {
        None
    }

    /// The projection that [`face`](Self::face) needs for what varies across a part, if it has any such.
    fn projection(&self, _: &Instance<N>, _: &View<N::Real>, _: &Window) -> Option<Projection> {
        None
    }

    /// Fills in what all of a part that it has drawn is like. Unless it can `project`, smooth
    /// normals and paint are left out.
    fn face<'a>(
        &'a self,
        _: &Instance<N>,
        _part: u32,
        _project: Project<'_>,
        _: &mut FaceLook<'a, N>,
    ) {
    }

    /// The slab that holds what `eye` sees of a part that it has drawn.
    fn facet(
        &self,
        _: &Instance<N>,
        _part: u32,
        _eye: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        None
    }

    /// The distance to a curved part along a ray that it was drawn for, and the cosine
    /// there. Rounding may make such a ray just miss, and then it is taken to graze the part.
    fn graze(&self, _: &Instance<N>, _part: u32, _: &Ray<N>) -> Option<(N, N::Unit)> {
        None
    }

    /// The centre and the radius of a ball around a part.
    fn cluster(&self, instance: &Instance<N>, _part: u32) -> (Vector<N>, N) {
        (instance.bounds.center, instance.bounds.radius)
    }

    /// The mesh that it is, if it is one.
    fn as_mesh(&self) -> Option<&Mesh<'_>> {
        None
    }

    /// Whether two flat parts have a corner in common.
    fn share_a_corner(&self, _part: u32, _other: u32) -> bool {
        false
    }

    /// Gives `found` the subtrees that may block a beam.
    fn occluders(&self, instance: &Instance<N>, _: &Beam<N>, found: &mut dyn FnMut(Occluder<N>)) {
        found(Occluder {
            bounds: instance.bounds,
            node: 0,
            is_sphere: false,
        });
    }

    /// Whether a point may be within the solid, so that it sees the backs of faces.
    fn may_contain(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        instance.may_contain(point)
    }
}

impl<N: Number> fmt::Debug for dyn Primitive<N> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Primitive")
    }
}

/// What stands in storage that holds no object yet.
pub struct Nothing;

impl<N: Number> Primitive<N> for Nothing {
    fn hit(&self, _: &Instance<N>, _: u32, _: &Query<N>) -> Option<Crossing<N>> {
        None
    }

    fn look(&self, _: &Instance<N>, _: u32, _: Vector<N>, _: &mut Look<N>) {}

    fn cover(&self, _: &Instance<N>, _: &mut Raster<'_, N>) {}

    fn may_contain(&self, _: &Instance<N>, _: Vector<N>) -> bool {
        false
    }
}

/// What a surface is like at one point.
// With `bsdf` last, making one without it copies no unused bytes.
#[repr(C)]
pub struct Look<N: Number> {
    /// The true outward normal.
    pub normal: Vector<N::Unit>,
    /// The outward normal to shade with, where that differs.
    pub smooth_normal: Option<Vector<N::Unit>>,
    /// Starts as the colour of the object's material.
    pub albedo: Rgb<N::Level>,
    /// Replaces the rest of that material.
    pub bsdf: Option<Bsdf<N>>,
}

impl<N: Number> Look<N> {
    #[inline(always)]
    pub const fn new(albedo: Rgb<N::Level>) -> Self {
        Self {
            normal: Vector::ZERO,
            smooth_normal: None,
            albedo,
            bsdf: None,
        }
    }
}

/// How the points and normals of a part follow from the rays that meet it.
#[derive(Clone, Copy)]
pub enum Form<N: Number> {
    /// It lies in the plane through this point, at right angles to the look's normal.
    Flat(Vector<N>),
    Sphere(Sphere<N>),
    /// A sphere that is seen from near its surface.
    Ground(Sphere<N>),
    /// The shape has to be asked for each ray.
    Curved,
}

/// What a whole part is like.
pub struct FaceLook<'a, N: Number> {
    /// Whether the point of a flat form is wanted. It is known before the shape is asked.
    pub needs_points: bool,
    /// Whether it is flat, but shaded as if it were curved.
    pub is_smooth: bool,
    pub form: Form<N>,
    /// All but what varies.
    pub look: Look<N>,
    /// Smooth normals, of any length.
    pub normals: Option<Gradient>,
    /// The weights of a triangle's corners, and the colours that they mix.
    pub paint: Option<(Gradient, CornerPaint<'a>)>,
}

impl<N: Number> FaceLook<'_, N> {
    /// Reverses its normals.
    #[inline(never)]
    pub fn turn_over(&mut self) {
        self.look.normal = -self.look.normal;
        if let Some(normals) = &mut self.normals {
            normals.negate();
        }
    }
}

/// Where a part lies, for comparing its depth with that of others.
#[derive(Clone, Copy)]
pub struct Facet<R> {
    /// Its plane, or one behind it. The normal has length 1.
    pub plane: Plane<R>,
    /// How far a curved part rises above that, towards the eye.
    pub bulge: R,
    /// A point well inside a flat part.
    pub center: Vector<R>,
    /// Of two parts of one shape that coincide, the higher shows.
    pub rank: u32,
}

/// Some of a shape that may cast a shadow.
#[derive(Clone, Copy)]
pub struct Occluder<N: Number> {
    pub bounds: Sphere<N>,
    pub node: u32,
    /// Whether it is just its bounds.
    pub is_sphere: bool,
}

//! The things that can be seen.

use crate::error::Fault;
use crate::material::Material;
use crate::math::{Affine, Native, Number, Point3, Scalar, Transform, Vec3, Vector};
use crate::shape::{Ellipsoid, Fit, Geometry, Shape};

/// A shape with a material and a place.
///
/// ```
/// # use embedded_raytracer::{Color, Material, Object, Point3, Vec3};
/// const FLOOR: Object = Object::plane(Point3::ZERO, Vec3::Y)
///     .with_material(Material::WHITE.with_checker(Color::splat(0.2), 1.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Object<'a, N: Number = Native> {
    pub(crate) geometry: Geometry<'a, N>,
    pub(crate) material: Material<'a, N>,
    transform: Transform,
    /// What applies that, once it has been set.
    carry: Option<Carry<N>>,
}

type Carry<N> = fn(&Transform, &mut Fit<'_, N>) -> Result<(), Fault>;

impl<'a, N: Number> Object<'a, N> {
    /// A sphere.
    pub const fn sphere(center: Point3, radius: f32) -> Self {
        Self::new(Geometry::sphere(center, radius))
    }

    /// The endless plane through `point` whose outward side faces along `normal`.
    pub const fn plane(point: Point3, normal: Vec3) -> Self {
        Self::new(Geometry::plane(point, normal))
    }

    /// The parallelogram with edges `u` and `v` from `corner`. Its outward side faces along u × v.
    pub const fn quad(corner: Point3, u: Vec3, v: Vec3) -> Self {
        Self::new(Geometry::quad(corner, u, v))
    }

    /// The box between two opposite corners. Unlike a [`Cuboid`](crate::Cuboid) it borrows
    /// nothing, so a loop can make many.
    ///
    /// ```
    /// # use embedded_raytracer::{Object, Point3};
    /// let stairs: [Object; 8] = core::array::from_fn(|step| {
    ///     let corner = Point3::new(step as f32, 0.0, 0.0);
    ///     Object::cuboid(corner, corner + Point3::new(1.0, 1.0 + step as f32, 3.0))
    /// });
    /// ```
    pub const fn cuboid(min: Point3, max: Point3) -> Self {
        Self::new(Geometry::cuboid(min, max))
    }

    /// Any other shape: a cylinder, a mesh, one of your own. Many objects can share one shape.
    pub const fn solid(shape: &'a dyn Shape<N>) -> Self {
        Self::new(Geometry::Borrowed(shape))
    }

    const fn new(geometry: Geometry<'a, N>) -> Self {
        Self {
            geometry,
            material: Material::WHITE,
            transform: Transform::IDENTITY,
            carry: None,
        }
    }

    /// Whether its material has a chequer or a pattern, and so takes one of a
    /// [`Storage`](crate::Storage)'s details.
    pub const fn is_textured(&self) -> bool {
        self.material.paint.is_some()
    }

    /// Replaces the material.
    pub const fn with_material(mut self, material: Material<'a, N>) -> Self {
        self.material = material;
        self
    }

    /// Moves, turns and scales the object, pattern and all, replacing any earlier transform.
    pub const fn with_transform(mut self, transform: Transform) -> Self {
        self.transform = transform;
        self.carry = Some(match self.geometry {
            Geometry::Sphere(..) => |transform, fit| {
                fit.ellipsoid = Some(Ellipsoid::CODE);
                carry(transform, fit)
            },
            _ => carry,
        });
        self
    }

    /// Applies `next` after the transform that the object has, such as the one that `raytrace bake`
    /// gives a model.
    pub const fn transformed(self, next: Transform) -> Self {
        self.with_transform(self.transform.then(&next))
    }

    pub(crate) const fn transform(&self) -> &Transform {
        &self.transform
    }

    /// Its shape, with the cube where it lies as seen from `origin`, in the scene's units.
    #[inline(never)]
    pub(crate) fn fit(&self, origin: &Vector<N::Real>) -> Result<Fit<'a, N>, Fault> {
        let mut result = self.geometry.fit();
        if let Ok(fit) = &mut result {
            if let Some(carry) = self.carry {
                carry(&self.transform, fit)?;
            }
            fit.cube.origin += fit.anchor.less(origin);
        }
        result
    }
}

#[inline(never)]
fn carry<N: Number>(transform: &Transform, fit: &mut Fit<'_, N>) -> Result<(), Fault> {
    let map = Affine::<N::Real>::from_transform(transform);
    for part in map.axes.iter().chain([&map.origin]) {
        Fault::number::<N::Real>(part.max_abs().to_f32(), "the transform")?;
    }
    fit.anchor = map.point(&fit.anchor);
    for part in fit.cube.axes.iter_mut().chain([&mut fit.cube.origin]) {
        *part = map.vector(part);
    }
    Ok(())
}

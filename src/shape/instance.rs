//! A shape's cube, in working space.

use super::{Ellipsoid, Facet, Fit, Kind};
use crate::error::Fault;
use crate::math::{Affine, Homogeneous, Number, Plane, Ray, Real, Scalar, Sphere, Unit, Vector};
use crate::ray::{Beam, Crossing, rounding};

/// Where one object's shape lies.
///
/// For rays the cube is three slabs, each with a unit normal and a half width. A ray that is
/// measured along those normals is *aligned*: it keeps working units, so fixed point keeps its bits
/// however the cube is scaled.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Instance<N: Number> {
    pub kind: Kind,
    /// Whether the normals are the axes of working space.
    pub is_upright: bool,
    /// Whether the cube has right angles and equal sides.
    pub is_similar: bool,
    pub is_mirrored: bool,
    /// A ball around the shape, with its centre at that of the cube.
    pub bounds: Sphere<N>,
    /// How far rays may find the surface from where it was meant to be.
    pub slack: N,
    pub normals: [Vector<N::Unit>; 3],
    /// The half widths of the slabs that hold the shape.
    pub half: Vector<N>,
    /// Like `slack`, for work in floating point. Surfaces this near coincide.
    pub seam: N::Real,
    /// How much each of the shape's own coordinates grows for a working unit along its normal.
    pub per_unit: Vector<N::Real>,
    pub to_world: Affine<N::Real>,
    /// The code for it, if it is a stretched sphere.
    pub(super) ellipsoid: Option<&'static Ellipsoid<N>>,
}

/// The rest follows from these.
impl<N: Number> PartialEq for Instance<N> {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.half, self.seam, &self.to_world)
            == (other.kind, other.half, other.seam, &other.to_world)
    }
}

/// Adjusts the cube of an object with this [offset](Instance::prepare).
pub type Settle<R> = fn(&mut Affine<R>, R);

/// The seam of a cube whose shape has an `error`, and how far the cube reaches from the origin.
#[inline(always)]
fn seam<N: Number>(cube: &Affine<N::Real>, offset: N::Real, error: N::Real) -> (N::Real, N::Real) {
    let size = (cube.axes.iter()).fold(N::Real::ZERO, |size, axis| size.max(axis.max_abs()));
    let reach = cube.origin.max_abs() + size;
    let mut seam = reach.halved(21) + offset.halved(22) + size * error;
    if N::FIXED_POINT {
        // One as wide as the scene itself would overflow.
        seam = (seam + N::Real::power_of_two(2)).min(N::Real::power_of_two(24));
    }
    (seam, reach)
}

/// Flat shapes overlap by a hair, so that rounding opens no crack where they meet.
fn overlap<N: Number>(cube: &mut Affine<N::Real>, offset: N::Real) {
    let ((seam, reach), one) = (seam::<N>(cube, offset, Scalar::ZERO), N::Real::ONE);
    let growth = seam + reach.halved(N::PRECISION + 2);
    for axis in &mut cube.axes[..2] {
        let more = axis.scale((growth.times(2) / axis.max_abs()).min(one.halved(6)));
        cube.origin = cube.origin.add_scaled(&more, one.halved(2));
        *axis = axis.add_scaled(&more, one);
    }
}

/// Any square of an endless plane will do, and the nearest loses the fewest bits.
fn nearest_square<R: Real>(cube: &mut Affine<R>, _: R) {
    let normal = cube.layers(2).0;
    let across = normal.perpendicular();
    cube.axes = [across, R::cross(&normal, &across), normal];
    let nearest = normal.scale(normal.dot(cube.origin));
    cube.enlarge(R::power_of_two(20));
    cube.origin = nearest;
}

impl<N: Number> Instance<N> {
    pub const EMPTY: Self = Self {
        kind: Kind::Sphere,
        is_upright: false,
        is_similar: false,
        is_mirrored: false,
        bounds: Sphere::POINT,
        slack: N::ZERO,
        normals: [Vector::ZERO; 3],
        half: Vector::ZERO,
        seam: Scalar::ZERO,
        per_unit: Vector::ZERO,
        to_world: Affine::ZERO,
        ellipsoid: None,
    };

    /// Each shape has one kind, so only flat ones name these.
    #[inline(always)]
    pub fn settle_for(kind: Kind) -> Option<Settle<N::Real>> {
        match kind {
            Kind::Flat => Some(overlap::<N>),
            Kind::Plane => Some(nearest_square),
            _ => None,
        }
    }

    /// Places a shape whose cube is in working space. `offset` is how far the object lies from the
    /// scene's own origin, since the user's numbers were rounded to that size.
    #[inline(never)]
    pub fn prepare(&mut self, fit: &Fit<'_, N>, offset: N::Real) -> Result<(), Fault> {
        let (zero, one) = (N::Real::ZERO, N::Real::ONE);
        let spacing = fit.cube.layers(2).1.abs();
        if spacing.octave() < fit.cube.axes[2].max_abs().octave() - 24 || !spacing.is_positive() {
            return Err(Fault::Flattened("the transform"));
        }
        self.to_world = fit.cube;
        if let Some(settle) = fit.settle {
            settle(&mut self.to_world, offset);
        }
        let to_world = &self.to_world;
        // Rounding can leave a plane out of reach, if its point is millions of times further off.
        if N::FIXED_POINT && to_world.origin.max_abs().octave() > 28 {
            return Err(Fault::BeyondFixed {
                limit: "a plane's point to lie nearer to the rest of the scene",
            });
        }
        self.seam = seam::<N>(to_world, offset, fit.error).0;

        // The dot products of the axes bound how far the cube and the ball in it reach.
        let (mut corner, mut along, mut least) = (zero, zero, N::Real::power_of_two(100));
        (self.is_upright, self.is_mirrored) = (true, false);
        for axis in 0..3 {
            let (normal, spacing) = to_world.layers(axis);
            self.is_mirrored |= spacing.is_negative();
            self.is_upright &=
                normal[axis] == one && (normal.x.abs() + normal.y.abs() + normal.z.abs()) == one;
            self.normals[axis] = normal.cast();
            self.half[axis] = (spacing.abs() * fit.extent[axis]).cast();
            self.per_unit[axis] = one / spacing.abs();
            let own = to_world.axes[axis];
            let [x, y, z] = &to_world.axes;
            let products = Vector::new(own.dot(*x), own.dot(*y), own.dot(*z)).map(Scalar::abs);
            corner = corner + products.dot(fit.extent) * fit.extent[axis];
            (along, least) = (
                along.max(products.dot(Vector::splat(one))),
                least.min(products[axis]),
            );
        }
        self.is_similar = along - least < least.halved(16);
        let radius = if fit.kind == Kind::Ellipsoid {
            along
        } else {
            corner
        }
        .sqrt();
        // Seen from near its surface, as the ground is, a sphere needs other formulas.
        let distance = to_world.origin.normalized().1;
        let is_vast = (distance - radius).abs() < radius.halved(2);
        self.ellipsoid = fit.ellipsoid.filter(|_| !self.is_similar);
        let is_sphere = fit.kind == Kind::Ellipsoid && self.is_similar;
        self.kind = if is_sphere && !is_vast {
            Kind::Sphere
        } else {
            fit.kind
        };

        // Normals and directions have fewer bits than floating point.
        let is_exact = fit.kind == Kind::Plane
            || if is_sphere {
                is_vast
            } else {
                self.is_upright && fit.kind < Kind::Mesh
            };
        let slack = self.seam
            + if is_exact {
                zero
            } else {
                radius.halved(N::PRECISION + 1)
            };
        self.slack = slack.cast::<N>().confined();
        let radius = if is_sphere {
            radius
        } else {
            radius + slack + radius.halved(10) + distance.halved(N::PRECISION - 1)
        };
        self.bounds = Sphere::around(to_world.origin.cast(), radius.cast());
        Ok(())
    }

    /// The instance of the ball around `center` of the shape's own space.
    #[inline(never)]
    pub fn of_ball(&self, center: &Vector<N::Real>, radius: N::Real) -> Self {
        let mut ball = *self;
        ball.to_world.origin = self.to_world.point(center);
        for axis in &mut ball.to_world.axes {
            *axis = axis.scale(radius);
        }
        ball.per_unit = self.per_unit.scale(N::Real::ONE / radius);
        (ball.kind, ball.ellipsoid) = match self.is_similar {
            true => (Kind::Sphere, None),
            false => (Kind::Ellipsoid, Some(Ellipsoid::CODE)),
        };
        ball.bounds = self.ball(center, radius);
        ball
    }

    /// The ball that is, or if the cube is stretched holds, one of the shape's own space.
    #[inline(never)]
    pub fn ball(&self, center: &Vector<N::Real>, radius: N::Real) -> Sphere<N> {
        if !self.is_similar {
            let (center, radius) = self.ball_around(center, radius);
            return Sphere::around(center.cast(), radius.cast());
        }
        let size = (N::Real::ONE / self.per_unit.x).cast::<N>();
        let offset = self.unaligned(Vector::splat(size).scaled(center, 0));
        Sphere::around(self.bounds.center + offset, size.scaled(radius, 0))
    }

    /// The centre and the radius of the same.
    #[inline(never)]
    pub fn ball_around(
        &self,
        center: &Vector<N::Real>,
        radius: N::Real,
    ) -> (Vector<N::Real>, N::Real) {
        let radius = match self.is_similar {
            true => radius / self.per_unit.x,
            false => {
                radius
                    * self
                        .to_world
                        .axes
                        .iter()
                        .fold(N::Real::ZERO, |sum, axis| sum + axis.dot(*axis))
                        .sqrt()
            }
        };
        let center = match self.is_upright && self.is_similar {
            true => self
                .to_world
                .origin
                .add_scaled(center, self.to_world.axes[0].x),
            false => self.to_world.point(center),
        };
        (center, radius)
    }

    /// A point's distances from the centre, along the normals.
    #[inline(always)]
    pub fn aligned_point(&self, point: Vector<N>) -> Vector<N> {
        let (offset, [x, y, z]) = (point - self.bounds.center, self.normals);
        if self.is_upright {
            offset
        } else {
            Vector::new(
                N::along(offset, x),
                N::along(offset, y),
                N::along(offset, z),
            )
        }
    }

    #[inline(never)]
    pub fn aligned(&self, ray: &Ray<N>) -> Ray<N> {
        let (direction, [x, y, z]) = (ray.direction, self.normals);
        let direction = if self.is_upright {
            direction
        } else {
            Vector::new(x.dot(direction), y.dot(direction), z.dot(direction))
        };
        Ray::new(self.aligned_point(ray.origin), direction)
    }

    /// A point in the shape's own space.
    #[inline(never)]
    pub fn own_point(&self, point: Vector<N>) -> Vector<N::Real> {
        self.aligned_point(point).cast::<N::Real>() * self.per_unit
    }

    /// An eye in the shape's own space, to the last bit. One that is infinitely far has length 1.
    #[inline(never)]
    pub fn own_eye(&self, eye: &Homogeneous<N::Real>) -> Homogeneous<N::Real> {
        let way = eye.seen_from(&self.to_world.origin);
        let xyz = if self.is_upright {
            way * self.per_unit
        } else {
            self.to_world.solve(&way)
        };
        let factor = N::Real::power_of_two(-xyz.max_abs().octave());
        Homogeneous {
            xyz: xyz.scale(factor),
            w: eye.w * factor,
        }
    }

    /// The unit normal in working space, for a normal of the shape's own with a length from 2²⁴ to 2²⁸.
    #[inline(never)]
    pub fn normal(&self, mut own: Vector<N>) -> Vector<N::Unit> {
        if !self.is_similar {
            own = own.scaled(&self.per_unit, self.per_unit.shrinking());
        }
        N::normalize(self.unaligned(own)).0
    }

    /// The sum of so much of each normal.
    #[inline(always)]
    fn unaligned(&self, lengths: Vector<N>) -> Vector<N> {
        let [x, y, z] = self.normals;
        match self.is_upright {
            true => lengths,
            false => x.with_length(lengths.x) + y.with_length(lengths.y) + z.with_length(lengths.z),
        }
    }

    /// Where an [aligned](Self::aligned) ray's line enters the slabs, which are `growth` wider on each
    /// side, and leaves them. The parts
    /// are faces: twice the axis, plus 1 for the face at -1.
    #[inline(never)]
    pub fn slabs(&self, ray: &Ray<N>, growth: N) -> Option<[Crossing<N>; 2]> {
        let end = |distance| Crossing::new(distance, Unit::ONE, 0);
        let (mut entry, mut exit) = (end(-N::ENDLESS), end(N::ENDLESS));
        let mut cross = |axis: u32, start: N, rate: N::Unit, half: N| {
            let is_falling = rate.is_negative();
            let (start, cosine) = (if is_falling { -start } else { start }, rate.abs());
            if cosine.is_zero() {
                return (start.abs() <= half).then_some(());
            }
            let part = 2 * axis + u32::from(is_falling);
            let (near, far) = ((-half - start).over(cosine), (half - start).over(cosine));
            if near > entry.distance {
                entry = Crossing::new(near, cosine, part ^ 1);
            }
            if far < exit.distance {
                exit = Crossing::new(far, cosine, part);
            }
            (entry.distance <= exit.distance).then_some(())
        };
        let (Ray { origin, direction }, half) = (ray, self.half.map(|half| half + growth));
        cross(0, origin.x, direction.x, half.x)?;
        cross(1, origin.y, direction.y, half.y)?;
        cross(2, origin.z, direction.z, half.z)?;
        Some([entry, exit])
    }

    /// Whether a point is within the slabs, or on them.
    #[inline(never)]
    pub fn may_contain(&self, point: Vector<N>) -> bool {
        let gaps = self.aligned_point(point).map(Scalar::abs) - self.half;
        gaps.x.max(gaps.y).max(gaps.z) <= self.slack.times(2)
    }

    /// Whether a ray of a beam may meet the shape.
    #[inline(never)]
    pub fn may_meet(&self, beam: &Beam<N>) -> bool {
        if self.kind != Kind::Plane && !beam.touches(self.bounds.center, self.bounds.radius) {
            return false;
        } else if self.kind <= Kind::Ellipsoid {
            return true;
        }
        let mut axis = self.aligned(&beam.axis);
        let growth = beam.radius + self.slack + rounding(axis.origin).times(2);
        if self.kind == Kind::Plane {
            (
                axis.origin.x,
                axis.origin.y,
                axis.direction.x,
                axis.direction.y,
            ) = (N::ZERO, N::ZERO, Scalar::ZERO, Scalar::ZERO);
        }
        self.slabs(&axis, growth).is_some_and(|[entry, exit]| {
            !exit.distance.is_negative() && entry.distance < beam.length
        })
    }

    /// How far a shape that is not endless reaches from its centre, along a unit direction.
    #[inline(never)]
    pub fn reach_along(&self, direction: &Vector<N::Real>) -> N::Real {
        if self.kind == Kind::Sphere {
            return self.bounds.radius.cast();
        }
        let half = self.half.cast::<N::Real>();
        let reach = match self.is_upright {
            true => half.dot(direction.map(Scalar::abs)),
            false => {
                let [x, y, z] = &self.to_world.axes;
                let along = Vector::new(x, y, z).map(|axis| axis.dot(*direction).abs());
                along.dot(half * self.per_unit)
            }
        };
        reach.min(self.bounds.radius.cast())
    }

    /// The facet of the plane on which coordinate `axis` is `level`.
    #[inline(never)]
    pub fn flat_facet(&self, axis: usize, level: N::Real) -> Facet<N::Real> {
        let center = self
            .to_world
            .origin
            .add_scaled(&self.to_world.axes[axis % 3], level);
        let normal = match self.is_upright {
            true => self.normals[axis % 3].cast(),
            false => self.to_world.layers(axis).0,
        };
        Facet {
            plane: Plane::through(&center, normal),
            bulge: Scalar::ZERO,
            center,
            rank: 0,
        }
    }

    /// The facet of a part on which a function of the shape's own coordinates is from 0 to `most`.
    #[inline(never)]
    pub fn curved_facet(&self, own: &Plane<N::Real>, most: N::Real) -> Facet<N::Real> {
        let [x, y, z] = &self.normals;
        let normals = Affine {
            axes: [x.cast(), y.cast(), z.cast()],
            origin: Vector::ZERO,
        };
        let (normal, per_unit) = normals.vector(&(own.normal * self.per_unit)).normalized();
        let (center, slack) = (self.to_world.origin, self.slack.cast::<N::Real>());
        let mut plane = Plane::through(&center, normal);
        plane.offset = plane.offset + own.offset / per_unit + slack;
        Facet {
            plane,
            bulge: most / per_unit + slack + slack,
            center,
            rank: 0,
        }
    }
}

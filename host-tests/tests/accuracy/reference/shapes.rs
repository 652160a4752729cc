//! Where a ray meets each shape. Every shape is a list of simple surfaces.

use embedded_raytracer_host::scene_file::Shape;
use glam::{DMat3, DVec3};

use super::{Ray, vector};

/// Neighbouring faces overlap by this share of their size, so that no ray slips between them.
const OVERLAP: f64 = 1e-12;

/// A piece of a shape, in the space of its geometry keys.
pub enum Surface {
    Sphere {
        center: DVec3,
        radius: f64,
    },
    /// The points `origin + a u + b v` for which `contains(a, b)`.
    Flat {
        origin: DVec3,
        /// Takes an offset from `origin` to (a, b, height above the surface).
        to_coordinates: DMat3,
        normal: DVec3,
        contains: fn(f64, f64) -> bool,
    },
    /// The wall of a cylinder or cone, whose radius changes by `flare` for each unit along `axis`.
    Wall {
        base: DVec3,
        axis: DVec3,
        length: f64,
        radius: f64,
        flare: f64,
    },
}

/// The surfaces of any shape that its keys alone describe.
pub fn surfaces(shape: &Shape) -> Vec<Surface> {
    match *shape {
        Shape::Sphere { center, radius } => vec![Surface::Sphere {
            center: vector(center),
            radius: radius.into(),
        }],
        Shape::Plane { point, normal } => {
            vec![facing(vector(point), vector(normal), 1.0, |_, _| true)]
        }
        Shape::Quad { corner, u, v } => vec![quad(vector(corner), vector(u), vector(v))],
        Shape::Box { min, max } => {
            let (min, max) = (vector(min), vector(max));
            let [x, y, z] = DVec3::AXES.map(|axis| axis * (max - min));
            let faces = |(u, v): (DVec3, DVec3)| [quad(min, v, u), quad(max, -u, -v)];
            [(x, y), (y, z), (z, x)]
                .into_iter()
                .flat_map(faces)
                .collect()
        }
        Shape::Cylinder { base, top, radius } => {
            let (base, top, radius) = (vector(base), vector(top), radius.into());
            vec![
                wall(base, top, radius, radius),
                disc(base, base - top, radius),
                disc(top, top - base, radius),
            ]
        }
        Shape::Cone { base, apex, radius } => {
            let (base, apex, radius) = (vector(base), vector(apex), radius.into());
            vec![
                wall(base, apex, radius, 0.0),
                disc(base, base - apex, radius),
            ]
        }
        Shape::Disc {
            center,
            normal,
            radius,
        } => vec![disc(vector(center), vector(normal), radius.into())],
        Shape::Triangle { a, b, c } => vec![triangle([a, b, c].map(vector))],
        _ => panic!("{shape:?} has no reference"),
    }
}

fn flat(origin: DVec3, u: DVec3, v: DVec3, contains: fn(f64, f64) -> bool) -> Surface {
    let normal = u.cross(v).normalize();
    Surface::Flat {
        origin,
        to_coordinates: DMat3::from_cols(u, v, normal).inverse(),
        normal,
        contains,
    }
}

fn facing(origin: DVec3, normal: DVec3, unit: f64, contains: fn(f64, f64) -> bool) -> Surface {
    let normal = normal.normalize();
    let u = normal.any_orthonormal_vector() * unit;
    flat(origin, u, normal.cross(u), contains)
}

fn quad(corner: DVec3, u: DVec3, v: DVec3) -> Surface {
    flat(corner, u, v, |a, b| {
        a.min(b) >= -OVERLAP && a.max(b) <= 1.0 + OVERLAP
    })
}

pub fn triangle([a, b, c]: [DVec3; 3]) -> Surface {
    flat(a, b - a, c - a, |a, b| {
        a.min(b) >= -OVERLAP && a + b <= 1.0 + OVERLAP
    })
}

fn disc(center: DVec3, normal: DVec3, radius: f64) -> Surface {
    facing(center, normal, radius, |a, b| a * a + b * b <= 1.0)
}

fn wall(base: DVec3, top: DVec3, radius: f64, top_radius: f64) -> Surface {
    let (axis, length) = (top - base).normalize_and_length();
    Surface::Wall {
        base,
        axis,
        length,
        radius,
        flare: (top_radius - radius) / length,
    }
}

/// The lowest and the highest corner of the box around a shape that its keys alone describe.
pub fn bounds(shape: &Shape) -> [DVec3; 2] {
    let circle = |center, axis: DVec3, radius: f32| {
        let reach = (1.0 - axis.normalize().powf(2.0)).map(|square| square.max(0.0).sqrt());
        [-1.0, 1.0].map(|side| vector(center) + side * reach * f64::from(radius))
    };
    match *shape {
        Shape::Sphere { center, radius } => {
            [-radius, radius].map(|reach| vector(center) + f64::from(reach))
        }
        Shape::Plane { .. } => [DVec3::NEG_INFINITY, DVec3::INFINITY],
        Shape::Quad { corner, u, v } => {
            let [corner, u, v] = [corner, u, v].map(vector);
            around([corner, corner + u, corner + v, corner + u + v])
        }
        Shape::Box { min, max } => [min, max].map(vector),
        Shape::Cylinder { base, top, radius } => {
            let caps = [base, top].map(|cap| circle(cap, vector(top) - vector(base), radius));
            around(caps.concat())
        }
        Shape::Cone { base, apex, radius } => {
            let [low, high] = circle(base, vector(apex) - vector(base), radius);
            around([low, high, vector(apex)])
        }
        Shape::Disc {
            center,
            normal,
            radius,
        } => circle(center, vector(normal), radius),
        Shape::Triangle { a, b, c } => around([a, b, c].map(vector)),
        _ => panic!("{shape:?} has no reference"),
    }
}

/// The lowest and the highest corner of the box around some points.
pub fn around(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let grow = |[low, high]: [DVec3; 2], point| [low.min(point), high.max(point)];
    let empty = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    points.into_iter().fold(empty, grow)
}

/// Whether the line of a ray passes through the ball around a box.
pub fn passes_near([low, high]: [DVec3; 2], ray: Ray) -> bool {
    let aside = ((low + high) / 2.0 - ray.origin).cross(ray.direction);
    // The ball is a little too large, and the box of a plane gives NaN.
    let reach = 0.26 * low.distance_squared(high) * ray.direction.length_squared();
    aside.length_squared().partial_cmp(&reach) != Some(std::cmp::Ordering::Greater)
}

impl Surface {
    /// Reports each point ahead of the ray: its distance, and a vector that points outward there.
    pub fn cross(&self, ray: Ray, mut report: impl FnMut(f64, DVec3)) {
        let direction = ray.direction;
        match *self {
            Self::Sphere { center, radius } => {
                let start = ray.origin - center;
                let roots = roots_ahead(
                    direction.length_squared(),
                    start.dot(direction),
                    start.length_squared() - radius * radius,
                );
                roots.for_each(|distance| report(distance, ray.at(distance) - center));
            }
            Self::Flat {
                origin,
                to_coordinates,
                normal,
                contains,
            } => {
                let distance = (origin - ray.origin).dot(normal) / direction.dot(normal);
                let place = to_coordinates * (ray.at(distance) - origin);
                if distance > 0.0 && distance.is_finite() && contains(place.x, place.y) {
                    report(distance, normal);
                }
            }
            Self::Wall {
                base,
                axis,
                length,
                radius,
                flare,
            } => {
                // Solve |offset from the axis|² = (radius at that height)².
                let start = ray.origin - base;
                let offset = start.reject_from_normalized(axis);
                let drift = direction.reject_from_normalized(axis);
                let girth = radius + flare * start.dot(axis);
                let growth = flare * direction.dot(axis);
                let roots = roots_ahead(
                    drift.length_squared() - growth * growth,
                    offset.dot(drift) - girth * growth,
                    offset.length_squared() - girth * girth,
                );
                for distance in roots {
                    if (0.0..=length).contains(&(ray.at(distance) - base).dot(axis)) {
                        let radial = (offset + drift * distance).normalize();
                        report(distance, radial - axis * flare);
                    }
                }
            }
        }
    }
}

/// The positive roots of `a t² + 2 half_b t + c`, the smaller first.
fn roots_ahead(a: f64, half_b: f64, c: f64) -> impl Iterator<Item = f64> {
    // With no real root this is NaN, which the filter drops.
    let q = -(half_b + (half_b * half_b - a * c).sqrt().copysign(half_b));
    let (first, second) = (q / a, c / q);
    let roots = [first.min(second), first.max(second)];
    roots.into_iter().filter(|root| *root > 0.0)
}

//! Where a ray meets each shape. Every shape is a list of simple surfaces.

use std::path::Path;

use embedded_raytracer_host::scene_file::{Document, Object, Shape};
use glam::{DAffine3, DMat3, DVec3};

use super::{Ray, vector};

/// Where a ray first meets a body.
pub struct Hit {
    pub distance: f64,
    /// The unit normal in the scene's space.
    pub outward: DVec3,
    /// A point just under the surface, in the space of the shape's geometry keys.
    pub beneath: DVec3,
}

/// An object's geometry.
pub struct Body {
    surfaces: Vec<Surface>,
    to_own_space: DAffine3,
}

impl Body {
    pub fn new(object: &Object, document: &Document) -> Self {
        let scale = object.scale.map_or([1.0; 3], |scale| scale.factors());
        let turn = vector(object.rotate.unwrap_or_default()).map(f64::to_radians);
        let to_scene = DAffine3::from_translation(vector(object.translate.unwrap_or_default()))
            * DAffine3::from_rotation_z(turn.z)
            * DAffine3::from_rotation_y(turn.y)
            * DAffine3::from_rotation_x(turn.x)
            * DAffine3::from_scale(vector(scale));
        Self {
            surfaces: surfaces(&object.shape, document),
            to_own_space: to_scene.inverse(),
        }
    }

    pub(super) fn hit(&self, ray: Ray) -> Option<Hit> {
        let ray = Ray {
            origin: self.to_own_space.transform_point3(ray.origin),
            direction: self.to_own_space.transform_vector3(ray.direction),
        };
        let hits = self.surfaces.iter().filter_map(|surface| surface.hit(ray));
        let (distance, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = ray.at(distance);
        let depth = 1e-10 * (point.length() + ray.origin.length());
        Some(Hit {
            distance,
            outward: (self.to_own_space.matrix3.transpose() * normal).normalize(),
            beneath: point - normal.normalize() * depth,
        })
    }
}

enum Surface {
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

fn surfaces(shape: &Shape, document: &Document) -> Vec<Surface> {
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
        Shape::Mesh { ref file, .. } => mesh(&document.resolve(file)),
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
    flat(corner, u, v, |a, b| a.min(b) >= 0.0 && a.max(b) <= 1.0)
}

fn triangle([a, b, c]: [DVec3; 3]) -> Surface {
    flat(a, b - a, c - a, |a, b| a.min(b) >= 0.0 && a + b <= 1.0)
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

fn mesh(file: &Path) -> Vec<Surface> {
    let (models, _) = tobj::load_obj(file, &tobj::GPU_LOAD_OPTIONS).expect("an OBJ file");
    let faces = models.iter().flat_map(|tobj::Model { mesh, .. }| {
        assert!(mesh.normals.is_empty(), "smooth meshes have no reference");
        let (vertices, _) = mesh.positions.as_chunks();
        let (faces, _) = mesh.indices.as_chunks();
        let corners = |face: &[u32; 3]| face.map(|index| vector(vertices[index as usize]));
        faces.iter().map(corners)
    });
    faces.map(triangle).collect()
}

impl Surface {
    /// The distance to the first point ahead of the ray, and a vector that points outward there.
    fn hit(&self, ray: Ray) -> Option<(f64, DVec3)> {
        let direction = ray.direction;
        match *self {
            Self::Sphere { center, radius } => {
                let start = ray.origin - center;
                let distance = roots_ahead(
                    direction.length_squared(),
                    start.dot(direction),
                    start.length_squared() - radius * radius,
                )
                .next()?;
                Some((distance, ray.at(distance) - center))
            }
            Self::Flat {
                origin,
                to_coordinates,
                normal,
                contains,
            } => {
                let distance = (origin - ray.origin).dot(normal) / direction.dot(normal);
                let place = to_coordinates * (ray.at(distance) - origin);
                let found = distance > 0.0 && distance.is_finite() && contains(place.x, place.y);
                found.then_some((distance, normal))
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
                let distance = roots_ahead(
                    drift.length_squared() - growth * growth,
                    offset.dot(drift) - girth * growth,
                    offset.length_squared() - girth * girth,
                )
                .find(|&root| (0.0..=length).contains(&(ray.at(root) - base).dot(axis)))?;
                let radial = (offset + drift * distance).normalize();
                Some((distance, radial - axis * flare))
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

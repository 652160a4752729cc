//! An object in its place: where a ray meets it, and what it looks like there.

use embedded_raytracer_host::scene_file::{Color, Document, Mapping, Material, Object, Shape};
use glam::{DAffine3, DMat3, DVec3};

use super::mesh::{Face, Mesh};
use super::shapes::{self, Surface};
use super::texture::{self, Texture};
use super::{Ray, light, vector};

/// How far the `f32` numbers of a file may be from what was meant, as a share of their size.
const ROUNDING: f64 = f32::EPSILON as f64;

/// Two normals are parallel if the cosine of the angle between them is this much.
const PARALLEL: f64 = 1.0 - 1e-5;

pub struct Body<'a> {
    pub material: &'a Material,
    shape: &'a Shape,
    surfaces: Vec<Surface>,
    mesh: Option<Mesh>,
    texture: Option<Texture>,
    /// The corners of the box around it, in its own space.
    bounds: [DVec3; 2],
    /// The diagonal of that box in the scene.
    size: f64,
    to_own_space: DAffine3,
}

/// Where a ray first meets a body.
pub struct Hit<'a> {
    pub body: &'a Body<'a>,
    pub distance: f64,
    pub point: DVec3,
    /// The surface's true normal, of unit length.
    pub outward: DVec3,
    /// How far the surface may lie from where the scene's author meant it to.
    pub rounding: f64,
    face: Option<&'a Face>,
}

/// What a surface is shaded with.
pub struct Look {
    pub color: DVec3,
    /// On a smooth mesh this is the blend of the corners' normals.
    pub outward: DVec3,
}

impl<'a> Body<'a> {
    pub fn new(object: &'a Object, document: &'a Document) -> Self {
        let material = (document.scene.material_of(object)).expect("the material exists");
        let scale = vector(object.scale.map_or([1.0; 3], |scale| scale.factors()));
        let turn = vector(object.rotate.unwrap_or_default()).map(f64::to_radians);
        let to_scene = DAffine3::from_translation(vector(object.translate.unwrap_or_default()))
            * DAffine3::from_rotation_z(turn.z)
            * DAffine3::from_rotation_y(turn.y)
            * DAffine3::from_rotation_x(turn.x)
            * DAffine3::from_scale(scale);
        let (bounds, surfaces, mesh) = match &object.shape {
            Shape::Mesh { file, .. } => {
                let mesh = Mesh::load(&document.resolve(file));
                (mesh.bounds(), Vec::new(), Some(mesh))
            }
            shape => (shapes::bounds(shape), shapes::surfaces(shape), None),
        };
        Self {
            material,
            shape: &object.shape,
            surfaces,
            mesh,
            texture: (material.texture.as_ref()).map(|file| Texture::load(&document.resolve(file))),
            bounds,
            size: ((bounds[1] - bounds[0]) * scale).length(),
            to_own_space: to_scene.inverse(),
        }
    }

    /// Whether this body shows, and not a `later` one, where the two coincide.
    pub fn outranks(&self, later: &Self) -> bool {
        match [self, later].map(|body| body.material.transmit != 0.0) {
            [false, true] => true,
            [true, false] => false,
            _ => self.size * (1.0 + 1e-4) < later.size,
        }
    }

    /// The first point ahead, other than one that coincides with the surface being left.
    pub fn hit(&self, ray: Ray, leaving: Option<&Hit>) -> Option<Hit<'_>> {
        let own_ray = Ray {
            origin: self.to_own_space.transform_point3(ray.origin),
            direction: self.to_own_space.transform_vector3(ray.direction),
        };
        if !shapes::passes_near(self.bounds, own_ray) {
            return None;
        }
        let mut nearest: Option<Hit> = None;
        let mut consider = |distance: f64, normal: DVec3, face| {
            if nearest.as_ref().is_some_and(|hit| hit.distance <= distance) {
                return;
            }
            let point = ray.at(distance);
            let reach = if self.size.is_finite() {
                self.size
            } else {
                0.0
            };
            let hit = Hit {
                body: self,
                distance,
                point,
                outward: self.scene_normal(normal),
                rounding: ROUNDING * (point.length() + reach),
                face,
            };
            if !leaving.is_some_and(|start| start.coincides_with(&hit)) {
                nearest = Some(hit);
            }
        };
        for surface in &self.surfaces {
            surface.cross(own_ray, |distance, normal| consider(distance, normal, None));
        }
        if let Some(mesh) = &self.mesh {
            mesh.cross(own_ray, |distance, normal, face| {
                consider(distance, normal, Some(face));
            });
        }
        nearest
    }

    fn scene_normal(&self, own: DVec3) -> DVec3 {
        (self.to_own_space.matrix3.transpose() * own).normalize()
    }

    /// The place in the material's texture for a point of the body's own space.
    fn texture_place(&self, point: DVec3) -> glam::DVec2 {
        let [low, high] = self.bounds;
        let in_bounds = 2.0 * (point - low) / (high - low) - 1.0;
        let (natural, at) = match *self.shape {
            Shape::Sphere { .. } => (Mapping::Globe, in_bounds),
            Shape::Box { .. } => (Mapping::Flat, in_bounds),
            Shape::Quad { corner, u, v } => {
                let [corner, u, v] = [corner, u, v].map(vector);
                let shares = DMat3::from_cols(u, v, u.cross(v)).inverse() * (point - corner);
                (Mapping::Flat, (2.0 * shares - 1.0).with_z(0.0))
            }
            _ => panic!("a texture on {:?} has no reference", self.shape),
        };
        texture::mapped(self.material.mapping.unwrap_or(natural), at)
    }
}

impl Hit<'_> {
    /// Whether two hits of one line are on surfaces that lie in one another there.
    pub fn coincides_with(&self, other: &Hit) -> bool {
        self.outward.dot(other.outward).abs() > PARALLEL
            && (self.point - other.point).dot(self.outward).abs() <= self.rounding + other.rounding
    }

    /// `slip` moves chequers and textures, in cells and texels.
    pub fn look(&self, slip: f64) -> Look {
        let (body, material) = (self.body, self.body.material);
        let point = body.to_own_space.transform_point3(self.point);
        let mut color = light(material.color);
        if material.normals {
            color = DVec3::ZERO;
        } else if let Some(checker) = material.checker {
            let cell = (self.beneath() / f64::from(checker.size) + slip).floor();
            if cell.element_sum() % 2.0 != 0.0 {
                color = light(checker.color);
            }
        } else if let Some(texture) = &body.texture {
            color *= texture.at(body.texture_place(point), slip);
        } else if let (Some(mesh), Some(face), Color::WHITE) =
            (&body.mesh, self.face, material.color)
        {
            color = mesh.color(face, point, slip);
        }
        let smooth = self.face.and_then(|face| face.smooth_normal(point));
        let smooth = smooth.map_or(self.outward, |normal| body.scene_normal(normal));
        Look {
            color,
            // Some files wind their faces against their normals.
            outward: smooth * smooth.dot(self.outward).signum(),
        }
    }

    /// The way from here to where shadow rays start, on the side that `normal` points to. Without
    /// it, the facets of a smooth mesh would shadow one another near the edge of the light.
    pub fn bulge(&self, normal: DVec3) -> DVec3 {
        let to_own_space = self.body.to_own_space;
        let point = to_own_space.transform_point3(self.point);
        let toward = to_own_space.transform_vector3(normal);
        let bulge = self.face.and_then(|face| face.bulge(point, toward));
        bulge.map_or(DVec3::ZERO, |way| to_own_space.matrix3.inverse() * way)
    }

    /// A point just under the surface, in the body's own space.
    fn beneath(&self) -> DVec3 {
        let to_own_space = self.body.to_own_space;
        let normal = (to_own_space.matrix3.inverse().transpose() * self.outward).normalize();
        let point = to_own_space.transform_point3(self.point);
        // Only a face at a right angle to an axis can be meant to lie between two layers of cells.
        let is_level = normal.abs().max_element() > 1.0 - 1e-12;
        let rounding = to_own_space.transform_vector3(self.outward * self.rounding);
        point - normal * rounding.length() * if is_level { 2.0 } else { 1e-3 }
    }
}

//! A plain ray tracer in `f64` that tries every object with every ray.
//!
//! It follows `docs/scenes.md` to the letter, takes no shortcut and shares no code with the
//! core, so a picture on which the two agree is right. It leaves out textures and smooth meshes.

mod shapes;

use embedded_raytracer_host::scene_file::{
    Background, Color, Document, LightSource, Material, SceneFile, Transfer, Triple,
};
use glam::{DVec3, Vec3};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use shapes::{Body, Hit};

/// A half line. Its direction has unit length in the scene, but not in an object's own space.
#[derive(Clone, Copy)]
struct Ray {
    origin: DVec3,
    direction: DVec3,
}

impl Ray {
    fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

fn vector(triple: Triple) -> DVec3 {
    Vec3::from(triple).as_dvec3()
}

fn light(color: Color) -> DVec3 {
    vector(color.0)
}

/// A scene, ready to be traced.
pub struct Reference<'a> {
    scene: &'a SceneFile,
    bodies: Vec<(Body, &'a Material)>,
    /// How far chequers are moved along each axis, in cells.
    slip: f64,
}

impl<'a> Reference<'a> {
    pub fn new(document: &'a Document) -> Self {
        let scene = &document.scene;
        let bodies = scene.objects.iter().map(|object| {
            let material = scene.material_of(object).expect("the material exists");
            assert!(material.texture.is_none(), "textures have no reference");
            (Body::new(object, document), material)
        });
        let bodies = bodies.collect();
        Self {
            scene,
            bodies,
            slip: 0.0,
        }
    }

    /// Moves the chequers, to find out whether a surface runs along the boundary between two.
    pub fn with_slip(self, slip: f64) -> Self {
        Self { slip, ..self }
    }

    pub fn picture(&self) -> RgbImage {
        let (width, height) = (self.scene.image.width, self.scene.image.height);
        let pixels = (0..width * height).into_par_iter();
        let bytes = pixels.flat_map_iter(|index| self.pixel(index % width, index / width).0);
        RgbImage::from_vec(width, height, bytes.collect()).expect("three bytes for each pixel")
    }

    /// The share of pixels that have an object at their centre.
    pub fn coverage(&self) -> f64 {
        let (width, height) = (self.scene.image.width, self.scene.image.height);
        let covered = (0..width * height).into_par_iter().filter(|index| {
            let (x, y) = (f64::from(index % width), f64::from(index / width));
            self.nearest(self.camera_ray(x + 0.5, y + 0.5)).is_some()
        });
        covered.count() as f64 / f64::from(width * height)
    }

    /// The share of pixels that change when the view moves by one rounding step of an `f32`,
    /// judged by every fourth column.
    pub fn unsteady_share(&self) -> f64 {
        let (columns, height) = (self.scene.image.width.div_ceil(4), self.scene.image.height);
        let step = f64::from(height) * f64::from(f32::EPSILON) / 2.0;
        let unsteady = (0..columns * height).into_par_iter().filter(|index| {
            let (x, y) = (f64::from(index % columns * 4), f64::from(index / columns));
            self.pixel_at(x, y) != self.pixel_at(x, y + step)
        });
        unsteady.count() as f64 / f64::from(columns * height)
    }

    pub fn pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        self.pixel_at(x.into(), y.into())
    }

    /// What a pixel would show if its top left corner lay here, on the grid or off it.
    pub fn pixel_at(&self, x: f64, y: f64) -> Rgb<u8> {
        let image = &self.scene.image;
        let cells = image.samples;
        let centre = |pixel: f64, cell| pixel + (f64::from(cell) + 0.5) / f64::from(cells);
        let samples = (0..cells * cells).map(|cell| {
            let ray = self.camera_ray(centre(x, cell % cells), centre(y, cell / cells));
            self.seen(ray, 0).clamp(DVec3::ZERO, DVec3::ONE)
        });
        let mean = samples.sum::<DVec3>() / f64::from(cells * cells);
        Rgb(mean.to_array().map(|linear| {
            let encoded = match image.transfer {
                Transfer::Linear => linear,
                Transfer::Srgb if linear <= 0.003_130_8 => 12.92 * linear,
                Transfer::Srgb => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
            };
            (encoded * 255.0).round() as u8
        }))
    }

    /// The ray through a point of the picture, in pixels from its top left corner.
    fn camera_ray(&self, x: f64, y: f64) -> Ray {
        let (camera, image) = (&self.scene.camera, &self.scene.image);
        let (width, height) = (f64::from(image.width), f64::from(image.height));
        let eye = vector(camera.position);
        let forward = (vector(camera.look_at) - eye).normalize();
        let right = forward.cross(camera.up.map_or(DVec3::Y, vector));
        let right = right.normalize();
        let up = right.cross(forward);
        // In heights of the picture, from its middle.
        let aside = (right * (x - width / 2.0) + up * (height / 2.0 - y)) / height;
        match camera.orthographic {
            Some(view_height) => Ray {
                origin: eye + aside * f64::from(view_height),
                direction: forward,
            },
            None => {
                let view_height = 2.0 * (f64::from(camera.fov).to_radians() / 2.0).tan();
                Ray {
                    origin: eye,
                    direction: (forward + aside * view_height).normalize(),
                }
            }
        }
    }

    fn nearest(&self, ray: Ray) -> Option<(Hit, &Material)> {
        let hits = self.bodies.iter();
        hits.filter_map(|(body, material)| Some((body.hit(ray)?, *material)))
            .min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance))
    }

    /// The light that comes back along a ray, which has been through `bounces` bounces.
    fn seen(&self, ray: Ray, bounces: u32) -> DVec3 {
        let followed = bounces <= self.scene.image.bounces;
        let Some((hit, material)) = followed.then(|| self.nearest(ray)).flatten() else {
            return self.background(ray.direction);
        };
        let entering = ray.direction.dot(hit.outward) < 0.0;
        let normal = if entering { hit.outward } else { -hit.outward };
        let point = ray.at(hit.distance);
        // Far more than the rounding of `f64`, and far less than `f32` can tell apart.
        let lift = normal * 1e-10 * (point.length() + hit.distance);
        let mirrored = Ray {
            origin: point + lift,
            direction: ray.direction.reflect(normal),
        };

        let mut sum = self.lit(&hit, material, normal, mirrored);
        let mut reflect = f64::from(material.reflect);
        if material.transmit != 0.0 {
            let (transmit, ior) = (f64::from(material.transmit), f64::from(material.ior));
            let ratio = if entering { 1.0 / ior } else { ior };
            let direction = ray.direction.refract(normal, ratio);
            if direction == DVec3::ZERO {
                reflect += transmit;
            } else {
                let origin = point - lift;
                sum += transmit * self.seen(Ray { origin, direction }, bounces + 1);
            }
        }
        if reflect != 0.0 {
            sum += reflect * self.seen(mirrored, bounces + 1);
        }
        sum
    }

    /// What a surface gives off, and what it passes on straight from the lights.
    fn lit(&self, hit: &Hit, material: &Material, normal: DVec3, mirrored: Ray) -> DVec3 {
        let mut sum = light(material.emit);
        let mut color = light(material.color);
        if let Some(checker) = material.checker {
            let cell = (hit.beneath / f64::from(checker.size) + self.slip).floor();
            if cell.element_sum() % 2.0 != 0.0 {
                color = light(checker.color);
            }
        }
        if material.normals {
            sum += (hit.outward + 1.0) / 2.0;
            color = DVec3::ZERO;
        }
        sum += color * light(self.scene.ambient);

        let origin = mirrored.origin;
        for lamp in &self.scene.lights {
            let (direction, distance) = match lamp.source {
                LightSource::Position(place) => (vector(place) - origin).normalize_and_length(),
                LightSource::Direction(travel) => (-vector(travel).normalize(), f64::INFINITY),
            };
            let facing = normal.dot(direction);
            let blocker = || self.nearest(Ray { origin, direction });
            if facing > 0.0 && blocker().is_none_or(|(hit, _)| hit.distance >= distance) {
                let alignment = mirrored.direction.dot(direction).max(0.0);
                let highlight =
                    f64::from(material.specular) * alignment.powf(material.shininess.into());
                sum += light(lamp.color) * (color * facing + highlight);
            }
        }
        sum
    }

    fn background(&self, direction: DVec3) -> DVec3 {
        match self.scene.background {
            Background::Panorama { .. } => panic!("the reference tracer reads no pictures"),
            Background::Solid { color } => light(color),
            Background::Gradient { bottom, top } => {
                light(bottom).lerp(light(top), (direction.y + 1.0) / 2.0)
            }
        }
    }
}

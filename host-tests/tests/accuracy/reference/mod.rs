//! A plain ray tracer in `f64` that tries every object with every ray.
//!
//! It follows `docs/scenes.md` to the letter and shares no code with the core or with the readers
//! of models, so a picture on which the two agree is right. It leaves out outlines and the shapes
//! that are made on the host, and reads only OBJ models.

mod body;
mod lighting;
mod mesh;
mod shapes;
mod texture;

use embedded_raytracer_host::scene_file::{
    Background, Color, Document, SceneFile, Transfer, Triple,
};
use glam::{DVec3, Vec3};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use body::{Body, Hit};
use texture::Texture;

/// A half line. Its direction has unit length in the scene, but not in an object's own space.
#[derive(Clone, Copy)]
pub struct Ray {
    origin: DVec3,
    direction: DVec3,
}

impl Ray {
    fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

pub fn vector(triple: Triple) -> DVec3 {
    Vec3::from(triple).as_dvec3()
}

fn light(color: Color) -> DVec3 {
    vector(color.0)
}

/// A scene, ready to be traced.
pub struct Reference<'a> {
    scene: &'a SceneFile,
    bodies: Vec<Body<'a>>,
    panorama: Option<Texture>,
    /// How far chequers and textures are moved along each axis, in cells and texels.
    slip: f64,
}

impl<'a> Reference<'a> {
    pub fn new(document: &'a Document) -> Self {
        let scene = &document.scene;
        assert!(scene.image.outline.is_none(), "outlines have no reference");
        let bodies = scene.objects.iter();
        let panorama = match &scene.background {
            Background::Panorama { image } => Some(Texture::load(&document.resolve(image))),
            _ => None,
        };
        Self {
            scene,
            bodies: bodies.map(|object| Body::new(object, document)).collect(),
            panorama,
            slip: 0.0,
        }
    }

    /// Moves chequers and texels, to find out whether a surface runs along the boundary between two.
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
        let covered = (0..width * height)
            .into_par_iter()
            .filter(|index| self.surface_at(index % width, index / width).is_some());
        covered.count() as f64 / f64::from(width * height)
    }

    /// The share of pixels that change when the view moves by one rounding step of an `f32`,
    /// judged by every fourth column.
    pub fn unsteady_share(&self) -> f64 {
        let (columns, height) = (self.scene.image.width.div_ceil(4), self.scene.image.height);
        let step = f64::from(height) * f64::from(f32::EPSILON) / 2.0;
        let unsteady = (0..columns * height).into_par_iter().filter(|index| {
            let (x, y) = (f64::from(index % columns * 4), f64::from(index / columns));
            self.pixel_at(x, y) != self.pixel_at(x + 0.7 * step, y + step)
        });
        unsteady.count() as f64 / f64::from(columns * height)
    }

    /// The point that the middle of a pixel shows, and the unit normal on the eye's side of it.
    pub fn surface_at(&self, x: u32, y: u32) -> Option<(DVec3, DVec3)> {
        let ray = self.camera_ray(f64::from(x) + 0.5, f64::from(y) + 0.5);
        let hit = self.nearest(ray, None)?;
        Some((
            hit.point,
            -hit.outward * hit.outward.dot(ray.direction).signum(),
        ))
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
            self.seen(ray, None, 0).map(|level| self.developed(level))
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

    /// One channel of a sample after exposure, roll-off and clamping.
    fn developed(&self, level: f64) -> f64 {
        let image = &self.scene.image;
        let level = level * image.exposure.map_or(1.0, f64::from);
        if image.roll_off && level > 0.6 {
            // The hyperbola that keeps 0.6, and shows 1 as 0.8 and 4 as 0.96.
            1.0 - 0.16 / (level - 0.2)
        } else {
            level.clamp(0.0, 1.0)
        }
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

    /// The surface that a ray shows. It passes whatever coincides with the one that it is `leaving`.
    fn nearest(&self, ray: Ray, leaving: Option<&Hit>) -> Option<Hit<'_>> {
        let hits = self.bodies.iter().filter_map(|body| body.hit(ray, leaving));
        hits.reduce(|earlier, later| {
            let shows = match earlier.coincides_with(&later) {
                true => !earlier.body.outranks(later.body),
                false => later.distance < earlier.distance,
            };
            if shows { later } else { earlier }
        })
    }

    /// The light that comes back along a ray, which has been through `bounces` bounces.
    fn seen(&self, ray: Ray, leaving: Option<&Hit>, bounces: u32) -> DVec3 {
        let followed = bounces <= self.scene.image.bounces;
        let Some(hit) = followed.then(|| self.nearest(ray, leaving)).flatten() else {
            return self.background(ray.direction);
        };
        let (material, look) = (hit.body.material, hit.look(self.slip));
        let entering = ray.direction.dot(hit.outward) < 0.0;
        let side = if entering { 1.0 } else { -1.0 };
        let normal = look.outward * side;
        // Far more than the rounding of `f64`, and far less than `f32` can tell apart.
        let lift = hit.outward * side * 1e-10 * (hit.point.length() + hit.distance);
        let mirrored = Ray {
            origin: hit.point + lift,
            direction: ray.direction.reflect(normal),
        };

        let mut sum = self.lit(&hit, &look, normal, mirrored);
        let mut reflect = DVec3::splat(material.reflect.into());
        if material.metal {
            reflect += look.color;
        }
        if material.transmit != 0.0 {
            let (transmit, ior) = (f64::from(material.transmit), f64::from(material.ior));
            let ratio = if entering { 1.0 / ior } else { ior };
            let direction = ray.direction.refract(normal, ratio);
            let turned_back = match (direction, material.fresnel) {
                (DVec3::ZERO, _) => 1.0,
                (_, true) => fresnel(-normal.dot(ray.direction), -normal.dot(direction), ratio),
                (_, false) => 0.0,
            };
            reflect += transmit * turned_back;
            if turned_back < 1.0 {
                let origin = hit.point - lift;
                let through = self.seen(Ray { origin, direction }, Some(&hit), bounces + 1);
                sum += transmit * (1.0 - turned_back) * through;
            }
        }
        if reflect != DVec3::ZERO {
            sum += reflect * self.seen(mirrored, Some(&hit), bounces + 1);
        }
        sum
    }

    fn background(&self, direction: DVec3) -> DVec3 {
        match (&self.scene.background, &self.panorama) {
            (&Background::Solid { color }, _) => light(color),
            (&Background::Gradient { bottom, top }, _) => {
                light(bottom).lerp(light(top), (direction.y + 1.0) / 2.0)
            }
            (_, panorama) => {
                let panorama = panorama.as_ref().expect("it was read");
                panorama.at(texture::panorama(direction), self.slip)
            }
        }
    }
}

/// The share of unpolarised light that a boundary mirrors, from the cosines of the angles of
/// incidence and refraction, and the index before the boundary over that after it.
fn fresnel(incident: f64, refracted: f64, ratio: f64) -> f64 {
    let across = (ratio * incident - refracted) / (ratio * incident + refracted);
    let along = (incident - ratio * refracted) / (incident + ratio * refracted);
    (across * across + along * along) / 2.0
}

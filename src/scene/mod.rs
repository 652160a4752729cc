//! What the user describes: camera, objects, lights and background.
//!
//! Everything here is plain `f32` data with `const` builders, so a scene can be a `static` in
//! flash. Nothing is checked until a frame is prepared from it.

mod background;
mod group;
mod image;
mod object;
mod panorama;
mod tone;

use core::any::Any;

pub use background::{Background, Sky};
pub use image::{Image, Transfer};
pub use object::Object;
pub use panorama::Panorama;
pub(crate) use tone::Tone;

use crate::camera::Camera;
use crate::error::SceneError;
use crate::light::Light;
use crate::math::{Color, Native, Number};

/// Everything that makes a picture.
///
/// The number type `N` matters only to parts that run user code per pixel, such as a
/// [`Pattern`](crate::Pattern). `Objects` and `Lights` are borrowed slices, or `heapless` vectors
/// in a [`SceneBuffer`].
///
/// ```
/// use embedded_raytracer::{Camera, Color, Image, Light, Object, Point3, Scene};
///
/// static SCENE: Scene = Scene::new(
///     Camera::look_at(Point3::new(0.0, 1.0, 4.0), Point3::ZERO).with_fov(45.0),
///     &[Object::sphere(Point3::ZERO, 1.0)],
///     &[Light::point(Point3::new(-4.0, 6.0, 5.0), Color::WHITE)],
/// )
/// .with_ambient(Color::splat(0.1))
/// .with_image(Image::new(128, 64));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scene<'a, N: Number = Native, Objects = &'a [Object<'a, N>], Lights = &'a [Light]> {
    /// Where the picture is seen from.
    pub camera: Camera,
    /// What can be seen. Errors and picking name an object by its index here.
    pub objects: Objects,
    /// What lights the objects.
    pub lights: Lights,
    /// Light that reaches every surface.
    pub ambient: Color,
    /// What a ray sees when it meets no object.
    pub background: Background<'a, N>,
    /// The size and quality of the picture. Set more than one sample in a pixel, or more than 1,024
    /// along a side, by [`with_image`](Self::with_image), which links the fast way to take them.
    pub image: Image,
    pub(crate) tone: Option<Tone<N>>,
    /// The colour of outlines as a pixel's words, and the code that draws them. Those belong to later
    /// stages, so their types cannot be named here.
    pub(crate) outline: Option<([u32; 2], &'static (dyn Any + Send + Sync))>,
    /// Likewise the code that makes antialiasing cheap, and that for large pictures.
    pub(crate) antialiasing: Option<&'static (dyn Any + Send + Sync)>,
    pub(crate) pages: Option<&'static (dyn Any + Send + Sync)>,
}

/// A [`Scene`] that owns up to `OBJECTS` objects and `LIGHTS` lights, to build and change at run
/// time.
///
/// ```
/// use embedded_raytracer::{Camera, Native, Object, Point3, SceneBuffer};
///
/// let mut scene = SceneBuffer::<Native, 4, 1>::empty(Camera::DEFAULT);
/// let ball = scene.add(Object::sphere(Point3::new(0.0, 0.0, -3.0), 1.0))?;
/// scene.objects[ball] = Object::sphere(Point3::new(0.0, 0.5, -3.0), 1.0);
/// # Ok::<(), embedded_raytracer::SceneError>(())
/// ```
pub type SceneBuffer<'a, N = Native, const OBJECTS: usize = 8, const LIGHTS: usize = 4> =
    Scene<'a, N, heapless::Vec<Object<'a, N>, OBJECTS>, heapless::Vec<Light, LIGHTS>>;

impl<'list, 'a, N: Number> Scene<'a, N, &'list [Object<'a, N>], &'list [Light]> {
    /// Creates a scene with no ambient light, the default sky and a 240×240 picture.
    pub const fn new(
        camera: Camera,
        objects: &'list [Object<'a, N>],
        lights: &'list [Light],
    ) -> Self {
        Self::with_lists(camera, objects, lights)
    }

    /// The same scene with other objects, such as a baked scene's own after they have moved.
    pub const fn with_objects(mut self, objects: &'list [Object<'a, N>]) -> Self {
        self.objects = objects;
        self
    }

    /// The same scene with other lights.
    pub const fn with_lights(mut self, lights: &'list [Light]) -> Self {
        self.lights = lights;
        self
    }
}

impl<'a, N: Number, const OBJECTS: usize, const LIGHTS: usize> SceneBuffer<'a, N, OBJECTS, LIGHTS> {
    /// Creates a scene like [`Scene::new`], with no objects or lights yet.
    pub const fn empty(camera: Camera) -> Self {
        Self::with_lists(camera, heapless::Vec::new(), heapless::Vec::new())
    }

    /// Adds an object and returns its index.
    ///
    /// # Errors
    ///
    /// [`SceneError::TooManyObjects`] if the scene is full.
    pub fn add(&mut self, object: Object<'a, N>) -> Result<usize, SceneError> {
        let full = SceneError::TooManyObjects {
            capacity: OBJECTS,
            needed: OBJECTS + 1,
        };
        self.objects.push(object).or(Err(full))?;
        Ok(self.objects.len() - 1)
    }

    /// Adds a light and returns its index.
    ///
    /// # Errors
    ///
    /// [`SceneError::TooManyLights`] if the scene is full.
    pub fn add_light(&mut self, light: Light) -> Result<usize, SceneError> {
        let full = SceneError::TooManyLights {
            capacity: LIGHTS,
            needed: LIGHTS + 1,
        };
        self.lights.push(light).or(Err(full))?;
        Ok(self.lights.len() - 1)
    }
}

impl<'a, N: Number, Objects, Lights> Scene<'a, N, Objects, Lights> {
    const fn with_lists(camera: Camera, objects: Objects, lights: Lights) -> Self {
        Self {
            camera,
            objects,
            lights,
            ambient: Color::BLACK,
            background: Background::DEFAULT,
            image: Image::DEFAULT,
            tone: None,
            outline: None,
            antialiasing: None,
            pages: None,
        }
    }

    /// Replaces the camera.
    pub const fn with_camera(mut self, camera: Camera) -> Self {
        self.camera = camera;
        self
    }

    /// Sets the light that reaches every surface.
    pub const fn with_ambient(mut self, ambient: Color) -> Self {
        self.ambient = ambient;
        self
    }

    /// Sets what a ray sees when it meets no object.
    pub const fn with_background(mut self, background: Background<'a, N>) -> Self {
        self.background = background;
        self
    }

    /// Multiplies the light of each sample by `factor`, before it is clamped.
    pub const fn with_exposure(mut self, factor: f32) -> Self {
        self.tone = Some(Tone::new(
            factor,
            matches!(&self.tone, Some(tone) if tone.rolls_off()),
        ));
        self
    }

    /// Fades highlights towards white instead of clipping them. Levels up to 0.6 stay as they are,
    /// 1 shows as 0.8 and 4 as 0.96.
    pub const fn with_roll_off(mut self) -> Self {
        let exposure = if let Some(tone) = &self.tone {
            tone.exposure
        } else {
            1.0
        };
        self.tone = Some(Tone::new(exposure, true));
        self
    }
}

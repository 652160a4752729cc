//! A ray tracer for microcontroller displays: `no_std`, with no heap and no frame buffer.
//!
//! ```
//! use embedded_graphics::{pixelcolor::Rgb565, prelude::DrawTarget};
//! use embedded_raytracer::{encoder::RGB565, *};
//!
//! static SCENE: Scene = Scene::new(
//!     Camera::look_at(Point3::new(0.0, 1.0, 4.0), Point3::ZERO).with_fov(40.0),
//!     &[Object::sphere(Point3::ZERO, 1.0).with_material(Material::matte(Color::hex(0xe0402c)))],
//!     &[Light::point(Point3::new(-4.0, 6.0, 5.0), Color::WHITE)],
//! )
//! .with_image(Image::new(64, 64));
//!
//! fn draw<D: DrawTarget<Color = Rgb565>>(display: &mut D) -> Result<(), D::Error> {
//!     let mut storage: Storage = Storage::new();
//!     let frame = storage.prepare(&SCENE).expect("the scene is valid");
//!     frame.picture(RGB565).draw(display)
//! }
//! # use embedded_graphics::{mock_display::MockDisplay, prelude::{Point, RgbColor}};
//! # let mut display = MockDisplay::new();
//! # draw(&mut display).unwrap();
//! # let middle = display.get_pixel(Point::new(32, 32)).unwrap();
//! # assert!(middle.r() > 3 * middle.b());
//! ```
//!
//! # From a scene to pixels
//!
//! 1. **Describe** a [`Scene`]: a [`Camera`], [`Object`]s with their [`Material`]s, [`Light`]s and
//!    the [`Image`]'s size. It is plain data, in flash or in a [`SceneBuffer`].
//! 2. **Prepare** a [`Frame`] of it in [`Storage`] that you own. This is where a faulty scene gets
//!    its [`SceneError`]. A frame is read-only, so two cores can share it.
//! 3. **Render** a [`Picture`]: the frame in the colours of an [`encoder`]. It draws to any
//!    `DrawTarget`, or fills a slice with any rectangle, as colours or as bytes in a [`layout`].
//!    Any split into rectangles gives the same pixels.
//!
//! | To | See |
//! | --- | --- |
//! | Animate | [`Draft`], [`Animation`], [`Strips`], [`Light::without_shadows`] |
//! | Put text on top without flicker | [`Strip`] |
//! | Drive a grey, 1-bit or e-paper panel | [`encoder`], [`Diffused`] |
//! | Find what is under a touch | [`Pick`] |
//! | Show a model or a texture | [`Mesh`], [`Texture`], [`PaletteImage`] |
//! | Draw hundreds of objects | [`Storage`], [`Group`], [`Frame::prepare_in`] |
//! | Play a model's clips | [`Rig`] |
//! | Give metal something to mirror | [`Panorama`] |
//! | Tame highlights, or draw outlines | [`Scene::with_exposure`], [`Scene::with_roll_off`], [`Scene::with_outline`] |
//! | Add a shape, a pattern or a sky | [`CubeShape`], [`Pattern`], [`Sky`] |
//! | Make a still with soft shadows and bounced light | [`Photo`] |
//!
//! The `raytrace` command, in the package `embedded-raytracer-host`, previews a scene file on the
//! desktop and bakes it, with its models, textures and clips, into Rust that uses this crate. A
//! firmware links only the shapes and features that its scene uses.
//!
//! # Conventions
//!
//! Space is right-handed with y up, in any unit. Angles are in degrees. A [`Color`] is linear
//! light, where 1 is the display's white.
//!
//! Scenes are written in `f32` and traced in a [`Number`] type. The default, [`Native`], is `f32`
//! on targets with an FPU and [`Fixed`] on the others.
//!
//! # Cargo features
//!
//! | Feature | Default | Effect |
//! | --- | --- | --- |
//! | `fpu-sqrt` | on | Uses the square-root instruction on hard-float Arm: the only `unsafe` in the crate |
//! | `defmt` | off | Implements `defmt::Format` for errors and plain data |
//! | `mint` | off | Converts vectors, quaternions and transforms to and from `mint`'s, and so glam's and nalgebra's |
//! | `window` | off | Lets the examples open a window. It does not change the library |

#![cfg_attr(not(test), no_std)]
#![cfg_attr(not(feature = "fpu-sqrt"), forbid(unsafe_code))]
#![deny(unsafe_code)]

mod bvh;
mod camera;
mod error;
mod frame;
mod graphics;
mod integrator;
mod light;
mod linking;
mod material;
pub mod math;
mod motion;
mod output;
mod photo;
mod pixel;
mod raster;
mod ray;
mod render;
mod scene;
mod shape;
mod texture;

pub use camera::Camera;
pub use error::{Fault, SceneError};
pub use frame::{Arena, Frame, Storage};
pub use light::Light;
pub use material::Material;
pub use math::{
    Color, Fixed, Hit, Native, Number, Point3, Quaternion, Ray, Side, Sphere, Transform, Vec3,
};
pub use motion::{Clip, Curve, Flipbook, Interpolation, Joint, MotionError, Rig, Track};
pub use output::{Diffused, OutputError, Picture, Residue, Strip, Strips, ToPicture, layout};
pub use photo::{Photo, Shot};
pub use pixel::{Area, Linear, PixelFn, Sink, Source, encoder};
pub use render::{Animation, Changes, Draft, Pick};
pub use scene::{Background, Image, Object, Panorama, Scene, SceneBuffer, Sky, Transfer};
pub use shape::{
    BakeError, Chord, Cone, Crossings, CubeShape, Cuboid, Cylinder, Disc, Face, Group, Mesh,
    PaintedFace, Shape, Triangle,
};
pub use texture::{PaletteImage, Pattern, Texels, Texture, Wrap};

//! A scene, checked and converted to working space: all that the pixels of one frame share.

mod background;
mod blockers;
mod brightness;
mod object;
mod prepare;
mod search;
mod storage;
mod top_level;

use core::any::Any;

pub(crate) use background::Backdrop;
pub(crate) use object::{Placed, Set};
pub(crate) use search::{Departure, Hit};
pub use storage::{Arena, Storage};
use top_level::TopLevel;

use crate::bvh::Node;
use crate::camera::CameraModel;
use crate::light::Emitter;
use crate::linking::Renderer;
use crate::material::Optics;
use crate::math::{Native, Number, Rgb, Scalar, Space, Vector};
use crate::scene::{Image, Tone};
use crate::texture::Mapping;

/// A scene that is ready to be rendered. [`Storage::prepare`] makes one.
///
/// It is a [`Source`](crate::Source) of pixels: [`picture`](crate::ToPicture::picture) gives those
/// in a display's colours. It is read-only and `Sync`, so any number of cores can share it.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'f, N: Number = Native> {
    pub(crate) setting: &'f Setting<'f, N>,
    pub(crate) objects: &'f [Placed<'f, N>],
    pub(crate) lights: &'f [Emitter<N>],
    pub(crate) mappings: &'f [Mapping<'f, N>],
    nodes: &'f [Node],
}

/// What a frame has just one of.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Setting<'a, N: Number> {
    /// The lights and `ambient` are this many octaves too bright, so that many dim ones lose no
    /// light to rounding.
    pub gain: u32,
    pub ambient: Rgb<N::Level>,
    /// The objects that a ray from nowhere in particular may meet.
    pub everything: Set,
    /// Those that are flat, and the others. Both are empty if a set cannot tell them apart.
    pub flats: Set,
    pub balls: Set,
    pub optics: Option<&'static Optics<N>>,
    pub shortcuts: <N as Renderer>::Shortcuts,
    pub top_level: TopLevel<N>,
    pub tone: Option<Tone<N>>,
    pub background: Backdrop<'a, N>,
    pub image: Image,
    pub camera: CameraModel<N>,
    pub space: Space<N::Real>,
    /// The widest seam of any object.
    pub seam: N::Real,
    /// Whether a row may show many faces.
    pub is_busy: bool,
    /// As the scene has them.
    pub outline: Option<([u32; 2], &'static (dyn Any + Send + Sync))>,
    pub antialiasing: Option<&'static (dyn Any + Send + Sync)>,
    pub pages: Option<&'static (dyn Any + Send + Sync)>,
}

impl<N: Number> Setting<'_, N> {
    /// All its bytes are zero, so that it takes no flash.
    const EMPTY: Self = Self {
        gain: 0,
        ambient: Rgb::BLACK,
        everything: Set::NONE,
        flats: Set::NONE,
        balls: Set::NONE,
        optics: None,
        shortcuts: N::NO_SHORTCUTS,
        top_level: TopLevel::EMPTY,
        tone: None,
        background: Backdrop::BLACK,
        image: Image {
            samples: 0,
            bounces: 0,
            ..Image::new(0, 0)
        },
        camera: CameraModel::EMPTY,
        space: Space {
            origin: Vector::ZERO,
            scale: Scalar::ZERO,
        },
        seam: Scalar::ZERO,
        is_busy: false,
        outline: None,
        antialiasing: None,
        pages: None,
    };
}

impl<'f, N: Number> Frame<'f, N> {
    /// An object's chequer or pattern, if it has one.
    #[inline(always)]
    pub(crate) fn mapping(&self, object: &Placed<'_, N>) -> Option<&'f Mapping<'f, N>> {
        self.mappings.get((object.mapping as usize).wrapping_sub(1))
    }
}

//! The memory that a frame lives in.

use core::mem::ManuallyDrop;

use super::prepare::Slots;
use super::{Frame, Placed, Setting};
use crate::bvh::Node;
use crate::error::SceneError;
use crate::light::{Emitter, Light};
use crate::math::{Native, Number};
use crate::scene::{Object, Scene};
use crate::texture::Mapping;

/// Room for a prepared frame of up to `OBJECTS` objects and `LIGHTS` lights.
///
/// Up to `DETAILS` of the objects may have a chequer or a pattern, which takes half as much memory
/// again. More of those than objects is an error at compile time:
///
/// ```compile_fail
/// # use embedded_raytracer::{Native, Storage};
/// let storage = Storage::<Native, 2, 1, 3>::new();
/// ```
///
/// It borrows only what objects point to, such as shapes and patterns, so the scene is free to
/// change while the frame is in use.
///
/// ```
/// use embedded_raytracer::{Camera, Object, Point3, Scene, Storage};
///
/// let mut storage: Storage = Storage::new();
/// for step in 0..3 {
///     let ball = [Object::sphere(Point3::new(step as f32, 0.0, -5.0), 1.0)];
///     let frame = storage.prepare(&Scene::new(Camera::DEFAULT, &ball, &[]))?;
/// }
/// # Ok::<(), embedded_raytracer::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Storage<
    'a,
    N: Number = Native,
    const OBJECTS: usize = 8,
    const LIGHTS: usize = 4,
    const DETAILS: usize = OBJECTS,
> {
    setting: Setting<'a, N>,
    objects: List<Placed<'a, N>, OBJECTS>,
    nodes: List<[Node; 2], OBJECTS>,
    mappings: List<Mapping<'a, N>, DETAILS>,
    lights: List<Emitter<N>, LIGHTS>,
    has_frame: bool,
}

/// An array would be built on the stack and then copied. With no destructor, storage may outlive
/// what it has borrowed.
type List<T, const CAPACITY: usize> = ManuallyDrop<heapless::Vec<T, CAPACITY>>;

/// Gives a list `len` slots, or as many as it can hold.
#[inline(always)]
fn slots<T>(list: &mut heapless::VecView<T>, len: usize, blank: impl Fn() -> T) -> &mut [T] {
    list.truncate(len);
    while list.len() < len.min(list.capacity()) {
        let _ = list.push(blank());
    }
    list
}

impl<'a, N: Number, const OBJECTS: usize, const LIGHTS: usize, const DETAILS: usize>
    Storage<'a, N, OBJECTS, LIGHTS, DETAILS>
{
    /// Creates storage that holds no frame yet.
    #[inline(always)]
    pub const fn new() -> Self {
        const {
            assert!(
                DETAILS <= OBJECTS,
                "`DETAILS` counts some of the `OBJECTS`, so it cannot be more"
            )
        };
        Self {
            setting: Setting::EMPTY,
            objects: ManuallyDrop::new(heapless::Vec::new()),
            nodes: ManuallyDrop::new(heapless::Vec::new()),
            mappings: ManuallyDrop::new(heapless::Vec::new()),
            lights: ManuallyDrop::new(heapless::Vec::new()),
            has_frame: false,
        }
    }

    /// Checks `scene` and converts it, in place of the frame held so far.
    ///
    /// # Errors
    ///
    /// What is wrong with the scene, or how much storage it needs.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        scene: &Scene<'a, N, impl AsRef<[Object<'a, N>]>, impl AsRef<[Light]>>,
    ) -> Result<Frame<'_, N>, SceneError> {
        let (objects, lights) = (scene.objects.as_ref().len(), scene.lights.as_ref().len());
        self.has_frame = false;
        Slots {
            setting: &mut self.setting,
            objects: slots(&mut *self.objects, objects, Placed::empty),
            nodes: slots(&mut *self.nodes, objects, || [[0; 16]; 2]).as_flattened_mut(),
            mappings: slots(&mut *self.mappings, objects, || Mapping::EMPTY),
            lights: slots(&mut *self.lights, lights, || Emitter::EMPTY),
        }
        .fill(scene, OBJECTS)?;
        self.has_frame = true;
        Ok(self.holding())
    }

    /// The frame that was prepared last, unless that failed.
    pub fn frame(&self) -> Option<Frame<'_, N>> {
        self.has_frame.then(|| self.holding())
    }

    #[inline(always)]
    fn holding(&self) -> Frame<'_, N> {
        let nodes = self.nodes.as_flattened();
        Frame {
            setting: &self.setting,
            objects: &self.objects,
            lights: &self.lights,
            mappings: &self.mappings,
            nodes: &nodes[..self.setting.top_level.len.min(nodes.len())],
        }
    }
}

impl<N: Number, const OBJECTS: usize, const LIGHTS: usize, const DETAILS: usize> Default
    for Storage<'_, N, OBJECTS, LIGHTS, DETAILS>
{
    fn default() -> Self {
        Self::new()
    }
}

/// Memory for a frame whose size is only known at run time, such as a bump allocator.
pub trait Arena {
    /// A slice of `len` copies of `value`, which lives as long as the arena.
    #[expect(clippy::mut_from_ref, reason = "each call gives new memory")]
    fn slice<T: Copy>(&self, len: usize, value: T) -> &mut [T];
}

impl<'f, N: Number> Frame<'f, N> {
    /// Like [`Storage::prepare`], in as much memory from `arena` as the scene needs.
    ///
    /// # Errors
    ///
    /// What is wrong with the scene.
    pub fn prepare_in<'a: 'f>(
        scene: &Scene<'a, N, impl AsRef<[Object<'a, N>]>, impl AsRef<[Light]>>,
        arena: &'f impl Arena,
    ) -> Result<Self, SceneError> {
        let objects = scene.objects.as_ref();
        let mut slots = Slots {
            setting: &mut arena.slice(1, Setting::EMPTY)[0],
            objects: arena.slice(objects.len(), Placed::empty()),
            nodes: arena.slice(2 * objects.len(), [0; 16]),
            mappings: arena.slice(
                objects.iter().filter(|object| object.is_textured()).count(),
                Mapping::EMPTY,
            ),
            lights: arena.slice(scene.lights.as_ref().len(), Emitter::EMPTY),
        };
        slots.fill(scene, usize::MAX)?;
        let Slots {
            setting,
            objects,
            nodes,
            mappings,
            lights,
        } = slots;
        Ok(Self {
            nodes: &nodes[..setting.top_level.len],
            setting,
            objects,
            lights,
            mappings,
        })
    }
}

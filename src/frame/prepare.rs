//! From a scene to a frame.

use super::brightness::Brightness;
use super::{Placed, Set, Setting, TopLevel, blockers};
use crate::bvh::Node;
use crate::camera::Film;
use crate::error::{Fault, SceneError};
use crate::light::{Emitter, Light, Whence};
use crate::linking::Renderer;
use crate::material::Optics;
use crate::math::{Affine, Number, Real, Scalar, Space, Vector};
use crate::scene::{Object, Scene};
use crate::shape::Kind;
use crate::texture::{Mapping, Spaces};

/// A scene is scaled to lie within this many octaves of working units from the origin. The rest of
/// the range is for the distances between its points, and for the far parts of endless planes.
const REACH: i32 = 26;
const REACH_WITH_PLANES: i32 = 23;

/// The memory that a frame is prepared in. It has no more objects and lights than the scene.
pub struct Slots<'s, 'a, N: Number> {
    pub setting: &'s mut Setting<'a, N>,
    pub objects: &'s mut [Placed<'a, N>],
    /// Two for each object.
    pub nodes: &'s mut [Node],
    pub mappings: &'s mut [Mapping<'a, N>],
    pub lights: &'s mut [Emitter<N>],
}

impl<'a, N: Number> Slots<'_, 'a, N> {
    /// Checks `scene` and converts it. What relates objects is linked only if the storage has the
    /// `capacity` to need it.
    #[inline(always)]
    pub fn fill<O: AsRef<[Object<'a, N>]>, L: AsRef<[Light]>>(
        &mut self,
        scene: &Scene<'a, N, O, L>,
        capacity: usize,
    ) -> Result<(), SceneError> {
        let reach = self.convert(scene, scene.objects.as_ref(), scene.lights.as_ref())?;
        if capacity > 1 {
            self.relate(reach);
        }
        if capacity > Set::CAPACITY {
            TopLevel::build(&mut self.setting.top_level, self.nodes);
        }
        Ok(())
    }

    /// Finds the objects' boxes, and which may shade or mirror which.
    #[inline(never)]
    fn relate(&mut self, reach: i32) {
        self.setting.top_level.list(self.objects, self.nodes, reach);
        N::add_pairs(&mut self.setting.shortcuts);
        blockers::find(self.objects, self.lights);
        blockers::find_beyond(self.objects, &self.nodes[..self.objects.len()]);
    }

    /// Converts each part by itself, and gives the octaves that the scene reaches in working space.
    #[inline(never)]
    fn convert<O, L>(
        &mut self,
        scene: &Scene<'a, N, O, L>,
        objects: &[Object<'a, N>],
        lights: &[Light],
    ) -> Result<i32, SceneError> {
        let (capacity, needed) = (self.objects.len(), objects.len());
        if needed > capacity {
            return Err(SceneError::TooManyObjects { capacity, needed });
        }
        let (capacity, needed) = (self.lights.len(), lights.len());
        if needed > capacity {
            return Err(SceneError::TooManyLights { capacity, needed });
        }
        let textured = objects.iter().filter(|object| object.is_textured());
        let (capacity, needed) = (self.mappings.len(), textured.count());
        if needed > capacity {
            return Err(SceneError::TooManyDetails { capacity, needed });
        }

        let (setting, image) = (&mut *self.setting, &scene.image);
        image.check().map_err(SceneError::Image)?;
        if let Some(tone) = &scene.tone {
            Fault::positive::<N::Real>(tone.exposure, "exposure").map_err(SceneError::Image)?;
        }
        (setting.image, setting.tone, setting.outline) = (*image, scene.tone, scene.outline);
        (setting.antialiasing, setting.pages) = (scene.antialiasing, scene.pages);
        let aspect = N::Real::whole(image.width as i32) / N::Real::whole(image.height as i32);
        let film = Film::new(&scene.camera, aspect).map_err(SceneError::Camera)?;
        let sky = setting
            .background
            .prepare(&scene.background)
            .map_err(SceneError::Surroundings)?;
        let mut brightness = Brightness::<N>::new(&scene.ambient, sky, lights)?;

        let reach;
        (setting.space, reach) = choose_space(&film, objects, lights)?;
        setting.camera.prepare(
            &film,
            &setting.space,
            [image.width, image.height].map(|pixels| (pixels * image.samples) as i32),
        );
        (setting.seam, setting.is_busy, setting.optics) = (Scalar::ZERO, false, None);
        (setting.flats, setting.balls) = (Set::NONE, Set::NONE);
        setting.shortcuts = N::NO_SHORTCUTS;
        let mut mappings = (1..).zip(self.mappings.iter_mut());
        for (index, (object, slot)) in objects.iter().zip(self.objects.iter_mut()).enumerate() {
            slot.index = index as u32;
            let mapping = if object.is_textured() {
                mappings.next()
            } else {
                None
            };
            (slot.bsdf.prepare(&object.material, brightness.incident()))
                .and_then(|()| place(object, &film, setting, slot, mapping))
                .and_then(|()| brightness.admit(&object.material, image.bounces))
                .map_err(|fault| SceneError::Object(index, fault))?;
            if objects.len() <= Set::CAPACITY {
                let set = if slot.is_flat() {
                    &mut setting.flats
                } else {
                    &mut setting.balls
                };
                set.add(slot.index);
            }
        }

        let (gain, most) = brightness.headroom(lights.len());
        let factor = N::Real::power_of_two(gain as i32);
        for (index, (light, emitter)) in lights.iter().zip(self.lights.iter_mut()).enumerate() {
            (emitter.prepare(light, &setting.space, factor, most))
                .map_err(|fault| SceneError::Light(index, fault))?;
        }
        setting.gain = gain;
        setting.ambient = scene
            .ambient
            .convert::<N::Level>()
            .map(|channel| channel.times(1 << gain));
        setting.everything = Set(!u32::MAX.unbounded_shl(objects.len() as u32));
        Ok(reach)
    }
}

/// Chooses working space, and gives the octaves that the scene reaches in it.
#[inline(always)]
fn choose_space<N: Number>(
    film: &Film<N>,
    objects: &[Object<'_, N>],
    lights: &[Light],
) -> Result<(Space<N::Real>, i32), SceneError> {
    let (mut origin, mut octaves) = (&film.eye, REACH);
    let mut reach = survey(film, origin, objects, lights, &mut octaves)?;
    // An orthographic camera may stand anywhere along its view, so its target may be the nearer.
    if let Some((target, _)) = &film.parallel {
        let other = survey(film, target, objects, lights, &mut octaves)?;
        if other <= reach {
            (origin, reach) = (target, other);
        }
    }
    let scale = N::Real::power_of_two(octaves - 1 - if reach > -127 { reach } else { 0 });
    let origin = *origin;
    Ok((Space { origin, scale }, octaves))
}

/// Checks the shapes, and gives the octave of the scene's reach from `origin`. A plane lowers the
/// `octaves` that it may be scaled to.
#[inline(never)]
fn survey<N: Number>(
    film: &Film<N>,
    origin: &Vector<N::Real>,
    objects: &[Object<'_, N>],
    lights: &[Light],
    octaves: &mut i32,
) -> Result<i32, SceneError> {
    let mut reach = match film.parallel {
        Some(_) => film.axes[0].max_abs() + film.axes[1].max_abs(),
        None => Scalar::ZERO,
    };
    for (index, object) in objects.iter().enumerate() {
        let fit = object.fit(origin);
        let own = fit.as_ref().map_err(Fault::clone).and_then(|fit| {
            let Affine { axes, origin } = &fit.cube;
            let whole = (axes.iter()).fold(origin.max_abs(), |sum, axis| sum + axis.max_abs());
            Fault::number::<N::Real>(whole.to_f32(), "the object's size or distance")?;
            if fit.kind != Kind::Plane {
                return Ok(whole);
            }
            *octaves = REACH_WITH_PLANES;
            Ok(fit.cube.layers(2).0.dot(*origin).abs())
        });
        reach = reach.max(own.map_err(|fault| SceneError::Object(index, fault))?);
    }
    // A lamp that is much further away is as good as a distant one.
    let most = reach.times(16);
    for light in lights {
        if let Whence::Point(position) = &light.whence {
            reach = reach.max(position.cast::<N::Real>().less(origin).max_abs().min(most));
        }
    }
    Ok(reach.octave())
}

/// Fills in all of an object but its material and its blockers.
#[inline(always)]
fn place<'a, N: Number>(
    object: &Object<'a, N>,
    film: &Film<N>,
    setting: &mut Setting<'a, N>,
    slot: &mut Placed<'a, N>,
    mapping: Option<(u32, &mut Mapping<'a, N>)>,
) -> Result<(), Fault> {
    let (space, instance) = (&setting.space, &mut slot.instance);
    let mut fit = object.fit(&space.origin);
    let fit = fit.as_mut().map_err(|fault| *fault)?;
    fit.cube.enlarge(space.scale);
    instance.prepare(fit, fit.anchor.max_abs() * space.scale)?;

    slot.mapping = 0;
    if let (Some(paint), Some((number, mapping))) = (&object.material.paint, mapping) {
        let spaces = Spaces {
            transform: object.transform(),
            scene: space,
            cube: &fit.cube,
            extent: &fit.extent,
            repeats: fit.kind == Kind::Plane,
        };
        mapping.prepare(paint, &spaces)?;
        slot.mapping = number;
        if let Some(add) = mapping.cutter {
            add(&mut setting.shortcuts);
        }
    }

    let mut size = N::Real::ZERO;
    for (axis, extent) in fit.cube.axes.iter().zip(fit.extent.to_array()) {
        size = size + axis.dot(*axis) * extent * extent;
    }
    let size = match fit.kind {
        Kind::Plane => f32::MAX,
        _ => size.to_f32(),
    };
    // Sizes that differ only by rounding count as the same.
    slot.rank = u32::from(slot.bsdf.transmit.is_zero()) << 31
        | ((0x7fff_ffff - size.abs().to_bits()) + 0x155) >> 10;

    (slot.primitive, slot.is_constant) = (fit.primitive, fit.is_constant);
    slot.scatters = fit.optics.is_some() || slot.bsdf.scatters;
    slot.albedo = object.material.color.convert();
    slot.surrounds_eye = match &film.parallel {
        None => fit.primitive.may_contain(instance, Vector::ZERO),
        Some((_, parallel)) => (parallel.cuts)(film, space, instance),
    };
    (fit.add_shortcuts)(&mut setting.shortcuts);
    if let Some(optics) = fit.optics.or(object.material.optics) {
        setting.optics = Optics::either(setting.optics, Some(optics));
        (optics.add_shortcuts)(&mut setting.shortcuts);
    }
    setting.seam = setting.seam.max(instance.seam);
    setting.is_busy |= slot.index >= 6
        || matches!(
            fit.kind,
            Kind::Convex | Kind::Mesh | Kind::Group | Kind::Any
        );
    Ok(())
}

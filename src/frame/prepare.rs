//! From a scene to a frame.

use super::brightness::Brightness;
use super::{Placed, Set, Setting, TopLevel, blockers};
use crate::bvh::Node;
use crate::camera::Film;
use crate::error::{Fault, SceneError};
use crate::light::{Emitter, Light, Whence};
use crate::math::{Affine, Number, Plane, Real, Scalar, Space, Vector};
use crate::scene::{Object, Scene};
use crate::shape::{Fit, Kind};
use crate::texture::{Mapping, Spaces};

/// A scene is scaled to lie within this many octaves of working units from the origin. The rest of
/// the range is for the distances between its points, and for the far parts of endless planes.
const REACH: i32 = 26;
const REACH_WITH_PLANES: i32 = 23;

/// The memory that a frame is prepared in.
pub struct Slots<'s, 'a, N: Number> {
    pub setting: &'s mut Setting<'a, N>,
    pub objects: &'s mut [Placed<'a, N>],
    /// Two for each object.
    pub nodes: &'s mut [Node],
    pub mappings: &'s mut [Mapping<'a, N>],
    pub lights: &'s mut [Emitter<N>],
}

impl<'a, N: Number> Slots<'_, 'a, N> {
    /// Checks `scene` and converts it. A BVH is only built if the storage `is_large`.
    #[inline(always)]
    pub fn fill<O: AsRef<[Object<'a, N>]>, L: AsRef<[Light]>>(
        &mut self,
        scene: &Scene<'a, N, O, L>,
        is_large: bool,
    ) -> Result<(), SceneError> {
        self.convert(scene, scene.objects.as_ref(), scene.lights.as_ref())?;
        if is_large {
            TopLevel::build(&mut self.setting.top_level, self.nodes);
        }
        Ok(())
    }

    #[inline(never)]
    fn convert<O, L>(
        &mut self,
        scene: &Scene<'a, N, O, L>,
        objects: &[Object<'a, N>],
        lights: &[Light],
    ) -> Result<(), SceneError> {
        let (capacity, needed) = (self.objects.len(), objects.len());
        let placed = self
            .objects
            .get_mut(..needed)
            .ok_or(SceneError::TooManyObjects { capacity, needed })?;
        let (capacity, needed) = (self.lights.len(), lights.len());
        let emitters = self
            .lights
            .get_mut(..needed)
            .ok_or(SceneError::TooManyLights { capacity, needed })?;
        let (capacity, needed) = (
            self.mappings.len(),
            objects.iter().filter(|object| object.is_textured()).count(),
        );
        if needed > capacity {
            return Err(SceneError::TooManyDetails { capacity, needed });
        }

        let (setting, image) = (&mut *self.setting, &scene.image);
        image.check().map_err(SceneError::Image)?;
        if let Some(tone) = &scene.tone {
            Fault::positive::<N::Real>(tone.exposure, "exposure").map_err(SceneError::Image)?;
        }
        (
            setting.image,
            setting.tone,
            setting.outline,
            setting.antialiasing,
        ) = (*image, scene.tone, scene.outline, scene.antialiasing);
        let aspect = N::Real::whole(image.width as i32) / N::Real::whole(image.height as i32);
        let film = Film::new(&scene.camera, aspect)
            .and_then(check_film::<N>)
            .map_err(SceneError::Camera)?;
        let sky = setting
            .background
            .prepare(&scene.background)
            .map_err(SceneError::Surroundings)?;
        let mut brightness = Brightness::<N>::new(&scene.ambient, sky, lights)?;

        let reach = choose_space(&film, objects, lights, &mut setting.space)?;
        setting.camera.prepare(
            &film,
            &setting.space,
            [image.width, image.height].map(|pixels| (pixels * image.samples) as i32),
        );
        (setting.seam, setting.is_busy) = (Scalar::ZERO, false);
        let mut mappings = (1..).zip(self.mappings.iter_mut());
        for (index, (object, slot)) in objects.iter().zip(placed.iter_mut()).enumerate() {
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
        }

        let (gain, most) = brightness.headroom(lights.len());
        let factor = N::Real::power_of_two(gain as i32);
        for (light, emitter) in lights.iter().zip(emitters.iter_mut()) {
            emitter.prepare(light, &setting.space, factor, most);
        }
        setting.gain = gain;
        setting.ambient = scene
            .ambient
            .convert::<N::Level>()
            .map(|channel| channel.times(1 << gain));
        setting.everything = Set(u32::MAX.unbounded_shr(32u32.saturating_sub(placed.len() as u32)));
        setting.top_level.list(placed, self.nodes, reach);
        blockers::find(placed, emitters);
        blockers::find_beyond(placed, &self.nodes[..objects.len()]);
        Ok(())
    }
}

/// Fixed point's directions are too coarse for a narrow view.
#[inline(always)]
fn check_film<N: Number>(film: Film<N::Real>) -> Result<Film<N::Real>, Fault> {
    let [_, height, ahead] = &film.axes;
    if N::FIXED_POINT
        && film.target.is_none()
        && height.normalized().1 < ahead.normalized().1 * 0.069.cast()
    {
        return Err(Fault::BeyondFixed {
            limit: "a field of view of 4 degrees or more",
        });
    }
    Ok(film)
}

/// Puts an object's cube where it lies as seen from `origin`, in the scene's units, and gives the
/// point of the scene that it was measured from.
#[inline(never)]
fn locate<N: Number>(
    object: &Object<'_, N>,
    fit: &mut Fit<'_, N>,
    origin: &Vector<N::Real>,
) -> Result<Vector<N::Real>, Fault> {
    let mut transform = Affine::<N::Real>::from_transform(&object.transform);
    for part in transform.axes.iter().chain([&transform.origin]) {
        Fault::number::<N::Real>(part.max_abs().to_f32(), "the transform")?;
    }
    let anchor = transform.point(&fit.anchor);
    transform.origin = anchor.less(origin);
    fit.cube.append(&transform);
    Ok(anchor)
}

/// Chooses working space, and gives the octaves that the scene reaches in it.
#[inline(never)]
fn choose_space<N: Number>(
    film: &Film<N::Real>,
    objects: &[Object<'_, N>],
    lights: &[Light],
    space: &mut Space<N::Real>,
) -> Result<i32, SceneError> {
    let (mut best, mut octaves) = (None, REACH);
    // An orthographic camera may stand anywhere along its view, so its target may be the nearer.
    for origin in film.target.iter().chain([&film.eye]) {
        let mut reach = if film.target.is_some() {
            film.axes[0].max_abs() + film.axes[1].max_abs()
        } else {
            Scalar::ZERO
        };
        for (index, object) in objects.iter().enumerate() {
            let mut own = || {
                let mut fit = object.geometry.fit()?;
                locate(object, &mut fit, origin)?;
                let Affine {
                    axes: [x, y, z],
                    origin,
                } = &fit.cube;
                let size = x.max_abs() + y.max_abs() + z.max_abs();
                let whole = Fault::number(
                    (origin.max_abs() + size).to_f32(),
                    "the object's size or distance",
                )?;
                if fit.kind != Kind::Plane {
                    return Ok(whole);
                }
                octaves = REACH_WITH_PLANES;
                Ok(fit.cube.layers(2).0.dot(*origin).abs())
            };
            reach = reach.max(own().map_err(|fault| SceneError::Object(index, fault))?);
        }
        // A lamp that is much further away is as good as a distant one.
        let most = reach.times(16);
        for light in lights {
            if let Whence::Point(position) = &light.whence {
                reach = reach.max(position.cast::<N::Real>().less(origin).max_abs().min(most));
            }
        }
        if best.is_none_or(|(_, least)| reach.octave() < least) {
            best = Some((origin, reach.octave()));
        }
    }
    let (origin, reach) = best
        .filter(|&(_, reach)| reach > -127)
        .unwrap_or((&film.eye, 0));
    *space = Space {
        origin: *origin,
        scale: N::Real::power_of_two(octaves - 1 - reach),
    };
    Ok(octaves)
}

/// Fills in all of an object but its material and its blockers.
#[inline(never)]
fn place<'a, N: Number>(
    object: &Object<'a, N>,
    film: &Film<N::Real>,
    setting: &mut Setting<'a, N>,
    slot: &mut Placed<'a, N>,
    mapping: Option<(u32, &mut Mapping<'a, N>)>,
) -> Result<(), Fault> {
    let space = &setting.space;
    let to_working = Affine::aligned(Vector::splat(space.scale), Vector::ZERO);
    let mut fit = object.geometry.fit()?;
    let offset = locate(object, &mut fit, &space.origin)?.max_abs() * space.scale;
    fit.cube.append(&to_working);
    let (normal, spacing) = fit.cube.layers(2);
    if spacing.octave() < fit.cube.axes[2].max_abs().octave() - 24 || !spacing.abs().is_positive() {
        return Err(Fault::Flattened("the transform"));
    }

    slot.mapping = 0;
    if let (Some(paint), Some((number, mapping))) = (&object.material.paint, mapping) {
        let mut own = Affine::<N::Real>::from_transform(&object.transform);
        own.origin = own.origin.less(&space.origin);
        own.append(&to_working);
        mapping.prepare(
            paint,
            &Spaces {
                object: own,
                cube: fit.cube,
                extent: fit.extent,
                repeats: fit.kind == Kind::Plane,
            },
        )?;
        slot.mapping = number;
    }

    let diagonal =
        Vector::new(0, 1, 2).map(|axis| fit.cube.axes[axis].normalized().1 * fit.extent[axis]);
    let size = if fit.kind == Kind::Plane {
        f32::MAX
    } else {
        diagonal.dot(diagonal).to_f32()
    };
    // Sizes that differ only by rounding count as the same.
    slot.rank = u32::from(slot.bsdf.transmit.is_zero()) << 31
        | ((0x7fff_ffff - size.abs().to_bits()) + 0x155) >> 10;

    let instance = &mut slot.instance;
    instance.to_world = fit.cube;
    if fit.kind == Kind::Plane {
        // Any square of it will do, and the nearest loses the fewest bits.
        let (across, size) = (normal.perpendicular(), N::Real::power_of_two(20));
        let axes = [
            across.scale(size),
            N::Real::cross(&normal, &across).scale(size),
            normal.scale(size),
        ];
        instance.to_world = Affine {
            axes,
            origin: normal.scale(normal.dot(fit.cube.origin)),
        };
    }
    instance.prepare(&fit, offset);
    (slot.primitive, slot.is_constant, slot.scatters) = (
        fit.primitive,
        fit.is_constant,
        fit.scatters || slot.bsdf.scatters,
    );
    slot.albedo = object.material.color.convert();
    slot.surrounds_eye = match film.target {
        None => fit.primitive.may_contain(instance, Vector::ZERO),
        // The film may cut through it.
        Some(_) if matches!(fit.kind, Kind::Flat | Kind::Plane) => false,
        Some(_) => {
            let (eye, center) = (space.point(&film.eye), &instance.to_world.origin);
            let size = (film.axes[0].max_abs() + film.axes[1].max_abs()) * space.scale;
            Plane::through(&eye, film.axes[2]).at(center).abs()
                < instance.reach_along(&film.axes[2])
                && center.less(&eye).normalized().1 < size + instance.bounds.radius.cast()
        }
    };
    setting.seam = setting.seam.max(instance.seam);
    setting.is_busy |= slot.index >= 6
        || matches!(
            fit.kind,
            Kind::Convex | Kind::Mesh | Kind::Group | Kind::Any
        );
    Ok(())
}

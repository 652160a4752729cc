//! From a scene file to the core's [`Scene`], and at once to the Rust that builds that scene.
//!
//! `render` uses the values and `bake` the text. Both come from the same [`code!`] calls.

mod boxes;
mod code;
mod groups;
mod listing;
mod materials;
mod models;
mod names;
mod objects;
mod pictures;

use std::collections::HashMap;

use anyhow::{Context, Result};
use bumpalo::Bump;
use embedded_raytracer::{
    Arena, Background, Camera, Fault, Frame, Image, Light, Material, Number, Photo, Rig, Scene,
    SceneError, Shot, Transfer, Vec3,
};

use crate::render::Moment;
use crate::scene_file::{self as file, LightSource, Step};
use crate::stage::Stage;
use code::{Code, code, point};
use listing::{CONST, Listing, STATIC};
pub use listing::{Content, Item};

/// A scene in both of its forms.
pub struct Lowered<'a, N: Number> {
    pub scene: Scene<'a, N>,
    /// The settings of photo mode, if the scene asks for it.
    shot: Option<Shot>,
    /// Those of the models that have clips.
    rigs: Vec<Code<Rig<'a, N>>>,
    /// The constants of the objects that have names.
    names: Vec<String>,
    listing: Listing<'a>,
    /// For each of the scene's objects, its index in the file.
    origins: Vec<usize>,
    stage: &'a Stage,
}

/// A lowering under way, with the shared parts that it has already listed.
struct Lowering<'a, N: Number> {
    stage: &'a Stage,
    arena: &'a Bump,
    listing: Listing<'a>,
    materials: HashMap<&'a str, Code<Material<'a, N>>>,
    models: models::Listed<'a, N>,
}

/// The memory that frames are prepared in.
struct Memory<'a>(&'a Bump);

impl Arena for Memory<'_> {
    fn slice<T: Copy>(&self, len: usize, value: T) -> &mut [T] {
        self.0.alloc_slice_fill_copy(len, value)
    }
}

/// Lowers the scene of `stage`. Whatever the scene borrows is put in `arena`.
pub fn lower<'a, N: Number>(stage: &'a Stage, arena: &'a Bump) -> Result<Lowered<'a, N>> {
    let file = stage.scene();
    let view = &file.camera;
    let mut listing = Listing::default();

    let doc = "The size and quality of the picture.";
    let image = listing.value(CONST, "IMAGE", "Image", doc, image(&file.image));
    let doc = "Where the picture is seen from.";
    let camera = listing.value(CONST, "CAMERA", "Camera", doc, camera(view));

    let lights = Code::array(file.lights.iter().map(light).collect(), arena);
    let type_name = format!("[Light; {}]", lights.value.len());
    let lights = listing.value(CONST, "LIGHTS", &type_name, "The lights.", lights);

    let mut lowering = Lowering {
        stage,
        arena,
        listing,
        materials: HashMap::new(),
        models: models::Listed::default(),
    };
    let (origins, objects): (Vec<_>, _) = lowering.objects()?.into_iter().unzip();
    let background = match &file.background {
        &file::Background::Solid { color } => code!(Background::Solid(color)),
        &file::Background::Gradient { bottom, top } => code!(Background::gradient(bottom, top)),
        file::Background::Panorama { image } => lowering.panorama(image),
    };
    let mut listing = lowering.listing;
    let objects = Code::array(objects, arena);
    let type_name = format!("[Object<N>; {}]", objects.value.len());
    let objects = listing.value(STATIC, "OBJECTS", &type_name, "The objects.", objects);
    let names = names::list(stage.document(), &origins, &mut listing)?;

    let mut scene = code!(Scene::new(
        camera,
        objects.referenced(),
        lights.referenced()
    ));
    scene = code!(scene.with_ambient(file.ambient));
    scene = code!(scene.with_background(background));
    scene = code!(scene.with_image(image));
    if let Some(factor) = file.image.exposure {
        scene = code!(scene.with_exposure(factor));
    }
    if file.image.roll_off {
        scene = code!(scene.with_roll_off());
    }
    if let Some(color) = file.image.outline {
        scene = code!(scene.with_outline(color));
    }
    let scene = listing.value(STATIC, "SCENE", "Scene<N>", "The whole scene.", scene);

    let shot = file.image.paths.map(|paths| {
        let doc = "The settings of photo mode: draw `frame.photo(SHOT)` in place of the frame.";
        listing
            .value(CONST, "SHOT", "Shot", doc, shot(paths, view))
            .value
    });

    Ok(Lowered {
        shot,
        scene: scene.value,
        rigs: lowering.models.rigs,
        names,
        listing,
        origins,
        stage,
    })
}

impl<'a, N: Number> Lowered<'a, N> {
    /// What the rigs are called in Rust.
    pub fn rig_names(&self) -> impl Iterator<Item = &str> {
        self.rigs.iter().map(|rig| rig.rust.as_str())
    }

    /// The items that make `SCENE`, the rigs, the names and `SHOT` in photo mode, given a type alias `N`.
    pub fn into_items(self) -> Vec<Item<'a>> {
        let rigs = self.rigs.iter().map(|rig| rig.rust.as_str());
        self.listing.needed_by(&Vec::from_iter(
            rigs.chain(self.names.iter().map(String::as_str))
                .chain(["SCENE", "SHOT"]),
        ))
    }

    /// Has the core check the scene and prepare a frame of it in `arena`, at `moment`.
    pub fn prepare<'f>(&self, moment: &Moment, arena: &'f Bump) -> Result<Frame<'f, N>>
    where
        'a: 'f,
    {
        let mut scene = self.scene.with_camera(camera(&moment.camera).value);
        if let Some(seconds) = moment.seconds {
            let objects = arena.alloc_slice_copy(scene.objects);
            for Code { value: rig, .. } in &self.rigs {
                rig.play(rig.clips[0].name, seconds, objects)?;
            }
            scene.objects = objects;
        }
        Frame::prepare_in(&scene, arena.alloc(Memory(arena))).map_err(|error| self.explain(error))
    }

    /// Points at the place in the file that the core has refused.
    fn explain(&self, error: SceneError) -> anyhow::Error {
        let document = self.stage.document();
        // The core's message starts with the name of the value at fault, which is also its key.
        let key = |fault: Fault| fault.to_string().split(' ').take(1).collect::<String>();
        let error_in = |table: &[Step], fault| {
            document.error_at(&[table, &[Step::Key(&key(fault))]].concat(), error)
        };
        match error {
            SceneError::Object(index, fault) => {
                let index = self.origins[index];
                document.object_error(index, &key(fault), SceneError::Object(index, fault))
            }
            SceneError::Light(index, fault) => {
                error_in(&[Step::Key("light"), Step::Index(index)], fault)
            }
            SceneError::Camera(fault) => error_in(&[Step::Key("camera")], fault),
            SceneError::Image(fault) => error_in(&[Step::Key("image")], fault),
            SceneError::Surroundings(fault) => error_in(&[], fault),
            _ => document.error_at(&[], error),
        }
    }
}

impl Lowered<'_, f32> {
    /// Has the core check the settings of photo mode and apply them to `frame`.
    pub fn photo<'f>(&self, frame: &'f Frame<'_, f32>) -> Result<Photo<'f>> {
        let shot = self.shot.context("photo mode needs `paths`")?;
        frame.photo(shot).map_err(|error| self.explain(error))
    }
}

fn image(file: &file::Image) -> Code<Image> {
    let mut image = code!(Image::new(file.width, file.height));
    if file.samples != image.value.samples {
        image = code!(image.with_samples(file.samples));
    }
    if file.bounces != image.value.bounces {
        image = code!(image.with_bounces(file.bounces));
    }
    if file.transfer == file::Transfer::Linear {
        image = code!(image.with_transfer(code!(Transfer::Linear)));
    }
    image
}

fn camera(file: &file::Camera) -> Code<Camera> {
    let mut camera = code!(Camera::look_at(point(file.position), point(file.look_at)));
    if let Some(up) = file.up {
        camera = code!(camera.with_up(up));
    }
    match file.orthographic {
        Some(height) => code!(camera.orthographic(height)),
        None => code!(camera.with_fov(file.fov)),
    }
}

fn shot(paths: u32, camera: &file::Camera) -> Code<Shot> {
    let mut shot = code!(Shot::new(paths));
    if camera.aperture != 0.0 {
        let to_target = (Vec3::from(camera.look_at) - Vec3::from(camera.position)).length();
        shot = code!(shot.with_lens(camera.aperture, camera.focus.unwrap_or(to_target)));
    }
    shot
}

fn light(file: &file::Light) -> Code<Light> {
    let mut light = match file.source {
        LightSource::Position(position) => code!(Light::point(point(position), file.color)),
        LightSource::Direction(direction) => code!(Light::distant(direction, file.color)),
    };
    if file.radius != 0.0 {
        light = code!(light.with_radius(file.radius));
    }
    if file.falloff {
        light = code!(light.with_falloff());
    }
    if let Some(spot) = file.spot {
        light = code!(light.with_spot(spot.direction, spot.inner, spot.outer));
    }
    if !file.shadows {
        light = code!(light.without_shadows());
    }
    light
}

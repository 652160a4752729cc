//! Models: an object for each piece, and a rig for those that move.

use std::collections::HashMap;
use std::fmt::Debug;

use bumpalo::Bump;
use embedded_raytracer::{
    Clip, Curve, Flipbook, Interpolation, Joint, Mesh, Number, Object, PaletteImage, Quaternion,
    Rig, Track, Transform, Vec3,
};

use super::Lowering;
use super::code::{Argument, Code, code, point};
use super::listing::STATIC;
use super::objects::{Numbered, transform};
use crate::assets::Asset;
use crate::model::bake::{BakedClip, BakedMesh, BakedModel, Piece};
use crate::model::skeleton::{Channel, Property};

/// What has been listed of the models so far.
pub struct Listed<'a, N: Number> {
    /// By the Rust that makes them.
    meshes: HashMap<String, Code<&'a Mesh<'a>>>,
    /// By the indices of the model and of its textures.
    images: HashMap<(usize, &'a [usize]), Code<&'a [PaletteImage<'a>]>>,
    /// By the index of the model.
    joints: HashMap<usize, Code<&'a [Joint]>>,
    /// By the indices of the model and of the clip.
    tracks: HashMap<(usize, usize), Code<&'a [Track<'a>]>>,
    /// Each rig, by its name.
    pub rigs: Vec<Code<Rig<'a, N>>>,
}

impl<N: Number> Default for Listed<'_, N> {
    fn default() -> Self {
        Self {
            meshes: HashMap::new(),
            images: HashMap::new(),
            joints: HashMap::new(),
            tracks: HashMap::new(),
            rigs: Vec::new(),
        }
    }
}

impl<'a, N: Number> Lowering<'a, N> {
    /// The index of the model that the object at `index` shows, and that model.
    fn model(&self, index: usize) -> Option<(usize, &'a Asset<BakedModel>)> {
        let assets = self.stage.assets();
        assets
            .model_of
            .get(&index)
            .map(|&model| (model, &assets.models[model]))
    }

    /// The first piece of the object at `index`, if that is a model.
    pub(super) fn first_piece(&mut self, index: usize) -> Option<Code<Object<'a, N>>> {
        let (_, model) = self.model(index)?;
        Some(self.placed_piece(index, &model.content.pieces[0]))
    }

    /// Puts the other pieces of each model after its first, and lists its rig.
    pub(super) fn with_other_pieces(
        &mut self,
        objects: Vec<Numbered<'a, N>>,
    ) -> Vec<Numbered<'a, N>> {
        let mut all = Vec::new();
        for (index, first) in objects {
            all.push((index, first));
            if let Some((_, model)) = self.model(index) {
                self.list_rig(index, all.len() - 1);
                let others = &model.content.pieces[1..];
                all.extend(
                    others
                        .iter()
                        .map(|piece| (index, self.placed_piece(index, piece))),
                );
            }
        }
        all
    }

    fn placed_piece(&mut self, index: usize, piece: &'a Piece) -> Code<Object<'a, N>> {
        let mut object = self.piece(index, piece, &piece.mesh, "");
        let posed = (piece.transform != Transform::IDENTITY).then(|| piece.transform.code());
        let mut steps = posed.into_iter().chain(self.placement(index));
        if let Some(first) = steps.next() {
            object = code!(object.with_transform(first));
        }
        steps.fold(object, |object, step| code!(object.transformed(step)))
    }

    /// The steps from a model's own space to the scene's.
    fn placement(&self, index: usize) -> impl Iterator<Item = Code<Transform>> + use<N> {
        let origin = self.model(index).map(|(_, model)| model.content.origin);
        let shift = origin.filter(|&origin| origin != [0.0; 3]).map(|origin| {
            let identity = code!(Transform::IDENTITY);
            code!(identity.translated(origin))
        });
        shift
            .into_iter()
            .chain(transform(&self.stage.scene().objects[index]))
    }

    /// `piece` with `mesh` and its material, but no transform. `role` goes into the mesh's name.
    fn piece(
        &mut self,
        index: usize,
        piece: &'a Piece,
        mesh: &'a BakedMesh,
        role: &str,
    ) -> Code<Object<'a, N>> {
        let object = self.mesh(index, piece, mesh, role);
        match self.material_under(index, &piece.finish) {
            Some(material) => code!(object.with_material(material)),
            None => object,
        }
    }

    fn mesh(
        &mut self,
        index: usize,
        piece: &'a Piece,
        mesh: &'a BakedMesh,
        role: &str,
    ) -> Code<Object<'a, N>> {
        let model = self.stage.assets().model_of[&index];
        let asset = &self.stage.assets().models[model];
        let name = format!("mesh {} {role}", asset.stem());
        let doc = format!(
            "The {} triangles of {:?}.",
            mesh.triangles,
            asset.file_name()
        );
        let bytes = self
            .listing
            .bytes(&format!("{name} data"), doc.clone(), &mesh.bytes);
        let mut shape = code!(Mesh::new(bytes));
        if mesh.is_painted {
            shape = code!(shape.painted(self.images(model, &piece.textures)));
        }
        let listed = self.models.meshes.entry(shape.rust.clone());
        let listed = listed.or_insert_with(|| {
            self.listing
                .value(STATIC, &name, "Mesh", doc, shape)
                .borrowed(self.arena)
        });
        code!(Object::solid(listed.clone()))
    }

    /// These textures of the model with this index.
    fn images(&mut self, model: usize, textures: &'a [usize]) -> Code<&'a [PaletteImage<'a>]> {
        if textures.is_empty() {
            return Code::new(&[], "&[]");
        }
        if !self.models.images.contains_key(&(model, textures)) {
            let asset = &self.stage.assets().models[model];
            let images = textures
                .iter()
                .map(|&texture| self.wrapped_image(asset, &asset.content.textures[texture]))
                .collect();
            let doc = format!("Textures of {:?}.", asset.file_name());
            let images = self.array(
                &format!("pictures {}", asset.stem()),
                "PaletteImage",
                doc,
                images,
            );
            self.models.images.insert((model, textures), images);
        }
        self.models.images[&(model, textures)].clone()
    }

    /// An array as a static of its own.
    fn array<T>(
        &mut self,
        name: &str,
        kind: &str,
        doc: String,
        elements: Vec<Code<T>>,
    ) -> Code<&'a [T]> {
        let type_name = format!("[{kind}; {}]", elements.len());
        let array = Code::array(elements, self.arena);
        self.listing
            .value(STATIC, name, &type_name, doc, array)
            .referenced()
    }

    /// Lists the rig of the object at `index`, whose pieces start at `first`, if it has clips.
    fn list_rig(&mut self, index: usize, first: usize) {
        let Some((number, asset)) = self
            .model(index)
            .filter(|(_, asset)| !asset.content.clips.is_empty())
        else {
            return;
        };
        let (model, stem, file) = (&asset.content, asset.stem(), asset.file_name());
        if !self.models.joints.contains_key(&number) {
            let joints = model.joints.iter().map(joint).collect();
            let joints = self.array(
                &format!("joints {stem}"),
                "Joint",
                format!("The joints of {file:?}."),
                joints,
            );
            self.models.joints.insert(number, joints);
        }
        let clips = (0..model.clips.len())
            .map(|clip| self.clip(index, (number, asset), clip))
            .collect();
        let clips = self.array(
            &format!("clips {stem}"),
            "Clip<N>",
            format!("The clips of {file:?}."),
            clips,
        );
        let parts = self
            .arena
            .alloc_slice_fill_iter(model.pieces.iter().map(|piece| piece.joint));
        let parts = Code::new(&*parts, format!("&{parts:?}"));

        let mut rig = code!(Rig::new(self.models.joints[&number].clone(), parts, clips));
        if first != 0 {
            rig = code!(rig.with_first_object(first));
        }
        rig = self
            .placement(index)
            .fold(rig, |rig, step| code!(rig.transformed(step)));
        let names: Vec<_> = model.clips.iter().map(|clip| &clip.name).collect();
        let doc = format!("Poses {file:?} in a copy of [OBJECTS]. Its clips are {names:?}.");
        let name = match self.models.rigs.len() {
            0 => "RIG".into(),
            before => format!("RIG_{}", before + 1),
        };
        let rig = self.listing.value(STATIC, &name, "Rig<N>", doc, rig);
        self.models.rigs.push(rig);
    }

    fn clip(
        &mut self,
        index: usize,
        (number, asset): (usize, &'a Asset<BakedModel>),
        clip: usize,
    ) -> Code<Clip<'a, N>> {
        let BakedClip {
            name,
            duration,
            channels,
            flipbooks,
        } = &asset.content.clips[clip];
        let title = format!("{} {name}", asset.stem());
        let doc = |what: &str| format!("The {what} of {name:?} in {:?}.", asset.file_name());
        if !self.models.tracks.contains_key(&(number, clip)) {
            let tracks = channels
                .iter()
                .filter_map(|channel| track(channel, self.arena))
                .collect();
            let tracks = self.array(
                &format!("tracks {title}"),
                "Track",
                doc("keyframes"),
                tracks,
            );
            self.models.tracks.insert((number, clip), tracks);
        }
        let clip = code!(Clip::new(
            name.as_str(),
            *duration,
            self.models.tracks[&(number, clip)].clone()
        ));
        if flipbooks.is_empty() {
            return clip;
        }
        let mut listed = Vec::new();
        for flipbook in flipbooks {
            let piece = &asset.content.pieces[flipbook.piece];
            let frames = flipbook
                .meshes
                .iter()
                .map(|mesh| self.piece(index, piece, mesh, name))
                .collect();
            let frames = self.array(
                &format!("frames {title}"),
                "Object<N>",
                doc("frames"),
                frames,
            );
            listed.push(code!(Flipbook::new(
                flipbook.piece,
                numbers(&flipbook.times),
                frames
            )));
        }
        let listed = self.array(
            &format!("flipbooks {title}"),
            "Flipbook<N>",
            doc("parts that bend"),
            listed,
        );
        code!(clip.with_flipbooks(listed))
    }
}

fn joint(joint: &Joint) -> Code<Joint> {
    let Quaternion { x, y, z, w } = joint.rotation;
    let rotation = code!(Quaternion::new(x, y, z, w));
    let mut code = code!(Joint::new(
        joint.translation.to_array(),
        rotation,
        joint.scale.to_array()
    ));
    if let Some(link) = joint.link {
        code = code!(code.with_link(link));
    }
    match joint.parent {
        Some(parent) => code!(code.with_parent(parent)),
        None => code,
    }
}

fn track<'a>(channel: &'a Channel, arena: &'a Bump) -> Option<Code<Track<'a>>> {
    let interpolation = match channel.interpolation {
        Interpolation::Step => code!(Interpolation::Step),
        Interpolation::Linear => code!(Interpolation::Linear),
        Interpolation::CubicSpline => code!(Interpolation::CubicSpline),
    };
    let times = numbers(&channel.times);
    let curve = match channel.packed() {
        Some((steps, unit)) => {
            let steps = numbers(arena.alloc_slice_copy(&steps));
            code!(Curve::packed(interpolation, times, steps, unit))
        }
        None => code!(Curve::new(interpolation, times, numbers(&channel.values))),
    };
    match channel.property {
        Property::Translation => Some(code!(Track::Translation(channel.node, curve))),
        Property::Rotation => Some(code!(Track::Rotation(channel.node, curve))),
        Property::Scale => Some(code!(Track::Scale(channel.node, curve))),
        Property::Weight(_) => None,
    }
}

impl Argument for Transform {
    type Value = Self;

    fn code(self) -> Code<Self> {
        let [x, y, z, origin] = <[[f32; 3]; 4]>::from(self);
        let axes = [x, y, z].map(|axis| axis.code().rust).join(", ");
        let axes = Code::new([x, y, z].map(Vec3::from), format!("[{axes}]"));
        code!(Transform::from_axes(axes, point(origin)))
    }
}

impl Argument for usize {
    type Value = Self;

    fn code(self) -> Code<Self> {
        Code::new(self, self.to_string())
    }
}

fn numbers<T: Debug>(list: &[T]) -> Code<&[T]> {
    const NUMBERS_PER_LINE: usize = 6;
    let line =
        |part: &[T]| Vec::from_iter(part.iter().map(|number| format!("{number:?}"))).join(", ");
    let lines: Vec<_> = list.chunks(NUMBERS_PER_LINE).map(line).collect();
    match &lines[..] {
        [line] => Code::new(list, format!("&[{line}]")),
        _ => Code::new(list, format!("&[\n    {},\n]", lines.join(",\n    "))),
    }
}

/// The literal has no quote within it, so that code and text are easily told apart.
impl Argument for &str {
    type Value = Self;

    fn code(self) -> Code<Self> {
        let pieces: Vec<_> = self
            .split('"')
            .map(|piece| piece.escape_default().to_string())
            .collect();
        Code::new(self, format!("\"{}\"", pieces.join("\\x22")))
    }
}

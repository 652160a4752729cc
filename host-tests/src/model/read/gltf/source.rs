//! A glTF file's JSON and the bytes that it refers to.
//!
//! The `gltf` crate's checks and readers panic on some damaged files, so only its container and its
//! data types are used, and each index and range is checked where it is followed.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer};
use serde_json::Value;

use crate::model::read::files::Files;
use crate::{input, limits};

/// Extensions that are shown, or whose absence changes nothing.
const SHOWN: [&str; 10] = [
    "FB_ngon_encoding",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

pub struct Source<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8], files: &mut Files) -> Result<Self> {
        let (json, mut blob) = unwrap_container(bytes)?;
        let root = parse_json(&json, files)?;
        let (mut buffers, mut total) = (Vec::new(), 0);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let data = match &buffer.uri {
                Some(uri) => fetch(uri, files).map(Cow::from),
                None => blob
                    .take()
                    .context("it is truncated: its binary chunk is missing"),
            };
            let data = data.with_context(|| format!("buffer {index}"))?;
            total += data.len() as u64;
            limits::check(
                total,
                "bytes or more in its buffers",
                limits::MODEL_FILE_BYTES,
            )?;
            buffers.push(data);
        }
        Ok(Self { root, buffers })
    }

    /// The item that `index` refers to.
    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).with_context(|| {
            let kind = std::any::type_name::<T>()
                .rsplit(':')
                .next()
                .unwrap_or_default();
            format!("the {} index {index} is out of range", kind.to_lowercase())
        })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = self.get(index)?;
        self.get(view.buffer)?;
        let bytes = self.buffers[view.buffer.value()]
            .get(view.byte_offset.unwrap_or_default().0 as usize..)
            .and_then(|rest| rest.get(..view.byte_length.0 as usize))
            .with_context(|| {
                format!("it is truncated: buffer view {index} runs past the end of its buffer")
            })?;
        Ok((
            bytes,
            view.byte_stride
                .map(|stride| stride.0)
                .filter(|&stride| stride > 0),
        ))
    }
}

/// The value of a key that has a fixed set of them.
pub fn known<T: Copy>(value: &Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => bail!("`{key}` has a value that glTF does not define"),
    }
}

type Chunk<'a> = Cow<'a, [u8]>;

fn unwrap_container(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    const HEADER_BYTES: usize = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let length = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map(|&length| u32::from_le_bytes(length) as usize);
    let whole = length
        .filter(|&length| length >= HEADER_BYTES)
        .and_then(|length| bytes.get(..length));
    let whole = whole.context("it is truncated: it is not as long as its header says")?;
    ensure!(whole[4] != 1, "it is glTF 1; export it as glTF 2.0");
    let glb = gltf::Glb::from_slice(whole).context("it is truncated or malformed")?;
    Ok((glb.json, glb.bin))
}

fn parse_json(json: &[u8], files: &mut Files) -> Result<Root> {
    // A value in memory is many times its size in the file, and an object hundreds of times.
    let count = |wanted: &[u8]| json.iter().filter(|byte| wanted.contains(byte)).count() as u64;
    limits::check(count(b",["), "JSON values", limits::JSON_VALUES)?;
    limits::check(count(b"{"), "JSON objects", limits::JSON_OBJECTS)?;
    let text = input::text(json);
    let mut json: Value =
        serde_json::from_str(text.trim_end_matches('\0')).context("it is truncated or not glTF")?;
    let version = json["asset"]["version"].as_str().unwrap_or_default();
    ensure!(
        version.starts_with("2"),
        "it is not glTF 2; export it as glTF 2.0"
    );
    check_extensions(&json, files)?;

    // The crate's types lack these two cases, which glTF allows.
    for scene in list(&mut json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(&mut json, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
    serde_json::from_value(json).context("its JSON is not valid glTF")
}

fn list<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    json.get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}

fn check_extensions(json: &Value, files: &mut Files) -> Result<()> {
    let names = |key: &str| {
        json[key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
    };
    let is_only_a_look = |name: &str| {
        name.contains("_materials_") || name.contains("_lights_") || name == "KHR_animation_pointer"
    };
    for name in names("extensionsRequired").filter(|name| !SHOWN.contains(name)) {
        match advice(name) {
            Some(advice) => bail!("it uses {advice}"),
            None => ensure!(
                is_only_a_look(name),
                "it needs the extension {name:?}; export it without"
            ),
        }
    }
    // Where compression is not required, the file has the plain data too.
    for name in
        names("extensionsUsed").filter(|name| !SHOWN.contains(name) && advice(name).is_none())
    {
        files.omit(name);
    }
    Ok(())
}

fn advice(extension: &str) -> Option<&'static str> {
    match extension {
        "KHR_draco_mesh_compression" => Some(
            "Draco compression. Export it without: in Blender, import it and leave Data > Compression off in the glTF exporter",
        ),
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
            Some("meshopt compression. Export it without: run gltfpack on it with no -c or -cc")
        }
        "KHR_texture_basisu" => Some(
            "KTX2 textures. Export it without, with its textures as PNG or JPEG: in gltfpack, leave out -tc",
        ),
        "EXT_texture_webp" | "EXT_texture_avif" => {
            Some("WebP or AVIF textures. Export it without, with its textures as PNG or JPEG")
        }
        _ => None,
    }
}

/// The bytes of a `data:` URI, or of a file beside the model.
pub fn fetch(uri: &str, files: &mut Files) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let lenient =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let (_, digits) = data
            .split_once(";base64,")
            .context("its `data:` URI is not in base64")?;
        let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(digits);
        return bytes.context("its `data:` URI is truncated or malformed");
    }
    ensure!(
        !uri.contains("://") || uri.starts_with("file:"),
        "{uri:?} is not fetched from the network; put the file beside the model and name it in `uri`"
    );
    let (folder, name) = (
        files.folder.clone(),
        urlencoding::decode(uri).unwrap_or(uri.into()),
    );
    let name = if files.search(&folder, uri).is_some() {
        uri
    } else {
        &name
    };
    let path = files
        .find(&folder, name)
        .with_context(|| format!("the file {name:?} is missing"))?;
    input::read(&path, limits::MODEL_FILE_BYTES)
}

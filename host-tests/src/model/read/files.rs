//! The other files that a model names.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use image::{ImageReader, RgbaImage};

use super::wavefront;
use crate::{input, limits, picture};

/// What a reader has found beside its model, and what it has had to leave out.
pub struct Files<'a> {
    pub folder: PathBuf,
    inputs: &'a mut Vec<PathBuf>,
    /// The entries of each folder that has been searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
    pictures: HashMap<PathBuf, Arc<RgbaImage>>,
    texels: u64,
    pub omissions: BTreeSet<String>,
}

impl<'a> Files<'a> {
    pub fn beside(model: &Path, inputs: &'a mut Vec<PathBuf>) -> Self {
        Self {
            folder: model.parent().unwrap_or(model).into(),
            inputs,
            listings: HashMap::new(),
            pictures: HashMap::new(),
            texels: 0,
            omissions: BTreeSet::new(),
        }
    }

    /// Notes something of the model that the picture will not show.
    pub fn omit(&mut self, what: impl Into<String>) {
        const MOST_LISTED: usize = 20;
        let is_full = self.omissions.len() >= MOST_LISTED;
        self.omissions.insert(if is_full {
            "yet more".into()
        } else {
            what.into().replace(char::is_control, "?")
        });
    }

    /// The regular file that a model means by `name`, if there is one.
    ///
    /// Models from Windows have backslashes, the wrong case and paths on their author's disk. So
    /// the bare name is also tried in `folder`, and in `textures` within that.
    pub fn search(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let name = PathBuf::from(name.trim_matches('"').replace('\\', "/"));
        let bare = Path::new(name.file_name()?);
        // Windows would fetch `//host/share` from the network.
        let whole = Some(name.clone()).filter(|name| !name.to_string_lossy().starts_with("//"));
        let guesses = whole
            .into_iter()
            .chain([bare.into(), Path::new("textures").join(bare)]);
        guesses
            .filter_map(|guess| self.in_any_case(folder, &guess))
            .find(|path| path.is_file())
    }

    /// Does [`search`](Self::search), and counts the file as an input, whether or not it is there.
    pub fn find(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let found = self.search(folder, name);
        let awaited = || folder.join(name.replace('\\', "/").replace("//", "/"));
        self.inputs.push(found.clone().unwrap_or_else(awaited));
        found
    }

    fn in_any_case(&mut self, folder: &Path, name: &Path) -> Option<PathBuf> {
        let lower = |name: &OsStr| wavefront::text(name.as_encoded_bytes()).to_lowercase();
        name.components()
            .try_fold(folder.to_owned(), |folder, step| {
                let exact = folder.join(step);
                if exact.exists() || !matches!(step, Component::Normal(_)) {
                    return Some(exact);
                }
                let listing = self.listings.entry(folder).or_insert_with_key(|folder| {
                    let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
                    entries
                        .map(|entry| (lower(&entry.file_name()), entry.path()))
                        .collect()
                });
                listing.get(&lower(step.as_os_str())).cloned()
            })
    }

    /// The picture in a file, which is read only once.
    pub fn picture(&mut self, path: &Path) -> Result<Arc<RgbaImage>> {
        if let Some(known) = self.pictures.get(path) {
            return Ok(known.clone());
        }
        let bytes = input::read(path, limits::MODEL_FILE_BYTES)?;
        let picture = self
            .decode(&bytes)
            .with_context(|| format!("cannot read {}", path.display()))?;
        self.pictures.insert(path.into(), picture.clone());
        Ok(picture)
    }

    /// The picture that an OBJ or PLY file names. These are often passed on without their
    /// textures, or with a kind that we do not read, and are then shown without.
    pub fn optional_picture(
        &mut self,
        folder: &Path,
        name: &str,
    ) -> Result<Option<Arc<RgbaImage>>> {
        let Some(path) = self.find(folder, name) else {
            self.omit(format!("a texture ({name} is missing)"));
            return Ok(None);
        };
        if !["png", "jpg", "jpeg", "bmp", "gif", "ppm"].contains(&&*input::extension(&path)) {
            self.omit(format!("a texture ({name} is not PNG, JPEG or BMP)"));
            return Ok(None);
        }
        self.picture(&path).map(Some)
    }

    /// Decodes a picture, unless the model's pictures would then be past their limit.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Arc<RgbaImage>> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        // If the size cannot be read, decoding says why.
        let (width, height) = reader.into_dimensions().unwrap_or_default();
        self.count_texels(u64::from(width) * u64::from(height))?;
        picture::decode(bytes).map(Arc::new)
    }

    /// Counts a picture that is about to be made.
    pub fn count_texels(&mut self, texels: u64) -> Result<()> {
        self.texels += texels;
        limits::check(
            self.texels,
            "pixels in the model's textures",
            limits::PIXELS,
        )
    }
}

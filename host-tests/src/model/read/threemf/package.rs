//! The zip archive that a 3MF file is.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::xml::Relationships;
use crate::{input, limits};

pub struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// By the name in lower case, since a package's names have no case.
    index_of: HashMap<String, usize>,
    unpacked_bytes: u64,
    tags: u64,
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        let archive =
            ZipArchive::new(Cursor::new(bytes)).context("it is truncated or not a zip archive")?;
        let names = archive.file_names().enumerate();
        Ok(Self {
            index_of: names
                .filter_map(|(index, name)| Some((name.ok()?.to_lowercase(), index)))
                .collect(),
            archive,
            unpacked_bytes: 0,
            tags: 0,
        })
    }

    /// The name of the model that holds the build.
    pub fn root(&mut self) -> Result<String> {
        let relationships: Relationships = self.xml("/_rels/.rels")?;
        let model = relationships
            .all
            .into_iter()
            .find(|link| link.kind.ends_with("/3dmodel"));
        Ok(model.context("it names no 3D model")?.target)
    }

    /// Unpacks one file, unless that takes the package past its limit.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let plain = name.trim_start_matches('/');
        let decoded = urlencoding::decode(plain).unwrap_or(plain.into());
        let index = [plain, &decoded]
            .iter()
            .find_map(|name| self.index_of.get(&name.to_lowercase()).copied());
        let entry = self
            .archive
            .by_index(index.with_context(|| format!("it lacks {name:?}"))?)?;
        let size = entry.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        ensure!(
            self.unpacked_bytes <= limits::UNPACKED_BYTES,
            "it unpacks to more than the limit of {} MiB",
            limits::UNPACKED_BYTES >> 20
        );
        let mut bytes = Vec::with_capacity(size as usize + 1);
        entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("{name:?} is damaged"))?;
        ensure!(
            bytes.len() as u64 == size,
            "{name:?} is damaged: it is not as long as it says"
        );
        Ok(bytes)
    }

    pub fn xml<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let bytes = self.read(name)?;
        self.tags += bytes.iter().filter(|&&byte| byte == b'<').count() as u64;
        limits::check(self.tags, "XML tags", limits::XML_TAGS)?;
        quick_xml::de::from_str(&input::text(&bytes))
            .with_context(|| format!("{name:?} is truncated or malformed"))
    }
}

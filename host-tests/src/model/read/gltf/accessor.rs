//! Typed lists in a glTF file's buffers: packed, interleaved or sparse, of any number type.

use anyhow::{Context, Result, ensure};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::USize64;
use gltf::json::{self, Index, buffer};

use super::source::{Source, known};
use crate::limits;

/// A list whose bytes are known to be all there.
pub struct Accessor<'a> {
    pub count: usize,
    /// The numbers in each element.
    pub width: usize,
    is_normalized: bool,
    /// Without it the elements are zero.
    base: Option<Elements<'a>>,
    /// The indices of the elements that are replaced, in rising order, and their values.
    sparse: Option<(Vec<usize>, Elements<'a>)>,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
}

impl<'a> Accessor<'a> {
    pub fn new(source: &'a Source, index: Index<json::Accessor>) -> Result<Self> {
        Self::checked(source, source.get(index)?).with_context(|| format!("accessor {index}"))
    }

    /// An accessor that has an element of at least `width` numbers for each of `count` things.
    pub fn with_size(
        source: &'a Source,
        index: Index<json::Accessor>,
        count: usize,
        width: usize,
    ) -> Result<Self> {
        let accessor = Self::new(source, index)?;
        ensure!(
            accessor.width >= width,
            "accessor {index} has the wrong type"
        );
        ensure!(
            accessor.count >= count,
            "accessor {index} has {} elements, and needs {count}",
            accessor.count
        );
        Ok(accessor)
    }

    fn checked(source: &'a Source, json: &json::Accessor) -> Result<Self> {
        limits::check(json.count.0, "elements", limits::VERTICES)?;
        let (count, width) = (
            json.count.0 as usize,
            known(&json.type_, "type")?.multiplicity(),
        );
        let kind = known(&json.component_type, "componentType")?.0;
        let base = json
            .buffer_view
            .map(|view| Elements::new(source, view, json.byte_offset, kind, width, count));
        let sparse = json.sparse.as_ref().map(|sparse| {
            let (indices, values, count) =
                (&sparse.indices, &sparse.values, sparse.count.0 as usize);
            let index_kind = known(&indices.component_type, "componentType")?.0;
            let indices = Elements::new(
                source,
                indices.buffer_view,
                Some(indices.byte_offset),
                index_kind,
                1,
                count,
            )?;
            let indices: Vec<_> = (0..count)
                .map(|at| indices.number(at, 0) as usize)
                .collect();
            ensure!(
                indices.is_sorted()
                    && indices
                        .last()
                        .is_none_or(|&last| last < json.count.0 as usize),
                "a sparse index is out of range or out of order"
            );
            Ok((
                indices,
                Elements::new(
                    source,
                    values.buffer_view,
                    Some(values.byte_offset),
                    kind,
                    width,
                    count,
                )?,
            ))
        });
        Ok(Self {
            count,
            width,
            is_normalized: json.normalized,
            base: base.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    /// The first `N` numbers of an element. `N` is at most the width, and `index` below the count.
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        let Some((elements, at)) = self.locate(index) else {
            return [0.0; N];
        };
        let full = match elements.kind {
            _ if !self.is_normalized => {
                return std::array::from_fn(|part| elements.number(at, part) as f32);
            }
            ComponentType::I8 => i8::MAX.into(),
            ComponentType::U8 => u8::MAX.into(),
            ComponentType::I16 => i16::MAX.into(),
            ComponentType::U16 => u16::MAX.into(),
            ComponentType::U32 | ComponentType::F32 => 1.0,
        };
        std::array::from_fn(|part| (elements.number(at, part) / full).max(-1.0) as f32)
    }

    /// An element of a list of indices.
    pub fn index(&self, index: usize) -> u32 {
        self.locate(index)
            .map_or(0, |(elements, at)| elements.number(at, 0) as u32)
    }

    fn locate(&self, index: usize) -> Option<(&Elements<'a>, usize)> {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some((values, indices.binary_search(&index).ok()?)));
        replaced.or(self.base.as_ref().map(|base| (base, index)))
    }
}

impl<'a> Elements<'a> {
    fn new(
        source: &'a Source,
        view: Index<buffer::View>,
        offset: Option<USize64>,
        kind: ComponentType,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let (bytes, stride) = source.view(view)?;
        let size = kind.size() * width;
        let stride = stride.unwrap_or(size);
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes
            .get(offset.unwrap_or_default().0 as usize..)
            .and_then(|rest| rest.get(..length));
        let bytes = bytes.context("it is truncated: it runs past the end of its buffer view")?;
        Ok(Self {
            bytes,
            stride,
            kind,
        })
    }

    fn number(&self, index: usize, part: usize) -> f64 {
        let bytes = &self.bytes[index * self.stride + part * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => (bytes[0] as i8).into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => {
                u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
            ComponentType::F32 => {
                f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
        }
    }
}

//! The container that baked meshes and groups share. `docs/models.md` describes its bytes.

use core::fmt;

use super::{Fit, Kind, Primitive};
use crate::bvh::{GRID_REACH, Node, build};
use crate::error::Fault;
use crate::math::{Affine, Number, Point3, Real, Scalar, Vec3, Vector};

const VERSION: u8 = 2;

/// The header: the signature and version, then ten 32-bit words.
const HEADER_BYTES: usize = 44;

/// Leaves are named by 31-bit offsets, and parts by 28-bit indices of nodes.
const MAX_PARTS: usize = 10_000_000;

/// Why a mesh or a group could not be baked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum BakeError {
    /// There are no faces or spheres, or they all lie in one point.
    Empty,
    /// There are too many faces or spheres.
    TooMany {
        /// The most allowed.
        limit: usize,
    },
    /// The buffer is too short.
    BufferTooSmall {
        /// How many bytes is enough.
        needed: usize,
    },
    /// The face or sphere at this index is at fault.
    Part(usize, Fault),
    /// The object at this index is not one that [`Group::accepts`](crate::Group::accepts).
    NotForGroups(usize),
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("there is nothing with a size to bake"),
            Self::TooMany { limit } => write!(f, "at most {limit} parts can be baked together"),
            Self::BufferTooSmall { needed } => write!(f, "baking needs a buffer of {needed} bytes"),
            Self::Part(index, fault) => write!(f, "part {index}: {fault}"),
            Self::NotForGroups(index) => {
                write!(
                    f,
                    "object {index} is not a plain sphere that a group can hold"
                )
            }
        }
    }
}

impl core::error::Error for BakeError {}

/// Where a blob's grid lies in the model's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    center: Point3,
    /// The length of one step.
    step: f32,
    /// How far the model reaches from the centre, as a share of 2¹⁵ steps.
    extent: Vec3,
}

/// The least extent in steps, so that a flat model has a cube, and the room at the grid's edge.
const SPARE: i32 = 16;

impl Grid {
    /// A grid that holds the points: one that they all lie on if their coordinates are round
    /// numbers, and else the finest.
    pub fn around(points: impl Iterator<Item = Point3> + Clone) -> Result<Self, BakeError> {
        let widest = (Vec3::splat(f32::MAX), Vec3::splat(f32::MIN));
        let (min, max) = points.clone().fold(widest, |(min, max), point| {
            (min.zip(point, Scalar::min), max.zip(point, Scalar::max))
        });
        let middle = min * 0.5 + max * 0.5;
        let finest = (max - middle).zip(middle - min, f32::max).largest()
            / (GRID_REACH - 2 * SPARE - 1) as f32;
        if !finest.is_normal() || min.x > max.x {
            return Err(BakeError::Empty);
        }
        let with = |center: Point3, step: f32| {
            let half = (max - center).zip(center - min, f32::max);
            Self {
                center,
                step,
                extent: half.map(|half| libm::roundf(half / step).max(SPARE as f32) / 32768.0),
            }
        };
        // A power of ten, halved until it is just coarse enough.
        let round = [1.0, 0.1, 0.01, 0.001].map(|unit: f32| {
            let step = unit * f32::power_of_two((finest / unit).octave() + 1);
            with(middle.map(|c| libm::roundf(c / step) * step), step)
        });
        let fits = |grid: &Self| {
            points
                .clone()
                .all(|point| grid.steps(point).map(|c| c - libm::roundf(c)).largest() < 0.02)
        };
        Ok(round.into_iter().find(fits).unwrap_or(with(middle, finest)))
    }

    /// A point in steps from the centre.
    pub fn steps(&self, point: Point3) -> Vec3 {
        (point - self.center) / self.step
    }

    /// A length in steps.
    pub fn length(&self, length: f32) -> f32 {
        length / self.step
    }
}

/// Baked bytes, taken apart.
#[derive(Clone, Copy)]
pub struct Blob<'a> {
    pub nodes: &'a [Node],
    pub leaves: &'a [u8],
    /// The colours or materials that the leaves refer to.
    pub table: &'a [u8],
    grid: Result<Grid, Fault>,
}

impl fmt::Debug for Blob<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blob")
            .field("grid", &self.grid)
            .field("nodes", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

impl<'a> Blob<'a> {
    /// Checks the header. What is wrong with it shows when a frame is prepared.
    pub const fn new(bytes: &'a [u8], signature: [u8; 3]) -> Self {
        let Some((header, body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
            return Self::unreadable("the baked data is cut short");
        };
        if header[0] != signature[0] || header[1] != signature[1] || header[2] != signature[2] {
            return Self::unreadable("the data was not baked for this kind of shape");
        }
        if header[3] < VERSION {
            return Self::unreadable(
                "the data was baked by an older version; convert it with `raytrace upgrade`",
            );
        }
        if header[3] > VERSION {
            return Self::unreadable("the data was baked by a newer version of the library");
        }
        let (nodes, leaves, table) = (word(header, 8), word(header, 9), word(header, 10));
        if nodes as u64 * 16 + leaves as u64 + table as u64 != body.len() as u64 {
            return Self::unreadable("the baked data is not as long as its header says");
        }
        let (nodes, body) = body.split_at(nodes as usize * 16);
        let (leaves, table) = body.split_at(leaves as usize);
        let grid = Grid {
            center: vector(header, 1),
            step: f32::from_bits(word(header, 4)),
            extent: vector(header, 5),
        };
        let Vec3 { x, y, z } = grid.extent;
        // `max` passes over what is not a number, so each is compared by itself.
        let (least, longest) = (1.0 / 32768.0, x.max(y).max(z));
        if !(x >= least && y >= least && z >= least && longest > 0.4 && longest <= 1.0) {
            return Self::unreadable("the baked data is corrupt");
        }
        Self {
            nodes: nodes.as_chunks().0,
            leaves,
            table,
            grid: Ok(grid),
        }
    }

    const fn unreadable(why: &'static str) -> Self {
        Self {
            nodes: &[],
            leaves: &[],
            table: &[],
            grid: Err(Fault::Unreadable(why)),
        }
    }

    /// The cube is the whole grid.
    #[inline(always)]
    pub fn fit<'p, N: Number>(
        &self,
        primitive: &'p dyn Primitive<N>,
        kind: Kind,
    ) -> Result<Fit<'p, N>, Fault> {
        let grid = self.grid?;
        let size =
            Fault::positive::<N::Real>(grid.step, "the baked size")? * N::Real::power_of_two(15);
        let cube = Affine::aligned(Vector::splat(size), Vector::ZERO);
        let center = Fault::finite(&grid.center, "the baked centre")?;
        Ok(Fit {
            extent: grid.extent.cast(),
            ..Fit::new(primitive, kind, center, cube)
        })
    }
}

const fn word(header: &[u8; HEADER_BYTES], index: usize) -> u32 {
    u32::from_le_bytes(header.as_chunks().0[index])
}

const fn vector(header: &[u8; HEADER_BYTES], index: usize) -> Vec3 {
    Vec3::new(
        f32::from_bits(word(header, index)),
        f32::from_bits(word(header, index + 1)),
        f32::from_bits(word(header, index + 2)),
    )
}

/// Appends to a slice that is known to be long enough.
pub struct Writer<'a> {
    bytes: &'a mut [u8],
    pub written: usize,
}

impl Writer<'_> {
    pub fn put(&mut self, bytes: &[u8]) {
        self.bytes[self.written..][..bytes.len()].copy_from_slice(bytes);
        self.written += bytes.len();
    }

    /// What has been put so far.
    pub fn contents(&self) -> &[u8] {
        &self.bytes[..self.written]
    }
}

/// The sizes of one kind of blob.
pub struct Format {
    pub signature: [u8; 3],
    /// The most parts in a leaf.
    pub leaf_size: usize,
    /// The most bytes that a part adds to the leaves.
    pub part_bytes: usize,
    /// The most bytes in the table.
    pub table_bytes: usize,
}

/// The sections of a blob that is being baked.
pub struct Sections<'a> {
    pub leaves: Writer<'a>,
    pub table: Writer<'a>,
}

impl Format {
    /// The bytes that baking takes: the blob at its largest.
    pub fn room(&self, parts: usize) -> usize {
        parts
            .saturating_mul(2 * size_of::<Node>() + self.part_bytes)
            .saturating_add(HEADER_BYTES)
            .saturating_add(self.table_bytes)
    }

    /// Bakes into the front of `buffer`.
    ///
    /// `items` writes up to `parts` leaves that name one part each, and returns their number. It
    /// may use `part_bytes` for each part as scratch space. `leaf` writes some of those items as
    /// one leaf, unless they are too many for one.
    pub fn bake<'b>(
        &self,
        buffer: &'b mut [u8],
        grid: &Grid,
        parts: usize,
        items: impl FnOnce(&mut [Node], &mut [u8]) -> usize,
        table: impl FnOnce(&mut Writer<'_>),
        mut leaf: impl FnMut(&[Node], &mut Sections<'_>) -> Option<()>,
    ) -> Result<&'b [u8], BakeError> {
        if parts > MAX_PARTS {
            return Err(BakeError::TooMany { limit: MAX_PARTS });
        }
        let needed = self.room(parts);
        let buffer = buffer
            .get_mut(..needed)
            .ok_or(BakeError::BufferTooSmall { needed })?;
        let leaves_at = HEADER_BYTES + 2 * parts * size_of::<Node>();
        let table_at = leaves_at + parts * self.part_bytes;
        let (front, table_bytes) = buffer.split_at_mut(table_at);
        let (front, leaf_bytes) = front.split_at_mut(leaves_at);
        let (header, nodes) = front.split_at_mut(HEADER_BYTES);
        let nodes: &mut [Node] = nodes.as_chunks_mut().0;
        let count = items(nodes, leaf_bytes);
        let [mut header, leaves, entries] =
            [header, leaf_bytes, table_bytes].map(|bytes| Writer { bytes, written: 0 });
        let mut sections = Sections {
            leaves,
            table: entries,
        };

        nodes.copy_within(..count, count);
        table(&mut sections.table);
        let nodes = build(&mut nodes[..2 * count], self.leaf_size, &mut |items| {
            let offset = sections.leaves.written;
            leaf(items, &mut sections).map(|()| offset as u32)
        });

        header.put(&self.signature);
        header.put(&[VERSION]);
        for value in grid
            .center
            .to_array()
            .into_iter()
            .chain([grid.step])
            .chain(grid.extent.to_array())
        {
            header.put(&value.to_le_bytes());
        }
        let lengths = [sections.leaves.written, sections.table.written];
        for count in [nodes, lengths[0], lengths[1]] {
            header.put(&(count as u32).to_le_bytes());
        }
        let mut end = HEADER_BYTES + nodes * size_of::<Node>();
        for (start, length) in [leaves_at, table_at].into_iter().zip(lengths) {
            buffer.copy_within(start..start + length, end);
            end += length;
        }
        Ok(&buffer[..end])
    }
}

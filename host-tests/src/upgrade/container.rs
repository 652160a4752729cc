//! What meshes and groups of version 1 share. All numbers are little-endian.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 4 | `RTM` or `RTG`, and the version |
//! | 12, 4, 12 | The centre of the grid, the length of its step, and the extents, as `f32` |
//! | 4, 4, 4 | The number of nodes, the bytes of the leaves and the bytes of the table |
//! | 16 each | The nodes of the hierarchy, which is built anew |
//! | the rest | The leaves, one after the other, and then the table |

use anyhow::{Context, Result, ensure};
use embedded_raytracer::{Color, Point3, Vec3};

pub struct Container<'a> {
    pub grid: Grid,
    pub leaves: Reader<'a>,
    pub table: Reader<'a>,
}

/// Coordinates are stored as whole steps from a centre.
#[derive(Clone, Copy)]
pub struct Grid {
    center: Point3,
    pub step: f32,
}

impl Grid {
    pub fn point(self, steps: [f32; 3]) -> Point3 {
        self.center + Vec3::from(steps) * self.step
    }
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        reader.take(4)?;
        let [x, y, z, step, _, _, _] = reader.array(f32::from_le_bytes)?;
        let [nodes, leaves, table] = reader.array(u32::from_le_bytes)?.map(|it| it as usize);
        reader.take(nodes.saturating_mul(16))?;
        let (leaves, table) = (reader.take(leaves)?, reader.take(table)?);
        ensure!(reader.is_empty(), "it is longer than its header says");
        let center = Point3::new(x, y, z);
        Ok(Self {
            grid: Grid { center, step },
            leaves,
            table,
        })
    }
}

/// Takes values off the front of some bytes.
#[derive(Clone, Copy)]
pub struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, count: usize) -> Result<Self> {
        let taken = self.0.split_off(..count);
        taken.map(Self).context("it is cut short")
    }

    /// Reads `COUNT` numbers with a `from_le_bytes`.
    pub fn array<const COUNT: usize, const SIZE: usize, T>(
        &mut self,
        number: fn([u8; SIZE]) -> T,
    ) -> Result<[T; COUNT]> {
        let (chunks, _) = self.take(COUNT * SIZE)?.0.as_chunks();
        Ok(std::array::from_fn(|index| number(chunks[index])))
    }

    pub fn color(&mut self) -> Result<Color> {
        Ok(Color::from(self.array(u16::from_le_bytes)?.map(share)))
    }
}

/// A value from 0 to 1, which is stored in steps of 2⁻¹⁵.
pub fn share(steps: u16) -> f32 {
    (f32::from(steps) / 32768.0).min(1.0)
}

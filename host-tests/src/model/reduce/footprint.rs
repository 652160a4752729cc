//! The texels that a triangle covers.

use std::ops::RangeInclusive;

use crate::model::part::Uv;
use crate::model::surface::Texture;

/// A triangle on a grid of unit cells.
#[derive(Clone, Copy, Debug)]
pub struct Footprint(pub [[f32; 2]; 3]);

impl Footprint {
    /// Where a face lies among the texels of `texture`, or among squares of `cell` texels a side.
    pub fn new(texture: &Texture, uvs: [Uv; 3], cell: f32) -> Self {
        // Far beyond any real model, and small enough for sums in i32.
        const FARTHEST: f32 = 1e8;
        Self(uvs.map(|uv| {
            texture
                .in_texels(uv)
                .map(|along| (along / cell).clamp(-FARTHEST, FARTHEST))
        }))
    }

    /// The columns (axis 0) or the rows (axis 1) that it reaches into.
    pub fn cells(&self, axis: usize) -> RangeInclusive<i32> {
        cells_between(self.0.iter().map(|corner| corner[axis]))
    }

    /// The most cells that it reaches into along an axis.
    pub fn span(&self) -> f32 {
        let span = |cells: RangeInclusive<i32>| cells.end() - cells.start() + 1;
        span(self.cells(0)).max(span(self.cells(1))) as f32
    }

    pub fn area(&self) -> f32 {
        let [a, b, c] = self.0;
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0
    }

    /// The columns that it reaches into in one row.
    pub fn columns_in(&self, row: i32) -> RangeInclusive<i32> {
        let (top, bottom) = (row as f32, row as f32 + 1.0);
        let edges = (0..3).map(|corner| (self.0[corner], self.0[(corner + 1) % 3]));
        let in_row = edges.filter(|(a, b)| a[1].min(b[1]) <= bottom && a[1].max(b[1]) >= top);
        cells_between(in_row.flat_map(|(a, b)| {
            [a, b].map(|end| match end[1].clamp(top, bottom) {
                y if y == end[1] => end[0],
                y => a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]),
            })
        }))
    }

    /// The weights of the three corners at the point of the triangle that is about nearest to `at`.
    pub fn weights_at(&self, at: [f32; 2]) -> [f32; 3] {
        let on_edge = |from: usize| {
            let (a, b) = (self.0[from], self.0[(from + 1) % 3]);
            let (along, to) = ([b[0] - a[0], b[1] - a[1]], [at[0] - a[0], at[1] - a[1]]);
            let length_squared = (along[0] * along[0] + along[1] * along[1]).max(f32::MIN_POSITIVE);
            let share = ((along[0] * to[0] + along[1] * to[1]) / length_squared).clamp(0.0, 1.0);
            let distance = (to[0] - along[0] * share).hypot(to[1] - along[1] * share);
            (along[0] * to[1] - along[1] * to[0], distance, share)
        };
        let edges = [0, 1, 2].map(on_edge);
        let whole: f32 = edges.iter().map(|edge| edge.0).sum();
        if edges.iter().all(|edge| edge.0 * whole > 0.0) {
            return [1, 2, 0].map(|opposite| edges[opposite].0 / whole);
        }
        let nearest = (0..3)
            .min_by(|&a, &b| edges[a].1.total_cmp(&edges[b].1))
            .unwrap_or(0);
        let mut weights = [0.0; 3];
        (weights[nearest], weights[(nearest + 1) % 3]) = (1.0 - edges[nearest].2, edges[nearest].2);
        weights
    }
}

/// A face that ends on the line between two cells does not reach into the second.
fn cells_between(places: impl Iterator<Item = f32>) -> RangeInclusive<i32> {
    const GRAZE: f32 = 0.01;
    let (low, high) = places.fold((f32::MAX, f32::MIN), |(low, high), at| {
        (low.min(at), high.max(at))
    });
    let middle = low.midpoint(high);
    (low + GRAZE).min(middle).floor() as i32..=(high - GRAZE).max(middle).floor() as i32
}

/// Looks at the texels under faces, for a time that is bounded however often they overlap.
pub struct Inspector {
    looks_left: u64,
}

impl Inspector {
    pub fn new() -> Self {
        Self {
            looks_left: 1 << 26,
        }
    }

    /// Whether `holds` for each texel under a face, given its middle and its value. Once the time
    /// is used up, that is denied of every face.
    pub fn all(
        &mut self,
        texture: &Texture,
        footprint: &Footprint,
        mut holds: impl FnMut([f32; 2], [u8; 4]) -> bool,
    ) -> bool {
        footprint.cells(1).all(|row| {
            footprint.columns_in(row).all(|column| {
                self.looks_left = self.looks_left.saturating_sub(1);
                self.looks_left > 0
                    && holds(
                        [column as f32 + 0.5, row as f32 + 0.5],
                        texture.texel([column, row]),
                    )
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_square_covers_the_cells_on_and_below_its_diagonal() {
        let half = Footprint([[0.0, 0.0], [3.0, 3.0], [0.0, 3.0]]);
        assert_eq!(half.cells(1), 0..=2);
        assert_eq!(
            [0, 1, 2].map(|row| half.columns_in(row)),
            [0..=0, 0..=1, 0..=2]
        );
    }

    #[test]
    fn a_face_that_is_a_line_in_the_texture_still_has_weights() {
        let line = Footprint([[1.5, 0.0], [1.5, 4.0], [1.5, 4.0]]);
        assert_eq!(line.columns_in(2), 1..=1);
        assert_eq!(line.weights_at([1.5, 1.0])[0], 0.75);
    }
}

//! Finding the regions of a texture that faces use, and packing them side by side.

use super::footprint::Footprint;

/// The most cells along a side of the grid on which faces are marked.
const GRID: i32 = 256;
/// Texels kept around each face, since the core rounds its coordinates.
const MARGIN: i32 = 1;

/// A rectangle of texels that is kept.
#[derive(Clone, Copy, Debug)]
pub struct Chart {
    /// Its top left in the texture, which may lie beyond the picture.
    pub source: [i32; 2],
    pub size: [i32; 2],
    /// Its top left in the packed picture.
    pub place: [i32; 2],
}

/// Where the texels that are kept go.
#[derive(Debug)]
pub struct Packing {
    pub size: [i32; 2],
    pub charts: Vec<Chart>,
    grid: Grid,
    /// For each cell that a face touches, the index of its chart.
    chart_of: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Grid {
    origin: [i32; 2],
    /// The size of a cell, in texels.
    cell: [i32; 2],
    cells: [usize; 2],
}

impl Grid {
    fn cell_at(&self, texel: [i32; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            (((texel[axis] - self.origin[axis]) / self.cell[axis]).max(0) as usize)
                .min(self.cells[axis] - 1)
        })
    }

    fn index(&self, [column, row]: [usize; 2]) -> usize {
        row * self.cells[0] + column
    }
}

/// The first and the last texel of the rectangle around a face.
fn bounds(face: &Footprint) -> [[i32; 2]; 2] {
    let cells = [0, 1].map(|axis| face.cells(axis));
    [
        [0, 1].map(|axis| cells[axis].start() - MARGIN),
        [0, 1].map(|axis| cells[axis].end() + MARGIN),
    ]
}

impl Packing {
    /// There must be a face.
    pub fn new(faces: impl Iterator<Item = Footprint> + Clone) -> Self {
        let all = faces.clone().map(|face| bounds(&face));
        let [origin, last] = all.clone().fold(
            [[i32::MAX; 2], [i32::MIN; 2]],
            |[low, high], [first, last]| {
                [
                    [0, 1].map(|axis| low[axis].min(first[axis])),
                    [0, 1].map(|axis| high[axis].max(last[axis])),
                ]
            },
        );
        let cell = [0, 1].map(|axis| (last[axis] - origin[axis]) / GRID + 1);
        let cells = [0, 1].map(|axis| ((last[axis] - origin[axis]) / cell[axis] + 1) as usize);
        let grid = Grid {
            origin,
            cell,
            cells,
        };
        let (mut charts, chart_of) = islands(&grid, touched_cells(&grid, all));
        narrow(&mut charts, faces, |texel| {
            chart_of[grid.index(grid.cell_at(texel))]
        });

        // Charts overlap where one island curls around another, and shelves leave gaps.
        let mut size = shelve(&mut charts);
        let whole = [0, 1].map(|axis| cells[axis] as i32 * cell[axis]);
        if area(whole) <= area(size) {
            size = whole;
            for chart in &mut charts {
                chart.place = [0, 1].map(|axis| chart.source[axis] - origin[axis]);
            }
        }
        Self {
            size,
            charts,
            grid,
            chart_of,
        }
    }

    /// The chart that holds a texel, if a face is on or near it.
    pub fn chart_at(&self, texel: [i32; 2]) -> Option<&Chart> {
        let index = self.chart_of[self.grid.index(self.grid.cell_at(texel))]?;
        Some(&self.charts[index as usize])
    }
}

pub fn area([width, height]: [i32; 2]) -> u64 {
    width as u64 * height as u64
}

/// Marks only the corners of each rectangle and then sums, so that large faces cost no more.
fn touched_cells(grid: &Grid, rectangles: impl Iterator<Item = [[i32; 2]; 2]>) -> Vec<bool> {
    let [columns, rows] = grid.cells;
    let mut counts = vec![vec![0i32; columns + 1]; rows + 1];
    for rectangle in rectangles {
        let [[left, top], [right, bottom]] = rectangle.map(|corner| grid.cell_at(corner));
        for (row, sign) in [(top, 1), (bottom + 1, -1)] {
            counts[row][left] += sign;
            counts[row][right + 1] -= sign;
        }
    }
    let (mut above, mut touched) = (vec![0; columns], Vec::new());
    for row in &counts[..rows] {
        let mut along = 0;
        for (sum, change) in above.iter_mut().zip(row) {
            along += change;
            *sum += along;
            touched.push(*sum > 0);
        }
    }
    touched
}

/// A chart around each connected set of cells, and the chart of each cell.
fn islands(grid: &Grid, touched: Vec<bool>) -> (Vec<Chart>, Vec<Option<u32>>) {
    let (mut charts, mut chart_of) = (Vec::new(), vec![None; touched.len()]);
    for start in 0..touched.len() {
        let start = [start % grid.cells[0], start / grid.cells[0]];
        let (mut waiting, mut low, mut high, mut is_new) = (vec![start], start, start, false);
        while let Some(cell @ [column, row]) = waiting.pop() {
            let is_on_grid = column < grid.cells[0] && row < grid.cells[1];
            if is_on_grid && touched[grid.index(cell)] && chart_of[grid.index(cell)].is_none() {
                (chart_of[grid.index(cell)], is_new) = (Some(charts.len() as u32), true);
                (low, high) = (
                    [0, 1].map(|axis| low[axis].min(cell[axis])),
                    [0, 1].map(|axis| high[axis].max(cell[axis])),
                );
                waiting.extend([
                    [column + 1, row],
                    [column.wrapping_sub(1), row],
                    [column, row + 1],
                    [column, row.wrapping_sub(1)],
                ]);
            }
        }
        charts.extend(is_new.then(|| Chart {
            source: [0, 1].map(|axis| grid.origin[axis] + low[axis] as i32 * grid.cell[axis]),
            size: [0, 1].map(|axis| (high[axis] - low[axis] + 1) as i32 * grid.cell[axis]),
            place: [0; 2],
        }));
    }
    (charts, chart_of)
}

/// Where all of a chart's faces lie in one column or row of texels, as on the gradients of a
/// palette, it keeps only that. They need no margin, since they are put in its middle.
fn narrow(
    charts: &mut [Chart],
    faces: impl Iterator<Item = Footprint>,
    chart_at: impl Fn([i32; 2]) -> Option<u32>,
) {
    let mut spans = vec![[(i32::MAX, i32::MIN); 2]; charts.len()];
    for cells in faces.map(|face| [0, 1].map(|axis| face.cells(axis))) {
        if let Some(chart) = chart_at([*cells[0].start(), *cells[1].start()]) {
            for ((first, last), cells) in spans[chart as usize].iter_mut().zip(cells) {
                (*first, *last) = (*cells.start().min(first), *cells.end().max(last));
            }
        }
    }
    for (chart, spans) in charts.iter_mut().zip(spans) {
        for (axis, (first, last)) in spans.into_iter().enumerate() {
            if first == last {
                (chart.source[axis], chart.size[axis]) = (first, 1);
            }
        }
    }
}

/// Places the charts in rows, the tallest first, and returns the size that they take. Of several
/// widths it takes the one that wastes least.
fn shelve(charts: &mut [Chart]) -> [i32; 2] {
    let mut order: Vec<_> = (0..charts.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(charts[index].size[1]));
    let side = (charts.iter().map(|chart| area(chart.size)).sum::<u64>() as f32).sqrt();
    let mut fill = |width: i32| {
        let (mut next, mut size) = ([0, 0], [0, 0]);
        for &index in &order {
            let chart = &mut charts[index];
            if next[0] + chart.size[0] > width {
                next = [0, size[1]];
            }
            chart.place = next;
            size = [0, 1].map(|axis| size[axis].max(next[axis] + chart.size[axis]));
            next[0] += chart.size[0];
        }
        size
    };
    let widths = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0].map(|factor| (side * factor) as i32);
    let best = widths.into_iter().min_by_key(|&width| area(fill(width)));
    fill(best.unwrap_or_default())
}

//! Finding the colours of a face from as few samples as will do.
//!
//! Once its shadows and chequers are cut off, a face's colour is a function of the column and the
//! row, even where something hides it. That function is sampled on a fixed *lattice*. A *block* has
//! three by three samples. If the same things happened to them all, and each line of three is
//! nearly straight, the colours between are blended. If not, the block is split, down to single
//! pixels. This one rule serves skies, floors, curved surfaces and mirrors, and draft quality is
//! just a looser tolerance.

use super::painter::Painter;
use super::shader::{Clue, Place, Sample, Shader};
use super::tolerance::{Band, Tolerance};
use crate::pixel::Linear;
use crate::render::visibility::Visibility;

/// The widest block, and so the columns that depend on one another. It starts at a multiple of its
/// width, and of its height.
pub const CELL_WIDTH: i32 = 32;
pub const CELL_HEIGHT: i32 = 8;

/// A rectangle of a cell.
#[derive(Clone, Copy)]
struct Block {
    x: usize,
    y: usize,
    width: usize,
}

/// The memory that sampling takes.
pub struct Lattice {
    /// A bit for each pixel of the cell that is to be painted.
    wanted: [u32; 8],
    /// The cell's top left corner.
    corner: [i32; 2],
    /// A bit for each of `samples` that has been taken.
    known: [u32; 5],
    /// The square of 8×8 pixels in hand.
    pub pixels: [[Linear; 8]; 8],
    /// The block in hand.
    nine: [Sample; 9],
    /// Those at even columns of even rows, up to the next cell's first.
    samples: [[Sample; 17]; 5],
}

impl Lattice {
    pub const EMPTY: Self = Self {
        wanted: [0; 8],
        corner: [0; 2],
        known: [0; 5],
        pixels: [[Linear::TRANSPARENT; 8]; 8],
        samples: [[Sample::BLANK; 17]; 5],
        nine: [Sample::BLANK; 9],
    };
}

/// Paints one face.
pub struct Sampler<'s, 'p> {
    pub lattice: &'s mut Lattice,
    pub shader: &'s dyn Shader,
    pub tolerance: &'s Tolerance,
    pub painter: &'s mut Painter<'p>,
}

impl Sampler<'_, '_> {
    /// Paints the wanted samples that show the face `id`.
    #[inline(never)]
    pub fn paint(&mut self, visibility: &Visibility<'_>, id: u8) {
        let Some(face) = visibility.faces.get(usize::from(id)) else {
            return;
        };
        let (bounds, window) = (visibility.window_of(face), &visibility.window);
        let (columns, origin) = (
            bounds.columns().within(self.painter.wanted),
            self.painter.origin,
        );
        let mut top = bounds.top - ((bounds.top + origin[1]) & (CELL_HEIGHT - 1));
        while top < bounds.bottom {
            let mut left = columns.start - ((columns.start + origin[0]) & (CELL_WIDTH - 1));
            self.lattice.known = [0; 5];
            // For each row, whether the span in hand is the face's, and where that ends.
            let mut spans = [(false, 0); 8];
            while left < columns.end {
                let [first, end] = [columns.start.max(left), columns.end.min(left + CELL_WIDTH)]
                    .map(|x| (x - window.left) as u32);
                let shift = (left - window.left) as u32;
                for (y, (wanted, span)) in
                    (top - window.top..).zip(self.lattice.wanted.iter_mut().zip(&mut spans))
                {
                    *wanted = 0;
                    let (Some(row), mut x) = (visibility.rows.get(y as usize), first) else {
                        continue;
                    };
                    while x < end {
                        if u32::from(span.1) <= x {
                            let (shown, end) = row.at(x);
                            *span = (shown == id, end as u16);
                        }
                        if span.0 {
                            *wanted |= u32::MAX >> (32 - (end.min(span.1.into()) - x))
                                << x.wrapping_sub(shift);
                        }
                        x = span.1.into();
                    }
                }
                self.lattice.corner = [left, top];
                self.cell();
                for (known, samples) in
                    (self.lattice.known.iter_mut()).zip(&mut self.lattice.samples)
                {
                    (*known, samples[0]) = (*known >> 16, samples[16]);
                }
                left += CELL_WIDTH;
            }
            top += CELL_HEIGHT;
        }
    }

    /// Paints a cell in blocks that are as wide as will fit.
    #[inline(always)]
    fn cell(&mut self) {
        let [a, b, c, d, e, f, g, h] = self.lattice.wanted;
        let halves = [a | b | c | d, e | f | g | h];
        let (mut x, mut width) = (0, CELL_WIDTH as usize);
        while x < CELL_WIDTH as usize {
            let block = Block { x, y: 0, width };
            if (halves[0] | halves[1]) >> x << (32 - width) == 0 {
            } else if width == 8 {
                self.square(x, halves);
            } else if self.fits(block) {
                self.ramps(block);
            } else {
                width /= 2;
                continue;
            }
            x += width;
            width = if x == 16 { 16 } else { 8 };
        }
    }

    /// Paints the 8×8 pixels from column `left`. `halves` are the wanted columns of the upper and
    /// the lower four rows.
    #[inline(never)]
    fn square(&mut self, left: usize, halves: [u32; 2]) {
        let fits = self.fits(Block {
            x: left,
            y: 0,
            width: 8,
        });
        for quarter in 0..4 {
            let (x, y) = (left + 4 * (quarter % 2), 4 * (quarter / 2));
            if halves[quarter / 2] >> x & 15 == 0 {
                continue;
            } else if fits {
                self.lattice.blend_quarter(x, y);
                continue;
            }
            let fits = self.fits(Block { x, y, width: 4 });
            for quad in 0..4 {
                let (x, y) = (x + 2 * (quad % 2), y + 2 * (quad / 2));
                if fits {
                    self.lattice.blend_quad(x, y);
                } else {
                    self.quad(x, y);
                }
            }
        }
        let Lattice {
            wanted,
            corner,
            pixels,
            ..
        } = &*self.lattice;
        for (y, (wanted, pixels)) in (corner[1]..).zip(wanted.iter().zip(pixels)) {
            self.painter
                .some(corner[0] + left as i32, y, wanted >> left, pixels);
        }
    }

    /// The sample at an even column and row of the cell.
    #[inline(always)]
    fn sample(&mut self, x: usize, y: usize) -> &Sample {
        let (column, row) = ((x / 2).min(16), (y / 2).min(4));
        if self.lattice.known[row] >> column & 1 == 0 {
            self.take(column, row);
        }
        &self.lattice.samples[row][column]
    }

    #[inline(never)]
    fn take(&mut self, column: usize, row: usize) {
        let Lattice {
            corner: [left, top],
            known,
            samples,
            ..
        } = &mut *self.lattice;
        if let Some(sample) = samples.get_mut(row).and_then(|row| row.get_mut(column)) {
            known[row] |= 1 << column;
            let (x, y) = (*left + 2 * column as i32, *top + 2 * row as i32);
            if x > self.painter.limits[0] || y > self.painter.limits[1] {
                return sample.clue = Clue::MISSED;
            }
            self.shader.sample(
                &Place {
                    x,
                    y,
                    is_covered: false,
                },
                sample,
            );
        }
    }

    /// Samples a block, and returns whether its four quarters can be blended from their corners.
    #[inline(always)]
    fn fits(&mut self, block: Block) -> bool {
        block.width <= self.tolerance.widest && self.gather(block) && self.is_straight()
    }

    /// Takes a block's samples, as long as they all have one trail.
    #[inline(never)]
    fn gather(&mut self, Block { x, y, width }: Block) -> bool {
        let (across, down) = (width / 2, width.min(8) / 2);
        let key = self.sample(x + across, y + down).clue.key;
        if key == Clue::MISSED.key {
            return false;
        }
        if width > 4 && self.tolerance.minds_horizon {
            let [left, top] = self.lattice.corner;
            let middle = Place::covered(left + (x + across) as i32, top + (y + down) as i32);
            if self
                .shader
                .nears_horizon(&middle, [across as i32 * 5 / 2, 10])
            {
                return false;
            }
        }
        for j in 0..3 {
            let y = y + j * down;
            let mut is_like = |i: usize| {
                let sample = *self.sample(x + i * across, y);
                self.lattice.nine[3 * j + i] = sample;
                sample.clue.key == key
            };
            if !(is_like(0) && is_like(2) && is_like(1)) {
                return false;
            }
        }
        true
    }

    /// Whether the rows and the columns of the block in hand are nearly straight.
    #[inline(never)]
    fn is_straight(&self) -> bool {
        let nine = &self.lattice.nine;
        let mut band = Band::new(self.painter.steps_at(nine[4].color), self.tolerance.bend);
        for_lines(
            nine,
            #[inline(always)]
            |a, middle, b| band.admit([a.color, b.color], [middle.color; 2]),
        );
        if !band.holds() || self.tolerance.highlight == 0 {
            return band.holds();
        }
        // A highlight cannot lie unseen between samples that are close beside its size, or far from it.
        let short = |sample: &Sample| i32::from(sample.clue.from_highlight);
        let mut bends = 0;
        for_lines(
            nine,
            #[inline(always)]
            |a, middle, b| bends = bends.max((short(a) + short(b) - 2 * short(middle)).abs()),
        );
        bends < self.tolerance.highlight || nine.iter().all(|sample| bends < 2 * short(sample))
    }

    /// Paints 2×2 pixels of a block that does not fit.
    #[inline(never)]
    fn quad(&mut self, x: usize, y: usize) {
        let (x, y) = (x & 30, y & 6);
        let mut wanted =
            self.lattice.wanted[y] >> x & 3 | (self.lattice.wanted[y + 1] >> x & 3) << 2;
        if wanted == 0 {
            return;
        }
        let (mut sample, mut has_one_trail) = (*self.sample(x, y), false);
        let (Sample { color: first, clue }, steps) = (sample, self.painter.steps_at(sample.color));
        if clue.key != Clue::MISSED.key {
            let (mut band, mut keys) = (Band::new(steps, self.tolerance.likeness), 0);
            let mut is_on_face = |x: usize, y: usize| {
                let other = self.sample(x, y);
                band.admit_gap(first, other.color);
                keys |= other.clue.key ^ clue.key;
                other.clue.key != Clue::MISSED.key
            };
            if is_on_face(x + 2, y + 2) && is_on_face(x + 2, y) && is_on_face(x, y + 2) {
                has_one_trail = keys == 0;
                if has_one_trail || (self.tolerance.trusts_likeness && band.holds()) {
                    self.lattice.blend_quad(x, y);
                    if band.holds() {
                        return;
                    }
                }
            }
            self.lattice.pixels[y][x % 8] = first;
            wanted &= !1;
            if self.tolerance.trusts_pairs {
                (wanted, has_one_trail) = (wanted & !self.blend_pairs(x, y), false);
            }
        }
        let Lattice {
            corner: [left, top],
            pixels,
            ..
        } = &mut *self.lattice;
        // The middle first. If the blend is right there, it is right beside that too.
        for pixel in (0..4).rev() {
            if wanted >> pixel & 1 != 0 || (has_one_trail && wanted != 0) {
                let (x, y) = (x + pixel % 2, y + pixel / 2);
                self.shader.sample(
                    &Place::covered(*left + x as i32, *top + y as i32),
                    &mut sample,
                );
                let blend = core::mem::replace(&mut pixels[y % 8][x % 8], sample.color);
                if core::mem::take(&mut has_one_trail) && sample.clue.key == clue.key {
                    let mut band = Band::new(steps, self.tolerance.bend / 4);
                    band.admit_gap(blend, sample.color);
                    if band.holds() {
                        return;
                    }
                }
            }
        }
    }

    /// Blends those of 2×2 pixels that lie between the first and a sample like it. Returns a bit for each.
    #[inline(never)]
    fn blend_pairs(&mut self, x: usize, y: usize) -> u32 {
        let (first, mut blended) = (*self.sample(x, y), 0);
        let steps = self.painter.steps_at(first.color);
        for pixel in 1..4 {
            let (i, j) = (pixel % 2, pixel / 2);
            let other = *self.sample(x + 2 * i, y + 2 * j);
            let mut band = Band::new(steps, self.tolerance.likeness);
            band.admit_gap(first.color, other.color);
            if other.clue.key == first.clue.key && band.holds() {
                self.lattice.pixels[(y + j) % 8][(x + i) % 8] = first.color.midway(other.color);
                blended |= 1 << pixel;
            }
        }
        blended
    }

    /// Paints a block that is wider than it is high, a row at a time.
    #[inline(never)]
    fn ramps(&mut self, Block { x, width, .. }: Block) {
        let Lattice {
            corner: [left, top],
            wanted,
            nine,
            ..
        } = &*self.lattice;
        for quarter in 0..4 {
            let (i, j) = (quarter % 2, quarter / 2);
            let (x, rows) = (x + i * width / 2, &wanted[4 * j..][..4]);
            let color = |at: usize| nine[3 * j + i + at].color;
            self.painter.patch(
                [left + x as i32, top + 4 * j as i32],
                [x as u32, width as u32 / 2],
                &[color(0), color(1), color(3), color(4)],
                rows,
            );
        }
    }
}

impl Lattice {
    /// The colours at the corners of a square, in reading order.
    #[inline(always)]
    fn corners(&self, x: usize, y: usize, side: usize) -> [Linear; 4] {
        let (left, right) = ((x / 2).min(16), ((x + side) / 2).min(16));
        let (upper, lower) = (
            &self.samples[(y / 2).min(4)],
            &self.samples[((y + side) / 2).min(4)],
        );
        [
            upper[left].color,
            upper[right].color,
            lower[left].color,
            lower[right].color,
        ]
    }

    /// Fills in 4×4 pixels from the samples at their corners.
    #[inline(never)]
    fn blend_quarter(&mut self, x: usize, y: usize) {
        let (x, y) = (x & 28, y & 4);
        let [a, b, c, d] = self.corners(x, y, 4);
        for (row, pixels) in (0..).zip(&mut self.pixels[y..y + 4]) {
            let (from, to) = (a.towards(c, 4 * row), b.towards(d, 4 * row));
            pixels[x % 8..][..4].copy_from_slice(&[
                from,
                from.towards(to, 4),
                from.towards(to, 8),
                from.towards(to, 12),
            ]);
        }
    }

    /// Fills in 2×2 pixels from the samples at their corners.
    #[inline(never)]
    fn blend_quad(&mut self, x: usize, y: usize) {
        let (x, y) = (x & 30, y & 6);
        let [a, b, c, d] = self.corners(x, y, 2);
        let (below, beyond) = (a.midway(c), b.midway(d));
        (self.pixels[y][x % 8], self.pixels[y][x % 8 + 1]) = (a, a.midway(b));
        (self.pixels[y + 1][x % 8], self.pixels[y + 1][x % 8 + 1]) = (below, below.midway(beyond));
    }
}

/// Visits the three rows and the three columns of a block.
#[inline(always)]
fn for_lines(nine: &[Sample; 9], mut visit: impl FnMut(&Sample, &Sample, &Sample)) {
    for i in 0..3 {
        visit(&nine[3 * i], &nine[3 * i + 1], &nine[3 * i + 2]);
        visit(&nine[i], &nine[i + 3], &nine[i + 6]);
    }
}

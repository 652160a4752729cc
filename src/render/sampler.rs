//! Finding the colours of a face from as few samples as will do.
//!
//! Once its shadows and chequers are cut off, a face's colour is a function of the column and the
//! row, even where something hides it. That function is sampled on a fixed *lattice*. A *block* has
//! three by three samples. If the same things happened to them all, and each line of three is
//! nearly straight, the colours between are blended. If not, the block is split, down to single
//! pixels. This one rule serves skies, floors, curved surfaces and mirrors, and draft quality is
//! just a looser tolerance.

use super::painter::Painter;
use super::visibility::Visibility;
use crate::pixel::Linear;

/// The widest block, and so the columns that depend on one another. It starts at a multiple of its
/// width, and of its height.
pub const CELL_WIDTH: i32 = 32;
pub const CELL_HEIGHT: i32 = 8;

/// A colour, and what tells whether others can be guessed from it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub color: Linear,
    /// A hash of its [trail](crate::integrator::Trail).
    pub key: u16,
    /// By how much the cosine of the nearest highlight falls short of showing, in steps of 2⁻¹³.
    pub from_highlight: i16,
}

impl Sample {
    /// The key of a sample whose ray passes by the face. It need have no colour.
    pub const MISSED: u16 = 0;

    pub const BLANK: Self = Self {
        color: Linear::TRANSPARENT,
        key: Self::MISSED,
        from_highlight: 0,
    };

    #[inline(always)]
    pub fn key_of(trail: u32) -> u16 {
        (trail.wrapping_mul(0x9e37_79b1) >> 16) as u16 | 1
    }
}

/// Gives samples their colours.
pub trait Shader {
    /// Fills in the sample at a column and a row.
    fn sample(&self, x: i32, y: i32, sample: &mut Sample);

    /// Fills in the colours of a row from column `x` on, which the face is known to cover.
    fn row(&self, x: i32, y: i32, colors: &mut [Linear]);
}

/// How much may be guessed.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The widest block. Its samples are half as far apart.
    pub widest: usize,
    /// The largest second difference of three samples, in steps of an 8-bit display. The error
    /// that is left is an eighth of that, across and again down.
    pub bend: u32,
    /// A square of 2×2 pixels is blended if its corners differ by no more than this many steps.
    pub likeness: u32,
    /// Whether that goes even for corners with different trails.
    pub trusts_likeness: bool,
    /// On a shiny surface: the second difference of the highlight's cosine below which samples are
    /// too close for it to hide between them, in steps of 2⁻¹³.
    pub highlight: i32,
}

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
            while left < columns.end {
                let [first, end] = [columns.start.max(left), columns.end.min(left + CELL_WIDTH)];
                for (y, wanted) in (top..).zip(&mut self.lattice.wanted) {
                    *wanted = visibility
                        .rows
                        .get((y - window.top) as usize)
                        .map_or(0, |row| {
                            row.bits_of(
                                id,
                                (first - window.left) as u32,
                                (end - window.left) as u32,
                            ) << (first - left)
                        });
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
                .some(corner[0] + left as i32, y, wanted >> left & 0xff, pixels);
        }
    }

    /// The sample at an even column and row of the cell.
    #[inline(always)]
    fn sample(&mut self, x: usize, y: usize) -> &Sample {
        let Lattice {
            corner,
            known,
            samples,
            ..
        } = &mut *self.lattice;
        let (column, row) = ((x / 2).min(16), (y / 2).min(4));
        let sample = &mut samples[row][column];
        if known[row] >> column & 1 == 0 {
            known[row] |= 1 << column;
            self.shader
                .sample(corner[0] + x as i32, corner[1] + y as i32, sample);
        }
        sample
    }

    /// Samples a block, and returns whether its four quarters can be blended from their corners.
    #[inline(never)]
    fn fits(&mut self, Block { x, y, width }: Block) -> bool {
        if width > self.tolerance.widest {
            return false;
        }
        let (across, down) = (width / 2, width.min(8) / 2);
        let (mut nine, mut key) = ([Sample::BLANK; 9], Sample::MISSED);
        // Corners first, which are the likeliest to differ.
        for (i, j) in [
            (0, 0),
            (2, 2),
            (2, 0),
            (0, 2),
            (1, 1),
            (1, 0),
            (0, 1),
            (2, 1),
            (1, 2),
        ] {
            let sample = self.sample(x + i * across, y + j * down);
            if sample.key == Sample::MISSED || (key != Sample::MISSED && sample.key != key) {
                return false;
            }
            (key, nine[3 * j + i]) = (sample.key, *sample);
        }
        let mut band = Band::new(self.painter.steps_at(nine[4].color), self.tolerance.bend);
        for_lines(
            &nine,
            #[inline(always)]
            |a, middle, b| band.admit([a.color, b.color], [middle.color; 2]),
        );
        band.holds() && (self.tolerance.highlight == 0 || self.hides_no_highlight(&nine))
    }

    /// A highlight cannot lie unseen between samples that are close beside its size, or far from it.
    #[inline(always)]
    fn hides_no_highlight(&self, nine: &[Sample; 9]) -> bool {
        let (mut bends, mut nearest) = (0, i32::MAX);
        for_lines(
            nine,
            #[inline(always)]
            |a, middle, b| {
                let [a, middle, b] = [
                    a.from_highlight as i32,
                    middle.from_highlight as i32,
                    b.from_highlight as i32,
                ];
                (bends, nearest) = (
                    bends.max((a + b - 2 * middle).abs()),
                    nearest.min(a).min(middle).min(b),
                );
            },
        );
        bends < self.tolerance.highlight.max(2 * nearest)
    }

    /// Paints 2×2 pixels of a block that does not fit.
    #[inline(never)]
    fn quad(&mut self, x: usize, y: usize) {
        let wanted =
            self.lattice.wanted[y % 8] >> x & 3 | (self.lattice.wanted[(y + 1) % 8] >> x & 3) << 2;
        if wanted == 0 {
            return;
        }
        let first = *self.sample(x, y);
        let mut band = Band::new(self.painter.steps_at(first.color), self.tolerance.likeness);
        let is_alike = first.key != Sample::MISSED
            && [(2, 2), (2, 0), (0, 2)].into_iter().all(|(i, j)| {
                let trusts_likeness = self.tolerance.trusts_likeness;
                let other = self.sample(x + i, y + j);
                band.admit(
                    [first.color, Linear::TRANSPARENT],
                    [other.color, Linear::TRANSPARENT],
                );
                band.holds()
                    && (other.key == first.key || (trusts_likeness && other.key != Sample::MISSED))
            });
        if is_alike {
            return self.lattice.blend_quad(x, y);
        }
        let Lattice { corner, pixels, .. } = &mut *self.lattice;
        pixels[y % 8][x % 8] = first.color;
        let wanted = wanted & !u32::from(first.key != Sample::MISSED);
        for (y, wanted) in [(y, wanted & 3), (y + 1, wanted >> 2)] {
            if wanted != 0 {
                let (start, end) = (
                    x + usize::from(wanted == 2),
                    x + 1 + usize::from(wanted > 1),
                );
                if let Some(pixels) = pixels[y % 8].get_mut(start % 8..=(end - 1) % 8) {
                    self.shader
                        .row(corner[0] + start as i32, corner[1] + y as i32, pixels);
                }
            }
        }
    }

    /// Paints a block that is wider than it is high, a row at a time.
    #[inline(never)]
    fn ramps(&mut self, Block { x, width, .. }: Block) {
        let (lattice, half) = (&*self.lattice, width / 2);
        let [left, top] = lattice.corner;
        for (x, y) in [(x, 0), (x + half, 0), (x, 4), (x + half, 4)] {
            let color = |x: usize, y: usize| lattice.color(x, y);
            let corners = [
                color(x, y),
                color(x + half, y),
                color(x, y + 4),
                color(x + half, y + 4),
            ];
            let rows = lattice.wanted[y..y + 4]
                .iter()
                .map(|wanted| wanted >> x & ((1 << half) - 1));
            self.painter.patch(
                [left + x as i32, top + y as i32],
                half as u32,
                corners,
                rows,
            );
        }
    }
}

impl Lattice {
    #[inline(always)]
    fn color(&self, x: usize, y: usize) -> Linear {
        self.samples[(y / 2).min(4)][(x / 2).min(16)].color
    }

    /// Fills in 4×4 pixels from the samples at their corners.
    #[inline(never)]
    fn blend_quarter(&mut self, x: usize, y: usize) {
        let (x, y) = (x & 28, y & 4);
        let [a, b, c, d] = [
            self.color(x, y),
            self.color(x + 4, y),
            self.color(x, y + 4),
            self.color(x + 4, y + 4),
        ];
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
        let [a, b, c, d] = [
            self.color(x, y),
            self.color(x + 2, y),
            self.color(x, y + 2),
            self.color(x + 2, y + 2),
        ];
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

/// Tests differences of colours against a limit for each channel, two channels to a word.
struct Band {
    limits: [u32; 2],
    signs: u32,
}

impl Band {
    /// Added to each channel's limit, so that the bit stays set just while the limit holds.
    const GUARDS: u32 = 0x4000_4000;

    #[inline(always)]
    fn new([low, high]: [u32; 2], times: u32) -> Self {
        Self {
            limits: [low * times + Self::GUARDS, high * times + Self::GUARDS],
            signs: Self::GUARDS,
        }
    }

    /// Tests the sum of two colours less that of two others.
    #[inline(always)]
    fn admit(&mut self, [a, b]: [Linear; 2], [c, d]: [Linear; 2]) {
        let test = |i: usize| {
            let gap = (a.words()[i] + b.words()[i]).wrapping_sub(c.words()[i] + d.words()[i]);
            self.limits[i].wrapping_add(gap) & self.limits[i].wrapping_sub(gap)
        };
        self.signs &= test(0) & test(1);
    }

    #[inline(always)]
    fn holds(&self) -> bool {
        self.signs == Self::GUARDS
    }
}

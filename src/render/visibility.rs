//! The visibility buffer: which face each sample of a window shows, as spans.

use heapless::VecView;

use super::mask::Mask;
use super::row::{BACKGROUND, Row};
use crate::math::Side;
use crate::pixel::Linear;
use crate::raster::{Run, Window};

/// The face of outlines. Like that of the background, it belongs to no object.
pub const OUTLINE: u8 = 1;

/// Columns of a row that show one face.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: i32,
    pub end: i32,
    pub row: u8,
}

impl Span {
    #[inline(always)]
    pub fn run(&self) -> Run {
        Run::new(self.start, self.end)
    }
}

/// One part of one object, or a *piece* of one that later stages have cut off and marked.
#[derive(Clone, Copy, Default)]
pub struct Face {
    pub object: u32,
    pub part: u32,
    /// It lies between these depths. Once it is [`EVEN`](Self::EVEN) they hold its colour.
    pub depths: [i32; 2],
    /// A bit for each of the first eight lights that is blocked, and the bits below.
    pub marks: u16,
    /// A bit for each row that shows it or a piece of it, and the first and last such column.
    rows: u16,
    columns: [u8; 2],
    /// The face that it is a piece of, or itself.
    pub whole: u8,
    /// The next piece of that, or 0.
    pub next: u8,
}

impl Face {
    /// It lies in the odd cells of a chequer.
    pub const ODD: u16 = 1 << 8;
    /// It is a mirror that shows only the background, unless it has the next mark too.
    pub const MIRRORS_SKY: u16 = 1 << 9;
    pub const MIRRORS_OBJECTS: u16 = 1 << 10;
    /// Its depths have been narrowed to the window.
    pub const NARROWED: u16 = 1 << 11;
    /// Its box in the picture has some hundreds of samples at most.
    pub const MODEST: u16 = 1 << 13;
    /// It has so few that no stage should spend much on it alone.
    pub const SMALL: u16 = 1 << 14;
    /// It shows its inner side.
    pub const INSIDE: u16 = 1 << 15;
    /// It has one colour all over.
    const EVEN: u16 = 1 << 12;

    /// The part of a face that was found by rays, and so may be any shape and show either side.
    pub const TRACED: u32 = u32::MAX;

    /// A face that does not show yet.
    #[inline(always)]
    pub fn new(object: u32, part: u32, depths: [i32; 2]) -> Self {
        Self {
            object,
            part,
            depths,
            rows: u16::MAX,
            columns: [u8::MAX, 0],
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.part == Self::TRACED
    }

    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.marks & Self::SMALL != 0
    }

    #[inline(always)]
    pub fn side(&self) -> Side {
        if self.marks & Self::INSIDE != 0 {
            Side::Inside
        } else {
            Side::Outside
        }
    }

    /// Whether any sample shows it. Until the faces are [bounded](Visibility::bound_faces), all may.
    #[inline(always)]
    pub fn shows(&self) -> bool {
        self.rows != 0
    }

    #[inline(always)]
    pub fn set_color(&mut self, color: Linear) {
        self.depths = color.words().map(u32::cast_signed);
        self.marks |= Self::EVEN;
    }

    /// Its colour, if it has been given one.
    #[inline(always)]
    pub fn color(&self) -> Option<Linear> {
        let [low, high] = self.depths;
        (self.marks & Self::EVEN != 0).then_some(Linear::from_words([low as u32, high as u32]))
    }

    #[inline(always)]
    fn include(&mut self, row_bit: u16, start: u32, end: u32) {
        self.rows |= row_bit;
        self.columns = [
            start.min(self.columns[0].into()) as u8,
            (end - 1).max(self.columns[1].into()) as u8,
        ];
    }
}

/// Gets a row and a span of it, and names some runs of that.
type Choose<'c> = &'c dyn Fn(usize, Run, &mut dyn FnMut(Run));

/// There are too many faces. A smaller window may do.
pub struct Full;

/// The rows of a window, and the faces that they show.
pub struct Visibility<'v> {
    pub rows: &'v mut [Row],
    /// At most 255.
    pub faces: &'v mut VecView<Face>,
    pub window: Window,
    is_bounded: bool,
}

impl<'v> Visibility<'v> {
    /// Shows the background in all of a window.
    #[inline(always)]
    pub fn new(rows: &'v mut [Row], faces: &'v mut VecView<Face>, window: Window) -> Self {
        let rows = rows.get_mut(..window.height()).unwrap_or_default();
        for row in rows.iter_mut() {
            row.clear(window.width());
        }
        faces.clear();
        for whole in [BACKGROUND, OUTLINE] {
            let _ = faces.push(Face {
                whole,
                ..Face::new(0, 0, [i32::MAX; 2])
            });
        }
        Self {
            rows,
            faces,
            window,
            is_bounded: false,
        }
    }

    /// Drops the last row.
    #[inline(always)]
    pub fn drop_row(&mut self) {
        self.rows = core::mem::take(&mut self.rows)
            .split_last_mut()
            .map_or(&mut [], |(_, rows)| rows);
    }

    /// Notes where each face shows, unless that is known. Whatever looks for a face's spans needs it.
    #[inline(always)]
    pub fn bound_faces(&mut self) {
        if !core::mem::replace(&mut self.is_bounded, true) {
            self.find_bounds();
        }
    }

    #[inline(never)]
    fn find_bounds(&mut self) {
        self.faces.iter_mut().for_each(|face| face.rows = 0);
        let (faces, width, mut row_bit) = (&mut self.faces[..], self.window.width(), 1);
        for row in self.rows.iter() {
            let mut x = 0;
            while x < width {
                let (face, end) = row.at(x);
                if let Some(face) = faces.get_mut(usize::from(face)) {
                    face.include(row_bit, x, end);
                }
                x = end;
            }
            row_bit <<= 1;
        }
    }

    /// The spans of a whole face and of its pieces, in reading order.
    #[inline(always)]
    pub fn spans_of(&self, face: &Face) -> impl Iterator<Item = Span> + use<'_, 'v> {
        let (whole, is_cut) = (face.whole, face.next != 0);
        let wanted = move |id: u8| {
            id == whole
                || (is_cut
                    && self
                        .faces
                        .get(usize::from(id))
                        .is_some_and(|face| face.whole == whole))
        };
        let ([first, last], left) = (face.columns.map(u32::from), self.window.left);
        let (mut rows, mut row, mut x) = (face.rows, 0, first);
        core::iter::from_fn(move || {
            while rows != 0 {
                if rows & 1 == 0 || x > last {
                    (rows, row, x) = (rows >> 1, row + 1, first);
                    continue;
                }
                let (id, end) = self.rows.get(row)?.at(x);
                let start = core::mem::replace(&mut x, end);
                if wanted(id) {
                    return Some(Span {
                        start: left + start as i32,
                        end: left + end as i32,
                        row: row as u8,
                    });
                }
            }
            None
        })
    }

    /// A face with its bounds cut down to a part of the window.
    #[inline(always)]
    pub fn narrowed(&self, face: &Face, part: &Window) -> Face {
        let Window { left, top, .. } = self.window;
        Face {
            rows: face.rows & ((1 << (part.bottom - top)) - (1 << (part.top - top))),
            columns: [part.left - left, part.right - 1 - left].map(|x| x as u8),
            ..*face
        }
    }

    /// The smallest window that holds a face.
    #[inline(always)]
    pub fn window_of(&self, face: &Face) -> Window {
        let Window { left, top, .. } = self.window;
        Window {
            left: left + i32::from(face.columns[0]),
            right: left + i32::from(face.columns[1]) + 1,
            top: top + face.rows.trailing_zeros() as i32,
            bottom: top + 16 - face.rows.leading_zeros() as i32,
        }
    }

    /// Gives the samples of a whole face that are in `mask` this `mark`.
    #[inline(never)]
    pub fn mark(&mut self, face: &Face, mask: &Mask, mark: u16) -> Result<(), Full> {
        if mask.rows as u16 & face.rows == 0 {
            return Ok(());
        }
        // Most small faces are wholly in it or out of it, and need no piece.
        let (mut is_any_in, mut is_any_out) = (false, face.next != 0);
        for span in self.spans_of(face) {
            let (is_in, end) = mask.stretch(span.row.into(), span.run());
            is_any_in |= is_in || end < span.end;
            is_any_out |= !is_in || end < span.end;
            if is_any_in && is_any_out {
                break;
            }
        }
        if is_any_in && is_any_out {
            return self.cut_by(face, mask, mark);
        }
        if let Some(face) = self
            .faces
            .get_mut(usize::from(face.whole))
            .filter(|_| is_any_in)
        {
            face.marks |= mark;
        }
        Ok(())
    }

    #[inline(always)]
    fn cut_by(&mut self, face: &Face, mask: &Mask, mark: u16) -> Result<(), Full> {
        self.cut(face, mask.rows as u16, mark, &|row, mut run, found| {
            while !run.is_empty() {
                let (is_in, end) = mask.stretch(row, run);
                if is_in {
                    found(Run::new(run.start, end));
                }
                run.start = end;
            }
        })
    }

    /// Gives a `mark` to the runs that `choose` names of a whole face's spans in these `rows`.
    #[inline(never)]
    pub fn cut(
        &mut self,
        face: &Face,
        rows: u16,
        mark: u16,
        choose: Choose<'_>,
    ) -> Result<(), Full> {
        let (faces, left, mut result) = (&mut *self.faces, self.window.left, Ok(()));
        let ([first, last], rows) = (face.columns.map(u32::from), rows & face.rows);
        for (number, row) in self.rows.iter_mut().enumerate() {
            let mut x = first;
            while rows >> number & 1 != 0 && x <= last {
                let (old, end) = row.at(x);
                if let Some(&Face { whole, marks, .. }) = faces.get(usize::from(old))
                    && whole == face.whole
                    && marks & mark == 0
                {
                    let span = Run::new(left + x as i32, left + end as i32);
                    choose(
                        number,
                        span,
                        &mut |run| match piece(faces, whole, marks | mark) {
                            Some((new, piece)) => {
                                let [start, end] = [run.start, run.end].map(|x| (x - left) as u32);
                                piece.include(1 << number, start, end);
                                row.show(start, end, old, new);
                            }
                            None => result = Err(Full),
                        },
                    );
                }
                x = end;
            }
        }
        result
    }
}

/// The piece of a `whole` face that has these `marks`. It is added if there is none yet.
#[inline(always)]
fn piece(faces: &mut VecView<Face>, whole: u8, marks: u16) -> Option<(u8, &mut Face)> {
    let (mut id, new) = (whole, faces.len() as u8);
    loop {
        let is_full = faces.is_full();
        let face = faces.get_mut(usize::from(id))?;
        if face.marks == marks {
            return Some((id, faces.get_mut(usize::from(id))?));
        } else if face.next != 0 {
            id = face.next;
        } else if is_full {
            return None;
        } else {
            let piece = Face {
                marks,
                rows: 0,
                columns: [u8::MAX, 0],
                ..*face
            };
            (face.next, id) = (new, new);
            faces.push(piece).ok()?;
        }
    }
}

//! The visibility buffer: which face each sample of a window shows, as spans.

use heapless::VecView;

use super::mask::Mask;
use crate::math::Side;
use crate::raster::{ROWS, Run, Window};

/// The index of no span.
pub const END: u16 = u16::MAX;

/// The faces that belong to no object.
pub const BACKGROUND: u16 = 0;
pub const OUTLINE: u16 = 1;

/// Columns of a row that show one face.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub struct Span {
    pub start: i16,
    pub end: i16,
    /// The next span of the row or, once spans are [sorted](Visibility::sort_by_face), of the face.
    pub next: u16,
    previous: u16,
    pub face: u16,
    pub row: u8,
    /// A bit for each light that is blocked.
    pub shadows: u8,
}

impl Span {
    #[inline(always)]
    pub fn run(&self) -> Run {
        Run::new(self.start.into(), self.end.into())
    }
}

/// One part of one object.
#[derive(Clone, Copy, Default)]
pub struct Face {
    pub object: u32,
    pub part: u32,
    /// It lies between these depths.
    pub depths: [i32; 2],
    /// Its first span, once they are sorted.
    pub first: u16,
    /// Whether it was found by rays, and so may be any shape and show either side.
    pub is_traced: bool,
    pub is_small: bool,
    pub is_inside: bool,
    /// Whether its depths have been narrowed to the window.
    pub is_narrowed: bool,
    /// What is left for packets to do under the light in hand.
    pub wants: Wants,
}

/// The blockers whose shadows on a face are still to be found.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Wants {
    #[default]
    None,
    Meshes,
    All,
}

impl Face {
    #[inline(always)]
    pub fn side(&self) -> Side {
        if self.is_inside {
            Side::Inside
        } else {
            Side::Outside
        }
    }
}

/// The buffer is full. A smaller window may fit.
pub struct Full;

/// For each row a list of spans, which cover it from left to right.
pub struct Visibility<'v> {
    pub spans: &'v mut VecView<Span>,
    pub faces: &'v mut VecView<Face>,
    /// A list of spans that are free again.
    free: u16,
    /// The span of each row that was looked at last. The next is usually near it.
    cursors: [u16; ROWS],
    pub window: Window,
}

impl<'v> Visibility<'v> {
    /// Shows the background in all of a window.
    #[inline(always)]
    pub fn new(spans: &'v mut VecView<Span>, faces: &'v mut VecView<Face>, window: Window) -> Self {
        spans.clear();
        faces.clear();
        for row in 0..window.height() as u8 {
            let _ = spans.push(Span {
                start: window.left as i16,
                end: window.right as i16,
                next: END,
                previous: END,
                face: BACKGROUND,
                row,
                shadows: 0,
            });
        }
        for _ in [BACKGROUND, OUTLINE] {
            let _ = faces.push(Face {
                depths: [i32::MAX; 2],
                first: END,
                ..Face::default()
            });
        }
        Self {
            spans,
            faces,
            free: END,
            cursors: [0, 1, 2, 3, 4, 5, 6, 7, 8],
            window,
        }
    }

    #[inline(always)]
    pub fn add_face(&mut self, face: Face) -> Result<u16, Full> {
        self.faces.push(face).or(Err(Full))?;
        Ok(self.faces.len() as u16 - 1)
    }

    /// The span of a row that has column `x`, and its index.
    #[inline(always)]
    pub fn find(&self, row: usize, x: i32) -> Option<(u16, &Span)> {
        let mut index = *self.cursors.get(row)?;
        loop {
            let span = self.spans.get(usize::from(index))?;
            if x < span.start.into() {
                index = span.previous;
            } else if x >= span.end.into() {
                index = span.next;
            } else {
                return Some((index, span));
            }
        }
    }

    /// Makes the next search of a row start at a span.
    #[inline(always)]
    pub fn rest_at(&mut self, row: usize, index: u16) {
        if let Some(cursor) = self.cursors.get_mut(row) {
            *cursor = index;
        }
    }

    /// Cuts a span at column `x`, and gives the index of the right-hand piece.
    #[inline(always)]
    pub fn split(&mut self, index: u16, x: i32) -> Result<u16, Full> {
        let mut right = *self.spans.get(usize::from(index)).ok_or(Full)?;
        (right.start, right.previous) = (x as i16, index);
        let new = match self.spans.get_mut(usize::from(self.free)) {
            Some(free) => core::mem::replace(&mut self.free, core::mem::replace(free, right).next),
            None => self
                .spans
                .push(right)
                .map(|()| self.spans.len() as u16 - 1)
                .or(Err(Full))?,
        };
        let left = self.spans.get_mut(usize::from(index)).ok_or(Full)?;
        (left.end, left.next) = (x as i16, new);
        if let Some(after) = self.spans.get_mut(usize::from(right.next)) {
            after.previous = new;
        }
        Ok(new)
    }

    /// Shows `face` in a run that lies within the span at `index`.
    #[inline(always)]
    pub fn show(&mut self, mut index: u16, run: Run, face: u16) -> Result<(), Full> {
        let Span {
            start,
            end,
            previous,
            next,
            row,
            ..
        } = *self.spans.get(usize::from(index)).ok_or(Full)?;
        if run.start > start.into() {
            index = self.split(index, run.start)?;
        } else if let Some(before) = self
            .spans
            .get_mut(usize::from(previous))
            .filter(|before| before.face == face)
        {
            // The face's span to the left grows.
            before.end = run.end as i16;
            if run.end == end.into() {
                before.next = next;
                if let Some(after) = self.spans.get_mut(usize::from(next)) {
                    after.previous = previous;
                }
                self.spans[usize::from(index)].next = core::mem::replace(&mut self.free, index);
            } else {
                self.spans[usize::from(index)].start = run.end as i16;
            }
            self.rest_at(row.into(), previous);
            return Ok(());
        }
        if run.end < end.into() {
            self.split(index, run.end)?;
        }
        self.spans.get_mut(usize::from(index)).ok_or(Full)?.face = face;
        self.rest_at(row.into(), index);
        Ok(())
    }

    /// Links each face's spans in the first `rows`, in reading order.
    #[inline(always)]
    pub fn sort_by_face(&mut self, rows: usize) {
        for row in (0..rows).rev() {
            let mut index = self
                .find(row, self.window.right - 1)
                .map_or(END, |(index, _)| index);
            while let Some(span) = self.spans.get_mut(usize::from(index)) {
                if let Some(face) = self.faces.get_mut(usize::from(span.face)) {
                    span.next = core::mem::replace(&mut face.first, index);
                }
                index = span.previous;
            }
        }
    }

    /// The sorted spans of a face.
    #[inline(always)]
    pub fn spans_of(&self, face: &Face) -> impl Iterator<Item = &Span> {
        let at = |index: u16| self.spans.get(usize::from(index));
        core::iter::successors(at(face.first), move |span| at(span.next))
    }

    /// Gives a sorted face's samples in `mask` this `bit` of their shadows.
    #[inline(never)]
    pub fn add_shadows(&mut self, face: &Face, mask: &Mask, bit: u8) -> Result<(), Full> {
        let mut index = face.first;
        while mask.rows != 0
            && let Some(&span) = self.spans.get(usize::from(index))
        {
            if mask.rows >> span.row & 1 != 0 && span.shadows & bit == 0 {
                let (is_blocked, end) = mask.stretch(span.row.into(), span.run());
                if end < span.end.into() {
                    self.split(index, end)?;
                }
                self.spans[usize::from(index)].shadows |= if is_blocked { bit } else { 0 };
            }
            index = self.spans[usize::from(index)].next;
        }
        Ok(())
    }

    /// The smallest window that holds the sorted spans of a face.
    #[inline(never)]
    pub fn window_of(&self, face: &Face) -> Window {
        let (mut columns, mut rows) = (Run::NONE, Run::NONE);
        for span in self.spans_of(face) {
            columns.widen(span.run());
            rows.widen(Run::new(span.row.into(), i32::from(span.row) + 1));
        }
        Window {
            left: columns.start,
            right: columns.end,
            top: self.window.top + rows.start,
            bottom: self.window.top + rows.end,
        }
    }
}

//! The cover stage: each shape draws its faces, and the nearest at each sample stays.

use super::depth::DepthTest;
use super::pipeline::Page;
use super::visibility::{END, Face, Full, Visibility, Wants};
use crate::frame::Placed;
use crate::math::{Number, Real, Scalar, Side};
use crate::raster::{Coverage, Raster, Run, Sides, Target, View, Window};

/// How an object is drawn.
pub struct Pass<'v, R> {
    pub view: &'v View<R>,
    pub window: &'v Window,
    pub sides: Sides,
    pub starts_inside: bool,
    pub is_shadow: bool,
    pub margin: R,
    /// How far its least depth is raised.
    pub lift: R,
}

impl<N: Number> Placed<'_, N> {
    /// Draws the object into `target`.
    #[inline(never)]
    pub(super) fn draw(&self, pass: &Pass<'_, N::Real>, target: &mut dyn Target) {
        let &Pass {
            view,
            window,
            sides,
            starts_inside,
            is_shadow,
            margin,
            lift,
        } = pass;
        let mut raster = Raster {
            coverage: Coverage::EMPTY,
            window: *window,
            view: *view,
            sides,
            starts_inside,
            is_shadow,
            margin,
            flush: view.depths[0] + margin,
            target,
        };
        raster.view.enter(&self.instance.to_world);
        raster.view.is_mirrored ^= self.instance.is_mirrored;
        raster.view.depths[0] = view.depths[0] + lift;
        self.primitive.cover(&self.instance, &mut raster);
    }
}

/// Fills a blank visibility buffer.
#[inline(never)]
pub fn find_faces<N: Number>(
    page: &Page<'_, '_, N>,
    visibility: &mut Visibility<'_>,
) -> Result<(), Full> {
    let (view, window) = (&page.camera.view, visibility.window);
    let (mut test, mut result) = (DepthTest::new(page), Ok(()));
    let spare = page.frame.setting.seam.to_steps(1).min(1 << 28) + 2;
    page.frame.objects_in(
        view,
        &window,
        page.frame.setting.everything,
        &mut |object| {
            if result.is_ok() {
                let sides = if object.surrounds_eye {
                    Sides::Both
                } else {
                    Sides::Front
                };
                let pass = Pass {
                    view,
                    window: &window,
                    sides,
                    starts_inside: object.surrounds_eye,
                    is_shadow: false,
                    margin: object.instance.seam,
                    lift: Scalar::ZERO,
                };
                object.draw(
                    &pass,
                    &mut Cover {
                        page,
                        object,
                        visibility,
                        test: &mut test,
                        spare,
                        result: &mut result,
                    },
                );
            }
        },
    );
    result
}

/// Puts one object's faces into the buffer.
struct Cover<'c, 'v, 'p, 'f, N: Number> {
    page: &'c Page<'p, 'f, N>,
    object: &'f Placed<'f, N>,
    visibility: &'c mut Visibility<'v>,
    test: &'c mut DepthTest<'p, 'f, N>,
    /// Faces whose depths are this near may coincide.
    spare: i32,
    result: &'c mut Result<(), Full>,
}

impl<N: Number> Cover<'_, '_, '_, '_, N> {
    #[inline(always)]
    fn face(&self, part: u32, coverage: &Coverage) -> Face {
        let [near, far] = coverage.depths;
        Face {
            object: self.object.index,
            part,
            depths: [near - self.spare, far + self.spare],
            first: END,
            is_traced: false,
            is_small: coverage.is_small,
            is_inside: coverage.side == Side::Inside,
            is_narrowed: false,
            wants: Wants::None,
        }
    }

    /// Shows a face wherever it is the nearest in a run. It gets its `index` when it first shows.
    #[inline(always)]
    fn insert(
        &mut self,
        face: &mut Face,
        index: &mut Option<u16>,
        row: usize,
        mut run: Run,
    ) -> Result<(), Full> {
        let visibility = &mut *self.visibility;
        while !run.is_empty() {
            let (at, span) = visibility.find(row, run.start).ok_or(Full)?;
            let (mut piece, other) = (Run::new(run.start, run.end.min(span.end.into())), span.face);
            let old = visibility.faces.get_mut(usize::from(other)).ok_or(Full)?;
            run.start = piece.end;
            if face.depths[1] >= old.depths[0] {
                if face.depths[0] > old.depths[1] {
                    piece = Run::NONE;
                } else {
                    (piece, run.start) =
                        self.test
                            .nearer(face, (other, old), &visibility.window, row, piece);
                }
                if piece.is_empty() {
                    visibility.rest_at(row, at);
                    continue;
                }
            }
            let own = match *index {
                Some(own) => own,
                None => *index.insert(visibility.add_face(*face)?),
            };
            visibility.show(at, piece, own)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn insert_all(
        &mut self,
        face: &mut Face,
        index: &mut Option<u16>,
        coverage: &Coverage,
    ) -> Result<(), Full> {
        let columns = self.visibility.window.columns();
        self.test.start();
        for (row, run) in coverage.iter() {
            self.insert(face, index, row, run.within(columns))?;
        }
        Ok(())
    }
}

impl<N: Number> Target for Cover<'_, '_, '_, '_, N> {
    fn take(&mut self, part: u32, coverage: &Coverage) {
        if self.result.is_ok() {
            *self.result = self.insert_all(&mut self.face(part, coverage), &mut None, coverage);
        }
    }

    fn take_around(&mut self, part: u32, coverage: &Coverage, hole: &Coverage) {
        let (mut face, mut index) = (self.face(part, coverage), None);
        let (mut left, mut right) = (coverage.clone(), Coverage::EMPTY);
        for (row, hole) in hole.iter() {
            if !hole.is_empty() && coverage.rows.contains(&row) {
                let run = coverage.runs[row];
                left.runs[row].end = run.end.min(hole.start);
                right.widen(row, Run::new(run.start.max(hole.end), run.end));
            }
        }
        for piece in [&left, &right] {
            if self.result.is_ok() {
                *self.result = self.insert_all(&mut face, &mut index, piece);
            }
        }
    }

    /// All the parts that rays find count as one face.
    fn trace(&mut self, coverage: &Coverage) {
        let (window, mut face, mut index) = (self.visibility.window, self.face(0, coverage), None);
        (face.is_traced, face.is_small) = (true, false);
        let mut found = Coverage::EMPTY;
        for (row, run) in coverage.iter() {
            let run = run.within(window.columns());
            for x in run.start..run.end {
                if self.result.is_ok()
                    && self
                        .object
                        .hit(0, &self.page.camera.query(x, window.top + row as i32))
                        .is_some()
                {
                    (found.rows, found.runs[row]) = (row..row + 1, Run::new(x, x + 1));
                    *self.result = self.insert_all(&mut face, &mut index, &found);
                }
            }
        }
    }
}

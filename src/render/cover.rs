//! The cover stage: each shape draws its faces, and the nearest at each sample stays.

use super::depth::DepthTest;
use super::pipeline::Page;
use super::visibility::{BACKGROUND, Face, Full, Visibility};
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
    /// Shows a face wherever it is the nearest.
    #[inline(never)]
    fn insert(&mut self, part: u32, is_traced: bool, coverage: &Coverage) {
        let Visibility {
            rows,
            faces,
            window,
        } = &mut *self.visibility;
        let (object, [near, far]) = (self.object.index, coverage.depths);
        // A part may come in more than one figure.
        let is_known = faces.len() > 2
            && faces.last().is_some_and(|last| {
                (last.part, last.object, last.is_traced) == (part, object, is_traced)
            });
        let mut face = Face::new(object, part, [near - self.spare, far + self.spare]);
        face.whole = faces.len() as u8 - u8::from(is_known);
        (face.is_traced, face.is_small) = (is_traced, coverage.is_small && !is_traced);
        face.is_inside = coverage.side == Side::Inside;
        if !is_known && faces.is_full() {
            return *self.result = Err(Full);
        }
        self.test.start();
        let (left, mut shows) = (window.left, false);
        let lines = rows.get_mut(coverage.rows.clone()).unwrap_or_default();
        for ((row, run), line) in coverage.iter().zip(lines) {
            let run = run.within(window.columns());
            if run.is_empty() {
                continue;
            }
            let Run { start: mut x, end } = run.moved(-left);
            while x < end {
                let (other, next) = line.at(x as u32);
                let mut piece = Run::new(x, end.min(next as i32));
                x = piece.end;
                if other != BACKGROUND
                    && let Some(old) = faces.get_mut(usize::from(other))
                    && face.depths[1] >= old.depths[0]
                {
                    if face.depths[0] > old.depths[1] || other == face.whole {
                        continue;
                    }
                    let (nearer, next) =
                        self.test
                            .nearer(&mut face, old, window, row, piece.moved(left));
                    x = next - left;
                    if nearer.is_empty() {
                        continue;
                    }
                    piece = nearer.moved(-left);
                }
                line.show(piece.start as u32, piece.end as u32, other, face.whole);
                shows = true;
            }
        }
        if shows && !is_known {
            let _ = faces.push(face);
        }
    }
}

impl<N: Number> Target for Cover<'_, '_, '_, '_, N> {
    fn take(&mut self, part: u32, coverage: &Coverage) {
        self.insert(part, false, coverage);
    }

    /// All the parts that rays find count as one face.
    fn trace(&mut self, coverage: &Coverage) {
        let (window, mut found) = (self.visibility.window, coverage.clone());
        for (row, run) in coverage.iter() {
            let (run, y) = (run.within(window.columns()), window.top + row as i32);
            for x in run.start..run.end {
                if self.object.hit(0, &self.page.camera.query(x, y)).is_some() {
                    (found.rows, found.runs[row]) = (row..row + 1, Run::new(x, x + 1));
                    self.insert(0, true, &found);
                }
            }
        }
    }

    fn is_full(&self) -> bool {
        self.result.is_err()
    }
}

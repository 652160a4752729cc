//! The cover stage: each shape draws its faces, and the nearest at each sample stays.

use super::depth::DepthTest;
use super::pipeline::Page;
use super::row::BACKGROUND;
use super::visibility::{Face, Full, Visibility};
use crate::frame::Placed;
use crate::math::{Number, Real, Scalar, Side};
use crate::raster::{Coverage, ROWS, Raster, Run, Sides, Target, View, Window};

/// The most samples in the box of a face that [is small](Face::is_small), and of one that is
/// [modest](Face::MODEST).
const SMALL: u32 = 160;
const MODEST: u32 = 640;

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
    let mut test = DepthTest::new(page);
    let mut result = Ok(());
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
    fn insert(&mut self, part: u32, coverage: &Coverage) {
        let (faces, object) = (&mut *self.visibility.faces, self.object.index);
        // A part may come in more than one figure.
        let is_new = faces.len() <= 2
            || (faces.last()).is_none_or(|last| last.part != part || last.object != object);
        if is_new {
            let ([near, far], size) = (coverage.depths, coverage.size);
            let mut face = Face::new(object, part, [near - self.spare, far + self.spare]);
            face.whole = faces.len() as u8;
            face.marks = Face::INSIDE * u16::from(coverage.side == Side::Inside)
                + Face::MODEST * u16::from(size < MODEST)
                + Face::SMALL * u16::from(size < SMALL);
            if faces.push(face).is_err() {
                return *self.result = Err(Full);
            }
            self.test.start();
        }
        let (id, columns, mut shows) = (
            faces.len() as u8 - 1,
            self.visibility.window.columns(),
            false,
        );
        for row in coverage.rows.start..coverage.rows.end.min(ROWS) {
            let run = coverage.runs[row].within(columns);
            if let Some(line) = self
                .visibility
                .rows
                .get_mut(row)
                .filter(|_| !run.is_empty())
            {
                let Run { start, end } = run.moved(-columns.start);
                let (other, next) = line.at(start as u32);
                if other == BACKGROUND && end as u32 <= next {
                    line.show(start as u32, end as u32, BACKGROUND, id);
                    shows = true;
                } else {
                    shows |= self.contest(row, start, end);
                }
            }
        }
        if is_new && !shows {
            self.visibility.faces.pop();
        }
    }

    /// Shows the last face in those of some columns of a row in which it is nearer than what is
    /// there. Returns whether there are any.
    #[inline(never)]
    fn contest(&mut self, row: usize, mut x: i32, end: i32) -> bool {
        let Visibility {
            rows,
            faces,
            window,
            ..
        } = &mut *self.visibility;
        let (Some(line), Some((face, others)), mut shows) =
            (rows.get_mut(row), faces.split_last_mut(), false)
        else {
            return false;
        };
        while x < end {
            let (other, next) = line.at(x as u32);
            let mut piece = Run::new(x, end.min(next as i32));
            x = piece.end;
            let Some(old) = others.get_mut(usize::from(other)) else {
                continue;
            };
            if face.depths[0] > old.depths[1] {
                continue;
            } else if face.depths[1] >= old.depths[0] {
                let Some(nearer) = self.page.frame.setting.shortcuts.nearer else {
                    continue;
                };
                let (nearer, next) =
                    nearer(self.test, face, old, window, row, piece.moved(window.left));
                x = next - window.left;
                if nearer.is_empty() {
                    continue;
                }
                piece = nearer.moved(-window.left);
            }
            line.show(piece.start as u32, piece.end as u32, other, face.whole);
            shows = true;
        }
        shows
    }
}

impl<N: Number> Target for Cover<'_, '_, '_, '_, N> {
    fn take(&mut self, part: u32, coverage: &Coverage) {
        self.insert(part, coverage);
    }

    /// All the parts that rays find count as one face.
    fn trace(&mut self, coverage: &Coverage) {
        let (window, mut found) = (self.visibility.window, coverage.clone());
        found.size = u32::MAX;
        for (row, run) in coverage.iter() {
            let (run, y) = (run.within(window.columns()), window.top + row as i32);
            for x in run.start..run.end {
                if self.object.hit(0, &self.page.camera.query(x, y)).is_some() {
                    (found.rows, found.runs[row]) = (row..row + 1, Run::new(x, x + 1));
                    self.insert(Face::TRACED, &found);
                }
            }
        }
    }

    fn is_full(&self) -> bool {
        self.result.is_err()
    }
}

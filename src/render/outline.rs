//! Outlines: a line wherever an object ends or passes behind itself, and along sharp creases.
//!
//! A sample is on a line if the face at its right or below it does not go on smoothly from its
//! own. Only the ends of spans can differ, so this costs little.

use core::any::Any;

use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::Page;
use super::visibility::{BACKGROUND, Full, OUTLINE, Visibility};
use crate::bvh::Steps;
use crate::frame::Frame;
use crate::math::{Color, Number, Scalar, Unit, Vector};
use crate::pixel::Linear;
use crate::raster::Run;
use crate::scene::Scene;

/// Stands for an outline among the samples of an antialiased picture.
pub const MARKER: Linear = Linear::from_array([0, 0, 0, u16::MAX]);

/// The cosines of the creases that get a line, in 127ths squared: 30° between flat faces, and 60°
/// between those of a smooth surface, which may well be coarse.
const CREASE: i32 = 13_900;
const SMOOTH_CREASE: i32 = 8_060;

/// Draws outlines into a buffer whose spans are not sorted yet.
pub struct Outliner<N: Number>(pub fn(&Page<'_, '_, N>, &mut Visibility<'_>) -> Result<(), Full>);

impl<N: Number, Objects, Lights> Scene<'_, N, Objects, Lights> {
    /// Draws a line one pixel wide along the outlines of objects and along creases of more than
    /// 30°, so that shapes read on a small OLED and on e-paper.
    pub const fn with_outline(mut self, color: Color) -> Self {
        self.outline = Some((
            color,
            const { &Outliner::<N>(draw::<N>) } as &(dyn Any + Send + Sync),
        ));
        self
    }
}

impl<N: Number> Frame<'_, N> {
    pub(super) fn outline_color(&self) -> Linear {
        self.setting
            .outline
            .map_or(Linear::TRANSPARENT, |(color, _)| {
                Linear::new(color.convert::<N::Level>())
            })
    }

    /// What a sample on an outline is painted in.
    #[inline(always)]
    pub(super) fn outline_sample(&self) -> Linear {
        if self.setting.image.samples == 1 {
            self.outline_color()
        } else {
            MARKER
        }
    }
}

/// What is known of a face, to compare it with its neighbours.
#[derive(Clone, Copy, Default)]
enum Slope {
    #[default]
    Unknown,
    Curved,
    Flat {
        normal: [i8; 3],
        is_smooth: bool,
    },
}

struct Seams<'s, 'v, 'p, 'f, N: Number> {
    page: &'p Page<'p, 'f, N>,
    visibility: &'s Visibility<'v>,
    slopes: [Slope; 200],
}

fn draw<N: Number>(page: &Page<'_, '_, N>, visibility: &mut Visibility<'_>) -> Result<(), Full> {
    let window = visibility.window;
    let (mut mask, rows) = (Mask::new(&window), window.height() - 1);
    let mut seams = Seams {
        page,
        visibility,
        slopes: [Slope::Unknown; 200],
    };
    for row in 0..rows {
        let y = window.top + row as i32;
        let (mut own, mut below) = (
            visibility.find(row, window.left).ok_or(Full)?.1,
            visibility.find(row + 1, window.left).ok_or(Full)?.1,
        );
        let mut x = window.left;
        loop {
            let end = i32::from(own.end.min(below.end));
            seams.mark(
                [own.face, below.face],
                Run::new(x, end),
                [0, 1],
                y,
                &mut mask,
            );
            x = end;
            if x == below.end.into() {
                let Some(next) = visibility.spans.get(usize::from(below.next)) else {
                    break;
                };
                below = next;
            }
            if x == own.end.into() {
                let Some(next) = visibility.spans.get(usize::from(own.next)) else {
                    break;
                };
                seams.mark(
                    [own.face, next.face],
                    Run::new(x - 1, x),
                    [1, 0],
                    y,
                    &mut mask,
                );
                own = next;
            }
        }
    }
    for row in (0..rows).filter(|row| mask.rows >> row & 1 != 0) {
        let mut x = window.left;
        while x < window.right {
            let (is_line, end) = mask.stretch(row, Run::new(x, window.right));
            while is_line && x < end {
                let (index, span) = visibility.find(row, x).ok_or(Full)?;
                let run = Run::new(x, end.min(span.end.into()));
                visibility.show(index, run, OUTLINE)?;
                x = run.end;
            }
            x = end;
        }
    }
    Ok(())
}

impl<'p, 'f, N: Number> Seams<'_, '_, 'p, 'f, N> {
    /// Marks the samples of a run that show the first face, if they are apart from those of the
    /// second, which lie one `step` further.
    #[inline(always)]
    fn mark(&mut self, [own, other]: [u16; 2], run: Run, step: [i32; 2], y: i32, mask: &mut Mask) {
        let faces = &self.visibility.faces;
        if own == other && !faces[usize::from(own)].is_traced {
            return;
        }
        match self.are_apart(own, other) {
            Some(true) => mask.add(y, run),
            Some(false) => {}
            None => self.mark_by_samples([own, other], run, step, y, mask),
        }
    }

    /// Whether two faces are apart wherever they meet, if their depths and normals tell.
    #[inline(never)]
    fn are_apart(&mut self, own: u16, other: u16) -> Option<bool> {
        let (a, b) = (
            self.visibility.faces[usize::from(own)],
            self.visibility.faces[usize::from(other)],
        );
        if own == BACKGROUND || other == BACKGROUND || a.object != b.object {
            return Some(true);
        }
        if a.is_traced || b.is_traced {
            return None;
        }
        let (
            Slope::Flat { normal, is_smooth },
            Slope::Flat {
                normal: next,
                is_smooth: also_smooth,
            },
        ) = (self.slope(own), self.slope(other))
        else {
            return Some(true);
        };
        let Steps { x, y, z } =
            Vector::from(normal).zip(next.into(), |a, b| i32::from(a) * i32::from(b));
        if x + y + z
            < if is_smooth && also_smooth {
                SMOOTH_CREASE
            } else {
                CREASE
            }
        {
            return Some(true);
        }
        let object = self.page.frame.objects.get(a.object as usize)?;
        object
            .primitive
            .share_a_corner(a.part, b.part)
            .then_some(false)
    }

    #[inline(always)]
    fn slope(&mut self, face: u16) -> Slope {
        if let Some(Slope::Unknown) = self.slopes.get(usize::from(face)) {
            self.slopes[usize::from(face)] = match self.view(face, false).filter(FaceView::is_flat)
            {
                Some(view) => Slope::Flat {
                    normal: view
                        .whole
                        .look
                        .normal
                        .map(|c| ((c.to_q15() * 127 + (1 << 14)) >> 15) as i8)
                        .to_array(),
                    is_smooth: view.whole.is_smooth,
                },
                None => Slope::Curved,
            };
        }
        self.slopes
            .get(usize::from(face))
            .copied()
            .unwrap_or_default()
    }

    #[inline(never)]
    fn view(&self, face: u16, needs_points: bool) -> Option<FaceView<'p, 'f, N>> {
        let face = self.visibility.faces.get(usize::from(face))?;
        let mut view = FaceView::new(
            self.page,
            self.page.frame.objects.get(face.object as usize)?,
        );
        view.whole.needs_points = needs_points;
        view.turn_to(face, None);
        Some(view)
    }

    /// Two samples are apart if each lies well off the other's tangent plane, or if their surfaces
    /// were found by rays and make a crease.
    #[inline(never)]
    fn mark_by_samples(
        &self,
        [own, other]: [u16; 2],
        run: Run,
        [right, down]: [i32; 2],
        y: i32,
        mask: &mut Mask,
    ) {
        let (Some(own), Some(other)) = (self.view(own, true), self.view(other, true)) else {
            return;
        };
        for x in run.start..run.end {
            let (mut look, mut next_look) = (None, None);
            let (a, b) = (
                own.surface(x, y, &mut look),
                other.surface(x + right, y + down, &mut next_look),
            );
            let (way, length) = N::normalize(b.point - a.point);
            // The way between them is then mostly along the view.
            let is_step = length > self.page.camera.sample_size(a.point).times(2)
                && way.dot(a.normal).abs().min(way.dot(b.normal).abs()) > N::Unit::ONE.halved(2);
            if is_step || (own.is_traced && a.normal.dot(b.normal).to_q15() < 2 * CREASE) {
                mask.add(y, Run::new(x, x + 1));
            }
        }
    }
}

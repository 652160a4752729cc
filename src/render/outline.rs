//! Outlines: a line wherever an object ends or passes behind itself, and along sharp creases.
//!
//! A sample is on a line if the face at its right or below it does not go on smoothly from its
//! own. Only the ends of spans can differ, so this costs little.

use core::any::Any;

use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::{MOST_FACES, Page};
use super::row::BACKGROUND;
use super::visibility::{OUTLINE, Visibility};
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

/// Draws outlines into a buffer whose faces are not bounded yet.
pub struct Outliner<N: Number>(pub fn(&Page<'_, '_, N>, &mut Visibility<'_>));

impl<N: Number, Objects, Lights> Scene<'_, N, Objects, Lights> {
    /// Draws a line one pixel wide along the outlines of objects and along creases of more than
    /// 30°, so that shapes read on a small OLED and on e-paper.
    pub const fn with_outline(mut self, color: Color) -> Self {
        const fn steps(channel: f32) -> u16 {
            (channel * 4096.0).clamp(0.0, Linear::MAX as f32) as u16
        }
        let color =
            Linear::from_array([steps(color.r), steps(color.g), steps(color.b), Linear::MAX]);
        self.outline = Some((
            color.words(),
            const { &Outliner::<N>(draw::<N>) } as &(dyn Any + Send + Sync),
        ));
        self
    }
}

impl<N: Number> Frame<'_, N> {
    #[inline(always)]
    pub(super) fn outline_color(&self) -> Option<Linear> {
        (self.setting.outline).map(|(words, _)| Linear::from_words(words))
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
    slopes: [Slope; MOST_FACES],
}

fn draw<N: Number>(page: &Page<'_, '_, N>, visibility: &mut Visibility<'_>) {
    let window = visibility.window;
    let color = (page.frame.outline_color()).filter(|_| page.frame.setting.image.samples == 1);
    visibility.faces[usize::from(OUTLINE)].set_color(color.unwrap_or(MARKER));
    let mut mask = Mask::new(&window);
    let mut seams = Seams {
        page,
        visibility,
        slopes: [Slope::Unknown; MOST_FACES],
    };
    let (left, width) = (window.left, window.width());
    for (y, pair) in (window.top..).zip(visibility.rows.windows(2)) {
        let mut x = 0;
        while x < width {
            let ((own, own_end), (below, below_end)) = (pair[0].at(x), pair[1].at(x));
            let end = own_end.min(below_end);
            let run = Run::new(x as i32, end as i32).moved(left);
            seams.mark([own, below], run, [0, 1], y, &mut mask);
            if end == own_end && end < width {
                let last = Run::new(run.end - 1, run.end);
                seams.mark([own, pair[0].at(end).0], last, [1, 0], y, &mut mask);
            }
            x = end;
        }
    }
    for (number, row) in visibility.rows.iter_mut().enumerate() {
        let mut x = 0;
        while mask.rows >> number & 1 != 0 && x < width {
            let (is_line, end) = mask.stretch(number, Run::new(left + x as i32, window.right));
            let (face, span_end) = row.at(x);
            let mut end = (end - left) as u32;
            if is_line {
                end = end.min(span_end);
                row.show(x, end, face, OUTLINE);
            }
            x = end;
        }
    }
    visibility.drop_row();
}

impl<'p, 'f, N: Number> Seams<'_, '_, 'p, 'f, N> {
    /// Marks the samples of a run that show the first face, if they are apart from those of the
    /// second, which lie one `step` further.
    #[inline(always)]
    fn mark(&mut self, [own, other]: [u8; 2], run: Run, step: [i32; 2], y: i32, mask: &mut Mask) {
        let faces = &self.visibility.faces;
        if own == other && !faces[usize::from(own)].is_traced() {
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
    fn are_apart(&mut self, own: u8, other: u8) -> Option<bool> {
        let (a, b) = (
            self.visibility.faces[usize::from(own)],
            self.visibility.faces[usize::from(other)],
        );
        if own == BACKGROUND || other == BACKGROUND || a.object != b.object {
            return Some(true);
        }
        if a.is_traced() || b.is_traced() {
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
    fn slope(&mut self, face: u8) -> Slope {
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
    fn view(&self, face: u8, needs_points: bool) -> Option<FaceView<'p, 'f, N>> {
        let face = self.visibility.faces.get(usize::from(face))?;
        let mut view = FaceView::new(
            self.page,
            self.page.frame.objects.get(face.object as usize)?,
        );
        view.whole.needs_points = needs_points;
        view.turn_to(face, &|| None);
        Some(view)
    }

    /// Two samples are apart if each lies well off the other's tangent plane, or if their surfaces
    /// were found by rays and make a crease.
    #[inline(never)]
    fn mark_by_samples(
        &self,
        [own, other]: [u8; 2],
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

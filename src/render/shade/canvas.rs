//! The three ways to paint a face: in one colour, a row at a time, or from a few samples.

use super::painter::Painter;
use super::sampler::{Lattice, Sampler};
use super::shader::Shader;
use super::tolerance::Tolerance;
use crate::raster::Run;
use crate::render::visibility::{Face, Visibility};

/// A window, and what paints it.
pub struct Canvas<'c, 'v, 'p> {
    pub visibility: &'c mut Visibility<'v>,
    pub painter: &'c mut Painter<'p>,
    pub lattice: &'c mut Option<Lattice>,
}

impl Canvas<'_, '_, '_> {
    /// Paints a face from as few samples as `tolerance` allows.
    #[inline(never)]
    pub fn paint(&mut self, id: u8, shader: &dyn Shader, tolerance: Option<&Tolerance>) {
        self.visibility.bound_faces();
        let (visibility, painter) = (&*self.visibility, &mut *self.painter);
        let Some(face) = visibility
            .faces
            .get(usize::from(id))
            .filter(|face| face.shows())
        else {
            return;
        };
        let lattice = self.lattice.get_or_insert_with(|| Lattice::EMPTY);
        if let Some(tolerance) = tolerance {
            return Sampler {
                lattice,
                shader,
                tolerance,
                painter,
            }
            .paint(visibility, id);
        }
        for span in visibility.spans_where(face, |other| other == id) {
            let (mut run, y) = (
                span.run().within(painter.wanted),
                visibility.window.top + i32::from(span.row),
            );
            while !run.is_empty() {
                let pixels = &mut lattice.pixels.as_flattened_mut()
                    [..((run.end - run.start) as usize).min(16)];
                shader.row(run.start, y, pixels);
                painter.span(run.start, y, pixels);
                run.start += 16;
            }
        }
    }

    /// Paints all the faces that have been given one colour.
    #[inline(never)]
    pub fn fill_even_faces(&mut self) {
        let (visibility, painter) = (&*self.visibility, &mut *self.painter);
        let (faces, window, Run { start, end }) =
            (&visibility.faces[..], &visibility.window, painter.wanted);
        let (first, width) = ((start - window.left) as u32, (end - window.left) as u32);
        for (y, row) in (window.top..).zip(visibility.rows.iter()) {
            let mut x = first;
            while x < width {
                let (id, end) = row.at(x);
                if let Some(color) = faces.get(usize::from(id)).and_then(Face::color) {
                    painter.fill(window.left + x as i32, y, end.min(width) - x, color);
                }
                x = end;
            }
        }
    }
}

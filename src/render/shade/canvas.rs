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
        let (bounds, window) = (visibility.window_of(face), &visibility.window);
        let columns = bounds.columns().within(painter.wanted).moved(-window.left);
        let rows = visibility
            .rows
            .iter()
            .skip((bounds.top - window.top) as usize);
        for (y, row) in (bounds.top..bounds.bottom).zip(rows) {
            let mut x = columns.start;
            while x < columns.end {
                let (shown, mut end) = row.at(x as u32);
                if shown == id {
                    let len = (end as i32).min(columns.end).abs_diff(x).min(16);
                    let pixels = &mut lattice.pixels.as_flattened_mut()[..len as usize];
                    shader.row(window.left + x, y, pixels);
                    painter.span(window.left + x, y, pixels);
                    end = x as u32 + len;
                }
                x = end as i32;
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

//! Discs, which are also the outlines of balls and the ends of cylinders.

use super::{Raster, Run};
use crate::math::{Number, Real, Scalar, Unit, Vector};

impl<N: Number> Raster<'_, N> {
    /// Draws the points `center + s * u + t * v` with s² + t² ≤ 1, in the shape's own space.
    ///
    /// The rays of a row lie in a plane, which cuts the disc along a chord. The chord's ends are
    /// the ends of the run.
    #[inline(never)]
    pub fn disc(&mut self, center: &Vector<N::Real>, u: &Vector<N::Real>, v: &Vector<N::Real>) {
        let one = N::Real::ONE;
        // Each row of the view as a function of s and t.
        let mut rows = [Vector::ZERO; 4];
        for (own, row) in rows.iter_mut().zip(&self.view.rows) {
            *own = Vector::new(row.normal.dot(*u), row.normal.dot(*v), row.at(center));
        }
        let [x, y, w, depth] = rows;
        // What must be positive. Only a function that is negative somewhere on the disc clips it.
        let [least, most] = self.view.depths;
        let mut clips = heapless::Vec::<_, 3>::new();
        let nearest = Vector {
            z: w.z - (w.x.abs() + w.y.abs()).halved(22),
            ..w
        };
        for clip in [
            nearest,
            Vector {
                z: depth.z - least,
                ..depth
            },
            Vector {
                z: most - depth.z,
                ..-depth
            },
        ] {
            let reach = clip.x.abs() + clip.y.abs();
            if !(clip.z + reach).is_positive() {
                return;
            }
            if clip.z < reach {
                let _ = clips.push(clip);
            }
        }

        for row in 0..self.window.height() {
            let cut = y.add_scaled(&w, -N::Real::whole(self.window.top + row as i32));
            let square = cut.x * cut.x + cut.y * cut.y;
            let room = square - cut.z * cut.z;
            if !room.is_positive() {
                continue;
            }
            let per_square = one / square;
            let (foot, half) = (-cut.z * per_square, room.sqrt() * per_square);
            let (middle, half) = ([cut.x * foot, cut.y * foot], [-cut.y * half, cut.x * half]);
            // A function along the chord, which runs from -1 to 1.
            let along = |f: &Vector<N::Real>| {
                [
                    f.x * middle[0] + f.y * middle[1] + f.z,
                    f.x * half[0] + f.y * half[1],
                ]
            };
            let mut ends = [-one, one];
            for clip in &clips {
                let [value, change] = along(clip);
                if change.is_positive() {
                    ends[0] = ends[0].max(-value / change);
                } else if value < -change {
                    ends[1] = ends[1].min(if (-change).is_positive() {
                        -value / change
                    } else {
                        -one
                    });
                }
            }
            if clips.is_empty() || ends[0] < ends[1] {
                let (x, w) = (along(&x), along(&w));
                // An end that was clipped at the eye lies far to one side.
                let column = |at: N::Real| ((x[0] + x[1] * at) / (w[0] + w[1] * at).abs()).column();
                let (a, b) = (column(ends[0]), column(ends[1]));
                self.coverage.widen(row, Run::new(a.min(b), a.max(b)));
            }
        }
    }

    /// Gives what has been drawn the depths of a box around `center`, `size` to each side.
    #[inline(never)]
    pub fn bound_depths(&mut self, center: &Vector<N::Real>, size: &Vector<N::Real>) {
        let depth = &self.view.rows[3];
        let (middle, reach) = (depth.at(center), depth.normal.map(Scalar::abs).dot(*size));
        self.coverage.depths =
            [middle - reach, middle + reach].map(|at| at.to_steps(0).clamp(-1 << 30, 1 << 30));
    }
}

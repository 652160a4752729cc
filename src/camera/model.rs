//! A camera in working space: from a sample to its ray, and from a point to its sample.

use super::Film;
use crate::math::{
    Affine, FINE, Homogeneous, Number, Plane, Ray, Real, Scalar, Space, Unit, Vector,
};
use crate::raster::{Line, View, Window};
use crate::ray::{HalfSpace, Query};

/// The rays of one picture. Samples count from the one in its middle.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CameraModel<N: Number> {
    /// Whether the rays all have one direction, and not one origin.
    pub is_parallel: bool,
    /// Bits that `steps` has beyond working units.
    spare_bits: u8,
    /// [`film`](Self::film) as lengths. Directions are [`FINE`] times as long.
    steps: [Vector<N>; 3],
    /// The direction of parallel rays, and where they start.
    pub forward: Vector<N::Unit>,
    pub near: N,
    /// The sample (x, y) is the point `film[0] * x + film[1] * y + film[2]`. Its ray goes there
    /// from the origin, or if rays are parallel, passes through it.
    pub film: [Vector<N::Real>; 3],
    pub view: View<N::Real>,
}

/// The rest follows from these.
impl<N: Number> PartialEq for CameraModel<N> {
    fn eq(&self, other: &Self) -> bool {
        (&self.film, &self.view.eye, self.view.depths)
            == (&other.film, &other.view.eye, other.view.depths)
    }
}

impl<N: Number> CameraModel<N> {
    pub const EMPTY: Self = Self {
        is_parallel: false,
        spare_bits: 0,
        steps: [Vector::ZERO; 3],
        forward: Vector::ZERO,
        near: N::ZERO,
        film: [Vector::ZERO; 3],
        view: View::ZERO,
    };

    /// Works out the rays of a picture with this many columns and rows of samples.
    #[inline(always)]
    pub fn prepare(&mut self, film: &Film<N>, space: &Space<N::Real>, samples: [i32; 2]) {
        *self = Self::EMPTY;
        if let Some((_, parallel)) = &film.parallel {
            return (parallel.aim)(self, film, space, samples);
        }
        // No direction is longer than 1.
        let scale = N::Real::ONE / (film.reach() + film.axes[2].normalized().1);
        self.film[2] = film.axes[2].scale(scale);
        self.lay_out(film, samples, scale, FINE.cast::<N::Real>().octave());
        self.look_along(&Affine {
            axes: self.film,
            origin: Vector::ZERO,
        });
        self.view.eye.w = Unit::ONE;
    }

    /// Spreads the samples around the middle of the film, which is `scale` times its size.
    #[inline(always)]
    pub(super) fn lay_out(&mut self, film: &Film<N>, samples: [i32; 2], scale: N::Real, bits: i32) {
        for (axis, &count) in samples.iter().enumerate() {
            self.film[axis] = film.axes[axis].scale(scale / N::Real::whole(count));
            if count & 1 == 0 {
                self.film[2] = self.film[2].add_scaled(&self.film[axis], N::Real::ONE.halved(1));
            }
        }
        for (steps, axis) in self.steps.iter_mut().zip(&self.film) {
            *steps = axis.scale(N::Real::power_of_two(bits)).cast();
        }
        self.spare_bits = bits as u8;
    }

    /// Makes the view the inverse of the map from columns, rows and depths to points.
    #[inline(always)]
    pub(super) fn look_along(&mut self, basis: &Affine<N::Real>) {
        let (view, (normal, spacing)) = (&mut self.view, basis.layers(2));
        for (axis, row) in view.rows[..3].iter_mut().enumerate() {
            *row = basis.coordinate(axis);
        }
        (view.rows[3].normal, view.is_mirrored) = (normal, spacing.is_negative());
        view.depths[1] = View::endless();
    }

    /// The point of the film that a sample's ray passes through.
    #[inline(always)]
    pub fn on_film(&self, x: i32, y: i32) -> Vector<N> {
        let [across, down, middle] = &self.steps;
        let at = |axis: usize| middle[axis].stepped(across[axis], x, down[axis], y);
        Vector::new(at(0), at(1), at(2))
    }

    /// The ray of a sample. It starts at [`near`](Self::near).
    #[inline(always)]
    pub fn ray(&self, x: i32, y: i32) -> Ray<N> {
        let point = self.on_film(x, y);
        match self.is_parallel {
            true => Ray::new(
                point.map(|c| c.halved(self.spare_bits.into())),
                self.forward,
            ),
            false => Ray::new(Vector::ZERO, N::normalize(point).0),
        }
    }

    /// The search for what a sample shows.
    #[inline(never)]
    pub fn query(&self, x: i32, y: i32) -> Query<N> {
        Query::closest(self.ray(x, y), self.near)
    }

    /// Where a sample's ray meets the plane of the points p with `normal`·p = `offset`, coming
    /// from the side that `normal` points to.
    #[inline(always)]
    pub fn point_on(&self, x: i32, y: i32, normal: Vector<N::Unit>, offset: N) -> Vector<N> {
        let point = self.on_film(x, y);
        if self.is_parallel {
            let ray = Ray::new(
                point.map(|c| c.halved(self.spare_bits.into())),
                self.forward,
            );
            ray.at((N::along(ray.origin, normal) - offset).over(normal.dot(self.forward).abs()))
        } else {
            point
                .map(N::coarse)
                .with_length(offset.abs().over_fine(N::along(point, normal).abs()))
        }
    }

    /// A number that grows with how far inside a half space the eye is, and is zero on its plane.
    #[inline(always)]
    pub fn height_in(&self, space: &HalfSpace<N>) -> N {
        match self.is_parallel {
            true => N::from_i32(-1 << 28) * space.normal.dot(self.forward),
            false => -space.offset,
        }
    }

    /// The samples that show a part of `space` on a `plane` that faces the eye: those at which the
    /// dot product of this and (x, y, 1) is not negative.
    #[inline(never)]
    pub fn line_between(&self, space: &HalfSpace<N>, plane: &HalfSpace<N>) -> Vector<i32> {
        let is_flipped = N::FIXED_POINT && !space.is_leading();
        let space = space.flipped_if(is_flipped);
        // This blend of the two planes passes through the eye, and the line on which they meet.
        let (over_plane, over_space) = (self.height_in(plane).abs(), self.height_in(&space));
        let sum = over_plane + over_space.abs() + N::from_i32(1);
        let own = over_plane.share_of(sum);
        let other = if over_space.is_negative() {
            N::Unit::ONE - own
        } else {
            own - N::Unit::ONE
        };
        let normal = space.normal * own + plane.normal * other;
        let mut line = Vector::from(self.steps).map(|steps| N::along(steps, normal).to_i32());
        if self.is_parallel {
            let most = N::from_i32(1 << 29).halved(self.spare_bits.into());
            let offset = (space.offset * own + plane.offset * other)
                .min(most)
                .max(-most);
            line.z -= offset.times(1 << self.spare_bits).to_i32();
        }
        if is_flipped { -line } else { line }
    }

    /// How far apart the rays of neighbouring samples are near a point.
    pub fn sample_size(&self, point: Vector<N>) -> N {
        let size = self.film[0].normalized().1;
        (if self.is_parallel {
            size
        } else {
            size * self.view.rows[2].at(&point.cast())
        })
        .cast::<N>()
        .confined()
    }

    /// A plane's function at each sample of the film. For rays from the origin, its offset is left out.
    #[inline(never)]
    pub fn on_film_of(&self, plane: &Plane<N::Real>) -> Line<N::Real> {
        let [across, down, middle] = &self.film;
        let offset = if self.is_parallel {
            plane.offset
        } else {
            Scalar::ZERO
        };
        Line(Vector::new(
            plane.normal.dot(*across),
            plane.normal.dot(*down),
            plane.normal.dot(*middle) + offset,
        ))
    }

    /// The sample (x, y) shows the point `points[0] * x + points[1] * y + points[2]` of a plane
    /// that faces the eye.
    #[inline(never)]
    pub fn points_on(&self, plane: &Plane<N::Real>) -> [Homogeneous<N::Real>; 3] {
        let (eye, Line(values)) = (&self.view.eye, self.on_film_of(plane));
        let height = plane.at_homogeneous(eye);
        let mut points = [Homogeneous::ZERO; 3];
        for (index, point) in points.iter_mut().enumerate() {
            *point = Homogeneous {
                xyz: self.film[index]
                    .scale(height)
                    .add_scaled(&eye.xyz, -values[index]),
                w: -values[index] * eye.w,
            };
        }
        if self.is_parallel {
            points[2].w = height;
        }
        points
    }

    /// The least depth in a window of a plane that faces the eye and is lifted by the first of
    /// `lifts`, and the greatest depth of one that is lifted by the second.
    #[inline(never)]
    pub fn depths_of(
        &self,
        plane: &Plane<N::Real>,
        lifts: [N::Real; 2],
        window: &Window,
    ) -> [i32; 2] {
        let whole = |x: i32, y: i32, z: i32| Vector::new(x, y, z).map(N::Real::whole);
        let (line, height) = (
            self.on_film_of(plane).0.scale(N::Real::ONE.halved(1)),
            plane.at_homogeneous(&self.view.eye),
        );
        let middle = line.dot(whole(
            window.left + window.right - 1,
            window.top + window.bottom - 1,
            2,
        ));
        let reach = line.map(Scalar::abs).dot(whole(
            window.right - window.left,
            window.bottom - window.top,
            0,
        ));
        let ahead = self.view.rows[3].normal.dot(self.film[2]);
        let depth = |value: N::Real, lift: N::Real, otherwise: i32| {
            let (top, bottom) = if self.is_parallel {
                (value - lift, height)
            } else {
                ((height - lift) * ahead, -value)
            };
            if bottom.is_positive() {
                (top / bottom).to_steps(0).clamp(-1 << 30, 1 << 30)
            } else {
                otherwise
            }
        };
        let (near, far) = (
            depth(middle - reach, lifts[0], -1 << 30),
            depth(middle + reach, lifts[1], 1 << 30),
        );
        [near - (near.abs() >> 12) - 1, far + (far.abs() >> 12) + 1]
    }

    /// The same rays, with samples that count from (`x`, `y`).
    #[inline(never)]
    pub fn recenter(&mut self, x: i32, y: i32) {
        self.steps[2] = self.on_film(x, y);
        for (axis, by) in [x, y].into_iter().enumerate() {
            let by = N::Real::whole(by);
            self.film[2] = self.film[2].add_scaled(&self.film[axis], by);
            self.view.rows[axis] = self.view.rows[axis].add_scaled(&self.view.rows[2], -by);
        }
    }
}

//! Space, as it is seen from an eye or from a light.

use crate::math::{Affine, Homogeneous, Plane, Real};

/// A projective map from space onto the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View<R> {
    /// X, Y, W and the depth of a point. It appears at column X / W and row Y / W.
    pub rows: [Plane<R>; 4],
    /// The least and the greatest depth of what is seen.
    pub depths: [R; 2],
    /// The point that all rays pass through.
    pub eye: Homogeneous<R>,
    /// Whether what runs counter-clockwise as seen from the eye runs clockwise in the picture.
    pub is_mirrored: bool,
}

/// Which faces of a closed shape can matter, by whether they face the view's eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Front,
    Back,
    Both,
}

impl<R: Real> View<R> {
    pub const ZERO: Self = Self {
        rows: [Plane::ZERO; 4],
        depths: [R::ZERO; 2],
        eye: Homogeneous::ZERO,
        is_mirrored: false,
    };

    /// A depth beyond everything.
    #[inline(always)]
    pub fn endless() -> R {
        R::power_of_two(30)
    }

    /// Whether it has a greatest depth.
    #[inline(always)]
    pub fn ends(&self) -> bool {
        self.depths[1].octave() < 30
    }

    /// Makes the rows functions of the coordinates that `to_world` starts from.
    #[inline(never)]
    pub fn enter(&mut self, to_world: &Affine<R>) {
        for row in &mut self.rows {
            *row = row.before(to_world);
        }
    }

    /// The view in which a point appears where its shadow on `receiver` does in this one. Its
    /// depth is its height above that plane, whose unit normal points to the light's side.
    #[inline(never)]
    pub fn of_shadows(&self, receiver: &Plane<R>, light: &Homogeneous<R>) -> Self {
        // The shadow of Q is the point Q - light × height(Q) / height(light).
        let height = receiver.at_homogeneous(light);
        let per_height = -R::ONE / height;
        let mut view = *self;
        for row in &mut view.rows[..3] {
            *row = row.add_scaled(receiver, row.at_homogeneous(light) * per_height);
        }
        view.rows[3] = *receiver;
        let highest = if light.w.is_positive() {
            (height / light.w).min(Self::endless())
        } else {
            Self::endless()
        };
        (view.depths, view.eye) = ([R::ZERO, highest], *light);
        view
    }
}

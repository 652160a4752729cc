//! The parts of the picture that can differ between two frames.
//!
//! A changed object can only show within its box, and shade within that box drawn out away from a
//! light. Those solids are projected onto a map of tiles.

use embedded_graphics::geometry::{Point, Size};
use embedded_graphics::primitives::Rectangle;

use super::reach::{Hull, Silhouette, TILE_ROWS};
use crate::frame::{Frame, Placed};
use crate::math::{Native, Number};
use crate::raster::Run;

/// The rectangles in which a frame can differ from an earlier one, from top to bottom.
///
/// They do not overlap, and none is more than 8 rows high, so a buffer for one strip of 8 rows
/// holds any of them. [`Frame::changes_since`] and [`Animation::advance`](super::Animation::advance)
/// make this iterator.
#[derive(Clone, Debug)]
#[must_use = "this only finds the rectangles; they are yet to be drawn"]
pub struct Changes<'a, N: Number = Native> {
    frame: Frame<'a, N>,
    /// A bit for each tile that may differ.
    tiles: [u32; TILE_ROWS],
    /// The column of tiles and the row of pixels to look at next.
    column: u32,
    top: u32,
}

impl<'a, N: Number> Frame<'a, N> {
    /// The rectangles to draw on a screen that shows `before`, to make it show this frame.
    ///
    /// They hold the changed objects, their shadows, and the mirrors and glass that can show those,
    /// in exact and in draft quality. Objects are matched by their index in the scene. A change of
    /// camera, lights, background or image changes the whole picture.
    ///
    /// Shapes, patterns and skies of your own count as changed, unless their `is_constant` says
    /// otherwise. In photo mode and with error diffusion, any change can reach any pixel, so this
    /// is of no use there.
    ///
    /// ```
    /// use embedded_raytracer::{Camera, Object, Point3, Scene, Storage};
    ///
    /// let ball = |x| [Object::sphere(Point3::new(x, 0.0, -10.0), 0.5)];
    /// let (mut first, mut second): (Storage, Storage) = Default::default();
    /// let before = first.prepare(&Scene::new(Camera::DEFAULT, &ball(0.0), &[]))?;
    /// let after = second.prepare(&Scene::new(Camera::DEFAULT, &ball(0.1), &[]))?;
    ///
    /// assert!(after.changes_since(&before).all(|area| area.size.width <= 48));
    /// assert_eq!(after.changes_since(&after).count(), 0);
    /// # Ok::<(), embedded_raytracer::SceneError>(())
    /// ```
    pub fn changes_since(&self, before: &Self) -> Changes<'a, N> {
        Changes::new(*self, Some(*before))
    }
}

impl<N: Number> Frame<'_, N> {
    /// The size of a tile: 16×8 pixels, or a multiple in a large picture.
    pub(super) fn tile(&self) -> Size {
        let image = &self.setting.image;
        Size::new(
            16 * image.width.div_ceil(16 * u32::BITS),
            8 * image.height.div_ceil(8 * TILE_ROWS as u32),
        )
    }

    /// Whether all but the objects is certain to be the same.
    fn is_set_like(&self, other: &Self) -> bool {
        let (a, b) = (self.setting, other.setting);
        (a.image, &a.camera, a.space, a.ambient, a.tone, self.lights)
            == (b.image, &b.camera, b.space, b.ambient, b.tone, other.lights)
            && a.background.is_like(&b.background)
            && self.outline_color() == other.outline_color()
    }

    /// Whether `other` has an object just like this one of its own.
    fn has_twin_in(&self, object: &Placed<'_, N>, other: &Self) -> bool {
        other
            .objects
            .get(object.index as usize)
            .is_some_and(|twin| {
                object.is_like(twin)
                    && match (self.mapping(object), other.mapping(twin)) {
                        (Some(a), Some(b)) => a.is_like(b),
                        (a, b) => a.is_none() && b.is_none(),
                    }
            })
    }
}

impl<'a, N: Number> Changes<'a, N> {
    pub(super) fn new(frame: Frame<'a, N>, before: Option<Frame<'a, N>>) -> Self {
        let mut changes = Self {
            frame,
            tiles: [0; TILE_ROWS],
            column: 0,
            top: 0,
        };
        let before = before.filter(|before| frame.is_set_like(before));
        if before
            .and_then(|before| {
                changes
                    .mark_changes(&frame, &before)
                    .and(changes.mark_changes(&before, &frame))
            })
            .is_none()
        {
            changes.tiles = [u32::MAX; TILE_ROWS];
        }
        changes
    }

    /// Marks where `frame` shows the objects that `other` lacks. Gives `None` if that may be anywhere.
    fn mark_changes(&mut self, frame: &Frame<'a, N>, other: &Frame<'a, N>) -> Option<()> {
        let bounces = frame.setting.image.bounces;
        let objects = frame.objects.iter();
        let mirrors = (objects.clone()).filter(|object| object.scatters && bounces > 0);
        let mut has_changed = false;
        for object in objects.filter(|object| !frame.has_twin_in(object, other)) {
            has_changed = true;
            self.mark(&Silhouette::of(object, frame), &Silhouette::EVERYWHERE);
            for mirror in mirrors.clone() {
                self.mark_images(frame, &Hull::around(object, frame)?, mirror);
            }
            for (index, light) in frame.lights.iter().enumerate() {
                if light.casts_shadows {
                    let shadow = Hull::of_shadow(object, frame, index, light)?;
                    self.mark(&shadow.silhouette(frame), &Silhouette::EVERYWHERE);
                    (mirrors.clone()).for_each(|mirror| self.mark_images(frame, &shadow, mirror));
                }
            }
        }
        for mirror in mirrors.clone().filter(|_| has_changed) {
            if mirror.mirror_axes().is_none() {
                // Glass and curved mirrors may show a change anywhere on them.
                self.mark(&Silhouette::of(mirror, frame), &Silhouette::EVERYWHERE);
            } else if bounces > 1 {
                // A flat one may also show it by way of another.
                for second in mirrors.clone().filter(|it| it.index != mirror.index) {
                    match Hull::around(second, frame) {
                        Some(hull) => self.mark_images(frame, &hull, mirror),
                        None => self.mark(&Silhouette::of(mirror, frame), &Silhouette::EVERYWHERE),
                    }
                }
            }
        }
        Some(())
    }

    /// Marks where the flat faces of a mirror show a hull, if it has only such faces.
    fn mark_images(&mut self, frame: &Frame<'a, N>, hull: &Hull<N::Real>, mirror: &Placed<'a, N>) {
        for axis in mirror.mirror_axes().into_iter().flatten() {
            if let Some(image) = hull.mirrored(frame, mirror, axis) {
                self.mark(&image.silhouette(frame), &Silhouette::of(mirror, frame));
            }
        }
    }

    /// Marks the tiles that two silhouettes share.
    fn mark(&mut self, a: &Silhouette, b: &Silhouette) {
        for (tiles, (a, b)) in self.tiles.iter_mut().zip(a.0.iter().zip(&b.0)) {
            let run = a.within(*b).within(Run::new(0, 32));
            if !run.is_empty() {
                *tiles |= u32::MAX << run.start & u32::MAX >> (32 - run.end);
            }
        }
    }
}

impl<N: Number> Iterator for Changes<'_, N> {
    type Item = Rectangle;

    fn next(&mut self) -> Option<Rectangle> {
        let (image, tile) = (&self.frame.setting.image, self.frame.tile());
        while self.top < image.height {
            let rest = self.tiles[(self.top / tile.height) as usize].unbounded_shr(self.column);
            let first = self.column + rest.trailing_zeros();
            if rest != 0 && first * tile.width < image.width {
                self.column = first + (rest >> rest.trailing_zeros()).trailing_ones();
                let (left, right) = (
                    first * tile.width,
                    image.width.min(self.column * tile.width),
                );
                return Some(Rectangle::new(
                    Point::new(left as i32, self.top as i32),
                    Size::new(right - left, (image.height - self.top).min(8)),
                ));
            }
            (self.column, self.top) = (0, self.top + 8);
        }
        None
    }
}

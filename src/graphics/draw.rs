//! Drawing a picture with no frame buffer.

use embedded_graphics::{
    Drawable,
    draw_target::DrawTarget,
    geometry::{Dimensions, OriginDimensions, Point, Size},
    image::ImageDrawable,
    primitives::Rectangle,
};

use super::blocks;
use super::clip::{intersection, run, visible};
use crate::output::{Diffused, Picture};
use crate::pixel::{
    Source,
    encoder::{Diffuse, Encoder},
};

impl<S: Source + ?Sized, E: Encoder> Picture<'_, S, E> {
    /// Draws the picture with its top left corner at the target's origin. To put it elsewhere,
    /// wrap it in an `Image` or draw to `target.translated(..)`.
    ///
    /// Only pixels within the target's bounding box are traced. They go to `fill_contiguous` in
    /// blocks of up to 128×8, through a buffer of that size on the stack.
    ///
    /// This is both `Drawable::draw` and `ImageDrawable::draw`, which would be ambiguous.
    ///
    /// # Errors
    ///
    /// The display's first error ends the drawing and is passed on.
    pub fn draw<D: DrawTarget<Color = E::Color>>(&self, target: &mut D) -> Result<(), D::Error> {
        self.draw_sub_image(target, &self.bounding_box())
    }
}

impl<S: Source + ?Sized, E> OriginDimensions for Picture<'_, S, E> {
    fn size(&self) -> Size {
        self.source.size()
    }
}

impl<S: Source + ?Sized, E: Encoder> Drawable for Picture<'_, S, E> {
    type Color = E::Color;
    type Output = ();

    fn draw<D: DrawTarget<Color = E::Color>>(&self, target: &mut D) -> Result<(), D::Error> {
        Picture::draw(self, target)
    }
}

impl<S: Source + ?Sized, E: Encoder> ImageDrawable for Picture<'_, S, E> {
    type Color = E::Color;

    fn draw<D: DrawTarget<Color = E::Color>>(&self, target: &mut D) -> Result<(), D::Error> {
        Picture::draw(self, target)
    }

    fn draw_sub_image<D: DrawTarget<Color = E::Color>>(
        &self,
        target: &mut D,
        area: &Rectangle,
    ) -> Result<(), D::Error> {
        // The area's corner goes to the target's origin.
        let origin = area.top_left;
        let shown = intersection(
            target.bounding_box(),
            Rectangle::new(Point::zero(), area.size),
        );
        let corner = Point::new(
            shown.top_left.x.saturating_add(origin.x),
            shown.top_left.y.saturating_add(origin.y),
        );
        let shown = visible(self.size(), Rectangle::new(corner, shown.size));
        blocks::draw(self, shown, origin, target)
    }
}

impl<S: Source + ?Sized, E: Diffuse<N>, const N: usize> Diffused<'_, S, E, N> {
    /// Draws the part of the picture that lies within the target's bounding box.
    ///
    /// # Errors
    ///
    /// The display's first error ends the drawing and is passed on.
    pub fn draw<D: DrawTarget<Color = E::Color>>(
        &mut self,
        target: &mut D,
    ) -> Result<(), D::Error> {
        self.diffuse(
            visible(self.picture.size(), target.bounding_box()),
            |x, y, colors| target.fill_contiguous(&run(x, y, colors.len()), colors.iter().copied()),
        )
    }
}

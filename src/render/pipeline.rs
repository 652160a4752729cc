//! Cutting an area into windows, and taking each through the stages.

use embedded_graphics::geometry::Size;
use heapless::{Vec, VecView};

use super::antialias::Antialiasing;
use super::outline::Outliner;
use super::pages::{Pages, fits_a_page};
use super::row::{COLUMNS, Row};
use super::shade::Painter;
use super::visibility::{Face, Full, Visibility};
use super::{cover, shade};
use crate::camera::CameraModel;
use crate::frame::Frame;
use crate::math::{Number, apart};
use crate::pixel::{Area, Linear, Sink, Source};
use crate::raster::{ROWS, Window};
use crate::scene::Transfer;

/// The most columns and rows that a window gives colours for.
pub const WIDEST: i32 = COLUMNS as i32;
pub const HIGHEST: i32 = 8;

/// Windows start and end at multiples of this many columns.
const GRAIN: i32 = 16;

/// The most faces and pieces in a window.
pub const MOST_FACES: usize = 200;

/// How far the colours between samples may be guessed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Exact,
    Draft,
}

/// What the stages share while they work on one page.
pub struct Page<'p, 'f, N: Number> {
    pub frame: &'p Frame<'f, N>,
    /// Its samples count from the page's origin.
    pub camera: &'p CameraModel<N>,
    /// That origin, in samples from the picture's top left corner.
    pub origin: [i32; 2],
    pub quality: Quality,
}

impl<N: Number> Source for Frame<'_, N> {
    fn size(&self) -> Size {
        Size::new(self.setting.image.width, self.setting.image.height)
    }

    fn transfer(&self) -> Transfer {
        self.setting.image.transfer
    }

    fn paint(&self, area: Area, sink: &mut dyn Sink) {
        self.paint_as(Quality::Exact, area, sink);
    }
}

impl<'f, N: Number> Frame<'f, N> {
    #[inline(always)]
    pub(super) fn paint_as(&self, quality: Quality, mut area: Area, sink: &mut dyn Sink) {
        let image = &self.setting.image;
        (area.right, area.bottom) = (area.right.min(image.width), area.bottom.min(image.height));
        (area.left, area.top) = (area.left.min(area.right), area.top.min(area.bottom));
        if image.samples == 1 {
            self.paint_samples(quality, area, sink);
        } else if let Some(Antialiasing(paint)) = self
            .setting
            .antialiasing
            .and_then(|code| code.downcast_ref())
        {
            paint(
                area,
                image.samples,
                self.outline_color().unwrap_or_default(),
                sink,
                &|area, sink| self.paint_samples(quality, area, sink),
            );
        } else {
            self.paint_by_rays(image.samples, area, sink);
        }
    }

    /// The sample from which the camera's own count.
    #[inline(always)]
    pub(super) fn middle(&self) -> [i32; 2] {
        let image = &self.setting.image;
        [image.width, image.height].map(|pixels| (pixels * image.samples / 2) as i32)
    }

    /// Gives `sink` the samples of `area`, as if each were a pixel.
    #[inline(never)]
    fn paint_samples(&self, quality: Quality, area: Area, sink: &mut dyn Sink) {
        let pages = self.setting.pages.and_then(|code| code.downcast_ref());
        if fits_a_page(&self.setting.image) {
            self.paint_page(&self.setting.camera, self.middle(), quality, area, sink);
        } else if let Some(Pages::<N>(paint)) = pages {
            paint(self, quality, area, sink);
        } else {
            self.paint_by_rays(1, area, sink);
        }
    }

    /// Does that for an area within one page, whose `camera` counts samples from `origin`.
    #[inline(always)]
    pub(super) fn paint_page(
        &self,
        camera: &CameraModel<N>,
        origin: [i32; 2],
        quality: Quality,
        area: Area,
        sink: &mut dyn Sink,
    ) {
        let page = Page {
            frame: self,
            camera,
            origin,
            quality,
        };
        let wanted = Window {
            left: area.left as i32 - origin[0],
            right: area.right as i32 - origin[0],
            top: area.top as i32 - origin[1],
            bottom: area.bottom as i32 - origin[1],
        };
        // A few balls need only a little stack.
        match self.setting.is_busy {
            true => apart(|| page.paint(&wanted, &mut Vec::<_, MOST_FACES>::new(), sink)),
            false => apart(|| page.paint(&wanted, &mut Vec::<_, 28>::new(), sink)),
        }
    }

    /// Paints pixels of `n` × `n` samples the plain way, with a ray for each.
    #[cold]
    #[inline(never)]
    fn paint_by_rays(&self, n: u32, area: Area, sink: &mut dyn Sink) {
        let (setting, [middle_x, middle_y]) = (self.setting, self.middle());
        for y in area.top..area.bottom {
            for x in area.left..area.right {
                let (mut sum, mut count) = ([0; 4], 0);
                for row in y * n..(y + 1) * n {
                    for column in x * n..(x + 1) * n {
                        let query = setting
                            .camera
                            .query(column as i32 - middle_x, row as i32 - middle_y);
                        let sky = || {
                            (!setting.image.transparent)
                                .then(|| setting.background.color(query.ray.direction))
                        };
                        let sample = self
                            .radiance(query)
                            .or_else(sky)
                            .map_or(Linear::TRANSPARENT, |light| {
                                self.develop::<false>(light, &mut 0)
                            });
                        for (sum, channel) in sum.iter_mut().zip(sample.to_array()) {
                            *sum += i32::from(channel);
                        }
                        count += 1;
                    }
                }
                sink.span(x, y, &[Linear::mean(&sum, count)]);
            }
        }
    }
}

impl<N: Number> Page<'_, '_, N> {
    /// The first column of the cell that has column `x`, for cells of this `width`.
    #[inline(always)]
    pub fn cell_start(&self, x: i32, width: i32) -> i32 {
        x - ((x + self.origin[0]) & (width - 1))
    }

    /// Paints `wanted` in windows as large as the buffers can hold.
    #[inline(never)]
    fn paint(&self, wanted: &Window, faces: &mut VecView<Face>, sink: &mut dyn Sink) {
        let mut rows = const { [Row::BLANK; ROWS] };
        // An outline takes one more column.
        let widest = WIDEST - GRAIN * i32::from(self.frame.setting.outline.is_some());
        let (mut width, mut top) = (widest, wanted.top);
        while top < wanted.bottom {
            let bottom = wanted.bottom.min(top + HIGHEST);
            let (mut left, mut row, mut height) = (wanted.left, top, HIGHEST);
            while left < wanted.right {
                let part = Window {
                    left,
                    right: wanted.right.min(self.cell_start(left, GRAIN) + width),
                    top: row,
                    bottom: bottom.min(row + height),
                };
                if self.paint_window(&part, &mut rows, faces, sink).is_err() {
                    if width > GRAIN {
                        width = ((part.right - left) / 2 + GRAIN - 1).max(GRAIN) & -GRAIN;
                        continue;
                    } else if height > 1 {
                        height /= 2;
                        continue;
                    }
                    let at = |place: i32, axis: usize| (place + self.origin[axis]) as u32;
                    self.frame.paint_by_rays(
                        1,
                        Area {
                            left: at(part.left, 0),
                            right: at(part.right, 0),
                            top: at(part.top, 1),
                            bottom: at(part.bottom, 1),
                        },
                        sink,
                    );
                }
                (left, row, height) = if part.bottom < bottom {
                    (left, part.bottom, height)
                } else {
                    (part.right, top, HIGHEST)
                };
            }
            (top, width) = (bottom, widest.min(2 * width));
        }
    }

    /// Takes one window through the stages. Nothing is painted if the buffers are too small for it.
    #[inline(always)]
    fn paint_window(
        &self,
        wanted: &Window,
        rows: &mut [Row],
        faces: &mut VecView<Face>,
        sink: &mut dyn Sink,
    ) -> Result<(), Full> {
        let outliner = self
            .frame
            .setting
            .outline
            .and_then(|(_, code)| code.downcast_ref::<Outliner<N>>());
        // An outline depends on the next column and row too.
        let beyond = i32::from(outliner.is_some());
        let image = &self.frame.setting.image;
        let edge = (image.width * image.samples) as i32 - self.origin[0];
        let right = edge.min(self.cell_start(wanted.right - 1, GRAIN) + GRAIN) + beyond;
        let window = Window {
            left: self.cell_start(wanted.left, GRAIN),
            right,
            top: wanted.top,
            bottom: wanted.bottom + beyond,
        };

        let mut visibility = Visibility::new(rows, faces, window);
        cover::find_faces(self, &mut visibility)?;
        if let Some(Outliner(draw)) = outliner {
            draw(self, &mut visibility);
        }
        let shortcuts = &self.frame.setting.shortcuts;
        for stage in [shortcuts.cut_faces, shortcuts.find_shadows]
            .iter()
            .flatten()
        {
            stage(self, &mut visibility)?;
        }
        shade::shade(
            self,
            &mut visibility,
            &mut Painter::new(self, wanted.columns(), sink),
        );
        Ok(())
    }
}

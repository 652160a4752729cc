//! Photo mode: path tracing with no frame buffer.
//!
//! Each pixel is the mean of its paths, and takes them all before the next begins. A [`path`]
//! starts at the [`eye`]. At each surface it gathers the light of [`lamps`] and of objects that
//! [`glow`], and goes on as the surface would [`scatter`] it. Its choices come from a [`sequence`].

mod eye;
mod gloss;
mod glow;
mod lamps;
mod path;
mod scatter;
mod sequence;
mod shot;
mod warp;

use embedded_graphics::geometry::Size;

use crate::error::SceneError;
use crate::frame::{Frame, Set};
use crate::math::Color;
use crate::pixel::{Area, Linear, Sink, Source};
use crate::ray::Query;
use crate::scene::{Tone, Transfer};
use eye::Eye;
use glow::Glows;
use sequence::Sampler;
pub use shot::Shot;

/// A [`Frame`] in photo mode, where light bounces between surfaces, the background lights the
/// scene and glowing objects are lamps.
///
/// It is a [`Source`] like the frame itself, and needs no more memory for more paths or bounces.
///
/// ```
/// use embedded_graphics::{pixelcolor::Gray8, prelude::*};
/// use embedded_raytracer::{encoder::GRAY8, *};
///
/// // Under an even white sky, a matte ball shows just its own colour.
/// let grey = Material::matte(Color::hex(0x808080));
/// let ball = [Object::sphere(Point3::new(0.0, 0.0, -1.2), 1.0).with_material(grey)];
/// let scene = Scene::new(Camera::DEFAULT, &ball, &[])
///     .with_background(Background::Solid(Color::WHITE))
///     .with_image(Image::new(2, 2));
///
/// let mut storage: Storage<f32> = Storage::new();
/// let frame = storage.prepare(&scene)?;
/// let photo = frame.photo(Shot::new(16))?;
///
/// let picture = photo.picture(GRAY8);
/// let mut pixels = [Gray8::BLACK; 4];
/// picture.render(picture.bounding_box(), &mut pixels)?;
/// assert_eq!(pixels, [Gray8::new(0x80); 4]);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Photo<'f> {
    frame: &'f Frame<'f, f32>,
    shot: Shot,
    /// That of the scene and that of the shot together.
    tone: Tone<f32>,
    eye: Eye,
    glows: Glows<'f>,
}

impl Frame<'_, f32> {
    /// This frame in photo mode. The paths smooth edges, so the image's `samples` are not used.
    ///
    /// # Errors
    ///
    /// What is wrong with the shot.
    pub fn photo(&self, shot: Shot) -> Result<Photo<'_>, SceneError> {
        shot.check()?;
        let (exposure, rolls_off) = self
            .setting
            .tone
            .map_or((1.0, false), |tone| (tone.exposure, tone.rolls_off()));
        Ok(Photo {
            tone: Tone::new(exposure * shot.exposure, rolls_off || shot.roll_off),
            frame: self,
            shot,
            eye: Eye::new(self, &shot).map_err(SceneError::Camera)?,
            glows: Glows::new(self),
        })
    }
}

impl Source for Photo<'_> {
    fn size(&self) -> Size {
        let image = &self.frame.setting.image;
        Size::new(image.width, image.height)
    }

    fn transfer(&self) -> Transfer {
        self.frame.setting.image.transfer
    }

    fn paint(&self, area: Area, sink: &mut dyn Sink) {
        let Size { width, height } = self.size();
        for y in area.top..area.bottom.min(height) {
            for x in area.left..area.right.min(width) {
                sink.span(x, y, &[self.pixel(x, y)]);
            }
        }
    }
}

impl Photo<'_> {
    #[inline(never)]
    fn pixel(&self, x: u32, y: u32) -> Linear {
        let (frame, paths) = (self.frame, self.shot.paths);
        let mut sampler = Sampler::new(x, y, paths);
        let (x, y) = (x as f32, y as f32);
        let visible = self.visible(x, y);
        let (mut sum, mut counted) = (Color::BLACK, 0);
        for _ in 0..paths {
            let ray = self.eye.ray(x, y, &mut sampler);
            let light =
                match frame.hit(&mut Query::closest(ray, frame.setting.camera.near), visible) {
                    Some(hit) => Some(self.follow(ray, hit, &mut sampler)),
                    None if frame.setting.image.transparent => None,
                    None => Some(frame.setting.background.color(ray.direction)),
                };
            if let Some(light) = light {
                sum += summable(light);
                counted += 1;
            }
            sampler.advance();
        }
        if counted == 0 {
            return Linear::TRANSPARENT;
        }
        let color = self.tone.developed(sum / counted as f32);
        let opaque = Linear::new(color).to_array();
        Linear::from_array(opaque.map(|channel| (u32::from(channel) * counted / paths) as u16))
    }

    /// The objects that the first rays of a pixel may meet. Finding them costs about as much as
    /// three such rays.
    fn visible(&self, x: f32, y: f32) -> Set {
        let frame = self.frame;
        if self.shot.paths <= 3 || frame.objects.len() > Set::CAPACITY {
            return frame.setting.everything;
        }
        let cone = self.eye.cone(x, y);
        let seen = frame
            .objects
            .iter()
            .filter(|object| cone.may_meet(&object.instance));
        Set(seen.fold(0, |set, object| set | 1 << object.index))
    }
}

/// Keeps a path whose light overflowed from making its pixel's sum meaningless. Colours may be any
/// finite values, and infinity times zero is not a number.
#[inline(always)]
fn summable(light: Color) -> Color {
    const MOST: f32 = f32::MAX / (2 * Shot::MAX_PATHS) as f32;
    if scatter::strength(light) < MOST {
        return light;
    }
    light.map(|c| {
        if c.is_nan() {
            0.0
        } else {
            c.clamp(-MOST, MOST)
        }
    })
}

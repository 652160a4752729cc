//! Sources and targets that several tests use.

use embedded_graphics::{prelude::*, primitives::Rectangle};
use embedded_raytracer::encoder::Encoder;
use embedded_raytracer::{
    Area, Camera, Color, Frame, Image, Light, Linear, Material, Number, Object, PixelFn, Scene,
    Sink, Source, Storage, ToPicture, Transfer, Vec3,
};

pub fn rectangle(x: i32, y: i32, width: u32, height: u32) -> Rectangle {
    Rectangle::new(Point::new(x, y), Size::new(width, height))
}

/// A source of one colour.
pub fn flat(side: u32, color: Color) -> impl Source + Sync {
    PixelFn::new(Size::new_equal(side), move |_, _| color)
}

/// All the pixels of a picture, in reading order.
pub fn pixels<E: Encoder + Copy>(source: &impl Source, encoder: E) -> Vec<E::Color> {
    let picture = source.picture(encoder);
    let mut pixels = vec![any_color(encoder); picture.bounding_box().points().count()];
    picture.render(picture.bounding_box(), &mut pixels).unwrap();
    pixels
}

/// Something to fill a new buffer with.
pub fn any_color<E: Encoder>(encoder: E) -> E::Color {
    encoder.pick(encoder.shade(Linear::TRANSPARENT, Transfer::Srgb), 0)
}

/// Calls `test` with a frame of a ball of radius 1, seen from 3 away against the sky.
pub fn with_ball<N: Number, T>(
    image: Image,
    material: Material<'static, N>,
    test: impl FnOnce(&Frame<'_, N>) -> T,
) -> T {
    let objects = [Object::sphere(Vec3::ZERO, 1.0).with_material(material)];
    let lights = [Light::point(Vec3::new(3.0, 4.0, 5.0), Color::WHITE)];
    let camera = Camera::look_at(Vec3::new(0.0, 0.0, 3.0), Vec3::ZERO).with_fov(60.0);
    let scene = Scene::new(camera, &objects, &lights).with_image(image);
    test(&Storage::<N, 1, 1>::new().prepare(&scene).unwrap())
}

/// Runs of one random colour, each 23 pixels long, which are painted a column of runs at a time.
pub struct Patchwork {
    pub size: Size,
    pub transfer: Transfer,
}

impl Patchwork {
    const RUN: u32 = 23;

    pub fn color(x: u32, y: u32) -> Color {
        let mut random = fastrand::Rng::with_seed(u64::from(y << 16 | (x / Self::RUN)));
        Color::new(random.f32(), random.f32(), random.f32()).map(|c| c * c)
    }
}

impl Source for Patchwork {
    fn size(&self) -> Size {
        self.size
    }

    fn transfer(&self) -> Transfer {
        self.transfer
    }

    fn paint(&self, area: Area, sink: &mut dyn Sink) {
        for run in area.left / Self::RUN..area.right.div_ceil(Self::RUN) {
            let left = area.left.max(run * Self::RUN);
            let right = area.right.min((run + 1) * Self::RUN);
            for y in area.top..area.bottom {
                sink.fill(left, y, right - left, Linear::new(Self::color(left, y)));
            }
        }
    }
}

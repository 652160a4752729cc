//! Storage for one object links no depth test and no shadow stage, and must draw the same.

use embedded_graphics::prelude::{OriginDimensions, Point, RgbColor};
use embedded_graphics::{pixelcolor::Rgb888, primitives::Rectangle};
use embedded_raytracer::{encoder::RGB888, *};

const SIDE: usize = 48;

fn draw<N: Number, const OBJECTS: usize>(scene: &Scene<'_, N>) -> Vec<Rgb888> {
    let mut storage = Storage::<N, OBJECTS, 1>::new();
    let frame = storage.prepare(scene).unwrap();
    let (picture, mut pixels) = (frame.picture(RGB888), vec![Rgb888::RED; SIDE * SIDE]);
    let whole = Rectangle::new(Point::zero(), picture.size());
    picture.render(whole, &mut pixels).unwrap();
    pixels
}

/// Gives `check` a scene for each convex shape, all of which hold the origin.
fn each_shape<N: Number>(eye: Point3, light: Light, check: impl Fn(&Scene<'_, N>)) {
    let (low, high) = (Point3::new(0.1, -1.0, 0.0), Point3::new(-0.1, 1.5, 0.2));
    let (cylinder, cone) = (Cylinder::new(low, high, 1.0), Cone::new(low, high, 1.5));
    for object in [
        Object::sphere(Point3::ZERO, 1.0),
        Object::cuboid(Point3::splat(-1.0), Point3::splat(1.0)),
        Object::solid(&cylinder),
        Object::solid(&cone),
    ] {
        let camera = Camera::look_at(eye, Point3::new(0.0, 0.0, -0.3));
        let image = Image::new(SIDE as u32, SIDE as u32);
        check(&Scene::new(camera, &[object], &[light]).with_image(image));
    }
}

in_both_types! {
    fn a_lone_shape_looks_as_it_does_in_larger_storage<N>() {
        let lamp = Light::point(Point3::new(-3.0, 5.0, 4.0), Color::WHITE);
        each_shape::<N>(Point3::new(2.0, 3.0, 4.0), lamp, |scene| {
            assert_eq!(draw::<N, 1>(scene), draw::<N, 2>(scene));
        });
    }

    fn no_light_gets_into_a_lone_shape<N>() {
        let sun = Light::distant(Vec3::new(0.2, -0.3, -1.0), Color::WHITE);
        for light in [sun, Light::point(Point3::new(0.0, 1.0, 5.0), Color::WHITE)] {
            each_shape::<N>(Point3::ZERO, light, |scene| {
                assert_eq!(draw::<N, 1>(scene), [Rgb888::BLACK; SIDE * SIDE]);
            });
        }
    }

    fn a_lamp_within_a_lone_shape_lights_all_of_it<N>() {
        let lamp = Light::point(Point3::new(0.1, 0.1, 0.1), Color::WHITE);
        each_shape::<N>(Point3::ZERO, lamp, |scene| {
            assert!(draw::<N, 1>(scene).iter().all(|pixel| pixel.g() > 100));
        });
    }
}

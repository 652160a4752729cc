//! Pictures of more than 1,024 samples a side.

use super::*;

in_both_types! {
    fn a_ball_across_four_pages_is_round_however_the_size_is_set<N>() {
        // A pixel is one unit, and the ball is around the corner that the pages share.
        let camera = Camera::DEFAULT.orthographic(1100.0);
        let ball = [Object::<N>::sphere(at(424.0, -474.0, -50.0), 20.0)];
        let ball = ball.map(|it| it.with_material(Material::flat(Color::WHITE)));
        let scene = Scene::new(camera, &ball, &[]).with_background(Background::Solid(Color::BLACK));
        let image = Image::new(1200, 1100);
        let mut by_field = scene;
        by_field.image = image;

        let area = Rectangle::with_corners(Point::new(995, 995), Point::new(1054, 1054));
        for scene in [scene.with_image(image), by_field] {
            let (mut storage, mut pixels) = (Storage::<N, 1, 0>::new(), [Rgb888::RED; 60 * 60]);
            let frame = storage.prepare(&scene).unwrap();
            frame.picture(encoder::RGB888).render(area, &mut pixels).unwrap();
            for (point, pixel) in area.points().zip(pixels) {
                let distance = (point.x as f32 - 1023.5).hypot(point.y as f32 - 1023.5);
                let expected = if distance < 20.0 { Rgb888::WHITE } else { Rgb888::BLACK };
                assert!(pixel == expected || (distance - 20.0).abs() < 0.1, "{point}");
            }
        }
    }
}

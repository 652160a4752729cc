//! Where each mapping puts a picture.

use super::*;
use embedded_raytracer::math::{Level, Scalar};

/// A picture of 8×4 texels. Each is black but for its own one, which is white.
fn with_white_texel(column: usize, row: usize) -> [u8; 8 * 4 * 3] {
    let mut bytes = [0; 8 * 4 * 3];
    bytes[(row * 8 + column) * 3..][..3].fill(255);
    bytes
}

fn is_white<N: Number>(pattern: &dyn Pattern<N>, point: Point3) -> bool {
    pattern.color(point.convert()).g == Level::ONE
}

in_both_types! {
    fn each_mapping_puts_each_texel_where_it_says<N>() {
        for (column, row) in (0..8).flat_map(|column| (0..4).map(move |row| (column, row))) {
            let bytes = with_white_texel(column, row);
            let texels = Texels::new(&bytes, 8);
            // Just inside and just outside the texel's edges.
            for (across, down, inside) in [(0.01, 0.01, true), (0.99, 0.99, true), (1.01, 0.5, false), (0.5, -0.01, false)] {
                let (u, v) = ((column as f32 + across) / 8.0, (row as f32 + down) / 4.0);
                if u > 1.0 || v < 0.0 {
                    continue;
                }
                let (east, front) = ((u - 0.5) * core::f32::consts::TAU).sin_cos();
                let (ring, north) = (v * core::f32::consts::PI).sin_cos();
                assert_eq!(is_white::<N>(&Texture::flat(texels), at(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.3)), inside);
                assert_eq!(is_white::<N>(&Texture::wrapped(texels), at(east, 1.0 - 2.0 * v, front)), inside);
                // Near a pole fixed point cannot tell the longitude that closely.
                if ring > 0.1 {
                    assert_eq!(is_white::<N>(&Texture::globe(texels), at(east * ring, north, front * ring)), inside);
                }
            }
        }
    }

    fn a_bmp_file_gives_its_colours_in_linear_light<N>() {
        let mut file = std::io::Cursor::new(Vec::new());
        let picture = image::RgbImage::from_raw(1, 2, vec![255, 128, 0, 0, 0, 0]).unwrap();
        picture.write_to(&mut file, image::ImageFormat::Bmp).unwrap();
        let texture = Texture::flat(tinybmp::Bmp::<Rgb888>::from_slice(file.get_ref()).unwrap());
        let top = Pattern::<N>::color(&texture, (Vec3::Y * 0.5).convert()).map(N::Level::to_f32);
        let error = top - Color::new(1.0, 0.2159, 0.0);
        assert!(error.to_array().iter().all(|channel: &f32| channel.abs() < 1e-3));
    }

    fn an_empty_picture_is_black<N>() {
        assert!(!is_white::<N>(&Texture::globe(Texels::new(&[], 0)), Point3::ZERO));
    }
}

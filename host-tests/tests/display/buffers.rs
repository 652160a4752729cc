//! Rendering into slices and packed bytes.

use std::fmt::Debug;

use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
use embedded_graphics::image::GetPixel;
use embedded_graphics::pixelcolor::{BinaryColor, Gray2, Gray4, Gray8, Rgb565, Rgb888, raw};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle};
use embedded_raytracer::encoder::*;
use embedded_raytracer::layout::{BigEndian, Layout, LittleEndian, Pages, Typed};
use embedded_raytracer::{
    Color, OutputError, PixelFn, Residue, Strip, Strips, ToPicture, Transfer,
};

use crate::support::{Patchwork, any_color, flat, pixels, rectangle};

const SIZE: Size = Size::new(75, 21);
const PATCHWORK: Patchwork = Patchwork {
    size: SIZE,
    transfer: Transfer::Srgb,
};

/// Renders random rectangles, and single columns, which cut every run.
fn assert_splits_agree<E, L>(encoder: E, layout: L, blank: L::Unit)
where
    E: Encoder<Color: Debug> + Copy,
    L: Layout<E::Color, Unit: Copy>,
{
    let mut random = fastrand::Rng::with_seed(1);
    for transfer in [Transfer::Srgb, Transfer::Linear] {
        let source = Patchwork {
            size: Size::new(75, 200),
            transfer,
        };
        let whole = pixels(&source, encoder);
        let columns = (0..75).map(|x| rectangle(x, 0, 1, 200));
        let mut corner = || Point::new(random.i32(0..75), random.i32(0..200));
        for area in columns.chain((0..10).map(|_| Rectangle::with_corners(corner(), corner()))) {
            let mut buffer = vec![blank; 3 * whole.len()];
            let mut strip = Strip::new(area, layout, &mut buffer).unwrap();
            source.picture(encoder).fill(&mut strip).unwrap();
            for at in area.points() {
                assert_eq!(
                    strip.pixel(at),
                    Some(whole[(at.y * 75 + at.x) as usize]),
                    "{at}"
                );
            }
        }
    }
}

#[test]
fn any_split_gives_the_pixels_of_the_whole() {
    assert_splits_agree(RGB565, Typed, Rgb565::RED);
    assert_splits_agree(RGB565, BigEndian, 0xa5);
    assert_splits_agree(BGR555.dithered(), LittleEndian, 0xa5);
    assert_splits_agree(RGB888, BigEndian, 0xa5);
    assert_splits_agree(GRAY8, BigEndian, 0xa5);
    assert_splits_agree(GRAY4, BigEndian, 0xa5);
    assert_splits_agree(GRAY2.undithered(), BigEndian, 0xa5);
    assert_splits_agree(Mono::ON_IS_BLACK, BigEndian, 0xa5);
    assert_splits_agree(Mono::ON_IS_WHITE, Pages, 0xa5);
    assert_splits_agree(Palette::SEVEN_COLOR_CODES, BigEndian, 0xa5);
}

#[test]
fn every_interface_gives_an_opaque_picture_the_same_pixels() {
    fn check<E: Encoder<Color: Debug> + Copy>(encoder: E) {
        let (picture, expected) = (PATCHWORK.picture(encoder), pixels(&PATCHWORK, encoder));
        for way in ["draw", "draw_over", "blend"] {
            let mut buffer = vec![any_color(encoder); expected.len()];
            let mut screen = Strip::new(picture.bounding_box(), Typed, &mut buffer).unwrap();
            match way {
                "draw" => picture.draw(&mut screen).unwrap(),
                "draw_over" => picture.draw_over(&mut screen).unwrap(),
                _ => picture.blend(&mut screen).unwrap(),
            }
            assert_eq!(buffer, expected, "{way}");
        }
    }
    check(RGB565);
    check(RGB888);
    check(GRAY4);
    check(Palette::SEVEN_COLOR_CODES);
}

#[test]
fn drawing_to_any_window_gives_the_pixels_of_the_whole() {
    let (whole, mut random) = (pixels(&PATCHWORK, RGB565), fastrand::Rng::with_seed(2));
    let mut corner = || Point::new(random.i32(0..75), random.i32(0..21));
    for _ in 0..50 {
        let (window, mut buffer) = (
            Rectangle::with_corners(corner(), corner()),
            [Rgb565::RED; 75 * 21],
        );
        let mut screen = Strip::new(window, Typed, &mut buffer).unwrap();
        PATCHWORK.picture(RGB565).draw(&mut screen).unwrap();
        let expected = window
            .points()
            .map(|at| &whole[(at.y * 75 + at.x) as usize]);
        assert!(expected.eq(screen.data()), "{window:?}");
    }
}

#[test]
fn diffusing_strip_by_strip_gives_the_pixels_of_the_whole() {
    let mut row = [Residue::ZERO; 80];
    let mut picture = PATCHWORK.picture(GRAY2).diffused(&mut row).unwrap();
    let mut render = |rows| {
        let mut buffer = [any_color(GRAY2); 75 * 21];
        let strip = |area| {
            let mut strip = Strip::new(area, Typed, &mut buffer).unwrap();
            picture.fill(&mut strip).unwrap();
            strip.data().to_vec()
        };
        Strips::new(SIZE, rows).flat_map(strip).collect::<Vec<_>>()
    };
    let row_by_row = render(1);
    assert_eq!(render(21), row_by_row);
    assert_eq!(render(5), row_by_row);
}

#[test]
fn packed_rows_are_those_of_a_framebuffer() {
    macro_rules! check {
        ($($encoder:expr, $color:ty, $order:ident;)*) => {$(
            const { assert!(SIZE.width == 75 && SIZE.height == 21) };
            let mut expected =
                Framebuffer::<$color, _, raw::$order, 75, 21, { buffer_size::<$color>(75, 21) }>::new();
            let picture = PATCHWORK.picture($encoder);
            picture.draw(&mut expected).unwrap();
            let mut bytes = [0; 75 * 21 * 3];
            let strip = picture.render_bytes(picture.bounding_box(), $order, &mut bytes).unwrap();
            assert_eq!(strip.data(), expected.data());
        )*};
    }
    check! {
        Mono::ON_IS_WHITE, BinaryColor, BigEndian;
        GRAY2, Gray2, BigEndian;
        GRAY4, Gray4, LittleEndian;
        GRAY8, Gray8, BigEndian;
        RGB565, Rgb565, BigEndian;
        RGB565, Rgb565, LittleEndian;
        RGB888, Rgb888, BigEndian;
        RGB888, Rgb888, LittleEndian;
    }
}

#[test]
fn a_page_has_its_top_pixel_in_bit_zero() {
    let diagonal = PixelFn::new(Size::new(3, 16), |x, y| Color::splat(f32::from(y == 4 * x)));
    let picture = diagonal.picture(Mono::ON_IS_WHITE);
    let mut bytes = [0xff; 6];
    picture
        .render_bytes(picture.bounding_box(), Pages, &mut bytes)
        .unwrap();
    assert_eq!(bytes, [0x01, 0x10, 0x00, 0x00, 0x00, 0x01]);
}

#[test]
fn a_stride_leaves_the_gaps_and_the_spare_bits_alone() {
    let mut bytes = [0xab; 6];
    let mut window = Strip::with_stride(rectangle(1, 1, 3, 2), BigEndian, &mut bytes, 3).unwrap();
    flat(4, Color::WHITE)
        .picture(GRAY4)
        .fill(&mut window)
        .unwrap();
    assert_eq!(bytes, [0xff, 0xfb, 0xab, 0xff, 0xfb, 0xab]);
}

#[test]
fn refusals_name_the_cause_and_leave_the_buffer() {
    let picture = PATCHWORK.picture(RGB565);
    let mut bytes = [7; 99];
    let mut refusal = |area| {
        picture
            .render_bytes(area, BigEndian, &mut bytes)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(rectangle(0, 0, 10, 5)),
        "the buffer has 99 elements, but the area needs 100"
    );
    assert_eq!(
        refusal(rectangle(74, -1, 2, 3)),
        "the area of 2x3 pixels at (74, -1) reaches beyond the 75x21 picture"
    );
    assert_eq!(bytes, [7; 99]);

    let narrow = Strip::<Rgb565, _>::with_stride(rectangle(0, 0, 4, 2), BigEndian, &mut bytes, 7);
    assert_eq!(
        narrow.unwrap_err(),
        OutputError::StrideTooShort {
            needed: 8,
            stride: 7
        }
    );
    let short = picture.diffused(&mut [Residue::ZERO; 74]).err();
    assert_eq!(
        short,
        Some(OutputError::DiffusionRowTooShort {
            needed: 75,
            len: 74
        })
    );
}

#[test]
fn extreme_rectangles_are_refused_or_empty_and_never_panic() {
    let starts = [i32::MIN, -1, 0, 20, i32::MAX];
    let lengths = [0, 1, i32::MAX as u32, u32::MAX];
    let sides = || {
        starts
            .into_iter()
            .flat_map(|start| lengths.map(|length| (start, length)))
    };
    let picture = PATCHWORK.picture(GRAY4);
    for ((x, width), (y, height)) in sides().flat_map(|x| sides().map(move |y| (x, y))) {
        let area = rectangle(x, y, width, height);
        let mut bytes = [0; 8];
        let fits = [x, y].iter().all(|start| (0..=20).contains(start)) && width.max(height) <= 1;
        assert_eq!(
            picture.render_bytes(area, BigEndian, &mut bytes).is_ok(),
            fits,
            "{area:?}"
        );

        if let Ok(mut strip) = Strip::new(area, BigEndian, &mut bytes) {
            let Ok(()) = strip.clear(Gray4::WHITE);
            let Ok(()) = picture.draw(&mut strip);
            let Ok(()) = picture.draw_over(&mut strip);
        }
        let mut strip = Strip::new(rectangle(0, 0, 4, 4), BigEndian, &mut bytes).unwrap();
        let Ok(()) = strip.fill_solid(&area, Gray4::WHITE);
        let Ok(()) = picture.draw_sub_image(&mut strip, &area);
    }
}

#[test]
fn drawing_on_every_strip_equals_drawing_on_the_screen() {
    fn scribble(target: &mut impl DrawTarget<Color = Gray2, Error: Debug>) {
        let disc = Circle::new(Point::new(-3, 2), 17);
        disc.into_styled(PrimitiveStyle::with_fill(Gray2::new(2)))
            .draw(target)
            .unwrap();
        Pixel(Point::new(70, 9), Gray2::WHITE).draw(target).unwrap();
        target
            .fill_solid(&rectangle(41, -5, 7, 100), Gray2::BLACK)
            .unwrap();
    }
    let picture = PATCHWORK.picture(GRAY2);
    let mut screen = Framebuffer::<Gray2, _, raw::BigEndian, 75, 21, { 19 * 21 }>::new();
    picture.draw(&mut screen).unwrap();
    scribble(&mut screen);

    let mut sent = Vec::new();
    for area in Strips::new(SIZE, 8) {
        let mut bytes = [0; 19 * 8];
        let mut strip = picture.render_bytes(area, BigEndian, &mut bytes).unwrap();
        scribble(&mut strip);
        sent.extend_from_slice(strip.data());
    }
    assert_eq!(sent, screen.data());
}

#[test]
fn round_strips_hold_just_the_columns_that_the_circle_touches() {
    for (side, rows) in [(240, 8), (240, 1), (33, 5), (1, 8), (466, 16)] {
        let radius = f64::from(side) / 2.0;
        let gap = |at: i32| (radius.clamp(at.into(), (at + 1).into()) - radius).abs();
        let strips = Strips::new(Size::new_equal(side), rows);
        for (full, round) in strips.clone().zip(strips.round()) {
            let touched = |&x: &i32| full.rows().any(|y| gap(x).hypot(gap(y)) < radius);
            assert!(
                full.columns().filter(touched).eq(round.columns()),
                "{round:?}"
            );
            assert_eq!(full.rows(), round.rows());
        }
    }
}

#[test]
fn strips_from_both_ends_meet_in_the_middle() {
    let mut strips = Strips::new(SIZE, 8);
    assert_eq!(strips.next_back(), Some(rectangle(0, 16, 75, 5)));
    assert_eq!(strips.next(), Some(rectangle(0, 0, 75, 8)));
    assert!(strips.eq([rectangle(0, 8, 75, 8)]));
    assert_eq!(
        Strips::new(Size::new_equal(u32::MAX), 0).round().count(),
        65_535
    );
}

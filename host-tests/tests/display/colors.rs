//! Brightness, flat colours and palettes, under every kind of dithering.

use std::fmt::Debug;

use clap::ValueEnum;
use embedded_graphics::pixelcolor::{BinaryColor, Gray2, Gray4, Gray8, Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_raytracer::encoder::*;
use embedded_raytracer::{Color, Fixed, Image, Material, Number, PixelFn, Source, Transfer};
use embedded_raytracer_host::display::{DisplayKind, Dither, Panel};
use image::RgbImage;

use crate::support::{Patchwork, flat, pixels, with_ball};

const DITHERS: [Dither; 2] = [Dither::Ordered, Dither::Diffusion];

fn shown(source: &(impl Source + Sync), kind: DisplayKind, dither: Dither) -> RgbImage {
    Panel::new(kind, Some(dither))
        .preview(source, &|_| ())
        .unwrap()
}

/// The mean of each channel in linear light, by IEC 61966-2-1.
fn mean_light(picture: &RgbImage) -> [f32; 3] {
    let light = |code: u8| match f64::from(code) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    let count = picture.pixels().len() as f64;
    [0, 1, 2].map(|c| (picture.pixels().map(|pixel| light(pixel[c])).sum::<f64>() / count) as f32)
}

fn assert_mean(kind: DisplayKind, dither: Dither, color: Color, expected: Color, tolerance: f32) {
    let mean = mean_light(&shown(&flat(64, color), kind, dither));
    let close = (0..3).all(|c| (mean[c] - expected[c]).abs() <= tolerance);
    assert!(close, "{kind:?} {dither:?}: {mean:?} for {color}");
}

#[test]
fn a_flat_grey_keeps_its_mean_light_within_a_hundredth() {
    use DisplayKind::*;
    for kind in [Mono, Gray2, Gray4, Rgb565, Epaper3, Epaper7] {
        for dither in DITHERS {
            for step in 0..=97 {
                let grey = Color::splat(step as f32 / 97.0);
                assert_mean(kind, dither, grey, grey, 0.01);
            }
        }
    }
}

#[test]
fn a_filled_run_has_the_colours_of_its_pixels_one_by_one() {
    fn check(encoder: impl Encoder<Color: Debug> + Copy) {
        let size = Size::new(100, 40);
        for transfer in [Transfer::Srgb, Transfer::Linear] {
            let singly = PixelFn::new(size, Patchwork::color).with_transfer(transfer);
            let filled = Patchwork { size, transfer };
            assert_eq!(pixels(&filled, encoder), pixels(&singly, encoder));
        }
    }
    check(RGB888);
    check(RGB565);
    check(GRAY4);
    check(Mono::ON_IS_WHITE);
    check(Palette::SEVEN_COLOR_CODES);
}

#[test]
fn primaries_are_as_bright_as_their_luminance() {
    for (hex, luminance) in [(0xff0000, 0.2126), (0x00ff00, 0.7152), (0x0000ff, 0.0722)] {
        let expected = Color::splat(luminance);
        assert_mean(
            DisplayKind::Mono,
            Dither::Ordered,
            Color::hex(hex),
            expected,
            0.005,
        );
    }
}

#[test]
fn on_a_linear_display_the_mean_code_follows_the_light() {
    for light in [0.0, 0.1, 0.5, 0.9, 1.0] {
        let source = PixelFn::new(Size::new(16, 16), |_, _| Color::splat(light));
        let greys = pixels(&source.with_transfer(Transfer::Linear), GRAY2);
        let mean = greys.iter().map(|grey| f32::from(grey.luma())).sum::<f32>() / 256.0;
        assert!((mean / 3.0 - light).abs() < 0.002, "{mean} for {light}");
    }
}

#[test]
fn black_and_white_stay_pure_next_to_any_colour() {
    let stripes = PixelFn::new(Size::new(48, 48), |x, y| match x / 4 % 3 {
        0 => Color::BLACK,
        1 => Color::WHITE,
        _ => Color::new(y as f32 / 48.0, 0.3, 0.6),
    });
    for &kind in DisplayKind::value_variants() {
        for &dither in Dither::value_variants() {
            for (x, _, pixel) in shown(&stripes, kind, dither).enumerate_pixels() {
                let expected = [[0; 3], [255; 3], pixel.0][x as usize / 4 % 3];
                assert_eq!(pixel.0, expected, "{kind:?} {dither:?}");
            }
        }
    }
}

#[test]
fn polarity_says_which_binary_colour_is_bright() {
    let white = flat(1, Color::WHITE);
    assert_eq!(pixels(&white, Mono::ON_IS_WHITE), [BinaryColor::On]);
    assert_eq!(pixels(&white, Mono::ON_IS_BLACK), [BinaryColor::Off]);
}

#[test]
fn a_displays_own_colours_come_back_exactly_under_any_dithering() {
    fn check<C: Into<Color> + Into<Rgb888> + Copy>(
        kind: DisplayKind,
        colors: impl Iterator<Item = C>,
    ) {
        for color in colors {
            let expected: Rgb888 = color.into();
            for &dither in Dither::value_variants() {
                for pixel in shown(&flat(16, color.into()), kind, dither).pixels() {
                    assert_eq!(
                        pixel.0,
                        [expected.r(), expected.g(), expected.b()],
                        "{dither:?}"
                    );
                }
            }
        }
    }
    check(DisplayKind::Gray2, (0..4).map(Gray2::new));
    check(DisplayKind::Gray4, (0..16).map(Gray4::new));
    check(DisplayKind::Gray8, (0..=255).map(Gray8::new));
    check(
        DisplayKind::Rgb565,
        (0..64).map(|i| Rgb565::new(i / 2, i, 31 - i / 2)),
    );
    check(
        DisplayKind::Rgb888,
        (0..=255).map(|i| Rgb888::new(i, i ^ 0x55, !i)),
    );
    check(
        DisplayKind::Epaper7,
        Palette::SEVEN_COLOR_CODES
            .inks()
            .into_iter()
            .map(|ink| ink.1),
    );
}

#[test]
fn a_flat_material_comes_back_exactly_in_both_number_types() {
    fn check<N: Number>() {
        for (i, samples) in (0..=255).flat_map(|i| [(i, 1), (i, 3)]) {
            let image = Image::new(5, 5).with_samples(samples);
            let wide = Rgb888::new(i, i ^ 0x55, !i);
            let middle = with_ball::<N, _>(image, Material::flat(wide.into()), |f| {
                pixels(f, RGB888)[12]
            });
            assert_eq!(middle, wide);
            let narrow = Rgb565::from(wide);
            with_ball::<N, _>(image, Material::flat(narrow.into()), |frame| {
                assert_eq!(pixels(frame, RGB565)[12], narrow);
                assert_eq!(pixels(frame, RGB565.dithered())[12], narrow);
            });
        }
    }
    check::<f32>();
    check::<Fixed>();
}

#[test]
fn palette_output_holds_only_the_palettes_values() {
    let source = Patchwork {
        size: Size::new(64, 64),
        transfer: Transfer::Srgb,
    };
    let values = [200, 7, 33].map(Gray8::new);
    let palette = Palette::black_white_red(values);
    for colors in [
        pixels(&source, palette),
        pixels(&source, palette.undithered()),
    ] {
        assert!(colors.iter().all(|color| values.contains(color)));
        assert!(values.iter().all(|value| colors.contains(value)));
    }
}

#[test]
fn greys_take_no_coloured_ink() {
    let greys = PixelFn::new(Size::new(256, 16), |x, _| Color::splat(x as f32 / 255.0));
    for kind in [DisplayKind::Epaper3, DisplayKind::Epaper7] {
        for dither in DITHERS {
            let picture = shown(&greys, kind, dither);
            assert!(
                picture
                    .pixels()
                    .all(|pixel| [[0; 3], [255; 3]].contains(&pixel.0))
            );
        }
    }
}

#[test]
fn a_colour_that_the_inks_can_mix_keeps_its_mean() {
    let inks = Palette::SEVEN_COLOR_CODES
        .inks()
        .map(|ink| Color::from(ink.1));
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..100 {
        let shares = inks.map(|_| random.f32().powi(4));
        let mixed = inks
            .iter()
            .zip(shares)
            .fold(Color::BLACK, |sum, (&ink, share)| sum + ink * share);
        let color = mixed / shares.iter().sum();
        for dither in DITHERS {
            assert_mean(DisplayKind::Epaper7, dither, color, color, 0.015);
        }
    }
}

#[test]
fn a_shade_of_an_ink_is_made_mostly_of_that_ink_and_greys() {
    for (_, ink) in Palette::SEVEN_COLOR_CODES.inks() {
        for (strength, grey) in [(0.9, 0.0), (0.5, 0.0), (0.2, 0.1), (0.6, 0.3)] {
            let color = Color::from(ink) * strength + Color::splat(grey);
            let picture = shown(&flat(16, color), DisplayKind::Epaper7, Dither::Ordered);
            let expected = [[ink.r(), ink.g(), ink.b()], [0; 3], [255; 3]];
            let others = picture
                .pixels()
                .filter(|dot| !expected.contains(&dot.0))
                .count();
            assert!(others <= 256 / 10, "{others} for {color} from {ink:?}");
        }
    }
}

#[test]
fn a_colour_beyond_the_inks_does_not_bleed_into_its_neighbour() {
    let halves = PixelFn::new(Size::new(64, 64), |_, y| match y {
        ..32 => Color::new(0.0, 1.0, 1.0),
        _ => Color::splat(0.25),
    });
    let picture = shown(&halves, DisplayKind::Epaper3, Dither::Diffusion);
    let below = image::imageops::crop_imm(&picture, 0, 32, 64, 8).to_image();
    assert!(
        mean_light(&below)
            .iter()
            .all(|light| (light - 0.25).abs() < 0.03)
    );
}

//! Real drivers over a recording bus. What they send is decoded as the panel's controller would,
//! and compared with the desktop's preview of that panel.

use display_interface_spi::SPIInterface;
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_raytracer::encoder::{Mono, Palette, RGB565};
use embedded_raytracer::layout::{BigEndian, Pages};
use embedded_raytracer::{Color, Frame, Image, Material, Residue, Source, Strips, ToPicture};
use embedded_raytracer_host::display::{DisplayKind, Dither, Panel};
use epd_waveshare::color::{OctColor, TriColor};
use epd_waveshare::prelude::{WaveshareDisplay, WaveshareThreeColorDisplay};
use epd_waveshare::{epd2in9bc, epd2in13bc, epd5in65f, epd7in5b_v2};
use image::{Rgb, RgbImage};
use mipidsi::{Builder, interface::SpiInterface, models::ST7789};
use ssd1306::{Ssd1306, prelude::*};

use crate::bus::{Bus, Idle, Transfer};
use crate::support::{flat, with_ball};

fn with_red_ball(width: u32, height: u32, test: impl FnOnce(&Frame<'_, f32>)) {
    let red = Material::matte(Color::new(0.8, 0.1, 0.05)).with_specular(0.6, 20.0);
    with_ball(Image::new(width, height), red, test);
}

/// Checks that `seen`, given a pixel's index in reading order, is the preview of `frame`.
fn assert_shows(frame: &Frame<'_, f32>, panel: Panel, seen: impl Fn(usize) -> Rgb888) {
    let Size { width, height } = frame.size();
    let seen = RgbImage::from_fn(width, height, |x, y| {
        let color = seen((y * width + x) as usize);
        Rgb([color.r(), color.g(), color.b()])
    });
    assert!(seen == panel.preview(frame, &|_| ()).unwrap());
}

/// The memory of an ST7789 that is 240 wide. CASET and RASET give a window with inclusive,
/// big-endian ends, and RAMWR fills it in reading order with RRRRRGGG GGGBBBBB.
fn st7789_memory(transfers: Vec<Transfer>) -> Vec<Option<Rgb565>> {
    let mut memory = vec![None; 240 * 320];
    let (mut columns, mut rows) = (0..=0, 0..=0);
    for Transfer { command, data } in transfers {
        let word = |at: usize| usize::from(u16::from_be_bytes([data[at], data[at + 1]]));
        match command[0] {
            0x2a => columns = word(0)..=word(2),
            0x2b => rows = word(0)..=word(2),
            0x2c => {
                let window = rows
                    .clone()
                    .flat_map(|y| columns.clone().map(move |x| y * 240 + x));
                for (at, pixel) in window.zip(data.chunks(2)) {
                    let green = (pixel[0] & 7) << 3 | pixel[1] >> 5;
                    memory[at] = Some(Rgb565::new(pixel[0] >> 3, green, pixel[1] & 31));
                }
            }
            _ => {}
        }
    }
    memory
}

#[test]
fn mipidsi_shows_the_picture_on_an_st7789() {
    with_red_ball(240, 240, |frame| {
        let (bus, mut buffer) = (Bus::default(), [0; 64]);
        let builder = Builder::new(ST7789, SpiInterface::new(&bus, &bus, &mut buffer));
        let mut display = builder.display_size(240, 240).init(&mut Idle).unwrap();

        frame.picture(RGB565).draw(&mut display).unwrap();

        let memory = st7789_memory(bus.take());
        let panel = Panel::new(DisplayKind::Rgb565, None);
        assert_shows(frame, panel, |at| memory[at].unwrap().into());
    });
}

#[test]
fn big_endian_bytes_are_what_mipidsi_sends() {
    with_red_ball(240, 8, |frame| {
        let (bus, mut buffer) = (Bus::default(), [0; 64]);
        let builder = Builder::new(ST7789, SpiInterface::new(&bus, &bus, &mut buffer));
        let mut display = builder.init(&mut Idle).unwrap();
        let picture = frame.picture(RGB565);
        let (area, mut colors, mut bytes) =
            (picture.bounding_box(), [Rgb565::BLACK; 1920], [0; 3840]);

        picture.render(area, &mut colors).unwrap();
        display.fill_contiguous(&area, colors).unwrap();

        assert_eq!(
            picture
                .render_bytes(area, BigEndian, &mut bytes)
                .unwrap()
                .data(),
            bus.data_of(0x2c)
        );
    });
}

/// Checks what an SSD1306 got in horizontal addressing mode, where data runs through the pages in
/// turn, and a pixel is lit by bit `y % 8` of the byte for its column.
fn assert_ssd1306_shows(frame: &Frame<'_, f32>, transfers: Vec<Transfer>) {
    let sent = |command: &[u8]| transfers.iter().any(|transfer| transfer.command == command);
    assert!(sent(&[0x20, 0x00]), "horizontal addressing");
    assert!(
        sent(&[0x21, 0, 127]) && sent(&[0x22, 0, 7]),
        "all columns and pages"
    );
    let memory: Vec<u8> = transfers
        .into_iter()
        .flat_map(|transfer| transfer.data)
        .collect();
    assert_eq!(memory.len(), 1024);
    assert_shows(frame, Panel::new(DisplayKind::Mono, None), |at| {
        let (x, y) = (at % 128, at / 128);
        [Rgb888::BLACK, Rgb888::WHITE][usize::from(memory[y / 8 * 128 + x] >> (y % 8) & 1)]
    });
}

#[test]
fn ssd1306_shows_the_picture_from_its_own_frame_buffer() {
    with_red_ball(128, 64, |frame| {
        let bus = Bus::default();
        let mut display = Ssd1306::new(
            SPIInterface::new(&bus, &bus),
            DisplaySize128x64,
            DisplayRotation::Rotate0,
        )
        .into_buffered_graphics_mode();
        display.init().unwrap();

        frame.picture(Mono::ON_IS_WHITE).draw(&mut display).unwrap();
        display.flush().unwrap();

        assert_ssd1306_shows(frame, bus.take());
    });
}

#[test]
fn ssd1306_shows_the_picture_from_128_bytes() {
    with_red_ball(128, 64, |frame| {
        let bus = Bus::default();
        let mut display = Ssd1306::new(
            SPIInterface::new(&bus, &bus),
            DisplaySize128x64,
            DisplayRotation::Rotate0,
        );
        display.init().unwrap();

        let picture = frame.picture(Mono::ON_IS_WHITE);
        let mut page = [0; 128];
        display.set_draw_area((0, 0), (128, 64)).unwrap();
        for area in Strips::new(picture.size(), 8) {
            display
                .draw(picture.render_bytes(area, Pages, &mut page).unwrap().data())
                .unwrap();
        }

        assert_ssd1306_shows(frame, bus.take());
    });
}

#[test]
fn epd_waveshare_shows_the_picture_in_seven_colours() {
    use OctColor::{Black, Blue, Green, Orange, Red, White, Yellow};
    with_red_ball(epd5in65f::WIDTH, epd5in65f::HEIGHT, |frame| {
        let (bus, reset) = (Bus::default(), Bus::default());
        let mut epd =
            epd5in65f::Epd5in65f::new(&mut &bus, Idle, &bus, &reset, &mut Idle, None).unwrap();
        let mut display = Box::<epd5in65f::Display5in65f>::default();

        let palette = Palette::seven_color([Black, White, Green, Blue, Red, Yellow, Orange]);
        let mut row = [Residue::ZERO; 600];
        frame
            .picture(palette)
            .diffused(&mut row)
            .unwrap()
            .draw(&mut *display)
            .unwrap();
        epd.update_frame(&mut &bus, display.buffer(), &mut Idle)
            .unwrap();

        // Command 0x10 takes two pixels a byte, the left one in the high half. Code 7 is no ink.
        let looks = [
            0x000000, 0xffffff, 0x037c4c, 0x1b2ec6, 0xf55022, 0xffff44, 0xef792c,
        ];
        let memory = bus.data_of(0x10);
        let panel = Panel::new(DisplayKind::Epaper7, Some(Dither::Diffusion));
        assert_shows(frame, panel, |at| {
            let code = memory[at / 2] >> [4, 0][at % 2] & 0xf;
            let [_, r, g, b] = u32::to_be_bytes(looks[usize::from(code)]);
            Rgb888::new(r, g, b)
        });
        assert!(
            panel.wire(frame, &|_| ()).unwrap() == memory,
            "packed bytes need no driver"
        );
    });
}

#[test]
fn epd_waveshare_shows_the_picture_in_black_white_and_red() {
    use BinaryColor::{Off, On};
    const RED_PLANE_HIGH: Palette<BinaryColor, 3> = Palette::black_white_red([Off, Off, On]);
    with_red_ball(epd7in5b_v2::WIDTH, epd7in5b_v2::HEIGHT, |frame| {
        let (bus, reset) = (Bus::default(), Bus::default());
        let mut epd =
            epd7in5b_v2::Epd7in5::new(&mut &bus, Idle, &bus, &reset, &mut Idle, None).unwrap();
        let mut display = Box::<epd7in5b_v2::Display7in5>::default();

        let palette =
            Palette::black_white_red([TriColor::Black, TriColor::White, TriColor::Chromatic]);
        frame.picture(palette).draw(&mut *display).unwrap();
        epd.update_color_frame(
            &mut &bus,
            &mut Idle,
            display.bw_buffer(),
            display.chromatic_buffer(),
        )
        .unwrap();

        // Two planes, leftmost pixel in the high bit: 0x10 has 1 for white, and 0x13 has 1 for red.
        let (white, red) = (bus.data_of(0x10), bus.data_of(0x13));
        let (picture, mut plane) = (frame.picture(RED_PLANE_HIGH), vec![0; red.len()]);
        picture
            .render_bytes(picture.bounding_box(), BigEndian, &mut plane)
            .unwrap();
        assert!(plane == red, "a plane needs no driver");
        assert_shows(
            frame,
            Panel::new(DisplayKind::Epaper3, None),
            |at| match [&red, &white].map(|plane| plane[at / 8] << (at % 8) >= 0x80) {
                [true, _] => Rgb888::new(0xc8, 0x1e, 0x1e),
                [false, true] => Rgb888::WHITE,
                [false, false] => Rgb888::BLACK,
            },
        );
    });
}

#[test]
fn the_manuals_red_plane_of_a_white_picture_is_what_the_small_panels_are_cleared_with() {
    use BinaryColor::{Off, On};
    const RED_PLANE: Palette<BinaryColor, 3> = Palette::black_white_red([On, On, Off]);
    let (white, mut plane) = (flat(8, Color::WHITE), [0; 8]);
    let picture = white.picture(RED_PLANE);
    picture
        .render_bytes(picture.bounding_box(), BigEndian, &mut plane)
        .unwrap();

    let (small, large, reset) = (Bus::default(), Bus::default(), Bus::default());
    let epd = epd2in13bc::Epd2in13bc::new(&mut &small, Idle, &small, &reset, &mut Idle, None);
    epd.unwrap().clear_frame(&mut &small, &mut Idle).unwrap();
    let epd = epd2in9bc::Epd2in9bc::new(&mut &large, Idle, &large, &reset, &mut Idle, None);
    epd.unwrap().clear_frame(&mut &large, &mut Idle).unwrap();

    assert_eq!(small.data_of(0x13)[..8], plane);
    assert_eq!(large.data_of(0x13)[..8], plane);
}

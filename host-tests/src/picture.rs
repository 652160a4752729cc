//! Reading and writing picture files.

use std::io::{BufRead, Cursor, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::png::PngEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbImage, RgbaImage};

use crate::output::Output;
use crate::{input, limits};

/// Reads a PNG, JPEG, BMP, GIF or PPM file as 8-bit RGB, without its alpha channel.
pub fn load(path: &Path) -> Result<RgbImage> {
    let read = || anyhow::Ok(unpack(ImageReader::open(path)?)?.into_rgb8());
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads the bytes of such a file as 8-bit RGBA.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    Ok(unpack(ImageReader::new(Cursor::new(bytes)))?.into_rgba8())
}

fn unpack(reader: ImageReader<impl BufRead + Seek>) -> Result<DynamicImage> {
    // These errors repeat their source, which would then be printed twice.
    let flatten = |error: ImageError| anyhow!("{error}");
    let reader = reader.with_guessed_format()?;
    let is_readable = reader
        .format()
        .is_some_and(|format| format.reading_enabled());
    ensure!(
        is_readable,
        "it is not a PNG, JPEG, BMP, GIF or PPM picture"
    );
    let decoder = reader.into_decoder().map_err(flatten)?;
    let (width, height) = decoder.dimensions();
    limits::check(
        u64::from(width) * u64::from(height),
        "pixels",
        limits::PIXELS,
    )?;
    limits::check(
        decoder.total_bytes(),
        "bytes in its pixels",
        limits::PICTURE_BYTES,
    )?;
    DynamicImage::from_decoder(decoder).map_err(flatten)
}

/// Writes `picture` in the format that `path` names, unless `path` is one of `inputs`.
pub fn save(picture: &RgbImage, path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let format = Format::of(path)?;
    Output::new(path, inputs)?.write_with(|writer| format.encode(picture, writer))
}

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// PNG.
    Png,
    /// Binary PPM, P6.
    Ppm,
    /// PPM as text, P3.
    PlainPpm,
    /// GIF, which has at most 256 colours.
    Gif,
}

impl Format {
    /// The format that the extension of `path` names; PPM for `-`.
    pub fn of(path: &Path) -> Result<Self> {
        match Self::by_extension(path) {
            Some(format) => Ok(format),
            // A device or a pipe has no extension to go by.
            None if input::extension(path).is_empty() && is_stream(path) => Ok(Self::Ppm),
            None => bail!(
                "cannot write {}: the name must end in .png, .ppm or .gif",
                path.display()
            ),
        }
    }

    /// The format that the extension of `path` names, if it is a picture's.
    pub fn by_extension(path: &Path) -> Option<Self> {
        match input::extension(path).as_str() {
            "png" => Some(Self::Png),
            "ppm" => Some(Self::Ppm),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }

    /// Writes `picture` in this format.
    pub fn encode(self, picture: &RgbImage, writer: &mut dyn Write) -> Result<()> {
        match self {
            Self::Png => picture.write_with_encoder(PngEncoder::new(writer))?,
            Self::Ppm => {
                let p6 = PnmSubtype::Pixmap(SampleEncoding::Binary);
                picture.write_with_encoder(PnmEncoder::new(writer).with_subtype(p6))?;
            }
            Self::PlainPpm => write_plain_ppm(picture, writer)?,
            Self::Gif => {
                let frame = gif_frame(picture)?;
                let mut encoder = gif::Encoder::new(writer, frame.width, frame.height, &[])?;
                encoder.write_lzw_pre_encoded_frame(&frame)?;
                encoder.into_inner()?;
            }
        }
        Ok(())
    }
}

/// One pixel on each line. `image` formats each number anew, which takes six times as long as
/// tracing the picture.
fn write_plain_ppm(picture: &RgbImage, writer: &mut dyn Write) -> std::io::Result<()> {
    writeln!(writer, "P3\n{} {}\n255", picture.width(), picture.height())?;
    let numbers: [String; 256] = std::array::from_fn(|sample| sample.to_string());
    let mut text = String::new();
    for row in picture.rows() {
        text.clear();
        for pixel in row {
            let [red, green, blue] = pixel.0.map(|sample| &*numbers[usize::from(sample)]);
            text.extend([red, " ", green, " ", blue, "\n"]);
        }
        writer.write_all(text.as_bytes())?;
    }
    Ok(())
}

/// A picture in at most 256 colours, compressed for a GIF.
pub fn gif_frame(picture: &RgbImage) -> Result<gif::Frame<'static>> {
    /// Colours are picked from every tenth pixel, as the `gif` crate recommends.
    const SPEED: i32 = 10;
    let side = |pixels| u16::try_from(pixels).context("the picture is too large for a GIF");
    let (width, height) = (side(picture.width())?, side(picture.height())?);
    let mut frame = gif::Frame::from_rgb_speed(width, height, picture, SPEED);
    frame.make_lzw_pre_encoded();
    Ok(frame)
}

/// Whether `path` is standard output, a device or a pipe.
fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir())
}

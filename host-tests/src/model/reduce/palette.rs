//! Pictures of one byte a texel.

use std::collections::HashMap;

use color_quant::NeuQuant;
use image::RgbImage;

/// A picture in at most 256 colours.
#[derive(Clone, Debug)]
pub struct PalettePicture {
    pub width: u32,
    /// Row by row from the top.
    pub indices: Vec<u8>,
    /// Red, green and blue of each colour, in sRGB.
    pub palette: Vec<u8>,
}

impl PalettePicture {
    /// Keeps the colours exactly if there are at most `most_colors`. A texel that is `None` is
    /// never shown, and takes up none.
    pub fn new(width: u32, texels: &[Option<[u8; 3]>], most_colors: usize) -> Self {
        let mut index_of = HashMap::new();
        let mut colors = Vec::new();
        for &color in texels.iter().flatten() {
            index_of.entry(color).or_insert_with(|| {
                colors.push(color);
                (colors.len() - 1) as u8
            });
        }
        let mut palette = colors.as_flattened().to_vec();
        if colors.len() > most_colors {
            let quantizer = train(texels, &colors, most_colors);
            palette = quantizer.color_map_rgb();
            for (&[red, green, blue], index) in &mut index_of {
                *index = quantizer.index_of(&[red, green, blue, u8::MAX]) as u8;
            }
        }
        let indices = texels
            .iter()
            .map(|texel| texel.map_or(0, |color| index_of[&color]));
        Self {
            width,
            indices: indices.collect(),
            palette,
        }
    }

    /// The same picture, if it has at most 256 colours.
    pub fn exactly(picture: &RgbImage) -> Option<Self> {
        let (mut index_of, mut palette) = (HashMap::new(), Vec::new());
        let mut indices = Vec::new();
        for run in picture.as_chunks::<3>().0.chunk_by(|a, b| a == b) {
            let next = index_of.len();
            let index = *index_of.entry(run[0]).or_insert_with(|| {
                palette.extend(run[0]);
                next
            });
            indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
        }
        Some(Self {
            width: picture.width(),
            indices,
            palette,
        })
    }

    pub fn to_rgb(&self) -> RgbImage {
        let color = |x, y| {
            self.palette.as_chunks().0[usize::from(self.indices[(y * self.width + x) as usize])]
        };
        RgbImage::from_fn(self.width, self.height(), |x, y| image::Rgb(color(x, y)))
    }

    pub fn bytes(&self) -> usize {
        self.indices.len() + self.palette.len()
    }

    pub fn height(&self) -> u32 {
        self.indices.len() as u32 / self.width
    }
}

/// It learns from the texels, and as much from the list of colours, so that a small detail such as
/// an eye keeps its own.
fn train(texels: &[Option<[u8; 3]>], colors: &[[u8; 3]], most_colors: usize) -> NeuQuant {
    const SAMPLES_OF_EACH: usize = 50_000;
    fn spread<T>(list: &[T]) -> impl Iterator<Item = &T> {
        (0..SAMPLES_OF_EACH).map(|sample| &list[sample * list.len() / SAMPLES_OF_EACH])
    }
    let samples = spread(texels).flatten().chain(spread(colors));
    let rgba: Vec<_> = samples
        .flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX])
        .collect();
    NeuQuant::new(1, most_colors, &rgba)
}

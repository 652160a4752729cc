//! Setting text in a font, as a drawing.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clipper2_rust::FillRule;
use harfrust::{Buffer, ShapeOptions, ShaperFont};
use kurbo::{Affine, BezPath, Vec2};
use skrifa::font::glyph::outline::{DrawOptions, PathSink};
use skrifa::{DrawMemory, GlyphId};

use super::drawing::{Area, Drawing, Layer};
use crate::{input, limits};

/// From one baseline to the next, in ems.
const LINE_SPACING: f64 = 1.2;

/// A TrueType or OpenType font; of a collection, the first.
pub struct Font(skrifa::Font);

impl Font {
    pub fn load(path: &Path) -> Result<Self> {
        let font = skrifa::Font::new(input::read(path, limits::FONT_FILE_BYTES)?, 0);
        let font = font.with_context(|| format!("{} is not a TTF or OTF font", path.display()))?;
        Ok(Self(font))
    }

    /// The outlines of `text` in font units, with its lines centred one under another.
    pub fn set(&self, text: &str) -> Result<Drawing> {
        limits::check(
            text.chars().count() as u64,
            "characters",
            limits::CHARACTERS,
        )?;
        let spacing = LINE_SPACING * f64::from(self.0.units_per_em());
        let (mut layers, mut segments) = (Vec::new(), 0);
        for (row, line) in text.lines().enumerate() {
            let (glyphs, width) = self.shape(line)?;
            let start = Vec2::new(-width / 2.0, -spacing * row as f64);
            for (glyph, offset) in glyphs {
                let path = Affine::translate(start + offset) * self.outline(glyph)?;
                let area = Area {
                    path,
                    rule: FillRule::NonZero,
                };
                let layer = Layer {
                    area,
                    clips: Vec::new(),
                    material: None,
                };
                segments += layer.segment_count() as u64;
                limits::check(segments, "or more lines and curves", limits::PATH_SEGMENTS)?;
                layers.push(layer);
            }
        }
        Drawing::new(layers, "the text has no letter with an outline")
    }

    /// The glyphs of a line with their places, after kerning and ligatures, and the line's width.
    fn shape(&self, line: &str) -> Result<(Vec<(GlyphId, Vec2)>, f64)> {
        let mut buffer = Buffer::new();
        buffer.push_str(line);
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.0), &mut buffer, ShapeOptions::new())
            .map_err(|error| anyhow!("the font cannot set this text: {error}"))?;

        let (mut glyphs, mut pen) = (Vec::new(), Vec2::ZERO);
        for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let glyph = GlyphId::new(info.glyph_id);
            if glyph == GlyphId::NOTDEF {
                // A cluster starts at a letter, and it may be an accent after it that is missing.
                let mut rest = line[info.cluster as usize..].chars();
                let missing = rest.find(|&letter| self.0.charmap().map_unicode(letter).is_none());
                let missing = missing.unwrap_or(char::REPLACEMENT_CHARACTER);
                bail!(
                    "the font has no character {missing:?} (U+{:04X})",
                    u32::from(missing)
                );
            }
            glyphs.push((
                glyph,
                pen + Vec2::new(place.x_offset.into(), place.y_offset.into()),
            ));
            pen += Vec2::new(place.x_advance.into(), place.y_advance.into());
        }
        Ok((glyphs, pen.x))
    }

    fn outline(&self, glyph: GlyphId) -> Result<BezPath> {
        let outline = self
            .0
            .outline_glyphs()
            .get(glyph)
            .context("the font has no outlines")?;
        let mut pen = Pen(BezPath::new());
        outline
            .draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen)
            .map_err(|error| anyhow!("the font is damaged: {error}"))?;
        Ok(pen.0)
    }
}

struct Pen(BezPath);

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, ax: f32, ay: f32, x: f32, y: f32) {
        self.0.quad_to((ax, ay), (x, y));
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.0.curve_to((ax, ay), (bx, by), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}

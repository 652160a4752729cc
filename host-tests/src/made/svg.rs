//! Reading the filled paths of an SVG file.

use std::path::Path;

use anyhow::{Context, Result};
use clipper2_rust::FillRule;
use kurbo::{Affine, BezPath, Point};
use usvg::roxmltree::{Document, ParsingOptions};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, ImageHrefResolver, Node, Paint, Resolvers, Tree};

use super::drawing::{Area, Drawing, Layer};
use crate::scene_file::Color;
use crate::{input, limits};

/// Elements that an extrusion cannot show, and what to say of them.
const LEFT_OUT: [(&str, &str); 4] = [
    ("text", "text (convert it to paths)"),
    ("image", "pictures"),
    ("mask", "masks"),
    ("pattern", "patterns"),
];

/// What an SVG file shows.
pub struct Svg {
    /// The materials of its layers are indices into `fills`.
    pub drawing: Drawing,
    pub fills: Vec<Color>,
    /// The kinds of thing in the file that are not in the drawing.
    pub left_out: Vec<&'static str>,
}

#[derive(Default)]
struct Painter {
    layers: Vec<Layer>,
    fills: Vec<Color>,
    segments: u64,
    has_strokes: bool,
}

impl Svg {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = input::read(path, limits::SVG_FILE_BYTES)?;
        Self::parse(&input::text(&bytes)).with_context(|| format!("cannot use {}", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: limits::SVG_NODES,
            ..ParsingOptions::default()
        };
        let xml = Document::parse_with_options(text.trim_start(), options)
            .context("it cannot be read as SVG")?;
        // Pictures are left out, so the files that they name are not opened.
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let tree = Tree::from_xmltree(&xml, &usvg::Options::default(), &Resolvers { image_href })
            .context("it cannot be read as SVG")?;

        let mut painter = Painter::default();
        // SVG has y down.
        painter.paint(tree.root(), Affine::FLIP_Y, &[])?;
        let has = |name| xml.descendants().any(|node| node.tag_name().name() == name);
        let elements = LEFT_OUT
            .into_iter()
            .filter_map(|(name, what)| has(name).then_some(what));
        let strokes = painter
            .has_strokes
            .then_some("strokes (convert them to paths)");
        let nothing = "it has no filled path; convert its strokes and its text to paths";
        Ok(Self {
            drawing: Drawing::new(painter.layers, nothing)?,
            fills: painter.fills,
            left_out: elements.chain(strokes).collect(),
        })
    }
}

impl Painter {
    /// Adds the paths in `group`, whose parent has `transform` and `clips`.
    fn paint(&mut self, group: &Group, transform: Affine, clips: &[Vec<Area>]) -> Result<()> {
        if group.opacity().get() == 0.0 {
            return Ok(());
        }
        let transform = transform * affine(group.transform());
        let mut clips = clips.to_vec();
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            clips.push(clip_areas(clip, transform)?);
        }
        for node in group.children() {
            match node {
                Node::Group(group) => self.paint(group, transform, &clips)?,
                Node::Path(path) if path.is_visible() => self.fill(path, transform, &clips)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn fill(&mut self, path: &usvg::Path, transform: Affine, clips: &[Vec<Area>]) -> Result<()> {
        self.has_strokes |= path
            .stroke()
            .is_some_and(|stroke| stroke.opacity().get() > 0.0);
        let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0) else {
            return Ok(());
        };
        let rule = match fill.rule() {
            usvg::FillRule::NonZero => FillRule::NonZero,
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
        };
        let color = color_of(fill.paint());
        let known = self.fills.iter().position(|&fill| fill == color);
        let index = known.unwrap_or_else(|| {
            self.fills.push(color);
            self.fills.len() - 1
        });
        let layer = Layer {
            area: Area {
                path: transform * curves(path.data()),
                rule,
            },
            clips: clips.to_vec(),
            material: Some(index as u32),
        };
        self.segments += layer.segment_count() as u64;
        self.layers.push(layer);
        limits::check(
            self.segments,
            "or more lines and curves",
            limits::PATH_SEGMENTS,
        )
    }
}

fn clip_areas(clip: &ClipPath, transform: Affine) -> Result<Vec<Area>> {
    let mut painter = Painter::default();
    painter.paint(clip.root(), transform * affine(clip.transform()), &[])?;
    Ok(painter.layers.into_iter().map(|layer| layer.area).collect())
}

/// A gradient counts as the mean of its stops, and a pattern as white.
fn color_of(paint: &Paint) -> Color {
    let linear = |color: usvg::Color| Color::from_srgb([color.red, color.green, color.blue]);
    let stops = match paint {
        Paint::Color(color) => return linear(*color),
        Paint::Pattern(_) => return Color::WHITE,
        Paint::LinearGradient(gradient) => gradient.stops(),
        Paint::RadialGradient(gradient) => gradient.stops(),
    };
    Color([0, 1, 2].map(|channel| {
        let levels = stops.iter().map(|stop| linear(stop.color()).0[channel]);
        levels.sum::<f32>() / stops.len() as f32
    }))
}

fn affine(t: usvg::Transform) -> Affine {
    Affine::new([t.sx, t.ky, t.kx, t.sy, t.tx, t.ty].map(f64::from))
}

fn curves(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let mut curves = BezPath::new();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(end) => curves.move_to(point(end)),
            PathSegment::LineTo(end) => curves.line_to(point(end)),
            PathSegment::QuadTo(a, end) => curves.quad_to(point(a), point(end)),
            PathSegment::CubicTo(a, b, end) => curves.curve_to(point(a), point(b), point(end)),
            PathSegment::Close => curves.close_path(),
        }
    }
    curves
}

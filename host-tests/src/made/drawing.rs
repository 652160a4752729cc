//! A flat drawing of filled curves, and the polygons that show of each of its colours.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use clipper2_rust::{self as clipper, EndType, FillRule, JoinType, Paths64, Point64, Rect64};
use kurbo::{Affine, BezPath, ParamCurve, PathEl, Point, Rect, Shape};

use super::tolerance::Tolerance;
use crate::limits;

/// Polygons are clipped in whole numbers, with this many across the drawing.
const GRID: f64 = (1 << 24) as f64;

/// Paths with the rule that says what is inside them.
#[derive(Clone, Debug)]
pub struct Area {
    pub path: BezPath,
    pub rule: FillRule,
}

/// A filled area, which hides what was painted before it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub area: Area,
    /// It shows only where it lies in some area of each of these lists.
    pub clips: Vec<Vec<Area>>,
    /// As in `Triangle::material`.
    pub material: Option<u32>,
}

/// Layers from the bottom to the top, with y up.
#[derive(Clone, Debug)]
pub struct Drawing {
    layers: Vec<Layer>,
    bounds: Rect,
}

/// Polygons that do not cross, each with the inside on its left.
#[derive(Clone, Debug)]
pub struct Region {
    polygons: Paths64,
    /// The length of one step of the polygons' grid.
    unit: f64,
}

impl Area {
    /// Whether it is more than points and straight lines, which SVG also fills by default.
    pub fn encloses_something(&self) -> bool {
        let size = self.path.control_box().size().max_side();
        let (mut start, mut swept) = (Point::ZERO, 0.0);
        for (index, element) in self.path.iter().enumerate() {
            if let PathEl::MoveTo(point) = element {
                start = point;
            } else if let Some(segment) = self.path.get_seg(index) {
                let [a, b, c] = [0.0, 0.3, 1.0].map(|t| segment.eval(t) - start);
                swept += a.cross(b).abs() + b.cross(c).abs();
            }
        }
        swept > 1e-6 * size * size
    }
}

impl Layer {
    fn bounds(&self) -> Rect {
        let bounds_of = |area: &Area| area.path.bounding_box();
        let clips = self
            .clips
            .iter()
            .map(|areas| union_of(areas.iter().map(bounds_of)));
        clips.fold(bounds_of(&self.area), |bounds, clip| {
            bounds.intersect(clip.unwrap_or_default())
        })
    }

    pub fn segment_count(&self) -> usize {
        let areas = self.clips.iter().flatten().chain([&self.area]);
        areas.map(|area| area.path.elements().len()).sum()
    }
}

impl Drawing {
    /// `nothing` is the error for layers that fill no area.
    pub fn new(mut layers: Vec<Layer>, nothing: &'static str) -> Result<Self> {
        layers.retain(|layer| layer.area.encloses_something() && layer.bounds().area() > 0.0);
        limits::check(layers.len() as u64, "filled paths", limits::PATHS)?;
        let bounds = union_of(layers.iter().map(Layer::bounds)).context(nothing)?;
        Ok(Self { layers, bounds })
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Moves the middle of its bounds to the origin, and scales it.
    pub fn centered(mut self, scale: f64) -> Self {
        let transform = Affine::scale(scale) * Affine::translate(-self.bounds.center().to_vec2());
        for layer in &mut self.layers {
            for area in layer.clips.iter_mut().flatten().chain([&mut layer.area]) {
                area.path.apply_affine(transform);
            }
        }
        self.bounds = transform.transform_rect_bbox(self.bounds);
        self
    }

    /// Makes all of it one region, of no material of its own.
    pub fn forget_materials(&mut self) {
        self.layers
            .iter_mut()
            .for_each(|layer| layer.material = None);
    }

    /// The tolerance to work to: no coarser than shows the drawing's form, however small it is in
    /// the picture, and no finer than the largest picture needs.
    pub fn bounded(&self, tolerance: Tolerance) -> Tolerance {
        let size = self.bounds.size().max_side();
        Tolerance(tolerance.0.max(size / 65536.0).min(size / 100.0))
    }

    /// What shows of each material.
    pub fn regions(&self, tolerance: Tolerance) -> Result<Vec<(Option<u32>, Region)>> {
        let unit = self.bounds.size().max_side() / GRID;
        let (mut visible, mut covered) = (BTreeMap::<_, Paths64>::new(), Vec::new());
        let mut corners = 0;
        for layer in self.layers.iter().rev() {
            let polygons = fill(layer, tolerance, unit);
            corners += corner_count(&polygons);
            limits::check(
                corners,
                "or more corners in its outlines",
                limits::OUTLINE_CORNERS,
            )?;

            // Only polygons nearby are given to the clipper, or each layer would cost as much as all.
            let bounds = clipper::get_bounds_paths(&polygons);
            let near =
                covered.extract_if(.., |(other, _): &mut (Rect64, _)| other.intersects(&bounds));
            let near: Paths64 = near.map(|(_, polygon)| polygon).collect();
            let left = clipper::difference_64(&polygons, &near, FillRule::NonZero);
            visible.entry(layer.material).or_default().extend(left);
            let joined = clipper::union_64(&polygons, &near, FillRule::NonZero).into_iter();
            covered.extend(joined.map(|polygon| (clipper::get_bounds_path(&polygon), polygon)));
        }
        let regions = visible.into_iter().map(|(material, polygons)| {
            let merged = clipper::union_subjects_64(&polygons, FillRule::NonZero);
            (
                material,
                Region {
                    polygons: merged,
                    unit,
                },
            )
        });
        Ok(regions.filter(|(_, region)| !region.is_empty()).collect())
    }
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    pub fn corner_count(&self) -> u64 {
        corner_count(&self.polygons)
    }

    /// The contour lines of a bevel, evenly spaced: the last is its upper edge. One is enough unless
    /// a stroke is too thin for it. Those between then give that stroke a lower bevel of its own.
    pub fn insets(&self, bevel: f64, tolerance: Tolerance) -> Vec<Self> {
        const MOST: f64 = 4.0;
        // Less than a few steps would be lost in rounding, and more than the grid leaves nothing.
        let steps = (bevel / self.unit).clamp(64.0, GRID);
        let top = self.offset(-steps);
        let lost = clipper::difference_64(
            &self.polygons,
            &top.offset(1.01 * steps).polygons,
            FillRule::NonZero,
        );
        let has_thin_strokes = lost
            .iter()
            .any(|piece| clipper::area(piece) > steps * steps);
        let count = if has_thin_strokes {
            (bevel / (4.0 * tolerance.0)).clamp(1.0, MOST) as u32
        } else {
            1
        };
        let between =
            (1..count).map(|level| self.offset(-steps * f64::from(level) / f64::from(count)));
        between.chain([top]).collect()
    }

    /// Moves every edge outwards by this many steps of the grid.
    fn offset(&self, steps: f64) -> Self {
        /// A mitre is cut off when it is this many times as long as the offset.
        const MITER_LIMIT: f64 = 3.0;
        let (join, end) = (JoinType::Miter, EndType::Polygon);
        let polygons =
            clipper::inflate_paths_64(&self.polygons, steps, join, end, MITER_LIMIT, 0.0);
        Self { polygons, ..*self }
    }

    /// The polygons, with their corners in steps of [`unit`](Self::unit).
    pub fn polygons(&self) -> &Paths64 {
        &self.polygons
    }

    pub fn unit(&self) -> f64 {
        self.unit
    }
}

fn corner_count(polygons: &Paths64) -> u64 {
    polygons.iter().map(|polygon| polygon.len() as u64).sum()
}

fn union_of(rectangles: impl Iterator<Item = Rect>) -> Option<Rect> {
    rectangles.reduce(|union, other| union.union(other))
}

fn fill(layer: &Layer, tolerance: Tolerance, unit: f64) -> Paths64 {
    let inside =
        |area: &Area| clipper::union_subjects_64(&flatten(&area.path, tolerance, unit), area.rule);
    layer
        .clips
        .iter()
        .fold(inside(&layer.area), |polygons, areas| {
            let clip = areas.iter().flat_map(inside).collect();
            clipper::intersect_64(&polygons, &clip, FillRule::NonZero)
        })
}

fn flatten(path: &BezPath, tolerance: Tolerance, unit: f64) -> Paths64 {
    // A clip may reach far beyond the drawing, and the clipper multiplies coordinates.
    let steps = |length: f64| (length / unit).clamp(-1e15, 1e15).round() as i64;
    let on_grid = |point: Point| Point64::new(steps(point.x), steps(point.y));
    let mut polygons = Paths64::new();
    for (index, element) in path.iter().enumerate() {
        if let PathEl::MoveTo(start) = element {
            polygons.push(vec![on_grid(start)]);
        } else if let (Some(segment), Some(polygon)) = (path.get_seg(index), polygons.last_mut()) {
            // A tight curve gets more chords than its outline needs, so that it can be told from a
            // corner and is shaded as round.
            let size = segment.bounding_box().size().max_side();
            let error = (0.04 * size)
                .clamp(tolerance.0 / 4.0, tolerance.0)
                .max(1e-6 * size);
            let curve = [PathEl::MoveTo(segment.start()), segment.as_path_el()];
            kurbo::flatten(curve, error, |chord| {
                if let PathEl::LineTo(end) = chord {
                    polygon.push(on_grid(end));
                }
            });
        }
    }
    polygons
}

//! A closed shape whose numbers are checked and whose files are read, at no particular fineness.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::drawing::{Drawing, Region};
use super::extrude::extrude;
use super::round;
use super::solid::{Solid, bounds};
use super::tolerance::{Ball, Tolerance};
use crate::limits;

pub enum Blueprint {
    Torus {
        center: DVec3,
        axis: DVec3,
        major: f64,
        minor: f64,
    },
    /// Also a sphere and a plain box.
    RoundedBox {
        center: DVec3,
        half_size: DVec3,
        round: f64,
    },
    Cylinder {
        base: DVec3,
        top: DVec3,
        radius: f64,
    },
    Cone {
        base: DVec3,
        apex: DVec3,
        radius: f64,
    },
    Extrusion {
        drawing: Drawing,
        depth: f64,
        bevel: f64,
    },
    Mesh(Solid),
}

impl Blueprint {
    pub fn ball(&self) -> Ball {
        let (center, radius) = match *self {
            Self::Torus {
                center,
                major,
                minor,
                ..
            } => (center, major + minor),
            Self::RoundedBox {
                center,
                half_size,
                round,
            } => (center, (half_size - round).length() + round),
            Self::Cylinder { base, top, radius }
            | Self::Cone {
                base,
                apex: top,
                radius,
            } => (base.midpoint(top), radius.hypot(base.distance(top) / 2.0)),
            Self::Extrusion {
                ref drawing, depth, ..
            } => {
                let size = drawing.bounds().size();
                (
                    DVec3::ZERO,
                    DVec3::new(size.width, size.height, depth).length() / 2.0,
                )
            }
            Self::Mesh(ref solid) => {
                let [min, max] = bounds(std::slice::from_ref(solid));
                (min.midpoint(max), min.distance(max) / 2.0)
            }
        };
        Ball { center, radius }
    }

    /// One solid, or for a drawing one for each colour.
    pub fn tessellate(self, tolerance: Tolerance) -> Result<Vec<Solid>> {
        Ok(vec![match self {
            Self::Torus {
                center,
                axis,
                major,
                minor,
            } => round::torus(center, axis, major, minor, tolerance),
            Self::RoundedBox {
                center,
                half_size,
                round,
            } => round::rounded_box(center, half_size, round, tolerance),
            Self::Cylinder { base, top, radius } => round::cylinder(base, top, radius, tolerance),
            Self::Cone { base, apex, radius } => round::cone(base, apex, radius, tolerance),
            Self::Extrusion {
                drawing,
                depth,
                bevel,
            } => {
                return extrude_drawing(&drawing, depth, bevel, drawing.bounded(tolerance));
            }
            Self::Mesh(solid) => solid,
        }])
    }
}

fn extrude_drawing(
    drawing: &Drawing,
    depth: f64,
    bevel: f64,
    tolerance: Tolerance,
) -> Result<Vec<Solid>> {
    let (mut solids, mut corners, mut has_front) = (Vec::new(), 0, false);
    for (material, region) in drawing.regions(tolerance)? {
        let insets = if bevel > 0.0 {
            region.insets(bevel, tolerance)
        } else {
            Vec::new()
        };
        corners += insets
            .iter()
            .chain([&region])
            .map(Region::corner_count)
            .sum::<u64>();
        limits::check(
            corners,
            "or more corners in its outlines and bevels",
            limits::OUTLINE_CORNERS,
        )?;
        has_front |= insets.last().is_none_or(|inset| !inset.is_empty());
        solids.push(extrude(&region, &insets, depth, bevel, tolerance)?.with_material(material));
    }
    ensure!(!solids.is_empty(), "its paths enclose no area");
    ensure!(
        has_front,
        "bevel leaves nothing of the front: it must be less than half the width of a stroke"
    );
    Ok(solids)
}

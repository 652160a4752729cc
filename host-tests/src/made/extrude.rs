//! Drawing a flat region out into a solid, with a bevel along its edges.
//!
//! The region's outline and its insets are triangulated together, and each vertex is raised to the
//! height of its contour line. Walls run from the outline to the mirrored back. So the solid is closed
//! whatever an inset does: it may split, lose holes or vanish from a thin stroke.

use anyhow::{Context, Result};
use clipper2_rust::{self as clipper, Path64, Point64, PointInPolygonResult};
use glam::{DAffine3, DVec2, DVec3};
use kurbo::{Line, ParamCurveNearest, Point};
use spade::handles::{DirectedEdgeHandle, FixedVertexHandle, VertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::drawing::Region;
use super::solid::{Solid, Vertex, face_normal};
use super::tolerance::Tolerance;

/// A turn of more than this many degrees is a corner, however short its sides.
const SHARPEST_CURVE: f64 = 40.0;

type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>>;
type Edge<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;
type Corner<'a> = VertexHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;

/// The outline and the insets, triangulated.
struct Plan {
    mesh: Mesh,
    /// For each face, how many polygons are around it: 0 outside, 1 within the outline, and so on.
    windings: Vec<i32>,
    unit: f64,
}

/// The solid from `-depth / 2` to `depth / 2` along z. With a bevel, `insets` are its contour lines.
pub fn extrude(
    region: &Region,
    insets: &[Region],
    depth: f64,
    bevel: f64,
    tolerance: Tolerance,
) -> Result<Solid> {
    let plan = Plan::new(region, insets)?;
    // Some wall is kept, or a stroke that is too thin for the bevel would have no thickness.
    let rim = (depth / 2.0 - bevel).max(depth / 1000.0);
    let on_front = |corner: Corner| {
        let windings = corner.out_edges().map(|edge| plan.winding_left_of(edge));
        let level = f64::from(windings.min().unwrap_or(0).max(0)) / insets.len().max(1) as f64;
        plan.position(corner)
            .extend(rim + (depth / 2.0 - rim) * level)
    };
    let positions: Vec<_> = plan.mesh.vertices().map(on_front).collect();
    let curves = plan
        .mesh
        .vertices()
        .map(|corner| plan.curve_normal(corner, tolerance));
    let curves: Vec<_> = curves.collect();

    let mut solid = Solid::default();
    for face in plan
        .mesh
        .inner_faces()
        .filter(|face| plan.windings[face.index()] > 0)
    {
        let corners = face.vertices().map(|corner| corner.index());
        let flat = face_normal(corners.map(|corner| positions[corner]));
        solid.add_triangle(corners.map(|corner| {
            let sloped = curves[corner].map(|outwards| outwards.extend(1.0).normalize());
            vertex(positions[corner], sloped, flat)
        }));
    }
    let mirror = DVec3::new(1.0, 1.0, -1.0);
    let back = solid.clone().transformed(DAffine3::from_scale(mirror));
    solid.facets.extend(back.facets);

    for edge in plan.mesh.directed_edges() {
        if plan.winding_left_of(edge) > 0 && plan.winding_left_of(edge.rev()) <= 0 {
            let flat = -plan.along(edge).perp().normalize().extend(0.0);
            let [from, to] = edge.vertices().map(|corner| corner.index());
            let corners = [
                (from, mirror),
                (to, mirror),
                (to, DVec3::ONE),
                (from, DVec3::ONE),
            ];
            solid.add_quad(corners.map(|(corner, side)| {
                let upright = curves[corner].map(|outwards| outwards.extend(0.0));
                vertex(positions[corner] * side, upright, flat)
            }));
        }
    }
    Ok(solid)
}

/// A vertex takes the normal of its curve only in the facets that belong to that curved surface.
fn vertex(position: DVec3, curved: Option<DVec3>, flat: DVec3) -> Vertex {
    let belongs = |normal: &DVec3| normal.dot(flat) > SHARPEST_CURVE.to_radians().cos();
    Vertex {
        position,
        normal: curved.filter(belongs).unwrap_or(flat),
    }
}

impl Plan {
    fn new(region: &Region, insets: &[Region]) -> Result<Self> {
        let mut mesh = Mesh::new();
        let polygons: Vec<_> = [region]
            .into_iter()
            .chain(insets)
            .flat_map(Region::polygons)
            .collect();
        let mut sides = Vec::new();
        for polygon in &polygons {
            let points = polygon
                .iter()
                .map(|point| Point2::new(point.x as f64, point.y as f64));
            let ring: Vec<_> = points
                .map(|point| mesh.insert(point))
                .collect::<Result<_, _>>()?;
            sides.extend(
                ring.iter()
                    .zip(ring.iter().cycle().skip(1))
                    .map(|(&from, &to)| [from, to]),
            );
        }
        constrain(&mut mesh, sides)?;
        let windings = windings(&mesh, &polygons);
        Ok(Self {
            mesh,
            windings,
            unit: region.unit(),
        })
    }

    fn winding_left_of(&self, edge: Edge) -> i32 {
        self.windings[edge.face().index()]
    }

    fn position(&self, corner: Corner) -> DVec2 {
        let Point2 { x, y } = corner.position();
        DVec2::new(x, y) * self.unit
    }

    fn along(&self, edge: Edge) -> DVec2 {
        self.position(edge.to()) - self.position(edge.from())
    }

    /// The outward normal where two chords of a curve meet, and `None` at a true corner.
    fn curve_normal(&self, corner: Corner, tolerance: Tolerance) -> Option<DVec2> {
        let is_side = |edge: &Edge| self.winding_left_of(*edge) > self.winding_left_of(edge.rev());
        let arriving = self.along(corner.out_edges().map(|edge| edge.rev()).find(is_side)?);
        let leaving = self.along(corner.out_edges().find(is_side)?);
        let turn = arriving.angle_to(leaving).abs();
        // A chord of this length lies so far from an arc that turns this much along it.
        let sagitta = arriving.length().min(leaving.length()) * turn / 8.0;
        let is_curve = turn < SHARPEST_CURVE.to_radians() && sagitta < 2.0 * tolerance.0;
        // The longer side counts for more, so that a straight side stays flat where a curve begins.
        is_curve.then(|| -(arriving + leaving).perp().normalize())
    }
}

/// Makes each of `sides` an edge of the mesh. Where a corner touches another side, rounding to the
/// grid may have pushed it just across; that side is then led through the corner.
fn constrain(mesh: &mut Mesh, mut sides: Vec<[FixedVertexHandle; 2]>) -> Result<()> {
    let mut detours_left = 4 * sides.len();
    while let Some(side @ [from, to]) = sides.pop() {
        if from == to {
            continue;
        }
        let Some(crossed) = mesh.get_conflicting_edges_between_vertices(from, to).next() else {
            mesh.add_constraint(from, to);
            continue;
        };
        let other = crossed.vertices().map(|corner| corner.fix());
        let crossed = crossed.fix().as_undirected();
        let point = |corner| {
            let Point2 { x, y } = mesh.vertex(corner).position();
            Point::new(x, y)
        };
        let gap = |&(corner, [a, b], _): &(_, [_; 2], _)| {
            Line::new(point(a), point(b))
                .nearest(point(corner), 0.0)
                .distance_sq
        };
        let choices = [
            (from, other, side),
            (to, other, side),
            (other[0], side, other),
            (other[1], side, other),
        ];
        let nearer = |best, choice| {
            if gap(&choice) < gap(&best) {
                choice
            } else {
                best
            }
        };
        let (corner, [a, b], straight) = choices.into_iter().fold(choices[0], nearer);
        mesh.remove_constraint_edge(crossed);
        sides.extend([straight, [a, corner], [corner, b]]);
        detours_left = detours_left
            .checked_sub(1)
            .context("its paths are too tangled")?;
    }
    Ok(())
}

/// The polygons divide the faces into patches. Each patch is judged by a point in its largest face,
/// which lies clear of the slivers that rounding leaves along the polygons.
fn windings(mesh: &Mesh, polygons: &[&Path64]) -> Vec<i32> {
    let summary = |polygon: &&Path64| {
        (
            clipper::get_bounds_path(polygon),
            if clipper::is_positive(polygon) { 1 } else { -1 },
        )
    };
    let summaries: Vec<_> = polygons.iter().map(summary).collect();
    let winding_at = |point: Point64| -> i32 {
        let around = polygons
            .iter()
            .zip(&summaries)
            .filter(|(polygon, (bounds, _))| {
                bounds.contains_point(&point)
                    && clipper::point_in_polygon(point, polygon) == PointInPolygonResult::IsInside
            });
        around.map(|(_, (_, turn))| turn).sum()
    };

    let mut faces: Vec<_> = mesh.inner_faces().collect();
    faces.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut windings = vec![None; mesh.num_all_faces()];
    for largest in faces {
        if windings[largest.index()].is_some() {
            continue;
        }
        let Point2 { x, y } = largest.center();
        let winding = winding_at(Point64::new(x.round() as i64, y.round() as i64));
        let mut patch = vec![largest];
        while let Some(face) = patch.pop() {
            if windings[face.index()].replace(winding).is_none() {
                let open = face
                    .adjacent_edges()
                    .into_iter()
                    .filter(|edge| !edge.is_constraint_edge());
                patch.extend(open.filter_map(|edge| edge.rev().face().as_inner()));
            }
        }
    }
    windings
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}

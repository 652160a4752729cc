//! Drawing a flat region out into a solid, with a bevel along its edges.
//!
//! The region's outline and its insets are triangulated together, and each vertex is raised to the
//! height of its contour line. Walls run from the outline to the mirrored back. So the solid is closed
//! whatever an inset does: it may split, lose holes or vanish from a thin stroke.

use anyhow::Result;
use glam::{DAffine3, DVec2, DVec3};
use spade::handles::{DirectedEdgeHandle, FixedVertexHandle, VertexHandle};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::drawing::Region;
use super::solid::{Solid, Vertex, face_normal};
use super::tolerance::Tolerance;

/// A turn of more than this many degrees is a corner, however short its sides.
const SHARPEST_CURVE: f64 = 40.0;

/// Each directed edge holds the number of polygons that run along it, less those that run against.
type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>, i32>;
type Edge<'a> = DirectedEdgeHandle<'a, Point2<f64>, i32, CdtEdge<()>, ()>;
type Corner<'a> = VertexHandle<'a, Point2<f64>, i32, CdtEdge<()>, ()>;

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
        let polygons = [region]
            .into_iter()
            .chain(insets)
            .flat_map(Region::polygons);
        let mut rings: Vec<Vec<FixedVertexHandle>> = Vec::new();
        for polygon in polygons {
            let points = polygon
                .iter()
                .map(|point| Point2::new(point.x as f64, point.y as f64));
            rings.push(
                points
                    .map(|point| mesh.insert(point))
                    .collect::<Result<_, _>>()?,
            );
        }
        for ring in rings {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                for edge in mesh.add_constraint_and_split(from, to, |crossing| crossing) {
                    *mesh.directed_edge_data_mut(edge) += 1;
                    *mesh.directed_edge_data_mut(edge.rev()) -= 1;
                }
            }
        }
        let windings = windings(&mesh);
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

/// Floods the faces from the outside, counting the polygons that are crossed on the way.
fn windings(mesh: &Mesh) -> Vec<i32> {
    let mut windings = vec![None; mesh.num_all_faces()];
    windings[mesh.outer_face().index()] = Some(0);
    let mut entries: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), 0)).collect();
    while let Some((entry, outside)) = entries.pop() {
        let winding = &mut windings[entry.face().index()];
        if winding.is_none() {
            let inside = *winding.insert(outside + entry.data());
            entries.extend([entry.next(), entry.prev()].map(|edge| (edge.rev(), inside)));
        }
    }
    windings
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}

//! A closed surface of triangles, in double precision while it is worked on.

use glam::{DAffine3, DVec3};

use crate::model::{Paint, Triangle};
use crate::scene_file::Triple;

pub fn vector(triple: Triple) -> DVec3 {
    triple.map(f64::from).into()
}

/// A point of a surface, with the unit normal there.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
}

/// A triangle, counter-clockwise from outside.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub vertices: [Vertex; 3],
    /// As in [`Triangle::material`].
    pub material: Option<u32>,
    pub paints: [Paint; 3],
}

/// Facets that enclose a volume. Neighbours have exactly the same positions at the ends of the
/// edge that they share.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    pub facets: Vec<Facet>,
}

/// The unit normal of the plane through three points, or zero if they lie on a line.
pub fn face_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

impl Facet {
    pub fn positions(&self) -> [DVec3; 3] {
        self.vertices.map(|vertex| vertex.position)
    }

    pub fn from_triangle(triangle: Triangle) -> Self {
        let positions = triangle.corners.map(vector);
        let flat = face_normal(positions);
        let vertices = [0, 1, 2].map(|corner| Vertex {
            position: positions[corner],
            normal: triangle
                .normals
                .map_or(flat, |normals| vector(normals[corner]).normalize_or(flat)),
        });
        Self {
            vertices,
            material: triangle.material,
            paints: triangle.paints,
        }
    }

    /// Leaves the facet to the material of the object that shows it.
    pub fn strip(&mut self) {
        (self.material, self.paints) = Default::default();
    }

    fn turn_round(&mut self) {
        self.vertices.reverse();
        self.paints.reverse();
    }

    /// A facet whose normals are all alike becomes a flat triangle, which is smaller and faster.
    pub fn to_triangle(self) -> Triangle {
        let normals = self.vertices.map(|vertex| vertex.normal);
        let is_flat = normals
            .iter()
            .all(|normal| normal.abs_diff_eq(normals[0], 1e-4));
        let is_smooth = !is_flat && !normals.contains(&DVec3::ZERO);
        let triple = |vector: DVec3| vector.as_vec3().to_array();
        Triangle {
            corners: self.positions().map(triple),
            normals: is_smooth.then(|| normals.map(triple)),
            material: self.material,
            paints: self.paints,
        }
    }
}

/// The least and the greatest corner of the box around solids.
pub fn bounds(solids: &[Solid]) -> [DVec3; 2] {
    let facets = solids.iter().flat_map(|solid| &solid.facets);
    facets
        .flat_map(Facet::positions)
        .fold([DVec3::MAX, DVec3::MIN], |[min, max], at| {
            [min.min(at), max.max(at)]
        })
}

impl Solid {
    /// Adds a triangle, unless two of its corners are one, as they are at a pole.
    pub fn add_triangle(&mut self, vertices: [Vertex; 3]) {
        let [a, b, c] = vertices.map(|vertex| vertex.position);
        if a != b && b != c && c != a {
            self.facets.push(Facet {
                vertices,
                material: None,
                paints: Default::default(),
            });
        }
    }

    pub fn add_quad(&mut self, [a, b, c, d]: [Vertex; 4]) {
        self.add_triangle([a, b, c]);
        self.add_triangle([a, c, d]);
    }

    /// Joins two closed rings that run counter-clockwise, seen from above.
    pub fn add_band(&mut self, lower: &[Vertex], upper: &[Vertex]) {
        for this in 0..lower.len() {
            let next = (this + 1) % lower.len();
            self.add_quad([lower[this], lower[next], upper[next], upper[this]]);
        }
    }

    pub fn with_material(mut self, material: Option<u32>) -> Self {
        self.facets
            .iter_mut()
            .for_each(|facet| facet.material = material);
        self
    }

    pub fn transformed(mut self, transform: DAffine3) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        let mirrors = transform.matrix3.determinant() < 0.0;
        for facet in &mut self.facets {
            for vertex in &mut facet.vertices {
                vertex.position = transform.transform_point3(vertex.position);
                vertex.normal = (for_normals * vertex.normal).normalize_or_zero();
            }
            if mirrors {
                facet.turn_round();
            }
        }
        self
    }

    /// Turns the facets round if they face inwards, as those of some model files do.
    pub fn facing_outwards(mut self) -> Self {
        let volumes = self.facets.iter().map(|facet| {
            let [a, b, c] = facet.positions();
            a.dot(b.cross(c))
        });
        if volumes.sum::<f64>() < 0.0 {
            self.facets.iter_mut().for_each(Facet::turn_round);
        }
        self
    }
}

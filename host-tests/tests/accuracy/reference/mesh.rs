//! OBJ models, with their normals, colours and textures.

use std::path::Path;

use glam::{DVec2, DVec3, Vec2};

use super::shapes::{self, Surface};
use super::texture::{Texture, from_srgb};
use super::{Ray, vector};

/// Faces are taken in clusters of this many, most of which a ray passes at a distance.
const CLUSTER: usize = 48;

pub struct Mesh {
    /// Each with the corners of the box around it.
    clusters: Vec<([DVec3; 2], Vec<Face>)>,
    /// `Kd` and `map_Kd` of each material.
    paints: Vec<(DVec3, Option<Texture>)>,
}

pub struct Face {
    surface: Surface,
    corners: [DVec3; 3],
    normals: Option<[DVec3; 3]>,
    colors: Option<[DVec3; 3]>,
    /// With v = 0 at the bottom of the picture.
    coordinates: Option<[DVec2; 3]>,
    paint: Option<usize>,
}

impl Mesh {
    pub fn load(file: &Path) -> Self {
        let (models, materials) = tobj::load_obj(file, &tobj::GPU_LOAD_OPTIONS).expect("an OBJ");
        let paint = |material: &tobj::Material| {
            let texture = material.diffuse_texture.as_ref();
            (
                material.diffuse.map_or(DVec3::ONE, vector),
                texture.map(|name| Texture::load(&file.with_file_name(name))),
            )
        };
        let faces = models.iter().flat_map(|tobj::Model { mesh, .. }| {
            let (faces, _) = mesh.indices.as_chunks();
            faces.iter().map(|&indices| Face::new(mesh, indices))
        });
        let mut clusters = Vec::new();
        cluster(faces.collect(), &mut clusters);
        Self {
            clusters,
            paints: materials.iter().flatten().map(paint).collect(),
        }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        shapes::around(self.clusters.iter().flat_map(|(corners, _)| *corners))
    }

    /// Reports each face ahead of the ray, after its distance and its normal.
    pub fn cross<'a>(&'a self, ray: Ray, mut report: impl FnMut(f64, DVec3, &'a Face)) {
        for (bounds, faces) in &self.clusters {
            if shapes::passes_near(*bounds, ray) {
                for face in faces {
                    (face.surface).cross(ray, |distance, normal| report(distance, normal, face));
                }
            }
        }
    }

    /// The colour that the file gives to a point of a face.
    pub fn color(&self, face: &Face, point: DVec3, slip: f64) -> DVec3 {
        let paint = match (face.paint.map(|it| &self.paints[it]), face.coordinates) {
            (Some((_, Some(texture))), Some(coordinates)) => {
                let place = face.blend(coordinates.map(|it| it.extend(0.0)), point);
                texture.at(DVec2::new(place.x, 1.0 - place.y), slip)
            }
            (Some((color, _)), _) => *color,
            (None, _) => DVec3::ONE,
        };
        paint * (face.colors).map_or(DVec3::ONE, |colors| face.blend(colors, point))
    }
}

/// Halves `faces` across their longest side until each part is a cluster.
fn cluster(mut faces: Vec<Face>, clusters: &mut Vec<([DVec3; 2], Vec<Face>)>) {
    let [low, high] = shapes::around(faces.iter().flat_map(|face| face.corners));
    if faces.len() <= CLUSTER {
        return clusters.push(([low, high], faces));
    }
    let axis = (high - low).max_position();
    faces.sort_by(|a, b| a.corners[0][axis].total_cmp(&b.corners[0][axis]));
    cluster(faces.split_off(faces.len() / 2), clusters);
    cluster(faces, clusters);
}

impl Face {
    fn new(mesh: &tobj::Mesh, indices: [u32; 3]) -> Self {
        fn at_corners<const N: usize>(values: &[f32], indices: [u32; 3]) -> Option<[[f32; N]; 3]> {
            let (values, _) = values.as_chunks();
            (!values.is_empty()).then(|| indices.map(|index| values[index as usize]))
        }
        let vectors = |values| at_corners(values, indices).map(|triples| triples.map(vector));
        let corners = vectors(&mesh.positions).expect("a face has corners");
        Self {
            surface: shapes::triangle(corners),
            corners,
            normals: vectors(&mesh.normals).map(|normals| normals.map(DVec3::normalize)),
            colors: vectors(&mesh.vertex_color).map(|colors| colors.map(from_srgb)),
            coordinates: at_corners(&mesh.texcoords, indices)
                .map(|pairs| pairs.map(|pair| Vec2::from(pair).as_dvec2())),
            paint: mesh.material_id,
        }
    }

    /// The normal that a point is shaded with, of any length, if the face is smooth.
    pub fn smooth_normal(&self, point: DVec3) -> Option<DVec3> {
        Some(self.blend(self.normals?, point))
    }

    /// The way from a point of a smooth face to the curved surface that its normals describe, on
    /// the side that `toward` points to. Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems
    /// II (2021), chapter 4.
    pub fn bulge(&self, point: DVec3, toward: DVec3) -> Option<DVec3> {
        let normals = self.normals?;
        let ways = [0, 1, 2].map(|corner| {
            let normal = normals[corner] * normals[corner].dot(toward).signum();
            normal * (self.corners[corner] - point).dot(normal).max(0.0)
        });
        Some(self.blend(ways, point))
    }

    /// Weighs the value at each corner by the area between the point and the opposite edge.
    fn blend(&self, values: [DVec3; 3], point: DVec3) -> DVec3 {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        let [u, v, w] = [b.cross(c), c.cross(a), a.cross(b)].map(DVec3::length);
        (values[0] * u + values[1] * v + values[2] * w) / (u + v + w)
    }
}

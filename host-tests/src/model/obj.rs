//! Wavefront OBJ files. `tobj` reads them, once they are tidied into the dialect that it knows.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use tobj::LoadError;

use super::wavefront::{split_keyword, statements};
use super::{Model, Triangle, check_triangle_count, is_finite, mtl};
use crate::scene_file::{Color, Material, Triple};
use crate::{input, limits};

/// `tobj` holds about 100 bytes for each face of the group that it is reading.
const FACES_PER_GROUP: usize = 1 << 14;

/// Reads an OBJ file whose material files are in `folder`.
pub fn parse(bytes: Vec<u8>, folder: &Path) -> Result<Model> {
    let text = input::text(&bytes);
    let (triangle_count, material_files) = survey(&text, folder)?;
    let colors = mtl::colors_in(&material_files)?;
    let tidy = tidy(&text);
    drop(text);
    drop(bytes);

    let options = tobj::LoadOptions {
        single_index: true,
        ..Default::default()
    };
    let mut unread = tidy.as_bytes();
    let (groups, materials) = tobj::load_obj_buf(&mut unread, &options, |_| {
        tobj::load_mtl_buf(&mut colors.as_bytes())
    })
    .map_err(|error| explain(error, &tidy[..tidy.len() - unread.len()]))?;
    let materials = materials?;

    let mut model = Model {
        triangles: Vec::with_capacity(triangle_count),
        materials: Vec::new(),
        material_files,
    };
    let mut color_of = Vec::new();
    for material in materials {
        color_of.push(material.diffuse.map(|_| model.materials.len() as u32));
        let matte = |color| Material {
            color: Color(color),
            ..Material::DEFAULT
        };
        model.materials.extend(material.diffuse.map(matte));
    }
    for tobj::Model { mesh, .. } in groups {
        let color = mesh.material_id.and_then(|id| color_of[id]);
        add_faces(&mesh, color, &mut model.triangles);
    }
    Ok(model)
}

/// Counts the triangles and lists the material files, before any memory is spent on the model.
fn survey(text: &str, folder: &Path) -> Result<(usize, Vec<PathBuf>)> {
    let (mut triangles, mut material_files) = (0, Vec::new());
    for (line, statement) in statements(text) {
        match split_keyword(&statement) {
            ("f", corners) => {
                let (count, limit) = (
                    corners.split_ascii_whitespace().count(),
                    limits::POLYGON_CORNERS,
                );
                ensure!(
                    count >= 3,
                    "line {line}: the face `{statement}` is truncated"
                );
                ensure!(
                    count <= limit,
                    "line {line}: a face has {count} corners, and the limit is {limit}"
                );
                triangles += count - 2;
            }
            ("mtllib", names) => material_files.extend(mtl::files_named(names, folder)),
            _ => {}
        }
    }
    check_triangle_count(triangles)?;
    material_files.sort();
    material_files.dedup();
    Ok((triangles, material_files))
}

/// Keeps the statements that matter. Material names get a prefix, so that none is empty.
///
/// Smooth and flat faces go in separate groups, since `tobj` loses track of normals in a mix.
fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    tidy += "mtllib all\n";
    let (mut faces_in_group, mut group_is_smooth) = (0, false);
    for (_, statement) in statements(text) {
        match split_keyword(&statement) {
            // Some scanners add a colour, of three or four numbers.
            ("v", numbers) => {
                tidy += "v";
                tidy.extend(
                    numbers
                        .split_ascii_whitespace()
                        .take(3)
                        .flat_map(|number| [" ", number]),
                );
            }
            ("vn", _) => tidy += &statement,
            ("f", corners) => {
                let is_smooth = corners.bytes().filter(|&byte| byte == b'/').count() >= 6
                    && !corners.ends_with('/');
                if faces_in_group == FACES_PER_GROUP || is_smooth != group_is_smooth {
                    tidy += "g\n";
                    (faces_in_group, group_is_smooth) = (0, is_smooth);
                }
                faces_in_group += 1;
                tidy += &statement;
            }
            ("usemtl", name) => tidy.extend(["usemtl :", name]),
            _ => continue,
        }
        tidy += "\n";
    }
    tidy
}

/// Says what is wrong, given the tidied text that `tobj` had read when it failed.
fn explain(error: LoadError, read: &str) -> anyhow::Error {
    let statement = read.lines().next_back().unwrap_or_default();
    match error {
        LoadError::FaceVertexOutOfBounds => anyhow!("a face has a vertex index out of range"),
        LoadError::FaceNormalOutOfBounds => anyhow!("a face has a normal index out of range"),
        _ => anyhow!("`{statement}` is truncated or malformed ({error})"),
    }
}

fn add_faces(mesh: &tobj::Mesh, color: Option<u32>, triangles: &mut Vec<Triangle>) {
    let positions: &[Triple] = mesh.positions.as_chunks().0;
    let normals: &[Triple] = mesh.normals.as_chunks().0;
    let mut add = |indices: [u32; 3]| {
        let pick = |from: &[Triple]| indices.map(|index| from[index as usize]);
        let normals = (normals.len() == positions.len()).then(|| pick(normals));
        let is_direction = |normal: &Triple| is_finite(normal) && *normal != [0.0; 3];
        triangles.push(Triangle {
            corners: pick(positions),
            normals: normals.filter(|normals| normals.iter().all(is_direction)),
            material: color,
        });
    };

    // `tobj` lists no corner counts if every face is a triangle.
    let mut corner_counts = mesh.face_arities.iter();
    let mut rest = &mesh.indices[..];
    while let Some(face) = rest.split_off(..corner_counts.next().map_or(3, |&count| count as usize))
    {
        if let &[a, b, c] = face {
            add([a, b, c]);
        } else {
            let outline: Vec<_> = face
                .iter()
                .map(|&index| positions[index as usize].map(f64::from))
                .collect();
            for triangle in triangulate(&outline).as_chunks::<3>().0 {
                add(triangle.map(|corner| face[corner]));
            }
        }
    }
}

/// Indices into `outline`, three for each triangle.
fn triangulate(outline: &[[f64; 3]]) -> Vec<usize> {
    let fan = (2..outline.len()).map(|corner| [0, corner - 1, corner]);
    let mut flat = Vec::new();
    let runs_clockwise = |corners: [usize; 3], flat: &[[f64; 2]]| {
        let [a, b, c] = corners.map(|corner| flat[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0])
    };
    // A fan would fill in the notches of a concave polygon, such as a letter of a logo. It then
    // has a triangle that runs the wrong way round.
    if project3d_to_2d(outline, outline.len(), &mut flat)
        && fan.clone().any(|corners| runs_clockwise(corners, &flat))
    {
        let mut indices = Vec::new();
        Earcut::new().earcut(flat, &[], &mut indices);
        return indices;
    }
    fan.flatten().collect()
}

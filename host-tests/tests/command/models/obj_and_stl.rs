//! OBJ and STL files as tools really write them, and as they get damaged.

use std::fs;

use embedded_raytracer_host::model::{Model, Triangle};
use embedded_raytracer_host::scene_file::Color;

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const FACET: &str = "facet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n endloop\nendfacet\n";

/// Writes the files side by side and loads the first.
fn load_all(files: &[(&str, &[u8])]) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    Model::load(&folder.path().join(files[0].0)).map_err(|error| format!("{error:#}"))
}

fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Model, String> {
    load_all(&[(name, content.as_ref())])
}

fn corners(model: Result<Model, String>) -> Vec<[[f32; 3]; 3]> {
    model
        .unwrap()
        .triangles()
        .map(|triangle| triangle.corners)
        .collect()
}

fn binary_stl(comment: &str, promised: u32, facets: &[[[f32; 3]; 3]]) -> Vec<u8> {
    let mut bytes = format!("{comment:80}").into_bytes();
    bytes.extend(promised.to_le_bytes());
    for facet in facets {
        bytes.extend([0; 12]);
        bytes.extend(
            facet
                .as_flattened()
                .iter()
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend([0; 2]);
    }
    bytes
}

/// The area of a triangle in the xy plane; negative if it faces away from +z.
fn signed_area(triangle: &Triangle) -> f32 {
    let [a, b, c] = triangle.corners;
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
}

#[test]
fn every_spelling_of_an_obj_triangle_gives_that_triangle() {
    let faces = [
        "f 1 2 3",
        "f -3 -2 -1\n",
        "vt 0.5\nf 1/1 2/1 3/1\n",
        "vn 0 0 1\nf 1//1 2//1 3//1\n",
        "vt 0 0\nvn 0 0 1\nf 1/1/1 2/-1/-1 3/1/1\n",
        "f\t1  2\t3 # a comment\n",
        "f 1 2 \\\n 3\n",
        "vn -nan(ind) -1.#IND00 nan\nf 1//1 2//1 3//1\n",
        "mtllib missing.mtl\nusemtl\no thing\ng part\ns off\nl 1 2\nf 1 2 3\n",
        "f 1 2 3\nf 1 1 2\nv 2 0 0\nf 1 2 4\n",
    ];
    for face in faces {
        let text = format!("{VERTICES}{face}");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let latin1 = [b"# caf\xe9\n", text.as_bytes()].concat();
        for bytes in [text.into_bytes(), windows.into_bytes(), latin1] {
            assert_eq!(corners(load("A.OBJ", bytes)), [CORNERS], "{face}");
        }
    }
    let scanned = VERTICES.replace('\n', " 0.1 0.2 0.3 1\n") + "f 1 2 3\n";
    assert_eq!(corners(load("a.obj", scanned)), [CORNERS]);
}

#[test]
fn a_concave_polygon_keeps_its_notch_and_its_facing() {
    // An L of three unit squares. A fan from its first corner would cover the notch.
    let outline = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n";
    for (face, facing) in [("f 1 2 3 4 5 6", 1.0), ("f 1 6 5 4 3 2", -1.0)] {
        let model = load("l.obj", format!("{outline}{face}")).unwrap();
        let areas = model.triangles().map(|face| facing * signed_area(&face));
        assert!(areas.clone().all(|area| area > 0.0));
        assert_eq!(areas.sum::<f32>(), 3.0);
    }
}

#[test]
fn only_faces_with_usable_normals_are_smooth() {
    let faces = "vn 0 0 2\nvn 0 0 0\nf 1 2 3\nf 1//1 2//1 3//1\nf 1 2 3\nf 1//2 2//2 3//2\n";
    let model = load("a.obj", format!("{VERTICES}{faces}")).unwrap();
    let normals: Vec<_> = model.triangles().map(|face| face.normals).collect();
    assert_eq!(normals, [None, Some([[0.0, 0.0, 2.0]; 3]), None, None]);
}

#[test]
fn faces_take_their_colours_from_the_material_file() {
    let faces = "f 1 2 3\nusemtl Material #2\nf 1 2 3\nusemtl Material #1\nf 1 2 3\nusemtl other\nf 1 2 3\n";
    let obj = format!("mtllib my colours.mtl\n{VERTICES}{faces}");
    let mtl =
        "newmtl Material #1\r\n\tKd 1 0 0.5\r\nKs 0\r\nnewmtl Material #2\r\nKd 0.25\r\nmap_Kd\r\n";
    let model = load_all(&[
        ("a.obj", obj.as_bytes()),
        ("my colours.mtl", mtl.as_bytes()),
    ])
    .unwrap();
    let colors = model
        .triangles()
        .map(|face| Some(model.material(face.material?).color));
    assert_eq!(
        colors.collect::<Vec<_>>(),
        [
            None,
            None,
            Some(Color([0.25; 3])),
            Some(Color([1.0, 0.0, 0.5]))
        ]
    );
}

#[test]
fn every_spelling_of_an_stl_triangle_gives_that_triangle() {
    let plain = format!("solid part\n{FACET}endsolid part\n");
    let files = [
        plain.clone().into_bytes(),
        plain.replace(" part", "").into_bytes(),
        plain.to_uppercase().replace('\n', "\r\n").into_bytes(),
        plain
            .replace("normal 0 0 0", "normal nan -1.#IND nan")
            .into_bytes(),
        format!("\u{feff}\n  solid empty\nendsolid\n{plain}").into_bytes(),
        plain.replace("endsolid part", "end solid").into_bytes(),
        format!("{plain}\x1a").into_bytes(),
        format!("{plain}\0\0").into_bytes(),
        binary_stl("written to a pipe", 0, &[CORNERS]),
        binary_stl("made by a tool", 1, &[CORNERS]),
        binary_stl("solid part\n", 1, &[CORNERS]),
        binary_stl("solid part", 2, &[CORNERS, [[1.0; 3]; 3]]),
    ];
    for (index, bytes) in files.into_iter().enumerate() {
        assert_eq!(corners(load("Part.STL", bytes)), [CORNERS], "file {index}");
    }
}

#[test]
fn an_stl_whose_facets_have_colours_gets_a_warning() {
    let mut bytes = binary_stl("", 2, &[CORNERS; 2]);
    let warning = |bytes: &[u8]| load("a.stl", bytes).unwrap().warning("a.stl".as_ref());
    assert_eq!(warning(&bytes), None);
    *bytes.last_mut().unwrap() = 0xfc;
    assert!(warning(&bytes).unwrap().contains("colours of facets"));
}

#[test]
fn a_damaged_model_gets_an_error_with_its_name_and_the_cause() {
    let obj = |rest: &str| format!("{VERTICES}{rest}").into_bytes();
    let cases = [
        ("a.obj", obj("f 1 2 4\n"), "index out of range"),
        ("a.obj", obj("f 0 1 2\n"), "index out of range"),
        ("a.obj", obj("f -1 -2 -9\n"), "index out of range"),
        (
            "a.obj",
            obj("vn 0 0 1\nf 1//1 2//1 3//2\n"),
            "normal index out of range",
        ),
        (
            "a.obj",
            obj("f 1 2 3\nf 1 2"),
            "line 5: the face `f 1 2` is truncated",
        ),
        ("a.obj", obj("f 1 2 3\nv 1 2"), "`v 1 2` is truncated"),
        ("a.obj", obj("v nan 0 0\nf 1 2 3 4\n"), "not finite"),
        ("a.obj", obj(""), "no face"),
        ("a.stl", binary_stl("solid", 2, &[CORNERS]), "truncated"),
        ("a.stl", binary_stl("", u32::MAX, &[]), "truncated"),
        ("a.stl", Vec::new(), "truncated"),
        (
            "a.stl",
            format!("solid a\n{FACET}").into_bytes(),
            "truncated",
        ),
        ("a.fbx", obj(""), ".glb, .gltf, .obj, .stl, .ply and .3mf"),
    ];
    for (name, bytes, cause) in cases {
        let error = load(name, bytes).unwrap_err();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

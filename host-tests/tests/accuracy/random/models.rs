//! Small models, written as OBJ files.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use embedded_raytracer_host::scene_file::Shape;
use glam::{DVec3, dvec3};
use image::RgbImage;

use super::{Placement, Stage};

/// The corners of a convex face, counter-clockwise from outside.
pub type Polygon = Vec<DVec3>;

pub fn block(min: DVec3, max: DVec3) -> Vec<Polygon> {
    let outline = [
        (min.x, min.z),
        (min.x, max.z),
        (max.x, max.z),
        (max.x, min.z),
    ];
    extruded(&outline, min.y, max.y)
}

/// An upright prism of six sides.
pub fn prism(radius: f64, bottom: f64, top: f64) -> Vec<Polygon> {
    let corner = |index| (TAU * f64::from(index) / 6.0).sin_cos();
    let outline = (0..6).map(corner).map(|(x, z)| (x * radius, z * radius));
    extruded(&Vec::from_iter(outline), bottom, top)
}

/// `outline` gives x and z, counter-clockwise from above.
fn extruded(outline: &[(f64, f64)], bottom: f64, top: f64) -> Vec<Polygon> {
    let [low, high] =
        [bottom, top].map(|y| Vec::from_iter(outline.iter().map(|&(x, z)| dvec3(x, y, z))));
    let side = |index| {
        let next = (index + 1) % outline.len();
        vec![low[index], low[next], high[next], high[index]]
    };
    let caps = [high.clone(), low.iter().rev().copied().collect()];
    (0..outline.len()).map(side).chain(caps).collect()
}

/// Gives each face a twin that is wound the other way.
pub fn two_sided(faces: Vec<Polygon>) -> Vec<Polygon> {
    let twins = |face: Polygon| [face.iter().rev().copied().collect(), face];
    faces.into_iter().flat_map(twins).collect()
}

/// The OBJ text of flat faces.
pub fn text(faces: &[Polygon], place: Placement) -> String {
    let mut text = String::new();
    for face in faces {
        for [x, y, z] in face.iter().map(|&corner| place.point(corner)) {
            writeln!(text, "v {x} {y} {z}").expect("a string grows");
        }
        let indices = (1..=face.len()).rev().map(|back| format!(" -{back}"));
        writeln!(text, "f{}", String::from_iter(indices)).expect("a string grows");
    }
    text
}

/// What the vertices of a [`Stage::pebble`] have besides their places.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub normals: bool,
    pub colors: bool,
    pub texture: bool,
}

impl Stage<'_> {
    /// Writes an OBJ file, and returns the shape that names it.
    pub(super) fn model(&mut self, text: &str) -> Shape {
        Shape::mesh(self.write("obj", text))
    }

    /// Writes a picture of a few random colours.
    pub(super) fn picture(&mut self, width: u32, height: u32) -> PathBuf {
        let inks = [(); 5].map(|()| [(); 3].map(|()| self.dice.0.u8(..)));
        let picture = RgbImage::from_fn(width, height, |_, _| self.dice.pick(&inks).into());
        let file = self.write("png", "");
        (picture.save(self.folder.join(&file))).expect("a writable folder");
        file
    }

    fn write(&mut self, extension: &str, text: &str) -> PathBuf {
        self.files += 1;
        let file = format!("file-{}.{extension}", self.files);
        fs::write(self.folder.join(&file), text).expect("a writable folder");
        file.into()
    }

    /// A squashed ball of triangles, open at its poles.
    pub(super) fn pebble(&mut self, center: DVec3, attributes: Attributes) -> Shape {
        let (around, down) = (self.dice.0.u32(7..16), self.dice.0.u32(5..10));
        let (radii, repeats) = (self.dice.vector(0.6, 1.2), self.dice.pick(&[1.0, 1.0, 2.0]));
        let mut text = String::new();
        if attributes.texture {
            let paint = format!("newmtl skin\nmap_Kd {}\n", self.picture(8, 4).display());
            text = format!(
                "mtllib {}\nusemtl skin\n",
                self.write("mtl", &paint).display()
            );
        }
        for vertex in 0..(around + 1) * (down + 1) {
            let (column, row) = (vertex % (around + 1), vertex / (around + 1));
            let u = f64::from(column) / f64::from(around);
            let v = 0.02 + 0.96 * f64::from(row) / f64::from(down);
            let ((sin, cos), (level, y)) = ((TAU * u.fract()).sin_cos(), (PI * v).sin_cos());
            let outward = dvec3(level * sin, y, level * cos);
            let [x, y, z] = self.place.point(center + outward * radii);
            let [r, g, b] = self.dice.color(0.1, 1.0).0;
            let color = attributes.colors.then(|| format!(" {r} {g} {b}"));
            let [nx, ny, nz] = self.place.direction(outward / radii);
            text += &format!("v {x} {y} {z}{}\n", color.unwrap_or_default());
            text += &format!("vn {nx} {ny} {nz}\nvt {} {}\n", u * repeats, 1.0 - v);
        }
        let corner = |index| match attributes.normals {
            true => format!("{index}/{index}/{index}"),
            false => format!("{index}/{index}"),
        };
        for face in 0..around * down {
            let first = face / around * (around + 1) + face % around + 1;
            let [a, b, c, d] = [0, around + 1, around + 2, 1].map(|step| corner(first + step));
            text += &format!("f {a} {b} {c}\nf {a} {c} {d}\n");
        }
        self.model(&text)
    }
}

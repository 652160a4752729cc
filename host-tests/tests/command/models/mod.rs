//! Model files of every format. Each test writes its own, and works out the picture by hand.

mod clips;
mod damage;
mod gltf;
mod looks;
mod obj_and_stl;
mod ply_and_3mf;
mod size;
mod writer;

use std::io::Cursor;

use image::{ImageFormat, RgbImage, Rgba, RgbaImage};

use crate::sandbox::{Sandbox, succeeded};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BEHIND: [u8; 3] = [0x40, 0x60, 0x80];

/// The square from -2 to 2, seen along -z in 64×64 pixels, in the objects' own colours.
const UNLIT: &str = "ambient = [1, 1, 1]
image = { width = 64, height = 64 }
background = { color = '#406080' }
camera = { position = [0, 0, 9], look_at = [0, 0, 0], orthographic = 4 }
";

/// A GLB file with a clip called "walk".
pub fn walking_glb() -> Vec<u8> {
    let mut file = writer::Gltf::square();
    file.clip("walk", 0, "translation", "LINEAR", &[[0.0; 3], [1.0; 3]]);
    file.glb()
}

/// A picture of [`UNLIT`] in each number type.
struct Seen([RgbImage; 2]);

impl Seen {
    /// Asserts that the point x, y has this colour, to within the rounding of fixed point.
    #[track_caller]
    fn has(&self, [x, y]: [f32; 2], color: [u8; 3]) -> &Self {
        for picture in &self.0 {
            let found = picture[(((x + 2.0) * 16.0) as u32, ((2.0 - y) * 16.0) as u32)].0;
            assert!(
                difference(found, color) <= 3,
                "{found:?} at {x}, {y} is not {color:?}"
            );
        }
        self
    }

    /// Asserts the colours of the quarters of the square from -1 to 1, in reading order.
    #[track_caller]
    fn has_quarters(&self, colors: [[u8; 3]; 4]) -> &Self {
        let middles = [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]];
        for (at, color) in middles.into_iter().zip(colors) {
            self.has(at, color);
        }
        self
    }
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3)
        .map(|channel| a[channel].abs_diff(b[channel]))
        .max()
        .unwrap()
}

impl Sandbox {
    /// Looks at one model, whose object has these further `keys`.
    #[track_caller]
    fn look_at(&self, file: &str, keys: &str) -> Seen {
        self.look(
            &format!("object = [{{ shape = 'mesh', file = '{file}', {keys} }}]"),
            "",
        )
    }

    #[track_caller]
    fn look(&self, objects: &str, options: &str) -> Seen {
        self.write("look.toml", format!("{UNLIT}{objects}"));
        Seen(["f32", "fixed"].map(|number| {
            self.run(format!("render look.toml -o look.png --number {number} {options}").trim());
            self.picture("look.png")
        }))
    }

    /// What a command that must succeed prints on standard error.
    #[track_caller]
    fn notes(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let notes = String::from_utf8(output.stderr.clone()).unwrap();
        succeeded(output);
        notes
    }
}

/// A picture file whose texel in each column and row comes from `texel`.
fn picture(side: u32, format: ImageFormat, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture =
        image::DynamicImage::from(RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y))));
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Red and green above blue and white, with these alphas.
fn quarters(format: ImageFormat, alphas: [u8; 4]) -> Vec<u8> {
    picture(64, format, |x, y| {
        let quarter = (y / 32 * 2 + x / 32) as usize;
        let [red, green, blue] = [RED, GREEN, BLUE, WHITE][quarter];
        [red, green, blue, alphas[quarter]]
    })
}

fn opaque_quarters() -> Vec<u8> {
    quarters(ImageFormat::Png, [255; 4])
}

/// The square from -1 to 1 with a whole texture on it, in the material `m` of `a.mtl`.
const MAPPED_OBJ: &str = "mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

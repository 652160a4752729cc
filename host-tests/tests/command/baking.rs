//! `raytrace bake`, with the real compiler as the judge of its output.

use crate::sandbox::{SQUARE_OBJ, Sandbox, succeeded};

/// Every key that `bake` writes, with names that would break or change careless code.
const EVERYTHING: &str = r##"
ambient = [0.1, 0.2, 0.3]
image = { width = 48, height = 32, samples = 2, bounces = 5, transfer = "linear", exposure = 1.2, roll_off = true }
background = { image = "self.png" }
camera = { position = [1, 3, 9], look_at = [0, 0.5, 0], up = [0.1, 1, 0], fov = 50 }
light = [
  { position = [-4, 7, 5], radius = 0.5, falloff = true },
  { direction = [-1, -1, -1e-9], color = "#403020", shadows = false },
  { position = [0, 5, 0], spot = { direction = [0, -1, 0], inner = 10, outer = 30 } },
]
object = [
  { shape = "plane", point = [0, 0, 0], normal = [0, 1, 0], material = "fn" },
  { shape = "sphere", center = [-3.1415927, 1, 0], radius = 1, material = "a-b" },
  { shape = "quad", corner = [-4, 0, -2], u = [8, 0, 0], v = [0, 4, 0], material = "a b" },
  { shape = "box", min = [-1, -1, -1], max = [1, 1, 1], scale = [0.5, 1, 0.3], rotate = [10, 20, 30], translate = [0, 1, 0], material = "" },
  { shape = "cylinder", base = [2, 0, 0], top = [2, 2, 0], radius = 0.5, material = "a b" },
  { shape = "cone", base = [4, 0, 0], apex = [4, 2, 0], radius = 1, material = "\"*/\ncompile_error!(\"\u202e```\");" },
  { shape = "disc", center = [-2, 3, 0], normal = [0, 0, 1], radius = 0.5, material = { emit = [1, 0, 0] } },
  { shape = "triangle", a = [0, 3, 0], b = [1, 3, 0], c = [0, 4, 0] },
  { shape = "mesh", file = "1 é;`.obj", translate = [3, 3, -1] },
  { shape = "mesh", file = "./1 é;`.obj", scale = 0.5, translate = [-1, 1, 2] },
  { shape = "torus", center = [0, 0.3, 3], major = 1, minor = 0.3, subtract = [{ shape = "sphere", center = [1, 0.5, 3], radius = 0.4, material = "a-b" }] },
  CROWD
]

[material]
fn = { color = "#e8e8e8", checker = { color = [0.2, 0.2, 0.2], size = 1 } }
"a-b" = { color = [0, 0, 0], reflect = 0.1, transmit = 0.8, ior = 1.3, fresnel = true }
"a b" = { texture = "self.png" }
"" = { specular = 0.5, shininess = 20, roughness = 0.1, metal = true }
"\"*/\ncompile_error!(\"\u202e```\");" = { normals = true }
"##;

/// Draws each baked module into `NAME.rgb`.
const MAIN: &str = concat!(
    include_str!("draw_baked.txt"),
    "draw!(few, fixed, grouped, crowded, model, empty);"
);

fn everything_with(crowd: &str) -> String {
    let member = |step: u8| crowd.replace('X', &(f32::from(step) / 5.0 - 4.0).to_string());
    EVERYTHING.replace("CROWD", &(0..40).map(member).collect::<String>())
}

fn sandbox_with_assets() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("1 é;`.obj", SQUARE_OBJ);
    sandbox.run("render ball.toml -o self.png");
    sandbox
}

#[test]
fn baked_rust_compiles_without_warnings_and_draws_what_render_draws() {
    let sandbox = sandbox_with_assets();
    sandbox.write("few.toml", everything_with(""));
    sandbox.write(
        "grouped.toml",
        everything_with("{ shape = 'sphere', center = [X, 0.2, 3], radius = 0.2 },"),
    );
    sandbox.write(
        "crowded.toml",
        everything_with(
            "{ shape = 'disc', center = [X, 0.2, 3], normal = [0, 0, 1], radius = 0.1 },",
        ),
    );
    sandbox.write("square.obj", SQUARE_OBJ);
    sandbox.write("empty.toml", "camera = { orthographic = 2 }");
    let modules = [
        ("few", "few.toml"),
        ("fixed", "few.toml --number fixed"),
        ("grouped", "grouped.toml"),
        ("crowded", "crowded.toml"),
        ("model", "square.obj --size 128x64 --number f32"),
        ("empty", "empty.toml"),
    ];
    for (name, arguments) in modules {
        sandbox.run(&format!("bake {arguments} -o src/{name}.rs"));
        sandbox.run(&format!("render {arguments} -o {name}.png"));
    }

    sandbox.write("src/main.rs", MAIN);
    succeeded(sandbox.cargo("run", toml::Table::new()).output().unwrap());

    for (name, _) in modules {
        let rendered = sandbox.picture(&format!("{name}.png"));
        assert!(
            sandbox.read(&format!("{name}.rgb")) == *rendered.as_raw(),
            "{name}"
        );
    }
}

#[test]
fn a_model_or_texture_that_is_used_twice_is_stored_once() {
    let sandbox = sandbox_with_assets();
    sandbox.write("few.toml", everything_with(""));
    let rust = String::from_utf8(sandbox.run("bake few.toml -o -")).unwrap();
    // The model, the picture and its palette, and the torus with its cut face.
    assert_eq!(rust.matches(": &[u8] =").count(), 5);
}

#[test]
fn the_flash_that_bake_reports_grows_by_the_bytes_of_a_texture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "object = [{ shape = 'sphere', center = [0, 0, -2], radius = 1, material.texture = 'map.png' }]");
    let [small, large] = ["10x10", "110x10"].map(|size| {
        sandbox.run(&format!("render ball.toml --size {size} -o map.png"));
        let report = sandbox
            .command("bake a.toml -o a.rs")
            .output()
            .unwrap()
            .stderr;
        let report = String::from_utf8(report).unwrap();
        report
            .split(' ')
            .find_map(|word| word.parse::<u32>().ok())
            .unwrap()
    });
    assert_eq!(large - small, 100 * 10);
}

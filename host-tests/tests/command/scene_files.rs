//! Scene files as people save them, and the mistakes that people make in them.

use crate::sandbox::{BALL, SQUARE_OBJ, Sandbox, succeeded};

#[test]
fn a_scene_gives_the_same_picture_however_it_is_saved() {
    let sandbox = Sandbox::new();
    let clean = sandbox.render(BALL);
    let marked = format!("\u{feff}{BALL}");
    let variants = [
        BALL.replace('\n', "\r\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        [b"# caf\xe9", BALL.as_bytes()].concat(),
        BALL.replace("radius = 1", "radius = 1.0").into_bytes(),
        BALL.replace("width = 32", "width = 32.0").into_bytes(),
        BALL.replace("#ff", "#FF").into_bytes(),
        BALL.replace("\"#ff0000\"", "[1, 0, 0]").into_bytes(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        assert!(sandbox.render(variant) == clean, "variant {index}");
    }
}

#[test]
fn a_model_is_found_beside_its_scene_from_any_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("mes scènes/modèles 3D/carré.OBJ", SQUARE_OBJ);
    let scene = "ambient = [0, 1, 0]
        object = [{ shape = 'mesh', file = 'modèles 3D/carré.OBJ', translate = [0, 0, -2] }]";
    sandbox.write("mes scènes/été 1.toml", scene);

    let mut command = sandbox.command("render -o out.png");
    succeeded(command.arg("mes scènes/été 1.toml").output().unwrap());

    assert_eq!(sandbox.picture("out.png")[(120, 100)].0, [0, 255, 0]);
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_cause() {
    let sandbox = Sandbox::new();
    let ball = "{ shape = 'sphere', center = [0, 0, -3], radius = 1";
    let second_object = |rest: &str| format!("object = [{ball} }},\n{rest} }}]");
    let ball_with = |keys: &str| second_object(&format!("{ball}, {keys}"));
    let cases = [
        (
            "\nambeint = [1, 1, 1]".into(),
            "unknown key `ambeint`, expected one of `ambient`",
        ),
        ("\nambient = [1, 1, 1".into(), "unclosed array"),
        ("\nambient = '#12345'".into(), "#rrggbb"),
        ("\nambient = [1, 1, 1, 1]".into(), "expected 3 numbers"),
        ("[camera]\nfov = 'wide'".into(), "expected a number"),
        ("[camera]\nfov = nan".into(), "`nan` is not a finite"),
        ("[camera]\nfov = 1e39".into(), "not a finite"),
        ("[image]\nwidth = 2.5".into(), "a whole number"),
        ("[image]\nsamples = 0".into(), "samples must be from 1"),
        ("[camera]\nup = [0, 0, 1]".into(), "up is parallel"),
        ("[camera]\nfov = 180".into(), "fov must be between"),
        ("[camera]\nfov = .5".into(), "a digit before its point"),
        ("\n[[camera]]".into(), "`camera` is one table"),
        ("\nimage = [100, 50]".into(), "`image` is one table"),
        (
            "[[object]]\nfile = \"models\\part.obj\"".into(),
            "write paths with /",
        ),
        ("[[object]]\nshape = “sphere”".into(), "straight quotes"),
        (
            "[[object]]\nradius = 0\nshape = 'sphere'\ncenter = [0, 0, 0]".into(),
            "radius must be positive",
        ),
        (
            format!(
                "object = [{ball}, material = 'a' }}]\nmaterial.a.ior = 0\nmaterial.a.transmit = 1"
            ),
            "ior must be positive",
        ),
        (
            "\n[background]\ncolor = '#000000'\ntop = '#ffffff'".into(),
            "either `color`",
        ),
        (
            "light = [\n{ color = '#ffffff' }]".into(),
            "`position` and `direction`",
        ),
        ("light = [\n{ direction = [0, -1, 0], spot = { direction = [0, -1, 0], inner = 5, outer = 9 } }]".into(), "`spot` needs a `position`"),
        ("light = [\n{ direction = [0, 0, 0] }]".into(), "is zero"),
        (
            second_object("{ shape = 'ball'"),
            "expected one of `sphere`",
        ),
        (
            second_object("{ shape = 'sphere', radius = 1"),
            "missing key `center`",
        ),
        (
            second_object(&ball.replace("= 1", "= -1")),
            "radius must be positive",
        ),
        (
            second_object("{ shape = 'mesh', file = 'gone.obj'"),
            "cannot read gone.obj",
        ),
        (
            ball_with("normal = [0, 1, 0]"),
            "`normal` for a sphere, expected one of `shape`, `center`",
        ),
        (ball_with("material = 'gold'"), "unknown material \"gold\""),
        (
            ball_with("material = { colour = '#ffffff' }"),
            "unknown key `colour`",
        ),
        (
            ball_with("material = { texture = 'gone.png' }"),
            "cannot read gone.png",
        ),
    ];
    for (text, cause) in cases {
        sandbox.write("bad.toml", text);
        sandbox.refuses("render bad.toml -o out.png", &["bad.toml:2:", cause]);
        sandbox.refuses("bake bad.toml -o out.rs", &["bad.toml:2:", cause]);
    }
    assert!(!sandbox.path("out.png").exists() && !sandbox.path("out.rs").exists());
}

#[test]
fn a_missing_scene_file_is_named() {
    Sandbox::new().refuses("render gone.toml -o out.png", &["cannot read gone.toml"]);
}

#[test]
fn a_model_in_another_format_is_told_apart_from_a_faulty_scene() {
    let sandbox = Sandbox::new();
    sandbox.write("part.step", "ISO-10303-21;\nHEADER;\n");
    sandbox.refuses(
        "render part.step -o out.png",
        &["part.step", ".obj", "are models"],
    );
    sandbox.write("part.fbx", "Kaydara FBX Binary  \0\x1a\0");
    sandbox.refuses(
        "render part.fbx -o out.png",
        &["are models", "not a text file"],
    );
}

#[test]
fn a_likely_oversight_gets_a_warning_and_still_a_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.toml", "");
    sandbox.write("lens.toml", format!("camera.aperture = 0.1{BALL}"));
    sandbox.write("rough.toml", BALL.replace("emit", "roughness = 0.5, emit"));
    sandbox.write(
        "soft.toml",
        format!("light = [{{ position = [0, 5, 0], radius = 1 }}]{BALL}"),
    );
    sandbox.write("dark.toml", BALL.replace("emit", "specular = 1 } # "));
    sandbox.write("a.obj", format!("mtllib gone.mtl\n{SQUARE_OBJ}"));
    for (input, warning) in [
        ("ball.toml", ""),
        (
            "empty.toml",
            "warning: empty.toml: the scene has no objects",
        ),
        ("dark.toml", "warning: dark.toml: the scene has no light"),
        (
            "lens.toml",
            "warning: lens.toml: `aperture` blurs only in photo mode",
        ),
        ("rough.toml", "warning: rough.toml: `roughness` blurs only"),
        (
            "soft.toml",
            "warning: soft.toml: a light's `radius` blurs only",
        ),
        ("soft.toml --paths 1", ""),
        (
            "a.obj",
            "warning: a.obj: not shown: colours (gone.mtl is missing)",
        ),
    ] {
        let output = sandbox
            .command(&format!("render {input} -o -"))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(
            said.starts_with(warning) && said.is_empty() == warning.is_empty(),
            "{said}"
        );
        assert!(succeeded(output).starts_with(b"P6"));
    }
}

//! What the first release wrote and taught still works, if need be after `raytrace upgrade`.
//!
//! The files in `released/` were made by that release: the Rust by `bake`, and each picture by
//! `render` from the same scene. They cannot be made again, and must not be edited.

use std::fs;

use embedded_raytracer::{Camera, Mesh, Object, Scene, Storage};
use embedded_raytracer_host::difference::Difference;
use embedded_raytracer_host::upgrade::upgrade;
use image::RgbImage;

use crate::manual::crates_named_in;
use crate::sandbox::{Sandbox, repository, succeeded};

/// Draws each baked module into `NAME.rgb`.
const MAIN: &str = concat!(
    include_str!("draw_baked.txt"),
    "draw!(plain, meshes, group, crowd);"
);

fn released(name: &str) -> Vec<u8> {
    fs::read(
        repository()
            .join("host-tests/tests/command/released")
            .join(name),
    )
    .unwrap()
}

fn released_text(name: &str) -> String {
    String::from_utf8(released(name)).unwrap().replace('\r', "")
}

fn upgraded(text: &str) -> String {
    String::from_utf8(upgrade(text.as_bytes()).unwrap().contents).unwrap()
}

#[test]
fn baked_rust_draws_the_same_picture_as_it_is_or_upgraded() {
    let sandbox = Sandbox::new();
    sandbox.write("src/plain.rs", released("plain.rs"));
    for name in ["meshes", "group", "crowd"] {
        sandbox.write("old.rs", released(&format!("{name}.rs")));
        sandbox.run(&format!("upgrade old.rs -o src/{name}.rs"));
    }
    sandbox.write("src/main.rs", MAIN);
    succeeded(sandbox.cargo("run", toml::Table::new()).output().unwrap());

    for name in ["plain", "meshes", "group", "crowd"] {
        let before = image::load_from_memory(&released(&format!("{name}.png"))).unwrap();
        let now = RgbImage::from_vec(64, 48, sandbox.read(&format!("{name}.rgb"))).unwrap();
        let difference = Difference::between(&now, &before.into_rgb8()).unwrap();
        let share = difference.share_beyond(2);
        assert!(share <= 0.005, "{name}: {share} of the pixels differ");
    }
}

#[test]
fn the_programs_of_the_manual_compile_and_run() {
    let sandbox = Sandbox::new();
    sandbox.write("baked.rs", released("plain.rs"));
    let baked = format!("\n#[path = {:?}] mod ", sandbox.path("baked.rs"));
    let manual = released_text("manual.md");
    sandbox.write("src/manual.md", manual.replace("\nmod ", &baked));
    sandbox.write("src/lib.rs", "#![doc = include_str!(\"manual.md\")]");

    let mut cargo = sandbox.cargo("test --doc", crates_named_in(&manual));
    let output = cargo.output().unwrap();
    println!("{}", String::from_utf8_lossy(&output.stdout));
    let report = String::from_utf8(succeeded(output)).unwrap();
    assert_eq!(report.matches("... ok").count(), 19);
}

#[test]
fn old_bytes_get_an_error_that_names_the_command_which_mends_them() {
    let prepare = |bytes: &[u8]| {
        let mesh = Mesh::new(bytes);
        let objects = [Object::solid(&mesh)];
        let mut storage: Storage<f32> = Storage::new();
        let prepared = storage.prepare(&Scene::new(Camera::DEFAULT, &objects, &[]));
        prepared.map(drop).map_err(|error| error.to_string())
    };
    let message = prepare(&released("gem.mesh")).unwrap_err();
    assert!(message.contains("raytrace upgrade"), "{message}");

    let sandbox = Sandbox::new();
    sandbox.write("old.mesh", released("gem.mesh"));
    assert_eq!(prepare(&sandbox.run("upgrade old.mesh -o -")), Ok(()));
}

#[test]
fn a_file_that_is_up_to_date_is_copied() {
    for name in ["plain.rs", "meshes.rs", "group.rs", "crowd.rs", "gem.mesh"] {
        let once = upgrade(&released(name)).unwrap();
        assert_eq!(once.changes.is_empty(), name == "plain.rs", "{name}");
        let twice = upgrade(&once.contents).unwrap();
        assert!(twice.changes.is_empty(), "{name}");
        assert!(twice.contents == once.contents, "{name}");
    }
}

#[test]
fn line_ends_formatting_and_additions_of_the_user_stay() {
    let old = released_text("crowd.rs");
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(upgraded(&windows(&old)), windows(&upgraded(&old)));

    let addition = "\npub fn show(_: &Frame<N>) -> &[u8] {\n    b\"\\\n    RTM\"\n}\n";
    let formatted = old.replace(", Detail, ", ",\n    Detail, ") + addition;
    let expected = upgraded(&old).replace("Color, Image", "Color, Frame, Image") + addition;
    assert_eq!(upgraded(&formatted), expected);
}

#[test]
fn damaged_or_foreign_files_are_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let crowd = released_text("crowd.rs");
    sandbox.write("short.mesh", &released("gem.mesh")[..100]);
    sandbox.write("short.rs", &crowd[..crowd.rfind("\\x00").unwrap()]);
    sandbox.write(
        "edited.rs",
        crowd.replace("[Body<N>; 34]", "[Body<N>; COUNT]"),
    );
    sandbox.write("old.rs", &crowd);
    for (arguments, cause) in [
        ("short.mesh -o new.rs", "cut short"),
        ("short.rs -o new.rs", "cut short"),
        (
            "edited.rs -o new.rs",
            "`SceneStorage` is not as `bake` wrote it",
        ),
        ("ball.toml -o new.rs", "neither Rust"),
        ("old.rs -o old.rs", "would overwrite the input"),
    ] {
        sandbox.refuses(&format!("upgrade {arguments}"), &[cause]);
    }
    assert!(!sandbox.path("new.rs").exists());
}

#[test]
fn no_damaged_byte_makes_upgrade_panic() {
    let (mesh, group) = (released("gem.mesh"), released_text("group.rs"));
    let escapes = group.split("\\x").skip(1);
    let group = escapes.map(|rest| u8::from_str_radix(&rest[..2], 16).unwrap());
    for sound in [mesh, group.collect()] {
        let damaged = (4..sound.len()).map(|at| {
            let mut bytes = sound.clone();
            bytes[at] ^= [0xff, 0x80, 0x01][at % 3];
            upgrade(&bytes)
        });
        assert!(damaged.filter(Result::is_err).count() > 10);
    }
}

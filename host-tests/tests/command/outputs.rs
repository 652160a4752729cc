//! What `raytrace` writes, and what it leaves alone.

use std::fs;
use std::process::Stdio;

use crate::sandbox::{BALL, SQUARE_OBJ, Sandbox, assert_refused};

#[test]
fn binary_ppm_is_a_header_and_then_three_bytes_a_pixel() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.toml", "background = { color = '#0a2040' }");
    let ppm = sandbox.run("render flat.toml --size 3x2 -o -");

    let (header, pixels) = ppm.split_at(ppm.len() - 3 * 6);
    assert_eq!(header, b"P6\n3 2 255\n");
    assert_eq!(pixels, [0x0a, 0x20, 0x40].repeat(6));
}

#[test]
fn every_format_holds_the_same_picture() {
    let sandbox = Sandbox::new();
    let expected = sandbox.render(BALL);
    for name in ["new/folder/a.ppm", "a.PNG", "a.gif"] {
        sandbox.run(&format!("render ball.toml -o {name}"));
        assert!(sandbox.picture(name) == expected, "{name}");
    }

    sandbox.run("render ball.toml --plain -o plain.ppm");
    assert!(sandbox.picture("plain.ppm") == expected);
    let text = String::from_utf8(sandbox.read("plain.ppm")).unwrap();
    assert!(text.starts_with("P3\n") && text.ends_with('\n'));
    assert!(text.lines().all(|line| line.len() <= 70));
}

#[test]
fn an_output_that_cannot_hold_the_result_is_refused() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder.png")).unwrap();
    sandbox.refuses("render ball.toml -o a.jpg", &["a.jpg", ".png"]);
    sandbox.refuses("render ball.toml -o folder.png", &["is a folder"]);
    sandbox.refuses("bake ball.toml -o a.png", &["bake writes Rust"]);
    sandbox.refuses("render ball.toml --plain -o a.png", &["--plain"]);
    sandbox.refuses("render ball.toml --turntable 3 -o a.png", &[".gif"]);
}

#[test]
fn a_failed_render_leaves_the_old_output_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("out/old.png", "precious");
    sandbox.write("bad.toml", BALL.replace("radius = 1", "radius = 0"));

    sandbox.refuses("render bad.toml -o out/old.png", &["radius"]);

    assert_eq!(sandbox.read("out/old.png"), b"precious");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn no_input_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run("render ball.toml -o label.png");
    sandbox.write("square.obj", format!("mtllib square.mtl\n{SQUARE_OBJ}"));
    sandbox.write("square.mtl", "newmtl red\nKd 1 0 0\n");
    let scene =
        "object = [{ shape = 'mesh', file = 'square.obj', material = { texture = 'label.png' } }]";
    sandbox.write("scene.toml", scene);
    fs::hard_link(sandbox.path("scene.toml"), sandbox.path("link.ppm")).unwrap();

    for (command, input) in [
        ("render scene.toml -o label.png", "label.png"),
        ("render scene.toml -o link.ppm", "scene.toml"),
        ("bake scene.toml -o new/../scene.toml", "scene.toml"),
        ("bake scene.toml -o square.obj", "square.obj"),
        ("bake square.obj -o square.mtl", "square.mtl"),
        ("compare label.png label.png -o label.png", "label.png"),
    ] {
        let before = sandbox.read(input);
        sandbox.refuses(command, &["overwrite the input", input]);
        assert_eq!(sandbox.read(input), before);
    }
}

#[test]
fn a_closed_pipe_is_an_ordinary_error() {
    let sandbox = Sandbox::new();
    sandbox.run("render ball.toml -o a.png");
    for arguments in [
        "render ball.toml -o -",
        "bake ball.toml -o -",
        "compare a.png a.png",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.command(arguments);
        let output = command
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_refused(output, &["cannot write to standard output"]);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_output_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("out/old.ppm", "precious");

    // With the signal ignored, a limit on file size fails a write just as a full disk does.
    let output = sandbox.run_limited(
        "trap '' XFSZ; ulimit -f 8",
        "render ball.toml --size 200x200 -o out/old.ppm",
    );

    assert_refused(output, &["cannot write out/old.ppm"]);
    assert_eq!(sandbox.read("out/old.ppm"), b"precious");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_permissions_and_the_links_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("real.ppm", "old");
    fs::set_permissions(sandbox.path("real.ppm"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.ppm", sandbox.path("link.ppm")).unwrap();

    sandbox.run("render ball.toml -o link.ppm");

    assert!(sandbox.path("link.ppm").is_symlink());
    assert!(sandbox.read("real.ppm").starts_with(b"P6"));
    let mode = sandbox
        .path("real.ppm")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn bake_puts_rust_in_the_place_of_no_other_kind_of_file() {
    let sandbox = Sandbox::new();
    for name in ["other.toml", "part.stl", "notes.txt", "Makefile"] {
        sandbox.write(name, "precious");
        sandbox.refuses(
            &format!("bake ball.toml -o {name}"),
            &[name, "should end in .rs"],
        );
        assert_eq!(sandbox.read(name), b"precious");
    }

    let rust = sandbox.run("bake ball.toml -o -");
    sandbox.write("scene.rs", "old");
    for name in ["scene.rs", "scene.inc", "scene.inc"] {
        sandbox.run(&format!("bake ball.toml -o {name}"));
        assert_eq!(sandbox.read(name), rust);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("links")).unwrap();
    symlink("links/second.ppm", sandbox.path("first.ppm")).unwrap();
    symlink("../new/real.ppm", sandbox.path("links/second.ppm")).unwrap();
    symlink("loop.ppm", sandbox.path("loop.ppm")).unwrap();

    sandbox.run("render ball.toml -o first.ppm");

    assert!(
        sandbox.path("first.ppm").is_symlink() && sandbox.path("links/second.ppm").is_symlink()
    );
    assert!(sandbox.read("new/real.ppm").starts_with(b"P6"));
    sandbox.refuses("render ball.toml -o loop.ppm", &["cannot write loop.ppm"]);
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_the_old_output_and_nothing_else() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    sandbox.write("flat.toml", "background = { color = '#ffffff' }");
    sandbox.write("out/old.ppm", "precious");
    let files = || fs::read_dir(sandbox.path("out")).unwrap().flatten();
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        // 400 MB of text, of which little is written by the time that the signal comes.
        let mut command =
            sandbox.command("render flat.toml --size 8192x4096 --plain -o out/old.ppm");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while !files().any(|file| file.metadata().is_ok_and(|file| file.len() > 100)) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{name} {}", child.id());
        std::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap();

        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(sandbox.read("out/old.ppm") == b"precious");
        assert_eq!(files().count(), 1);
    }
}

//! Jobs past the limits are refused, also when memory is short.

#![cfg(target_os = "linux")]

use std::fs::File;

use crate::sandbox::{BALL, Sandbox, assert_refused, succeeded};

#[track_caller]
fn assert_refused_within_a_gibibyte(sandbox: &Sandbox, arguments: &str, limit: &str) {
    let output = sandbox.run_limited(
        "ulimit -v 1048576",
        &format!("render {arguments} -o out.gif"),
    );
    assert_refused(output, &[limit]);
}

#[test]
fn too_much_work_for_each_picture_is_refused() {
    let sandbox = Sandbox::new();
    for (image, limit) in [
        ("width = 16385, height = 1", "16384"),
        ("width = 16384, height = 16384", "67108864"),
        ("width = 1e12, height = 1e12", "67108864"),
        ("samples = 17", "to 16"),
        ("bounces = 65", "to 64"),
    ] {
        sandbox.write("big.toml", format!("image = {{ {image} }}"));
        assert_refused_within_a_gibibyte(&sandbox, "big.toml", limit);
    }
    for (options, limit) in [
        ("--size 100000x100000", "16384"),
        ("--size 0x10", "from 1"),
        ("--size 16384x16384", "67108864"),
        ("--turntable 1000000", "3600"),
        ("--turntable 3600 --size 1000x1000", "536870912"),
    ] {
        assert_refused_within_a_gibibyte(&sandbox, &format!("ball.toml {options}"), limit);
    }
}

#[test]
fn too_many_objects_or_lights_are_refused() {
    let sandbox = Sandbox::new();
    let object = "{ shape = 'sphere', center = [0, 0, -2], radius = 1 },\n";
    sandbox.write("big.toml", format!("object = [{}]", object.repeat(100_001)));
    assert_refused_within_a_gibibyte(
        &sandbox,
        "big.toml",
        "100001 objects, and the limit is 100000",
    );

    // Parsed, either of these would take more than the gibibyte.
    sandbox.write(
        "big.toml",
        format!("object = [{}]", object.replace(' ', "").repeat(380_000)),
    );
    assert_refused_within_a_gibibyte(&sandbox, "big.toml", "380000 objects");
    sandbox.write("big.toml", "[[light]]\nposition=[0,1,0]\n".repeat(600_000));
    assert_refused_within_a_gibibyte(&sandbox, "big.toml", "600000 tables");

    sandbox.write("big.toml", "[[light]]\nposition = [0, 1, 0]\n".repeat(1001));
    assert_refused_within_a_gibibyte(&sandbox, "big.toml", "1001 lights, and the limit is 1000");
}

#[test]
fn too_many_triangles_are_refused() {
    let sandbox = Sandbox::new();
    let thousand_triangles = format!("f{}\n", " 1 2".repeat(501));
    sandbox.write(
        "big.obj",
        format!("v 0 0 0\nv 1 0 0\n{}", thousand_triangles.repeat(4001)),
    );
    assert_refused_within_a_gibibyte(
        &sandbox,
        "big.obj",
        "4001000 triangles, and the limit is 4000000",
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let sandbox = Sandbox::new();
    for (name, limit) in [("big.toml", "16 MiB"), ("big.stl", "512 MiB")] {
        File::create(sandbox.path(name))
            .unwrap()
            .set_len(2 << 30)
            .unwrap();
        assert_refused_within_a_gibibyte(&sandbox, name, limit);
    }
}

#[test]
fn a_huge_picture_is_refused_by_its_header() {
    let sandbox = Sandbox::new();
    sandbox.write("big.ppm", "P6 10000 10000 255\n");
    sandbox.refuses("compare big.ppm big.ppm", &["big.ppm", "67108864"]);
    sandbox.write(
        "deep.pam",
        "P7\nWIDTH 8192\nHEIGHT 8192\nDEPTH 4\nMAXVAL 65535\nTUPLTYPE RGB_ALPHA\nENDHDR\n",
    );
    sandbox.refuses("compare deep.pam deep.pam", &["deep.pam", "402653184"]);
}

#[test]
fn a_small_file_that_would_fill_the_memory_when_parsed_is_refused() {
    let sandbox = Sandbox::new();
    let lines = |line: fn(u32) -> String| (0..400_000).map(line).collect::<String>();
    for (text, limit) in [
        (format!("ambient = [{}]", "1,".repeat(7_500_000)), "900 MiB"),
        (
            format!("ambient = [{}]", "[1],".repeat(2_000_000)),
            "900 MiB",
        ),
        ("\n".repeat(15_000_000), "900 MiB"),
        (
            lines(|index| format!("k{index}.a.b.c.d.e.f.g.h=1\n")),
            "3200000 tables",
        ),
        (
            lines(|index| format!("[k{index}.a.b.c]\n")),
            "1600000 tables",
        ),
    ] {
        sandbox.write("big.toml", text);
        assert_refused_within_a_gibibyte(&sandbox, "big.toml", limit);
    }
}

#[test]
fn comments_and_strings_do_not_count_towards_the_limits() {
    let noise = "{ shape = [[a.b]] ".repeat(210_000);
    let sandbox = Sandbox::new();
    let noisy = sandbox.render(format!("# {noise}\nmaterial.'{noise}'.reflect = 1{BALL}"));
    assert!(noisy == sandbox.render(BALL));
}

#[test]
fn the_largest_picture_is_rendered_within_a_gibibyte_on_many_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.toml", "background = { color = '#102030' }");
    let arguments = "render flat.toml --size 8192x8192 --threads 32 -o out.ppm";

    succeeded(sandbox.run_limited("ulimit -v 1048576", arguments));

    let header = "P6\n8192 8192 255\n".len() as u64;
    assert_eq!(
        sandbox.path("out.ppm").metadata().unwrap().len(),
        header + 3 * 8192 * 8192
    );
}

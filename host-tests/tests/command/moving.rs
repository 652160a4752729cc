//! Named objects in a baked scene.

use crate::sandbox::Sandbox;

fn bake(objects: &[String]) -> anyhow::Result<String> {
    use embedded_raytracer_host::{bake::bake, scene_file::Document, stage::Stage};
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", format!("object = [{}]", objects.join(",\n")));
    let stage = Stage::new(Document::load(&sandbox.path("scene.toml"))?)?;
    Ok(bake(&stage, None)?.rust)
}

fn ball(x: usize, name: &str) -> String {
    format!("{{ {name} shape = 'sphere', center = [{x}, 0, -9], radius = 0.4 }}")
}

#[test]
fn named_objects_stay_out_of_the_groups_of_a_large_scene() {
    let block = |x: usize, name: &str| {
        format!("{{ {name} shape = 'box', min = [{x}, 1, -9], max = [{x}.5, 2, -8] }}")
    };
    let mut objects = Vec::from_iter((0..20).flat_map(|x| [ball(x, ""), block(x, "")]));
    objects[10] = ball(5, "name = 'cue ball',");
    objects[31] = block(15, "name = 'door',");

    let rust = bake(&objects).unwrap();

    // The two, a group of spheres and a mesh of boxes.
    assert!(rust.contains("OBJECTS: [Object<N>; 4]"));
    assert!(rust.contains("pub const OBJECT_CUE_BALL: usize = 0;"));
    assert!(rust.contains("pub const OBJECT_DOOR: usize = 1;"));
}

#[test]
fn a_name_that_makes_no_constant_of_its_own_is_refused() {
    let error = |objects: &[String]| bake(objects).unwrap_err().to_string();
    assert!(error(&[ball(0, "name = 'a b',"), ball(1, "name = 'A-B',")]).contains("same constant"));
    assert!(error(&[ball(0, "name = '*/',")]).contains("letter or digit"));
}

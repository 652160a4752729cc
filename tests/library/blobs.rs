//! Baked bytes that are damaged, and what cannot be baked.

use super::*;

fn mesh_bytes() -> Vec<u8> {
    let mut faces = ball_faces(1);
    for face in &mut faces[..12] {
        (face.normals, face.color) = (Some(face.corners), Some(0));
    }
    baked(&faces, &[Color::splat(0.5)])
}

fn group_bytes() -> Vec<u8> {
    let glass = Material::WHITE
        .with_specular(0.5, 2.5)
        .with_transmit(0.5, 1.5);
    let ball = |face: &Face| Object::<f32>::sphere(face.corners[0], 0.4).with_material(glass);
    let balls: Vec<_> = ball_faces(1).iter().step_by(3).map(ball).collect();
    let mut buffer = vec![0; Group::room(balls.len())];
    Group::bake(&balls, &mut buffer).unwrap().to_vec()
}

in_both_types! {
    fn corrupt_bytes_give_an_error_or_a_picture_and_never_a_panic_or_a_hang<N>() {
        let mut rng = Rng::with_seed(6);
        let sound = [mesh_bytes(), group_bytes()];
        let mut pictures = 0;
        for round in 0..600 {
            let mut bytes = sound[round % 2].clone();
            for _ in 0..1 << rng.u32(0..7) {
                let index = rng.usize(..bytes.len());
                bytes[index] = [0, 0x7f, 0x80, 0xff, rng.u8(..)][rng.usize(..5)];
            }
            let (mesh, group) = (Mesh::new(&bytes), Group::new(&bytes));
            let objects = [Object::solid([&mesh as &dyn Shape<N>, &group][round % 2])];
            let lights = [Light::point(Vec3::splat(5.0), Color::WHITE)];
            let camera = Camera::look_at(any_direction(&mut rng) * 9.0, Point3::ZERO);
            let scene = Scene::new(camera.with_fov(12.0), &objects, &lights);
            pictures += usize::from(pixels(&scene.with_image(Image::new(32, 24))).is_ok());
        }
        assert!(pictures > 300, "most damage should get past the header");
    }
}

#[test]
fn bytes_that_are_cut_short_foreign_or_of_another_version_are_named_as_such() {
    let why = |bytes: &[u8]| {
        fault::<f32>(Object::solid(&Mesh::new(bytes)))
            .unwrap()
            .to_string()
    };
    let mut bytes = mesh_bytes();
    assert!(why(&bytes[..10]).contains("cut short"));
    assert!(why(&bytes[..bytes.len() - 1]).contains("not as long"));
    assert!(why(&group_bytes()).contains("kind of shape"));
    bytes[3] += 1;
    assert!(why(&bytes).contains("newer version"));
}

#[test]
fn baking_names_what_it_cannot_take() {
    let bake = |faces: &[Face], room| Mesh::bake(faces, &[Color::WHITE], &mut vec![0; room]).err();
    let good = Face::new(Vec3::X, Vec3::Y, Vec3::Z);
    let needed = Mesh::room(1);
    assert_eq!(bake(&[good], needed), None);
    assert_eq!(
        bake(&[good], needed - 1),
        Some(BakeError::BufferTooSmall { needed })
    );
    assert_eq!(bake(&[], needed), Some(BakeError::Empty));
    let endless = Face::new(Vec3::X, Vec3::Y, Vec3::splat(f32::INFINITY));
    let fault = Fault::NotFinite("a corner");
    assert_eq!(
        bake(&[good, endless], needed),
        Some(BakeError::Part(1, fault))
    );
    let unpainted = Face {
        color: Some(1),
        ..good
    };
    assert!(matches!(
        bake(&[unpainted], needed),
        Some(BakeError::Part(0, _))
    ));

    let plane = [Object::<f32>::plane(Point3::ZERO, Vec3::Y)];
    assert_eq!(
        Group::bake(&plane, &mut [0; 999]),
        Err(BakeError::NotForGroups(0))
    );
}

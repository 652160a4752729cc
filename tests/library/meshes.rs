//! Meshes: watertight, at any scale, with their normals and colours.

use super::*;

/// A square from -`half` to `half` in the plane z = 0, facing +z.
fn square(half: f32) -> [Face; 2] {
    let [a, b, c, d] =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| at(x, y, 0.0) * half);
    [Face::new(a, b, c), Face::new(a, c, d)]
}

fn smooth_ball(cuts: u32) -> Vec<u8> {
    let mut faces = ball_faces(cuts);
    for face in &mut faces {
        face.normals = Some(face.corners);
    }
    baked(&faces, &[])
}

in_both_types! {
    fn a_ray_from_inside_a_closed_mesh_always_hits_it<N>() {
        let faces = ball_faces(3);
        let bytes = baked(&faces, &[]);
        let mesh = Mesh::new(&bytes);
        let skewed = Transform::IDENTITY.rotated_y(20.0).scaled(at(3.0, -0.5, 1.0)).rotated_x(50.0);
        let mut rng = Rng::with_seed(2);
        for transform in [Transform::IDENTITY, skewed] {
            let target = Target::<N>::new(&mesh, transform);
            // Corners and edges are where the cracks would be.
            for [a, b, _] in faces.iter().map(|face| face.corners) {
                for aim in [a, (a + b) * 0.5, a + (b - a) * rng.f32()] {
                    for origin in [Point3::ZERO, any_direction(&mut rng) * 0.9] {
                        let direction = transform.vector(aim - origin);
                        let found = target.cast(transform.point(origin), direction).unwrap();
                        assert!((found.point - transform.point(aim)).length() < 5e-3);
                    }
                }
            }
        }
    }

    fn a_mesh_with_a_flat_box_is_hit_by_rays_along_an_axis_whatever_their_zeros<N>() {
        let bytes = baked(&square(1.0), &[]);
        let mesh = Mesh::new(&bytes);
        let target = Target::<N>::new(&mesh, Transform::IDENTITY);
        for zero in [0.0, -0.0] {
            for side in [1.0, -1.0] {
                target.assert_hit(at(zero, zero, 3.0 * side), at(zero, zero, -side), 3.0, Vec3::Z);
                assert!(target.cast(at(1.01, zero, side), at(zero, zero, -side)).is_none());
                assert!(target.cast(at(-3.0, zero, 0.1), at(side, zero, zero)).is_none());
            }
        }
    }

    fn a_very_small_triangle_is_hit_and_keeps_its_normal<N>() {
        // It is a dozen steps of the grid wide, and lies in the plane x + 2y + 3z = 3.
        let corner = |x: f32, y: f32| at(x, y, 0.0) * 2e-4 + Vec3::Z * (1.0 - (x + 2.0 * y) * 2e-4 / 3.0);
        let speck = Face::new(corner(-1.0, -1.0), corner(1.0, -1.0), corner(0.0, 1.0));
        let bytes = baked(&[square(1.0)[0], square(1.0)[1], speck], &[]);
        let mesh = Mesh::new(&bytes);
        Target::<N>::new(&mesh, Transform::IDENTITY).assert_hit(Vec3::Z * 2.0, -Vec3::Z, 1.0, at(1.0, 2.0, 3.0));
    }

    fn a_mesh_in_any_units_is_the_same_mesh<N>() {
        for size in [1e-20, 1e-3, 1e4, 1e20] {
            let bytes = baked(&square(size), &[]);
            let mesh = Mesh::new(&bytes);
            let target = Target::<N>::new(&mesh, Transform::IDENTITY.scaled(Vec3::splat(1.0 / size)));
            target.assert_hit(at(0.99, 0.5, 2.0), -Vec3::Z, 2.0, Vec3::Z);
            assert!(target.cast(at(1.01, 0.5, 2.0), -Vec3::Z).is_none());
        }
    }

    fn normals_follow_a_turned_stretched_and_mirrored_mesh<N>() {
        let bytes = baked(&[Face::new(Vec3::X, Vec3::Y, Vec3::Z)], &[]);
        let mesh = Mesh::new(&bytes);
        // x + y + z = 1 becomes x / 2 - y + z / 4 = 1, and after the turn x + y / 2 + z / 4 = 1.
        let transform = Transform::IDENTITY.scaled(at(2.0, -1.0, 4.0)).rotated_z(90.0);
        Target::<N>::new(&mesh, transform).assert_hit(at(0.25, 0.5, 7.0), -Vec3::Z, 5.0, at(4.0, 2.0, 1.0));
    }

    fn smooth_normals_are_those_of_the_curved_surface<N>() {
        let bytes = smooth_ball(2);
        let mesh = Mesh::new(&bytes);
        let target = Target::<N>::new(&mesh, Transform::IDENTITY);
        let mut rng = Rng::with_seed(4);
        for _ in 0..500 {
            let outward = any_direction(&mut rng);
            let smooth = target.cast(outward * 3.0, -outward).unwrap().normal;
            assert!((smooth - outward).length() < 2e-3);
        }
    }

    fn a_coarse_smooth_ball_has_no_dark_facets_at_the_edge_of_the_light<N>() {
        let bytes = smooth_ball(2);
        let mesh = Mesh::new(&bytes);
        let camera = Camera::look_at(Vec3::Z * 4.0, Point3::ZERO).orthographic(1.2);
        let picture = |object: Object<'_, N>| {
            let lights = [Light::distant(at(-1.0, -0.3, -0.1), Color::WHITE)];
            let scene = Scene::new(camera, core::slice::from_ref(&object), &lights);
            pixels(&scene.with_image(Image::new(64, 64))).unwrap()
        };
        let (coarse, true_ball) = (picture(Object::solid(&mesh)), picture(Object::sphere(Point3::ZERO, 1.0)));
        let wrongly_dark = coarse.iter().zip(&true_ball).filter(|(got, want)| got[0] == 0 && want[0] > 9);
        assert_eq!(wrongly_dark.count(), 0);
    }

    fn a_face_shows_its_own_colour_or_else_the_objects<N>() {
        let [lower, upper] = square(1.0);
        let lower = Face { color: Some(1), ..lower };
        let bytes = baked(&[lower, upper], &[Color::WHITE, Color::new(0.4, 0.2, 0.0)]);
        let mesh = Mesh::new(&bytes);
        let objects = [Object::solid(&mesh).with_material(Material::matte(Color::new(0.0, 0.0, 0.2)))];
        let scene = Scene::new(Camera::look_at(Vec3::Z, Point3::ZERO), &objects, &[])
            .with_ambient(Color::WHITE)
            .with_image(Image::new(2, 2));
        let pixels = pixels::<N>(&scene).unwrap();
        assert_eq!([pixels[0], pixels[3]], [[0, 0, 51], [102, 51, 0]]);
    }

    fn thousands_of_faces_in_one_place_or_ever_smaller_are_still_found<N>() {
        let heap = (0..3000).flat_map(|_| square(1.0));
        let shrinking = (0..3000).flat_map(|i| square(0.99f32.powi(i)));
        for faces in [heap.collect::<Vec<_>>(), shrinking.collect()] {
            let bytes = baked(&faces, &[]);
            let mesh = Mesh::new(&bytes);
            Target::<N>::new(&mesh, Transform::IDENTITY).assert_hit(Vec3::Z, -Vec3::Z, 1.0, Vec3::Z);
        }
    }
}

#[test]
fn a_triangle_takes_at_most_16_bytes_if_flat_and_24_if_smooth_with_its_share_of_the_hierarchy() {
    let faces = ball_faces(5);
    assert!(baked(&faces, &[]).len() <= 16 * faces.len());
    assert!(smooth_ball(5).len() <= 24 * faces.len());
    // As Blender writes a flat-shaded model.
    let with_own_normal = |face: &Face| {
        let [a, b, c] = face.corners;
        Face {
            normals: Some([(b - a).cross(c - a); 3]),
            ..*face
        }
    };
    let exported: Vec<_> = faces.iter().map(with_own_normal).collect();
    assert!(baked(&exported, &[]).len() <= 16 * faces.len());
}

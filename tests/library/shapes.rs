//! Where rays meet each simple shape.

use super::*;
use embedded_raytracer::math::{Scalar, Unit, Vector};

/// Puts a shape ten units down the z axis, away from the eye.
const AHEAD: Transform = Transform::IDENTITY.translated(at(0.0, 0.0, -10.0));

/// Two balls side by side along x, which can shade each other.
struct Pair;

impl Pair {
    fn center<U: Unit>(face: u32) -> Vector<U> {
        at(if face == 0 { -0.5 } else { 0.5 }, 0.0, 0.0).convert()
    }
}

impl CubeShape for Pair {
    fn crossings<N: Number>(&self, chord: &Chord<N>, found: &mut Crossings<N>) {
        for face in 0..2 {
            for along in chord.ball(Self::center(face), Scalar::from_f32(0.25)) {
                found.add(along, face);
            }
        }
    }

    fn normal<N: Number>(&self, at: Vector<N::Unit>, face: u32) -> Vector<N::Unit> {
        at - Self::center(face)
    }
}

in_both_types! {
    fn a_box_is_hit_on_each_face_by_rays_along_the_axes_whatever_their_zeros<N>() {
        let cuboid = Cuboid::new(at(-1.0, -2.0, -3.0), at(1.0, 2.0, 3.0));
        let target = Target::<N>::new(&cuboid, Transform::IDENTITY);
        for (axis, half) in [(Vec3::X, 1.0), (Vec3::Y, 2.0), (Vec3::Z, 3.0)] {
            for outward in [axis, -axis] {
                target.assert_hit(outward * 5.0, -outward, 5.0 - half, outward);
                target.assert_hit(Point3::ZERO, outward, half, outward);
                assert!(target.cast(outward * 5.0, outward).is_none());
                assert!(target.cast(outward * 5.0 + Vec3::splat(3.5), -outward).is_none());
            }
        }
    }

    fn a_thin_wide_box_serves_as_a_floor<N>() {
        let floor = Cuboid::new(at(-20.0, -1.001, -20.0), at(20.0, -1.0, 20.0));
        let target = Target::<N>::new(&floor, Transform::IDENTITY);
        target.assert_hit(Point3::ZERO, at(0.0, -5.0, 12.0), 13.0 / 5.0, Vec3::Y);
        assert!(target.cast(Point3::ZERO, at(0.0, -1.0, 20.5)).is_none());
    }

    fn a_cylinder_has_a_round_side_and_two_caps<N>() {
        let cylinder = Cylinder::new(-Vec3::X, Vec3::X * 3.0, 5.0);
        let target = Target::<N>::new(&cylinder, AHEAD);
        target.assert_hit(at(2.0, 3.0, 0.0), -Vec3::Z, 6.0, at(0.0, 3.0, 4.0));
        target.assert_hit(at(7.0, 3.0, -7.0), -Vec3::X, 4.0, Vec3::X);
        target.assert_hit(at(-7.0, 3.0, -7.0), Vec3::X, 6.0, -Vec3::X);
        assert!(target.cast(at(7.0, 4.0, -6.0), -Vec3::X).is_none());
        assert!(target.cast(at(3.1, 0.0, 0.0), -Vec3::Z).is_none());
    }

    fn a_cone_narrows_to_its_apex_and_ends_there<N>() {
        let cone = Cone::new(Point3::ZERO, Vec3::Y * 4.0, 3.0);
        let target = Target::<N>::new(&cone, AHEAD);
        target.assert_hit(at(0.0, 2.0, 0.0), -Vec3::Z, 8.5, at(0.0, 3.0, 4.0));
        target.assert_hit(at(1.5, 9.0, -10.0), -Vec3::Y, 7.0, at(4.0, 3.0, 0.0));
        target.assert_hit(at(1.0, -2.0, -10.0), Vec3::Y, 2.0, -Vec3::Y);
        // Along the far side's slope, where the equation has only one root.
        target.assert_hit(at(-3.0, 4.0, -10.0), at(3.0, -4.0, 0.0), 2.5, at(-4.0, 3.0, 0.0));
        assert!(target.cast(at(0.0, 4.5, 0.0), -Vec3::Z).is_none());
    }

    fn a_disc_and_a_triangle_end_at_their_edges_and_face_one_way<N>() {
        let disc = Disc::new(Point3::ZERO, Vec3::Z, 5.0);
        let triangle = Triangle::new(Point3::ZERO, Vec3::X * 6.0, Vec3::Y * 8.0);
        for shape in [&disc as &dyn Shape<N>, &triangle] {
            let target = Target::new(shape, AHEAD);
            target.assert_hit(at(2.99, 3.99, 0.0), -Vec3::Z, 10.0, Vec3::Z);
            target.assert_hit(at(1.0, 1.0, -12.0), Vec3::Z, 2.0, Vec3::Z);
            assert!(target.cast(at(3.01, 4.01, 0.0), -Vec3::Z).is_none());
            assert!(target.cast(at(1.0, 1.0, 0.0), Vec3::X).is_none());
        }
    }

    fn normals_stay_outward_and_square_when_turned_stretched_and_mirrored<N>() {
        // On x² / 4 + y² + z² = 1 the normal is along (x / 4, y, z); a quarter turn swaps x and y.
        for mirror in [1.0, -1.0] {
            let stretch = Transform::IDENTITY.scaled(at(2.0 * mirror, 1.0, 1.0)).rotated_z(90.0);
            let target = Target::<N>(Object::sphere(Point3::ZERO, 1.0).with_transform(stretch.then(&AHEAD)));
            target.assert_hit(at(0.0, 1.2, 0.0), -Vec3::Z, 9.2, at(0.0, 0.3, 0.8));
        }
    }

    fn a_users_shape_shows_and_casts_a_shadow_on_itself<N>() {
        let pair = Object::<N>::solid(&Pair).with_transform(Transform::IDENTITY.scaled(Vec3::splat(4.0)));
        for (start, distance, normal) in [(-8.0, 5.0, -Vec3::X), (-2.0, 1.0, Vec3::X), (0.0, 1.0, -Vec3::X)] {
            Target(pair).assert_hit(Vec3::X * start, Vec3::X, distance, normal);
        }
        // Two pixels show each ball, and two the gap. The light comes from the left.
        let camera = Camera::look_at(Vec3::Z * 9.0, Point3::ZERO).orthographic(1.0);
        let (objects, lights) = ([pair], [Light::distant(Vec3::X, Color::WHITE)]);
        let scene = Scene::new(camera, &objects, &lights).with_image(Image::new(6, 1));
        let pixels = pixels(&scene).unwrap();
        assert!(pixels[0][0].abs_diff(128) <= 2, "{pixels:?}");
        assert_eq!([pixels[1], pixels[4], pixels[5]], [[0; 3]; 3]);
    }
}

#[test]
fn bad_shapes_name_the_value_at_fault() {
    let fault = |shape: &dyn Shape<f32>| fault(Object::solid(shape)).unwrap();
    let (zero, x) = (Point3::ZERO, Point3::X);
    assert_eq!(
        fault(&Cuboid::new(zero, x)),
        Fault::NotPositive("max - min")
    );
    assert_eq!(fault(&Cylinder::new(x, x, 1.0)), Fault::Zero("the height"));
    assert_eq!(
        fault(&Cone::new(zero, x, -1.0)),
        Fault::NotPositive("radius")
    );
    assert_eq!(
        fault(&Disc::new(x * f32::NAN, x, 1.0)),
        Fault::NotFinite("center")
    );
    assert_eq!(
        fault(&Triangle::new(zero, x, -x)),
        Fault::Flattened("the triangle")
    );
}

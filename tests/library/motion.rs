//! Curves, and the rigs that they move.

use embedded_raytracer::*;

#[test]
fn a_step_changes_at_its_keyframe() {
    let curve = Curve::new(Interpolation::Step, &[1.0, 2.0], &[5.0, 6.0, 7.0, 8.0]);
    assert_eq!(curve.at(1.99), [5.0, 6.0]);
    assert_eq!(curve.at(2.0), [7.0, 8.0]);
}

#[test]
fn a_spline_with_the_slopes_of_a_cubic_is_that_cubic() {
    // t³ has the values 1 and 27, and the slopes 3 and 27, at 1 and 3.
    let values = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0];
    let curve = Curve::new(Interpolation::CubicSpline, &[1.0, 3.0], &values);
    let found = [0.0, 1.5, 2.0, 4.0].map(|seconds| curve.at(seconds));
    assert_eq!(found, [[1.0], [3.375], [8.0], [27.0]]);
}

#[test]
fn missing_values_count_as_zero() {
    assert_eq!(Curve::new(Interpolation::Linear, &[], &[]).at(1.0), [0.0]);
    let short = Curve::packed(Interpolation::Linear, &[0.0, 2.0], &[16], 0.25);
    assert_eq!(short.at(1.0), [2.0]);
}

const AT_REST: Joint = Joint::new(Vec3::ZERO, Quaternion::IDENTITY, Vec3::splat(1.0));
/// A shoulder that makes half a turn about z in two seconds, and a hand 2 along x from it.
const ARM: [Joint; 2] = [
    AT_REST,
    AT_REST
        .with_link(Transform::IDENTITY.translated(Vec3::new(2.0, 0.0, 0.0)))
        .with_parent(0),
];
const TURN: Curve = Curve::new(
    Interpolation::Linear,
    &[0.0, 2.0],
    &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
);
const CLIPS: [Clip<f32>; 1] = [Clip::new("wave", 2.0, &[Track::Rotation(0, TURN)])];
const RIG: Rig<f32> = Rig::new(&ARM, &[None, Some(1)], &CLIPS);

#[test]
fn a_part_moves_with_every_joint_above_it_and_then_with_the_model() {
    let rig = RIG.transformed(Transform::IDENTITY.translated(Vec3::Z));
    let place = |part| rig.transform_of(part, &CLIPS[0], 1.0).point(Point3::X);
    assert_eq!(place(0), Point3::new(1.0, 0.0, 1.0));
    assert!((place(1) - Point3::new(0.0, 3.0, 1.0)).length() < 1e-5);
}

#[test]
fn a_clip_loops_in_both_directions_of_time() {
    assert_eq!([4.5, -0.5].map(|at| CLIPS[0].looped(at)), [0.5, 1.5]);
    assert_eq!(Clip::<f32>::new("still", 0.0, &[]).looped(3.0), 0.0);
}

#[test]
fn a_wrong_name_or_too_short_a_slice_is_an_error() {
    let objects = &mut [Object::sphere(Point3::ZERO, 1.0); 2];
    assert_eq!(RIG.play("wave", 0.0, objects), Ok(()));
    assert_eq!(RIG.play("run", 0.0, objects), Err(MotionError::UnknownClip));
    assert_eq!(
        RIG.with_first_object(1).play("wave", 0.0, objects),
        Err(MotionError::TooFewObjects { needed: 3 })
    );
}

#[test]
fn a_joint_that_is_its_own_parent_acts_once() {
    let joints = [ARM[1]];
    let transform = Rig::new(&joints, &[Some(0)], &CLIPS).transform_of(0, &CLIPS[0], 0.0);
    assert_eq!(transform.point(Point3::ZERO), Point3::X * 2.0);
}

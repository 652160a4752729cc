//! Which objects may shade or mirror which, found once for a frame.

use super::{Placed, Set};
use crate::bvh::{Bounds, Link, Node};
use crate::light::Emitter;
use crate::math::{Number, Plane, Scalar};
use crate::shape::{Instance, Kind};

/// Fills in each object's blockers.
#[inline(never)]
pub fn find<N: Number>(objects: &mut [Placed<'_, N>], lights: &[Emitter<N>]) {
    for receiver in 0..objects.len() {
        let mut sets = [Set::NONE; 4];
        for (index, light) in lights
            .iter()
            .enumerate()
            .filter(|(_, light)| light.casts_shadows)
        {
            let set = &mut sets[index % 4];
            if objects.len() > Set::CAPACITY {
                *set = Set::ALL;
                continue;
            }
            for (other, blocker) in objects.iter().enumerate() {
                if other != receiver
                    && !set.has(other as u32)
                    && may_block(&blocker.instance, &objects[receiver].instance, light)
                {
                    set.0 |= 1 << other;
                }
            }
        }
        let object = &mut objects[receiver];
        (object.blockers, object.beyond) = (sets, [[Set::ALL; 2]; 3]);
        let is_within = |point| object.primitive.may_contain(&object.instance, point);
        object.is_dark_inside = object.instance.kind <= Kind::Ellipsoid
            && object.scatters
            && (lights.iter())
                .all(|light| light.casts_shadows && !light.position().is_some_and(is_within));
    }
}

/// Fills in which objects lie beyond which, from their `leaves`.
#[inline(never)]
pub fn find_beyond<N: Number>(objects: &mut [Placed<'_, N>], leaves: &[Node]) {
    for own in leaves.iter().filter(|_| leaves.len() <= Set::CAPACITY) {
        let mut beyond = [[Set::NONE; 2]; 3];
        for other in leaves.iter().filter(|other| !core::ptr::eq(*other, own)) {
            let (a, b) = (Bounds::of(own), Bounds::of(other));
            for (axis, [up, down]) in beyond.iter_mut().enumerate() {
                let (gap, reach) = (b.center[axis] - a.center[axis], a.half[axis] + b.half[axis]);
                up.0 |= u32::from(gap >= -reach) << Link::leaf(other);
                down.0 |= u32::from(gap <= reach) << Link::leaf(other);
            }
        }
        objects[Link::leaf(own) as usize].beyond = beyond;
    }
}

/// Whether `blocker` may come between a light and a point of `receiver`.
#[inline(always)]
fn may_block<N: Number>(blocker: &Instance<N>, receiver: &Instance<N>, light: &Emitter<N>) -> bool {
    if receiver.kind == Kind::Plane {
        return true;
    }
    if !blocker.may_meet(&light.beam(receiver.bounds.center, receiver.bounds.radius)) {
        return false;
    }
    // It cannot if both lie beyond one of its slabs, as all that stands on a floor does.
    let first_axis = if blocker.kind == Kind::Plane { 2 } else { 0 };
    !(first_axis..3).any(|axis| {
        let mut plane = Plane::through(&blocker.to_world.origin, blocker.normals[axis].cast());
        if plane.at_homogeneous(&light.place).is_negative() {
            plane = plane.flipped();
        }
        plane.offset = plane.offset - (blocker.half[axis] - blocker.slack - receiver.slack).cast();
        !plane.at_homogeneous(&light.place).is_negative()
            && plane.at(&receiver.to_world.origin) > receiver.reach_along(&plane.normal)
    })
}

//! Choosing which of a large scene's spheres to bake into groups.
//!
//! A group is traced in place from flash and counts as one object, but it stores its spheres on a
//! grid of 2¹⁶ steps across. So only spheres of like size that lie close together go in one.

use crate::scene_file::Triple;

/// A scene of up to this many objects is left as it is.
pub const FEW_OBJECTS: usize = 32;
/// A sphere this many times larger or smaller than the median, such as the ground, stays out.
const SIZE_RANGE: f32 = 16.0;
/// The most that a group spans, in radii of its smallest sphere.
const WIDEST: f32 = 500.0;
/// Fewer spheres are not worth a group.
const FEWEST: usize = 8;

/// A sphere that a group could hold.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Its index among the scene's objects.
    pub index: usize,
    pub center: Triple,
    pub radius: f32,
}

/// The indices of the members of each group.
pub fn choose(mut spheres: Vec<Candidate>) -> Vec<Vec<usize>> {
    spheres.sort_by(|a, b| a.radius.total_cmp(&b.radius));
    let median = spheres
        .get(spheres.len() / 2)
        .map_or(0.0, |sphere| sphere.radius);
    spheres.retain(|sphere| (median / SIZE_RANGE..=median * SIZE_RANGE).contains(&sphere.radius));
    let mut groups = Vec::new();
    divide(&mut spheres, &mut groups);
    groups
}

/// Cuts `spheres` across their longest side until each part is narrow enough.
fn divide(spheres: &mut [Candidate], groups: &mut Vec<Vec<usize>>) {
    if spheres.len() < FEWEST {
        return;
    }
    let least = |of: &dyn Fn(&Candidate) -> f32| spheres.iter().map(of).fold(f32::MAX, f32::min);
    let spans = [0, 1, 2].map(|axis| {
        let (low, high) = (
            least(&|sphere| sphere.center[axis]),
            -least(&|sphere| -sphere.center[axis]),
        );
        (axis, low, high - low)
    });
    let longer = |a: (usize, f32, f32), b: (usize, f32, f32)| if b.2 > a.2 { b } else { a };
    let (axis, low, width) = spans.into_iter().fold(spans[0], longer);
    if width <= WIDEST * least(&|sphere| sphere.radius) {
        return groups.push(spheres.iter().map(|sphere| sphere.index).collect());
    }
    // Cutting space in half, and not the count, sheds a far straggler in one step.
    spheres.sort_by(|a, b| a.center[axis].total_cmp(&b.center[axis]));
    let cut = spheres.partition_point(|sphere| sphere.center[axis] < low + width / 2.0);
    let cut = if (1..spheres.len()).contains(&cut) {
        cut
    } else {
        spheres.len() / 2
    };
    let (near, far) = spheres.split_at_mut(cut);
    divide(near, groups);
    divide(far, groups);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_and_a_far_straggler_stay_out_of_the_group() {
        let row = (0..40).map(|x| (x as f32, 0.5));
        let spheres = row.chain([(0.0, 1000.0), (1e5, 0.5)]).enumerate();
        let spheres = spheres.map(|(index, (x, radius))| Candidate {
            index,
            center: [x, 0.0, 0.0],
            radius,
        });
        assert_eq!(choose(spheres.collect()), [Vec::from_iter(0..40)]);
    }
}

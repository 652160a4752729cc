//! Building a tree in place, with no memory but its own.

use super::{Bounds, Link, Node};
use crate::math::Vector;

/// Builds a tree in the front of `nodes`, whose second half holds one leaf for each item. Returns
/// the number of nodes.
///
/// `make_leaf` gets up to `leaf_size` items, and gives the number of a leaf that holds them all,
/// or `None` if they have to be split further. It must take a single item.
pub fn build(
    nodes: &mut [Node],
    leaf_size: usize,
    make_leaf: &mut dyn FnMut(&mut [Node]) -> Option<u32>,
) -> usize {
    let (count, mut written) = (nodes.len() / 2, 0);
    if count > 0 {
        split(nodes, count..2 * count, &mut written, leaf_size, make_leaf);
    }
    written
}

/// Writes the subtree of `items`. A tree of n items has fewer than n inner nodes, so what is
/// written never catches up with items that are still needed. Each split leaves at most three quarters
/// on a side, which bounds the depth.
fn split(
    nodes: &mut [Node],
    items: core::ops::Range<usize>,
    written: &mut usize,
    leaf_size: usize,
    make_leaf: &mut dyn FnMut(&mut [Node]) -> Option<u32>,
) {
    let own = &mut nodes[items.clone()];
    let bounds = Bounds::around(own.iter().map(Bounds::of));
    let (index, count) = (*written, own.len());
    *written += 1;
    let link = match (count <= leaf_size).then(|| make_leaf(own)).flatten() {
        Some(leaf) => Link::Leaf(leaf),
        None => {
            // Whole leaves on one side keep nearly all of them full.
            let leaves = count.div_ceil(leaf_size);
            let mut half = if leaves > 1 {
                leaves / 2 * leaf_size
            } else {
                count / 2
            };
            let (mut axis, mut least) = (0, u64::MAX);
            let centers = Bounds::around(
                own.iter()
                    .map(|item| Bounds::point(Bounds::of(item).center)),
            );
            for candidate in 0..3 {
                let (cost, before) = best_cut(own, &centers, candidate);
                if cost < least {
                    (axis, least) = (candidate, cost);
                    if leaves > 1 {
                        half = ((before + leaf_size / 2) / leaf_size)
                            .clamp(leaves.div_ceil(4), leaves - leaves.div_ceil(4))
                            * leaf_size;
                    }
                }
            }
            select(own, half, |item| super::field(item, axis) as i16);
            split(
                nodes,
                items.start..items.start + half,
                written,
                leaf_size,
                make_leaf,
            );
            split(
                nodes,
                items.start + half..items.end,
                written,
                leaf_size,
                make_leaf,
            );
            Link::Until(*written as u32)
        }
    };
    nodes[index] = bounds.node(link);
}

/// The cheapest of seven cuts across an axis by the surface area heuristic: its cost, and the number
/// of items before it. A large node is judged by a sample of its items.
#[inline(never)]
fn best_cut(items: &[Node], centers: &Bounds, axis: usize) -> (u64, usize) {
    const BINS: usize = 8;
    let (start, width, stride) = (
        centers.center[axis] - centers.half[axis],
        2 * centers.half[axis] + 1,
        items.len() / 256 + 1,
    );
    let mut bins = [(None::<Bounds>, 0); BINS];
    let join = |(a, count): (Option<Bounds>, usize), (b, more): (Option<Bounds>, usize)| {
        (
            a.or(b).map(|_| Bounds::around(a.into_iter().chain(b))),
            count + more,
        )
    };
    for bounds in items.iter().step_by(stride).map(Bounds::of) {
        let bin = &mut bins[((bounds.center[axis] - start) * BINS as i32 / width) as usize % BINS];
        *bin = join(*bin, (Some(bounds), stride));
    }
    let cost = |bins: &[(Option<Bounds>, usize)]| {
        let (bounds, count) = bins.iter().copied().fold((None, 0), join);
        let Vector { x, y, z } = bounds?.half.map(|half| half as u64 + 1);
        Some(((x * y + y * z + z * x) * count as u64, count))
    };
    let cuts = (1..BINS).filter_map(|cut| cost(&bins[..cut]).zip(cost(&bins[cut..])));
    cuts.map(|((low, before), (high, _))| (low + high, before))
        .min()
        .unwrap_or((u64::MAX, 0))
}

/// Moves the `count` items with the least keys to the front, by deciding one bit of the boundary
/// at a time. That takes at most 16 passes, and a tenth of the flash of `select_nth_unstable`.
fn select(mut items: &mut [Node], mut count: usize, key: impl Fn(&Node) -> i16) {
    for bit in (0..16).rev() {
        let mut low = 0;
        for index in 0..items.len() {
            if (key(&items[index]) as u16 ^ 0x8000) >> bit & 1 == 0 {
                items.swap(low, index);
                low += 1;
            }
        }
        (items, count) = match count.checked_sub(low) {
            Some(0) => return,
            Some(rest) => (&mut items[low..], rest),
            None => (&mut items[..low], count),
        };
    }
}

//! Building a tree in place, with no memory but its own.

use core::ops::Range;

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
    let count = nodes.len() / 2;
    let mut builder = Builder {
        nodes,
        written: 0,
        leaf_size,
        make_leaf,
    };
    if count > 0 {
        builder.split(count..2 * count, u64::MAX);
    }
    builder.written
}

struct Builder<'b> {
    nodes: &'b mut [Node],
    written: usize,
    leaf_size: usize,
    make_leaf: &'b mut dyn FnMut(&mut [Node]) -> Option<u32>,
}

impl Builder<'_> {
    /// Writes the subtree of `items`, below a node with an `outer` area. A tree of n items has fewer
    /// than n inner nodes, so what is written never catches up with items that are still needed.
    fn split(&mut self, items: Range<usize>, outer: u64) {
        let own = &mut self.nodes[items.clone()];
        let (index, bounds) = (self.written, Bounds::around(own.iter().map(Bounds::of)));
        if own.len() <= self.leaf_size
            && let Some(leaf) = (self.make_leaf)(own)
        {
            self.nodes[index] = bounds.node(Link::Leaf(leaf));
            return self.written += 1;
        }
        let middle = items.start + partition(own, self.leaf_size);
        // A box that many of the rays in the outer one meet costs more tests than it saves.
        let is_kept = area(&bounds) < outer / 8 * 3;
        let outer = if is_kept { area(&bounds) } else { outer };
        self.written += usize::from(is_kept);
        self.split(items.start..middle, outer);
        self.split(middle..items.end, outer);
        if is_kept {
            self.nodes[index] = bounds.node(Link::Until(self.written as u32));
        }
    }
}

/// In proportion to the chance that a ray meets a box.
fn area(bounds: &Bounds) -> u64 {
    let Vector { x, y, z } = bounds.half.map(|half| half as u64 + 1);
    x * y + y * z + z * x
}

/// Sorts items into two groups, and gives the size of the first. Neither has more than three
/// quarters, which bounds the depth of the tree.
fn partition(items: &mut [Node], leaf_size: usize) -> usize {
    let centers = Bounds::around(
        items
            .iter()
            .map(|item| Bounds::point(Bounds::of(item).center)),
    );
    let cuts = (0..3).map(|axis| (best_cut(items, &centers, axis), axis));
    let ((cost, before), axis) = cuts.min_by_key(|((cost, _), _)| *cost).unwrap_or_default();
    // Whole leaves on one side keep nearly all of them full.
    let (leaves, near) = (
        items.len().div_ceil(leaf_size),
        (before + leaf_size / 2) / leaf_size,
    );
    let first = match (leaves, cost) {
        (..=1, _) => items.len() / 2,
        (_, u64::MAX) => leaves / 2 * leaf_size,
        _ => near.clamp(leaves.div_ceil(4), leaves - leaves.div_ceil(4)) * leaf_size,
    };
    select(items, first, |item| super::field(item, axis) as i16);
    first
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
        Some((area(&bounds?) * count as u64, count))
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

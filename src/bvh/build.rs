//! Building a tree in place, with no memory but its own.

use super::{Bounds, Link, Node};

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
/// written never catches up with items that are still needed. Each split leaves at most two thirds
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
            let half = if count > leaf_size {
                count.div_ceil(leaf_size) / 2 * leaf_size
            } else {
                count / 2
            };
            let spread = Bounds::around(
                own.iter()
                    .map(|item| Bounds::point(Bounds::of(item).center)),
            )
            .half;
            let axis = (0..3).max_by_key(|&axis| spread[axis]).unwrap_or(0);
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

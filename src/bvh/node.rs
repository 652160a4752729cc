//! A node's bytes, and the way through them.

use crate::math::Vector;

/// A point or an extent on the grid, where 2¹⁵ steps are 1 in a shape's own space.
pub type Steps = Vector<i32>;

/// Everything on a grid lies within this many steps of its centre.
pub const GRID_REACH: i32 = 32_016;

/// A box's centre and half widths as `i16`, and a [`Link`] as `u32`, all little-endian.
pub type Node = [u8; 16];

/// The 16-bit field `index` of a record.
#[inline(always)]
pub fn field<const BYTES: usize>(record: &[u8; BYTES], index: usize) -> u16 {
    u16::from_le_bytes(record.as_chunks().0[index])
}

/// What a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Something that the tree's owner knows by this number.
    Leaf(u32),
    /// The nodes that follow it, up to this index.
    Until(u32),
}

impl Link {
    #[inline(always)]
    pub fn of(node: &Node) -> Self {
        match u32::from_le_bytes(node.as_chunks().0[3]) {
            word if word & 1 == 0 => Self::Until(word >> 1),
            word => Self::Leaf(word >> 1),
        }
    }

    /// The number in a node that is known to be a leaf.
    #[inline(always)]
    pub fn leaf(node: &Node) -> u32 {
        let (Self::Leaf(number) | Self::Until(number)) = Self::of(node);
        number
    }
}

/// A box along the grid's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub center: Steps,
    pub half: Steps,
}

impl Bounds {
    #[inline(always)]
    pub fn of(node: &Node) -> Self {
        Self {
            center: Vector::new(0, 1, 2).map(|i| i32::from(field(node, i) as i16)),
            half: Vector::new(3, 4, 5).map(|i| i32::from(field(node, i))),
        }
    }

    /// The smallest box that holds all of these.
    pub fn around(boxes: impl Iterator<Item = Self>) -> Self {
        let (mut min, mut max) = (Steps::splat(i16::MAX.into()), Steps::splat(i16::MIN.into()));
        for Self { center, half } in boxes {
            (min, max) = (
                min.zip(center - half, i32::min),
                max.zip(center + half, i32::max),
            );
        }
        let center = (min + max).map(|c| c >> 1);
        Self {
            center,
            half: max - center,
        }
    }

    pub fn point(center: Steps) -> Self {
        Self {
            center,
            half: Steps::splat(0),
        }
    }

    /// At least the distance from the centre to a corner, and at most a sixth more.
    #[inline(always)]
    pub fn radius(&self) -> i32 {
        let Steps { x, y, z } = self.half;
        let largest = x.max(y).max(z);
        largest + (((x + y + z - largest) * 27) >> 6) + 1
    }

    pub fn node(&self, link: Link) -> Node {
        let mut node = [0; 16];
        let (fields, _) = node.as_chunks_mut();
        for axis in 0..3 {
            fields[axis] = (self.center[axis] as i16).to_le_bytes();
            fields[3 + axis] = (self.half[axis] as u16).to_le_bytes();
        }
        node.as_chunks_mut().0[3] = match link {
            Link::Leaf(number) => number << 1 | 1,
            Link::Until(end) => end << 1,
        }
        .to_le_bytes();
        node
    }
}

/// A search through a subtree. It only moves forwards, so it ends whatever the bytes are.
pub struct Walk<'a> {
    nodes: &'a [Node],
    next: usize,
}

impl<'a> Walk<'a> {
    /// Starts at the node with the index `root`.
    #[inline(always)]
    pub fn new(nodes: &'a [Node], root: u32) -> Self {
        let end = match nodes.get(root as usize).map(Link::of) {
            Some(Link::Until(end)) => end,
            _ => root.saturating_add(1),
        };
        Self {
            nodes: nodes.get(..end as usize).unwrap_or_default(),
            next: root as usize,
        }
    }

    /// Goes through all of `nodes`: a tree, or a plain list of leaves.
    #[inline(always)]
    pub fn all(nodes: &'a [Node]) -> Self {
        Self { nodes, next: 0 }
    }

    /// The next leaf that `touches` accepts along with all the nodes above it, and its index.
    #[inline(always)]
    pub fn next(&mut self, mut touches: impl FnMut(&Bounds) -> bool) -> Option<(u32, &'a Node)> {
        self.next_node(|node| touches(&Bounds::of(node)))
    }

    /// The same, for a test that reads only the fields that it needs.
    #[inline(always)]
    pub fn next_node(&mut self, mut touches: impl FnMut(&Node) -> bool) -> Option<(u32, &'a Node)> {
        let mut next = self.next;
        loop {
            let node = self.nodes.get(next)?;
            next += 1;
            match (touches(node), Link::of(node)) {
                (true, Link::Leaf(_)) => {
                    self.next = next;
                    return Some((next as u32 - 1, node));
                }
                (false, Link::Until(end)) => next = next.max(end as usize),
                _ => {}
            }
        }
    }
}

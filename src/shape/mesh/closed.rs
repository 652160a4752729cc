//! Finding the faces that belong to closed solids, with no memory but a scratch buffer.

use crate::bvh::Steps;

/// The scratch space for each face.
pub const SCRATCH_BYTES: usize = 4 * 4 + 4 + 8 + 8;

/// The faces of a mesh, sorted into pieces that hang together by their corners.
pub struct Pieces<'a> {
    /// A forest in which each face points towards the one that stands for its piece.
    parents: &'a mut [[u8; 4]],
    /// For the faces that stand for a piece: the sum of its edges' hashes, and six times its volume.
    sums: &'a mut [[u8; 16]],
}

impl<'a> Pieces<'a> {
    pub fn find(
        count: usize,
        corners: impl Fn(usize) -> [Steps; 3],
        scratch: &'a mut [u8],
    ) -> Self {
        let scratch = &mut scratch[..count * SCRATCH_BYTES];
        scratch.fill(0);
        let (table, rest) = scratch.split_at_mut(16 * count);
        let (parents, sums) = rest.split_at_mut(4 * count);
        let mut pieces = Self {
            parents: parents.as_chunks_mut().0,
            sums: sums.as_chunks_mut().0,
        };

        // An open hash table of the first corner at each point: four times its face, plus 1 to 3.
        let table: &mut [[u8; 4]] = table.as_chunks_mut().0;
        for face in 0..count {
            pieces.parents[face] = (face as u32).to_le_bytes();
            for (number, point) in (1..).zip(corners(face)) {
                let mut slot = (((hash(key(point)) >> 32) * table.len() as u64) >> 32) as usize;
                loop {
                    let entry = u32::from_le_bytes(table[slot]) as usize;
                    if entry == 0 {
                        table[slot] = (4 * face as u32 + number).to_le_bytes();
                        break;
                    }
                    if corners(entry / 4)[entry % 4 - 1] == point {
                        let (a, b) = (pieces.root(face), pieces.root(entry / 4));
                        pieces.parents[a.max(b)] = (a.min(b) as u32).to_le_bytes();
                        break;
                    }
                    slot = if slot + 1 < table.len() { slot + 1 } else { 0 };
                }
            }
        }

        for face in 0..count {
            let (points, root) = (corners(face), pieces.root(face));
            let [mut balance, volume] = pieces.sums(root);
            let [a, b, c] = points.map(key);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                balance = balance
                    .wrapping_add(hash(hash(from) ^ to))
                    .wrapping_sub(hash(hash(to) ^ from));
            }
            let [a, b, c] = points.map(|point| point.map(i64::from));
            let own = a.x * (b.y * c.z - b.z * c.y)
                + a.y * (b.z * c.x - b.x * c.z)
                + a.z * (b.x * c.y - b.y * c.x);
            pieces.sums[root] = (u128::from(balance)
                | u128::from(volume.wrapping_add(own as u64)) << 64)
                .to_le_bytes();
        }
        pieces
    }

    /// Whether a face's piece has no border, and its outside outwards.
    ///
    /// With no border each edge is run along as often one way as the other, so the hashes of the
    /// two ways cancel. That errs once in 2⁶⁴ pieces.
    pub fn is_closed(&mut self, face: usize) -> bool {
        let root = self.root(face);
        let [balance, volume] = self.sums(root);
        balance == 0 && volume as i64 > 0
    }

    fn sums(&self, root: usize) -> [u64; 2] {
        let both = u128::from_le_bytes(self.sums[root]);
        [both as u64, (both >> 64) as u64]
    }

    /// The face that stands for this one's piece. The way there is halved as it is walked.
    fn root(&mut self, mut face: usize) -> usize {
        loop {
            let parent = u32::from_le_bytes(self.parents[face]) as usize;
            if parent == face {
                return face;
            }
            self.parents[face] = self.parents[parent];
            face = u32::from_le_bytes(self.parents[face]) as usize;
        }
    }
}

fn key(point: Steps) -> u64 {
    point
        .to_array()
        .iter()
        .fold(1, |key, &c| key << 16 | u64::from(c as u16))
}

/// The mixing function of SplitMix64.
fn hash(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

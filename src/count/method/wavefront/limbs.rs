//! The edges of the carry-save kernel: counts as 43-bit limbs in 64-bit words, with their carries not yet passed up.

use num_bigint::BigUint;

use crate::support::aligned::Aligned;

pub const LIMB_BITS: u32 = 43;
/// The lanes of the widest vector.
const MAX_LANES: usize = 8;

/// The counts along a tile, in blocks. A block is a list of layers, and a layer has one vector of limbs of each of the
/// block's counts, so that the kernel reads memory in order.
pub struct Edge {
    pub blocks: Vec<Block>,
    /// The counts in a block, and the limbs in a vector.
    side: usize,
    lanes: usize,
    /// From this limb up, every count is zero.
    pub limbs: usize,
}

pub struct Block {
    pub words: Aligned<u64>,
    /// Whether the limbs must be carried in the next block. If not, they may cross it and be carried in the one after.
    pub needs_carry: bool,
}

impl Block {
    /// Sets the words that are `used` to 0.
    pub fn clear(&mut self, used: usize) {
        self.words[..used].fill(0);
        self.needs_carry = false;
    }
}

impl Edge {
    /// So many `counts` of zero, in blocks of `side`.
    pub fn new(counts: usize, side: usize, lanes: usize) -> Self {
        assert!(MAX_LANES.is_multiple_of(lanes), "`top_lane` needs lanes that divide `MAX_LANES`");
        let zeros = |_| Block { words: Aligned::new(0, 2 * side * lanes, 0), needs_carry: false };
        let blocks = (0..counts.div_ceil(side)).map(zeros).collect();
        Self { blocks, side, lanes, limbs: 0 }
    }

    /// The words of a block that are in use.
    pub fn words(&self) -> usize {
        self.limbs.div_ceil(self.lanes) * self.side * self.lanes
    }

    /// Where a limb of a block's count is.
    pub fn place(&self, index: usize, limb: usize) -> usize {
        (limb / self.lanes * self.side + index % self.side) * self.lanes + limb % self.lanes
    }

    /// Lengthens the counts to this many limbs. A block that must grow takes some more, so that it seldom does.
    pub fn reserve(&mut self, limbs: usize) {
        let used = self.words();
        self.limbs = limbs;
        let needed = self.words();
        for block in self.blocks.iter_mut().map(|block| &mut block.words).filter(|it| it.len() < needed) {
            *block = Aligned::padded(&block[..used], 0, needed + needed / 8 + 2 * self.side * self.lanes);
        }
    }

    /// Lowers [`Self::limbs`] past the limbs that are zero in every count.
    pub fn trim(&mut self) {
        let used_limbs = |layer| self.top_lane(layer).map(|lane| layer * self.lanes + lane + 1);
        self.limbs = (0..self.limbs.div_ceil(self.lanes)).rev().find_map(used_limbs).unwrap_or(0);
    }

    /// The highest lane of a layer in which any count has a limb that is not zero.
    fn top_lane(&self, layer: usize) -> Option<usize> {
        // The words are ORed a fixed number at a time, which the compiler does in vectors.
        let mut set_bits = [0; MAX_LANES];
        let mut or_in = |words: &[u64]| set_bits.iter_mut().zip(words).for_each(|(bits, word)| *bits |= word);
        for block in &self.blocks {
            let words = &block.words[self.place(0, layer * self.lanes)..][..self.side * self.lanes];
            let (whole, rest) = words.as_chunks::<MAX_LANES>();
            whole.iter().for_each(|words| or_in(words));
            or_in(rest);
        }
        (0..MAX_LANES).filter(|&at| set_bits[at] != 0).map(|at| at % self.lanes).max()
    }

    pub fn clear(&mut self) {
        let used = self.words();
        self.blocks.iter_mut().for_each(|block| block.clear(used));
        self.limbs = 0;
    }

    /// Makes the first count of an edge of zeros 1.
    pub fn seed(&mut self) {
        let first = self.place(0, 0);
        (self.blocks[0].words[first], self.limbs) = (1, 1);
    }

    /// One count, with all its carries passed up.
    pub fn count_at(&self, index: usize) -> BigUint {
        let (words, limbs) = (&self.blocks[index / self.side].words, self.limbs);
        let mut halves = vec![[0; 2]; limbs * LIMB_BITS as usize / 64 + 2];
        let split = |word: u128| [word as u32, (word >> u32::BITS) as u32];
        // A limb starts in the low word of this, so it has room for the limb and for what is left of those below.
        let (mut pending, mut offset, mut done) = (0u128, 0, 0);
        for layer in 0..limbs.div_ceil(self.lanes) {
            let first = self.place(index, layer * self.lanes);
            for &limb in &words[first..][..self.lanes.min(limbs - layer * self.lanes)] {
                pending += u128::from(limb) << offset;
                offset += LIMB_BITS;
                if offset >= u64::BITS {
                    halves[done] = split(pending);
                    (pending, offset, done) = (pending >> u64::BITS, offset - u64::BITS, done + 1);
                }
            }
        }
        (halves[done], halves[done + 1]) = (split(pending), split(pending >> u64::BITS));
        BigUint::new(halves.into_flattened())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_stops_at_the_top_limb_of_any_count() {
        let (counts, side, limbs) = (30, 10, 19);
        for lanes in [1, 2, 4, 8] {
            for (index, limb) in (0..counts).flat_map(|index| (0..limbs).map(move |limb| (index, limb))) {
                let mut edge = Edge::new(counts, side, lanes);
                edge.seed();
                edge.reserve(limbs);
                let place = edge.place(index, limb);
                edge.blocks[index / side].words[place] = 1;
                edge.trim();
                assert_eq!(edge.limbs, limb + 1, "count {index} in {lanes} lanes");
            }
        }
    }
}

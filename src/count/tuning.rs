//! The fitted coefficients of the estimates for a count or a picture. They decide which engine runs and what is
//! refused, never what the answer is. Those that weigh one sweep against many counts are in `expr/sequences`.
//!
//! Times are nanoseconds on one thread of an AMD Zen 3, and docs/performance.md has the error that remains. Only
//! their ratios choose an engine.

/// A coefficient that `benches/fit.py` sets from the runs of `benches/planner.py`. For that to find it, an engine must
/// name it with its module, and not multiply it by another. A plain `f64` is a rule, follows from its method, or was
/// timed by itself because those runs do not reach it.
type Fitted = f64;

pub const NANOSECOND: f64 = 1e-9;

// The planner.
/// The share of a further thread's time that is left after waiting for the others.
pub const PARALLEL_EFFICIENCY: f64 = 0.85;
/// Work shorter than this is over before a thread pool would have paid for itself.
pub const POOL_SECONDS: f64 = 1.5e-3;
/// Work shorter than this is not worth looking for a faster engine.
pub const NEGLIGIBLE_SECONDS: f64 = 2e-5;
/// The program itself, before it counts anything.
pub const BASE_BYTES: f64 = 6e6;
/// A recount is in reach if it takes this many seconds, or this many times the count's own time.
pub const RECOUNT_SECONDS: f64 = 60.0;
pub const RECOUNT_FACTOR: f64 = 100.0;
/// A recount by the other method may take this much longer than one by the same, or as long as the count.
pub const OTHER_METHOD_SECONDS: f64 = 0.1;
/// For a word of a grid, in the search for any path at all; the count must take this many times as long as the search.
pub const REACH_WORD: f64 = 10.0;
pub const REACH_FACTOR: f64 = 10.0;
/// Eight lanes do not double the speed of four, since the caches are no faster.
pub const MOST_EFFECTIVE_LANES: usize = 6;
/// For each byte of a table, which a thread faults in once.
pub const FIRST_TOUCH: f64 = 1.0;

pub mod product {
    use super::Fitted;

    /// Long multiplication: for a pair of limbs of this many bits, with some limbs' worth of overhead on each factor.
    pub const LIMB_PAIR: Fitted = 0.81;
    pub const LIMB_BITS: f64 = 50.0;
    pub const OVERHEAD_LIMBS: f64 = 3.0;
    pub const CALL: Fitted = 15.0;
    /// The FFT: for each bit of the product and doubling of its length.
    pub const FFT_BIT: Fitted = 0.046;
    pub const FFT_CALL: Fitted = 3_800.0;
    /// A product tree: for each bit, by the square of those doublings.
    pub const TREE_BIT: Fitted = 0.013;
    /// A change of radix, in product trees.
    pub const CONVERSION_TREES: f64 = 2.0;
    /// Binary splitting: for each bit, as in a product tree, and for each term.
    pub const SERIES_BIT: Fitted = 0.024;
    pub const SERIES_TERM: Fitted = 430.0;
    /// The FFT's buffers and the factors at the top of a tree, for each bit of the product.
    pub const BYTES_PER_BIT: Fitted = 1.8;
    /// The same for each bit of a sum by binary splitting, whose matrices are transformed whole.
    pub const SERIES_BYTES_PER_BIT: Fitted = 13.0;
    /// The bits that keep one more thread busy.
    pub const BITS_PER_THREAD: f64 = 20_000.0;
}

pub mod factoring {
    use super::Fitted;

    /// For each number of the window that is cancelled, and for each that is sieved.
    pub const CANCELLED: Fitted = 36.0;
    pub const SIEVED: Fitted = 1.1;
    pub const CALL: Fitted = 900.0;
}

pub mod sweep {
    use super::Fitted;

    /// The rolling row of words: for each move into a cell, and for each row.
    pub const WORD_MOVE: Fitted = 0.8;
    pub const ROW: Fitted = 71.0;
    /// What each move adds to a row, and the bytes of a row beside its cells.
    pub const ROW_MOVE: Fitted = 4.0;
    pub const ROW_BYTES: f64 = 56.0;
    /// A board with a longer step than this is swept by rows, and not by tiles.
    pub const MAX_TILED_STEP: usize = 1000;
    /// Obstacles can keep a count small on any board, so a forced `u64` tries up to this many cells and sees.
    pub const MAX_UNPROVEN_CELLS: f64 = 2e8;
    /// Smaller tiles copy their edges more often; larger ones fall out of the first-level cache.
    pub const BIG_TILE: usize = 64;
    pub const WORD_TILE: usize = 64;
    /// On a frontier with fewer points, much of such a tile would be outside the region, so `BigUint`s get half the side.
    pub const WIDE_FRONTIER: f64 = 512.0;
    pub const TILE: Fitted = 170.0;
    pub const TILE_ROW: Fitted = 22.0;
    pub const CLOSED_CELL: Fitted = 3.3;
    /// For each residue that a tile passes on to the next.
    pub const EDGE_VALUE: Fitted = 18.0;
    /// For an addition of two residues, and of two `BigUint`s and each of their words.
    pub const RESIDUE_ADDITION: Fitted = 1.6;
    pub const BIG_ADDITION: Fitted = 3.2;
    pub const ADDED_WORD: Fitted = 0.35;
    pub const COPIED_WORD: Fitted = 0.46;
    /// A `BigUint` on the frontier. Buffers grow by doubling, and the allocator keeps what they leave behind.
    pub const BIG_HEADER_BYTES: f64 = 64.0;
    pub const BIG_SLACK: Fitted = 1.8;
    /// The counts along a tile's edge that are not 0, for each point of an anti-diagonal.
    pub const FILLED_PER_POINT: f64 = 2.0;
    /// Where the sweeps meet: the share of the products that are of full length, and the cost of reading a bit.
    pub const FULL_PRODUCTS: f64 = 0.25;
    pub const MET_BIT: Fitted = 1.6;
}

pub mod carry_save {
    use super::Fitted;

    /// For each cell; and for each vector of its limbs: adding it, masking it, and loading it at a block's edge.
    pub const CELL: Fitted = 1.2;
    pub const ADDED: Fitted = 0.052;
    pub const MASKED: Fitted = 0.085;
    pub const LOADED: Fitted = 0.26;
    pub const CLEARED: Fitted = 0.18;
    /// The limbs that a count is padded by in work; and in memory, with what the allocator keeps of outgrown blocks.
    pub const PADDING_LIMBS: f64 = 7.0;
    pub const RESERVED_LIMBS: Fitted = 58.0;
    pub const SLACK: Fitted = 1.0;
}

pub mod skewed {
    use super::Fitted;

    /// A diagonal of a tile takes this many bytes, so that three of them stay in the first-level cache.
    pub const DIAGONAL_BYTES: usize = 8192;
    /// For adding a vector; for each diagonal and value of its halos; and for each closed run.
    pub const VECTOR: Fitted = 0.66;
    pub const DIAGONAL: Fitted = 12.0;
    pub const HALO_VALUE: Fitted = 4.0;
    pub const CLOSED_RUN: Fitted = 22.0;
    /// The start and the end of a closed run, in a list that grows by doubling.
    pub const CLOSED_RUN_BYTES: Fitted = 25.0;
}

pub mod exclusion {
    use super::Fitted;

    /// A point, its count's header and its index, in the recurrence's lists.
    pub const STOP_BYTES: f64 = 80.0;
    /// For each pair of stops, to find which precedes which; and how many times dearer that is between clusters.
    pub const SCANNED_PAIR: Fitted = 1.9;
    pub const CLUSTER_SCAN_FACTOR: f64 = 30.0;
    /// A pair's own factor: the numbers in it, and the cost of forming it.
    pub const OWN_NUMBERS: f64 = 8.0;
    pub const OWN_FACTOR: Fitted = 1_000.0;
    /// What one cluster adds to the product tree of the empty board.
    pub const ONE_CLUSTER_BIT: Fitted = 0.016;
    /// Far images have short binomials, so they cost this share of a near one.
    pub const FAR_IMAGE_SHARE: f64 = 0.7;
    pub const CLUSTER_POINTS: f64 = 9.0;
    /// The counts that a point of the cluster in hand has, the bits in a byte of one, and a thread's bytes for each bit.
    pub const COUNTS_IN_HAND: f64 = 3.0;
    pub const BITS_PER_BYTE: f64 = 6.0;
    pub const THREAD_BYTES_PER_BIT: Fitted = 1.2;
    /// What a thread keeps for its transforms and its heap, once the counts are long.
    pub const THREAD_BYTES: Fitted = 1_800_000.0;
    /// In a band's recurrence: two factors, a batch of products, the sums at their runs' two ends, and some slack.
    pub const COUNTS_PER_LINE: Fitted = 6.7;
    /// And a thread's bytes for each bit of the count.
    pub const LINE_THREAD_BYTES_PER_BIT: Fitted = 0.32;
    /// And the headers of those counts, however short they are.
    pub const LINE_BYTES: f64 = 4.0 * STOP_BYTES;
    /// Intervals: for a pair of stops, and for a binomial or a power at 400 bits. Both grow by this power of the bits.
    pub const INTERVAL_PAIR: f64 = 5000.0;
    pub const INTERVAL_TERM: f64 = 300_000.0;
    pub const INTERVAL_BITS: f64 = 400.0;
    pub const INTERVAL_GROWTH: f64 = 1.5;
}

pub mod modular {
    use super::Fitted;

    /// For each number of a long product, in vector lanes or not; and for joining the lanes of one.
    pub const VECTOR_NUMBER: Fitted = 0.26;
    pub const SCALAR_NUMBER: Fitted = 2.2;
    pub const VECTOR_JOIN: Fitted = 84.0;
    /// A binomial or a Delannoy number that is multiplied out, for its inverse.
    pub const DIRECT_CALL: Fitted = 250.0;
    /// For each term of a Delannoy number.
    pub const DELANNOY_TERM: Fitted = 18.0;
    /// A table: for each entry, and for a binomial from it while it is in cache or beyond.
    pub const ENTRY: Fitted = 48.0;
    pub const CACHED_LOOKUP: Fitted = 7.9;
    pub const UNCACHED_LOOKUP: Fitted = 30.0;
    pub const CACHE_BYTES: f64 = 24e6;
    /// What a lookup adds if the table has only some of the factorials, beside the numbers up to an entry.
    pub const STRIDED_LOOKUP: Fitted = 83.0;
    /// How many times dearer each digit is, once a binomial has several.
    pub const DIGIT_FACTOR: f64 = 4.0;
    /// A term of a polynomial of runs, and the terms' worth that one digit of a binomial takes.
    pub const RUN_TERM: Fitted = 3.6;
    pub const RUN_TERMS_PER_DIGIT: f64 = 80.0;
    pub const NUMBERS_PER_THREAD: f64 = 1e5;
    /// The share of the memory that a table may take, and the most for one that is kept for later boards.
    pub const TABLE_SHARE: f64 = 0.25;
    pub const SHARED_BYTES: f64 = 140e6;
    /// For a product in the narrow band's squaring.
    pub const NARROW_PRODUCT: Fitted = 6.0;
}

pub mod far {
    use super::Fitted;

    /// The share of the best other way's time that may go on deriving, and the least that is worth starting with.
    pub const DERIVING_SHARE: f64 = 0.5;
    pub const LEAST_DERIVING_SECONDS: f64 = 1e-3;
    /// The routes to so many clusters are derived even if they look hopeless, to make for a truthful refusal.
    pub const FEW_CLUSTERS: usize = 8;
    /// With longer counts, routes take turns for memory's sake.
    pub const SIDE_BY_SIDE_BITS: f64 = 1e6;
    /// For each term of a value near the origin, and for a pair of arrivals at obstacles.
    pub const NEAR_TERM: f64 = 60.0;
    pub const ARRIVAL_PAIR: f64 = 500.0;
    pub const NEAR_BYTES: f64 = 100.0;
    pub const ROUTE_BYTES: f64 = 10_000.0;
    /// The share of the pairs of arrivals, in either order, that take a long product.
    pub const FAR_PAIR_SHARE: f64 = 0.15;
    /// The share of the count's bits that each factor of such a product has.
    pub const PAIR_BITS_SHARE: f64 = 0.33;
    pub const THREAD_BYTES: Fitted = 3_000_000.0;
}

pub mod recurrence {
    use super::Fitted;

    /// A step in residues: for each entry of the matrix, and for each of its differences.
    pub const RESIDUE_PRODUCT: Fitted = 3.8;
    pub const RESIDUE_DIFFERENCE: Fitted = 0.88;
    /// The product tree, for each bit of an entry. On each level above a leaf: for each doubling of its transform's
    /// length, and for each product that it is in. And in the leaves.
    pub const LOG2_LEAF_BITS: f64 = 10.0;
    pub const TRANSFORMED_BIT: Fitted = 0.0068;
    pub const MULTIPLIED_BIT: Fitted = 0.071;
    pub const LEAF_BIT: Fitted = 5.5;
    /// Joining steps in pairs, for each product of two entries.
    pub const JOINED_ENTRY: Fitted = 33_000.0;
    /// For each bit of a value, times the entries of a matrix.
    pub const BYTES_PER_MATRIX_BIT: Fitted = 1.15;
    /// The lowest levels are formed in full, with entries of up to about so many bits. This is for each of those.
    pub const LOW_LEVEL_BITS: f64 = 110_000.0;
    pub const BYTES_PER_LOW_LEVEL_BIT: Fitted = 1.2;
}

pub mod running_sums {
    use super::Fitted;

    /// For adding a residue, and for adding a `BigUint` and each of its words.
    pub const RESIDUE_ADDITION: Fitted = 1.9;
    pub const BIG_ADDITION: Fitted = 18.0;
    pub const ADDED_WORD: Fitted = 0.62;
    /// Its buffer grows by doubling.
    pub const SLACK: Fitted = 1.0;
}

pub mod powering {
    use super::Fitted;

    /// For a product or a sum of residues, and of short integers; and for each further word of a sum.
    pub const RESIDUE_OPERATION: Fitted = 2.7;
    pub const EXACT_OPERATION: Fitted = 64.0;
    pub const ADDED_WORD: Fitted = 0.17;
    /// A sum of counts this long takes about as long as a product of short integers.
    pub const SHORT_BITS: f64 = 4000.0;
    /// The share of their full time that a strip's long products take, as timed on a rook's bands.
    pub const LONG_PRODUCT_SHARE: f64 = 0.25;
    /// How often each value is added to another at its full length, for each value that is carried.
    pub const LONG_PASSES: f64 = 4.0;
    /// For each value that is carried, and each of its bits.
    pub const VALUE_BYTES: f64 = 300.0;
    pub const BYTES_PER_BIT: Fitted = 0.31;
}

pub mod residues {
    use super::Fitted;

    pub const FINDING_A_PRIME: Fitted = 9_500.0;
    /// Joining: as a product tree, for each bit to the power 1.5, and in bytes for each prime.
    pub const JOINING_TREE_BIT: Fitted = 0.21;
    pub const JOINING_BIT: Fitted = 0.01;
    pub const JOINING_BYTES: f64 = 600.0;
    pub const RESIDUE_BYTES: f64 = 120.0;
    /// Eight primes in vectors of four lanes: for a batch, a table entry, and a lookup, which slows past the cache.
    pub const LANES_MEASURED: f64 = 4.0;
    pub const BATCH: Fitted = 4_200.0;
    pub const ENTRY: Fitted = 5.1;
    pub const LOOKUP: Fitted = 4.3;
    pub const LOOKUP_PER_LN_SIZE: Fitted = 2.0;
    pub const CACHE_BYTES: f64 = 7e5;
}

pub mod frontier {
    use super::Fitted;

    /// Walks multiply by about 1.745 for each point of a square, and by a little more at its edges.
    pub const BITS_PER_POINT: f64 = 0.803;
    pub const BITS_PER_EDGE_POINT: f64 = 0.2;
    /// For each point; for each state's sources; and for each word of its count.
    pub const POINT: Fitted = 100.0;
    pub const STATE: Fitted = 12.0;
    pub const WORD: Fitted = 0.37;
    pub const CLOSED_SHARE: f64 = 0.3;
    pub const WORDS_PER_THREAD: f64 = 3e4;
}

#[cfg(feature = "cli")]
pub mod picture {
    /// A table as CSV: for each move into a cell and each of its digits, and the bytes of an empty cell.
    pub const CSV_MOVE: f64 = 20.0;
    pub const CSV_DIGIT: f64 = 0.3;
    pub const CSV_CELL_BYTES: f64 = 64.0;
    /// A heat map's shares: for a row, and for a move into a cell.
    pub const SHARES_ROW: f64 = 200.0;
    pub const SHARES_MOVE: f64 = 6.0;
    /// A heat map's bytes for each pixel, and the boards that it holds: its own, transposed and reversed.
    pub const PIXEL_BYTES: f64 = 24.0;
    pub const BOARD_COPIES: f64 = 3.0;
}

/// The sweep of `walks`. These are rough figures from profiles, and are not fitted.
pub mod walks {
    /// For adding a limb, a residue, and an integer and each of its words.
    pub const LIMB_ADDITION: f64 = 0.25;
    pub const RESIDUE_ADDITION: f64 = 0.6;
    pub const INTEGER_ADDITION: f64 = 30.0;
    pub const INTEGER_WORD: f64 = 1.0;
    /// For arranging a layer, each run that arrives in it and each term of its program; and for a formula at one point.
    pub const LAYER: f64 = 1000.0;
    pub const ARRIVAL: f64 = 200.0;
    pub const TERM: f64 = 20.0;
    pub const FORMULA: f64 = 150.0;
    /// With what its buffer has to spare.
    pub const LIMB_BYTES: f64 = 10.0;
    /// Without its digits.
    pub const INTEGER_BYTES: f64 = 64.0;
    /// For a run that arrives, and for each entry of its vector.
    pub const ARRIVAL_BYTES: f64 = 200.0;
    pub const ARRIVAL_ENTRY_BYTES: f64 = 16.0;
    /// One program runs while the next is written.
    pub const TERM_BYTES: f64 = 64.0;
    pub const END_BYTES: f64 = 300.0;
    /// How often it reports its progress.
    pub const REPORTS: f64 = 500.0;
}

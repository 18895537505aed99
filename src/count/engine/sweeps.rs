//! The engines that add up every cell: `u64`, `wavefront` and `simd`.
//!
//! Their time goes by the area inside the outline times the steps times the digits of a count, however many obstacles
//! there are. Their memory is one frontier.

use super::cost::{Cost, WORD_BITS, WORD_BYTES, effective_lanes, product_seconds};
use super::kinds::{Engine, Method};
use super::offer::{Job, Offer, RawCount};
use crate::arith::lanes::Backend;
use crate::arith::modulus::Modulus;
use crate::arith::ring::{EXACT, Saturating};
use crate::board::{Board, FreePaths};
use crate::count::method::row;
use crate::count::method::stencil::Stencil;
use crate::count::method::wavefront::{self, CarrySave, Scalar, Skewed};
use crate::count::tuning::{NANOSECOND, carry_save, skewed, sweep};
use crate::support::error::{Error, Result};
use crate::support::progress::Meter;
use crate::support::remedy::Remedy;

/// The vector kernel for residues weighs this many sizes of tile, each half the last.
const SKEWED_SIDES: u32 = 6;

/// The `u64` engine. Unless it is forced, it takes only a count that is sure to fit.
pub fn row(job: &Job) -> Result<Offer> {
    let survey = job.survey;
    let too_large = |cause| Error::unsupported(cause).with_remedies([Remedy::AnyEngine]);
    let may_fit = !bound_is_tight(job) || survey.bits < WORD_BITS + 1.0;
    if survey.bits >= WORD_BITS && !(job.forced && may_fit && survey.cells <= sweep::MAX_UNPROVEN_CELLS) {
        return Err(too_large("the count may not fit in 64 bits"));
    }
    let cost = rows_cost(job, sweep::WORD_MOVE, WORD_BYTES);
    Ok(Offer::new(Engine::U64, Method::Sweep, cost, move |board, meter| {
        match row::count(&Saturating, board, meter) {
            u64::MAX => Err(too_large("the count does not fit in 64 bits")),
            count => Ok(RawCount::Binary(count.into())),
        }
    }))
}

/// A sweep by rolling rows, from the nanoseconds for a move into a cell and the bytes of a count.
fn rows_cost(job: &Job, per_move: f64, count_bytes: f64) -> Cost {
    let ((n, m), stencil) = (job.board.goal(), Stencil::new(job.board));
    let moves = stencil.moves.len() as f64;
    let (rows, columns) = stencil.reach_with_short_rows((n, m));
    let nanoseconds =
        job.survey.cells * moves * per_move + n.max(m) as f64 * (sweep::ROW + moves * sweep::ROW_MOVE);
    let row_bytes = sweep::ROW_BYTES + (n.min(m) + 1 + columns as u64) as f64 * count_bytes;
    Cost::serial(nanoseconds * NANOSECOND, (stencil.planes * rows) as f64 * row_bytes + job.board.bytes())
}

/// Whether the board has a step so long that it is swept by rows. A tile's edges would go by the square of its length.
fn is_too_long_for_tiles(board: &Board) -> bool {
    Stencil::new(board).depth() > sweep::MAX_TILED_STEP
}

/// Whether the survey's bound is within a bit of the count, as it is for a single binomial.
fn bound_is_tight(job: &Job) -> bool {
    let board = job.board;
    match board.free_paths() {
        FreePaths::Binomial => job.survey.obstacles == 0 && !board.is_banded() && !board.has_sloping_edge(),
        FreePaths::Delannoy | FreePaths::Other => false,
    }
}

/// The `wavefront` engine, which takes every board.
pub fn wavefront(job: &Job) -> Offer {
    if let Some(modulus) = job.modulus {
        return ModularSweep::new(job, modulus.value()).offer(modulus);
    }
    if is_too_long_for_tiles(job.board) {
        let bits = job.survey.bits;
        let per_move = sweep::BIG_ADDITION + bits / 2.0 / WORD_BITS * sweep::ADDED_WORD;
        let cost = rows_cost(job, per_move, sweep::BIG_HEADER_BYTES + bits / 8.0) + job.conversion(bits);
        return Offer::new(Engine::Wavefront, Method::Sweep, cost, |board, meter| {
            Ok(RawCount::Binary(row::count(&EXACT, board, meter)))
        });
    }
    let side =
        if job.survey.frontier_points < sweep::WIDE_FRONTIER { sweep::BIG_TILE / 2 } else { sweep::BIG_TILE };
    let (survey, census) = (job.survey, TileCensus::of(job, side));
    // A row of a tile copies its last cells, which tells when the rows are short.
    let copies = (census.stencil.planes * census.stencil.columns) as f64 / census.tile_width;
    let per_word = census.additions * sweep::ADDED_WORD + copies * sweep::COPIED_WORD;
    let per_cell = census.additions * sweep::BIG_ADDITION + survey.mean_bits / WORD_BITS * per_word;
    // A long step makes the tiles large, but beside a narrow band their counts stay 0 and take no room.
    let filled = (side as f64 + sweep::FILLED_PER_POINT * survey.frontier_points) / census.side;
    let bytes = sweep::BIG_HEADER_BYTES + filled.min(1.0) * sweep::BIG_SLACK * survey.frontier_bits / 8.0;
    let cost = census.cost(per_cell, sweep::CLOSED_CELL, bytes) + census.joining(job);
    Offer::new(Engine::Wavefront, Method::Sweep, cost, move |board, meter| {
        Ok(RawCount::Binary(wavefront::count(&Scalar::new(EXACT, board, side), board, meter)))
    })
}

/// The wavefront modulo a word, by the kernel that [`wavefront`] would not choose. It is for a recount.
pub fn by_slower_kernel(job: &Job, modulus: Modulus) -> Offer {
    let [_, slower] = ModularSweep::kernels(job, modulus.value());
    slower.offer(modulus)
}

/// The `simd` engine: the wavefront with the carry-save kernel.
pub fn simd(job: &Job) -> Result<Offer> {
    let (board, survey, backend) = (job.board, job.survey, Backend::best());
    if board.free_paths().unit_steps().is_none() {
        let cause = "the `simd` engine takes only the steps 1,0 and 0,1, with or without 1,1";
        return Err(Error::unsupported(cause).with_remedies([Remedy::AnyEngine]));
    }
    let (block, side) = (CarrySave::block(board) as f64, CarrySave::best_side(board));
    let mut census = TileCensus::of(job, side);
    // The kernel works on whole blocks, and on every count of an edge as if it were the longest.
    census.open_cells = census.tile_cells.min(census.open_cells + census.diagonals * block);
    let vectors =
        (survey.mean_bits / CarrySave::BITS_PER_LIMB + carry_save::PADDING_LIMBS) / effective_lanes(backend);
    let loads = 1.0 / census.tile_width.min(block) + 1.0 / census.tile_height.min(block);
    let masks = (block * survey.obstacles as f64 / survey.cells).min(1.0);
    let per_vector =
        carry_save::ADDED * census.additions + carry_save::MASKED * masks + carry_save::LOADED * loads;
    let limbs =
        carry_save::SLACK * survey.frontier_bits / CarrySave::BITS_PER_LIMB + carry_save::RESERVED_LIMBS;
    let cost = census.cost(
        carry_save::CELL + vectors * per_vector,
        vectors * carry_save::CLEARED,
        WORD_BYTES * limbs,
    );
    Ok(Offer::new(Engine::Simd, Method::Sweep, cost + census.joining(job), move |board, meter| {
        Ok(RawCount::Binary(wavefront::count(&CarrySave::new(board, side, backend), board, meter)))
    }))
}

/// The wavefront modulo a word, with one kernel and size of tile.
#[derive(Clone, Copy)]
pub struct ModularSweep {
    kernel: ModularKernel,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
enum ModularKernel {
    /// It wins on a thin board.
    Scalar,
    /// In vectors, with tiles of this side.
    Skewed(usize),
    /// With no tiles, for long steps. A recount goes `backward`.
    Rows { backward: bool },
}

/// Whether the sum of two residues fits in 32 bits.
fn fits_half_word(modulus: u64) -> bool {
    modulus <= 1 << 31
}

impl ModularSweep {
    /// The fastest.
    pub fn new(job: &Job, modulus: u64) -> Self {
        let [faster, _] = Self::kernels(job, modulus);
        faster
    }

    /// The scalar kernel, and the vector kernel with its best tiles: the faster first.
    fn kernels(job: &Job, modulus: u64) -> [Self; 2] {
        if is_too_long_for_tiles(job.board) {
            let cost = rows_cost(job, sweep::RESIDUE_ADDITION, WORD_BYTES);
            return [false, true].map(|backward| Self { kernel: ModularKernel::Rows { backward }, cost });
        }
        let lane_bytes = if fits_half_word(modulus) { size_of::<u32>() } else { size_of::<u64>() };
        let sides = (0..SKEWED_SIDES).map(|halvings| (skewed::DIAGONAL_BYTES / lane_bytes) >> halvings);
        let by_time = |a: &Self, b: &Self| a.cost.seconds_on(1).total_cmp(&b.cost.seconds_on(1));
        let vector = sides.map(|side| Self::skewed(job, side, lane_bytes)).min_by(by_time);
        let mut kernels = [Self::scalar(job), vector.expect("there are sides to try")];
        kernels.sort_by(by_time);
        kernels
    }

    fn scalar(job: &Job) -> Self {
        let census = TileCensus::of(job, sweep::WORD_TILE);
        let mut cost =
            census.cost(census.additions * sweep::RESIDUE_ADDITION, sweep::CLOSED_CELL, WORD_BYTES);
        // The cost of a tile includes the two lines of a pawn's edges. Longer steps have more.
        let further_values = (census.layers() - 2.0) * (census.side + census.stencil.columns as f64);
        cost.parallel += census.tiles() * further_values * sweep::EDGE_VALUE * NANOSECOND;
        Self { kernel: ModularKernel::Scalar, cost }
    }

    /// The vector kernel, with tiles of this `side` and residues of this many bytes.
    fn skewed(job: &Job, side: usize, lane_bytes: usize) -> Self {
        let census = TileCensus::of(job, side);
        let Stencil { planes, rows, columns, .. } = census.stencil;
        let lanes = effective_lanes(Backend::best()) * WORD_BYTES / lane_bytes as f64;
        let per_diagonal =
            skewed::DIAGONAL * census.additions + skewed::HALO_VALUE * (planes * (rows + columns)) as f64;
        // A tile has about height + width diagonals, whose cost its height · width cells share.
        let per_cell = census.additions * skewed::VECTOR / lanes
            + per_diagonal * (1.0 / census.tile_height + 1.0 / census.tile_width);
        let mut cost = census.cost(per_cell, per_cell, lane_bytes as f64);
        cost.parallel += job.survey.obstacles as f64 * skewed::CLOSED_RUN * NANOSECOND;
        let runs = job.survey.obstacles as f64 * census.tile_height * census.tile_width / census.tile_cells;
        cost.bytes_per_thread = (2 * planes * (rows + columns) * lane_bytes) as f64 * census.side
            + runs * skewed::CLOSED_RUN_BYTES;
        Self { kernel: ModularKernel::Skewed(side), cost }
    }

    fn offer(self, modulus: Modulus) -> Offer {
        Offer::new(Engine::Wavefront, Method::Sweep, self.cost, move |board, meter| {
            Ok(RawCount::Binary(self.count(board, modulus, Backend::best(), meter).into()))
        })
    }

    /// The board's count, modulo a number of the size that this was priced for.
    pub fn count(self, board: &Board, modulus: Modulus, backend: Backend, meter: Meter) -> u64 {
        match self.kernel {
            ModularKernel::Rows { backward: false } => row::count(&modulus, board, meter),
            ModularKernel::Rows { backward: true } => row::count(&modulus, &board.reversed(), meter),
            ModularKernel::Scalar => {
                wavefront::count(&Scalar::new(modulus, board, sweep::WORD_TILE), board, meter)
            }
            ModularKernel::Skewed(side) if fits_half_word(modulus.value()) => {
                wavefront::count(&Skewed::<u32>::new(modulus, board, side, backend), board, meter)
            }
            ModularKernel::Skewed(side) => {
                wavefront::count(&Skewed::<u64>::new(modulus, board, side, backend), board, meter)
            }
        }
    }
}

/// How a board falls into tiles.
struct TileCensus {
    stencil: Stencil,
    /// Those that one cell takes.
    additions: f64,
    side: f64,
    tile_height: f64,
    tile_width: f64,
    diagonals: f64,
    open_cells: f64,
    /// The cells of all the tiles that touch the outline.
    tile_cells: f64,
    /// The tiles on the middle diagonal, and the points.
    frontier_tiles: f64,
    frontier_points: f64,
}

impl TileCensus {
    fn of(job: &Job, side: usize) -> Self {
        let ((n, m), stencil) = (job.board.goal(), Stencil::new(job.board));
        let (rows, columns) = ((n + 1) as f64, (m + 1) as f64);
        let side = side.max(stencil.depth()) as f64;
        let (diagonals, frontier_points) = (rows + columns, job.survey.frontier_points);
        Self {
            additions: (stencil.moves.len() + 2 * stencil.rays().len()).max(2) as f64 - 1.0,
            side,
            tile_height: rows.min(side),
            tile_width: columns.min(side),
            diagonals,
            open_cells: job.survey.cells,
            tile_cells: (job.survey.cells + diagonals * (side + stencil.depth() as f64)).min(rows * columns),
            frontier_tiles: (frontier_points / side + 1.5).min((rows.min(columns) / side).ceil()),
            frontier_points,
            stencil,
        }
    }

    fn tiles(&self) -> f64 {
        self.tile_cells / (self.tile_height * self.tile_width)
    }

    /// The lines that the two edges of a tile hold.
    fn layers(&self) -> f64 {
        (self.stencil.planes * (self.stencil.rows + self.stencil.columns)) as f64
    }

    /// A sweep, from the nanoseconds for an open cell and for a closed one, and the bytes for a count on the frontier.
    fn cost(&self, per_open: f64, per_closed: f64, bytes_per_count: f64) -> Cost {
        let closed_cells = (self.tile_cells - self.open_cells).max(0.0);
        let overhead = self.tiles() * (sweep::TILE + sweep::TILE_ROW * self.tile_height);
        let seconds = (self.open_cells * per_open + closed_cells * per_closed + overhead) * NANOSECOND;
        // Two sweeps, each with its tiles' edges and spare ones. Groups of tiles add a small share more.
        let counts =
            2.0 * (self.frontier_tiles + 1.0) * self.layers() * (self.side + self.stencil.columns as f64);
        Cost::parallel(seconds, 2.0 * self.frontier_tiles, counts * bytes_per_count)
    }

    /// Multiplying the two frontiers of exact counts together, and converting the sum.
    fn joining(&self, job: &Job) -> Cost {
        let bits = job.survey.frontier_bits;
        let each = sweep::FULL_PRODUCTS * product_seconds(bits, bits) + bits * sweep::MET_BIT * NANOSECOND;
        Cost::parallel(self.layers() * self.frontier_points * each, self.frontier_tiles, 0.0)
            + job.conversion(job.survey.bits)
    }
}

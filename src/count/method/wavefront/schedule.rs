//! The order of the tiles: two frontiers, from opposite corners, that meet on the middle anti-diagonal.
//!
//! A wide frontier of long counts does not fit in the caches. So a thread takes a square group of tiles at a time, and
//! fetches each edge once for a whole row or column of the group. The groups go by anti-diagonals, as single tiles do.

use std::ops::Range;
use std::slice::ChunksMut;

use super::kernel::{EdgeKind, Element, Entry, Kernel};
use super::tiling::Tiling;
use crate::arith::ring::Semiring;
use crate::board::Board;
use crate::support::progress::Meter;
use crate::support::{cancel, parallel};

/// The work of a sweep is judged from this many diagonals, to weight its progress.
const SAMPLED_DIAGONALS: u64 = 64;
/// A group's longest side, in tiles. Larger groups gain next to nothing.
const MAX_GROUP_SIDE: u64 = 8;
/// Groups are small enough to leave each thread this many on the middle diagonal.
const GROUPS_PER_THREAD: u64 = 8;

/// The paths from the start to the goal, both of which must be open.
pub fn count<K: Kernel>(kernel: &K, board: &Board, meter: Meter) -> Element<K> {
    let tiling = Tiling::new(board, kernel.side() as u64);
    // Counts that do not grow are words, whose frontier is small.
    let group_side = if K::GROWS { group_side(&tiling, parallel::threads()) } else { 1 };
    count_by_groups(kernel, &tiling, group_side, meter)
}

fn group_side(tiling: &Tiling, threads: usize) -> u64 {
    let middle_tiles = tiling.rows_on(tiling.diagonals() / 2).count() as u64;
    (middle_tiles / (GROUPS_PER_THREAD * threads as u64)).clamp(1, MAX_GROUP_SIDE)
}

fn count_by_groups<K: Kernel>(kernel: &K, tiling: &Tiling, group_side: u64, meter: Meter) -> Element<K> {
    let middle = tiling.diagonals() / 2;
    let from_goal = tiling.reversed();
    let [mut forward, mut backward] = [tiling, &from_goal].map(|it| Sweep::new(kernel, it, group_side));
    if middle == 0 {
        // There is one tile, and so nowhere to meet.
        backward.cross(1, meter);
        return kernel.last(&tiling.tile(0, 0), &backward.lefts.edges[0]);
    }
    // The backward sweep crosses the middle diagonal; the forward one stops in front of it.
    parallel::join(
        true,
        || {
            forward.cross(middle, meter.part(0.5));
            forward.face(middle);
        },
        || {
            backward.cross(tiling.diagonals() - middle, meter.part(0.5));
            backward.face(tiling.diagonals() - middle - 1);
        },
    );
    forward.meet(&backward, middle)
}

/// The edges of consecutive rows, or columns, of tiles: a rolling buffer that only moves forward.
struct Window<E> {
    kind: EdgeKind,
    first: u64,
    edges: Vec<E>,
    spares: Vec<E>,
}

impl<E> Window<E> {
    fn new(kind: EdgeKind) -> Self {
        Self { kind, first: 0, edges: Vec::new(), spares: Vec::new() }
    }

    /// Moves on to `range`. Edges that it leaves behind are cleared and used again in front; any past its end are dropped.
    fn slide<K: Kernel<Edge = E>>(&mut self, range: Range<u64>, kernel: &K) {
        let passed = self.edges.len().min((range.start - self.first) as usize);
        if passed > 0 {
            // Older spares go, so that a window that narrows gives its memory back.
            self.spares = self.edges.drain(..passed).collect();
        }
        self.first = range.start;
        self.edges.resize_with(range.count(), || match self.spares.pop() {
            Some(mut edge) => {
                kernel.clear(&mut edge);
                edge
            }
            None => kernel.edge(self.kind),
        });
    }

    /// The edges of some of its rows, or columns, so many at a time.
    fn groups(&mut self, range: Range<u64>, side: u64) -> ChunksMut<'_, E> {
        self.edges[(range.start - self.first) as usize..][..range.count()].chunks_mut(side as usize)
    }
}

/// A frontier that moves away from one corner.
struct Sweep<'a, K: Kernel> {
    kernel: &'a K,
    tiling: &'a Tiling<'a>,
    /// A group's side, in tiles.
    group_side: u64,
    /// For each row of tiles that the frontier crosses, the edge to its left.
    lefts: Window<K::Edge>,
    /// For each column, the edge above it.
    tops: Window<K::Edge>,
}

impl<'a, K: Kernel> Sweep<'a, K> {
    fn new(kernel: &'a K, tiling: &'a Tiling<'a>, group_side: u64) -> Self {
        let (lefts, tops) = (Window::new(EdgeKind::Left), Window::new(EdgeKind::Top));
        Self { kernel, tiling, group_side, lefts, tops }
    }

    /// Makes the windows hold one edge for each tile of a diagonal and no other, as [`Self::meet`] needs.
    fn face(&mut self, diagonal: u64) {
        self.lefts.slide(self.tiling.rows_on(diagonal), self.kernel);
        self.tops.slide(self.tiling.columns_on(diagonal), self.kernel);
    }

    /// Advances over this many diagonals of tiles from the corner.
    fn cross(&mut self, diagonals: u64, meter: Meter) {
        let tiling = self.tiling;
        let work = |at: u64| tiling.rows_on(at).count() as f64 * if K::GROWS { (at + 1) as f64 } else { 1.0 };
        let stride = diagonals / SAMPLED_DIAGONALS + 1;
        let total: f64 =
            (stride / 2..diagonals).step_by(stride as usize).map(work).sum::<f64>() * stride as f64;
        for diagonal in (0..diagonals).step_by(self.group_side as usize) {
            self.cross_groups(diagonal, diagonals);
            let done: f64 = (diagonal..diagonals.min(diagonal + self.group_side)).map(work).sum();
            meter.part(done / total).finish();
        }
    }

    /// Crosses the groups whose first tiles are on `diagonal`, a multiple of their side, but no tile from `end_diagonal` on.
    fn cross_groups(&mut self, diagonal: u64, end_diagonal: u64) {
        let (kernel, tiling, group_side) = (self.kernel, self.tiling, self.group_side);
        let far_corners = (diagonal + 2 * (group_side - 1)).min(end_diagonal - 1);
        let whole_groups =
            |start, end: u64| start / group_side * group_side..end.next_multiple_of(group_side);
        let rows = whole_groups(tiling.rows_on(diagonal).start, tiling.rows_on(far_corners).end);
        let columns = whole_groups(tiling.columns_on(diagonal).start, tiling.columns_on(far_corners).end);
        self.lefts.slide(rows.clone(), kernel);
        self.tops.slide(columns.clone(), kernel);

        // The groups in the rows a..b have the columns mirror − b..mirror − a. Each window may have edges that pair
        // with none in the other, and the columns may even run past the mirror.
        let mirror = diagonal + group_side;
        let paired = rows.start.max(mirror.saturating_sub(columns.end))..rows.end.min(mirror - columns.start);
        let lefts = self.lefts.groups(paired.clone(), group_side);
        let tops = self.tops.groups(mirror - paired.end..mirror - paired.start, group_side);
        let groups = paired.step_by(group_side as usize).zip(lefts.zip(tops.rev()));
        parallel::for_each(groups, |(first_row, (lefts, tops))| {
            for (row, left) in (first_row..).zip(lefts) {
                for (column, top) in (diagonal - first_row..).zip(&mut *tops) {
                    if row + column < end_diagonal && tiling.rows_on(row + column).contains(&row) {
                        cancel::checkpoint();
                        cross_tile(kernel, tiling, row, column, top, left);
                    }
                }
            }
        });
    }

    /// Joins the paths about to enter each tile of `diagonal` with those that came back out of it.
    fn meet(&self, backward: &Self, diagonal: u64) -> Element<K> {
        // Down a diagonal the rows rise and the columns fall. The backward sweep sees both the other way round.
        let entry = |(top, left)| Entry { top, left };
        let arriving = self.tops.edges.iter().rev().zip(&self.lefts.edges).map(entry);
        let leaving = backward.tops.edges.iter().zip(backward.lefts.edges.iter().rev()).map(entry);
        let tiles = self.tiling.rows_on(diagonal).zip(arriving.zip(leaving));
        let sums = parallel::map(tiles, |(row, (arriving, leaving))| {
            self.kernel.meet(&self.tiling.tile(row, diagonal - row), arriving, leaving)
        });
        let mut total = self.kernel.ring().zero();
        sums.iter().for_each(|sum| self.kernel.ring().add_to(&mut total, sum));
        total
    }
}

fn cross_tile<K: Kernel>(
    kernel: &K,
    tiling: &Tiling,
    row: u64,
    column: u64,
    top: &mut K::Edge,
    left: &mut K::Edge,
) {
    let tile = tiling.tile(row, column);
    if tiling.stops_at_closed_tiles && tile.is_closed() {
        kernel.clear(top);
        kernel.clear(left);
    } else {
        kernel.advance(&tile, row + column == 0, top, left);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::ring::EXACT;
    use crate::count::method::wavefront::Scalar;
    use crate::testing::{Sketch, rounds, seeded};

    #[test]
    fn no_size_of_group_changes_a_count() {
        let mut rng = seeded(131);
        for round in 0..rounds(600) {
            let draw = if round % 2 == 0 { Sketch::random_with_regions } else { Sketch::random_strip };
            let sketch = draw(&mut rng, 40);
            let (board, expected) = (sketch.board(), sketch.search());
            let kernel = Scalar::new(EXACT, &board, 1 + round as usize % 3);
            for group_side in (1..=MAX_GROUP_SIDE).filter(|_| board.dead_end().is_none()) {
                let tiling = Tiling::new(&board, kernel.side() as u64);
                let count = count_by_groups(&kernel, &tiling, group_side, Meter::NONE);
                assert_eq!(count, expected, "{group_side} {round} {sketch:?}");
            }
        }
    }

    #[test]
    fn tiles_are_grouped_only_where_every_thread_still_has_work() {
        let square = Board::new(10_000, 10_000).unwrap();
        let band = Board::builder(10_000, 10_000).band(-200..=200).build().unwrap();
        assert_eq!(group_side(&Tiling::new(&square, 60), 2), MAX_GROUP_SIDE);
        assert_eq!(group_side(&Tiling::new(&square, 60), 64), 1);
        assert_eq!(group_side(&Tiling::new(&band, 60), 2), 1);
    }
}

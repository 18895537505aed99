//! What the schedule asks of a tile's arithmetic.

use crate::arith::ring::Semiring;
use crate::board::Tile;
use crate::count::method::stencil::{Halo, Stencil};

pub type Element<K> = <<K as Kernel>::Ring as Semiring>::Element;

/// The two edges by which a sweep enters a tile.
pub struct Entry<'a, E> {
    pub top: &'a E,
    pub left: &'a E,
}

/// Which of those an edge is.
#[derive(Clone, Copy)]
pub enum EdgeKind {
    Top,
    Left,
}

/// The arithmetic of one tile, and the storage of its edges.
pub trait Kernel: Sync {
    type Ring: Semiring;
    /// The counts along one side of a tile.
    type Edge: Send + Sync;
    /// Whether a cell's cost grows with its distance from the corner. Progress is weighted by it, and only such
    /// tiles go in groups.
    const GROWS: bool;

    fn ring(&self) -> &Self::Ring;
    /// A tile's side. No step is longer.
    fn side(&self) -> usize;
    /// An edge of zeros, to go above a tile or left of it.
    fn edge(&self, kind: EdgeKind) -> Self::Edge;
    /// Sets every count to 0, keeping the storage.
    fn clear(&self, edge: &mut Self::Edge);
    /// Turns the edges above and left of a tile into its last rows and columns. One path starts in the `is_first` tile.
    fn advance(&self, tile: &Tile, is_first: bool, top: &mut Self::Edge, left: &mut Self::Edge);
    /// The paths that cross a tile's top and left edges, from those edges as each sweep has them.
    fn meet(&self, tile: &Tile, arriving: Entry<Self::Edge>, leaving: Entry<Self::Edge>) -> Element<Self>;
    /// The count at the last point of a turned tile, from its left edge once it is crossed.
    fn last(&self, tile: &Tile, left: &Self::Edge) -> Element<Self>;
}

/// [`Kernel::edge`] for edges that are halos.
pub fn empty_halo<E: Clone>(stencil: &Stencil, kind: EdgeKind, side: usize, zero: E) -> Halo<E> {
    match kind {
        EdgeKind::Top => stencil.above(side, zero),
        EdgeKind::Left => stencil.beside(side, zero),
    }
}

/// [`Kernel::meet`] for edges that are halos. A move over the corner of a tile belongs to the top edge that it crosses.
pub fn meet_in_halos<R: Semiring, E>(
    ring: &R,
    stencil: &Stencil,
    tile: &Tile,
    Entry { top, left }: Entry<Halo<E>>,
    Entry { top: top_back, left: left_back }: Entry<Halo<E>>,
    value: impl Fn(&E) -> R::Element,
) -> R::Element {
    let (rows, columns) = (stencil.rows, stencil.columns);
    // The paths that arrive at a cell of a halo, and all those that go on from it into the tile.
    let pair = |arriving: &E, onward: &mut dyn Iterator<Item = &E>| {
        let mut leaving = value(onward.next()?);
        onward.for_each(|it| ring.add_to(&mut leaving, &value(it)));
        Some([value(arriving), leaving])
    };
    let mut total = ring.zero();
    for plane in 0..stencil.planes {
        let moves = || stencil.moves.iter().filter(move |it| it.plane == plane);
        // A layer and a cell count from the halo's far side, so a move lands in the tile once it adds the halo's depth.
        let from_top = |layer: usize, cell: usize| {
            let mut onward = moves().filter_map(|it| {
                let (x, y) = ((layer + it.dx).checked_sub(rows)?, (cell + it.dy).checked_sub(columns)?);
                Some(&top_back.lines[(plane + 1) * rows - 1 - x][columns + tile.width - 1 - y])
            });
            pair(&top.lines[plane * rows + layer][cell], &mut onward)
        };
        let from_left = |layer: usize, cell: usize| {
            let mut onward = moves().filter_map(|it| {
                let (below, y) =
                    (tile.height.checked_sub(cell + it.dx + 1)?, (layer + it.dy).checked_sub(columns)?);
                Some(&left_back.lines[(plane + 1) * columns - 1 - y][below])
            });
            pair(&left.lines[plane * columns + layer][cell], &mut onward)
        };
        for layer in 0..rows {
            let pairs = (0..columns + tile.width).filter_map(|cell| from_top(layer, cell));
            ring.add_to(&mut total, &ring.sum_of_products(pairs));
        }
        for layer in 0..columns {
            let pairs = (0..tile.height).filter_map(|cell| from_left(layer, cell));
            ring.add_to(&mut total, &ring.sum_of_products(pairs));
        }
    }
    total
}

//! A board cut into square tiles, as seen from either corner.

use std::ops::Range;

use crate::board::{Board, Outline, Point, Tile, UnitSteps};

pub struct Tiling<'a> {
    board: &'a Board,
    side: u64,
    /// The tiles that a path can touch.
    tiles: Outline,
    from_goal: bool,
    /// Whether no step can pass through a tile without landing in it.
    pub stops_at_closed_tiles: bool,
}

impl<'a> Tiling<'a> {
    pub fn new(board: &'a Board, side: u64) -> Self {
        let is_straight = match board.free_paths().unit_steps() {
            Some(UnitSteps::Straight) => true,
            Some(UnitSteps::WithDiagonal) | None => false,
        };
        // Other steps pass through the corners of tiles outside the outline.
        let lengths = board.usable_steps().into_iter().map(|step| step.dx.max(step.dy));
        let margin = if is_straight { 0 } else { lengths.fold(1, u64::max) };
        let tiles = board.outline().in_tiles(side, margin);
        Self { board, side, tiles, from_goal: false, stops_at_closed_tiles: is_straight }
    }

    /// The same tiles, numbered from the other corner.
    pub fn reversed(&self) -> Self {
        Self { tiles: self.tiles.reversed(), from_goal: !self.from_goal, ..*self }
    }

    /// The anti-diagonals of tiles.
    pub fn diagonals(&self) -> u64 {
        self.tiles.last.x + self.tiles.last.y + 1
    }

    /// The rows in which an anti-diagonal has a tile that a path can touch.
    pub fn rows_on(&self, diagonal: u64) -> Range<u64> {
        self.tiles.rows_on(diagonal)
    }

    /// The columns of those tiles.
    pub fn columns_on(&self, diagonal: u64) -> Range<u64> {
        let rows = self.rows_on(diagonal);
        diagonal + 1 - rows.end..diagonal + 1 - rows.start
    }

    /// The tile at this place, counted from the corner that the sweep starts at.
    pub fn tile(&self, row: u64, column: u64) -> Tile<'a> {
        let last = self.tiles.last;
        let (x, y) = if self.from_goal { (last.x - row, last.y - column) } else { (row, column) };
        let tile = self.board.tile(Point { x: x * self.side, y: y * self.side }, self.side, self.side);
        if self.from_goal { tile.turned() } else { tile }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tiles_follow_a_strip_from_either_corner() {
        let strip = || Board::builder(30_000, 20_000).half_plane(2, -3, 5).half_plane(-2, 3, 5);
        for board in [strip(), strip().step(3, 2).ray(1, 0).step(0, 1)] {
            let board = board.build().unwrap();
            let tiling = Tiling::new(&board, 32);
            for tiling in [&tiling.reversed(), &tiling] {
                assert!((0..tiling.diagonals()).all(|at| (1..=2).contains(&tiling.rows_on(at).count())));
            }
        }
    }
}

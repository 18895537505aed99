//! A board's closed points as bit masks, a row or a tile at a time.

use super::bitmap::low_bits;
use super::{Board, Obstacles, Point};

/// A rectangle of a board. Bit j of `closed[i]` is set where the pawn may not stand in row i and column j.
pub struct Tile {
    pub height: usize,
    pub width: usize,
    pub closed: [u64; Self::MAX_SIDE],
}

impl Tile {
    /// A row's mask is one word.
    pub const MAX_SIDE: usize = 64;

    /// Turns the tile half round, for the sweep that starts at the goal.
    pub fn reverse(&mut self) {
        let rows = &mut self.closed[..self.height];
        rows.reverse();
        rows.iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - self.width));
    }
}

impl Board {
    /// The square of this `side` whose first point is `corner`, cut off at the board's edges.
    pub(crate) fn tile(&self, corner: Point, side: u64) -> Tile {
        let (height, width) = (side.min(self.goal.x + 1 - corner.x), side.min(self.goal.y + 1 - corner.y));
        let mut closed = [0; Tile::MAX_SIDE];
        let rows = (corner.x..corner.x + height).zip(&mut closed);
        if let Obstacles::Sparse(points) = &self.obstacles {
            // Most rows have no obstacle, so one search for the whole tile saves one for each row.
            let points = &points[points.partition_point(|point| point.x < corner.x)..];
            let points = &points[..points.partition_point(|point| point.x < corner.x + height)];
            for (x, row) in rows {
                *row = listed(points, x, corner.y, width) | self.outside_band(x, corner.y, width);
            }
        } else {
            rows.for_each(|(x, row)| *row = self.closed_in_row(x, corner.y, width));
        }
        Tile { height: height as usize, width: width as usize, closed }
    }

    /// The mask of `width` points of row `x`, from column `y` on. The width is at most 64.
    pub(crate) fn closed_in_row(&self, x: u64, y: u64, width: u64) -> u64 {
        let blocked = match &self.obstacles {
            Obstacles::Sparse(points) => listed(points, x, y, width),
            Obstacles::Dense(bits) => bits.get(x * (self.goal.y + 1) + y, width),
        };
        blocked | self.outside_band(x, y, width)
    }

    fn outside_band(&self, x: u64, y: u64, width: u64) -> u64 {
        let (span, before) = (self.row_span(x), |column: u64| low_bits(column.saturating_sub(y).min(width)));
        before(span.start) | low_bits(width) & !before(span.end)
    }
}

fn listed(points: &[Point], x: u64, y: u64, width: u64) -> u64 {
    let points = &points[points.partition_point(|&point| point < Point { x, y })..];
    let inside = points.iter().take_while(|&&point| point < Point { x, y: y + width });
    inside.fold(0, |mask, point| mask | 1 << (point.y - y))
}

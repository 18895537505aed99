//! A rectangle of a board, as a sweep reads it: closed points as bit masks, or as runs.

use std::ops::Range;

use super::bitmap::low_bits;
use super::blocked::BlockedPoints;
use super::layout::Board;
use super::point::{Point, Rectangle};

/// Rows and columns are counted from its first corner, or from its last once it is turned.
pub struct Tile<'a> {
    pub height: usize,
    pub width: usize,
    board: &'a Board,
    corner: Point,
    /// Of a sparse board, the blocked points in these rows.
    points: &'a [Point],
    rectangles: Vec<Rectangle>,
    /// Whether all of it is inside the band and the half-planes.
    is_inside_region: bool,
    pub is_turned: bool,
}

impl Board {
    /// The tile whose first point is `corner`, cut off at the board's edges.
    pub(crate) fn tile(&self, corner: Point, height: u64, width: u64) -> Tile<'_> {
        let last =
            Point { x: self.goal.x.min(corner.x + height - 1), y: self.goal.y.min(corner.y + width - 1) };
        let covers_row = |x| {
            let span = self.row_span(x);
            span.start <= corner.y && last.y < span.end
        };
        Tile {
            height: (last.x + 1 - corner.x) as usize,
            width: (last.y + 1 - corner.y) as usize,
            board: self,
            corner,
            points: match &self.points {
                BlockedPoints::Sparse(points) => between(points, corner, Point { y: last.y + 1, ..last }),
                BlockedPoints::Dense(_) => &[],
            },
            rectangles: self.rectangles_meeting(Rectangle { first: corner, last }).collect(),
            // The region is convex, so the rows between these two are inside too.
            is_inside_region: covers_row(corner.x) && covers_row(last.x),
            is_turned: false,
        }
    }
}

/// The union of some ranges, as ranges in order with gaps between them.
pub(super) fn merged(ranges: &mut [Range<u64>]) -> Vec<Range<u64>> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut union: Vec<Range<u64>> = Vec::new();
    for range in ranges.iter().filter(|range| !range.is_empty()) {
        match union.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => union.push(range.clone()),
        }
    }
    union
}

/// The sorted points from `first` up to, and without, `end`.
fn between(points: &[Point], first: Point, end: Point) -> &[Point] {
    let points = &points[points.partition_point(|&point| point < first)..];
    &points[..points.partition_point(|&point| point < end)]
}

impl Tile<'_> {
    /// A whole row of [`Self::closed`], 64 columns at a time.
    pub fn closed_words(&self, row: usize) -> impl Iterator<Item = u64> {
        (0..self.width).step_by(64).map(move |start| self.closed(row, start, (self.width - start).min(64)))
    }

    /// Turned half round, for the sweep that starts at the goal.
    pub fn turned(self) -> Self {
        Self { is_turned: true, ..self }
    }

    /// Whether one rectangle covers it, or the region leaves all of it out.
    pub fn is_closed(&self) -> bool {
        let last =
            Point { x: self.corner.x + self.height as u64 - 1, y: self.corner.y + self.width as u64 - 1 };
        let covers =
            |it: &Rectangle| it.first.steps_to(self.corner).is_some() && last.steps_to(it.last).is_some();
        let is_outside =
            |span: Range<u64>| span.is_empty() || span.end <= self.corner.y || span.start > last.y;
        self.rectangles.iter().any(covers)
            || (self.corner.x..=last.x).all(|x| is_outside(self.board.row_span(x)))
    }

    /// The board's row for one of the tile's.
    fn x(&self, row: usize) -> u64 {
        self.corner.x + (if self.is_turned { self.height - 1 - row } else { row }) as u64
    }

    /// The board's first column of so many of the tile's, from `column` on.
    fn y(&self, column: usize, count: usize) -> u64 {
        self.corner.y + (if self.is_turned { self.width - column - count } else { column }) as u64
    }

    /// A bit for each of `count` points, at most 64, of a row from `column` on. It is set where the point is closed.
    #[inline(always)]
    pub fn closed(&self, row: usize, column: usize, count: usize) -> u64 {
        let first = Point { x: self.x(row), y: self.y(column, count) };
        self.with_regions(self.blocked(first, count as u64), first, count as u64)
    }

    /// [`Self::closed_words`] for every row.
    pub fn closed_rows(&self) -> Vec<u64> {
        let words = self.width.div_ceil(64);
        let mut masks = vec![0; self.height * words];
        for word in 0..words {
            let count = (self.width - 64 * word).min(64);
            let first = |row| Point { x: self.x(row), y: self.y(64 * word, count) };
            // Each row of a grid is a miss in the cache. In a short loop of their own, the waits overlap.
            for row in 0..self.height {
                masks[row * words + word] = self.blocked(first(row), count as u64);
            }
            for row in 0..self.height {
                let mask = &mut masks[row * words + word];
                *mask = self.with_regions(*mask, first(row), count as u64);
            }
        }
        masks
    }

    /// The mask of the points that are blocked one by one, among so many of a row from the `first`.
    #[inline(always)]
    fn blocked(&self, first @ Point { x, y }: Point, count: u64) -> u64 {
        match &self.board.points {
            BlockedPoints::Dense(bits) => bits.get(x * (self.board.goal.y + 1) + y, count),
            BlockedPoints::Sparse(_) => between(self.points, first, Point { x, y: y + count })
                .iter()
                .fold(0, |mask, point| mask | 1 << (point.y - y)),
        }
    }

    /// Adds the rectangles and the outside of the region to such a mask, and turns it as the tile is turned.
    #[inline(always)]
    fn with_regions(&self, mut mask: u64, Point { x, y }: Point, count: u64) -> u64 {
        // The bits of the mask that are left of a column of the board, and those within some columns.
        let before = |column: u64| low_bits(column.saturating_sub(y).min(count));
        let among = |columns: Range<u64>| before(columns.end) & !before(columns.start);
        if !self.is_inside_region {
            mask |= low_bits(count) & !among(self.board.row_span(x));
        }
        for rectangle in self.rectangles.iter().filter(|it| it.rows().contains(&x)) {
            mask |= among(rectangle.columns());
        }
        if self.is_turned { mask.reverse_bits() >> (64 - count) } else { mask }
    }

    /// The closed points, as rows with runs of columns, in no order. The runs may overlap.
    pub fn for_each_closed_run(&self, mut visit: impl FnMut(usize, Range<usize>)) {
        let (first, end) = (self.corner.y, self.corner.y + self.width as u64);
        let rows = self.corner.x..self.corner.x + self.height as u64;
        let mut visit = |x: u64, columns: Range<u64>| {
            let [start, end] = [columns.start, columns.end].map(|y| (y.clamp(first, end) - first) as usize);
            let row = (x - self.corner.x) as usize;
            match (start < end, self.is_turned) {
                (false, _) => {}
                (true, false) => visit(row, start..end),
                (true, true) => visit(self.height - 1 - row, self.width - end..self.width - start),
            }
        };
        self.points
            .iter()
            .filter(|it| (first..end).contains(&it.y))
            .for_each(|it| visit(it.x, it.y..it.y + 1));
        for it in &self.rectangles {
            (it.first.x.max(rows.start)..rows.end.min(it.last.x + 1)).for_each(|x| visit(x, it.columns()));
        }
        for x in rows {
            let span = self.board.row_span(x);
            visit(x, first..span.start);
            visit(x, span.end..end);
            let BlockedPoints::Dense(bits) = &self.board.points else { continue };
            for y in (first.max(span.start)..end.min(span.end)).step_by(64) {
                let mut mask = bits.get(x * (self.board.goal.y + 1) + y, (end - y).min(64));
                while mask != 0 {
                    let start = u64::from(mask.trailing_zeros());
                    let stop = start + u64::from((mask >> start).trailing_ones());
                    visit(x, y + start..y + stop);
                    mask &= !low_bits(stop);
                }
            }
        }
    }
}

//! Which of a grid's rows and columns are the board, and which are a spreadsheet's padding.

use std::ops::Range;

use super::{GridReader, Header};
use crate::board::{Bitmap, Point};
use crate::formats::columns::end_of_names;
use crate::formats::separators::cells;
use crate::formats::titles::Titles;
use crate::support::error::{Error, Result};
use crate::support::wording::counted;

const ADD_A_HEADER: &str =
    "put the number of rows and columns above the grid, or write `.` in the free cells";

/// The part of the file that is the board: the written rows, with empty ones kept above and below.
pub struct Frame {
    pub above: u64,
    pub below: u64,
    pub columns: Range<u64>,
}

impl Frame {
    pub fn width(&self) -> u64 {
        self.columns.end - self.columns.start
    }

    /// The board's point for a cell, whose row is counted from the first written one.
    pub fn place(&self, cell: Point) -> Point {
        Point { x: cell.x + self.above, y: cell.y - self.columns.start }
    }

    /// The board's bits, from those of the written rows, each `width` wide.
    pub fn crop(&self, written: Bitmap, rows: u64, width: u64) -> Bitmap {
        let mut bits = written;
        if self.above > 0 || self.width() != width {
            let whole = std::mem::replace(&mut bits, Bitmap::zeros(self.above * self.width()));
            for row in 0..rows {
                bits.push_from(&whole, row * width + self.columns.start, self.width());
            }
        }
        bits.push_zeros(self.below * self.width());
        bits
    }
}

impl GridReader {
    /// Chooses the frame once all rows are read, and adds a note for each doubt.
    pub(super) fn frame(
        &self,
        numbered: Option<Range<u64>>,
        titles: &Titles,
        notes: &mut Vec<String>,
    ) -> Result<Frame> {
        match self.header {
            Some(header) => self
                .frame_by_header(header)
                .or_else(|error| self.refuse_blanks_as_cells(titles).and(Err(error))),
            None if self.wants_header => Err(Error::input("there is no header")),
            None => self.frame_by_cells(numbered, titles, notes),
        }
    }

    /// The frame of the size that the header gives: the written cells alone, or else one from the top left cell.
    fn frame_by_header(&self, header: Header) -> Result<Frame> {
        let (written, is_solid, width) = (self.written_columns(), self.is_solid(), self.width());
        let (rows, above) = (self.cells.rows, self.above.count);
        let kept_rows = match header.rows.checked_sub(above + rows) {
            _ if header.rows == rows => Some((0, 0)),
            Some(below) if below <= self.below.count => Some((above, below)),
            None if rows == 0 => Some((header.rows, 0)),
            _ => None,
        };
        let kept_columns = match header.columns {
            columns if is_solid && columns == written.end - written.start => Some(written),
            columns if (written.end..=width).contains(&columns) => Some(0..columns),
            _ => None,
        };
        if let (Some((above, below)), Some(columns)) = (kept_rows, kept_columns) {
            return Ok(Frame { above, below, columns });
        }
        let size = |rows, columns| format!("{} of {}", counted(rows, "row"), counted(columns, "cell"));
        let (said, found) = (size(header.rows, header.columns), size(above + rows + self.below.count, width));
        let error = Error::input(format!("the header says {said}, but the grid has {found}"));
        Err(error.at_line(header.line).at_column(1).with_help("correct the header, or remove it"))
    }

    /// The frame of a grid with no header, from which of its cells are written.
    fn frame_by_cells(
        &self,
        numbered: Option<Range<u64>>,
        titles: &Titles,
        notes: &mut Vec<String>,
    ) -> Result<Frame> {
        self.refuse_blanks_as_cells(titles)?;
        // Blank lines between all rows are only double spacing, unless some line has only tabs.
        let is_double_spaced = !self.has_adjacent_rows && !self.blanks.has_line_of_tabs();
        if let Some(line) = self.first_row_after_blank.filter(|_| !is_double_spaced) {
            notes.push(format!(
                "read the rows from line {line} on as part of one grid, despite the blank line above"
            ));
        }
        if self.is_full() {
            self.frame_of_full_grid(notes)
        } else {
            self.frame_of_sparse_grid(numbered, titles, notes)
        }
    }

    /// Whether every cell of the board is written. Whoever spells out every free cell does not also leave some empty.
    pub(super) fn is_full(&self) -> bool {
        // With no free cell written, the empty cells around the rest may be the free ones.
        self.is_solid() && (self.cells.spells_free || !self.may_include_empty_cells())
    }

    /// Whether the written cells fill their rectangle.
    fn is_solid(&self) -> bool {
        let columns = self.written_columns();
        self.cells.written > 0 && self.cells.written == self.cells.rows * (columns.end - columns.start)
    }

    /// Whether empty cells around the written ones may be the board's. Those above and beside always may. Empty last
    /// rows are taken for padding, unless there is no `G`, and there is an `S` or the rows have labels.
    fn may_include_empty_cells(&self) -> bool {
        let is_unfinished = self.cells.goal.is_none() && (self.cells.start.is_some() || self.has_row_labels);
        self.has_margins() || (self.below.count > 0 && is_unfinished)
    }

    /// Whether empty cells stand above or beside the written ones.
    fn has_margins(&self) -> bool {
        self.above.count > 0 || self.written_columns() != (0..self.width())
    }

    /// Every cell is written, so the empty ones around them are padding. This has two rows of two cells:
    ///
    /// ```text
    /// ,,,
    /// ,.,X,
    /// ,.,.,
    /// ```
    fn frame_of_full_grid(&self, notes: &mut Vec<String>) -> Result<Frame> {
        let columns = self.written_columns();
        // A cell or two amid empty ones are likelier an obstacle and a mark of the edge than a whole board.
        if let Some(line) = self.above.first_line().or(self.below.first_line())
            && self.cells.written <= 2
            && columns != (0..self.width())
        {
            return Err(free_or_padding(line));
        }
        if self.may_include_empty_cells() {
            notes.push("skipped the empty cells around the grid; a header `H W` would keep them".to_owned());
        }
        Ok(Frame { above: 0, below: 0, columns })
    }

    /// Empty cells are free, so an empty row at the edge may be the board's or padding. This has three rows of three:
    ///
    /// ```text
    /// ,,
    /// ,X,
    /// X,,
    /// ```
    fn frame_of_sparse_grid(
        &self,
        numbered: Option<Range<u64>>,
        titles: &Titles,
        notes: &mut Vec<String>,
    ) -> Result<Frame> {
        let labelled = self.labelled_columns(numbered, titles);
        // Where empty cells are free, a row that has a label is surely the board's.
        let unlabelled_top = self.above.first_line().filter(|_| !self.has_row_labels);
        let unlabelled_bottom = self.below.first_line().filter(|_| !self.has_row_labels);
        // A title is often set off by an empty row, and the columns' labels are not.
        let is_under_title = titles.last().is_some() && labelled.is_none();
        if is_under_title && let Some(line) = unlabelled_top {
            return Err(free_or_padding(line));
        }
        if let Some(line) = unlabelled_bottom {
            return Err(free_or_padding(line));
        }
        let doubtful_row = match unlabelled_top {
            Some(line) if labelled.is_some() => Some(line),
            _ if self.cells.spells_free => self.first_inner_empty_row,
            _ => None,
        };
        if let Some(line) = doubtful_row {
            notes.push(format!("read the empty cells of line {line} as a row of free cells"));
        }
        if let Some(title) = titles.last()
            && labelled.is_none()
            && self.has_empty_columns_beyond(&title.text)
        {
            notes.push(format!("read the empty cells beyond the names of line {} as free cells", title.line));
        }
        let columns = labelled.unwrap_or(0..self.width());
        Ok(Frame { above: self.above.count, below: self.below.count, columns })
    }

    /// The columns under numbers, under letters, or under names such as `id,a,b`, unless a cell is written outside those.
    fn labelled_columns(&self, numbered: Option<Range<u64>>, titles: &Titles) -> Option<Range<u64>> {
        let names = titles.names_beside_labels().filter(|_| self.has_row_labels);
        let named = titles.column_letters().or(names).map(|cells| {
            let corner = u64::from(self.has_row_labels).min(cells.start);
            cells.start - corner..cells.end - corner
        });
        numbered.or(named).filter(|columns| self.is_written_within(columns) && columns.end <= self.width())
    }

    /// Whether the rows go on past a row of `names`, with only empty cells.
    fn has_empty_columns_beyond(&self, names: &str) -> bool {
        // A cell above the rows' labels names no column of the grid.
        let has_corner = self.has_row_labels && cells(names).count() as u64 > self.width();
        let empty_columns = self.written_columns().end..self.width();
        end_of_names(names).is_some_and(|end| empty_columns.contains(&(end - u64::from(has_corner))))
    }
}

fn free_or_padding(line: u64) -> Error {
    let error = Error::input("this row is empty: it may be free cells, or a spreadsheet's padding");
    error.at_line(line).at_column(1).with_help(ADD_A_HEADER)
}

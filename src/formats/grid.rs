//! Rows of cells, perhaps below a header `H W` or `N`, and perhaps inside a spreadsheet's empty margins.

use std::ops::Range;

use super::cells::{BLANKS_ARE_NOT_CELLS, Cells, Corner};
use super::columns::end_of_names;
use super::file::{BoardFile, Reader};
use super::lines::Line;
use super::mistyped_rows::{Gap, RowShape};
use super::numbers::numbers;
use super::separators::{DELIMITERS, QUOTE, cells, is_only_separators};
use super::titles::{Among, Titles};
use crate::board::{Bitmap, BoardBuilder, Point};
use crate::support::error::{Error, Result};
use crate::support::wording::counted;

const ADD_A_HEADER: &str =
    "put the number of rows and columns above the grid, or write `.` in the free cells";

#[derive(Clone, Copy)]
struct Header {
    rows: u64,
    columns: u64,
    line: u64,
}

#[derive(Clone, Copy)]
struct EmptyRow {
    line: u64,
    width: u64,
}

/// Consecutive rows that hold only separators. Whether they are padding is not known until the end.
#[derive(Default)]
struct EmptyRows {
    count: u64,
    first: Option<EmptyRow>,
    /// The first whose width is not that of `first`. If any row has a wrong width, one of these two is the earliest.
    odd: Option<EmptyRow>,
}

impl EmptyRows {
    fn push(&mut self, row: EmptyRow) {
        self.count += 1;
        if self.first.get_or_insert(row).width != row.width {
            self.odd.get_or_insert(row);
        }
    }

    fn first_line(&self) -> Option<u64> {
        self.first.map(|row| row.line)
    }

    fn check_width(&self, columns: u64) -> Result<()> {
        let wrong = [self.first, self.odd].into_iter().flatten().find(|row| row.width != columns);
        wrong.map_or(Ok(()), |row| Err(ragged(row.width, columns).at_line(row.line)))
    }
}

/// The part of the file that is the board: the written rows, with empty ones kept above and below.
struct Frame {
    above: u64,
    below: u64,
    columns: Range<u64>,
}

impl Frame {
    fn width(&self) -> u64 {
        self.columns.end - self.columns.start
    }

    /// The board's point for a cell, whose row is counted from the first written one.
    fn place(&self, cell: Point) -> Point {
        Point { x: cell.x + self.above, y: cell.y - self.columns.start }
    }

    /// The board's bits, from those of the written rows, each `width` wide.
    fn crop(&self, written: Bitmap, rows: u64, width: u64) -> Bitmap {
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

#[derive(Default)]
pub struct GridReader {
    wants_header: bool,
    has_row_labels: bool,
    header: Option<Header>,
    cells: Cells,
    /// The width of every row that has a written cell.
    columns: Option<u64>,
    /// What parts the cells of the first of them.
    gap: Gap,
    above: EmptyRows,
    /// The empty rows since the last written one.
    below: EmptyRows,
    first_inner_empty_row: Option<u64>,
    /// The first line whose blanks might be meant as free cells.
    first_gappy_row: Option<u64>,
    last_line: Option<u64>,
    /// The first row below a blank line, and whether any row follows another directly.
    first_row_after_blank: Option<u64>,
    has_adjacent_rows: bool,
    /// Whether a blank line had tabs, as a spreadsheet's empty row does.
    has_row_of_tabs: bool,
}

pub fn ragged(cells: u64, columns: u64) -> Error {
    Error::input(format!("this row has {}, but the first has {columns}", counted(cells, "cell")))
        .with_help("give every row the same number of cells")
}

fn read_header(line: &Line) -> Result<Header> {
    let (rows, columns) = match numbers(line, line.text, 2)?[..] {
        [side] => (side.value, side.value),
        [rows, columns] => (rows.value, columns.value),
        _ => (0, 0),
    };
    if rows < 1 || columns < 1 {
        return Err(
            line.blame(Error::input("this is not a grid's size").with_help("a header is `H W` or `N`"))
        );
    }
    Ok(Header { rows: rows as u64, columns: columns as u64, line: line.number })
}

impl Reader for GridReader {
    fn feed(&mut self, line: &Line) -> Result<()> {
        let is_empty = is_only_separators(line.text);
        if is_empty && !line.text.contains(DELIMITERS) && !self.has_row_labels {
            self.has_row_of_tabs = true;
            if self.awaits_goal() {
                self.first_gappy_row.get_or_insert(line.number);
            }
            return Ok(());
        }
        match self.last_line.replace(line.number).filter(|_| self.columns.is_some() && !is_empty) {
            Some(last) if last + 1 == line.number => self.has_adjacent_rows = true,
            Some(_) => self.first_row_after_blank = self.first_row_after_blank.or(Some(line.number)),
            None => {}
        }
        if self.wants_header && self.header.is_none() {
            self.header = if is_empty { None } else { Some(read_header(line)?) };
        } else if is_empty {
            let run = if self.columns.is_none() { &mut self.above } else { &mut self.below };
            run.push(EmptyRow { line: line.number, width: line.text.split(DELIMITERS).count() as u64 });
        } else {
            self.push_written_row(line)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        let empty_cells = (self.above.count + self.below.count).saturating_mul(self.columns.unwrap_or(0));
        (self.cells.bits.len() / 8 + size_of_val(self.cells.horses.as_slice()) as u64)
            .saturating_add(empty_cells / 8)
    }

    fn bytes_to_finish(&self) -> u64 {
        self.bytes()
    }

    fn finish(self: Box<Self>, titles: &Titles) -> Result<BoardFile> {
        // This is no `title_error`, so that `points` can win `H W K / 1 1 0`, whose title looks like a mistyped row.
        if !self.wants_header {
            self.refuse_mistyped_row(titles)?;
        }
        self.finish_below_labels(None, titles)
    }
}

impl GridReader {
    pub fn with_header() -> Self {
        Self { wants_header: true, ..Self::default() }
    }

    /// For rows that each had a label, so that none is padding.
    pub fn with_row_labels() -> Self {
        Self { has_row_labels: true, ..Self::default() }
    }

    /// Builds the board. `numbered` is the columns that have a number above them, if any do.
    pub fn finish_below_labels(mut self, numbered: Option<Range<u64>>, titles: &Titles) -> Result<BoardFile> {
        let mut notes = Vec::new();
        let frame = match self.header {
            Some(header) => {
                self.frame_by_header(header).or_else(|error| self.refuse_blanks_as_cells().and(Err(error)))?
            }
            None if self.wants_header => return Err(Error::input("there is no header")),
            None => self.frame_by_cells(numbered, titles, &mut notes)?,
        };
        let width = self.width();
        for (run, kept) in [(&self.above, frame.above), (&self.below, frame.below)] {
            if kept > 0 {
                run.check_width(width)?;
            }
        }
        self.check_corners(&frame)?;
        let bits = frame.crop(std::mem::take(&mut self.cells.bits), self.cells.rows, width);
        let mut builder = BoardBuilder::from_grid(bits, frame.width());
        for &horse in &self.cells.horses {
            let Point { x, y } = frame.place(horse);
            builder = builder.horse(x as i64, y as i64);
        }
        Ok(BoardFile { notes, ..BoardFile::single(builder.build()?) })
    }

    /// Fails if an `S` or a `G` is anywhere but in its corner of the frame.
    fn check_corners(&self, frame: &Frame) -> Result<()> {
        let goal = Point { x: frame.above + self.cells.rows + frame.below - 1, y: frame.width() - 1 };
        for (corner, home, name) in [(self.cells.start, Point::START, "`S`"), (self.cells.goal, goal, "`G`")]
        {
            if let Some(Corner { cell, line, column }) = corner
                && frame.place(cell) != home
            {
                let error =
                    Error::input(format!("{name} is not in its corner")).at_line(line).at_column(column);
                return Err(
                    error.with_help("the pawn walks from the top left, `S`, to the bottom right, `G`")
                );
            }
        }
        Ok(())
    }

    /// Fails if rows have gaps and no cell is written as free: the blanks were then meant as free cells.
    pub fn refuse_blanks_as_cells(&self) -> Result<()> {
        self.first_gappy_row.filter(|_| !self.cells.spells_free).map_or(Ok(()), |line| {
            Err(Error::input("blanks are not cells").at_line(line).with_help(BLANKS_ARE_NOT_CELLS))
        })
    }

    pub fn width(&self) -> u64 {
        self.columns.or(self.above.first.map(|row| row.width)).unwrap_or(0)
    }

    /// Appends a row, after the empty rows above it, which have now proved to be inside the grid.
    fn push_written_row(&mut self, line: &Line) -> Result<()> {
        let inner = std::mem::take(&mut self.below);
        inner.check_width(self.width())?;
        self.first_inner_empty_row = self.first_inner_empty_row.or(inner.first_line());
        self.cells.bits.push_zeros(inner.count * self.width());
        self.cells.rows += inner.count;

        if self.columns.is_none() {
            self.gap = Gap::of(line.text);
        }
        let width = self.cells.push_row(line)?;
        let columns = *self.columns.get_or_insert(width);
        if width != columns {
            let end = line.text.trim_end();
            return Err(line.locate(&end[end.len()..], ragged(width, columns)));
        }
        if !self.cells.spells_free && !line.text.contains(DELIMITERS) {
            let gappy = line.text.starts_with(|c: char| c.is_whitespace() && c != QUOTE)
                || line.text.trim_end().contains("  ")
                || line.text.ends_with('\t');
            self.first_gappy_row = self.first_gappy_row.or(gappy.then_some(line.number));
        }
        Ok(())
    }

    fn written_columns(&self) -> Range<u64> {
        self.cells.written_columns.clone().unwrap_or(0..0)
    }

    pub fn is_written_within(&self, columns: &Range<u64>) -> bool {
        let written = self.written_columns();
        written.is_empty() || columns.start <= written.start && written.end <= columns.end
    }

    /// Whether the written cells fill their rectangle.
    fn is_solid(&self) -> bool {
        let columns = self.written_columns();
        self.cells.written > 0 && self.cells.written == self.cells.rows * (columns.end - columns.start)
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

    /// The columns under numbers, under letters, or under names such as `id,a,b`, unless a cell is written outside those.
    fn labelled_columns(&self, numbered: Option<Range<u64>>, titles: &Titles) -> Option<Range<u64>> {
        let names = titles.names_beside_labels().filter(|_| self.has_row_labels);
        let named = titles.column_letters().or(names).map(|cells| {
            let corner = u64::from(self.has_row_labels).min(cells.start);
            cells.start - corner..cells.end - corner
        });
        numbered.or(named).filter(|columns| self.is_written_within(columns) && columns.end <= self.width())
    }

    /// The frame of a grid with no header, from which of its cells are written.
    fn frame_by_cells(
        &self,
        numbered: Option<Range<u64>>,
        titles: &Titles,
        notes: &mut Vec<String>,
    ) -> Result<Frame> {
        self.refuse_blanks_as_cells()?;
        if let Some(line) =
            self.first_row_after_blank.filter(|_| self.has_adjacent_rows || self.has_row_of_tabs)
        {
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
    fn is_full(&self) -> bool {
        // With no free cell written, the empty cells around the rest may be the free ones.
        self.is_solid() && (self.cells.spells_free || !self.may_include_empty_cells())
    }

    /// Whether empty cells around the written ones may be the board's. Empty last rows are common padding, so they
    /// count only if they have labels or follow an `S`, and no `G` has ended the board.
    fn may_include_empty_cells(&self) -> bool {
        let is_unfinished = self.awaits_goal() || (self.has_row_labels && self.cells.goal.is_none());
        self.has_margins() || (self.below.count > 0 && is_unfinished)
    }

    /// Whether there has been an `S`, and no `G` yet.
    fn awaits_goal(&self) -> bool {
        self.cells.start.is_some() && self.cells.goal.is_none()
    }

    /// Fails if a skipped line may be the first row of a grid with no header.
    pub fn refuse_mistyped_row(&self, titles: &Titles) -> Result<()> {
        let rows = RowShape {
            width: self.width(),
            written_width: self.written_columns().count() as u64,
            gap: self.gap,
            is_full: self.is_full(),
            has_labels: self.has_row_labels,
            allows_truth_values: self.cells.has_truth_values || self.cells.written == 0,
        };
        let is_last = |title: &str| titles.last().is_some_and(|last| last.text == title);
        titles.refuse_if(
            "a mistyped row",
            |title| rows.may_be_mistyped_row(title, is_last(title)),
            Among::TitlesAndComments,
        )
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

//! Rows of cells, perhaps below a header `H W` or `N`, and perhaps inside a spreadsheet's empty margins.
//!
//! This file gathers the rows: the written ones in `cells.rs`, and those of only commas or semicolons in
//! `empty_rows.rs`. Then `frame.rs` says which are the board, and `blanks.rs` whether a free cell may have been skipped.

mod blanks;
mod cells;
mod empty_rows;
mod frame;

use std::ops::Range;

use self::blanks::Blanks;
use self::cells::{Cells, Corner};
use self::empty_rows::{EmptyRow, EmptyRows};
use self::frame::Frame;
use super::file::{BoardFile, Reader};
use super::lines::Line;
use super::mistyped_rows::{Gap, RowShape};
use super::numbers::numbers;
use super::separators::{DELIMITERS, is_only_separators};
use super::titles::{Among, Titles};
use crate::board::{BoardBuilder, Point};
use crate::support::error::{Error, Result};
use crate::support::wording::counted;

#[derive(Clone, Copy)]
struct Header {
    rows: u64,
    columns: u64,
    line: u64,
}

#[derive(Default)]
pub struct GridReader {
    wants_header: bool,
    has_row_labels: bool,
    header: Option<Header>,
    cells: Cells,
    /// The width of every row that has a written cell.
    columns: Option<u64>,
    /// What parts the cells of the first written row.
    gap: Gap,
    above: EmptyRows,
    /// The empty rows since the last written one.
    below: EmptyRows,
    first_inner_empty_row: Option<u64>,
    blanks: Blanks,
    last_line: Option<u64>,
    /// The first row below a blank line, and whether any row follows another directly.
    first_row_after_blank: Option<u64>,
    has_adjacent_rows: bool,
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
        // This is a line of only tabs, since `lines.rs` drops other blank lines. After a label it would be a real row.
        if is_empty && !line.text.contains(DELIMITERS) && !self.has_row_labels {
            self.blanks.see_line_of_tabs(line, &self.cells);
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
        let frame = self.frame(numbered, titles, &mut notes)?;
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

    pub fn refuse_blanks_as_cells(&self, titles: &Titles) -> Result<()> {
        let heading = self.header.map(|header| header.line).or(titles.last().map(|title| title.line));
        self.blanks.refuse_as_cells(&self.cells, heading)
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
        self.blanks.see_written_row(line, &self.cells);
        Ok(())
    }

    fn written_columns(&self) -> Range<u64> {
        self.cells.written_columns.clone().unwrap_or(0..0)
    }

    pub fn is_written_within(&self, columns: &Range<u64>) -> bool {
        let written = self.written_columns();
        written.is_empty() || columns.start <= written.start && written.end <= columns.end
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
}

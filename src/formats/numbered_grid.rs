//! A grid with its columns or rows numbered, as pandas and R write a table.

use std::ops::Range;

use super::file::{BoardFile, Reader};
use super::grid::GridReader;
use super::lines::Line;
use super::separators::{DELIMITERS, QUOTE, cells, is_only_separators, offset_in};
use super::titles::Titles;
use crate::arith::literal;
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    Columns,
    Rows,
    Both,
}

/// Takes the labels off, and hands the rest to a grid's reader.
pub struct LabelledReader {
    labels: Labels,
    grid: GridReader,
    columns: Option<u64>,
    /// The empty cells before the first column's label, and after the last.
    margin: u64,
    padding: u64,
    next_row: Option<u64>,
}

/// `None` for a cell that is no label, such as a name.
fn number(label: &str) -> Option<u64> {
    literal::integer(label).ok()?.try_into().ok()
}

/// Labels count up from 0 or from 1. Returns the one that must follow.
fn follow(line: &Line, expected: Option<u64>, label: &str) -> Result<u64> {
    match number(label) {
        Some(number) if expected.map_or(number <= 1, |expected| number == expected) => Ok(number + 1),
        _ => Err(out_of_order(line, label)),
    }
}

fn out_of_order(line: &Line, label: &str) -> Error {
    let help = "number the rows or columns 0, 1, 2, ..., or leave the labels out";
    line.locate(label, Error::input("this label is out of order").with_help(help))
}

fn mismatch() -> Error {
    Error::input("the columns' labels do not match the rows below them")
        .with_help("give every row a cell for each label, and write `.` in the free cells")
}

impl LabelledReader {
    pub fn new(labels: Labels) -> Self {
        let grid =
            if labels == Labels::Columns { GridReader::default() } else { GridReader::with_row_labels() };
        Self { labels, grid, columns: None, margin: 0, padding: 0, next_row: None }
    }

    /// Takes the line that numbers the columns, such as `,0,1,2`.
    fn read_column_labels(&mut self, line: &Line) -> Result<()> {
        let mut cells = cells(line.text).peekable();
        // The corner above the rows' labels is empty, missing, or their name.
        let corner = cells.next_if(|corner| self.labels == Labels::Both && number(corner).is_none());
        while self.labels == Labels::Columns && cells.next_if_eq(&"").is_some() {
            // Leading tabs are not cells of the rows either.
            self.margin += u64::from(line.text.contains(DELIMITERS));
        }
        let mut next = None;
        for label in cells {
            // One label and then empty cells is likelier a row with one blocked cell.
            if label.is_empty() && self.columns > Some(1) {
                self.padding += 1;
                continue;
            }
            next = Some(follow(line, next, label)?);
            if self.padding > 0 {
                return Err(line.locate(label, mismatch()));
            }
            *self.columns.get_or_insert(0) += 1;
        }
        // One numbered column under a name is likelier a row with a mistyped cell.
        let is_credible = corner.is_none_or(str::is_empty) || self.columns > Some(1);
        if next.is_some() && is_credible { Ok(()) } else { Err(out_of_order(line, line.text)) }
    }

    /// Takes a row that starts with its number.
    fn read_labelled_row(&mut self, line: &Line) -> Result<()> {
        let mut cells = cells(line.text);
        let label = cells.next().unwrap_or(line.text);
        self.next_row = Some(follow(line, self.next_row, label)?);
        let Some(first) = cells.next() else { return Err(out_of_order(line, label)) };
        // A quoted cell starts at its quotation mark.
        let start = offset_in(line.text, first);
        let start = line.text[..start].strip_suffix(QUOTE).map_or(start, str::len);
        self.grid.feed(&line.from(&line.text[start..]))
    }
}

impl Reader for LabelledReader {
    fn feed(&mut self, line: &Line) -> Result<()> {
        if is_only_separators(line.text) {
            // Above the columns' labels it is padding, and so it is wherever a row would have a label.
            let may_be_a_row = self.labels == Labels::Columns && self.columns.is_some();
            return if may_be_a_row { self.grid.feed(line) } else { Ok(()) };
        }
        if self.labels != Labels::Rows && self.columns.is_none() {
            return self.read_column_labels(line);
        }
        if self.labels == Labels::Columns {
            return self.grid.feed(line);
        }
        self.read_labelled_row(line)
    }

    fn bytes(&self) -> u64 {
        self.grid.bytes()
    }

    fn bytes_to_finish(&self) -> u64 {
        self.grid.bytes_to_finish()
    }

    fn title_error(&self, titles: &Titles) -> Option<Error> {
        self.grid.refuse_mistyped_row(titles).err()
    }

    fn finish(self: Box<Self>, titles: &Titles) -> Result<BoardFile> {
        self.grid.refuse_blanks_as_cells(titles)?;
        let width = self.grid.width();
        let numbered = self.columns.map(|count| self.margin..self.margin + count);
        let fits = |columns: &Range<u64>| {
            (columns.end..=columns.end + self.padding).contains(&width)
                && self.grid.is_written_within(columns)
        };
        if width == 0 || !numbered.as_ref().is_none_or(fits) {
            return Err(mismatch());
        }
        let mut file = self.grid.finish_below_labels(numbered, titles)?;
        let labelled = match self.labels {
            Labels::Columns => "columns",
            Labels::Rows => "rows",
            Labels::Both => "rows and columns",
        };
        file.notes.push(format!("read this as a grid with numbered {labelled}"));
        Ok(file)
    }
}

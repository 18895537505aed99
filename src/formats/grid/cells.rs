//! The rows of a grid, cell by cell, into one bit each.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64};

use crate::arith::lanes::Backend;
use crate::board::{Bitmap, Point};
use crate::formats::lines::Line;
use crate::formats::separators::{delimiter, fields};
use crate::formats::text::excerpt;
use crate::formats::vocabulary::{Alphabet, Cell, cell, is_cell_character, truth_value};
use crate::support::error::{Error, Result};

const LEGEND: &str =
    "`.` is free; `#`, `*` and `X` are blocked; `H` is a horse; or use only 0 and 1 (blocked)";
/// In bytes, with room for numpy's `1.000000000000000000e+00`.
const LONGEST_CELL: usize = 32;
/// The cells that are compared at once: a byte of a vector each, and a bit of a word.
const CHUNK: usize = 64;
pub const BLANKS_ARE_NOT_CELLS: &str = "write `.` in each free cell, or part the cells with commas";

/// An `S` or a `G`: its cell, and its place in the file.
#[derive(Clone, Copy)]
pub struct Corner {
    pub cell: Point,
    pub line: u64,
    pub column: u64,
}

/// The rows so far, from the first that has a written cell.
#[derive(Default)]
pub struct Cells {
    pub bits: Bitmap,
    pub rows: u64,
    pub horses: Vec<Point>,
    pub start: Option<Corner>,
    pub goal: Option<Corner>,
    /// The cells that are not empty, and the least range of columns that holds them.
    pub written: u64,
    pub written_columns: Option<Range<u64>>,
    /// Whether any cell says outright that it is free.
    pub spells_free: bool,
    /// Whether any cell is written as `True` or `False`.
    pub has_truth_values: bool,
    alphabet: Option<Alphabet>,
    /// The tabs before the first cell, in rows that tabs part.
    indent: Option<usize>,
    /// Cells in the current row.
    column: u64,
}

impl Cells {
    /// Appends a row that has a written cell, and returns its width.
    pub fn push_row(&mut self, line: &Line) -> Result<u64> {
        self.column = 0;
        let text = line.text.trim();
        if let Some(delimiter) = delimiter(text) {
            for field in fields(line.text, delimiter) {
                if field.is_empty() {
                    self.bits.push(0, 1);
                    self.column += 1;
                } else {
                    self.push_cell(line, field)?;
                }
            }
        } else {
            self.check_tabs(line, text)?;
            let taken = dispatch!(Backend::best().0, simd => self.push_plain_run(simd, text.as_bytes()));
            self.push_loose_cells(line, &text[taken..], taken > 0)?;
        }
        self.rows += 1;
        Ok(self.column)
    }

    /// Whether tabs part the cells of any row so far.
    pub fn are_parted_by_tabs(&self) -> bool {
        self.indent.is_some()
    }

    /// A spreadsheet pasted with tabs would lose its empty cells, and shift the others.
    fn check_tabs(&mut self, line: &Line, text: &str) -> Result<()> {
        // The tabs around a lone cell are empty cells too. Those around a run of cells are only blanks.
        let parted = if text.len() <= LONGEST_CELL && cell(text).is_some() { line.text } else { text };
        if memchr::memchr(b'\t', parted.as_bytes()).is_none() {
            return Ok(());
        }
        let indent = line.text.chars().take_while(|c| c.is_whitespace()).filter(|&c| c == '\t').count();
        let shifted = *self.indent.get_or_insert(indent) != indent;
        match text.split('\t').find(|field| field.trim().is_empty()).or(shifted.then_some(line.text)) {
            Some(gap) => {
                let error = Error::input("a cell between tabs is empty");
                Err(line.locate(gap, error.with_help(BLANKS_ARE_NOT_CELLS)))
            }
            None => Ok(()),
        }
    }

    /// Takes 64 cells at a time for as long as they are only free or blocked, and returns how many.
    #[inline(always)]
    fn push_plain_run<S: Simd>(&mut self, simd: S, text: &[u8]) -> usize {
        let (free, blocked) = match self.alphabet {
            Some(Alphabet::Symbols) => (b'.', [b'#', b'*', b'X']),
            Some(Alphabet::Digits) => (b'0', [b'1'; 3]),
            None => return 0,
        };
        for cells in text.chunks(CHUNK) {
            let chunk: [u8; CHUNK] = cells.try_into().unwrap_or_else(|_| {
                let mut padded = [0; CHUNK];
                padded[..cells.len()].copy_from_slice(cells);
                padded
            });
            let (chunk, count) = (u8x64::from_slice(simd, &chunk), cells.len() as u64);
            let blocked = (chunk.simd_eq(blocked[0]) | chunk.simd_eq(blocked[1]) | chunk.simd_eq(blocked[2]))
                .to_bitmask();
            let free = chunk.simd_eq(free).to_bitmask();
            if u64::from((blocked | free).count_ones()) != count {
                break;
            }
            self.bits.push(blocked, count);
            self.spells_free |= free != 0;
            self.advance(count);
        }
        self.column as usize
    }

    /// Takes cells that no delimiter parts. `after_run` says that the row began with single characters.
    fn push_loose_cells(&mut self, line: &Line, text: &str, after_run: bool) -> Result<()> {
        let spaced = text.contains(char::is_whitespace);
        for word in text.split_whitespace() {
            if !after_run && is_one_cell(word, spaced) {
                self.push_cell(line, word)?;
                continue;
            }
            for (at, c) in word.char_indices() {
                self.push_cell(line, &word[at..at + c.len_utf8()])?;
            }
        }
        Ok(())
    }

    fn push_cell(&mut self, line: &Line, text: &str) -> Result<()> {
        let fault = |cause: &str| {
            line.locate(text, Error::input(format!("{} {cause}", excerpt(text))).with_help(LEGEND))
        };
        let (cell, alphabet) = cell(text).ok_or_else(|| fault("is not a cell"))?;
        if *self.alphabet.get_or_insert(alphabet) != alphabet {
            return Err(fault("mixes digits and symbols in one grid"));
        }
        self.has_truth_values |= truth_value(text).is_some();
        let here = Point { x: self.rows, y: self.column };
        match cell {
            Cell::Free => self.spells_free = true,
            Cell::Blocked => {}
            Cell::Horse => self.horses.push(here),
            Cell::Start | Cell::Goal => {
                let corner = if cell == Cell::Start { &mut self.start } else { &mut self.goal };
                if corner
                    .replace(Corner { cell: here, line: line.number, column: line.column(text) })
                    .is_some()
                {
                    return Err(fault("appears twice"));
                }
            }
        }
        self.bits.push(u64::from(cell == Cell::Blocked), 1);
        self.advance(1);
        Ok(())
    }

    /// Moves past `count` written cells.
    #[inline(always)]
    fn advance(&mut self, count: u64) {
        let (start, end) = (self.column, self.column + count);
        let written = self.written_columns.get_or_insert(start..end);
        *written = written.start.min(start)..written.end.max(end);
        self.written += count;
        self.column += count;
    }
}

/// Whether a word such as `1.0` or `True` is meant as one cell, where `..#` is three. `spaced` rows have several words.
fn is_one_cell(word: &str, spaced: bool) -> bool {
    // `10 10` is a pair of numbers and not four cells.
    let is_number = spaced && word.starts_with(['0', '1']);
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic()) && !word.chars().all(is_cell_character);
    let is_float = word.contains(['.', 'e']) && cell(word).is_some();
    word.len() > 1 && (is_number || is_float || is_word && (spaced || cell(word).is_some()))
}

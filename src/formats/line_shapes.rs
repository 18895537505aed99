//! What the lines of a file look like, whatever their format. It tells which of the formats that fit was meant.

use super::lines::Line;
use super::separators::{cell_count, cells, indent, is_only_separators, is_separator, tokens};
use super::vocabulary::{Alphabet, Cell, cell};

/// The numbers on a line of a `horse` file that has several boards.
pub const BOARD_NUMBERS: usize = 4;
/// Those of a goal with no horse.
pub const GOAL_NUMBERS: usize = 2;

/// The numbers of a grid's columns, where they fit `horse` too.
const COLUMN_NUMBERS: [&str; 4] = ["0 1", "1 2", "0 1 2 3", "1 2 3 4"];

/// The first line that holds more than separators.
#[derive(Clone, Copy, Default)]
pub struct FirstLine {
    pub number: u64,
    /// All its cells, and those that are not empty.
    pub cells: usize,
    pub written_cells: usize,
    /// What stands between separators of any kind. `1,0;1,0` has four of these, in two cells.
    pub filled: usize,
    /// The empty cells at its start.
    pub margin: usize,
    /// Whether it starts `0,1`, as pandas' header does.
    pub starts_like_header: bool,
    /// Whether it is just the numbers of two or four columns, counted from 0 or from 1.
    pub is_column_numbers: bool,
    /// Whether no empty row or cell comes before it.
    pub is_in_corner: bool,
    /// Whether each written cell is one of a grid's symbols, such as `.` or `X`.
    pub is_symbols: bool,
}

impl FirstLine {
    fn of(line: &Line, follows_empty_row: bool) -> Self {
        let text = line.text;
        let margin = indent(text).max(text.bytes().take_while(|&byte| byte == b'\t').count());
        Self {
            number: line.number,
            cells: cell_count(text),
            written_cells: cells(text).filter(|cell| !cell.is_empty()).count(),
            filled: tokens(text).count(),
            margin,
            starts_like_header: text.trim_start().starts_with("0,1"),
            is_column_numbers: COLUMN_NUMBERS.iter().any(|numbers| tokens(text).eq(numbers.split(' '))),
            is_in_corner: !follows_empty_row && margin == 0,
            is_symbols: tokens(text).all(|token| matches!(cell(token), Some((_, Alphabet::Symbols)))),
        }
    }
}

#[derive(Default)]
pub struct LineShapes {
    /// Lines that hold more than separators.
    pub filled_lines: u64,
    pub first: FirstLine,
    /// Whether a line held anything but 0, 1 and separators.
    pub beyond_binary: bool,
    /// The rows of empty cells since the last filled line, and the cells of the last of them.
    pub last_empty_rows: u64,
    pub empty_row_cells: usize,
    has_empty_row: bool,
    /// Whether a cell held anything but a 1, and until then whether a 1 had an empty cell in its row.
    beyond_ones: bool,
    has_lone_ones: bool,
    /// The lines of two numbers and of four, for as long as the file is a list of those.
    pairs: u64,
    boards: u64,
    /// The lines of four cells of any kind, below the first.
    later_boards: u64,
}

impl LineShapes {
    pub fn observe(&mut self, line: &Line) {
        let text = line.text;
        if is_only_separators(text) {
            self.has_empty_row = true;
            self.last_empty_rows += 1;
            self.empty_row_cells = cell_count(text);
            return;
        }
        if self.filled_lines == 0 {
            self.first = FirstLine::of(line, self.has_empty_row);
        }
        // Each test is made only while it has held for the lines above, so a large grid is not walked again.
        let is_number = |token: &str| token.starts_with(|c: char| c.is_ascii_digit());
        let has = |count| tokens(text).take(count + 1).count() == count;
        if self.is_list() && tokens(text).all(is_number) {
            self.pairs += u64::from(has(GOAL_NUMBERS));
            self.boards += u64::from(has(BOARD_NUMBERS));
        }
        if self.first.cells == BOARD_NUMBERS && self.filled_lines > 0 && has(BOARD_NUMBERS) {
            self.later_boards += 1;
        }
        let is_one = |token| cell(token) == Some((Cell::Blocked, Alphabet::Digits));
        self.beyond_ones = self.beyond_ones || !tokens(text).all(is_one);
        self.has_lone_ones =
            self.has_lone_ones || !self.beyond_ones && cell_count(text) > tokens(text).count();
        self.beyond_binary =
            self.beyond_binary || text.contains(|c| !is_separator(c) && c != '0' && c != '1');
        self.filled_lines += 1;
        self.last_empty_rows = 0;
    }

    /// Whether every line is two numbers or four, but for a count above them.
    fn is_list(&self) -> bool {
        self.filled_lines <= self.pairs + self.boards + u64::from(self.first.filled == 1)
    }

    /// Whether it may be a goal `n m` on each of several lines.
    pub fn may_list_goals(&self) -> bool {
        self.pairs > 1 && self.boards == 0 && self.is_list() && self.beyond_binary
    }

    /// Whether it may be a list of boards in which some lack their horse.
    pub fn mixes_goals_and_boards(&self) -> bool {
        self.pairs > 0 && self.boards > 0 && self.is_list() && self.beyond_binary
    }

    /// Whether it is several rows of ones and empty cells: a grid with only its blocked cells filled in.
    pub fn is_ones_among_empty_cells(&self) -> bool {
        !self.beyond_ones && self.has_lone_ones && (self.has_empty_row || self.filled_lines > 1)
    }

    /// Whether it may be a grid with no obstacle, below the numbers of its columns.
    pub fn is_labels_above_empty_rows(&self) -> bool {
        self.first.is_column_numbers && self.filled_lines == 1 && self.last_empty_rows > 0
    }

    /// Whether it is a table of boards `n m x y` but for empty cells in its first row.
    pub fn is_boards_with_a_gap(&self) -> bool {
        let FirstLine { cells, filled, .. } = self.first;
        cells == BOARD_NUMBERS
            && self.later_boards + 1 == self.filled_lines
            && (filled == 3 || filled == 2 && self.later_boards > 0)
    }
}

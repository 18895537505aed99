//! Whether a line that was skipped as a title may be a grid's first row, with slips in it.

use super::columns::lettered;
use super::separators::{DELIMITERS, cells, is_separator, tokens};
use super::titles::has_word;
use super::vocabulary::{Alphabet, cell};

/// What stands between the cells of a row.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Gap {
    #[default]
    None,
    /// Blanks or tabs, which part the cells alike, since neither may leave one empty.
    Blank,
    /// A comma or a semicolon.
    Delimiter,
}

impl Gap {
    pub fn of(row: &str) -> Self {
        if row.contains(DELIMITERS) {
            Self::Delimiter
        } else if row.trim().contains(char::is_whitespace) {
            Self::Blank
        } else {
            Self::None
        }
    }
}

/// What the rows of a grid have in common.
pub struct RowShape {
    /// The cells of a row, without its label.
    pub width: u64,
    pub gap: Gap,
    /// Whether every cell is written, so that none is empty.
    pub is_full: bool,
    pub has_labels: bool,
}

impl RowShape {
    /// Whether the last title could be a numbered row, label and all. A line above it would have no row to follow.
    ///
    /// The rows below `0,False,Flase` are numbered from 1, and those below `0,o,0` may count up by chance.
    pub fn may_fit_with_its_label(&self, title: &str) -> bool {
        if !self.has_labels {
            return false;
        }
        let starts_as_row_0 = title.trim_start().starts_with('0');
        let cells: Vec<&str> = cells(title).collect();
        if cells.len() as u64 != self.width + 1 {
            return starts_as_row_0 && tokens(title).skip(1).any(|token| cell(token).is_some());
        }
        let (label, rest) = (cells[0], &cells[1..]);
        // `x` and `h` are cells too, but likelier names.
        let is_digit = |text: &str| matches!(cell(text), Some((_, Alphabet::Digits)));
        let has_plain_cell = is_digit(label) || rest.iter().any(|&text| text == "." || is_digit(text));
        let is_sparse = label.chars().count() <= 1 && self.is_sparse(rest) && lettered(title).is_none();
        starts_as_row_0 || is_sparse || (has_plain_cell && !has_word(label))
    }

    /// Whether a title could be a row's cells, with no label.
    pub fn may_fit(&self, title: &str) -> bool {
        let characters: Vec<&str> = title.matches(|c| !is_separator(c)).collect();
        // Column letters, also when nothing parts them. One letter alone may be a mistyped cell.
        if characters.len() > 1 && (lettered(title).is_some() || lettered(&characters.join(",")).is_some()) {
            return false;
        }
        let readings: [(Gap, Vec<&str>); 3] = [
            (Gap::None, characters),
            (Gap::Blank, title.split_whitespace().collect()),
            (Gap::of(title), cells(title).collect()),
        ];
        // A line with no word may be a row whose separators slipped, so it is split in every way. One with a word is no
        // numbered row that lost its label, and unless it is mostly cells it is split only as the rows are.
        let is_credible = |gap: Gap, cells: &[&str]| {
            let is_mostly_cells = 2 * cells.iter().filter(|text| cell(text).is_some()).count() > cells.len();
            !has_word(title) || (!self.has_labels && (is_mostly_cells || gap == self.gap))
        };
        readings.iter().any(|(gap, cells)| self.resembles(cells) && is_credible(*gap, cells))
    }

    /// Whether these are as many as a row's cells, and could be those with slips in them.
    fn resembles(&self, cells: &[&str]) -> bool {
        let is_uniform = cells.len() > 1 && cells.iter().all(|cell| *cell == cells[0]);
        cells.len() as u64 == self.width
            && (is_uniform || self.is_sparse(cells) || cells.iter().any(|text| cell(text).is_some()))
    }

    /// Whether these are single characters among empty cells, as the rows are.
    fn is_sparse(&self, cells: &[&str]) -> bool {
        !self.is_full && cells.contains(&"") && cells.iter().all(|cell| cell.chars().count() <= 1)
    }
}

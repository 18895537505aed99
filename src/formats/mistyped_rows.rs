//! Whether a line that was skipped as a title may be a grid's first row, with slips in it.

use super::columns::lettered;
use super::separators::{DELIMITERS, cells, is_separator};
use super::titles::has_word;
use super::truth_rows;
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
    /// The same without the empty columns at either side.
    pub written_width: u64,
    pub gap: Gap,
    /// Whether every cell is written, so that none is empty.
    pub is_full: bool,
    pub has_labels: bool,
    /// Whether any cell is written as `True` or `False`, or none is written at all.
    pub allows_truth_values: bool,
}

impl RowShape {
    /// Whether a title could be a mistyped row. `is_last` says that it stands just above the rows.
    pub fn may_be_mistyped_row(&self, title: &str, is_last: bool) -> bool {
        self.may_fit_with_no_label(title)
            || (is_last && (self.may_fit_with_its_label(title) || self.may_be_row_of_truth_values(title)))
    }

    /// Truth values are distinct enough to show a row even where a slip has changed the number of its cells.
    fn may_be_row_of_truth_values(&self, title: &str) -> bool {
        // A full row may have lost a cell, and a sparse one may have only one that is written.
        let is_enough = |values| !self.is_full || values + 1 >= self.written_width;
        self.allows_truth_values && truth_rows::values_if_a_row(title).is_some_and(is_enough)
    }

    /// Whether the title just above the rows could be one of them, label and all.
    ///
    /// The rows below `0,.,o` are numbered from 1, and those below `0,o,0` may count up by chance.
    fn may_fit_with_its_label(&self, title: &str) -> bool {
        let cells: Vec<&str> = cells(title).collect();
        let [label, ref rest @ ..] = cells[..] else { return false };
        if !self.has_labels || has_word(label) || rest.len() as u64 != self.width {
            return false;
        }
        if rest.len() > 1 && lettered(&rest.join(",")).is_some() {
            return false;
        }
        // `x` and `h` are cells too, but likelier names.
        let is_digit = |text: &str| matches!(cell(text), Some((_, Alphabet::Digits)));
        rest.iter().any(|&text| text == "." || is_digit(text))
            || (is_digit(label) && are_characters(rest))
            || (are_characters(&[label]) && self.is_sparse(rest))
    }

    /// Whether a title could be a row's cells, with no label.
    fn may_fit_with_no_label(&self, title: &str) -> bool {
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
        // A line with no word may be a row whose separators slipped, so it is split in every way. One with a word is
        // suspected only above rows with no labels, and is split only as they are unless over half of it is cells.
        let is_credible = |gap: Gap, cells: &[&str]| {
            let is_over_half_cells =
                2 * cells.iter().filter(|text| cell(text).is_some()).count() > cells.len();
            !has_word(title) || (!self.has_labels && (is_over_half_cells || gap == self.gap))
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
        !self.is_full && cells.contains(&"") && are_characters(cells)
    }
}

/// Whether each is one character, or empty.
fn are_characters(cells: &[&str]) -> bool {
    cells.iter().all(|cell| cell.chars().count() <= 1)
}

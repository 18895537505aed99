//! Whether a line that was skipped as a title may be a grid's first row, with slips in it.

use super::columns::lettered;
use super::separators::{DELIMITERS, cells, is_separator, tokens};
use super::titles::has_word;
use super::vocabulary::cell;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Parting {
    #[default]
    Nothing,
    Blanks,
    Delimiters,
}

impl Parting {
    pub fn of(row: &str) -> Self {
        if row.contains(DELIMITERS) {
            Self::Delimiters
        } else if row.trim().contains(char::is_whitespace) {
            Self::Blanks
        } else {
            Self::Nothing
        }
    }
}

/// What the rows of a grid have in common.
pub struct RowShape {
    /// The cells of a row, without its label.
    pub width: u64,
    pub parting: Parting,
    /// Whether every cell is written, so that none is empty.
    pub is_full: bool,
    pub has_labels: bool,
}

impl RowShape {
    /// Whether a title could be such a row.
    pub fn may_fit(&self, title: &str) -> bool {
        self.may_fit_with_its_label(title) || self.may_fit_as_cells(title)
    }

    /// Below a mistyped row of 0s and 1s, the first column may count up by chance, and pass for labels.
    fn may_fit_with_its_label(&self, title: &str) -> bool {
        let cells: Vec<&str> = tokens(title).collect();
        self.has_labels
            && cells.len() as u64 == self.width + 1
            && cells.iter().all(|cell| is_at_most_a_character(cell))
            && cells.iter().any(|cell| matches!(*cell, "0" | "1"))
    }

    fn may_fit_as_cells(&self, title: &str) -> bool {
        let characters: Vec<&str> = title.matches(|c| !is_separator(c)).collect();
        // Column letters, also when nothing parts them. One letter alone may be a mistyped cell.
        if characters.len() > 1 && (lettered(title).is_some() || lettered(&characters.join(",")).is_some()) {
            return false;
        }
        let readings: [(Parting, Vec<&str>); 3] = [
            (Parting::Nothing, characters),
            (Parting::Blanks, title.split_whitespace().collect()),
            (Parting::of(title), cells(title).collect()),
        ];
        // A slip may drop a separator, or type another. With a word too, as in `Map 1` above `0,0,0,0`, it is no slip.
        // Nor does a row lose its label and gain a word.
        let is_credible = |parting: Parting| !has_word(title) || parting == self.parting && !self.has_labels;
        readings.iter().any(|(parting, cells)| is_credible(*parting) && self.resembles(cells))
    }

    /// Whether these are as many as a row's cells, and one is a cell, all are the same, or they are single characters
    /// among empty cells as the rows are.
    fn resembles(&self, cells: &[&str]) -> bool {
        let is_uniform = cells.len() > 1 && cells.iter().all(|cell| *cell == cells[0]);
        let is_sparse =
            !self.is_full && cells.contains(&"") && cells.iter().all(|it| is_at_most_a_character(it));
        cells.len() as u64 == self.width
            && (is_uniform || is_sparse || cells.iter().any(|text| cell(text).is_some()))
    }
}

fn is_at_most_a_character(text: &str) -> bool {
    text.chars().count() <= 1
}

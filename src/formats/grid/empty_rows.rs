//! The rows of a grid that hold only commas or semicolons.

use super::ragged;
use crate::support::error::Result;

#[derive(Clone, Copy)]
pub struct EmptyRow {
    pub line: u64,
    pub width: u64,
}

/// Consecutive rows that hold only commas or semicolons. Whether they are padding is not known until the end.
#[derive(Default)]
pub struct EmptyRows {
    pub count: u64,
    pub first: Option<EmptyRow>,
    /// The first whose width is not that of `first`. If any row has a wrong width, one of these two is the earliest.
    odd: Option<EmptyRow>,
}

impl EmptyRows {
    pub fn push(&mut self, row: EmptyRow) {
        self.count += 1;
        if self.first.get_or_insert(row).width != row.width {
            self.odd.get_or_insert(row);
        }
    }

    pub fn first_line(&self) -> Option<u64> {
        self.first.map(|row| row.line)
    }

    pub fn check_width(&self, columns: u64) -> Result<()> {
        let wrong = [self.first, self.odd].into_iter().flatten().find(|row| row.width != columns);
        wrong.map_or(Ok(()), |row| Err(ragged(row.width, columns).at_line(row.line)))
    }
}

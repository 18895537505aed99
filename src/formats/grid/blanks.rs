//! Spaces, tabs and lines of only tabs in a grid. They are skipped, but may have been meant as free cells.

use super::cells::{BLANKS_ARE_NOT_CELLS, Cells};
use crate::formats::lines::Line;
use crate::formats::separators::{DELIMITERS, QUOTE};
use crate::support::error::{Error, Result};

/// The numbers of the lines that raise a doubt.
#[derive(Default)]
pub struct Blanks {
    /// The first row that starts with a space or a tab, or has two spaces together.
    spaced_row: Option<u64>,
    /// The first row whose last character is a tab.
    row_ending_in_tab: Option<u64>,
    /// A line of only tabs is how a spreadsheet pastes an empty row. These are the last such line before any written
    /// row, and the first after one.
    tabs_above: Option<u64>,
    tabs_below: Option<u64>,
}

impl Blanks {
    pub fn see_line_of_tabs(&mut self, line: &Line, cells: &Cells) {
        if cells.rows == 0 {
            self.tabs_above = Some(line.number);
        } else {
            self.tabs_below.get_or_insert(line.number);
        }
    }

    /// Call it after `line` has been pushed to `cells`.
    pub fn see_written_row(&mut self, line: &Line, cells: &Cells) {
        let text = line.text;
        // Once a free cell is written, or between commas, blanks cannot be cells. So a large grid is not walked again.
        if cells.spells_free || text.contains(DELIMITERS) {
            return;
        }
        if text.starts_with(|c: char| c.is_whitespace() && c != QUOTE) || text.trim_end().contains("  ") {
            self.spaced_row.get_or_insert(line.number);
        }
        if text.ends_with('\t') {
            self.row_ending_in_tab.get_or_insert(line.number);
        }
    }

    pub fn has_line_of_tabs(&self) -> bool {
        self.tabs_above.is_some() || self.tabs_below.is_some()
    }

    /// Fails if blanks or tabs may stand for free cells, and no cell is written as free. `heading` is the line of the
    /// title or header that the grid is below.
    pub fn refuse_as_cells(&self, cells: &Cells, heading: Option<u64>) -> Result<()> {
        // A `G` is in the last column, so no cell is to the right of it.
        let row_ending_in_tab = self.row_ending_in_tab.filter(|_| cells.goal.is_none());
        let doubtful_lines =
            [self.spaced_row, row_ending_in_tab, self.tabs_that_may_be_a_row(cells, heading)];
        match doubtful_lines.into_iter().flatten().min() {
            Some(line) if !cells.spells_free => {
                Err(Error::input("blanks are not cells").at_line(line).with_help(BLANKS_ARE_NOT_CELLS))
            }
            _ => Ok(()),
        }
    }

    /// A line of only tabs that is below the `S`, or else the heading, and above the `G`, where each is written.
    /// `None` if tabs do not part the cells, or if there is no `S` and no `G`.
    fn tabs_that_may_be_a_row(&self, cells: &Cells, heading: Option<u64>) -> Option<u64> {
        if !cells.are_parted_by_tabs() || (cells.start.is_none() && cells.goal.is_none()) {
            return None;
        }
        let top = cells.start.map(|start| start.line).or(heading).unwrap_or(0);
        let bottom = cells.goal.map_or(u64::MAX, |goal| goal.line);
        [self.tabs_above, self.tabs_below].into_iter().flatten().find(|line| (top..bottom).contains(line))
    }
}

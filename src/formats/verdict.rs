//! Which reader to believe: the format of a file that several fit. If none fits, [`failures`] ranks their errors.

use super::columns::{self, AboveLabels, Table};
use super::failures::{self, Failure};
use super::file::{BoardFile, InputFormat};
use super::layout::Layout::{self, *};
use super::line_shapes::{BOARD_NUMBERS, GOAL_NUMBERS, LineShapes};
use super::lines::Line;
use super::missing_cells;
use super::numbered_grid::Labels;
use super::thousands::Thousands;
use super::titles::{Among, Titles};
use crate::support::error::{Error, Result};
use crate::support::remedy::Remedy;

const LIST_OF_GOALS: &str = "for a list of goals, write `n m -1 -1` on each line";

/// A reader that made sense of the whole file.
struct Fit {
    layout: Layout,
    file: BoardFile,
    /// The error to give in place of the file, if a title may be one of its rows.
    title_error: Option<Error>,
}

/// The reader to believe, and a note if another was near.
struct Choice {
    layout: Layout,
    note: Option<&'static str>,
}

#[derive(Default)]
pub struct Evidence {
    lines: u64,
    shapes: LineShapes,
    thousands: Thousands,
    fits: Vec<Fit>,
    failures: Vec<Failure>,
}

impl Evidence {
    /// Whether no data has come yet.
    pub fn is_blank(&self) -> bool {
        self.shapes.filled_lines == 0
    }

    pub fn observe(&mut self, line: &Line) {
        self.lines += 1;
        self.shapes.observe(line);
        self.thousands.observe(line, &self.shapes);
    }

    /// Records that a reader refused the line that was observed last.
    pub fn fails_at(&mut self, line: &Line, layout: Layout, error: Error) {
        let resembles = failures::resembles(line, layout, &self.shapes);
        self.failures.push(Failure { layout, survived: self.lines - 1, resembles, error });
    }

    /// Records what a reader that took every line made of the file.
    pub fn ends(&mut self, layout: Layout, result: Result<BoardFile>, title_error: Option<Error>) {
        match result {
            Ok(file) => self.fits.push(Fit { layout, file, title_error }),
            Err(error) => {
                // The line in doubt comes first in the file, and may be the cause of the other error.
                let error = title_error.unwrap_or(error);
                self.failures.push(Failure { layout, survived: self.lines, resembles: false, error })
            }
        }
    }

    /// The file as its likeliest reader has it. `format` is the one that was asked for.
    pub fn verdict(mut self, titles: &Titles, format: InputFormat) -> Result<BoardFile> {
        let table = titles.table();
        let choice = match format {
            InputFormat::Auto => self.choose_among_formats(titles, table),
            _ => self.choose(titles),
        };
        let may_be_horse = matches!(format, InputFormat::Auto | InputFormat::Horse);
        let advises_on_goals = may_be_horse && self.may_be_meant_as_goals(choice.as_ref().ok(), table);
        let outcome = choice.and_then(|choice| self.into_file(choice, titles));
        if advises_on_goals { with_list_of_goals(outcome) } else { outcome }
    }

    fn into_file(self, Choice { layout, note }: Choice, titles: &Titles) -> Result<BoardFile> {
        let fit = self.fits.into_iter().find(|fit| fit.layout == layout).expect("the layout fits");
        if let Some(error) = fit.title_error {
            return Err(error);
        }
        let mut file = fit.file;
        // Only the `board` format has comments of its own, which need no note.
        let among = if layout == Directives { Among::Titles } else { Among::TitlesAndComments };
        file.notes.splice(0..0, titles.notes(among, file.reordering_line));
        file.notes.extend(note.map(str::to_owned));
        Ok(file)
    }

    /// Whether a file such as `3 3 / 5 4` was refused, or read in a way that its author may not have meant.
    fn may_be_meant_as_goals(&self, choice: Option<&Choice>, table: Option<Table>) -> bool {
        let shapes = &self.shapes;
        match choice.map(|it| it.layout) {
            None if table == Some(Table::Points) => false,
            None => {
                // A pair above rows of four is likelier a grid's size, unless names say otherwise.
                let may_be_a_grid = shapes.first.filled == GOAL_NUMBERS && table != Some(Table::Boards);
                shapes.may_list_goals() || shapes.mixes_goals_and_boards() && !may_be_a_grid
            }
            Some(Horse | Labelled(_)) => shapes.may_list_goals(),
            // A header that counts the lines below it is seldom chance, so only names cast doubt on `points`.
            Some(_) => shapes.may_list_goals() && table == Some(Table::Goals),
        }
    }

    fn fits(&self, layout: Layout) -> bool {
        self.fits.iter().any(|fit| fit.layout == layout)
    }

    /// As [`Self::choose`], with the doubts that arise only when no format was named.
    fn choose_among_formats(&mut self, titles: &Titles, table: Option<Table>) -> Result<Choice> {
        let names_a_goal = matches!(table, Some(Table::Boards | Table::Goals));
        self.refuse_thousands(names_a_goal)?;
        if self.shapes.beyond_binary {
            missing_cells::refuse_short_row(&self.shapes, table)?;
        }
        if self.is_broken_list_of_numbers() {
            missing_cells::refuse_short_board(&self.shapes, table)?;
        }
        if !names_a_goal && self.may_be_a_sparse_grid() {
            return Err(fits_both(Horse, BareGrid));
        }
        let Choice { layout, note } = self.choose(titles)?;
        let doubt = missing_cells::check_reading(layout.format(), &self.shapes, table)?;
        Ok(Choice { layout, note: note.or(doubt) })
    }

    /// `1.000;1.000` has thousands separators, though it fits a grid. A grid too wide for a board's numbers stands.
    fn refuse_thousands(&mut self, names_a_goal: bool) -> Result<()> {
        let is_wide_grid = self.fits(BareGrid) && self.shapes.first.written_cells > BOARD_NUMBERS;
        let has_labels = self.fits.iter().any(|fit| matches!(fit.layout, Labelled(_)));
        match self.thousands.take_error(&self.shapes, names_a_goal) {
            Some(error) if !is_wide_grid && (!has_labels || self.shapes.filled_lines == 1) => Err(error),
            _ => Ok(()),
        }
    }

    /// Such as `6,6,, / 8,6,0,4`, where the complaint of `points` about the second line would hide a gap in the first.
    fn is_broken_list_of_numbers(&self) -> bool {
        self.fits.is_empty()
            && self.shapes.filled_lines > 1
            && matches!(
                self.failures[failures::farthest(&self.failures, &self.shapes)].layout,
                Horse | Points
            )
    }

    /// Whether a lone line that fits `horse` may be part of a grid whose other rows are empty cells.
    fn may_be_a_sparse_grid(&self) -> bool {
        let shapes = &self.shapes;
        let horse = self.fits.iter().find(|fit| fit.layout == Horse).filter(|_| shapes.filled_lines == 1);
        horse.is_some_and(|Fit { file, .. }| {
            // Two numbers fill two columns by themselves, so only wider rows tell of a grid.
            let is_size = shapes.first.filled == GOAL_NUMBERS
                && shapes.empty_row_cells > GOAL_NUMBERS
                && file.boards[0].goal() == (shapes.last_empty_rows, shapes.empty_row_cells as u64);
            // Nobody blocks the start.
            is_size || shapes.is_ones_among_empty_cells() && !shapes.first.is_in_corner
        })
    }

    /// The likeliest of the shapes that fit. The first rule that applies decides; in their samples, `/` ends a line.
    fn choose(&mut self, titles: &Titles) -> Result<Choice> {
        if let Some(choice) = self.boards_under_their_names(titles) {
            return Ok(choice);
        }
        self.take_lone_ones_as_cells();
        self.refuse_broken_row_labels(titles)?;
        if let Some(choice) = self.grid_with_labels(titles) {
            return Ok(choice);
        }
        if self.is_mistyped_grid(titles) || self.is_ragged_grid() {
            return Err(self.likeliest_error());
        }
        if let Some(choice) = self.lone_board(titles).or_else(|| self.rows_of_cells()) {
            return Ok(choice);
        }
        match self.fits_without_labels()[..] {
            [] => Err(self.likeliest_error()),
            [layout] => Ok(Choice { layout, note: self.doubt_about_boards(layout) }),
            [first, second, ..] => Err(fits_both(first, second)),
        }
    }

    /// Under `n,m,x,y`, the lines `0,1,0,0 / 1,1,0,0` are two boards, and no grid.
    fn boards_under_their_names(&self, titles: &Titles) -> Option<Choice> {
        let may_be_a_grid = self.shapes.filled_lines > 1 && !self.shapes.beyond_binary;
        let note =
            may_be_a_grid.then_some("read each line as `n m x y`; without the names it would be a grid");
        (self.fits_list_of_boards() && titles.table() == Some(Table::Boards))
            .then_some(Choice { layout: Horse, note })
    }

    fn fits_list_of_boards(&self) -> bool {
        self.fits(Horse) && self.shapes.first.filled == BOARD_NUMBERS
    }

    /// A note for a list of boards whose first column, or first line, may be labels.
    fn doubt_about_boards(&self, layout: Layout) -> Option<&'static str> {
        if layout != Horse || !self.fits_list_of_boards() {
            None
        } else if self.fits(Labelled(Labels::Rows)) {
            Some(
                "read each line as `n m x y`; the `grid` format would read its first number as a row's label",
            )
        } else if self.shapes.first.is_column_numbers {
            Some("read the first line as a board; remove it if it numbers the columns")
        } else {
            None
        }
    }

    fn fits_without_labels(&self) -> Vec<Layout> {
        self.fits.iter().map(|fit| fit.layout).filter(|layout| !matches!(layout, Labelled(_))).collect()
    }

    /// In `,1,, / ,,1,` each `1` is a blocked cell, and not the size or the label of a grid of one cell.
    fn take_lone_ones_as_cells(&mut self) {
        if self.shapes.is_ones_among_empty_cells() {
            self.fits.retain(|fit| !matches!(fit.layout, HeadedGrid | Labelled(Labels::Both)));
        }
    }

    /// In `,A,B,C / 1,0,0,1 / 3,0,0,0`, what stands to the left of the letters can only be the rows' labels.
    fn refuse_broken_row_labels(&mut self, titles: &Titles) -> Result<()> {
        let first = self.shapes.first;
        let has_row_labels = titles
            .column_letters()
            .is_some_and(|letters| letters.start > first.margin as u64 && letters.end <= first.cells as u64);
        match self.failures.iter().position(|it| it.layout == Labelled(Labels::Rows)) {
            Some(at) if has_row_labels => Err(self.failures.swap_remove(at).error),
            _ => Ok(()),
        }
    }

    /// Such as `,0,1 / 0,0,0 / 1,0,0`.
    fn grid_with_labels(&self, titles: &Titles) -> Option<Choice> {
        let layout = self.labelled(titles)?;
        let has_rival = !self.fits_without_labels().is_empty();
        let note = has_rival.then_some("it could be read without labels too; remove them to leave no doubt");
        Some(Choice { layout, note })
    }

    /// In `o,0,O,? / 0,1,0,0 / 0,0,0,0`, the rows below the mistyped one fit `horse` only by chance.
    fn is_mistyped_grid(&self, titles: &Titles) -> bool {
        let is_only_cells = self.shapes.is_ones_among_empty_cells() || !self.shapes.beyond_binary;
        let failed_only_at_the_end =
            self.failures.iter().any(|it| it.layout == BareGrid && it.survived == self.lines);
        let has_several_rows = self.shapes.filled_lines > 1 || titles.has_zero_or_one();
        (self.fits(Horse) || self.fits(Points)) && is_only_cells && failed_only_at_the_end && has_several_rows
    }

    /// `0 1 / 0 / 0` is a broken grid, though it has the four numbers of a board.
    fn is_ragged_grid(&self) -> bool {
        let failed_as_a_grid = self.failures.iter().any(|it| it.layout == BareGrid);
        self.fits_without_labels() == [Horse]
            && failed_as_a_grid
            && !self.shapes.beyond_binary
            && self.shapes.filled_lines > 2
    }

    /// The one line `0 1 0 0` is a board, and not a grid of one row.
    fn lone_board(&self, titles: &Titles) -> Option<Choice> {
        let note = if self.fits(HeadedGrid) {
            Some("read this as a goal; the `grid` format would read it as an empty grid's size")
        } else if self.fits(BareGrid) && titles.column_letters().is_some() {
            Some("read this as a board's numbers; the `grid` format would read it as one row of cells")
        } else {
            None
        };
        (self.shapes.filled_lines == 1 && self.fits(Horse)).then_some(Choice { layout: Horse, note })
    }

    /// `0 1 0 0 / 0 0 0 0` is a grid, and not two boards.
    fn rows_of_cells(&self) -> Option<Choice> {
        if self.shapes.filled_lines == 1 {
            return None;
        }
        let layout = [HeadedGrid, BareGrid].into_iter().find(|&layout| self.fits(layout))?;
        let note = if self.fits(HeadedGrid) && self.fits(BareGrid) {
            Some("read the first line as the grid's size, not as a row")
        } else if self.fits(Labelled(Labels::Columns)) && self.shapes.first.starts_like_header {
            Some("read the first line as a row, not as the columns' labels")
        } else if self.fits(Horse) {
            Some("read this as a grid; the `horse` format would read it as `n m x y`")
        } else {
            None
        };
        Some(Choice { layout, note })
    }

    /// The reading with labels, if it fits and is likelier than any without.
    fn labelled(&self, titles: &Titles) -> Option<Layout> {
        let fits = |layout| self.fits(layout);
        let names_show_goals = titles.table() == Some(Table::Goals) && self.shapes.may_list_goals();
        let is_likely = |labels: &Labels| match labels {
            _ if fits(HeadedGrid) || fits(Points) || names_show_goals => false,
            Labels::Both => !fits(Horse) || self.shapes.filled_lines > 2,
            Labels::Rows if self.names_show_row_labels(titles) => true,
            _ => {
                // Rows of 0 and 1 that lack only a header to settle their padding have no labels.
                !fits(BareGrid)
                    && (self.shapes.beyond_binary || self.shapes.last_empty_rows == 0)
                    && self.shapes.filled_lines > 1
                    && (!fits(Horse)
                        || self.shapes.filled_lines > 2
                        || self.shapes.first.starts_like_header && self.shapes.beyond_binary)
            }
        };
        let mut fitting =
            [Labels::Both, Labels::Columns, Labels::Rows].into_iter().filter(|&it| fits(Labelled(it)));
        fitting.find(is_likely).map(Labelled)
    }

    fn names_show_row_labels(&self, titles: &Titles) -> bool {
        let first = self.shapes.first;
        match titles.last().and_then(|title| columns::above_labels(&title.text, first.cells)) {
            Some(AboveLabels::EmptyCell | AboveLabels::TheirName) => true,
            // `Maze,easy / 0,0,0 / 1,0,0` is a whole grid as it stands, below a title that has a comma.
            Some(AboveLabels::Nothing) => {
                self.shapes.beyond_binary
                    || first.written_cells < first.cells
                    || titles.column_letters().is_some()
            }
            None => false,
        }
    }

    fn likeliest_error(&mut self) -> Error {
        self.failures.swap_remove(failures::farthest(&self.failures, &self.shapes)).error
    }
}

fn fits_both(first: Layout, second: Layout) -> Error {
    let (first, second) = (first.name(), second.name());
    Error::input(format!("the text fits both the `{first}` and the `{second}` format"))
        .with_remedies([first, second].map(Remedy::InputFormat))
}

/// Adds the advice for a list of goals to a file's notes, or to an error.
fn with_list_of_goals(outcome: Result<BoardFile>) -> Result<BoardFile> {
    let error = match outcome {
        Ok(mut file) => {
            file.notes.push(LIST_OF_GOALS.to_owned());
            return Ok(file);
        }
        Err(error) => error,
    };
    Err(match (error.remedies(), error.help()) {
        // The help for a remedy is worded by whoever shows it, so the advice joins the cause.
        ([Remedy::InputFormat(_), ..], _) => {
            Error::input(format!("{error}; {LIST_OF_GOALS}")).with_remedies(error.remedies())
        }
        ([], Some(help)) => {
            let help = format!("{help}; {LIST_OF_GOALS}");
            error.with_help(help)
        }
        _ => error,
    })
}

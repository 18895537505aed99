//! Tables of numbers that fit a format only because cells are empty: `8,6,0,` is a sound header of `points`.

use super::columns::Table;
use super::file::InputFormat;
use super::line_shapes::{BOARD_NUMBERS, LineShapes};
use super::numbers::missing_number;
use crate::support::error::{Error, Result};

/// Fails if the column names ask for a number that the first row lacks, whichever format fits.
pub fn refuse_short_row(shapes: &LineShapes, table: Option<Table>) -> Result<()> {
    match (table, shapes.first.filled) {
        (Some(Table::Boards), 3) | (Some(Table::Points), 2) => {
            Err(missing_number().at_line(shapes.first.number))
        }
        _ => Ok(()),
    }
}

/// Fails if the column names, or the shape of the rows, speak against reading the file in `format`.
/// A slighter doubt is returned as a note.
pub fn check_reading(
    format: InputFormat,
    shapes: &LineShapes,
    table: Option<Table>,
) -> Result<Option<&'static str>> {
    let line = shapes.first.number;
    let lists_goals = shapes.may_list_goals()
        && (table == Some(Table::Goals)
            || table == Some(Table::Boards) && shapes.first.cells == BOARD_NUMBERS);
    match (format, table) {
        (InputFormat::Horse, _) if lists_goals => {
            let error = Error::input("by the columns' names, each line is a goal with no horse");
            Err(error.at_line(line).with_help("remove the names if this is one board"))
        }
        (InputFormat::Horse, None) if shapes.is_labels_above_empty_rows() => Ok(Some(
            "read this as a `horse` board; if it numbers the columns of a grid, write `.` in the free cells",
        )),
        (InputFormat::Points, _) => {
            refuse_short_board(shapes, table).map(|()| doubt_about_points(shapes, table))
        }
        _ => Ok(None),
    }
}

/// Fails if the first row, which `points` takes for its header, is likelier a board `n m x y` with a gap.
pub fn refuse_short_board(shapes: &LineShapes, table: Option<Table>) -> Result<()> {
    let error = match table {
        Some(Table::Boards) if matches!(shapes.first.filled, 2 | 3) => missing_number(),
        Some(Table::Boards | Table::Goals | Table::Points) => return Ok(()),
        // One line with no fourth name above it gets only a note.
        None | Some(Table::HalfAHorse) if shapes.filled_lines == 1 => return Ok(()),
        _ if shapes.is_boards_with_a_gap() => {
            Error::input("a number of `n m x y` is missing, unless this is a header of `points`")
                .with_help("fill the empty cell, or remove it from the header")
        }
        _ => return Ok(()),
    };
    Err(error.at_line(shapes.first.number))
}

/// The other reading of a sound file of `points`. Judges call its header `n m` too, so names alone cannot refuse it.
fn doubt_about_points(shapes: &LineShapes, table: Option<Table>) -> Option<&'static str> {
    match table {
        Some(Table::Goals) => Some(
            "read this as `points`, a size and a count above the blocked cells; \
             by the columns' names, each line may be a goal instead",
        ),
        Some(Table::HalfAHorse) => Some(
            "read this as `points`, a header above the blocked cells; \
             by the columns' names, it may be `n m x y` with a column missing",
        ),
        None if shapes.is_boards_with_a_gap() => {
            Some("read this as the header `H W K`; if it is `n m x y`, fill the empty cell")
        }
        _ => None,
    }
}

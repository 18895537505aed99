//! What a board file holds, and what a reader of one format must do.

use super::lines::Line;
use super::titles::Titles;
use crate::board::Board;
use crate::support::error::{Error, Result};

/// Room for this many copies of each blocked point is allowed for building a board.
pub const BUILDER_COPIES: u64 = 3;

/// The formats of a board file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// Whichever format fits. A file that fits two is an error.
    #[default]
    Auto,
    /// `n m x y` or `n m`, counted from 0. Several lines of four numbers are several boards.
    Horse,
    /// `H W K` or `N K`, then K pairs `row column` counted from 1.
    Points,
    /// Rows of `.` and `#`, or of `0` and `1`, or a JSON matrix.
    Grid,
    /// Lines `goal N M`, `from X Y`, `horse X Y`, `block X Y`, `band LO..HI`, `step DX DY` and `ray DX DY`.
    Board,
}

/// What a board file held.
#[derive(Debug)]
#[non_exhaustive]
pub struct BoardFile {
    /// At least one board. Only the `horse` format can hold more.
    pub boards: Vec<Board>,
    /// Choices made in reading it that its author should hear of, such as a skipped title.
    pub notes: Vec<String>,
    /// The line of column names, if they put the numbers in another order than `n m x y`.
    pub(super) reordering_line: Option<u64>,
}

impl BoardFile {
    pub(super) fn of(boards: Vec<Board>) -> Self {
        Self { boards, notes: Vec::new(), reordering_line: None }
    }

    pub(super) fn single(board: Board) -> Self {
        Self::of(vec![board])
    }
}

/// A reader of one format.
pub trait Reader {
    /// Takes the next line.
    fn feed(&mut self, line: &Line) -> Result<()>;
    /// The bytes that it holds so far.
    fn bytes(&self) -> u64;
    /// The bytes that building its boards will add.
    fn bytes_to_finish(&self) -> u64;
    /// The error for a title that may be its first row. It keeps the reader among those that fit, and is reported if
    /// the reader wins. So the numbered rows of `a b x / 1 0 0 0 / 2 0 0 0 / 3 0 0 0` do not pass for boards.
    /// Fail in [`Self::finish`] instead where another format should get the file.
    fn title_error(&self, _: &Titles) -> Option<Error> {
        None
    }
    /// Builds the boards. It fails if the file is incomplete, or if one of the `titles` may be its data.
    fn finish(self: Box<Self>, titles: &Titles) -> Result<BoardFile>;
}

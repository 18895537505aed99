//! Lines of words above the data: a title, or a spreadsheet's column names.
//!
//! Taking a mistyped line of data for one would lose it silently, so every doubt makes it data.

use std::ops::Range;

use super::columns::{self, Table};
use super::lines::Line;
use super::rule_lines::{holds_coordinates, states_a_rule};
use super::separators::{is_separator, tokens};
use super::text::excerpt;
use super::vocabulary::{AFTER_KEYWORD, Keyword, cell, is_cell_character, is_keyword, is_missing_value};
use crate::arith::literal;
use crate::support::error::{Error, Result};

/// Room for a title, a subtitle, a date and column names.
const MAX_TITLES: usize = 4;

/// Excel writes this, and then its delimiter, on a line above the table.
const SEPARATOR_HINT: &str = "sep=";

/// A line that was skipped: a title, or a comment.
pub struct Title {
    pub line: u64,
    pub text: String,
}

/// Which of the skipped lines are meant. In a format with no comments of its own, a `#` may be data.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Titles,
    TitlesAndComments,
}

#[derive(Default)]
pub struct Titles {
    titles: Vec<Title>,
    /// Comments are not limited in number, so only the first few, and the last, are kept to be looked at.
    comments: Vec<Title>,
}

impl Titles {
    /// Keeps a line from the top of the file if it is a title or a comment.
    pub fn take(&mut self, line: &Line) -> Result<bool> {
        let text = line.text.trim();
        if is_separator_hint(text) {
            return Ok(true);
        }
        refuse_missing_value(line)?;
        if !is_prose(text) {
            return Ok(false);
        }
        if text.starts_with('#') {
            self.comments.truncate(MAX_TITLES);
            self.comments.push(Title { line: line.number, text: text.to_owned() });
        } else {
            self.titles.push(Title { line: line.number, text: line.text.trim_end().to_owned() });
        }
        match self.as_error() {
            Some(error) if self.titles.len() > MAX_TITLES => Err(error),
            _ => Ok(true),
        }
    }

    fn skipped(&self, among: Among) -> impl Iterator<Item = &Title> {
        let comments = if among == Among::TitlesAndComments { &self.comments[..] } else { &[] };
        self.titles.iter().chain(comments)
    }

    /// The error for a file that has words where its board should be.
    pub fn as_error(&self) -> Option<Error> {
        self.titles.first().map(|Title { line, text }| {
            let help =
                "a board is `n m x y`, a list of points, rows of `.` and `#`, or lines such as `goal 6 6`";
            Error::input(format!("{} is not a board", excerpt(text)))
                .at_line(*line)
                .at_column(1)
                .with_help(help)
        })
    }

    /// Fails if a skipped line may be `what`, a part of the data, after all.
    pub fn refuse_if(&self, what: &str, is_suspect: impl Fn(&str) -> bool, among: Among) -> Result<()> {
        let Some(title) = self.skipped(among).find(|title| is_suspect(&title.text)) else { return Ok(()) };
        let error = Error::input(format!("{} may be a title or {what}", excerpt(&title.text)));
        Err(error
            .at_line(title.line)
            .at_column(1)
            .with_help("correct the line, or remove it if it is a title"))
    }

    /// Fails if a title seems to place something on the board, or to change what is counted.
    pub fn refuse_data(&self) -> Result<()> {
        self.refuse_if("a rule for the count", states_a_rule, Among::Titles).map_err(|error| {
            error.with_help("give the rule as an option and not in the file, or start a title with `#`")
        })?;
        self.refuse_if("a part of the board", holds_coordinates, Among::Titles)
    }

    /// The title just above the data, which may be column names.
    pub fn last(&self) -> Option<&Title> {
        self.titles.last()
    }

    /// The table whose columns the last title names, if it does.
    pub fn table(&self) -> Option<Table> {
        self.last().and_then(|title| columns::announced(&title.text))
    }

    /// The cells of the last title that hold column letters, if it is a row of them.
    pub fn column_letters(&self) -> Option<Range<u64>> {
        self.last().and_then(|title| columns::lettered(&title.text))
    }

    /// The cells of the last title that hold the names of a grid's columns, if it starts as `,a,b` or `id,a,b` does.
    pub fn names_beside_labels(&self) -> Option<Range<u64>> {
        self.last().and_then(|title| columns::beside_labels(&title.text))
    }

    /// Whether a title has a 0 or a 1 on its own, as a mistyped row of them would.
    pub fn has_zero_or_one(&self) -> bool {
        let skipped = self.skipped(Among::TitlesAndComments);
        skipped.flat_map(|title| tokens(&title.text)).any(|token| matches!(token, "0" | "1"))
    }

    /// A note for each line above the data. `reordering_line` is one whose names changed the order of the columns.
    pub fn notes(&self, among: Among, reordering_line: Option<u64>) -> Vec<String> {
        let note = |Title { line, text }: &Title| {
            if reordering_line == Some(*line) {
                format!("read the columns in the order that line {line} names: {}", excerpt(text))
            } else {
                format!("skipped line {line} as a title: {}", excerpt(text))
            }
        };
        self.skipped(among).map(note).collect()
    }
}

/// Such as `sep=;`, which says nothing about the board.
fn is_separator_hint(text: &str) -> bool {
    text.split_at_checked(SEPARATOR_HINT.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(SEPARATOR_HINT) && rest.chars().all(is_separator)
    })
}

/// Fails for a line of data such as `NaN,6,3,3`, which its letters would pass off as a title.
fn refuse_missing_value(line: &Line) -> Result<()> {
    let is_value = |token| cell(token).is_some() || literal::integer(token).is_ok();
    if let Some(missing) = tokens(line.text).find(|token| is_missing_value(token))
        && tokens(line.text).all(|token| is_missing_value(token) || is_value(token))
    {
        let error = Error::input(format!("{} is not a cell or a number", excerpt(missing)));
        return Err(line.locate(missing, error.with_help("write the value that is missing")));
    }
    Ok(())
}

/// Such as `array([[0, 1],` or `3,X,.`: a matrix's start, or nothing but cells and their labels.
fn is_cells_and_labels(text: &str) -> bool {
    let mut words = text.split(|c| is_separator(c) || "[]()".contains(c)).filter(|word| !word.is_empty());
    let is_label = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    text.starts_with("array([") || words.all(|word| cell(word).is_some() || is_label(word))
}

/// Such as `..o#`: a row of cells, perhaps with a slip or two.
fn is_mostly_cells(text: &str) -> bool {
    let visible = || text.chars().filter(|&c| !is_separator(c));
    let letters = visible().filter(|c| c.is_alphabetic()).count();
    let marks = visible().filter(|c| ".#*01[]".contains(*c)).count();
    visible().all(is_cell_character) || letters <= marks && !has_word(text)
}

/// Whether a line is words, and neither data nor mistyped data.
fn is_prose(text: &str) -> bool {
    if is_cells_and_labels(text) || is_mostly_cells(text) {
        return false;
    }
    let is_number =
        |token: &str| token.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
    let first = tokens(text).next().unwrap_or_default();
    if is_keyword(first.split(AFTER_KEYWORD).next().unwrap_or(first)) {
        return !text.contains(|c: char| c.is_ascii_digit()) && !text.contains("..");
    }
    if columns::are_numbered_names(text) {
        return true;
    }
    // As in `from(2,3)`, where the bracket hides the first number.
    let after_from =
        first.split_once(AFTER_KEYWORD).filter(|(word, _)| Keyword::named(word) == Some(Keyword::From));
    if after_from.is_some_and(|(_, rest)| is_number(rest)) && tokens(text).skip(1).map(is_number).eq([true]) {
        return false;
    }
    let numbers = tokens(text).filter(|token| is_number(token)).count();
    let words = tokens(text).filter(|token| !is_number(token) && token.contains(char::is_alphabetic)).count();
    // `Lesson 2` is a title; `x 6 3 3`, `6 6 three x` and `hrose 3 3` are slips.
    numbers < words || numbers == 1 && has_word(first) || text.starts_with('#') && has_word(text)
}

/// Whether the text has a run of letters that no row of cells could pass for.
pub fn has_word(text: &str) -> bool {
    let is_word = |run: &str| {
        let foreign = run.chars().filter(|&c| !is_cell_character(c)).count();
        foreign >= 2 && run.chars().any(|c| !run.starts_with(|first: char| first.eq_ignore_ascii_case(&c)))
    };
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

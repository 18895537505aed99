//! The words and characters that mean something in a board file.

use crate::arith::literal;

/// What may follow a keyword with no blank, as in `horse(3,3)` or `horse:3 3`.
pub const AFTER_KEYWORD: [char; 3] = ['(', ':', '='];
/// The words for the cells 0 and 1, in that order. They are read in any letter case.
pub const TRUTH_VALUES: [&str; 2] = ["false", "true"];

/// The word that starts a line of the `board` format.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    From,
    Goal,
    Horse,
    Block,
    Band,
    Step,
    Ray,
}

impl Keyword {
    /// In upper or lower case.
    pub fn named(word: &str) -> Option<Self> {
        let all = [
            ("from", Self::From),
            ("goal", Self::Goal),
            ("horse", Self::Horse),
            ("block", Self::Block),
            ("band", Self::Band),
            ("step", Self::Step),
            ("ray", Self::Ray),
        ];
        all.into_iter().find_map(|(name, keyword)| name.eq_ignore_ascii_case(word).then_some(keyword))
    }
}

/// Whether a word marks its line as a directive. `from` does not, since it starts many a title.
pub fn is_keyword(word: &str) -> bool {
    Keyword::named(word).is_some_and(|keyword| keyword != Keyword::From)
}

/// What a spreadsheet or a program writes where it has no value. Those of a spreadsheet start like a comment.
pub fn is_missing_value(token: &str) -> bool {
    const SPREADSHEETS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    const PROGRAMS: [&str; 6] = ["NaN", "NA", "N/A", "null", "inf", "Infinity"];
    SPREADSHEETS.iter().chain(&PROGRAMS).any(|mark| mark.eq_ignore_ascii_case(token))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Free,
    Blocked,
    Horse,
    Start,
    Goal,
}

/// A grid is written in symbols or in digits, never in both.
#[derive(Clone, Copy, PartialEq)]
pub enum Alphabet {
    Symbols,
    Digits,
}

#[inline]
pub fn character(c: char) -> Option<(Cell, Alphabet)> {
    Some(match c.to_ascii_uppercase() {
        '.' => (Cell::Free, Alphabet::Symbols),
        '#' | '*' | 'X' => (Cell::Blocked, Alphabet::Symbols),
        'H' | '马' | '馬' => (Cell::Horse, Alphabet::Symbols),
        'S' => (Cell::Start, Alphabet::Symbols),
        'G' => (Cell::Goal, Alphabet::Symbols),
        '0' => (Cell::Free, Alphabet::Digits),
        '1' => (Cell::Blocked, Alphabet::Digits),
        _ => return None,
    })
}

pub fn is_cell_character(c: char) -> bool {
    character(c).is_some()
}

/// One character, or 0 or 1 as programs write them: `1.`, `1.0`, `1,00`, `1.000e+00`, `True`.
pub fn cell(text: &str) -> Option<(Cell, Alphabet)> {
    if let Ok(c) = text.parse() {
        return character(c);
    }
    let is_blocked = truth_value(text).or_else(|| float_bit(text))?;
    Some((if is_blocked { Cell::Blocked } else { Cell::Free }, Alphabet::Digits))
}

/// What `True` or `False` says. `None` for any other text.
pub fn truth_value(text: &str) -> Option<bool> {
    TRUTH_VALUES.iter().position(|value| value.eq_ignore_ascii_case(text)).map(|bit| bit == 1)
}

/// Whether a 0 or a 1 that is written as a float is the 1. `None` for any other text, such as `01`.
fn float_bit(text: &str) -> Option<bool> {
    if !text.contains(['.', ',', 'e', 'E']) {
        return None;
    }
    match literal::integer(&text.strip_suffix('.').unwrap_or(text).replace(',', ".")) {
        Ok(0) => Some(false),
        Ok(1) => Some(true),
        _ => None,
    }
}

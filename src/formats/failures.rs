//! The readers that dropped out, and whose error is likeliest to be about what the author meant.

use super::layout::Layout::{self, *};
use super::line_shapes::LineShapes;
use super::lines::Line;
use super::separators::tokens;
use super::vocabulary::{cell, is_keyword, is_missing_value};
use crate::support::error::Error;

/// A word of up to this many letters may be cells, as `XX` is.
const LONGEST_NON_WORD: usize = 2;
/// So many tokens show whether a line is mostly cells.
const SAMPLED_TOKENS: usize = 100;
/// Almost any first line or two can pass for labels.
const CHANCE_LABEL_LINES: u64 = 2;

/// A reader that dropped out.
pub struct Failure {
    pub layout: Layout,
    /// The lines that the reader accepted.
    pub survived: u64,
    /// Whether the line that it failed at looks like its format.
    pub resembles: bool,
    pub error: Error,
}

/// Whether a line looks as if it was meant for this layout, though its reader refused it.
pub fn resembles(line: &Line, layout: Layout, shapes: &LineShapes) -> bool {
    let first = tokens(line.text).next().unwrap_or_default();
    let is_word = first.len() > LONGEST_NON_WORD && first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let rest = || tokens(line.text).skip(1).take(SAMPLED_TOKENS);
    let is_mostly_cells =
        rest().count() > 0 && 2 * rest().filter(|it| cell(it).is_some()).count() > rest().count();
    match layout {
        _ if is_keyword(first) => layout == Directives,
        Horse | Points => first.starts_with(|c: char| c.is_ascii_digit() || c == '-') && shapes.beyond_binary,
        HeadedGrid | BareGrid => {
            !shapes.beyond_binary
                || line.text.contains(['.', '#', '*']) && first.len() > 1
                || is_word && is_mostly_cells
        }
        Labelled(_) => false,
        Matrix => first.starts_with('[') || first.starts_with("array("),
        Directives => is_word && !is_missing_value(first),
    }
}

/// The place in `failures` of the reader that got farthest.
pub fn farthest(failures: &[Failure], shapes: &LineShapes) -> usize {
    let one_line = shapes.filled_lines == 1;
    // Among readers that got equally far, the error of the one with the highest rank is shown.
    let preference = |layout| match layout {
        // A first line of only symbols can be neither a header nor numbers.
        BareGrid if shapes.first.is_symbols || shapes.is_ones_among_empty_cells() => 6,
        Matrix | Directives | Labelled(_) => 0,
        HeadedGrid if one_line || !shapes.beyond_binary => 1,
        BareGrid if shapes.beyond_binary => 2,
        Points if one_line => 2,
        Horse => 3,
        Points => 4,
        HeadedGrid | BareGrid => 5,
    };
    let is_credible = |it: &Failure| !matches!(it.layout, Labelled(_)) || it.survived > CHANCE_LABEL_LINES;
    let rank = |it: &Failure| (is_credible(it), it.survived, it.resembles, preference(it.layout));
    let places = 0..failures.len();
    places.max_by_key(|&at| rank(&failures[at])).expect("there is a reader for every format")
}

//! Rows of `True` and `False` with slips in them. Their letters would pass them off as titles.

use super::separators::is_separator;
use super::vocabulary::TRUTH_VALUES;

/// A likely title for such a grid, though it is only one slip from `True,False`.
const USUAL_TITLE: &str = "true/false";

/// How many truth values a title has, rightly spelt or not, if it may be a row of them: 3 for `0,False:Flase,True`.
///
/// It is 0 for a title with any other word, and for a legend such as `True: X`.
pub fn values_if_a_row(title: &str) -> usize {
    let title = title.to_ascii_lowercase();
    let after_label = title.trim_start_matches(|c: char| c.is_ascii_digit() || is_separator(c));
    let [falses, trues] = TRUTH_VALUES.map(|value| after_label.matches(value).count());
    let rest = TRUTH_VALUES.iter().fold(after_label.to_owned(), |rest, value| rest.replace(value, " "));
    // A lone letter is a stray character, and no word.
    let words = || rest.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1);
    if !words().all(is_misspelt_value) {
        return 0;
    }
    let misspelt = words().count();
    // A legend repeats no value and misspells none, and has more beside them than one slip would leave.
    let strays = rest.matches(|c| !is_separator(c)).count();
    let is_legend = falses <= 1 && trues <= 1 && misspelt == 0 && strays > 1;
    if is_legend || title.replace(is_separator, "") == USUAL_TITLE { 0 } else { falses + trues + misspelt }
}

/// Such as `flase`, one slip away from a value, or `fal`, a piece of one that a slip has cut.
fn is_misspelt_value(word: &str) -> bool {
    TRUTH_VALUES.iter().any(|value| value.contains(word) || strsim::osa_distance(word, value) <= 1)
}

//! Rows of `True` and `False` with slips in them. Their letters would pass them off as titles.

use super::separators::is_separator;
use super::vocabulary::TRUTH_VALUES;

/// How many truth values a title has, rightly spelt or not, if it may be a row of them: 3 for `0,False:Flase,True`.
///
/// `None` for a title with any other word, and for a legend such as `True: X` or `True/False`.
pub fn values_if_a_row(title: &str) -> Option<u64> {
    let title = title.to_ascii_lowercase();
    let after_label = title.trim_start_matches(|c: char| c.is_ascii_digit() || is_separator(c));
    let [falses, trues] = TRUTH_VALUES.map(|value| after_label.matches(value).count());
    let rest = TRUTH_VALUES.iter().fold(after_label.to_owned(), |rest, value| rest.replace(value, " "));
    // A lone letter or digit is a stray character, and no word.
    let words = || rest.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().count() > 1);
    if !words().all(is_misspelt_value) {
        return None;
    }
    let misspelt = words().count();
    // A legend names a value only once, and spells it rightly.
    let may_be_a_legend = falses <= 1 && trues <= 1 && misspelt == 0;
    let strays = rest.matches(|c| !is_separator(c)).count();
    // One stray character is likelier a slip. But as a row, `True/False` would have a wall on the start.
    if may_be_a_legend && (strays > 1 || title.replace(is_separator, "") == "true/false") {
        return None;
    }
    Some((falses + trues + misspelt) as u64).filter(|&values| values > 0)
}

/// Such as `flase`, one slip away from a value, or `fal`, a piece of one that a slip has cut.
fn is_misspelt_value(word: &str) -> bool {
    TRUTH_VALUES.iter().any(|value| value.contains(word) || strsim::osa_distance(word, value) <= 1)
}

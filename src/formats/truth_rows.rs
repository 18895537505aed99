//! Whether a line is a row of `True` and `False` with slips in it. Its letters pass such a row off as a title.
//!
//! A slip is a character that is wrong, added or lost, two that are swapped, or a lost cell. Separators are not looked
//! at. So `False:Flase,True` is three values with two slips, and `True = wall` is one value with five.

use super::separators::is_separator;
use super::vocabulary::TRUTH_VALUES;

/// The slips that any row of several values may have. A wide one may have one for each value that is spelt rightly.
const USUAL_SLIPS: usize = 2;

/// The values that so many slips can misspell.
const MISSPELT: [&[&str]; 7] = [
    &[],
    &["false"],
    &["true"],
    &["false", "false"],
    &["false", "true"],
    &["true", "false"],
    &["true", "true"],
];

/// Whether `title` is only a few slips away from a row of `width` truth values.
pub fn may_be_a_row(title: &str, width: u64) -> bool {
    let squeezed = title.to_ascii_lowercase().replace(is_separator, "");
    // A likely title. As a row it would be mistyped, be too short, and block the start.
    if squeezed == "true/false" && width > 2 {
        return false;
    }
    let after_label = squeezed.trim_start_matches(|c: char| c.is_ascii_digit());
    let spelt_rightly: usize = TRUTH_VALUES.iter().map(|value| after_label.matches(value).count()).sum();
    let rest = TRUTH_VALUES.iter().fold(after_label.to_owned(), |rest, value| rest.replace(value, ""));
    MISSPELT.iter().any(|misspelt| {
        let values = spelt_rightly + misspelt.len();
        let lost_cells = (width as usize).saturating_sub(values);
        let slips = strsim::osa_distance(&rest, &misspelt.concat()) + lost_cells;
        slips <= USUAL_SLIPS.min(values).max(spelt_rightly)
    })
}

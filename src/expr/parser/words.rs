//! The English words that mean something in or around a formula, and so are not variables or people.

use super::properties::PROPERTIES;

/// They open a guard.
pub const GUARD_WORDS: &[&str] = &["for", "forall", "if", "when", "whenever", "where"];
/// They may follow a guard's first word, and change nothing.
pub const QUANTIFIERS: &[&str] = &["all", "every", "any", "each"];
/// They would open a guard that the parser does not read.
pub const UNREAD_GUARD_WORDS: &[&str] = &["unless", "except", "otherwise", "provided", "assuming"];
/// Only a condition has them.
pub const CONDITION_WORDS: &[&str] = &["and", "or", "not", "in", "divides", "isprime", "primeq"];
/// A condition may have them too.
pub const LINKING_WORDS: &[&str] = &["is", "are", "mod", "such", "that"];
/// They end a formula, and are no factor of it.
#[rustfmt::skip]
pub const CONNECTIVES: &[&str] = &[
    "and", "or", "not", "for", "when", "whenever", "with", "where", "such", "then", "is", "are", "in", "even", "odd",
    "prime", "integer", "divides", "otherwise", "else",
];
/// The parser does not know them, but they would change what a formula says.
const QUALIFIERS: &str = "only no modulo signed unsigned plus minus times over squared cubed twice half \
    false wrong incorrect sum product terms infinity pi floor ceil ceiling round rounded abs absolute factorial \
    number numbers fraction fractions irrational whole zero negatives positives evens odds composite square squares \
    approx approximate approximately approximation asymptotic asymptotics asymptotically limit eventually sometimes \
    inverse reciprocal shifted offset";

/// Whether a word says something about a formula, so that even with a capital it is nobody's name.
pub fn is_mathematical(word: &str) -> bool {
    let properties = PROPERTIES.iter().map(|(words, _)| *words);
    let lists = [GUARD_WORDS, QUANTIFIERS, UNREAD_GUARD_WORDS, CONDITION_WORDS, LINKING_WORDS, CONNECTIVES];
    let known = lists.into_iter().chain(properties).flatten().copied();
    known.chain(QUALIFIERS.split_whitespace()).any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether a word belongs to the wording of conditions, so that nobody means it for a variable.
pub fn is_grammar(word: &str) -> bool {
    let lists = [GUARD_WORDS, QUANTIFIERS, UNREAD_GUARD_WORDS, CONNECTIVES];
    lists.into_iter().flatten().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether it is the number of an OEIS entry, such as `A000108`.
pub fn is_oeis_entry(word: &str) -> bool {
    word.strip_prefix('A')
        .is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_digit()))
}

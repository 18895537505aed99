//! Finds the definitions after `where`. They are read only when they are used, by [`locals`](super::locals).

use std::ops::Range;

use super::cursor::Parser;
use super::locals::{Local, Meaning, SeriesName};
use super::tokens::{Bracket, EQUALS, TokenKind};
use super::words::{is_mathematical, is_oeis_entry};
use crate::expr::operators::Operator;

/// The generating functions that may be named and not written out, as the OEIS entries give them.
const KNOWN_SERIES: [(&[&str], &str); 2] = [
    (&["A000108", "Catalan"], "(1-sqrt(1-4*x))/(2*x)"),
    (&["A001006", "Motzkin"], "(1-x-sqrt(1-2*x-3*x^2))/(2*x^2)"),
];
/// What else such a naming has, as in `is the g.f. for the Catalan numbers (A000108)`.
const NAMING_WORDS: [&str; 13] =
    ["is", "the", "o", "g", "f", "gf", "ogf", "generating", "function", "of", "for", "numbers", "sequence"];

/// What stands between two definitions.
const JOINING_WORDS: [&str; 3] = ["and", "with", "where"];

impl<'a> Parser<'a> {
    /// The name at a token, and the token after it and its parameter.
    pub(super) fn series_name(&self, token: usize) -> Option<(SeriesName<'a>, usize)> {
        let name = Some(self.word_at(token)).filter(|_| self.kind_at(token) == TokenKind::Letter)?;
        let with_parameter = |start: usize| {
            let open = self.past_word(start);
            let is_bracketed = self.kind_at(open) == TokenKind::Open(Bracket::Round)
                && self.after_name(open + 1) == Some(TokenKind::Close(Bracket::Round));
            (self.word_at(start) == name && is_bracketed)
                .then(|| (self.name_at(open + 1), self.past_bracket(open)))
        };
        let next = self.past_word(token);
        // As in `G = G(z)`.
        let restated = with_parameter(next + 1).filter(|&(_, end)| {
            self.kind_at(next) == EQUALS && !matches!(self.kind_at(end), TokenKind::Operator(_))
        });
        let (parameter, end) = with_parameter(token).or(restated).unzip();
        Some((SeriesName { token, name, parameter }, end.unwrap_or(next)))
    }

    /// Takes up the definitions after `where` or `with`. That of a variable is a condition instead.
    pub fn gather_locals(&mut self) {
        // In a text with a series, that was done at the start.
        if !self.locals.is_empty() {
            return;
        }
        let Some(opening) = self.outer_tokens(0).find(|&at| self.opens_locals(at)) else { return };
        let (mut next, mut end) = (self.past_word(opening), opening);
        while let Some((local, past)) = self.local_at(next) {
            self.locals.push(local);
            end = self.past_description(past);
            next = end + usize::from(matches!(self.kind_at(end), TokenKind::Comma | TokenKind::Semicolon));
            while self.is_word_at(next, &JOINING_WORDS) {
                next = self.past_word(next);
            }
        }
        let has_comma = opening > 0 && matches!(self.kind_at(opening - 1), TokenKind::Comma | TokenKind::Gap);
        self.local_tokens = opening - usize::from(has_comma)..end;
        self.needs_note = true;
    }

    /// A comma will do before `c(x) the g.f. of A000108`, which can be nothing else.
    fn opens_locals(&self, at: usize) -> bool {
        let is_word = self.starts_one_of(at, &["where", "with"]);
        (is_word || self.kind_at(at) == TokenKind::Comma)
            && self
                .local_at(self.past_word(at))
                .is_some_and(|(it, _)| is_word || !matches!(it.meaning, Meaning::Tokens(_)))
    }

    /// The definition that starts at a token, and the token after it.
    fn local_at(&self, start: usize) -> Option<(Local<'a>, usize)> {
        let (head, mut next) = self.series_name(start).filter(|(it, _)| !self.is_known(it.name))?;
        let phrase = next..self.end_of_item(next, &JOINING_WORDS);
        if let Some(meaning) = self.named_series(phrase.clone()) {
            return Some((Local::new(head, meaning), phrase.end));
        }
        // As in `g = g(z) satisfies g = 1 + z*g^2`.
        if self.is_word_at(next, &["satisfies"]) {
            next = self.series_name(self.past_word(next)).filter(|(it, _)| it.name == head.name)?.1;
        }
        let body = Some(next + 1).filter(|_| self.kind_at(next) == EQUALS)?;
        let end = self.end_of_formula(body);
        Some((Local::new(head, Meaning::Tokens(body..end)), end))
    }

    /// The separator, the closing bracket or the first of these words that ends what starts at a token.
    fn end_of_item(&self, start: usize, words: &[&str]) -> usize {
        let tokens = self.item_tokens(start).take_while(|&at| !self.starts_one_of(at, words));
        tokens.last().map_or(start, |last| self.past_token(last))
    }

    pub(super) fn end_of_formula(&self, start: usize) -> usize {
        self.end_of_item(start, &["and", "with", "where", "is", "for", "when"])
    }

    /// The words among these tokens, if they speak of a generating function.
    fn words_about_a_series(&self, tokens: Range<usize>) -> Option<Vec<&'a str>> {
        let words: Vec<&str> =
            self.spelling(tokens).split(|c| " .=()".contains(c)).filter(|it| !it.is_empty()).collect();
        words.iter().any(|it| is_among(&["f", "gf", "ogf", "function"], it)).then_some(words)
    }

    /// The series that these tokens name, if they do nothing else.
    fn named_series(&self, tokens: Range<usize>) -> Option<Meaning<'a>> {
        let mut names = self.words_about_a_series(tokens)?;
        names.retain(|it| !is_among(&NAMING_WORDS, it));
        let known = KNOWN_SERIES.iter().find(|(own, _)| names.iter().all(|it| is_among(own, it)));
        match (&names[..], known) {
            ([], _) => None,
            (&[name], _)
                if self.definition_named(name).is_some() || known.is_none() && is_oeis_entry(name) =>
            {
                Some(Meaning::Sequence { name, is_exponential: false })
            }
            _ => known.map(|(_, formula)| Meaning::Known(formula)),
        }
    }

    /// Drops `is the g.f. of the Catalan numbers`, if it follows a formula, which says all that is needed.
    fn past_description(&mut self, start: usize) -> usize {
        let end = self.end_of_item(start, &JOINING_WORDS);
        let is_prose = |at| match self.kind_at(at) {
            TokenKind::Letter | TokenKind::Digit | TokenKind::Point | TokenKind::Prime => true,
            // As in `3-Motzkin`.
            TokenKind::Operator(Operator::Minus) => self.is_attached(at) && self.is_attached(at + 1),
            kind => matches!(kind, TokenKind::Open(Bracket::Round) | TokenKind::Close(Bracket::Round)),
        };
        let says_more = |word: &&str| is_mathematical(word) && !is_among(&NAMING_WORDS, word);
        let is_description = self.is_word_at(start, &["is"])
            && (start..end).all(is_prose)
            && self.words_about_a_series(start..end).is_some_and(|words| !words.iter().any(says_more));
        if !is_description {
            return start;
        }
        let resume = std::mem::replace(&mut self.at, start);
        self.drop_up_to(end);
        std::mem::replace(&mut self.at, resume)
    }

    /// Whether the local definitions go on as in `where n = 2m and m > 0`.
    pub fn locals_lead_into_a_condition(&self) -> bool {
        self.is_word_at(self.local_tokens.end, &["and", "or"])
    }

    /// Moves past the local definitions, if they are next.
    pub(super) fn skip_locals(&mut self) {
        if self.local_tokens.contains(&self.at) {
            self.at = self.local_tokens.end;
        }
    }
}

fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|it| it.eq_ignore_ascii_case(word))
}

//! Names: where one ends, and whether it is a variable or something to be called.

use super::coefficients::{COEFFICIENT_CALLS, TRUNCATIONS};
use super::cursor::Parser;
use super::folds::fold_named;
use super::hypergeometric;
use super::tokens::{Bracket, TokenKind};
use super::words::{is_grammar, is_oeis_entry};
use crate::expr::functions::{FUNCTIONS, Function, OfSeries};
use crate::expr::syntax::{Expr, Kind};
use crate::support::error::{Error, Result};
use crate::support::remedy::Remedy;
use crate::support::wording::quoted;

/// The names of version 1.0.0, which no variable may have. Any later one gives way to a variable.
const RESERVED: &str =
    "binomial factorial catalan fib floor ceil abs mod min max gcd sum prod paths horse block band prime";
/// What is called as a function is, but has rules of its own.
const FORMS: [&str; 8] = ["paths", "walks", "if", "boole", "stirling", "prime", "solve", "simplify"];

pub fn is_reserved(name: &str) -> bool {
    ["C", "and", "or", "not"].contains(&name) || RESERVED.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

impl<'a> Parser<'a> {
    pub(super) fn definition_named(&self, name: &str) -> Option<usize> {
        self.names.definitions.iter().position(|it| it == name)
    }

    /// Whether a word means something whatever variables there are.
    pub(super) fn is_callable(&self, word: &str) -> bool {
        FORMS.iter().chain(&COEFFICIENT_CALLS).chain(&TRUNCATIONS).any(|it| it.eq_ignore_ascii_case(word))
            || hypergeometric::is_name(word)
            || self.definition_named(word).is_some()
            || Function::named(word).is_some()
            || fold_named(word).is_some()
    }

    /// One letter, or the whole of a command such as `\alpha`.
    pub(super) fn letter_at(&self, at: usize) -> &'a str {
        let is_command = self.is_latex() && self.text[..self.tokens[at].span.start].ends_with('\\');
        if is_command { self.word_at(at) } else { self.spelling(at..at + 1) }
    }

    /// The name at a token. In LaTeX letters side by side are a product, unless they spell something known.
    pub(super) fn name_at(&self, at: usize) -> &'a str {
        let word = self.word_at(at);
        if self.is_product_of_letters(at) {
            return self.spelling(at..at + 1);
        }
        if !self.is_latex() || word.is_empty() || self.is_variable(word) || self.local_named(word).is_some() {
            return word;
        }
        if self.is_callable(word) && self.has_arguments(self.past_word(at)) {
            return word;
        }
        let letter = self.letter_at(at);
        if self.tokens[at].is_prose && letter != word {
            return word;
        }
        // A numbered variable, such as k_1.
        let is_numbered = letter == word
            && self.kind_at(at + 1) == TokenKind::Underscore
            && self.kind_at(at + 2) == TokenKind::Digit
            && self.is_attached(at + 2);
        if is_numbered && !self.is_callable(letter) { self.spelling(at..at + 3) } else { letter }
    }

    /// Whether a word in a series means nothing, though each of its letters does, as in `1 + zG`.
    pub(super) fn is_product_of_letters(&self, at: usize) -> bool {
        let word = self.word_at(at);
        let is_value = |letter| self.is_variable(letter) || self.local_named(letter).is_some();
        self.series_level.is_some()
            && self.kind_at(at) == TokenKind::Letter
            && !self.is_known(word)
            && !self.is_callable(word)
            && word.split_inclusive(|_| true).all(is_value)
    }

    pub(super) fn past_name(&self, at: usize) -> usize {
        self.past_bytes(at, self.name_at(at).len())
    }

    /// The sign after the name that starts at a token, if one does.
    pub(super) fn after_name(&self, at: usize) -> Option<TokenKind> {
        (self.kind_at(at) == TokenKind::Letter).then(|| self.kind_at(self.past_name(at)))
    }

    /// The tokens at which the names of `i,j,k` start.
    pub(super) fn name_list(&self, at: usize) -> Vec<usize> {
        let next =
            |&at: &usize| (self.after_name(at) == Some(TokenKind::Comma)).then(|| self.past_name(at) + 1);
        std::iter::successors(Some(at), next)
            .take_while(|&at| self.kind_at(at) == TokenKind::Letter)
            .collect()
    }

    fn has_arguments(&self, at: usize) -> bool {
        matches!(self.kind_at(at), TokenKind::Open(_) | TokenKind::Underscore)
    }

    /// Whether a name is written anywhere with no arguments, so that `n(n+1)` is a product.
    pub fn stands_alone(&self, name: &str) -> bool {
        let starts = (0..self.tokens.len()).filter(|&at| self.starts_word(at));
        starts.filter(|&at| self.word_at(at) == name).any(|at| !self.has_arguments(self.past_word(at)))
    }

    /// Whether a name is written anywhere as a LaTeX command, as `\alpha` is.
    pub fn has_command(&self, name: &str) -> bool {
        (0..self.tokens.len()).any(|at| self.kind_at(at) == TokenKind::Letter && self.letter_at(at) == name)
    }

    /// Takes the name of a new variable.
    pub fn new_variable(&mut self) -> Result<String> {
        let name = self.name_at(self.at);
        if self.peek() != TokenKind::Letter || is_reserved(name) {
            let help = if is_reserved(name) {
                format!("`{name}` is a word of the language, so take another name")
            } else {
                "write a range as k=0..n".to_owned()
            };
            return Err(self.expected("a variable's name").with_help(help));
        }
        self.at = self.past_name(self.at);
        Ok(name.to_owned())
    }

    pub(super) fn variable(&mut self, name: &str) -> Result<Expr> {
        let start = self.at;
        let level = self.names.variables.iter().rposition(|it| it == name);
        if level.is_none()
            && let Some(local) = self.local_named(name)
        {
            return self.local(local);
        }
        self.at = self.past_bytes(start, name.len());
        level.map(|level| self.node(start, Kind::Variable(level))).ok_or_else(|| self.unknown(start, name))
    }

    pub(super) fn name(&mut self) -> Result<Expr> {
        let (start, word) = (self.at, self.name_at(self.at));
        if self.is_variable(word) || self.local_named(word).is_some() {
            return self.variable(word);
        }
        // In plain text a subscript is a part of the word, as in `Sum_k` and `F_n`.
        let name = match word.split_once('_') {
            Some((stem, _)) if !self.is_callable(word) && self.is_callable(stem) => stem,
            _ => word,
        };
        let end = self.past_bytes(start, name.len());
        if !(is_reserved(name) || self.is_callable(name) && self.has_arguments(end)) {
            return self.variable(word);
        }
        self.at = end;
        self.call(start, name)
    }

    /// The error for a name that starts at a token and has just been passed.
    fn unknown(&self, token: usize, name: &str) -> Error {
        let fault = |cause| self.fault(token, format!("{} {cause}", quoted(name)));
        let letters: Vec<String> = name.chars().map(String::from).collect();
        let (stem, subscript) = name.split_once('_').map_or((name, None), |(stem, rest)| (stem, Some(rest)));
        // `k_1` is a variable, but `a_n` and `a_{n}` are terms of a sequence.
        let has_subscript =
            self.peek() == TokenKind::Underscore || subscript.is_some_and(|it| it.parse::<u32>().is_err());
        let has_arguments = matches!(self.peek(), TokenKind::Open(Bracket::Round | Bracket::Square));
        if let Some(error) = self.beyond_its_series(token, name) {
            error
        } else if let Some(function @ Function::Series(_)) =
            Function::named(name).filter(|_| self.has_command(name) && name.len() > 1)
        {
            fault("needs brackets around its argument")
                .with_help(format!("write it as {}", function.example()))
        } else if letters.len() > 1 && letters.iter().all(|letter| self.is_variable(letter)) {
            fault("has no value").with_help(format!("write a product as {}", letters.join("*")))
        } else if (stem.len() == 1 || is_oeis_entry(stem)) && (has_subscript || has_arguments) {
            let error = self.fault(token, format!("{} is not defined", quoted(stem)));
            error.with_remedies([Remedy::Definition(stem.to_owned())])
        } else if has_arguments {
            let names: Vec<_> = FUNCTIONS.into_iter().map(Function::name).collect();
            let help = format!(
                "the functions are {}, sum, prod, if, hypergeom, paths and walks; and for series, {}",
                names.join(", "),
                OfSeries::ALL.map(|it| Function::Series(it).name()).join(", ")
            );
            fault("is not a function").with_help(help)
        } else if is_grammar(name) {
            fault("is not understood here").with_help("state the cases plainly, as in `for n > 0 and k != 1`")
        } else {
            fault("has no value").with_remedies([Remedy::Range(name.to_owned())])
        }
    }
}

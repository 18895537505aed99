//! The parser's state, and its steps over the tokens.

use std::ops::Range;
use std::sync::Arc;

use super::labels::{GeneratingFunction, System};
use super::locals::Local;
use super::notation::Notation;
use super::tokens::{Token, TokenKind, is_letter};
use super::{lexer, surroundings};
use crate::expr::print::Names;
use crate::expr::syntax::{Expr, Kind, Span};
use crate::support::error::{Error, Result};
use crate::support::wording::quoted;

/// Brackets, signs and powers inside one another. It bounds the stack of the parser and of the evaluator.
pub const MAX_DEPTH: usize = 100;
/// Some text stands for several copies of itself, as `x` does in `0 < x < 1`, and nesting that doubles the tree at
/// each level. So a tree may have this many nodes for each token, and this many more.
const NODES_PER_TOKEN: usize = 20;
const SPARE_NODES: usize = 100_000;
/// In LaTeX each letter may start a word, so a long run of them is not scanned to its end each time.
const LONGEST_LATEX_WORD: usize = 256;

pub struct Parser<'a> {
    pub(super) text: &'a str,
    shared_text: Arc<str>,
    pub(super) tokens: Vec<Token>,
    /// For an opening bracket, its closing one or else the end.
    pub(super) partners: Vec<usize>,
    /// The next token.
    pub(super) at: usize,
    depth: usize,
    nodes_left: usize,
    pub(super) names: Names,
    pub(super) notation: Notation,
    pub(super) system: Option<System>,
    /// What the text says that it gives, if it is a line such as `G.f.: F`.
    pub(super) generating: Option<GeneratingFunction>,
    /// That of the variable of the innermost series.
    pub(super) series_level: Option<usize>,
    pub(super) locals: Vec<Local<'a>>,
    /// Where the locals are defined, from the comma before `where`.
    pub(super) local_tokens: Range<usize>,
    pub(super) context: Context,
    /// As [`Reading::needs_note`].
    pub(super) needs_note: bool,
    /// As [`Reading::guards`].
    pub(super) guards_read: usize,
    /// The bytes of all that was understood and holds no mathematics.
    dropped: Vec<Range<usize>>,
}

/// What the formula in hand is a part of, where that changes how a sign reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// `n!=6` compares n, and not n!, with 6.
    pub in_condition: bool,
    /// The next `|` closes an absolute value, or says "divides".
    pub ends_at_bar: bool,
    /// The next `mod` ends a congruence.
    pub ends_at_mod: bool,
    /// A fraction in brackets may be a Legendre symbol.
    pub in_congruence: bool,
}

impl Context {
    pub const CONDITION: Self =
        Self { in_condition: true, ends_at_bar: true, ends_at_mod: false, in_congruence: false };
}

/// How a text was taken, for a note to its writer.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Whether a sign was taken in one source's sense, or something was inferred or left out. A spelling with only one
    /// sense, such as `**` or `&&`, needs no note.
    pub needs_note: bool,
    /// Its comments, labels and signatures.
    pub dropped: Vec<String>,
    /// How often a guard such as `for n > 0` or `(n odd)` was read. An opening one is read for each formula.
    pub guards: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, names: &Names) -> Result<Self> {
        let formula = surroundings::formula(text, names)?;
        let lexer::Lexed { tokens, mut dropped } = lexer::tokens(text, &formula)?;
        dropped.extend(formula.dropped);
        let spanned = &text[tokens[0].span.start..tokens[tokens.len() - 1].span.end];
        let mut parser = Self {
            text,
            shared_text: text.into(),
            partners: partners(&tokens),
            nodes_left: SPARE_NODES + NODES_PER_TOKEN * tokens.len(),
            tokens,
            at: 0,
            depth: 0,
            names: names.clone(),
            notation: formula.notation,
            system: formula.system,
            generating: formula.generating,
            series_level: None,
            locals: Vec::new(),
            local_tokens: 0..0,
            context: Context::default(),
            needs_note: formula.notation == Notation::Latex || spanned != text.trim(),
            guards_read: 0,
            dropped,
        };
        if parser.lists_coefficients() {
            parser.generating.get_or_insert(GeneratingFunction::Ordinary);
            parser.needs_note = true;
        }
        if parser.generating.is_some() || parser.has_coefficient() {
            parser.gather_locals();
        }
        Ok(parser)
    }

    /// Reads all the text by one rule.
    pub fn whole<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.generating.is_none() {
            self.refuse_unknown_label()?;
        }
        let parsed = rule(self)?;
        // Only a claim and a value take that label up.
        if self.generating.is_some() {
            return Err(self
                .fault(0, "a generating function cannot stand here")
                .with_help("write its terms as [x^n] F"));
        }
        match self.peek() {
            TokenKind::End => self.refuse_unused_local().map(|()| parsed),
            TokenKind::Relation(_) => Err(self
                .expected("the end")
                .with_help("a value has no comparison, and a claim is for `verify`")),
            _ => Err(self.expected("an operator or the end")),
        }
    }

    pub fn reading(&self) -> Reading {
        let mut ranges = self.dropped.clone();
        ranges.sort_by_key(|it| it.start);
        ranges.dedup();
        let dropped: Vec<String> = ranges.into_iter().map(|it| self.text[it].to_owned()).collect();
        Reading { needs_note: self.needs_note || !dropped.is_empty(), dropped, guards: self.guards_read }
    }

    /// Moves past tokens that hold no mathematics.
    pub(super) fn drop_up_to(&mut self, end: usize) {
        self.dropped.push(self.tokens[self.at].span.start..self.tokens[end - 1].span.end);
        self.at = end;
    }

    pub(super) fn is_latex(&self) -> bool {
        self.notation == Notation::Latex
    }

    pub(super) fn kind_at(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    pub(super) fn peek(&self) -> TokenKind {
        self.kind_at(self.at)
    }

    /// Whether nothing stands between a token and the one before it.
    pub(super) fn is_attached(&self, at: usize) -> bool {
        at > 0 && at < self.tokens.len() && self.tokens[at - 1].span.end == self.tokens[at].span.start
    }

    /// The text of these tokens.
    pub(super) fn spelling(&self, tokens: Range<usize>) -> &'a str {
        if tokens.is_empty() {
            return "";
        }
        &self.text[self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end]
    }

    /// The word that starts at a token, or nothing. LaTeX has no digit or underscore in one.
    pub(super) fn word_at(&self, at: usize) -> &'a str {
        match self.kind_at(at) {
            TokenKind::Keyword(word) => word,
            TokenKind::Letter => {
                let rest = &self.text[self.tokens[at].span.start..];
                let is_past_end = |&(length, c): &(usize, char)| match self.notation {
                    Notation::Latex => !is_letter(c) || length > LONGEST_LATEX_WORD,
                    Notation::Plain => !is_letter(c) && !c.is_ascii_digit() && c != '_',
                };
                &rest[..rest.char_indices().find(is_past_end).map_or(rest.len(), |(length, _)| length)]
            }
            _ => "",
        }
    }

    pub(super) fn word(&self) -> &'a str {
        self.word_at(self.at)
    }

    /// Whether a token is a keyword, or the first letter of a word.
    pub(super) fn starts_word(&self, at: usize) -> bool {
        let follows_letter = self.is_attached(at) && self.kind_at(at - 1) == TokenKind::Letter;
        matches!(self.kind_at(at), TokenKind::Keyword(_))
            || self.kind_at(at) == TokenKind::Letter && !follows_letter
    }

    /// The first token that starts at least so many bytes after the one at `at`.
    pub(super) fn past_bytes(&self, at: usize, bytes: usize) -> usize {
        let (end, last) = (self.tokens[at].span.start + bytes, self.tokens.len() - 1);
        (at + 1..last).find(|&next| self.tokens[next].span.start >= end).unwrap_or(last)
    }

    pub(super) fn past_word(&self, at: usize) -> usize {
        if self.kind_at(at) == TokenKind::Letter {
            self.past_bytes(at, self.word_at(at).len())
        } else {
            at + 1
        }
    }

    /// The token after the bracket that opens at one, or the end if it never closes.
    pub(super) fn past_bracket(&self, open: usize) -> usize {
        (self.partners[open] + 1).min(self.tokens.len() - 1)
    }

    /// The token after one, or after the bracket that it opens.
    pub(super) fn past_token(&self, at: usize) -> usize {
        if matches!(self.kind_at(at), TokenKind::Open(_)) { self.past_bracket(at) } else { at + 1 }
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.names.variables.iter().any(|it| it == name)
    }

    /// Whether one of these words is at a token, in either letter case. A name of the user's wins.
    pub(super) fn is_word_at(&self, at: usize, words: &[&str]) -> bool {
        let word = self.word_at(at);
        let is_keyword = matches!(self.kind_at(at), TokenKind::Keyword(_));
        words.iter().any(|it| it.eq_ignore_ascii_case(word)) && (is_keyword || !self.names.has(word))
    }

    /// The same, for any token of a scan: the `or` at the end of `floor` is no word.
    pub(super) fn starts_one_of(&self, at: usize, words: &[&str]) -> bool {
        self.starts_word(at) && self.is_word_at(at, words)
    }

    pub(super) fn next_is_word(&self, words: &[&str]) -> bool {
        self.is_word_at(self.at, words)
    }

    pub(super) fn eat_word(&mut self, words: &[&str]) -> bool {
        let is_found = self.next_is_word(words);
        if is_found {
            self.at = self.past_word(self.at);
        }
        is_found
    }

    pub(super) fn eat(&mut self, sign: TokenKind) -> bool {
        let is_found = self.peek() == sign;
        self.at += usize::from(is_found);
        is_found
    }

    pub(super) fn expect(&mut self, sign: TokenKind, what: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// The tokens from `start` up to the closing bracket or the end, leaving out what is inside further brackets.
    pub(super) fn outer_tokens(&self, start: usize) -> impl Iterator<Item = usize> + Clone {
        let next = |&at: &usize| match self.kind_at(at) {
            TokenKind::Open(_) => Some(self.partners[at] + 1),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(start), next)
            .take_while(|&at| !matches!(self.kind_at(at), TokenKind::Close(_) | TokenKind::End))
    }

    /// The same, up to the next comma or its like.
    pub(super) fn item_tokens(&self, start: usize) -> impl Iterator<Item = usize> + Clone {
        self.outer_tokens(start).take_while(|&at| !self.kind_at(at).is_separator())
    }

    /// Where each argument starts, inside the bracket that opens at a token. None if no bracket does.
    pub(super) fn argument_starts(&self, open: usize) -> Vec<usize> {
        if !matches!(self.kind_at(open), TokenKind::Open(_)) {
            return Vec::new();
        }
        let commas = self.outer_tokens(open + 1).filter(|&at| self.kind_at(at) == TokenKind::Comma);
        [open].into_iter().chain(commas).map(|at| at + 1).collect()
    }

    /// Reads what is inside the bracket that comes next.
    pub(super) fn bracketed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let TokenKind::Open(bracket) = self.peek() else { return Err(self.expected("`(`")) };
        self.at += 1;
        let inner = self.within(Context { ends_at_bar: false, ends_at_mod: false, ..self.context }, rule)?;
        self.expect(TokenKind::Close(bracket), &format!("`{}`", bracket.closing()))?;
        Ok(inner)
    }

    /// One or more items, with commas between them.
    pub(super) fn comma_separated<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(TokenKind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn within<T>(&mut self, context: Context, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let parsed = rule(self);
        self.context = outer;
        parsed
    }

    /// Reads by a rule that takes token `end` for the end of the text.
    pub(super) fn up_to<T>(&mut self, end: usize, rule: impl FnOnce(&mut Self) -> T) -> T {
        let hidden = std::mem::replace(&mut self.tokens[end].kind, TokenKind::End);
        let parsed = rule(self);
        self.tokens[end].kind = hidden;
        parsed
    }

    /// Reads exactly these tokens, out of their turn, and comes back.
    pub(super) fn detour<T>(
        &mut self,
        tokens: Range<usize>,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let resume = std::mem::replace(&mut self.at, tokens.start);
        let parsed = self.up_to(tokens.end, rule)?;
        if self.at != tokens.end {
            return Err(self.expected("an operator"));
        }
        self.at = resume;
        Ok(parsed)
    }

    pub(super) fn node(&self, token: usize, kind: Kind) -> Expr {
        Expr { kind, span: Span(Some((self.shared_text.clone(), self.tokens[token].span.start))) }
    }

    /// A second use of something that the text has only once.
    pub(super) fn copy(&mut self, expr: &Expr) -> Result<Expr> {
        self.charge_for_copy(expr)?;
        Ok(expr.clone())
    }

    pub(super) fn charge_for_copy(&mut self, expr: &Expr) -> Result<()> {
        self.spend(expr.size())
    }

    fn spend(&mut self, nodes: usize) -> Result<()> {
        let Some(left) = self.nodes_left.checked_sub(nodes) else {
            let error = self.fault(self.at, "written out in full, this formula is too long");
            return Err(error.with_help("define the part that is repeated as a function"));
        };
        self.nodes_left = left;
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deeper(1, rule)
    }

    /// Reads something that will be this many levels further down in the tree.
    pub(super) fn deeper<T>(
        &mut self,
        levels: usize,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.spend(1)?;
        if self.depth + levels > MAX_DEPTH + 1 {
            let error = self.fault(self.at, format!("the nesting is deeper than the limit of {MAX_DEPTH}"));
            return Err(error.with_help("use fewer brackets"));
        }
        self.depth += levels;
        let parsed = rule(self);
        self.depth -= levels;
        parsed
    }

    pub(super) fn fault(&self, token: usize, cause: impl Into<String>) -> Error {
        self.located(token, Error::input(cause))
    }

    pub(super) fn located(&self, token: usize, error: Error) -> Error {
        error.pointing_at(self.text, self.tokens[token.min(self.tokens.len() - 1)].span.start)
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match self.at + 1 < self.tokens.len() {
            true => quoted(self.spelling(self.at..self.past_word(self.at))),
            false => "the end".to_owned(),
        };
        self.fault(self.at, format!("expected {what}, but found {found}"))
    }

    /// Refuses the text from token `first` to here, pointing at `place`, and offers a spelling for each meaning.
    pub(super) fn ambiguous_spellings(&self, first: usize, place: usize, [one, other]: [&str; 2]) -> Error {
        let cause = format!("{} can be read two ways", quoted(self.spelling(first..self.at)));
        self.fault(place, cause).with_help(format!("write `{one}` or `{other}`"))
    }

    /// The same, where the meanings need words.
    pub(super) fn ambiguous_meanings(&self, first: usize, senses: &str, help: &str) -> Error {
        let cause = format!("{} can be read two ways: {senses}", quoted(self.spelling(first..self.at)));
        self.fault(first, cause).with_help(help)
    }
}

fn partners(tokens: &[Token]) -> Vec<usize> {
    let (mut partners, mut open) = (vec![tokens.len() - 1; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open(_) => open.push(at),
            TokenKind::Close(_) if let Some(opening) = open.pop() => partners[opening] = at,
            _ => {}
        }
    }
    partners
}

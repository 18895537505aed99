//! What says where a formula holds: `for n > 0` or `(n even)` after it, or `For all real x:` before it.

use std::ops::Range;

use super::cursor::Parser;
use super::tokens::{Bracket, EQUALS, TokenKind};
use super::words::{GUARD_WORDS, QUANTIFIERS};
use crate::expr::operators::Operator;
use crate::expr::syntax::{Condition, Kind};
use crate::support::error::Result;
use crate::support::wording::quoted;

/// The tokens of a guard that stands before the formulas that it is for.
pub type Opening = Option<Range<usize>>;

/// What stands just before a condition.
#[derive(PartialEq)]
enum After {
    GuardWord,
    And,
}

impl Parser<'_> {
    pub(super) fn starts_guard(&self, at: usize) -> bool {
        let is_call = self.is_word_at(at, &["if"]) && self.argument_starts(self.past_word(at)).len() > 1;
        self.starts_one_of(at, GUARD_WORDS) && !is_call
    }

    /// Words before a colon that are no known label may say where or in what sense the formula holds.
    pub(super) fn refuse_unknown_label(&self) -> Result<()> {
        let is_of_label = |sign: TokenKind| !sign.is_relation() && sign != TokenKind::Colon;
        let end = self.outer_tokens(self.at).find(|&at| !is_of_label(self.kind_at(at)));
        let Some(colon) = end.filter(|&at| at > self.at && self.kind_at(at) == TokenKind::Colon) else {
            return Ok(());
        };
        // As in `For even n:`.
        if self.at == 0 && self.starts_guard(0) {
            return Ok(());
        }
        let label = quoted(self.spelling(self.at..colon + 1));
        let error = self
            .fault(self.at, format!("{label} is not a known label, and may change what the formula says"));
        Err(error.with_help("remove it, or write a condition as in `For n > 0:`"))
    }

    /// Moves past any guard at the start. It is read later, when the variables of each formula are known.
    pub(super) fn skip_opening(&mut self) -> Result<Opening> {
        let start = self.at;
        if !self.starts_guard(start) {
            return Ok(None);
        }
        let starts_formula = |at| self.starts_one_of(at, &["then", "we"]);
        let ends_guard = |&at: &usize| match self.kind_at(at) {
            TokenKind::Comma | TokenKind::Gap => !self.continues_opening(at + 1),
            sign => sign == TokenKind::Colon || starts_formula(at),
        };
        let Some(end) = self.outer_tokens(start).find(ends_guard) else {
            let error = self.fault(start, "it is not clear where this condition ends and the formula starts");
            return Err(error.with_help("end the condition with a colon"));
        };
        self.at = end + usize::from(self.kind_at(end).is_separator());
        self.eat_word(&["then"]);
        if self.next_is_word(&["we"]) && self.is_word_at(self.past_word(self.at), &["have"]) {
            self.at = self.past_word(self.past_word(self.at));
        }
        let _ = self.eat(TokenKind::Colon) || self.eat(TokenKind::Comma);
        Ok(Some(start..end))
    }

    /// Whether the item at a token is more of an opening guard. The last item never is.
    fn continues_opening(&self, start: usize) -> bool {
        let has_more = self
            .outer_tokens(start)
            .any(|at| self.kind_at(at).is_separator() || self.is_word_at(at, &["then", "we"]));
        let is_lone_name = self.after_name(start).is_some_and(TokenKind::is_separator);
        has_more
            && !self.is_word_at(start, &["then", "we"])
            && (is_lone_name || self.is_plain_condition(start) || self.starts_guard(start))
    }

    /// The guards that follow a formula, together with the `opening` one.
    pub(super) fn guard(&mut self, opening: &Opening) -> Result<Option<Condition>> {
        let own = self.guards()?;
        let common = opening.clone().map(|tokens| self.detour(tokens, Self::guards)).transpose()?;
        let parts: Vec<Condition> = common.into_iter().flatten().chain(own).collect();
        Ok((!parts.is_empty()).then(|| Condition::all(parts)))
    }

    fn guards(&mut self) -> Result<Vec<Condition>> {
        let (mut parts, mut last_start) = (Vec::<Condition>::new(), self.at);
        loop {
            self.skip_locals();
            let start = self.at;
            let is_parted = self.eat(TokenKind::Comma) || self.eat(TokenKind::Gap);
            let is_bracketed = self.peek() == TokenKind::Open(Bracket::Round);
            if is_parted && is_bracketed && self.holds_an_equation_number(self.at) {
                self.drop_up_to(self.past_bracket(self.at));
            } else if is_bracketed && self.is_bracketed_guard(self.at) {
                parts.extend(self.nested(|parser| parser.bracketed(Self::bracketed_guards))?);
            } else if self.eat_guard_word() || is_parted && self.is_plain_condition(self.at) {
                let previous = std::mem::replace(&mut last_start, self.at);
                let next = self.quantified()?;
                if parts.last().zip(next.first()).is_some_and(|(last, next)| may_be_one_list(last, next)) {
                    let senses = "as bounds on both variables, or as one on each";
                    return Err(self.ambiguous_meanings(previous, senses, "join the conditions with `and`"));
                }
                parts.extend(next);
            } else {
                self.at = start;
                return Ok(parts);
            }
            self.needs_note = true;
        }
    }

    fn holds_an_equation_number(&self, open: usize) -> bool {
        let is_closed = matches!(self.kind_at(self.partners[open]), TokenKind::Close(_));
        is_closed
            && self
                .outer_tokens(open + 1)
                .all(|at| matches!(self.kind_at(at), TokenKind::Digit | TokenKind::Point))
    }

    fn is_bracketed_guard(&self, open: usize) -> bool {
        self.holds_a_condition(open) || self.starts_guard(open + 1)
    }

    fn bracketed_guards(&mut self) -> Result<Vec<Condition>> {
        self.eat_guard_word();
        let mut parts = self.quantified()?;
        parts.extend(self.guards()?);
        Ok(parts)
    }

    fn eat_guard_word(&mut self) -> bool {
        let next = self.past_word(self.at);
        if self.next_is_word(&["such"]) && self.is_word_at(next, &["that"]) {
            self.at = self.past_word(next);
        } else if self.next_is_word(GUARD_WORDS)
            || self.next_is_word(&["with"]) && self.is_plain_condition(next)
        {
            self.at = next;
        } else {
            return false;
        }
        true
    }

    /// Whether the item at a token is as simple as `n > 0`, `n odd` or `n, k >= 1`. Nobody would set out to check that,
    /// so after a comma it is a guard and not another claim.
    fn is_plain_condition(&self, start: usize) -> bool {
        if self.after_name(start) == Some(TokenKind::Comma)
            && let Some(&last) = self.name_list(start).last()
            && last > start
            && self.after_name(last) != Some(TokenKind::Comma)
            && self.is_plain_condition(last)
        {
            return true;
        }
        let tokens = self.item_tokens(start).take_while(|&at| !self.starts_guard(at));
        let starts_property =
            |at| self.starts_word(at) && (self.is_property(at) || self.is_word_at(at, &["in"]));
        let says_something = tokens.clone().any(|at| self.kind_at(at).is_relation() || starts_property(at));
        says_something && tokens.take_while(|&at| !starts_property(at)).all(|at| self.is_plain_token(at))
    }

    /// Whether a token is part of a name, a number, a sum or an inequality.
    fn is_plain_token(&self, at: usize) -> bool {
        match self.kind_at(at) {
            TokenKind::Letter | TokenKind::Digit | TokenKind::Keyword(_) => true,
            TokenKind::Operator(operator) => matches!(operator, Operator::Plus | Operator::Minus),
            // The two halves of `!=`.
            TokenKind::Bang => self.kind_at(at + 1) == EQUALS && !self.is_attached(at),
            EQUALS => self.kind_at(at - 1) == TokenKind::Bang,
            sign => matches!(sign, TokenKind::Relation(_)),
        }
    }

    /// What follows `for`: a condition, or variables with what they have in common, as in `all integers n, k > 0`.
    fn quantified(&mut self) -> Result<Vec<Condition>> {
        self.guards_read += 1;
        self.eat_word(QUANTIFIERS);
        let end = self.item_tokens(self.at).find(|&at| self.starts_another_formula(at));
        self.up_to(end.unwrap_or(self.tokens.len() - 1), |parser| {
            let start = parser.at;
            let Some(mut parts) = parser.variable_list()? else {
                parser.at = start;
                return parser.guard_condition(After::GuardWord).map(|it| vec![it]);
            };
            if parser.eat_word(&["and"]) {
                parts.push(parser.guard_condition(After::And)?);
            }
            Ok(parts)
        })
    }

    /// As in `for n > 0 and a(0) = 1`.
    fn starts_another_formula(&self, and: usize) -> bool {
        self.starts_one_of(and, &["and"])
            && self
                .head_at(self.past_word(and))
                .is_some_and(|head| self.definition_named(head.name).is_some())
    }

    /// A condition. Any part of it that follows an `and` could be a further claim.
    fn guard_condition(&mut self, after: After) -> Result<Condition> {
        let parts_before_and = if after == After::GuardWord { 1 } else { 0 };
        let start = self.at;
        let is_bracketed = self.peek() == TokenKind::Open(Bracket::Round) && self.holds_a_condition(start);
        let condition = self.condition()?;
        if !is_bracketed && condition.parts().iter().skip(parts_before_and).any(Condition::is_like_a_claim) {
            return Err(self.ambiguous_meanings(
                start,
                "with its equation as a condition, or as another claim",
                "put brackets around the whole condition, or a semicolon before the other claim",
            ));
        }
        Ok(condition)
    }
}

/// Whether two guards with a comma between them are as in `0 <= i, j <= n`.
fn may_be_one_list(first: &Condition, second: &Condition) -> bool {
    let (Some(first), Some(second)) = (first.inequality(), second.inequality()) else { return false };
    let is_variable = |kind: &Kind| matches!(kind, Kind::Variable(_));
    is_variable(&first.right.kind)
        && is_variable(&second.left.kind)
        && !is_variable(&first.left.kind)
        && first.right != second.left
        && first.relation.is_rising() == second.relation.is_rising()
}

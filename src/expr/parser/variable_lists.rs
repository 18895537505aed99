//! Variables of which a guard says one thing together, as in `for integers n, k >= 0`.

use super::cursor::{Context, Parser};
use super::tokens::{EQUALS, TokenKind};
use super::words::GUARD_WORDS;
use crate::algebra::ends::Ends;
use crate::expr::operators::Relation;
use crate::expr::syntax::{Condition, Set};
use crate::support::error::Result;
use crate::support::wording::quoted;

impl Parser<'_> {
    /// `n`, `integers n and k`, `n, k >= 0` or `k = 1..n`. `None` if it is none of these.
    pub(super) fn variable_list(&mut self) -> Result<Option<Vec<Condition>>> {
        let start = self.at;
        let properties = self.properties();
        let names: Vec<usize> =
            std::iter::successors(Some(self.at), |&name| self.next_in_list(name)).collect();
        let last = names[names.len() - 1];
        let Some(after) = self.after_name(last) else { return Ok(None) };
        let tail = self.past_name(last);
        let has_range = after == EQUALS && self.has_dots(tail);
        if names.len() == 1 && !has_range && !self.ends_list(tail) {
            return Ok(None);
        }
        // `odd n, k >= 1` is two conditions, since `odd n` is a whole one by itself.
        if names.len() > 1
            && !self.ends_list(tail)
            && names[0] == self.past_word(start)
            && self.is_word_at(start, &["odd", "even", "prime"])
        {
            return Ok(None);
        }
        // In `n, k <= n` the bound can only be that of k.
        let is_shared = !(after.is_relation() && self.mentions_any(tail, &names));
        if names.len() > 1 && !self.ends_list(tail) && self.may_be_two_lists(start, &names, is_shared) {
            self.at = self.item_tokens(tail).last().map_or(tail, |last| self.past_token(last));
            let (before, last) = (quoted(self.name_at(names[names.len() - 2])), quoted(self.name_at(last)));
            return Err(self.ambiguous_meanings(
                start,
                &format!("as saying the same of {before} and {last}, or one thing of each"),
                "give each variable its own condition, as in `p prime and k >= 0` or `i <= n and j <= n`",
            ));
        }
        // What follows the last name is read once for each name that shares it.
        let mut parts = Vec::new();
        for name in names {
            self.at = name;
            let variable = self.variable(self.name_at(name))?;
            if name != last && !is_shared {
                for property in &properties {
                    parts.push(property.of(self.copy(&variable)?, self)?);
                }
                continue;
            }
            self.at = tail;
            if has_range {
                self.at += 1;
                let Ends { low, high } = self.ends()?;
                parts.push(Condition::In(variable.clone(), Set::Integers));
                parts.extend(low.map(|low| Condition::compare(variable.clone(), Relation::AtLeast, low)));
                parts.extend(high.map(|high| Condition::compare(variable.clone(), Relation::AtMost, high)));
            }
            parts.extend(self.within(Context::CONDITION, |it| it.said_of(variable, properties.clone()))?);
        }
        Ok(Some(parts))
    }

    /// Whether the condition that starts at a token has one of these names in it.
    fn mentions_any(&self, start: usize, names: &[usize]) -> bool {
        let ends_it = |&at: &usize| self.starts_word(at) && self.ends_list(at);
        let Some(last) = self.item_tokens(start).take_while(|at| !ends_it(at)).last() else { return false };
        let next =
            |&at: &usize| Some(if self.after_name(at).is_some() { self.past_name(at) } else { at + 1 });
        std::iter::successors(Some(start), next)
            .take_while(|&at| at < self.past_token(last))
            .any(|at| names.iter().any(|&name| self.name_at(name) == self.name_at(at)))
    }

    /// Whether names with a condition after them could be two lists. Any words before them begin at `start`.
    ///
    /// A reader takes `primes p, q > 2` for one list and `primes p, k > 0` for two. Nothing in the text tells them apart,
    /// nor says whether n is bounded in `all n and k > 0`, or i in `n, i, j <= n`.
    fn may_be_two_lists(&self, start: usize, names: &[usize], is_shared: bool) -> bool {
        let words = self.spelling(start..names[0]).to_lowercase();
        let words_fit_all = words.is_empty() || words.ends_with("integers") || words == "natural numbers";
        let has_and = names.iter().any(|&name| self.is_word_at(self.past_name(name), &["and"]));
        let has_bound = self.after_name(names[names.len() - 1]).is_some_and(TokenKind::is_relation);
        !words_fit_all || if is_shared { has_and && has_bound } else { names.len() > 2 }
    }

    /// The next variable of a list such as `n, k and m`, after the one at a token.
    fn next_in_list(&self, name: usize) -> Option<usize> {
        self.after_name(name)?;
        let joint = self.past_name(name);
        let next = self.past_word(joint);
        let is_joined = self.kind_at(joint) == TokenKind::Comma || self.is_word_at(joint, &["and"]);
        (is_joined && self.is_in_list(next) && self.name_at(next) != self.name_at(name)).then_some(next)
    }

    /// Whether a token is a name that stands as `k` does in `n, k`, in `n, k > 0` or in `n and k are odd`.
    /// In `n, k = 1` or `n, k + 1 > 0` it starts something else.
    fn is_in_list(&self, name: usize) -> bool {
        let Some(after) = self.after_name(name).filter(|_| !self.is_property(name)) else { return false };
        let tail = self.past_name(name);
        match after {
            TokenKind::Relation(relation) => relation != Relation::Equal,
            TokenKind::Keyword(_) | TokenKind::Letter => {
                let with_next_word = self.item_tokens(name).take(tail + 1 - name);
                self.is_condition(with_next_word) || self.is_word_at(tail, &["are"]) || self.ends_list(tail)
            }
            _ => self.ends_list(tail),
        }
    }

    fn ends_list(&self, at: usize) -> bool {
        let sign = self.kind_at(at);
        sign.is_separator()
            || matches!(sign, TokenKind::End | TokenKind::Close(_))
            || self.is_word_at(at, GUARD_WORDS)
            || self.is_word_at(at, &["and", "with", "such"])
    }
}

//! Makes trees in the form that the parser gives them, so that equal formulas compare equal.

use std::sync::Arc;

use super::{Choice, Comparison, Condition, Expr, Kind, Signed, Span, Values};
use crate::algebra::ends::Ends;
use crate::arith::rational::Rational;
use crate::expr::functions::Function;
use crate::expr::listing::Listing;
use crate::expr::operators::{Operator, Relation};

impl From<Kind> for Expr {
    fn from(kind: Kind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl Expr {
    pub fn number(value: impl Into<Rational>) -> Self {
        let value = value.into();
        let whole = |number: &num_bigint::BigInt| Self::from(Kind::Number(number.magnitude().clone().into()));
        let numerator = whole(&value.numerator());
        let numerator = if value.is_negative() { numerator.negated() } else { numerator };
        if value.is_integer() {
            numerator
        } else {
            numerator.with(Operator::Over, whole(value.denominator()))
        }
    }

    pub fn negated(self) -> Self {
        Self { span: self.span.clone(), kind: Kind::Negated(Box::new(self)) }
    }

    pub fn chain(first: Self, rest: Vec<(Operator, Self)>) -> Self {
        if rest.is_empty() {
            first
        } else {
            Self { span: first.span.clone(), kind: Kind::Chain(Box::new(first), rest) }
        }
    }

    /// This, followed by one more operation.
    pub fn with(mut self, operator: Operator, right: Self) -> Self {
        let goes_on =
            !self.is_power() && self.operator().map(Operator::precedence) == Some(operator.precedence());
        match &mut self.kind {
            Kind::Chain(_, rest) if goes_on => {
                rest.push((operator, right));
                self
            }
            _ => Self::chain(self, vec![(operator, right)]),
        }
    }

    pub fn call(function: Function, arguments: Vec<Self>) -> Self {
        Kind::Call(function, arguments).into()
    }

    pub fn choice(condition: Condition, then: Self, otherwise: Self) -> Self {
        Kind::If(Box::new(Choice { condition, then, otherwise })).into()
    }

    /// The parts added up, in their order.
    pub fn sum_of(parts: impl IntoIterator<Item = Signed<Self>>) -> Self {
        let mut parts = parts.into_iter();
        let Some(first) = parts.next() else { return Self::number(0) };
        let first = if first.is_negative { first.unsigned.with_minus_sign() } else { first.unsigned };
        parts.fold(first, |sum, part| {
            sum.with(if part.is_negative { Operator::Minus } else { Operator::Plus }, part.unsigned)
        })
    }

    /// The same, but starting with a positive part if there is one, since `n-k` reads better than `-k+n`.
    pub fn readable_sum(mut parts: Vec<Signed<Self>>) -> Self {
        if let Some(positive) = parts.iter().position(|part| !part.is_negative) {
            parts[..=positive].rotate_right(1);
        }
        Self::sum_of(parts)
    }

    /// The sign of a product goes on its first factor, as the parser has it.
    fn with_minus_sign(self) -> Self {
        let is_product = self.is_product();
        match self.kind {
            Kind::Chain(first, rest) if is_product => Self::chain(first.negated(), rest),
            _ => self.negated(),
        }
    }
}

impl Condition {
    pub fn compare(left: Expr, relation: Relation, right: Expr) -> Self {
        Self::Compare(Box::new(Comparison { left, relation, right }))
    }

    /// All of these, with no list inside a list and none around a single condition.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |part| if let Self::All(inner) = part { inner } else { vec![part] };
        <[Self; 1]>::try_from(parts.into_iter().flat_map(flatten).collect::<Vec<_>>())
            .map_or_else(Self::All, |[only]| only)
    }
}

impl Values {
    pub fn between(ends: Ends<Rational>) -> Self {
        Self::Integers(ends.map(|end| Some(Expr::number(end))))
    }

    /// As one value or as a run of integers where it is that, since more can be shown and proved of those.
    pub fn listed(listing: Listing) -> Self {
        match (listing.get(0), listing.last()) {
            (Some(only), _) if listing.count() == 1 => Self::One(Expr::number(only)),
            (Some(low), Some(high)) if listing.is_run() => Self::between(Ends { low, high }),
            _ => Self::Listed(Arc::new(listing)),
        }
    }
}

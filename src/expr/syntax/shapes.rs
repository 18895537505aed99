//! Questions about a tree's shape, and its parts by name.

use super::{Coefficient, Comparison, Condition, Expr, Fold, Kind, Signed};
use crate::expr::functions::Function;
use crate::expr::operators::{Operator, Relation};

pub struct Power<'a> {
    pub base: &'a Expr,
    pub exponent: &'a Expr,
}

/// `smaller < larger`, or `smaller <= larger`.
pub struct Rising<'a> {
    pub smaller: &'a Expr,
    pub larger: &'a Expr,
    pub is_strict: bool,
}

impl Expr {
    /// The arguments, if it is a call of this function.
    pub fn arguments_of(&self, wanted: Function) -> Option<&[Self]> {
        match &self.kind {
            Kind::Call(function, arguments) if *function == wanted => Some(arguments),
            _ => None,
        }
    }

    /// The first operator, if it is a chain.
    pub fn operator(&self) -> Option<Operator> {
        let Kind::Chain(_, rest) = &self.kind else { return None };
        rest.first().map(|&(operator, _)| operator)
    }

    pub fn is_sum(&self) -> bool {
        matches!(self.operator(), Some(Operator::Plus | Operator::Minus))
    }

    pub fn is_product(&self) -> bool {
        matches!(self.operator(), Some(Operator::Times | Operator::Over))
    }

    pub fn is_power(&self) -> bool {
        self.operator() == Some(Operator::Power)
    }

    /// Whether it is of a kind that brings variables of its own into scope.
    pub fn may_bind_variables(&self) -> bool {
        matches!(
            self.kind,
            Kind::Fold(_) | Kind::Paths(..) | Kind::Walks(_) | Kind::Coefficient(_) | Kind::Solution(_)
        )
    }

    pub fn as_coefficient(&self) -> Option<&Coefficient> {
        if let Kind::Coefficient(coefficient) = &self.kind { Some(coefficient) } else { None }
    }

    pub fn as_power(&self) -> Option<Power<'_>> {
        match &self.kind {
            Kind::Chain(base, rest) if let [(Operator::Power, exponent)] = &rest[..] => {
                Some(Power { base, exponent })
            }
            _ => None,
        }
    }

    /// How many nodes it has.
    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Self::size).sum::<usize>()
    }

    /// The terms that it adds up. Anything but a sum is its own one term.
    pub fn addends(&self) -> Vec<Signed<&Self>> {
        match &self.kind {
            Kind::Chain(first, rest) if self.is_sum() => {
                let later = rest.iter().map(|(operator, unsigned)| Signed {
                    is_negative: *operator == Operator::Minus,
                    unsigned,
                });
                [Signed::plus(&**first)].into_iter().chain(later).collect()
            }
            _ => vec![Signed::plus(self)],
        }
    }

    /// Whether it, or anything inside it, passes a test.
    pub fn contains<'a>(&'a self, test: &mut dyn FnMut(&'a Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    pub fn mentions(&self, levels: std::ops::Range<usize>) -> bool {
        self.contains(&mut |it| matches!(it.kind, Kind::Variable(level) if levels.contains(&level)))
    }
}

impl Fold {
    pub fn is_open(&self) -> bool {
        self.ends.iter().any(Option::is_none)
    }
}

impl Condition {
    /// Its comparison, if it is one by `<`, `<=`, `>` or `>=`.
    pub fn inequality(&self) -> Option<&Comparison> {
        match self {
            Self::Compare(it) if !it.relation.is_equality() => Some(it),
            _ => None,
        }
    }

    /// The same, with its smaller side first.
    pub fn rising(&self) -> Option<Rising<'_>> {
        let Comparison { left, relation, right } = self.inequality()?;
        let (smaller, larger) = if relation.is_rising() { (left, right) } else { (right, left) };
        Some(Rising { smaller, larger, is_strict: matches!(relation, Relation::Less | Relation::Greater) })
    }

    /// Whether it is an equation with more in it than the plain arithmetic that picks out cases.
    pub fn is_like_a_claim(&self) -> bool {
        let mut is_more = |it: &Expr| match &it.kind {
            Kind::Call(function, _) => !function.is_elementary(),
            Kind::Defined(..) => true,
            _ => it.is_power() || it.may_bind_variables(),
        };
        let is_equation = matches!(self, Self::Compare(it) if it.relation == Relation::Equal);
        is_equation && self.children().into_iter().any(|side| side.contains(&mut is_more))
    }

    /// The conditions that must all hold.
    pub fn parts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }
}

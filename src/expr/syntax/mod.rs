//! The one tree that every notation is read into. Long sums and products are lists, so that only brackets add depth.

mod building;
mod children;
mod shapes;

use std::sync::Arc;

pub use self::shapes::{Power, Rising};
use super::functions::Function;
use super::listing::Listing;
use super::operators::{Operator, Relation};
use super::walk_items::WalkItems;
use crate::algebra::ends::Ends;
use crate::arith::rational::Rational;
use crate::support::error::Error;

/// Where in the user's text something starts. It plays no part in comparing trees.
#[derive(Clone, Debug, Default)]
pub struct Span(pub Option<(Arc<str>, usize)>);

impl PartialEq for Span {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Span {
    pub fn locate(&self, error: Error) -> Error {
        match &self.0 {
            Some((text, offset)) => error.pointing_at(text, *offset),
            None => error,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// An integer from 0 up.
    Number(Rational),
    /// The variable's level: its position among those in scope, the outermost first.
    Variable(usize),
    Negated(Box<Expr>),
    /// A first operand, and operations of one precedence that are applied to it from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(Function, Vec<Expr>),
    /// A call of the user's definition with this index.
    Defined(usize, Vec<Expr>),
    Fold(Box<Fold>),
    If(Box<Choice>),
    /// The goal, and what stands on the board.
    Paths(Box<[Expr; 2]>, Vec<Feature>),
    Walks(Box<WalkItems>),
    Coefficient(Box<Coefficient>),
    Solution(Box<Solution>),
}

/// `[x^index] series`.
#[derive(Clone, Debug, PartialEq)]
pub struct Coefficient {
    pub variable: String,
    pub index: Expr,
    /// With the variable in scope.
    pub series: Expr,
}

/// The power series that is its own `image`, as in `solve(g = 1 + x*g^2)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub unknown: String,
    /// With the unknown in scope.
    pub image: Expr,
}

/// Only the branch that the condition picks is evaluated.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub condition: Condition,
    pub then: Expr,
    pub otherwise: Expr,
}

impl Choice {
    pub fn branch(&self, holds: bool) -> &Expr {
        if holds { &self.then } else { &self.otherwise }
    }
}

/// A term of a sum, and whether it is subtracted.
#[derive(Clone)]
pub struct Signed<T> {
    pub is_negative: bool,
    pub unsigned: T,
}

impl<T> Signed<T> {
    pub fn plus(unsigned: T) -> Self {
        Self { is_negative: false, unsigned }
    }

    pub fn minus(unsigned: T) -> Self {
        Self { is_negative: true, unsigned }
    }

    pub fn negated(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }
}

/// The ends of a range. One that is missing is open.
pub type OpenEnds = Ends<Option<Expr>>;

/// A sum or a product. An end that is left open is found from the term.
#[derive(Clone, Debug)]
pub struct Fold {
    pub operator: Operator,
    pub index: String,
    pub ends: OpenEnds,
    /// Whether a lower end that is a fraction is refused. We round it up, but Maple, Mathematica and Maxima step on from it.
    pub must_start_whole: bool,
    pub term: Expr,
}

/// Ignores `must_start_whole`, which only refuses and is not printed.
impl PartialEq for Fold {
    fn eq(&self, other: &Self) -> bool {
        (self.operator, &self.index, &self.ends, &self.term)
            == (other.operator, &other.index, &other.ends, &other.term)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    From([Expr; 2]),
    Horse([Expr; 2]),
    /// The ends of its rows, and of its columns.
    Block([Expr; 4]),
    Band(OpenEnds),
    Step {
        is_ray: bool,
        /// The ends of its rows, and of its columns.
        by: [Expr; 4],
    },
    /// With two more variables in scope, `x` and `y`.
    Keep(Condition),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Box<Comparison>),
    Prime(Expr),
    In(Expr, Set),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Integers,
    /// Every value is in it. It says that a claim is not only about integers.
    Numbers,
}

/// `A = B <= C`, where a condition holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub sides: Vec<Expr>,
    pub relations: Vec<Relation>,
    pub guard: Option<Condition>,
}

/// The values of a variable.
#[derive(Clone, Debug)]
pub struct Range {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub enum Values {
    One(Expr),
    Integers(OpenEnds),
    Listed(Arc<Listing>),
    Any,
}

/// One line of a definition. Its parameters follow the variables of the case.
#[derive(Clone, Debug)]
pub struct Clause {
    pub parameters: Vec<Parameter>,
    pub guard: Condition,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Empty for one that must equal a value, as in `a(0)`.
    pub name: String,
    /// What the argument exceeds it by, as the 1 in `a(n+1)`.
    pub offset: i64,
}

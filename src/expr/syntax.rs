//! The parsed form of an expression. Long sums and products are lists, so that only brackets add depth.

use std::cmp::Ordering;

use crate::arith::rational::Rational;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(Rational),
    /// The variable's position among those in scope, the outermost first.
    Variable(usize),
    Negated(Box<Expr>),
    /// A first operand, and the operations applied to it from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// The number tells apart the calls in a text, so that each can remember its last value.
    Call(Function, Vec<Expr>, usize),
    /// `sum` or `prod`.
    Fold(Operator, Box<Range>, Box<Expr>),
    /// `paths`: the goal, and what stands on the board.
    Paths(Box<[Expr; 2]>, Vec<(Feature, [Expr; 2])>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Binomial,
    Factorial,
    Catalan,
    Fibonacci,
    Floor,
    Ceil,
    Abs,
    Mod,
    Min,
    Max,
    Gcd,
}

#[derive(Clone, Copy, Debug)]
pub enum Feature {
    Horse,
    Block,
    Band,
}

/// `name=low..high`.
#[derive(Clone, Debug)]
pub struct Range {
    pub name: String,
    pub low: Expr,
    pub high: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Debug)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

#[derive(Debug)]
pub enum Condition {
    Compare(Comparison),
    Prime(Expr),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Expr {
    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Chain(Box::new(left), vec![(operator, right)])
    }
}

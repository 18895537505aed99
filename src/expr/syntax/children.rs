//! What is directly inside each kind of node.

use super::{Condition, Expr, Feature, Kind, Statement, Values};

/// Writes each list twice: once by reference and once for changing.
macro_rules! children {
    ($name:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            pub fn $name(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match &$($mut)? self.kind {
                    Kind::Number(_) | Kind::Variable(_) => Vec::new(),
                    Kind::Negated(operand) => vec![operand],
                    Kind::Chain(first, rest) => [&$($mut)? **first].into_iter().chain(rest.$iter().map(|(_, it)| it)).collect(),
                    Kind::Call(_, arguments) | Kind::Defined(_, arguments) => arguments.$iter().collect(),
                    Kind::Fold(fold) => fold.ends.$iter().flatten().chain([&$($mut)? fold.term]).collect(),
                    Kind::If(it) => it.condition.$name().into_iter().chain([&$($mut)? it.then, &$($mut)? it.otherwise]).collect(),
                    Kind::Paths(goal, features) => goal.$iter().chain(features.$iter().flat_map(Feature::$name)).collect(),
                    Kind::Walks(walks) => walks.$name(),
                    Kind::Coefficient(it) => vec![&$($mut)? it.index, &$($mut)? it.series],
                    Kind::Solution(it) => vec![&$($mut)? it.image],
                }
            }
        }

        impl Feature {
            pub fn $name(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::From(pair) | Self::Horse(pair) => pair.$iter().collect(),
                    Self::Block(ends) | Self::Step { by: ends, .. } => ends.$iter().collect(),
                    Self::Band(ends) => ends.$iter().flatten().collect(),
                    Self::Keep(condition) => condition.$name(),
                }
            }
        }

        impl Condition {
            pub fn $name(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::Compare(it) => vec![&$($mut)? it.left, &$($mut)? it.right],
                    Self::Prime(number) | Self::In(number, _) => vec![number],
                    Self::Not(inner) => inner.$name(),
                    Self::All(parts) | Self::Any(parts) => parts.$iter().flat_map(Self::$name).collect(),
                }
            }
        }

        impl Values {
            pub fn $name(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::One(value) => vec![value],
                    Self::Integers(ends) => ends.$iter().flatten().collect(),
                    Self::Listed(_) | Self::Any => Vec::new(),
                }
            }
        }

        impl Statement {
            pub fn $name(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                self.sides.$iter().chain(self.guard.$iter().flat_map(Condition::$name)).collect()
            }
        }
    };
}
children!(children, iter);
children!(children_mut, iter_mut, mut);

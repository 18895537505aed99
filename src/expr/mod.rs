//! The language of `eval` and `verify`, over exact rationals. docs/expressions.md describes it.

mod binomials;
mod budget;
mod cases;
mod domain;
mod evaluator;
mod functions;
mod lexer;
mod parser;
mod syntax;

pub use cases::for_each_case;
pub use domain::Domain;
pub use evaluator::{Evaluator, Purpose, place};

#[cfg(test)]
mod tests;

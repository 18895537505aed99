//! The library's face of the language: an expression.

use std::convert::Infallible;
use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use super::case_cursor::CaseCursor;
use super::cases::Cases;
use super::domain::Domain;
use super::evaluator::{Evaluator, Purpose, Setting};
use super::functions::Function;
use super::print::Shown;
use super::run;
use super::syntax::Expr;
use super::value::Value;
use crate::arith::rational::Rational;
use crate::board::Board;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::progress::{self, Meter, Progress};

/// A list that grows by doubling has its old and its new buffer at once.
const BYTES_PER_VALUE: f64 = 3.0 * size_of::<Value>() as f64;
/// Two big integers in a box, and the caller's copy of those.
const BYTES_PER_FRACTION: f64 = 300.0;
/// There is room for the caller to make one copy of the digits.
const BYTES_PER_BIT: f64 = 2.0 / 8.0;

/// A formula in any notation that the manual lists. It displays in pawnpath's own, which parses back to it.
///
/// ```
/// use pawnpath::{Cases, Expression};
/// let sum = Expression::parse(r"\sum_k \binom{n}{k}^2", &Cases::new().with_range("n=0..4"))?;
/// assert_eq!(sum.to_string(), "sum(k=0..n, C(n,k)^2)");
/// assert_eq!(sum.values()?[4].to_string(), "70");
/// assert_eq!("harmonic(3)".parse::<Expression>()?.value()?.to_string(), "11/6");
/// # Ok::<(), pawnpath::Error>(())
/// ```
#[derive(Clone)]
pub struct Expression {
    pub(crate) domain: Domain,
    pub(crate) tree: Expr,
    limits: Limits,
    progress: Option<Progress>,
}

impl Expression {
    /// Reads a formula in the variables and functions of these cases.
    ///
    /// # Errors
    /// If it, or any text of the cases, cannot be read or can be read two ways.
    pub fn parse(text: &str, cases: &Cases) -> Result<Self> {
        let (domain, tree) = Domain::value(text, cases)?;
        Ok(Self { domain, tree, limits: cases.limits(), progress: cases.progress.clone() })
    }

    /// What its writer should hear: how it was read if it is not in pawnpath's notation, any words that were left out,
    /// and any range that changes nothing.
    pub fn notes(&self) -> Vec<String> {
        let Domain { names, filter, .. } = &self.domain;
        let guard = if filter.parts().is_empty() { String::new() } else { names.guard(filter) };
        self.domain.notes(&[&self.tree], || format!("{self}{guard}"))
    }

    /// Its remainder, which is found without its value wherever that can be done.
    ///
    /// # Errors
    /// If the modulus cannot be read.
    pub fn modulo(self, modulus: &str) -> Result<Self> {
        let modulus =
            modulus.parse::<Self>().and_then(|it| it.value()).map_err(|error| error.about("the modulus"))?;
        Ok(self.with_modulus(modulus))
    }

    /// As [`Self::modulo`], for a modulus that is a number.
    #[must_use]
    pub fn with_modulus(self, modulus: impl Into<Value>) -> Self {
        Self { tree: Expr::call(Function::MOD, vec![self.tree, Expr::number(modulus.into().0)]), ..self }
    }

    /// Its value in each case, in order.
    ///
    /// # Errors
    /// If there is no case, a value is undefined or past the limits, or the work is cancelled.
    pub fn values(&self) -> Result<Vec<Value>> {
        let admit = |bytes: f64| {
            let admitted = self.limits.admit("the list of values", bytes, 0.0);
            admitted.map_err(|error| error.with_help("use shorter ranges"))
        };
        admit(self.certain_cases() * BYTES_PER_VALUE)?;
        let (mut values, mut bytes) = (Vec::new(), 0.0);
        let keep = |value: Value| {
            bytes += BYTES_PER_VALUE + value.0.bits() as f64 * BYTES_PER_BIT;
            bytes += if value.is_integer() { 0.0 } else { BYTES_PER_FRACTION };
            values.push(value);
            // One value alone was admitted as it was computed.
            if values.len() > 1 { admit(bytes) } else { Ok(()) }
        };
        progress::watched(self.progress.as_ref(), |meter| {
            self.for_each(meter, |_, value| Value(value), keep)
        })?;
        Ok(values)
    }

    /// About how many cases there are, or 0 if a condition may leave any number of them out.
    fn certain_cases(&self) -> f64 {
        if !self.domain.filter.parts().is_empty() || self.domain.runs_over_file {
            return 0.0;
        }
        let setting = Setting::new(&self.domain, Purpose::Value);
        CaseCursor::new(&self.domain.ranges, Evaluator::new(&setting, self.limits, None)).estimate()
    }

    /// Its value in its only case.
    ///
    /// # Errors
    /// As [`Self::values`], or if there are several cases.
    pub fn value(&self) -> Result<Value> {
        let only = <[Value; 1]>::try_from(self.values()?).map(|[only]| only);
        only.map_err(|_| Error::input("the expression has several cases").with_help("ask for all its values"))
    }

    /// Has any thread `convert` each case and its value, and hands the results over in order.
    pub(crate) fn for_each<T: Send>(
        &self,
        meter: Meter,
        convert: impl Fn(&[(&str, Rational)], Rational) -> T + Sync,
        consume: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let setting = run::prepare(&self.domain, Purpose::Value, &[&self.tree], &self.limits, meter);
        run::for_each_case(
            &setting,
            &self.limits,
            meter,
            |evaluator| {
                let value = evaluator.value(&self.tree)?;
                Ok(Some(ControlFlow::<Infallible, _>::Continue(convert(evaluator.bindings(), value))))
            },
            consume,
        )
        .map(drop)
    }
}

impl FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Cases::new())
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown(&self.tree, &self.domain.names).fmt(out)
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Expression").field(&self.to_string()).finish()
    }
}

/// Closes the points of a board at which a condition on `x` and `y` fails.
///
/// ```
/// let board = pawnpath::keep(pawnpath::Board::new(6, 4)?, "3y <= 2x")?;
/// assert_eq!(pawnpath::count(&board)?, 23u8.into());
/// # Ok::<(), pawnpath::Error>(())
/// ```
///
/// # Errors
/// If the condition cannot be read, is undefined at a point, or is not linear on a board of over 10^9 points.
pub fn keep(board: Board, condition: &str) -> Result<Board> {
    let (domain, condition) = Domain::region(condition)?;
    let setting = Setting::new(&domain, Purpose::Value);
    Evaluator::new(&setting, Limits::detect(None, None), None).in_case(&[], |it| it.keep(board, &condition))
}

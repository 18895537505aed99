//! One pass over the sizes of laws that some terms can confirm, the smallest first.

use std::collections::BTreeMap;

use super::algebraic::{Equation, OfDegree};
use super::fitting::{self, Fit};
use super::formula::is_past_limits;
use super::polynomial::PolynomialLaw;
use super::recurrence::{Checked, OfOrder, Recurrence};
use super::report::{LawKind, RuledOut};
use super::terms::Terms;
use crate::algebra::series::{Expanded, Gauge, Stop, Workspace};
use crate::algebra::univariate::Univariate;
use crate::arith::rational::Rational;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::parallel;

/// Constant coefficients have no such limit, since they are found as a rational generating function.
const MAX_ORDER: usize = 32;
const MAX_ALGEBRAIC_DEGREE: usize = 12;
/// A recurrence is not followed beyond terms of so many bits just to search them.
const MAX_CONTINUED_BITS: u64 = 1 << 17;

/// Laws that hold for all the terms, exactly.
#[derive(Clone, Default)]
pub struct Found {
    pub polynomial: Option<PolynomialLaw>,
    pub recurrence: Option<Recurrence>,
    pub equation: Option<Equation>,
}

/// For each order that was tried, the least degree that was not ruled out.
type LeastDegrees = BTreeMap<usize, usize>;

/// What the passes so far have shown. It is whole at every step, so a pass may be stopped at any time.
#[derive(Default)]
pub struct Search {
    pub found: Found,
    /// Where a recurrence failed that held everywhere else.
    pub exceptions: Vec<i64>,
    of_recurrences: LeastDegrees,
    of_equations: LeastDegrees,
}

/// The terms of one pass.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    /// A law is fitted to these, which come first.
    pub fitted: Terms<'a>,
    pub all: Terms<'a>,
    /// The terms before this index need not obey it.
    pub regular_from: i64,
    pub limits: &'a Limits,
}

fn with_room<T>(limits: &Limits, work: impl FnOnce(Workspace) -> Expanded<T>) -> Result<T> {
    let gauge = Gauge::new(*limits, None);
    work(Workspace { terms: 0, gauge: &gauge }).map_err(|(Stop::Refused(error) | Stop::NeedsTerms(error))| {
        error.with_help("give fewer terms, or allow more memory")
    })
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.polynomial.is_none() && self.recurrence.is_none() && self.equation.is_none()
    }

    /// The most spare equations that one of them has in these terms.
    pub fn spare(&self, terms: Terms) -> Option<usize> {
        let Self { polynomial, recurrence, equation } = self;
        let polynomial = polynomial.as_ref().and_then(|it| it.spare(terms));
        let recurrence = recurrence.as_ref().and_then(|it| it.spare(terms));
        polynomial.max(recurrence).max(equation.as_ref().and_then(|it| it.spare(terms)))
    }

    /// Up to so many terms after these.
    pub fn continuation(&self, terms: Terms, count: usize, limits: &Limits) -> Result<Vec<Rational>> {
        match self {
            Self { polynomial: Some(law), .. } => Ok(law.continuation(terms, count)),
            Self { equation: Some(law), .. } => {
                with_room(limits, |room| law.continuation(terms, count, room))
            }
            Self { recurrence, .. } => {
                let unreduced = recurrence.iter().flat_map(|it| it.continuation(terms)).take(count);
                let short = unreduced
                    .take_while(|it| it.numerator.bits().max(it.denominator.bits()) <= MAX_CONTINUED_BITS);
                Ok(short.map_while(|it| it.numerator.over(&it.denominator)).collect())
            }
        }
    }

    /// The one of the lowest order, unless one with constant coefficients has no more numbers in it.
    pub fn simplest_recurrence(&self, terms: Terms) -> Option<Recurrence> {
        let constant = self.equation.as_ref().and_then(|it| constant_recurrence(it, terms));
        let numbers =
            |it: &Recurrence| it.coefficients.iter().map(|it| it.coefficients().len()).sum::<usize>();
        constant.into_iter().chain(self.recurrence.clone()).min_by_key(numbers)
    }
}

/// The denominator of a rational generating function gives its coefficients.
fn constant_recurrence(equation: &Equation, terms: Terms) -> Option<Recurrence> {
    let (_, denominator) = equation.as_quotient()?;
    Recurrence::new(
        denominator.primitive_part().coefficients().iter().cloned().map(Univariate::from).collect(),
        terms,
    )
}

impl Search {
    /// Looks for each kind of law that has not been found, and for a recurrence of a lower order.
    pub fn run(&mut self, pass: Pass) -> Result<()> {
        let Self {
            found: Found { polynomial, recurrence, equation },
            exceptions,
            of_recurrences,
            of_equations,
        } = self;
        if polynomial.is_none() {
            *polynomial = PolynomialLaw::find(pass.fitted, pass.all, pass.regular_from);
        }
        // Beside constant coefficients, only a closed form is of interest.
        let max_order =
            if equation.as_ref().is_some_and(|it| it.as_quotient().is_some()) { 1 } else { MAX_ORDER };
        let max_order = recurrence.as_ref().map_or(max_order, |known| max_order.min(known.order() - 1));
        let for_recurrence = || {
            if let Some(lower) = pass.recurrence(max_order, of_recurrences, exceptions) {
                *recurrence = Some(lower);
            }
        };
        let for_equation = || {
            if equation.is_none() {
                *equation = pass.equation(of_equations)?;
            }
            Ok(())
        };
        let ((), outcome) = parallel::with_threads(pass.limits.threads, || {
            parallel::join(true, for_recurrence, for_equation)
        });
        // Checking an equation takes far more memory and time than any other law, so its refusal spares those found.
        outcome.or_else(
            |error| if is_past_limits(&error) && !self.found.is_empty() { Ok(()) } else { Err(error) },
        )
    }

    pub fn ruled_out(&self) -> Vec<RuledOut> {
        let kinds =
            [(LawKind::Recurrence, &self.of_recurrences), (LawKind::GeneratingFunction, &self.of_equations)];
        let sizes = kinds.into_iter().flat_map(|(kind, degrees)| degrees.iter().map(move |it| (kind, it)));
        sizes
            .filter_map(|(kind, (&order, least))| {
                Some(RuledOut { kind, order, degree: least.checked_sub(1)? })
            })
            .collect()
    }
}

/// If term 20 is mistyped, a recurrence of a higher order fits, whose leading coefficient has the factor n − 20. It passes
/// for one that needs another initial value.
fn hides_an_exception(law: &Recurrence, exceptions: &[i64]) -> bool {
    exceptions.iter().any(|&n| n >= law.start && law.leading().at(n).is_zero())
}

impl Pass<'_> {
    fn recurrence(
        self,
        max_order: usize,
        least_degrees: &mut LeastDegrees,
        exceptions: &mut Vec<i64>,
    ) -> Option<Recurrence> {
        for order in 1..=max_order {
            let ansatz = OfOrder { order, terms: self.fitted, regular_from: self.regular_from };
            match fitting::fit(&ansatz) {
                Fit::RuledOut { least_degree } => drop(least_degrees.insert(order, least_degree)),
                Fit::Polynomials(coefficients) => match ansatz.check(coefficients, self.all) {
                    Checked::Holds(law) if !hides_an_exception(&law, exceptions) => return Some(law),
                    Checked::FailsAt(indices) if exceptions.is_empty() => *exceptions = indices,
                    _ => {}
                },
            }
        }
        None
    }

    /// The first equation that fits is the only one worth checking, since any other is a multiple of it.
    fn equation(self, least_degrees: &mut LeastDegrees) -> Result<Option<Equation>> {
        // Where the terms start matters: A = x·(1 + A)^5 has degree 1 in x, and the equation of A/x has degree 5.
        let shapes = (2..=MAX_ALGEBRAIC_DEGREE).flat_map(|degree| [(degree, 0), (degree, 1)]);
        for (degree, valuation) in [(1, 0)].into_iter().chain(shapes) {
            let ansatz = OfDegree { degree, terms: self.fitted.significant(), valuation };
            match fitting::fit(&ansatz) {
                Fit::RuledOut { least_degree } => {
                    least_degrees.extend((valuation == 0).then_some((degree, least_degree)))
                }
                Fit::Polynomials(coefficients) => {
                    let equation = with_room(self.limits, |room| ansatz.check(coefficients, self.all, room))?;
                    return Ok(equation.filter(|it| self.is_regular(it)));
                }
            }
        }
        Ok(None)
    }

    /// A long numerator can stand for any first terms, and is no law of theirs.
    fn is_regular(self, equation: &Equation) -> bool {
        equation.as_quotient().is_none_or(|(numerator, denominator)| {
            let exceptional = (numerator.degree() + 1).saturating_sub(denominator.degree());
            self.all.significant().first + exceptional as i64 <= self.regular_from
        })
    }
}

//! `mod(...)` in residues, with exactly the value that reducing at the end would give.
//!
//! A part has a residue only if it is defined and its denominator is coprime to the modulus. Whatever has none, or
//! divides by something with no inverse, is computed exactly.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Evaluator, Invocation, Purpose, address};
use crate::arith::power::by_squaring;
use crate::arith::rational::Rational::{self, Word};
use crate::expr::functions::Remainder;
use crate::expr::functions::budget::{empty_fold, integer};
use crate::expr::functions::residues::Modulo;
use crate::expr::functions::special;
use crate::expr::operators::Operator;
use crate::expr::syntax::{Expr, Fold, Kind};
use crate::support::error::{Error, Result};
use crate::support::remedy::Remedy;

/// A shorter binomial is computed in full: for a value since that is quicker, and for a claim so that checking
/// Lucas's theorem does not assume it.
const EXACT_BITS_FOR_A_VALUE: f64 = 64.0;
const EXACT_BITS_FOR_A_CLAIM: f64 = 1e5;
/// After so many moduli, as in mod(a(n), n), the exact values of a function serve them all for less than residues do.
const FEW_MODULI: usize = 3;

fn inverse(unit: &Rational, modulo: &Modulo) -> Option<Rational> {
    match modulo.in_words() {
        Some(modulus) => Some(Word(modulus.try_inverse(unit.residue(&modulus)?)? as i64)),
        None => special::residue(&unit.reciprocal()?, &modulo.size).map(Rational::from),
    }
}

/// The `mod` that a call of a user's function is inside. Two are the same if they give the same residues.
#[derive(Clone)]
pub struct Reduction {
    pub modulo: Arc<Modulo>,
    pub must_be_whole: bool,
}

impl Reduction {
    fn key(&self) -> (&BigUint, bool) {
        (&self.modulo.size, self.must_be_whole)
    }
}

impl PartialEq for Reduction {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Reduction {}

impl PartialOrd for Reduction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Reduction {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Reduction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// What one `mod` leaves for the next.
#[derive(Default)]
pub struct Remainders {
    /// The last modulus, with its factors.
    modulo: Option<Arc<Modulo>>,
    /// The first few different ones.
    moduli: Vec<BigUint>,
    /// The definitions whose exact values proved too long for that.
    too_long: Vec<usize>,
    /// Whether the one in hand refuses a fraction. A residue would hide that, so nothing is divided in residues.
    must_be_whole: bool,
    /// How many are being evaluated, one inside another.
    nesting: usize,
    /// How often a part has been evaluated again, exactly, after it proved to have no residue.
    retries: u64,
    /// The last value of each inner `mod` that had such a part, by its address. Without these every level of
    /// mod(mod(···/2, 2)/2, 2) would evaluate the next one twice.
    retried: HashMap<usize, Retried>,
}

impl Remainders {
    /// Whether a `mod` is being evaluated.
    pub fn is_inside_one(&self) -> bool {
        self.nesting > 0
    }

    /// Outside a `mod`, turns the advice to use a modulus into `mod(..., M)`, since not every command has an option for
    /// that. Inside one it drops the advice, and [`suggest_smaller_modulus`] gives its own where that would help.
    pub fn reword_modulus_advice(&self, error: Error) -> Error {
        if !error.remedies().contains(&Remedy::Modulus) {
            return error;
        }
        let own = (!self.is_inside_one()).then_some(Remedy::ModFunction);
        let reworded = |it: &Remedy| if *it == Remedy::Modulus { own.clone() } else { Some(it.clone()) };
        let remedies: Vec<Remedy> = error.remedies().iter().filter_map(reworded).collect();
        error.with_remedies(remedies)
    }
}

/// Boards and walks are counted in residues only for a modulus below 2^63. If one is too large under a longer modulus,
/// this advises a smaller modulus.
fn suggest_smaller_modulus(error: Error, modulo: &Modulo) -> Error {
    let is_too_large =
        error.remedies().iter().any(|it| matches!(it, Remedy::SmallerBoard | Remedy::ShorterWalks));
    if !is_too_large || modulo.in_words().is_some() || error.remedies().contains(&Remedy::SmallerModulus) {
        return error;
    }
    let remedies = [&[Remedy::SmallerModulus], error.remedies()].concat();
    error.with_remedies(remedies)
}

struct Retried {
    /// The variables that were in scope, apart from those of the case.
    locals: Vec<Rational>,
    value: Rational,
}

impl<'a> Evaluator<'a> {
    pub(super) fn remainder(
        &mut self,
        sense: Remainder,
        value: &'a Expr,
        modulus: &'a Expr,
    ) -> Result<Rational> {
        let site = address(value);
        if self.remainders.nesting == 0 {
            self.remainders.retried.clear();
        } else if let Some(known) = self.remainders.retried.get(&site)
            && known.locals.iter().eq(self.locals())
        {
            return Ok(known.value.clone());
        }
        let retries_before = self.remainders.retries;
        self.remainders.nesting += 1;
        let outer = std::mem::replace(&mut self.remainders.must_be_whole, sense != Remainder::ByInverse);
        let result = self.fresh_remainder(sense, value, modulus);
        self.remainders.must_be_whole = outer;
        self.remainders.nesting -= 1;
        let value = result?;
        sense.admit_result(&value)?;
        if self.remainders.nesting > 0 && self.remainders.retries > retries_before {
            let retried = Retried { locals: self.locals().cloned().collect(), value: value.clone() };
            self.remainders.retried.insert(site, retried);
        }
        Ok(value)
    }

    fn locals(&self) -> impl Iterator<Item = &Rational> {
        self.scope[self.frame..].iter().map(|(_, value)| value)
    }

    fn fresh_remainder(&mut self, sense: Remainder, value: &'a Expr, modulus: &'a Expr) -> Result<Rational> {
        let by = self.value(modulus)?;
        let size = special::modulus(&by)?;
        if self.setting.purpose == Purpose::Catalogue || size == BigUint::ONE {
            let value = self.value_beside(&by, value)?;
            sense.admit_dividend(&value)?;
            return special::modulo(&value, &by);
        }
        let exact_bits = if self.setting.purpose == Purpose::Value {
            EXACT_BITS_FOR_A_VALUE
        } else {
            EXACT_BITS_FOR_A_CLAIM
        };
        if self.remainders.moduli.len() <= FEW_MODULI && !self.remainders.moduli.contains(&size) {
            self.remainders.moduli.push(size.clone());
        }
        let modulo = self.remainders.modulo.take().filter(|it| it.size == size);
        let modulo =
            modulo.unwrap_or_else(|| Arc::new(Modulo::new(size, self.setting.tables.clone(), exact_bits)));
        self.budget.admit(2.0 * by.bits() as f64)?;
        let result = self.residue_or_value(value, &modulo)?;
        self.remainders.modulo = Some(modulo);
        sense.admit_dividend(&result)?;
        special::modulo(&result, &by)
    }

    /// The exact value of a call that is inside a `mod`, if there have been many moduli and it is short.
    pub(super) fn value_for_all_moduli(&mut self, call: &Invocation) -> Result<Option<Rational>> {
        let Remainders { moduli, too_long, .. } = &self.remainders;
        if moduli.len() <= FEW_MODULI || too_long.contains(&call.definition) {
            return Ok(None);
        }
        let value = self.if_short(|this| this.exact_value(call))?;
        self.remainders.too_long.extend(value.is_none().then_some(call.definition));
        Ok(value)
    }

    /// The body of a call that is inside a `mod`: its residue, or else its value.
    pub(super) fn congruent(&mut self, body: &'a Expr, reduction: &Reduction) -> Result<Rational> {
        // A call that was postponed is made outside its `mod`.
        let outer = std::mem::replace(&mut self.remainders.must_be_whole, reduction.must_be_whole);
        let value = self.residue_or_value(body, &reduction.modulo);
        self.remainders.must_be_whole = outer;
        value.map(|value| if value.is_integer() { reduction.modulo.reduce(value) } else { value })
    }

    /// The residue where it can be found without the value, and otherwise the value.
    fn residue_or_value(&mut self, expr: &'a Expr, modulo: &Arc<Modulo>) -> Result<Rational> {
        self.depth += 1;
        let residue = self.reduced(expr, modulo);
        self.depth -= 1;
        if let Some(residue) = residue.map_err(|error| self.located(error, expr))? {
            return Ok(residue);
        }
        self.remainders.retries += 1;
        self.value(expr)
    }

    pub(super) fn residue(&mut self, expr: &'a Expr, modulo: &Arc<Modulo>) -> Result<Option<Rational>> {
        let value = self.residue_or_value(expr, modulo)?;
        Ok(if value.is_integer() {
            Some(modulo.reduce(value))
        } else if self.remainders.must_be_whole {
            None
        } else {
            special::residue(&value, &modulo.size).map(Rational::from)
        })
    }

    /// A number that is congruent to the value; or `None` if some part proves to have no residue.
    ///
    /// `sequences::sites` follows the same parts, to know under which modulus each `paths` or `walks` will be asked for.
    fn reduced(&mut self, expr: &'a Expr, modulo: &Arc<Modulo>) -> Result<Option<Rational>> {
        match &expr.kind {
            Kind::Negated(operand) => Ok(self.residue(operand, modulo)?.map(|it| -it)),
            Kind::Chain(first, rest) => {
                let mut result = self.residue(first, modulo)?;
                for (operator, operand) in rest {
                    let Some(left) = result else { break };
                    result = self.operate(left, *operator, operand, modulo)?;
                }
                Ok(result)
            }
            Kind::Call(function, arguments) if let Some(residue) = function.residue() => {
                let values = self.values(arguments)?;
                match residue(modulo, &self.budget, &values)? {
                    None => self.apply(*function, arguments, &values).map(Some),
                    found => Ok(found),
                }
            }
            Kind::Fold(fold) => self.reduced_fold(fold, modulo),
            Kind::If(choice) => {
                self.holds(&choice.condition).and_then(|holds| self.residue(choice.branch(holds), modulo))
            }
            Kind::Paths(goal, features) => self
                .reduced_paths(goal, features, modulo)
                .map(Some)
                .map_err(|error| suggest_smaller_modulus(error, modulo)),
            Kind::Walks(walks) => self
                .walks(walks, modulo.in_words().map(|it| it.value()))
                .map(Some)
                .map_err(|error| suggest_smaller_modulus(error, modulo)),
            Kind::Defined(index, arguments) => {
                let reduction =
                    Reduction { modulo: modulo.clone(), must_be_whole: self.remainders.must_be_whole };
                self.defined(*index, arguments, Some(reduction)).map(Some)
            }
            Kind::Coefficient(coefficient) => self
                .coefficient(coefficient, modulo.in_words().filter(|_| !self.remainders.must_be_whole))
                .map(Some),
            Kind::Number(_) | Kind::Variable(_) | Kind::Call(..) | Kind::Solution(_) => {
                self.value(expr).map(Some)
            }
        }
    }

    fn operate(
        &mut self,
        left: Rational,
        operator: Operator,
        operand: &'a Expr,
        modulo: &Arc<Modulo>,
    ) -> Result<Option<Rational>> {
        if operator == Operator::Power {
            return self.reduced_power(left, operand, modulo);
        }
        if operator == Operator::Over && self.remainders.must_be_whole {
            return Ok(None);
        }
        let result = self.residue(operand, modulo)?.and_then(|right| match operator {
            Operator::Plus => Some(left + &right),
            Operator::Minus => Some(left - &right),
            Operator::Times => Some(modulo.times(&left, &right)),
            _ => Some(modulo.times(&left, &inverse(&right, modulo)?)),
        });
        Ok(result.map(|it| modulo.reduce(it)))
    }

    fn reduced_power(
        &mut self,
        base: Rational,
        exponent: &'a Expr,
        modulo: &Arc<Modulo>,
    ) -> Result<Option<Rational>> {
        /// A product of residues, for each of their bits.
        const SECONDS_PER_BIT: f64 = 2e-9;
        let exponent = self.value(exponent)?;
        let steps = integer(&exponent, "an exponent")?.numerator();
        if exponent.is_negative() && self.remainders.must_be_whole {
            return Ok(None);
        }
        if let (Some(modulus), &Word(base), &Word(steps @ 0..)) = (modulo.in_words(), &base, &exponent) {
            self.budget.check_deadline()?;
            return Ok(Some(Word(modulus.pow(base as u64, steps as u64) as i64)));
        }
        self.budget.admit_time(
            "this power's remainder",
            steps.bits() as f64 * modulo.size.bits() as f64 * SECONDS_PER_BIT,
        )?;
        let square = |power: Result<Rational>| {
            let power = power?;
            self.budget.check_deadline()?;
            Ok(modulo.reduce(&power * &power))
        };
        let times_base = |power: Result<Rational>| Ok(modulo.reduce(&power? * &base));
        let power = by_squaring(steps.magnitude(), Ok(modulo.reduce(base.clone())), square, times_base);
        let power = power.unwrap_or(Ok(Word(1)))?;
        Ok(if exponent.is_negative() { inverse(&power, modulo) } else { Some(power) })
    }

    fn reduced_fold(&mut self, fold: &'a Fold, modulo: &Arc<Modulo>) -> Result<Option<Rational>> {
        let (mut index, count) = self.admitted_span(fold)?;
        let meter = self.take_meter();
        if fold.operator == Operator::Plus
            && !self.remainders.must_be_whole
            && let Some(sum) = self.fast_residue_sum(fold, &index, count, modulo, meter)?
        {
            return Ok(Some(sum));
        }
        let meter = meter.part(1.0 / count as f64);
        let mut total = empty_fold(fold.operator);
        for _ in 0..count {
            self.go_on()?;
            let next = self.with_index(fold, index.clone(), |this| {
                this.operate(total, fold.operator, &fold.term, modulo)
            })?;
            let Some(next) = next else { return Ok(None) };
            total = next;
            index += &Word(1);
            meter.finish();
        }
        Ok(Some(total))
    }
}

//! Walks a tree, for one case at a time. This file has the state and the arithmetic; its siblings have the long steps.

mod boards;
mod body;
mod coefficients;
mod definitions;
mod expansion;
mod fast_sums;
mod folds;
mod leaps;
mod linear;
mod lookback;
mod partial;
mod remainders;
mod setting;
mod term_ratio;
mod tracks;
mod walks;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use smallvec::SmallVec;

use self::coefficients::SeriesMemory;
pub use self::coefficients::{FAR_INDEX, SharedSeries};
use self::remainders::{Reduction, Remainders};
pub use self::setting::{Purpose, Setting, SweptKey};
use self::tracks::Tracks;
use super::functions::budget::Budget;
use super::functions::of_series::outside_a_series;
use super::functions::{Binomials, Call, Function, special};
use super::operators::Operator;
use super::syntax::{Condition, Expr, Kind, Power, Set};
use crate::arith::rational::Rational::{self, Word};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::support::progress::Meter;

/// A case's place in line. Once an earlier case has ended the run, a long sum need not be finished.
#[derive(Default)]
pub struct Turn {
    pub case: usize,
    pub last_wanted: Arc<AtomicUsize>,
}

impl Turn {
    pub fn is_wanted(&self) -> bool {
        self.case <= self.last_wanted.load(Ordering::Relaxed)
    }
}

/// A call of one of the user's functions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Invocation {
    definition: usize,
    arguments: SmallVec<[Rational; 2]>,
    /// With one, any number that is congruent to the value will do.
    reduction: Option<Reduction>,
}

pub struct Evaluator<'a> {
    setting: &'a Setting<'a>,
    budget: Budget,
    binomials: Binomials,
    /// The variables, the outermost first. After an error it still holds those of the failing term.
    scope: Vec<(&'a str, Rational)>,
    /// How many of those are the case's, and where those of the definition in hand start.
    globals: usize,
    frame: usize,
    /// The nodes that are being evaluated, one inside another.
    depth: usize,
    memory: HashMap<Invocation, Rational>,
    /// The same for residues of functions that are not recursive. It is emptied often.
    recent: HashMap<Invocation, Rational>,
    tracks: Tracks,
    /// Of `memory` and `tracks`.
    memory_bits: u64,
    /// The variables of the case, if what is remembered depends on them.
    memory_case: Option<Vec<Rational>>,
    /// A call that is too deep to make now. It travels up with an error, to be made from the top.
    postponed: Option<Invocation>,
    /// Whether the last error was a term beyond a b-file.
    lacks_term: bool,
    remainders: Remainders,
    /// By the [`address`] of a coefficient.
    series: HashMap<usize, SeriesMemory>,
    pub turn: Turn,
    /// For the first long step, when a run has only one case to report on.
    meter: Option<Meter<'a>>,
}

/// How far the scope reached at some moment.
#[derive(Clone, Copy)]
struct ScopeMark {
    length: usize,
    frame: usize,
}

/// `at n=3, k=1`.
pub fn place(bindings: &[(impl Display, impl std::borrow::Borrow<Rational>)]) -> String {
    let bindings: Vec<_> =
        bindings.iter().map(|(name, value)| format!("{name}={}", value.borrow().abbreviated())).collect();
    format!("at {}", bindings.join(", "))
}

/// Tells one node from another, for as long as the tree lives.
pub fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

impl AsMut<Budget> for Evaluator<'_> {
    fn as_mut(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(setting: &'a Setting<'a>, limits: Limits, meter: Option<Meter<'a>>) -> Self {
        Self {
            setting,
            budget: Budget::new(limits, setting.deadline),
            binomials: Binomials::new(setting.purpose != Purpose::Catalogue),
            scope: Vec::new(),
            globals: 0,
            frame: 0,
            depth: 0,
            memory: HashMap::new(),
            recent: HashMap::new(),
            tracks: Tracks::default(),
            memory_bits: 0,
            memory_case: setting.domain.has_definitions_that_vary().then(Vec::new),
            postponed: None,
            lacks_term: false,
            remainders: Remainders::default(),
            series: HashMap::new(),
            turn: Turn::default(),
            meter,
        }
    }

    /// Gives the first variables their values, and runs `work`. An error names the case.
    pub fn in_case<T>(
        &mut self,
        values: &[Rational],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.forget_other_cases(values);
        self.budget.held_bits = self.memory_bits;
        (self.globals, self.frame, self.depth, self.lacks_term) = (values.len(), values.len(), 0, false);
        self.scope.clear();
        self.scope.extend(
            self.setting.domain.names.variables.iter().map(String::as_str).zip(values.iter().cloned()),
        );
        work(self).map_err(|error| {
            // Of a definition's calls, only the last is named.
            self.scope.drain(self.globals..self.frame.min(self.scope.len()));
            self.scope.retain(|(name, _)| !name.is_empty());
            if self.scope.is_empty() { error } else { error.about(place(&self.scope)) }
        })
    }

    /// As [`Self::in_case`], but `None` for a case that the conditions or the b-files leave out.
    pub fn if_wanted<T>(
        &mut self,
        values: &[Rational],
        work: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let filter = &self.setting.domain.filter;
        let wanted = |this: &mut Self| if this.holds(filter)? { work(this) } else { Ok(None) };
        self.in_case(values, |this| this.within_files(wanted)).map(Option::flatten)
    }

    /// As [`Self::if_wanted`], at each sample of one case until the work breaks. `None` if all are left out.
    pub fn at_each_sample<'v, B, C>(
        &mut self,
        samples: impl Iterator<Item = Cow<'v, [Rational]>>,
        work: impl Fn(&mut Self) -> Result<Option<ControlFlow<B, C>>>,
    ) -> Result<Option<ControlFlow<B, C>>> {
        let mut result = None;
        for sample in samples {
            match self.if_wanted(&sample, &work)? {
                found @ Some(ControlFlow::Break(_)) => return Ok(found),
                held => result = held.or(result),
            }
        }
        Ok(result)
    }

    /// `None` if the range is left to a b-file, and the work needs a term that the file lacks.
    pub fn within_files<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match work(self) {
            Err(_) if self.lacks_term && self.setting.domain.runs_over_file => {
                self.scope.truncate(self.globals);
                (self.frame, self.depth, self.lacks_term) = (self.globals, 0, false);
                self.setting.beyond_files.fetch_add(1, Ordering::Relaxed);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// The variables of the case, with their values.
    pub fn bindings(&self) -> &[(&'a str, Rational)] {
        &self.scope[..self.globals]
    }

    fn scope_mark(&self) -> ScopeMark {
        ScopeMark { length: self.scope.len(), frame: self.frame }
    }

    /// An error leaves the scope as it was at the failing term. Work that goes on after one must put it back.
    fn restore_scope(&mut self, ScopeMark { length, frame }: ScopeMark) {
        self.scope.truncate(length);
        self.frame = frame;
    }

    /// The level that the next variable will have.
    fn level(&self) -> usize {
        self.globals + self.scope.len() - self.frame
    }

    /// The run's meter for the first long step that asks, and none for any later one.
    fn take_meter(&mut self) -> Meter<'a> {
        self.meter.take().unwrap_or(Meter::NONE)
    }

    /// Points an error at an expression, unless it only carries a postponed call to the top.
    fn located(&self, error: Error, expr: &Expr) -> Error {
        if self.postponed.is_some() { error } else { expr.span.locate(error) }
    }

    /// Fails once the case is no longer wanted, or its time is up.
    fn go_on(&self) -> Result<()> {
        if !self.turn.is_wanted() {
            return Err(Error::new(ErrorKind::Time, "this case is no longer wanted"));
        }
        self.budget.check_deadline()
    }

    #[inline]
    pub fn value(&mut self, expr: &'a Expr) -> Result<Rational> {
        match expr.kind {
            Kind::Number(ref number) => Ok(number.clone()),
            Kind::Variable(level) if level < self.globals => Ok(self.scope[level].1.clone()),
            Kind::Variable(level) => Ok(self.scope[level - self.globals + self.frame].1.clone()),
            _ => {
                self.depth += 1;
                let value = self.compound(expr);
                self.depth -= 1;
                value.map_err(|error| self.located(error, expr))
            }
        }
    }

    fn compound(&mut self, expr: &'a Expr) -> Result<Rational> {
        match &expr.kind {
            Kind::Number(_) | Kind::Variable(_) => self.value(expr),
            Kind::Negated(operand) => Ok(-self.value(operand)?),
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, operand)| {
                    let right = self.beside(left.bits(), |this| match (operator, &left) {
                        (Operator::Power, Word(-1..=1)) => this.value(operand),
                        (Operator::Power, _) => this.word_sized(operand),
                        _ => this.value(operand),
                    })?;
                    self.budget.apply(left, *operator, &right).map_err(|error| operand.span.locate(error))
                })
            }
            Kind::Call(function, arguments) => match &arguments[..] {
                [value, modulus] if let Function::Mod(sense) = *function => {
                    self.remainder(sense, value, modulus)
                }
                _ => self.call(*function, arguments),
            },
            Kind::Defined(index, arguments) => self.defined(*index, arguments, None),
            Kind::Fold(fold) => self.fold(fold),
            Kind::If(choice) => {
                self.holds(&choice.condition).and_then(|holds| self.value(choice.branch(holds)))
            }
            Kind::Paths(goal, features) => self.paths(goal, features, None),
            Kind::Walks(walks) => self.walks(walks, None),
            Kind::Coefficient(coefficient) => self.coefficient(coefficient, None),
            Kind::Solution(_) => Err(outside_a_series("solve")),
        }
    }

    /// Work that must share memory with earlier values of `held_bits`.
    #[inline]
    fn beside<T>(&mut self, held_bits: u64, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.held_bits += held_bits;
        let result = work(self);
        self.budget.held_bits -= held_bits;
        result
    }

    /// Work that may take only so many bytes beyond what is held already.
    fn with_spare_bytes<T>(&mut self, bytes: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let memory = self.budget.limits.memory;
        self.budget.limits.memory = memory.min(self.budget.held_bits as f64 / 8.0 + bytes);
        let result = work(self);
        self.budget.limits.memory = memory;
        result
    }

    /// A value that is too large for its use if it is beyond a word, as an exponent is. So a tower such as 9^9^9^9
    /// is refused at once, and not after 9^9^9 has been multiplied out.
    fn word_sized(&mut self, expr: &'a Expr) -> Result<Rational> {
        if let Some(Power { base, exponent }) = expr.as_power() {
            let base = self.value(base)?;
            let exponent =
                if matches!(base, Word(-1..=1)) { self.value(exponent) } else { self.word_sized(exponent) }?;
            if base.is_integer() && base > Word(1) {
                self.refuse_beyond_a_word(&exponent)?;
            }
            return self.budget.apply(base, Operator::Power, &exponent);
        }
        if let Some([n]) = expr.arguments_of(Function::Factorial) {
            let n = self.word_sized(n)?;
            self.refuse_beyond_a_word(&n)?;
            return special::factorial(&self.budget, &n);
        }
        self.value(expr)
    }

    /// A product of so many factors of at least 2 is beyond a word if there are over 64 of them.
    fn refuse_beyond_a_word(&self, factors: &Rational) -> Result<()> {
        let is_beyond = factors.is_integer() && *factors > Word(u64::BITS.into());
        self.budget.admit(if is_beyond { f64::INFINITY } else { 0.0 })
    }

    fn values(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Rational>> {
        let (mut values, mut held) = (Vec::new(), 0);
        for expr in exprs {
            let value = self.beside(held, |this| this.value(expr))?;
            held += value.bits();
            values.push(value);
        }
        Ok(values)
    }

    fn call(&mut self, function: Function, arguments: &'a [Expr]) -> Result<Rational> {
        let apply = |this: &mut Self, values: &[Rational]| this.apply(function, arguments, values);
        match arguments {
            [only] if function.is_steep() => self.word_sized(only).and_then(|only| apply(self, &[only])),
            [first, second] => self.pair(first, second).and_then(|pair| apply(self, &pair)),
            _ => self.values(arguments).and_then(|values| apply(self, &values)),
        }
    }

    /// A function at the `values` of these arguments.
    fn apply(&mut self, function: Function, arguments: &[Expr], values: &[Rational]) -> Result<Rational> {
        let site = address(&arguments[0]);
        function.value(Call { budget: &mut self.budget, binomials: &mut self.binomials, site }, values)
    }

    fn pair(&mut self, first: &'a Expr, second: &'a Expr) -> Result<[Rational; 2]> {
        let first = self.value(first)?;
        let second = self.value_beside(&first, second)?;
        Ok([first, second])
    }

    pub fn value_beside(&mut self, held: &Rational, expr: &'a Expr) -> Result<Rational> {
        self.beside(held.bits(), |this| this.value(expr))
    }

    /// Ordering fractions multiplies them.
    pub fn order(&self, left: &Rational, right: &Rational) -> Result<std::cmp::Ordering> {
        if !left.is_integer() || !right.is_integer() {
            self.budget.admit((left.bits() + right.bits()) as f64)?;
        }
        Ok(left.cmp(right))
    }

    fn any_is(&mut self, parts: &'a [Condition], wanted: bool) -> Result<bool> {
        for part in parts {
            if self.holds(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Later parts are not evaluated once the answer is known, so `n != 0 and 1/n < 1` is safe.
    pub fn holds(&mut self, condition: &'a Condition) -> Result<bool> {
        match condition {
            Condition::All(parts) => self.any_is(parts, false).map(|has_failed| !has_failed),
            Condition::Any(parts) => self.any_is(parts, true),
            Condition::Not(inner) => Ok(!self.holds(inner)?),
            Condition::Compare(it) => {
                let [left, right] = self.pair(&it.left, &it.right)?;
                Ok(it.relation.holds(self.order(&left, &right)?))
            }
            Condition::In(number, set) => Ok(self.value(number)?.is_integer() || *set == Set::Numbers),
            Condition::Prime(number) => {
                self.value(number).and_then(|number| special::is_prime(&self.budget, &number))
            }
        }
    }
}

#[cfg(test)]
mod recursion_tests;
#[cfg(test)]
mod tests;

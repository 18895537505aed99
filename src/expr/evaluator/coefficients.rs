//! `[x^n] F`: how many terms F is expanded to, and what is kept for the next n.

use std::time::{Duration, Instant};

use super::expansion::Expansion;
use super::lookback::MAX_INDEX;
use super::{Evaluator, address};
use crate::algebra::series::{
    Expanded, Gauge, Order, PowerSeries, Stop, SurdRecurrence, Truncated, Workspace,
};
use crate::arith::modulus::Modulus;
use crate::arith::rational::Rational;
use crate::expr::functions::budget::{integer, undefined};
use crate::expr::syntax::{Coefficient, Kind};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The first pass keeps at most so many terms. It shows how many cancel.
const FIRST_TERMS: usize = 24;
/// A later pass keeps this many times more than the last, and shows what the final one will take.
const GROWTH: usize = 8;
/// No size is foretold from fewer terms.
const TELLING_TERMS: usize = 128;
/// A divisor is refused if it is still 0 with so many terms, or once it has been for so long.
const MAX_LOST_TERMS: usize = 1000;
const LOST_PATIENCE: Duration = Duration::from_secs(1);
/// From this index on, a coefficient may be reached by its recurrence.
pub const FAR_INDEX: i64 = 3000;
/// After so many leaps in one series, expanding it is likely to be quicker.
const FEW_LEAPS: u32 = 8;

/// What one expansion found for all the cases.
pub enum SharedSeries {
    Known(Truncated),
    /// The cases go up to this index, which is out of reach.
    TooLong(i64),
}

/// What an evaluator keeps of one series.
#[derive(Default)]
pub struct SeriesMemory {
    /// The values that the series depends on.
    parameters: Vec<Rational>,
    known: Option<Known>,
    /// Where the last leap in residues ended.
    position: Option<(u64, SurdRecurrence)>,
    leaps: u32,
}

pub struct Known {
    pub series: Truncated,
    /// Why it cannot be expanded further, if it cannot.
    limit: Option<Limit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Limit {
    EndOfFile,
    /// It has an O(x^k).
    Stated,
}

/// A way to a coefficient that may fail, with no harm done.
enum Way {
    /// By a surd's recurrence.
    Leap,
    ExpandTo(i64),
}

impl<'a> Evaluator<'a> {
    pub fn index_of(&mut self, coefficient: &'a Coefficient) -> Result<i64> {
        let index = self.word_sized(&coefficient.index)?;
        let index = integer(&index, "the power in `[x^n]`")?
            .word()
            .filter(|it| (-MAX_INDEX..=MAX_INDEX).contains(it));
        index
            .ok_or_else(|| Error::input("the power in `[x^n]` is beyond 2^61").with_help("use a lower power"))
    }

    /// With a modulus, any number that is congruent to the coefficient will do.
    pub(super) fn coefficient(
        &mut self,
        coefficient: &'a Coefficient,
        modulus: Option<Modulus>,
    ) -> Result<Rational> {
        let (index, site) = (self.index_of(coefficient)?, address(coefficient));
        match self.setting.series.get(&site) {
            Some(SharedSeries::Known(series)) if let Some(value) = series.coefficient(index) => {
                return Ok(value);
            }
            // This repeats the refusal, which is quick.
            Some(&SharedSeries::TooLong(highest)) => drop(self.expand(coefficient, highest)?),
            _ => {}
        }
        let parameters = self.parameters_of(coefficient)?;
        let memory = self.series.remove(&site).filter(|it| it.parameters == parameters);
        let mut memory = memory.unwrap_or(SeriesMemory { parameters, ..SeriesMemory::default() });
        let value = self.remembered_coefficient(coefficient, index, modulus, &mut memory);
        self.series.insert(site, memory);
        value
    }

    fn parameters_of(&mut self, coefficient: &'a Coefficient) -> Result<Vec<Rational>> {
        let (level, mut variables, mut has_call) = (self.level(), Vec::new(), false);
        coefficient.series.contains(&mut |it| {
            variables.extend(matches!(it.kind, Kind::Variable(own) if own < level).then_some(it));
            has_call |= matches!(it.kind, Kind::Defined(..));
            false
        });
        let of_calls = self.memory_case.iter().filter(|_| has_call).flatten().cloned().collect();
        Ok([self.values(variables)?, of_calls].concat())
    }

    fn remembered_coefficient(
        &mut self,
        coefficient: &'a Coefficient,
        index: i64,
        modulus: Option<Modulus>,
        memory: &mut SeriesMemory,
    ) -> Result<Rational> {
        if let Some(known) = &memory.known
            && (known.limit.is_some() || Order::Below(index) < known.series.order())
        {
            return self.read_off(known, index);
        }
        let doubled = memory
            .known
            .as_ref()
            .map_or(0, |it| 2 * it.series.order().terms_from(0, MAX_INDEX as usize) as i64);
        // Doubling what is known keeps the total cost of many cases near that of the last expansion.
        let ahead = Way::ExpandTo(doubled.max(index));
        let is_lone = memory.leaps < FEW_LEAPS && (modulus.is_some() || doubled <= index);
        let shortcuts = match (index >= FAR_INDEX, is_lone) {
            (true, true) => vec![Way::Leap, ahead],
            // Many cases share an expansion. If that is too large, they leap after all.
            (true, false) => vec![ahead, Way::Leap],
            (false, _) => vec![ahead],
        };
        for way in shortcuts {
            match way {
                Way::Leap if let Some(value) = self.by_recurrence(coefficient, index, modulus, memory)? => {
                    return Ok(value);
                }
                Way::ExpandTo(end)
                    if (end > index || !is_lone)
                        && let Some(known) = self.attempt(|it| it.expand(coefficient, end))? =>
                {
                    return self.read_off(memory.known.insert(known), index);
                }
                _ => {}
            }
        }
        let known = self.expand(coefficient, index)?;
        self.read_off(memory.known.insert(known), index)
    }

    fn read_off(&mut self, known: &Known, index: i64) -> Result<Rational> {
        known.series.coefficient(index).ok_or_else(|| {
            self.lacks_term = known.limit == Some(Limit::EndOfFile);
            let source = if self.lacks_term { "the b-file's terms" } else { "the terms before its O(...)" };
            undefined(format!("{source} do not decide the coefficient of the power {index}"))
        })
    }

    /// A far coefficient of a surd. `None` for any other series, and where expanding it is the better way.
    fn by_recurrence(
        &mut self,
        coefficient: &'a Coefficient,
        index: i64,
        modulus: Option<Modulus>,
        memory: &mut SeriesMemory,
    ) -> Result<Option<Rational>> {
        let goes_on = |(own, it): &(u64, SurdRecurrence)| {
            modulus.is_some_and(|it| it.value() == *own) && it.step + it.shift <= index
        };
        let state = match memory.position.take().filter(goes_on) {
            Some((_, state)) => state,
            None => {
                let Some(state) = self.surd_recurrence(coefficient)? else { return Ok(None) };
                memory.leaps += 1;
                state
            }
        };
        let steps = state.step..index - state.shift;
        let is_whole = state.vector.iter().all(Rational::is_integer);
        let is_worthwhile = steps.start <= steps.end
            && (self.steps_worth_a_leap(&state.recurrence, steps.clone(), modulus, 0.0, is_whole)?.is_some()
                || modulus.is_some());
        if !is_worthwhile {
            return Ok(None);
        }
        let meter = self.take_meter();
        let Some(vector) = state.recurrence.advance(&state.vector, steps.clone(), modulus, meter) else {
            // The residues met a divisor with no inverse.
            return self.by_recurrence(coefficient, index, None, memory);
        };
        let value = vector[0].clone();
        memory.position = modulus.map(|it| (it.value(), SurdRecurrence { step: steps.end, vector, ..state }));
        Ok(Some(value))
    }

    fn surd_recurrence(&mut self, coefficient: &'a Coefficient) -> Result<Option<SurdRecurrence>> {
        let gauge = self.gauge();
        let room = Workspace { terms: FIRST_TERMS, gauge: &gauge };
        let series = self.series_of(coefficient, &mut Expansion::new(room));
        match series.and_then(|it| it.as_surd().map(|surd| surd.recurrence(room)).transpose()) {
            Err(Stop::Refused(error)) => Err(error),
            state => Ok(state.ok().flatten()),
        }
    }

    fn gauge(&self) -> Gauge {
        let limits = self.budget.limits;
        let memory = limits.memory - self.budget.held_bits as f64 / 8.0;
        let gauge = Gauge::new(Limits { memory, ..limits }, self.budget.deadline);
        if self.remainders.is_inside_one() { gauge.before_reducing() } else { gauge }
    }

    /// The series as far as the power `index`, or as far as it can be known. Each pass keeps more terms than the last.
    pub fn expand(&mut self, coefficient: &'a Coefficient, index: i64) -> Result<Known> {
        let mut terms = (index.max(0) as usize + 2).min(FIRST_TERMS);
        let (mut previous, start): (Option<Pass>, _) = (None, Instant::now());
        loop {
            let gauge = self.gauge();
            let (series, met_end_of_file) = match self
                .one_pass(coefficient, Workspace { terms, gauge: &gauge })
            {
                Ok(result) => result,
                Err(Stop::NeedsTerms(_))
                    if terms < TELLING_TERMS || terms < MAX_LOST_TERMS && start.elapsed() < LOST_PATIENCE =>
                {
                    terms = (2 * terms).min(MAX_LOST_TERMS);
                    continue;
                }
                Err(Stop::NeedsTerms(error) | Stop::Refused(error)) => return Err(error),
            };
            let order = match series.order() {
                Order::Below(order) if order <= index => order,
                _ => return Ok(Known { series, limit: None }),
            };
            // Every operation gives more from more terms, so only an O(x^k) or the end of a file holds a series back.
            if previous.as_ref().is_some_and(|it| order <= it.order) {
                return Ok(Known {
                    series,
                    limit: Some(if met_end_of_file { Limit::EndOfFile } else { Limit::Stated }),
                });
            }
            let pass = Pass { terms, order, bits: gauge.longest_bits() };
            let needed = terms.saturating_add((index - order) as usize + 1);
            if terms >= TELLING_TERMS && !met_end_of_file {
                gauge.admit_bytes(gauge.peak_bytes() * pass.growth_to(needed, previous.as_ref()))?;
            }
            // The last step is the dearest, so the one before it is kept well short of it, or is skipped.
            terms = if needed <= 2 * GROWTH * terms { needed } else { (terms * GROWTH).min(needed / GROWTH) };
            previous = Some(pass);
        }
    }

    /// The series, and whether it met the end of a b-file.
    fn one_pass(&mut self, coefficient: &'a Coefficient, room: Workspace) -> Expanded<(Truncated, bool)> {
        let mut expansion = Expansion::new(room);
        let series: PowerSeries = self.series_of(coefficient, &mut expansion)?;
        Ok((series.into_truncated(room)?, expansion.met_end_of_file))
    }
}

/// How far one pass came.
struct Pass {
    terms: usize,
    order: i64,
    /// Of its longest coefficient.
    bits: f64,
}

impl Pass {
    /// How many times more memory a pass with so many terms will take. The coefficients' length is taken to grow as a
    /// power of the index, at most the first.
    fn growth_to(&self, terms: usize, previous: Option<&Self>) -> f64 {
        let power_since = |it: &Self| (self.bits / it.bits).ln() / (self.terms as f64 / it.terms as f64).ln();
        (terms as f64 / self.terms as f64).powf(1.0 + previous.map_or(0.0, power_since).clamp(0.0, 1.0))
    }
}

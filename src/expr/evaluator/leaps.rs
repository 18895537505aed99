//! A leap over many terms of a linear system, where that is quicker than stepping through them.

use std::ops::Range;

use super::Evaluator;
use super::linear::{Source, Stepper};
use super::lookback::Lookback;
use super::tracks::{SECONDS_PER_STEP, TrackKey};
use crate::algebra::recurrence::{Lengths, Recurrence};
use crate::arith::modulus::Modulus;
use crate::arith::rational::Rational::{self, Word};
use crate::count::engine::cost::{Cost, WORD_BITS};
use crate::count::engine::recurrences;
use crate::count::tuning::{NANOSECOND, sweep};
use crate::expr::operators::Operator;
use crate::support::error::Result;
use crate::support::remedy::Remedy;

/// Fewer rows than this are stepped through, with no estimate.
const LEAST_ROWS: i64 = 2000;
/// The most terms in a recurrence's vector.
const MAX_SIZE: i64 = 5000;
/// The peak of a leap may be so many times its estimate.
const MEMORY_MARGIN: f64 = 1.5;
/// With too little memory for a leap, stepping that takes longer than this would pass for a hang.
const PATIENCE_SECONDS: f64 = 60.0;
/// Such stepping is refused if it is also this many times slower than the leap.
const MOST_SLOWDOWN: f64 = 30.0;

pub enum Leap {
    Made,
    /// Stepping is the better way, or the only one.
    Declined,
    /// It would divide a residue by a number with no inverse.
    HasNoResidue,
}

impl Evaluator<'_> {
    /// Moves a track to the `last` row or near it. The track must end with whole rows.
    pub(super) fn leap(&mut self, lookback: &Lookback, key: &TrackKey, last: i64) -> Result<Leap> {
        let (track, width, depth) = (self.tracks.track(key), lookback.members.len(), lookback.depth);
        let (now, spare_rows) = (track.next(width).0 - 1, track.kept_rows - depth - 1);
        let keeps_all = last - lookback.first_row(key.class) < track.kept_rows;
        if keeps_all || last - now < LEAST_ROWS || depth.saturating_mul(width as i64) > MAX_SIZE {
            return Ok(Leap::Declined);
        }
        let stepper =
            lookback.linear.as_ref().and_then(|it| it.stepper(key.class, lookback.stride, depth as usize));
        let Some(Stepper { recurrence, sources, poles }) = stepper else { return Ok(Leap::Declined) };
        let terms: Vec<Rational> =
            track.terms.range(track.terms.len() - depth as usize * width..).cloned().collect();
        let is_whole = terms.iter().all(Rational::is_integer);
        let modulus = match &key.reduction {
            None => None,
            Some(it) if it.must_be_whole && !(is_whole && recurrence.denominator().is_one()) => {
                return Ok(Leap::Declined);
            }
            Some(it) if let Some(modulus) = it.modulo.in_words() => Some(modulus),
            Some(_) => return Ok(Leap::Declined),
        };
        // It stops short of the first pole, which a step then meets as the plain way would.
        let end =
            poles.iter().filter_map(|pole| pole.roots_in(now..last).first().copied()).fold(last, i64::min);
        let held_bits = terms.iter().map(Rational::bits).max().unwrap_or(0) as f64;
        let Some(affordable_rows) =
            self.steps_worth_a_leap(&recurrence, now..end, modulus, held_bits, is_whole)?
        else {
            return Ok(Leap::Declined);
        };
        // A track that has had to start again, as for a(n) − a(n−5), ends the leap early and steps from there. It
        // then has earlier terms too, and has at most doubled the time.
        let end = end - spare_rows.min(affordable_rows);

        let n = key.class + now * lookback.stride;
        let sources = sources.into_iter().map(|Source { base, degree }| {
            let power = match modulus.zip(u64::try_from(n).ok()) {
                Some((modulus, n)) if let Some(base) = base.residue(&modulus) => {
                    Word(modulus.pow(base, n) as i64)
                }
                _ => self.budget.apply(base, Operator::Power, &Word(n))?,
            };
            Ok(&power * &Word(now).pow(degree as u64))
        });
        let sources: Vec<Rational> = sources.collect::<Result<_>>()?;
        let (skipped, meter) = (sources.len(), self.take_meter());
        let Some(mut vector) = recurrence.advance(&[sources, terms].concat(), now..end, modulus, meter)
        else {
            return Ok(Leap::HasNoResidue);
        };
        self.replace_terms(key, end + 1 - depth, vector.split_off(skipped)).map(|()| Leap::Made)
    }

    /// The rows that could be stepped through in the time of a leap; or `None` if stepping is the better way.
    pub(super) fn steps_worth_a_leap(
        &self,
        recurrence: &Recurrence,
        steps: Range<i64>,
        modulus: Option<Modulus>,
        held_bits: f64,
        is_whole: bool,
    ) -> Result<Option<i64>> {
        let (rows, entries) = ((steps.end - steps.start) as f64, recurrence.entry_count() as f64);
        if rows < LEAST_ROWS as f64 {
            return Ok(None);
        }
        let (cost, row_seconds): (Cost, f64) = if modulus.is_some() {
            (recurrences::residue_cost(recurrence, rows), SECONDS_PER_STEP)
        } else {
            let Lengths { growth, formed } = recurrence.lengths(steps);
            // Fractions may cancel, but only once they have been multiplied out.
            let bits = held_bits + if is_whole { growth } else { growth.max(formed) };
            self.budget.admit(held_bits + growth)?;
            let words = (held_bits + bits) / 2.0 / WORD_BITS;
            (
                recurrences::exact_cost(recurrence, rows, formed, bits),
                SECONDS_PER_STEP + entries * words * sweep::BIG_ADDITION * NANOSECOND,
            )
        };
        let seconds = cost.seconds_on(self.budget.limits.threads);
        let bytes = MEMORY_MARGIN * cost.bytes + self.budget.held_bits as f64 / 8.0;
        let (fits, stepping) = (bytes <= self.budget.limits.memory, rows * row_seconds);
        if stepping > PATIENCE_SECONDS.max(MOST_SLOWDOWN * seconds) {
            let admitted = self.budget.limits.admit("this term", bytes, 0.0);
            admitted.map_err(|error| error.with_remedies([Remedy::MoreMemory]))?;
        }
        self.budget.admit_time("this term", if fits { seconds.min(stepping) } else { stepping })?;
        Ok((fits && seconds < stepping).then_some(((seconds / row_seconds) as i64).min(rows as i64 - 1)))
    }
}

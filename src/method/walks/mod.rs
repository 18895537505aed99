//! Self-avoiding walks, by a frontier (transfer-matrix) count along the board's shorter side.
//!
//! The frontier passes the points in reading order. At column c it trades the edges left of and above the point,
//! places c and c+1, for those below it and to its right. Each new state gathers the counts of the old states that
//! lead to it, so threads write to different memory and need no locks.

mod states;

use num_bigint::BigUint;

use crate::arith::modular::Modulus;
use crate::arith::ring::Semiring;
use crate::board::Board;
use crate::parallel;
use crate::progress::Meter;
use states::{CLOSE, NONE, OPEN, States, end_at, net_depth};

/// The longest shorter side. One more, and a state's number would pass 2^31.
pub const MAX_SHORT_SIDE: u64 = 20;
/// A state has fewer than 32 sources, so counts whose top words are below this cannot overflow in one step.
const TOP_WORD_LIMIT: u64 = 1 << 59;
/// Words of counts that one task fills.
const TASK_WORDS: usize = 1 << 14;

/// The states of the frontier, for a board whose shorter side is `short_side`.
pub fn state_count(short_side: u64) -> f64 {
    states::count(short_side + 2)
}

/// The walks from the start to the goal, exactly or modulo `modulus`.
pub fn count(board: &Board, modulus: Option<Modulus>, meter: Meter) -> BigUint {
    let (n, m) = board.goal();
    if m > n {
        return count(&board.transposed(), modulus, meter);
    }
    let states = States::new(m as u32 + 2);
    let mut old = Counts::zeros(&states, 1);
    // The walk steps down onto the start, and at the end steps down from the goal.
    old.words[states.number(CLOSE)] = modulus.map_or(1, |modulus| modulus.one());
    let (mut new, mut len) = (Counts::zeros(&states, 1), 1);
    for x in 0..=n {
        for y in 0..=m {
            if new.len != len {
                drop(new);
                new = Counts::zeros(&states, len);
            }
            let step = Step { states: &states, column: y as u32, is_open: board.is_open(x, y), old: &old };
            match modulus {
                Some(modulus) => _ = step.fill(&mut new, |sum, term| sum[0] = modulus.plus(sum[0], term[0])),
                None => len += usize::from(step.fill(&mut new, add_words) >= TOP_WORD_LIMIT),
            }
            std::mem::swap(&mut old, &mut new);
        }
        let growth = if modulus.is_some() { 1.0 } else { (2 * x + 1) as f64 / (n + 1) as f64 };
        meter.part(growth / (n + 1) as f64).finish();
    }
    let words = old.of(states.number(CLOSE << (2 * m)));
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

/// A count of `len` words for each state.
struct Counts {
    words: Vec<u64>,
    len: usize,
}

impl Counts {
    fn zeros(states: &States, len: usize) -> Self {
        Self { words: vec![0; states.all.len() * len], len }
    }

    #[inline(always)]
    fn of(&self, state: usize) -> &[u64] {
        &self.words[state * self.len..][..self.len]
    }
}

#[inline(always)]
fn add_words(sum: &mut [u64], term: &[u64]) {
    // Only within an unrolled stretch does the carry stay in the processor's flag.
    let (mut carry, (term_stretches, term_rest)) = (false, term.as_chunks::<8>());
    let (stretches, rest) = sum[..term.len()].as_chunks_mut::<8>();
    for (words, others) in stretches.iter_mut().zip(term_stretches) {
        for (word, &other) in words.iter_mut().zip(others) {
            (*word, carry) = word.carrying_add(other, carry);
        }
    }
    for (word, &other) in rest.iter_mut().zip(term_rest) {
        (*word, carry) = word.carrying_add(other, carry);
    }
    if let Some(top) = sum.get_mut(term.len()) {
        *top += u64::from(carry);
    }
}

/// The frontier's move past one point.
struct Step<'a> {
    states: &'a States,
    column: u32,
    is_open: bool,
    old: &'a Counts,
}

impl Step<'_> {
    /// Computes every new count, and returns the largest of their top words.
    fn fill(&self, new: &mut Counts, add: impl Fn(&mut [u64], &[u64]) + Sync) -> u64 {
        let (len, task_states) = (new.len, TASK_WORDS.div_ceil(new.len));
        let tasks = new.words.chunks_mut(task_states * len).zip(self.states.all.chunks(task_states));
        let tops = parallel::map(tasks, |(words, states)| {
            words.fill(0);
            let mut top = 0;
            for (sum, &state) in words.chunks_exact_mut(len).zip(states) {
                self.for_each_source(state, |source| {
                    // A new row's frontier is the last one's, moved up a place: nothing enters from the left.
                    let is_new_row = self.column == 0;
                    if !is_new_row || end_at(source, 0) == NONE {
                        add(sum, self.old.of(self.states.number(source >> (2 * u32::from(is_new_row)))));
                    }
                });
                top = top.max(sum[len - 1]);
            }
            top
        });
        tops.into_iter().max().unwrap_or(0)
    }

    /// Visits the old states that become `state` at this point.
    #[inline(always)]
    fn for_each_source(&self, state: u64, mut visit: impl FnMut(u64)) {
        let shift = 2 * self.column;
        let rest = state & !(0xf << shift);
        let entering = |left: u64, above: u64| rest | (left | above << 2) << shift;
        match (end_at(state, self.column), end_at(state, self.column + 1)) {
            (NONE, NONE) if !self.is_open => visit(rest),
            _ if !self.is_open => {}
            (NONE, NONE) => {
                // The walk avoids the point, or two strands join there.
                visit(rest);
                let behind = rest & ((1 << shift) - 1);
                if net_depth(behind) >= 0 {
                    visit(entering(CLOSE, OPEN));
                }
                // Joining two like ends pairs up their partners: any pair of brackets at this depth.
                outer_pairs(rest & !behind, OPEN, u64::trailing_zeros, |flip| {
                    visit(entering(OPEN, OPEN) ^ flip)
                });
                outer_pairs(behind, CLOSE, u64::ilog2, |flip| visit(entering(CLOSE, CLOSE) ^ flip));
            }
            // A strand passes through, from the left or from above.
            (end, NONE) | (NONE, end) => {
                visit(entering(end, NONE));
                visit(entering(NONE, end));
            }
            // A new strand has its corner here.
            (OPEN, CLOSE) => visit(rest),
            _ => {}
        }
    }
}

/// Walks outward over `ends`, the `nearest` first, until it leaves the enclosing brackets. For each outermost pair
/// on the way, which begins with an `inward` end, it visits the mask that turns that end round.
#[inline(always)]
fn outer_pairs(mut ends: u64, inward: u64, nearest: impl Fn(u64) -> u32, mut visit: impl FnMut(u64)) {
    let mut depth = 0;
    while ends != 0 && depth >= 0 {
        let shift = nearest(ends) & !1;
        let goes_in = ends >> shift & 3 == inward;
        if goes_in && depth == 0 {
            visit(3 << shift);
        }
        depth += if goes_in { 1 } else { -1 };
        ends &= !(3 << shift);
    }
}

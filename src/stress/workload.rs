//! Puts operands together into requests. Each lane is an endless stream that follows from the seed alone.

use num_bigint::BigInt;
use rand::{RngExt, SeedableRng};

use super::draws::Draw;
use super::operands::{Base, Family, NEAR_POWER_FORMS, Random, dense, log_uniform, near_power};
use super::operations::{Op, Operand};
use super::request::{NumberType, Request};

/// The sweeps take every exponent up to 2^this.
const SWEEP_LOG: u32 = 12;
/// The usual size of a sweep's request.
pub const SWEEP_BITS: u64 = 1 << SWEEP_LOG;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    /// Over half of this many bits, and up to it.
    UpTo(u64),
    /// The neighbours of every power of the base, as far as this many bits allow.
    Sweep(Base, u64),
}

/// In a fixed width, a power's whole result may be this many times as long as the type.
const POWER_OVERFLOW: u64 = 8;
/// How often a request is drawn before the plainest one stands in.
const TRIES: u32 = 64;
/// A sweep's turn gives way to a random one after this many tries, since some are never allowed: 2^1−1 is no modulus.
const TRIES_AT_A_TURN: u32 = 4;
/// The turns at which a size has a dense request. It is repeated so that one disturbed timing does not count.
const PILOT_TURNS: [u64; 4] = [0, 4, 16, 64];
/// No operand of such a request is shorter.
const LEAST_PILOT_BITS: u64 = 3;
/// A stream's key has its lane in this many low bits, and its operation above them.
const LANE_BITS: u32 = 8;

/// The requests of one operation at one size.
#[derive(Clone)]
pub struct Stream {
    op: Op,
    sizes: Sizes,
    number_type: NumberType,
    rng: Random,
    drawn: u64,
}

impl Stream {
    pub fn new(seed: u64, op: Op, lane: usize, sizes: Sizes, number_type: NumberType) -> Self {
        let key =
            Random::seed_from_u64(seed).random::<u64>() ^ (op.index() as u64) << LANE_BITS ^ lane as u64;
        Self { op, sizes, number_type, rng: Random::seed_from_u64(key), drawn: 0 }
    }

    /// Whether the request last drawn was a dense one, whose time can be compared with those of other sizes.
    pub fn drew_pilot(&self) -> bool {
        matches!(self.sizes, Sizes::UpTo(_)) && PILOT_TURNS.iter().any(|turn| turn + 1 == self.drawn)
    }

    /// The next request. One that is too long, or that the type does not allow, is drawn again.
    pub fn draw(&mut self) -> Request {
        let (Sizes::UpTo(most) | Sizes::Sweep(_, most)) = self.sizes;
        let may_overflow = self.number_type.width.is_some() && self.op == Op::Pow;
        let longest = if may_overflow { POWER_OVERFLOW * most } else { most };
        let turn = self.drawn;
        self.drawn += 1;
        for tries in 0..TRIES {
            let request = match self.sizes {
                // A repeat is only for its timing, so it leaves the seed's other requests as they are.
                _ if self.drew_pilot() && turn > 0 && tries == 0 => self.clone().pilot(most),
                _ if self.drew_pilot() => self.pilot(most),
                Sizes::Sweep(..) if tries >= TRIES_AT_A_TURN => {
                    let other_turn = self.rng.random();
                    self.shaped(other_turn, longest)
                }
                _ => self.shaped(turn, longest),
            };
            if request.bits() <= longest && self.number_type.allows(&request) {
                return request;
            }
        }
        Request::plainest(self.op)
    }

    /// A size's first request is its dearest, so that the time it takes is a safe guide to the others.
    fn pilot(&mut self, bits: u64) -> Request {
        let NumberType { is_signed, width } = self.number_type;
        let bits = width.map_or(bits, |width| bits.min(width - u64::from(is_signed)));
        let operand = |kind: &Operand| match *kind {
            Operand::Signed(share) | Operand::Natural(share) => {
                dense(&mut self.rng, (bits / share).max(LEAST_PILOT_BITS))
            }
            Operand::Count(count) => count.into(),
        };
        Request::new(self.op, self.op.operands.iter().map(operand).collect::<Vec<_>>())
    }

    /// A request built around one shaped number, with no operand over `longest` bits.
    fn shaped(&mut self, turn: u64, longest: u64) -> Request {
        let rng = &mut self.rng;
        let draw = match self.sizes {
            // A fixed width goes wrong at its top bit, which few shapes reach by themselves.
            Sizes::UpTo(most) if self.number_type.width == Some(most) && rng.random() => {
                let bits = most - u64::from(self.number_type.is_signed);
                let family = Family::random(rng, bits);
                let mut lead = family.number(rng, bits);
                lead.set_bit(bits - 1, true);
                Draw { lead, family, bits, most: longest, rng }
            }
            Sizes::UpTo(most) => {
                let bits = length_up_to(rng, most);
                let family = Family::random(rng, bits);
                Draw { lead: family.number(rng, bits), family, bits, most: longest, rng }
            }
            Sizes::Sweep(base, most) => {
                // From 1 to one less than the digits that fit, so that base^k + base^j still does.
                let k = (exponent(base, turn / NEAR_POWER_FORMS) - 1) % (base.digits_in(most) - 1) + 1;
                let (lead, family) = (near_power(rng, base, k, turn), Family::random(rng, SWEEP_BITS));
                Draw { bits: lead.bits(), most: longest.min(3 * lead.bits() + 2), lead, family, rng }
            }
        };
        let mut request = Request::new(self.op, (self.op.draw)(draw));
        self.negate_some(&mut request);
        request
    }

    /// In a signed type, negates half of the operands that may be negative. A few become the least of a fixed width.
    fn negate_some(&mut self, request: &mut Request) {
        for (kind, number) in self.op.operands.iter().zip(&mut request.operands) {
            if self.number_type.is_signed && matches!(kind, Operand::Signed(_)) && self.rng.random() {
                *number = match self.number_type.width {
                    Some(width) if self.rng.random_ratio(1, 8) => -(BigInt::ONE << (width - 1)),
                    _ => -std::mem::take(number),
                };
            }
        }
    }
}

/// Mostly over half of `most`. The lane of one word also takes the lengths below it, down to 0.
fn length_up_to(rng: &mut Random, most: u64) -> u64 {
    match rng.random_range(0..8) {
        0 => most,
        1 | 2 if most <= u64::BITS.into() => log_uniform(rng, most) - 1,
        _ => rng.random_range(most / 2 + 1..=most),
    }
}

/// Every exponent comes in turn. In binary the roundest come first, as they end on a limb's edge.
fn exponent(base: Base, turn: u64) -> u64 {
    let turn = turn % (1 << SWEEP_LOG);
    match base {
        Base::Two => (1 << SWEEP_LOG) - (turn.reverse_bits() >> (u64::BITS - SWEEP_LOG)),
        Base::Ten => turn + 1,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::stress::builtin::Builtin;
    use crate::stress::referee::Referee;
    use crate::testing::rounds;

    const TYPES: [(bool, Option<u64>); 5] =
        [(false, None), (true, None), (false, Some(64)), (true, Some(127)), (true, Some(8))];

    fn requests(seed: u64, op: Op, number_type: NumberType) -> impl Iterator<Item = Request> {
        let most = number_type.width.unwrap_or(1100);
        let lanes = [
            Sizes::UpTo(most.min(64)),
            Sizes::UpTo(most),
            Sizes::Sweep(Base::Two, most),
            Sizes::Sweep(Base::Ten, most),
        ];
        let mut streams = lanes.map(|sizes| Stream::new(seed, op, 0, sizes, number_type));
        (0..rounds(160)).map(move |turn| streams[turn as usize % 4].draw())
    }

    #[test]
    fn requests_follow_from_the_seed_and_read_back() {
        for op in Op::all() {
            let [first, again, other] = [7, 7, 8].map(|seed| {
                requests(seed, op, NumberType { is_signed: true, width: None }).collect::<Vec<_>>()
            });
            assert!(first == again && first != other);
            first
                .into_iter()
                .for_each(|request| assert_eq!(Request::parse(&request.to_string()), Some(request)));
        }
    }

    #[test]
    fn right_answers_pass_and_their_neighbours_do_not() {
        let referee = Referee::new();
        for (op, (is_signed, width)) in Op::all().flat_map(|op| TYPES.map(|it| (op, it))) {
            let (number_type, radix) = (NumberType { is_signed, width }, op.output_radix());
            for request in requests(1, op, number_type) {
                let (line, right) =
                    (request.to_string(), Builtin::NumBigint.answer_to(&request, number_type));
                let right = BigInt::parse_bytes(right.as_bytes(), radix).unwrap();
                let near = [
                    right.clone(),
                    &right + 1,
                    &right - 1,
                    -&right,
                    &right >> 1,
                    &right << 1,
                    &right + (BigInt::ONE << width.unwrap_or(9)),
                ];
                for answer in near.into_iter().chain(request.operands.iter().map(|operand| &right + operand))
                {
                    assert_eq!(
                        request.judge(&referee, &line, &answer.to_str_radix(radix), number_type),
                        Some(answer == right),
                        "{line}: {answer:x}"
                    );
                }
                for junk in ["", "-", "-0", "0x1", "1 1", "é"] {
                    assert_eq!(request.judge(&referee, &line, junk, number_type), Some(false));
                }
            }
        }
    }

    #[test]
    fn a_sweep_gets_past_the_turns_that_are_not_allowed() {
        for (op, (is_signed, width)) in Op::all().flat_map(|op| TYPES.map(|it| (op, it))) {
            let number_type = NumberType { is_signed, width };
            let most = width.unwrap_or(64);
            assert!(number_type.allows(&Request::plainest(op)));
            for base in [Base::Two, Base::Ten] {
                let mut stream = Stream::new(7, op, 0, Sizes::Sweep(base, most), number_type);
                let sweep: Vec<Request> = (0..600).map(|_| stream.draw()).collect();
                assert!(sweep.iter().all(|request| number_type.allows(request)));
                let stand_ins = sweep.iter().filter(|it| **it == Request::plainest(op)).count();
                assert!(stand_ins < sweep.len() / 4, "{}: {stand_ins}", op.name);
            }
        }
    }

    #[test]
    fn a_quotient_often_fills_a_fixed_width() {
        let number_type = NumberType { is_signed: false, width: Some(256) };
        let mut stream = Stream::new(7, Op::Div, 0, Sizes::UpTo(256), number_type);
        let is_full = |request: &Request| (&request.operands[0] / &request.operands[1]).bits() == 256;
        let full = (0..2000).map(|_| stream.draw()).filter(is_full).count();
        assert!(full > 30, "{full}");
    }

    #[test]
    fn a_sweep_takes_every_exponent() {
        for base in [Base::Two, Base::Ten] {
            assert_eq!(
                (0..4096).map(|turn| exponent(base, turn)).collect::<HashSet<_>>(),
                (1..=4096).collect()
            );
        }
    }
}

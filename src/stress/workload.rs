//! Puts operands together into requests. Each lane is an endless stream that follows from the seed alone.

use num_bigint::BigUint;
use num_traits::Zero;
use rand::{RngExt, SeedableRng};

use super::operands::{Base, Family, Random, dense, log_uniform, near_power, shaped};
use super::request::{Op, Request};
use crate::arith::natural::Natural;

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

pub struct Stream {
    op: Op,
    sizes: Sizes,
    rng: Random,
    drawn: u64,
}

impl Stream {
    pub fn new(seed: u64, op: Op, lane: usize, sizes: Sizes) -> Self {
        let key = Random::seed_from_u64(seed).random::<u64>() ^ (op as u64) << 8 ^ lane as u64;
        Self { op, sizes, rng: Random::seed_from_u64(key), drawn: 0 }
    }

    pub fn draw(&mut self) -> Request {
        let (rng, index) = (&mut self.rng, self.drawn);
        self.drawn += 1;
        loop {
            let request = match self.sizes {
                Sizes::UpTo(bits) if index == 0 => pilot(rng, self.op, bits),
                Sizes::UpTo(most) => {
                    let bits = match rng.random_range(0..8) {
                        0 => most,
                        1 | 2 if most <= 64 => log_uniform(rng, most) - 1,
                        _ => rng.random_range(most / 2 + 1..=most),
                    };
                    let family = Family::random(rng, bits);
                    let lead = family.number(rng, bits);
                    around(rng, self.op, lead, family, bits, most)
                }
                Sizes::Sweep(base, most) => {
                    let k = (exponent(base, index / 4) - 1) % (base.digits_in(most) - 1) + 1;
                    let lead = near_power(rng, base, k, index);
                    let (bits, family) = (lead.bits(), Family::random(rng, SWEEP_BITS));
                    around(rng, self.op, lead, family, bits, most.min(3 * bits))
                }
            };
            if request.is_valid() {
                return request;
            }
        }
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

/// A size's first request is its dearest, so that the time it takes is a safe guide to the others.
fn pilot(rng: &mut Random, op: Op, bits: u64) -> Request {
    let first = dense(rng, bits);
    let operands = match op {
        Op::Dec | Op::Hex | Op::Sqr | Op::Sqrt => vec![first],
        Op::Add | Op::Sub | Op::Mul | Op::Gcd => vec![first, dense(rng, bits - 1)],
        Op::Div | Op::Rem => vec![first, dense(rng, bits / 2)],
        Op::Shl | Op::Shr => vec![first, (bits / 2 + 1).into()],
        Op::Pow => vec![dense(rng, bits / 7), 7u8.into()],
    };
    Request::new(op, operands)
}

/// A request of at most `most` bits, in which `lead`, drawn with `bits`, plays some part.
fn around(rng: &mut Random, op: Op, lead: BigUint, family: Family, bits: u64, most: u64) -> Request {
    let operands = match op {
        Op::Dec | Op::Hex | Op::Sqr => vec![lead],
        Op::Add if rng.random_ratio(1, 5) => vec![lead, BigUint::ZERO],
        Op::Add | Op::Sub | Op::Mul => {
            let other = partner(rng, &lead, family, bits);
            match (op, rng.random()) {
                // The sum, or the difference, is the shaped one.
                (Op::Add, true) if other <= lead => vec![lead - &other, other],
                (Op::Sub, true) if lead.bits().max(other.bits()) < most => vec![lead + &other, other],
                (Op::Sub, _) if lead < other => vec![other, lead],
                (Op::Mul, true) => vec![other, lead],
                _ => vec![lead, other],
            }
        }
        Op::Div | Op::Rem => division(rng, lead, family, bits, most),
        Op::Shl | Op::Shr => {
            let near =
                [0, 32, 64, bits, rng.random_range(0..=bits), log_uniform(rng, bits)][rng.random_range(0..6)];
            let count =
                if rng.random() { near / 32 * 32 } else { (near + rng.random_range(0..3)).saturating_sub(1) };
            vec![lead, count.min(most).into()]
        }
        Op::Pow => {
            let count = log_uniform(rng, bits) - u64::from(rng.random_ratio(1, 20));
            vec![if bits * count <= most { lead } else { shaped(rng, bits / count) }, count.into()]
        }
        Op::Gcd if rng.random() => {
            let other = partner(rng, &lead, family, bits);
            if rng.random() { vec![lead, other] } else { vec![other, lead] }
        }
        Op::Gcd => {
            let (common, room) = factor_and_room(rng, lead, most);
            [room, log_uniform(rng, room).min(room)].map(|bits| shaped(rng, bits).times(&common)).into()
        }
        Op::Sqrt if rng.random_ratio(1, 3) => vec![lead],
        Op::Sqrt => {
            let root = if 2 * bits <= most { lead } else { shaped(rng, bits / 2) };
            let square = root.times(&root);
            vec![match rng.random_range(0..3) {
                0 if !square.is_zero() => square - 1u8,
                1 => square + root * 2u8,
                _ => square,
            }]
        }
    };
    Request::new(op, operands)
}

/// The other operand: the same, a neighbour, as long, a simple fraction as long, or far shorter. It is
/// mostly of the same family.
fn partner(rng: &mut Random, lead: &BigUint, family: Family, bits: u64) -> BigUint {
    let bits = match rng.random_range(0..12) {
        0 => return lead.clone(),
        1 => return lead ^ BigUint::ONE << rng.random_range(0..bits.max(1)),
        2..=5 => bits,
        6 | 7 => rng.random_range(bits / 2..=bits),
        8 => bits / rng.random_range(2..=4),
        9 => rng.random_range(0..=bits),
        _ => log_uniform(rng, bits),
    };
    if rng.random_ratio(2, 3) { family.number(rng, bits) } else { shaped(rng, bits) }
}

/// A shaped factor, which is `lead` if that leaves room, and the bits left for another.
fn factor_and_room(rng: &mut Random, lead: BigUint, most: u64) -> (BigUint, u64) {
    let bits = lead.bits();
    let short = log_uniform(rng, bits);
    let (factor, total) = match rng.random_range(0..4) {
        _ if 2 * bits <= most => (lead, rng.random_range(bits..=most)),
        0 => (shaped(rng, bits / 2), bits),
        1 => (shaped(rng, short), bits),
        _ => {
            let share = rng.random_range(0..=bits);
            (shaped(rng, share), bits)
        }
    };
    let room = total.saturating_sub(factor.bits());
    (factor, room)
}

/// Mostly q·b + r with a shaped quotient, since a division's rare branches depend on the quotient's digits.
fn division(rng: &mut Random, lead: BigUint, family: Family, bits: u64, most: u64) -> Vec<BigUint> {
    if rng.random_ratio(1, 4) {
        let divisor = partner(rng, &lead, family, bits).max(BigUint::ONE);
        return vec![lead, divisor];
    }
    let (factor, room) = factor_and_room(rng, lead, most);
    let other = shaped(rng, room);
    let (quotient, divisor) = if rng.random() { (factor, other) } else { (other, factor) };
    let divisor = divisor.max(BigUint::ONE);
    let remainder = match rng.random_range(0..7) {
        0 | 1 => BigUint::ZERO,
        2 | 3 => BigUint::ONE % &divisor,
        4 | 5 => &divisor - 1u8,
        _ => shaped(rng, divisor.bits() - 1),
    };
    vec![quotient.times(&divisor) + remainder, divisor]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn requests_keep_to_their_size_and_follow_from_the_seed() {
        let lanes =
            [Sizes::UpTo(64), Sizes::UpTo(1000), Sizes::Sweep(Base::Two, 100), Sizes::Sweep(Base::Ten, 100)];
        for (op, sizes) in Op::ALL.into_iter().flat_map(|op| lanes.map(|sizes| (op, sizes))) {
            let (Sizes::UpTo(most) | Sizes::Sweep(_, most)) = sizes;
            let [first, again, other] = [7, 7, 8].map(|seed| {
                let mut stream = Stream::new(seed, op, 0, sizes);
                (0..1000).map(|_| stream.draw()).collect::<Vec<_>>()
            });
            assert!(first == again && first != other);
            for request in first {
                assert!(request.bits() <= most, "{request}");
                assert_eq!(Request::parse(&request.to_string()), Some(request));
            }
        }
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

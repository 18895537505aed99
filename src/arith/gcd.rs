//! Lehmer's greatest common divisor. num-bigint's takes a pass over both numbers for every bit or two;
//! this takes a few for every sixty.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// Leading bits that stand in for a number. The cofactors then stay under 2^63.
const LEADING_BITS: u64 = 120;

pub fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    let (mut a, mut b) = (a.max(b).clone(), a.min(b).clone());
    loop {
        if let Some(word) = b.to_u64() {
            return if word == 0 { a } else { (a % word).to_u64().unwrap_or(0).gcd(&word).into() };
        }
        let shift = a.bits().saturating_sub(LEADING_BITS);
        let leading = |number: &BigUint| (number >> shift).to_i128().expect("120 bits fit");
        (a, b) = match cofactors(leading(&a), leading(&b)) {
            [[_, 0], _] => {
                let remainder = a % &b;
                (b, remainder)
            }
            [first, second] => (combination(first, &a, &b), combination(second, &a, &b)),
        };
    }
}

/// The steps of Euclid's algorithm that the leading bits settle, as a matrix (Knuth's Algorithm 4.5.2L).
fn cofactors(mut x: i128, mut y: i128) -> [[i128; 2]; 2] {
    let [[mut a, mut b], [mut c, mut d]] = [[1, 0], [0, 1]];
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        (a, b, c, d, x, y) = (c, d, a - quotient * c, b - quotient * d, y, x - quotient * y);
    }
    [[a, b], [c, d]]
}

/// u·a + v·b, where u and v differ in sign and the sum is not negative.
fn combination([u, v]: [i128; 2], a: &BigUint, b: &BigUint) -> BigUint {
    let (first, second) = (a * u.unsigned_abs(), b * v.unsigned_abs());
    if v > 0 { second - first } else { first - second }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{random_bits, rounds, seeded};

    #[test]
    fn it_matches_the_binary_algorithm() {
        let mut rng = seeded(5);
        for _ in 0..rounds(1500) {
            let [a, b, common] = [(); 3].map(|()| {
                let bits = rng.random_range(0..500);
                if rng.random() { random_bits(&mut rng, bits) } else { (BigUint::ONE << bits) - 1u8 }
            });
            let (a, b) = (a * &common, b * &common);
            assert_eq!(gcd(&a, &b), a.gcd(&b));
        }
    }
}

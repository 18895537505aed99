//! The arithmetic that a counting method asks of its numbers.
//!
//! A ring is a value rather than a type alone, so that a modulus can be chosen at run time.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::natural::Natural;

/// Enough for a sweep, which never subtracts.
pub trait Semiring: Sync {
    type Element: Clone + Send + Sync;

    fn zero(&self) -> Self::Element;
    fn one(&self) -> Self::Element;
    fn add_to(&self, sum: &mut Self::Element, term: &Self::Element);
    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// Sets an element to zero, keeping any buffer that it has.
    #[inline(always)]
    fn clear(&self, element: &mut Self::Element) {
        *element = self.zero();
    }
}

/// Enough for inclusion–exclusion.
pub trait BinomialRing: Semiring {
    fn sub_from(&self, difference: &mut Self::Element, term: &Self::Element);

    /// C(a+b, a), the number of ways to order `a` steps of one kind and `b` of another.
    fn choose(&self, a: u64, b: u64) -> Self::Element;

    /// The sum of the terms. Having many at once lets a ring overlap their reads from memory.
    #[inline(always)]
    fn weighted_sum(&self, weights: &[Self::Element], terms: &[Term]) -> Self::Element {
        let mut sum = self.zero();
        for term in terms {
            self.add_to(&mut sum, &self.mul(&weights[term.weight], &self.choose(term.a, term.b)));
        }
        sum
    }
}

/// C(a+b, a), times the weight with this index.
#[derive(Clone, Copy, Default)]
pub struct Term {
    pub weight: usize,
    pub a: u64,
    pub b: u64,
}

/// The natural numbers themselves.
#[derive(Clone, Copy)]
pub struct Exact;

impl Semiring for Exact {
    type Element = BigUint;

    fn zero(&self) -> BigUint {
        BigUint::zero()
    }

    fn one(&self) -> BigUint {
        BigUint::one()
    }

    #[inline(always)]
    fn add_to(&self, sum: &mut BigUint, term: &BigUint) {
        *sum += term;
    }

    fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a.times(b)
    }

    #[inline(always)]
    fn clear(&self, element: &mut BigUint) {
        element.set_zero();
    }
}

/// Machine words that stop at `u64::MAX`. Saturation is sticky, so any smaller result is exact.
pub struct Saturating;

impl Semiring for Saturating {
    type Element = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        1
    }

    fn add_to(&self, sum: &mut u64, term: &u64) {
        *sum = sum.saturating_add(*term);
    }

    fn mul(&self, a: &u64, b: &u64) -> u64 {
        a.saturating_mul(*b)
    }
}

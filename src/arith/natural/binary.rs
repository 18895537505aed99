//! `BigUint` as a [`Natural`]: num-bigint's own arithmetic, with the FFT for long products.

use num_bigint::BigUint;

use super::pieces::{self, Pieces};
use super::{Natural, short};
use crate::arith::modular::Modulus;

/// With a factor shorter than this, num-bigint's Karatsuba and Toom-3 beat the FFT.
pub(super) const FFT_BITS: u64 = 20_000;

impl Natural for BigUint {
    fn from_word(word: u64) -> Self {
        word.into()
    }

    fn from_binary(number: &BigUint) -> Self {
        number.clone()
    }

    fn add(&mut self, term: &Self) {
        *self += term;
    }

    fn subtract(&mut self, term: &Self) {
        *self -= term;
    }

    fn scale(&mut self, word: u64) {
        *self *= word;
    }

    fn times(&self, other: &Self) -> Self {
        if self.bits().min(other.bits()) < FFT_BITS {
            return short::product(self, other).unwrap_or_else(|| self * other);
        }
        let product = pieces::checked_product::<_, { 1 << 16 }>(self, other);
        product
            .or_else(|| pieces::checked_product::<_, { 1 << 8 }>(self, other))
            .unwrap_or_else(|| self * other)
    }

    fn residue(&self, modulus: &Modulus) -> u64 {
        modulus.of_digits(self.iter_u64_digits().rev(), 1 << 64)
    }
}

impl Pieces for BigUint {
    const LIMB: u64 = 1 << 32;

    fn limbs(&self) -> impl ExactSizeIterator<Item = u64> {
        self.iter_u32_digits().map(u64::from)
    }

    fn from_limbs(limbs: impl Iterator<Item = u64>) -> Self {
        Self::new(limbs.map(|limb| limb as u32).collect())
    }
}

//! Both radices against num-bigint, on the digits that strain an FFT most.

use num_bigint::BigUint;
use rand::RngExt;

use super::*;
use crate::testing::{random_bits, rounds, seeded};

/// Digit strings whose balanced pieces are all extreme, all zero or all carrying.
fn worst_cases(len: usize, patterns: [&str; 4]) -> impl Iterator<Item = String> {
    patterns.into_iter().map(move |pattern| pattern.repeat(len.div_ceil(pattern.len()))[..len].to_owned())
}

/// Lengths in pieces around each size at which the transform changes shape.
fn piece_counts(threshold: usize) -> impl Iterator<Item = usize> {
    [threshold, 1024, 1536, 8192, 9216, 16_384].into_iter().flat_map(|len| [len - 3, len - 1, len, len + 3])
}

#[test]
fn decimal_products_match_num_bigint_at_every_threshold() {
    for pieces in piece_counts(3 * decimal::FFT_LIMBS) {
        for digits in worst_cases(5 * pieces, ["9", "49999", "50000", "4999950000"]) {
            let decimal = Decimal::from_digits(&digits);
            let binary: BigUint = digits.parse().unwrap();
            assert!(decimal.times(&decimal).to_digits() == (&binary * &binary).to_string(), "{pieces}");
        }
    }
}

#[test]
fn binary_products_match_num_bigint_at_every_threshold() {
    for pieces in piece_counts(binary::FFT_BITS as usize / 16) {
        for digits in worst_cases(4 * pieces, ["f", "7fff", "8000", "7fff8000"]) {
            let number = BigUint::parse_bytes(digits.as_bytes(), 16).unwrap();
            assert!(number.times(&number) == &number * &number, "{pieces}");
        }
    }
}

#[test]
fn a_spoiled_product_is_caught_and_redone_with_smaller_pieces() {
    let number = Decimal::from_digits(&"49999".repeat(900_000));
    assert!(pieces::checked_product::<_, 100_000>(&number, &number).is_none());
    let careful = pieces::checked_product::<_, 1000>(&number, &number).unwrap();
    assert!(number.times(&number) == careful);
    let (modulus, root) = (Modulus::new(1_000_000_007), number.residue(&Modulus::new(1_000_000_007)));
    assert_eq!(careful.residue(&modulus), root * root % 1_000_000_007);
}

#[test]
fn ordinary_digits_need_no_second_try() {
    let mut rng = seeded(1);
    for _ in 0..rounds(30) {
        let [a, b] = [(); 2].map(|()| {
            let bits = rng.random_range(1..400_000);
            random_bits(&mut rng, bits)
        });
        let (product, threads) = (&a * &b, rng.random_range(1..4));
        parallel::with_threads(threads, || {
            assert!(pieces::checked_product::<_, 65_536>(&a, &b).as_ref() == Some(&product));
            assert!(pieces::checked_product::<_, 256>(&a, &b).as_ref() == Some(&product));
            let [a, b, product] = [&a, &b, &product].map(Decimal::from_binary);
            assert!(pieces::checked_product::<_, 100_000>(&a, &b) == Some(product));
        });
    }
}

#[test]
fn conversions_sums_and_differences_match_num_bigint() {
    let mut rng = seeded(2);
    for bits in (0..300).chain([5000, 70_000]) {
        let (a, b) = (random_bits(&mut rng, bits), BigUint::from(10u8).pow(bits as u32 / 3) - 1u8);
        let mut decimal = Decimal::from_binary(&a);
        assert_eq!(decimal.to_digits(), a.to_string());
        decimal.add(&Decimal::from_binary(&b));
        assert_eq!(decimal.to_binary(), &a + &b);
        decimal.subtract(&Decimal::from_binary(&a));
        decimal.scale(u64::MAX);
        assert_eq!(decimal, Decimal::from_binary(&(b * u64::MAX)));
    }
}

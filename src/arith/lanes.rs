//! Arithmetic modulo several primes at once, one to a vector lane.
//!
//! Code that is generic over [`Simd`] is compiled once for each instruction set, and only what is inlined into
//! it gets that set's instructions. Hence `#[inline(always)]`, and loops rather than closures.

use fearless_simd::{Level, f64x8, prelude::*};

use super::modulus::Modulus;
use super::ring::{BinomialRing, Ring, Semiring, WeightedBinomial};
use crate::support::cancel;

/// Eight 64-bit lanes fill a cache line.
pub const LANES: usize = 8;
/// Every prime is below 2^50, which the bounds in [`FloatModuli::product`] rest on.
pub const PRIME_BITS: u32 = 50;

/// Doubles near this are 1 apart, so adding it rounds to an integer.
pub const UNIT_SPACING: f64 = (3u64 << 51) as f64;

/// Terms whose table entries fit in the first-level cache together.
const BATCH: usize = 32;
/// A table may take gigabytes, and seconds to allocate. That can be cancelled after each so many entries.
const BETWEEN_CHECKPOINTS: usize = 1 << 16;

/// A word for each lane: the primes, or residues modulo them.
pub type LaneValues = [u64; LANES];

/// Like `fearless_simd::dispatch`, but `None` on an instruction set with no fused multiply-add. There
/// [`FloatLanes`] would be emulated, which is slower than scalar code and takes minutes to compile.
macro_rules! dispatch_fused {
    ($backend:expr, $simd:ident => $work:expr) => {
        match $backend.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($simd) => Some($simd.vectorize(
                #[inline(always)]
                || $work,
            )),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($simd) => Some($simd.vectorize(
                #[inline(always)]
                || $work,
            )),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => Some($simd.vectorize(
                #[inline(always)]
                || $work,
            )),
            _ => None,
        }
    };
}
pub(crate) use dispatch_fused;

/// Each lane of `vector` moved up one, with the top lane of the vector `below` it coming in.
#[inline(always)]
pub fn slid_up<S: Simd, V: SimdBase<S>>(below: V, vector: V) -> V {
    match V::LEN {
        2 => below.slide::<1>(vector),
        4 => below.slide::<3>(vector),
        _ => below.slide::<7>(vector),
    }
}

/// The instruction set that vector code runs on.
#[derive(Clone, Copy, Debug)]
pub struct Backend(pub Level);

impl Backend {
    /// The widest that this processor has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// 64-bit lanes in one register.
    pub fn width(self) -> usize {
        fn width_of<S: Simd>(_: S) -> usize {
            S::u64s::LEN
        }
        fearless_simd::dispatch!(self.0, simd => width_of(simd))
    }

    /// Whether [`dispatch_fused`] can run here.
    pub fn has_fused_multiply(self) -> bool {
        dispatch_fused!(self, _simd => ()).is_some()
    }

    /// Every instruction set that this processor has.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![best];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_sse2().map(Level::Sse2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx512().and(best.as_avx2()).map(Level::Avx2));
        }
        levels.into_iter().map(Self).collect()
    }
}

/// Residues as doubles between −p and p, for products: vector units multiply 53 bits, but only in floating point.
#[derive(Clone, Copy)]
pub struct FloatModuli<S: Simd> {
    simd: S,
    integers: LaneValues,
    values: f64x8<S>,
    reciprocals: f64x8<S>,
}

impl<S: Simd> FloatModuli<S> {
    #[inline(always)]
    pub fn new(simd: S, integers: LaneValues) -> Self {
        let values = f64x8::from_slice(simd, &integers.map(|word| word as f64));
        Self { simd, integers, values, reciprocals: f64x8::splat(simd, 1.0) / values }
    }

    #[inline(always)]
    pub fn residues(&self, element: f64x8<S>) -> LaneValues {
        std::array::from_fn(|lane| (element[lane] as i64).rem_euclid(self.integers[lane] as i64) as u64)
    }

    #[inline(always)]
    pub fn vector(&self, words: LaneValues) -> f64x8<S> {
        f64x8::from_slice(self.simd, &words.map(|word| word as f64))
    }

    /// `value` less the nearest multiple of the modulus, give or take the rounding of the quotient.
    #[inline(always)]
    fn reduced(&self, value: f64x8<S>) -> f64x8<S> {
        let unit_spacing = f64x8::splat(self.simd, UNIT_SPACING);
        let negated_quotient = unit_spacing - value.mul_add_precise(self.reciprocals, unit_spacing);
        negated_quotient.mul_add_precise(self.values, value)
    }

    #[inline(always)]
    pub fn product(&self, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        // high + low is a·b exactly. With |a| ≤ p and p, |b| < 2^50, the quotient is within 1/2 + 1/4 of a·b/p,
        // so the result is at most 3p/4 in size, and every step on the way is an integer under 2^53.
        let high = a * b;
        let low = a.mul_sub_precise(b, high);
        self.reduced(high) + low
    }
}

/// Eight primes, with their tables of factorials.
pub struct FloatLanes<S: Simd> {
    pub primes: FloatModuli<S>,
    factorials: Vec<f64x8<S>>,
    inverse_factorials: Vec<f64x8<S>>,
}

impl<S: Simd> FloatLanes<S> {
    /// Room for every C(a+b, a) with a and b up to `side` and a+b up to `top`. It needs [`Self::set_primes`].
    #[inline(always)]
    pub fn new(simd: S, side: usize, top: usize) -> Self {
        let zeros = |len: usize| {
            let mut table = Vec::with_capacity(len);
            while table.len() < len {
                cancel::checkpoint();
                table.resize(len.min(table.len() + BETWEEN_CHECKPOINTS), f64x8::splat(simd, 0.0));
            }
            table
        };
        let primes = FloatModuli::new(simd, [1; LANES]);
        Self { primes, factorials: zeros(top + 1), inverse_factorials: zeros(side + 1) }
    }

    /// Fills the tables for these primes, which must all be above `top`.
    #[inline(always)]
    pub fn set_primes(&mut self, integers: LaneValues) {
        let primes = FloatModuli::new(self.primes.simd, integers);
        self.primes = primes;
        let (mut running, mut n) = (self.one(), self.zero());
        // A checkpoint in this loop would cost a tenth of the time on a board with scattered points.
        for factorial in &mut self.factorials {
            *factorial = running;
            n += 1.0;
            running = primes.product(running, n);
        }
        let side = self.inverse_factorials.len() - 1;
        let last = primes.residues(self.factorials[side]);
        running = primes.vector(std::array::from_fn(|lane| Modulus::new(integers[lane]).inverse(last[lane])));
        n = f64x8::splat(primes.simd, side as f64);
        for inverse in self.inverse_factorials.iter_mut().rev() {
            *inverse = running;
            running = primes.product(running, n);
            n -= 1.0;
        }
    }
}

impl<S: Simd> Semiring for FloatLanes<S> {
    type Element = f64x8<S>;

    #[inline(always)]
    fn zero(&self) -> f64x8<S> {
        f64x8::splat(self.primes.simd, 0.0)
    }

    #[inline(always)]
    fn one(&self) -> f64x8<S> {
        f64x8::splat(self.primes.simd, 1.0)
    }

    #[inline(always)]
    fn add_to(&self, sum: &mut f64x8<S>, term: &f64x8<S>) {
        *sum = self.primes.reduced(*sum + *term);
    }

    #[inline(always)]
    fn mul(&self, a: &f64x8<S>, b: &f64x8<S>) -> f64x8<S> {
        self.primes.product(*a, *b)
    }
}

impl<S: Simd> Ring for FloatLanes<S> {
    #[inline(always)]
    fn sub_from(&self, difference: &mut f64x8<S>, term: &f64x8<S>) {
        *difference = self.primes.reduced(*difference - *term);
    }
}

impl<S: Simd> BinomialRing for FloatLanes<S> {
    #[inline(always)]
    fn choose(&self, a: u64, b: u64) -> f64x8<S> {
        let inverse_denominator =
            self.primes.product(self.inverse_factorials[a as usize], self.inverse_factorials[b as usize]);
        self.primes.product(inverse_denominator, self.factorials[(a + b) as usize])
    }

    /// In short loops, since the processor looks only a few of these long products ahead.
    #[inline(always)]
    fn weighted_sum(&self, weights: &[f64x8<S>], terms: &[WeightedBinomial]) -> f64x8<S> {
        let (inverses, factorials) = (&self.inverse_factorials[..], &self.factorials[..]);
        let (mut sum, mut halves) = (self.zero(), [[self.zero(); 2]; BATCH]);
        for terms in terms.chunks(BATCH) {
            // Touching every entry first lets the cache misses overlap.
            let mut touched = 0;
            for &WeightedBinomial { a, b, .. } in terms {
                let (a, b) = (a as usize, b as usize);
                touched ^=
                    inverses[a][0].to_bits() ^ inverses[b][0].to_bits() ^ factorials[a + b][0].to_bits();
            }
            std::hint::black_box(touched);
            for (halves, &WeightedBinomial { weight, a, b }) in halves.iter_mut().zip(terms) {
                let (a, b) = (a as usize, b as usize);
                *halves = [
                    self.primes.product(inverses[a], inverses[b]),
                    self.primes.product(factorials[a + b], weights[weight]),
                ];
            }
            // p and eight products of at most 3p/4 stay under 2^53.
            for eight in halves[..terms.len()].chunks(8) {
                for &[first, second] in eight {
                    sum += self.primes.product(first, second);
                }
                sum = self.primes.reduced(sum);
            }
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{rounds, seeded};

    fn products_stay_exact<S: Simd>(simd: S) {
        const PRIME: u64 = (1 << PRIME_BITS) - 27;
        let ring = FloatModuli::new(simd, [PRIME; LANES]);
        let mut rng = seeded(4);
        for _ in 0..rounds(3000) {
            let [a, b]: [LaneValues; 2] = [(); 2].map(|()| {
                std::array::from_fn(|_| {
                    PRIME - (rng.random_range(0..PRIME) >> rng.random_range(0..PRIME_BITS))
                })
            });
            let product = ring.product(ring.vector(a), -ring.vector(b));
            assert!(product.iter().all(|lane| lane.abs() <= 0.75 * PRIME as f64));
            let expected: LaneValues =
                std::array::from_fn(|at| Modulus::new(PRIME).times(a[at] % PRIME, PRIME - b[at]));
            assert_eq!(ring.residues(product), expected);
        }
    }

    #[test]
    fn float_products_are_exact_at_the_largest_prime_on_every_backend() {
        for backend in Backend::all() {
            dispatch_fused!(backend, simd => products_stay_exact(simd));
        }
    }
}

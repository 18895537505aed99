//! What the evaluators of one run have in common, whichever thread each is on.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use super::{SharedSeries, definitions};
use crate::arith::rational::Rational;
use crate::count::engine::tables::SharedTables;
use crate::expr::domain::Domain;
use crate::expr::syntax::Feature;

/// What the values are for, which decides the shortcuts that may be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Any that is right.
    Value,
    /// `paths` walks the board, so that comparing it with binomials tests something.
    Identity,
    /// Nor is any binomial derived from another, as that would assume the very identities under test.
    Catalogue,
}

pub struct Setting<'a> {
    pub domain: &'a Domain,
    /// For each definition, whether it calls itself, directly or not.
    pub is_recursive: Vec<bool>,
    pub purpose: Purpose,
    pub tables: Arc<SharedTables>,
    /// Counts that one sweep found for many cases.
    pub swept: HashMap<SweptKey, Rational>,
    /// The share of the progress that those sweeps have reported.
    pub swept_share: f64,
    /// Series that were expanded once for many cases, by the [`address`](super::address) of their coefficient.
    pub series: HashMap<usize, SharedSeries>,
    pub deadline: Option<Instant>,
    /// How often something was left out, since it needs a term that a b-file lacks.
    pub beyond_files: AtomicU64,
}

/// Which count a sweep found.
#[derive(PartialEq, Eq, Hash)]
pub struct SweptKey {
    /// The [`address`](super::address) of the goal's expressions, or of the items of `walks`.
    pub site: usize,
    pub goal: Vec<i64>,
    pub modulus: Option<u64>,
}

impl<'a> Setting<'a> {
    pub fn new(domain: &'a Domain, purpose: Purpose) -> Self {
        let is_recursive = |index| definitions::reached_from(&domain.definitions, index).contains(&index);
        Self {
            domain,
            is_recursive: (0..domain.definitions.len()).map(is_recursive).collect(),
            purpose,
            tables: Arc::default(),
            swept: HashMap::new(),
            swept_share: 0.0,
            series: HashMap::new(),
            deadline: None,
            beyond_files: AtomicU64::new(0),
        }
    }

    /// What a sweep has found for a goal at a site: modulo this, or exactly.
    pub(super) fn swept_count(&self, site: usize, goal: &[i64], modulus: Option<u64>) -> Option<&Rational> {
        let swept = |modulus| self.swept.get(&SweptKey { site, goal: goal.to_vec(), modulus });
        if self.swept.is_empty() { None } else { swept(modulus).or_else(|| swept(None)) }
    }

    /// Whether `paths` with these features is simply its binomial, inside a `mod`.
    pub fn takes_for_binomial(&self, features: &[Feature]) -> bool {
        self.purpose == Purpose::Value && features.is_empty()
    }
}

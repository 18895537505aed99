//! From a board to its count, in the order that a count takes:
//!
//! 1. [`options`] says what is wanted.
//! 2. Each [`engine`] offers its ways to do that, with their costs. An offer pairs a [`method`] with a kind of number.
//! 3. [`plan`] takes the best [`candidate`], an offer fitted to the machine, or refuses.
//!    The coefficients of its estimates are in [`tuning`], and what it says to people is in [`plan_words`].
//! 4. [`run`] does the work, checks it and hands over the count. [`leading`] and `shard` run it for a part of one.

pub mod candidate;
pub mod engine;
#[cfg(feature = "cli")]
mod fingerprint;
pub mod leading;
pub mod method;
pub mod options;
pub mod plan;
#[cfg(test)]
mod plan_tests;
mod plan_words;
mod recount;
pub mod run;
#[cfg(feature = "cli")]
pub mod shard;
pub mod tuning;

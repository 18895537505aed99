//! Exact counts of lattice paths on huge boards.
//!
//! A pawn walks down or right from (0,0) to a goal, and avoids horses and blocked points.
//! Build a [`Board`] or read a [`BoardFile`], and [`count`] its paths:
//!
//! ```
//! use pawnpath::{BigUint, Board};
//!
//! let board = Board::builder(6, 6).horse(3, 3).build()?;
//! assert_eq!(pawnpath::count(&board)?, BigUint::from(6u8));
//! # Ok::<(), pawnpath::Error>(())
//! ```
//!
//! For decimal digits, a modulus, a forced engine or an estimate before the work starts, make a [`Plan`] from
//! [`Options`]. The library never prints. Without the default feature `cli` it does not compile the command.

// A module imports only from those above it.
mod error;
mod parallel;
mod progress;
mod words;

mod arith;
mod limits;

mod board;

mod method;

mod engine;

mod options;
mod plan;

mod count;

#[cfg(feature = "cli")]
mod expr;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod picture;
#[cfg(feature = "cli")]
mod shard;
#[cfg(feature = "cli")]
mod stress;
#[cfg(feature = "cli")]
mod verify;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod testing;

pub use board::read::{BoardFile, InputFormat};
pub use board::{Board, BoardBuilder};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line_main;
pub use count::{Count, count};
pub use engine::{Engine, Radix};
pub use error::{Error, ErrorKind, Result};
pub use num_bigint::{self, BigUint};
pub use options::{Moves, Options};
pub use plan::Plan;
pub use progress::Progress;

/// Runs the manual's Rust example.
#[cfg(doctest)]
#[doc = include_str!("../docs/usage.md")]
struct Manual;

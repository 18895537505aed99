//! What a caller can change so that a refused job goes through. It is data, so each front end words it its own way.

use std::fmt;

/// A change of settings that would get past an [`Error`](crate::Error).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Raise the ceiling on memory.
    MoreMemory,
    /// Ask about a smaller board.
    SmallerBoard,
    /// Ask for the count modulo a number.
    Modulus,
    /// Ask for the count modulo a prime that is well above the board's sides.
    LargerModulus,
    /// Count shorter walks, or ones with fewer tallies.
    ShorterWalks,
    /// Ask for the length and first digits only.
    LeadingDigits,
    /// Spread the count over several machines.
    Shards,
    /// Count the missing shards, of this many in all.
    MissingShards(u32),
    /// Ask for a heat map or for CSV, and not for a table.
    Picture,
    /// Let the planner choose the engine.
    AnyEngine,
    /// Do without the recount.
    NoCheck,
    /// Say that the file has the format of this name.
    InputFormat(&'static str),
    /// Give the variable of this name its values.
    Range(String),
    /// Define the function of this name.
    Definition(String),
    /// Write an equation, or a name from the catalogue.
    KnownName,
    /// Leave out the case in which a value is undefined.
    SkipCase,
    /// Give ranges and conditions that leave some case.
    SomeCase,
    /// Put a part of a formula inside `mod`.
    ModFunction,
    /// Use a modulus from 2 to 2^63−1, with which a formula counts in residues.
    SmallerModulus,
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MoreMemory => out.write_str("allow more memory"),
            Self::SmallerBoard => out.write_str("use a smaller board"),
            Self::ShorterWalks => out.write_str("use shorter walks or smaller tallies"),
            Self::Modulus => out.write_str("ask for a remainder"),
            Self::ModFunction => out.write_str("ask for a remainder with `mod(..., M)`"),
            Self::SmallerModulus => out.write_str("use a modulus from 2 to 2^63-1"),
            Self::LargerModulus => {
                out.write_str("use a prime modulus that is several times the board's sides")
            }
            Self::LeadingDigits => out.write_str("ask for the leading digits"),
            Self::Shards => out.write_str("spread the work over shards"),
            Self::MissingShards(_) => out.write_str("count the missing shards"),
            Self::Picture => out.write_str("draw a picture"),
            Self::AnyEngine => out.write_str("let the planner choose the engine"),
            Self::NoCheck => out.write_str("do without the check"),
            Self::InputFormat(name) => write!(out, "read it in the `{name}` format"),
            Self::Range(name) => write!(out, "give `{name}` a range, before any range that uses it"),
            Self::Definition(name) => write!(out, "define `{name}`"),
            Self::KnownName => out.write_str("write LEFT = RIGHT, or a name from the catalogue"),
            Self::SkipCase => out.write_str("correct the expression, or leave this case out"),
            Self::SomeCase => {
                out.write_str("a range runs upward, as in n=1..5, and a condition must keep some case")
            }
        }
    }
}

//! How many terms an operation keeps, what it may spend, and why it may stop.

use std::cell::Cell;
use std::time::Instant;

use crate::support::cancel;
use crate::support::error::{Error, ErrorKind};
use crate::support::limits::Limits;

/// A coefficient without its digits.
const BYTES_PER_TERM: f64 = 48.0;
/// An operation holds its operands beside its result. Their early coefficients are shorter than the last.
const SERIES_HELD: f64 = 2.0;
const MEMORY_HELP: &str = "ask for an earlier coefficient, or allow more memory";

#[derive(Debug)]
pub enum Stop {
    Refused(Error),
    /// With more terms it might go through. If it never does, this is the error.
    NeedsTerms(Error),
}

pub type Expanded<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Stop {
    pub fn refused(cause: impl Into<String>, help: &str) -> Self {
        Self::Refused(Error::input(cause).with_help(help))
    }

    pub fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(change(error)),
            Self::NeedsTerms(error) => Self::NeedsTerms(change(error)),
        }
    }
}

/// The limits of one expansion, and the most that any of its operations took.
pub struct Gauge {
    /// What a refusal says needs the memory.
    subject: &'static str,
    limits: Limits,
    deadline: Option<Instant>,
    peak_bytes: Cell<f64>,
    longest_bits: Cell<f64>,
}

impl Gauge {
    pub fn new(limits: Limits, deadline: Option<Instant>) -> Self {
        Self {
            subject: "the series",
            limits,
            deadline,
            peak_bytes: Cell::new(0.0),
            longest_bits: Cell::new(u64::BITS.into()),
        }
    }

    /// The length of the longest coefficient so far, and at least that of a word.
    pub fn longest_bits(&self) -> f64 {
        self.longest_bits.get()
    }

    /// For a series inside a `mod`, where its size may come as a surprise.
    pub fn before_reducing(self) -> Self {
        Self { subject: "the series is expanded exactly before it is reduced, and", ..self }
    }

    pub fn peak_bytes(&self) -> f64 {
        self.peak_bytes.get()
    }

    pub fn checkpoint(&self) -> Result<(), Error> {
        cancel::checkpoint();
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Error::new(ErrorKind::Time, "this series would outlast the time that is left"));
        }
        Ok(())
    }

    pub fn admit_bytes(&self, bytes: f64) -> Result<(), Error> {
        self.checkpoint()?;
        self.peak_bytes.set(bytes.max(self.peak_bytes()));
        self.limits.admit(self.subject, bytes, 0.0).map_err(|error| error.with_help(MEMORY_HELP))
    }
}

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    /// A result keeps at most so many coefficients, counted from its first that is not 0.
    pub terms: usize,
    pub gauge: &'a Gauge,
}

impl Workspace<'_> {
    pub fn with_terms(self, terms: usize) -> Self {
        Self { terms, ..self }
    }

    /// Refuses a result of so many coefficients, of up to so many bits, if it is too large.
    pub fn admit(self, count: usize, bits: f64) -> Result<(), Error> {
        self.gauge.longest_bits.set(bits.max(self.gauge.longest_bits()));
        self.gauge.admit_bytes(SERIES_HELD * count as f64 * (BYTES_PER_TERM + bits / 8.0))
    }
}

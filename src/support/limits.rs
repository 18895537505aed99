//! The threads, memory and time that a job may use, and the refusal of one that needs more.

use std::num::NonZero;

use super::memory;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::remedy::Remedy;
use crate::support::wording;

/// Work that is expected to outlast this, a month, is refused.
pub const MAX_SECONDS: f64 = 31.0 * 86_400.0;
/// What glibc reserves for a thread's heap, and its stack. It counts against `ulimit -v` alone.
const THREAD_ADDRESS_SPACE: f64 = 76e6;
/// The share of the system's memory that jobs are planned into; the rest absorbs an estimate's error.
const USABLE_SHARE: f64 = 0.8;
/// A recurrence takes milliseconds to derive, but each pair of obstacles needs its own.
const PLANNING_SECONDS: f64 = 10.0;
/// The memory that any process is assumed to have. The Python package's quick attempts rely on being within it.
const MODEST_BYTES: f64 = 8e6;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub threads: usize,
    /// Bytes that a job may keep resident.
    pub memory: f64,
    /// Bytes that it may map.
    pub address_space: f64,
    /// The most time that the planner may spend on deriving a recurrence, if it may derive one at all.
    pub planning_seconds: Option<f64>,
}

impl Limits {
    /// What this process has left, lowered to the user's ceilings.
    pub fn detect(threads: Option<NonZero<usize>>, memory: Option<u64>) -> Self {
        // Asking the system takes longer than a small job, and could lower no such ceilings.
        let are_modest =
            threads == Some(NonZero::<usize>::MIN) && memory.is_some_and(|it| it as f64 <= MODEST_BYTES);
        if are_modest && !memory::limits_address_space() {
            return Self { planning_seconds: Some(PLANNING_SECONDS), ..Self::modest(memory) };
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let memory::Available { resident, mappable } = memory::available();
        Self {
            threads: threads.map_or(cores, |ceiling| ceiling.get().min(cores)),
            memory: (resident * USABLE_SHARE).min(memory.map_or(f64::INFINITY, |bytes| bytes as f64)),
            address_space: mappable * USABLE_SHARE,
            planning_seconds: Some(PLANNING_SECONDS),
        }
    }

    /// Limits that any process can be assumed to meet, without reading the system's files.
    pub fn modest(memory: Option<u64>) -> Self {
        Self {
            threads: 1,
            memory: memory.map_or(MODEST_BYTES, |it| MODEST_BYTES.min(it as f64)),
            // The program and its libraries have mapped a good deal already, so under a limit nothing can be assumed to be left.
            address_space: if memory::limits_address_space() { 0.0 } else { f64::MAX },
            planning_seconds: None,
        }
    }

    /// The bytes left for a job's data once it has started `threads` threads.
    pub fn memory_with(&self, threads: usize) -> f64 {
        let pool = if threads > 1 { threads as f64 * THREAD_ADDRESS_SPACE } else { 0.0 };
        self.memory.min(self.address_space - pool).max(0.0)
    }

    /// The most threads that leave room for `bytes`, and at least one.
    pub fn threads_for(&self, bytes: f64) -> usize {
        (1..=self.threads).rfind(|&threads| bytes <= self.memory_with(threads)).unwrap_or(1)
    }

    /// The limits for work whose needs are not known beforehand. It gets as many threads as leave it half the memory.
    /// What they reserve is then out of `memory` already, so the address space sets no further limit.
    pub fn in_a_pool(&self) -> Self {
        let threads = self.threads_for(self.memory_with(1) / 2.0);
        Self { threads, memory: self.memory_with(threads), address_space: f64::MAX, ..*self }
    }

    /// Refuses a job, described by `what`, that needs too many `bytes` on one thread or too many `seconds`.
    pub fn admit(&self, what: &str, bytes: f64, seconds: f64) -> Result<()> {
        if bytes > self.memory_with(1) {
            let (needed, allowed) = (wording::bytes(bytes), wording::bytes(self.memory_with(1)));
            let cause = format!("{what} needs about {needed} of memory, and {allowed} may be used");
            return Err(Error::new(ErrorKind::Memory, cause));
        }
        if seconds > MAX_SECONDS {
            let (time, memory) = (wording::duration(seconds), wording::bytes(bytes));
            let with_memory = if bytes > 0.0 { format!(" and {memory}") } else { String::new() };
            let cause = format!("{what} would take about {time}{with_memory}; the limit is a month");
            return Err(Error::new(ErrorKind::Time, cause));
        }
        Ok(())
    }
}

/// Asks for room before a caller copies its own data for the library. A failed allocation would end the process.
///
/// ```
/// assert!(pawnpath::admit_memory("the terms", 1000, None).is_ok());
/// assert!(pawnpath::admit_memory("the terms", u64::MAX, None).is_err());
/// ```
///
/// # Errors
/// If `what` takes more `bytes` than `max_memory`, or than this process has left.
pub fn admit_memory(what: &str, bytes: u64, max_memory: Option<u64>) -> Result<()> {
    let admit = |limits: Limits| limits.admit(what, bytes as f64, 0.0);
    let admitted = admit(Limits::modest(max_memory)).or_else(|_| admit(Limits::detect(None, max_memory)));
    admitted.map_err(|error| error.with_remedies([Remedy::MoreMemory]))
}

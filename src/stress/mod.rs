//! Tests a big-number library through a line protocol. docs/stress.md describes it.

mod adapter;
mod boards;
mod findings;
mod formula;
mod operands;
mod process;
mod referee;
mod request;
mod run;
mod schedule;
mod shrink;
mod subject;
mod workload;

pub use adapter::Builtin;
pub use findings::Failure;
pub use run::{Report, Settings, run};
pub use schedule::LEAST_BITS;
pub use subject::Kind;

/// The limit of `--max-bits`.
pub const MAX_BITS: u64 = 1 << 30;

//! paths(p) = Σ paths(p − step), a tile at a time.
//!
//! A tile needs only the edge above it and the edge to its left, each as deep as the steps are long. So all the tiles
//! of an anti-diagonal can run in parallel, and only the frontier is stored. One sweep starts at
//! each corner. Where they meet, the count is Σ (paths up to a step) × (paths on from it); as counts grow with the
//! distance from their corner, that saves a third of the digits added.
//!
//! [`schedule`] orders the tiles, singly or in groups. The arithmetic inside one is a [`kernel::Kernel`].

mod blocks;
mod carry_save;
mod kernel;
mod limbs;
mod scalar;
mod schedule;
mod skewed;
mod tiling;

pub use carry_save::CarrySave;
pub use scalar::Scalar;
pub use schedule::count;
pub use skewed::Skewed;

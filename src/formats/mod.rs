//! Text to boards: a reader for each format, over one source of plain lines.

mod columns;
mod directives;
mod failures;
mod file;
mod grid;
mod horse;
mod layout;
mod line_shapes;
mod lines;
mod matrix;
mod missing_cells;
mod mistyped_rows;
mod numbered_grid;
mod numbers;
mod points;
mod read;
mod rows;
mod rule_lines;
mod separators;
pub mod text;
mod thousands;
mod titles;
mod truth_rows;
mod verdict;
pub mod vocabulary;

pub use file::{BoardFile, InputFormat};

#[cfg(test)]
mod tests;

//! What a plan tells a person: why it was chosen, or what was refused and what to try.

use super::candidate::Estimate;
use super::engine::kinds::{Engine, Method};
use super::engine::leading;
use super::engine::offer::Job;
use super::options::{Moves, Options};
use super::plan::Extent;
use crate::board::Board;
use crate::support::error::ErrorKind;
use crate::support::remedy::Remedy;
use crate::support::wording;

/// The start of a refusal, which goes on with "needs about...". The exact count has about so many `digits`.
pub fn subject(job: &Job, extent: Extent, digits: f64, chosen: &Estimate) -> String {
    let count = match job.modulus {
        Some(modulus) => format!("the count modulo {}", modulus.value()),
        None if digits == 1.0 => "a count of about 1 digit".to_owned(),
        None => format!("a count of about {} digits", wording::quantity(digits)),
    };
    let is_cut_from_the_whole = matches!(extent, Extent::Leading(_)) && chosen.method != Method::Intervals;
    let preface =
        if is_cut_from_the_whole { "here the first digits come only from the whole count, and " } else { "" };
    format!("{preface}{count}, by `{}`,", chosen.engine)
}

/// What to suggest after a refusal of this kind, the most helpful first.
pub fn remedies(
    board: &Board,
    options: &Options,
    extent: Extent,
    method: Method,
    kind: ErrorKind,
) -> Vec<Remedy> {
    let is_exact = options.moves == Moves::Forward && options.modulus.is_none();
    let has_intervals = is_exact && leading::has_intervals(board);
    let candidates = [
        (Remedy::AnyEngine, options.engine.is_some() && options.moves == Moves::Forward),
        (Remedy::NoCheck, options.check && has_intervals && matches!(extent, Extent::Leading(_))),
        (Remedy::LeadingDigits, has_intervals && extent == Extent::Whole),
        (Remedy::Modulus, is_exact && !matches!(extent, Extent::Shard(_))),
        (
            Remedy::LargerModulus,
            options.modulus.is_some() && method == Method::Derived && kind == ErrorKind::Memory,
        ),
        (Remedy::Shards, is_exact && kind == ErrorKind::Time && extent == Extent::Whole),
        (Remedy::MoreMemory, kind == ErrorKind::Memory),
        (Remedy::SmallerBoard, true),
    ];
    candidates.into_iter().filter_map(|(remedy, applies)| applies.then_some(remedy)).collect()
}

/// The sentence of [`Plan::reason`](crate::Plan::reason).
pub fn reason(options: &Options, job: &Job, chosen: &Estimate) -> String {
    let obstacles = wording::counted(job.survey.obstacles, "blocked point");
    let points = wording::quantity(job.survey.cells);
    match (chosen.engine, chosen.method) {
        (Engine::Frontier, _) => "it is the only one that moves in all four directions".to_owned(),
        _ if options.engine.is_some() => "it was asked for".to_owned(),
        (Engine::U64, _) => "the board is small and its count fits in 64 bits".to_owned(),
        (_, Method::Intervals) => "the first digits need no exact count".to_owned(),
        (_, Method::NarrowBand) => {
            "the band is narrow, so long stretches of it are crossed by squaring".to_owned()
        }
        (_, Method::Strip) => {
            "the paths keep to a few lines, so long stretches are crossed by squaring".to_owned()
        }
        (_, Method::Derived) => {
            format!("with {obstacles}, a recurrence for these steps is cheaper than visiting every point")
        }
        (_, Method::RunningSums) => {
            "the steps come in ranges, and a running sum takes a whole range at once".to_owned()
        }
        (_, Method::CycleLemma) => {
            "beside one such wall, the count is a difference of two binomials".to_owned()
        }
        (Engine::Formula, _) if !job.board.free_paths().has_formula() => {
            "with just two steps, the board is a pawn's in other coordinates".to_owned()
        }
        (_, Method::Series) => {
            format!("with {obstacles}, the count is a few sums whose terms have a short ratio")
        }
        (Engine::Formula, _) => format!("with {obstacles}, binomials are cheaper than visiting every point"),
        (Engine::Residues, Method::Exclusion) => {
            format!("with {obstacles}, the pairs are cheaper in words than in full")
        }
        _ if !job.board.free_paths().has_formula() || job.board.has_sloping_edge() => {
            format!("no quicker way was found for these steps and this region, so it visits {points} points")
        }
        _ => format!("visiting {points} points is cheaper than binomials for {obstacles}"),
    }
}

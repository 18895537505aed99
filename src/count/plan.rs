//! Board + options + limits → engine, threads and estimates. It counts nothing, and refuses what is past the limits.

use std::f64::consts::LOG10_2;
use std::fmt;
use std::sync::Arc;

use super::candidate::{self, Candidate, Estimate};
use super::engine::frontier;
use super::engine::kinds::{Engine, Method, Radix};
use super::engine::moduli::Shard;
use super::engine::offer::{Job, Offer};
use super::engine::survey::Survey;
use super::options::{Moves, Options};
use super::plan_words;
use super::recount::{self, Recount};
use super::tuning::{NANOSECOND, POOL_SECONDS, REACH_FACTOR, REACH_WORD};
use crate::arith::modulus::Modulus;
use crate::arith::primes;
use crate::board::{Board, reach};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::support::remedy::Remedy;

/// The most first digits that may be asked for.
pub const MAX_LEADING: usize = 2000;

/// How much of a count is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Whole,
    /// Its length and this many first digits.
    Leading(usize),
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command has shards"))]
    Shard(Shard),
}

/// A way to count one board, chosen and admitted but not yet run.
///
/// [`Plan::new`] borrows the board, and [`Plan::owning`] keeps it.
///
/// ```
/// use pawnpath::{Board, Engine, Options, Plan, Radix};
/// let board = Board::builder(100_000, 100_000).horse(40_000, 41_000).build()?;
/// let mut options = Options::default();
/// options.radix = Radix::Decimal;
/// let plan = Plan::new(&board, &options)?;
/// assert_eq!(plan.engine(), Engine::Formula);
/// assert_eq!(plan.run()?.to_string().len(), 60_204);
/// # Ok::<(), pawnpath::Error>(())
/// ```
pub struct Plan<'a> {
    board: HeldBoard<'a>,
    /// The same with its start at (0,0), if it is elsewhere.
    moved: Option<Box<Board>>,
    pub(crate) count: Candidate,
    pub(crate) check: Option<Recount>,
    pub(crate) options: Options,
    pub(crate) extent: Extent,
    /// Why it may not run, if it is past the limits.
    refusal: Option<Refusal>,
    reason: String,
    digits: f64,
    /// What else was weighed, best first.
    pub(crate) alternatives: Vec<Estimate>,
}

/// The parts of an [`Error`], kept so that it can be raised more than once.
#[derive(Clone)]
struct Refusal {
    kind: ErrorKind,
    cause: String,
    remedies: Vec<Remedy>,
}

enum HeldBoard<'a> {
    Borrowed(&'a Board),
    Owned(Arc<Board>),
}

impl Plan<'static> {
    /// Like [`Plan::new`], but the plan keeps its board, so it can be stored or sent to another thread.
    ///
    /// It takes a [`Board`], or an `Arc<Board>` that several plans share. The board is not copied.
    ///
    /// ```
    /// use pawnpath::{Board, Options, Plan};
    /// let board = Board::builder(6, 6).horse(3, 3).build()?;
    /// let plan: Plan<'static> = Plan::owning(board, &Options::default())?;
    /// let worker = std::thread::spawn(move || plan.run());
    /// assert_eq!(worker.join().unwrap()?.to_string(), "6");
    /// # Ok::<(), pawnpath::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Plan::new`].
    pub fn owning(board: impl Into<Arc<Board>>, options: &Options) -> Result<Self> {
        let board = board.into();
        Ok(Plan::new(&board, options)?.keeping(board.clone()))
    }
}

impl Plan<'_> {
    /// The same plan, with its own hold on the board that it was made for.
    pub(crate) fn keeping(self, board: Arc<Board>) -> Plan<'static> {
        let Self { board: _, moved, count, check, options, extent, refusal, reason, digits, alternatives } =
            self;
        let board = HeldBoard::Owned(board);
        Plan { board, moved, count, check, options, extent, refusal, reason, digits, alternatives }
    }

    /// The board that it counts.
    pub fn board(&self) -> &Board {
        match &self.board {
            HeldBoard::Borrowed(board) => board,
            HeldBoard::Owned(board) => board,
        }
    }

    /// The board that its offers were made for.
    pub(crate) fn board_at_origin(&self) -> &Board {
        self.moved.as_deref().unwrap_or(self.board())
    }

    /// The engine that will count.
    pub fn engine(&self) -> Engine {
        self.count.estimate.engine
    }

    /// Why that engine, in a sentence for people.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The threads that it will use.
    pub fn threads(&self) -> usize {
        self.count.estimate.threads
    }

    /// About how many decimal digits the answer has. Obstacles can make it far fewer.
    pub fn expected_digits(&self) -> f64 {
        self.digits
    }

    /// About how long it will take, any recount included.
    pub fn expected_seconds(&self) -> f64 {
        self.count.estimate.seconds
            + self.check.as_ref().map_or(0.0, |recount| recount.candidate.estimate.seconds)
    }

    /// About how much memory the process will need at its peak.
    pub fn expected_bytes(&self) -> f64 {
        self.count
            .estimate
            .bytes
            .max(self.check.as_ref().map_or(0.0, |recount| recount.candidate.estimate.bytes))
    }
}

impl fmt::Debug for Plan<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = out.debug_struct("Plan");
        plan.field("estimate", &self.count.estimate)
            .field("reason", &self.reason)
            .field("alternatives", &self.alternatives);
        plan.finish_non_exhaustive()
    }
}

impl<'a> Plan<'a> {
    /// Chooses how to count a board on this machine.
    ///
    /// # Errors
    /// If an option is invalid or cannot apply, or the work would not fit in memory or in a month.
    pub fn new(board: &'a Board, options: &Options) -> Result<Self> {
        Self::on_this_machine(board, options, Extent::Whole)
    }

    /// A plan within this machine's limits.
    pub(crate) fn on_this_machine(board: &'a Board, options: &Options, extent: Extent) -> Result<Self> {
        // Asking the system for its limits takes longer than counting a small board does.
        match Self::within(board, options, extent, &Limits::modest(options.max_memory)) {
            Ok(plan) if plan.is_quick_and_best() => Ok(plan),
            _ => Self::within(board, options, extent, &Limits::detect(options.threads, options.max_memory)),
        }
    }

    /// Whether neither more threads nor more memory would make it faster.
    fn is_quick_and_best(&self) -> bool {
        self.expected_seconds() < POOL_SECONDS
            && self.alternatives.iter().all(|other| other.seconds >= self.count.estimate.seconds)
    }

    /// A plan within the given limits, or its refusal.
    pub(crate) fn within(
        board: &'a Board,
        options: &Options,
        extent: Extent,
        limits: &Limits,
    ) -> Result<Self> {
        let plan = Self::draft(board, options, extent, limits)?;
        plan.admit().map(|()| plan)
    }

    /// Fails if the plan is past the limits.
    pub(crate) fn admit(&self) -> Result<()> {
        match self.refusal.clone() {
            None => Ok(()),
            Some(Refusal { kind, cause, remedies }) => Err(Error::new(kind, cause).with_remedies(remedies)),
        }
    }

    /// The plan for a board that is known to have no path. It only names the `engine`, and runs none.
    fn of_zero(
        board: &'a Board,
        options: &Options,
        extent: Extent,
        limits: &Limits,
        engine: Engine,
        cause: &str,
    ) -> Self {
        let offer = Offer::of_zero(engine, Method::Sweep);
        Self {
            board: HeldBoard::Borrowed(board),
            moved: None,
            count: Candidate::new(offer, board.bytes(), limits),
            check: None,
            options: options.clone(),
            extent,
            refusal: None,
            reason: format!("there is nothing to count: {cause}"),
            digits: 1.0,
            alternatives: vec![],
        }
    }

    /// The best plan, whether or not it is within the limits.
    pub(crate) fn draft(
        board: &'a Board,
        options: &Options,
        extent: Extent,
        limits: &Limits,
    ) -> Result<Self> {
        let (modulus, engines) = (modulus(options, extent)?, engines(board, options, extent)?);
        let zero = |cause| Self::of_zero(board, options, extent, limits, engines[0], cause);
        if let Some(cause) = board.dead_end() {
            return Ok(zero(cause));
        }
        let (given, at_origin) = (board, board.at_origin());
        let board = &*at_origin;
        let survey = Survey::new(board);
        let job = Job {
            board,
            survey: &survey,
            modulus,
            radix: if matches!(extent, Extent::Leading(_)) { Radix::Decimal } else { options.radix },
            // Intervals leave no count that a recount could confirm.
            leading: match extent {
                Extent::Leading(digits) if !options.check => Some(digits),
                _ => None,
            },
            // A table saves far more than a thread does, so the threads get the room that it leaves.
            memory: limits.memory_with(1),
            planning_seconds: limits.planning_seconds,
            tables: &options.tables,
            forced: engines.len() == 1,
            shard: match extent {
                Extent::Shard(shard) => shard,
                _ => Shard::WHOLE,
            },
        };
        let mut candidates = candidate::rank(&job, &engines, limits)?;
        let count = candidates.remove(0);
        let Estimate { bytes, seconds, .. } = count.estimate;
        let may_stop = options.moves == Moves::Forward && !matches!(extent, Extent::Shard(_));
        if may_stop && repays_a_search(board, &count.estimate) && reach::has_path(board) == Some(false) {
            return Ok(zero("no path leads from the start to the goal"));
        }
        let bits = if options.moves == Moves::Any { frontier::expected_bits(board) } else { survey.bits };
        let digits = (bits * LOG10_2).floor() + 1.0;
        let subject = plan_words::subject(&job, extent, digits, &count.estimate);
        let refusal = limits.admit(&subject, bytes, seconds).err().map(|error| Refusal {
            kind: error.kind(),
            cause: error.to_string(),
            remedies: plan_words::remedies(board, options, extent, count.estimate.method, error.kind()),
        });
        let check = (options.check && refusal.is_none())
            .then(|| recount::plan(&job, &count.estimate, primes::random_large(), limits));
        Ok(Self {
            board: HeldBoard::Borrowed(given),
            check: check.transpose()?,
            options: options.clone(),
            extent,
            refusal,
            reason: plan_words::reason(options, &job, &count.estimate),
            digits: modulus.map_or(digits, |modulus| digits.min(modulus.value().to_string().len() as f64)),
            alternatives: candidates.iter().map(|candidate| candidate.estimate).collect(),
            count,
            moved: (given.start() != (0, 0)).then(|| Box::new(at_origin.into_owned())),
        })
    }
}

/// Whether a count is so dear that it is worth first looking for any path at all.
fn repays_a_search(board: &Board, count: &Estimate) -> bool {
    !count.is_admitted()
        || count.seconds > POOL_SECONDS + REACH_FACTOR * REACH_WORD * reach::work(board) * NANOSECOND
}

/// The modulus of the options, once they are seen to agree with the extent.
pub fn modulus(options: &Options, extent: Extent) -> Result<Option<Modulus>> {
    match (options.modulus, extent) {
        (Some(value), _) if value == 0 || value > i64::MAX as u64 => {
            Err(Error::input(format!("{value} cannot be a modulus"))
                .with_help("a modulus goes from 1 to 2^63-1"))
        }
        (Some(_), Extent::Leading(_)) => {
            Err(Error::unsupported("a remainder has no leading digits of the count")
                .with_help("ask for the one or the other"))
        }
        (_, Extent::Leading(digits)) if !(1..=MAX_LEADING).contains(&digits) => {
            Err(Error::input(format!("cannot give {digits} leading digits"))
                .with_help(format!("ask for 1 to {MAX_LEADING}")))
        }
        (modulus, _) => Ok(modulus.map(Modulus::new)),
    }
}

/// The engines that may be weighed.
fn engines(board: &Board, options: &Options, extent: Extent) -> Result<Vec<Engine>> {
    let refused = |cause: String| Err(Error::unsupported(cause).with_remedies([Remedy::AnyEngine]));
    match (options.moves, options.engine) {
        (Moves::Any, _) if !board.steps().given().is_empty() => {
            Err(Error::unsupported("a walk in all four directions takes no step or ray")
                .with_help("leave out the one or the other"))
        }
        (Moves::Any, _) if board.start() != (0, 0) => {
            Err(Error::unsupported("a walk in all four directions starts only at the corner 0,0")
                .with_help("leave out the one or the other"))
        }
        (Moves::Any, None | Some(Engine::Frontier)) => Ok(vec![Engine::Frontier]),
        (Moves::Any, Some(engine)) => refused(format!("the `{engine}` engine only moves forward")),
        (Moves::Forward, Some(Engine::Frontier)) => {
            refused("the `frontier` engine moves in all four directions".to_owned())
        }
        (Moves::Forward, Some(engine)) => Ok(vec![engine]),
        (Moves::Forward, None) if matches!(extent, Extent::Shard(_)) => Ok(vec![Engine::Residues]),
        // The other two would compute the exact count, only to reduce it.
        (Moves::Forward, None) if options.modulus.is_some() => {
            Ok(vec![Engine::U64, Engine::Wavefront, Engine::Formula])
        }
        (Moves::Forward, None) => Ok(Engine::FORWARD.to_vec()),
    }
}

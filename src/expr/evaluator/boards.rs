//! `paths(...)`, and the region that a condition keeps.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::partial::Partial;
use super::{Evaluator, Purpose, address};
use crate::algebra::ends::Ends;
use crate::algebra::linear::LinearForm;
use crate::arith::rational::Rational::{self, Word};
use crate::board::{Bitmap, Board, HalfPlane, StepRange};
use crate::count::engine::kinds::Engine;
use crate::count::options::Options;
use crate::count::plan::{Extent, Plan};
use crate::expr::functions::Function;
use crate::expr::functions::budget::{integer, undefined};
use crate::expr::functions::residues::Modulo;
use crate::expr::normal::inequalities;
use crate::expr::syntax::{Condition, Expr, Feature};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::remedy::Remedy;
use crate::support::wording;

/// The most points at which a condition is evaluated one by one.
const MAX_POINTS: f64 = 1e9;
const POINTS_BETWEEN_CHECKS: u64 = 1 << 10;

impl<'a> Evaluator<'a> {
    /// An argument of `paths` or `walks`. One that is beyond a word is beyond every limit, so it need not be exact.
    pub(super) fn coordinate(&mut self, expr: &'a Expr) -> Result<i64> {
        let value = self.value(expr)?;
        let beyond = if value.is_negative() { i64::MIN } else { i64::MAX };
        Ok(integer(&value, "an argument of `paths` or `walks`")
            .map_err(|error| expr.span.locate(error))?
            .word()
            .unwrap_or(beyond))
    }

    pub fn coordinates<const N: usize>(&mut self, exprs: &'a [Expr; N]) -> Result<[i64; N]> {
        let mut words = [0; N];
        exprs
            .iter()
            .zip(&mut words)
            .try_for_each(|(expr, word)| self.coordinate(expr).map(|it| *word = it))?;
        Ok(words)
    }

    /// The board of `paths`, or `None` if a side is negative, a band is empty or the start is beyond the goal.
    pub fn board(&mut self, [n, m]: [i64; 2], features: &'a [Feature]) -> Result<Option<Board>> {
        if n.min(m) >= 0 && n.max(m) as u64 > Board::MAX_SIDE {
            return Err(undefined("a side of `paths` is above the limit of 10^18"));
        }
        let (mut builder, mut is_empty) = (Board::builder(n.max(0) as u64, m.max(0) as u64), n < 0 || m < 0);
        for feature in features {
            builder = match feature {
                Feature::From(point) => {
                    let [x, y] = self.coordinates(point)?;
                    // A start beyond the goal may be beyond the limit too, and is no error.
                    is_empty |= x > n || y > m;
                    let moved = if is_empty && x.min(y) >= 0 { Ok(builder) } else { builder.start_at(x, y) };
                    moved.map_err(|error| point[0].span.locate(error))?
                }
                Feature::Horse(point) => self.coordinates(point).map(|[x, y]| builder.horse(x, y))?,
                Feature::Block(ends) => match self.coordinates(ends)? {
                    [top, bottom, left, right]
                        if top.max(0) > bottom.min(n) || left.max(0) > right.min(m) =>
                    {
                        builder
                    }
                    [top, bottom, left, right] => {
                        builder.block_between((top.max(0), bottom.min(n)), (left.max(0), right.min(m)))?
                    }
                },
                Feature::Band(Ends { low, high }) => {
                    let low = low.as_ref().map_or(Ok(i64::MIN), |it| self.coordinate(it))?;
                    let high = high.as_ref().map_or(Ok(i64::MAX), |it| self.coordinate(it))?;
                    is_empty |= low > high;
                    builder.band(low.min(high)..=high)
                }
                Feature::Step { is_ray, by } => {
                    let [top, bottom, left, right] = self.coordinates(by)?;
                    let range = StepRange::between(*is_ray, (top, bottom), (left, right)).checked();
                    builder.with_steps([range.map_err(|error| by[0].span.locate(error))?])
                }
                Feature::Keep(_) => builder,
            };
        }
        if is_empty {
            return Ok(None);
        }
        let mut conditions = features
            .iter()
            .filter_map(|it| if let Feature::Keep(condition) = it { Some(condition) } else { None });
        conditions.try_fold(builder.build()?, |board, condition| self.keep(board, condition)).map(Some)
    }

    /// Closes the points at which a condition on the next two variables fails.
    pub fn keep(&mut self, board: Board, condition: &'a Condition) -> Result<Board> {
        let (mut builder, mut is_linear) = (board.into_builder(), true);
        for part in condition.parts() {
            let forms = inequalities(&mut Partial(self), part)?;
            let planes: Option<Vec<HalfPlane>> =
                forms.and_then(|forms| forms.iter().map(half_plane).collect());
            is_linear &= planes.is_some();
            for HalfPlane { a, b, c } in planes.into_iter().flatten() {
                builder = builder.half_plane(a as i64, b as i64, c);
            }
        }
        let board = builder.build()?;
        if is_linear {
            return Ok(board);
        }
        let ((n, m), points) = (board.goal(), (board.goal().0 + 1) as f64 * (board.goal().1 + 1) as f64);
        if points > MAX_POINTS {
            let cause = format!(
                "the condition would be evaluated at {} points, and the limit is {}",
                wording::quantity(points),
                wording::quantity(MAX_POINTS)
            );
            return Err(Error::new(ErrorKind::Time, cause)
                .with_help("use a smaller board, or linear comparisons joined by `and`"));
        }
        self.budget
            .limits
            .admit("the condition's points", points / 4.0, 0.0)
            .map_err(|error| error.with_remedies([Remedy::SmallerBoard]))?;
        let (mut closed, at) = (Bitmap::default(), self.scope.len());
        self.scope.extend([("x", Word(0)), ("y", Word(0))]);
        for x in 0..=n {
            for y in 0..=m {
                if y % POINTS_BETWEEN_CHECKS == 0 {
                    self.go_on()?;
                }
                (self.scope[at].1, self.scope[at + 1].1) = (Word(x as i64), Word(y as i64));
                let is_before_start = x < board.start().0 || y < board.start().1;
                closed.push((!is_before_start && !self.holds(condition)?).into(), 1);
            }
        }
        self.scope.truncate(at);
        Ok(board.with_closed(closed))
    }

    pub(super) fn count_options(&self, modulus: Option<u64>) -> Options {
        let engine = (self.setting.purpose != Purpose::Value).then_some(Engine::Wavefront);
        Options { engine, modulus, tables: self.setting.tables.clone(), ..Options::default() }
    }

    pub fn plan<'b>(&self, board: &'b Board, modulus: Option<u64>) -> Result<Plan<'b>> {
        Plan::within(board, &self.count_options(modulus), Extent::Whole, &self.budget.limits).map_err(
            |error| {
                let modulus = error.remedies().contains(&Remedy::Modulus).then_some(Remedy::Modulus);
                let remedies = Vec::from_iter(modulus.into_iter().chain([Remedy::SmallerBoard]));
                self.remainders.reword_modulus_advice(error.with_remedies(remedies))
            },
        )
    }

    /// `paths` inside a `mod`.
    pub(super) fn reduced_paths(
        &mut self,
        goal: &'a [Expr; 2],
        features: &'a [Feature],
        modulo: &Modulo,
    ) -> Result<Rational> {
        if self.setting.takes_for_binomial(features)
            && let [n, m] = self.coordinates(goal)?
            && n.min(m) >= 0
            && n.max(m) as u64 <= Board::MAX_SIDE
        {
            let values = [Word(n + m), Word(n)];
            return match modulo.binomial(&self.budget, &values[0], &values[1])? {
                Some(residue) => Ok(residue),
                None => self.apply(Function::Binomial, goal, &values),
            };
        }
        self.paths(goal, features, modulo.in_words().map(|modulus| modulus.value()))
    }

    pub(super) fn paths(
        &mut self,
        goal: &'a [Expr; 2],
        features: &'a [Feature],
        modulus: Option<u64>,
    ) -> Result<Rational> {
        let sides = self.coordinates(goal)?;
        if let Some(count) = self.setting.swept_count(address(goal), &sides, modulus) {
            return Ok(count.clone());
        }
        let Some(board) = self.board(sides, features)? else { return Ok(Word(0)) };
        let plan = self.plan(&board, modulus)?;
        self.budget.admit_time("this board", plan.expected_seconds())?;
        Ok(BigUint::from(plan.run_here(self.take_meter())?).into())
    }
}

/// Where a form in x and y is at least 0, if its slopes fit words.
fn half_plane(form: &LinearForm) -> Option<HalfPlane> {
    let form = form.with_integer_coefficients();
    let slope = |variable| form.slope(variable).word().map(i128::from);
    Some(HalfPlane { a: slope(0)?, b: slope(1)?, c: form.constant_term().numerator().to_i128()? })
}

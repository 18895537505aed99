//! `walks(...)`: its items as a [`Model`], and the formulas that a sweep asks for at its points.

use num_traits::ToPrimitive;

use super::partial::Partial;
use super::{Evaluator, address};
use crate::algebra::ends::Ends;
use crate::algebra::linear::LinearForm;
use crate::algebra::region::Region;
use crate::arith::rational::Rational::{self, Word};
use crate::expr::functions::Function;
use crate::expr::functions::budget::{integer, undefined};
use crate::expr::normal::{Reader, inequalities};
use crate::expr::syntax::{Condition, Expr, Kind, Power};
use crate::expr::walk_items::{WalkItem, WalkItems, coordinate_names};
use crate::support::error::{Error, Result};
use crate::support::progress::Meter;
use crate::walk::model::{self, Amount, Effect, End, FormulaId, HalfSpace, MAX_MOVES, Model, Move, Rule};
use crate::walk::plan::WalkPlan;

/// A model, with what its formulas stand for.
pub struct StatedModel<'a> {
    model: Model,
    formulas: Vec<PointFormula<'a>>,
}

enum PointFormula<'a> {
    /// 1 where they all hold, and otherwise 0.
    Conditions(Vec<&'a Condition>),
    Amount(&'a Expr),
}

impl<'a> StatedModel<'a> {
    fn formula(&mut self, formula: PointFormula<'a>) -> FormulaId {
        self.formulas.push(formula);
        FormulaId(self.formulas.len() - 1)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn walks(&mut self, walks: &'a WalkItems, modulus: Option<u64>) -> Result<Rational> {
        let end = self.walk_end(walks)?;
        if let Some(count) = self.setting.swept_count(address(walks), &end.numbers(), modulus) {
            return Ok(count.clone());
        }
        let stated = self.walk_model(walks)?;
        let plan = self
            .walk_plan(&stated, &[end], modulus)
            .map_err(|error| self.remainders.reword_modulus_advice(error))?;
        self.budget.admit_time("these walks", plan.seconds)?;
        let meter = self.take_meter();
        Ok(self
            .run_walks(&stated, &plan, meter)
            .map_err(|error| self.remainders.reword_modulus_advice(error))?
            .swap_remove(0))
    }

    pub fn walk_end(&mut self, walks: &'a WalkItems) -> Result<End> {
        let mut end = End::default();
        for item in &walks.items {
            match item {
                WalkItem::Length(steps) => end.length = Some(self.walk_number(steps)?),
                WalkItem::To(point) => {
                    end.point =
                        point.iter().flatten().map(|it| self.walk_number(it)).collect::<Result<_>>()?
                }
                WalkItem::Tally { total, .. } => end.totals.push(self.walk_number(total)?),
                _ => {}
            }
        }
        Ok(end)
    }

    fn walk_number(&mut self, expr: &'a Expr) -> Result<i64> {
        model::within_limit(self.coordinate(expr)?).map_err(|error| expr.span.locate(error))
    }

    pub fn walk_model(&mut self, walks: &'a WalkItems) -> Result<StatedModel<'a>> {
        let (mut model, mut nonlinear) =
            (Model { start: vec![0; walks.dimension], ..Model::default() }, Vec::new());
        for item in &walks.items {
            match item {
                &WalkItem::Move { letter, is_ray, ref by } => {
                    let located = |error| by[0].low.span.locate(error);
                    for vector in self.vectors(by, MAX_MOVES - model.moves.len()).map_err(located)? {
                        model.moves.push(Move::new(letter, is_ray, vector).map_err(located)?);
                    }
                }
                WalkItem::Length(_) => model.has_length = true,
                WalkItem::From(start) => {
                    model.start = start.iter().map(|it| self.walk_number(it)).collect::<Result<_>>()?
                }
                WalkItem::To(end) => {
                    model.fixed_axes = (0..end.len()).filter(|&it| end[it].is_some()).collect()
                }
                WalkItem::Keep(condition) => {
                    for part in condition.parts() {
                        let forms = inequalities(&mut Partial(self), part)?;
                        let half_spaces: Option<Vec<HalfSpace>> = forms
                            .and_then(|it| it.iter().map(|form| half_space(form, walks.dimension)).collect());
                        match half_spaces {
                            Some(half_spaces) => model.half_spaces.extend(half_spaces),
                            None => nonlinear.push(part),
                        }
                    }
                }
                WalkItem::Avoid { .. } | WalkItem::Weight { .. } | WalkItem::Tally { .. } => {}
            }
        }
        let mut stated = StatedModel { model, formulas: Vec::new() };
        stated.model.keep =
            (!nonlinear.is_empty()).then(|| stated.formula(PointFormula::Conditions(nonlinear)));
        // The rules come second, since the sign of an amount depends on where the walks can be.
        walks.items.iter().try_for_each(|item| self.add_rule(&mut stated, item)).map(|()| stated)
    }

    /// Each vector in a box, unless there are more than so many.
    fn vectors(&mut self, sides: &'a [Ends<Expr>], most: usize) -> Result<Vec<Vec<i64>>> {
        let mut vectors = vec![Vec::new()];
        for Ends { low, high } in sides {
            let (low, high) = (self.coordinate(low)?, self.coordinate(high)?);
            if low > high {
                return Err(undefined(format!("the range {low}..{high} is reversed"))
                    .with_help("put its lower end first"));
            }
            if high.abs_diff(low).saturating_add(1).saturating_mul(vectors.len() as u64) > most as u64 {
                return Err(model::too_many_moves());
            }
            vectors = vectors
                .iter()
                .flat_map(|first| (low..=high).map(move |it| [first, &[it][..]].concat()))
                .collect();
        }
        // A king's step(-1..1,-1..1) is meant without it, and the step(-1..1) of Motzkin's walks with it.
        if vectors.len() > 1 && vectors.contains(&vec![0; sides.len()]) {
            return Err(Error::input(
                "these ranges hold the step that stays in place, which may or may not be meant",
            )
            .with_help(
                "split them around it; if it is meant, give it by itself, as in step(-1), step(0), step(1)",
            ));
        }
        Ok(vectors)
    }

    fn add_rule(&mut self, stated: &mut StatedModel<'a>, item: &'a WalkItem) -> Result<()> {
        let (pattern, effect) = match item {
            WalkItem::Avoid { pattern, condition } => {
                let formula = condition.as_ref().map(|it| stated.formula(PointFormula::Conditions(vec![it])));
                (pattern, Effect::Avoid(formula))
            }
            WalkItem::Weight { pattern, amount } => (pattern, Effect::Weight(self.amount(stated, amount)?)),
            WalkItem::Tally { pattern, amount: Some(it), .. } => {
                (pattern, Effect::Tally(self.amount(stated, it)?))
            }
            WalkItem::Tally { pattern, amount: None, .. } => {
                (pattern, Effect::Tally(Amount::Constant(Word(1))))
            }
            _ => return Ok(()),
        };
        stated.model.rules.push(Rule { pattern: pattern.clone(), effect });
        Ok(())
    }

    fn amount(&mut self, stated: &mut StatedModel<'a>, amount: &'a Expr) -> Result<Amount> {
        let formula = PointFormula::Amount(amount);
        if !amount.mentions(self.level()..self.level() + stated.model.dimension()) {
            return self.at_point(&formula, &stated.model.start).map(Amount::Constant);
        }
        let is_never_negative = self.is_never_negative(amount, &region(&stated.model))?;
        Ok(Amount::AtPoint { formula: stated.formula(formula), is_never_negative })
    }

    /// Whether that is plain for an amount, at the points of a region.
    fn is_never_negative(&mut self, amount: &'a Expr, region: &Region) -> Result<bool> {
        let mut all = |parts: Vec<&'a Expr>| {
            parts.into_iter().try_fold(true, |all, part| Ok(all && self.is_never_negative(part, region)?))
        };
        match &amount.kind {
            Kind::If(choice) => all(vec![&choice.then, &choice.otherwise]),
            Kind::Call(Function::Abs, _) => Ok(true),
            _ if let Some(Power { base, exponent }) = amount.as_power() => {
                Ok(matches!(&exponent.kind, Kind::Number(it) if !it.is_odd()) || all(vec![base])?)
            }
            _ if amount.is_sum()
                && amount.addends().iter().all(|it| !it.is_negative)
                && all(amount.children())? =>
            {
                Ok(true)
            }
            _ if amount.is_product() && all(amount.children())? => Ok(true),
            _ => {
                let Some(polynomial) = Partial(self).polynomial(amount)? else { return Ok(false) };
                let is_of_squares = polynomial.terms().all(|(monomial, coefficient)| {
                    !coefficient.is_negative()
                        && polynomial.variables().all(|it| monomial.exponent(it) % 2 == 0)
                });
                Ok(is_of_squares
                    || polynomial
                        .to_linear()
                        .is_some_and(|it| region.implies(&it.with_integer_coefficients())))
            }
        }
    }

    fn at_point(&mut self, formula: &PointFormula<'a>, point: &[i64]) -> Result<Rational> {
        self.go_on()?;
        let (length, names) = (self.scope.len(), coordinate_names(point.len()).usual);
        self.scope.extend(names.iter().copied().zip(point.iter().map(|&it| Word(it))));
        let value = match formula {
            PointFormula::Conditions(all) => {
                Word(all.iter().try_fold(true, |holds, it| Ok::<_, Error>(holds && self.holds(it)?))?.into())
            }
            PointFormula::Amount(amount) => {
                let value = self.value(amount)?;
                let help = "scale it, or guard it as in if(y>0, ..., 0)";
                integer(&value, "a weight or a tally's amount")
                    .map_err(|error| amount.span.locate(error.with_help(help)))?;
                value
            }
        };
        self.scope.truncate(length);
        Ok(value)
    }

    pub fn walk_plan<'m>(
        &mut self,
        stated: &'m StatedModel<'a>,
        ends: &[End],
        modulus: Option<u64>,
    ) -> Result<WalkPlan<'m>> {
        let (options, limits) = (self.count_options(modulus), self.budget.limits);
        // The estimate samples points that no walk may reach, so a failure there leaves no trace.
        WalkPlan::new(&stated.model, ends, &options, &limits, &mut |FormulaId(number), point| {
            self.undoing(|this| {
                let value = this.at_point(&stated.formulas[number], point);
                this.postponed = None;
                value
            })?
        })
    }

    pub fn run_walks(
        &mut self,
        stated: &StatedModel<'a>,
        plan: &WalkPlan,
        meter: Meter,
    ) -> Result<Vec<Rational>> {
        plan.run(&mut |FormulaId(number), point| self.at_point(&stated.formulas[number], point), meter)
    }
}

/// Where a form in the coordinates is at least 0, if its numbers are short enough.
fn half_space(form: &LinearForm, dimension: usize) -> Option<HalfSpace> {
    let form = form.with_integer_coefficients();
    let slopes = (0..dimension).map(|axis| form.slope(axis).numerator().to_i32()).collect::<Option<_>>()?;
    Some(HalfSpace { slopes, constant: form.constant_term().word()? })
}

/// One that holds every point of every walk: inside the walls, and past the start along each axis that no move goes back on.
fn region(model: &Model) -> Region {
    let form = |half: &HalfSpace| {
        LinearForm::with_slopes(half.slopes.iter().map(|&it| it.into()).enumerate()) + half.constant
    };
    let rising = (0..model.dimension()).filter(|&axis| model.moves.iter().all(|it| it.by[axis] >= 0));
    let past_start = rising.map(|axis| LinearForm::variable(axis) - model.start[axis]);
    model
        .half_spaces
        .iter()
        .map(form)
        .chain(past_start)
        .fold(Region::default(), |region, form| region.and(&form))
}

//! [`Cases`], parsed: the variables with their values, the conditions, and the user's functions.

use std::sync::Arc;

use super::b_file::BFile;
use super::cases::{Cases, GivenRange};
use super::implicit;
use super::normal::Integrality;
use super::open_ends::Knowledge;
use super::parser::{Parser, Reading};
use super::print::{Names, Shown};
use super::syntax::{Clause, Condition, Expr, Kind, Range, Statement, Values};
use crate::algebra::ends::Ends;
use crate::support::error::{Error, Result};
use crate::support::remedy::Remedy;

/// More variables than this are not given a range unasked.
const MAX_IMPLICIT: usize = 16;

#[derive(Clone, Debug)]
pub enum Definition {
    /// Those with a guard come first.
    Clauses(Vec<Clause>),
    Terms(Arc<BFile>),
}

impl Definition {
    pub fn file(&self) -> Option<&BFile> {
        if let Self::Terms(file) = self { Some(file) } else { None }
    }

    pub fn first_index(&self) -> i64 {
        self.file().map_or(0, |file| file.first)
    }

    /// The bodies and the conditions of its clauses.
    pub fn expressions(&self) -> Vec<&Expr> {
        let Self::Clauses(clauses) = self else { return Vec::new() };
        clauses.iter().flat_map(|it| it.guard.children().into_iter().chain([&it.body])).collect()
    }
}

/// Ranges, the outermost first, each of which may use the variables before it. With none there is one case.
#[derive(Clone)]
pub struct Domain {
    pub names: Names,
    pub ranges: Vec<Range>,
    pub filter: Condition,
    pub definitions: Vec<Definition>,
    /// Whether a case that needs a term beyond a b-file is left out.
    pub runs_over_file: bool,
    /// How the main text was taken.
    pub reading: Reading,
    /// The same for each range, condition and definition that was not in our own notation, with it in our own.
    pub option_readings: Vec<(String, Reading)>,
}

/// The variables that were given no range. The levels go to `integers` first, then to the ranges and the parameters
/// that were given, and last to `numbers`.
#[derive(Default)]
struct Implicit {
    integers: Vec<String>,
    numbers: Vec<String>,
    /// Whether `where m = ...` defines a name that has no range. In a text with a series it always does.
    takes_locals: bool,
}

impl Implicit {
    /// Moves to `numbers` each variable that a claim says is real or the like, and says whether there was one.
    fn move_stated_numbers(&mut self, claim: &[Statement]) -> bool {
        for level in (0..self.integers.len()).rev().filter(|&it| implicit::is_any_number(claim, it)) {
            self.numbers.insert(0, self.integers.remove(level));
        }
        !self.numbers.is_empty()
    }

    /// Their levels, among so many variables in all.
    fn levels(&self, variables: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.integers.len()).chain(variables - self.numbers.len()..variables)
    }
}

/// What a variable with no range is.
#[derive(Clone, Copy, PartialEq)]
pub enum Unbound {
    /// An error, unless it is the index of a b-file.
    Refused,
    /// 0, 1, 2 and so on, unless the claim says otherwise or needs earlier terms of a sequence.
    Natural,
}

impl Domain {
    pub fn claim(text: &str, cases: &Cases, unbound: Unbound) -> Result<(Self, Vec<Statement>)> {
        let mut implicit = Implicit::default();
        let (mut domain, mut claim) = Self::read(text, cases, unbound, &mut implicit, Parser::claim)?;
        // As a condition on a natural m, `where m = n/2` would leave out cases that a range, a filter or another guard
        // asks for. It has been read as one guard itself.
        let states_cases = domain.reading.guards > 1 || !cases.ranges.is_empty() || !cases.filters.is_empty();
        if unbound == Unbound::Natural && states_cases && defines_any(text, &implicit.integers) {
            implicit = Implicit { takes_locals: true, ..Implicit::default() };
            (domain, claim) = Self::read(text, cases, unbound, &mut implicit, Parser::claim)?;
        }
        if domain.runs_over_file {
            let ends = implicit::claim_ends_in_files(&claim, &domain.definitions);
            domain.ranges[0].values = Values::between(ends);
        } else {
            // Levels depend on the kinds of the variables, which only the parsed claim shows. So it is read again.
            if implicit.move_stated_numbers(&claim) {
                (domain, claim) = Self::read(text, cases, unbound, &mut implicit, Parser::claim)?;
            }
            for level in implicit.levels(domain.ranges.len()) {
                domain.ranges[level].values = implicit::settle(&mut claim, level, &domain.definitions);
            }
        }
        domain.close_sums(claim.iter_mut().flat_map(Statement::children_mut).collect());
        Ok((domain, claim))
    }

    pub fn value(text: &str, cases: &Cases) -> Result<(Self, Expr)> {
        let read =
            |text, cases| Self::read(text, cases, Unbound::Refused, &mut Implicit::default(), Parser::value);
        let (mut domain, (mut value, guard)) = match read(text, cases) {
            // A recurrence with its initial values defines the very sequence that is asked for.
            Err(_) if let Some(call) = Self::own_call(text, cases) => {
                let cases = cases.clone().with_definition(text);
                Self::read(&call, &cases, Unbound::Refused, &mut Implicit::default(), Parser::value)?
            }
            read => read?,
        };
        domain.filter = Condition::all([domain.filter].into_iter().chain(guard));
        if domain.runs_over_file {
            domain.ranges[0].values =
                Values::between(implicit::ends_in_files(&[&value], &domain.definitions));
        }
        domain.close_sums(vec![&mut value]);
        Ok((domain, value))
    }

    /// `a(n)`, if the text defines a new `a` in terms of itself.
    fn own_call(text: &str, cases: &Cases) -> Option<String> {
        if !cases.b_files.is_empty() || !cases.definitions.is_empty() {
            return None;
        }
        let name = Parser::new(text, &Names::default()).ok()?.recurring_name()?;
        let domain = Self::new(&cases.clone().with_definition(text), &Implicit::default()).ok();
        let general = domain
            .iter()
            .flat_map(|it| &it.definitions)
            .find_map(|it| if let Definition::Clauses(it) = it { it.last() } else { None })
            .filter(|clause| clause.parameters.iter().all(|it| !it.name.is_empty()));
        let parameters = general.map_or(vec!["n"], |it| it.parameters.iter().map(|it| &*it.name).collect());
        Some(format!("{name}({})", parameters.join(",")))
    }

    /// Reads the condition of a board's region.
    pub fn region(text: &str) -> Result<(Self, Condition)> {
        let read = Self::read(
            text,
            &Cases::new(),
            Unbound::Refused,
            &mut Implicit::default(),
            Parser::point_condition,
        );
        let (domain, mut condition) = read.map_err(|error| match error.remedies() {
            [] => error,
            _ => error.with_help("a region's condition may use `x` and `y`"),
        })?;
        Knowledge::default().with_point().close_condition(&mut condition);
        Ok((domain, condition))
    }

    /// Parses everything, again each time that it meets a variable that may do without a range.
    fn read<'t, T>(
        text: &'t str,
        cases: &Cases,
        unbound: Unbound,
        implicit: &mut Implicit,
        rule: impl Fn(&mut Parser<'t>) -> Result<T>,
    ) -> Result<(Self, T)> {
        let most =
            if unbound == Unbound::Natural { MAX_IMPLICIT } else { usize::from(!cases.b_files.is_empty()) };
        loop {
            let attempt = Self::new(cases, implicit).and_then(|mut domain| {
                let mut parser = Parser::new(text, &domain.names)?;
                if implicit.takes_locals {
                    parser.gather_locals();
                }
                let parsed = parser.whole(&rule)?;
                domain.reading = parser.reading();
                domain.runs_over_file = unbound == Unbound::Refused && !implicit.integers.is_empty();
                Ok((domain, parsed))
            });
            let Err(error) = &attempt else { return attempt };
            let is_new =
                |name: &&String| !implicit.integers.contains(name) && !implicit.numbers.contains(name);
            match variable_without_range(text, error).filter(is_new) {
                Some(name) if implicit.integers.len() < most => implicit.integers.push(name.clone()),
                _ if !implicit.takes_locals && is_about_a_local(text, error) => implicit.takes_locals = true,
                _ => return attempt,
            }
        }
    }

    fn new(cases: &Cases, implicit: &Implicit) -> Result<Self> {
        let mut domain = Self {
            names: Names::default(),
            ranges: Vec::new(),
            filter: Condition::all([]),
            definitions: Vec::new(),
            runs_over_file: false,
            reading: Reading::default(),
            option_readings: Vec::new(),
        };
        for name in &implicit.integers {
            let values = Values::Integers(Ends::new(Some(Expr::number(0)), None));
            domain.add_range(Range { name: name.clone(), values })?;
        }
        for given in &cases.ranges {
            let range = match given {
                GivenRange::Text(text) => {
                    domain.option(text, Parser::range, |range, names| Shown(range, names).to_string())
                }
                GivenRange::Built(Range { name, values }) => {
                    domain.variable(name).map(|name| Range { name, values: values.clone() })
                }
            };
            domain.add_range(range.map_err(|error| error.about("a range"))?)?;
        }
        for text in &cases.parameters {
            let name = domain.variable(text).map_err(|error| error.about("a range"))?;
            domain.add_range(Range { name, values: Values::Any })?;
        }
        for name in &implicit.numbers {
            domain.add_range(Range { name: name.clone(), values: Values::Any })?;
        }
        domain.define(cases).map_err(|error| error.or_about("a definition"))?;
        for text in &cases.filters {
            let filter =
                domain.option(text, Parser::condition, |filter, names| Shown(filter, names).to_string());
            let filter = filter.map_err(|error| error.about("a condition"))?;
            domain.filter = Condition::all([domain.filter, filter]);
        }
        Ok(domain)
    }

    /// The name that is all of a text.
    fn variable(&self, text: &str) -> Result<String> {
        Parser::new(text, &self.names)?.whole(Parser::new_variable)
    }

    /// Parses the text of an option by a rule, and keeps how it was taken if that is worth a note.
    fn option<'t, T>(
        &mut self,
        text: &'t str,
        rule: impl FnOnce(&mut Parser<'t>) -> Result<T>,
        show: impl FnOnce(&T, &Names) -> String,
    ) -> Result<T> {
        let mut parser = Parser::new(text, &self.names)?;
        let parsed = parser.whole(rule)?;
        let reading = parser.reading();
        if reading.needs_note {
            self.option_readings.push((show(&parsed, &self.names), reading));
        }
        Ok(parsed)
    }

    fn add_range(&mut self, range: Range) -> Result<()> {
        if self.names.variables.contains(&range.name) {
            return Err(Error::input(format!("`{}` has two ranges", range.name))
                .with_help("remove one, or put it before the range that uses it"));
        }
        self.names.variables.push(range.name.clone());
        self.ranges.push(range);
        Ok(())
    }

    /// Parses the definitions. All their names are known first, so that they may call one another.
    fn define(&mut self, cases: &Cases) -> Result<()> {
        for (name, file) in &cases.b_files {
            let name = self.variable(name)?;
            if self.names.definitions.contains(&name) {
                return Err(defined_twice(&name));
            }
            self.add_definition(name, Definition::Terms(file.clone()));
        }
        for text in &cases.definitions {
            for name in Parser::new(text, &self.names)?.defined_names() {
                if !self.names.definitions.iter().any(|it| it == name) {
                    self.add_definition(name.to_owned(), Definition::Clauses(Vec::new()));
                }
            }
        }
        if let Some(name) = self.names.definitions.iter().find(|it| self.names.variables.contains(it)) {
            return Err(Error::input(format!("`{name}` is both a variable and a function"))
                .with_help("give one of them another name"));
        }
        for text in &cases.definitions {
            let show = |clauses: &Vec<(&str, Clause)>, names: &Names| {
                clauses.iter().map(|(name, clause)| names.clause(name, clause)).collect::<Vec<_>>().join("; ")
            };
            for (name, clause) in self.option(text, Parser::definitions, show)? {
                self.add_clause(name, clause)?;
            }
        }
        Ok(())
    }

    fn add_definition(&mut self, name: String, definition: Definition) {
        self.names.definitions.push(name);
        self.names.first_indices.push(definition.first_index());
        self.definitions.push(definition);
    }

    fn add_clause(&mut self, name: &str, clause: Clause) -> Result<()> {
        let index = self.names.definitions.iter().position(|it| it == name);
        let Some(Definition::Clauses(clauses)) = index.map(|index| &mut self.definitions[index]) else {
            return Err(defined_twice(name));
        };
        if clauses.iter().any(|it| it.guard == clause.guard && it.parameters.len() == clause.parameters.len())
        {
            return Err(defined_twice(name));
        }
        // Initial values, then clauses with a condition, then the general one.
        clauses.push(clause);
        clauses.sort_by_key(|it| {
            (it.parameters.iter().filter(|it| !it.name.is_empty()).count(), it.guard.parts().is_empty())
        });
        Ok(())
    }

    /// Writes in the ends of open-ended sums, in these expressions and in the domain's own.
    fn close_sums(&mut self, subjects: Vec<&mut Expr>) {
        for level in 0..self.ranges.len() {
            Knowledge::of(&self.ranges[..level]).close_all(self.ranges[level].values.children_mut());
        }
        let known = Knowledge::of(&self.ranges);
        known.close_condition(&mut self.filter);
        for subject in subjects {
            self.reading.needs_note |= known.close(subject);
        }
        for definition in &mut self.definitions {
            let Definition::Clauses(clauses) = definition else { continue };
            for clause in clauses {
                let inside =
                    clause.parameters.iter().fold(known.clone(), |known, _| known.with(Integrality::Unknown));
                inside.close_condition(&mut clause.guard);
                inside.close(&mut clause.body);
            }
        }
    }

    /// Whether the value of an expression can differ between cases, by itself or through the functions that it calls.
    pub fn depends_on_case(&self, expr: &Expr) -> bool {
        let (mut pending, mut is_seen) = (vec![expr], vec![false; self.definitions.len()]);
        while let Some(expr) = pending.pop() {
            match expr.kind {
                Kind::Variable(level) if level < self.ranges.len() => return true,
                Kind::Defined(index, _) if !is_seen[index] => {
                    is_seen[index] = true;
                    pending.extend(self.definitions[index].expressions());
                }
                _ => {}
            }
            pending.extend(expr.children());
        }
        false
    }

    /// Whether there are only so many cases.
    pub fn is_finite(&self) -> bool {
        self.ranges.iter().all(|it| {
            matches!(
                it.values,
                Values::One(_) | Values::Listed(_) | Values::Integers(Ends { low: Some(_), high: Some(_) })
            )
        })
    }

    /// Whether any of the user's functions depends on the case.
    pub fn has_definitions_that_vary(&self) -> bool {
        self.definitions.iter().flat_map(Definition::expressions).any(|it| it.mentions(0..self.ranges.len()))
    }
}

/// The name that an error is about, if it is plainly a variable and not a misspelt function.
fn variable_without_range<'e>(text: &str, error: &'e Error) -> Option<&'e String> {
    let parser = || Parser::new(text, &Names::default()).ok();
    match error.remedies() {
        [Remedy::Range(name)] => {
            let is_word = name.len() > 1 && name.chars().all(|c| c.is_ascii_alphabetic());
            (!is_word || parser()?.has_command(name)).then_some(name)
        }
        // As in n(n+1).
        [Remedy::Definition(name)] => parser()?.stands_alone(name).then_some(name),
        _ => None,
    }
}

/// Whether an error is about a name with no value, which the text defines after `where`.
fn is_about_a_local(text: &str, error: &Error) -> bool {
    let ([Remedy::Range(name) | Remedy::Definition(name)], Ok(mut parser)) =
        (error.remedies(), Parser::new(text, &Names::default()))
    else {
        return false;
    };
    parser.gather_locals();
    parser.local_named(name).is_some()
}

/// Whether the text has `where m = F` for one of these names, and not as the start of a longer condition.
fn defines_any(text: &str, names: &[String]) -> bool {
    let Ok(mut parser) = Parser::new(text, &Names::default()) else { return false };
    parser.gather_locals();
    !parser.locals_lead_into_a_condition() && names.iter().any(|name| parser.local_named(name).is_some())
}

fn defined_twice(name: &str) -> Error {
    Error::input(format!("`{name}` is defined twice")).with_help("give one of them another name")
}

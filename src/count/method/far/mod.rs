//! A far count for any steps and rays, by a recurrence that is derived for them. Nothing is guessed.
//!
//! [`generating`] puts the counts on an open board in terms of one array G, and [`walls`] does the same inside a band or
//! beside a wall. [`relations`] between neighbouring values of G give a [`window`] that can be moved along a line, and
//! a [`route`] of such lines leads to each cluster of values that is needed. This file takes the obstacles out.
//!
//! That is inclusion–exclusion, as for a pawn, except that an obstacle also stops the rays that would slide through
//! it. So the paths that first meet an obstacle are counted for each motion in which they can arrive.

mod bridge;
mod generating;
mod relations;
pub mod route;
pub mod walls;
mod window;

use std::collections::{BTreeSet, HashMap, VecDeque};

use num_bigint::BigUint;

use self::generating::{GeneratingFunction, Motion, Term};
use self::route::{Course, Route};
use self::walls::Walls;
use crate::algebra::allowance::Allowance;
use crate::arith::modulus::Modulus;
use crate::arith::rational::Rational::{self, Word};
use crate::board::{Board, Offset, Point};
use crate::support::progress::Meter;
use crate::support::{cancel, parallel};

/// The most values in a window. The time goes by the cube of their number.
const MAX_WINDOW: usize = 48;
const MAX_OBSTACLES: u64 = 300;
/// The most combinations of values of G, which the pairs of obstacles, their motions and their images multiply.
const MAX_COMBINATIONS: f64 = 3e5;
/// Points within this many rows and columns of a cluster's first share its route.
const CLUSTER_SIDE: i64 = 16;
/// The most values near the origin that are found one by one.
const MAX_NEAR_VALUES: i64 = 1 << 20;
/// More than the lines of the lattice that lie across a window.
const WINDOW_REACH: u128 = 4 * MAX_WINDOW as u128;
/// The share of the time that following the routes is taken to have, for the progress.
const ROUTES_SHARE: f64 = 0.9;

/// Why a board cannot be counted this way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Steps,
    Obstacles,
    Walls,
    /// Every attempt at some route failed.
    NoRoute,
    OutOfTime,
}

/// A board in terms of the values of G that its count needs.
pub struct Question {
    function: GeneratingFunction,
    walls: Walls,
    /// The start, the obstacles in order, and the goal.
    stops: Vec<Point>,
    /// The points of those values.
    pub clusters: Vec<Vec<Offset>>,
}

/// A question, with a route to each of its clusters.
pub struct Far {
    pub question: Question,
    pub routes: Vec<Route>,
}

/// The paths that arrive at a stop in one motion.
#[derive(Clone, Copy)]
struct Arrival {
    stop: Point,
    motion: Motion,
}

impl Question {
    /// For a board whose start and goal are open.
    pub fn new(board: &Board) -> Result<Self, Hindrance> {
        let steps = board.usable_steps();
        let function = GeneratingFunction::new(&steps)
            .filter(|it| it.window_size() <= MAX_WINDOW)
            .ok_or(Hindrance::Steps)?;
        let mut obstacles = board.all_blocked_points(MAX_OBSTACLES).ok_or(Hindrance::Obstacles)?;
        obstacles.retain(|&point| function.reaches(point.into()));
        let walls = Walls::of(board, &steps, !obstacles.is_empty()).ok_or(Hindrance::Walls)?;
        let stops = [vec![Point::START], obstacles, vec![board.goal_point()]].concat();
        let mut question = Self { function, walls, stops, clusters: Vec::new() };

        let (arrivals, images) = (question.arrivals(), question.walls.images(board.goal_point()));
        if (arrivals.len() as f64).powi(2) / 2.0 * images as f64 > MAX_COMBINATIONS {
            return Err(if arrivals.len() > 2 { Hindrance::Obstacles } else { Hindrance::Walls });
        }
        let mut needed = BTreeSet::new();
        for (index, &to) in arrivals.iter().enumerate() {
            for &from in &arrivals[..index] {
                needed.extend(question.paths(from, to).ok_or(Hindrance::Walls)?.iter().map(|term| term.at));
            }
        }
        question.clusters = clustered(needed);
        Ok(question)
    }

    /// In order. The first stands at the start, and the last at the goal.
    fn arrivals(&self) -> Vec<Arrival> {
        let motions = |index| if index == 0 || index + 1 == self.stops.len() { 1 } else { usize::MAX };
        let at_stop = |(index, &stop)| {
            self.function.motions().take(motions(index)).map(move |motion| Arrival { stop, motion })
        };
        self.stops.iter().enumerate().flat_map(at_stop).collect()
    }

    /// The paths that go on from one arrival to a later one, whatever obstacles they meet.
    fn paths(&self, from: Arrival, to: Arrival) -> Option<Vec<Term>> {
        self.walls.paths(&self.function, [from.stop, to.stop], [from.motion, to.motion])
    }

    /// How many arrivals at obstacles are counted.
    pub fn obstacle_arrivals(&self) -> usize {
        self.arrivals().len() - 2
    }

    /// About the values in a window.
    pub fn window_size(&self) -> usize {
        self.function.window_size()
    }

    /// A bound on the linear factors that the routes divide by, so that each has an inverse modulo any larger prime.
    ///
    /// They are a point's distances from the lines with poles: for a rook, x and y. A window reaches a little further.
    pub fn largest_pole_factor(&self) -> u128 {
        let factor = |point: Offset, edge: Offset| {
            point.cross(edge.primitive()).unsigned_abs().max(point.length().unsigned_abs().into())
        };
        let of_point = |&point| self.function.edges.iter().map(move |&edge| factor(point, edge));
        self.clusters.iter().flatten().flat_map(of_point).max().unwrap_or(0) + WINDOW_REACH
    }

    /// Finds a route to each cluster, and splits a cluster that has none.
    pub fn derive(mut self, course: Course, allowance: &Allowance) -> Result<Far, Hindrance> {
        let mut waiting = VecDeque::from(std::mem::take(&mut self.clusters));
        let mut routes = Vec::new();
        while let Some(mut points) = waiting.pop_front() {
            match Route::derive(&self.function, &points, course, allowance) {
                Some(route) => {
                    routes.push(route);
                    self.clusters.push(points);
                }
                None if allowance.check_time().is_err() => return Err(Hindrance::OutOfTime),
                None if points.len() == 1 => return Err(Hindrance::NoRoute),
                // Beside a line with poles, a window at one point may not lead to its neighbours.
                None => {
                    waiting.push_front(points.split_off(points.len() / 2));
                    waiting.push_front(points);
                }
            }
        }
        let far = Far { routes, question: self };
        if far.near_values() > MAX_NEAR_VALUES as f64 { Err(Hindrance::Steps) } else { Ok(far) }
    }
}

/// Sorted points, in groups that lie close together.
fn clustered(points: BTreeSet<Offset>) -> Vec<Vec<Offset>> {
    let mut clusters: Vec<Vec<Offset>> = Vec::new();
    for point in points {
        let mut recent =
            clusters.iter_mut().rev().take_while(|cluster| point.x - cluster[0].x <= CLUSTER_SIDE);
        match recent.find(|cluster| (point - cluster[0]).length() <= CLUSTER_SIDE) {
            Some(cluster) => cluster.push(point),
            None => clusters.push(vec![point]),
        }
    }
    clusters
}

impl Far {
    /// The corner of the rectangle that holds the starts of all the routes.
    fn near_corner(&self) -> Offset {
        let starts = self.routes.iter().flat_map(|route| &route.start);
        starts
            .fold(Offset::ZERO, |corner, point| Offset { x: corner.x.max(point.x), y: corner.y.max(point.y) })
    }

    /// How many values are found one by one.
    pub fn near_values(&self) -> f64 {
        let corner = self.near_corner();
        (corner.x + 1) as f64 * (corner.y + 1) as f64
    }

    /// The count, or its residue. `None` if that would take a division by a number with no inverse.
    ///
    /// Routes that are followed `side_by_side` take memory for each thread.
    pub fn count(&self, modulus: Option<Modulus>, side_by_side: bool, meter: Meter) -> Option<BigUint> {
        let values = self.values(modulus, side_by_side, meter.part(ROUTES_SHARE))?;
        let arrivals = self.question.arrivals();
        // The paths that first meet an obstacle at an arrival are taken away from all that follow. So each has a
        // negative weight, and the start has the weight 1.
        let mut weights = vec![Word(1)];
        for (index, &to) in arrivals.iter().enumerate().skip(1) {
            let onward = |(&from, weight): (&Arrival, &Rational)| {
                let terms = self.question.paths(from, to)?;
                let value = |term: &Term| &Word(term.coefficient) * &values[&term.at];
                let paths = terms.iter().fold(Word(0), |sum, term| sum + &value(term));
                Some(weight * &paths)
            };
            let parts = parallel::map_if(modulus.is_none(), arrivals.iter().zip(&weights), onward);
            let sum = parts.into_iter().try_fold(Word(0), |sum, part| Some(part? + &sum))?;
            let weight = if index + 1 == arrivals.len() { sum } else { -sum };
            weights.push(match modulus {
                Some(modulus) => Word(weight.residue(&modulus)? as i64),
                None => weight,
            });
            meter.part((1.0 - ROUTES_SHARE) / arrivals.len() as f64).finish();
        }
        weights.pop()?.into_numerator().try_into().ok()
    }

    /// G at every point that is needed.
    fn values(
        &self,
        modulus: Option<Modulus>,
        side_by_side: bool,
        meter: Meter,
    ) -> Option<HashMap<Offset, Rational>> {
        let near = self.near_table();
        let whole: f64 = self.routes.iter().map(Route::weight).sum();
        let follow = |route: &Route| {
            let start = route.start.iter().map(|&point| near.at(point).clone()).collect();
            route.follow(start, modulus, meter.part(route.weight() / whole))
        };
        let mut values = HashMap::new();
        for (points, found) in
            self.question.clusters.iter().zip(parallel::map_if(side_by_side, &self.routes, follow))
        {
            values.extend(points.iter().copied().zip(found?));
        }
        Some(values)
    }

    fn near_table(&self) -> Table {
        let (corner, later_terms) = (self.near_corner(), &self.question.function.denominator[1..]);
        let mut table = Table { columns: corner.y + 1, values: vec![Word(1)] };
        for index in 1..(corner.x + 1) * table.columns {
            cancel::checkpoint();
            let point = Offset { x: index / table.columns, y: index % table.columns };
            let terms = later_terms.iter().map(|term| &Word(term.coefficient) * table.at(point - term.at));
            table.values.push(terms.fold(Word(0), |sum, term| sum - &term));
        }
        table
    }
}

/// G near the origin, row by row.
struct Table {
    columns: i64,
    values: Vec<Rational>,
}

impl Table {
    fn at(&self, point: Offset) -> &Rational {
        if point.x < 0 || point.y < 0 {
            &Word(0)
        } else {
            &self.values[(point.x * self.columns + point.y) as usize]
        }
    }
}

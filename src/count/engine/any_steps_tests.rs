//! The short ways for any steps, each forced, against the sweep. Each test fails if its way is declined too often.

use num_bigint::BigUint;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::kinds::{Engine, Method, Radix};
use super::offer::{Job, Offer};
use super::tests::with_job;
use super::{far, formula, strip};
use crate::arith::modulus::Modulus;
use crate::arith::natural::Natural;
use crate::arith::ring::EXACT;
use crate::count::method::far::route::Course;
use crate::count::method::row;
use crate::count::method::strip::Strip;
use crate::support::progress::Meter;
use crate::testing::{ROOMY, Random, Sketch, binomial_by_steps, rounds, seeded};
use crate::{Board, Count, Options, Plan};

const CHECK: Modulus = Modulus::new(1_000_000_000);
const MODULI: [u64; 7] = [1, 2, 360, 251, 59_393, 1_000_000_007, (1 << 63) - 25];

/// Holds the offers that `offers` makes to the sweep, exactly and modulo a word. Says whether there were any.
fn agrees(rng: &mut Random, sketch: &Sketch, offers: impl Fn(&Job) -> Vec<Offer>) -> bool {
    let board = sketch.board();
    if board.dead_end().is_some() {
        return false;
    }
    let (expected, mut was_offered) = (row::count(&EXACT, &board, Meter::NONE), true);
    let radix = *[Radix::Binary, Radix::Decimal].choose(rng).unwrap();
    for modulus in [None, MODULI.choose(rng).copied()] {
        with_job(&board, &Options { modulus, radix, ..Options::default() }, |job| {
            let reduced = |count: &BigUint| job.modulus.map_or(count.clone(), |it| count.residue(&it).into());
            let offers = offers(&Job { planning_seconds: ROOMY.planning_seconds, ..*job });
            was_offered &= !offers.is_empty();
            for offer in offers {
                let count =
                    Count::from_raw((offer.work)(&board, Meter::NONE).unwrap(), Radix::Binary).unwrap();
                assert_eq!(reduced(&count.into()), reduced(&expected), "{modulus:?} {sketch:?}");
            }
        });
    }
    was_offered
}

fn by(method: Method) -> impl Fn(&Job) -> Vec<Offer> {
    move |job| {
        super::offers(Engine::Formula, job).into_iter().flatten().filter(|it| it.method == method).collect()
    }
}

fn by_both_routes(job: &Job) -> Vec<Offer> {
    let both = [Course::Direct, Course::Detour].map(|course| far::offer(job, course, f64::INFINITY).ok());
    both.into_iter().collect::<Option<_>>().unwrap_or_default()
}

fn vectors(rng: &mut Random, count: usize, longest: i64) -> Vec<(i64, i64)> {
    let any = std::iter::repeat_with(|| (rng.random_range(0..=longest), rng.random_range(0..=longest)));
    any.filter(|&it| it != (0, 0)).take(count).collect()
}

/// The end of a random path, so that the count is seldom 0. It often lies near an edge's line, where the poles are.
fn goal_of(rng: &mut Random, moves: &[(i64, i64)], side: i64) -> (i64, i64) {
    let usual: Vec<(i64, i64)> = (0..rng.random_range(1..6)).map(|_| *moves.choose(rng).unwrap()).collect();
    let mut goal = (0, 0);
    while goal.0.max(goal.1) < side {
        let (dx, dy) = *if rng.random_bool(0.97) { &usual[..] } else { moves }.choose(rng).unwrap();
        goal = (goal.0 + dx, goal.1 + dy);
    }
    if rng.random_bool(0.2) { (goal.0, goal.0 + rng.random_range(0..3)) } else { goal }
}

fn add_obstacles(rng: &mut Random, sketch: &mut Sketch) {
    let (n, m) = sketch.goal;
    for _ in 0..rng.random_range(0..3) {
        // Near the straight way, where the paths are.
        let (share, aside) = (rng.random_range(0..=8), rng.random_range(-2..=2));
        let (x, y) = (n * share / 8, (m * share / 8 + aside).clamp(0, m));
        match rng.random_range(0..4) {
            0 => sketch.horses.push((x, y)),
            1 => sketch.rectangles.push([(x, y), (n.min(x + 1), m.min(y + 2))]),
            _ => drop(sketch.blocks.insert((x, y))),
        }
    }
}

/// Draws boards until so many have open corners, and gives the share of those that got an offer.
fn share_offered(
    stream: u64,
    usual: u64,
    draw: fn(&mut Random) -> Sketch,
    offers: impl Fn(&Job) -> Vec<Offer>,
) -> f64 {
    let (mut rng, mut tried, mut offered) = (seeded(stream), 0, 0);
    while tried < rounds(usual) {
        let sketch = draw(&mut rng);
        tried += u64::from(sketch.board().dead_end().is_none());
        offered += u64::from(agrees(&mut rng, &sketch, &offers));
    }
    offered as f64 / tried as f64
}

#[test]
fn both_routes_of_a_derived_recurrence_agree_with_the_sweep() {
    let draw = |rng: &mut Random| {
        let (steps, rays) = (rng.random_range(1..4), [0, 0, 1, 2][rng.random_range(0..4)]);
        let mut sketch =
            Sketch { steps: vectors(rng, steps, 2), rays: vectors(rng, rays, 1), ..Sketch::default() };
        sketch.steps.extend(
            *[[(1, 0), (0, 1)], [(1, 0), (1, 2)], [(2, 0), (0, 2)], [(3, 1), (0, 1)]].choose(rng).unwrap(),
        );
        sketch.goal = goal_of(rng, &[&sketch.steps[..], &sketch.rays].concat(), 110);
        add_obstacles(rng, &mut sketch);
        sketch
    };
    let share = share_offered(62, 30, draw, by_both_routes);
    assert!(share > 0.9, "{share}");
}

#[test]
fn a_band_with_symmetric_steps_is_reflected() {
    let draw = |rng: &mut Random| {
        let (spacing, lift) = (rng.random_range(1..3), rng.random_range(0..2));
        let mut sketch = Sketch { steps: vec![(spacing, 0), (0, spacing)], ..Sketch::default() };
        sketch.steps.extend([(1, 1), (spacing + lift, lift), (lift, spacing + lift)]);
        sketch.rays.extend(rng.random_bool(0.3).then_some((1, 1)));
        sketch.goal = (70, 70 - spacing * rng.random_range(0..4));
        sketch.band = Some((-rng.random_range(0..30), rng.random_range(6..80)));
        sketch.blocks.extend(rng.random_bool(0.5).then_some((30, 30)));
        sketch
    };
    let share = share_offered(63, 10, draw, by(Method::Derived));
    assert!(share > 0.9, "{share}");
}

#[test]
fn a_goal_beside_a_line_with_poles_gets_a_route_apart_from_its_image() {
    // An edge of these steps' polygon is parallel to the diagonal.
    let steps = vec![(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];
    let sketch = Sketch { goal: (70, 68), band: Some((-8, 80)), steps, ..Sketch::default() };
    assert!(agrees(&mut seeded(69), &sketch, by_both_routes));
}

/// A wall through the start that one step leaves by one level; or, with x and y swapped, one through the goal.
fn beside_a_wall(rng: &mut Random, has_other_steps: bool) -> Sketch {
    let (slope, y, scale) = (rng.random_range(2..4), rng.random_range(1..30), rng.random_range(1..3));
    let mut sketch = Sketch { steps: vec![(1, 0), (0, 1)], ..Sketch::default() };
    if has_other_steps {
        sketch.steps.extend(*[[(1, 1), (0, 2)], [(slope, 1), (0, 1)]].choose(rng).unwrap());
        sketch.rays.extend(rng.random_bool(0.3).then_some((0, 1)));
    }
    let spare = rng.random_range(0..2) * rng.random_range(0..40);
    sketch.goal = (slope * y + spare, y);
    let forward = [scale, -scale * slope, rng.random_range(0..scale)];
    sketch.half_planes = vec![if rng.random() { forward } else { [-1, slope, spare] }];
    sketch
}

#[test]
fn one_wall_takes_the_cycle_lemma() {
    assert!(share_offered(64, 40, |rng| beside_a_wall(rng, true), by(Method::Derived)) > 0.9);
    assert_eq!(share_offered(65, 60, |rng| beside_a_wall(rng, false), by(Method::CycleLemma)), 1.0);
}

#[test]
fn two_steps_are_a_pawns() {
    let draw = |rng: &mut Random| {
        let steps = vec![(rng.random_range(2..5), rng.random_range(0..2)), (rng.random_range(0..2), 3)];
        let mut sketch = Sketch { goal: goal_of(rng, &steps, 60), steps, ..Sketch::default() };
        sketch.goal = (sketch.goal.0.max(4), sketch.goal.1.max(3));
        add_obstacles(rng, &mut sketch);
        sketch
    };
    assert_eq!(share_offered(66, 100, draw, by(Method::Exclusion)), 1.0);
}

#[test]
fn ranges_of_steps_are_taken_by_running_sums() {
    let draw = |rng: &mut Random| {
        let mut sketch = Sketch::random_strip(rng, 30);
        (sketch.steps, sketch.rays) = (vec![], vec![]);
        for _ in 0..rng.random_range(1..4) {
            let (x, y, [height, width]) =
                (rng.random_range(0..4), rng.random_range(0..4), [[5, 0], [2, 3]][rng.random_range(0..2)]);
            let range = (x..=x + height).flat_map(|dx| (y..=y + width).map(move |dy| (dx, dy)));
            sketch.steps.extend(range.filter(|&step| step != (0, 0)));
        }
        sketch
    };
    assert_eq!(share_offered(69, 100, draw, by(Method::RunningSums)), 1.0);
}

#[test]
fn very_long_and_very_many_steps_are_swept() {
    // k long steps and n − 5000k short ones, in any order, with one step across anywhere among them.
    let by_binomials = |n: u64| -> BigUint {
        (0..=n / 5000).map(|k| binomial_by_steps(k, n - 5000 * k) * (k + n - 5000 * k + 1)).sum()
    };
    let board = Board::builder(1, 30_000).step(0, 5000).step(0, 1).step(1, 0).build().unwrap();
    for engine in [Engine::Wavefront, Engine::Residues] {
        let options = Options::default().with_engine(engine).with_check(true);
        assert_eq!(BigUint::from(Plan::new(&board, &options).unwrap().run().unwrap()), by_binomials(30_000));
    }
    // With every length of step, each point between is visited or not.
    let board = Board::builder(3000, 0).steps(1..=3000, 0..=0).block(7, 0).build().unwrap();
    assert!(board.log2_bound(board.goal_point()) >= 2999.0);
    let plan = Plan::new(&board, &Options::default().with_check(true)).unwrap();
    assert_eq!(plan.count.estimate.method, Method::RunningSums);
    assert_eq!(BigUint::from(plan.run().unwrap()), BigUint::ONE << 2998);
}

#[test]
fn a_strip_is_powered_in_either_direction() {
    let draw = |rng: &mut Random| {
        let (steps, rays, long) =
            (rng.random_range(2..5), rng.random_range(0..2), rng.random_range(300..900));
        let mut sketch =
            Sketch { steps: vectors(rng, steps, 2), rays: vectors(rng, rays, 1), ..Sketch::default() };
        let short = rng.random_range(0..4);
        match rng.random_range(0..4) {
            0 => (sketch.goal, sketch.band) = ((long, long), Some((-short, 2))),
            1 => (sketch.goal, sketch.half_planes) = ((long, long / 2), vec![[1, -2, short], [-1, 2, 3]]),
            2 => (sketch.goal, sketch.band) = ((long, short), Some((0, long))),
            _ => (sketch.goal, sketch.rectangles) = ((short, long), vec![[(0, long / 3), (0, long / 2)]]),
        }
        sketch.steps.extend([(1, 0), (0, 1)]);
        add_obstacles(rng, &mut sketch);
        sketch
    };
    let both = |job: &Job| {
        // The planner may well step through so short a strip, so every stretch is also powered.
        let expected = row::count(&CHECK, job.board, Meter::NONE);
        for strip in Strip::all(job.board) {
            assert!(strip.state > 30 || strip.count(&CHECK, job.board, 1, false, Meter::NONE) == expected);
        }
        strip::offer(job).into_iter().chain(formula::by_another_route(job, Method::Strip)).collect()
    };
    assert_eq!(share_offered(67, 80, draw, both), 1.0);
}

use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;

use super::domain::Domain;
use super::evaluator::Purpose;
use super::{Cases, Expression, Value, run};
use crate::arith::rational::Rational::{self, Word};
use crate::support::cancel;
use crate::support::error::{ErrorKind, Result};
use crate::support::limits::Limits;
use crate::support::progress::Meter;
use crate::testing::{ROOMY, cases, mutated, rounds, seeded};

const PATIENCE: Duration = Duration::from_millis(300);

pub fn values_for(purpose: Purpose, text: &str, options: &str) -> Result<Vec<Rational>> {
    let ((domain, tree), mut values) = (Domain::value(text, &cases(options))?, Vec::new());
    let limits = Limits { memory: 1e8, ..ROOMY };
    let setting = run::prepare(&domain, purpose, &[&tree], &limits, Meter::NONE);
    let keep = |value| {
        values.push(value);
        Ok(())
    };
    run::for_each_case(
        &setting,
        &limits,
        Meter::NONE,
        |it| it.value(&tree).map(|it| Some(ControlFlow::<(), _>::Continue(it))),
        keep,
    )?;
    Ok(values)
}

/// The value at n = 3.
pub fn value(text: &str) -> Result<Rational> {
    Ok(values_for(Purpose::Value, text, "for n=3")?.remove(0))
}

/// The message and the help of the error that `text` must give.
pub fn refusal(text: &str) -> String {
    let error = value(text).expect_err(text);
    format!("{error}\n{}", error.help().unwrap_or_default())
}

#[test]
fn expressions_have_their_textbook_values() {
    let examples = "\
        -2^2 → -4; 2^3^2 → 512; 0^0 → 1; 2^-2 → 1/4; 2**3 − 2×2·1 → 4; 1-2-3 → -4; 12/2/3 → 2; 2e6 → 2000000;
        2n → 6; n(n+1)/2 → 6; (n-1)(n+1) → 8; 2n^2 → 18; (-1)^n C(n,1) → -3; n!^2 → 36; 2^n! → 64; 0.25 → 1/4;
        C(-1,3) → -1; C(1/2,2) → -1/8; C(5,-1) → 0; C(5,6) → 0; C(-3,-3) → 0; binomial(0,0) → 1; C(10^30,10^30-1)/10^29 → 10;
        C(2^63-1, 2^63-2) → 9223372036854775807; C(-2^63, 1) → -9223372036854775808; catalan(10) → 16796; fib(-8) → -21;
        fib(90) → 2880067194370816120; floor(-7/2) → -4; ceil(-7/2) → -3; mod(-7,3) → 2; mod(1/2,7) → 4; mod(1/2,1) → 0;
        gcd(0,-6,9) → 3; min(1/2,1/3,1) → 1/3; sum(k=1..0, k) → 0; prod(k=1..0, k) → 1; sum(k=1/2..n/2+1, k) → 3;
        sum(n=1..n, n) → 6; (-1)^(10^30+1) → -1; 1^(10^30) → 1; sum(k=2^63-2..2^63, k-2^63) → -3";
    for (text, expected) in examples.split(';').map(|it| it.split_once('→').unwrap()) {
        assert_eq!(value(text).unwrap().to_string(), expected.trim(), "{text}");
    }
}

#[test]
fn each_refusal_says_what_to_do() {
    let refusals = [
        ("1/2n", "`(1/2)*n` or `1/(2*n)`"),
        ("2^2n", "`(2^2)*n` or `2^(2*n)`"),
        ("2n!", "`(2n)!` or `2*n!`"),
        (r"\frac{2n!}{2}", "`(2n)!` or `2*n!`"),
        ("$2^10$", "two ways"),
        ("C_n^2", "catalan(n)^2"),
        ("(n)_2", "rising(x, n) or falling"),
        ("stirling(n,2)", "stirling2"),
        ("multinomial(n,n-1,1)", "two ways"),
        ("1 + n mod 2", "two ways"),
        ("[n/2]", "several meanings"),
        ("1 000", "expected an operator"),
        ("sum(e=3..3, 2e-1)", "`2*e-1` or `2*10^(-1)`"),
        ("a(n)", "define `a`"),
        (r"\sum_{k \ge 0} 2^{-k}", "infinite"),
        ("sum(k, C(-n,k))", "infinite"),
        (r"\int_0^1 x", r"`\int` is not supported"),
        (r"n \\ n", "more than one value"),
        ("sum(i=1..10^9, sum(j=1..i, mod(i*j,7)))", "month"),
        ("prod(k=1..10^12, k)", "memory"),
        ("mod(0*(1/0), 7)", "division by zero"),
        ("mod(1/7^3, 7)", "no inverse"),
        ("paths(3,3,keep(1/(x-2) < 9))", "x=2, y=0"),
        ("f(0) = 1, f(n) = f(n+1)", "has not ended"),
        ("C(n,k)", "give `k` a range"),
        ("C(4,", "    C(4,\n        ^"),
        ("1/(n-3)", "at n=3, column 4: division by zero"),
        ("sum(k=0..n, 1/k)", "at n=3, k=0"),
        ("0^-1", "division by zero"),
        ("2^(1/2)", "must be an integer"),
        ("(-1)!", "cannot be negative"),
        ("mod(1/2,4)", "no inverse"),
        ("9^9^9^9", "over 10^18 digits"),
        ("((10^7)!)!", "over 10^18 digits"),
        ("cbrt(8)", "the functions are"),
        ("sum(k=0..10^30, k)", "month"),
    ];
    for (text, expected) in refusals {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}

#[test]
fn values_that_cannot_fit_are_refused_before_they_are_computed() {
    for text in [
        "9^9^9^9",
        "(10^12)!",
        "C(10^18,10^17)",
        "C(1/2,10^30)",
        "fib(10^20)",
        "1e99999999999999999999",
        "(1/2)^(2^64)",
    ] {
        assert_eq!(value(text).unwrap_err().kind(), ErrorKind::Memory, "{text}");
    }
}

#[test]
fn a_sequence_may_have_only_initial_values() {
    assert_eq!(
        values_for(Purpose::Value, "a(0) = 1; a(1) = a(0) + 1", "for n=0..1").unwrap(),
        [1, 2].map(Word)
    );
}

#[test]
fn conditions_filter_the_cases() {
    let kept = |filter| values_for(Purpose::Value, "n", &format!("for n=0..9|where {filter}")).unwrap();
    assert_eq!(kept("prime(n) and n!=3 or not (n+1) < 10"), [2, 5, 7, 9].map(Word));
    assert_eq!(kept("n != 0 and (1/n > 1/2 or 4 < n <= 6)"), [1, 5, 6].map(Word));
    assert_eq!(kept("prime(2^(n+84) - 1)"), [Word(5)]);
}

#[test]
fn each_addend_of_an_open_sum_has_its_own_range() {
    for (text, expected) in [
        ("sum(k, C(n-k,k) + C(2n,k))", 3 + 64),
        ("sum(k=0.., -(C(2n,k) - C(n-k,k)))", 3 - 64),
        ("sum(k, 2^k*(C(n-k,k) + C(2n,k))/2)", (5 + 729) / 2),
        ("sum(k, 6/(k!*(n-k)!) + C(2n,k))", 8 + 64),
        ("Sum_{k>=0, k odd} (C(n-k,k) + C(2n,k))", 2 + 32),
        ("sum(k, sum(j=1..2, C(n-k,k) + C(2n,k)))", 2 * 67),
        ("sum(k, (C(n-k,k) + C(n-k,k-1))^2)", 1 + 9 + 1),
    ] {
        assert_eq!(value(text).unwrap_or_else(|error| panic!("{text}: {error}")), Word(expected), "{text}");
    }
    // A square cannot be split, and no one range suits both of its parts.
    assert!(refusal("sum(k, (C(n-k,k) + C(2n,k))^2)").contains("infinite"));
}

#[test]
fn addends_have_their_own_ranges_in_a_range_and_in_a_definitions_condition() {
    let sum = "sum(k, C(n-k,k) + C(2n,k))";
    for (text, options) in [
        ("m", format!("for n=3|for m={sum}")),
        ("f(3)", format!("let f(n) = 67 for ({sum} = 67)|let f(n) = 0")),
    ] {
        assert_eq!(values_for(Purpose::Value, text, &options).unwrap(), [Word(67)], "{options}");
    }
}

#[test]
fn sums_that_multiply_one_another_do_not_bound_each_others_indices() {
    for (term, expected) in [
        ("if(n>=0, sum(j=k..k, C(n,j)), 0) * if(n>=0, sum(j=0..1, 1), 0)", 16),
        ("abs(sum(j=k..k, C(5,j)) + sum(j=k..k, C(5,j))) * abs(sum(j=0..1, 1) + sum(j=0..1, 1))", 256),
    ] {
        assert_eq!(value(&format!("sum(k=0.., {term})")).unwrap(), Word(expected), "{term}");
    }
}

#[test]
fn an_open_sum_is_right_among_any_number_of_variables() {
    for count in 0..20 {
        let options: Vec<String> = (0..count).map(|it| format!("for v{it}=1")).collect();
        let values = values_for(Purpose::Value, "sum(k, sum(j, C(5,k)*C(k,j)))", &options.join("|"));
        assert_eq!(values.unwrap(), [Word(243)], "{count} variables");
    }
}

/// How many counts one sweep finds for all the cases.
pub fn swept_counts(purpose: Purpose, text: &str, options: &str) -> usize {
    let (domain, tree) = Domain::value(text, &cases(options)).unwrap();
    run::prepare(&domain, purpose, &[&tree], &ROOMY, Meter::NONE).swept.len()
}

#[test]
fn one_sweep_gives_each_boards_own_count() {
    for (text, options, goals) in [
        ("paths(n,2n-9,horse(5,7),band(-30..3))", "for n=0..45", 41),
        ("paths(3n,2n,keep(3y <= 2x or x = y))", "for n=0..45", 46),
        ("paths(40-n,n,ray(1,1),step(0,1),step(2,0),block(3..5,4))", "for n=0..45", 41),
        ("paths(n,n,step(1,0),step(0,1),step(2,1),block(60,60))", "for n=0..90", 91),
        ("mod(2*paths(n,n,ray(1,0),ray(0,1),horse(9,4)) + 1, -10^9-7)", "for n=0..90", 91),
        ("mod(sum(k=0..n, paths(k,k,ray(1,0),ray(0,1))), 10^9+7)", "for n=0..60", 61),
        ("sum(i=0..20, sum(j=0..i, paths(2i,2j,keep(y <= x+1))))", "", 231),
        ("paths(n,n,block(f(2),1))", "for n=0..45|let f(j) = j+1|let g(j) = n", 46),
    ] {
        assert_eq!(swept_counts(Purpose::Identity, text, options), goals, "{text}");
        let [swept, alone] = [Purpose::Identity, Purpose::Catalogue]
            .map(|purpose| values_for(purpose, text, options).unwrap());
        assert_eq!(swept, alone, "{text}");
    }
}

#[test]
fn no_sweep_is_shared_where_the_board_varies_or_a_table_is_quicker() {
    assert_eq!(swept_counts(Purpose::Identity, "sum(k=0..40, paths(k,k,block(k-1,1)))", ""), 0);
    assert_eq!(swept_counts(Purpose::Value, "mod(paths(n,n,block(5,5)), 10^9+7)", "for n=0..100000"), 0);
}

#[test]
fn a_board_that_varies_through_a_definition_is_not_shared() {
    let (text, options) = ("paths(n,n,block(a(0),1))", "for n=2..10|let a(j) = b(j)|let b(j) = n-1");
    assert_eq!(swept_counts(Purpose::Identity, text, options), 0);
    let expected = [2, 11, 54, 227, 888, 3383, 12806, 48539, 184_656].map(Word);
    assert_eq!(values_for(Purpose::Identity, text, options).unwrap(), expected);
}

#[test]
fn listed_values_give_what_each_gives_alone() {
    let half = Value::fraction(1, 2).unwrap();
    let lists =
        [vec![7.into(), 3.into(), 3.into(), 12.into()], vec![2.into(), 3.into()], vec![4.into(), half]];
    for formula in ["sum(k, C(n,k)*C(5,k))", "n^3"] {
        for list in &lists {
            let values = |cases: Cases| Expression::parse(formula, &cases).unwrap().values().unwrap();
            let alone: Vec<_> = list.iter().flat_map(|it| values(cases(&format!("for n={it}")))).collect();
            assert_eq!(values(Cases::new().with_values("n", list.clone())), alone, "{formula}");
        }
    }
    let stepped = Cases::new().with_progression("n", 5, -2, 3).with_range("k=n-1..n");
    let values = Expression::parse("paths(n,k,band(0,9))", &stepped).unwrap().values().unwrap();
    assert_eq!(values, [42, 42, 5, 5, 1, 1].map(Value::from));
}

#[test]
fn a_list_of_values_that_would_not_fit_is_refused() {
    for (formula, options) in
        [("n", "for n=1..10^12"), ("n", "for n=1..10^6|where n > 0"), ("2^n", "for n=1..9999")]
    {
        let expression = Expression::parse(formula, &cases(options).with_limits(None, Some(4_000_000)));
        assert_eq!(expression.unwrap().values().unwrap_err().kind(), ErrorKind::Memory, "{options}");
    }
}

#[test]
fn damaged_walks_and_series_end_in_a_value_or_an_error() {
    let samples = [
        r#"walks(U=step(1,1), H=step(1,0), D=step(1,-1), to(n+4,0), keep(y>=0), avoid("U[^U]D", y=0))"#,
        r#"walks(U=step(1,0..1), ray(0,1), from(0,1), to(4,n), weight("U+$", y-2), tally("(^|.)U{1,2}")=n)"#,
        "walks(step(1,0,-1), step(-1,1,0), step(0,0,1), length(2n), to(_,0,n), keep(x>=0 and x*y < 9))",
        "paths(n+3, 5, from(0,1), step(0..2,0..1), ray(1,0), block(2..3,2), band(-4..), keep(3y <= 2x+9))",
        "[x^n] (1-x-sqrt(1-2x-3x^2))/(2x^2) * exp(x/(1-x))^(1/3)",
        "[x^(n+9)] revert(x/(1+x)^3) * compose(log(1+x), x^2-x) / integral(1+O(x^20))",
        "G.f.: hypergeom([1/2,-n],[2],4x) + Sum_{k>=1} (x*q)^k, where q = 1+x*q^2",
        "mod([x^99] solve(g = 1 + x*g^3) * prod(k=1..n, 1-x^k)^-1, 10^9)",
        "a(0)=1; a(1)=1; a(n) = ((2n+1)*a(n-1) + 3(n-1)*a(n-2))/(n+2)",
    ];
    let (mut rng, mut valued) = (seeded(72), 0);
    let limited = cases("for n=2..3").with_limits(NonZero::new(1), Some(8_000_000));
    for _ in 0..rounds(1500) {
        let sample = samples.choose(&mut rng).unwrap();
        let text = String::from_utf8_lossy(&mutated(&mut rng, sample.as_bytes())).into_owned();
        let Ok(expression) = Expression::parse(&text, &limited) else { continue };
        // An edit may ask for hours of honest work.
        let values =
            |it: &Expression| cancel::until(Instant::now() + PATIENCE, || it.values()).ok().flatten();
        let own = std::panic::catch_unwind(AssertUnwindSafe(|| values(&expression))).expect(&text);
        // The printed form of a recurrence is its call alone.
        if let (Some(own), true) = (own, expression.domain.definitions.is_empty()) {
            let printed = Expression::parse(&expression.to_string(), &limited).expect(&text);
            assert!(values(&printed).is_none_or(|again| again == own), "{text}");
            valued += 1;
        }
    }
    assert!(valued > 20);
}

#[test]
fn the_note_on_a_reading_has_its_condition() {
    let expression = Expression::parse("n^2 for odd n", &cases("for n=0..3")).unwrap();
    assert_eq!(expression.notes(), ["read as n^2 for mod(n,2) = 1"]);
}

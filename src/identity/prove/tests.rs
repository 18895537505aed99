use rand::RngExt;
use rand::seq::IndexedRandom;

use super::checker::{Applied, Goal, Recurrence, Rule, Split, Term};
use super::*;
use crate::algebra::ends::Ends;
use crate::algebra::linear::LinearForm;
use crate::algebra::polynomial::Polynomial;
use crate::testing::{ROOMY, cases, rounds, seeded};

const TRUE: [(&str, &str); 30] = [
    ("hypergeom([1-n,-n],[2],1) = catalan(n)", ""),
    ("hypergeom([-n,x],[3],1) = rising(3-x,n)/rising(3,n)", "any x"),
    ("sum(k=0..n, C(n,k)^2) = C(2n,n)", ""),
    ("sum(k=0..n, x^k) = (1-x^(n+1))/(1-x)", "any x|where x != 1"),
    ("sum(k=0..n, C(n,k)*(-1)^k/(x+k)) = n!/rising(x,n+1)", "any x|where rising(x,n+1) != 0"),
    ("sum(k=0..n, paths(k,m)) = paths(n,m+1)", ""),
    ("sum(k=0..n, k*x^(k-1)) = (1-(n+1)*x^n+n*x^(n+1))/(x-1)^2", "any x|where x*(x-1) != 0"),
    ("hypergeom([-n,x],[y],1) = rising(y-x,n)/rising(y,n)", "any x|any y|where 0 != rising(y,n)"),
    ("sum(k=0..n, x^(2k)*(-1)^k) = (1+(-1)^n*x^(2n+2))/(1+x^2) for x^2 > -1", "any x"),
    ("sum(k=0..n, k*C(n,k)*3^k) = 3n*4^(n-1)", ""),
    ("sum(k=0..n, (-1)^k*C(n,k)/(k+2)) = 1/((n+1)*(n+2))", ""),
    ("sum(k=1..n, 1/(4k^2-1)) = n/(2n+1)", ""),
    ("sum(k=m..n, C(n,k)*C(k,m)) = 2^(n-m)*C(n,m)", ""),
    ("sum(k=0..n, C(n,k)*C(n,m-k)) = C(2n,m)", ""),
    ("sum(k=0..n, C(m+k,k)) = C(m+n+1,n)", ""),
    ("sum(k=0..n/2, C(n+1,2k+1)) = 2^n", ""),
    ("sum(k=0..n, floor(k/2)) = floor(n/2)*ceil(n/2)", ""),
    ("sum(k=0..n, abs(n-2k)*C(n,k)) = 2n*C(n-1,floor((n-1)/2))", "for n=1.."),
    ("sum(k=0..n, C(n,k)*fib(k)) = fib(2n)", ""),
    ("fib(n+1)*fib(n-1) - fib(n)^2 = (-1)^n", ""),
    ("fib(n+2) - fib(n-2) = lucas(n)", ""),
    ("sum(k=1..n, harmonic(k)) = (n+1)*harmonic(n) - n", ""),
    ("sum(k=0..n, C(n,k)*rising(x,k)*rising(y,n-k)) = rising(x+y,n)", "any x|any y"),
    ("C(1/2,n+1)*(-4)^n*2 = catalan(n)", ""),
    ("prod(j=1..n, 2j-1) = (2n-1)!!", ""),
    ("C(n-5,k) = C(n-6,k) + C(n-6,k-1)", ""),
    ("sum(k=3..n, 1) = max(n-2,0)", ""),
    ("sum(k=0..n, C(n,k)*(-1)^k) = [n=0] = 0^n", ""),
    ("(n+2)*a(n+2) = (2n+3)*a(n+1) + 3(n+1)*a(n)", "let a(n) = sum(k=0..n/2, C(n,2k)*C(2k,k))"),
    (r"\sum_{i+j=n} \binom{a}{i}\binom{b}{j} = \binom{a+b}{n}", ""),
];

const AMPLE_SECONDS: f64 = 600.0;

/// With no search for a counterexample.
fn proofs(claim: &Claim, seconds: f64) -> std::result::Result<Vec<Proof>, Stop> {
    checked_proofs(&checker(claim, Instant::now() + Duration::from_secs_f64(seconds)))
}

fn verdict(text: &str, options: &str) -> Result<Verdict> {
    prove(text, &cases(options), Duration::from_secs_f64(AMPLE_SECONDS))
}

/// The steps of a claim that must be proved, each of which must hold in the cases that come with it.
fn checked_steps(text: &str, options: &str) -> Vec<ProofStep> {
    let verdict = verdict(text, options).unwrap_or_else(|error| panic!("{text}: {error}"));
    let Verdict::Proved(steps) = verdict else { panic!("{text}: {verdict:?}") };
    for step in &steps {
        let finding = crate::verify(&step.claim, &step.cases)
            .unwrap_or_else(|error| panic!("{text}: {step:?}: {error}"));
        assert_eq!(finding.counterexample, None, "{text}: {step:?}");
    }
    steps
}

#[test]
fn true_claims_are_proved_by_steps_that_hold() {
    for (text, options) in TRUE {
        assert!(checked_steps(text, options).iter().all(|step| step.is_shown), "{text}");
    }
}

#[test]
fn only_a_claim_with_no_case_is_said_to_have_none() {
    checked_steps("sum(k=1..0,k) = sum(k=2..1,k)", "");
    checked_steps("sum(k=n+1..n,k) = sum(k=n+2..n,k)", "");
    // The first case is a = b = 50.
    checked_steps(
        "sum(k=0..n, C(n,k)) = 2^n",
        "for n=0..|for a=0..|for b=0..|where 100b >= 99a+1 and 100a >= 99b+50",
    );
    for options in ["for n=3..2", "where n < 0", "for n=0..|for m=0..|where 2n = 2m+1", "any x|where x != x"]
    {
        assert!(verdict("n = n+1", options).unwrap_err().to_string().contains("no case"), "{options}");
    }
}

#[test]
fn a_stated_domain_is_honoured() {
    for text in [
        "abs(n) = n for all n in Z",
        "For all real x: floor(x) = x",
        "n = n /* same */ + 1",
        "abs(k) = k for -n <= m <= k <= n",
        "abs(k) = k for k >= n-5",
        "abs(k) = k for m <= k, m in Z",
        "n = 0 for n = 0 mod 3",
        "C(n,k) = 1 for all n and k <= n/2",
        "sum(k=0..m, C(n,k)) = 2^(n-1) for all n >= 1, where m = (n-1)/2",
        "sum(k=0..m, C(m,k)) = 2^m for all integers n, where m = n-1",
    ] {
        assert!(matches!(verdict(text, "").unwrap(), Verdict::False(..)), "{text}");
    }
    for (guard, options) in
        [("", "for n=1.."), ("", "where n>0"), ("if n>=1", ""), ("(n>=1)", ""), ("for all n", "")]
    {
        let text = format!("2*sum(k=0..m, C(n,k)) = 2^n {guard}, where m = (n-1)/2");
        assert!(matches!(verdict(&text, options).unwrap(), Verdict::False(..)), "{text} {options}");
    }
    let narrower = verdict("abs(n) = n for all n in Z", "for n=0..").unwrap();
    assert!(matches!(narrower, Verdict::Unknown(..)), "{narrower:?}");
    for text in [
        "For n even: (-1)^n = 1",
        "(-1)^n = 1 where n = 2m",
        "(-1)^n = 1 for n > 1, where n = 2m and m > 0",
        "sum(k=0..m, C(m,k)) = 2^m for n >= 1, where m = n-1",
        "abs(n) = n for n-1 <= k <= n",
        "abs(n)^2 = n^2 for all n in Z",
        "For all real x: (x+1)^2 = x^2+2x+1",
    ] {
        checked_steps(text, "");
    }
}

#[test]
fn no_index_lies_below_the_first() {
    let motzkin = "let a(n) = sum(k=0..n/2, C(n,2k)*catalan(k))";
    let recurrence = "(n+2)*a(n) = (2n+1)*a(n-1) + 3(n-1)*a(n-2)";
    assert_eq!(read(recurrence, &cases(motzkin)).unwrap().scope(), "n=2..");
    checked_steps(recurrence, motzkin);
}

/// Sums and their recurrences from the OEIS, in its own spelling.
#[test]
fn recurrences_are_proved_as_they_are_printed() {
    for (entry, sum, recurrence) in [
        (
            "A137635",
            "Sum_{k=0..n} C(2k,k)*C(2k,n-k)",
            "D-finite with recurrence: n*a(n) +2*(-2*n+1)*a(n-1) +8*(-n+1)*a(n-2) +2*(-2*n+3)*a(n-3)=0.",
        ),
        (
            "A115257",
            "Sum_{k=0..n} ((2k)!/(k!)^2)^2",
            "Recurrence: n^2*a(n) = (17*n^2-16*n+4)*a(n-1) - 4*(2*n-1)^2*a(n-2).",
        ),
        (
            "A026641",
            "(-1)^n*Sum_{k=0..n} (-1)^k*C(n+k, k)",
            "a(0)=1, a(1)=1, and a(n) = (2 - 1/n)*a(n-2) + (7/2 - 2/n)*a(n-1) for n > 1.",
        ),
        (
            "A047781",
            "Sum_{k=0..n-1} binomial(n-1,k)*binomial(n+k,k)",
            "D-finite with recurrence n*(2*n-3)*a(n) - (12*n^2-24*n+8)*a(n-1) + (2*n-1)*(n-2)*a(n-2) = 0.",
        ),
    ] {
        let verdict = verdict(recurrence, &format!("let a(n) = {sum}"));
        assert!(matches!(verdict, Ok(Verdict::Proved(_))), "{entry}: {verdict:?}");
    }
}

#[test]
fn a_step_that_cannot_be_written_says_so() {
    let claim = read(TRUE[0].0, &Cases::new()).unwrap();
    let found = proofs(&claim, AMPLE_SECONDS).unwrap();
    let with_no_time = writer::write(&checker(&claim, Instant::now()), &found);
    assert!(matches!(&with_no_time[..], [only] if !only.is_shown), "{with_no_time:?}");
}

#[test]
fn no_guard_lets_a_false_or_undefined_claim_through() {
    for (text, options) in [
        ("sum(k=7..n, 1) = n-6", ""),
        ("sum(k=0..n, 1) - sum(k=0..m, 1) = sum(k=m+1..n, 1)", ""),
        ("(n^2-90000)*C(n,300)*C(300,n) = C(n,300)*C(300,n)", ""),
        ("sum(k=0..n, (k^2-2500)/(k^2-2500)) = n+1", ""),
        ("floor(n-1/2) = n", ""),
        ("floor(-7/2) + n = n-3", ""),
        ("C(n/2,n) = 0", "for n=1.."),
        ("C(m-n,k) = C(m-n,m-n-k)", ""),
        ("(n-70)/(n-70) = 1", ""),
        ("1/(1/(n-70)) = n-70", ""),
        ("((n-70)!)^0 = 1", ""),
        ("0*harmonic(70-n) = 0", ""),
        ("0^(70-n) = [n=70]", ""),
        ("x^(n-1)*x = x^n", "any x"),
        ("(x^2-1)/(x-1) = x+1", "any x"),
        ("(x^2-4)/(x-2) = x+2", "any x|where x != 1"),
        ("(x^2-4)/(x-2) = x+2", "any x|where x >= 2"),
        ("(x^2-4)/(x-2) = x+2", "any x|where x != 2 or n = 70"),
        ("(x^2-4)/(x-2) = x+2", "any x|where x-2 != n"),
        ("(x-70)/(x-70) = 1", "any x|where (x-70)^n != 0"),
        ("(x-70)/(x-70) = 1", "any x|where (x-70)^0 != 0"),
        ("(x+n)/(x+n) = 1", "any x|where rising(x,n) != 0"),
        ("(x+1/2)/(x+1/2) = 1", "any x|where rising(x,n+2) != 0"),
        ("(x+71)/(x+71) = 1", "any x|where C(x+70,n) + C(x+70,n-1) != 0"),
        ("rising(x,n+1)/rising(x,n+1) = 1", "any x|where rising(x,n) != 0"),
        ("falling(x,n)/falling(x,n) = 1", "any x|where rising(x,n) != 0"),
        ("sum(k=0..n+1, (x+k)/(x+k)) = n+2", "any x|where rising(x,n+1) != 0"),
        ("x^n/x^n = 1", "any x|where x != 1"),
        ("(x*y-1)/(x*y-1) = 1", "any x|any y|where x*y != 0"),
        ("n*x/(n*x) = 1", "any x|where x != 0"),
        ("x = x", "any x|where 1/(x-70) != 0"),
        ("1/x = 1/x", "any x|where 0*rising(x,n) != 0"),
        ("paths(n-70,n-70) = C(2n-140,n-70) + [n=3]", ""),
        ("paths(70-n,n) = C(70,n) + paths(n/2,0) - 1", ""),
        ("paths(n-70,1) = n-69", ""),
        ("paths(n,n,block(70,70)) = C(2n,n)", ""),
        ("(-1)^(n/2)*(-1)^(n/2) = 1", ""),
        ("falling(n,-1)*(n+1) = 1", "for n=-3.."),
        ("prod(j=1..n, (j-70)/(j-70)) = 1", ""),
        ("a(n) = n", "let a(70) = 0|let a(n) = n"),
        ("sum(k=0..n, C(n,k)) = 2^n", "for n=-70.."),
        ("n = n", "where 1/(n-70) < 9"),
        (
            "f(0,0,0,0,0,0,0,0,0,0,0) = 2^(2n-1) + C(2n,n)/2",
            "for n=1..|let f(a,b,c,d,e,g,h,i,j,l,m) = sum(k=0.., C(2n,k))",
        ),
    ] {
        let outcome = proofs(&read(text, &cases(options)).unwrap(), AMPLE_SECONDS);
        assert!(matches!(outcome, Err(Stop::OutOfReach(_))), "{text}: {outcome:?}");
    }
}

#[test]
fn a_sum_of_many_fibonacci_factors_is_given_up_before_it_fills_the_memory() {
    let claim = read("sum(k=0..n, fib(k)^24) = n", &Cases::new()).unwrap();
    let outcome = proofs(&claim, AMPLE_SECONDS);
    assert!(matches!(&outcome, Err(Stop::OutOfReach(why)) if why.contains("no recurrence")), "{outcome:?}");
}

#[test]
fn a_leading_coefficient_with_a_root_that_is_not_linear_is_refused() {
    // The sides differ at n = 2 alone. So their difference D obeys (n² − 4)·D(n) = 0, which proves nothing there.
    let claim = read("C(n,2)*C(2,n) = 0", &Cases::new()).unwrap();
    let checker = checker(&claim, Instant::now() + Duration::from_secs_f64(AMPLE_SECONDS));
    let only_goal = |goal: &Goal, rule| checker.apply(goal, &rule).unwrap().expect_goals().unwrap().remove(0);
    let natural = only_goal(&checker.goals().unwrap()[0], Rule::Split(Split::Sign(LinearForm::variable(0))));
    let (goal, n) = (only_goal(&natural, Rule::Translate), Polynomial::variable(0));
    let with_leading = |leading: Polynomial| {
        let recurrence =
            Recurrence { variable: 0, coefficients: vec![leading.clone()], leading_factors: vec![leading] };
        checker.apply(&goal, &Rule::Recurrence(recurrence))
    };
    assert!(matches!(with_leading(&n * &n + 1), Ok(Applied::Goals(_))));
    for leading in [&n * &n - 4, &n * &n + &n] {
        assert!(matches!(with_leading(leading), Err(Stop::OutOfReach(why)) if why.contains("not linear")));
    }
}

/// Each proof that differs from this one in one part of one rule, or lacks one of its parts.
fn corruptions(proof: &Proof) -> Vec<Proof> {
    let changed = |terms: &[Term], change: fn(&mut Term)| {
        terms.iter().cloned().map(|mut term| (change(&mut term), term).1).collect()
    };
    let rules = match proof.rule.clone() {
        Rule::Telescope { sum, certificate } => {
            let changes: [fn(&mut Term); 4] = [
                |term| term.coefficient = term.coefficient.clone() + 1,
                |term| term.numerator.push(LinearForm::variable(0)),
                |term| term.denominator.push(LinearForm::variable(0).divided_by(&2.into())),
                |term| drop(term.powers.insert(0.into(), LinearForm::variable(0))),
            ];
            changes.map(|change| Rule::Telescope { sum, certificate: changed(&certificate, change) }).into()
        }
        Rule::Recurrence(Recurrence { variable, coefficients, leading_factors }) => {
            let first_changed = [&[coefficients[0].clone() + 1], &coefficients[1..]].concat();
            let zeros = vec![Polynomial::default(); coefficients.len()];
            [(first_changed, leading_factors), (coefficients, vec![1.into()]), (zeros, vec![0.into()])]
                .map(|(coefficients, leading_factors)| {
                    Rule::Recurrence(Recurrence { variable, coefficients, leading_factors })
                })
                .into()
        }
        Rule::Substitute { variable, value } => vec![Rule::Substitute { variable, value: value + 1 }],
        Rule::Narrow { sum, ends } => vec![Rule::Narrow { sum, ends: Ends { low: ends.low - 1, ..ends } }],
        Rule::Split(Split::Sign(form)) => {
            vec![Rule::Split(Split::Sign(form + LinearForm::variable(checker::INDEX)))]
        }
        _ => Vec::new(),
    };
    let mut all: Vec<Proof> =
        rules.into_iter().map(|rule| Proof { rule, parts: proof.parts.clone() }).collect();
    for (at, part) in proof.parts.iter().enumerate() {
        let with = |new: Vec<Proof>| Proof {
            rule: proof.rule.clone(),
            parts: [&proof.parts[..at], &new, &proof.parts[at + 1..]].concat(),
        };
        all.extend(corruptions(part).into_iter().map(|it| with(vec![it])).chain([with(Vec::new())]));
    }
    all
}

#[test]
fn the_checker_rejects_every_corrupted_part() {
    for (text, options) in [TRUE[0], TRUE[3], TRUE[4], TRUE[5]] {
        let claim = read(text, &cases(options)).unwrap();
        let checker = checker(&claim, Instant::now() + Duration::from_secs_f64(AMPLE_SECONDS));
        let proof = proofs(&claim, AMPLE_SECONDS).unwrap().remove(0);
        assert!(corruptions(&proof).len() > 5 && checker.check(&[]).is_err(), "{text}");
        for corrupted in corruptions(&proof) {
            assert!(checker.check(std::slice::from_ref(&corrupted)).is_err(), "{text}: {corrupted:?}");
        }
    }
}

#[test]
fn a_proof_that_divides_by_a_parameter_is_rejected_without_its_condition() {
    for (text, options) in [TRUE[3], TRUE[4]] {
        let found = proofs(&read(text, &cases(options)).unwrap(), AMPLE_SECONDS).unwrap();
        for other in ["any x", "any x|where x != 2", "any x|where rising(x,n) != 0"] {
            let claim = read(text, &cases(other)).unwrap();
            let checker = checker(&claim, Instant::now() + Duration::from_secs_f64(AMPLE_SECONDS));
            assert!(checker.check(&found).is_err(), "{text}: {other}");
        }
    }
}

#[test]
fn whatever_is_proved_of_a_mutated_claim_holds() {
    let (mut rng, mut proved) = (seeded(50), 0);
    for _ in 0..rounds(200) {
        let (text, options) = *TRUE[..TRUE.len() - 1].choose(&mut rng).unwrap();
        // A condition may be mutated too.
        let mut text = format!("{text}|{options}");
        for _ in 0..rng.random_range(1..3) {
            let is_alone = |at: usize| {
                !text[..at].ends_with(char::is_alphabetic)
                    && !text[at + 1..].starts_with(|c: char| c.is_alphabetic() || c == '=')
            };
            let places: Vec<usize> = text
                .match_indices(|c: char| "nkm0123".contains(c))
                .map(|it| it.0)
                .filter(|&at| is_alone(at))
                .collect();
            let at = *places.choose(&mut rng).unwrap();
            let edits = [
                "(#+1)",
                "(#-1)",
                "(2*#)",
                "(-#)",
                "(#/2)",
                "(#+0*(7-n)!)",
                "(#+[n=5])",
                "(#+C(n,6))",
                "abs(#)",
                "max(#,0)",
                "(#*(n+1)/(n+1))",
                "n",
                "0",
            ];
            let new = edits.choose(&mut rng).unwrap().replace('#', &text[at..=at]);
            // Every occurrence of a variable at once often leaves a true claim.
            let own = text[at..=at].to_owned();
            let is_everywhere = own == "n" && rng.random_ratio(1, 3);
            let chosen: Vec<usize> = places
                .into_iter()
                .rev()
                .filter(|&it| it == at || is_everywhere && text[it..].starts_with('n'))
                .collect();
            chosen.into_iter().for_each(|at| text.replace_range(at..=at, &new));
        }
        let (subject, options) = text.split_once('|').unwrap();
        let Ok(claim) = read(subject, &cases(options)) else { continue };
        if proofs(&claim, 0.25).is_ok() {
            proved += 1;
            let searched = search::search(&claim, 400, Instant::now() + Duration::from_millis(200), &ROOMY);
            assert!(searched.is_ok_and(|it| it.counterexample.is_none()), "{text}");
        }
    }
    println!("{proved} proved");
    assert!(proved > 5);
}

#[test]
fn listed_values_are_evaluated_and_never_taken_for_all_integers() {
    let listed = Cases::new().with_progression("x", crate::Value::fraction(1, 2).unwrap(), 1, 3);
    let verdict = |claim| prove(claim, &listed, Duration::from_secs(600)).unwrap();
    assert_eq!(verdict("floor(x) = x - 1/2").steps().unwrap()[0].role, "every case");
    assert!(verdict("[n > 10^9]*(x - floor(x)) = 0").reason().unwrap().contains("listed"));
}

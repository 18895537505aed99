//! Checks a claim in every case of its ranges.

use std::fmt;
use std::sync::atomic::Ordering;

use super::claim::Claim;
use super::counterexample::Counterexample;
use super::{near_miss, series_equation};
use crate::expr::domain::Unbound;
use crate::expr::evaluator::Purpose;
use crate::expr::{Cases, run};
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::progress::{self, Meter};
use crate::support::wording::{Paint, Tone, UNPAINTED, counted};

/// What [`verify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The cases checked, the counterexample included.
    pub cases: u64,
    /// The first in the order of the ranges, if there is one.
    pub counterexample: Option<Counterexample>,
    /// The claim in pawnpath's own notation.
    pub read_as: String,
    /// How often a claim was left out of a case, since it needs a term that a b-file lacks. With a counterexample it is 0.
    pub beyond_files: u64,
    /// That as a sentence, after the [notes](crate::Expression::notes) on how the claim was read.
    pub notes: Vec<String>,
}

impl Finding {
    pub(crate) fn text(&self, paint: Paint) -> String {
        match &self.counterexample {
            Some(found) => found.text(self.cases - 1, paint),
            None => format!(
                "{} {}, with no counterexample",
                paint(Tone::Good, "checked"),
                counted(self.cases, "case")
            ),
        }
    }
}

/// The report that the command prints.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(UNPAINTED))
    }
}

/// Checks a claim, or the catalogue's identity of that name, in each of some cases.
///
/// ```
/// use pawnpath::{Cases, verify};
/// let finding = verify("C(2n,n) <= 3^n", &Cases::new().with_range("n=0..40"))?;
/// assert_eq!(finding.counterexample.unwrap().left.to_string(), "252");
/// # Ok::<(), pawnpath::Error>(())
/// ```
///
/// # Errors
/// If the claim cannot be read, there is no case, a value is undefined or past the limits, or the work is cancelled.
pub fn verify(claim: &str, cases: &Cases) -> Result<Finding> {
    let claim = Claim::new(claim, cases, Unbound::Refused)?;
    let finding = progress::watched(cases.progress.as_ref(), |meter| check(&claim, &cases.limits(), meter))?;
    Ok(Finding { notes: [claim.notes(), finding.notes].concat(), ..finding })
}

/// Its notes leave out those of the claim, which a caller may want to show before the work.
pub fn check(claim: &Claim, limits: &Limits, meter: Meter) -> Result<Finding> {
    let over_powers = series_equation::over_decided_powers(claim, limits)?;
    let claim = over_powers.as_ref().unwrap_or(claim);
    let purpose = if claim.name.is_some() { Purpose::Catalogue } else { Purpose::Identity };
    let setting = run::prepare(&claim.domain, purpose, &claim.expressions(), limits, meter);
    let (cases, found) = run::for_each_case(&setting, limits, meter, |evaluator| claim.judge(evaluator), Ok)?;
    let counterexample = found.map(|found| near_miss::with_hints(claim, *found, cases - 1, limits));
    let beyond_files =
        if counterexample.is_none() { setting.beyond_files.load(Ordering::Relaxed) } else { 0 };
    let note =
        || format!("left out {} for want of a term that was not given", counted(beyond_files, "check"));
    let notes = (beyond_files > 0).then(note).into_iter().collect();
    Ok(Finding { cases, counterexample, read_as: claim.read_as(), beyond_files, notes })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::identity::catalogue::CATALOGUE;
    use crate::testing::{ROOMY, cases};

    #[test]
    fn every_entry_holds_and_fails_once_perturbed() {
        for entry in &CATALOGUE {
            assert_eq!(verify(entry.name, &Cases::new()).unwrap().counterexample, None, "{}", entry.name);

            // Adds 2 to the last argument of the last call. This shows that the calls matter, as `+ 1` would not.
            let call = ["C(", "catalan(", "band("]
                .iter()
                .filter_map(|name| entry.equation.rfind(name))
                .max()
                .unwrap();
            let mut depth = 0;
            let close = entry.equation[call..].find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ')' && depth == 0
            });
            let (head, tail) = entry.equation.split_at(call + close.unwrap());
            for equation in [&format!("{head}+2{tail}"), &format!("{head}{tail} + 1")] {
                let finding = verify(equation, &entry.cases(&Cases::new(), false).unwrap()).unwrap();
                assert!(finding.counterexample.is_some(), "{equation}");
            }
        }
    }

    /// The number of cases, and the place of any counterexample.
    fn outcome(claim: &str, options: &str) -> String {
        let finding = verify(claim, &cases(options)).unwrap_or_else(|error| panic!("{claim}: {error}"));
        let place = finding
            .counterexample
            .map(|it| format!(" {} {:?}", crate::expr::evaluator::place(&it.at), it.link.map(|it| it.0)));
        let again = verify(&finding.read_as, &cases(options)).unwrap();
        assert_eq!((again.cases, again.read_as), (finding.cases, finding.read_as));
        format!("{}{}", finding.cases, place.unwrap_or_default())
    }

    #[test]
    fn claims_as_people_write_them() {
        for (claim, options, expected) in [
            ("n = n+0 = 2n", "for n=0..9", "2 at n=1 Some(2)"),
            (r"\binom{2p}{p} \equiv 2 \pmod{p^3}", "for p=5..30|where prime(p)", "8"),
            ("2^p == 2 (mod p) for prime p", "for p=1..20", "8"),
            ("3^p == 3 (mod p) for all primes p.", "for p=1..20", "8"),
            ("a(n+1) = 2*a(n) for all n in Z.", "for n=-2..9|let a(n)=2^n", "12"),
            ("a(n+1) = 2*a(n) [Euclid].", "for n=0..9|let a(n)=2^n", "10"),
            (r"\sum_{j=1}^{j=n+1} 1 = n+1", "for n=0..9", "10"),
            ("2^n ≡ 1 mod 3 if n is even.", "for n=0..9", "5"),
            (r"\begin{align*} (n+1)^2 &= n^2+2n+1 \\ &\ge 4n \end{align*}", "for n=0..9", "10"),
            (r"$$\sum_{k}(-1)^k\binom nk = 0 \qquad (n \ge 1) \tag{3}$$", "for n=0..9", "9"),
            (
                "For n > 0, a(n) = 2*a(n-1), a(0) = 1. - _A. Name_, Jan 01 2020",
                "for n=0..9|let a(n)=2^n",
                "9",
            ),
            (
                "D-finite with recurrence: n*a(n) = (4n-2)*a(n-1).",
                "file 0 1\n1 2\n2 6\n3 20\n4 71",
                "4 at n=4 None",
            ),
            ("a(n+1) = Sum_{k=0..n} a(k)*a(n-k)", "file 0 1\n1 1\n2 2\n3 5", "3"),
            ("For n even: (-1)^n = 1", "for n=0..5", "3"),
            ("2^p = 2 mod p for odd primes p", "for p=1..20", "7"),
            (r"n^3 = n \mod 3", "for n=0..9", "10"),
            ("fib(n) = 0 if n = 0 mod 3", "for n=0..30", "2 at n=3 None"),
            ("a(n) = n mod 2", "file 0 0\n1 1\n2 2", "3 at n=2 None"),
            ("n mod 4 == n mod 2", "for n=0..9", "3 at n=2 None"),
            ("2n = 4n ≡ 0 (mod 2)", "for n=0..9", "2 at n=1 Some(1)"),
            ("n+n = 2n ≡ 0 (mod 2)", "for n=0..9", "10"),
            ("n/2 ≡ 0 (mod 1)", "for n=0..9", "2 at n=1 None"),
            ("n^2 == 1 (mod 3) for n !== 0 (mod 3)", "for n=0..8", "6"),
            ("a(0) = 1; for n > 0, a(n) = 2*a(n-1)", "file 0 1\n1 2\n2 4", "2"),
            ("a(n) = n, a(2n) = 2*a(n)", "file 0 0\n1 1\n2 2\n3 7", "4 at n=3 Some(1)"),
            ("a(n) = n, a(n) = a(n-1) + 1", "file 0 7\n1 1\n2 2", "1 at n=0 Some(1)"),
            ("n+1 | C(2n,n)", "for n=1..50", "50"),
            ("n+2 | C(2n,n)", "for n=0..50", "1 at n=0 None"),
            ("Sum_{k=0,n} C(n,k) = 1", "for n=0..10", "2 at n=1 None"),
            ("sum(k=0..p-1, C(2k,k)) ≡ legendre(p,3) (mod p^2)", "for p=5..30|where prime(p)", "8"),
            ("a(2n) = 2n", "file 1 1\n2 2\n3 3\n4 4\n5 5", "2"),
            ("sum(k, C(x,k)*C(y,n-k)) = C(x+y,n)", "for n=0..5|any x|any y", "6"),
            (
                "T(n,k) = C(n,k)",
                "for n=0..30|for k=0..n|let T(n,0) = 1, T(n,n) = 1; T(n,k) = T(n-1,k) + T(n-1,k-1)",
                "496",
            ),
            ("p(n) = (1+x)^n", "for n=0..4|any x|let p(0)=1|let p(m+1) = p(m)*(1+x)", "5"),
        ] {
            assert_eq!(outcome(claim, options), expected, "{claim}");
        }
        assert_eq!(verify("Hockey stick", &cases("for n = 0..3|where k > 0")).unwrap().cases, 6);
        assert!(verify("pascal", &cases("for z=0..3")).is_err() && verify("pascale", &Cases::new()).is_err());
    }

    #[test]
    fn a_list_of_variables_shares_only_what_is_surely_said_of_all() {
        let ranges = cases("for p=-2..9|for k=-2..9");
        let kept = |domain| verify(&format!("p+k = k+p for {domain}"), &ranges).map(|it| it.cases);
        for (domain, expected) in [
            ("p prime and k >= 0", 40),
            ("prime p, k >= 0", 40),
            ("every odd p and k <= p", 42),
            ("primes p, k", 16),
            ("integers p, k >= 0", 100),
            ("all p and k <= p", 78),
            ("all p, k <= floor(p/2)", 54),
            ("positive integers p and k < p", 36),
            ("p, k >= 8 and p > k", 1),
            (r"p, k \ge 8 + 0kp", 24),
            ("odd integers p, k >= 3", 16),
        ] {
            assert_eq!(kept(domain).unwrap(), expected, "{domain}");
        }
        for domain in [
            "all primes p and k > 0",
            "real p, k >= 0",
            "any integer p and k >= 0",
            "all p and k >= 1",
            "all p, i, k <= p",
        ] {
            assert!(kept(domain).unwrap_err().to_string().contains("two ways"), "{domain}");
        }
    }

    #[test]
    fn checks_that_a_b_file_cannot_serve_are_counted() {
        let finding = verify("a(n) = 1 + 99*Sum_{k=0..n-2} a(k)", &cases("file 1 1\n2 1\n3 2")).unwrap();
        assert_eq!((finding.cases, finding.beyond_files), (1, 2));
    }

    #[test]
    fn named_numbers_obey_their_laws() {
        for (claim, options) in [
            ("lucas(n+1) = lucas(n) + lucas(n-1), lucas(0) = 2, lucas(1) = 1", "for n=-30..30"),
            ("lucas(p) ≡ 1 (mod p)", "for p=10^18..10^18+100|where prime(p)"),
            ("sum(k=0..n, C(n+1,k)*bernoulli(k)) = [n=0]", "for n=0..60"),
            // Von Staudt and Clausen's theorem, past the numbers that are kept.
            (
                "x = floor(x)",
                "for x=bernoulli(1026) + sum(p=2..1027, if(prime(p) and mod(1026,p-1) = 0, 1/p))",
            ),
            ("legendre(a,p) ≡ a^((p-1)/2) (mod p)", "for p=3..60|for a=-70..70|where prime(p)"),
            (
                "legendre(a,2) = [mod(a,8) = 1 or mod(a,8) = 7] - [mod(a,8) = 3 or mod(a,8) = 5]",
                "for a=-9..9",
            ),
            ("legendre(a,-1) = if(a < 0, -1, 1), legendre(a,0) = [abs(a) = 1]", "for a=-3..3"),
            (
                "legendre(a,m*n) = legendre(a,m)*legendre(a,n)",
                "for a=-9..9|for m=-9..9|for n=1..9|where m != 0",
            ),
        ] {
            assert_eq!(verify(claim, &cases(options)).unwrap().counterexample, None, "{claim}");
        }
    }

    #[test]
    fn the_counterexample_is_the_first_at_any_thread_count() {
        // Later cases fail too, or divide by zero, and are quicker to do so.
        let equation = "sum(j=n..3000, 0)/(n - 2600) + floor(n/2500)*k = 0";
        let claim = Claim::new(equation, &cases("for n=2000..5000|for k=0..2"), Unbound::Refused).unwrap();
        for threads in 1..=5 {
            let finding = check(&claim, &Limits { threads, ..ROOMY }, Meter::NONE).unwrap();
            assert_eq!(
                (finding.cases, finding.counterexample.unwrap().at[0].1.to_string()),
                (1502, "2500".into())
            );
        }
    }
}

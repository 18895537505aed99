//! The options that `eval` and `verify` share, and their common help.

/// A macro, so that `concat!` can join it to each command's examples.
macro_rules! language {
    () => {
        "\
The language:
  Values are exact fractions. The operators are + - * / ^ and !
  Products such as 2n and n(n+1) need no sign.
  C(n,k)  catalan(n)  fib(n)  sum(k=0..n, TERM)  prod(k=1..n, TERM)
  floor(x)  ceil(x)  abs(x)  mod(a,m)  min(a,b)  max(a,b)  gcd(a,b)
  paths(n, m, horse(x,y), block(x,y), band(lo,hi))

"
    };
}
pub(super) use language;

#[derive(clap::Args)]
pub struct CaseArgs {
    /// Give a variable each integer of a range, such as n=0..100; repeatable, and a range may use those before it
    #[arg(long = "for", value_name = "NAME=LO..HI")]
    ranges: Vec<String>,
    /// Keep only the cases where this holds: comparisons, prime(x), and, or, not
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    filters: Vec<String>,
}

impl CaseArgs {
    pub fn ranges(&self) -> Vec<&str> {
        self.ranges.iter().map(String::as_str).collect()
    }

    pub fn filters(&self) -> Vec<&str> {
        self.filters.iter().map(String::as_str).collect()
    }
}

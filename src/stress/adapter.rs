//! The arithmetic that is tested when no program is given. It runs in a child process, as any other would.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Pow;

use super::request::{Op, Request, UNSUPPORTED};
use crate::arith::natural::{Decimal, Natural};

/// The longest result that is attempted.
const MAX_RESULT_BITS: u64 = 2 * super::MAX_BITS;

#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    NumBigint,
    /// This project's FFT products and decimal numbers.
    Own,
}

impl Builtin {
    pub const ALL: [Self; 2] = [Self::NumBigint, Self::Own];

    pub fn name(self) -> &'static str {
        if self == Self::Own { "pawnpath" } else { "num-bigint" }
    }

    pub fn answer(self, line: &str) -> String {
        let request = Request::parse(line).filter(|request| request.bits() <= MAX_RESULT_BITS);
        let answer = request.and_then(|it| if self == Self::Own { own(&it) } else { num_bigint(&it, line) });
        answer.unwrap_or_else(|| UNSUPPORTED.to_owned())
    }
}

fn num_bigint(request: &Request, line: &str) -> Option<String> {
    let (a, b) = (request.operands.first()?, request.operands.last()?);
    let result = match request.op {
        Op::Dec => return Some(a.to_string()),
        Op::Hex => line.split_whitespace().nth(1)?.parse().ok()?,
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul | Op::Sqr => a * b,
        Op::Div => a / b,
        Op::Rem => a % b,
        Op::Shl => a << request.count(),
        Op::Shr => a >> request.count(),
        Op::Pow => Pow::pow(a, request.count()),
        Op::Gcd => a.gcd(b),
        Op::Sqrt => a.sqrt(),
    };
    Some(format!("{result:x}"))
}

fn own(request: &Request) -> Option<String> {
    let (a, b) = (request.operands.first()?, request.operands.last()?);
    let in_decimal = |step: fn(&mut Decimal, &Decimal)| {
        let mut result = Decimal::from_binary(a);
        step(&mut result, &Decimal::from_binary(b));
        result.to_binary()
    };
    let result: BigUint = match request.op {
        Op::Dec => return Some(Decimal::from_binary(a).to_digits()),
        // Reading the request has converted it.
        Op::Hex => a.clone(),
        Op::Add => in_decimal(Decimal::add),
        Op::Sub => in_decimal(Decimal::subtract),
        Op::Mul => a.times(b),
        Op::Sqr => in_decimal(|a, b| *a = a.times(b)),
        _ => return None,
    };
    Some(format!("{result:x}"))
}

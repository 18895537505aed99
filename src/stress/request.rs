//! The operations of the protocol, and one request.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::arith::natural::{Decimal, Natural};

pub const UNSUPPORTED: &str = "unsupported";

/// The first three test parsing and printing, and so go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    Dec,
    Hex,
    Sub,
    Mul,
    Sqr,
    Div,
    Rem,
    Shl,
    Shr,
    Pow,
    Gcd,
    Sqrt,
}

impl Op {
    pub const ALL: [Self; 13] = {
        use Op::*;
        [Add, Dec, Hex, Sub, Mul, Sqr, Div, Rem, Shl, Shr, Pow, Gcd, Sqrt]
    };

    pub fn name(self) -> &'static str {
        ["add", "dec", "hex", "sub", "mul", "sqr", "div", "rem", "shl", "shr", "pow", "gcd", "sqrt"]
            [self as usize]
    }

    pub fn arity(self) -> usize {
        if matches!(self, Self::Dec | Self::Hex | Self::Sqr | Self::Sqrt) { 1 } else { 2 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub op: Op,
    pub operands: Vec<BigUint>,
}

impl Request {
    pub fn new(op: Op, operands: impl Into<Vec<BigUint>>) -> Self {
        Self { op, operands: operands.into() }
    }

    /// `add A 0`, which only parses and prints.
    pub fn echo(number: BigUint) -> Self {
        Self::new(Op::Add, [number, BigUint::ZERO])
    }

    pub fn is_echo(&self) -> bool {
        self.op == Op::Add && self.operands[1].is_zero()
    }

    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let op = words.next().and_then(|name| Op::ALL.into_iter().find(|op| op.name() == name))?;
        let number = |word: &str| match op {
            Op::Hex => {
                word.bytes().all(|byte| byte.is_ascii_digit()).then(|| Decimal::from_digits(word).to_binary())
            }
            _ => BigUint::parse_bytes(word.as_bytes(), 16),
        };
        Some(Self::new(op, words.map(number).collect::<Option<Vec<_>>>()?)).filter(Self::is_valid)
    }

    /// Whether the protocol allows it. 0^0 and gcd(0,0) are conventions, on which a library may differ.
    pub fn is_valid(&self) -> bool {
        self.operands.len() == self.op.arity()
            && match (self.op, &self.operands[..]) {
                (Op::Sub, [a, b]) => a >= b,
                (Op::Div | Op::Rem, [_, b]) => !b.is_zero(),
                (Op::Pow | Op::Gcd, [a, b]) => !(a.is_zero() && b.is_zero()),
                _ => true,
            }
    }

    /// The K of a shift or a power.
    pub fn count(&self) -> u64 {
        self.operands[1].to_u64().unwrap_or(u64::MAX)
    }

    /// Its size: that of the longest operand, or of the shift, or of a power's result.
    pub fn bits(&self) -> u64 {
        let longest = self.operands.iter().map(BigUint::bits).max().unwrap_or(0);
        match self.op {
            Op::Shl => longest.max(self.count()),
            Op::Pow => longest.max(self.operands[0].bits().saturating_mul(self.count())),
            _ => longest,
        }
    }
}

/// The line that is sent.
impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.op.name())?;
        self.operands.iter().try_for_each(|operand| match self.op {
            Op::Hex => write!(out, " {}", Decimal::from_binary(operand).to_digits()),
            _ => write!(out, " {operand:x}"),
        })
    }
}

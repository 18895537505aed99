//! The stress protocol over num-bigint.

use num_bigint::BigUint;

/// `None` for an operation that is not supported.
pub fn reply(request: &str) -> Option<String> {
    let (op, texts) = request.split_once(' ')?;
    let read = |text: &str| BigUint::parse_bytes(text.as_bytes(), if op == "hex" { 10 } else { 16 });
    let operands = texts.split(' ').map(read).collect::<Option<Vec<_>>>()?;
    let result = match (op, &operands[..]) {
        ("dec", [a]) => return Some(a.to_string()),
        ("hex", [a]) => a.clone(),
        ("sqr", [a]) => a * a,
        ("add", [a, b]) => a + b,
        ("sub", [a, b]) => a - b,
        ("mul", [a, b]) => a * b,
        ("div", [a, b]) => a / b,
        ("rem", [a, b]) => a % b,
        _ => return None,
    };
    Some(result.to_str_radix(16))
}

fn main() {
    // Rust's stdout flushes at the end of each line.
    for request in std::io::stdin().lines().map_while(Result::ok) {
        println!("{}", reply(&request).as_deref().unwrap_or("unsupported"));
    }
}

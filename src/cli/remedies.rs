//! The library's remedies, in terms of flags.

use crate::support::remedy::Remedy;

pub fn word(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Modulus => "ask for a remainder with `--mod`".to_owned(),
        Remedy::LeadingDigits => "ask for the first digits with `--leading 20`".to_owned(),
        Remedy::Shards => "spread the work with `--shard`".to_owned(),
        Remedy::MissingShards(all) => format!("count each with `--shard I/{all}`"),
        Remedy::Picture => {
            "draw a picture with `-o map.png`, or get every count with `--format csv`".to_owned()
        }
        Remedy::AnyEngine => "leave out `--engine`".to_owned(),
        Remedy::NoCheck => "leave out `--check`".to_owned(),
        Remedy::InputFormat(name) => format!("add `--input-format {name}`"),
        Remedy::Range(name) => format!("add `--for {name}=0..10`, before any range that uses it"),
        Remedy::Definition(name) => {
            format!("define it with `--let '{name}(n) = ...'` or `--b-file {name}=FILE`")
        }
        Remedy::KnownName => "write LEFT = RIGHT, or take a name from `pawnpath verify --list`".to_owned(),
        Remedy::SkipCase => {
            "correct the expression, or leave this case out with `--for` or `--where`".to_owned()
        }
        Remedy::MoreMemory
        | Remedy::SmallerBoard
        | Remedy::LargerModulus
        | Remedy::ShorterWalks
        | Remedy::SomeCase
        | Remedy::SmallerModulus
        | Remedy::ModFunction => remedy.to_string(),
    }
}

//! Bad input gets its exit code, a message that names the cause, and no result.

use super::Shell;

#[test]
fn bad_input_and_work_past_a_limit_are_exit_2() {
    let refusals = [
        ("6", "not two or four"),
        ("6 -1", "-1"),
        ("1.5 6", "not a whole number"),
        ("2e18 1", "10^18"),
        ("6 6 --block 7,0", "outside"),
        ("6 6 --band 3..1", "band"),
        ("6 6 --mod 0", "--mod"),
        ("6 6 --from -1,0", "cannot start"),
        ("6 6 --from 1,1 --moves any", "only at the corner"),
        ("6 6 --step 1000001,0", "too long"),
        ("6 6 --step 0..1000,0..1000", "the limit is 1000000"),
        ("1e5 1e5 --ray 1,0 --ray 0,1 --band -5000..5000 --engine formula", "cannot keep to this region"),
        ("show 6 6 --mod 7 -o map.png", "leave out `--mod`"),
        ("eval 'paths(6,6,from(1,1),from(2,2))'", "only one `from`"),
        ("100 100 --engine u64", "64 bits"),
        ("1e18 1e18", "digits"),
        ("1e8 1e8 --max-memory 10MB", "memory"),
        ("5 5 --moves any --engine simd", "leave out `--engine`"),
        ("5 5 --moves any --shard 1/2", "cannot be split"),
        ("100 100 --moves any", "limit of 20"),
        ("show 1000 1000", ".png"),
        ("eval '9^9^9^9'", "memory"),
        ("eval 'paths(10^12,10^12)'", "with `mod(..., M)`"),
        ("eval 'mod(walks(step(1), step(-1), length(10^9), keep(x>=0)), 10^30)'", "from 2 to 2^63-1"),
        ("eval 'mod(2^paths(10^12,10^12), 7)'", "help: use a smaller board"),
        ("eval 'mod(2^paths(10^12,10^12), 10^30)'", "help: use a smaller board"),
        ("prove 'n+k = k+n for all n, and k > 0'", "`and` is not understood"),
        ("prove 'i+j = j+i for n, i, j <= n'", "the same of `i` and `j`"),
        ("verify 'n/n = 1 unless n = 0' --for n=0..3", "`unless` is not understood"),
        ("1e15 1e15 --ray 1,0 --ray 0,1 --leading 9", "only from the whole count"),
        ("eval '[x^(10^7)] exp(x/(1-x))' --mod 7", "expanded exactly"),
        ("eval '[x^(10^7)] exp(x/(1-x))' --mod 10^30", "expanded exactly"),
        ("verify 'C(n,k) = 1' --for n=0..5", "--for k"),
        ("verify '1 = walks(step(1), step(-1), length(10^9), keep(x>=0))'", "`mod(..., M)`"),
        ("verify 'n = n' --for n=5..1", "no case"),
        ("verify 'n = n' --for n=1..1e18", "a month"),
        ("stress --seed 1 -- cat", "flush"),
        ("stress --seed 1 -- true", "add 1 2"),
    ];
    for (arguments, naming) in refusals {
        Shell::new().refuses(&format!("pawnpath {arguments}"), 2, naming);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_respected() {
    let shell = Shell::new();
    for arguments in ["1e9 1e9", "eval '3^(10^9)'", "17 17 --moves any", "stress --max-bits 2^30"] {
        shell.refuses(&format!("ulimit -v 200000; pawnpath {arguments}"), 2, "memory");
    }
    assert!(shell.prints("ulimit -v 100000; pawnpath 1e5 1e5 --format summary").starts_with("60204 digits"));
}

#[test]
fn what_cannot_be_read_written_or_started_is_exit_3() {
    for arguments in ["--board absent", "combine absent", "1e8 1e8 -o absent/count", "stress -- ./absent"] {
        Shell::new().refuses(&format!("pawnpath {arguments}"), 3, "absent");
    }
}

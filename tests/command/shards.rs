//! Shard files, and the promise that those of format version 1 keep opening.

use super::Shell;

/// A shell in a copy of the version 1 fixture.
fn with_fixture() -> Shell {
    let shell = Shell::new();
    shell.prints(r#"cp "$PROJECT"/tests/fixtures/shards-v1/* ."#);
    shell
}

#[test]
fn version_1_shards_combine_in_any_order() {
    let shell = with_fixture();
    let expected = shell.prints("pawnpath --board board.txt --engine wavefront");
    assert_eq!(shell.prints("pawnpath combine 3.json 1.json 2.json"), expected);
}

#[test]
fn a_shard_counted_today_is_the_one_in_the_fixture() {
    let shell = with_fixture();
    for threads in [1, 2] {
        assert_eq!(
            shell.prints(&format!("pawnpath --board board.txt --shard 2/3 --threads {threads}")),
            shell.prints("cat 2.json")
        );
    }
}

#[test]
fn more_shards_than_primes_are_harmless() {
    assert_eq!(
        Shell::new()
            .prints("for i in 1 2 3 4 5; do pawnpath 6 6 3 3 --shard $i/5 -o $i; done; pawnpath combine *"),
        "6"
    );
}

#[test]
fn a_missing_foreign_cut_or_altered_shard_is_named() {
    let spoilers = [
        ("rm 2.json", "2"),
        ("pawnpath --board board.txt --block 9,9 --shard 2/3 -o 2.json", "2.json"),
        ("pawnpath --board board.txt --shard 2/4 -o 2.json", "2.json"),
        ("head -c 200 1.json >cut; mv cut 1.json", "1.json"),
        ("sed 's/\\[[0-9]/[/' 3.json >altered; mv altered 3.json", "3.json"),
    ];
    for (spoil, naming) in spoilers {
        with_fixture().refuses(&format!("{spoil}; pawnpath combine *.json"), 2, naming);
    }
}

//! Each engine on a board that suits it, and the grid reader, inside one process.

use criterion::{Criterion, criterion_group, criterion_main};
use pawnpath::{Board, BoardFile, Engine, InputFormat, Moves, Options, Plan, Radix};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn scattered(side: u64, points: u64) -> Board {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let builder = (0..points).fold(Board::builder(side, side), |builder, _| {
        builder.block(rng.random_range(1..side), rng.random_range(1..side))
    });
    builder.build().unwrap()
}

fn engines(criterion: &mut Criterion) {
    let horse =
        |side: u64| Board::builder(side, side).horse(side as i64 / 2, side as i64 / 3).build().unwrap();
    let jobs = [
        ("the puzzle", Engine::U64, horse(20)),
        ("crowded", Engine::Wavefront, scattered(2000, 200_000)),
        ("crowded", Engine::Simd, scattered(2000, 200_000)),
        ("empty", Engine::Formula, scattered(1_000_000, 0)),
        ("horse", Engine::Formula, horse(1_000_000)),
        ("scattered", Engine::Residues, scattered(10_000, 300)),
        ("empty", Engine::Frontier, scattered(10, 0)),
    ];
    for (name, engine, board) in jobs {
        let mut options = Options::default();
        (options.engine, options.radix) = (Some(engine), Radix::Decimal);
        options.moves = if engine == Engine::Frontier { Moves::Any } else { Moves::Forward };
        let plan = Plan::new(&board, &options).unwrap();
        criterion.bench_function(&format!("{engine}/{name}"), |bencher| bencher.iter(|| plan.run().unwrap()));
    }
}

fn reading(criterion: &mut Criterion) {
    let board = scattered(2000, 200_000);
    let row =
        |x| (0..=2000).map(|y| if board.is_open(x, y) { '.' } else { '#' }).chain(['\n']).collect::<String>();
    let text: String = (0..=2000).map(row).collect();
    criterion.bench_function("read/grid", |bencher| {
        bencher.iter(|| BoardFile::read(text.as_bytes(), InputFormat::Auto).unwrap())
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = engines, reading
}
criterion_main!(benches);

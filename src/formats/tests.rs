use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{BoardFile, InputFormat};
use crate::board::{Board, Point};
use crate::support::error::{ErrorKind, Result};
use crate::support::limits::Limits;
use crate::testing::{ROOMY, Random, Sketch, mutated, rounds, seeded};

fn read(bytes: impl AsRef<[u8]>) -> Result<BoardFile> {
    BoardFile::read_within(bytes.as_ref(), InputFormat::Auto, &ROOMY)
}

fn essence(board: &Board) -> ((u64, u64), Vec<Point>) {
    (board.goal(), board.obstacles())
}

fn pick<T: Copy>(rng: &mut Random, choices: &[T]) -> T {
    *choices.choose(rng).unwrap()
}

/// The board's lines in one of the formats, as fields.
fn fields(rng: &mut Random, board: &Board, format: InputFormat) -> (Vec<String>, Vec<Vec<String>>) {
    let ((n, m), points) = essence(board);
    let numbers = |numbers: &[u64]| numbers.iter().map(u64::to_string).collect::<Vec<_>>();
    let directive = |word: &str, x, y| vec![format!("{word} {x}"), format!("{y}")];
    match format {
        InputFormat::Points => (
            numbers(&[n + 1, m + 1, points.len() as u64]),
            points.iter().map(|at| numbers(&[at.x + 1, at.y + 1])).collect(),
        ),
        InputFormat::Board => {
            (directive("goal", n, m), points.iter().map(|at| directive("block", at.x, at.y)).collect())
        }
        _ => {
            let cells = pick(rng, &[[".", "#"], [".", "*"], [".", "X"], ["0", "1"]]);
            let row = |x| (0..=m).map(|y| cells[usize::from(!board.is_open(x, y))].to_owned()).collect();
            (if rng.random() { numbers(&[n + 1, m + 1]) } else { vec![] }, (0..=n).map(row).collect())
        }
    }
}

/// One of the ways in which editors, spreadsheets and keyboards save those lines.
fn spelling(rng: &mut Random, board: &Board) -> Vec<u8> {
    let format = pick(rng, &[InputFormat::Points, InputFormat::Board, InputFormat::Grid, InputFormat::Grid]);
    let (header, mut rows) = fields(rng, board, format);
    let gaps = [" ", ",", ", ", "\t", ";", "，", ""];
    let gap = pick(rng, &gaps[..if format == InputFormat::Grid { 7 } else { 6 }]);
    if format == InputFormat::Grid && !gap.is_empty() {
        let decimals = pick(rng, &["", "", ".0", ".000000000000000000e+00"]);
        rows.iter_mut().flatten().filter(|cell| cell.contains(['0', '1'])).for_each(|cell| *cell += decimals);
    }
    let quote =
        if gap.contains([',', ';']) && format != InputFormat::Board && rng.random() { "\"" } else { "" };
    let join = |fields: &[String], gap| {
        fields.iter().map(|it| format!("{quote}{it}{quote}")).collect::<Vec<_>>().join(gap)
    };
    let mut lines = vec![join(&header, if gap.is_empty() { " " } else { gap })];
    lines.extend(rows.iter().map(|row| join(row, gap)));
    if gap.contains([',', ';']) && rng.random() {
        lines.push(gap.repeat(rows.last().map_or(1, |row| row.len() - 1)));
    }
    let endings = [pick(rng, &["", "", "  "]), pick(rng, &["\n", "\r\n", "\r", "\n\n"])].concat();
    let mut text =
        [pick(rng, &["", "", "Lake map", "第二课 棋盘"]), &endings, &lines.join(&endings)].concat();
    text += pick(rng, &["", &endings, "\n\x1a"]);
    text = match rng.random_range(0..4) {
        0 => text.to_ascii_uppercase(),
        1 => text.to_ascii_lowercase(),
        2 => text
            .chars()
            .map(|c| c.to_digit(10).and_then(|digit| char::from_u32(0xff10 + digit)).unwrap_or(c))
            .collect(),
        _ => text,
    };
    let marked = format!("\u{feff}{text}");
    match rng.random_range(0..6) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 => encoding_rs::GBK.encode(&text).0.into_owned(),
        _ => text.into_bytes(),
    }
}

fn random_board(rng: &mut Random) -> Board {
    let side = pick(rng, &[4, 9, 9, 9, 9, 9, 9, 140]);
    let sketch = Sketch { band: None, ..Sketch::random(rng, side) };
    if sketch.goal.0.min(sketch.goal.1) >= 1 { sketch.board() } else { random_board(rng) }
}

#[test]
fn every_spelling_of_a_board_reads_back_the_same() {
    let mut rng = seeded(22);
    for _ in 0..rounds(4000) {
        let board = random_board(&mut rng);
        let bytes = spelling(&mut rng, &board);
        let shown = String::from_utf8_lossy(&bytes);
        match read(&bytes) {
            Ok(file) => assert_eq!(essence(&file.boards[0]), essence(&board), "{shown:?}"),
            // A title as wide as the rows, with a cell's letter in it, is rightly in doubt.
            Err(error) => assert!(error.to_string().contains("may be a title"), "{error}: {shown:?}"),
        }
    }
}

#[test]
fn a_json_matrix_reads_the_same_on_one_line_as_on_many() {
    let board = Board::builder(400, 300).horse(200, 299).block(400, 0).build().unwrap();
    let row = |x| (0..=300).map(|y| u8::from(!board.is_open(x, y))).collect();
    let matrix: Vec<Vec<u8>> = (0..=400).map(row).collect();
    for text in [format!("{matrix:?}"), format!("{matrix:?}").replace("], ", "],\r\n  ")] {
        assert_eq!(essence(&read(text).unwrap().boards[0]), essence(&board));
    }
}

#[test]
fn a_mistyped_cell_never_loses_its_row() {
    for text in ["0oO0\n0 0 0 0\n0 0 0 0", "0 a 1 a o\n0 1 0 0 0\n1 0 1 1 0"] {
        assert!(read(text).is_err(), "{text}");
    }
    let mut rng = seeded(23);
    for _ in 0..rounds(2000) {
        let board = random_board(&mut rng);
        let (_, mut rows) = fields(&mut rng, &board, InputFormat::Grid);
        let (row, width) = (rng.random_range(0..2), rows[0].len());
        for _ in 0..rng.random_range(1..width) {
            rows[row][rng.random_range(0..width)] =
                pick(&mut rng, &["o", "l", "O", "a", "?", "2"]).to_owned();
        }
        let gap = pick(&mut rng, &["", " ", ","]);
        let text = rows.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join("\n");
        // With a 2 in them, digits can be a sound file of another format.
        let is_numbers = text.contains('2') && !text.contains(['.', '#']);
        let may_be_horse = width <= 4 || gap.is_empty() && rows.len() == 4;
        // `o,0,1` above `0,1,0` is just how pandas writes one row with an index named o.
        let has_column_labels = width == 3 && rows[0][1..] == ["0", "1"];
        // Likewise a first column of just 1 and 2 is how R numbers two rows.
        if rows.iter().map(|row| row[0].as_str()).eq(["1", "2"]) && !may_be_horse && read(&text).is_ok() {
            assert_noted("numbered rows", &[&text]);
            continue;
        }
        assert!(read(&text).is_err() || is_numbers && may_be_horse || has_column_labels, "{text}");
    }
}

#[test]
fn no_bytes_cause_a_panic() {
    let samples = [
        "6 6 3 3\n",
        "2\n6 6 3 3\n8 6 0 4\n",
        "[[0,1],\n[0,0]]",
        "# a\ngoal 1e3 9\nhorse 1,2\nband -2..\n",
        "S,,H\n,,G\n,,\n",
    ];
    let mut rng = seeded(24);
    for _ in 0..rounds(20_000) {
        let board = Sketch::random(&mut rng, 5).board();
        let sample = if rng.random() { spelling(&mut rng, &board) } else { pick(&mut rng, &samples).into() };
        match read(mutated(&mut rng, &sample)) {
            Ok(file) => assert!(!file.boards.is_empty()),
            Err(error) => assert!(error.kind() == ErrorKind::Input && error.help().is_some(), "{error}"),
        }
    }
}

#[test]
fn errors_name_their_place() {
    let faults = [
        ("3 4\n...#\n.o..\n....\n", "line 3, column 2: `o` is not a cell"),
        ("3 4\n...#\n.#.\n....\n", "line 3, column 4: this row has 3 cells"),
        ("4 4\n...#\n.#..\n....\n", "line 1, column 1: the header says 4 rows"),
        ("1000000000 1000000000\n..\n..\n", "the header says"),
        ("5 5 1\n2 0\n", "line 2, column 3: there is no column 0"),
        ("5 5 999999999999\n2 2\n", "the header promises"),
        ("3\n6 6 3 3\n", "the count is 3"),
        ("4 1\n3 3\n", "both the `horse` and the `points` format"),
        ("goal 5 5\nblock 6 0\n", "line 2"),
        ("goal 5 5\nhrose 1 1\n", "line 2, column 1"),
        (".,#\n,.,\n", "line 2"),
        (",#,\n.,,\n,,\n", "padding"),
        ("#DIV/0!,6,3,3\n8,6,0,4\n", "line 1"),
        ("#VALUE!,0,0,1\n0,1,0,0\n0,0,0,0\n", "line 1"),
        ("o,0,O,?\n0,1,0,0\n0,0,0,0\n", "may be a title or a mistyped row"),
        ("a,0,o\n1,1,0\n", "may be a title or a mistyped row"),
        ("[[0,1],[0]]", "this row has 1 cell"),
        ("..\n..\x1a..\n", "Ctrl-Z"),
        ("", "there is no board"),
    ];
    for (text, expected) in faults {
        let message = read(text).expect_err(text).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_rules_settle_what_fits_several_formats() {
    let goals = |text| read(text).unwrap().boards.iter().map(Board::goal).collect::<Vec<_>>();
    assert_eq!(goals("0 1 0 0\n"), [(0, 1)]);
    assert_eq!(goals(" 1  1\n"), [(1, 1)]);
    assert_eq!(goals("n,m,x,y\n1,1,0,0\n"), [(1, 1)]);
    assert_eq!(goals("0 1 0 0\n0 0 0 0\n"), [(1, 3)]);
    assert_eq!(goals("0.0,1.0,0.0,0.0\n0.0,0.0,0.0,0.0\n"), [(1, 3)]);
    assert_eq!(goals("0.00e+00 1.00e+00 0.00e+00 0.00e+00\n0 0 0 0\n"), [(1, 3)]);
    assert_eq!(goals("7 6\n3 3\n"), [(7, 6)]);
    assert_eq!(goals("2\n7 6 3 3\n5 4 -1 -1\n"), [(7, 6), (5, 4)]);
}

#[test]
fn tables_from_programs_and_spreadsheets_give_the_clean_count() {
    let files = [
        (4u32, "0,1,2,3\n0,0,0,0\n0,1,0,0\n0,0,0,0\n"),
        (4, "1;2;3;4\n0;0;0;0\n0;1;0;0\n0;0;0;0\n"),
        (2, ",0,1\n0,0,0\n1,0,0\n"),
        (2, ",a,b\n0,0,0\n1,0,0\n"),
        (2, "0,0,0,0\n1,0,1,0\n2,0,0,0\n"),
        (2, "   0  1  2\n0  0  0  0\n1  0  1  0\n2  0  0  0\n"),
        (2, "\"\",\"V1\",\"V2\"\n\"1\",FALSE,FALSE\n\"2\",FALSE,FALSE\n"),
        (1, "false True\nFALSE false\n"),
        (1, "[[0. 1.]\n [0. 0.]]"),
        (1, "array([[False,  True],\n       [False, False]])"),
        (1, "[[0.0,1.0],[false,0.0]]"),
        (1, "\"0,0\",\"1,0\"\n\"0,0\",\"0,0\"\n"),
        (2, "0,0;0,0;0,0\n0,0;1,0;0,0\n0,0;0,0;0,0\n"),
        (3, "sep=,\n0,0,0,1\n0,1,0,0\n0,0,0,0\n"),
        (924, "6,00;6,00\n"),
        (6, "6,6 3,3\n"),
        (6, "horse(3,3)\ngoal: 6 6\n"),
        (6, "x,y,n,m\n3,3,6,6\n"),
        (1617, "horse_col;horse_row;rows;cols\n4;0;8;6\n"),
        (6, "Horse on a board\n,6,6,3,3\n"),
        (63, "goal 3 3\nstep 1 0\nstep 0 1\nSTEP 1,1\n"),
        (2, "goal 3 3\nblock 1..2 1..2\n"),
        (63, "goal 3 3\nstep 0..1 0..1\n"),
        (792, "goal 9 8\nFROM,2,3\n"),
        (792, "from 2 3\ngoal 9 8\n"),
        (792, "from(2,3)\ngoal(9,8)\n"),
        (0, "goal 9 8\nfrom 10 3\n"),
        (924, "From the contest of 2002\ngoal 6 6\n"),
    ];
    for (expected, text) in files {
        assert_eq!(crate::count(&read(text).expect(text).boards[0]).unwrap(), expected.into(), "{text}");
    }
}

#[test]
fn data_is_never_dropped_or_split_in_silence() {
    let faults = [
        ("1 500;2 500\n", "thousands"),
        ("\"1 500\",\"2 500\"\n", "thousands"),
        ("1\u{202f}500 2\u{202f}500\n", "thousands"),
        ("6,0\t6,0\n", "decimal comma"),
        (",14,2\n2,2\n11,12\n", "line 1, column 1: a number is missing"),
        ("n,m,x,y\n,,3,3\n", "empty"),
        ("horse,pawn,c,d\n3,3,6,6\n", "not in the order"),
        ("col,row\n3,4,1\n1,2\n", "another order"),
        ("The horse is at (3,3)\n6 6\n", "a part of the board"),
        ("NaN,0,0\n0,0,0\n", "`NaN` is not a cell"),
        ("goal 5 5\nstep 0 0\n", "line 2, column 6: the step (0,0) goes nowhere"),
        ("goal 5 5\nstep 3..2 0\n", "line 2, column 6: the step (3..2,0) is reversed"),
        ("goal 5 5\nfrom -1 0\n", "line 2, column 6: a path cannot start at (-1,0)"),
        ("goal 5 5\nfrom 1 0\nfrom 0 1\n", "only one start"),
        ("goal 5 5\nblock 3..2 1\n", "line 2, column 7: the rectangle"),
    ];
    for (text, expected) in faults {
        let message = read(text).expect_err(text).to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(read("..\n..\n\n..\n..\n").unwrap().notes[0].contains("line 4"));
    assert!(read("..\n\n..\n\n..\n").unwrap().notes.is_empty());
}

#[test]
fn endless_input_is_refused_at_a_limit() {
    let limits = Limits { memory: 1e5, ..ROOMY };
    let refusal = |source: &mut dyn std::io::Read| {
        BoardFile::read_within(source, InputFormat::Auto, &limits).unwrap_err()
    };
    assert!(refusal(&mut std::io::repeat(b'.')).to_string().contains("16 MiB"));
    assert_eq!(refusal(&mut std::io::repeat(b'[')).kind(), ErrorKind::Input);
    assert_eq!(
        refusal(&mut format!("{}\n", ".".repeat(999)).repeat(999).as_bytes()).kind(),
        ErrorKind::Memory
    );
}

#[track_caller]
fn assert_counts(files: &[(u32, &str)]) {
    for &(expected, text) in files {
        assert_eq!(crate::count(&read(text).expect(text).boards[0]).unwrap(), expected.into(), "{text}");
    }
}

#[track_caller]
fn assert_refused(naming: &str, texts: &[&str]) {
    for text in texts {
        let error = read(text).expect_err(text);
        assert!(format!("{error}: {}", error.help().unwrap()).contains(naming), "{text:?}: {error:?}");
    }
}

#[test]
fn too_many_pairs_on_a_line_are_told_the_limit() {
    assert_refused("limit of 100,000 pairs", &[&format!("9 9 250000\n{}\n", "2 2 ".repeat(250_000))]);
}

#[test]
fn a_rule_above_the_board_is_no_title() {
    let rules = ["keep y <= x", "KEEP: gcd(x,y) = 1", "--keep 'y<=x'", "kep y ≤ x", "y <= x", "block x = y"];
    for board in ["goal 6 6", "6 6", "7 7 0"] {
        for rule in rules.iter().chain(&["mod 1e9+7", "moves any", "--band=0.."]) {
            assert_refused("may be a title or a rule", &[&format!("Lesson two\n{rule}\n{board}\n")]);
        }
        let titles =
            ["Paths with y <= x", "Keep off the grass", "Size = n x m", "Step by step", "# keep y <= x"];
        for title in titles {
            assert_counts(&[(924, &format!("{title}\n{board}\n"))]);
        }
    }
    assert_counts(&[(6, "n m x y (0 <= x <= n)\n6 6 3 3\n"), (6, "n, m, x, y <= 20\n6 6 3 3\n")]);
    assert_refused(
        "mistyped directive",
        &["step right\ngoal 6 6", "horse,,\ngoal,6,6", "bnad 0..\ngoal 6 6"],
    );
    assert_refused("a part of the board", &["knight:3,3\ngoal 6 6"]);
}

#[test]
fn a_missing_value_is_no_title_or_comment() {
    assert_refused(
        "`#DIV/0!` is not",
        &["#DIV/0!,4,2\n2,2\n9,3\n", ",,#DIV/0!,\n,1,,\n", "goal,6,6\n#DIV/0!,3,3"],
    );
    assert_refused("line 2, column 1: `NaN` is not", &["n,m\nNaN,3\n"]);
    assert_refused("`NaN` is not a number", &["6,6,3,3\nNaN,6,3,3\n"]);
    assert_refused("`1.200` is not a whole number", &["goal;1.200;4\n"]);
}

#[test]
fn a_title_with_a_cell_in_it_may_stand_above_numbered_rows() {
    assert_counts(&[
        (10, "Map 1\nid,V1,V2,V3\n1,0,0,0\n2,0,0,0\n3,0,0,0\n4,0,0,0\n"),
        (3, "Map 1\n,A,B,C\n1,.,.,.\n2,.,.,.\n"),
        (3, "Map 1\n0,.,.,.\n1,.,.,.\n"),
        (2, "# Map 1\n,A,B\n1,0,0\n2,0,0\n"),
        (3, "# Map 1\n,A,B,C\n1,0,0,0\n2,0,0,0\n"),
        (2, "0 is free\n,0,1\n0,0,0\n1,0,0\n"),
        (3, "0,V1,V2,V3\n1,.,.,.\n2,.,.,.\n"),
        (2, "0,A,B\n1,.,.\n2,.,.\n"),
        (3, "# 1 = wall\n,0,1,2\n0,0,0,0\n1,0,0,0\n"),
        (4, ". A B C\n1 . . #\n2 . . .\n3 # . .\n"),
        (4, "B,,,\n,A,B,C\n1,,,X\n2,,,\n3,X,,\n"),
        (2, "Map 1\nA B\n0 0 0\n1 0 0\n"),
    ]);
}

#[test]
fn a_word_is_no_mistyped_row_of_cells_that_are_parted_otherwise() {
    assert_counts(&[
        (2, "Map 1\n,0,1\n0,0,0\n1,0,0\n"),
        (4, "Map 1\n0,0,0,0\n0,0,0,0\n"),
        (4, "Grid\n. . . .\n. . . .\n"),
        (2, "Grid\n0\t1\t2\t3\n0\t0\t1\t0\n0\t0\t0\t0\n"),
    ]);
}

#[test]
fn a_line_as_wide_as_the_rows_may_be_a_mistyped_row() {
    assert_refused(
        "mistyped row",
        &[
            "Grid\n....\n....\n",
            "o,0o,a\n0,0,0,0\n0,0,0,0\n",
            "0,,,O,X\n1,,,,\n2,,,,\n",
            "Start . . .\n.,.,.,.\n.,.,.,.\n",
            "o,,,O,X\n1,,,,\n2,,,,\n",
            ",a,b\n0,Flase,False\n1,False,False\n2,False,False\n",
        ],
    );
}

#[test]
fn a_legend_or_another_word_is_a_title_above_truth_values() {
    let legends = ["True: X", "True = #, False = .", "T=True, F=False", "True/False", "True / False,"];
    let others =
        ["True=wall, False=free", "True or False", "False case", "Tue 12/03", "tree1,tree2", "# False/True"];
    for title in legends.iter().chain(&others) {
        assert_counts(&[
            (2, &format!("{title}\nFalse;False\nFalse;False\n")),
            (2, &format!("{title}\n1;False;False\n2;False;False\n")),
        ]);
    }
}

#[test]
fn a_word_like_a_truth_value_is_a_title_where_it_cannot_be_a_row() {
    assert_counts(&[
        (3, "Tree\nFalse,False,False\nFalse,False,False\n"),
        (2, "Tree\n0,0\n0,0\n"),
        (3, "Tree\n,A,B,C\n1,,,\n2,,,\n"),
        (6, "Untrue\n6 6 3 3\n"),
        (6, "True/False\n6 6 3 3\n"),
        (2, "True=wall, False=free\nFalse,False\nFalse,False\n"),
        (2, "True: X\nFalse,False\nFalse,False\n"),
        (2, "True/False grid\n1,False,False\n2,False,False\n"),
        (2, "True is a wall\n1,False,False\n2,False,False\n"),
    ]);
}

#[test]
fn a_line_of_tabs_is_refused_where_it_may_be_a_row_of_free_cells() {
    assert_refused(
        "blanks are not cells",
        &["S\tX\n\t\n\t\n", "\t\nX\tG\n", "S\tX\n\t\nX\tG\n", "A\tB\n\t\nX\tG\n", "\t\nLake\n\t\nX\tG\n"],
    );
    assert_refused("line 3: blanks are not cells", &["\t\nS\tX\n\t\n"]);
}

#[test]
fn other_lines_of_tabs_are_skipped() {
    assert_counts(&[
        // Tabs do not part these cells.
        (6, "S,,\n\t\n,,\n,,G\n"),
        (10, "Lake\nS,,,\n,,,\n\t\t\t\n,,,G\n"),
        (5, "S,,,\n,,,X\nX,,,\n\t\t\t\n\t\t\t\n"),
        (0, "S X\n\t\nX G\n"),
        (1, "S\n\t\nG\n"),
        // The line is outside the corners or above the title, or there is no corner.
        (1, "\t\nS\tG\n\t\n"),
        (0, "\t\nLake\nX\tG\n"),
        (0, "X\tX\n\t\n"),
        // A written free cell, a header or the rows' numbers show that it is no row.
        (2, "S\t.\n\t\n.\tG\n"),
        (0, "1\t2\nS\tX\n\t\n"),
        (0, "1\tS\tX\n\t\t\n2\tX\tG\n"),
    ]);
    // The tabs above the header are skipped, so the real fault is named.
    assert_refused("the header says", &["\t\n2\t2\nX\tG\n"]);
}

#[test]
fn a_faulty_row_of_symbols_gets_the_grid_readers_error_even_if_it_comes_first() {
    let gap = "a cell between tabs is empty";
    assert_refused(gap, &["S\t.\t.\n.\t\tG\n", "2\t3\nS\t\t.\n"]);
    assert_refused(gap, &["S\t\t.\n.\t.\tG\n", "S\t\tX\n\t\t\n\t\tG\n", "X\t\tX\n"]);
    assert_refused("appears twice", &["S,.,S\n.,.,G\n"]);
}

#[test]
fn a_tab_after_a_row_is_padding_if_a_goal_or_a_free_cell_is_written() {
    assert_counts(&[(1, "S\tG\t\n"), (0, "S\tX\t\nX\tG\t\n"), (2, "S\t.\t\n.\t.\t\n")]);
    assert_refused("blanks are not cells", &["S\tX\t\nX\tX\t\n"]);
}

#[test]
fn empty_last_rows_are_not_dropped_in_silence_if_the_path_may_go_on() {
    assert_counts(&[(2, ",A,B\n1,S,X\n2,,\n3,,\n"), (1, "S,G\n,\n")]);
    assert_refused("padding", &["S,X\n,\n,\n"]);
    assert_noted("skipped the empty cells", &["S,.,X\n,,\n,,\n", ",A,B\n1,0,1\n2,,\n3,,\n"]);
    // The first row has lost a comma, which only the rows below it show.
    assert_refused("this row has 3 cells", &[",A,B,C\n0,X,X\n1,,,\n2,,,\n"]);
}

#[test]
fn a_mistyped_row_of_truth_values_is_no_title() {
    assert_refused(
        "mistyped row",
        &[
            "False. False\nFalse, False\nFalse, False",
            "False/True\nFalse,False\nFalse,False",
            "False:False;False\nFalse;False;False\nFalse;False;False",
            "False|True|False\nFalse;False;False\nFalse;False;False",
            "False.Flase,False\nFalse,False,False\nFalse,False,False",
            "Fal e,Fale\nFalse,False\nFalse,False",
            "False:True:True\nFalse,False,False\nFalse,False,False",
            "False,FalseéFalse\nFalse,False,False\nFalse,False,False",
            "Flase,Ture\nFalse,False\nFalse,False",
            "0,False.False,False\n1,False,False,False\n2,False,False,False",
            "False.\nFalse,False\nFalse,False",
            ",,Ture\nTrue,,",
            "0,,Ture,Tru\n1,,,\n2,,,",
            "0,Flase,Flase\n1,False,False\n2,False,False",
            "0,Flase,Flase,Ture\n1,False,False,False\n2,False,False,False",
            "0,False,F,False\n1,False,False\n2,False,False",
            "0,Flase,False\n1,False,False,False\n2,False,False,False",
            "0False,False,False\n1,False,False\n2,False,False",
            ",A,B,C\n0,False,z,False\n1,False,False,False\n2,False,False,False",
        ],
    );
}

#[test]
fn no_single_slip_loses_a_row_of_truth_values() {
    // `True,False` is left out, since one slip makes it the title `True/False`.
    let full = ["False,False", "False;True;False", "FALSE TRUE TRUE FALSE", "false\ttrue", "0,False,True"];
    for row in full.into_iter().chain([",,True", "False,False,,"]) {
        let below = format!("{}\n{}", row.replace('0', "1"), row.replace('0', "2"));
        let rows = |first: &str| read(format!("{first}\n{below}")).map(|file| file.boards[0].goal().0 + 1);
        assert_eq!(rows(row).unwrap(), 3);
        for at in 0..=row.len() {
            for typed in ["", ",", ";", " ", ".", ":", "=", "/", "z", "ö", "5"] {
                let (added, replaced) = (&row[at..], row.get(at + 1..).unwrap_or(""));
                for first in [added, replaced].map(|rest| format!("{}{typed}{rest}", &row[..at])) {
                    assert!(matches!(rows(&first), Err(_) | Ok(3)), "{first}");
                }
            }
        }
    }
}

#[test]
fn one_row_of_cells_under_column_letters_gets_both_readings() {
    assert_noted("one row of cells", &["A,B,C,D\n0,0,0,0\n", "A,B\n0,1\n"]);
}

#[test]
fn a_title_in_doubt_never_hands_the_file_to_another_format() {
    assert_refused(
        "may be a title or a mistyped row",
        &["a b x\n1 0 0 0\n2 0 0 0\n3 0 0 0\n", "a,x\n,0,1\n0,0,0\n1,0,0\n"],
    );
}

#[test]
fn names_show_whether_the_rows_have_labels() {
    assert_counts(&[
        (2, "id,V1,V2\n0,,\n1,,\n"),
        (2, "id,Column 1,Column 2\n0,,\n1,,\n"),
        (3, "A,B,C\n0,,,\n1,,,\n"),
        (2, "north;east;south\n1;0;0;0\n2;1;0;0\n"),
        (3, "Row A B C\n1 0 0 0\n2 0 0 0\n"),
        (3, "\"V1\" \"V2\" \"V3\"\n\"1\" 0 0 0\n\"2\" 0 0 0\n"),
    ]);
    assert_eq!(read("Maze,easy\n0,0,0\n1,0,0\n").unwrap().boards[0].goal(), (1, 2));
    for text in ["n,m,x,y\n1,1,0,0\n2,1,0,0\n3,1,1,1\n", "n m x y\n0 1 0 0\n1 1 0 0\n0 0 1 1\n"] {
        let file = read(text).unwrap();
        assert_eq!(file.boards.len(), 3);
        assert!(file.notes.iter().all(|note| !note.contains("label")), "{text}");
    }
    assert_refused("`n m -1 -1`", &["n,m\n1,1\n2,1\n3,1\n"]);
}

#[test]
fn boards_that_may_be_something_else_get_a_note() {
    assert_noted("as a row's label", &["north east south\n1 0 0 0\n2 1 0 0\n", "1 0 0 0\n2 1 0 0\n"]);
    assert_noted("it would be a grid", &["n,m,x,y\n0,1,0,0\n1,1,0,0\n"]);
    assert_noted("numbers the columns", &["0,1,2,3\n8,6,0,4\n"]);
}

#[test]
fn a_spreadsheets_numbered_names_are_a_title() {
    assert_counts(&[
        (2, "Column 1,Column 2\n.,.\n.,.\n"),
        (2, ";Col 0;Col 1\n0;0;0\n1;0;0\n"),
        (6, "Column 1\tColumn 2\tColumn 3\tColumn 4\n6\t6\t3\t3\n"),
    ]);
    assert!(read("knight 1,knight 2\n6 6\n").is_err());
}

#[test]
fn labels_show_which_empty_cells_are_free() {
    assert_counts(&[
        (2, "1,2,3,4\n,,,\n,X,,\n,,X,\n"),
        (2, "A;B;C;D\n;;;\n;X;;\n;;X;\n"),
        (2, "Lake,,,\n,,,\nA,B,C,D\n,,,\n,X,,\n,,X,\n"),
        (2, "1,2,3,4,\n,,,,\n,X,,,\n,,X,,\n"),
        (2, ",A,B,C,D,\n,,,,,\n,,X,,,\n,,,X,,\n"),
        (4, ",1,2,3,4\n1,,,,\n2,,X,,\n3,,,,\n,,,,\n"),
        (4, ",0,1,2,3\n,0,0,0,0\n,0,1,0,0\n,0,0,0,0\n"),
        (3, ",A,B,C\n1,,,\n2,,,\n"),
        (4, "id,V1,V2,V3,\n0,,,X,\n1,,,,\n2,X,,,\n"),
        (4, ",V1,V2,V3,\n0,,,X,\n1,,,,\n2,X,,,\n"),
        (4, ",A,B,C,D\n1,,,,\n2,,X,,\n3,,,,\n"),
        (4, "0.0,1.0,2.0,3.0\n0,0,0,0\n0,1,0,0\n0,0,0,0\n"),
        (4, "1,2,3,4\n,,,\n.,.,.,.\n.,X,.,.\n.,.,.,.\n"),
    ]);
    assert_refused("padding", &["1,2,3\n,,\n,X,\n,,\n", ",,,\n,X,,\n,.,,\n", ",,\n,,\n,,.\n"]);
    assert_noted(
        "beyond the names of line 1",
        &["V1,V2,V3,\n,,X,\n,,,\nX,,,\n", "name,V1,V2,V3,\n0,,,X,\n1,,,,\n2,X,,,\n"],
    );
    assert_refused("mistyped row", &[",,o,\n,X,,\n,,X,\n"]);
    assert_refused(
        "write `.` in each free cell",
        &[".\t\t\n\tX\t\n\t\t.\n", "3\t4\n\t\t\t\n\tX\t\t\n\t\t\t\n"],
    );
    assert_noted("numbers the columns", &["1,2,3,4\n,,,\n,,,\n", "0,1\n,\n,\n,\n"]);
    assert!(read("8,6,0,4\n,,,\n,,,\n").unwrap().notes.is_empty());
    assert!(read(".\t.\n\t\n.\t.\n").unwrap().notes[0].contains("line 3"));
}

#[test]
fn column_letters_are_taken_at_any_width() {
    let singles = || ('A'..='Z').map(String::from);
    let letters: Vec<String> = singles().chain(singles().map(|it| format!("A{it}"))).collect();
    for width in 2..=letters.len() {
        for gap in [",", ";", "\t", " "] {
            let (header, row) = (letters[..width].join(gap), vec!["."; width].join(gap));
            let paths = width as u32;
            assert_counts(&[
                (paths, &format!("{header}\n{row}\n{row}\n")),
                (paths, &format!("{}\n{row}\n{row}\n", header.to_lowercase())),
                (paths, &format!("{gap}{header}\n1{gap}{row}\n2{gap}{row}\n")),
            ]);
        }
    }
    assert_counts(&[(8, "ABCDEFGH\n........\n........\n"), (1617, "A,B,C,D\n8,6,0,4\n")]);
    assert_refused("mistyped row", &["A,B,X,D\n.,.,.,.\n.,.,.,.\n"]);
}

#[test]
fn ones_among_empty_cells_are_a_grid() {
    assert_counts(&[(1, ",1,,\n,,,\n,,1,\n")]);
    assert_eq!(read(",1,,\n,,1,\n").unwrap().boards[0].goal(), (1, 3));
    assert_refused("padding", &[",,,\n,1,,\n,,,\n", ";1;;\n;;;\n", ",1.0,1.0,\n,1.0,1.0,\n,,,\n"]);
    assert_refused(
        "both the `horse` and the `grid`",
        &[",,,\n,1,1,\n,,,\n", "\t\t\t\n\t1\t1\t\n\t\t\t\n", "3,4,,\n,,,\n,,,\n,,,\n"],
    );
    assert_refused("both the", &["\"\",\"1\",\"1\"\n\"\",\"\",\"\"\n"]);
    assert_refused("out of order", &[",A,B,C\n1,0,0,1\n3,0,0,0\n"]);
    assert_counts(&[(4, "3,4,,\n,,,\n,1,,\n,,,\n"), (2, "1,1,,\n,,,\n"), (35, "3,4,,\n,,,\n")]);
}

#[test]
fn a_grid_with_only_its_obstacles_filled_in_keeps_every_row_or_is_refused() {
    let (mut rng, mut accepted) = (seeded(25), 0);
    for _ in 0..rounds(4000) {
        let (n, m) = (rng.random_range(1..5u64), rng.random_range(2..9u64));
        let mut builder = Board::builder(n, m);
        for _ in 0..rng.random_range(1..4) {
            builder = builder.block(rng.random_range(0..=n), rng.random_range(1..m));
        }
        let board = builder.build().unwrap();
        let (mark, gap) = (pick(&mut rng, &["X", "1", "1.0"]), pick(&mut rng, &[",", ";", "\t"]));
        let row =
            |x| (0..=m).map(|y| if board.is_open(x, y) { "" } else { mark }).collect::<Vec<_>>().join(gap);
        let numbers = (1..=m + 1).map(|y| y.to_string()).collect::<Vec<_>>().join(gap);
        let letters = ('A'..).take(m as usize + 1).map(String::from).collect::<Vec<_>>().join(gap);
        let size = format!("{}{gap}{}", n + 1, m + 1);
        let header = pick(&mut rng, &["", &numbers, &letters, &size]);
        let text = format!("{header}\n{}\n", (0..=n).map(row).collect::<Vec<_>>().join("\n"));
        if let Ok(file) = read(&text) {
            assert_eq!(essence(&file.boards[0]), essence(&board), "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > rounds(4000) / 4);
}

#[test]
fn a_missing_number_does_not_make_another_format() {
    assert_refused(
        "is missing",
        &[
            "n,m,x,y\n8,6,0,\n",
            "n m x y\n8 6 0\n",
            "n,m,x,y,answer\n8,6,0,,\n",
            "x;y;n;m\n;4;8;6\n",
            "n,m,x,y\n8,6,1,\n3,3,,\n",
            "across,down,p,q\n8,6,0,\n",
            "n\tm\tx\ty\n8\t6\t0\t\n",
            "8,6,2,\n6,6,3,3\n",
            "8,2,,\n6,6,3,3\n",
            "H,W,K\n8,6,\n",
            "H,W,K\n5,2,\n1,2,\n3,3,\n",
            "3,4,1\n2,,\n",
            "1\n6 6 3\n",
        ],
    );
    assert_counts(&[
        (792, "8,6,0\n"),
        (792, "H,W,K,\n8,6,0,\n"),
        (3, "Blocked points x y\n3 4 2\n2 2\n1 4\n"),
        (3, "H,W,K,x,y\n3,4,2\n2,2\n1,4\n"),
        (3003, "n,m,x,y\n8,6,,\n"),
        (6, "6 6 3\n3\n"),
    ]);
    assert!(read("8,6,0,\n").unwrap().notes[0].contains("fill the empty cell"));
    let named = BoardFile::read_within(&b"8,6,2,\n6,6,3,3"[..], InputFormat::Points, &ROOMY).unwrap();
    assert_eq!(named.boards[0].goal(), (7, 5));
}

#[test]
fn a_list_of_goals_is_told_how_to_state_itself() {
    let lists =
        ["3 3\n5 4\n6 6\n", "2\n3 3\n5 4\n", "4 1\n3 3\n", "n,m\n3,3\n5,4\n", "n,m,x,y\n3,3,,\n5,4,,\n"];
    assert_refused("`n m -1 -1`", &lists);
    assert_refused("`n m -1 -1`", &["6 6 3 3\n5 4\n"]);
    for text in ["3 3\n5 4\n", "1 1\n2 1\n3 1\n", "n m\n5 2\n3 3\n4 4\n"] {
        assert!(read(text).unwrap().notes.last().unwrap().contains("`n m -1 -1`"), "{text}");
    }
    assert!(read("5 2\n3 3\n4 4\n").unwrap().notes.is_empty());
}

#[track_caller]
fn assert_noted(naming: &str, texts: &[&str]) {
    for text in texts {
        let notes = read(text).expect(text).notes;
        assert!(notes.iter().any(|note| note.contains(naming)), "{text:?}: {notes:?}");
    }
}

#[test]
fn a_thousand_with_a_separator_is_no_blocked_cell() {
    let lines = [
        "\"1,000\",\"1,000\"",
        "1.000;1.000",
        "1,000;1,000",
        "1.000 1.000",
        "1,000 1,000",
        "1 000;1 000",
        "1,100 1,100",
        "10 000;10 000",
        "1,000,000 1,000,000",
        "1 1.000",
        "0 1.000",
        "1.000 1.000 0",
        "1.000 1.000 1 1",
        "1.000 1.000\n1 1",
        "1.000 1.000 1\n1 1",
        "1.000;1.000\n;",
    ];
    for line in lines {
        assert_refused("thousands separator", &[line, &format!("n,m\n{line}\n")]);
    }
    assert_counts(&[
        (1, "0.000 1.000\n0.000 0.000\n"),
        (1, "0,000;1,000\n0,000;0,000\n"),
        (0, "1.000 1.000\n0.000 0.000\n"),
        (0, "1.000 1.000 1.000 1.000 1.000\n"),
        (0, "1,0;1,0\n"),
        (2, ",,1.000,1.000\n,,,1.000\n1.000,1.000,,\n"),
    ]);
    assert_refused("`000` is not a cell", &["0,0,0\n0,1,000\n"]);
    assert!(BoardFile::read_within(&b"1.000 1.000"[..], InputFormat::Grid, &ROOMY).is_ok());
}

#[test]
fn points_under_the_names_of_a_board_get_both_readings() {
    let goals = ["n,m\n8,2\n6,6\n3,3\n", "n m\n8 2\n6 6 3 3\n"];
    assert_noted("read this as `points`", &goals);
    assert_noted("each line may be a goal", &goals);
    assert_noted("with a column missing", &["n,m,x\n8,6,1\n2,3,\n", "n m y\n8 6 0\n"]);
    assert_counts(&[(1128, goals[0])]);
    assert_eq!(read("n,m,k\n8,6,1\n2,3,\n").unwrap().notes.len(), 1);
}

#[test]
fn a_board_with_no_horse_in_a_list_is_blamed_on_its_own_line() {
    let lists = ["n,m,x,y\n6,6,,\n8,6,0,4\n", "n m x y\n6 6\n8 6 0 4\n", "n,m,x,y\n6,6,,\n5,5,,\n8,6,0,4\n"];
    assert_refused("line 2: a number is missing", &lists);
    assert_refused("`n m -1 -1`", &lists);
    assert_refused("line 1: a number of `n m x y` is missing", &["6,6,,\n8,6,0,4\n"]);
    assert_refused("`o` is not a cell", &["2,4,,\n.,.,.,.\n.,o,.,.\n"]);
    assert_refused("this row has 1 cell", &["n m x y\nX X\nX\n"]);
}

#[test]
fn a_message_shows_what_became_of_a_line() {
    assert_noted("as a title: `,V1,V2`", &["\"\",\"V1\",\"V2\"\n\"1\",0,0\n\"2\",0,0\n"]);
    assert_refused("`a b` is not a board", &["\"a\" \"b\"\n"]);
    assert_refused("`. o` is not a cell", &[".,.\n.,\".\" \"o\"\n"]);
    let reordered = ["x,y,n,m\n3,3,6,6\n", "x,y,n,m,answer\n3,3,6,6,\n", "m,n\n3,4\n"];
    assert_noted("in the order that line 1 names", &reordered);
    assert!(reordered.iter().all(|text| read(text).unwrap().notes.len() == 1));
    assert_counts(&[(6, reordered[1])]);
}

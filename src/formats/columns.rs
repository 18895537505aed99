//! Column names above numbers. They are data: `x,y,n,m` puts the horse first.

use std::ops::Range;

use super::separators::{QUOTE, cells, indent};

/// Whose coordinate a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Goal,
    Horse,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    /// Down the board: it numbers the rows.
    X,
    /// Across the board: it numbers the columns.
    Y,
}

/// What `n m x y` hold, in that order.
const USUAL_COLUMNS: [(Piece, Axis); 4] =
    [(Piece::Goal, Axis::X), (Piece::Goal, Axis::Y), (Piece::Horse, Axis::X), (Piece::Horse, Axis::Y)];

/// What a name says about its column, as far as it can be told.
#[derive(Clone, Copy)]
pub struct Column {
    pub piece: Option<Piece>,
    pub axis: Option<Axis>,
    may_count_points: bool,
}

impl Column {
    fn is_axis(&self) -> bool {
        self.axis.is_some()
    }

    fn is_horse(&self) -> bool {
        self.piece == Some(Piece::Horse)
    }
}

/// What a name such as `horse_x` or `Rows` says. One that says two opposite things says neither.
fn column(name: &str) -> Column {
    let name = name.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).collect();
    let is = |names: &[&str]| words.iter().any(|word| names.contains(word));
    let is_goal = has(&["goal", "target", "end", "size", "rows", "cols", "columns", "width", "height"])
        || is(&["n", "m", "b", "bx", "by", "gx", "gy"]);
    let is_horse =
        has(&["horse", "knight", "马"]) || is(&["hx", "hy", "mx", "my"]) || !is_goal && is(&["x", "y"]);
    let ends_in =
        |axis| words.iter().any(|word| word.ends_with(axis) && (word.len() <= 2 || is_goal || is_horse));
    let is_y = has(&["col", "width", "列"]) || is(&["m", "w", "c"]) || ends_in('y');
    let is_x = has(&["row", "height", "行"]) || is(&["n", "h", "r"]) || ends_in('x');
    Column {
        piece: (is_horse != is_goal).then_some(if is_horse { Piece::Horse } else { Piece::Goal }),
        axis: (is_x != is_y).then_some(if is_x { Axis::X } else { Axis::Y }),
        may_count_points: is(&["k", "n"]) || has(&["block", "obstacle", "point"]),
    }
}

/// The columns that a title names, after the margin. Column letters and `Column 1,Column 2` name none.
pub fn named(title: &str) -> Vec<Column> {
    if lettered(title).is_some() || are_numbered_names(title) {
        return Vec::new();
    }
    cells(title).filter(|name| !name.is_empty()).map(column).collect()
}

/// The table that a row of column names announces.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    /// `n,m,x,y`
    Boards,
    /// `n,m`
    Goals,
    /// `H,W,K`
    Points,
    /// `n,m,x`
    HalfAHorse,
    /// Any other four names.
    FourColumns,
}

fn is_delimited(title: &str) -> bool {
    title.contains([',', ';', '\t'])
}

/// Whether these words of a title name columns. Those of `Horse on a board` or `Blocked points x y` are prose.
pub fn are_names(title: &str, columns: &[Column]) -> bool {
    is_delimited(title) || columns.iter().all(Column::is_axis)
}

/// The table whose columns a title names, if it does.
pub fn announced(title: &str) -> Option<Table> {
    let is_goal = |column: Column| column.is_axis() && column.piece == Some(Piece::Goal);
    let name_a_board = |four: &[Column]| {
        let horses = four.iter().filter(|it| it.is_horse()).count();
        horses == 2 && four.iter().filter(|it| it.is_axis()).count() >= 2 && are_names(title, four)
    };
    let name_a_horse = |three: &[Column]| three.iter().any(|it| it.is_horse()) && are_names(title, three);
    match named(title)[..] {
        // Further columns, such as one for the answer, change nothing.
        [a, b, c, d, ..] if name_a_board(&[a, b, c, d]) => Some(Table::Boards),
        [n, m] if is_goal(n) && is_goal(m) => Some(Table::Goals),
        [rows, across, count] if rows.is_axis() && across.is_axis() && count.may_count_points => {
            Some(Table::Points)
        }
        [a, b, c] if name_a_horse(&[a, b, c]) => Some(Table::HalfAHorse),
        [_, _, _, _] if is_delimited(title) => Some(Table::FourColumns),
        _ => None,
    }
}

/// What a row of names has above the rows' labels.
pub enum AboveLabels {
    /// As pandas writes it.
    EmptyCell,
    /// Such as `id`.
    TheirName,
    /// As R writes it: the names are one fewer than a row's cells.
    Nothing,
}

/// What a title has above the first of a row's `row_cells` cells, if that suggests a label.
pub fn above_labels(title: &str, row_cells: usize) -> Option<AboveLabels> {
    if indent(title) == 1 {
        return Some(AboveLabels::EmptyCell);
    }
    let names: Vec<&str> = cells(title).collect();
    let names_numbers = !matches!(announced(title), None | Some(Table::FourColumns));
    // Pairs under `row,col` are points, and no grid of one column.
    if names_numbers || row_cells <= 2 {
        return None;
    }
    if names.len() == row_cells && is_name_of_labels(names[0]) {
        return Some(AboveLabels::TheirName);
    }
    // `Two small boards` and `Lake, north shore` are prose.
    let is_a_table_row = is_delimited(title) || title.contains(QUOTE) || lettered(title).is_some();
    let are_words = names.iter().all(|name| !name.is_empty() && !name.contains(char::is_whitespace));
    (names.len() + 1 == row_cells && is_a_table_row && (are_words || are_numbered_names(title)))
        .then_some(AboveLabels::Nothing)
}

fn is_name_of_labels(name: &str) -> bool {
    ["id", "index", "row"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// The cells of a title that follow the one above the rows' labels, up to the last name.
pub fn beside_labels(title: &str) -> Option<Range<u64>> {
    let corner = cells(title).next()?;
    // One name beside the corner is too little to go by.
    let end = end_of_names(title).filter(|&end| end > 2)?;
    (corner.is_empty() || is_name_of_labels(corner)).then_some(1..end)
}

/// How many cells a row of names has, up to its last name. `None` unless commas, semicolons or tabs part two names.
pub fn end_of_names(title: &str) -> Option<u64> {
    let places: Vec<u64> =
        (1..).zip(cells(title)).filter(|(_, name)| !name.is_empty()).map(|(end, _)| end).collect();
    places.last().copied().filter(|_| places.len() > 1 && is_delimited(title))
}

/// Such as a spreadsheet's `Column 1,Column 2` or `col 0,col 1`. With another word, the numbers may be data.
pub fn are_numbered_names(title: &str) -> bool {
    let number = |name: &str| -> Option<u64> {
        let (word, number) = name.split_once(' ')?;
        number.parse().ok().filter(|_| matches!(&*word.to_lowercase(), "col" | "column"))
    };
    let numbers: Option<Vec<u64>> = cells(title).filter(|name| !name.is_empty()).map(number).collect();
    match numbers.as_deref() {
        Some(all @ &[first @ (0 | 1), _, ..]) => all.iter().copied().eq((first..).take(all.len())),
        _ => false,
    }
}

/// The columns that hold n, m, x and y, or n and m. `None` if the names speak against the usual order and do not
/// settle another.
pub fn horse_order(columns: &[Column]) -> Option<Vec<usize>> {
    let is_pair = columns.len() == 2;
    let fits = |place: usize, column: &Column| {
        let (piece, axis) = USUAL_COLUMNS[place];
        // A pair is a goal even if it is called `x,y`.
        (is_pair || column.piece.is_none_or(|it| it == piece)) && column.axis.is_none_or(|it| it == axis)
    };
    if columns.iter().enumerate().all(|(place, column)| fits(place, column)) {
        return Some((0..columns.len()).collect());
    }
    let only_fit = |place| {
        let mut found = (0..columns.len()).filter(|&at| fits(place, &columns[at]));
        found.next().filter(|_| found.next().is_none())
    };
    let order: Vec<usize> = (0..columns.len()).map(only_fit).collect::<Option<_>>()?;
    (0..columns.len()).all(|at| order.contains(&at)).then_some(order)
}

/// The cells of a title that hold a spreadsheet's column letters, such as `A,B,C`, if it holds nothing else.
pub fn lettered(title: &str) -> Option<Range<u64>> {
    let margin = indent(title);
    let names = cells(title).skip(margin).take_while(|name| !name.is_empty());
    let positions: Vec<u32> = names.map(letter_position).collect::<Option<_>>()?;
    let end = margin + positions.len();
    let is_run = positions.windows(2).all(|pair| pair[0] == pair[1] - 1);
    // `x,y` and `m,n` are names.
    let is_long_enough = positions.len() > 2 || positions.first() == Some(&1);
    (is_run && is_long_enough && cells(title).skip(end).all(str::is_empty))
        .then_some(margin as u64..end as u64)
}

/// The number of a spreadsheet's column: A is 1, Z is 26 and AA is 27. `None` for any other word.
fn letter_position(name: &str) -> Option<u32> {
    const LETTERS: u32 = 26;
    name.bytes().try_fold(0u32, |position, letter| {
        let digit = letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() - b'A' + 1)?;
        position.checked_mul(LETTERS)?.checked_add(digit.into())
    })
}

//! CheckerBoard's boards and moves, as they lie in memory and as text.

use std::fmt::Write;

use shashki::{Color, Move, Piece, Position, Square, Variant};

use crate::squares::{self, number};

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const MAN: i32 = 4;
const KING: i32 = 8;
/// The GUI's list of moves has this much room, and no bounds check.
const MAX_LISTED: usize = 28;
/// The squares of a route, with its start.
const MAX_PATH: usize = 12;
/// Its replies and status line, with their final zero.
pub const TEXT_SIZE: usize = 1024;

/// By [`Point`]: `x`, then `y`.
pub type Cells = [[i32; 8]; 8];

/// Counts from h8.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    fn of(square: Square) -> Point {
        Point { x: 7 - i32::from(square.file()), y: 7 - i32::from(square.rank()) }
    }
}

/// `CBmove`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GuiMove {
    pub jumps: i32,
    pub new_piece: i32,
    pub old_piece: i32,
    pub from: Point,
    pub to: Point,
    /// The start and the landings, as far as there is room. Only the animation uses them.
    pub path: [Point; MAX_PATH],
    pub victims: [Point; 12],
    pub victim_pieces: [i32; 12],
}

impl GuiMove {
    pub fn of(position: &Position, mv: &Move) -> GuiMove {
        let route = mv.route();
        let piece = position.piece_at(route.start());
        let mut mv = GuiMove {
            jumps: route.victims().len() as i32,
            new_piece: code(piece.map(|piece| Piece { king: piece.king || route.crowns(), ..piece })),
            old_piece: code(piece),
            from: Point::of(route.start()),
            to: Point::of(route.end()),
            ..GuiMove::default()
        };
        for (point, &square) in mv.path.iter_mut().zip(route.path()) {
            *point = Point::of(square);
        }
        for ((point, piece), &square) in mv.victims.iter_mut().zip(&mut mv.victim_pieces).zip(route.victims())
        {
            (*point, *piece) = (Point::of(square), code(position.piece_at(square)));
        }
        mv
    }

    /// Changes nothing. The GUI plays whatever `getmove` leaves it, even after a failure.
    pub fn null(cells: &Cells) -> GuiMove {
        GuiMove { new_piece: cells[0][0], old_piece: cells[0][0], ..GuiMove::default() }
    }
}

fn code(piece: Option<Piece>) -> i32 {
    piece.map_or(0, |Piece { color, king }| {
        (if color == Color::White { WHITE } else { BLACK }) | if king { KING } else { MAN }
    })
}

fn color(code: i32) -> Color {
    if code & WHITE != 0 { Color::White } else { Color::Black }
}

pub fn read_position(cells: &Cells, side: i32, variant: Variant) -> Result<Position, String> {
    let piece = |square| {
        let Point { x, y } = Point::of(square);
        let code = cells[x as usize][y as usize];
        (code != 0).then(|| Piece { color: color(code), king: code & KING != 0 })
    };
    squares::position(variant, color(side), piece)
}

pub fn write_position(position: &Position, cells: &mut Cells) {
    for square in squares::all() {
        let Point { x, y } = Point::of(square);
        cells[x as usize][y as usize] = code(position.piece_at(square));
    }
}

/// The answer to `get movelist`, and whether every move has found room in it.
pub fn move_list(position: &Position) -> (String, bool) {
    let moves = position.moves();
    // The pieces take turns, since one that is left with a single move plays it at the first click.
    let start = |mv: &Move| mv.route().start();
    let turn =
        |&index: &usize| moves[..index].iter().filter(|other| start(other) == start(&moves[index])).count();
    let mut order: Vec<_> =
        (0..moves.len()).filter(|&index| moves[index].route().path().len() <= MAX_PATH).collect();
    order.sort_by_key(turn);
    let (mut items, mut count) = (String::new(), 0);
    for index in order.into_iter().take(MAX_LISTED) {
        let item = list_item(position, &moves[index]);
        if "movelist 28,".len() + items.len() + item.len() < TEXT_SIZE {
            items += &item;
            count += 1;
        }
    }
    (format!("movelist {count}{}{items}", if count > 0 { "," } else { "" }), count == moves.len())
}

fn list_item(position: &Position, mv: &Move) -> String {
    let (GuiMove { jumps, old_piece, new_piece, victim_pieces, .. }, route) =
        (GuiMove::of(position, mv), mv.route());
    let mut item =
        format!("{jumps},{old_piece},{new_piece},{},{}", number(route.start()), number(route.end()));
    for ((&landing, &victim), piece) in route.path()[1..].iter().zip(route.victims()).zip(victim_pieces) {
        let _ = write!(item, ",{},{},{piece}", number(landing), number(victim));
    }
    item + ";"
}

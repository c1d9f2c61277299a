//! The move generator, shared by every rule set.
//!
//! Moves are appended to a `Vec` that the caller keeps and reuses. So no position can overflow a
//! list, and a search allocates only if it meets more moves than it reserved room for.

use super::captures::{self, Sink};
use super::geometry::Direction;
use super::{Board, BoardMove, Route, Tops, bits};

#[inline(always)]
fn empty_squares<B: Board>(tops: &Tops) -> u64 {
    B::SPEC.geometry.squares & !tops.occupied()
}

/// The squares from which a piece of the side to move would jump a neighbour that lies `way`.
#[inline(always)]
pub(super) fn springboards<B: Board>(tops: &Tops, way: Direction) -> u64 {
    let back = way.reversed();
    back.step(tops.other & back.step(empty_squares::<B>(tops)))
}

/// The pieces of the side to move that can capture.
#[inline(always)]
pub(crate) fn capturers<B: Board>(tops: &Tops) -> u64 {
    let geometry = &B::SPEC.geometry;
    let kings = tops.own & tops.kings;
    let [a, b, c, d] = geometry.directions();
    let near = |way| springboards::<B>(tops, way);
    let any_way = near(a) | near(b) | near(c) | near(d);
    let mut found = if B::SPEC.men_capture_backwards {
        tops.own & any_way
    } else {
        let [left, right] = geometry.forward(tops.side);
        tops.own & (near(left) | near(right)) | kings & any_way
    };
    if B::SPEC.flying_kings && kings != 0 {
        let empty = empty_squares::<B>(tops);
        let far = |way: Direction| way.reversed().step(way.reversed().slide(near(way) & empty, empty));
        found |= kings & (far(a) | far(b) | far(c) | far(d));
    }
    found
}

/// Whether the side to move must capture.
#[inline(always)]
pub(crate) fn has_capture<B: Board>(board: &B) -> bool {
    capturers::<B>(board.tops()) != 0
}

/// Whether the other side could capture if it were to move.
#[inline(always)]
pub(crate) fn is_threatened<B: Board>(board: &B) -> bool {
    capturers::<B>(&board.tops().passed()) != 0
}

/// Whether the side to move has a move that is not a capture, were captures not compulsory.
#[inline(always)]
pub(crate) fn has_step<B: Board>(board: &B) -> bool {
    let tops = board.tops();
    let [a, b] = B::SPEC.geometry.forward(tops.side);
    let kings = tops.own & tops.kings;
    let reached = a.step(tops.own) | b.step(tops.own) | a.reversed().step(kings) | b.reversed().step(kings);
    reached & empty_squares::<B>(tops) != 0
}

#[inline(always)]
pub(crate) fn has_move<B: Board>(board: &B) -> bool {
    has_step(board) || has_capture(board)
}

/// Appends the legal moves, always in the same order.
#[inline(always)]
pub(crate) fn generate<B: Board>(board: &B, moves: &mut Vec<B::Move>) {
    match capturers::<B>(board.tops()) {
        0 => for_each_step(board, |mv| moves.push(mv)),
        pieces => generate_captures(board, pieces, moves),
    }
}

/// The legal moves in a new list, for callers outside the hot paths.
pub(crate) fn legal_moves<B: Board>(board: &B) -> Vec<B::Move> {
    let mut moves = Vec::new();
    generate(board, &mut moves);
    moves
}

/// Appends the captures by `pieces`, which come from [`capturers`].
#[inline]
pub(crate) fn generate_captures<B: Board>(board: &B, pieces: u64, moves: &mut Vec<B::Move>) {
    let mut sink = Distinct::<B> { first: moves.len(), most: 0, moves };
    for from in bits(pieces) {
        captures::walk(board, from, &mut sink);
    }
}

/// Visits the moves that are not captures; they are legal only if there is no capture.
#[inline(always)]
pub(crate) fn for_each_step<B: Board>(board: &B, mut visit: impl FnMut(B::Move)) {
    let (geometry, tops) = (&B::SPEC.geometry, board.tops());
    let empty = empty_squares::<B>(tops);
    let last_rank = geometry.crowning_rank(tops.side);
    for way in geometry.forward(tops.side) {
        for to in bits(way.step(tops.own & !tops.kings) & empty) {
            visit(B::Move::new(way.origin(to), to, last_rank >> to & 1 != 0, B::Move::NO_HAUL));
        }
    }
    for from in bits(tops.own & tops.kings) {
        let [a, b, c, d] = geometry.directions();
        let reach = |way| king_reach::<B>(1 << from, empty, way);
        for to in bits(reach(a) | reach(b) | reach(c) | reach(d)) {
            visit(B::Move::new(from, to, false, B::Move::NO_HAUL));
        }
    }
}

/// Where `kings` can step going `way`. Kings block each other, so no square is reached twice.
#[inline(always)]
pub(crate) fn king_reach<B: Board>(kings: u64, empty: u64, way: Direction) -> u64 {
    empty & if B::SPEC.flying_kings { way.slide(kings, empty) } else { way.step(kings) }
}

/// Keeps one move of each that share a result, and only the longest where the rules say so.
struct Distinct<'a, B: Board> {
    moves: &'a mut Vec<B::Move>,
    first: usize,
    most: u32,
}

impl<B: Board> Sink<B::Move> for Distinct<'_, B> {
    #[inline(always)]
    fn finish(&mut self, mv: B::Move, jumps: u32) {
        if B::SPEC.most_captures {
            if jumps < self.most {
                return;
            }
            if jumps > self.most {
                self.moves.truncate(self.first);
                self.most = jumps;
            }
        }
        if jumps == 1 || !self.moves[self.first..].contains(&mv) {
            self.moves.push(mv);
        }
    }
}

/// Visits every legal route with its move; several routes may share a move.
pub(crate) fn for_each_route<B: Board>(board: &B, mut visit: impl FnMut(&Route, B::Move)) {
    let geometry = &B::SPEC.geometry;
    let pieces = capturers::<B>(board.tops());
    if pieces == 0 {
        return for_each_step(board, |mv| {
            visit(&Route::step(geometry.square(mv.from()), geometry.square(mv.to()), mv.crowns()), mv);
        });
    }
    let fewest = if B::SPEC.most_captures { legal_moves(board)[0].captured() } else { 0 };
    for from in bits(pieces) {
        let route = Route::starting(geometry.square(from));
        captures::walk(board, from, &mut Recorder::<B> { route, fewest, visit: &mut visit });
    }
}

/// The first route of a legal move.
pub(crate) fn route_of<B: Board>(board: &B, mv: B::Move) -> Route {
    let geometry = &B::SPEC.geometry;
    let mut found = None;
    if mv.is_capture() {
        for_each_route(board, |route, other| found = found.or((other == mv).then_some(*route)));
    }
    found.unwrap_or_else(|| Route::step(geometry.square(mv.from()), geometry.square(mv.to()), mv.crowns()))
}

/// The move that a legal route makes.
pub(crate) fn move_of<B: Board>(board: &B, route: &Route) -> B::Move {
    let bit = |square| B::SPEC.geometry.bit(square);
    let haul = route.victims().iter().fold(B::Move::NO_HAUL, |haul, &victim| board.take(haul, bit(victim)).0);
    B::Move::new(bit(route.start()), bit(route.end()), route.crowns(), haul)
}

struct Recorder<'a, B: Board> {
    route: Route,
    fewest: u32,
    visit: &'a mut dyn FnMut(&Route, B::Move),
}

impl<B: Board> Sink<B::Move> for Recorder<'_, B> {
    fn jump(&mut self, index: u32, victim: u32, landing: u32) {
        let geometry = &B::SPEC.geometry;
        self.route.set_jump(index as usize, geometry.square(victim), geometry.square(landing));
    }

    fn finish(&mut self, mv: B::Move, jumps: u32) {
        if jumps >= self.fewest {
            (self.visit)(&self.route.cut(jumps as usize, mv.crowns()), mv);
        }
    }
}

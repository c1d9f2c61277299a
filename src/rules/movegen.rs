//! The move generator, shared by every rule set.
//!
//! Steps are held as sets of squares ([`Steps`]), which can be counted or asked for one move without
//! listing them. Captures are appended to a `Vec` that the caller keeps and reuses, so no position
//! can overflow a list.

use std::hint::select_unpredictable;

use super::captures::{self, Sink};
use super::geometry::Direction;
use super::{Board, BoardMove, Color, Route, Tops, bits};

#[inline(always)]
fn empty_squares<B: Board>(tops: &Tops) -> u64 {
    B::SPEC.geometry.squares & !tops.occupied()
}

/// The squares from which a piece of the side to move would jump a neighbour that lies `way`.
#[inline(always)]
fn springboards<B: Board>(tops: &Tops, way: Direction) -> u64 {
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
        // A closure of this size would be compiled apart, for any processor.
        for way in [a, b, c, d] {
            found |= kings & way.reversed().step(way.reversed().slide(near(way) & empty, empty));
        }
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
pub(crate) fn is_threatened<B: Board>(tops: &Tops) -> bool {
    capturers::<B>(&tops.passed()) != 0
}

/// Whether the side to move has a move that is not a capture, were captures not compulsory.
#[inline(always)]
pub(crate) fn has_step<B: Board>(board: &B) -> bool {
    let tops = board.tops();
    let [a, b, c, d] = B::SPEC.geometry.directions();
    let (all, kings) = (tops.own, tops.own & tops.kings);
    let (up, down) = select_unpredictable(tops.side == Color::White, (all, kings), (kings, all));
    let reached = a.step(up) | b.step(up) | c.step(down) | d.step(down);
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

/// The number of legal moves. `scratch` is left as it was.
#[inline(always)]
pub(crate) fn count<B: Board>(board: &B, scratch: &mut Vec<B::Move>) -> usize {
    match capturers::<B>(board.tops()) {
        0 => Steps::of(board).len(),
        pieces => PlainJumps::of(board, pieces).map_or_else(
            #[inline(always)]
            || {
                let first = scratch.len();
                generate_captures(board, pieces, scratch);
                scratch.drain(first..).len()
            },
            |jumps| jumps.len(),
        ),
    }
}

/// The captures of a position in which each is one jump by a man that does not crown. That is most
/// positions with a capture, and they need no walk.
#[derive(Clone, Copy)]
struct PlainJumps {
    /// By direction.
    landings: [u64; 4],
}

impl PlainJumps {
    #[inline(always)]
    fn of<B: Board>(board: &B, pieces: u64) -> Option<PlainJumps> {
        let (geometry, tops) = (&B::SPEC.geometry, board.tops());
        let [a, b, c, d] = geometry.directions();
        let land = |way: Direction| way.step(way.step(pieces & springboards::<B>(tops, way)));
        let (up, down) = (tops.side == Color::White, tops.side == Color::Black);
        let kept =
            |is_forward: bool, way| if B::SPEC.men_capture_backwards || is_forward { land(way) } else { 0 };
        let landings = [kept(up, a), kept(up, b), kept(down, c), kept(down, d)];
        let near = |way| springboards::<B>(tops, way);
        let more_follows = near(a) | near(b) | near(c) | near(d) | geometry.crowning_rank(tops.side);
        let jumps = PlainJumps { landings };
        (pieces & tops.kings | jumps.all_landings() & more_follows == 0).then_some(jumps)
    }

    #[inline(always)]
    fn all_landings(self) -> u64 {
        let [a, b, c, d] = self.landings;
        a | b | c | d
    }

    #[inline(always)]
    fn len(self) -> usize {
        let [a, b, c, d] = self.landings;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as usize
    }
}

/// The only legal move, if that is a plain jump by one of `pieces`, which come from [`capturers`].
/// `None` says nothing about the number of moves.
#[inline(always)]
pub(crate) fn lone_jump<B: Board>(board: &B, pieces: u64) -> Option<B::Move> {
    let landings = PlainJumps::of(board, pieces)?.all_landings();
    if pieces & (pieces - 1) | landings & (landings - 1) != 0 {
        return None;
    }
    let (from, to) = (pieces.trailing_zeros(), landings.trailing_zeros());
    Some(B::Move::new(from, to, false, board.take(B::Move::NO_HAUL, (from + to) / 2).0))
}

/// Appends the captures by `pieces`, which come from [`capturers`].
#[inline(always)]
pub(crate) fn generate_captures<B: Board>(board: &B, pieces: u64, moves: &mut Vec<B::Move>) {
    let mut sink = Distinct::<B> { first: moves.len(), most: 0, moves };
    for from in bits(pieces) {
        captures::walk(board, from, &mut sink);
    }
}

/// Visits the moves that are not captures; they are legal only if there is no capture.
#[inline(always)]
pub(crate) fn for_each_step<B: Board>(board: &B, visit: impl FnMut(B::Move)) {
    Steps::of(board).for_each(visit);
}

/// The moves that are not captures; they are legal only if there is no capture.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a, B> {
    board: &'a B,
    /// Where the men can go, in each of their two directions.
    targets: [u64; 2],
}

impl<'a, B: Board> Steps<'a, B> {
    #[inline(always)]
    pub fn of(board: &'a B) -> Self {
        let tops = board.tops();
        let (men, empty) = (tops.own & !tops.kings, empty_squares::<B>(tops));
        let [left, right] = B::SPEC.geometry.forward(tops.side);
        Steps { board, targets: [left.step(men) & empty, right.step(men) & empty] }
    }

    #[inline(always)]
    fn kings(&self) -> u64 {
        self.board.tops().own & self.board.tops().kings
    }

    /// Where any of `kings` can step going each way. Kings block each other, so in one direction no
    /// square is reached twice.
    #[inline(always)]
    fn king_targets(&self, kings: u64) -> [u64; 4] {
        let empty = empty_squares::<B>(self.board.tops());
        let reach = |way: Direction| {
            empty & if B::SPEC.flying_kings { way.slide(kings, empty) } else { way.step(kings) }
        };
        let [a, b, c, d] = B::SPEC.geometry.directions();
        [reach(a), reach(b), reach(c), reach(d)]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        let mut count = self.targets[0].count_ones() + self.targets[1].count_ones();
        if self.kings() != 0 {
            let [a, b, c, d] = self.king_targets(self.kings());
            count += a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones();
        }
        count as usize
    }

    /// The number of steps, or any number from `enough` up if there are that many.
    #[inline(always)]
    pub fn len_up_to(&self, enough: usize) -> usize {
        let by_men = (self.targets[0].count_ones() + self.targets[1].count_ones()) as usize;
        if by_men >= enough { by_men } else { self.len() }
    }

    /// Whether there is a step between these two bits, which may be any below 64.
    #[inline(always)]
    pub fn contains(&self, from: u32, to: u32) -> bool {
        let start = 1 << from;
        let reached = if self.kings() & start != 0 {
            let [a, b, c, d] = self.king_targets(start);
            a | b | c | d
        } else {
            let [left, right] = B::SPEC.geometry.forward(self.board.side());
            left.step(start) & self.targets[0] | right.step(start) & self.targets[1]
        };
        reached >> to & 1 != 0
    }

    /// Visits the steps, always in the same order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(B::Move)) {
        let (geometry, side) = (&B::SPEC.geometry, self.board.side());
        let ([left, right], last_rank) = (geometry.forward(side), geometry.crowning_rank(side));
        // One loop over both directions has one end to mispredict, not two.
        let mut targets = u128::from(self.targets[1]) << 64 | u128::from(self.targets[0]);
        while targets != 0 {
            let place = targets.trailing_zeros();
            targets &= targets - 1;
            let to = place % 64;
            let from = select_unpredictable(place < 64, left.origin(to), right.origin(to));
            visit(B::Move::new(from, to, last_rank >> to & 1 != 0, B::Move::NO_HAUL));
        }
        for from in bits(self.kings()) {
            let [a, b, c, d] = self.king_targets(1 << from);
            for to in bits(a | b | c | d) {
                visit(B::Move::new(from, to, false, B::Move::NO_HAUL));
            }
        }
    }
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

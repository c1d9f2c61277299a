//! Counts the leaves of the move tree with the generator that the search uses. The last ply is
//! counted in bulk, without playing its moves, and there is no hash table.

use super::movegen::{self, Steps};
use super::{AnyBoard, Board, BoardMove, Position, with_board};
use crate::support::cpu::{Cpu, with_cpu};

impl Position {
    /// The deepest count that the commands accept.
    pub(crate) const MAX_PERFT_DEPTH: u8 = 64;

    /// The number of move sequences of length `depth`, draw rules left aside.
    ///
    /// The count saturates at `u64::MAX`.
    pub fn perft(&self, depth: u8) -> u64 {
        self.perft_until(depth, &|| false)
    }

    /// As [`Position::perft`], but returns soon, with a meaningless count, once it is `stopped`.
    pub(crate) fn perft_until(&self, depth: u8, stopped: &dyn Fn() -> bool) -> u64 {
        let count = |any: &AnyBoard| match depth {
            0 => 1,
            _ => {
                with_board!(any, board => with_cpu!(true, cpu => Counter::new(cpu, stopped).leaves(board, depth)))
            }
        };
        match &self.boards {
            [Some(dark), Some(light)] => {
                // The games are independent, and a turn needs only one of them to be running.
                let ended = |any: &AnyBoard| with_board!(any, board => ended_lines(board, depth, stopped));
                let (a, b) = (count(dark), count(light));
                let with_light_over = a.saturating_mul(b.saturating_add(ended(light)));
                with_light_over.saturating_add(b.saturating_mul(ended(dark)))
            }
            [Some(only), None] | [None, Some(only)] => count(only),
            [None, None] => u64::from(depth == 0),
        }
    }
}

/// Subtrees of this depth take well under a millisecond, so only deeper ones ask whether to stop.
const UNINTERRUPTED_DEPTH: u8 = 4;

/// The number of lines that end before `depth` moves.
fn ended_lines<B: Board>(board: &B, depth: u8, stopped: &dyn Fn() -> bool) -> u64 {
    match depth {
        0 => 0,
        _ if !movegen::has_move(board) => 1,
        _ if depth == 1 || depth > UNINTERRUPTED_DEPTH && stopped() => 0,
        _ => {
            let moves = movegen::legal_moves(board);
            moves.iter().map(|&mv| ended_lines(&board.play(mv), depth - 1, stopped)).sum()
        }
    }
}

struct Counter<'a, B: Board, C> {
    cpu: C,
    stopped: &'a dyn Fn() -> bool,
    captures: Vec<B::Move>,
}

impl<'a, B: Board, C: Cpu> Counter<'a, B, C> {
    fn new(cpu: C, stopped: &'a dyn Fn() -> bool) -> Self {
        Counter { cpu, stopped, captures: Vec::new() }
    }

    #[inline(always)]
    fn leaves(&mut self, board: &B, depth: u8) -> u64 {
        if depth == 1 {
            return movegen::count(board, &mut self.captures) as u64;
        }
        self.cpu.call(
            #[inline(always)]
            move || self.leaves_below(board, depth),
        )
    }

    #[inline(always)]
    fn leaves_below(&mut self, board: &B, depth: u8) -> u64 {
        if depth > UNINTERRUPTED_DEPTH && (self.stopped)() {
            return 0;
        }
        let mut total = 0u64;
        match movegen::capturers::<B>(board.tops()) {
            0 => Steps::of(board).for_each(
                #[inline(always)]
                |mv| total = total.saturating_add(self.leaves(&board.step(mv.from(), mv.to()), depth - 1)),
            ),
            pieces => {
                let first = self.captures.len();
                movegen::generate_captures(board, pieces, &mut self.captures);
                for index in first..self.captures.len() {
                    total = total.saturating_add(self.leaves(&board.play(self.captures[index]), depth - 1));
                }
                self.captures.truncate(first);
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Color, Piece, Tower, Variant, bits, with_variant};

    fn by_routes<B: Board>(board: &B, depth: u8) -> u64 {
        let mut moves = Vec::new();
        movegen::for_each_route(board, |_, mv| moves.extend((!moves.contains(&mv)).then_some(mv)));
        moves.iter().map(|&mv| if depth == 1 { 1 } else { by_routes(&board.play(mv), depth - 1) }).sum()
    }

    /// Crowded boards have the long and crossing captures that play seldom reaches.
    fn scattered<B: Board>(random: &mut fastrand::Rng) -> B {
        let geometry = &B::SPEC.geometry;
        let mut board = B::empty(if random.bool() { Color::White } else { Color::Black });
        let (kings, whites) = (random.u8(..3), random.u8(1..6));
        for bit in bits(geometry.squares & random.u64(..)).take(12 + 3 * usize::from(!B::SPEC.towers)) {
            let color = if random.u8(..6) < whites { Color::White } else { Color::Black };
            let king = random.u8(..12) < kings || geometry.crowning_rank(color) >> bit & 1 != 0;
            board.put(bit, Tower::single(Piece { color, king }));
        }
        board
    }

    #[test]
    fn counting_in_bulk_agrees_with_listing_every_route_on_every_processor() {
        let mut random = fastrand::Rng::with_seed(1);
        for &variant in Variant::ALL {
            with_variant!(variant, B => for round in 0..3000 {
                let (board, depth) = (scattered::<B>(&mut random), 1 + (round % 3) as u8);
                let counted = with_cpu!(round % 2 == 0, cpu => Counter::new(cpu, &|| false).leaves(&board, depth));
                let pieces = movegen::capturers::<B>(board.tops());
                if let Some(mv) = (pieces != 0).then(|| movegen::lone_jump(&board, pieces)).flatten() {
                    assert_eq!(movegen::legal_moves(&board), [mv]);
                }
                assert_eq!(counted, by_routes(&board, depth), "{board:?}");
            });
        }
    }
}

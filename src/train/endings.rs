//! Random endings, labelled exactly by the tables.

use fastrand::Rng;
use rayon::prelude::*;

use super::samples::Target;
use crate::rules::{Board, Color, Piece, Tower, bits, movegen};
use crate::tables::{Tables, Wdl};

/// A win's log-odds start from this, and fall with each ply to the end.
const WON: f32 = 7.0;
const PLY: f32 = 0.12;
const SLOWEST_WIN: f32 = 3.0;

/// Positions that one thread draws from one seed.
const BATCH: usize = 1 << 14;

/// About `count` quiet positions of five pieces or more, where neither side has over two more than
/// the other, labelled by their result on the current rayon pool.
pub(super) fn close<B: Board>(tables: &Tables, count: usize, random: &mut Rng) -> Vec<(B, Target)> {
    let (seed, most) = (random.u64(..), tables.max_pieces(B::SPEC.variant));
    let batch = |number: usize| {
        let mut random = super::random_for(seed, number as u64);
        let boards = std::iter::repeat_with(move || close_position::<B>(most, &mut random));
        let quiet =
            boards.filter(|board| !movegen::has_capture(board)).take(BATCH.min(count - number * BATCH));
        quiet.filter_map(|board| {
            let points = tables.probe(&board)? as u8;
            Some((board, Target::Result(f32::from(points) / 2.0)))
        })
    };
    (0..count.div_ceil(BATCH)).into_par_iter().flat_map_iter(batch).collect()
}

/// Most have the most pieces, as those are the hardest. In games each side has few kings more often than many.
fn close_position<B: Board>(most: u32, random: &mut Rng) -> B {
    let pieces = (most - [0, 0, 0, 0, 1, 1, 1, 2][random.usize(..8)]).max(most.min(5));
    let fewer = pieces / 2 - u32::from(pieces.is_multiple_of(2) && pieces > 4 && random.u8(..6) == 0);
    let white = if random.bool() { fewer } else { pieces - fewer };
    let (geometry, mut board) = (&B::SPEC.geometry, B::empty(Color::White));
    let kings_in_eight = [0, 1, 2, 2, 3, 3, 4, 4][random.usize(..8)];
    for nth in 0..pieces {
        let color = if nth < white { Color::White } else { Color::Black };
        let king = random.u8(..8) < kings_in_eight;
        let barred = board.tops().occupied() | if king { 0 } else { geometry.crowning_rank(color) };
        let mut squares = std::iter::repeat_with(|| random.u32(..=geometry.last_bit()));
        let bit = squares.find(|bit| (geometry.squares & !barred) >> bit & 1 != 0).expect("it never ends");
        board.put(bit, Tower::single(Piece { color, king }));
    }
    board
}

/// About `count` positions of three pieces against a lone king, labelled on the current rayon pool.
///
/// Results teach nothing about making progress in a won ending, and this one is too long for a
/// short search and must be won within 15 moves. So its wins are scored by their distance.
pub(super) fn against_a_lone_king<B: Board>(
    tables: &Tables,
    count: usize,
    random: &mut Rng,
) -> Vec<(B, Target)> {
    let boards = std::iter::repeat_with(|| scatter::<B>(random));
    let quiet: Vec<B> = boards.filter(|board| !movegen::has_capture(board)).take(count).collect();
    quiet.into_par_iter().filter_map(|board| Some((board, target(tables, &board)?))).collect()
}

fn scatter<B: Board>(random: &mut Rng) -> B {
    let geometry = &B::SPEC.geometry;
    let mut board = B::empty(if random.bool() { Color::White } else { Color::Black });
    let mut squares: Vec<u32> = bits(geometry.squares).collect();
    random.shuffle(&mut squares);
    board.put(squares[0], Tower::single(Piece { color: Color::Black, king: true }));
    for &bit in &squares[1..4] {
        let king = random.u8(..5) != 0 || geometry.crowning_rank(Color::White) >> bit & 1 != 0;
        board.put(bit, Tower::single(Piece { color: Color::White, king }));
    }
    board
}

fn target<B: Board>(tables: &Tables, board: &B) -> Option<Target> {
    let win = || Some((WON - PLY * f32::from(tables.plies_to_end(board)?)).max(SLOWEST_WIN));
    Some(match tables.probe(board)? {
        Wdl::Win => Target::LogOdds(win()?),
        Wdl::Draw => Target::Result(0.5),
        Wdl::Loss => Target::LogOdds(-win()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant, with_board};

    #[test]
    fn a_win_in_13_moves_scores_by_its_25_plies() {
        let position = Position::from_fen(Variant::Russian, "W:WKa5,Kd8,Ke1:BKb8").unwrap();
        let found =
            with_board!(position.single_board().unwrap(), board => target(&Tables::built_in(), board));
        assert_eq!(found, Some(Target::LogOdds(WON - PLY * 25.0)));
    }
}

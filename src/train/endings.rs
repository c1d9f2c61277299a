//! Random endings, labelled exactly by the tables.

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::target::{AGAINST_A_LONE_KING, Shares, Target};
use crate::rules::{Board, Color, Piece, Tower, bits, movegen};
use crate::search::score::{TABLE_WIN, signed};
use crate::tables::{Tables, Wdl};

/// Against a lone king a win's size starts from this and from so much for each piece, and falls with
/// each ply to the end.
const WON: f32 = 5.0;
const PIECE: f32 = 2.0;
const PLY: f32 = 0.18;
const SLOWEST_WIN: f32 = 4.0;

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
            let result = tables.probe(&board)?;
            Some((board, Target::new(&board, Shares::of_points(result as u8), signed(result, TABLE_WIN))))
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

/// The numbers of pieces whose wins against a lone king these tables can teach.
pub(super) fn lone_king_endings<B: Board>(tables: &Tables) -> Result<Vec<u32>> {
    let (variant, reach) = (B::SPEC.variant, tables.max_pieces(B::SPEC.variant));
    ensure!(reach >= 4, "there are no {variant} tables of four pieces");
    Ok(AGAINST_A_LONE_KING.into_iter().filter(|&pieces| !B::SPEC.giveaway && pieces < reach).collect())
}

/// About `count` positions of so many `pieces` against a lone king.
///
/// Results teach nothing about making progress in a won ending, and these are too long for a
/// short search and must be won within 15 moves. So their wins are scored by their distance.
pub(super) fn against_a_lone_king<B: Board>(
    tables: &Tables,
    pieces: u32,
    count: usize,
    random: &mut Rng,
) -> Vec<(B, Target)> {
    let boards = std::iter::repeat_with(|| scatter::<B>(pieces, random));
    let quiet: Vec<B> = boards.filter(|board| !movegen::has_capture(board)).take(count).collect();
    let labelled = |(&board, plies)| Some((board, target(tables.probe(&board)?, pieces, plies)));
    quiet.iter().zip(tables.plies_to_end(&quiet)).filter_map(labelled).collect()
}

fn scatter<B: Board>(pieces: u32, random: &mut Rng) -> B {
    let geometry = &B::SPEC.geometry;
    let mut board = B::empty(if random.bool() { Color::White } else { Color::Black });
    let mut squares: Vec<u32> = bits(geometry.squares).collect();
    random.shuffle(&mut squares);
    board.put(squares[0], Tower::single(Piece { color: Color::Black, king: true }));
    for (nth, &bit) in squares[1..=pieces as usize].iter().enumerate() {
        let king =
            random.u32(..pieces + 1) > nth as u32 || geometry.crowning_rank(Color::White) >> bit & 1 != 0;
        board.put(bit, Tower::single(Piece { color: Color::White, king }));
    }
    board
}

fn target(result: Wdl, pieces: u32, plies: Option<u16>) -> Target {
    let size =
        plies.map_or(0.0, |plies| (WON + PIECE * pieces as f32 - PLY * f32::from(plies)).max(SLOWEST_WIN));
    Target { shares: Shares::of_points(result as u8), size, is_exact: true }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Flat, Game, Position, rulesets::Russian};

    #[test]
    fn a_win_against_a_lone_king_scores_by_the_plies_of_its_best_move() {
        let (tables, mut wins) = (Tables::built_in(), 0);
        for (board, found) in against_a_lone_king::<Flat<Russian>>(&tables, 3, 40, &mut Rng::with_seed(1)) {
            let mut game = Game::from(Position::from_board(board));
            game = game.under(crate::Rules { draws: crate::DrawRules::Repetition, ..game.rules() });
            let (_, best) = tables.move_values(&game).unwrap()[0];
            assert_eq!(found, target(best.wdl(), 3, best.plies()), "{}", game.position());
            wins += u32::from(best.plies().is_some());
        }
        assert!(wins > 5);
    }
}

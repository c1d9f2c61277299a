//! Positions of three pieces against a lone king, labelled by the tables.
//!
//! Results teach nothing about making progress in a won ending, and this one is too long for a
//! short search and must be won within 15 moves. So its wins are scored by their distance.

use fastrand::Rng;
use rayon::prelude::*;

use super::samples::Target;
use crate::rules::{Board, Color, Piece, Tower, bits, movegen};
use crate::tables::{Tables, Wdl};

/// A win's log-odds start from this, and fall with each ply to the end.
const WON: f32 = 7.0;
const PLY: f32 = 0.12;
const SLOWEST_WIN: f32 = 3.0;

/// About `count` such positions, labelled on the current rayon pool.
pub(super) fn label<B: Board>(tables: &Tables, count: usize, random: &mut Rng) -> Vec<(B, Target)> {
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

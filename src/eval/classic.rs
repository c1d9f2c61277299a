//! A hand-written evaluation: material, advancement, the centre, the back rank and mobility.

use crate::rules::{Board, Color, bits};

const MAN: i32 = 300;

pub(super) fn evaluate<B: Board>(board: &B) -> i32 {
    side_score(board, board.side()) - side_score(board, !board.side())
}

fn side_score<B: Board>(board: &B, side: Color) -> i32 {
    let (spec, tops) = (&B::SPEC, board.tops());
    let (geometry, pieces) = (&spec.geometry, tops.of(side));
    let men = pieces & !tops.kings;
    let empty = geometry.squares & !tops.occupied();
    let [a, b] = geometry.forward(side);
    let mobility = ((a.step(men) & empty).count_ones() + (b.step(men) & empty).count_ones()) as i32;
    let kings = (pieces & tops.kings).count_ones() as i32;
    if spec.giveaway {
        // Spare men are spare moves, which decide the game; a king is easily forced to capture.
        return 60 * men.count_ones() as i32 + 15 * mobility - 30 * kings;
    }
    let late = tops.occupied().count_ones() <= spec.men();
    let mut score = 6 * mobility + kings * if spec.flying_kings { 2 * MAN } else { MAN * 3 / 2 };
    score += i32::from(spec.flying_kings && kings > 0) * MAN / 2;
    let mut balance = 0;
    for square in bits(men).map(|bit| geometry.square(bit)) {
        let advance =
            i32::from(if side == Color::White { square.rank } else { geometry.ranks - 1 - square.rank });
        let from_edge = i32::from(square.file.min(geometry.files - 1 - square.file));
        score += MAN + 8 * from_edge.min(2) + if late { 3 * advance * advance } else { 0 };
        score += if advance == 0 && from_edge > 0 && !late { 30 } else { 0 };
        balance += 2 * i32::from(square.file) - i32::from(geometry.files - 1);
    }
    if spec.towers {
        for tower in bits(pieces).map(|bit| board.tower(bit)) {
            let guards = tower.pieces().take_while(|piece| piece.color == side).count() as i32;
            let prisoners = tower.height() as i32 - guards;
            score += (guards - 1) * MAN * 5 / 4 - if guards == 1 { prisoners * MAN / 4 } else { 0 };
        }
    }
    score - 3 * balance.abs()
}

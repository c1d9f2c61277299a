//! The pieces of a board in under 125 bits. Stores of proofs keep these bits.

use super::{Board, Color, Piece, Tops, Tower, bits};

/// The bits that the widest board spans.
const SPAN: u32 = 44;
const SQUARES: u64 = (1 << SPAN) - 1;

/// The top three bits are zero. The side to move must be kept beside it.
#[inline(always)]
pub(crate) fn pack<B: Board>(board: &B) -> u128 {
    const { assert!(B::SPEC.geometry.squares <= SQUARES && B::SPEC.men() <= 16) };
    const { assert!(!B::SPEC.towers || B::SPEC.men() <= 13) };
    if B::SPEC.towers { pack_towers(board) } else { pack_flat(board.tops()) }
}

/// The board that [`pack`] made these bits of.
#[inline(always)]
pub(crate) fn unpack<B: Board>(pieces: u128, side: Color) -> B {
    let mut board = B::empty(side);
    if B::SPEC.towers {
        unpack_towers(pieces, &mut board)
    } else {
        unpack_flat(pieces, &mut board)
    }
    board
}

/// The mover's squares, the other side's, and a bit for each piece in turn that is set for a king.
#[inline(always)]
fn pack_flat(tops: &Tops) -> u128 {
    let place = |bit: u32| (tops.occupied() & ((1 << bit) - 1)).count_ones();
    let kings = bits(tops.kings).fold(0u64, |kings, bit| kings | 1 << place(bit));
    u128::from(tops.own) | u128::from(tops.other) << SPAN | u128::from(kings) << (2 * SPAN)
}

#[inline(always)]
fn unpack_flat<B: Board>(pieces: u128, board: &mut B) {
    let (own, other) = (pieces as u64 & SQUARES, (pieces >> SPAN) as u64 & SQUARES);
    let (side, mut kings) = (board.side(), (pieces >> (2 * SPAN)) as u64);
    for bit in bits(own | other) {
        let color = if own >> bit & 1 != 0 { side } else { !side };
        board.put(bit, Tower::single(Piece { color, king: kings & 1 != 0 }));
        kings >>= 1;
    }
}

/// The occupied squares, then three bits a piece: its kind, and whether another lies under it.
fn pack_towers<B: Board>(board: &B) -> u128 {
    let (occupied, mut shift) = (board.tops().occupied(), SPAN);
    let mut pieces = u128::from(occupied);
    for tower in bits(occupied).map(|bit| board.tower(bit)) {
        for (height, piece) in (1..).zip(tower.pieces()) {
            pieces |= u128::from(piece.code() | u64::from(height < tower.height()) << 2) << shift;
            shift += 3;
        }
    }
    pieces
}

fn unpack_towers<B: Board>(pieces: u128, board: &mut B) {
    let mut rest = pieces >> SPAN;
    for bit in bits(pieces as u64 & SQUARES) {
        let (mut tower, mut goes_on) = (Tower::EMPTY, true);
        while goes_on {
            tower = tower.on(Tower::single(Piece::from_code(rest as u64 & 3)));
            (goes_on, rest) = (rest & 4 != 0, rest >> 3);
        }
        board.put(bit, tower);
    }
}

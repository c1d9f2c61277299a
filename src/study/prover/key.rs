//! A claim in 128 bits: a whole position, and the side that is said not to lose it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::rules::{Board, Color, Piece, Tops, Tower, bits};

/// The bits that the widest board spans.
const SPAN: u32 = 44;
const SQUARES: u64 = (1 << SPAN) - 1;
const BLACK_HOLDS: u64 = 1 << 63;
const HOLDER_MOVES: u64 = 1 << 62;
const MAY_RECUR: u64 = 1 << 61;

/// No two claims of one game share a key, so a clash can never pass for a proof. Stores keep these bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(super) [u64; 2]);

impl Key {
    #[inline(always)]
    pub fn of<B: Board>(board: &B, holder: Color) -> Key {
        const { assert!(B::SPEC.geometry.squares <= SQUARES && B::SPEC.men() <= 16) };
        const { assert!(!B::SPEC.towers || B::SPEC.men() <= 13) };
        let tops = board.tops();
        let pieces = if B::SPEC.towers { pack_towers(board) } else { pack_flat(tops) };
        // Men never move back and pieces never return, so without towers a cycle needs a king a side.
        let may_recur = B::SPEC.towers || tops.own & tops.kings != 0 && tops.other & tops.kings != 0;
        let flags = (u64::from(holder == Color::Black) * BLACK_HOLDS)
            | (u64::from(holder == tops.side) * HOLDER_MOVES)
            | (u64::from(may_recur) * MAY_RECUR);
        Key([pieces as u64, (pieces >> 64) as u64 | flags])
    }

    #[inline(always)]
    pub fn board<B: Board>(self) -> B {
        let pieces = u128::from(self.0[0]) | u128::from(self.0[1] & (MAY_RECUR - 1)) << 64;
        let mut board = B::empty(if self.holder_moves() { self.holder() } else { !self.holder() });
        if B::SPEC.towers {
            unpack_towers(pieces, &mut board)
        } else {
            unpack_flat(pieces, &mut board)
        }
        board
    }

    pub fn holder(self) -> Color {
        if self.0[1] & BLACK_HOLDS == 0 { Color::White } else { Color::Black }
    }

    pub(super) fn holder_moves(self) -> bool {
        self.0[1] & HOLDER_MOVES != 0
    }

    /// Whether play can come back to the position.
    pub(super) fn may_recur(self) -> bool {
        self.0[1] & MAY_RECUR != 0
    }

    #[inline(always)]
    pub(super) fn scrambled(self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        fold(fold(self.0[0], 0x9e37_79b9_7f4a_7c15) ^ self.0[1], 0xd1b5_4a32_d192_ed03)
    }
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

impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.scrambled());
    }
}

/// Passes on the one word that a key gives it, which is scrambled already.
#[derive(Default)]
pub(super) struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key hashes as one word");
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) type KeyMap<T> = HashMap<Key, T, BuildHasherDefault<Unchanged>>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Variant, movegen, with_variant};

    fn round_trips<B: Board>() {
        let (mut random, mut board) = (fastrand::Rng::with_seed(1), B::start());
        for _ in 0..5000 {
            for holder in [Color::White, Color::Black] {
                let key = Key::of(&board, holder);
                assert_eq!((key.board::<B>(), key.holder()), (board, holder));
            }
            board = random.choice(movegen::legal_moves(&board)).map_or_else(B::start, |mv| board.play(mv));
        }
    }

    #[test]
    fn a_key_holds_the_whole_claim() {
        Variant::ALL.iter().for_each(|&variant| with_variant!(variant, B => round_trips::<B>()));
    }
}

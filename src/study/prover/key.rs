//! A claim in 128 bits: a whole position, and the side that is said not to lose it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use crate::rules::{Board, Color, packed};

const BLACK_HOLDS: u64 = 1 << 63;
const HOLDER_MOVES: u64 = 1 << 62;
const MAY_RECUR: u64 = 1 << 61;

/// No two claims of one game share a key, so a clash can never pass for a proof. Stores keep these bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(super) [u64; 2]);

impl Key {
    #[inline(always)]
    pub fn of<B: Board>(board: &B, holder: Color) -> Key {
        let (tops, pieces) = (board.tops(), packed::pack(board));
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
        packed::unpack(pieces, if self.holder_moves() { self.holder() } else { !self.holder() })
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

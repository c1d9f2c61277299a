//! A whole position in a few bytes, which mean the same in every release. `docs/books.md` has the layout.

use crate::rules::{Board, Move, Position, Tops, Tower, bits, with_board};
#[cfg(feature = "cli")]
use crate::rules::{Color, Piece, Variant};

pub(crate) type Key = Box<[u8]>;

/// Bits in order from the highest. No board needs more than these.
#[derive(Default)]
struct Bits {
    word: u128,
    used: u32,
}

impl Bits {
    fn put(&mut self, bit: bool) {
        self.used += 1;
        self.word |= u128::from(bit) << (u128::BITS - self.used);
    }

    #[cfg(feature = "cli")]
    fn take(&mut self) -> Option<bool> {
        self.used += 1;
        Some(self.word >> u128::BITS.checked_sub(self.used)? & 1 != 0)
    }

    fn bytes(&self) -> usize {
        self.used.div_ceil(8) as usize
    }
}

pub(crate) fn of(position: &Position) -> Key {
    let (spec, mut key) = (position.variant().spec(), Vec::with_capacity(16));
    for (_, any) in position.boards() {
        let (tops, mut out): (Tops, _) = (with_board!(any, board => *board.tops()), Bits::default());
        let has_kings = spec.towers || tops.kings != 0;
        out.put(position.side() as u8 != 0);
        out.put(has_kings);
        for bit in bits(spec.geometry.squares) {
            out.put(tops.piece(bit).is_some());
            let Some(top) = tops.piece(bit) else { continue };
            let tower =
                if spec.towers { with_board!(any, board => board.tower(bit)) } else { Tower::single(top) };
            for (height, piece) in (1..).zip(tower.pieces()) {
                out.put(piece.color as u8 != 0);
                if has_kings {
                    out.put(piece.king);
                }
                if spec.towers {
                    out.put(height < tower.height());
                }
            }
        }
        key.extend(&out.word.to_be_bytes()[..out.bytes()]);
    }
    key.into()
}

/// The position that has this key, if any has.
#[cfg(feature = "cli")]
pub(crate) fn position(variant: Variant, key: &[u8]) -> Option<Position> {
    let color = |is_black| if is_black { Color::Black } else { Color::White };
    let (spec, mut rest, mut towers, mut side) = (variant.spec(), key, Vec::new(), Color::White);
    for lane in 0..variant.lanes() {
        let word = u128::from_be_bytes(std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0)));
        let mut input = Bits { word, used: 0 };
        side = color(input.take()?);
        let has_kings = input.take()?;
        for bit in bits(spec.geometry.squares) {
            let (mut tower, mut goes_on) = (Tower::EMPTY, input.take()?);
            while goes_on && tower.height() < Tower::MAX_HEIGHT {
                let piece = Piece { color: color(input.take()?), king: has_kings && input.take()? };
                (tower, goes_on) = (tower.on(Tower::single(piece)), spec.towers && input.take()?);
            }
            towers.extend(tower.top().map(|_| (spec.geometry.square(bit).in_lane(lane), tower)));
        }
        rest = rest.get(input.bytes()..)?;
    }
    Position::from_towers(variant, side, &towers).ok().filter(|position| *of(position) == *key)
}

/// The legal moves in the order that books keep: that of the keys which they lead to.
pub(crate) fn options(position: &Position) -> Vec<(Move, Key)> {
    let mut options: Vec<_> = position.moves().into_iter().map(|mv| (mv, of(&position.play(&mv)))).collect();
    options.sort_by(|a, b| a.1.cmp(&b.1));
    options
}

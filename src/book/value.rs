//! What a book holds a move or a position to be worth.

use std::ops::{Neg, RangeInclusive};

use crate::search::{Chances, Verdict};
use crate::tables::Wdl;

const WHOLE: u16 = 1000;
/// In hundredths of a man: a certain win without a length, and the end of the game.
const CERTAIN_WIN: i16 = 9000;
const END: i16 = 10_000;
pub(super) const SCORES: RangeInclusive<i16> = -END..=END;
/// Scores above this count the plies to the end of the game.
const COUNTED_WIN: i16 = 9500;

/// The results that proofs leave possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bounds {
    pub least: Wdl,
    pub most: Wdl,
}

impl Bounds {
    pub const OPEN: Bounds = Bounds { least: Wdl::Loss, most: Wdl::Win };

    pub fn result(self) -> Option<Wdl> {
        (self.least == self.most).then_some(self.least)
    }

    /// A search heeds the move counts and a store of proofs does not, so they can disagree. What was
    /// known first then stays.
    pub fn and(self, other: Bounds) -> Bounds {
        let both = Bounds { least: self.least.max(other.least), most: self.most.min(other.most) };
        if both.least <= both.most { both } else { self }
    }
}

impl Neg for Bounds {
    type Output = Bounds;

    fn neg(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }
}

/// It keeps its own chances, so a book's verdicts do not depend on the network that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    /// In hundredths of a man.
    pub score: i16,
    /// The chances in a thousand.
    win: u16,
    loss: u16,
    pub bounds: Bounds,
}

impl Value {
    /// That of play which never ends.
    pub const LEVEL: Value = Value { score: 0, win: 0, loss: 0, bounds: Bounds::OPEN };
    pub const BYTES: usize = 5;

    #[cfg(any(test, feature = "cli"))]
    pub fn estimated(score: i32, [win, _, loss]: [u32; 3]) -> Value {
        let score = score.clamp((-END).into(), END.into()) as i16;
        Value { score, win: win as u16, loss: loss as u16, bounds: Bounds::OPEN }
    }

    /// Better values have a greater one.
    pub fn rank(self) -> (i16, i16) {
        (self.win as i16 - self.loss as i16, self.score)
    }

    fn chances(self) -> Chances {
        [self.win, WHOLE - self.win - self.loss, self.loss].map(u32::from).into()
    }

    pub fn verdict(self) -> Option<Wdl> {
        self.chances().verdict()
    }

    /// Whether it is nearly sure not to lose, be it a draw or a win.
    pub fn holds(self) -> bool {
        let as_draw = Value { win: 0, ..self };
        self.bounds.least > Wdl::Loss || as_draw.verdict() == Some(Wdl::Draw)
    }

    pub fn is_proved(self) -> bool {
        self.bounds.result().is_some()
    }

    /// The chance that the likeliest result is not the true one.
    #[cfg(feature = "cli")]
    pub fn doubt(self) -> f32 {
        1.0 - self.chances().of(self.chances().likeliest())
    }

    /// The chance that choosing this in place of `best` changes the result.
    #[cfg(feature = "cli")]
    pub fn regret(self, best: Value) -> f32 {
        (f32::from(best.rank().0 - self.rank().0) / f32::from(WHOLE)).clamp(0.0, 1.0)
    }

    /// The value once more is proved. A better value never becomes the worse one.
    pub fn within(self, bounds: Bounds) -> Value {
        let bounds = self.bounds.and(bounds);
        if let Some(result) = bounds.result() {
            let sign = result.sign() as i16;
            let score = sign * if sign * self.score > COUNTED_WIN { self.score.abs() } else { CERTAIN_WIN };
            let [win, loss] = [Wdl::Win, Wdl::Loss].map(|end| WHOLE * u16::from(end == result));
            return Value { score, win, loss, bounds };
        }
        let level = Value::LEVEL.rank();
        let is_ruled_out = bounds.least == Wdl::Draw && self.rank() < level
            || bounds.most == Wdl::Draw && self.rank() > level;
        Value { bounds, ..if is_ruled_out { Value::LEVEL } else { self } }
    }

    /// The value of the move that leads to a position of this value.
    #[cfg(feature = "cli")]
    pub fn one_ply_up(self) -> Value {
        let longer = if self.score.abs() > COUNTED_WIN + 1 { self.score.signum() } else { 0 };
        Value { score: longer - self.score, win: self.loss, loss: self.win, bounds: -self.bounds }
    }

    /// The value of a choice among moves, of which there must be one.
    pub fn of_choice(values: impl Iterator<Item = Value>) -> Value {
        let better = |a: Value, b: Value| Value {
            bounds: Bounds {
                least: a.bounds.least.max(b.bounds.least),
                most: a.bounds.most.max(b.bounds.most),
            },
            ..if b.rank() > a.rank() { b } else { a }
        };
        values.reduce(better).map_or(Value::LEVEL, |best| best.within(Bounds::OPEN))
    }

    #[cfg(any(test, feature = "cli"))]
    pub fn to_bytes(self) -> [u8; Value::BYTES] {
        let Bounds { least, most } = self.bounds;
        let rest =
            u32::from(self.win) | u32::from(self.loss) << 10 | (least as u32) << 20 | (most as u32) << 22;
        let ([a, b], [c, d, e, _]) = (self.score.to_le_bytes(), rest.to_le_bytes());
        [a, b, c, d, e]
    }

    pub fn from_bytes([a, b, c, d, e]: [u8; Value::BYTES]) -> Option<Value> {
        let (score, rest) = (i16::from_le_bytes([a, b]), u32::from_le_bytes([c, d, e, 0]));
        let [win, loss] = [0, 10].map(|shift| (rest >> shift & 1023) as u16);
        let bounds = Bounds { least: result_of(rest >> 20 & 3)?, most: result_of(rest >> 22)? };
        let is_valid = SCORES.contains(&score) && win + loss <= WHOLE && bounds.least <= bounds.most;
        is_valid.then(|| Value { score, win, loss, bounds }.within(Bounds::OPEN))
    }
}

pub(super) fn result_of(code: u32) -> Option<Wdl> {
    [Wdl::Loss, Wdl::Draw, Wdl::Win].get(code as usize).copied()
}

/// A book's score as people read it.
pub(crate) fn shown(score: i32) -> Verdict {
    let plies = i64::from(END) - i64::from(score).abs();
    if (1..i64::from(END - COUNTED_WIN)).contains(&plies) {
        Verdict::Ends(score.signum() * plies as i32)
    } else {
        Verdict::Hundredths(score)
    }
}

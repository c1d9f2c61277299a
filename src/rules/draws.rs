//! The move-count draws of FMJD-64 articles 7.2.4 to 7.2.8.

use std::hint::select_unpredictable;

use super::board::{Board, BoardMove, Tops};
use super::movegen;
use super::outcome::Reason;

/// Which draw rules end a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRules {
    /// Repetition and the variant's move counts.
    #[default]
    Fmjd,
    /// Repetition alone, for studies.
    Repetition,
    /// Repetition and the move counts as lidraughts.org applies them: one at a time, and only while
    /// both sides have a king. So with four to seven pieces, 15 moves of kings alone do not draw.
    Lidraughts,
}

impl DrawRules {
    pub(crate) const ALL: [DrawRules; 3] = [DrawRules::Fmjd, DrawRules::Repetition, DrawRules::Lidraughts];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            DrawRules::Fmjd => "fmjd",
            DrawRules::Repetition => "repetition",
            DrawRules::Lidraughts => "lidraughts",
        }
    }
}

/// No count draws in fewer plies than this; it is also the limit of article 7.2.7.
pub(crate) const SHORTEST_COUNT: u16 = 10;

/// The running counts, in plies. A capture or a crowning restarts them all.
///
/// They are 16 bits each of one word, so that a step advances them together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MoveCounts(u64);

impl MoveCounts {
    const KINGS: u64 = 0xffff;
    const MATERIAL: u64 = 0xffff << 16;
    const DIAGONAL: u64 = 0xffff << 32;
    const ONE_EACH: u64 = 1 | 1 << 16 | 1 << 32;

    #[cfg(test)]
    pub fn with_material_plies(plies: u16) -> MoveCounts {
        MoveCounts(u64::from(plies) << 16)
    }

    /// Since a man moved; no earlier position can come again without a capture.
    #[inline(always)]
    fn king_plies(self) -> u16 {
        self.0 as u16
    }

    /// Since the material changed.
    #[inline(always)]
    pub fn material_plies(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// For which a lone king has had the long diagonal to itself against three pieces.
    #[inline(always)]
    fn diagonal_plies(self) -> u16 {
        (self.0 >> 32) as u16
    }

    /// The counts once `mv` has led from `before` to `after`.
    #[inline(always)]
    pub fn after<B: Board>(self, before: &B, mv: B::Move, after: &B) -> MoveCounts {
        if mv.is_capture() {
            MoveCounts::default()
        } else {
            self.after_step::<B>(before.tops(), after.tops())
        }
    }

    /// The counts once a step has led from `before` to `after`.
    #[inline(always)]
    pub fn after_step<B: Board>(self, before: &Tops, after: &Tops) -> MoveCounts {
        let (king_left, king_came) = (before.kings & !after.kings != 0, after.kings & !before.kings != 0);
        let mut kept = select_unpredictable(king_left, Self::KINGS | Self::MATERIAL, Self::MATERIAL);
        if B::SPEC.diagonal_draw
            && before.occupied().count_ones() == 4
            && keeps_diagonal::<B>(*before, *after)
        {
            kept |= Self::DIAGONAL;
        }
        MoveCounts(select_unpredictable(king_came & !king_left, 0, (self.0 + Self::ONE_EACH) & kept))
    }

    /// The same counts, as far as any rule can tell, with room for a long line more. A game that
    /// goes on for ever must pass its counts through here after each move.
    pub fn capped(self) -> MoveCounts {
        MoveCounts(self.0 - (self.0 >> 14 & Self::ONE_EACH))
    }

    /// How many plies back the position with these counts can have stood before. Towers lose no
    /// pieces and carry men backwards, so there a position can come back even after captures.
    #[inline(always)]
    pub fn reversible_plies<B: Board>(self) -> usize {
        if B::SPEC.towers { usize::MAX } else { self.king_plies().into() }
    }

    /// One test for what holds in most positions: no count is near, and too few kings have moved
    /// for a flat position to have stood before.
    #[inline(always)]
    pub fn are_young(self) -> bool {
        self.0 & !(3 | 7 << 16 | Self::DIAGONAL) == 0
    }

    /// Whether no count can run out within `plies`; a quick test that may miss a case.
    #[inline(always)]
    pub fn surely_outlast(self, plies: u16, tops: &Tops) -> bool {
        // Only with four pieces or fewer is any count shorter than that of article 7.2.4.
        (tops.occupied().count_ones() > 4) & (self.material_plies() + plies < 29)
    }

    /// Whether the counts are high enough that any of them might draw.
    #[inline(always)]
    pub fn may_draw(self) -> bool {
        self.material_plies() >= SHORTEST_COUNT
    }

    /// The count that draws `board`, if one does.
    #[inline(always)]
    pub fn draw<B: Board>(self, board: &B, rules: DrawRules) -> Option<Reason> {
        if !self.may_draw() || board.tops().kings == 0 {
            return None;
        }
        let expired = self.running::<B>(board.tops(), rules).into_iter().find(|&(left, _)| left == 0)?;
        (movegen::has_step(board) && !movegen::has_capture(board)).then_some(expired.1)
    }

    /// The plies until the nearest count runs out, if nothing restarts it.
    #[inline(always)]
    pub fn plies_left<B: Board>(self, tops: &Tops, rules: DrawRules) -> u16 {
        let [diagonal, material, kings] = self.running::<B>(tops, rules).map(|(left, _)| left);
        diagonal.min(material).min(kings)
    }

    /// The plies left on the counts of the diagonal, the material and the king moves, which are
    /// `u16::MAX` where a count does not apply.
    #[inline(always)]
    fn running<B: Board>(self, tops: &Tops, rules: DrawRules) -> [(u16, Reason); 3] {
        let left = |applies: bool, limit: u16, count: u16| {
            if applies && rules != DrawRules::Repetition { limit.saturating_sub(count) } else { u16::MAX }
        };
        let one_at_a_time = rules == DrawRules::Lidraughts && B::SPEC.material_draws;
        let material = if one_at_a_time { lidraughts_limit::<B>(tops) } else { material_limit::<B>(tops) };
        let counts_kings = !one_at_a_time || material.is_none() && both_have_kings(tops);
        let (limit, reason) = material.unwrap_or((0, Reason::UnchangedMaterial));
        [
            (left(holds_diagonal::<B>(tops), SHORTEST_COUNT, self.diagonal_plies()), Reason::LongDiagonal),
            (left(material.is_some(), limit, self.material_plies()), reason),
            (left(counts_kings, B::SPEC.king_plies, self.king_plies()), Reason::KingMoves),
        ]
    }
}

#[inline(always)]
pub(crate) fn both_have_kings(tops: &Tops) -> bool {
    tops.own & tops.kings != 0 && tops.other & tops.kings != 0
}

#[inline(always)]
fn is_lone_king(pieces: u64, kings: u64) -> bool {
    pieces & kings != 0 && pieces & (pieces - 1) == 0
}

/// The pieces that face a lone king, with that king, if they include a king themselves.
#[inline(always)]
fn against_lone_king(tops: &Tops) -> Option<(u64, u64)> {
    [(tops.own, tops.other), (tops.other, tops.own)]
        .into_iter()
        .find(|&(strong, weak)| is_lone_king(weak, tops.kings) && strong & tops.kings != 0)
}

/// Out of line, so that the search's loops do not prepare for so rare a case.
#[cold]
#[inline(never)]
fn keeps_diagonal<B: Board>(before: Tops, after: Tops) -> bool {
    holds_diagonal::<B>(&before) && holds_diagonal::<B>(&after)
}

/// The condition of article 7.2.7.
#[inline(always)]
fn holds_diagonal<B: Board>(tops: &Tops) -> bool {
    let diagonal = B::SPEC.geometry.long_diagonal;
    B::SPEC.diagonal_draw
        && tops.occupied().count_ones() == 4
        && against_lone_king(tops).is_some_and(|(_, weak)| tops.occupied() & diagonal == weak)
}

/// After how many plies with this material a position with this side to move is drawn.
#[inline(always)]
fn material_limit<B: Board>(tops: &Tops) -> Option<(u16, Reason)> {
    if !B::SPEC.material_draws || !both_have_kings(tops) {
        return None;
    }
    match against_lone_king(tops) {
        Some((strong, _)) if strong.count_ones() <= 2 => Some((SHORTEST_COUNT, Reason::TwoAgainstKing)),
        // The kings' 15th move is ply 29 if they moved first with this material, else ply 30.
        Some((strong, weak)) if (strong & tops.kings).count_ones() >= 3 => {
            Some((if weak == tops.own { 29 } else { 30 }, Reason::ThreeKings))
        }
        _ => unchanged_material_limit(tops),
    }
}

/// lidraughts gives 30 plies whoever moved first, and only to kings without men or to three pieces
/// whose opponent holds the long diagonal.
#[inline(always)]
fn lidraughts_limit<B: Board>(tops: &Tops) -> Option<(u16, Reason)> {
    match against_lone_king(tops) {
        Some((strong, _)) if strong.count_ones() <= 2 => Some((SHORTEST_COUNT, Reason::TwoAgainstKing)),
        Some((strong, _)) if strong & !tops.kings == 0 => Some((30, Reason::ThreeKings)),
        Some(_) if holds_diagonal::<B>(tops) => Some((30, Reason::LongDiagonal)),
        _ => unchanged_material_limit(tops).filter(|_| both_have_kings(tops)),
    }
}

/// Article 7.2.6.
#[inline(always)]
fn unchanged_material_limit(tops: &Tops) -> Option<(u16, Reason)> {
    match tops.occupied().count_ones() {
        4..=5 => Some((60, Reason::UnchangedMaterial)),
        6..=7 => Some((120, Reason::UnchangedMaterial)),
        _ => None,
    }
}

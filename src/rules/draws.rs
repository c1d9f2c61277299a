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
    /// Repetition and the move counts as lidraughts.org applies them: one at a time, only while both
    /// sides have a king, and even when a capture is due. Against a lone king some run on through
    /// a crowning.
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
/// lidraughts' limit for three pieces or more against a lone king.
const LONE_KING_COUNT: u16 = 30;

/// The running counts, in plies. A capture or a crowning restarts them all.
///
/// They are 16 bits each of one word, so that a step advances them together. The last two bytes
/// hold what lidraughts remembers beyond them, which is nothing with more than four pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MoveCounts(u64);

impl MoveCounts {
    const KINGS: u64 = 0xffff;
    const MATERIAL: u64 = 0xffff << 16;
    const DIAGONAL: u64 = 0xffff << 32;
    const ONE_EACH: u64 = 1 | 1 << 16 | 1 << 32;
    const FEW_PIECES: u32 = 4;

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

    /// The plies before the last change of material that lidraughts goes on counting.
    #[inline(always)]
    fn carried_plies(self) -> u16 {
        (self.0 >> 48) as u16 & 0xff
    }

    /// The plies on lidraughts' count of material.
    #[inline(always)]
    fn lidraughts_plies(self) -> u16 {
        self.material_plies() + self.carried_plies()
    }

    /// The plies, in a row or not, that have ended with the condition of article 7.2.7.
    #[inline(always)]
    fn diagonal_total(self) -> u16 {
        (self.0 >> 56) as u16
    }

    /// Whether the counts of these rules have just restarted.
    #[inline(always)]
    pub fn are_fresh(self, rules: DrawRules) -> bool {
        let is_carried = self.carried_plies() > 0 || self.diagonal_total() > 1;
        self.material_plies() == 0 && !(rules == DrawRules::Lidraughts && is_carried)
    }

    /// Whether, with four pieces, lidraughts lets `plies` more be played if the lone king spends the
    /// last two on the long diagonal. In the tables' wins it is never there for longer.
    pub fn outlast_diagonal(self, plies: u16) -> bool {
        self.lidraughts_plies() + plies < LONE_KING_COUNT && self.diagonal_total() + 2 < SHORTEST_COUNT
    }

    /// The counts once `mv` has led from `before` to `after`.
    #[inline(always)]
    pub fn after<B: Board>(self, before: &B, mv: B::Move, after: &B) -> MoveCounts {
        if !mv.is_capture() {
            self.after_step::<B>(before.tops(), after.tops())
        } else if B::SPEC.material_draws && after.tops().occupied().count_ones() <= Self::FEW_PIECES {
            self.with_few_pieces::<B>(*before.tops(), *after.tops())
        } else {
            MoveCounts::default()
        }
    }

    /// The counts once a step has led from `before` to `after`.
    #[inline(always)]
    pub fn after_step<B: Board>(self, before: &Tops, after: &Tops) -> MoveCounts {
        if B::SPEC.material_draws && before.occupied().count_ones() <= Self::FEW_PIECES {
            return self.with_few_pieces::<B>(*before, *after);
        }
        self.advanced(before, after, Self::MATERIAL)
    }

    /// After a step that keeps the counts in `kept`, and that of king moves if it was one.
    #[inline(always)]
    fn advanced(self, before: &Tops, after: &Tops, kept: u64) -> MoveCounts {
        let (king_left, king_came) = (before.kings & !after.kings != 0, after.kings & !before.kings != 0);
        let kept = select_unpredictable(king_left, Self::KINGS | kept, kept);
        MoveCounts(select_unpredictable(king_came & !king_left, 0, (self.0 + Self::ONE_EACH) & kept))
    }

    /// After any move. It is out of line, so that the search's loops do not prepare for so rare a case.
    #[cold]
    #[inline(never)]
    fn with_few_pieces<B: Board>(self, before: Tops, after: Tops) -> MoveCounts {
        let (pieces, holds) = (before.occupied().count_ones(), holds_diagonal::<B>(&after));
        let captured = after.occupied().count_ones() < pieces;
        let diagonal = if holds && holds_diagonal::<B>(&before) { Self::DIAGONAL } else { 0 };
        let counts = if captured {
            MoveCounts::default()
        } else {
            self.advanced(&before, &after, Self::MATERIAL | diagonal)
        };
        if !both_have_kings(&after) {
            return counts;
        }
        let runs_on = both_have_kings(&before) && (pieces <= 3 || holds && !captured);
        let carried = match counts.material_plies() {
            0 if runs_on => (self.lidraughts_plies() + 1).min(LONE_KING_COUNT),
            0 => 0,
            _ => self.carried_plies(),
        };
        let total = if captured { 0 } else { self.diagonal_total() } + u16::from(holds);
        MoveCounts(counts.0 | u64::from(carried) << 48 | u64::from(total.min(SHORTEST_COUNT)) << 56)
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
        self.lidraughts_plies() >= SHORTEST_COUNT
    }

    /// The count that draws `board`, if one does.
    #[inline(always)]
    pub fn draw<B: Board>(self, board: &B, rules: DrawRules) -> Option<Reason> {
        if !self.may_draw() || board.tops().kings == 0 {
            return None;
        }
        let expired = self.running::<B>(board.tops(), rules).into_iter().find(|&(left, _)| left == 0)?;
        let ends =
            if movegen::has_capture(board) { is_lidraughts::<B>(rules) } else { movegen::has_step(board) };
        ends.then_some(expired.1)
    }

    /// The plies until the nearest count runs out, if nothing restarts it.
    #[inline(always)]
    pub fn plies_left<B: Board>(self, tops: &Tops, rules: DrawRules) -> u16 {
        let [diagonal, material, kings] = self.running::<B>(tops, rules).map(|(left, _)| left);
        diagonal.min(material).min(kings)
    }

    /// The count that would run out first, if any applies.
    pub fn nearest<B: Board>(self, board: &B, rules: DrawRules) -> Option<Reason> {
        let nearest = self.running::<B>(board.tops(), rules).into_iter().min_by_key(|&(left, _)| left)?;
        (nearest.0 < u16::MAX && both_have_kings(board.tops())).then_some(nearest.1)
    }

    /// The plies left on the counts of the diagonal, the material and the king moves, which are
    /// `u16::MAX` where a count does not apply.
    #[inline(always)]
    fn running<B: Board>(self, tops: &Tops, rules: DrawRules) -> [(u16, Reason); 3] {
        let left = |applies: bool, limit: u16, count: u16| {
            if applies && rules != DrawRules::Repetition { limit.saturating_sub(count) } else { u16::MAX }
        };
        let one_at_a_time = is_lidraughts::<B>(rules);
        let (diagonal_plies, material_plies) = if one_at_a_time {
            (self.diagonal_total().min(self.lidraughts_plies()), self.lidraughts_plies())
        } else {
            (self.diagonal_plies(), self.material_plies())
        };
        let material = if one_at_a_time { lidraughts_limit::<B>(tops) } else { material_limit::<B>(tops) };
        let counts_kings = !one_at_a_time || material.is_none() && both_have_kings(tops);
        let (limit, reason) = material.unwrap_or((0, Reason::UnchangedMaterial));
        [
            (left(holds_diagonal::<B>(tops), SHORTEST_COUNT, diagonal_plies), Reason::LongDiagonal),
            (left(material.is_some(), limit, material_plies), reason),
            (left(counts_kings, B::SPEC.king_plies, self.king_plies()), Reason::KingMoves),
        ]
    }
}

/// The games without counts of material keep their own draws under every setting.
#[inline(always)]
pub(crate) fn is_lidraughts<B: Board>(rules: DrawRules) -> bool {
    rules == DrawRules::Lidraughts && B::SPEC.material_draws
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
        Some((strong, _)) if strong & !tops.kings == 0 => Some((LONE_KING_COUNT, Reason::ThreeKings)),
        Some(_) if holds_diagonal::<B>(tops) => Some((LONE_KING_COUNT, Reason::LongDiagonal)),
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

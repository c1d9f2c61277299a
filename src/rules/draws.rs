//! The move-count draws of FMJD-64 articles 7.2.4 to 7.2.8.

use super::{Board, BoardMove, Reason, Tops, movegen};

/// Which draw rules end a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawRules {
    /// Repetition and the variant's move counts.
    #[default]
    Fmjd,
    /// Repetition alone, for studies.
    Repetition,
}

impl DrawRules {
    pub(crate) const ALL: [DrawRules; 2] = [DrawRules::Fmjd, DrawRules::Repetition];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            DrawRules::Fmjd => "fmjd",
            DrawRules::Repetition => "repetition",
        }
    }
}

/// No count draws in fewer plies than this.
const SHORTEST_COUNT: u16 = 10;

/// The running counts, in plies. A capture or a crowning restarts them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveCounts {
    /// Since a man moved; no earlier position can come again without a capture.
    pub king_plies: u16,
    /// Since the material changed.
    pub material_plies: u16,
    /// For which a lone king has had the long diagonal to itself against three pieces.
    pub diagonal_plies: u16,
}

impl MoveCounts {
    /// The counts once `mv` has led from `before` to `after`.
    #[inline(always)]
    pub fn after<B: Board>(self, before: &B, mv: B::Move, after: &B) -> MoveCounts {
        if mv.is_capture() || mv.crowns() {
            return MoveCounts::default();
        }
        let king_moved = before.tops().kings >> mv.from() & 1 != 0;
        let held = holds_diagonal::<B>(before.tops()) && holds_diagonal::<B>(after.tops());
        MoveCounts {
            king_plies: if king_moved { self.king_plies.saturating_add(1) } else { 0 },
            material_plies: self.material_plies.saturating_add(1),
            diagonal_plies: if held { self.diagonal_plies.saturating_add(1) } else { 0 },
        }
    }

    /// The count that draws `board`, if one does.
    #[inline(always)]
    pub fn draw<B: Board>(self, board: &B) -> Option<Reason> {
        if self.material_plies < SHORTEST_COUNT || board.tops().kings == 0 {
            return None;
        }
        self.expired::<B>(board.tops()).filter(|_| movegen::has_step(board) && !movegen::has_capture(board))
    }

    /// The plies until the nearest count runs out, if nothing restarts it.
    pub fn plies_left<B: Board>(self, board: &B) -> u16 {
        let tops = board.tops();
        let material = material_limit::<B>(tops)
            .map_or(u16::MAX, |(plies, _)| plies.saturating_sub(self.material_plies));
        let diagonal = if holds_diagonal::<B>(tops) {
            SHORTEST_COUNT.saturating_sub(self.diagonal_plies)
        } else {
            u16::MAX
        };
        B::SPEC.king_plies.saturating_sub(self.king_plies).min(material).min(diagonal)
    }

    fn expired<B: Board>(self, tops: &Tops) -> Option<Reason> {
        if self.diagonal_plies >= SHORTEST_COUNT {
            return Some(Reason::LongDiagonal);
        }
        material_limit::<B>(tops)
            .filter(|&(plies, _)| self.material_plies >= plies)
            .map(|(_, reason)| reason)
            .or((self.king_plies >= B::SPEC.king_plies).then_some(Reason::KingMoves))
    }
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
pub(crate) fn holds_diagonal<B: Board>(tops: &Tops) -> bool {
    let diagonal = B::SPEC.geometry.long_diagonal;
    B::SPEC.diagonal_draw
        && tops.kings & diagonal != 0
        && against_lone_king(tops)
            .is_some_and(|(strong, weak)| tops.occupied() & diagonal == weak && strong.count_ones() == 3)
}

/// After how many plies with this material a position with this side to move is drawn.
pub(crate) fn material_limit<B: Board>(tops: &Tops) -> Option<(u16, Reason)> {
    if !B::SPEC.material_draws || tops.own & tops.kings == 0 || tops.other & tops.kings == 0 {
        return None;
    }
    match against_lone_king(tops) {
        Some((strong, _)) if strong.count_ones() <= 2 => {
            return Some((SHORTEST_COUNT, Reason::TwoAgainstKing));
        }
        // The kings' 15th move is ply 29 if they moved first with this material, else ply 30.
        Some((strong, weak)) if (strong & tops.kings).count_ones() >= 3 => {
            return Some((if weak == tops.own { 29 } else { 30 }, Reason::ThreeKings));
        }
        _ => {}
    }
    match tops.occupied().count_ones() {
        4..=5 => Some((60, Reason::UnchangedMaterial)),
        6..=7 => Some((120, Reason::UnchangedMaterial)),
        _ => None,
    }
}

//! The kind of an exercise and its theme, read from the solution.

use crate::rules::{Color, Crowning, Move, Position, Route, Square};
use crate::study::lines::{piece_count, shot_length};
use crate::study::plain::army;
use crate::tables::Wdl;

/// With this many pieces a position is an ending, whatever came before it.
const ENDING_PIECES: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A win in which every reply is a capture.
    Shot,
    /// Any other win that the opponent's last move has allowed.
    Punish,
    /// The only move that draws.
    Save,
    Ending,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Shot, Kind::Punish, Kind::Save, Kind::Ending];

    pub fn code(self) -> &'static str {
        ["shot", "punish", "save", "ending"][self as usize]
    }

    pub(super) fn of(start: &Position, solution: &[Move], goal: Wdl, follows_mistake: bool) -> Kind {
        match goal {
            Wdl::Draw => Kind::Save,
            _ if shot_length(solution).is_some() => Kind::Shot,
            _ if follows_mistake && piece_count(start) > ENDING_PIECES => Kind::Punish,
            _ => Kind::Ending,
        }
    }
}

/// The most telling come first. `docs/exercises.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Theme {
    TurkishStroke,
    Blocking,
    KingTrap,
    Breakthrough,
    Combination,
    Opposition,
    Fork,
    LongDiagonal,
    Sacrifice,
    Zugzwang,
    Exchange,
    Attack,
    Crowning,
    QuietMove,
}

impl Theme {
    pub const ALL: [Theme; 14] = [
        Theme::TurkishStroke,
        Theme::Blocking,
        Theme::KingTrap,
        Theme::Breakthrough,
        Theme::Combination,
        Theme::Opposition,
        Theme::Fork,
        Theme::LongDiagonal,
        Theme::Sacrifice,
        Theme::Zugzwang,
        Theme::Exchange,
        Theme::Attack,
        Theme::Crowning,
        Theme::QuietMove,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Theme::TurkishStroke => "turkish-stroke",
            Theme::Blocking => "blocking",
            Theme::KingTrap => "king-trap",
            Theme::Breakthrough => "breakthrough",
            Theme::Combination => "combination",
            Theme::Opposition => "opposition",
            Theme::Fork => "fork",
            Theme::LongDiagonal => "long-diagonal",
            Theme::Sacrifice => "sacrifice",
            Theme::Zugzwang => "zugzwang",
            Theme::Exchange => "exchange",
            Theme::Attack => "attack",
            Theme::Crowning => "crowning",
            Theme::QuietMove => "quiet-move",
        }
    }

    pub fn from_code(code: &str) -> Option<Theme> {
        Theme::ALL.into_iter().find(|theme| theme.code().eq_ignore_ascii_case(code))
    }

    /// The first that the solution shows.
    pub(super) fn of(start: &Position, moves: &[Move], goal: Wdl) -> Theme {
        let mut positions = vec![*start];
        moves.iter().for_each(|mv| positions.push(positions[positions.len() - 1].play(mv)));
        let play = Play { side: start.side(), goal, moves, positions };
        Theme::ALL.into_iter().find(|&theme| play.shows(theme)).unwrap_or(Theme::QuietMove)
    }
}

struct Play<'a> {
    side: Color,
    goal: Wdl,
    moves: &'a [Move],
    /// Before each move, and after the last.
    positions: Vec<Position>,
}

impl Play<'_> {
    fn shows(&self, theme: Theme) -> bool {
        let own = || (0..self.moves.len()).step_by(2);
        let replies = || (1..self.moves.len()).step_by(2);
        let end = &self.positions[self.moves.len()];
        // Where the aim is to lose pieces, only the themes that say nothing of gain make sense.
        let gains = !end.variant().spec().giveaway;
        match theme {
            Theme::TurkishStroke => replies().any(|ply| self.is_turkish(ply)),
            Theme::Blocking => end.moves().is_empty() && army(end, end.side()) != (0, 0),
            Theme::Combination if !gains => replies().take(2).filter(|&ply| self.takes(ply) > 0).count() == 2,
            Theme::Sacrifice if !gains => self.takes(1) > 0,
            _ if !gains => false,
            Theme::KingTrap => own().any(|ply| self.takes_king(ply)),
            Theme::Breakthrough => self.is_breakthrough(),
            Theme::Combination => shot_length(self.moves).is_some(),
            Theme::Opposition => replies().any(|ply| self.is_opposition(ply)),
            Theme::Fork => own().any(|ply| self.is_fork(ply)),
            Theme::LongDiagonal => self.goal == Wdl::Draw && self.holds_long_diagonal(end),
            Theme::Sacrifice => own().any(|ply| self.is_sacrifice(ply)),
            Theme::Zugzwang => self.goal == Wdl::Win && replies().any(|ply| self.is_zugzwang(ply)),
            Theme::Exchange => self.takes(1) > 0 && self.takes(2) > 0,
            Theme::Attack => !threats(&self.positions[1]).is_empty(),
            Theme::Crowning => own().any(|ply| self.moves[ply].route().crowns()),
            Theme::QuietMove => true,
        }
    }

    fn takes(&self, ply: usize) -> usize {
        self.moves.get(ply).map_or(0, |mv| mv.route().victims().len())
    }

    fn takes_king(&self, ply: usize) -> bool {
        let is_king = |&square: &Square| self.positions[ply].piece_at(square).is_some_and(|piece| piece.king);
        self.moves[ply].route().victims().iter().any(is_king)
    }

    /// The reply stops only because the pieces that it has jumped are still there, and is taken.
    fn is_turkish(&self, ply: usize) -> bool {
        let (route, after) = (self.moves[ply].route(), &self.positions[ply + 1]);
        let stops_to_crown = route.crowns() && after.variant().spec().crowning != Crowning::Continues;
        route.victims().len() > 1
            && !stops_to_crown
            && !after.variant().spec().towers
            && threats(after).iter().any(|next| next.start() == route.end())
            && self.moves.get(ply + 1).is_some_and(|next| next.route().victims().contains(&route.end()))
    }

    /// Pieces are offered, with no gain in numbers, for the first king of the game.
    fn is_breakthrough(&self) -> bool {
        let Some(ply) = self.moves.iter().position(|mv| mv.route().crowns()) else { return false };
        let [taken, given] =
            [0, 1].map(|from| (from..=ply).step_by(2).map(|it| self.takes(it)).sum::<usize>());
        let offers = (0..ply).step_by(2).any(|it| self.takes(it) == 0 && self.takes(it + 1) > 0);
        let is_forcing = given > taken || shot_length(self.moves).is_some();
        ply % 2 == 0 && army(&self.positions[0], self.side).1 == 0 && offers && given >= taken && is_forcing
    }

    /// Every move of the defender's gives something up, though nothing was attacked.
    fn is_zugzwang(&self, ply: usize) -> bool {
        let position = &self.positions[ply];
        let gives = |mv: &Move| !mv.is_capture() && position.play(mv).has_capture();
        position.moves().iter().all(gives) && threats(position).is_empty()
    }

    fn is_opposition(&self, ply: usize) -> bool {
        let [own, other] = [self.side, !self.side].map(|side| army(&self.positions[ply], side));
        self.goal == Wdl::Win && own == other && matches!(own, (1 | 2, 0)) && self.is_zugzwang(ply)
    }

    /// One piece attacks two ways, and takes next.
    fn is_fork(&self, ply: usize) -> bool {
        let (end, mut ways) = (self.moves[ply].route().end(), threats(&self.positions[ply + 1]));
        ways.retain(|way| way.start() == end);
        ways.iter().any(|way| way.victims()[0] != ways[0].victims()[0])
            && [self.takes(ply), self.takes(ply + 1)] == [0, 0]
            && self.takes(ply + 2) > 0
    }

    /// A piece is offered and not taken back at once.
    fn is_sacrifice(&self, ply: usize) -> bool {
        let was_threatened = !threats(&self.positions[ply]).is_empty();
        self.takes(ply) == 0 && self.takes(ply + 1) > 0 && self.takes(ply + 2) == 0 && !was_threatened
    }

    fn holds_long_diagonal(&self, end: &Position) -> bool {
        let geometry = &end.variant().spec().geometry;
        let is_on_it = |square| geometry.long_diagonal >> geometry.bit(square) & 1 != 0;
        let (men, kings) = army(end, !self.side);
        let is_own = |square| end.piece_at(square).is_some_and(|piece| piece.color == self.side);
        army(end, self.side) == (0, 1)
            && men + kings >= 3
            && end.towers().any(|(square, _)| is_own(square) && is_on_it(square))
    }
}

/// The captures that the side which has just moved would have, were it to move again.
fn threats(position: &Position) -> Vec<Route> {
    let towers: Vec<_> = position.towers().collect();
    let passed = Position::from_towers(position.variant(), !position.side(), &towers);
    passed.iter().flat_map(Position::moves).filter(Move::is_capture).map(|mv| *mv.route()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, Variant};

    #[test]
    fn each_theme_is_known_by_its_moves() {
        let examples = [
            ("W:Wb2,d4,f2,f4:BKa5", "b2-c3 a5:e1:g3:e5 d4:f6"),
            ("W:WKd4:Bh2", "d4-g1"),
            ("W:Wc3,Kg3,h6:BKf6,h8", "g3-h4 f6:a1 h4-f6 a1:g7 h6:f8"),
            ("W:Wa3,c3,f4,h4:Bc5,d6,g7,f8", "c3-d4 c5:e3:g5 h4:f6:h8"),
            ("W:Wa1,e1,g1,c3,f4:Bc5,g5,h6,d8,f8", "e1-f2 g5:e3 f2:d4:b6"),
            ("W:Wd2:Be5", "d2-e3 e5-d4 e3:c5"),
            ("B:Wd2,b4,f4:Bd4,d6,h6", "d4-c3 b4-a5 c3:e1"),
            ("W:Wg7:Bh6,h4,a5", "g7-h8 h6-g5 h8-a1"),
            ("W:Wf4,e3:Bh4,h6", "f4-g5 h4:f6 e3-f4"),
            ("B:Wf2,h2,c5:Bf4,g5,a7,c7", "g5-h4 h2-g3 f4:h2"),
            ("B:Wc1,d2,f2,c7:Ba3,d4,a5,f8", "d4-c3 d2:b4 a5:c3"),
            ("B:Wc1,d2,f2,e3,c5:Ba3,a5,f6,a7,f8", "a5-b4 f2-g3 b4:d6"),
            ("W:Wb6:Bh6", "b6-a7 h6-g5 a7-b8"),
            ("W:Wa1:Bh8", "a1-b2 h8-g7 b2-c3"),
        ];
        for (theme, (fen, line)) in Theme::ALL.into_iter().zip(examples) {
            let mut game = Game::from(Position::from_fen(Variant::Russian, fen).unwrap());
            line.split(' ').for_each(|mv| _ = game.play_text(mv).expect(line));
            let goal = if theme == Theme::LongDiagonal { Wdl::Draw } else { Wdl::Win };
            assert_eq!(Theme::of(game.start(), game.moves(), goal), theme, "{fen}");
        }
    }
}

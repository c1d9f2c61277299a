//! The line that is being searched, and where the rules end it.

use super::limits::MAX_PLY;
use super::node::Node;
use super::score::{CERTAIN_WIN, DRAW, INFINITE, Score, win_in};
use crate::rules::{Board, DrawRules, Lane, Reason, Rules};

/// With this few plies left before a move-count draw, the count is part of the hash key.
const COUNT_HORIZON: u16 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Score(Score),
    /// A move count has run out. See [`tie_break`].
    Count,
}

pub(super) struct Path<'a> {
    /// The game so far, which ends with the root.
    game: &'a Lane,
    pub rules: Rules,
    /// Whether the search is looking past a move count that has run out.
    is_past_count: bool,
    /// Keeps the hash entries of a search that has left the tables aside apart from the others.
    pub salt: u64,
    /// 0, unless a line to the root has been assumed.
    pub root_ply: usize,
    /// By ply.
    keys: [u64; MAX_PLY + 1],
}

impl<'a> Path<'a> {
    pub fn new(game: &'a Lane, rules: Rules) -> Path<'a> {
        Path { game, rules, is_past_count: false, salt: 0, root_ply: 0, keys: [0; MAX_PLY + 1] }
    }

    /// Takes these keys for a line that has led from the game to the root.
    #[cfg(feature = "cli")]
    pub fn assume(&mut self, keys: impl Iterator<Item = u64>) {
        self.root_ply = self.keys[1..].iter_mut().zip(keys).map(|(place, key)| *place = key).count();
    }

    /// Leaves the move counts aside until [`Path::restore_counts`] gets what this returns.
    pub fn waive_counts(&mut self) -> DrawRules {
        self.is_past_count = true;
        std::mem::replace(&mut self.rules.draws, DrawRules::Repetition)
    }

    pub fn restore_counts(&mut self, draws: DrawRules) {
        (self.is_past_count, self.rules.draws) = (false, draws);
    }

    /// Adds a node below the root to the path, and tells whether the line ends there for any reason
    /// but the lack of a move.
    #[inline(always)]
    pub fn enter<B: Board>(&mut self, node: &Node<B>) -> Option<Ending> {
        self.keys[node.ply] = node.key;
        if !B::SPEC.towers & node.counts.are_young() & !self.rules.last_piece_loses {
            return None;
        }
        let times = self.times(node);
        let may_end = (times >= 3) | self.rules.last_piece_loses | node.counts.may_draw();
        if may_end { self.judge(node, times) } else { None }
    }

    #[inline(always)]
    fn judge<B: Board>(&self, node: &Node<B>, times: u32) -> Option<Ending> {
        let outcome = self.rules.judge(&node.board, node.counts, times)?;
        Some(match outcome.winner() {
            Some(winner) if winner == node.board.side() => Ending::Score(win_in(node.ply)),
            Some(_) => Ending::Score(-win_in(node.ply)),
            None if outcome.reason() == Reason::Repetition => Ending::Score(DRAW),
            None => Ending::Count,
        })
    }

    /// How often the position has stood, as far as that matters. One repetition below the root
    /// counts as the third time, since whoever wanted it can repeat again.
    #[inline(always)]
    fn times<B: Board>(&self, node: &Node<B>) -> u32 {
        let reach = node.counts.reversible_plies::<B>();
        let mut back = 4;
        while back <= reach.min(node.ply - 1) {
            if self.keys[node.ply - back] == node.key {
                return 3;
            }
            back += 2;
        }
        if self.game.now.has_repeated && reach >= node.ply { 1 + self.game.times(node.key) } else { 1 }
    }

    /// The plies until a move count draws, if nothing restarts it.
    #[inline(always)]
    pub fn plies_left<B: Board>(&self, node: &Node<B>) -> u16 {
        let tops = node.board.tops();
        if tops.kings == 0 { u16::MAX } else { node.counts.plies_left::<B>(tops, self.rules.draws) }
    }

    /// Keeps scores that a nearby move count has shaped, or that ignore one, apart from the others.
    #[inline(always)]
    pub fn hash_key<B: Board>(&self, node: &Node<B>) -> u64 {
        if node.counts.surely_outlast(COUNT_HORIZON, node.board.tops()) & !self.is_past_count {
            return node.key ^ self.salt;
        }
        self.salted_key(node) ^ self.salt
    }

    #[inline(never)]
    fn salted_key<B: Board>(&self, node: &Node<B>) -> u64 {
        let salt = match self.plies_left(node) {
            _ if self.is_past_count => u64::from(COUNT_HORIZON) + 2,
            left @ ..=COUNT_HORIZON => u64::from(left) + 1,
            _ => 0,
        };
        node.key ^ salt.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// A position that a move count draws scores at most this far from a draw.
pub(super) const TIE_BREAK_RANGE: Score = 20;
const TIE_BREAK_STEP: Score = 24;

/// The score of a position that a move count draws, from its score without the count.
///
/// Sites count differently, so play may go on there. Keeping the order of such positions makes the
/// engine choose, among moves that a count makes equal, one that holds without it.
pub(super) fn tie_break(score: Score) -> Score {
    if score.abs() >= CERTAIN_WIN {
        return score.signum() * TIE_BREAK_RANGE;
    }
    (score / TIE_BREAK_STEP).clamp(1 - TIE_BREAK_RANGE, TIE_BREAK_RANGE - 1)
}

/// The lowest score whose [`tie_break`] is at least `bound`.
pub(super) fn before_tie_break(bound: Score) -> Score {
    match bound {
        _ if bound > TIE_BREAK_RANGE => INFINITE,
        TIE_BREAK_RANGE => CERTAIN_WIN,
        1.. => bound * TIE_BREAK_STEP,
        _ if bound > 1 - TIE_BREAK_RANGE => (bound - 1) * TIE_BREAK_STEP + 1,
        _ if bound == 1 - TIE_BREAK_RANGE => 1 - CERTAIN_WIN,
        _ => 1 - INFINITE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Color, Piece, Tower, Variant, bits, movegen, with_variant};

    #[test]
    fn a_window_of_tie_breaks_is_a_window_of_scores() {
        for score in 1 - INFINITE..INFINITE {
            for bound in -TIE_BREAK_RANGE - 2..TIE_BREAK_RANGE + 3 {
                assert_eq!(tie_break(score) >= bound, score >= before_tie_break(bound), "{score} {bound}");
            }
        }
    }

    fn few_kings<B: Board>(random: &mut fastrand::Rng) -> B {
        let mut board = B::empty(Color::White);
        let count = random.usize(2..6);
        for (nth, bit) in
            random.choose_multiple(bits(B::SPEC.geometry.squares), count).into_iter().enumerate()
        {
            let color = if nth == 0 || nth > 1 && random.bool() { Color::White } else { Color::Black };
            let king = random.u8(..6) > 0 || B::SPEC.geometry.crowning_rank(color) >> bit & 1 != 0;
            board.put(bit, Tower::single(Piece { color, king }));
        }
        board
    }

    /// Prefers positions that have stood before, or else repetitions would be too rare to test.
    fn next_move<B: Board>(board: &B, game: &Lane, random: &mut fastrand::Rng) -> Option<B::Move> {
        let moves = movegen::legal_moves(board);
        let repeats = moves.iter().copied().find(|&mv| game.times(board.play(mv).key()) > 0);
        repeats.filter(|_| random.u8(..4) > 0).or_else(|| random.choice(moves))
    }

    /// Plays `root_ply` moves as a game, and then goes on both as that game and as a line of the
    /// search. Gives the ending that they agree on.
    fn compare<B: Board>(
        mut board: B,
        rules: Rules,
        root_ply: usize,
        mut choose: impl FnMut(&B, &Lane) -> Option<B::Move>,
    ) -> Option<Ending> {
        let mut game = Lane::new(&board, rules);
        for _ in 0..root_ply {
            let mv = choose(&board, &game)?;
            board = game.play(&board, mv, rules);
        }
        let root = game.clone();
        let mut path = Path::new(&root, rules);
        let mut node = Node::new(board, root.now.counts, 0);
        while node.ply < 120 {
            let mv = choose(&board, &game)?;
            (board, node) = (game.play(&board, mv, rules), node.child(mv));
            let stuck = (!movegen::has_move(&board)).then(|| Ending::Score(node.stuck()));
            let found = path.enter(&node).or(stuck);
            let repeats_below_root = game.times(node.key) - root.times(node.key) > 1;
            let wanted = match game.now.outcome.map(|outcome| (outcome.winner(), outcome.reason())) {
                Some((Some(winner), _)) if winner == board.side() => Some(Ending::Score(win_in(node.ply))),
                Some((Some(_), _)) => Some(Ending::Score(-win_in(node.ply))),
                Some((None, Reason::Repetition)) => Some(Ending::Score(DRAW)),
                _ if repeats_below_root => Some(Ending::Score(DRAW)),
                over => over.map(|_| Ending::Count),
            };
            assert_eq!(found, wanted, "{board:?} under {rules:?}");
            if found.is_some() {
                return found;
            }
        }
        None
    }

    #[test]
    fn the_search_and_the_game_agree_on_which_positions_are_over() {
        let mut random = fastrand::Rng::with_seed(1);
        for &variant in Variant::ALL {
            let ending = |round: usize| {
                let rules =
                    Rules { draws: DrawRules::ALL[round % 3], last_piece_loses: round.is_multiple_of(10) };
                let root_ply = random.usize(..40);
                with_variant!(variant, B => {
                    let start = few_kings::<B>(&mut random);
                    compare(start, rules, root_ply, |board, game| next_move(board, game, &mut random))
                })
            };
            let seen: Vec<_> = (0..6000).filter_map(ending).collect();
            assert!(seen.contains(&Ending::Score(DRAW)), "{variant} has met no repetition");
            assert!(seen.contains(&Ending::Count) || variant == Variant::Laska, "{variant} has met no count");
        }
    }

    /// Random play almost never meets one, so this is a known circle, entered at each of its points.
    #[test]
    fn they_agree_on_a_repetition_that_passes_through_captures() {
        let circle = "f8-e7 d4-b6 e7-b4 b6-d8 b4-f8 e5-d6 f8:c5 d8-f6 d6-f8 f6-c3 c5-d4 c3:e5";
        let start = crate::Position::from_fen(Variant::Bashni, "B:WKd4,Ke5(B):BKf8").unwrap();
        for root_ply in 0..24 {
            let (mut position, mut texts) = (start, circle.split(' ').cycle());
            let ending = crate::rules::with_board!(start.single_board().unwrap(), board => {
                compare(*board, Rules::default(), root_ply, |board, _| {
                    let mv = position.parse_move(texts.next()?).unwrap();
                    position.advance(&mv);
                    Some(movegen::move_of(board, mv.route()))
                })
            });
            assert_eq!(ending, Some(Ending::Score(DRAW)));
        }
    }
}

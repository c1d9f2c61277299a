//! What a search has found.

use std::time::Duration;

use super::chances::Chances;
use super::score::{Score, TABLE_WIN, Verdict, is_certain, signed};
use crate::eval::Calibration;
use crate::rules::Move;
use crate::tables::Wdl;

/// One of the best moves, with the play that the engine expects after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// In the search's own units.
    pub(crate) score: Score,
    /// The score for the side to move. In Vigman it is the sum over both games.
    pub verdict: Verdict,
    /// The score that the protocols send. In Vigman it leaves out a board that has ended, so that a
    /// match runner can adjudicate the other one.
    pub(crate) on_the_board: Verdict,
    /// The result for the side to move, if the tables or the search have made it certain.
    pub result: Option<Wdl>,
    /// The chances in a thousand of a win, a draw and a loss under best play. Only a certain result has 1,000.
    pub chances: [u32; 3],
    /// For a move that holds, how hard it makes the opponent's task, in hundredths of a man. It is
    /// negative if the harder task is one's own.
    pub pressure: Option<i32>,
    /// Never empty.
    pub moves: Vec<Move>,
}

impl Line {
    /// `searched` is the score that the search chose the move by.
    pub(crate) fn new(
        moves: Vec<Move>,
        score: Score,
        searched: Score,
        chances: Chances,
        scale: &Calibration,
    ) -> Line {
        let line = Line {
            score,
            verdict: Verdict::new(score, scale),
            on_the_board: Verdict::new(score, scale),
            result: None,
            chances: chances.per_mille(),
            pressure: (chances.verdict() == Some(Wdl::Draw))
                .then(|| Verdict::new(searched, scale).as_hundredths()),
            moves,
        };
        match chances.result() {
            Some(result) => line.with_result(result),
            None => line,
        }
    }

    /// The line once its result is certain. Its score stays only if that says the same.
    pub(crate) fn with_result(mut self, result: Wdl) -> Line {
        if !is_certain(self.score) || Wdl::by_sign(self.score) != result {
            self.score = signed(result, TABLE_WIN);
            self.verdict = Verdict::new(self.score, &Calibration::NEUTRAL);
            self.on_the_board = self.verdict;
        }
        self.pressure.take_if(|_| result != Wdl::Draw);
        Line { result: Some(result), chances: Chances::certain(result).per_mille(), ..self }
    }

    /// A move that no search has a line for.
    pub(crate) fn proved(mv: Move, result: Wdl) -> Line {
        Line { pressure: None, ..Line::new(vec![mv], 0, 0, Chances::certain(result), &Calibration::NEUTRAL) }
    }

    pub(crate) fn likeliest_result(&self) -> Wdl {
        Chances::from(self.chances).likeliest()
    }

    /// The result under best play, if it is certain or nearly sure.
    pub fn likely_result(&self) -> Option<Wdl> {
        Chances::from(self.chances).verdict()
    }

    /// The moves in the written notation, with spaces between.
    pub fn text(&self) -> String {
        self.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The plies of the last iteration that finished; 0 for a book move.
    pub depth: u32,
    /// The plies of its longest principal line.
    pub deepest: u32,
    /// The positions visited, by all threads.
    pub nodes: u64,
    /// The positions that the endgame tables answered.
    pub table_hits: u64,
    /// How many hash entries in a thousand are from this search.
    pub hash_full: u32,
    /// The time since the search's [`Control`](super::Control) was made.
    pub elapsed: Duration,
    /// Best first; empty only without a legal move.
    pub lines: Vec<Line>,
}

impl Report {
    /// The move to play, unless there is none.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// The move to ponder on.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The speed, over all threads.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

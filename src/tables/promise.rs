//! Whether a game really ends when the tables say. Their distances leave the draw rules aside, and
//! the quickest win may break a move count that a slower one keeps.

use std::collections::HashMap;

use super::index::FlatBoard;
use super::lengths::Distances;
use super::score::{Metric, Score, fits};
use crate::rules::draws::{SHORTEST_COUNT, is_lidraughts};
use crate::rules::{Lane, MoveCounts, Rules, Standing, movegen};

/// Following this many positions costs about as much as decoding a block of distances.
const POSITIONS_A_BLOCK: usize = 100;

/// Follows the quickest wins against every defence, under a game's own rules.
pub(super) struct Promises<'a> {
    distances: &'a Distances<'a>,
    lane: &'a Lane,
    rules: Rules,
    known: HashMap<(u64, MoveCounts), bool>,
    most_blocks: usize,
    most_positions: usize,
}

impl<'a> Promises<'a> {
    /// All questions together may decode `effort` more blocks.
    pub fn new(distances: &'a Distances<'a>, lane: &'a Lane, rules: Rules, effort: usize) -> Self {
        let (most_blocks, most_positions) = (distances.blocks() + effort, effort * POSITIONS_A_BLOCK);
        Promises { distances, lane, rules, known: HashMap::new(), most_blocks, most_positions }
    }

    /// Whether the winner can end the game within the distance of `score`, which is the tables' for
    /// `board`. Nothing if finding out takes too much.
    pub fn is_kept<B: FlatBoard>(&mut self, board: &B, standing: &Standing, score: Score) -> Option<bool> {
        if let Some(outcome) = standing.outcome {
            return Some(outcome.winner().is_some());
        }
        // No count that starts later can run out so soon, unless it takes over the plies of an earlier one.
        let (plies, counts_run_on) = (score.distance(), is_lidraughts::<B>(self.rules.draws));
        if plies <= SHORTEST_COUNT
            && !counts_run_on
            && !standing.has_repeated
            && fits::<B>(board.tops(), standing.counts, plies, self.rules.draws)
        {
            return Some(true);
        }
        let key = (board.key(), standing.counts);
        if let Some(&kept) = self.known.get(&key) {
            return Some(kept);
        } else if self.known.len() >= self.most_positions || self.distances.blocks() > self.most_blocks {
            return None;
        }
        let kept = self.is_kept_below(board, standing, score)?;
        self.known.insert(key, kept);
        Some(kept)
    }

    /// The winner needs one of its quickest moves to keep the promise, and the loser none to break it.
    fn is_kept_below<B: FlatBoard>(&mut self, board: &B, standing: &Standing, score: Score) -> Option<bool> {
        let is_winner = score > Score::DRAW;
        for mv in movegen::legal_moves(board) {
            if is_winner && self.distances.set.class(&board.play(mv))?.score() >= Score::DRAW {
                continue;
            }
            let (next, after) = self.lane.foresee(board, standing, mv, self.rules);
            let left = self.distances.score(Metric::Mate, &next)?;
            if left.distance() < score.distance() && self.is_kept(&next, &after, left)? == is_winner {
                return Some(is_winner);
            }
        }
        Some(!is_winner)
    }
}

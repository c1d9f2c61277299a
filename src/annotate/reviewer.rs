//! The searches of a review.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::review::{Mark, Remark, Review, ReviewedMove};
use crate::notation::pdn::Record;
use crate::rules::{Color, Game, Move};
use crate::search::{Limits, Searcher, Setup};
use crate::study::judge::{Assessment, Choice, Judge, Opinion, Score};
use crate::study::lines::shot_length;
use crate::tables::Tables;

pub(crate) const DEFAULT_NODES: u64 = 100_000;
/// A mark is checked with this many times the nodes for the best move, and half that for its rival.
const CHECK: u64 = 8;
/// The check's figure must pass a mark's threshold by this much, since it too can be a little off.
const MARGIN: f32 = 0.02;
/// Estimates between a mistake and a plain blunder are those that swing most with the depth, so they
/// get a second check with this many times the nodes for both moves, and twice the margin.
const DOUBTFUL: Range<f32> = 0.18 + MARGIN..0.40;
const SECOND_CHECK: u64 = 24;
/// The shortest line that explains a mark, in plies.
const SHOWN_PLIES: usize = 6;
/// A move is hard to find if a search of this many plies, without tables, chooses another.
const GLANCE_DEPTH: u32 = 4;
/// An only move must keep this expected result, and a shot that one.
const HOLDS: f32 = 0.35;
const WINS: f32 = 0.8;

pub(crate) struct Reviewer {
    pub nodes: u64,
    pub tables: Arc<Tables>,
}

impl Reviewer {
    /// Reviews the main line, or gives `None` once `stop` is set.
    pub fn review(&self, record: &Record, stop: &AtomicBool) -> anyhow::Result<Option<Review>> {
        self.review_while(record, &mut |_, _| !stop.load(Relaxed))
    }

    /// Reviews the main line. Before each ply `goes_on` hears how many of how many are done, and
    /// if it says no there is no review.
    pub fn review_while(
        &self,
        record: &Record,
        goes_on: &mut dyn FnMut(usize, usize) -> bool,
    ) -> anyhow::Result<Option<Review>> {
        let variant = record.start.variant();
        let mut desk = Desk {
            game: record.game(),
            nodes: self.nodes,
            judge: Judge::new(variant, Some(&self.tables), self.nodes.saturating_mul(CHECK))?,
            novice: (Searcher::new(1)?, Setup::new(variant)),
        };
        let (mut now, mut moves) = (desk.assess(), Vec::new());
        // Backwards, so that the hash table carries what the game showed into the earlier searches.
        while let Some(mv) = desk.game.undo() {
            if !goes_on(moves.len(), record.main.nodes.len()) {
                return Ok(None);
            }
            let before = *desk.game.position();
            let mut reviewed = ReviewedMove { before, mv, after: now, loss: None, remark: None, shot: None };
            now = desk.weigh(&mut reviewed).unwrap_or_else(|| desk.assess());
            moves.push(reviewed);
        }
        moves.reverse();
        drop_follow_ups(&mut moves);
        Ok(Some(Review { start: now, moves }))
    }
}

/// The state of one review.
struct Desk {
    /// At the position under review.
    game: Game,
    nodes: u64,
    judge: Judge,
    novice: (Searcher, Setup),
}

impl Desk {
    fn side(&self) -> Color {
        self.game.position().side()
    }

    fn think(&mut self, nodes: u64, choice: Choice) -> Option<Opinion> {
        self.judge.think(&self.game, nodes, choice)
    }

    fn complete(&mut self, line: &[Move], at_least: usize) -> Vec<Move> {
        self.judge.complete(&mut self.game, line, at_least, self.nodes / 4)
    }

    /// The position alone. Before a forced move, the next one has just been searched in full.
    fn assess(&mut self) -> Assessment {
        let nodes = if self.game.position().moves().len() == 1 { self.nodes / 4 } else { self.nodes };
        Assessment::of_finished(&self.game)
            .or_else(|| Some(self.think(nodes, Choice::Any)?.assessment))
            .expect("a game that is not over has a move")
    }

    /// Judges a move and assesses the position before it, unless there was nothing to choose.
    fn weigh(&mut self, reviewed: &mut ReviewedMove) -> Option<Assessment> {
        if self.game.outcome().is_some() || reviewed.before.moves().len() < 2 {
            return None;
        }
        let side = self.side();
        let mut best = self.think(self.nodes, Choice::Any)?;
        if Mark::for_loss(gap(side, best.assessment, reviewed.after)).is_some() {
            best = self.check_mistake(reviewed)?;
        }
        let loss =
            if reviewed.starts(&best.moves) { 0.0 } else { gap(side, best.assessment, reviewed.after) };
        reviewed.loss = Some(loss.max(0.0));
        self.look_for_merit(reviewed, &best);
        Some(best.assessment)
    }

    /// Marks a suspect move if it is still worse than the best in deeper searches. Gives the best line.
    fn check_mistake(&mut self, reviewed: &mut ReviewedMove) -> Option<Opinion> {
        let side = self.side();
        let (mut best, mut played) = self.compare(reviewed, CHECK, CHECK / 2)?;
        let mut stake = gap(side, best.assessment, reviewed.after);
        if DOUBTFUL.contains(&stake) {
            (best, played) = self.compare(reviewed, SECOND_CHECK, SECOND_CHECK)?;
            stake = stake.min(gap(side, best.assessment, reviewed.after) - MARGIN);
        }
        if let Some(mark) = Mark::for_loss(stake - MARGIN).filter(|_| !reviewed.starts(&best.moves)) {
            let better = self.complete(&best.moves, SHOWN_PLIES);
            reviewed.remark = Some(Remark { mark, stake, better, sequel: self.sequel(&played) });
        }
        Some(best)
    }

    /// The best line and that of the move played, each searched from the same position for so many
    /// times the usual nodes. The move's score is renewed.
    fn compare(
        &mut self,
        reviewed: &mut ReviewedMove,
        for_best: u64,
        for_played: u64,
    ) -> Option<(Opinion, Opinion)> {
        let best = self.think(self.nodes.saturating_mul(for_best), Choice::Any)?;
        let played = if reviewed.starts(&best.moves) {
            best.clone()
        } else {
            self.think(self.nodes.saturating_mul(for_played), Choice::Only(&reviewed.mv))?
        };
        if !reviewed.after.is_over {
            reviewed.after = one_ply_on(played.assessment);
        }
        Some((best, played))
    }

    fn sequel(&mut self, line: &Opinion) -> Vec<Move> {
        self.complete(&line.moves, SHOWN_PLIES + 1).split_off(1)
    }

    /// Finds out whether the best move is a shot for an exercise, or earns the player a `!`.
    fn look_for_merit(&mut self, reviewed: &mut ReviewedMove, best: &Opinion) -> Option<()> {
        let (mv, side) = (best.moves[0], self.side());
        let expected = best.assessment.expected_by(side);
        let offers = !mv.is_capture() && reviewed.before.play(&mv).has_capture();
        let may_win = offers && expected >= WINS && shot_length(&self.complete(&best.moves, 1)).is_some();
        let is_found = reviewed.starts(&best.moves) && expected >= HOLDS;
        if !(may_win || is_found && self.is_missed_at_a_glance(&mv)) {
            return None;
        }
        let is_telling = |stake: f32| Mark::for_loss(stake).is_some_and(|mark| mark != Mark::Inaccuracy);
        let rival = self.think(self.nodes / 4, Choice::Except(&mv))?;
        if !is_telling(gap(side, best.assessment, rival.assessment) + MARGIN) {
            return None;
        }
        let nodes = self.nodes.saturating_mul(CHECK / 2);
        let (best, rival) = (self.think(nodes, Choice::Only(&mv))?, self.think(nodes, Choice::Except(&mv))?);
        let stake = gap(side, best.assessment, rival.assessment);
        if !is_telling(stake - MARGIN) {
            return None;
        }
        if is_found && best.assessment.expected_by(side) >= HOLDS {
            let sequel = self.sequel(&best);
            reviewed.remark = Some(Remark { mark: Mark::OnlyMove, stake, better: Vec::new(), sequel });
        }
        if may_win && best.assessment.expected_by(side) >= WINS {
            let line = self.complete(&best.moves, 1);
            reviewed.shot = shot_length(&line).map(|length| line[..length].to_vec());
        }
        Some(())
    }

    fn is_missed_at_a_glance(&mut self, mv: &Move) -> bool {
        let (searcher, setup) = &mut self.novice;
        searcher.clear();
        let seen = searcher.think(setup, &self.game, &Limits::depth(GLANCE_DEPTH)).best_move();
        seen.is_some_and(|seen| !self.game.position().same_move(&seen, mv))
    }
}

/// The share of a point by which `better` beats `worse` for `side`.
fn gap(side: Color, better: Assessment, worse: Assessment) -> f32 {
    better.expected_by(side) - worse.expected_by(side)
}

/// A line's assessment, as that of the position after its first move.
fn one_ply_on(mut assessment: Assessment) -> Assessment {
    if let Score::Ends(plies) = &mut assessment.score
        && plies.abs() > 1
    {
        *plies -= plies.signum();
    }
    assessment
}

/// The later moves of a combination belong to its first, and a shot that stays on the board is one.
fn drop_follow_ups(moves: &mut [ReviewedMove]) {
    let (mut praised, mut shots) = ([false; 2], [None::<Move>; 2]);
    let mut in_shot = [false; 2];
    for ply in 0..moves.len() {
        let (side, is_forced_on) = (ply % 2, ply > 0 && moves[ply - 1].mv.is_capture());
        let reviewed = &mut moves[ply];
        let (is_only, first) =
            (reviewed.mark() == Some(Mark::OnlyMove), reviewed.shot.as_ref().map(|shot| shot[0]));
        let (was_praised, was_in_shot) = (praised[side] && is_forced_on, in_shot[side] && is_forced_on);
        praised[side] = is_only || was_praised;
        in_shot[side] = was_in_shot || reviewed.shot.as_ref().is_some_and(|shot| reviewed.starts(shot));
        reviewed.remark.take_if(|_| is_only && was_praised);
        reviewed.shot.take_if(|_| was_in_shot || first == shots[side]);
        shots[side] = first;
    }
}

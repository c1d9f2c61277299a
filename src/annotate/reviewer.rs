//! The searches of a review.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::review::{Mark, Remark, Review, ReviewedMove, changes_result};
use super::stretches;
use crate::notation::pdn::Record;
use crate::rules::{Color, Game, Move};
use crate::search::{Limits, Searcher, Setup};
use crate::study::certainty::Prover;
use crate::study::judge::{Assessment, Choice, Judge, Opinion, Score};
use crate::study::lines::shot_length;
use crate::tables::{Tables, Wdl};

pub(crate) const DEFAULT_NODES: u64 = 100_000;
/// A move that seems to give away this share of a point is looked at again.
const SUSPECT: f32 = 0.02;
/// It and its best rival get this many times the nodes, and then that many if their results are still unclear.
const CHECKS: [u64; 2] = [6, 24];
const CLEAR: f32 = 0.98;
/// The solver gets this part of the nodes, for each of the two.
const SOLVER_SHARE: u64 = 4;
/// The shortest line that explains a mark, in plies.
const SHOWN_PLIES: usize = 6;
/// A move is hard to find if a search of this many plies, without tables, chooses another.
const GLANCE_DEPTH: u32 = 4;

pub(crate) struct Reviewer {
    pub nodes: u64,
    pub tables: Option<Arc<Tables>>,
    /// Whether a game's draw rules hold even if it goes on past them.
    pub keeps_rules: bool,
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
        let mut earlier = stretches::as_played(record, self.keeps_rules);
        let mut desk = Desk {
            game: earlier.pop().unwrap_or_else(|| record.game()),
            earlier,
            nodes: self.nodes,
            judge: Judge::new(variant, self.tables.as_ref(), self.nodes.saturating_mul(CHECKS[1]))?,
            prover: Prover {
                tables: self.tables.as_ref(),
                nodes: self.nodes / SOLVER_SHARE,
                stop: &|| false,
            },
            novice: (Searcher::new(1)?, Setup::new(variant)),
        };
        let (mut now, mut moves) = (desk.assess(), Vec::new());
        // Backwards, so that the hash table carries what the game showed into the earlier searches.
        while let Some(mv) = desk.undo() {
            if !goes_on(moves.len(), record.main.nodes.len()) {
                return Ok(None);
            }
            let before = *desk.game.position();
            let mut reviewed = ReviewedMove { before, mv, after: now, loss: None, remark: None };
            now = desk.weigh(&mut reviewed).unwrap_or_else(|| desk.assess());
            moves.push(reviewed);
        }
        moves.reverse();
        drop_follow_ups(&mut moves);
        Ok(Some(Review { start: now, moves }))
    }
}

/// The state of one review.
struct Desk<'a> {
    /// At the position under review.
    game: Game,
    /// The stretches of the game before that one.
    earlier: Vec<Game>,
    nodes: u64,
    judge: Judge,
    prover: Prover<'a>,
    novice: (Searcher, Setup),
}

impl Desk<'_> {
    fn undo(&mut self) -> Option<Move> {
        while self.game.moves().is_empty() {
            self.game = self.earlier.pop()?;
        }
        self.game.undo()
    }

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
        if gap(side, best.assessment, reviewed.after) >= SUSPECT {
            best = self.check_mistake(reviewed)?;
        }
        let loss =
            if reviewed.starts(&best.moves) { 0.0 } else { gap(side, best.assessment, reviewed.after) };
        reviewed.loss = Some(loss.max(0.0));
        self.look_for_merit(reviewed, &best);
        Some(best.assessment)
    }

    /// Marks a suspect move if it is still worse than another in deeper searches, and renews its
    /// score. Gives the best line.
    fn check_mistake(&mut self, reviewed: &mut ReviewedMove) -> Option<Opinion> {
        let (side, known) =
            (self.side(), Some(reviewed.after).filter(|after| after.chances.result().is_some()));
        let (played, rival) = self.compare(&reviewed.mv, known, |played, rival| gap(side, rival, played))?;
        reviewed.after = known.unwrap_or(one_ply_on(played.assessment));
        let stake = gap(side, rival.assessment, reviewed.after);
        if let Some(mark) =
            Mark::for_mistake(rival.assessment.chances_of(side), reviewed.after.chances_of(side))
        {
            let better = self.complete(&rival.moves, SHOWN_PLIES);
            reviewed.remark = Some(Remark { mark, stake, better, sequel: self.sequel(&played) });
        }
        Some(if stake > 0.0 { rival } else { played })
    }

    /// The lines of a move and of its best rival. They are searched ever longer, and then given to the
    /// solver, for as long as their `stake` may matter. What is `known` of the move stands.
    fn compare(
        &mut self,
        mv: &Move,
        known: Option<Assessment>,
        stake: impl Fn(Assessment, Assessment) -> f32,
    ) -> Option<(Opinion, Opinion)> {
        let mut pair = None;
        for times in CHECKS {
            let nodes = self.nodes.saturating_mul(times);
            let mut own = self.think(if known.is_some() { self.nodes } else { nodes }, Choice::Only(mv))?;
            if let Some(known) =
                known.filter(|known| own.assessment.chances.result() != known.chances.result())
            {
                own.assessment = Assessment { is_over: false, ..known };
            }
            let (own, rival) = pair.insert((own, self.think(nodes, Choice::Except(mv))?));
            if stake(own.assessment, rival.assessment) < SUSPECT {
                return pair;
            } else if [own, rival].iter().all(|line| is_clear(line.assessment)) {
                break;
            }
        }
        pair.map(|(own, rival)| (self.proved(own), self.proved(rival)))
    }

    /// The line with its certain result, if the solver finds that.
    fn proved(&self, line: Opinion) -> Opinion {
        let chances = line.assessment.chances;
        let is_open = chances.result().is_none() && Prover::may_reach(&self.game, chances.likeliest());
        match is_open.then(|| self.prover.after(&self.game, &line.moves[0])).flatten() {
            Some(result) => Opinion { assessment: Assessment::certain(self.side(), result), ..line },
            None => line,
        }
    }

    fn sequel(&mut self, line: &Opinion) -> Vec<Move> {
        self.complete(&line.moves, SHOWN_PLIES + 1).split_off(1)
    }

    /// Finds out whether the player has earned a `!`, by the only move that keeps the result.
    fn look_for_merit(&mut self, reviewed: &mut ReviewedMove, best: &Opinion) -> Option<()> {
        let (mv, side) = (Some(best.moves[0]).filter(|_| reviewed.starts(&best.moves))?, self.side());
        let result = best.assessment.chances_of(side).verdict().filter(|&result| result != Wdl::Loss)?;
        let offers = !mv.is_capture() && reviewed.before.play(&mv).has_capture();
        let is_shot = offers && result == Wdl::Win && shot_length(&self.complete(&best.moves, 1)).is_some();
        if !is_shot && !self.is_missed_at_a_glance(&mv) {
            return None;
        }
        let rival = self.think(self.nodes / 4, Choice::Except(&mv))?;
        if gap(side, best.assessment, rival.assessment) < SUSPECT {
            return None;
        }
        let known = Some(reviewed.after).filter(|after| after.chances.result().is_some());
        let (best, rival) = self.compare(&mv, known, |own, rival| gap(side, own, rival))?;
        let [own, others] = [&best, &rival].map(|line| line.assessment.chances_of(side));
        if !changes_result(own, others) || own.verdict() != Some(result) {
            return None;
        }
        let (stake, sequel) = (own.expected() - others.expected(), self.sequel(&best));
        reviewed.remark = Some(Remark { mark: Mark::OnlyMove, stake, better: Vec::new(), sequel });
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

/// Whether a longer search is unlikely to find another result.
fn is_clear(assessment: Assessment) -> bool {
    assessment.chances.of(assessment.chances.likeliest()) >= CLEAR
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

/// The later moves of a combination belong to its first.
fn drop_follow_ups(moves: &mut [ReviewedMove]) {
    let mut praised = [false; 2];
    for ply in 0..moves.len() {
        let was_praised = praised[ply % 2] && moves[ply - 1].mv.is_capture();
        let is_only = moves[ply].mark() == Some(Mark::OnlyMove);
        praised[ply % 2] = is_only || was_praised;
        moves[ply].remark.take_if(|_| is_only && was_praised);
    }
}

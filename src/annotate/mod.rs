//! Game review: a score for every move, a mark for each mistake, and the better line.

pub(crate) mod html;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::eval::UNITS_PER_LOGIT;
use crate::notation::pdn::{self, Node, Record};
use crate::rules::{Color, Game, Move, Position};
use crate::search::{Limits, Line, Searcher, Setup, Verdict};
use crate::tables::Tables;

pub(crate) const DEFAULT_NODES: u64 = 100_000;
const HASH_MB: usize = 4;
/// The plies of a better line that are written out.
const SHOWN_PLIES: usize = 8;
const SCORE_COMMAND: &str = "[%eval ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    /// By the share of a point that the move gives away, which means the same in every variant
    /// and leaves a game that is already decided in peace.
    fn for_loss(expected_points: f32) -> Option<Mark> {
        match expected_points {
            0.30.. => Some(Mark::Blunder),
            0.18.. => Some(Mark::Mistake),
            0.10.. => Some(Mark::Inaccuracy),
            _ => None,
        }
    }

    fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// What the search makes of a position, from White's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    /// `None` once the game is over.
    pub verdict: Option<Verdict>,
    /// White's expected result, from 0 to 1.
    pub expected: f32,
}

pub(crate) struct ReviewedMove {
    pub before: Position,
    pub mv: Move,
    pub after: Assessment,
    /// With the line that was better.
    pub mark: Option<(Mark, Vec<Move>)>,
}

pub(crate) struct Review {
    pub start: Assessment,
    pub moves: Vec<ReviewedMove>,
}

pub(crate) struct Reviewer {
    pub nodes: u64,
    pub tables: Arc<Tables>,
}

impl Reviewer {
    /// Reviews the main line, or gives `None` once `stop` is set.
    pub fn review(&self, record: &Record, stop: &AtomicBool) -> anyhow::Result<Option<Review>> {
        let setup = Setup { tables: Some(self.tables.clone()), ..Setup::new(record.start.variant()) };
        let mut searcher = Searcher::new(HASH_MB)?;
        let mut assess = |game: &Game| self.assess(&mut searcher, &setup, game);
        let mut after = assess(&record.game()).0;
        let mut moves = Vec::new();
        // Backwards, so that the hash table carries what the game showed into the earlier searches.
        for (ply, node) in record.main.nodes.iter().enumerate().rev() {
            let Some(game) = record.game_at(ply).filter(|_| !stop.load(Relaxed)) else { return Ok(None) };
            let ((before, best), position) = (assess(&game), *game.position());
            let loss =
                (before.expected - after.expected) * if position.side() == Color::White { 1.0 } else { -1.0 };
            let better = best.filter(|line| !position.same_move(&line.moves[0], &node.mv));
            let mark = Mark::for_loss(loss).zip(better.map(|line| line.moves));
            moves.push(ReviewedMove { before: position, mv: node.mv, after, mark });
            after = before;
        }
        moves.reverse();
        Ok(Some(Review { start: after, moves }))
    }

    fn assess(&self, searcher: &mut Searcher, setup: &Setup, game: &Game) -> (Assessment, Option<Line>) {
        let position = game.position();
        // After a forced move comes a position that has just been searched in full.
        let nodes = if position.moves().len() == 1 { self.nodes / 4 } else { self.nodes };
        let Some(line) = searcher.think(setup, game, &Limits::nodes(nodes)).lines.into_iter().next() else {
            let winner = game.outcome().and_then(|outcome| outcome.winner());
            return (
                Assessment {
                    verdict: None,
                    expected: winner.map_or(0.5, |winner| f32::from(winner == Color::White)),
                },
                None,
            );
        };
        let (score, verdict) = if position.side() == Color::White {
            (line.score, line.verdict)
        } else {
            (-line.score, line.verdict.negated())
        };
        let expected = 1.0 / (1.0 + (-score as f32 / UNITS_PER_LOGIT as f32).exp());
        (Assessment { verdict: Some(verdict), expected }, Some(line))
    }
}

impl Review {
    /// Adds the review to the game. What was there stays, but for the scores of an earlier review.
    pub fn write_into(&self, record: &mut Record) {
        for (node, reviewed) in record.main.nodes.iter_mut().zip(&self.moves) {
            node.comments.retain(|comment| !is_score_comment(comment));
            node.comments.extend(reviewed.after.verdict.map(score_comment));
            let Some((mark, better)) = &reviewed.mark else { continue };
            if !node.nags.iter().any(|glyph| (1..=6).contains(glyph)) {
                node.nags.push(mark.glyph());
            }
            if !node
                .variations
                .iter()
                .any(|line| line.nodes.first().is_some_and(|first| first.mv == better[0]))
            {
                let nodes = better.iter().take(SHOWN_PLIES).copied().map(Node::new).collect();
                node.variations.push(pdn::Line { comments: Vec::new(), nodes });
            }
        }
    }
}

fn is_score_comment(comment: &str) -> bool {
    comment
        .strip_prefix(SCORE_COMMAND)
        .is_some_and(|rest| rest.find(']') == Some(rest.len().saturating_sub(1)))
}

fn score_comment(verdict: Verdict) -> String {
    match verdict {
        Verdict::Hundredths(value) => format!("{SCORE_COMMAND}{:.2}]", f64::from(value) / 100.0),
        Verdict::Ends(plies) => format!("{SCORE_COMMAND}#{}]", Verdict::moves_to_end(plies)),
    }
}

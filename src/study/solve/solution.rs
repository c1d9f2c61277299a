//! What the solver found, as data, as JSON and as PDN.

use std::fmt;

use serde_json::{Value, json};

use super::graph::Bounds;
use super::main_line::Step;
use super::meter::Limit;
use super::proof::Proof;
use crate::notation::pdn::{GameResult, Line, Node, Record};
use crate::rules::{Color, Game, Move};
use crate::study::judge::Opinion;
use crate::study::lines::names;

/// What is proved of a position or a move, for the side to move. Move counts are left aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Win,
    Draw,
    Loss,
    /// A draw or a loss.
    NoWin,
    Unknown,
}

impl Finding {
    pub(super) fn of(bounds: Bounds) -> Finding {
        match (bounds.least.signum(), bounds.most.signum()) {
            (1, _) => Finding::Win,
            (_, -1) => Finding::Loss,
            (0, 0) => Finding::Draw,
            (_, 0) => Finding::NoWin,
            _ => Finding::Unknown,
        }
    }

    pub(super) fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Finding::Win => Some(mover),
            Finding::Loss => Some(!mover),
            _ => None,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["win", "draw", "loss", "no win", "unknown"][*self as usize])
    }
}

pub(crate) struct Solution {
    /// The position, under the rules that it was solved by.
    pub game: Game,
    /// Never [`Finding::NoWin`].
    pub verdict: Finding,
    /// Every legal move, that of the main line first.
    pub moves: Vec<(Move, Finding)>,
    /// Empty unless one side wins.
    pub main_line: Vec<Step>,
    /// Absent unless one side wins and the tree is within the limit.
    pub proof: Option<Proof>,
    /// The winner's move by FEN, in place of a tree that is too large.
    pub strategy: Option<Vec<(String, String)>>,
    /// The main line with variations, and whether they hold every defence.
    pub(super) variations: (Line, bool),
    /// The engine's view of what is not proved.
    pub opinion: Option<Opinion>,
    pub nodes: u64,
    pub limit: Option<Limit>,
}

impl Solution {
    pub fn moves_found(&self, wanted: &[Finding]) -> Vec<Move> {
        self.moves.iter().filter(|(_, finding)| wanted.contains(finding)).map(|&(mv, _)| mv).collect()
    }

    pub fn winner(&self) -> Option<Color> {
        self.verdict.winner(self.game.position().side())
    }

    pub fn result(&self) -> GameResult {
        if self.verdict == Finding::Unknown {
            GameResult::Unknown
        } else {
            GameResult::of_winner(self.winner())
        }
    }

    pub fn to_json(&self) -> Value {
        let position = self.game.position();
        let found = |(mv, finding): &(Move, Finding)| json!({ "move": mv.to_string(), "result": finding.to_string() });
        let step = |step: &Step| {
            let [duals, refuted, open] = [&step.duals, &step.refuted, &step.open].map(|moves| names(moves));
            let mv = step.mv.to_string();
            json!({ "move": mv, "in_tables": step.in_tables, "duals": duals, "refuted": refuted, "open": open })
        };
        let opinion = |opinion: &Opinion| {
            let (pv, score) = (names(&opinion.moves), opinion.assessment.score.for_side(position.side()));
            json!({ "move": pv[0], "score": score.to_string(), "pv": pv })
        };
        let mut object = json!({
            "variant": position.variant().name(),
            "fen": position.to_string(),
            "verdict": self.verdict.to_string(),
            "keys": names(&self.moves_found(&[Finding::Win])),
            "moves": self.moves.iter().map(found).collect::<Value>(),
            "main_line": self.main_line.iter().map(step).collect::<Value>(),
            "opinion": self.opinion.as_ref().map(opinion),
            "nodes": self.nodes,
            "limit": self.limit.map(|limit| ["nodes", "memory", "stopped"][limit as usize]),
            "proof": self.proof,
        });
        if let Some(strategy) = &self.strategy {
            object["strategy"] = strategy.iter().map(|(fen, mv)| (fen, mv.as_str())).collect();
        }
        object
    }

    /// The solution as a game: the main line, with the other keys, duals and defences as variations.
    pub fn to_record(&self) -> Record {
        let (mut main, is_whole) = self.variations.clone();
        main.comments.push(match (self.winner(), &self.opinion) {
            (Some(winner), _) if is_whole => format!("Proved: {winner} wins"),
            (Some(winner), _) => format!("Proved: {winner} wins. The deepest variations are left out"),
            (None, None) => match names(&self.moves_found(&[Finding::Draw])).join(", ") {
                moves if moves.is_empty() => "Proved: a draw".to_owned(),
                moves => format!("Proved: a draw, by {moves}"),
            },
            (None, Some(opinion)) => {
                main.nodes = opinion.moves.iter().copied().map(Node::new).collect();
                format!(
                    "Not proved. This is only the engine's opinion: {} for White",
                    opinion.assessment.score
                )
            }
        });
        Record { main, result: self.result(), ..Record::from_game(&self.game) }
    }
}

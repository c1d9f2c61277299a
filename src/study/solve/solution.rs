//! What the solver found, as data, as JSON and as PDN.

use serde_json::{Value, json};

use super::audit::Audit;
use super::finding::{Finding, Try};
use super::meter::Limit;
use super::proof::Proof;
use super::steps::Step;
use crate::notation::pdn::{GameResult, Line, Node, Record};
use crate::rules::{Color, Game, Move};
use crate::study::judge::Opinion;
use crate::study::lines::names;
use crate::support::message::{Message, message};

const MISTAKE: u8 = 2;

pub(crate) struct Solution {
    /// The position, under the rules that it was solved by.
    pub game: Game,
    /// Never [`Finding::NoWin`].
    pub verdict: Finding,
    /// Every legal move, that of the main line first.
    pub moves: Vec<(Move, Finding)>,
    /// Empty without a verdict. A draw has one only if alternatives were asked for.
    pub main_line: Vec<Step>,
    /// The first moves that are proved to fall short of the verdict, if alternatives were asked for.
    pub tries: Vec<Try>,
    /// The check of an author's line.
    pub audit: Option<Audit>,
    /// Absent unless one side wins and the tree is within the limit.
    pub proof: Option<Proof>,
    /// The winner's move by FEN, in place of a tree that is too large.
    pub strategy: Option<Vec<(String, String)>>,
    /// The main line with variations, and whether they hold every defence.
    pub(super) variations: (Line, bool),
    pub(super) wording: fn(Message) -> String,
    /// The engine's view of what is not proved.
    pub opinion: Option<Opinion>,
    pub nodes: u64,
    pub limit: Option<Limit>,
}

impl Solution {
    pub fn moves_found(&self, wanted: &[Finding]) -> Vec<Move> {
        self.moves.iter().filter(|(_, finding)| wanted.contains(finding)).map(|&(mv, _)| mv).collect()
    }

    /// Of a legal move.
    pub fn finding(&self, mv: &Move) -> Finding {
        let found = self.moves.iter().find(|(own, _)| self.game.position().same_move(own, mv));
        found.map_or(Finding::Unknown, |&(_, finding)| finding)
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
            "main_line": self.main_line.iter().map(Step::to_json).collect::<Value>(),
            "tries": self.tries.iter().map(Try::to_json).collect::<Value>(),
            "opinion": self.opinion.as_ref().map(opinion),
            "nodes": self.nodes,
            "limit": self.limit.map(|limit| ["nodes", "memory", "stopped"][limit as usize]),
            "proof": self.proof,
        });
        if let Some(audit) = &self.audit {
            object["author"] = audit.to_json();
        }
        if let Some(strategy) = &self.strategy {
            object["strategy"] = strategy.iter().map(|(fen, mv)| (fen, mv.as_str())).collect();
        }
        object
    }

    /// The solution as a game: the main line, with the other keys, tries, duals and defences as variations.
    pub fn to_record(&self) -> Record {
        let (mut main, is_whole) = self.variations.clone();
        let summary = match (self.winner(), &self.opinion) {
            (Some(winner), _) if is_whole => message!("proved_win", "Proved: {} wins", winner),
            (Some(winner), _) => {
                message!("proved_win_in_part", "Proved: {} wins. The deepest variations are left out", winner)
            }
            (None, None) => match names(&self.moves_found(&[Finding::Draw])).join(", ") {
                moves if moves.is_empty() => message!("proved_draw", "Proved: a draw"),
                moves => message!("proved_draw_by", "Proved: a draw, by {}", moves),
            },
            (None, Some(opinion)) => {
                main.nodes = opinion.moves.iter().copied().map(Node::new).collect();
                let score = opinion.assessment.score.to_string();
                message!("only_opinion", "Not proved. This is only the engine's opinion: {} for White", score)
            }
        };
        main.comments.push((self.wording)(summary));
        main.comments.extend(self.audit.as_ref().map(|audit| format!("The author's line: {audit}")));
        if let Some(key) = main.nodes.first_mut() {
            key.variations.extend(self.tries.iter().map(|attempt| {
                let refuted = Node { nags: vec![MISTAKE], ..Node::new(attempt.mv) };
                let nodes = [refuted].into_iter().chain(attempt.refutation.iter().copied().map(Node::new));
                Line { comments: Vec::new(), nodes: nodes.collect() }
            }));
        }
        Record { main, result: self.result(), ..Record::from_game(&self.game) }
    }
}

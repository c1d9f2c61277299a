//! The engine's opinion of a game, from White's side, and lines that run on until they are at rest.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::lines::to_rest;
use crate::rules::{Color, Game, Move, Variant};
use crate::search::{Chances, Limits, Line, Searcher, Setup, Verdict};
use crate::tables::{Tables, Wdl};

/// The hash table has a megabyte for this many nodes of the longest search, up to a limit.
const NODES_PER_MB: u64 = 100_000;
const MAX_HASH_MB: u64 = 64;
/// No line is made longer than this by [`Judge::complete`].
const MAX_LINE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    /// An estimate, in hundredths of a man.
    Hundredths(i32),
    /// The game ends after this many plies; positive for a win.
    Ends(i32),
    /// By the tables, with no distance, or because the game is over.
    Certain(Wdl),
}

impl Score {
    /// The score of a line, for the side to move.
    pub fn of(line: &Line) -> Score {
        match (line.verdict, line.result) {
            (Verdict::Ends(plies), _) => Score::Ends(plies),
            (_, Some(wdl)) => Score::Certain(wdl),
            (Verdict::Hundredths(value), None) => Score::Hundredths(value),
        }
    }

    /// Turns White's score into that of `side`, or back.
    pub fn for_side(self, side: Color) -> Score {
        match self {
            _ if side == Color::White => self,
            Score::Hundredths(value) => Score::Hundredths(-value),
            Score::Ends(plies) => Score::Ends(-plies),
            Score::Certain(wdl) => Score::Certain(-wdl),
        }
    }

    /// The result, if it is certain.
    pub fn result(self) -> Option<Wdl> {
        match self {
            Score::Hundredths(_) => None,
            Score::Ends(plies) => Some(Wdl::by_sign(plies)),
            Score::Certain(wdl) => Some(wdl),
        }
    }

    /// As `{"cp": N}` or `{"mate": N}`, or null if there is no number to give.
    pub fn to_json(self) -> Value {
        match self {
            Score::Hundredths(value) => json!({ "cp": value }),
            Score::Ends(plies) => json!({ "mate": Verdict::moves_to_end(plies) }),
            Score::Certain(Wdl::Draw) => json!({ "cp": 0 }),
            Score::Certain(_) => Value::Null,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Hundredths(value) => Verdict::Hundredths(value).fmt(f),
            Score::Ends(plies) => Verdict::Ends(plies).fmt(f),
            Score::Certain(wdl) => wdl.fmt(f),
        }
    }
}

/// How a game stands, from White's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    pub score: Score,
    pub chances: Chances,
    pub is_over: bool,
}

impl Assessment {
    /// That of a game which the rules have ended.
    pub fn of_finished(game: &Game) -> Option<Assessment> {
        Some(Assessment {
            is_over: true,
            ..Assessment::certain(Color::White, Wdl::of(game.outcome()?, Color::White))
        })
    }

    pub fn certain(side: Color, result: Wdl) -> Assessment {
        Assessment::of_mover(side, Score::Certain(result), Chances::certain(result))
    }

    fn of_mover(side: Color, score: Score, chances: Chances) -> Assessment {
        let chances = if side == Color::White { chances } else { -chances };
        Assessment { score: score.for_side(side), chances, is_over: false }
    }

    pub fn chances_of(&self, side: Color) -> Chances {
        if side == Color::White { self.chances } else { -self.chances }
    }

    /// The share of a point.
    pub fn expected_by(&self, side: Color) -> f32 {
        self.chances_of(side).expected()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Opinion {
    pub assessment: Assessment,
    /// Never empty.
    pub moves: Vec<Move>,
}

/// The moves that a search may start with.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Any,
    Only(&'a Move),
    Except(&'a Move),
}

pub(crate) struct Judge {
    searcher: Searcher,
    setup: Setup,
}

impl Judge {
    /// A judge for searches of up to about `nodes`.
    pub fn new(variant: Variant, tables: Option<&Arc<Tables>>, nodes: u64) -> anyhow::Result<Judge> {
        let setup = Setup { tables: tables.cloned(), ..Setup::new(variant) };
        Ok(Judge { searcher: Searcher::new((nodes / NODES_PER_MB).clamp(1, MAX_HASH_MB) as usize)?, setup })
    }

    /// The best line among the moves of `choice`, if there are any.
    pub fn think(&mut self, game: &Game, nodes: u64, choice: Choice) -> Option<Opinion> {
        let position = game.position();
        let mut limits = Limits::nodes(nodes.max(1));
        match choice {
            Choice::Any => {}
            Choice::Only(mv) => limits.only.push(*mv),
            Choice::Except(mv) => {
                limits
                    .only
                    .extend(position.moves().into_iter().filter(|other| !position.same_move(other, mv)));
                limits.only.first()?;
            }
        }
        let line = self.best_line(game, &limits)?;
        let assessment = Assessment::of_mover(position.side(), Score::of(&line), line.chances.into());
        Some(Opinion { assessment, moves: line.moves })
    }

    fn best_line(&mut self, game: &Game, limits: &Limits) -> Option<Line> {
        self.searcher.think(&self.setup, game, limits).lines.into_iter().next()
    }

    /// A line of at least `at_least` plies that ends at rest, or with the game. The search's own
    /// line stops where the tables begin or the nodes ran out, so more searches carry it on.
    pub fn complete(&mut self, game: &mut Game, line: &[Move], at_least: usize, nodes: u64) -> Vec<Move> {
        let (mut moves, mut next) = (Vec::new(), line.to_vec());
        // Two moves beyond the end show that it is at rest.
        let is_enough =
            |moves: &[Move]| to_rest(moves, at_least).len() + 2 <= moves.len() || moves.len() >= MAX_LINE;
        while !next.is_empty() {
            for mv in next.drain(..) {
                if game.outcome().is_none() && !is_enough(&moves) {
                    game.play(&mv);
                    moves.push(mv);
                }
            }
            if game.outcome().is_none() && !is_enough(&moves) {
                next = self.best_line(game, &Limits::nodes(nodes.max(1))).map_or(next, |line| line.moves);
            }
        }
        for _ in &moves {
            game.undo();
        }
        to_rest(&moves, at_least).to_vec()
    }
}

//! The check of an author's line: is it sound, is it cooked, or where does it fail?

use std::fmt;

use serde_json::{Value, json};

use super::finding::{Finding, Try};
use super::forest::{Forest, Place};
use super::inquiry::{Doubt, Inquiry};
use super::steps::{self, Step};
use crate::notation::pdn::Line;
use crate::rules::{Color, Move};
use crate::study::claim::solution;
use crate::study::lines::{move_number, names, numbered};
use crate::tables::Wdl;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// Every move of the solver's reaches the result, and no other first move does.
    Sound,
    /// The same, but some other first moves are undecided.
    Correct,
    /// Another first move reaches the result too.
    Cooked,
    /// A move of the line does not, or the side that is said to draw wins.
    Fails,
    Unproved,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["sound", "correct", "cooked", "fails", "unproved"][*self as usize])
    }
}

/// A move of the solver's that is not proved to reach the result.
pub(crate) struct Flaw {
    /// The moves before it.
    pub way: Vec<Move>,
    pub in_variation: bool,
    pub attempt: Try,
    /// The moves that are proved to reach it there.
    pub instead: Vec<Move>,
}

pub(crate) struct Audit {
    side: Color,
    /// A win or a draw.
    pub goal: Wdl,
    pub ruling: Ruling,
    /// The first move that fails, or else the first that is undecided.
    pub flaw: Option<Flaw>,
    /// The author's main line. It is never empty.
    pub steps: Vec<Step>,
}

/// A move of the solver's in the author's line or in a variation of the defence.
struct Assertion {
    /// It ends with the move.
    after: Place,
    in_variation: bool,
}

/// Those of the main line come first.
fn assertions(forest: &mut Forest, line: &Line) -> Vec<Assertion> {
    let mut found = Vec::new();
    let mut pending = vec![(forest.root.clone(), line.nodes.clone(), false)];
    while let Some((mut place, nodes, in_variation)) = pending.pop() {
        for (ply, node) in nodes.iter().enumerate() {
            let is_defence = ply % 2 == 1;
            for variation in node.variations.iter().filter(|_| is_defence).map(Line::nodes) {
                let Some((defence, answer)) = variation.split_first() else { continue };
                let turn = forest.turn(&place, &defence.mv);
                pending.extend(turn.map(|turn| (turn.from(&place), solution(answer).0, true)));
            }
            let Some(turn) = forest.turn(&place, &node.mv) else { break };
            place = turn.from(&place);
            found.extend((!is_defence).then(|| Assertion { after: place.clone(), in_variation }));
        }
    }
    found
}

/// Nothing if the line has no move. `alternatives` says whether to weigh the other moves too.
pub(super) fn audit(inquiry: &mut Inquiry, line: &Line, goal: Wdl, alternatives: bool) -> Option<Audit> {
    let (root, moves) = (inquiry.forest.root.clone(), line.moves().collect::<Vec<_>>());
    let (side, assertions) = (root.side(), assertions(&mut inquiry.forest, line));
    let own = || assertions.iter().map(|it| Doubt::claimed(it.after.clone(), side, goal)).collect::<Vec<_>>();
    inquiry.settle(own(), inquiry.head_start());
    let mut doubts = own();
    if alternatives {
        doubts.extend(inquiry.choices_along(&moves, goal));
    }
    inquiry.settle(doubts, u64::MAX);
    let flaw = first_flaw(inquiry, &assertions, goal);
    let forest = &mut inquiry.forest;
    let walked = forest.walk(&moves);
    let mut steps = steps::along(forest, &walked, side, goal);
    if goal == Wdl::Win && alternatives {
        steps::find_waiting_moves(forest, &mut steps);
    }
    let is_understated = goal == Wdl::Draw && forest.reaches(&root, side, Wdl::Win) == Some(true);
    let ruling = match (&flaw, steps.first()?) {
        (Some(flaw), _) if flaw.attempt.finding.falls_short_of(goal) => Ruling::Fails,
        _ if is_understated => Ruling::Fails,
        (Some(_), _) => Ruling::Unproved,
        (None, key) if !key.duals.is_empty() => Ruling::Cooked,
        (None, key) if !key.open.is_empty() => Ruling::Correct,
        (None, _) => Ruling::Sound,
    };
    let flaw = flaw.filter(|flaw| !is_understated || flaw.attempt.finding.falls_short_of(goal));
    Some(Audit { side, goal, ruling, flaw, steps })
}

fn first_flaw(inquiry: &mut Inquiry, assertions: &[Assertion], goal: Wdl) -> Option<Flaw> {
    let side = inquiry.forest.root.side();
    let with = |answer| assertions.iter().find(|it| inquiry.forest.reaches(&it.after, side, goal) == answer);
    let Assertion { after, in_variation } = with(Some(false)).or_else(|| with(None))?;
    inquiry.tell_draws_from_losses(vec![after.clone()], u64::MAX);
    let forest = &mut inquiry.forest;
    let (place, turn) = forest.walk(after.game.moves()).pop()?;
    let mut instead = forest.turns(&place);
    instead.retain(|other| forest.reaches(&other.from(&place), side, goal) == Some(true));
    Some(Flaw {
        way: place.game.moves().to_vec(),
        in_variation: *in_variation,
        attempt: Try::of(forest, &place, &turn, goal),
        instead: instead.iter().map(|other| other.mv).collect(),
    })
}

impl Audit {
    /// The other first moves that reach the result.
    pub fn cooks(&self) -> &[Move] {
        &self.steps[0].duals
    }

    pub fn to_json(&self) -> Value {
        let flaw = |flaw: &Flaw| {
            let mut object = flaw.attempt.to_json();
            (object["after"], object["instead"]) = (names(&flaw.way).into(), names(&flaw.instead).into());
            object
        };
        json!({
            "ruling": self.ruling.to_string(),
            "goal": self.goal.to_string(),
            "cooks": names(self.cooks()),
            "flaw": self.flaw.as_ref().map(flaw),
            "line": self.steps.iter().map(Step::to_json).collect::<Value>(),
        })
    }

    fn write_flaw(&self, flaw: &Flaw, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Try { mv, finding, refutation }, ply) = (&flaw.attempt, flaw.way.len());
        write!(f, "{} at {} {mv}", self.ruling, move_number(self.side, ply))?;
        if flaw.in_variation {
            write!(f, " (after {})", numbered(self.side, 0, &flaw.way))?;
        }
        if *finding != Finding::Unknown && self.ruling == Ruling::Fails {
            write!(f, ", which {}", finding.as_failure())?;
        }
        if !refutation.is_empty() {
            write!(f, " after {}", numbered(self.side, ply + 1, refutation))?;
        }
        if !flaw.instead.is_empty() {
            write!(f, "; the {} is kept by {}", self.goal, names(&flaw.instead).join(", "))?;
        }
        Ok(())
    }
}

/// The ruling with its grounds, as a phrase.
impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_duals = self.steps.iter().any(|step| !step.is_trivial && !step.real_duals().is_empty());
        match (&self.flaw, self.ruling) {
            (Some(flaw), _) => self.write_flaw(flaw, f),
            (_, Ruling::Fails) => write!(f, "fails as a draw, since {} wins", self.side),
            (_, Ruling::Cooked) => {
                write!(f, "cooked by {} ({} keys)", names(self.cooks()).join(", "), self.cooks().len() + 1)
            }
            (_, Ruling::Correct) => f.write_str("correct, but the key is not proved to be the only one"),
            _ if self.goal == Wdl::Draw => f.write_str("sound as a draw"),
            _ if has_duals => f.write_str("sound, with duals"),
            _ => f.write_str("sound"),
        }
    }
}

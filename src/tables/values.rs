//! What the tables mean for a game in progress, with its move counts and repetitions.

use std::fmt;

use super::index::FlatBoard;
use super::score::{Class, Metric, SLOW, Score, fits};
use super::set::Set;
use super::{Tables, Wdl};
use crate::rules::{DrawRules, FlatMove, Lane, Rules, movegen};

/// What a move, or a position, is worth to the side that is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    leaning: Wdl,
    certain: bool,
    plies: Option<u16>,
}

impl Value {
    const DRAW: Value = Value { leaning: Wdl::Draw, certain: true, plies: None };

    /// The result under the game's rules. A win or a loss that a move count may undo is a draw here.
    pub fn wdl(self) -> Wdl {
        if self.certain { self.leaning } else { Wdl::Draw }
    }

    /// The result if no move count steps in later.
    pub fn leaning(self) -> Wdl {
        self.leaning
    }

    /// Plies to the end of the game with best play, move counts aside, if the result is certain
    /// and the tables hold that distance.
    pub fn plies(self) -> Option<u16> {
        self.plies
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies {
            _ if !self.certain => format!("{} or draw", self.leaning),
            Some(plies) => format!("{} in {}", self.leaning, plies.div_ceil(2)),
            None => self.leaning.to_string(),
        })
    }
}

/// A move's value, and what ranks it among moves of the same result.
#[derive(Clone, Copy)]
struct Rated {
    value: Value,
    conversion: Score,
    mate: Option<Score>,
}

/// One board of a game, as the tables see it.
pub(super) struct Ending<'a, B> {
    set: &'a Set,
    board: B,
    lane: &'a Lane,
    rules: Rules,
}

impl<'a, B: FlatBoard> Ending<'a, B> {
    pub fn new(set: &'a Set, board: B, lane: &'a Lane, rules: Rules) -> Option<Self> {
        Tables::suit::<B>(rules).then_some(Ending { set, board, lane, rules })
    }

    fn counts_apply(&self) -> bool {
        self.rules.draws == DrawRules::Fmjd
    }

    /// Whether a position that may come again has stood twice. If none has, a winner who shortens
    /// the distance with every move cannot be caught by a repetition.
    fn has_repeated(&self) -> bool {
        let mut keys = [&self.lane.keys[..], &[self.board.key()]].concat();
        keys.sort_unstable();
        keys.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// The result under the game's rules, if it is certain.
    pub fn verdict(&self) -> Option<Wdl> {
        let class = self.set.class(&self.board)?;
        if class == Class::Draw || self.lane.outcome.is_some_and(|outcome| outcome.winner().is_none()) {
            return Some(Wdl::Draw);
        }
        let in_time = || {
            let plies = self.set.score(Metric::Conversion, &self.board).map(Score::distance);
            plies.is_some_and(|plies| fits::<B>(self.board.tops(), self.lane.counts, plies))
        };
        let fresh = self.lane.counts.material_plies == 0;
        let certain = !self.counts_apply() || !class.is_slow() && (fresh || in_time());
        (certain && !self.has_repeated()).then_some(class.wdl())
    }

    /// Every legal move as its place in the generator's order, best first. Playing the first one
    /// each time wins whatever is certain. Distances take milliseconds to read, so `gives_up` is
    /// asked before each move.
    pub fn move_values(&self, gives_up: &dyn Fn() -> bool) -> Option<Vec<(usize, Value)>> {
        self.set.class(&self.board)?;
        let moves = movegen::legal_moves(&self.board);
        let rate = |mv| if gives_up() { None } else { self.rate(mv) };
        let rated = moves.into_iter().map(rate).collect::<Option<Vec<_>>>()?;
        let by_mate = self.mate_leads(&rated);
        let mut values: Vec<_> = rated.iter().map(|rated| rated.value).enumerate().collect();
        values.sort_by_key(|&(place, _)| {
            let Rated { value, conversion, mate } = rated[place];
            // A distance that the tables do not hold is taken to be long.
            let mate = mate.unwrap_or(Score(conversion.0.signum()));
            let distances = if by_mate { (mate, conversion) } else { (conversion, mate) };
            std::cmp::Reverse((value.wdl(), value.leaning, distances))
        });
        Some(values)
    }

    /// Whether to rank by the distance to the end. Under the move counts the winner may do so only
    /// while the quickest win is certain. Changing between the two distances can go in a circle,
    /// so after a repetition it keeps to the conversion.
    fn mate_leads(&self, rated: &[Rated]) -> bool {
        let result = rated.iter().map(|rated| rated.value.leaning).max();
        let best = || rated.iter().filter(|rated| Some(rated.value.leaning) == result);
        if best().any(|rated| rated.mate.is_none()) {
            return false;
        }
        let quickest = best().map(|rated| rated.mate).max();
        let certain = best().any(|rated| rated.mate == quickest.flatten() && rated.value.certain);
        !self.counts_apply() || certain && !self.has_repeated()
    }

    fn rate(&self, mv: FlatMove) -> Option<Rated> {
        let conversion = self.set.move_score(Metric::Conversion, &self.board, mv)?;
        let mut lane = self.lane.clone();
        let next = lane.play(&self.board, mv, self.rules);
        if conversion == Score::DRAW || self.ends_drawn(&next, &lane, conversion > Score::DRAW) {
            return Some(Rated { value: Value::DRAW, conversion, mate: Some(Score::DRAW) });
        }
        let mate = self.set.move_score(Metric::Mate, &self.board, mv);
        let left = conversion.distance();
        let certain = !self.counts_apply() || left < SLOW && fits::<B>(next.tops(), lane.counts, left);
        let plies = mate.filter(|_| certain).map(|mate| mate.distance() + 1);
        Some(Rated { value: Value { leaning: conversion.class().wdl(), certain, plies }, conversion, mate })
    }

    /// Whether the rules draw the game in `next`, or let its loser draw it with one move.
    fn ends_drawn(&self, next: &B, lane: &Lane, loser_to_move: bool) -> bool {
        let is_drawn = |lane: &Lane| lane.outcome.is_some_and(|outcome| outcome.winner().is_none());
        let draws = |reply| {
            let mut lane = lane.clone();
            lane.play(next, reply, self.rules);
            is_drawn(&lane)
        };
        is_drawn(lane) || loser_to_move && movegen::legal_moves(next).into_iter().any(draws)
    }
}

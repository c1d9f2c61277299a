//! What the tables mean for a game in progress, with its move counts and repetitions.

use std::cmp::Reverse;
use std::fmt;

use super::index::FlatBoard;
use super::lengths::Distances;
use super::promise::Promises;
use super::score::{Class, Metric, SLOW, Score, Wdl, fits};
use crate::rules::draws::is_lidraughts;
use crate::rules::{Board, DrawRules, FlatMove, Lane, Rules, Standing, movegen};

/// What a move, or a position, is worth to the side that is to move.
///
/// It displays as `win in 13`, `win`, `win or draw`, `draw`, and likewise for losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    leaning: Wdl,
    pub(crate) assurance: Assurance,
    plies: Option<u16>,
    /// The plies to the next capture or crowning, or some more, if they have been read.
    pub(crate) conversion: Option<u16>,
}

/// How far a result in theory holds under the move counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Assurance {
    InDoubt,
    /// It holds under the federation's counts, for which the tables are built. lidraughts' can end a
    /// later stretch of the game a ply sooner, which draws a few wins.
    AllButCertain,
    Certain,
}

impl Value {
    const DRAW: Value =
        Value { leaning: Wdl::Draw, assurance: Assurance::Certain, plies: None, conversion: None };

    /// The result under the game's rules. A win or a loss that a move count may undo is a draw here.
    pub fn wdl(self) -> Wdl {
        if self.assurance == Assurance::Certain { self.leaning } else { Wdl::Draw }
    }

    /// The result if no move count steps in later.
    pub fn leaning(self) -> Wdl {
        self.leaning
    }

    /// Plies to the end of the game with best play, if the tables hold that distance and no draw
    /// rule can lengthen it.
    pub fn plies(self) -> Option<u16> {
        self.plies
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies {
            _ if self.assurance != Assurance::Certain => format!("{} or draw", self.leaning),
            Some(plies) => format!("{} in {}", self.leaning, plies.div_ceil(2)),
            None => self.leaning.to_string(),
        })
    }
}

/// A move in the tables' order.
#[derive(Clone, Copy)]
pub(crate) struct Ranked {
    /// Its place in the generator's order.
    pub place: usize,
    pub value: Value,
    /// The number of moves that are better. Moves that the tables cannot tell apart share it.
    pub rank: usize,
}

/// A move's value, and what ranks it among moves of the same result.
#[derive(Clone, Copy)]
struct Rated {
    value: Value,
    /// The result if no draw rule applied, now or later.
    theory: Wdl,
    /// Nothing until the distances are read.
    conversion: Option<Score>,
    mate: Option<Score>,
}

impl Rated {
    /// A site may count differently and play on, so the theory decides among the moves that draw by rule.
    fn grade(&self) -> (Wdl, Wdl) {
        (self.value.leaning, self.theory)
    }
}

pub(super) fn suit<B: Board>(rules: Rules) -> bool {
    !rules.last_piece_loses || B::SPEC.giveaway
}

/// One board of a game, as the tables see it.
pub(super) struct Ending<'a, B> {
    distances: Distances<'a>,
    board: B,
    lane: &'a Lane,
    rules: Rules,
}

impl<'a, B: FlatBoard> Ending<'a, B> {
    pub fn new(distances: Distances<'a>, board: B, lane: &'a Lane, rules: Rules) -> Option<Self> {
        suit::<B>(rules).then_some(Ending { distances, board, lane, rules })
    }

    fn counts_apply(&self) -> bool {
        self.rules.draws != DrawRules::Repetition
    }

    /// Whether a count may outlive the next conversion, or end a ply before the tables expect.
    fn may_run_on(&self, board: &B) -> bool {
        is_lidraughts::<B>(self.rules.draws) && board.tops().occupied().count_ones() <= 4
    }

    /// `is_followed` says that the last stretch of the game has been held against these very counts.
    fn assurance(&self, in_time: bool, is_followed: bool) -> Assurance {
        match in_time || !self.counts_apply() {
            false => Assurance::InDoubt,
            true if is_lidraughts::<B>(self.rules.draws) && !is_followed => Assurance::AllButCertain,
            true => Assurance::Certain,
        }
    }

    /// Whether the winner converts before a count ends the game. With three pieces nothing restarts
    /// lidraughts' count, so there it must get to the game's last move.
    fn in_time(&self, board: &B, standing: &Standing) -> bool {
        let to_the_end = self.may_run_on(board) && board.tops().occupied().count_ones() <= 3;
        let score = self.distances.score(if to_the_end { Metric::Mate } else { Metric::Conversion }, board);
        let plies = score.map(|score| score.distance().saturating_sub(to_the_end.into()));
        plies.is_some_and(|plies| fits::<B>(board.tops(), standing.counts, plies, self.rules.draws))
    }

    /// The result under the game's rules, if it is certain. If no position has stood twice, a winner
    /// who shortens the distance with every move cannot be caught by a repetition.
    pub fn verdict(&self) -> Option<Wdl> {
        let (class, now) = (self.distances.set.class(&self.board)?, &self.lane.now);
        if class == Class::Draw || is_drawn(now) {
            return Some(Wdl::Draw);
        }
        let is_fresh = now.counts.are_fresh(self.rules.draws) && !self.may_run_on(&self.board);
        let in_time = || !class.is_slow() && (is_fresh || self.in_time(&self.board, now));
        let assurance = self.assurance(self.counts_apply() && in_time(), self.may_run_on(&self.board));
        (assurance == Assurance::Certain && !now.has_repeated).then_some(class.wdl())
    }

    /// Every legal move, best first. Playing the first one each time wins whatever is certain.
    /// Only the moves that may be among the best `wanted` get their distances. Finding out
    /// whether the move counts let those stand may decode `effort` blocks.
    pub fn rank_moves(&self, wanted: usize, effort: usize) -> Option<Vec<Ranked>> {
        self.distances.set.class(&self.board)?;
        let moves = movegen::legal_moves(&self.board);
        let mut rated = moves.iter().map(|&mv| self.by_result(mv)).collect::<Option<Vec<_>>>()?;
        let mut order: Vec<usize> = (0..moves.len()).collect();
        order.sort_by_key(|&place| Reverse(rated[place].grade()));
        let worst_wanted = order.iter().take(wanted).map(|&place| rated[place].grade()).min();
        for &place in &order {
            if Some(rated[place].grade()) >= worst_wanted && rated[place].theory != Wdl::Draw {
                rated[place] = self.with_distances(moves[place], rated[place]).unwrap_or(rated[place]);
            }
        }
        self.confirm_lengths(&moves, &mut rated, wanted, effort);
        let by_mate = self.mate_leads(&rated);
        // Distances that were read for only some of a grade's moves would mislead: a winner might
        // go round in a circle. The search then chooses among all of them.
        let is_read = |grade| rated.iter().all(|other| other.grade() != grade || other.conversion.is_some());
        let merits: Vec<_> = rated.iter().map(|own| merit(own, is_read(own.grade()), by_mate)).collect();
        order.sort_by_key(|&place| Reverse(merits[place]));
        let rank = |place: usize| merits.iter().filter(|&&other| other > merits[place]).count();
        Some(
            order
                .into_iter()
                .map(|place| Ranked { place, value: rated[place].value, rank: rank(place) })
                .collect(),
        )
    }

    /// Gives up to `wanted` moves the length of the game after them, best first, where it holds.
    fn confirm_lengths(&self, moves: &[FlatMove], rated: &mut [Rated], wanted: usize, effort: usize) {
        let mut promises = Promises::new(&self.distances, self.lane, self.rules, effort);
        let mut candidates: Vec<_> = moves.iter().zip(rated).collect();
        candidates.sort_by_key(|(_, rated)| Reverse((rated.grade(), rated.mate, rated.conversion)));
        let confirmed = candidates.into_iter().filter_map(|(&mv, rated)| {
            let mate = rated.mate.filter(|_| rated.value != Value::DRAW)?;
            let (next, standing) = self.lane.foresee(&self.board, &self.lane.now, mv, self.rules);
            let is_kept = !self.counts_apply() || promises.is_kept(&next, &standing, -mate)?;
            is_kept.then_some((&mut rated.value, mate.distance() + 1))
        });
        for (value, plies) in confirmed.take(wanted) {
            (value.assurance, value.plies) = (Assurance::Certain, Some(plies));
        }
    }

    /// Whether to rank by the distance to the end. Under the move counts the winner may do so only
    /// while the quickest win is certain. Changing between the two distances can go in a circle,
    /// so after a repetition it keeps to the conversion, unless the quickest win holds all the way.
    fn mate_leads(&self, rated: &[Rated]) -> bool {
        let grade = rated.iter().map(Rated::grade).max();
        let best = || rated.iter().filter(|rated| Some(rated.grade()) == grade);
        if best().any(|rated| rated.mate.is_none()) {
            return false;
        }
        let quickest = best().map(|rated| rated.mate).max();
        let is_safe = |value: Value| {
            value.plies.is_some() || value.assurance != Assurance::InDoubt && !self.lane.now.has_repeated
        };
        best().any(|rated| rated.mate == quickest.flatten() && is_safe(rated.value))
    }

    /// All that the results alone say, which are quick to read.
    fn by_result(&self, mv: FlatMove) -> Option<Rated> {
        let (next, standing) = self.lane.foresee(&self.board, &self.lane.now, mv, self.rules);
        let class = -self.distances.set.class(&next)?;
        let theory = class.wdl();
        let value = if theory == Wdl::Draw || self.ends_drawn(&next, &standing, theory == Wdl::Win) {
            Value::DRAW
        } else {
            let in_time = !class.is_slow() && standing.counts.are_fresh(self.rules.draws);
            Value {
                leaning: theory,
                assurance: self.assurance(in_time, false),
                plies: None,
                conversion: None,
            }
        };
        Some(Rated { value, theory, conversion: None, mate: None })
    }

    fn with_distances(&self, mv: FlatMove, rated: Rated) -> Option<Rated> {
        let conversion = self.distances.move_score(Metric::Conversion, &self.board, mv)?;
        let mate = self.distances.move_score(Metric::Mate, &self.board, mv);
        if mate.is_none() && (self.distances.gives_up)() {
            return None;
        }
        let mut value = rated.value;
        if value != Value::DRAW {
            let (next, standing) = self.lane.foresee(&self.board, &self.lane.now, mv, self.rules);
            let left = conversion.distance();
            let in_time = left < SLOW
                && if self.may_run_on(&next) {
                    self.in_time(&next, &standing)
                } else {
                    left == 0 || fits::<B>(next.tops(), standing.counts, left, self.rules.draws)
                };
            value.assurance = self.assurance(in_time, self.may_run_on(&next));
            value.conversion = Some(left);
        }
        Some(Rated { value, conversion: Some(conversion), mate, ..rated })
    }

    /// Whether the rules draw the game in `next`, or let its loser draw it with one move.
    fn ends_drawn(&self, next: &B, standing: &Standing, loser_to_move: bool) -> bool {
        let draws = |reply| is_drawn(&self.lane.foresee(next, standing, reply, self.rules).1);
        is_drawn(standing) || loser_to_move && movegen::legal_moves(next).into_iter().any(draws)
    }
}

fn is_drawn(standing: &Standing) -> bool {
    standing.outcome.is_some_and(|outcome| outcome.winner().is_none())
}

/// Higher is better.
fn merit(rated: &Rated, with_distances: bool, by_mate: bool) -> impl Ord + Copy {
    let distances = rated.conversion.filter(|_| with_distances).map(|conversion| {
        // A distance that the tables do not hold is taken to be long.
        let mate = rated.mate.unwrap_or(Score(conversion.0.signum()));
        let (first, second) = if by_mate { (mate, conversion) } else { (conversion, mate) };
        let Value { leaning, assurance, .. } = rated.value;
        (
            if assurance == Assurance::InDoubt { Wdl::Draw } else { leaning },
            first,
            rated.value.plies.is_some(),
            second,
        )
    });
    (rated.grade(), distances)
}

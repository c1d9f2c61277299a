//! What the endgame tables say at the root. It is worked out once, for all threads.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::chances::Chances;
use super::job::Job;
use super::limits::Limits;
use super::score::{DOUBTFUL_WIN, Score, TABLE_WIN, signed, win_in};
use crate::rules::{Board, Lane, movegen};
use crate::tables::{Assurance, Value, Wdl};

/// Each ply of a line from the tables costs up to a few milliseconds.
const LINE_PLIES: usize = 24;
const TIME_FOR_A_LINE: Duration = Duration::from_millis(500);
const MOST_EFFORT: u64 = 1000;
/// Each ply of a doubtful win's way costs about a hundredth of a man, so that it shows.
const WAY_STEP: Score = 4;
const LONGEST_WAY: Score = 249;

/// The tables' view of one root move.
#[derive(Clone, Copy, Default)]
pub(super) struct Advice {
    /// A move of a lower rank is better, whatever the search says.
    pub rank: usize,
    pub value: Option<Value>,
}

/// The tables' view of one board.
#[derive(Default)]
pub(super) struct Consultation {
    /// In the generator's order; empty if the tables do not hold the root.
    pub advice: Vec<Advice>,
    /// The search probes the tables with this many pieces or fewer.
    pub table_pieces: u32,
}

impl Consultation {
    /// Some moves' places with their advice, best first. It is not generic, since a sort is a lot of code.
    pub fn rank(&self, places: Vec<usize>) -> Vec<(usize, Advice)> {
        let advised = |place: usize| (place, self.advice.get(place).copied().unwrap_or_default());
        let mut ranked: Vec<_> = places.into_iter().map(advised).collect();
        ranked.sort_by_key(|(_, advice)| advice.rank);
        ranked
    }
}

/// The score and the chances of a root move that the tables hold.
pub(super) fn worth(value: Value) -> (Score, Chances) {
    let result = value.leaning();
    if value.wdl() == result {
        let win = value.plies().map_or(TABLE_WIN, |plies| win_in(plies.into()));
        return (signed(result, win), Chances::certain(result));
    }
    let way = value.conversion.map_or(LONGEST_WAY, Score::from);
    in_doubt(result, value.assurance, way)
}

/// The score and the chances of a win or a loss that a count may draw, `way` plies from its next conversion.
pub(super) fn in_doubt(result: Wdl, assurance: Assurance, way: Score) -> (Score, Chances) {
    let win =
        if assurance == Assurance::InDoubt { Chances::WIN_IN_DOUBT } else { Chances::WIN_ALL_BUT_CERTAIN };
    (
        signed(result, DOUBTFUL_WIN - WAY_STEP * way.min(LONGEST_WAY)),
        if result == Wdl::Win { win } else { -win },
    )
}

/// The blocks of distances that may be read to promise the length of a win: about one for each two
/// milliseconds that the move may take.
fn effort(limits: &Limits) -> usize {
    let time = limits.move_time.or(limits.clock.map(|clock| clock.remaining / 50));
    let by_time = time.map(|time| time.as_millis() as u64 / 2);
    let by_nodes = limits.nodes.or(limits.soft_nodes).map(|nodes| (nodes / 2000).max(40));
    [by_time, by_nodes].into_iter().flatten().fold(MOST_EFFORT, u64::min) as usize
}

pub(super) fn consult<B: Board>(job: &Job, board: &B, game: &Lane, lines: usize) -> Consultation {
    let rules = job.game.rules();
    let Some(tables) = job.setup.tables_for::<B>(rules) else { return Consultation::default() };
    tables.start_search(B::SPEC.variant);
    let wanted = if job.limits.only.is_empty() { lines } else { usize::MAX };
    let ranked = tables
        .rank_moves(board, game, rules, wanted, effort(job.limits), &|| job.must_answer())
        .unwrap_or_default();
    // A search for the end of the game must not stop at wins without a distance.
    if job.limits.mate.is_some() && ranked.first().is_none_or(|best| best.value.plies().is_none()) {
        return Consultation::default();
    }
    job.counters.table_hits.fetch_add(ranked.len() as u64, Relaxed);
    let mut advice = vec![Advice::default(); ranked.len()];
    for one in &ranked {
        advice[one.place] = Advice { rank: one.rank, value: Some(one.value) };
    }
    let table_pieces = match ranked.first() {
        // Among drawing moves, the evaluation picks the one that leaves most room for a mistake.
        Some(best) if best.value.leaning() == Wdl::Draw => 0,
        // Results alone make no progress, so only those after a capture may guide the search.
        _ => tables.max_pieces(B::SPEC.variant).min(board.tops().occupied().count_ones() - 1),
    };
    Consultation { advice, table_pieces }
}

/// Best play from a root move that wins or loses, unless the search has no time to spare.
pub(super) fn table_line<B: Board>(job: &Job, root: &B, game: &Lane, first: B::Move) -> Option<Vec<B::Move>> {
    let (rules, limits) = (job.game.rules(), job.limits);
    let tables = job.setup.tables_for::<B>(rules)?;
    let hurried = limits.clock.is_some()
        || limits.nodes.or(limits.soft_nodes).is_some()
        || limits.move_time.is_some_and(|time| time < TIME_FOR_A_LINE);
    if hurried || job.must_answer() {
        return None;
    }
    let (mut board, mut game, mut line) = (*root, game.clone(), vec![first]);
    loop {
        board = game.play(&board, *line.last()?, rules);
        if game.now.outcome.is_some() || line.len() == LINE_PLIES {
            return Some(line);
        }
        let ranked = tables.rank_moves(&board, &game, rules, 1, 0, &|| job.must_answer());
        match ranked.as_ref().and_then(|ranked| ranked.first()).filter(|_| !job.must_answer()) {
            Some(best) => line.push(movegen::legal_moves(&board)[best.place]),
            None => return Some(line),
        }
    }
}

//! A game that is played for its labels.
//!
//! Each move gets a short search. The effort goes where the network turns out to be wrong: a side that
//! finds itself worse off than it thought searches its last choice again, and may take it back.

use fastrand::Rng;

use super::target::{Hindsight, Shares, Target};
use crate::rules::{Board, MoveCounts, Rules, movegen};
use crate::search::Quick;
use crate::search::score::{Score, TABLE_WIN, signed};
use crate::support::cpu::Cpu;
use crate::tables::Wdl;

const MAX_PLIES: usize = 300;
/// Up to this many plies, every choice tries a random move; later ones do so at this rate.
const OPENING_PLIES: usize = 16;
const EXPLORATION: f32 = 0.12;
/// The first plies of all games are much the same, so up to this many go unlabelled.
const FAMILIAR_PLIES: usize = 8;
/// The game goes on from a random move that leaves a score within this, or no more than [`SLIP`] further
/// from level than before. After any other, only this many quiet positions are played and labelled.
const UNDECIDED: Score = 200;
const SLIP: Score = 50;
const SIDE_LINE: usize = 3;
/// A fall in the expected result that has a choice searched again, with this many times the nodes.
const SURPRISE: f32 = 0.1;
const EFFORT: u64 = 5;
/// A game ends once one result has had this chance for [`STREAK`] choices, but a share of them is played out.
const PLAIN: f32 = 0.97;
const STREAK: u32 = 4;
const PLAYED_OUT: f32 = 0.15;
/// Repetitions are looked for this far back.
const REMEMBERED_PLIES: usize = 40;

/// What a position is worth to the side to move.
#[derive(Clone, Copy)]
struct Opinion {
    shares: Shares,
    score: Score,
    /// Whether the network is sure of the result, and not known to be wrong.
    is_plain: bool,
}

#[derive(Clone, Copy)]
struct Visit<B: Board> {
    board: B,
    key: u64,
    counts: MoveCounts,
    /// Nothing if the move is a forced capture.
    opinion: Option<Opinion>,
    /// Nothing if the game is over.
    best: Option<B::Move>,
    /// Whether what follows says nothing more of this position: it is in the tables, or the move was random.
    is_cut: bool,
    is_reconsidered: bool,
}

type Line<B> = Vec<Visit<B>>;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub nodes: u64,
    /// The weight of the next position's label against a position's own search.
    pub lambda: f32,
}

pub(super) struct Lessons<'a, 'b, B: Board, C> {
    quick: &'a mut Quick<'b, B, C>,
    cpu: C,
    style: Style,
    random: Rng,
    moves: Vec<B::Move>,
    labels: Vec<(B, Target)>,
}

impl<'a, 'b, B: Board, C: Cpu> Lessons<'a, 'b, B, C> {
    /// Plays whole games until there are `count` labels or more.
    pub fn take(
        quick: &'a mut Quick<'b, B, C>,
        cpu: C,
        style: Style,
        random: Rng,
        count: usize,
    ) -> Vec<(B, Target)> {
        let labels = Vec::with_capacity(count + 2 * MAX_PLIES);
        let (mut lessons, mut line) =
            (Lessons { quick, cpu, style, random, moves: Vec::new(), labels }, Vec::new());
        while lessons.labels.len() < count {
            lessons.play(&mut line);
        }
        lessons.labels
    }

    fn play(&mut self, line: &mut Line<B>) {
        line.clear();
        line.push(self.visit(&[], B::start(), MoveCounts::default()));
        let (opening, is_played_out) = (self.random.usize(2..=OPENING_PLIES), self.random.f32() < PLAYED_OUT);
        let mut streak = 0;
        while let Some(&Visit { best: Some(best), opinion, .. }) =
            line.last().filter(|_| line.len() < MAX_PLIES)
        {
            let is_opening = line.len() <= opening;
            streak = opinion.map_or(streak, |opinion| if opinion.is_plain { streak + 1 } else { 0 });
            if streak >= STREAK && !is_played_out && !is_opening {
                break;
            }
            let explores = opinion.is_some() && (is_opening || self.random.f32() < EXPLORATION);
            if !(explores && self.explore(line, is_opening)) {
                self.advance(line, best);
                self.reconsider(line);
            }
        }
        let familiar = self.random.usize(..FAMILIAR_PLIES).max(self.random.usize(..FAMILIAR_PLIES));
        self.label(&line[familiar.min(line.len())..]);
    }

    /// Tries a random move, and tells whether the game goes on from it.
    fn explore(&mut self, line: &mut Line<B>, is_opening: bool) -> bool {
        let place = line.len() - 1;
        let Visit { board, best, opinion: Some(before), .. } = line[place] else { return false };
        self.list_moves(&board);
        let Some(&mv) = self.random.choice(&self.moves).filter(|&&mv| Some(mv) != best) else { return false };
        self.advance(line, mv);
        self.play_on(line, place, 1);
        let is_undecided = |after: Opinion| after.score.abs() <= UNDECIDED.max(before.score.abs() + SLIP);
        if latest(line, place).is_some_and(is_undecided) {
            line[place].is_cut = true;
            return true;
        } else if !is_opening {
            self.play_on(line, place, SIDE_LINE);
            self.label(&line[place + 1..]);
        }
        line.truncate(place + 1);
        false
    }

    /// Plays the best moves until so many quiet positions follow `place`.
    fn play_on(&mut self, line: &mut Line<B>, place: usize, quiet: usize) {
        while line[place + 1..].iter().filter(|visit| !movegen::has_capture(&visit.board)).count() < quiet
            && let Some(best) = line[line.len() - 1].best.filter(|_| line.len() < MAX_PLIES)
        {
            self.advance(line, best);
        }
    }

    /// Searches one of the last two choices again, if it has turned out badly, and takes it back if
    /// another move is then better.
    fn reconsider(&mut self, line: &mut Line<B>) {
        let places = (0..line.len() - 1).rev().take_while(|&place| !line[place].is_cut);
        let is_regretted = |&(place, then): &(usize, Opinion)| {
            let is_worse = |now: Opinion| now.shares.expected() + SURPRISE < then.shares.expected();
            !line[place].is_reconsidered && latest(line, place).is_some_and(is_worse)
        };
        let mut choices = places.filter_map(|place| Some((place, line[place].opinion?))).take(2);
        let Some((place, _)) = choices.find(is_regretted) else { return };
        let (before, [visit, ..]) = line.split_at_mut(place) else { return };
        self.list_moves(&visit.board);
        let again = Visit {
            is_reconsidered: true,
            ..self.search(before, *visit, self.style.nodes.saturating_mul(EFFORT))
        };
        if std::mem::replace(visit, again).best != again.best {
            line.truncate(place + 1);
        }
    }

    fn advance(&mut self, line: &mut Line<B>, mv: B::Move) {
        let last = &line[line.len() - 1];
        let board = last.board.play(mv);
        let counts = last.counts.after(&last.board, mv, &board);
        line.push(self.visit(line, board, counts));
    }

    fn visit(&mut self, before: &[Visit<B>], board: B, counts: MoveCounts) -> Visit<B> {
        let key = board.key();
        let times = 1 + recent(before, counts).filter(|&earlier| earlier == key).count() as u32;
        let visit =
            Visit { board, key, counts, opinion: None, best: None, is_cut: false, is_reconsidered: false };
        if let Some(outcome) = Rules::default().judge(&board, counts, times) {
            let result = Wdl::of(outcome, board.side());
            let opinion = Opinion {
                shares: Shares::of_points(result as u8),
                score: signed(result, TABLE_WIN),
                is_plain: true,
            };
            return Visit { opinion: Some(opinion), ..visit };
        }
        self.list_moves(&board);
        if self.moves.len() == 1 && movegen::has_capture(&board) {
            return Visit { best: Some(self.moves[0]), ..visit };
        }
        self.search(before, visit, self.style.nodes)
    }

    fn list_moves(&mut self, board: &B) {
        self.moves.clear();
        movegen::generate(board, &mut self.moves);
    }

    /// The visit with the best of the listed moves.
    fn search(&mut self, before: &[Visit<B>], visit: Visit<B>, nodes: u64) -> Visit<B> {
        let Visit { board, counts, .. } = visit;
        let choice = self.cpu.call(
            #[inline(always)]
            || self.quick.choose((board, counts), recent(before, counts), &mut self.moves, nodes),
        );
        let said = Shares::of_prospect(choice.prospect);
        let shares = choice.truth.map_or(said, |result| Shares::of_points(result as u8));
        let is_plain = said.certainty() > PLAIN && (shares.expected() - said.expected()).abs() < SURPRISE;
        let opinion = Some(Opinion { shares, score: choice.score, is_plain });
        Visit { opinion, best: Some(choice.mv), is_cut: choice.truth.is_some(), ..visit }
    }

    fn label(&mut self, line: &[Visit<B>]) {
        let mut hindsight = Hindsight::new(self.style.lambda, None);
        for visit in line.iter().rev() {
            hindsight.forget_if(visit.is_cut);
            let Some(Opinion { shares, score, .. }) = visit.opinion else { continue };
            let target = hindsight.label(&visit.board, shares, score).filter(|_| visit.best.is_some());
            self.labels.extend(target.map(|target| (visit.board, target)));
        }
    }
}

/// The keys of the positions `before` one with these counts that it might repeat.
fn recent<B: Board>(before: &[Visit<B>], counts: MoveCounts) -> impl Iterator<Item = u64> {
    let plies = counts.reversible_plies::<B>().min(REMEMBERED_PLIES);
    before[before.len().saturating_sub(plies)..].iter().map(|visit| visit.key)
}

/// The opinion at the end of the line, for the side that moved at `place`.
fn latest<B: Board>(line: &[Visit<B>], place: usize) -> Option<Opinion> {
    let last = line.last()?;
    let (opinion, is_reversed) = (last.opinion?, last.board.side() != line[place].board.side());
    let score = if is_reversed { -opinion.score } else { opinion.score };
    Some(Opinion { shares: opinion.shares.reversed_if(is_reversed), score, ..opinion })
}

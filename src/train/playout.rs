//! Finds out what a position is worth, by playing on from it and taking mistakes back.

use fastrand::Rng;

use super::records::{Ply, Record};
use super::selfplay::{TABLE_PLIES, about, table_score, white_points};
use super::sigmoid;
use crate::eval::UNITS_PER_LOGIT;
use crate::rules::{Board, Color, Game, Move, Position, with_board};
use crate::search::score::{Score, is_certain};
use crate::search::{Searcher, Setup};

const MAX_PLIES: usize = 32;
/// A side whose expected result falls by this much since its last choice looks at that choice again.
const SURPRISE: f32 = 0.12;
/// A position can be searched again this many times, each with four times the nodes.
const MOST_EFFORT: u8 = 2;
/// Play ends after two scores beyond this. A king can hold out against much more, so then it takes twice as much.
const DECIDED: Score = 600;
/// Or after this many scores within [`LEVEL`].
const LEVEL_STREAK: usize = 4;
const LEVEL: Score = 8;

#[derive(Clone, Copy)]
struct Step {
    /// Nothing if the format cannot name the move.
    ply: Option<Ply>,
    /// The side that had a choice, and its score.
    choice: Option<(Color, Score)>,
}

pub(super) struct Playout<'a> {
    pub setup: &'a Setup,
    pub searcher: &'a mut Searcher,
    pub nodes: u64,
    /// With fewer pieces the network is trusted, so play ends.
    pub fewest_pieces: u32,
    pub random: &'a mut Rng,
}

impl Playout<'_> {
    pub fn from(&mut self, start: Position) -> Record {
        let (mut game, mut steps, mut efforts) = (Game::from(start), Vec::new(), [0; MAX_PLIES]);
        while game.outcome().is_none() && steps.len() < MAX_PLIES {
            let (position, now) = (*game.position(), steps.len());
            if table_score(self.setup, &position).is_some() {
                return Record::new(&start, self.through_tables(&steps, position), None);
            }
            let (mv, score) = self.choose(&game, efforts[now]);
            let choice = score.map(|score| (position.side(), score));
            // Either search may be the wrong one, so the one with less effort is repeated.
            let doubted = choice.and_then(|choice| regretted(&steps, choice));
            match doubted.map(|then| if efforts[then] <= efforts[now] { then } else { now }) {
                Some(again) if efforts[again] < MOST_EFFORT => {
                    efforts[again] += 1;
                    steps.drain(again..).for_each(|_| _ = game.undo());
                }
                _ => {
                    steps.push(Step { ply: Ply::new(&position, &mv, false, score), choice });
                    game.play(&mv);
                    if score.is_some() && self.is_settled(&steps, &position) {
                        break;
                    }
                }
            }
        }
        Record::new(&start, plies(&steps), game.outcome().map(|outcome| white_points(outcome.winner())))
    }

    fn choose(&mut self, game: &Game, effort: u8) -> (Move, Option<Score>) {
        if let [only] = game.position().moves()[..] {
            return (only, None);
        }
        let report =
            self.searcher.think(self.setup, game, &about(self.nodes.saturating_mul(1 << (2 * effort))));
        (report.lines[0].moves[0], Some(report.lines[0].score))
    }

    /// The plies so far. If there are none, random ones follow, since each is an exact label at no cost.
    fn through_tables(&mut self, steps: &[Step], mut position: Position) -> Vec<Ply> {
        let mut plies = plies(steps);
        let wanted = if steps.is_empty() { TABLE_PLIES } else { u32::from(plies.len() == steps.len()) };
        for _ in 0..wanted {
            let (score, mv) = (table_score(self.setup, &position), self.random.choice(position.moves()));
            let Some((mv, ply)) = mv.and_then(|mv| Some((mv, Ply::new(&position, &mv, true, score)?))) else {
                break;
            };
            plies.push(ply);
            position.advance(&mv);
        }
        plies
    }

    /// `last` is the position of the last step, which was a choice.
    fn is_settled(&self, steps: &[Step], last: &Position) -> bool {
        let tops =
            with_board!(last.single_board().expect("only single boards are trained"), board => *board.tops());
        let scores = || steps.iter().rev().filter_map(|step| Some(step.choice?.1));
        let held = |times: usize, passes: &dyn Fn(Score) -> bool| {
            scores().take(times).filter(|&it| passes(it)).count() == times
        };
        let loser = if held(1, &|score| score > 0) { tops.other } else { tops.own };
        let decided = if loser & tops.kings == 0 { DECIDED } else { 2 * DECIDED };
        tops.occupied().count_ones() < self.fewest_pieces
            || held(1, &is_certain)
            || held(2, &|score| score.abs() > decided)
            || held(LEVEL_STREAK, &|score| score.abs() <= LEVEL)
    }
}

fn plies(steps: &[Step]) -> Vec<Ply> {
    steps.iter().map_while(|step| step.ply).collect()
}

/// The last choice of a side that is now clearly worse off than it thought then.
fn regretted(steps: &[Step], (mover, score): (Color, Score)) -> Option<usize> {
    let expected = |score: Score| sigmoid(score as f32 / UNITS_PER_LOGIT as f32);
    [(mover, score), (!mover, -score)].into_iter().find_map(|(side, now)| {
        let own = |(ply, step): (usize, &Step)| Some((ply, step.choice.filter(|choice| choice.0 == side)?.1));
        let (ply, then) = steps.iter().enumerate().rev().find_map(own)?;
        (expected(then) - expected(now) > SURPRISE).then_some(ply)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_side_that_lost_ground_looks_again_at_its_last_choice() {
        let step = |choice| Step { ply: None, choice };
        let steps = [Some((Color::Black, 0)), Some((Color::White, 5)), None].map(step);
        assert_eq!(regretted(&steps, (Color::White, 300)), Some(0));
        assert_eq!(regretted(&steps, (Color::White, -300)), Some(1));
        assert_eq!(regretted(&steps, (Color::White, 20)), None);
    }
}

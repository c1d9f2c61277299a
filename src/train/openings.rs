//! Opening suites: random lines that the search finds to be as balanced as asked.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::rules::{Game, Position, Rules, Variant};
use crate::search::score::Score;
use crate::search::{Limits, Searcher, Setup};

/// Lines are tried this many at a time, so that the result does not depend on the threads.
const ROUND: u64 = 256;
/// The search gives up after this many rounds in a row without a new opening.
const PATIENCE: u32 = 40;
/// A random move may leave its side this much worse than level, or than its best move would.
const TOLERANCE: Score = 105;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Balance {
    Balanced,
    Unbalanced,
}

impl Balance {
    /// The size of the score: an expected result up to 54%, or from 59% to 68%, in fast self-play.
    fn range(self) -> RangeInclusive<Score> {
        match self {
            Balance::Balanced => 0..=15,
            Balance::Unbalanced => 35..=75,
        }
    }
}

pub(crate) struct Suite {
    pub variant: Variant,
    pub setup: Setup,
    pub balance: Balance,
    pub count: usize,
    pub plies: RangeInclusive<usize>,
    pub nodes: u64,
    pub seed: u64,
}

impl Suite {
    /// Distinct positions, made on the current rayon pool.
    pub fn generate(&self, bar: &ProgressBar) -> Result<Vec<Position>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let (mut round, mut fruitless) = (0, 0);
        while found.len() < self.count {
            ensure!(fruitless < PATIENCE, "found only {} such openings; allow more plies", found.len());
            let numbers = (round * ROUND..(round + 1) * ROUND).into_par_iter();
            let tried: Vec<_> = numbers
                .map(|number| super::with_searcher(|searcher| self.try_line(number, searcher)))
                .collect::<Result<_>>()?;
            let before = found.len();
            found.extend(tried.into_iter().flatten().filter(|position| seen.insert(position.key())));
            (round, fruitless) = (round + 1, if found.len() == before { fruitless + 1 } else { 0 });
            bar.set_position(found.len().min(self.count) as u64);
        }
        found.truncate(self.count);
        Ok(found)
    }

    /// Plays random moves that do not plainly lose, until the position is quiet and deep enough.
    fn try_line(&self, number: u64, searcher: &mut Searcher) -> Option<Position> {
        let mut random = super::random_for(self.seed, number);
        let mut game = Game::new(Position::start(self.variant), Rules::default());
        let (plies, range) = (random.usize(self.plies.clone()), self.balance.range());
        let every_move = Setup { lines: usize::MAX, ..self.setup.clone() };
        while game.moves().len() < plies || game.position().has_capture() {
            let mut lines = searcher.think(&every_move, &game, &Limits::depth(1)).lines;
            let worst = lines.first()?.score.min(0) - TOLERANCE;
            lines.retain(|line| line.score > worst);
            let line = random.choice(lines).filter(|_| game.outcome().is_none())?;
            game.play(&line.moves[0]);
        }
        // A short search first, which turns most lines down cheaply.
        let fits = [self.nodes / 30, self.nodes].into_iter().all(|nodes| {
            let report = searcher.think(&self.setup, &game, &Limits::nodes(nodes));
            report.lines.first().is_some_and(|line| range.contains(&line.score.abs()))
        });
        (fits && game.outcome().is_none()).then_some(*game.position())
    }
}

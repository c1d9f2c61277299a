//! The level of an exercise, from how deep a search must go to find its key.

use crate::rules::{Game, Move, Variant};
use crate::search::{Limits, Searcher, Setup, Skill};

pub(crate) const LEVELS: u8 = 5;
/// The skills that look 1, 3, 5 and 7 plies ahead, and then through the captures that are due.
const PUPILS: [u32; LEVELS as usize - 1] = [5, 8, 11, 14];
/// Each tries this often, misjudging differently, so that a lucky guess does not count.
const ATTEMPTS: u64 = 3;
const MOST_NODES: u64 = 200_000;
/// The longest solution at each level, in plies.
const LONGEST: [usize; LEVELS as usize] = [7, 9, 13, 17, 21];

pub(super) fn longest_solution(level: u8) -> usize {
    LONGEST[usize::from(level) - 1]
}

pub(super) struct Grader(Searcher, Setup);

impl Grader {
    pub fn new(variant: Variant) -> anyhow::Result<Grader> {
        Ok(Grader(Searcher::new(1)?, Setup::new(variant)))
    }

    /// That of the first pupil who finds the key, as all the stronger ones do.
    pub fn level(&mut self, game: &Game, key: &Move) -> u8 {
        let finders = PUPILS.iter().rev().take_while(|&&skill| self.finds(game, key, skill)).count();
        LEVELS - finders as u8
    }

    fn finds(&mut self, game: &Game, key: &Move, skill: u32) -> bool {
        let Grader(searcher, setup) = self;
        (1..=ATTEMPTS).all(|seed| {
            searcher.clear();
            setup.skill = Skill::new(skill, seed);
            let chosen = searcher.think(setup, game, &Limits::nodes(MOST_NODES)).best_move();
            chosen.is_some_and(|chosen| game.position().same_move(&chosen, key))
        })
    }
}

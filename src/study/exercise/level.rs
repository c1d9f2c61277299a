//! The level of an exercise, from how deep a search must go to find its key.

use crate::rules::{Game, Move, Variant};
use crate::search::{Limits, Searcher, Setup, Skill};

pub(crate) const LEVELS: u8 = 5;
/// The skills that look 1, 3, 5 and 7 plies ahead, and then through the captures that are due.
const PUPILS: [u32; LEVELS as usize - 1] = [5, 8, 11, 14];
/// Each tries this often, misjudging differently, so that a lucky guess does not count.
const ATTEMPTS: u64 = 3;
/// A key that beginners play without seeing why makes no hard exercise. At each level, so many of the
/// attempts of the two weakest pupils may find it.
const GUESSERS: usize = 2;
const MOST_GUESSES: [usize; LEVELS as usize] = [6, 5, 4, 3, 1];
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

    /// That of the first pupil who finds the key, as all the stronger ones do. There is none if the
    /// weakest play it too often for such a level.
    pub fn level(&mut self, game: &Game, key: &Move) -> Option<u8> {
        let (guessers, others) = PUPILS.split_at(GUESSERS);
        let finds = |&skill: &u32| self.tries(game, key, skill).filter(|&found| found).count();
        let guesses: Vec<_> = guessers.iter().map(finds).collect();
        let are_sure = others.iter().rev().map(|&skill| self.tries(game, key, skill).all(|found| found));
        let are_sure = are_sure.chain(guesses.iter().rev().map(|&finds| finds as u64 == ATTEMPTS));
        let level = LEVELS - are_sure.take_while(|&is_sure| is_sure).count() as u8;
        (guesses.iter().sum::<usize>() <= MOST_GUESSES[usize::from(level) - 1]).then_some(level)
    }

    /// Whether each of a pupil's attempts finds the key.
    fn tries(&mut self, game: &Game, key: &Move, skill: u32) -> impl Iterator<Item = bool> {
        let Grader(searcher, setup) = self;
        (1..=ATTEMPTS).map(move |seed| {
            searcher.clear();
            setup.skill = Skill::new(skill, seed);
            let chosen = searcher.think(setup, game, &Limits::nodes(MOST_NODES)).best_move();
            chosen.is_some_and(|chosen| game.position().same_move(&chosen, key))
        })
    }
}

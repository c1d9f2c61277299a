//! Games between weakened engines, who make the mistakes that people make.

use std::ops::RangeInclusive;

use crate::rules::{Game, Variant};
use crate::search::{Limits, Searcher, Setup, Skill};

/// From three plies ahead to seven.
const SKILLS: RangeInclusive<u32> = 8..=14;
const NODES: u64 = 1500;
const MOST_PLIES: usize = 160;

pub(super) fn game(variant: Variant, random: &mut fastrand::Rng) -> anyhow::Result<Game> {
    let (mut game, mut searcher) = (Game::from(variant), Searcher::new(1)?);
    // One player has both sides, so that what it remembers fits its own misjudgements.
    let setup = Setup { skill: Skill::new(random.u32(SKILLS), random.u64(..)), ..Setup::new(variant) };
    while game.outcome().is_none()
        && game.moves().len() < MOST_PLIES
        && let Some(mv) = searcher.think(&setup, &game, &Limits::nodes(NODES)).best_move()
    {
        game.play(&mv);
    }
    Ok(game)
}
